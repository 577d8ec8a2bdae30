"""Tables as CSV that a spreadsheet cannot run, and back again."""

import io
import re
from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from sitegen.scoring.schema import SHAPES, Shape, finish

# A spreadsheet runs a cell that starts with one of these, unless it is a plain number. An apostrophe in front stops
# that, so a leading apostrophe is doubled to keep the step reversible.
RISKY = re.compile(r"(?!-\d+(\.\d+)?$)[=+\-@\t\r']")


def defuse(text: str) -> str:
    return f"'{text}" if RISKY.match(text) else text


def _restored(text: str) -> str:
    return text.removeprefix("'")


def _defused(column: pa.Array) -> tuple[pa.Array, list[str]]:
    """A column of text with each distinct text defused once, and those texts."""
    coded = column.dictionary_encode()
    texts = [defuse(text) for text in coded.dictionary.to_pylist()]
    return pa.DictionaryArray.from_arrays(coded.indices, pa.array(texts, pa.string())), texts


def write(frame: pd.DataFrame, *, header: bool = True) -> bytes:
    """Text is quoted only in a table that needs it somewhere."""
    columns = {}
    texts: list[str] = []
    sink = io.BytesIO()
    for name, given in frame.items():
        column = pa.array(given)
        column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        if not (pd.api.types.is_numeric_dtype(given) or pa.types.is_null(column.type)):
            column, own = _defused(column)
            texts += own
        columns[defuse(str(name))] = column
    quoting = "needed" if re.search(r'[",\r\n;]', "".join([*columns, *texts])) else "none"
    options = csv.WriteOptions(include_header=header, quoting_style=quoting, quoting_header=quoting)
    csv.write_csv(pa.table(columns), sink, options)
    return sink.getvalue()


def read_text(data: bytes) -> pd.DataFrame:
    """Every cell as the text that was written."""
    names = csv.open_csv(io.BytesIO(data)).schema.names
    options = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string())))
    frame = csv.read_csv(io.BytesIO(data), convert_options=options).to_pandas()
    plain = {name: own.cat.rename_categories(_restored) for name, own in frame.items()}
    return pd.DataFrame({_restored(str(name)): own for name, own in plain.items()}, copy=False)


def read(name: str, data: bytes, shapes: Mapping[str, Shape] = SHAPES) -> pd.DataFrame:
    shape = shapes[name]
    types = {column: pa.string() if shape.type_of(column) == "string" else pa.float64() for column in shape.columns}
    table = csv.read_csv(
        pa.BufferReader(data),
        parse_options=csv.ParseOptions(newlines_in_values=True),
        convert_options=csv.ConvertOptions(column_types=types, null_values=[""]),
    )
    frame = table.to_pandas()
    for column in frame.select_dtypes("str").columns if b"'" in data else ():
        frame[column] = frame[column].str.removeprefix("'")
    return finish(name, frame, shapes)
