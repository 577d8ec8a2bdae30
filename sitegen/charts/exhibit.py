"""An exhibit is a table that is also its own chart: each chart has a text equivalent, and nothing shows twice."""

import csv
import io
from dataclasses import dataclass, field

from markupsafe import Markup

from sitegen.charts.figures import Row
from sitegen.charts.geometry import Axis, Mark, Plot
from sitegen.inference.csvfile import defuse


@dataclass(frozen=True)
class Cell:
    """`sort` is None for a missing value, which sorts last. `shade` runs from 0 to 1 in a heat map."""

    main: Markup | str
    sub: Markup | str = ""
    sort: float | None = None
    shade: float | None = None
    row: Row | None = None

    @classmethod
    def of(cls, row: Row, column: str = "value", *, signed: bool = False, near: float | None = None) -> "Cell":
        return cls(row.fig(column, signed=signed, near=near), sort=row[column], row=row)

    @classmethod
    def estimate(cls, row: Row, column: str = "value", *, signed: bool = False, near: float | None = None) -> "Cell":
        return cls(row.fig(column, signed=signed, near=near), row.interval(signed=signed), row[column], row=row)


@dataclass(frozen=True)
class Flag:
    text: str
    href: str


@dataclass(frozen=True)
class Line:
    """`model` is set when every figure in the line is about that model. A `group` starts a new part of the table."""

    label: str
    cells: list[Cell]
    marks: list[Mark] = field(default_factory=list)
    href: str = ""
    note: Markup | str = ""
    model: str = ""
    anchor: str = ""
    rank: Cell | None = None
    key: str = ""
    flags: list[Flag] = field(default_factory=list)
    group: str = ""
    total: bool = False


@dataclass(frozen=True)
class Exhibit:
    """`title` states the finding and holds no figure. `name` is its anchor and, after `prefix`, its file name."""

    name: str
    title: str
    corner: str
    headers: list[str]
    lines: list[Line]
    about: str = ""
    note: Markup | str = ""
    axis: Axis | None = None
    plot: Plot | None = None
    prefix: str = ""
    sortable: bool = False
    # A heat map whose stronger colour is worse takes the colour of penalties.
    adverse: bool = False

    @property
    def stem(self) -> str:
        return f"{self.prefix}--{self.name}" if self.prefix else self.name

    @property
    def ranked(self) -> bool:
        return any(line.rank for line in self.lines)

    @property
    def span(self) -> int:
        """How many columns the table has."""
        return self.ranked + 1 + bool(self.axis) + len(self.headers)

    @property
    def heat(self) -> bool:
        return any(cell.shade is not None for line in self.lines for cell in line.cells)

    def rows(self) -> list[Row]:
        """The rows behind the chart: those of the table that its first figure comes from."""
        rows = [cell.row for line in self.lines for cell in line.cells if cell.row]
        return [row for row in rows if row.sheet is rows[0].sheet]

    def csv(self) -> bytes:
        """Written from the rows at hand, since a site has hundreds of these small files."""
        rows, sink = {row.position: row for row in self.rows()}.values(), io.StringIO()
        names = list(next(iter(rows)).sheet.columns)
        cells = ([defuse(cell) if isinstance(cell := row[name], str) else cell for name in names] for row in rows)
        csv.writer(sink, lineterminator="\n").writerows([names, *cells])
        return sink.getvalue().encode()
