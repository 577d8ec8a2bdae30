"""The pages that span benchmarks: the home page, each model's page, and how to read the results."""

from collections.abc import Iterable

from sitegen.charts.exhibit import Cell, Exhibit, Line
from sitegen.pages import addresses, claims, text, trust
from sitegen.pages.addresses import slug, url
from sitegen.pages.board import Board
from sitegen.pages.site import Site

# Stands for the text of content/index.md, which is put in last so that editing it leaves the rest cached.
TEXT = "\x02"


def _suites(boards: Iterable[Board]) -> dict[str, list[Board]]:
    """Newest first within each suite."""
    suites: dict[str, list[Board]] = {}
    for board in sorted(boards, key=lambda board: board.config.date or board.config.published or "", reverse=True):
        suites.setdefault(board.config.suite or "", []).append(board)
    return dict(sorted(suites.items()))


def add(site: Site) -> None:
    boards = site.boards.values()
    site.page(
        "",
        "home.html",
        site.settings.site_name,
        description=site.settings.site_description,
        heading=site.content.home.title,
        text=TEXT,
        real=_suites(board for board in boards if not board.config.synthetic),
        synthetic=_suites(board for board in boards if board.config.synthetic),
        findings={board.id: claims.finding(board) for board in boards},
        cautions={board.id: trust.brief_cautions(board) for board in boards},
    )
    description = "How to read intervals, ranks and harm rates, the limits of any benchmark, and reporting on suicide."
    site.page("reading/", "reading.html", "How to read these results", description=description)
    _models(site)


def _models(site: Site) -> None:
    entries: dict[str, list[Board]] = {}
    for board in site.boards.values():
        for model in board.models:
            entries.setdefault(model, []).append(board)
    registry = site.edition.publication.models
    groups: dict[bool, dict[str, list[str]]] = {False: {}, True: {}}
    for model in sorted(entries, key=lambda model: (registry.get(model).developer or "~", registry.name(model))):
        boards, about = entries[model], registry.get(model)
        synthetic = all(board.config.synthetic for board in boards)
        groups[synthetic].setdefault(about.developer or "Developer not stated", []).append(model)
        title = registry.name(model) + " (synthetic)" * synthetic
        site.page(
            addresses.model(model),
            "model.html",
            title,
            description=" ".join([f"{title} on every benchmark.", about.developer or "", *about.aliases]).strip(),
            indexed=not all(board.config.draft for board in boards),
            name=registry.name(model),
            about=about,
            facts={
                text.humane(key): value for key, value in (about.model_extra or {}).items() if isinstance(value, str)
            },
            real=_across(model, [board for board in boards if not board.config.synthetic], "real"),
            synthetic=_across(model, [board for board in boards if board.config.synthetic], "synthetic"),
        )
        for alias in {alias for alias in about.aliases if slug(alias) != slug(model)}:
            site.standalone(addresses.model(alias), "redirect.html", to=addresses.model(model), name=title)
            for board in boards:
                to = addresses.result(board.id, model)
                site.standalone(addresses.result(board.id, alias), "redirect.html", to=to, name=title)
    site.page("models/", "models.html", "Models", groups=groups, registry=registry)


def _across(model: str, boards: list[Board], name: str) -> Exhibit | None:
    """No chart and no blend: the scales don't mix."""
    lines = []
    for board in boards:
        rank = board.rank(model)
        place = Cell(rank.fig("rank"), claims.place(rank) or "order not tested" * board.reported)
        kind = "Draft. " * board.config.draft + "Reported, not recomputed. " * board.reported
        scale = f"{kind}Scale {board.scale}; {board.dated}."
        lines.append(
            Line(
                board.title,
                [Cell.estimate(board.estimate(model)), Cell("not ranked") if rank["rank"] is None else place],
                href=url(addresses.result(board.id, model)),
                note=text.sentences(scale, board.explained, trust.brief_cautions(board, model)),
                model=model,
                anchor=board.id,
                flags=board.flags(model),
            )
        )
    return Exhibit(name, f"Results on {name} benchmarks", "Benchmark", ["Score", "Rank"], lines) if lines else None
