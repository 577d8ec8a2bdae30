"""Puts the whole site together."""

from dataclasses import replace

from markupsafe import Markup

from sitegen.errors import InputError, Problem
from sitegen.pages import addresses, disclosures, explore, home, leaderboard, methodology, record, reports
from sitegen.pages.evidence import evidence
from sitegen.pages.site import TEMPLATES, Site
from sitegen.pages.values import Edition, Output, Page

__all__ = ["TEMPLATES", "document", "evidence", "generated", "generated_key", "shell_key", "with_content"]

STYLES = ("assets/site.css", "assets/exhibits.css", "assets/controls.css", "record/record.css")


def generated(edition: Edition) -> Output:
    """Everything but the evidence pages and the publisher's own. Of the content it uses only `generated_key`."""
    site = Site(edition)
    home.add(site)
    for board in site.boards.values():
        leaderboard.add(site, board)
        methodology.add(site, board)
        explore.add(site, board)
    disclosures.add(site)
    record.add(site)
    if site.settings.reports:
        site.output.jobs += reports.of_site(site)
    site.file("assets/site.css", b"\n".join(map(site.asset, STYLES)))
    for name in ("assets/site.js", "assets/icon.svg"):
        site.file(name, site.asset(name))
    return site.output


def with_content(edition: Edition, output: Output) -> Output:
    """Adds the publisher's own pages and files, which may not take the place of a generated one."""
    site = Site(edition)
    text = Markup(addresses.resolve(site.content.home.html, "", frozen=edition.frozen is not None))
    pages = [page if page.address else replace(page, html=page.html.replace(home.TEXT, text)) for page in output.pages]
    site.output = Output(pages, dict(output.files), output.jobs)
    files = site.content.files()
    taken = {*site.output.files, *(f"{page.address}index.html" for page in site.output.pages)}
    for address in (*files, *(f"{address}index.html" for address in site.content.pages)):
        if address in taken or address.startswith(("data/", "releases/", "manifest.json", "datapackage.json")):
            cause = f"A file here would be published as {address}, an address that is taken."
            raise InputError(Problem("address taken", cause, "Rename or move it.", site.settings.docs_dir))
        taken.add(address)
    for address, article in site.content.pages.items():
        site.page(address, "article.html", article.title, description=article.html.striptags()[:300], article=article)
    site.output.files |= files
    return site.output


def document(edition: Edition, page: Page) -> str:
    """A page as a complete file that needs nothing of the theme, which is how a release keeps it."""
    return Site(edition).document(page)


def shell_key(edition: Edition) -> str:
    """What the evidence pages take from the rest of the site."""
    site = Site(edition)
    titles = "".join(board.title for board in site.boards.values())
    return site.document(site.dress("", titles, ""))


def generated_key(edition: Edition) -> str:
    """What the generated pages take from the content."""
    content = Site(edition).content
    return repr([shell_key(edition), content.home.title, *map(content.notes, edition.results)])
