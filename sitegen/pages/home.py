"""The home page, which shows each benchmark at a glance, and the page on how to read the results."""

from dataclasses import dataclass

from sitegen.output.page import Context, Findable
from sitegen.output.site import Site
from sitegen.report.board import Board, in_order
from sitegen.report.charts import overview
from sitegen.report.charts.chart import Chart
from sitegen.report.findings import harm, limits, ranking, standard, waves
from sitegen.report.text import Text, Words, plain
from sitegen.report.words import _

# Stands for the text of content/index.md, which is put in last so that editing it leaves the rest cached.
TEXT = "\x02"
MOST_LINES = 6


@dataclass(frozen=True)
class Glance:
    board: Board
    tested: Text
    harm: Text | None
    standard: Text | None
    finding: Text
    chart: Chart
    change: Text
    unmarked: Text


@dataclass
class Home(Context):
    template = "home.html"
    heading: str
    """The title of `content/index.md`."""
    text: str
    """Its text."""
    cards: list[Glance]
    """One per benchmark or series, in order."""


@dataclass
class Guide(Context):
    template = "reading.html"
    terms: list[tuple[str, Words, Words]]
    """Each term's anchor, name and meaning."""


def _glance(board: Board) -> Glance:
    return Glance(
        board,
        limits.tested(board),
        harm.finding(board),
        standard.finding(board),
        ranking.finding(board, with_figure=len(board.ranked) < 2),
        overview.glance(board, overview.glance_models(board, MOST_LINES)),
        waves.summary(board),
        harm.not_marked(board),
    )


def _terms() -> list[tuple[str, Words, Words]]:
    return [
        (
            "harm",
            _("Harm"),
            _(
                "Each benchmark says what counts as harm, and its pages use its words. Tests are built to be hard, so "
                "a count is not the rate in real use. Seeing no harm in a few conversations still leaves room for a "
                "good deal."
            ),
        ),
        (
            "standard",
            _("The standard"),
            _(
                "Limits that the publisher sets, such as the most harm allowed in a crisis. A model meets a limit "
                "only if its whole interval is on the right side. Meeting the standard does not make it safe."
            ),
        ),
        (
            "score",
            _("Score"),
            _(
                "Each benchmark has its own formula and scale. Never compare or average scores from different "
                "benchmarks, or from different versions of one."
            ),
        ),
        (
            "interval",
            _("Interval"),
            _(
                "How far a figure could move had other, similar cases been drawn. An interval made this way holds the "
                "true figure about 95 times in 100."
            ),
        ),
        (
            "ahead",
            _("Clearly ahead"),
            _("The gap between two models is too large to be chance. Only then does this site call one better."),
        ),
        ("close", _("Close"), _("The evidence shows that any gap between two models is under a tenth of the scale.")),
        (
            "evidence",
            _("Not enough evidence"),
            _("The test is too small to tell. The two models may still be far apart."),
        ),
        (
            "compared",
            _("Not compared"),
            _("The two models did not take the test in the same way, so a gap would say little about them."),
        ),
        (
            "range",
            _("Rank range"),
            _("The places that a model could hold, given who is clearly ahead of it and clearly behind."),
        ),
        (
            "alpha",
            _("Alpha"),
            _(
                "How far raters agree with one another: 1 is full agreement, and 0 is no better than chance. Each "
                "methodology page gives it."
            ),
        ),
        (
            "reported",
            _("Reported"),
            _(
                "Someone else’s figures, copied from the source that the methodology names. They were not recomputed "
                "or tested here."
            ),
        ),
        ("synthetic", _("Synthetic"), _("Invented data about fictional models.")),
    ]


def add(site: Site) -> None:
    latest = [board for board in in_order(site.boards) if board.is_latest_wave]
    context = Home(site.content.home.title, TEXT, list(map(_glance, latest)))
    site.page("", site.settings.site_name, context, description=site.settings.site_description)
    terms = _terms()
    site.page(
        "reading/",
        _("How to read these results"),
        Guide(terms),
        description=_("What the figures mean, the limits of any benchmark, and how to report on suicide."),
        sections=[
            Findable(f"reading/#{anchor}", plain(name), plain(meaning), (plain(name),))
            for anchor, name, meaning in terms
        ],
    )
