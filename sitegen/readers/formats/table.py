"""Any table: CSV, TSV, a workbook, Parquet, JSON Lines or a JSON array."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from sitegen.errors import suggest
from sitegen.readers.cells import dig, dotted_names, routes
from sitegen.readers.column import Column
from sitegen.readers.containers import arrow, delimited, records, workbook
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Record
from sitegen.readers.formats.base import Format
from sitegen.readers.table import ROW, Table


def read(request: Request) -> list[Table]:
    if ROW not in request.wanted:
        return _tables(request)
    # A row counts if it has anything in it, even where the wanted cells are blank.
    tables = _tables(replace(request, everything=True))
    for table in tables:
        table.fields.setdefault(ROW, Column.of(map(str, range(1, len(table) + 1))))
        table.facts.rows = len(table)
    return tables


def _tables(request: Request) -> list[Table]:
    match request.kind:
        case "delimited":
            return [delimited.read(request)]
        case "zip" | "workbook":
            return workbook.read(request)
        case "parquet":
            return [arrow.parquet(request)]
        case "lines":
            return [_lines(request)]
        case "document":
            return [records.table(request, _document(request))]


def _lines(request: Request) -> Table:
    if request.size > delimited.LARGE and request.is_utf8 and not request.everything:
        sample = [record.theirs for record in islice(records.lines(request), records.SAMPLE)]
        nested = {name for record in sample for name, value in record.items() if isinstance(value, dict | list)}
        flat = not any(routes(nested, name) for name in request.wanted)
        table = arrow.json_lines(request, sample) if sample and flat else None
        if table is not None:
            return table
    return records.table(request, records.lines(request))


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _key_of_rows(request: Request) -> str:
    """Where an object keeps its rows; "" if it is one row itself."""
    document = request.document
    keys = [name for name in islice(dotted_names(document), 1000) if _is_rows(dig(document, name))]
    key = request.spec.records
    if key and not isinstance(dig(document, key), list):
        fix = suggest(key, keys) or "Remove 'records'."
        raise request.refusal("no such column", f"There is no list of rows under {key!r}.", fix)
    if not key and len(keys) > 1:
        fix = f"Say which with 'records', such as 'records: {keys[0]}'."
        raise request.refusal("ambiguous file", f"The file has several lists of rows: {', '.join(keys[:12])}.", fix)
    return key or "".join(keys)


def _document(request: Request) -> Iterator[Record]:
    document = request.document
    if not isinstance(document, dict | list):
        raise request.empty()
    key = _key_of_rows(request) if isinstance(document, dict) else ""
    if isinstance(document, dict) and not key:
        yield Record((), document)
        return
    # What stands beside the rows, such as the model's name, holds for each of them.
    beside = document if isinstance(document, dict) else {}
    shared = {name: value for name, value in beside.items() if not isinstance(value, list)}
    steps = (key,) if key and key in document else tuple(filter(None, key.split(".")))
    for index, row in enumerate(dig(document, key)):
        if not isinstance(row, dict):
            cause = f"Entry {index + 1} of the list is not a JSON object."
            raise request.refusal("bad JSON", cause, "Write each row as {...}, with a key per column.")
        yield Record((*steps, index), shared | row)


FORMAT = Format(None, read, free_form=True)
