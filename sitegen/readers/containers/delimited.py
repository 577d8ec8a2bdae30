"""CSV and its kin."""

import csv
import re
from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from sitegen import limits
from sitegen.errors import InputError
from sitegen.readers.containers import arrow, grid
from sitegen.readers.containers.opening import Request
from sitegen.readers.table import Place, Table

DELIMITERS = (",", ";", "\t", "|")
# Smaller files gain nothing from pyarrow.
LARGE = 256 * 1024


class TextRow(NamedTuple):
    first_line: int
    last_line: int
    cells: list[str]


def rows(request: Request, delimiter: str) -> Iterator[TextRow]:
    csv.field_size_limit(limits.LINE_BYTES)
    padding = re.compile(f'" +(?={re.escape(delimiter)}|$)')
    lines = (padding.sub('"', line) if '" ' in line else line for line in request.lines())
    # Strict, because one stray quote would otherwise swallow the rows after it unseen.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield TextRow(start, reader.line_num, cells)
            start = reader.line_num + 1
    except csv.Error:
        fix = 'Close the quote. Within a quoted cell, write a quote twice: "".'
        raise request.refusal("bad quotes", "A quoted cell does not end properly.", fix, start) from None


def _top(request: Request, delimiter: str) -> list[TextRow]:
    """The first rows that are not empty. A fault among them is reported when the whole file is read."""
    first = request.spec.header_row or 1
    top: list[TextRow] = []
    try:
        filled = (row for row in rows(request, delimiter) if row.first_line >= first and "".join(row.cells).strip())
        for row in islice(filled, 1 if request.spec.header_row else grid.HEADER_WITHIN):
            request.require(len(row.cells), limits.COLUMNS, "columns")
            top.append(row)
    except InputError:
        if not top:
            raise
    return top


def _delimiter(request: Request) -> str:
    """The one that reveals the wanted columns; when none does, CleverCSV decides."""
    if request.spec.delimiter:
        return request.spec.delimiter.replace("tab", "\t")
    known = dict.fromkeys(DELIMITERS, 0)
    for delimiter in DELIMITERS:
        with suppress(InputError):
            known[delimiter] = max(
                (grid.known_names(row.cells, request) for row in _top(request, delimiter)), default=0
            )
    if max(known.values()) > 1:
        return max(known, key=known.__getitem__)
    import clevercsv

    sample = "".join(islice(request.lines(), grid.HEADER_WITHIN))[:20_000]
    with suppress(clevercsv.Error):
        dialect = clevercsv.Detector().detect(sample, delimiters=list(DELIMITERS))
        if dialect and dialect.delimiter:
            return str(dialect.delimiter)
    return ","


def _body(
    request: Request, delimiter: str, after: int, width: int, read: set[int], starts: "array[int]"
) -> Iterator[list[str]]:
    """The rows below line `after`. `read` has the positions of the columns that are read, and `starts` is filled."""
    short: list[int] = []
    shortest = width
    for start, _, cells in rows(request, delimiter):
        if start <= after:
            continue
        if len(cells) != width:
            if "".join(cells).strip() in ("", "```"):
                continue
            if "".join(cells[width:]).strip():
                cause = f"The row has {len(cells):,} cells, but the header has {width}."
                fix = f"Put quotes around a cell that holds {delimiter!r}, or set 'delimiter' or 'header_row'."
                raise request.refusal("ragged row", cause, fix, start)
            if len(cells) < width:
                short.append(start)
                shortest = min(shortest, len(cells))
            cells += [""] * (width - len(cells))
        starts.append(start)
        yield cells
    if short:
        cause = "The row has fewer cells than the header. The last ones are read as blank."
        fix = f"Give each row {width} cells, with a {delimiter!r} for each blank one."
        # A cell that is missing from the middle moves every rating after it to the wrong column.
        report = request.stop if shortest <= max(read, default=-1) else request.warn
        report("short row", cause, fix, short[0], len(short))


def read(request: Request) -> Table:
    delimiter = _delimiter(request)
    top = _top(request, delimiter)
    if not top:
        raise request.empty()
    header, last = grid.find_header([row.cells for row in top], request)
    end = top[last].last_line
    starts = array("i")
    place = Place(request.file.shown, lambda record: starts[record] if starts else end + 1 + record)
    chosen = grid.choose(header, request, place)
    positions = {position for position, _ in chosen.values()}
    nameless = [at for at, name in enumerate(header) if request.everything and not name]
    positions.update(nameless)
    large = request.size > LARGE and request.is_utf8 and positions
    fast = arrow.delimited(request, delimiter, end, len(header), positions) if large else None
    columns, size = fast or grid.columns_of(_body(request, delimiter, end, len(header), positions, starts), positions)
    table = grid.assemble(place, size, header, chosen, {at: columns[at] for at in positions.difference(nameless)})
    table.nameless = [at + 1 for at in nameless if "".join(columns[at].values).strip()]
    return table
