"""Finds the figures in HTML and SVG.

Python's HTML parser is too slow for a full site. These patterns follow the same grammar, so that quotes, case and the
order of attributes hide nothing, and they step over everything else without leaving the regex engine. Every
repetition is possessive and may end at the end of the file, so no input takes more than linear time.
"""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

NAME = r"[^\s/>][^\s/>=]*+"
VALUE = r"""(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+"""
END = r"[\s/]*+(?:>|\Z)"
ATTRIBUTES = rf"(?:[\s/]*+{NAME}{VALUE})*+"
UNMARKED = rf"(?:[\s/]*+(?!data-(?:row|value|model)[\s/>=]){NAME}{VALUE})*+"
COMMENT = r"<!--(?:-?>|.*?(?:--!?>|\Z))|<[!?][^>]*+"
RAW_TEXT = "|".join(rf"<{tag}[\s/>].*?(?:</{tag}|\Z)" for tag in ("script", "style", "textarea"))
FLAGS = re.IGNORECASE | re.DOTALL | re.ASCII
ATTRIBUTE = re.compile(rf"""({NAME})(?:\s*=\s*(?:"([^"]*)|'([^']*)|([^\s>]*))["']?)?""", FLAGS)
# What sitegen itself writes, which needs no further parsing.
USUAL = re.compile(r' ((?:data-)?value)="([^"&]*)" data-row="([^"&]*)"')
BARE = re.compile(r"\s*+[+−-]?[0-9,]++\.[0-9]++[%†\s]*+")
VOID = ("img", "input", "br", "hr", "link", "meta", "col")
SVG_TAGS = ("g", "text", "tspan", "circle", "rect", "line", "path", "polyline", "polygon", "use", "svg")
DEEPEST = 512
LONGEST_TAG = 64


class Figure(NamedTuple):
    """`text` is None when the element holds markup. `models` are those of the elements around it."""

    tag: str
    row: str | None
    value: str | None
    text: str | None
    models: tuple[str, ...]
    # From the start of the outermost of those elements to the figure.
    lead: tuple[int, int]


@lru_cache(maxsize=256)
def _next_tag(watched: frozenset[str], bare: bool) -> re.Pattern[str]:
    """The next <data>, marked element, or start or end of an element in `watched`; or the end of the file."""
    wanted = [r"data[\s/>]", *(rf"/?{re.escape(name)}[\s/>]" for name in sorted(watched))]
    wanted += [rf"(?:b|strong|td)(?=[\s/>]){ATTRIBUTES}{END}{BARE.pattern}<"] if bare and watched else []
    other = rf"[^<]++|{COMMENT}|{RAW_TEXT}|<(?!{'|'.join(wanted)})/?[a-z][^\s/>]*+{UNMARKED}{END}|<(?!/?[a-z])"
    return re.compile(rf"(?:{other})*+(?:<(/?)([^\s/>]++)({ATTRIBUTES})({END})([^<]*+)|\Z)", FLAGS)


def _attributes(text: str) -> dict[str, str]:
    """The first of two with one name wins, as in a browser."""
    if usual := USUAL.fullmatch(text):
        return {usual[1]: usual[2], "data-row": usual[3]}
    pairs = reversed(ATTRIBUTE.findall(text))
    return {name.lower(): html.unescape("".join(values)) for name, *values in pairs}


def _text(page: str, match: re.Match[str], tag: str) -> str | None:
    """A digit just outside the element reads as part of the figure, so it counts as part."""
    end = match.end()
    if page[end : end + len(tag) + 2].lower() != f"</{tag}":
        return None
    start, stop = match.start(1) - 1, page.find(">", end, end + 200) + 1
    before, after = page[start - 1 : start], page[stop : stop + 1]
    return (before if before.isdigit() else "") + html.unescape(match[5]) + (after if after.isdigit() else "")


class _Around:
    """The open elements that name a model, and those of the same tags within them, which name none."""

    def __init__(self) -> None:
        self.stack: list[tuple[str, str | None]] = []
        self.models: tuple[str, ...] = ()
        self.tags, self.start = frozenset[str](), 0

    def open(self, tag: str, model: str | None, at: int) -> None:
        if len(self.stack) > DEEPEST or len(tag) > LONGEST_TAG:
            raise ValueError("its elements are nested too deeply, or have no known name")
        self.start = self.start if self.stack else at
        self.stack.append((tag, model))
        self._update()

    def close(self, tag: str) -> None:
        while tag in self.tags and self.stack.pop()[0] != tag:
            pass
        self._update()

    def _update(self) -> None:
        self.models = tuple(model for _, model in self.stack if model is not None)
        self.tags = frozenset(tag for tag, _ in self.stack)


def figures(page: str, *, bare: bool = False) -> Iterator[Figure]:
    """With `bare`, a number that stands alone in bold or in a cell, under a model, is a figure that names no row."""
    around, position = _Around(), 0
    while (match := _next_tag(around.tags, bare).match(page, position)) and match[2]:
        position, tag = match.end(), match[2].lower()
        if match[1]:
            around.close(tag)
            continue
        given = _attributes(match[3])
        # Only SVG closes an element with "/>"; HTML ignores the slash.
        empty = tag in VOID or (match[4].endswith("/>") and tag in SVG_TAGS)
        if ("data-model" in given or tag in around.tags) and not empty:
            around.open(tag, given.get("data-model"), match.start(1))
        if tag == "data" or "data-row" in given or "data-value" in given or (bare and BARE.fullmatch(match[5])):
            value, lead = given.get("value" if tag == "data" else "data-value"), (around.start, match.start(1))
            yield Figure(tag, given.get("data-row"), value, _text(page, match, tag), around.models, lead)
