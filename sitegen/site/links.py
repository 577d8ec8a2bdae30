"""Finds the links in finished HTML that lead nowhere. mkdocs' own check sees only links written in Markdown."""

import html
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import filterfalse
from pathlib import Path
from urllib.parse import unquote

from sitegen.errors import Problem

Files = Mapping[str, bytes | Path]
# From each target, "address" or "address#fragment", to the first page that links to it.
Links = dict[str, str]
ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


@cache
def _pattern(attribute: str, quote: str) -> re.Pattern[bytes]:
    """Starting with a literal makes the search fast enough for 100 MB of evidence, which a parser is not."""
    return re.compile(rf"{attribute}={quote}(?<=[\s:]{attribute}={quote})([^{quote}]*)".encode())


def _values(page: bytes, *attributes: str) -> Iterator[bytes]:
    for attribute in attributes:
        # Text has its double quotes escaped, but not always its single ones.
        yield from _pattern(attribute, '"').findall(page)
        for found in _pattern(attribute, "'").finditer(page) if b"'" in page else ():
            if page.rfind(b"<", 0, found.start()) > page.rfind(b">", 0, found.start()):
                yield found[1]


def _text(value: bytes) -> str:
    return html.unescape(value.decode(errors="replace")).strip()


def _target(link: str, address: str, base: str) -> str | None:
    if ELSEWHERE.match(link):
        return None
    rest, _, fragment = link.partition("#")
    path, folder = unquote(rest.partition("?")[0]), posixpath.dirname(address)
    if path.startswith("/"):
        if not path.startswith(base):
            return None
        path, folder = f"./{path.removeprefix(base)}", ""
    if posixpath.basename(path) in ("", ".", ".."):
        path = f"{path}/index.html" if path else posixpath.basename(address)
    target = posixpath.normpath(posixpath.join(folder, path))
    return f"{target}#{unquote(fragment)}" if fragment else target


def found_in(pages: Mapping[str, bytes], base: str = "/") -> Links:
    """Every link within the site. `base` is the path at which the site is served."""
    links, seen = Links(), defaultdict[bytes, set[bytes]](set)
    for address in sorted(address for address in pages if address.endswith(".html")):
        # A link that climbs to the top means the same on every page of that depth.
        known = seen[top := b"../" * address.count("/") or b"./"]
        for value in filterfalse(known.__contains__, _values(pages[address], "href", "src")):
            if value.startswith(top):
                known.add(value)
            if target := _target(_text(value), address, base):
                links.setdefault(target, address)
    return links


def _resolver(files: Files) -> Callable[[str], bool]:
    @cache
    def ids(address: str) -> set[str]:
        page = data.read_bytes() if isinstance(data := files[address], Path) else data
        return {"top", *map(_text, _values(page, "id", "name"))}

    def has(address: str, fragment: str) -> bool:
        """Most are found near the top as they are written, which spares reading the page's ids."""
        plain = isinstance(data := files[address], bytes) and f' id="{html.escape(fragment)}"'.encode() in data
        return plain or fragment in ids(address)

    def resolves(target: str) -> bool:
        path, _, fragment = (target, "", "") if target in files else target.partition("#")
        # Every host redirects a folder's address to the one with a slash.
        address = path if path in files else f"{path}/index.html"
        return address in files and (not fragment or not address.endswith(".html") or has(address, fragment))

    return resolves


def unresolved(links: Links, files: Files) -> Links:
    resolves = _resolver(files)
    return {target: page for target, page in links.items() if not resolves(target)}


def dead(links: Links, files: Files) -> Iterator[Problem]:
    fix = "Correct the link in the Markdown or the template behind that page."
    for target, page in unresolved(links, files).items():
        cause = f"The page {page} links to {target.removesuffix('index.html')}, which is not on the site."
        yield Problem("dead link", cause, fix)
