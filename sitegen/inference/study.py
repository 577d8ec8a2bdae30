"""A benchmark's judgments, bound to its method and ready to be cut by slice, rater or turn."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sitegen import methods
from sitegen.config.benchmark import Benchmark
from sitegen.config.options import Reported
from sitegen.inference.jackknife import NOISE, Jackknife, interval, jackknife, tests
from sitegen.methods.base import Tally
from sitegen.methods.rows import Bools, Floats, Ints, Rows, total


class Study:
    """`makers` maps a model or judge to its developer, where that is known."""

    def __init__(self, frame: pd.DataFrame, benchmark: Benchmark, makers: Mapping[str, str]) -> None:
        assert not isinstance(benchmark.method, Reported)
        self.frame, self.benchmark, self.makers = frame, benchmark, makers
        self.method = methods.create(benchmark.method, frame)
        self.level_weights: dict[str, float] = getattr(benchmark.method, "level_weights", {})
        self.everything = Rows.of(frame, self.method.verdicts(), self.level_weights)
        self.models = self.names("model")
        self.span = self.method.score_measure.high - self.method.score_measure.low
        self.sign = 1 if self.method.better == "higher" else -1
        others = frame["perspective"].isin(benchmark.perspectives[1:]).to_numpy()
        # Second opinions and calibration rounds are in `opinions` only.
        self.opinions = self.everything.take(~others)
        self.attempted = self.opinions.take(self.equals(self.opinions, "use", ""))
        self.rows = self.method.usable(self.attempted)
        self.entered: Bools = np.bincount(self.attempted["model"], minlength=len(self.models)) > 0

    def names(self, column: str) -> np.typing.NDArray[np.object_]:
        return self.frame[column].cat.categories.to_numpy(object)

    def codes(self, column: str, index: Ints) -> Ints:
        return np.asarray(self.frame[column].cat.codes.to_numpy()[index])

    def equals(self, rows: Rows, column: str, value: str) -> Bools:
        return np.asarray((self.names(column) == value)[self.codes(column, rows.index)])

    def split(self, rows: Rows, column: str) -> Iterator[tuple[str, Rows]]:
        """Each non-blank value of a column that occurs, in the declared order, with its rows."""
        if column not in self.frame:
            return
        codes, position = self.codes(column, rows.index), {name: at for at, name in enumerate(self.names(column))}
        for name in self.benchmark.slices.get(column) or position:
            if name and name in position and len(own := rows.take(codes == position[name])):
                yield name, own

    def scopes(self, rows: Rows, *slices: str) -> Iterator[tuple[str, str, Rows]]:
        """The whole benchmark, then each level of the named slices that it has."""
        yield "", "", rows
        for name in slices:
            if name in self.benchmark.slices:
                yield from ((name, level, own) for level, own in self.split(rows, name))

    def jackknife(self, tally: Tally) -> Jackknife:
        span = tally.measure.high - tally.measure.low
        return jackknife(tally.units.model, len(self.models), tally.sums, tally.formula, span)

    def values(self, tally: Tally) -> Floats:
        """Each model's value before any final clipping, without the work of an interval."""
        return tally.formula(np.stack([total(tally.units.model, row, len(self.models)) for row in tally.sums]))

    def estimate(self, tally: Tally, *, everyone: bool = False, **columns: Any) -> dict[str, Any]:
        """Columns with a row per model that has judgments in the tally. An array in `columns` is per model."""
        result = self.jackknife(tally)
        low, high = interval(tally.measure, result.value, result.se, result.clusters)
        columns = {"measure": tally.measure.name, "axis": tally.axis, "label": tally.label} | columns
        columns |= {"model": self.models, "value": tally.measure.shown(result.value), "se": result.se}
        columns |= {"low": low, "high": high, "clusters": result.clusters}
        columns["items"] = total(tally.units.model, tally.units.items, len(self.models))
        keep = self.entered if everyone else self.entered & (result.clusters > 0)
        return {
            name: np.full(keep.sum(), column, object) if isinstance(column, str) else column[keep]
            for name, column in columns.items()
        }

    def rank(self, values: Floats, among: Bools) -> Floats:
        """1 + the models among these with a strictly better value."""
        return rank(np.where(among, self.sign * self.method.score_measure.shown(values), np.nan), NOISE * self.span)

    @cached_property
    def judges(self) -> dict[str, str]:
        """The raters that are declared model judges, each with its judge's id."""
        declared = set(self.benchmark.judges or ())
        return {rater: judge for rater in self.names("rater") if (judge := rater.partition("#")[0]) in declared}


def rank(goodness: Floats, noise: float = 0) -> Floats:
    ranks = 1.0 + (goodness[None, :] > goodness[:, None] + noise).sum(axis=1)
    return np.where(np.isnan(goodness), np.nan, ranks)


def stack(parts: list[dict[str, Any]]) -> dict[str, Any]:
    """Join parts that have the same columns."""
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]} if parts else {}


def with_tests(rows: list[dict[str, Any]] | dict[str, Any], span: float = 1) -> pd.DataFrame:
    """Rows with a value, se and clusters, tested against 0 as one family."""
    frame = pd.DataFrame(rows)
    if frame.empty:
        return frame
    frame = frame[frame["value"].notna()]
    value, se, clusters = (frame[name].to_numpy() for name in ("value", "se", "clusters"))
    return frame.assign(**tests(value, se, clusters, span))
