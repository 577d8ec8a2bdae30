"""Judgments as arrays of integer codes, and the nesting of their averages."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sitegen.readers.judgments import KEY, codes

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Layout = TypeVar("Layout")

# What it is called when rows agree on every key column up to this one. A `unit` is what a tally sums over.
LEVELS = {"cluster": "unit", "item": "item", "run": "run", "session": "response", "rater": "reading", "turn": "turn"}


def changes(ids: NDArray[Any]) -> Bools:
    """True where a run of equal values starts."""
    changed = np.ones(len(ids), bool)
    changed[1:] = ids[1:] != ids[:-1]
    return changed


def spread(starts: Ints, size: int) -> Ints:
    """For each of `size` positions, which of the runs that begin at `starts` it is in."""
    marks = np.zeros(size, np.intp)
    marks[starts[1:]] = 1
    return np.cumsum(marks, out=marks)


def runs(ids: NDArray[Any]) -> tuple[Ints, Ints]:
    """Where each run of equal values starts, and each value's run."""
    starts = np.flatnonzero(changes(ids))
    return starts, spread(starts, len(ids))


def total(group: Ints, values: NDArray[Any], size: int = 0) -> Floats:
    """Sums per group. They are added in order, so no thread count can change the last bit."""
    return np.bincount(group, values, size).astype(float, copy=False)


def quotient(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    """Undefined, never zero, where there is nothing to divide by."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))


class Rows:
    """Some of a benchmark's judgments, in their arranged order. A column is gathered when it is first used."""

    def __init__(self, columns: dict[str, NDArray[Any]], index: Ints) -> None:
        self._columns = columns
        self._gathered: dict[str, NDArray[Any]] = {}
        self._layouts: dict[Callable[..., Any], Any] = {}
        self.index = index

    @classmethod
    def of(cls, frame: pd.DataFrame, verdict: Floats, level_weights: Mapping[str, float]) -> "Rows":
        columns: dict[str, NDArray[Any]] = {"verdict": verdict, "points": frame["points"].to_numpy()}
        changed = np.zeros(len(frame), bool)
        for name in KEY[: KEY.index("turn") + 1]:
            values = frame[name].array
            if isinstance(values, pd.Categorical):
                changed |= changes(values.codes)
            elif not frame[name].isna().all():
                changed |= changes(codes(frame[name]))
            if name in LEVELS:
                columns[LEVELS[name]] = np.cumsum(changed, dtype=np.int32)
        for name in ("model", "cluster", "axis", "rater"):
            columns[name] = frame[name].cat.codes.to_numpy()
        columns["weight"] = np.ones(len(frame), np.int8)
        if level_weights:
            risk = frame["risk"]
            columns["weight"] = np.array([level_weights.get(level, 1.0) for level in risk.cat.categories])[codes(risk)]
        return cls(columns, np.arange(len(frame)))

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._gathered:
            column = self._columns[name]
            self._gathered[name] = column if len(column) == len(self) else column.take(self.index)
        return self._gathered[name]

    def at(self, name: str, positions: Ints) -> NDArray[Any]:
        if name in self._gathered:
            return self._gathered[name].take(positions)
        return self._columns[name].take(self.index.take(positions))

    def take(self, keep: Bools) -> "Rows":
        return self if keep.all() else Rows(self._columns, self.index.compress(keep))

    def pick(self, positions: Ints) -> "Rows":
        """`positions` must rise."""
        return Rows(self._columns, self.index.take(positions))

    def layout(self, build: Callable[["Rows"], Layout]) -> Layout:
        """`build(self)`, worked out once. It must not read the verdicts, so that it holds for any others too."""
        if build not in self._layouts:
            self._layouts[build] = build(self)
        return cast(Layout, self._layouts[build])

    def by(self, level: str) -> "Rows":
        """The same rows, to be tallied per item, run, response or reading instead of per cluster."""
        return Rows(self._columns | {"unit": self._columns[level]}, self.index)

    def _replaced(self, name: str, values: Floats | float) -> "Rows":
        column = np.zeros(len(self._columns[name]))
        column[self.index] = values
        return Rows(self._columns | {name: column}, self.index)

    def unweighted(self) -> "Rows":
        return self._replaced("weight", 1)

    def with_verdicts(self, verdicts: Floats) -> "Rows":
        rows = self._replaced("verdict", verdicts)
        rows._gathered = self._gathered | {"verdict": verdicts}
        rows._layouts = self._layouts
        return rows


@dataclass(frozen=True)
class Units:
    """Per unit: its model and cluster, how many items it holds, and the frame's row at which it starts."""

    model: Ints
    cluster: Ints
    items: Ints
    first: Ints

    def take(self, positions: Ints) -> "Units":
        return Units(*(column.take(positions) for column in (self.model, self.cluster, self.items, self.first)))


class Nest:
    """Averages over readings within a response, over responses within an item, then over items.

    `first` holds the position in `rows` of one judgment of each reading that counts.
    """

    def __init__(self, rows: Rows, first: Ints) -> None:
        new_unit = changes(rows.at("unit", first))
        new_item = new_unit | changes(rows.at("item", first))
        responses = np.flatnonzero(new_unit | changes(rows.at("response", first)))
        units = np.flatnonzero(new_unit)
        items = np.flatnonzero(new_item.take(responses))
        self.unit = spread(units, len(first))
        readings = np.diff(responses, append=len(first))
        per_item = np.diff(items, append=len(responses))
        self.share: Floats = 1 / (readings * np.repeat(per_item, per_item))
        if len(responses) < len(first):
            self.share = np.repeat(self.share, readings)
        self.weighted_share = self.share * rows.at("weight", first)
        starts = first.take(units)
        counts = np.bincount(self.unit.take(responses.take(items)))
        self.units = Units(rows.at("model", starts), rows.at("cluster", starts), counts, rows.index.take(starts))
        self._sizes: dict[bool, Floats] = {}

    def size(self, *, weighted: bool = True) -> Floats:
        """The denominator, per unit, of any mean."""
        if weighted not in self._sizes:
            self._sizes[weighted] = total(self.unit, self.weighted_share if weighted else self.share)
        return self._sizes[weighted]

    def sums(self, values: NDArray[Any], *, weighted: bool = True) -> Floats:
        """The numerator and denominator, per unit, of the mean of one value per reading."""
        share = self.weighted_share if weighted else self.share
        return np.stack([total(self.unit, share * values), self.size(weighted=weighted)])


def nested(rows: Rows) -> tuple[Nest, Ints]:
    """The nesting of all the readings, and each row's reading."""
    first, reading = runs(rows["reading"])
    return Nest(rows, first), reading
