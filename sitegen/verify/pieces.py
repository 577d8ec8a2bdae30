"""Checks a page that a publisher's own template laid out: its statements, caveats, marks and verdicts."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, product

from selectolax.lexbor import LexborNode

from sitegen.compose import travel
from sitegen.render import notes
from sitegen.verify import leeway, outline
from sitegen.verify.remake import Remade

HIDDEN = "[hidden], template, script, style, noscript"
MARK = 'class="range"'
CHARTS = "svg:has(.dot, .ring, .range, .bar, .loss, .other)"
POSITIONS = ("class", "x", "x1", "x2", "cx", "width", "y1", "y2", "cy")
VERDICTS = "tbody[data-model] tr:not(.group)"
CRITERIA = ".verdicts thead"
BOARD = re.compile(r"benchmarks/[^/]+/|")
MODEL = re.compile(r"(benchmarks/[^/]+/)?models/[^/]+/|")
Pool = dict[str, set[str]]


def _caveats(root: LexborNode) -> Iterator[tuple[str, str]]:
    return ((node.attributes["data-caveat"] or "", outline.words(node)) for node in root.css("[data-caveat]"))


def lost_caveats(served: LexborNode, true: LexborNode) -> list[str]:
    """The words of each caveat that a page does not show in any wording. It takes hidden elements out of both."""
    for node in reversed([*served.css(HIDDEN), *true.css(HIDDEN)]):
        node.decompose()
    shown = {id for ids, text in _caveats(served) if text for id in ids.split()}
    lost = dict(sorted(_caveats(true), key=lambda pair: len(pair[1])))
    return [text for ids, text in lost.items() if not shown.issuperset(ids.split())]


def _statements(root: LexborNode) -> Iterator[tuple[str, str]]:
    return ((node.attributes["data-says"] or "", outline.words(node)) for node in root.css("[data-says]"))


def _charts(root: LexborNode) -> Iterator[tuple[list[str], str]]:
    """The figures that each chart stands beside, and where its marks lie."""
    for chart in root.css(CHARTS):
        around = chart.parent
        while around is not None and around.css_first("[data-row]") is None:
            around = around.parent
        rows = [str(node.attributes["data-row"]) for node in around.css("[data-row]")] if around else []
        yield rows, repr([list(map(node.attributes.get, POSITIONS)) for node in chart.css("line, circle, rect")])


def _marks(root: LexborNode) -> Iterator[tuple[str, str]]:
    return ((row, marks) for rows, marks in _charts(root) for row in rows)


def _subjects(address: str) -> list[str]:
    """The folders of the model and the benchmark that a page is about. Either may be blank."""
    return [match[0] for pattern in (MODEL, BOARD) if (match := pattern.match(address))]


class Pieces:
    """`templates` are the publisher's own."""

    def __init__(self, remade: Remade, templates: list[str]) -> None:
        self.remade, self.templates = remade, templates

    @cached_property
    def _pools(self) -> tuple[Pool, Pool, Pool]:
        """All that sitegen's own pages say or are offered: statements, caveats and marks.

        A statement on a model's page may say "it", so it is true only there. One about a benchmark is true on its pages
        and on those of no benchmark.
        """
        said, caveats, marks = (
            defaultdict[str, set[str]](set),
            defaultdict[str, set[str]](set),
            defaultdict[str, set[str]](set),
        )
        pages = (
            (a, data) for a, data in self.remade.files.items() if a.endswith(".html") and "/evidence/items/" not in a
        )
        for address, data in chain(pages, ((a, html.encode()) for a, html in self.remade.site.statements())):
            root, (model, board) = outline.parse(data), _subjects(address)
            for (kind, text), subject in product(_statements(root), [model] if model else [board, ""]):
                said[f"{subject} {kind}"].add(text)
            for pool, found in ((caveats, _caveats), (marks, _marks)):
                for key, text in found(root):
                    pool[key].add(text)
        return said, caveats, marks

    def _wordings(self, ids: str) -> set[str]:
        """Every length at which a template can ask for these caveats."""
        found = set(self._pools[1][ids])
        if board := self.remade.site.boards.get(ids.partition("/")[0]):
            every = {one.id: one for own in (board.caveats.shared, *board.caveats.own.values()) for one in own}
            named = [every[id] for id in ids.split() if id in every]
            found |= {flag.text for flag in notes.flags(board, named[: not named[1:]])}
            for full, alone in product((False, True), repeat=2):
                found |= {
                    str(note.text) for note in notes.notes(board, named, full=full, alone=alone) if note.ids == ids
                }
        return {" ".join(text.split()).strip(".") for text in found}

    def _said(self, address: str, served: LexborNode) -> Iterator[str]:
        model, board = _subjects(address)
        for kind, text in _statements(served):
            true = self._pools[0][f"{board} {kind}"] | self._pools[0][f"{model or board} {kind}"]
            if text not in true:
                near = difflib.get_close_matches(text, sorted(true), 1, 0)
                yield from outline.told([text], near) if near else [f"It says “{text:.240}”, which no table supports."]
        for ids, text in _caveats(served):
            if text.strip(".") not in (true := self._wordings(ids)):
                near = difflib.get_close_matches(text, sorted(true), 1, 0)
                yield from outline.told([text], near, "A caveat")

    def _owed(self, served: LexborNode) -> Iterator[str]:
        """From the parsed page, so that a caveat in a comment or a hidden element is none."""
        rows = {str(node.attributes["data-row"]) for node in served.css("[data-row]")}
        for node in reversed(served.css(HIDDEN)):
            node.decompose()
        marked = [f'data-row="{row}"' for row in rows] + [f'data-caveat="{ids}"' for ids, _ in _caveats(served)]
        for _, missing in travel.owed(" ".join(marked), self.remade.site.boards):
            yield from (f"It leaves out the caveat “{note.text!s:.240}”." for note in missing)

    def _drawn(self, served: LexborNode) -> Iterator[str]:
        """A publisher who replaces a template that draws marks may draw them in any way."""
        if any(MARK in leeway.built_in().get(name, "") for name in self.templates):
            return
        for rows, marks in _charts(served):
            # The marks belong to one of the figures. A rank, say, may stand beside other marks elsewhere.
            if (true := {one for row in rows for one in self._pools[2][row]}) and marks not in true:
                yield f"A mark beside {rows[0]:.200} does not lie where its value puts it."

    def _verdicts(self, served: LexborNode, true: LexborNode) -> Iterator[str]:
        own = "evidence/item.html" in self.templates
        for selector in [VERDICTS] if own else [VERDICTS, CRITERIA]:
            found, right = ([" ".join(outline.lines(row)) for row in root.css(selector)] for root in (served, true))
            yield from outline.told(found, right, "Its table of verdicts") if found or not own else ()

    def faults(self, address: str, served: LexborNode, true: LexborNode) -> list[str]:
        """It takes hidden elements out of `served`."""
        found = [*self._said(address, served), *self._drawn(served)]
        found += self._verdicts(served, true) if "/evidence/items/" in address else ()
        return found + (list(self._owed(served)) if address.endswith(".html") else [])
