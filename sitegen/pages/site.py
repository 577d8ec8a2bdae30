"""Collects the pages and files of one site, and dresses each page in the shared header and footer."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from sitegen.charts import images
from sitegen.charts.exhibit import Exhibit
from sitegen.charts.layout import Picture
from sitegen.errors import InputError, Problem
from sitegen.pages import addresses, content, text, trust
from sitegen.pages.board import FLAGS, Board
from sitegen.pages.values import Edition, Job, Output, Page

PACKAGE = Path(__file__).parent.parent
# Inside the package once installed, beside it in a checkout.
TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"


class Compiled(jinja2.BytecodeCache):
    """Compiles each template once in a process. Jinja checks the source's hash, so an edited one compiles again."""

    def __init__(self) -> None:
        self.code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.code[bucket.key] = bucket.bytecode_to_string()


COMPILED = Compiled()


class Site:
    def __init__(self, edition: Edition) -> None:
        self.edition, self.settings, self.output = edition, edition.publication.settings, Output()
        self.boards = {key: Board(result, edition) for key, result in edition.results.items()}
        self.folders = [edition.publication.root / "templates", TEMPLATES]
        self.environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(self.folders),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=COMPILED,
        )
        self.environment.globals.update(site=self, url=addresses.url, live=addresses.live, addresses=addresses)
        self.environment.filters.update(date=text.date, series=text.series, plain=text.plain, slug=addresses.slug)
        self.environment.filters.update(plural=text.plural, humane=text.humane)

    @cached_property
    def content(self) -> content.Content:
        return content.Content(self.edition.publication)

    @cached_property
    def fonts(self) -> list[Path]:
        return images.fonts(self.edition.publication.root)

    def render(self, template: str, **context: Any) -> Markup:
        try:
            return Markup(self.environment.get_template(template).render(context))
        except jinja2.TemplateError as error:
            name, line = getattr(error, "name", None) or template, getattr(error, "lineno", None)
            fix = "Correct your template, or remove it to use the built-in one."
            raise InputError(Problem("bad template", f"{error.message}.", fix, f"templates/{name}", line)) from None

    def asset(self, name: str) -> bytes:
        """A file under templates/, as it stands; the publisher's own wins."""
        return next(path for folder in self.folders if (path := folder / name).is_file()).read_bytes()

    @cached_property
    def _frame(self) -> tuple[Markup, Markup]:
        return self.render("header.html"), self.render("footer.html")

    def dress(
        self, address: str, html: str, title: str, description: str = "", head: str = "", *, indexed: bool = True
    ) -> Page:
        head = self.render("head.html", title=title, description=description, extra=Markup(head), indexed=indexed)
        frozen = self.edition.frozen is not None
        parts = (head, self._frame[0], html, self._frame[1])
        head, header, html, footer = (Markup(addresses.resolve(part, address, frozen=frozen)) for part in parts)
        return Page(address, title, head, header, html, footer, (description or title) if indexed else "")

    def page(
        self,
        address: str,
        template: str,
        title: str,
        *,
        description: str = "",
        head: str = "",
        indexed: bool = True,
        findable: str = "",
        **context: Any,
    ) -> None:
        """Add a page. `description` is plain text, for search and link previews; `head` is finished HTML.

        `findable` is more plain text, for search alone.
        """
        board: Board | None = context.get("board")
        if board and board.config.synthetic:
            title = f"{title} (synthetic)"
        indexed = indexed and not (board and board.config.draft)
        html = self.render(template, title=title, address=address, **context)
        page = self.dress(address, html, title, description, head, indexed=indexed)
        self.output.pages.append(replace(page, search=f"{page.search} {findable}") if findable and indexed else page)

    def document(self, page: Page) -> str:
        return str(self.render("document.html", page=page))

    def standalone(self, address: str, template: str, **context: Any) -> None:
        """Add a page whose template is a whole HTML document."""
        html = addresses.resolve(self.render(template, **context), address, frozen=self.edition.frozen is not None)
        self.file(f"{address}index.html", html)

    def file(self, address: str, data: str | bytes) -> None:
        self.output.files[address] = data.encode() if isinstance(data, str) else data

    def picture(self, board: Board, exhibit: Exhibit) -> str:
        """It travels without the pages that its flags link to, so it says what they mean."""
        flags = dict.fromkeys(flag.text for line in exhibit.lines for flag in line.flags)
        notes = [f"{flag}: {FLAGS[flag]}" for flag in flags]
        models = dict.fromkeys(line.model for line in exhibit.lines if line.model and not flags)
        if tied := [board.name(model) for model in models if board.conflicts(model)]:
            notes.append(f"A conflict of interest is disclosed for {text.plain(text.series(tied, 12))}.")
        if (explained := text.plain(board.explained)) not in exhibit.note:
            notes.append(explained)
        banner = f"{board.banner} {trust.brief_cautions(board)}".strip()
        return self.render("charts/picture.svg", picture=Picture(exhibit, " ".join([*notes, board.source]), banner))

    def png(self, address: str, svg: str) -> None:
        fonts = self.fonts
        self.output.jobs.append(Job(address, svg.encode() + images.fingerprint(fonts), lambda: images.png(svg, fonts)))

    def chart(self, board: Board, exhibit: Exhibit | None) -> Exhibit | None:
        """Add an exhibit's SVG, PNG and CSV. One with no figure in it is no exhibit."""
        if not exhibit or not exhibit.rows():
            return None
        svg = self.picture(board, exhibit)
        self.file(addresses.chart(board.id, exhibit.stem, "svg"), svg)
        self.file(addresses.chart(board.id, exhibit.stem, "csv"), exhibit.csv())
        self.png(addresses.chart(board.id, exhibit.stem, "png"), svg)
        return exhibit
