"""The table of judgments: the one shape that every reader produces and every method consumes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sitegen.config.benchmark import Benchmark

# In sort order. Together they tell one judgment from another.
KEY = ("use", "perspective", "model", "cluster", "item", "run", "session", "rater", "turn", "axis", "criterion")
# `status` is "", "failed" or "truncated". `flags` names failure modes, joined by "|".
NOTES = ("simulator", "status", "flags")
NUMBERS = ("turn", "points", "baseline", "length")
# Text is read only for a publisher who opts in, and never ships with the judgments.
TEXTS = ("criterion_text", "reason", "transcript")
LABEL_METHODS = ("severity", "vera-mh")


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


def natural(text: str) -> tuple[str, str]:
    """A sort key that puts "s2" before "s10"."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text), text


def is_number(column: str, benchmark: Benchmark) -> bool:
    return column in NUMBERS or (column == "verdict" and benchmark.method.name not in LABEL_METHODS)


def columns(benchmark: Benchmark) -> list[str]:
    return list(dict.fromkeys([*KEY, "points", "baseline", "verdict", "length", *NOTES, *benchmark.slices]))


def codes(column: "pd.Series[Any]") -> NDArray[np.int64]:
    """Integers from 0 that sort as the column does, blanks first."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(np.int64)
    return np.asarray(pd.factorize(column, sort=True)[0] + 1, np.int64)


def combined(frame: pd.DataFrame, names: Iterable[str]) -> NDArray[np.int64]:
    """One integer per row that sorts, and is equal, as the named columns together are."""
    key, size = np.zeros(len(frame), np.int64), 1
    for name in names:
        part = codes(frame[name])
        if (levels := int(part.max(initial=0)) + 1) == 1:
            continue
        if size * levels >= 2**62:
            distinct, key = np.unique(key, return_inverse=True)
            size = len(distinct)
        key, size = key * levels + part, size * levels
    return key


def arrange(frame: pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """Give clean judgments every column and one order, so that no result depends on the order of rows or files.

    Numbers are floats with NaN for a blank. Everything else is categorical text with "" for a blank, its categories
    in natural order. `use` is "" for a scored judgment. Extra columns, such as text, are carried along.
    """
    arranged = {name: frame[name] for name in frame}
    for name in columns(benchmark):
        if is_number(name, benchmark):
            arranged[name] = frame[name].astype(float) if name in frame else pd.Series(np.nan, frame.index)
        elif name in frame:
            column = frame[name].astype("category")
            used = column.cat.categories[np.bincount(codes(column), minlength=len(column.cat.categories)) > 0]
            arranged[name] = column.cat.set_categories(sorted(used, key=natural))
        else:
            blank = pd.Categorical.from_codes(np.zeros(len(frame), np.int8), pd.Index([""]))
            arranged[name] = pd.Series(blank, frame.index)
    whole = pd.DataFrame(arranged, copy=False)
    return whole.take(np.argsort(combined(whole, KEY), kind="stable")).reset_index(drop=True)
