"""What `sitegen add` cannot know, it asks. Where nobody can answer, the draft gets a "?" and the suggestion."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sitegen.config.fields import first_day
from sitegen.readers.cells import among

Value = TypeVar("Value")
NONE = "none"


@dataclass(frozen=True)
class Question:
    """`text` may be written into benchmark.yml. `seen` and `choices` show a file's values, and only at a terminal."""

    text: str
    # Raises ValueError, with a hint, for a reply that is no answer.
    parse: Callable[[str], Any]
    suggestion: str | None = None
    # Each with a description. They may be given by their numbers.
    choices: Mapping[str, str] = field(default_factory=dict)
    seen: str = ""


@dataclass(frozen=True)
class Open:
    """A value of a draft that still awaits its answer. The suggestion is None if there is none."""

    question: str
    suggestion: Any


@dataclass(frozen=True)
class Answer(Generic[Value]):
    """While a question is open, `value` is its suggestion, so that the rest can be drafted."""

    value: Value
    open_question: str = ""
    has_suggestion: bool = True

    def written(self, form: Any) -> Any:
        """`form` is what the value comes to in benchmark.yml."""
        if not self.open_question:
            return form
        return Open(self.open_question, form if self.has_suggestion else None)


def _one_of(choices: Iterable[str]) -> Callable[[str], str]:
    names = list(choices)

    def parse(reply: str) -> str:
        reply = reply.strip()
        if reply.isdecimal() and 1 <= int(reply) <= len(names):
            return names[int(reply) - 1]
        named = among(names)(reply)
        if named is None:
            raise ValueError(f"Give a number from 1 to {len(names)}, or a name from the list.")
        return named

    return parse


def _some_of(choices: Iterable[str], *, may_be_empty: bool) -> Callable[[str], list[str]]:
    names = list(choices)

    def parse(reply: str) -> list[str]:
        if may_be_empty and reply.strip().casefold() in (NONE, "0"):
            return []
        if reply.strip().casefold() == "all":
            return names
        parts = reply.split() if re.fullmatch(r"[0-9 ]+", reply) else reply.split(",")
        picked = {_one_of(names)(part) for part in ([reply] if reply in names and not reply.isdecimal() else parts)}
        return [name for name in names if name in picked]

    return parse


def _yes_or_no(reply: str) -> bool:
    if reply.strip().casefold() not in ("y", "yes", "n", "no"):
        raise ValueError("Answer yes or no.")
    return reply.strip().casefold().startswith("y")


def _number(reply: str) -> float:
    try:
        number = float(reply.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError("Give a number, such as 1 or -3.")
    return number


def _range(reply: str) -> list[float]:
    ends = re.fullmatch(r"\[? *(-?[0-9.]+) *(?:to|-|–|,| ) *(-?[0-9.]+) *\]?", reply.strip())
    if not ends or _number(ends[1]) >= _number(ends[2]):
        raise ValueError("Give the lowest and then the highest, such as 1 to 5.")
    return [_number(ends[1]), _number(ends[2])]


def _date(reply: str) -> str:
    try:
        return first_day(reply).isoformat()[: len(reply)]
    except ValueError:
        raise ValueError("Write it like 2026-03 or 2026-03-14.") from None


class Interview:
    """`prompt` puts a question to a person, and gives None if they take the suggestion. `yes` takes them all."""

    def __init__(self, prompt: Callable[[Question], Any] | None = None, *, yes: bool = False) -> None:
        self.prompt = prompt
        self.yes = yes
        # The suggestions that were taken unasked, by their questions.
        self.assumed: dict[str, str] = {}
        self._replies: dict[tuple[str, ...], Any] = {}

    @property
    def is_conversation(self) -> bool:
        return self.prompt is not None and not self.yes

    def _ask(self, question: Question, suggested: Value) -> Answer[Value]:
        if self.yes and question.suggestion is not None:
            self.assumed[question.text] = question.suggestion
            return Answer(suggested)
        if self.prompt is None:
            return Answer(suggested, question.text, question.suggestion is not None)
        key = (question.text, *question.choices)
        if key not in self._replies:
            self._replies[key] = self.prompt(question)
        return Answer(suggested if self._replies[key] is None else self._replies[key])

    def choose(self, text: str, choices: Mapping[str, str], suggested: str, seen: str = "") -> Answer[str]:
        """One of the choices. A blank suggestion is none."""
        return self._ask(Question(text, _one_of(choices), suggested or None, choices, seen), suggested)

    def pick(
        self, text: str, choices: Mapping[str, str], suggested: list[str], *, may_be_empty: bool = False
    ) -> Answer[list[str]]:
        """Any number of the choices."""
        shown = ", ".join(suggested) or (NONE if may_be_empty else None)
        hint = "Give one or several, with commas between" + (f", or '{NONE}'." if may_be_empty else ".")
        return self._ask(Question(text, _some_of(choices, may_be_empty=may_be_empty), shown, choices, hint), suggested)

    def confirm(self, text: str, suggested: bool, seen: str = "") -> Answer[bool]:
        return self._ask(Question(text, _yes_or_no, "yes" if suggested else "no", seen=seen), suggested)

    def name(self, text: str, suggested: str, seen: str = "") -> Answer[str]:
        return self._ask(Question(text, str.strip, suggested or None, seen=seen), suggested)

    def date(self, text: str, stated: str) -> Answer[str]:
        """Asked only if no date is `stated`."""
        return Answer(stated) if stated else self._ask(Question(text, _date), "")

    def number(self, text: str, seen: str) -> Answer[float]:
        return self._ask(Question(text, _number, seen=seen), math.nan)

    def range(self, text: str, suggested: list[float], seen: str) -> Answer[list[float]]:
        return self._ask(Question(text, _range, "{:g} to {:g}".format(*suggested), seen=seen), suggested)


def open_values(values: Any) -> list[Open]:
    if isinstance(values, Open):
        return [values, *open_values(values.suggestion)]
    if isinstance(values, dict):
        values = list(values.values())
    return [found for value in values for found in open_values(value)] if isinstance(values, list) else []


def as_suggested(values: Any) -> Any:
    """The values that a draft would have if every suggestion were taken."""
    if isinstance(values, Open):
        return as_suggested(values.suggestion)
    if isinstance(values, dict):
        return {key: as_suggested(value) for key, value in values.items()}
    return [as_suggested(value) for value in values] if isinstance(values, list) else values
