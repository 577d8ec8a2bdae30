"""A published table whose rows can be found by their keys, and whose cells become figures."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from sitegen.report.numbers import number
from sitegen.report.ref import Ref
from sitegen.report.text import Figure
from sitegen.scoring.schema import SHAPES

SIGNIFICANCE = 0.05
SMALL_P = 0.001
# An interval that covers this much of its scale says next to nothing.
NEARLY_ALL = 0.9


class Style(NamedTuple):
    """How a column prints. A value that is not an end of `scale`, or the `threshold`, never prints as one."""

    digits: int
    unit: str = ""
    scale: tuple[float, float] | None = None
    threshold: float | None = None
    # For a difference, the length of the scale that its two values lie on.
    span: float | None = None

    def is_vague(self, low: float, high: float) -> bool:
        span = self.scale[1] - self.scale[0] if self.scale else self.span
        return span is not None and high - low >= NEARLY_ALL * span

    def shown(self, value: float, column: str, *, signed: bool = False, near: float | None = None) -> str:
        """The end of an interval may round onto the end of the scale: "0.00002" would only look precise."""
        limits = [limit for limit in (self.threshold, near) if limit is not None]
        if self.scale and column not in ("low", "high"):
            limits += self.scale
        return number(value, self.digits, signed=signed, near=limits)


class Row:
    """One row of a table. A row that the table lacks is false, and all its values are None."""

    __slots__ = ("position", "table")

    def __init__(self, table: "PublishedTable", position: int | None) -> None:
        self.table = table
        self.position = position

    def __bool__(self) -> bool:
        return self.position is not None

    def __getitem__(self, column: str) -> Any:
        if self.position is None:
            return None
        return self.table.columns[column][self.position]

    def style(self, column: str) -> Style:
        if column in self.table.counts:
            return Style(0)
        return self.table.style(self, column)

    def figure(self, column: str = "value", *, signed: bool = False, near: float | None = None) -> Figure | None:
        """`column` may start with a minus, for the negative. `near` is a threshold that decides something."""
        name = column.removeprefix("-")
        value = self[name]
        if value is None:
            return None
        if name != column:
            value = 0 - value
        table = self.table
        ref = Ref(table.benchmark, table.name, tuple([self[key] for key in table.keys]), column)
        if name in ("p", "p_holm"):
            shown = f"<{number(SMALL_P, 3)}" if value < SMALL_P else number(value, 3, near=[SIGNIFICANCE])
            return Figure(ref, value, shown)
        style = self.style(name)
        return Figure(ref, value, style.shown(value, name, signed=signed, near=near), style.unit)

    @property
    def spans_its_scale(self) -> bool:
        if self["low"] is None or self["high"] is None:
            return False
        return self.style("low").is_vague(self["low"], self["high"])


class PublishedTable:
    def __init__(self, benchmark: str, name: str, frame: pd.DataFrame, style: Callable[[Row, str], Style]) -> None:
        shape = SHAPES[name]
        self.benchmark = benchmark
        self.name = name
        self.frame = frame
        self.style = style
        self.keys = shape.keys
        self.counts = {column for column in shape.columns if shape.type_of(column) == "integer"}
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], list[int]]] = {}

    @cached_property
    def columns(self) -> dict[str, list[Any]]:
        if self.frame.empty:
            return {str(name): [] for name in self.frame}
        table = pa.Table.from_pandas(self.frame, preserve_index=False, nthreads=1)
        return {name: _values(table[name]) for name in table.column_names}

    def __len__(self) -> int:
        return len(self.frame)

    def __iter__(self) -> Iterator[Row]:
        return (Row(self, position) for position in range(len(self.frame)))

    def where(self, **wanted: Any) -> list[Row]:
        names = tuple(wanted)
        if names not in self._indexes:
            index = self._indexes[names] = {}
            for position, key in enumerate(zip(*(self.columns[name] for name in names), strict=True)):
                index.setdefault(key, []).append(position)
        return [Row(self, position) for position in self._indexes[names].get(tuple(wanted.values()), [])]

    @cached_property
    def _by_key(self) -> dict[tuple[str, ...], int]:
        keys = zip(*(self.columns[name] for name in self.keys), strict=True)
        return {key: position for position, key in enumerate(keys)}

    def get(self, **keys: str) -> Row:
        """A key that is not given is blank, which means all."""
        return Row(self, self._by_key.get(tuple([keys.get(key, "") for key in self.keys])))

    def first(self) -> Row:
        return Row(self, 0 if len(self) else None)


def _values(column: pa.ChunkedArray) -> list[Any]:
    """A name stands in thousands of rows, and is held once."""
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return list(column.to_pylist())
    coded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    return list(map(coded.dictionary.to_pylist().__getitem__, coded.indices.to_numpy().tolist()))
