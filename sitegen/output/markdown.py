"""The publisher's Markdown. Raw HTML stays text, and no image is fetched from another host."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from sitegen.errors import InputError, Problem
from sitegen.output import document, short_codes
from sitegen.output.document import Part
from sitegen.output.short_codes import CODE, CodeError
from sitegen.report.addresses import slug, url
from sitegen.report.text import Printed, Text, plain, recording

PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
# For somebody else's words, of which only paragraphs and lists are kept.
PLAIN = MarkdownIt("zero").enable(["list", "newline"])
# The folder of content/ that holds notes on benchmarks, which go into their methodology pages.
NOTES = "benchmarks/"
TABLE = {"table_open": '<div class="scroll" tabindex="0"><table class="plain">', "table_close": "</table></div>"}
# Gives a short code's words, or the HTML of its chart.
Expand = Callable[[str], Text | Markup]


@dataclass(frozen=True)
class Article:
    title: str
    html: Markup
    # Its first words, for search results. They stop short of any figure, which would be without its caveats there.
    opening: str = ""
    printed: Printed = field(default_factory=Printed)
    # The same text for a PDF, without charts.
    parts: list[Part] = field(default_factory=list)


def paragraphs(text: str) -> Markup:
    return Markup(PLAIN.render(text))


def address_of(path: str) -> str:
    """about.md is at about/, and a folder's index.md at the folder; a benchmark's notes are on its methodology."""
    if not path.endswith(".md"):
        return quote(path)
    if path.startswith(NOTES):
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
        token.attrs[attribute] = url(address_of(path) + slash + (f"#{target.fragment}" if target.fragment else ""))


def _expanded(tokens: list[Token], at: int, expand: Expand) -> Iterator[Token]:
    """The children of one run of text, with its short codes filled in."""
    for child in tokens[at].children or ():
        if child.type != "text":
            yield child
            continue
        for number, piece in enumerate(CODE.split(child.content)):
            if number % 2 == 0:
                yield Token("text", "", 0, content=piece)
                continue
            placed = expand(piece)
            if isinstance(placed, Markup):
                if tokens[at - 1].tag != "p" or not CODE.fullmatch(tokens[at].content):
                    raise CodeError("A chart cannot stand within a sentence.", "Give it a paragraph of its own.")
                tokens[at - 1].hidden = tokens[at + 1].hidden = True
            words = "" if isinstance(placed, Markup) else str(placed)
            yield Token("html_inline", "", 0, content=placed.__html__(), meta={"words": words})


def _words(token: Token) -> str:
    pieces = {"softbreak": " ", "hardbreak": " ", "image": ""}
    return "".join(one.meta.get("words", pieces.get(one.type, one.content)) for one in token.children or ())


def _parts(tokens: list[Token]) -> list[Part]:
    """Headings, paragraphs and lists. A table's rows become a list."""
    parts: list[Part] = []
    depth = 0
    cells: list[str] = []

    def add_item(text: str) -> None:
        if not parts or parts[-1]["kind"] != "list":
            parts.append(document.bullets([]))
        parts[-1]["items"].append(document.breakable(text))

    for before, token in zip([Token("", "", 0), *tokens], tokens, strict=False):
        text = token.content if token.type in ("fence", "code_block") else _words(token)
        if token.tag == "li":
            depth += token.nesting
        elif token.type == "tr_close":
            add_item(" | ".join(cells))
            cells = []
        elif not text.strip():
            continue
        elif before.type in ("th_open", "td_open"):
            cells.append(text)
        elif before.type == "heading_open":
            parts.append(document.heading(text, 3))
        elif depth:
            add_item(text)
        else:
            parts.append(document.paragraph(text))
    return parts


def _place_headings(tokens: list[Token], *, within_page: bool) -> None:
    depths = [int(token.tag[1]) for token in tokens if token.type == "heading_open"]
    shift = (3 if within_page else 2) - min(depths, default=0)
    taken = set()
    for at, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + shift, 6)}"
        if token.type == "heading_open":
            name = ("notes-" if within_page else "") + slug("-".join(tokens[at + 1].content.lower().split()))
            token.attrs["id"] = f"{name}-{at}" if name in taken else name
            taken.add(name)


def article(source: str, shown: str, folder: str | None, expand: Expand, *, within_page: bool) -> Article:
    """The first heading is the title if it is a top one. Text `within_page` sits a level under that page's own."""
    tokens = PARSER.parse(source)
    title = ""
    if tokens and tokens[0].tag == "h1":
        title = tokens[1].content
        tokens = tokens[3:]
    texts = [child.content for token in tokens for child in token.children or () if child.type == "text"]
    opening = plain(short_codes.CODE.split(" ".join(texts))[0])[:300]
    _place_headings(tokens, within_page=within_page)
    with recording() as printed:
        for at, token in enumerate(tokens):
            line = token.map[0] + 1 if token.map else 1
            try:
                token.children = token.children and list(_expanded(tokens, at, expand))
            except CodeError as error:
                raise InputError(Problem("bad short code", error.args[0], error.args[1], shown, line)) from None
            for child in token.children or ():
                if child.type in ("link_open", "image"):
                    _relink(child, folder, shown, line)
    parts = _parts(tokens)
    tokens = [Token("html_block", "", 0, content=TABLE[one.type]) if one.type in TABLE else one for one in tokens]
    html = PARSER.renderer.render(tokens, PARSER.options, {})
    return Article(title, Markup(html.replace("<pre>", '<pre tabindex="0">')), opening, printed, parts)
