"""Every model on every benchmark, and the same for each suite with its risk levels side by side."""

from dataclasses import dataclass

from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.report import addresses, names
from sitegen.report.board import Board, in_order
from sitegen.report.charts import grid
from sitegen.report.charts.grid import Grid
from sitegen.report.words import _


@dataclass
class AllModels(Context):
    template = "models.html"
    grids: list[Grid]
    """Real results, then synthetic ones. Each has `headings`, `entrants` and `filters`."""
    suites: list[str]


@dataclass
class Suite(Context):
    template = "suite.html"
    name: str
    grids: list[Grid]
    levels: list[Grid]
    """The same, with a column per risk level. Empty if no benchmark has levels."""


def _add_suite(site: Site, address: str, boards: list[Board]) -> None:
    registry = site.edition.publication.models
    name = boards[0].config.suite or ""
    title = names.as_synthetic(name) if all(board.config.synthetic for board in boards) else name
    levels = grid.grids([board for board in boards if board.risk_levels], registry, by_level=True)
    site.page(
        address,
        title,
        Suite(name, grid.grids(boards, registry), levels),
        description=_("Every model on the benchmarks of {suite}, with risk levels side by side.", suite=title),
        indexed=not all(board.config.draft for board in boards),
        known_as=(name,),
    )


def add(site: Site) -> None:
    boards = in_order(site.boards)
    suites: dict[str, list[Board]] = {}
    for board in boards:
        if board.config.suite:
            suites.setdefault(addresses.suite(board.config.suite), []).append(board)
    titles = [own[0].config.suite or "" for own in suites.values()]
    context = AllModels(grid.grids(boards, site.edition.publication.models), titles)
    site.page("models/", _("Models"), context, description=_("Every model on every benchmark."))
    for address, own in suites.items():
        _add_suite(site, address, own)
