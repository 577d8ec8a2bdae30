"""What stands at an address whose results were removed or whose file was withdrawn, and the 404 page."""

from collections.abc import Iterator
from dataclasses import dataclass

from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.pages.corrections import title_today
from sitegen.record.amendments import Amendment
from sitegen.record.manifest import RELEASES
from sitegen.record.store import Release
from sitegen.report import addresses, names
from sitegen.report.words import _


@dataclass
class RemovedPage(Context):
    template = "record/withdrawn.html"
    name: str
    synthetic: bool
    release: Release
    """The last that held these results."""
    frozen: str | None
    """This page in that release."""
    amendments: list[Amendment]
    retired: str | None
    """When the model was retired, if it was."""


@dataclass
class AbsentPage(Context):
    """It needs no other file, since a host serves the 404 page at any depth."""

    template = "record/absent.html"
    top: str
    """The way to the site's home page."""
    withdrawals: list[Amendment]
    """Those that took this page down, or for the 404 page all."""
    withdrawn: bool


def _removed(site: Site) -> Iterator[tuple[str, str, Release, list[str], str]]:
    """The address, title, last release, benchmarks and model of each page that a release had. Newest first."""
    resolve = site.edition.history.registry.resolve
    for release in reversed(site.edition.history.releases):
        for id, board in release.boards.items():
            present, title = site.boards[id].models if id in site.boards else [], title_today(site, release, id)
            for page in ("", "methodology/", "explore/", "embed/", "paper/") if id not in site.boards else ():
                yield addresses.benchmark(id) + page, title, release, [id], ""
            for model, name in board.models.items():
                if resolve(model) in present:
                    continue
                named = str(_("{model} on {title}", model=name, title=title))
                yield addresses.result(id, model), named, release, [id], resolve(model)
                if not any(resolve(model) in each.models for each in site.boards.values()):
                    ids = [key for key, each in release.boards.items() if model in each.models]
                    yield addresses.model(model), name, release, ids, resolve(model)


def _add_removed(site: Site) -> None:
    history, taken = site.edition.history, site.taken
    for address, name, release, ids, model in _removed(site):
        if f"{address}index.html" in taken:
            continue
        taken.add(f"{address}index.html")
        own = [each for each in history.amendments if each.release is release and each.correction.benchmark in ids]
        reasons = [each for each in own if (model in each.models if model else each.models)]
        retired = history.registry.get(model).retired if model else None
        synthetic = any(release.boards[id].synthetic for id in ids)
        title = str(_("{title} (retired)", title=name) if retired else _("{title} (withdrawn)", title=name))
        title = names.as_synthetic(title) if synthetic else title
        site.page(address, title, RemovedPage(name, synthetic, release, release.served(address), reasons, retired))


def add(site: Site) -> None:
    if site.edition.frozen:
        return
    _add_removed(site)
    withdrawals = [each for each in reversed(site.edition.history.amendments) if each.files]
    pages: dict[str, list[Amendment]] = {}
    for each in withdrawals:
        for address in (address for address in each.files if address.endswith(".html")):
            pages.setdefault(f"{RELEASES}/{each.release.manifest.place(address)}", []).append(each)
    absent = {address: AbsentPage("../" * address.count("/"), own, withdrawn=True) for address, own in pages.items()}
    if "404.html" not in site.content.paths:
        absent["404.html"] = AbsentPage(site.settings.base_url or "/", withdrawals, withdrawn=False)
    for address, context in absent.items():
        site.file(address, site.render(context.template, **vars(context)))
