"""A benchmark's tables and charts for a paper: for Word, for LaTeX, and as vector files without their headlines."""

from dataclasses import dataclass, replace

from sitegen.output import framing, latex
from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.report import names, notes
from sitegen.report.board import Board
from sitegen.report.charts import harm, overview, timeline
from sitegen.report.charts.chart import Chart
from sitegen.report.text import Text, Words, for_a_table, joined
from sitegen.report.words import _


@dataclass(frozen=True)
class PaperTable:
    name: str
    title: Words
    caption: Text
    rows: list[list[Words]]


@dataclass
class Paper(Context):
    template = "paper.html"
    board: Board
    tables: list[PaperTable]
    """Each has a `name`, `title`, `caption` and `rows`, of which the first is the header."""


def _charts(board: Board) -> list[Chart]:
    """Each with a title that says what it is, in place of a finding."""
    titled: list[tuple[Words, Chart | None]] = [
        (_("How often each model did harm"), harm.by_model(board)),
        (_("Each model against each requirement"), harm.requirements(board)),
        (_("The scores"), overview.leaderboard(board)),
        ("", overview.by_slice(board, "risk")),
        ("", overview.by_axis(board)),
        ("", timeline.across_waves(board)),
    ]
    return [
        replace(chart, title=title or chart.title, lead="") for title, chart in titled if chart and chart.has_figures
    ]


def _caption(board: Board, chart: Chart) -> Text:
    found = [note.text for note in framing.caveats_of(board, chart) if note.weight]
    banner = [note.text for note in notes.of_board(board) if not note.weight]
    opening = _("{title}: {what}.", title=names.subject(board), what=chart.title)
    about = _("{clause}.", clause=chart.about) if chart.about else ""
    return joined([*banner, opening, about, for_a_table(chart.note), *found, framing.source(board)])


def add(site: Site, board: Board) -> None:
    folder = f"{board.address}paper/"
    tables = []
    sources = ["% Needs \\usepackage{booktabs} and \\usepackage{adjustbox}.\n"]
    for chart in _charts(board):
        caption = _caption(board, chart)
        rows = [[line.label, *map(latex.in_one_line, line.cells)] for line in chart.lines]
        tables.append(PaperTable(chart.name, chart.title, caption, [[chart.corner, *chart.headers], *rows]))
        sources.append(latex.table(chart, caption, f"{board.id}-{chart.name}"))
        picture = site.picture(chart, replace(framing.travelling(board, chart), title=""))
        site.svg(f"{folder}{chart.name}.svg", picture)
        site.vector_pdf(f"{folder}{chart.name}.pdf", picture)
    site.file(f"{folder}tables.tex", "\n".join(sources))
    title = _("{title}: tables for a paper", title=names.title(board))
    site.page(folder, title, Paper(board, tables), about=board, keywords="LaTeX Word")
