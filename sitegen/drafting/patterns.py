"""Patterns that match a batch's files, so that benchmark.yml need not name them: a file may be named after a person."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from sitegen.readers import paths

# Words in a file's name that say nothing about the benchmark, the model or the rater.
GENERIC = (
    *("results", "result", "ratings", "rating", "scores", "judgments", "verdicts", "grades", "data", "export"),
    *("output", "logs", "samples"),
)
GENERIC_START = re.compile(rf"(({'|'.join(GENERIC)})[-_ .]+)*", re.IGNORECASE)
GENERIC_END = re.compile(rf"([-_ .]+({'|'.join(GENERIC)}))*(\.[a-z0-9]+(\.gz)?)?$", re.IGNORECASE)


@dataclass
class Segment:
    """A folder's or a file's name: what comes before and after the part that tells, and that part for each file."""

    before: str
    values: list[str]
    after: str
    # The column that the part gives.
    role: str = ""

    @property
    def varies(self) -> bool:
        return len(set(self.values)) > 1

    def pattern(self, *, private: bool) -> str:
        if self.role:
            return f"{self.before}{{{self.role}}}{self.after}"
        return self.before + ("*" if self.varies or private else self.values[0]) + self.after


def _file_segment(names: list[str]) -> Segment:
    endings = {next(GENERIC_END.finditer(name))[0] for name in names}
    suffixes = {PurePosixPath(name).suffix for name in names}
    after = next((found.pop() for found in (endings, suffixes) if len(found) == 1), "")
    stems = [name.removesuffix(after) for name in names]
    starts = {next(GENERIC_START.finditer(stem))[0] for stem in stems}
    before = starts.pop() if len(starts) == 1 else ""
    if not all(stem.removeprefix(before) for stem in stems):
        before = ""
    return Segment(before, [stem.removeprefix(before) for stem in stems], after)


def segments(names: list[str]) -> list[Segment]:
    """For paths of one depth."""
    *folders, files = zip(*(name.split("/") for name in names), strict=True)
    return [*(Segment("", list(values), "") for values in folders), _file_segment(list(files))]


def joined(parts: list[Segment], *, private: bool = False) -> str:
    """With `private`, even a lone file's name is left to a wildcard."""
    return "/".join(part.pattern(private=private and part is parts[-1]) for part in parts)


def matches(pattern: str, names: list[str]) -> set[str]:
    return {name for name in names if paths.match_path(pattern.split("/"), name) is not None}
