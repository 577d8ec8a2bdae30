"""Lists the page modules, and runs them in parts that can be cached one by one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from markupsafe import Markup

from sitegen.errors import InputError, Problem
from sitegen.output.markdown import Article
from sitegen.output.page import Context, Job, Output
from sitegen.output.site import Site
from sitegen.pages import (
    assets,
    briefs,
    compare,
    corrections,
    disclosures,
    explore,
    gone,
    home,
    leaderboard,
    methodology,
    model,
    models,
    paper,
    releases,
    reports,
    result,
    search,
    verify,
)
from sitegen.report import catalogue
from sitegen.report.board import Board

# Each runs once for every benchmark.
BOARD_PAGES: list[Callable[[Site, Board], None]] = [
    leaderboard.add,
    result.add,
    methodology.add_charts,
    explore.add,
    compare.add_figures,
    paper.add,
    briefs.add,
]
# These too, but they show the publisher's notes on the benchmark, so they are made again when those change.
BOARD_PAGES_WITH_NOTES: list[Callable[[Site, Board], None]] = [methodology.add, reports.add]
# Each runs once. The last fills only the addresses that no other has taken.
SITE_PAGES: list[Callable[[Site], None]] = [
    assets.add,
    home.add,
    models.add,
    model.add,
    compare.add,
    disclosures.add,
    corrections.add,
    releases.add,
    verify.add,
    gone.add,
]
RESERVED = ("data/", "releases/", "manifest.json", "datapackage.json", "edition.json", search.INDEX)


@dataclass(frozen=True)
class Part:
    """`notes` are the benchmarks whose notes it may show."""

    name: str
    notes: list[str]
    steps: list[Callable[[], None]]


@dataclass
class Written(Context):
    template = "article.html"
    article: Article
    """A page of `content/`: its `title` and `html`."""


def parts(site: Site) -> Iterator[Part]:
    def on_board(add: Callable[[Site, Board], None], id: str) -> None:
        add(site, site.boards[id])

    for id in site.edition.results:
        yield Part(id, [], [partial(on_board, add, id) for add in BOARD_PAGES])
        yield Part(f"{id} with notes", [id], [partial(on_board, add, id) for add in BOARD_PAGES_WITH_NOTES])
    yield Part(
        "",
        list(site.edition.results) if site.edition.history.releases else [],
        [partial(add, site) for add in SITE_PAGES],
    )


def made(site: Site, part: Part, earlier: Output) -> Output:
    site.output = Output()
    site.earlier = earlier.addresses
    with site.speaking():
        for step in part.steps:
            step()
    return site.output


def with_content(site: Site, output: Output) -> Output:
    """Adds the publisher's own pages and files, which may not take the place of a generated one, and the search."""
    with site.speaking():
        front = site.content.home
        text = site.resolved(site.with_caveats(front.html, front.printed), "")
        pages = [
            page if page.address else replace(page, html=Markup(page.html.replace(home.TEXT, text)))
            for page in output.pages
        ]
        site.output = Output(pages, dict(output.files), output.jobs)
        files = site.content.files()
        taken = output.addresses
        for address in (*files, *(f"{address}index.html" for address in site.content.pages)):
            if address in taken or address.startswith(RESERVED):
                cause = f"A file here would be published as {address}, an address that is taken."
                raise InputError(Problem("address taken", cause, "Rename or move it.", site.settings.docs_dir))
            taken.add(address)
        for address, article in site.content.pages.items():
            words = " ".join(part.get("text", "") for part in article.parts if part["kind"] == "heading")
            site.page(
                address,
                article.title,
                Written(article),
                description=article.opening,
                keywords=words,
                printed=article.printed,
            )
        site.output.files |= files
        search.add(site)
    return site.output


def whole(site: Site) -> Output:
    """Everything but the evidence pages."""
    output = Output()
    for part in parts(site):
        output.extend(made(site, part, output))
    return with_content(site, output)


def pdfs(site: Site) -> list[Job]:
    """Whether or not the site carries them."""
    site.output = Output()
    with site.speaking():
        for board in site.boards.values():
            reports.write(site, board)
            briefs.write(site, board)
    return site.output.jobs


def untranslated(site: Site) -> Iterator[Problem]:
    language = site.language
    if language.untranslated:
        cause = f"Messages with no translation, which the site shows in English: {language.untranslated}."
        fix = f"Run 'sitegen translate {language.code}', and fill in the blank ones."
        yield Problem("untranslated", cause, fix, f"{catalogue.FOLDER}/{language.code}.po", warning=True)


def shell(site: Site) -> str:
    """What every page takes from the content folder and the settings."""
    with site.speaking():
        return site.document(site.framed("", site.brand.logo_address, site.content.home.title))
