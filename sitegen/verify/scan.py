"""Finds the figures in HTML and SVG, read as a browser reads them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

MARKED = ":is(data, [data-row], [data-value])"
MARKED_OR_BARE = f":is({MARKED}, [data-model] :is(b, strong, td), [data-model]:is(b, strong, td))"
BARE = re.compile(r"\s*+[+−-]?[0-9,]++\.[0-9]++[%†\s]*+")


class Shown(NamedTuple):
    """`text` is None when the element holds markup. `models` are those of the elements around it."""

    tag: str
    row: str | None
    value: str | None
    text: str | None
    models: tuple[str, ...]
    node: LexborNode

    def lead(self) -> set[str]:
        """The texts from the start of the outermost of those elements up to the figure."""
        top, node, texts = self.node, self.node.parent, set[str]()
        while node is not None:
            top, node = node if node.is_element_node and "data-model" in node.attributes else top, node.parent
        for each in top.traverse(include_text=True):
            if each.mem_id == self.node.mem_id:
                break
            texts.add(_plain(each).strip())
        return texts


def _plain(node: LexborNode | None) -> str:
    return (node.text_content or "") if node is not None and node.is_text_node else ""


def _text(node: LexborNode) -> str | None:
    """A digit just outside the element reads as part of the figure, so it counts as part."""
    first = node.first_child
    if first is not None and (not first.is_text_node or first.next is not None):
        return None
    before, after = _plain(node.prev)[-1:], _plain(node.next)[:1]
    return before * before.isdigit() + _plain(first) + after * after.isdigit()


def _models(node: LexborNode | None, known: dict[int, tuple[str, ...]]) -> tuple[str, ...]:
    """`known` holds the answers for the elements met so far, since neighbours share most of their ancestors."""
    path = []
    while node is not None and node.is_element_node and node.mem_id not in known:
        path.append(node)
        node = node.parent
    models = () if node is None else known.get(node.mem_id, ())
    for element in reversed(path):
        if "data-model" in element.attributes:
            models = (*models, element.attributes["data-model"] or "")
        known[element.mem_id] = models
    return models


def figures(page: str, *, bare: bool = False) -> Iterator[Shown]:
    """With `bare`, a number that stands alone in bold or in a cell, under a model, is a figure that names no row."""
    known: dict[int, tuple[str, ...]] = {}
    for node in LexborHTMLParser(page).css(MARKED_OR_BARE if bare else MARKED):
        tag, given = node.tag or "", node.attributes
        if tag == "data" or "data-row" in given or "data-value" in given or BARE.fullmatch(_plain(node.first_child)):
            value = given.get("value" if tag == "data" else "data-value")
            yield Shown(tag, given.get("data-row"), value, _text(node), _models(node, known), node)


def is_notice(page: str) -> bool:
    """Whether a page is the notice that stands in for a withdrawn one, and gives no figure."""
    tree = LexborHTMLParser(page)
    return tree.css_first("[data-withdrawn]") is not None and tree.css_first(MARKED) is None
