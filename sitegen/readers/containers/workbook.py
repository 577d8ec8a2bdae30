"""Workbooks: xlsx, xls and ods."""

import hashlib
import json
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sitegen import limits
from sitegen.errors import InputError, Problem, listed, suggest
from sitegen.readers.cells import fold, text_of, tidy
from sitegen.readers.column import Mask
from sitegen.readers.containers import archive, grid
from sitegen.readers.containers.opening import Request
from sitegen.readers.paths import match
from sitegen.readers.table import Place, Table

SECONDS = 300
HIDDEN_FIX = "Add 'hidden: read' to the source to count what is hidden, or 'hidden: skip' to leave it out."


class Worksheet(NamedTuple):
    name: str
    hidden: bool
    table: Table
    hidden_rows: Mask


@lru_cache(maxsize=1)
def _printed(content: bytes, memory: int) -> bytes:
    """A workbook is often read twice running, for its ratings and for a sheet that they are joined to."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheets.py")), str(memory)]
    return subprocess.run(command, input=content, capture_output=True, check=True, timeout=SECONDS).stdout


def _parsed(request: Request) -> list[Any]:
    request.require(request.size, limits.DOCUMENT_BYTES, "bytes in a workbook")
    if request.kind == "zip":
        with archive.opened(request) as book:
            request.require(archive.unpacked(book), limits.DOCUMENT_BYTES, "bytes in a workbook")
    try:
        printed = _printed(b"".join(request.chunks()), limits.WORKBOOK_MEMORY_BYTES)
    except subprocess.SubprocessError:
        cause = (
            "This is not a workbook that can be read: it is damaged, has a password, is some other archive, "
            f"or is over the limit of {limits.WORKBOOK_MEMORY_BYTES:,} bytes of memory."
        )
        raise request.refusal("unreadable file", cause, "Unpack an archive; save a sheet again, as CSV.") from None
    request.require(len(printed), request.unpacked_limit, "bytes that a file of its size may unpack to")
    return [json.loads(line) for line in printed.splitlines()]


def _text(cell: Any) -> str:
    # A spreadsheet shows 15 digits; what lies beyond them is noise from its arithmetic.
    return text_of(float(f"{cell:.15g}") if isinstance(cell, float) and not cell.is_integer() else cell)


def _sheet(request: Request, name: str, hidden: bool, cells: list[list[Any]], hidden_rows: list[int]) -> Worksheet:
    first = (request.spec.header_row or 1) - 1
    last = first + (1 if request.spec.header_row else grid.HEADER_WITHIN)
    top = [list(map(_text, row)) for row in cells[first:last]]
    header, end = grid.find_header(top, request)
    while header and not header[-1]:
        header.pop()
    start = first + end + 1
    place = Place(request.file.shown, lambda record: start + record + 1, name)
    chosen = grid.choose(header, request, place)
    rows = (list(map(_text, row[: len(header)])) for row in cells[start:])
    columns, size = grid.columns_of(rows, {position for position, _ in chosen.values()})
    table = grid.assemble(place, size, header, chosen, columns)
    if request.everything:
        used = {at for row in cells[start:] for at, cell in enumerate(row) if cell != ""}
        table.nameless = [at + 1 for at in sorted(used) if at >= len(header) or not header[at]]
    return Worksheet(name, hidden, table, np.isin(table.record + start, hidden_rows))


def every_sheet(request: Request) -> list[Worksheet]:
    return [_sheet(request, *printed) for printed in _parsed(request)]


def _with_results(sheets: list[Worksheet]) -> list[Worksheet]:
    """Notes and codebooks lack most of the columns that the results have."""
    most = max((len(sheet.table.fields) for sheet in sheets), default=0)
    return [sheet for sheet in sheets if len(sheet.table.fields) > most / 2 or not most]


def _chosen(request: Request) -> list[Worksheet]:
    """The sheets with rows that the source asks for. One that it names is read even if it is hidden."""
    pattern = request.spec.sheet
    parsed = _parsed(request)
    named = [printed for printed in parsed if pattern and fold(printed[0]) == fold(pattern)]
    if named:
        return [_sheet(request, *printed)._replace(hidden=False) for printed in named]
    matching = [printed for printed in parsed if match(pattern or "*", tidy(printed[0])) is not None]
    if pattern and not matching:
        fix = suggest(pattern, [printed[0] for printed in parsed]) or "Remove 'sheet'."
        raise request.refusal("no such sheet", f"No sheet matches {pattern!r}.", fix)
    sheets = []
    for name, hidden, cells, hidden_rows in matching:
        is_skipped = any(_stands_for(entry, name) for entry in request.spec.skip_sheets)
        if is_skipped or (hidden and request.spec.hidden == "skip"):
            continue
        sheet = _sheet(request, name, hidden, cells, hidden_rows)
        sheet.table.captures = match(pattern or "*", tidy(name)) or {}
        if len(sheet.table) or not (hidden or sheet.table.fields or len(cells) < 2):
            sheets.append(sheet)
    return sheets


def digest_of(sheet_name: str) -> str:
    """Stands for a sheet in benchmark.yml, which git takes, when its name may be a person's."""
    return f"sha256:{hashlib.sha256(fold(sheet_name).encode()).hexdigest()[:6]}"


def _stands_for(entry: str, sheet_name: str) -> bool:
    return fold(entry) == fold(sheet_name) or entry == digest_of(sheet_name) or match(entry, sheet_name) is not None


def _left_out(request: Request, sheet: Worksheet) -> Problem:
    cause = f"The sheet {sheet.name!r} has few of the columns that the others have, and is not read."
    fix = f"If it holds results, give it the same header. If not, add skip_sheets: [{sheet.name!r}] to the source."
    return Problem("sheet left out", cause, fix, request.file.shown, warning=True, stop=bool(sheet.table.fields))


def _shown_rows(request: Request, sheet: Worksheet) -> Table:
    if request.spec.hidden:
        return sheet.table if request.spec.hidden == "read" else sheet.table.take(~sheet.hidden_rows)
    if sheet.hidden:
        raise sheet.table.refusal("hidden sheet", "This sheet is hidden, and has the columns of results.", HIDDEN_FIX)
    if sheet.hidden_rows.any():
        explanation = "This row is hidden or filtered out.", HIDDEN_FIX
        raise InputError(*sheet.table.flag("hidden row", sheet.hidden_rows, explanation))
    return sheet.table


def read(request: Request) -> list[Table]:
    sheets = _chosen(request)
    kept = _with_results(sheets)
    tables = [_shown_rows(request, sheet) for sheet in kept]
    names = [sheet.name for sheet in kept]
    if request.spec.sheet:
        request.problems.add(
            *(_left_out(request, each) for each in sheets if each.name not in names and not each.hidden)
        )
    elif len(kept) > 1:
        fix = """Name one with 'sheet'. To read them all write sheet: "*", or sheet: "{rater}" for a sheet per rater."""
        raise request.refusal("ambiguous sheet", f"Several sheets could hold the results: {listed(names)}.", fix)
    return tables
