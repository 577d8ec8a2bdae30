"""The text of one cell: tidying it, matching it loosely, and reaching into JSON."""

import ast
import datetime
import json
import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from sitegen import limits

ABSENT: Any = object()
# What an East Asian keyboard types for ASCII. Full NFKC would also turn 10² into 102.
FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
# Stands for a value that was to be found inside a cell whose text is not JSON.
UNREADABLE = "\x00unreadable\x00"
MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"))
FENCE = re.compile(r"```(?:json|python)?(.*)```", re.DOTALL | re.IGNORECASE)
# Picks from a list the records in which a field has a value: [name=safety].
CHOICE = re.compile(r"\[([^][=]+)=([^][]*)\]\.?")
INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"


def tidy(text: str) -> str:
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", text.strip().strip(INVISIBLE).strip().replace("\xa0", " "))


def text_of(value: Any) -> str:
    """A whole number loses its ".0", since workbooks and data frames turn the id 1 into 1.0."""
    if isinstance(value, str):
        return tidy(value)
    if value is None or value is ABSENT:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return tidy(value.decode())
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """What is left when letter case, a final full stop and the way words are joined do not count."""
    plain = tidy(text).translate(FULL_WIDTH).casefold()
    return re.sub(r"[\s_]+|(?<=[^\W\d])-(?=[^\W\d])", " ", re.sub(r"(?<=\w)\.$", "", plain))


def matcher(meanings: dict[str, str]) -> Callable[[str], str | None]:
    """Looks a spelling up exactly, then loosely."""
    loose = {fold(spelling): meaning for spelling, meaning in reversed(meanings.items())}
    return lambda text: meanings[text] if text in meanings else loose.get(fold(text))


def among(names: Iterable[str]) -> Callable[[str], str | None]:
    return matcher({name: name for name in names})


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")


def values_entry(column: str, theirs: str, ours: str) -> str:
    """What to write in a source so that a value is read as another."""
    return f"values: {{{column}: {{{json.dumps(theirs[:200], ensure_ascii=False)}: {ours}}}}}"


def parsed(text: str) -> Any:
    """The list or object that a cell holds, as JSON or as pandas prints one; otherwise the text itself."""
    fenced = FENCE.fullmatch(text)
    if fenced and "```" not in fenced[1]:
        inner = parsed(fenced[1].strip())
        return text if isinstance(inner, str) else inner
    if not text.startswith(("[", "{")):
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text) if len(text) < 100_000 else text
        json.dumps(value)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return text
    return value


def embedded(text: str) -> Any:
    """As `parsed`, and also one object amid a judge's prose, or in curly quotes. Broken JSON is never mended."""
    value = parsed(text.strip())
    if not isinstance(value, str):
        return value
    inner = text[text.find("{") : text.rfind("}") + 1] if "{" in text else ""
    spellings = (inner, inner.replace("“", '"').replace("”", '"')) if inner else ()
    return next((found for found in map(parsed, spellings) if isinstance(found, dict)), text)


def routes(keys: Iterable[str], name: str) -> list[tuple[str, str]]:
    """The keys that could lead to a dotted name, best first, each with what is left of the name.

    A key may hold dots of its own, so every split is tried.
    """
    splits = [(name, ""), *((name[: dot.start()], name[dot.end() :]) for dot in re.finditer(r"\.(?=.)|(?=\[)", name))]
    keys = list(keys)
    found = []
    for head, rest in splits:
        matches = [key for key in keys if key == head] or [key for key in keys if fold(key) == fold(head)]
        found += [(key, rest) for key in matches]
    return found


def dig(value: Any, name: str) -> Any:
    """The value under a dotted name, or ABSENT. In a list, a number picks one entry and a name is taken from each."""
    if not name:
        return value
    value = embedded(value) if isinstance(value, str) else value
    if isinstance(value, dict):
        if name in value:
            return value[name]
        found = (dig(value[key], rest) for key, rest in routes(map(str, value), name) if key in value)
        return next((inner for inner in found if inner is not ABSENT), ABSENT)
    if not isinstance(value, list):
        return ABSENT
    choice = CHOICE.match(name)
    if choice:
        kept = [entry for entry in value if fold(text_of(dig(entry, choice[1]))) == fold(choice[2])]
        rest = name[choice.end() :]
        return dig(kept[0] if len(kept) == 1 and not CHOICE.match(rest) else kept, rest) if kept else ABSENT
    head, _, rest = name.partition(".")
    if re.fullmatch(r"-?[0-9]{1,9}", head):
        return dig(value[int(head)], rest) if -len(value) <= int(head) < len(value) else ABSENT
    each = [dig(entry, name) for entry in value]
    return ABSENT if all(entry is ABSENT for entry in each) else [None if e is ABSENT else e for e in each]


def within(cell: Any, name: str) -> Any:
    """As `dig`, but UNREADABLE where the cell holds words in place of JSON."""
    value = embedded(cell) if name and isinstance(cell, str) else cell
    if name and isinstance(value, str):
        return ABSENT if tidy(value).casefold() in MISSING else UNREADABLE
    return dig(value, name)


def dotted_names(record: dict[str, Any], depth: int = 0) -> Iterator[str]:
    for name, value in record.items():
        if isinstance(value, dict) and value and depth < limits.NESTING:
            yield from (f"{name}.{inner}" for inner in dotted_names(value, depth + 1))
        else:
            yield name
