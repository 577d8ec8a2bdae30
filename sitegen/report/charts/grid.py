"""Models by benchmarks. Each column keeps its own scale, and nothing is added across them."""

from dataclasses import dataclass, replace

from sitegen.config.models import Model, Models
from sitegen.report import addresses, caveats, harm_counts, names, notes
from sitegen.report.addresses import url
from sitegen.report.board import Board, at_risk
from sitegen.report.charts import cells
from sitegen.report.charts.chart import Cell, Tag
from sitegen.report.charts.geometry import Axis, Mark
from sitegen.report.figures import figure
from sitegen.report.findings import harm, ranking
from sitegen.report.notes import Flag
from sitegen.report.text import Words, joined
from sitegen.report.words import _, gettext, humane


@dataclass(frozen=True)
class Spot:
    """One model in one column."""

    cell: Cell
    marks: list[Mark]
    flags: list[Flag]
    href: str = ""
    tag: Tag | None = None


@dataclass(frozen=True)
class Heading:
    """One benchmark, over its columns: the overall score, then any risk levels."""

    board: Board
    columns: list[str]
    flags: list[Flag]
    # What its figures mean, and its gravest limitation.
    about: Words


@dataclass(frozen=True)
class Entrant:
    model: str
    name: str
    maker: str
    # What it can be filtered by.
    facts: dict[str, str]
    spots: list[Spot]


@dataclass(frozen=True)
class Grid:
    synthetic: bool
    headings: list[Heading]
    entrants: list[Entrant]

    @property
    def filters(self) -> dict[str, list[str]]:
        """Each fact that tells some models from others, with its values."""
        keys = dict.fromkeys(key for one in self.entrants for key in one.facts)
        values = {key: sorted({one.facts.get(key, "") for one in self.entrants}) for key in keys}
        return {key: list(filter(None, own)) for key, own in values.items() if len(own) > 1}


def described(model: Model) -> dict[str, str]:
    """The publisher's own keys in models.yml."""
    return {humane(key): value for key, value in (model.model_extra or {}).items() if isinstance(value, str)}


def harm_beside_score(board: Board, model: str, level: str = "") -> Words:
    counts = board.harms(model, **at_risk(level))
    rate = board.estimate(model, "harm_rate", **at_risk(level))
    if counts:
        overall = harm_counts.beside_a_score(counts)
        worst = harm.most_telling(board, model)
        if level or not worst["level"]:
            return overall
        where = names.level(board, "risk", worst["level"])
        return joined([overall, _("{what} at {level}", what=harm_counts.bare_count(worst), level=where)], "; ")
    if board.reported and rate["value"] is not None:
        return _("{label}: {text}", label=names.measure(board, "harm_rate"), text=figure(rate))
    return ""


def _spot(board: Board, model: str, axis: Axis, level: str) -> Spot:
    if model not in board.models:
        return Spot(cells.absent(_("not tested")), [], [])
    row = board.estimate(model, **at_risk(level))
    is_ranked = model in board.ranked
    cell = replace(cells.score(board, row), harm=harm_beside_score(board, model, level))
    marks = axis.dot(row, hollow=not is_ranked)
    if level:
        return Spot(replace(cell, sort=None if cell.sort is None else board.sign * cell.sort), marks, [])
    cell = replace(cell, sub=ranking.place(board, model), sort=-board.rank(model)["rank"] if is_ranked else None)
    href = url(addresses.result(board.id, model))
    return Spot(cell, marks, notes.flags_of(board, model), href, cells.tag(board, model))


def _facts(about: Model) -> dict[str, str]:
    return {
        gettext("Maker"): about.developer or "",
        gettext("Status"): gettext("Retired") if about.retired else gettext("Current"),
        gettext("Released in"): (about.released or "")[:4],
    } | described(about)


def _grid(boards: list[Board], registry: Models, *, by_level: bool) -> Grid:
    headings = []
    columns = []
    for board in boards:
        levels = ["", *board.risk_levels] if by_level else [""]
        rows = [board.estimate(model, **at_risk(level)) for model in board.models for level in levels]
        axis = cells.zoom(board, cells.ends(rows))
        columns += [(board, axis, level) for level in levels]
        labels = [names.label(board, level) or gettext("Overall") for level in levels]
        flags = notes.flags([one for one in caveats.shared(board) if one.kind != "limited"], url(board.address))
        limitation = [note.text for note in notes.of_board(board) if note.kind == "limited"]
        about = joined([harm.definition(board) if board.marks_harm else "", names.meaning(board), *limitation])
        headings.append(Heading(board, labels, flags, about))
    entrants = []
    # By name, since any other order would read as a ranking across benchmarks.
    models = {model for board in boards for model in board.models}
    for model in sorted(models, key=lambda model: (registry.name(model).casefold(), model)):
        entry = registry.get(model)
        spots = [_spot(board, model, axis, level) for board, axis, level in columns]
        entrants.append(Entrant(model, registry.name(model), entry.developer or "", _facts(entry), spots))
    return Grid(boards[0].config.synthetic, headings, entrants)


def grids(boards: list[Board], registry: Models, *, by_level: bool = False) -> list[Grid]:
    """Real and synthetic results never share one."""
    real = [board for board in boards if not board.config.synthetic]
    synthetic = [board for board in boards if board.config.synthetic]
    return [_grid(own, registry, by_level=by_level) for own in (real, synthetic) if own]
