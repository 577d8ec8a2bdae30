"""Prints a workbook's sheets as JSON. It runs as a process of its own, under a memory cap.

A workbook of a few kilobytes can make the parser ask for terabytes, and that aborts whichever process holds it.
The parser gives values only, so what a sheet hides or shows as a percentage is read from the file's XML.
"""

import io
import json
import re
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

BUILT_IN_PERCENTAGES = {"9", "10"}
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ODS_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class Looks:
    """Rows and columns count from 0."""

    hidden_rows: list[int] = field(default_factory=list)
    percentages: list[tuple[int, int]] = field(default_factory=list)


def _cap(memory: int) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def _percent_styles(book: ZipFile) -> set[str]:
    if "xl/styles.xml" not in book.namelist():
        return set()
    styles = ElementTree.fromstring(book.read("xl/styles.xml"))
    formats = set(BUILT_IN_PERCENTAGES)
    for own in styles.iterfind("{*}numFmts/{*}numFmt"):
        # A sign in quotes or after a backslash is only printed, and does not multiply by 100.
        if "%" in re.sub(r'"[^"]*"|\\.', "", own.get("formatCode", "")):
            formats.add(own.get("numFmtId", ""))
    listed = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index) for index, style in listed if style.get("numFmtId") in formats}


def _column_of(reference: str) -> int:
    number = 0
    for letter in reference.rstrip("0123456789"):
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _xlsx_sheet(xml: bytes, percent_styles: set[str]) -> Looks:
    looks = Looks()
    if not percent_styles and not re.search(rb"""hidden=["'][1t]""", xml):
        return looks
    row = -1
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if not element.tag.endswith("}row"):
            continue
        row = int(element.get("r", row + 2)) - 1
        if element.get("hidden") in ("1", "true"):
            looks.hidden_rows.append(row)
        column = -1
        for cell in element:
            column = _column_of(cell.attrib["r"]) if "r" in cell.attrib else column + 1
            if cell.get("s", "0") in percent_styles:
                looks.percentages.append((row, column))
        element.clear()
    return looks


def _xlsx(book: ZipFile) -> dict[str, Looks]:
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    styles = _percent_styles(book)
    found = {}
    for sheet in ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        target = next(targets[value] for name, value in sheet.items() if name.endswith("}id"))
        member = "xl/" + target.removeprefix("/").removeprefix("xl/")
        found[sheet.attrib["name"]] = _xlsx_sheet(book.read(member), styles)
    return found


def _ods(book: ZipFile) -> dict[str, Looks]:
    found = {}
    for sheet in ElementTree.fromstring(book.read("content.xml")).iter(f"{ODS_TABLE}table"):
        looks = Looks()
        end = 0
        for row in sheet.iter(f"{ODS_TABLE}table-row"):
            rows = range(end, end + int(row.get(f"{ODS_TABLE}number-rows-repeated", 1)))
            end = rows.stop
            if row.get(f"{ODS_TABLE}visibility", "visible") != "visible":
                looks.hidden_rows += rows
            columns = range(0)
            for cell in row:
                columns = range(columns.stop, columns.stop + int(cell.get(f"{ODS_TABLE}number-columns-repeated", 1)))
                if cell.get(ODS_TYPE) == "percentage":
                    looks.percentages += [(at, column) for at in rows for column in columns]
        found[sheet.attrib[f"{ODS_TABLE}name"]] = looks
    return found


def _looks(content: bytes) -> dict[str, Looks]:
    """By sheet. Nothing is known of a binary workbook (.xls, .xlsb)."""
    if not content.startswith(b"PK") or not is_zipfile(io.BytesIO(content)):
        return {}
    with ZipFile(io.BytesIO(content)) as book:
        if "xl/workbook.xml" in book.namelist():
            return _xlsx(book)
        return _ods(book) if "content.xml" in book.namelist() else {}


def _cells(sheet: Any, looks: Looks) -> list[list[Any]]:
    """The cells as they show: a percentage with its sign, and a merged cell's value in each row of its range."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for row, column in looks.percentages:
        if row < len(rows) and column < len(rows[row]) and type(rows[row][column]) in (int, float):
            rows[row][column] = f"{100 * rows[row][column]:.13g}%"
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        # Across a row it is a title or a heading over other columns, not a value of each.
        if left == right and top < len(rows) and left < len(rows[top]):
            for cells in rows[top : bottom + 1]:
                cells[left] = rows[top][left]
    return rows


def main() -> None:
    _cap(int(sys.argv[1]))
    content = sys.stdin.buffer.read()
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    by_sheet = _looks(content)
    for sheet in book.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet:
            looks = by_sheet.get(sheet.name, Looks())
            cells = _cells(book.get_sheet_by_name(sheet.name), looks)
            hidden = sheet.visible != SheetVisibleEnum.Visible
            print(json.dumps([sheet.name, hidden, cells, looks.hidden_rows], default=str))


if __name__ == "__main__":
    main()
