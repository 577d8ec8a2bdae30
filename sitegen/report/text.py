"""Words in which figures stay figures, so that each kind of output can print them in its own way."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from markupsafe import escape

from sitegen.report.ref import Ref

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


@dataclass
class Printed:
    """The figures and the caveats that one page has printed so far."""

    refs: set[Ref] = field(default_factory=set)
    caveats: set[str] = field(default_factory=set)


_printed: ContextVar[Printed | None] = ContextVar("printed", default=None)


@contextmanager
def recording() -> Iterator[Printed]:
    """Notes each figure and caveat that is turned into HTML within the block."""
    printed = Printed()
    token = _printed.set(printed)
    try:
        yield printed
    finally:
        _printed.reset(token)


def record(refs: Iterable[Ref] = (), caveats: Iterable[str] = ()) -> None:
    printed = _printed.get()
    if printed is not None:
        printed.refs.update(refs)
        printed.caveats.update(caveats)


class Text:
    __slots__ = ("parts",)

    def __init__(self, *parts: "Words") -> None:
        self.parts = parts

    def leaves(self) -> Iterator["str | Figure"]:
        for part in self.parts:
            if isinstance(part, str):
                yield part
            else:
                yield from part.leaves()

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def __html__(self) -> str:
        return "".join([str(escape(part)) if isinstance(part, str) else part.__html__() for part in self.parts])

    def __bool__(self) -> bool:
        return any(self.parts)


Words = Text | str
# What fills a sentence's blanks, by their names.
Blanks = dict[str, Words]


def exact(value: float) -> str:
    """A value with all the digits that its table holds."""
    if abs(value) < 1:
        return f"{value:.6g}"
    return f"{value:.6f}".rstrip("0").rstrip(".")


class Figure(Text):
    """A cell as it is printed. It carries the cell's name wherever it goes."""

    __slots__ = ("ref", "shown", "unit", "value")

    def __init__(self, ref: Ref, value: float, shown: str, unit: str = "") -> None:
        self.parts = (shown + unit,)
        self.ref = ref
        self.value = value
        self.shown = shown
        self.unit = unit

    def leaves(self) -> Iterator["Figure"]:
        yield self

    def printed_as(self, shown: str) -> "Figure":
        return Figure(self.ref, self.value, shown, self.unit)

    def __html__(self) -> str:
        if not self.ref.release:
            record(refs=(self.ref,))
        shown = self.shown.replace("<", "&lt;")
        return f'<data value="{exact(self.value)}" data-row="{self.ref}">{shown}</data>{self.unit}'


class Missing(Text):
    """Words that stand where a figure would."""

    __slots__ = ()

    def __html__(self) -> str:
        return f'<span class="missing">{super().__html__()}</span>'


class Code(Text):
    __slots__ = ()

    def __html__(self) -> str:
        return f"<code>{super().__html__()}</code>"


class Link(Text):
    __slots__ = ("href",)

    def __init__(self, href: str, *parts: Words) -> None:
        super().__init__(*parts)
        self.href = href

    def __html__(self) -> str:
        return f'<a href="{escape(self.href)}">{super().__html__()}</a>'


class Legend(Text):
    """Words that explain how a chart is drawn. `in_a_table` is what is left to say beside its bare figures."""

    __slots__ = ("in_a_table",)

    def __init__(self, words: Words, in_a_table: Words = "") -> None:
        super().__init__(words)
        self.in_a_table = in_a_table


def for_a_table(words: Words) -> Words:
    if isinstance(words, Legend):
        return words.in_a_table
    if type(words) is Text:
        return Text(*map(for_a_table, words.parts))
    return words


class Finding(Text):
    """A claim in words. `kind` says what is claimed, whatever the language, and `models` of whom."""

    __slots__ = ("kind", "models")

    def __init__(self, kind: str, models: Iterable[str], *sentences: Words | None) -> None:
        super().__init__(*joined(sentences).parts)
        self.kind = kind
        self.models = list(models)

    def __html__(self) -> str:
        return f'<span data-says="{self.kind}">{super().__html__()}</span>'


def joined(parts: Iterable[Words | None], between: str = " ") -> Text:
    """One after the other, without the blank ones."""
    pieces: list[Words] = []
    for part in parts:
        if part:
            pieces += [between, part]
    return Text(*pieces[1:])


def figures(words: Words) -> list[Figure]:
    if isinstance(words, str):
        return []
    return [leaf for leaf in words.leaves() if isinstance(leaf, Figure)]


def plain(words: object) -> str:
    """As one line of plain text."""
    return " ".join(str(words).split())


def isolated(name: str) -> str:
    """Keeps a name in Arabic or Hebrew from drawing the brackets and figures around it into its own direction."""
    if name.isascii() or not RIGHT_TO_LEFT.search(name):
        return name
    return f"\u2068{name}\u2069"
