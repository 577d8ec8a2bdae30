"""Finds the links in finished HTML that lead nowhere. mkdocs' own check sees only links written in Markdown."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from sitegen.errors import Problem

Files = Mapping[str, bytes | Path]
# From each target, "address" or "address#fragment", to the first page that links to it.
Links = dict[str, str]
ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
ID = re.compile(rb' id="([^"]*)"')
LINKING = ("href", "src", "xlink:href")


def _values(page: bytes | Path, selector: str, attributes: tuple[str, ...]) -> set[str]:
    tree = LexborHTMLParser(page.read_bytes() if isinstance(page, Path) else page)
    found = (node.attributes for node in tree.css(selector))
    return {(given[name] or "").strip() for given in found for name in attributes if name in given}


@lru_cache(maxsize=4096)
def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def target_of(link: str, address: str, base: str = "/") -> str | None:
    """Where a link on the page at `address` leads, or None if that is outside the site, which is served at `base`."""
    if ELSEWHERE.match(link):
        return None
    rest, _, fragment = link.partition("#")
    path = unquote(rest.partition("?")[0])
    folder, _, own_name = address.rpartition("/")
    if path.startswith("/"):
        if not path.startswith(base):
            return None
        path = f"./{path.removeprefix(base)}"
        folder = ""
    if not path:
        path = own_name
    elif path.rpartition("/")[2] in ("", ".", ".."):
        path = f"{path}/index.html"
    target = _joined(folder, path)
    return f"{target}#{unquote(fragment)}" if fragment else target


def found_in(files: Files, base: str = "/") -> Links:
    """Every link from the pages among `files` to a place within the site."""
    links = Links()
    for address in sorted(address for address in files if address.endswith(".html")):
        for link in sorted(_values(files[address], "[href], [src], use, image", LINKING)):
            target = target_of(link, address, base)
            if target:
                links.setdefault(target, address)
    return links


def to_check(links: Links, own_pages: set[str], *, frozen: bool) -> Links:
    """A release links to the site around it, and a built-in link may name a part that an own template leaves out."""
    return {
        target: page
        for target, page in links.items()
        if not (frozen and target.startswith("../"))
        if page in own_pages or target.partition("#")[0] not in own_pages
    }


def unresolved(links: Links, files: Files) -> Links:
    @cache
    def anchors(address: str) -> set[str]:
        return {"top", *_values(files[address], "[id], a[name]", ("id", "name"))}

    @cache
    def plain_ids(address: str) -> set[bytes]:
        """Most ids stand just as they are linked to, which spares parsing hundreds of evidence pages."""
        page = files[address]
        return set(ID.findall(page)) if isinstance(page, bytes) else set()

    def resolves(target: str) -> bool:
        if target in files:
            return True
        path, _, fragment = target.partition("#")
        # Every host redirects a folder's address to the one with a slash.
        address = path if path in files else f"{path}/index.html"
        if address not in files:
            return False
        if not fragment or not address.endswith(".html"):
            return True
        return fragment.encode() in plain_ids(address) or fragment in anchors(address)

    return {target: page for target, page in links.items() if not resolves(target)}


def dead(links: Links, files: Files) -> Iterator[Problem]:
    fix = "Correct the link in the Markdown or the template behind that page."
    for target, page in unresolved(links, files).items():
        cause = f"The page {page} links to {target.removesuffix('index.html')}, which is not on the site."
        yield Problem("dead link", cause, fix)
