"""The publisher's Markdown. Raw HTML stays text, and no image is fetched from another host."""

import posixpath
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from sitegen.config.files import read_text, require_inside
from sitegen.config.publication import Publication
from sitegen.errors import InputError, Problem
from sitegen.pages import text
from sitegen.pages.addresses import slug, url

PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
WOVEN = "benchmarks/"


@dataclass(frozen=True)
class Article:
    title: str
    html: Markup


def _address(path: str) -> str:
    """about.md is at about/, and a folder's index.md at the folder; a benchmark's notes are on its methodology."""
    if not path.endswith(".md"):
        return quote(path)
    if path.startswith(WOVEN):
        return f"{path.removesuffix('.md')}/methodology/"
    parts = path.removesuffix(".md").split("/")
    return "".join(f"{quote(part)}/" for part in (parts[:-1] if parts[-1] == "index" else parts))


def _relink(token: Token, folder: str | None, shown: str, line: int) -> None:
    """`folder` is where relative links start; a benchmark's own notes have none, since its files are not published."""
    attribute = "src" if token.type == "image" else "href"
    target = urlsplit(str(token.attrs[attribute]))
    outside = bool(target.scheme or target.netloc)
    if token.type == "image" and (outside or folder is None):
        cause = "An image must be a file in content/: the site makes no request to another host."
        raise InputError(Problem("bad image", cause, "Move the image and this text to content/.", shown, line))
    if not outside and target.path:
        path = posixpath.normpath(posixpath.join("/", folder or "", unquote(target.path))).lstrip("/")
        slash = "/" if path and target.path.endswith("/") else ""
        token.attrs[attribute] = url(_address(path) + slash + (f"#{target.fragment}" if target.fragment else ""))


def _article(source: str, shown: str, folder: str | None, *, woven: bool) -> Article:
    """The first heading is the title if it is a top one. Woven text sits a level lower, under the page's own."""
    tokens, title = PARSER.parse(source), ""
    if tokens and tokens[0].tag == "h1":
        title, tokens = tokens[1].content, tokens[3:]
    depths = [int(token.tag[1]) for token in tokens if token.type == "heading_open"]
    shift, taken = (3 if woven else 2) - min(depths, default=0), set[str]()
    for at, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + shift, 6)}"
        if token.type == "heading_open":
            name = ("notes-" if woven else "") + slug("-".join(tokens[at + 1].content.lower().split()))
            token.attrs["id"] = f"{name}-{at}" if name in taken else name
            taken.add(name)
        for child in token.children or ():
            if child.type in ("link_open", "image"):
                _relink(child, folder, shown, token.map[0] + 1 if token.map else 1)
    html = PARSER.renderer.render(tokens, PARSER.options, {})
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table class="plain">').replace(
        "<pre>", '<pre tabindex="0">'
    )
    return Article(title, Markup(html.replace("</table>", "</table></div>")))


class Content:
    def __init__(self, publication: Publication) -> None:
        self.publication = publication
        self.folder = publication.root / publication.settings.docs_dir
        found = {path.relative_to(self.folder).as_posix(): path for path in self.folder.rglob("*") if path.is_file()}
        self.paths = {name: found[name] for name in sorted(found) if "/." not in f"/{name}"}

    def _shown(self, name: str) -> str:
        return f"{self.publication.settings.docs_dir}/{name}"

    def _read(self, name: str, *, woven: bool = False) -> Article:
        source = read_text(self.paths[name], self.folder, self._shown(name))
        return _article(source, self._shown(name), posixpath.dirname(name), woven=woven)

    @cached_property
    def home(self) -> Article:
        return self._read("index.md") if "index.md" in self.paths else Article("", Markup())

    @cached_property
    def pages(self) -> dict[str, Article]:
        """By address."""
        names = [
            name for name in self.paths if name.endswith(".md") and name != "index.md" and not name.startswith(WOVEN)
        ]
        articles = {name: self._read(name) for name in names}
        return {
            unquote(_address(name)): Article(article.title or text.humane(Path(name).stem), article.html)
            for name, article in articles.items()
        }

    def notes(self, benchmark_id: str) -> Markup:
        """What the publisher wrote about a benchmark, in its folder and in content/benchmarks/."""
        folder, html = self.publication.folder(benchmark_id), Markup()
        if (path := folder / "methodology.md").exists():
            shown = f"results/{benchmark_id}/methodology.md"
            html += _article(read_text(path, folder, shown), shown, None, woven=True).html
        if (name := f"{WOVEN}{benchmark_id}.md") in self.paths:
            html += self._read(name, woven=True).html
        return html

    def files(self) -> dict[str, bytes]:
        others = {name: path for name, path in self.paths.items() if not name.endswith(".md")}
        for name, path in others.items():
            require_inside(path, self.folder, self._shown(name))
        return {name: path.read_bytes() for name, path in others.items()}
