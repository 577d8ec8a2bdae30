"""The methodology page, made from the configuration that was run, so that it cannot drift from it."""

from dataclasses import dataclass, replace

from markupsafe import Markup

from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.pages import citing
from sitegen.report import analyses, method_text, names
from sitegen.report.analyses import Analysis
from sitegen.report.board import Board
from sitegen.report.charts import method
from sitegen.report.charts.chart import Chart
from sitegen.report.findings import limits
from sitegen.report.text import Text, Words
from sitegen.report.words import _


@dataclass
class Methodology(Context):
    template = "methodology.html"
    board: Board
    tested: Text
    notes: Markup
    """What the publisher wrote."""
    formula: list[Text]
    intervals: list[Text]
    weights: Chart | None
    codebook: list[tuple[str, str]]
    example: Chart | None
    makeup: Chart | None
    coverage: Chart
    raters: list[tuple[Words, Words]]
    withheld: Text
    checks: list[Analysis]
    """Each has an `anchor`, `name`, `status`, `sentence`, `exhibits` and `tables`."""
    charts: dict[str, list[Chart]]
    """By a check's anchor."""
    limitations: list[Words]


def add_charts(site: Site, board: Board) -> None:
    """Unlike the page, its charts' files show none of the publisher's notes."""
    for analysis in analyses.of(board):
        for chart in analysis.exhibits:
            site.chart(board, chart)


def add(site: Site, board: Board) -> None:
    checks = analyses.of(board)
    notes = site.content.notes(board.id)
    title = names.title(board)
    context = Methodology(
        board=board,
        tested=limits.tested(board),
        notes=notes.html,
        formula=method_text.formula(board),
        intervals=[] if board.reported else method_text.intervals(board),
        weights=method.weights(board),
        codebook=method.codebook(board),
        example=method.example(board),
        makeup=method.makeup(board),
        coverage=method.coverage(board),
        raters=limits.raters(board),
        withheld=names.withheld(board),
        checks=checks,
        charts={one.anchor: [replace(chart, files=("svg", "csv")) for chart in one.exhibits] for one in checks},
        limitations=limits.limitations(board),
    )
    about = _("The methodology of {title}: formula, weights, raters and limitations.", title=title)
    site.page(
        f"{board.address}methodology/",
        _("Methodology of {title}", title=title),
        context,
        about=board,
        description=citing.bannered(board, about),
        keywords=" ".join(one.name for one in checks if one.check.state != "unchecked"),
        printed=notes.printed,
    )
