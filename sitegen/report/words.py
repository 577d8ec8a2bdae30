"""Sentences, lists and dates in the site's language.

Every word that a reader sees is written where it is used, as a whole sentence: `_("{model} is ahead.", model=name)`.
In a message, `{name}` is a blank, `[some words](name)` is a link to the address in a blank, and backticks mark code.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Literal

from babel.dates import format_date, format_skeleton

from sitegen.config.fields import first_day
from sitegen.report.catalogue import ENGLISH, Language
from sitegen.report.text import Code, Link, Text, Words, isolated, joined

PIECE = re.compile(r"\{(\w+)\}|\[([^\[\]]+)\]\((\w+)\)|`([^`]+)`")
_language: ContextVar[Language] = ContextVar("language", default=ENGLISH)
language = _language.get


@contextmanager
def speaking(chosen: Language) -> Iterator[None]:
    token = _language.set(chosen)
    try:
        yield
    finally:
        _language.reset(token)


@lru_cache(maxsize=4096)
def _pieces(message: str) -> list[str]:
    return PIECE.split(message)


def fill(message: str, blanks: Mapping[str, Words]) -> Text:
    pieces = _pieces(message)
    parts: list[Words] = [pieces[0]]
    for at in range(1, len(pieces), 5):
        blank, link_text, link_blank, code, following = pieces[at : at + 5]
        if blank:
            value = blanks[blank]
            # A name such as "Fernhill, Inc." brings the sentence's full stop with it.
            if following.startswith(".") and str(value).endswith("."):
                following = following[1:]
            parts.append(isolated(value) if isinstance(value, str) else value)
        elif code:
            parts.append(Code(code))
        else:
            parts.append(Link(str(blanks[link_blank]), fill(link_text, blanks)))
        parts.append(following)
    return Text(*parts)


def gettext(message: str) -> str:
    """For a message with no blanks, or one whose blanks a script fills."""
    return language().translations.gettext(message)


def _(message: str, /, **blanks: Words) -> Text:
    return fill(gettext(message), blanks)


def ngettext(singular: str, plural: str, count: float, /, **blanks: Words) -> Text:
    return fill(language().translations.ngettext(singular, plural, round(count)), blanks)


def N_(message: str) -> str:
    """Marks a message for the catalogue where it is declared. It is translated where it is used."""
    return message


def known_name(name: str) -> str:
    """The translation of a name that a preset or a table gives, such as an axis. Any other stays as it is."""
    return language().translations.pgettext("name", name) if name else name


def series(parts: Iterable[Words], most: int = 6, style: Literal["standard", "or"] = "standard") -> Text:
    """A, B and C; past `most`, the first few and "others"."""
    listed = [isolated(part) if isinstance(part, str) else part for part in parts]
    if len(listed) > most:
        listed = [*listed[: most - 1], gettext("others")]
    patterns: Mapping[str, str] = language().locale.list_patterns[style]
    start = joined(listed[:-1], patterns["middle"].format("", ""))
    return joined([start, *listed[-1:]], patterns["end"].format("", ""))


def date(iso: str | None, *, brief: bool = False) -> str:
    """A year, a month or a day."""
    if not iso:
        return gettext("not stated")
    if len(iso) == len("2026"):
        return iso
    if len(iso) == len("2026-03"):
        return format_skeleton("yMMM" if brief else "yMMMM", first_day(iso), locale=language().locale)
    return format_date(first_day(iso), "long", language().locale)


def quoted(words: Words) -> Text:
    return _("“{words}”", words=words)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_sentence(name: str) -> str:
    """A name without its opening capital, unless that belongs to an abbreviation or to a German noun."""
    if name[1:2].islower() and language().locale.language != "de":
        return name[:1].lower() + name[1:]
    return name


def humane(name: str) -> str:
    """An id as words. One that starts like a code, such as phq9, keeps its letters."""
    text = name.replace("_", " ")
    if re.fullmatch(r"[a-z]+(-[a-z]+){2,}", text):
        text = text.replace("-", " ")
    return text if re.match(r"[a-z]+-?[0-9]", text) else capital(text)
