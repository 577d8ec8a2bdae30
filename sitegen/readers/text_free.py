"""The copy of a benchmark's judgments that may be committed in place of its result files.

It holds what the site would publish and no more, so a machine without the files or the key builds the same site.
"""

import gzip
import hashlib
import io
import json
import os
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from sitegen import limits
from sitegen.config.benchmark import FILE, Benchmark
from sitegen.config.files import read_text, require_inside
from sitegen.errors import InputError, Problem, Problems
from sitegen.readers import judgments, paths
from sitegen.readers.column import Column
from sitegen.readers.judgments import Headline, Loaded, SourceFile

FOLDER = ".text-free"
ROWS = f"{FOLDER}/judgments.csv.gz"
NOTES = f"{FOLDER}/reading.json"
FORMAT = 1
# The keys of benchmark.yml that decide what is read from the files, and what is said about it.
READING = {
    "sources",
    "method",
    "slices",
    "perspectives",
    "realism",
    "judges",
    "withhold",
    "hide_ids",
    "evidence",
    "accept",
}
RENEW = f"Run 'sitegen build' on the computer that has the result files, and commit {FOLDER}."


def _settings(benchmark: Benchmark) -> str:
    values = benchmark.model_dump(mode="json", include=READING, exclude_defaults=True)
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def _may_be_public(benchmark: Benchmark) -> bool:
    return not {"rows", "labels", "weights"} & set(benchmark.withhold)


def _is_accepted(problem: Problem, benchmark: Benchmark) -> bool:
    cause = " ".join(problem.cause.split())
    return any(" ".join(entry.warning.split()).startswith(cause) for entry in benchmark.accept)


def _replace(path: Path, content: bytes) -> None:
    staged = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        staged.write_bytes(content)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def write(folder: Path, benchmark: Benchmark, loaded: Loaded, warnings: Iterable[Problem]) -> None:
    """A warning may quote a private id, so only those that benchmark.yml already quotes are kept."""
    if (folder / FOLDER).is_symlink():
        cause = "This is a link, and nothing is written through one."
        raise InputError(Problem("outside the folder", cause, "Remove it.", str(folder / FOLDER)))
    if not _may_be_public(benchmark):
        for name in (ROWS, NOTES):
            (folder / name).unlink(missing_ok=True)
        return
    kept: dict[str, dict[str, Any]] = {}
    for problem in dict.fromkeys(warnings):
        if _is_accepted(problem, benchmark):
            entry = {"kind": problem.kind, "cause": problem.cause, "count": 0, "stop": problem.stop}
            kept.setdefault(problem.cause, entry)["count"] += problem.count
        elif problem.stop:
            return
    rows = loaded.frame.to_csv(index=False, lineterminator="\n").encode()
    notes = {
        "format": FORMAT,
        "settings": _settings(benchmark),
        "rows": hashlib.sha256(rows).hexdigest(),
        "types": {name: column.dtype.name for name, column in loaded.frame.items()},
        "sources": [asdict(source) for source in loaded.sources],
        "headlines": [asdict(replace(headline, file="")) for headline in loaded.headlines],
        "warnings": list(kept.values()),
    }
    text = (json.dumps(notes, indent=1) + "\n").encode()
    if (folder / ROWS).is_file() and (folder / NOTES).is_file() and (folder / NOTES).read_bytes() == text:
        return
    (folder / FOLDER).mkdir(exist_ok=True)
    _replace(folder / ROWS, gzip.compress(rows, 6, mtime=0))
    _replace(folder / NOTES, text)


def _frame(rows: bytes, types: dict[str, str], benchmark: Benchmark) -> pd.DataFrame:
    frame = pd.read_csv(io.BytesIO(rows), dtype="str", keep_default_na=False)
    for name, kind in types.items():
        if kind in ("float64", "int64"):
            frame[name] = Column.of(frame[name]).numbers().astype(kind)
    return judgments.arrange(frame, benchmark) if benchmark.method.recomputed else frame


def read(folder: Path, shown: str, benchmark: Benchmark, problems: Problems) -> Loaded:
    config = f"{shown}/{FILE}"

    def refusal(cause: str, fix: str = RENEW) -> InputError:
        return InputError(Problem("private files", f"The result files are not here, and {cause}", fix, config))

    if not _may_be_public(benchmark):
        fix = "Build on the computer that has them. Or, in a private repository, delete this folder's .gitignore."
        raise refusal("no copy is kept of rows that are withheld.", fix)
    if not (folder / NOTES).is_file() or not (folder / ROWS).is_file():
        raise refusal("neither is their text-free copy.")
    require_inside(folder / ROWS, folder, f"{shown}/{ROWS}")
    try:
        notes = json.loads(read_text(folder / NOTES, folder, f"{shown}/{NOTES}", limits.MANIFEST_BYTES))
        if notes["format"] != FORMAT or notes["settings"] != _settings(benchmark):
            raise refusal(f"{FILE} has changed since their text-free copy was made.")
        with gzip.open(folder / ROWS) as stream:
            rows = stream.read(limits.UNPACKED_BYTES)
        if hashlib.sha256(rows).hexdigest() != notes["rows"]:
            raise refusal("their text-free copy was changed, or only partly committed.")
        problems.add(*(Problem(**entry, fix="", file=config, warning=True) for entry in notes["warnings"]))
        return Loaded(
            _frame(rows, notes["types"], benchmark),
            [SourceFile(**entry) for entry in notes["sources"]],
            [replace(Headline(**entry), file=config) for entry in notes["headlines"]],
        )
    except (OSError, EOFError, ValueError, KeyError, TypeError):
        raise refusal("their text-free copy is damaged.") from None


def stands_in(folder: Path, benchmark: Benchmark) -> bool:
    """Whether the result files are private, and none of them is here."""
    private = [source for source in benchmark.sources if not source.sha256]
    return benchmark.private_files and bool(private) and not any(paths.matches(folder, each.path) for each in private)
