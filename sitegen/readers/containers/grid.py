"""What text tables, sheets and other files with a header share: finding it, and keeping the wanted columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

import numpy as np

from sitegen import limits
from sitegen.errors import InputError, Problem
from sitegen.readers.cells import ABSENT, UNREADABLE, embedded, fold, routes, text_of, tidy, within
from sitegen.readers.column import Column
from sitegen.readers.containers.opening import Request
from sitegen.readers.table import Place, Table

HEADER_WITHIN = 50
BATCH = 20_000
NUMBER = re.compile(r" *-?[0-9][0-9.,]* *")


def known_names(row: Sequence[str], request: Request) -> int:
    heads = {fold(head) for name in request.wanted for head in (name, re.split(r"[.[]", name)[0])}
    return len({fold(cell) for cell in row if len(cell) < limits.NAME_LENGTH} & heads)


def _two_row_header(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Names such as "Aster.Warmth", if several headings each stand over the same names. Otherwise nothing."""
    if any(NUMBER.fullmatch(cell) for cell in lower):
        return []
    headings: list[str] = []
    for cell in upper:
        headings.append(cell or "".join(headings[-1:]))
    pairs = list(zip_longest(headings, lower, fillvalue=""))
    under = defaultdict(list)
    for heading, name in pairs:
        if heading and name:
            under[heading].append(name)
    grouped = {heading: names for heading, names in under.items() if len(set(names)) == len(names) > 1}
    if len(grouped) < 2 or len(set(map(frozenset, grouped.values()))) > 1:
        return []
    own = [*upper, *[""] * len(pairs)]
    return [
        f"{heading}.{name}" if heading in grouped and name else own[at] or name
        for at, (heading, name) in enumerate(pairs)
    ]


def find_header(rows: Sequence[Sequence[str]], request: Request) -> tuple[list[str], int]:
    """The columns' names, and the header's last row.

    Of the rows too full to be a title, the header is the first that names the most wanted columns.
    """
    if not rows:
        return [], 0
    rows = [[tidy(cell) for cell in row] for row in rows]
    widths = [sum(map(bool, row)) for row in rows]
    # Values can happen to spell names. So numbers count against a row, and one name does not outrank an earlier row.
    known = [known_names(row, request) - sum(bool(NUMBER.fullmatch(cell)) for cell in row) for row in rows]
    best = max(range(len(rows)), key=lambda at: (known[at] if known[at] > 1 else 0, widths[at] > max(widths) / 2))
    for upper in range(max(best - 1, 0), min(best + 1, len(rows) - 1)):
        header = _two_row_header(rows[upper], rows[upper + 1])
        if header:
            return header, upper + 1
    return list(rows[best]), best


def choose(header: Sequence[str], request: Request, place: Place) -> dict[str, tuple[int, str]]:
    """For each wanted name that the header has: its column, and the dotted name to follow within a cell."""
    request.require(len(header), limits.COLUMNS, "columns")
    chosen = {}
    for name in sorted(request.wanted | set(filter(None, header if request.everything else ()))):
        found = routes(header, name)
        if not found:
            continue
        if len(found) > 1 and found[0][1] == found[1][1]:
            cause = f"Two columns are called {found[0][0]!r}."
            raise InputError(Problem("column twice", cause, "Rename or remove one.", place.file, sheet=place.sheet))
        chosen[name] = (header.index(found[0][0]), found[0][1])
    return chosen


def columns_of(rows: Iterable[Sequence[str]], positions: set[int]) -> tuple[dict[int, Column], int]:
    """The columns at `positions`, and the number of rows."""
    parts: dict[int, list[Column]] = {position: [] for position in positions}
    size = 0
    remaining = iter(rows)
    for batch in iter(lambda: list(islice(remaining, BATCH)), []):
        size += len(batch)
        for position, part in parts.items():
            part.append(Column.of([row[position] for row in batch]))
    return {position: Column.concat(part) for position, part in parts.items()}, size


def assemble(
    place: Place, size: int, header: list[str], chosen: dict[str, tuple[int, str]], read: dict[int, Column]
) -> Table:
    """The table, without empty rows or the headers that pasting files together repeats."""
    read = {position: column.map(tidy) for position, column in read.items()}
    fields = {name: read[position] for name, (position, rest) in chosen.items() if not rest}
    for position, column in read.items():
        fields |= _inside(column, {name: rest for name, (at, rest) in chosen.items() if rest and at == position})
    table = Table.of(place, size, {name: fields[name] for name in chosen if name in fields}, header)
    empty = np.full(size, bool(read))
    repeated = np.full(size, len(read) > 1)
    for position, column in read.items():
        empty &= column.blank()
        repeated &= column.test(header[position].__eq__) if repeated.any() else False
    return table.take(~(empty | repeated))


def _inside(column: Column, names: dict[str, str]) -> dict[str, Column]:
    """The values under dotted names in a column's cells. A name that no cell has is left out."""
    cells = [embedded(value) for value in column.values] if names else []
    fields = {}
    for name, rest in names.items():
        found = [within(cell, rest) for cell in cells]
        if any(value is not ABSENT and value is not UNREADABLE for value in found):
            fields[name] = Column.of(map(text_of, found)).take(column.codes)
    return fields
