"""The table of judgments: the one shape that every reader produces and every method consumes."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sitegen.config.benchmark import Benchmark

# In sort order. Together they tell one judgment from another.
KEY = ("use", "perspective", "model", "cluster", "item", "run", "session", "rater", "turn", "axis", "criterion")
# `status` is "", "failed" or "truncated". `flags` names failure modes, joined by "|".
# `prompt` is a digest of the system prompt, and blank if that is not known.
NOTES = ("simulator", "status", "flags", "prompt", "task_version", "shots", "turn_limit", "question")
NUMBERS = ("turn", "points", "baseline", "length")
# Text is read only for a publisher who opts in, and never ships with the judgments.
TEXTS = ("criterion_text", "reason", "transcript")
NO_PROMPT = "none"
DIGITS = re.compile(r"([0-9]+)")


@dataclass(frozen=True)
class SourceFile:
    """A file that was read. `path` is safe to publish: it is numbered instead when raters have pseudonyms."""

    path: str
    format: str
    sha256: str


@dataclass(frozen=True)
class Headline:
    """A harness's own overall figure for a model, on our scale, and the likely cause if ours differs."""

    model: str
    value: float
    tolerance: float
    cause: str
    file: str


@dataclass(frozen=True)
class Loaded:
    """`frame` holds arranged judgments; for a reported board, its figures."""

    frame: pd.DataFrame
    sources: list[SourceFile] = field(default_factory=list)
    headlines: list[Headline] = field(default_factory=list)
    # The rest is private. By file and sheet, how many rows were read; and the names of the people who rated.
    rows_read: Mapping[tuple[str, str], int] = field(default_factory=dict)
    people: list[str] = field(default_factory=list)


def simulators(frame: pd.DataFrame) -> list[str]:
    return sorted(filter(None, frame["simulator"].unique())) if "simulator" in frame else []


def second_opinions(frame: pd.DataFrame, benchmark: Benchmark) -> list[str]:
    """The declared judges that rated, but scored nothing. Where a scored row names no rater, any of them may have."""
    if "rater" not in frame or not benchmark.judges:
        return []
    rated, scored = (
        {rater.partition("#")[0] for rater in rows.unique()}
        for rows in (frame["rater"], frame["rater"][frame["use"] == ""])
    )
    return [] if "" in scored else sorted((rated - scored) & set(benchmark.judges))


def prompt_digest(prompt: str) -> str:
    """Tells system prompts apart without giving one away. Spacing does not count, and a digest is its own digest."""
    text = " ".join(prompt.split())
    if text.casefold() in ("", NO_PROMPT):
        return NO_PROMPT
    if re.fullmatch(r"prompt-[0-9a-f]{8}", text):
        return text
    return "prompt-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def natural(text: str) -> tuple[str, str]:
    """A sort key that puts "s2" before "s10"."""
    parts = DIGITS.split(text)
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return "".join(parts), text


def is_number(column: str, benchmark: Benchmark) -> bool:
    if column == "verdict":
        return benchmark.method.verdicts in ("met", "number")
    return column in NUMBERS or column in benchmark.realism


def columns(benchmark: Benchmark) -> list[str]:
    return list(
        dict.fromkeys([*KEY, "points", "baseline", "verdict", "length", *NOTES, *benchmark.slices, *benchmark.realism])
    )


def codes(column: "pd.Series[Any]") -> NDArray[np.int64]:
    """Integers from 0 that sort as the column does, blanks first."""
    if isinstance(column.array, pd.Categorical):
        return np.asarray(column.array.codes, np.int64)
    return np.asarray(pd.factorize(column, sort=True)[0] + 1, np.int64)


def combined(frame: pd.DataFrame, names: Iterable[str]) -> NDArray[np.int64]:
    """One integer per row that sorts, and is equal, as the named columns together are."""
    key = np.zeros(len(frame), np.int64)
    size = 1
    for name in names:
        part = _narrow_codes(frame[name])
        if part is None or not part.any():
            continue
        levels = int(part.max()) + 1
        if size * levels >= 2**62:
            distinct, key = np.unique(key, return_inverse=True)
            size = len(distinct)
        key *= levels
        key += part
        size *= levels
    return key


def _narrow_codes(column: "pd.Series[Any]") -> NDArray[np.signedinteger[Any]] | None:
    """As `codes`, without a copy; None for a column of numbers that is all blank."""
    if isinstance(column.array, pd.Categorical):
        return np.asarray(column.array.codes)
    return None if column.isna().all() else codes(column)


def _in_natural_order(column: "pd.Series[Any]") -> "pd.Categorical[str]":
    given = pd.Categorical(column)
    if len(given.categories) == 1:
        return given
    names = given.categories.tolist()
    used = np.zeros(len(given.categories), bool)
    used[given.codes] = True
    order = sorted(np.flatnonzero(used).tolist(), key=lambda code: natural(names[code]))
    if order == list(range(len(names))):
        return given
    renumbered = np.zeros(len(names), given.codes.dtype)
    renumbered[order] = np.arange(len(order))
    return pd.Categorical.from_codes(renumbered.take(given.codes), given.categories.take(order), validate=False)


def _reordered(column: "pd.Series[Any]", order: NDArray[np.intp]) -> Any:
    values = column.array
    if not isinstance(values, pd.Categorical):
        return column.to_numpy() if column.isna().all() else values.take(order)
    if len(values.categories) == 1:
        return values
    return pd.Categorical.from_codes(values.codes.take(order), dtype=values.dtype, validate=False)


def arrange(frame: pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """Give clean judgments every column and one order, so that no result depends on the order of rows or files.

    Numbers are floats with NaN for a blank. Everything else is categorical text with "" for a blank, its categories
    in natural order. `use` is "" for a scored judgment. Extra columns, such as text, are carried along.
    """
    arranged: dict[str, Any] = {str(name): frame[name].array for name in frame}
    for name in columns(benchmark):
        if is_number(name, benchmark):
            arranged[name] = frame[name].to_numpy(float) if name in frame else np.full(len(frame), np.nan)
        elif name in frame:
            arranged[name] = _in_natural_order(frame[name])
        else:
            arranged[name] = pd.Categorical.from_codes(np.zeros(len(frame), np.int8), pd.Index([""]))
    whole = pd.DataFrame(arranged, copy=False)
    order = np.argsort(combined(whole, KEY), kind="stable")
    return pd.DataFrame({name: _reordered(whole[name], order) for name in arranged}, copy=False)
