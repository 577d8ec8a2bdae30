"""The publisher's content folder: pages, notes on benchmarks, images and the menu."""

import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markupsafe import Markup

from sitegen.config import settings
from sitegen.config.files import read_text, require_inside
from sitegen.config.publication import Publication
from sitegen.errors import InputError, Problem, suggest
from sitegen.output import markdown, short_codes
from sitegen.output.markdown import NOTES, Article, address_of
from sitegen.report.addresses import live, url
from sitegen.report.board import Board
from sitegen.report.charts.chart import Chart
from sitegen.report.text import Printed, Text
from sitegen.report.words import gettext, humane

# Hidden files, and what editors leave behind, which may hold the very text that was taken out.
UNPUBLISHED = re.compile(
    r"(^|/)(\.|~\$|#[^/]*#$)|(~|\.(bak|orig|rej|sw[a-p]|tmp|old|save|backup)|\.~\d+~)$", re.IGNORECASE
)
# A release links to the current site for these.
ONLY_LIVE = ("releases/", "corrections/", "feed.xml")
LOGO_BYTES = 200_000


@dataclass(frozen=True)
class MenuEntry:
    """A link, or a group of them."""

    title: str
    href: str
    entries: list["MenuEntry"]


class Content:
    def __init__(
        self, publication: Publication, boards: Callable[[], Mapping[str, Board]], render: Callable[..., Markup]
    ) -> None:
        self.publication = publication
        self._boards = boards
        self._render = render
        self.folder = publication.root / publication.settings.docs_dir
        found = {path.relative_to(self.folder).as_posix(): path for path in self.folder.rglob("*") if path.is_file()}
        self.paths = {name: found[name] for name in sorted(found) if not UNPUBLISHED.search(name)}

    def _shown(self, name: str) -> str:
        return f"{self.publication.settings.docs_dir}/{name}"

    def _expand(self, code: str) -> Text | Markup:
        board, found = short_codes.expand(code, self._boards())
        if isinstance(found, Chart):
            return self._render("placed.html", board=board, exhibit=replace(found, name=f"{board.id}-{found.name}"))
        return found

    def source(self, name: str) -> str:
        return read_text(self.paths[name], self.folder, self._shown(name))

    def _read(self, name: str, *, within_page: bool = False) -> Article:
        folder = posixpath.dirname(name)
        return markdown.article(self.source(name), self._shown(name), folder, self._expand, within_page=within_page)

    @cached_property
    def home(self) -> Article:
        return self._read("index.md") if "index.md" in self.paths else Article("", Markup())

    @cached_property
    def pages(self) -> dict[str, Article]:
        """By address."""
        found = {}
        for name in self.paths:
            if name.endswith(".md") and name != "index.md" and not name.startswith(NOTES):
                article = self._read(name)
                found[unquote(address_of(name))] = replace(article, title=article.title or humane(Path(name).stem))
        return found

    def notes(self, benchmark_id: str) -> Article:
        """What the publisher wrote about a benchmark, in its folder and in content/benchmarks/."""
        folder = self.publication.folder(benchmark_id)
        articles = []
        if (folder / "methodology.md").exists():
            shown = f"results/{benchmark_id}/methodology.md"
            source = read_text(folder / "methodology.md", folder, shown)
            articles.append(markdown.article(source, shown, None, self._expand, within_page=True))
        if f"{NOTES}{benchmark_id}.md" in self.paths:
            articles.append(self._read(f"{NOTES}{benchmark_id}.md", within_page=True))
        printed = Printed()
        for article in articles:
            printed.refs |= article.printed.refs
            printed.caveats |= article.printed.caveats
        html = Markup().join(article.html for article in articles)
        return Article("", html, "", printed, [part for article in articles for part in article.parts])

    def image(self, name: str | None, key: str) -> Path | None:
        """The logo or the icon."""
        if not name:
            return None
        if name not in self.paths:
            cause = f"The {key} {name!r} is not in {self._shown('')}."
            raise InputError(
                Problem("missing file", cause, suggest(name, self.paths) or "Put it there.", settings.FILE)
            )
        require_inside(self.paths[name], self.folder, self._shown(name))
        if key == "logo" and self.paths[name].stat().st_size > LOGO_BYTES:
            cause = f"The logo goes into every picture, so it may take at most {LOGO_BYTES // 1000} kB."
            raise InputError(Problem("over a limit", cause, "Save it smaller, or as SVG.", self._shown(name)))
        return self.paths[name]

    def _entry(self, item: settings.NavItem) -> MenuEntry:
        title, target = next(iter(item.items())) if isinstance(item, dict) else ("", item)
        if isinstance(target, list):
            return MenuEntry(title, "", list(map(self._entry, target)))
        if urlsplit(target).scheme or target.startswith("/"):
            return MenuEntry(title or target, target, [])
        if target.endswith(".md") and target not in ("index.md", *self.paths):
            fix = suggest(target, self.paths) or "Write that page."
            raise InputError(Problem("dead link", f"'nav' names {target!r}, which is not there.", fix, settings.FILE))
        address = address_of(target) if target.endswith(".md") else target
        page = self.pages.get(unquote(address))
        name = page.title if page else humane(Path(address).name) or gettext("Home")
        return MenuEntry(title or name, live(address) if address.startswith(ONLY_LIVE) else url(address), [])

    @cached_property
    def menu(self) -> list[MenuEntry]:
        return list(map(self._entry, self.publication.settings.nav))

    def files(self) -> dict[str, bytes]:
        others = {name: path for name, path in self.paths.items() if not name.endswith(".md")}
        for name, path in others.items():
            require_inside(path, self.folder, self._shown(name))
        return {name: path.read_bytes() for name, path in others.items()}
