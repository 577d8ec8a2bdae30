"""A benchmark's judgments, bound to its method and ready to be cut by slice, rater or turn."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.readers.judgments import KEY, combined
from sitegen.scoring import intervals
from sitegen.scoring.jackknife import NOISE, Jackknife, jackknife, tests
from sitegen.scoring.methods.base import Measure, Method, Tally
from sitegen.scoring.methods.rows import Bools, Floats, Ints, Rows, changes, total
from sitegen.scoring.methods.scorers import scorer
from sitegen.version import RULES

RESPONSE = ("model", "item", "run", "session")
# What one rater gives one verdict on.
UNIT = (*RESPONSE, "turn", "axis", "criterion")


class EstimateKey(NamedTuple):
    """The keys of a row of `estimates`, but for the model."""

    measure: str
    axis: str = ""
    slice: str = ""
    level: str = ""
    label: str = ""


@dataclass(frozen=True, eq=False)
class Scope:
    """The whole benchmark, or one level of a slice: the frame's rows whose `codes` are `code`."""

    slice: str = ""
    level: str = ""
    codes: Ints | None = None
    code: int = 0
    # True when it cuts through no model's cluster. Its tallies are then just some columns of the whole benchmark's.
    intact: bool = True

    @property
    def keys(self) -> dict[str, str]:
        return {"slice": self.slice, "level": self.level}

    def rows(self, rows: Rows) -> Rows:
        return rows if self.codes is None else rows.take(self.codes.take(rows.index) == self.code)

    def part(self, tally: Tally) -> Tally:
        if self.codes is None:
            return tally
        return tally.take(np.flatnonzero(self.codes.take(tally.units.first) == self.code))


