"""A published table whose rows can be found by their keys, and whose cells become figures."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from sitegen.model.numbers import number
from sitegen.model.ref import Ref
from sitegen.model.text import Figure
from sitegen.scoring.schema import SHAPES

LEVEL = 0.05
SMALL_P = 0.001
# A figure is printed many times over, so it is kept; but a large board has a million.
MOST_KEPT = 10_000


class Style(NamedTuple):
    """A value that is not one of `limits` never prints as one."""

    digits: int
    unit: str = ""
    limits: tuple[float, ...] = ()


class Row:
    """One row of a table. A row that the table lacks is false, and all its values are None."""

    __slots__ = ("position", "sheet")

    def __init__(self, sheet: "Sheet", position: int | None) -> None:
        self.sheet, self.position = sheet, position

    def __bool__(self) -> bool:
        return self.position is not None

    def __getitem__(self, column: str) -> Any:
        return None if self.position is None else self.sheet.columns[column][self.position]

    def figure(self, column: str = "value", *, signed: bool = False, near: float | None = None) -> Figure | None:
        """`column` may start with a minus, for the negative. `near` is a threshold that decides something."""
        sheet, asked = self.sheet, (self.position, column, signed, near)
        if asked not in sheet.figures:
            if (value := self[name := column.removeprefix("-")]) is None:
                return None
            value, unit = value if name == column else 0 - value, ""
            if name in ("p", "p_holm"):
                shown = f"<{SMALL_P}" if value < SMALL_P else number(value, 3, near=LEVEL)
            else:
                digits, unit, limits = Style(0) if name in sheet.counts else sheet.style(self, name)
                shown = number(value, digits, signed=signed, near=limits if near is None else (*limits, near))
            ref = Ref(sheet.benchmark, sheet.name, tuple([self[key] for key in sheet.keys]), column)
            if len(sheet.figures) >= MOST_KEPT:
                sheet.figures.clear()
            sheet.figures[asked] = Figure(ref, value, shown, unit)
        return sheet.figures[asked]


class Sheet:
    def __init__(self, benchmark: str, name: str, frame: pd.DataFrame, style: Callable[[Row, str], Style]) -> None:
        shape = SHAPES[name]
        self.benchmark, self.name, self.frame, self.style, self.keys = benchmark, name, frame, style, shape.keys
        self.counts = {column for column in shape.columns if shape.type_of(column) == "integer"}
        self.figures: dict[tuple[int | None, str, bool, float | None], Figure] = {}
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], list[int]]] = {}

    @cached_property
    def columns(self) -> dict[str, list[Any]]:
        table = pa.Table.from_pandas(self.frame, preserve_index=False, nthreads=1)
        return {name: _values(table[name]) for name in table.column_names}

    def forget(self) -> None:
        """Frees what was worked out from the frame. It comes back when it is asked for."""
        for name in ("columns", "_by_key"):
            vars(self).pop(name, None)
        self.figures, self._indexes = {}, {}

    def __len__(self) -> int:
        return len(self.frame)

    def __iter__(self) -> Iterator[Row]:
        return (Row(self, position) for position in range(len(self.frame)))

    def _positions(self, wanted: dict[str, Any]) -> list[int]:
        if (names := tuple(wanted)) not in self._indexes:
            index = self._indexes[names] = {}
            for position, key in enumerate(zip(*(self.columns[name] for name in names), strict=True)):
                index.setdefault(key, []).append(position)
        return self._indexes[names].get(tuple(wanted.values()), [])

    def where(self, **wanted: Any) -> list[Row]:
        return [Row(self, position) for position in self._positions(wanted)]

    @cached_property
    def _by_key(self) -> dict[tuple[str, ...], int]:
        return {key: at for at, key in enumerate(zip(*(self.columns[name] for name in self.keys), strict=True))}

    def get(self, **keys: str) -> Row:
        """A key that is not given is blank, which means all."""
        return Row(self, self._by_key.get(tuple([keys.get(key, "") for key in self.keys])))


def _values(column: pa.ChunkedArray) -> list[Any]:
    """A name stands in thousands of rows, and is held once."""
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return list(column.to_pylist())
    coded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    return list(map(coded.dictionary.to_pylist().__getitem__, coded.indices.to_numpy().tolist()))
