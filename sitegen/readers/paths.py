"""Finds the files that a benchmark names, and never looks outside its folder."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from sitegen import limits
from sitegen.config.benchmark import FILE, KEY_FILE
from sitegen.config.files import require_inside
from sitegen.errors import InputError, Problem, suggest

CAPTURE = re.compile(r"\{([^{}]+)\}")
LICENCE = re.compile(r"(licen[cs]e|copying)(\.txt|\.md)?", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    folder: Path
    folder_shown: str
    relative: str
    captures: dict[str, str]

    @property
    def path(self) -> Path:
        return self.folder / self.relative

    @property
    def shown(self) -> str:
        return f"{self.folder_shown}/{self.relative}" if self.folder_shown else self.relative

    def beside(self, name: str) -> "Found | None":
        """The nearest file of that name, in this file's folder or one above it."""
        for parent in Path(self.relative).parents:
            near = Found(self.folder, self.folder_shown, (parent / name).as_posix(), {})
            if near.path.is_file():
                require_inside(near.path, self.folder, near.shown)
                return near
        return None


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def over_limit(file: str, limit: int, what: str) -> InputError:
    fix = "Check that it is the right file. Split it, or leave out what is not needed."
    return InputError(Problem("over a limit", f"This is over the limit of {limit:,} {what}.", fix, file))


def match(pattern: str, name: str) -> dict[str, str] | None:
    """What a pattern captures from one name, or None. Each wildcard takes as little as it can."""
    pattern = normalize("NFC", pattern)
    name = normalize("NFC", name)
    if pattern == name:
        return {}
    first, *rest = re.split(r"(\*+|\{[^{}]+\})", pattern)
    wildcards = rest[::2]
    expression = _literal(first)
    for index, (wildcard, after) in enumerate(zip(wildcards, rest[1::2], strict=True), start=1):
        step = ("(.*?)" if wildcard[0] == "*" else "(.+?)") + _literal(after)
        # An atomic group, as in fnmatch, keeps a hostile pattern from backtracking for ever.
        expression += step if index == len(wildcards) else f"(?>{step})"
    found = re.fullmatch(expression, name, re.DOTALL)
    if not found:
        return None
    return {w[1:-1]: text for w, text in zip(wildcards, found.groups(), strict=True) if w[0] == "{"}


def _literal(text: str) -> str:
    return ".".join(map(re.escape, text.split("?")))


def is_clutter(name: str) -> bool:
    """Hidden files, and what Office and macOS leave behind."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def walk(folder: Path) -> Iterator[Path]:
    """Everything under a folder but real folders, in one order. A link to a folder is listed, not followed."""
    pending = [folder]
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in sorted((entry for entry in entries if not is_clutter(entry.name)), key=lambda e: e.name):
                if entry.is_dir(follow_symlinks=False):
                    pending.append(Path(entry))
                else:
                    yield Path(entry)


def match_path(segments: list[str], name: str) -> dict[str, str] | None:
    parts = name.split("/")
    # For each number of parts that the segments so far can take, what they captured.
    reached: dict[int, dict[str, str]] = {0: {}}
    for segment in segments:
        if segment == "**" and reached:
            reached = dict.fromkeys(range(min(reached), len(parts) + 1), reached[min(reached)])
            continue
        steps = ((at, match(segment, parts[at])) for at in reached if at < len(parts))
        reached = {at + 1: reached[at] | taken for at, taken in steps if taken is not None}
    return reached.get(len(parts))


def find(folder: Path, shown: str, pattern: str) -> list[Found]:
    config = f"{shown}/{FILE}"
    segments = [segment for segment in re.split(r"[/\\]", pattern) if segment not in ("", ".")]
    if ".." in segments or re.match(r"[/\\]|[A-Za-z]:[/\\]", pattern):
        cause = f"The path {pattern!r} leads outside the benchmark's folder."
        raise InputError(Problem("outside the folder", cause, "Copy the file into the folder.", config))
    plain = Found(folder, shown, "/".join(segments), {})
    found = [plain] if os.path.isfile(plain.path) else _search(folder, shown, segments)  # noqa: PTH113
    for file in found:
        require_inside(file.path, folder, file.shown)
    return found


def _search(folder: Path, shown: str, segments: list[str]) -> list[Found]:
    names: list[str] = []
    try:
        for path in walk(folder):
            names.append(path.relative_to(folder).as_posix())
            if len(names) > limits.FILES:
                raise over_limit(shown, limits.FILES, "files")
    except OSError as error:
        cause = f"The folder cannot be read: {error.strerror}."
        raise InputError(Problem("unreadable file", cause, "Check its permissions.", shown)) from None
    matches = ((name, match_path(segments, name)) for name in sorted(names) if name not in (FILE, KEY_FILE))
    found = [Found(folder, shown, name, captures) for name, captures in matches if captures is not None]
    if found:
        return found
    pattern = "/".join(segments)
    fix = suggest(pattern, sorted(set(names) - {FILE, KEY_FILE})[:500]) or "Copy the result files into the folder."
    raise InputError(Problem("no such file", f"No file matches {pattern!r}.", fix, f"{shown}/{FILE}"))


def licences(folder: Path) -> list[Path]:
    """Most licences ask that their text travels with the data. A link is never followed."""
    found = sorted(path for path in folder.iterdir() if LICENCE.fullmatch(path.name))
    plain = [path for path in found if path.is_file() and not path.is_symlink()]
    return [path for path in plain if path.stat().st_size <= limits.TEXT_BYTES]


def matches(folder: Path, pattern: str) -> list[Found]:
    """As `find`, but a pattern that is at fault is left for the reading to report."""
    try:
        return find(folder, "", pattern)
    except InputError:
        return []
