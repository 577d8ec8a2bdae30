"""Compares what a copy serves with what sitegen makes from its data, and accounts for every file."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from sitegen.readers.paths import LICENCE
from sitegen.record import manifest
from sitegen.site import manifests
from sitegen.site.edition_file import Inputs
from sitegen.verify import leeway, outline, pieces, quoted
from sitegen.verify.copy import Copy, reading
from sitegen.verify.leeway import Depth, Leeway
from sitegen.verify.pieces import Pieces
from sitegen.verify.remake import Remade
from sitegen.verify.report import Report, counted

DIFFERS = "page differs"
# They can change what any page shows.
ACTIVE = (".css", ".js", ".mjs")
WHOLE_PAGES = (".html", ".htm", ".xhtml")
NAMED, MOST_CAVEATS = 3, 10
CHECKED = {
    Depth.FRAME: "What stands around each page's content was not checked.",
    Depth.LAYOUT: "Only their marked figures, statements, caveats, marks and verdicts were checked.",
    Depth.WORDING: "Only their hashes and their marked figures were checked.",
}


def _markup(node: LexborNode | None) -> list[str]:
    return (node.html or "").replace("<", " <").split() if node else []


def _differences(address: str, served: LexborNode | None, true: LexborNode) -> list[str]:
    return outline.differences(address, ((served and served.html) or "").encode(), (true.html or "").encode())


def listed(addresses: list[str]) -> str:
    rest = len(addresses) - NAMED
    return ", ".join(addresses[:NAMED]) + f" and {counted(rest, 'more file')}" * (rest > 0)


class Comparison:
    def __init__(self, copy: Copy, given: Inputs, remade: Remade, report: Report) -> None:
        self.copy, self.given, self.remade, self.report = copy, given, remade, report
        self.leeways, self.pieces = list(leeway.of(copy.manifest, given, remade)), Pieces(remade, given.templates)
        # By cause, the files that differ and may. By line of text that sitegen does not write, the files that have it.
        self.excused, self.added = defaultdict[tuple[str, Depth], list[str]](list), defaultdict[str, list[str]](list)
        # By the words of a caveat, the pages that lack it where another sitegen may be why.
        self.lacking = defaultdict[str, list[str]](list)
        self.quoting = {
            id
            for id, board in remade.site.boards.items()
            if (shown := board.config.evidence).criteria or shown.reasons or shown.transcripts
        }

    def _excuse(self, address: str) -> Leeway | None:
        reaching = [one for one in self.leeways if one.reaches(address)]
        # No layout takes a file away.
        reaching = [one for one in reaching if address in self.copy.digests or one.depth is Depth.WORDING]
        if not reaching:
            return None
        deepest = max(one.depth for one in reaching)
        causes = ", ".join(dict.fromkeys(one.cause for one in reaching if one.depth == deepest))
        self.excused[causes, deepest].append(self.copy.shown(address))
        return Leeway(causes, deepest, address.__eq__)

    def _page(self, address: str) -> Iterator[str]:
        served, true = outline.parse(self.copy.read(address)), outline.parse(self.remade.files[address])
        if "/evidence/items/" in address and address.split("/")[1] in self.quoting:
            yield from quoted.misattributed(served, true)
            quoted.remove(served)
            if _markup(served) == _markup(true):
                self.report.remade.add(self.copy.shown(address))
                return
        if not (excuse := self._excuse(address)):
            yield from _differences(address, served, true)
            return
        inner, right = served.css_first("#content"), true.css_first("#content")
        if excuse.depth is Depth.FRAME and right and _markup(inner) != _markup(right):
            yield from _differences(address, inner, right)
        ours = set(outline.lines(true))
        for line in dict.fromkeys(outline.lines(served)):
            self.added[line] += [] if line in ours else [self.copy.shown(address)]
        if excuse.depth is Depth.LAYOUT or (excuse.depth is Depth.FRAME and not right):
            yield from self.pieces.faults(address, served, true)
        elif excuse.depth is Depth.WORDING:
            for text in pieces.lost_caveats(served, true):
                self.lacking[text].append(self.copy.shown(address))

    def _faults(self, address: str) -> Iterator[str]:
        """Of a file that is not, byte for byte, the one that was made again."""
        served, true = address in self.copy.digests, self.remade.files.get(address)
        if served and true is not None and address.endswith(outline.MARKUP):
            yield from self._page(address)
        elif self._excuse(address):
            return
        elif not served:
            yield "sitegen makes this file from the data, but the site does not ship it."
        elif true is not None:
            yield from outline.differences(address, self.copy.read(address), true)
        elif address in self.remade.pictures:
            yield "It is not the one that sitegen draws from this data."
        else:
            yield "sitegen makes no such file, and it is not listed among the publisher's own."

    def _is_same(self, address: str) -> bool:
        drawn, true = self.remade.pictures.get(address), self.remade.files.get(address)
        if address == manifests.DESCRIPTOR and true:
            return bool(json.loads(self.copy.read(address)) == json.loads(true))
        digest = drawn if true is None else manifest.digest(true)
        return digest is not None and digest == self.copy.digests.get(address)

    def run(self, elsewhere: set[str]) -> None:
        """`elsewhere` are the files that are checked in another way."""
        copy, remade, report = self.copy, self.remade, self.report
        own = {name for name, text in self.given.content.items() if text is None}
        skipped = {
            *own,
            *copy.withdrawn,
            *(a for a, drawn in remade.pictures.items() if not drawn and a in copy.digests),
        }
        every = {*remade.files, *remade.pictures, *(copy.digests.keys() - elsewhere)}
        for address in sorted(every - skipped):
            with reading(shown := copy.shown(address), report):
                if self._is_same(address):
                    report.remade.add(shown)
                    continue
                for cause in self._faults(address):
                    report.fail(DIFFERS, shown, cause)
        self._account(own)

    def _account(self, own: set[str]) -> None:
        report, given, prefix = self.report, self.given, self.copy.prefix
        for (cause, depth), files in self.excused.items():
            report.gap(
                f"Made with {cause}, and not as this sitegen makes them: {listed(files)}. {CHECKED[depth]}", files
            )
        for text, files in islice(self.lacking.items(), MOST_CAVEATS):
            report.gap(f"A caveat that this sitegen gives is missing from {listed(files)}: “{text:.300}”", files)
        if rest := sorted({file for files in list(self.lacking.values())[MOST_CAVEATS:] for file in files}):
            report.gap(f"Further caveats are missing from {listed(rest)}.", rest)
        if active := sorted(self.copy.shown(name) for name in own if name.lower().endswith(ACTIVE)):
            report.gap(
                f"The publisher's own styles or scripts can change what any page shows: {listed(active)}.", active
            )
        if pages := sorted(self.copy.shown(name) for name in own if name.lower().endswith(WHOLE_PAGES)):
            report.gap(f"Pages that are wholly the publisher's own: {listed(pages)}. {CHECKED[Depth.WORDING]}", pages)
        report.own += [f"{listed(files)}: “{line:.300}”" for line, files in self.added.items() if files]
        report.own += [f"{prefix}{name}, a file" for name in sorted(own)]
        written = [f"the words of {name}" for name, text in given.content.items() if text]
        written += [f"the notes on {id}" for id, one in given.benchmarks.items() if one.notes]
        report.own += written
        report.own += [self.copy.shown(a) for a in self.copy.digests if LICENCE.fullmatch(a.split("/", 2)[-1])]
        report.own += [f"what the evidence pages of {id} quote" for id in sorted(self.quoting) if not prefix]