class Study:
    """`makers` maps a model or judge to its developer, where that is known."""

    def __init__(
        self, frame: pd.DataFrame, benchmark: Benchmark, makers: Mapping[str, str] | None = None, rules: int = RULES
    ) -> None:
        self.frame = frame
        self.benchmark = benchmark
        self.makers = makers or {}
        self.rules = rules
        self._disputed: dict[str, Ints] = {}
        self._names: dict[str, np.typing.NDArray[np.object_]] = {}
        self._with_all_axes = scorer(benchmark.method, frame)
        self.models = self.names("model")
        self.span = self._with_all_axes.score_measure.span
        self.sign = self.sign_of("score")
        self.everything = Rows.of(frame, self._with_all_axes.verdicts(), benchmark.method.weights_by_level)
        others = np.isin(self.names("perspective"), benchmark.perspectives[1:])[self.codes("perspective")]
        # Second opinions and calibration rounds are in `opinions` only.
        self.opinions = self.everything.take(~others)
        self.attempted = self.opinions.take(self.equals(self.opinions, "use", ""))
        self.method = self.method_for(self.attempted)
        self.rows = self.method.usable(self.attempted)
        self.entered: Bools = np.bincount(self.attempted["model"], minlength=len(self.models)) > 0

    def sign_of(self, measure: str) -> int:
        """1 if more of a measure is better, else -1."""
        return 1 if self.benchmark.method.display(measure).better == "higher" else -1

    def method_for(self, rows: Rows) -> Method:
        """An axis that belongs to another perspective, or only to a second opinion, is not missing from these rows."""
        present = np.bincount(rows["axis"], minlength=len(self.names("axis"))) > 0
        required = () if len(self.benchmark.perspectives) > 1 else self.benchmark.method.axes
        foreign = [axis for axis in self.names("axis")[~present] if axis not in required]
        return self._with_all_axes.without_axes(foreign if self.names("axis")[present].any() else ())

    def alone(self, index: Ints) -> "Study":
        """Some of the frame's rows, scored as if they were all there is. A scored rating wins over its repeat."""
        key = combined(self.frame.iloc[index], KEY[KEY.index("model") :])
        order = np.argsort(key, kind="stable")
        frame = self.frame.iloc[index[order[changes(key[order])]]]
        frame = frame.assign(use=pd.Categorical.from_codes(np.zeros(len(frame), np.int8), pd.Index([""])))
        return Study(frame, self.benchmark, self.makers, self.rules)

    def interval(self, measure: Measure, value: Floats, se: Floats, clusters: Ints) -> tuple[Floats, Floats]:
        bounded = intervals.wilson if self.rules == 1 else intervals.beta
        return intervals.interval(measure, value, se, clusters, bounded)

    @cached_property
    def models_per_item(self) -> Ints:
        """How many models attempted each item."""
        first = self.attempted.index[changes(self.attempted["item"])]
        return np.bincount(self.codes("item", first), minlength=len(self.names("item")))

    def disputed_items(self, slice: str) -> Ints:
        """The items that lie in some level of a slice for one model that has them, and not for another."""
        if slice not in self._disputed:
            rows = self.rows
            levels = len(self.names(slice))
            new_item = changes(rows["item"])
            level = self.codes(slice, rows.index)
            at = np.flatnonzero(new_item | changes(level))
            item = self.codes("item", rows.index[at]).astype(np.int64)
            held = pd.unique((item * levels + level[at]) * len(self.models) + rows["model"][at])
            cells, models = np.unique(held // len(self.models), return_counts=True)
            everyone = np.bincount(item[new_item[at]])
            self._disputed[slice] = np.unique((cells // levels)[models < everyone[cells // levels]])
        return self._disputed[slice]

    def names(self, column: str) -> np.typing.NDArray[np.object_]:
        if column not in self._names:
            self._names[column] = self.frame[column].cat.categories.to_numpy(object)
        return self._names[column]

    def codes(self, column: str, index: Ints | None = None) -> Ints:
        values = self.frame[column].array
        assert isinstance(values, pd.Categorical)
        return values.codes if index is None else values.codes.take(index)

    def equals(self, rows: Rows, column: str, value: str) -> Bools:
        matches = np.flatnonzero(self.names(column) == value)
        return self.codes(column, rows.index) == int(matches[0]) if len(matches) else np.zeros(len(rows), bool)

    def levels(self, column: str, codes: Ints) -> Iterator[tuple[str, int]]:
        """Each non-blank value of a column that occurs among `codes`, in the declared order, with its code."""
        occurring = {self.names(column)[code]: int(code) for code in np.flatnonzero(np.bincount(codes))}
        for name in self.benchmark.slices.get(column) or occurring:
            if name and name in occurring:
                yield name, occurring[name]

    def split(self, rows: Rows, column: str) -> Iterator[tuple[str, Rows]]:
        codes = self.codes(column, rows.index)
        order = np.argsort(codes, kind="stable")
        ends = np.append(0, np.cumsum(np.bincount(codes)))
        return ((name, rows.pick(order[ends[code] : ends[code + 1]])) for name, code in self.levels(column, codes))

    def scopes(self, rows: Rows, *slices: str) -> Iterator[tuple[str, str, Rows]]:
        """The whole benchmark, then each level of the named slices that it has."""
        yield "", "", rows
        for name in slices:
            if name in self.benchmark.slices:
                yield from ((name, level, own) for level, own in self.split(rows, name))

    def cuts(self, slices: Iterable[str]) -> Iterator[Scope]:
        """As `scopes`, over the rows that are scored, for callers that need tallies more than rows."""
        yield Scope()
        for name in slices:
            if name in self.benchmark.slices:
                codes = self.codes(name, self.rows.index)
                changed = changes(codes)
                intact = not (changed & ~changes(self.rows["unit"])).any()
                for level, code in self.levels(name, codes[changed]):
                    yield Scope(name, level, self.codes(name), code, intact)

    @cached_property
    def score(self) -> Tally:
        return self.method.score(self.rows)

    def score_in(self, scope: Scope) -> Tally:
        return scope.part(self.score) if scope.intact else self.method.score(scope.rows(self.rows))

    def tallies(self, make: Callable[[Rows], Iterable[Tally]], scopes: list[Scope]) -> Iterator[tuple[Scope, Tally]]:
        """What `make` gives within each scope, with one pass over the rows for all the intact ones."""
        for tally in make(self.rows):
            yield from ((scope, scope.part(tally)) for scope in scopes if scope.intact)
        for scope in scopes:
            if not scope.intact:
                yield from ((scope, tally) for tally in make(scope.rows(self.rows)))

    def tally(self, rows: Rows, figure: EstimateKey) -> Tally | None:
        """One figure's tally, from any usable rows. None when the method has no such measure."""
        if figure.slice:
            rows = rows.take(self.equals(rows, figure.slice, figure.level))
        candidates = self.method.axis_measures(rows) if figure.axis else self.method.measures(rows)
        for tally in candidates:
            if (tally.measure.name, tally.axis, tally.label) == (figure.measure, figure.axis, figure.label):
                return tally
        return None

    def figure(self, rows: Rows, figure: EstimateKey) -> Floats:
        """Each model's value of one figure, from any usable rows."""
        tally = self.tally(rows, figure)
        return np.full(len(self.models), np.nan) if tally is None else self.values(tally)

    def count(self, rows: Rows, level: str) -> Ints:
        """Per model, how many readings, responses, items or units these rows are of."""
        return np.bincount(rows["model"].compress(changes(rows[level])), minlength=len(self.models))

    def jackknife(self, tally: Tally) -> Jackknife:
        return jackknife(tally.units.model, len(self.models), tally.sums, tally.formula, tally.measure.span)

    def values(self, tally: Tally) -> Floats:
        """Each model's value before any final clipping, without the work of an interval."""
        return tally.formula(np.stack([total(tally.units.model, row, len(self.models)) for row in tally.sums]))

    def estimate(self, tally: Tally, *, everyone: bool = False, **columns: Any) -> dict[str, Any]:
        """Columns with a row per model that has judgments in the tally. An array in `columns` is per model."""
        result = self.jackknife(tally)
        low, high = self.interval(tally.measure, result.value, result.se, result.clusters)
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
        without_instance = {rater: rater.partition("#")[0] for rater in self.names("rater")}
        return {rater: judge for rater, judge in without_instance.items() if judge in declared}


def rank(goodness: Floats, noise: float = 0) -> Floats:
    ranks = 1.0 + (goodness[None, :] > goodness[:, None] + noise).sum(axis=1)
    return np.where(np.isnan(goodness), np.nan, ranks)


def stack(parts: list[dict[str, Any]]) -> dict[str, Any]:
    """Join parts that have the same columns."""
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]} if parts else {}


def with_tests(rows: list[dict[str, Any]] | dict[str, Any]) -> pd.DataFrame:
    """Rows with a value, se and clusters, as one family of t tests against 0."""
    frame = pd.DataFrame(rows)
    if frame.empty:
        return frame
    frame = frame[frame["value"].notna()]
    value, se, clusters = (frame[name].to_numpy() for name in ("value", "se", "clusters"))
    return frame.assign(**tests(value, se, clusters))
