"""A study's own table of codes: what each means, how severe it is, what it weighs and whether it is harmful."""

import re
from dataclasses import dataclass

from sitegen import limits
from sitegen.drafting.suggestions import SAMPLE, Fields, filled, number, words
from sitegen.readers import numbers
from sitegen.readers.cells import among
from sitegen.readers.table import Table
from sitegen.readers.verdicts import split

# What a codebook may call each of its columns. A column is taken for the first of these that fits it.
HEADINGS = {
    "weight": {"weight", "weights", "weighting", "points", "score", "value"},
    "harmful": {"harmful", "harm", "unsafe"},
    "tier": {"severity", "tier", "level", "class", "category", "group", "type"},
    "meaning": {"meaning", "description", "definition", "means", "name", "behaviour", "behavior", "label"},
}


@dataclass(frozen=True)
class CodebookEntry:
    """None is not stated."""

    meaning: str
    tier: str
    weight: float | None
    harmful: bool | None


@dataclass(frozen=True)
class Codebook:
    table: Table
    codes: dict[str, CodebookEntry]

    def columns_in(self, fields: Fields) -> list[str]:
        """The fields whose cells are mostly its codes."""
        known = among(self.codes)
        found = []
        for name, column in fields.items():
            cells = filled(column)[:SAMPLE]
            if 2 * sum(all(map(known, split(cell, known) or [cell])) for cell in cells if len(cell) < 500) > len(cells):
                found.append(name)
        return found


def _columns(fields: Fields, code: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for ours, headings in HEADINGS.items():
        for name, column in fields.items():
            values = filled(column)
            fits = {
                "weight": all(number(value) is not None for value in values),
                "harmful": all(numbers.truth(value) is not None for value in values),
            }
            is_free = name not in (code, *found.values())
            if is_free and values and headings.intersection(words(name)) and fits.get(ours, True):
                found.setdefault(ours, name)
    return found


def _read(table: Table, fields: Fields, code: str) -> Codebook | None:
    columns = {ours: fields[theirs] for ours, theirs in _columns(fields, code).items()}
    if not columns:
        return None
    codes = {}
    for row in range(len(table)):
        cells = {ours: column[row] for ours, column in columns.items()}
        # In a column of ticks, a blank is a no.
        harmful = bool(numbers.truth(cells["harmful"])) if "harmful" in cells else None
        if fields[code][row]:
            meaning = " ".join(cells.get("meaning", "").split())
            codes[fields[code][row]] = CodebookEntry(
                meaning, cells.get("tier", ""), number(cells.get("weight", "")), harmful
            )
    return Codebook(table, codes)


def of(table: Table, fields: Fields) -> Codebook | None:
    """The table as a codebook, if it has a row for each code, and says something of each."""
    if not 2 <= len(table) <= limits.LABELS:
        return None
    title = f"{table.places[0].sheet or table.places[0].file.rpartition('/')[2]}".casefold()
    for position, (name, column) in enumerate(fields.items()):
        codes = filled(column)
        is_called_so = {"code", "codes", "label", "tag", "rating"}.intersection(words(name))
        is_first_of_codebook = position == 0 and re.search(r"code|legend|key\b", title)
        if not (is_called_so or is_first_of_codebook) or len(codes) < max(2, (~column.blank()).sum()):
            continue
        if all(len(code) <= limits.LEVEL_LENGTH and "|" not in code for code in codes):
            return _read(table, fields, name)
    return None
