"""One model on one benchmark."""

from dataclasses import dataclass

from markupsafe import Markup

from sitegen.config.benchmark import Reply
from sitegen.output import markdown
from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.pages import citing
from sitegen.report import addresses, analyses, names, quotes
from sitegen.report.board import Board
from sitegen.report.charts import fixes
from sitegen.report.charts import harm as harm_charts
from sitegen.report.charts import model as charts
from sitegen.report.charts.chart import Chart
from sitegen.report.findings import harm, limits, ranking, run, waves
from sitegen.report.quotes import Quote
from sitegen.report.table import Row
from sitegen.report.text import Text, joined
from sitegen.report.words import _

# How many rivals the summary names.
MOST_NAMED = 8


@dataclass
class ModelResult(Context):
    template = "result.html"
    board: Board
    model: str
    tested: Text
    harm: Chart | None
    standard: Chart | None
    score: Row
    summary: Text
    """Its rank, and whom it is ahead of and behind."""
    fixes: Chart | None
    slices: Chart | None
    axes: Chart | None
    decomposition: Chart | None
    labels: Chart | None
    rivals: Chart | None
    rivals_by_risk: Chart | None
    extremes: Text
    """Its strongest and weakest axis."""
    checks: list[tuple[str, str, Text]]
    """What each analysis says of it: an anchor, a name and a sentence."""
    quotes: list[Quote]
    replies: list[Reply]
    reply_texts: list[Markup]
    """Each reply, with its paragraphs and lists."""
    run: dict[str, str | None]
    """How it was run, and whether its developer was asked to reply, by the name of each fact."""


def _add(site: Site, board: Board, model: str) -> None:
    by_risk = charts.rivals_by_risk(board, model)
    replies = [reply for reply in board.config.replies if reply.model == model]
    context = ModelResult(
        board=board,
        model=model,
        tested=limits.tested(board),
        harm=site.chart(board, harm_charts.of_model(board, model)),
        standard=harm_charts.requirements(board, model),
        score=board.estimate(model),
        summary=joined([quotes.summary(board, model, MOST_NAMED), waves.change(board, model), harm.not_marked(board)]),
        fixes=fixes.of_model(board, model),
        slices=site.chart(board, charts.slices(board, model)),
        axes=site.chart(board, charts.axes(board, model)),
        decomposition=site.chart(board, charts.decomposition(board, model)),
        labels=site.chart(board, charts.labels(board, model)),
        rivals=site.chart(board, charts.rivals(board, model)),
        rivals_by_risk=by_risk if by_risk.has_figures else None,
        extremes=ranking.extremes(board, model),
        checks=analyses.about_model(board, model),
        quotes=quotes.of_model(board, model),
        replies=replies,
        reply_texts=[markdown.paragraphs(reply.text) for reply in replies],
        run=run.facts(board, model) | run.right_of_reply(board, model),
    )
    address = addresses.result(board.id, model)
    name = board.name(model)
    opening = _(
        "How {model} did on {title}, {dated}.", model=name, title=names.subject(board), dated=names.dated(board, model)
    )
    about = citing.description(board, joined([opening, harm.of_model(board, model)]), [model])
    title = _("{model} on {title}", model=name, title=names.title(board))
    site.page(
        address, title, context, about=board, description=about, head=citing.head(site, board, address, about, model)
    )


def add(site: Site, board: Board) -> None:
    for model in board.models:
        _add(site, board, model)
