"""Problems in a user's input: where each is, its cause and its fix."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

SHOWN_PER_KIND = 5


@dataclass(frozen=True)
class Problem:
    """An error, a warning or a stop. Problems of one `kind` are grouped, and only the first few are printed.

    An error must be mended. A warning is for what harms no reader. A stop is for data that would mislead readers if it
    were wrong, but may be right: it is gathered with the warnings, and becomes an error unless `accept` quotes it.
    """

    kind: str
    cause: str
    fix: str
    file: str = ""
    # As the user's editor numbers it.
    row: int | None = None
    sheet: str = ""
    warning: bool = False
    # How many places share this cause, the named one included.
    count: int = 1
    stop: bool = False

    def __post_init__(self) -> None:
        if self.stop:
            object.__setattr__(self, "warning", True)

    def as_error(self, quote: str = "") -> "Problem":
        """The error that a stop becomes. `quote` is the text that `accept` needs, if that is more than the cause."""
        quoted = (quote or self.cause).replace("'", "''")
        entry = f"accept: [{{warning: '{quoted}', reason: WHY}}]"
        fix = f"{self.fix}\n  or, if the data is right, publish your reason in benchmark.yml: {entry}"
        return replace(self, fix=fix, warning=False, stop=False)

    @property
    def place(self) -> str:
        parts = [self.file] if self.file else []
        if self.sheet:
            parts.append(f"sheet {self.sheet}")
        if self.row:
            unit = "line" if self.file.endswith((".yml", ".md")) else "row"
            parts.append(f"{unit} {self.row}")
        return ", ".join(parts)

    def __str__(self) -> str:
        level = "warning" if self.warning else "error"
        place = self.place
        if place and self.count > 1:
            place += f" (and {self.count - 1:,} more like it)"
        heading = f"{level}: {place}" if place else level
        return printable(f"{heading}: {self.cause}\n  fix: {self.fix}")


class InputError(Exception):
    """Bad input. `problems` holds everything that was found, warnings included."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(describe(problems))
        self.problems = problems


class Problems:
    """Collects problems, so that one pass can report them all."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, *problems: Problem) -> None:
        self.found.extend(problems)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.found if not problem.warning]

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Record an InputError from the block and carry on after it."""
        try:
            yield
        except InputError as error:
            self.add(*error.problems)

    def stop_on_errors(self, *, strict: bool = False) -> None:
        if self.errors or (strict and self.found):
            raise InputError(*self.found)


def describe(problems: Iterable[Problem]) -> str:
    """Errors, then warnings, grouped by kind, with the first few of each kind spelt out."""
    groups: dict[tuple[bool, str], list[Problem]] = {}
    for problem in sorted(dict.fromkeys(problems), key=lambda problem: problem.warning):
        groups.setdefault((problem.warning, problem.kind), []).append(problem)
    lines: list[str] = []
    for (_, kind), group in groups.items():
        lines.extend(str(problem) for problem in group[:SHOWN_PER_KIND])
        if len(group) > SHOWN_PER_KIND:
            lines.append(f"... and {len(group) - SHOWN_PER_KIND:,} more of this kind ({kind})")
    return "\n".join(lines)


def printable(text: str) -> str:
    """Text from a stranger's file must not drive the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def counted(number: int, one: str, several: str = "") -> str:
    return f"{number:,} {one if number == 1 else several or one + 's'}"


def listed(names: Iterable[str], most: int = 12) -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    shown = ", ".join(names[:most])
    if len(names) > most:
        return f"{shown} and {len(names) - most:,} more"
    return shown


def suggest(given: str, known: Iterable[str]) -> str:
    """A "did you mean" when one of `known` is close to `given`, otherwise the choices."""
    choices = {choice.casefold(): choice for choice in known}
    if not choices:
        return ""
    close = difflib.get_close_matches(given.casefold()[:200], choices, n=1)
    if close:
        return f"Did you mean {choices[close[0]]!r}?"
    return f"The choices are: {listed(choices.values())}."
