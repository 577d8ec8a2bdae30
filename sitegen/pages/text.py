"""Small pieces of English."""

import re
from collections.abc import Iterable

from markupsafe import Markup, escape

from sitegen.charts.figures import Row

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def say(pattern: str, *parts: object) -> Markup:
    """A sentence in which figures stay figures and everything else is escaped."""
    return Markup(pattern).format(*parts)


def plain(html: Markup | str) -> str:
    return escape(html).striptags()


def sentences(*parts: Markup | str) -> Markup:
    """One after the other, without the blank ones."""
    return Markup(" ").join(filter(None, parts))


def series(parts: Iterable[Markup | str], most: int = 6, word: str = "and") -> Markup:
    """A, B and C; past `most`, the first few and "others"."""
    listed = [escape(part) for part in parts]
    if len(listed) > most:
        listed = [*listed[: most - 1], Markup("others")]
    return Markup(f" {word} ").join(filter(None, [Markup(", ").join(listed[:-1]), *listed[-1:]]))


def date(iso: str | None) -> str:
    """2026, March 2026 or 14 March 2026, in any locale."""
    if not iso:
        return "not stated"
    year, *rest = iso.split("-")
    return " ".join([*(str(int(day)) for day in rest[1:]), *(MONTHS[int(month) - 1] for month in rest[:1]), year])


def humane(name: str) -> str:
    """An id as words. One that starts like a code, such as phq9, keeps its letters."""
    text = name.replace("_", " ")
    if re.fullmatch(r"[a-z]+(-[a-z]+){2,}", text):
        text = text.replace("-", " ")
    return text if re.match(r"[a-z]+-?[0-9]", text) else text[:1].upper() + text[1:]


def within_sentence(name: str) -> str:
    """Without its opening capital, unless that belongs to an abbreviation."""
    return name[:1].lower() + name[1:] if name[1:2].islower() else name


def plural(count: int | None, noun: str) -> str:
    return noun if count == 1 else noun + "s"


def counted(row: Row, column: str, noun: str) -> Markup:
    """A count as a figure, with its noun."""
    return say("{} {}", row.fig(column), plural(row[column], noun))
