"""Problems in a user's input: where each is, its cause and its fix."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

SHOWN_PER_KIND = 5


@dataclass(frozen=True)
class Problem:
    """`row` is numbered as the user's editor numbers it. Problems of one `kind` are grouped and capped together."""

    kind: str
    cause: str
    fix: str
    file: str = ""
    row: int | None = None
    sheet: str = ""
    warning: bool = False
    # How many places share this cause, the named one included.
    count: int = 1

    def __str__(self) -> str:
        unit = "line" if self.file.endswith((".yml", ".md")) else "row"
        parts = [self.file, self.sheet and f"sheet {self.sheet}", f"{unit} {self.row}" if self.row else ""]
        place = ", ".join(part for part in parts if part)
        others = f" (and {self.count - 1:,} more like it)" if self.count > 1 else ""
        level = "warning" if self.warning else "error"
        return printable(f"{level}: {place + others + ': ' if place else ''}{self.cause}\n  fix: {self.fix}")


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


def suggest(given: str, known: Iterable[str]) -> str:
    """A "did you mean" when one of `known` is close to `given`, otherwise the choices."""
    choices = {choice.casefold(): choice for choice in known}
    if close := difflib.get_close_matches(given.casefold()[:200], choices, n=1):
        return f"Did you mean {choices[close[0]]!r}?"
    listed = ", ".join(list(choices.values())[:12]) + (", ..." if len(choices) > 12 else "")
    return f"The choices are: {listed}." if choices else ""
