"""Says in words how a file differs from the one that it should be."""

import difflib
import re
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sitegen.verify.copy import PAGES

INLINE = {"a", "abbr", "b", "code", "data", "em", "i", "span", "strong", "sub", "sup", "time", "tspan"}
# A row reads as one line.
CELLS = {"td", "th", "small", "br"}
EDGES = dict.fromkeys(INLINE, "") | dict.fromkeys(CELLS, " ")
UNREAD = {"script", "style", "template"}
MOST_DIFFERENCES = 3
# In characters: how much is quoted before a difference, and in all.
AROUND = 40
LONGEST = 240
# Past this many lines that differ, matching them up would take too long.
MOST_MATCHED = 2_000


def parse(data: bytes) -> LexborNode:
    root = LexborHTMLParser(data.decode(errors="replace")).root
    assert root is not None
    return root


def lines(root: LexborNode) -> list[str]:
    """The text of each paragraph, heading, row or label."""
    pieces: list[str] = []
    waiting: list[LexborNode | str] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.is_text_node:
            pieces.append(node.text_content or "")
        elif node.is_element_node and node.tag not in UNREAD:
            edge = EDGES.get(node.tag or "", "\0")
            waiting += [edge, *reversed(list(node.iter(include_text=True))), edge]
    return [" ".join(line.split()) for line in "".join(pieces).split("\0") if line.strip()]


def _first_difference(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _runs(found: list[str], true: list[str]) -> Iterator[tuple[str, str]]:
    start = _first_difference(found, true)
    found = found[start:][:MOST_MATCHED]
    true = true[start:][:MOST_MATCHED]
    for change, a, b, c, d in difflib.SequenceMatcher(None, found, true).get_opcodes():
        if change != "equal":
            yield " ".join(found[a:b]), " ".join(true[c:d])


def _excerpts(found: str, true: str) -> Iterator[str]:
    """Each from a little before the place where they part."""
    parting = _first_difference(found, true)
    start = found.rfind(" ", 0, max(parting - AROUND, 0)) + 1
    start = start if parting - start < LONGEST // 2 else parting - AROUND
    for text in (found, true):
        yield f"“{'…' * bool(start)}{text[start : start + LONGEST]}{'…' * (len(text) > start + LONGEST)}”"


def told(found: list[str], true: list[str], subject: str = "It", verb: str = "say") -> list[str]:
    sentences = []
    for (one, other), _ in zip(_runs(found, true), range(MOST_DIFFERENCES), strict=False):
        served, right = _excerpts(one, other)
        if one and other:
            sentences.append(f"{subject} {verb}s {served}, but should {verb} {right}.")
        else:
            sentences.append(f"{subject} adds {served}." if one else f"{subject} leaves out {right}.")
    return sentences


def described(address: str, found: bytes, true: bytes) -> list[str]:
    """Of two files that differ. What a reader would see comes first; only failing that, the markup."""
    texts = [data.decode(errors="replace") for data in (found, true)]
    if address.lower().endswith(PAGES):
        tags = [re.split(r"(?=<)", text) for text in texts]
        said = told(lines(parse(found)), lines(parse(true))) or told(tags[0], tags[1], "Its markup", "read")
    else:
        said = [] if "\0" in texts[1] else told(texts[0].split("\n"), texts[1].split("\n"))
    return said or ["It is not the file that sitegen makes from this data."]
