"""A chart is also its own table, so each has a text equivalent and nothing shows twice."""

from dataclasses import dataclass, field
from functools import cached_property

from sitegen.report.charts.geometry import Axis, Dots, Mark, Plot
from sitegen.report.notes import Flag, Scope
from sitegen.report.table import Row
from sitegen.report.text import Words, figures
from sitegen.report.words import gettext


@dataclass(frozen=True)
class Cell:
    """`sort` is None for a missing value, which sorts last. `shade` runs from 0 to 1 in a heat map."""

    main: Words
    sub: Words = ""
    sort: float | None = None
    shade: float | None = None
    row: Row | None = None
    dots: Dots | None = None
    # A count of harm that stands under a score.
    harm: Words = ""
    # "harm", "worst", or a requirement's result. It sets the cell's colour.
    tone: str = ""


@dataclass(frozen=True)
class Tag:
    """A model's result against the standard."""

    text: str
    result: str


@dataclass(frozen=True)
class Line:
    """`model` is set when every figure in the line is about that model. A `group` starts a new part of the table."""

    label: str
    cells: list[Cell]
    marks: list[Mark] = field(default_factory=list)
    href: str = ""
    note: Words = ""
    model: str = ""
    anchor: str = ""
    rank: Cell | None = None
    key: str = ""
    flags: list[Flag] = field(default_factory=list)
    tag: Tag | None = None
    group: str = ""
    total: bool = False


@dataclass(frozen=True)
class Chart:
    """`name` is its anchor and, after `prefix`, its file name. `lead` is a sentence under its title."""

    name: str
    title: Words
    headers: list[Words]
    lines: list[Line]
    about: Words = ""
    note: Words = ""
    lead: Words = ""
    corner: Words = field(default_factory=lambda: gettext("Model"))
    axis: Axis | None = None
    plot: Plot | None = None
    prefix: str = ""
    sortable: bool = False
    # A heat map whose stronger colour is worse takes the colour of harm.
    adverse: bool = False
    # The kinds of file that the site has of it.
    files: tuple[str, ...] = ()

    @property
    def stem(self) -> str:
        return f"{self.prefix}--{self.name}" if self.prefix else self.name

    @cached_property
    def ranked(self) -> bool:
        return any(line.rank for line in self.lines)

    @property
    def span(self) -> int:
        """How many columns the table has."""
        return self.ranked + 1 + bool(self.axis) + len(self.headers)

    @cached_property
    def layout(self) -> str:
        cells = [cell for line in self.lines for cell in line.cells]
        if self.axis:
            return "strips"
        if any(cell.dots for cell in cells):
            return "dots"
        if any(cell.shade is not None for cell in cells):
            return "heat"
        return "plain"

    def scope(self) -> Scope:
        """Whose caveats the chart needs."""
        found: dict[str, dict[str, None]] = {}
        for line in self.lines:
            for cell in line.cells:
                for figure in (figures(cell.main) or figures(cell.sub))[:1]:
                    found.setdefault(figure.ref.benchmark, {}).update(dict.fromkeys(figure.ref.models))
        return {id: list(models) for id, models in found.items()}

    def sourced(self) -> list[tuple[Cell, Row]]:
        """The cells, in any benchmark, that come from the same table as the chart's first figure."""
        found = [(cell, cell.row) for line in self.lines for cell in line.cells if cell.row]
        return [(cell, row) for cell, row in found if row.table.name == found[0][1].table.name]

    @property
    def has_figures(self) -> bool:
        return any(cell.row for line in self.lines for cell in line.cells)
