"""Reads large files through pyarrow, a batch at a time, keeping only each column's distinct values."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitegen import limits
from sitegen.readers import grid
from sitegen.readers.cells import text_of, tidy
from sitegen.readers.column import Column, narrow
from sitegen.readers.opening import Request
from sitegen.readers.table import Place, Table

BLOCK = 4 * 1024**2


def column_of(arrays: list[Any]) -> Column:
    """The batches of one column, as `_encoded` left them."""
    if not arrays:
        return Column.of([])
    if not pa.types.is_dictionary(arrays[0].type):
        return Column.concat([Column.of(map(text_of, array.to_pylist())) for array in arrays])
    whole = pa.chunked_array(arrays).unify_dictionaries()
    dictionary = whole.chunk(0).dictionary
    # The shortest spelling of a 32-bit float is what its writer meant: 0.1, not 0.10000000149.
    dictionary = dictionary.cast(pa.string()).cast(pa.float64()) if dictionary.type == pa.float32() else dictionary
    distinct = Column.of([*map(text_of, dictionary.to_pylist()), ""])
    codes = [narrow(chunk.indices.fill_null(len(dictionary)).to_numpy(), len(distinct)) for chunk in whole.chunks]
    return distinct.take(np.concatenate(codes))


def _encoded(array: Any) -> Any:
    if pa.types.is_nested(array.type) or pa.types.is_null(array.type):
        return array
    return (
        array.cast(pa.dictionary(pa.int32(), array.type.value_type))
        if _is_coded(array)
        else pc.dictionary_encode(array)
    )


def _is_coded(array: Any) -> bool:
    return bool(pa.types.is_dictionary(array.type))


def columns_of(batches: Iterable[Any], names: dict[int, str]) -> tuple[dict[int, Column], int]:
    parts: dict[int, list[Any]] = {position: [] for position in names}
    size = 0
    for batch in batches:
        size += batch.num_rows
        for position, name in names.items():
            parts[position] += [_encoded(batch.column(name))] if batch.num_rows else []
    columns = {position: column_of(parts.pop(position)) for position in names}
    pa.default_memory_pool().release_unused()
    return columns, size


def line_count(request: Request) -> int:
    count, last = 0, b"\n"
    for chunk in request.chunks():
        count, last = count + int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n"))), chunk[-1:]
        request.require(count, limits.ROWS, "rows")
    return count + (last != b"\n")


def _stream(request: Request) -> Any:
    return pa.input_stream(str(request.file.path), compression="gzip" if request.packed else None)


def delimited(
    request: Request, delimiter: str, skip: int, width: int, positions: set[int]
) -> tuple[dict[int, Column], int] | None:
    """The columns of a regular file, in which each line is one full row. Any other is left to the careful reader."""
    from pyarrow import csv

    lines, names = line_count(request), {position: str(position) for position in positions}
    reading = csv.ReadOptions(skip_rows=skip, column_names=list(map(str, range(width))), block_size=BLOCK)
    parsing = csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False)
    types = dict.fromkeys(names.values(), pa.string())
    converting = csv.ConvertOptions(column_types=types, include_columns=list(types))
    try:
        with _stream(request) as stream:
            columns, size = columns_of(csv.open_csv(stream, reading, parsing, converting), names)
    except pa.ArrowException:
        return None
    # pyarrow keeps the quotes of a cell that has a space before them.
    spaced = any(value[:1] == '"' == value[-1:] for column in columns.values() for value in column.values)
    return (columns, size) if size == lines - skip and not spaced else None


def json_lines(request: Request, sample: list[dict[str, Any]]) -> Table | None:
    """A regular file: a record on every line, and no key or type that its first block lacks."""
    from pyarrow import json

    lines, place = line_count(request), Place(request.file.shown, lambda record: record + 1)
    # Left to itself, pyarrow would turn text that looks like a date into one.
    texts = {name: pa.string() for record in sample for name, value in record.items() if isinstance(value, str)}
    parsing = json.ParseOptions(explicit_schema=pa.schema(texts))
    try:
        with _stream(request) as stream:
            batches = json.open_json(stream, json.ReadOptions(block_size=BLOCK), parsing)
            if any(pa.types.is_timestamp(kind) for kind in batches.schema.types):
                return None
            header = [tidy(name) for name in batches.schema.names]
            chosen = grid.choose(header, request, place)
            columns, size = columns_of(batches, {at: batches.schema.names[at] for at, _ in chosen.values()})
    except (pa.ArrowException, UnicodeError):
        return None
    return grid.assemble(place, size, header, chosen, columns) if size == lines else None


def parquet(request: Request) -> Table:
    from pyarrow import parquet

    place = Place(request.file.shown, lambda record: record + 1)
    try:
        with request.open() as stream:
            file = parquet.ParquetFile(stream)
            names = file.schema_arrow.names
            header = [tidy(name) for name in names]
            chosen = grid.choose(header, request, place)
            wanted = {at: names[at] for at, _ in chosen.values()}
            _require_small(request, file.metadata, set(wanted.values()))
            # Read as dictionaries, a long value that is used a million times is held once.
            paths = [file.schema.column(at).path for at in range(len(file.schema))]
            file = parquet.ParquetFile(stream, metadata=file.metadata, read_dictionary=paths)
            columns, size = columns_of(file.iter_batches(2**18, columns=list(wanted.values())), wanted)
    except (pa.ArrowException, ValueError, OverflowError, KeyError) as error:
        cause = f"This Parquet file cannot be read: {str(error).strip()[:200]}"
        raise request.refusal("unreadable file", cause, "Export it again.") from None
    return grid.assemble(place, size, header, chosen, columns)


def _require_small(request: Request, metadata: Any, names: set[str]) -> None:
    request.require(metadata.num_rows, limits.ROWS, "rows")
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    read = [chunk for chunk in chunks if {chunk.path_in_schema, chunk.path_in_schema.partition(".")[0]} & names]
    unpacked = sum(chunk.total_uncompressed_size for chunk in read)
    request.require(unpacked, request.unpacked_limit, "bytes that a file of its size may unpack to")
    nested = sum(chunk.num_values for chunk in read if chunk.path_in_schema not in names)
    request.require(nested, limits.DOCUMENT_VALUES, "nested values")
