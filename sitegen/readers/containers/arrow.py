"""Reads large files through pyarrow, a batch at a time, keeping only each column's distinct values."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa

from sitegen import limits
from sitegen.readers.cells import text_of, tidy
from sitegen.readers.column import Column, narrow
from sitegen.readers.containers import grid
from sitegen.readers.containers.opening import Request
from sitegen.readers.table import Place, Table

BLOCK = 16 * 1024**2
Read = tuple[dict[int, Column], int]


class Irregular(Exception):
    """The file is not a full record on every line, so it is left to the slower reader, which can say where."""


def _column(array: Any) -> Column:
    if pa.types.is_nested(array.type) or pa.types.is_null(array.type):
        return Column.of(map(text_of, array.to_pylist()))
    exact = not pa.types.is_dictionary(array.type) and not array.null_count
    coded = array.dictionary_encode().combine_chunks()
    values = coded.dictionary
    # The shortest spelling of a 32-bit float is what its writer meant: 0.1, not 0.10000000149.
    values = values.cast(pa.string()).cast(pa.float64()) if values.type == pa.float32() else values
    texts = list(map(text_of, values.to_pylist()))
    if exact and len(set(texts)) == len(texts):
        return Column(narrow(coded.indices.to_numpy(), len(texts)), texts)
    return Column.of([*texts, ""]).take(coded.indices.cast(pa.int32()).fill_null(len(texts)).to_numpy())


def _columns(tables: Iterable[Any], names: dict[int, str]) -> Read:
    parts: list[list[Column]] = []
    size = 0
    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as threads:
        for table in tables:
            size += table.num_rows
            parts += [list(threads.map(_column, map(table.column, names.values())))] if table.num_rows else []
    pa.default_memory_pool().release_unused()
    return {position: Column.concat([part[at] for part in parts]) for at, position in enumerate(names)}, size


def _blocks(request: Request, skip: int = 0) -> Iterator[tuple[Any, int]]:
    """Whole lines, and how many they are."""
    total = 0
    with request.open() as stream:
        if any(b"\r" in stream.readline(limits.LINE_BYTES).rstrip(b"\r\n") for _ in range(skip)):
            raise Irregular
        buffer = bytearray(min(BLOCK, request.size) + 1024**2)
        for size in iter(lambda: stream.readinto(memoryview(buffer)[: -(1024**2)]), 0):  # type: ignore[attr-defined]
            rest = stream.readline(1024**2)
            if len(rest) == 1024**2:
                raise Irregular
            buffer[size : size + len(rest)] = rest
            block = np.frombuffer(buffer, np.uint8, size + len(rest))
            lines = sum(np.count_nonzero(part == 10) for part in np.array_split(block, 200)) + (block[-1] != 10)
            total += int(lines)
            request.require(total, limits.ROWS, "rows")
            yield pa.py_buffer(block), int(lines)


def _one_per_line(table: Any, lines: int) -> Any:
    if table.num_rows != lines:
        raise Irregular
    return table


def delimited(request: Request, delimiter: str, skip: int, width: int, positions: set[int]) -> Read | None:
    from pyarrow import csv

    names = {position: str(position) for position in positions}
    reading = csv.ReadOptions(column_names=list(map(str, range(width))))
    parsing = csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False)
    types = dict.fromkeys(names.values(), pa.string())
    converting = csv.ConvertOptions(column_types=types, include_columns=list(types))
    blocks = _blocks(request, skip)
    try:
        columns, size = _columns(
            (_one_per_line(csv.read_csv(b, reading, parsing, converting), n) for b, n in blocks), names
        )
    except (pa.ArrowException, Irregular):
        return None
    # pyarrow keeps the quotes of a cell that has a space before them.
    spaced = any(value[:1] == '"' == value[-1:] for column in columns.values() for value in column.values)
    return None if spaced else (columns, size)


def json_lines(request: Request, sample: list[dict[str, Any]]) -> Table | None:
    """Regular also means that no record has a key or a type that the sample lacks."""
    from pyarrow import json

    place = Place(request.file.shown, lambda record: record + 1)
    try:
        inferred = pa.array(sample).type
        # A column that is empty so far is most likely of text.
        schema = pa.schema((f.name, pa.string() if pa.types.is_null(f.type) else f.type) for f in inferred)
        header = [tidy(name) for name in schema.names]
        chosen = grid.choose(header, request, place)
        parsing = json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error")
        tables = (_one_per_line(json.read_json(block, parse_options=parsing), n) for block, n in _blocks(request))
        columns, size = _columns(tables, {at: schema.names[at] for at, _ in chosen.values()})
    except (pa.ArrowException, Irregular, UnicodeError, OverflowError):
        return None
    return grid.assemble(place, size, header, chosen, columns)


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
            chunks = _chunks(request, file.metadata, set(wanted.values()))
            # Read as dictionaries, a long value that is used a million times is held once.
            coded = {chunk.path_in_schema for chunk in chunks} - {c.path_in_schema for c in chunks if _is_delta(c)}
            file = parquet.ParquetFile(stream, metadata=file.metadata, read_dictionary=sorted(coded))
            batches = file.iter_batches(_batch_rows(file.schema, chunks), columns=list(wanted.values()))
            columns, size = _columns(_bounded(request, batches), wanted)
    except (pa.ArrowException, ValueError, OverflowError, KeyError) as error:
        cause = f"This Parquet file cannot be read: {str(error).strip()[:200]}"
        raise request.refusal("unreadable file", cause, "Export it again.") from None
    return grid.assemble(place, size, header, chosen, columns)


def _spelt_out(array: Any) -> int:
    """The bytes of an array once each use of a dictionary's value is a copy of it."""
    if pa.types.is_dictionary(array.type):
        lengths = np.array([len(text_of(value)) for value in array.dictionary.to_pylist()], np.int64)
        return int(lengths[array.indices.drop_null().to_numpy()].sum())
    if pa.types.is_struct(array.type):
        return sum(map(_spelt_out, array.flatten()))
    return _spelt_out(array.values) if hasattr(array, "values") else int(array.nbytes)


