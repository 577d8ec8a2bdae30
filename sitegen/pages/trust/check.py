"""What every analysis hands to the page, and the shapes of chart that several of them use."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from markupsafe import Markup

from sitegen.charts.exhibit import Cell, Exhibit, Line
from sitegen.charts.figures import Row
from sitegen.pages.board import Board
from sitegen.pages.text import say, series

HOLDS, CAUTION, MEASURED, UNCHECKED = "Holds", "Caution", "Measured", "Not checked"


@dataclass(frozen=True)
class Check:
    anchor: str
    name: str
    status: str
    sentence: Markup
    exhibits: list[Exhibit] = field(default_factory=list)
    tables: tuple[str, ...] = ()
    # How many of the exhibits are shown without a click.
    open: int = 2


def needs(anchor: str, name: str, data: str) -> Check:
    return Check(anchor, name, UNCHECKED, say("This needs {}.", data))


def named(board: Board, rows: Iterable[Row]) -> Markup:
    return series(dict.fromkeys(board.name(row["model"]) for row in rows), 4)


def shaded(row: Row, column: str, shade: float | None, sub: Markup | str = "") -> Cell:
    return Cell(row.fig(column), sub, row[column], None if shade is None else round(min(max(shade, 0), 1), 2), row)


def moved(board: Board, row: Row) -> bool:
    return row["rank"] is not None and row["rank"] != board.rank(row["model"])["rank"]


def rank_grid(board: Board, name: str, title: str, corner: str, cases: dict[str, list[Row]]) -> Exhibit:
    """A line per case and a column per model, with every rank that differs from the published one marked."""
    models, lines = board.ranked[:12], []
    for label, rows in cases.items():
        found, cells = {row["model"]: row for row in rows}, []
        for model in models:
            if (row := found.get(model)) is None:
                cells.append(Cell("not rated"))
            else:
                rank = "–" if row["rank"] is None else row.fig("rank") + "*" * moved(board, row)
                cells.append(
                    Cell(rank, "" if row["value"] is None else row.fig(), row["rank"], 0.7 * moved(board, row), row)
                )
        lines.append(Line(label, cells))
    note = "* Differs from the published rank." + " The table to download has every model." * (len(board.ranked) > 12)
    return Exhibit(
        name, title, corner, [board.name(model) for model in models], lines, "Rank, and under it the score", note
    )
