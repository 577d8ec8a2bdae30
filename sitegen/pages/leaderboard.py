"""A benchmark's front page, and the page that others embed."""

from dataclasses import dataclass

from sitegen.output.page import Context, Findable
from sitegen.output.site import Site
from sitegen.pages import citing
from sitegen.pages.citing import Citation
from sitegen.report import names
from sitegen.report.board import Board, at_risk
from sitegen.report.charts import harm as harm_charts
from sitegen.report.charts import overview, timeline
from sitegen.report.charts.chart import Chart
from sitegen.report.findings import harm, limits, ranking, standard, waves
from sitegen.report.text import Text, joined, plain
from sitegen.report.words import _, gettext


@dataclass
class Embed(Context):
    template = "embed.html"
    board: Board
    tested: Text
    """What was tested, on whom, and who judged it."""
    harm: Chart | None
    table: Chart
    """The leaderboard."""


@dataclass
class Leaderboard(Embed):
    template = "leaderboard.html"
    standard: Chart | None
    risk: Chart | None
    axes: Chart | None
    history: list[Chart]
    """Waves, and each developer's successive models."""
    waves: list[Board]
    change: Text
    """What changed since the wave before."""
    levels: Text
    """Who leads at which risk level, in one line."""
    findings: dict[str, tuple[Text, Text]]
    """Per risk level, its finding and what that rests on."""
    limits: tuple[list[Text], list[Text]]
    """What a reader can say, and cannot."""
    citation: Citation


def _keywords(board: Board) -> str:
    config = board.config
    words = [names.label(board, one) for name, levels in board.slices.items() for one in (name, *levels[:30])]
    words += [names.axis(board, axis) for axis in board.axes]
    return " ".join([*words, config.summary, config.suite or "", config.data_by or "", *config.authors])


def _at_level(board: Board, level: str) -> tuple[Text, Text]:
    leader = board.standings("risk", level)[0]["model"]
    return ranking.finding(board, level), ranking.basis(board, board.estimate(leader, **at_risk(level)))


def add(site: Site, board: Board) -> None:
    def published(chart: Chart | None) -> Chart | None:
        return site.chart(board, chart, png=True)

    table = overview.leaderboard(board)
    counts = harm_charts.by_model(board)
    history = [published(timeline.across_waves(board)), published(timeline.successors(board))]
    context = Leaderboard(
        board=board,
        tested=limits.tested(board),
        harm=published(counts),
        table=published(table) or table,
        standard=published(harm_charts.requirements(board)),
        risk=published(overview.by_slice(board, "risk")),
        axes=published(overview.by_axis(board)),
        history=[chart for chart in history if chart],
        waves=board.waves,
        change=waves.summary(board),
        levels=ranking.across_levels(board),
        findings={level: _at_level(board, level) for level in ranking.contested_levels(board)},
        limits=(limits.can_say(board), limits.cannot_say(board)),
        citation=citing.citation(site, board),
    )
    headlines = (harm.finding(board), standard.finding(board, brief=True), ranking.finding(board, with_figure=False))
    findings = [one for one in headlines if one]
    named = [model for finding in findings for model in finding.models]
    about = citing.description(board, joined([context.tested, *findings]), named)
    title = names.title(board)
    cite = plain(_("Cite and download: {title}", title=names.marked(board, title)))
    ways_to_cite = " ".join([gettext("citation reference embed"), "APA BibTeX RIS CSV"])
    site.page(
        board.address,
        title,
        context,
        about=board,
        description=about,
        head=citing.head(site, board, board.address, about),
        keywords=_keywords(board),
        known_as=(title, board.id, *(board.disclosed.sponsors or ())),
        sections=[Findable(f"{board.address}#cite", cite, keywords=ways_to_cite)],
    )
    site.standalone(f"{board.address}embed/", Embed(board, context.tested, counts, table))