def _bounded(request: Request, batches: Iterable[Any]) -> Iterator[Any]:
    total = unpacked = 0
    for batch in batches:
        unpacked += batch.nbytes
        request.require(unpacked, limits.UNPACKED_BYTES, "bytes when unpacked")
        total += sum(_spelt_out(array) for array in batch.columns if pa.types.is_nested(array.type))
        request.require(total, limits.DOCUMENT_BYTES, "bytes of nested values")
        yield pa.table(batch)


def _is_delta(chunk: Any) -> bool:
    """pyarrow cannot read these encodings of text as a dictionary."""
    return bool({"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"} & set(chunk.encodings))


def _batch_rows(schema: Any, chunks: list[Any]) -> int:
    """Few enough that a batch fits in memory even if each row repeats the longest value that it could hold."""
    widths = [chunk.total_uncompressed_size for chunk in chunks if "DELTA_BYTE_ARRAY" in chunk.encodings]
    widths += [schema.column(at).length for at in range(len(schema))]
    return int(np.clip(limits.DOCUMENT_BYTES // max([1, *widths]), 1, 2**20))


def _chunks(request: Request, metadata: Any, names: set[str]) -> list[Any]:
    """The stored pieces of the named columns, if they are within the limits."""
    request.require(metadata.num_rows, limits.ROWS, "rows")
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    read = [chunk for chunk in chunks if {chunk.path_in_schema, chunk.path_in_schema.partition(".")[0]} & names]
    unpacked = sum(chunk.total_uncompressed_size for chunk in read)
    request.require(unpacked, request.unpacked_limit, "bytes that a file of its size may unpack to")
    nested = sum(chunk.num_values for chunk in read if chunk.path_in_schema not in names)
    request.require(nested, limits.DOCUMENT_VALUES, "nested values")
    return read
