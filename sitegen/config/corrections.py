"""results/corrections.yml: why released figures changed, and which released files were taken down."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Self

from pydantic import Field, field_validator, model_validator

from sitegen import limits
from sitegen.config import yamlfile
from sitegen.config.fields import Day, Name, Names, Number, Strict, Text, refuse
from sitegen.config.files import read_text
from sitegen.errors import InputError, Problem

FILE = "corrections.yml"
COLUMNS = (
    *("model", "measure", "axis", "slice", "level", "label"),
    *("old", "old_low", "old_high", "new", "new_low", "new_high"),
)
LABEL = COLUMNS.index("label")
NUMBER = re.compile(r"(-?\d{1,20}(\.\d+)?(e-?\d{1,2})?)?", re.ASCII)


def _rows(text: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text)))
    except csv.Error:
        return []


class Terms(Strict):
    """What a requirement asks, without the reason for it."""

    measure: Name
    axis: Name | None = None
    label: Name | None = None
    where: dict[Name, Name] = {}
    at_most: Number | None = None
    at_least: Number | None = None


class ChangedRequirement(Strict):
    old: Terms
    new: Terms | None = None
    """Absent for a requirement that was dropped."""


class Correction(Strict):
    date: Day
    release: Name
    """The release whose figures or files were wrong."""
    reason: Text = Field(min_length=1)
    benchmark: Name | None = None
    models: Names = []
    """Narrows the correction to these models."""
    withdraw: Names = []
    """Files or folders of that release to take down after a leak, or `rows`. Their hashes stay on record."""
    changes: str | None = None
    """The old and new values that the entry explains, as CSV. `sitegen correct` writes them."""
    rules: int | None = None
    """The version of the scoring rules behind the new values. `sitegen correct` writes it."""
    requirements: dict[Name, ChangedRequirement] = {}
    """The released requirements that were changed or dropped. `sitegen correct` writes them."""
    searched: bool = False
    """`sitegen withdraw` wrote the entry, after searching every file of the release for a text."""

    @field_validator("changes")
    @classmethod
    def _is_table(cls, text: str) -> str:
        header, *rows = _rows(text) or [[]]
        whole = all(len(row) == len(COLUMNS) and all(map(NUMBER.fullmatch, row[LABEL + 1 :])) for row in rows)
        if tuple(header) != COLUMNS or not whole:
            fix = "Restore them from version control, or remove the entry and run 'sitegen correct' again."
            raise refuse("bad correction", "The changes are not as 'sitegen correct' wrote them.", fix)
        return text

    @model_validator(mode="after")
    def _has_subject(self) -> Self:
        if not (self.benchmark or self.takes_down):
            raise refuse("missing key", "The correction corrects nothing.", "Add 'benchmark:', or 'withdraw:'.")
        if self.is_recorded and not self.benchmark:
            raise refuse("missing key", "The changes are of no benchmark.", "Add 'benchmark:'.")
        if not self.reason:
            raise refuse("missing key", "The reason is blank.", "Say what was wrong.", "reason")
        return self

    @property
    def takes_down(self) -> bool:
        return bool(self.withdraw or self.searched)

    @property
    def is_recorded(self) -> bool:
        """Whether the entry says exactly what it explains."""
        return bool(self.changes or self.requirements)

    def narrowed(self, is_kept: Callable[[list[str]], bool]) -> Self:
        """`is_kept` is given the keys of each recorded figure, from its model to its label."""
        if not self.changes:
            return self
        header, *rows = _rows(self.changes)
        kept = [row for row in rows if is_kept(row[: LABEL + 1])]
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([header, *kept])
        return self.model_copy(update={"changes": text.getvalue()})


class Corrections(Strict):
    corrections: list[Correction] = []


def _parsed(text: str, shown: str) -> list[Correction]:
    document = yamlfile.Document(text, shown)
    return document.validate(Corrections, document.values).corrections


def text(results: Path) -> str:
    path = results / FILE
    return read_text(path, results, f"{results.name}/{FILE}", limits.CORRECTIONS_BYTES) if path.exists() else ""


def load(results: Path) -> list[Correction]:
    return _parsed(text(results), f"{results.name}/{FILE}")


def _entry(fix: Correction) -> str:
    values = fix.model_dump(exclude_defaults=True, exclude={"date", "changes"})
    lines = [f"- date: {fix.date}", *(f"  {k}: {json.dumps(v, ensure_ascii=False)}" for k, v in values.items())]
    return "\n".join(lines) + "\n" + ("  changes: |\n" + textwrap.indent(fix.changes, "    ") if fix.changes else "")


def append(results: Path, fixes: list[Correction]) -> None:
    """The file keeps its comments and layout, unless it is one to which no line can be added, such as JSON."""
    before = text(results)
    shown = f"{results.name}/{FILE}"
    wanted = [*_parsed(before, shown), *fixes]
    first_entry = re.search(r"^( *)-\s", before, re.MULTILINE)
    indent = first_entry[1] if first_entry else "  "
    opening = "" if re.search(r"^corrections:", before, re.MULTILINE) else "corrections:\n"
    after = before + "\n" * (before[-1:] not in ("", "\n")) + opening
    after += textwrap.indent("".join(map(_entry, fixes)), indent)
    try:
        kept = _parsed(after, shown) == wanted
    except InputError:
        kept = False
    if not kept:
        comments = "".join(line + "\n" for line in before.splitlines() if line.startswith("#"))
        after = comments + "corrections:\n" + textwrap.indent("".join(map(_entry, wanted)), "  ")
    data = after.encode()
    if len(data) > limits.CORRECTIONS_BYTES:
        cause = f"With these changes the file would be over the limit of {limits.CORRECTIONS_BYTES:,} bytes."
        fix = "Remove 'changes' from entries of older releases. Their values are then read from those releases."
        raise InputError(Problem("over a limit", cause, fix, shown))
    unfinished = results / f".{FILE}.new"
    results.mkdir(exist_ok=True)
    unfinished.write_bytes(data)
    unfinished.replace(results / FILE)
