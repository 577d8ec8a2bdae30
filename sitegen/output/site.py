"""Collects the pages and files of one site. Every page gets the same frame, and the caveats of its figures."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from sitegen.output import chart_csv, document, drawing, framing
from sitegen.output.brand import Brand
from sitegen.output.content import Content
from sitegen.output.document import Part
from sitegen.output.fonts import Fonts
from sitegen.output.page import Context, Findable, Job, Output, Page
from sitegen.output.picture import Frame, Layout, Picture
from sitegen.output.templates import Templates
from sitegen.report import addresses, board, catalogue, caveats, names, notes, words
from sitegen.report.board import Board
from sitegen.report.charts.chart import Chart
from sitegen.report.edition import Edition
from sitegen.report.notes import Note
from sitegen.report.text import Printed, Words, plain, recording

PREVIEW = (1200, 630)
# A link preview is laid out wider by this factor until all of it fits, and then scaled.
WIDER = 1.15


class Site:
    """`start` is told of each job as it arises."""

    def __init__(self, edition: Edition, start: Callable[[Job], None] = lambda job: None) -> None:
        self.start = start
        self.edition = edition
        self.settings = edition.publication.settings
        self.root = edition.publication.root
        self.output = Output()
        self.templates = Templates(self.root, site=self)
        # The addresses of what was made before this output.
        self.earlier: set[str] = set()

    @cached_property
    def language(self) -> catalogue.Language:
        return catalogue.load(self.root, self.settings.language)

    def speaking(self) -> AbstractContextManager[None]:
        """Everything that is worded within this block is in the site's language."""
        return words.speaking(self.language)

    @cached_property
    def boards(self) -> dict[str, Board]:
        return board.boards(self.edition)

    @cached_property
    def content(self) -> Content:
        return Content(self.edition.publication, lambda: self.boards, self.render)

    @cached_property
    def fonts(self) -> Fonts:
        return Fonts(self.root)

    @cached_property
    def brand(self) -> Brand:
        path = self.content.image(self.settings.logo, "logo")
        if path is None:
            return Brand.of(self.settings.accent, b"")
        image = framing.with_known_fonts(path.read_bytes()) if path.suffix.lower() == ".svg" else path.read_bytes()
        fonts = self.fonts.for_text(image.decode(errors="ignore") if path.suffix.lower() == ".svg" else "")
        return Brand.of(
            self.settings.accent, drawing.logo(image, fonts, f"{self.settings.docs_dir}/{self.settings.logo}")
        )

    @property
    def taken(self) -> set[str]:
        return self.earlier | self.output.addresses

    def render(self, template: str, **variables: Any) -> Markup:
        with self.speaking():
            return self.templates.render(template, variables)

    def asset(self, name: str) -> bytes:
        return self.templates.asset(name)

    def missing_caveats(self, printed: Printed) -> Iterator[tuple[Board, list[Note]]]:
        shown: dict[str, set[str]] = {}
        for ref in printed.refs:
            shown.setdefault(ref.benchmark, set()).update(ref.models)
        for id in sorted(shown.keys() & self.boards.keys()):
            own = self.boards[id]
            missing = caveats.missing(own, sorted(shown[id]), shown, printed.caveats)
            if missing:
                yield own, notes.notes(own, missing)

    def with_caveats(self, html: str, printed: Printed) -> Markup:
        """Whatever template made it, a page ends with the caveats of its figures that it has not yet said."""
        owed = list(self.missing_caveats(printed))
        if not owed:
            return Markup(html)
        block = str(self.render("owed.html", owed=owed))
        before, end, after = str(html).rpartition("</main>")
        return Markup(before + block + end + after if end else after + block)

    def _filled(self, context: Context, already: Printed | None = None, **more: str) -> Markup:
        with recording() as printed:
            html = self.render(context.template, **(more | vars(context)))
        if already:
            printed.refs |= already.refs
            printed.caveats |= already.caveats
        return self.with_caveats(html, printed)

    @cached_property
    def _header_and_footer(self) -> tuple[Markup, Markup]:
        return self.render("header.html"), self.render("footer.html")

    def resolved(self, html: str, address: str) -> Markup:
        return Markup(addresses.resolve(str(html), address, frozen=self.edition.frozen is not None))

    def framed(
        self, address: str, html: str, title: str, description: str = "", head: str = "", *, indexed: bool = True
    ) -> Page:
        """Content between the site's header and footer."""
        head = self.render("head.html", title=title, description=description, extra=Markup(head), indexed=indexed)
        header, footer = self._header_and_footer
        head, header, html, footer = (self.resolved(part, address) for part in (head, header, html, footer))
        return Page(address, title, head, header, html, footer)

    def page(
        self,
        address: str,
        title: Words,
        context: Context,
        *,
        about: Board | None = None,
        description: Words = "",
        head: str = "",
        indexed: bool = True,
        keywords: str = "",
        known_as: tuple[str, ...] = (),
        sections: Iterable[Findable] = (),
        printed: Printed | None = None,
    ) -> None:
        """Adds a page. `description` is for search and link previews, and `head` is finished HTML.

        A page `about` one benchmark is marked as synthetic, or kept out of search, as that is. `printed` is what
        any HTML in the context has printed.
        """
        title = plain(title)
        description = plain(description)
        if about:
            title = names.marked(about, title)
            indexed = indexed and not about.config.draft
        html = self._filled(context, printed, title=title, address=address)
        versions = [] if self.edition.frozen else self.edition.history.versions(address)
        if versions:
            html += self.render("versions.html", versions=versions, address=address)
        search = (Findable(address, title, description, known_as, keywords), *sections) if indexed else ()
        page = self.framed(address, html, title, description, head, indexed=indexed)
        self.output.pages.append(replace(page, search=search, template=context.template))

    def document(self, page: Page) -> str:
        """A page as a complete file that needs nothing of the theme."""
        return str(self.render("document.html", page=page))

    def standalone(self, address: str, context: Context) -> None:
        """Adds a page whose template is a whole HTML document."""
        self.file(f"{address}index.html", self.resolved(self._filled(context), address))

    def file(self, address: str, data: str | bytes) -> None:
        self.output.files[address] = data.encode() if isinstance(data, str) else data

    def _draw(
        self, address: str, source: bytes, content: dict[str, Any], draw: Callable[..., bytes], *more: float
    ) -> None:
        """The inputs are the whole drawing, so nothing that it shows can change unnoticed."""
        shared = {"colours": vars(self.brand.palette), "logo": self.brand.logo_address}
        data = json.dumps(content | shared | {"language": self.language.locale.language}, ensure_ascii=False)
        fonts = self.fonts.for_text(data)
        inputs = [source, data.encode(), *(font.digest for font in fonts)]
        job = Job.of(address, partial(draw, source, data, fonts, *more), *inputs)
        self.output.jobs.append(job)
        self.start(job)

    def _typst(self, *names: str) -> bytes:
        return b"\n".join(map(self.asset, ["charts/paint.typ", *names]))

    def png(self, address: str, picture: Picture, ppi: float = drawing.PPI) -> None:
        pixels = picture.width * picture.height * (ppi / 72) ** 2
        self._draw(
            address, self._typst("charts/picture.typ"), {"picture": picture.for_typst()}, drawing.png, ppi, pixels
        )

    def vector_pdf(self, address: str, picture: Picture) -> None:
        self._draw(address, self._typst("charts/picture.typ"), {"picture": picture.for_typst()}, drawing.pdf)

    def pdf(self, address: str, template: str, content: dict[str, Any]) -> None:
        self._draw(address, self._typst("reports/parts.typ", f"reports/{template}.typ"), content, drawing.pdf)

    def pdf_chart(self, chart: Chart | None, level: int = 2) -> list[Part]:
        return document.chart(chart, self.fonts, self.brand.palette, level)

    def picture(self, chart: Chart, frame: Frame) -> Picture:
        return Layout(chart, replace(frame, logo=bool(self.brand.logo)), self.fonts, self.brand.palette).finished()

    def svg(self, address: str, picture: Picture) -> None:
        self.file(address, self.render("charts/picture.svg", picture=picture))

    def preview(self, address: str, chart: Chart, frame: Frame) -> None:
        """Adds the image that a link to a page shows."""
        frame = replace(frame, logo=bool(self.brand.logo))
        shape = PREVIEW[1] / PREVIEW[0]
        picture = self.picture(chart, frame)
        while picture.height > picture.width * shape:
            picture = Layout(chart, frame, self.fonts, self.brand.palette, round(picture.width * WIDER)).finished()
        self.png(address, replace(picture, height=picture.width * shape), 72 * PREVIEW[0] / picture.width)

    def chart(self, about: Board, chart: Chart | None, *, png: bool = False) -> Chart | None:
        """Adds a chart's SVG and CSV. One with no figure in it is no chart."""
        if not chart or not chart.has_figures:
            return None
        picture = self.picture(chart, framing.travelling(about, chart))
        self.svg(addresses.chart(about.id, chart.stem, "svg"), picture)
        self.file(addresses.chart(about.id, chart.stem, "csv"), chart_csv.of(about, chart))
        if png:
            self.png(addresses.chart(about.id, chart.stem, "png"), picture)
        return replace(chart, files=("png", "svg", "csv") if png else ("svg", "csv"))
