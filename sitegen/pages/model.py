"""One model on every benchmark, and the pages that lead there from its other spellings."""

from dataclasses import dataclass, replace

from sitegen.config.models import Model
from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.report import addresses, caveats, names, notes
from sitegen.report.addresses import likeness, slug, url
from sitegen.report.board import Board, by_model
from sitegen.report.charts import cells, grid, harm
from sitegen.report.charts import model as charts
from sitegen.report.charts.chart import Cell, Chart, Line
from sitegen.report.findings import ranking
from sitegen.report.text import Text, Words, joined
from sitegen.report.words import _


@dataclass(frozen=True)
class Profile:
    board: Board
    against: Text
    exhibits: list[Chart]


@dataclass
class ModelPage(Context):
    template = "model.html"
    model: str
    name: str
    about: Model
    """Its entry in `models.yml`."""
    spellings: list[str]
    facts: dict[str, str]
    """That entry's further keys."""
    real: Chart | None
    synthetic: Chart | None
    profiles: list[Profile]
    """Per `board`: whom it is ahead of (`against`), and `exhibits` of harm, by risk level and by axis."""


@dataclass
class Redirect(Context):
    template = "redirect.html"
    to: str
    name: str


def _harm(board: Board, model: str) -> Cell:
    if board.marks_harm:
        return replace(cells.harm_count(board.harms(model)), sub=_("had {harm}", harm=names.harm(board)))
    rate = board.estimate(model, "harm_rate")
    if rate["value"] is not None:
        return replace(cells.cell(rate), sub=names.measure(board, "harm_rate"))
    return cells.absent(_("no count"))


def _line(board: Board, model: str) -> Line:
    place = cells.absent(_("not ranked"))
    if model in board.ranked:
        place = Cell(
            ranking.place(board, model), _("as reported") if board.reported else ranking.rank_range(board.rank(model))
        )
    scale = _("Scale {scale}; {dated}.", scale=names.scale(board), dated=names.dated(board, model))
    href = url(addresses.result(board.id, model))
    return Line(
        names.subject(board),
        [_harm(board, model), cells.score(board, board.estimate(model)), place],
        href=href,
        note=joined([scale, names.meaning(board)]),
        model=model,
        anchor=board.id,
        flags=notes.flags(caveats.of_model(board, model), href),
        tag=cells.tag(board, model),
    )


def _across(model: str, boards: list[Board], name: str, title: Words) -> Chart | None:
    """No chart and no blend: the scales don't mix."""
    if not boards:
        return None
    lines = [_line(board, model) for board in boards]
    return Chart(name, title, [_("Harm"), _("Score"), _("Rank")], lines, corner=_("Benchmark"))


def _profile(board: Board, model: str) -> Profile:
    found = (harm.of_model(board, model), charts.slices(board, model, "risk"), charts.axes(board, model))
    exhibits = [replace(chart, name=f"{board.id}-{chart.name}") for chart in found if chart and chart.has_figures]
    return Profile(board, ranking.against(board, model, 8), exhibits)


def _add(site: Site, model: str, boards: list[Board]) -> None:
    registry = site.edition.publication.models
    about = registry.get(model)
    name = registry.name(model)
    real = [board for board in boards if not board.config.synthetic]
    synthetic = [board for board in boards if board.config.synthetic]
    title = name if real else names.as_synthetic(name)
    latest = [board for board in boards if board is [wave for wave in board.waves if model in wave.models][-1]]
    context = ModelPage(
        model=model,
        name=name,
        about=about,
        spellings=[alias for alias in about.aliases if likeness(alias) != likeness(name)],
        facts=grid.described(about),
        real=_across(model, real, "real", _("Results on real benchmarks")),
        synthetic=_across(model, synthetic, "synthetic", _("Results on synthetic benchmarks")),
        profiles=[_profile(board, model) for board in latest],
    )
    site.page(
        addresses.model(model),
        title,
        context,
        description=_("{model} on every benchmark.", model=title),
        indexed=not all(board.config.draft for board in boards),
        keywords=about.developer or "",
        known_as=(name, model, *about.aliases),
    )
    for alias in (alias for alias in about.aliases if slug(alias) != slug(model)):
        site.standalone(addresses.model(alias), Redirect(addresses.model(model), title))
        for board in boards:
            site.standalone(addresses.result(board.id, alias), Redirect(addresses.result(board.id, model), title))


def add(site: Site) -> None:
    for model, boards in by_model(site.boards).items():
        _add(site, model, boards)
