"""The criteria, reasons and conversations that an evidence page may quote. They do not ship as data."""

from collections.abc import Iterator
from functools import cache

from markupsafe import Markup
from selectolax.lexbor import LexborNode

from sitegen.verify import leeway, outline

BLOCK = "#content > details[data-nosnippet]"
# All that such a block holds, with the attributes of each.
PLAIN = {"details": ("data-nosnippet",), "summary": (), "dl": ("class",), "div": (), "dt": (), "dd": ("class",)}


@cache
def _wording() -> str:
    return Markup(leeway.built_in()["evidence/item.html"]).striptags()


def misattributed(served: LexborNode, true: LexborNode) -> Iterator[str]:
    """Each text stands under a model's name, or a column's heading with its points."""
    headings = (
        filter(None, (part.text().strip() for part in cell.iter(True))) for cell in true.css(".verdicts thead th")
    )
    columns = [" ".join(", ".join(parts).split()) for parts in headings]
    models = {outline.words(link) for link in true.css(".verdicts tr.group a")}
    for owner in map(outline.words, served.css(f"{BLOCK} dt")):
        if owner not in models and not any(owner == one or owner.endswith(f": {one}") for one in columns):
            yield f"It quotes a text under “{owner:.240}”, which is none of this item's models or criteria."


def remove(served: LexborNode) -> None:
    """With the content note above them. A block that holds more than text stays, to be found to differ."""
    for block in reversed(served.css(BLOCK)):
        if all(PLAIN.get(node.tag or "") == tuple(node.attributes) for node in block.css("*")):
            block.decompose()
    for note in served.css("#content > p.notice:last-child"):
        if outline.words(note) in _wording() and not note.css(":not(p, b)"):
            note.decompose()
