"""Every printed number is a figure: a cell of a published table, which carries that cell's name into the page."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import quote

import pandas as pd
import pyarrow as pa
from markupsafe import Markup

from sitegen.inference.schema import SHAPES

MISSING = Markup('<span class="missing">no data</span>')
LEVEL = 0.05
# Gives the decimals and the unit in which a row's column is shown.
Style = Callable[["Row", str], tuple[int, str]]


@lru_cache(maxsize=65536)
def _quoted(key: str) -> str:
    return quote(key, safe="")


def rounded(value: float, digits: int) -> str:
    """Unsigned. A half goes up, as in a spreadsheet; the nudge is far below a table's six decimals."""
    return f"{abs(value) + 1e-10:,.{digits}f}"


def number(value: float, digits: int, *, signed: bool = False, near: float | None = None) -> str:
    """`near` is a threshold that decides something: digits are added until rounding no longer lands on it."""
    while near is not None and digits < 6 and value != near and number(value, digits) == number(near, digits):
        digits += 1
    text = rounded(value, digits)
    return text if not text.strip("0.") else "−" + text if value < 0 else "+" + text if signed else text


def digits_to_tell(old: float, new: float, least: int) -> int:
    """The fewest decimals at which two different values of a table look different."""
    return next(digits for digits in range(least, 7) if number(old, digits) != number(new, digits))


class Row:
    """One row of a table. A row that the table lacks is false, and all its values are None."""

    __slots__ = ("position", "sheet")

    def __init__(self, sheet: "Sheet", position: int | None) -> None:
        self.sheet, self.position = sheet, position

    def __bool__(self) -> bool:
        return self.position is not None

    def __getitem__(self, column: str) -> Any:
        return None if self.position is None else self.sheet.columns[column][self.position]

    def fig(self, column: str = "value", *, signed: bool = False, near: float | None = None) -> Markup:
        if self.position is None or (value := self[column]) is None:
            return MISSING
        sheet, asked = self.sheet, (self.position, column, signed, near)
        if asked not in sheet.figures:
            if column in ("p", "p_holm"):
                text, unit = "&lt;0.001" if value < 0.001 else number(value, 3, near=LEVEL), ""
            else:
                digits, unit = (0, "") if column in sheet.counts else sheet.style(self, column)
                text = number(value, digits, signed=signed, near=near)
            exact = f"{value:.6f}".rstrip("0").rstrip(".") if abs(value) >= 1 else f"{value:.6g}"
            keys = ",".join([_quoted(sheet.columns[key][self.position]) for key in sheet.keys])
            name = f"{sheet.prefix}/{keys}/{column}"
            sheet.figures[asked] = Markup(f'<data value="{exact}" data-row="{name}">{text}</data>{unit}')
        return sheet.figures[asked]

    def interval(self, *, signed: bool = False) -> Markup:
        if self["low"] is None or self["high"] is None:
            return Markup()
        return Markup(f"{self.fig('low', signed=signed)} to {self.fig('high', signed=signed)}")

    def stated(self, column: str = "value", *, signed: bool = False, near: float | None = None) -> Markup:
        """The figure, then its interval in brackets if it has one."""
        figure, interval = self.fig(column, signed=signed, near=near), self.interval(signed=signed)
        return Markup(f"{figure} ({interval})") if interval else figure


class Sheet:
    """A table whose rows can be found by their keys."""

    def __init__(self, benchmark_id: str, name: str, frame: pd.DataFrame, style: Style) -> None:
        shape = SHAPES[name]
        self.name, self.frame, self.style = name, frame, style
        self.keys, self.prefix = shape.keys, f"{benchmark_id}/{name}"
        self.counts = {column for column in shape.columns if shape.type_of(column) == "integer"}
        self.figures: dict[tuple[int, str, bool, float | None], Markup] = {}
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], list[int]]] = {}

    @cached_property
    def columns(self) -> dict[str, list[Any]]:
        return dict(pa.Table.from_pandas(self.frame, preserve_index=False, nthreads=1).to_pydict())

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

    def get(self, **keys: str) -> Row:
        """A key that is not given is blank, which means all."""
        return Row(self, next(iter(self._positions({key: keys.get(key, "") for key in self.keys})), None))
