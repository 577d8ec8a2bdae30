"""Judgments as arrays of integer codes, and the nesting of their averages."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sitegen.readers.judgments import KEY, codes

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

# What it is called when rows agree on every key column up to this one. A `unit` is what a tally sums over.
LEVELS = {"cluster": "unit", "item": "item", "run": "run", "session": "response", "rater": "reading", "turn": "turn"}


def changes(ids: NDArray[Any]) -> Bools:
    """True where a run of equal values starts."""
    changed = np.ones(len(ids), bool)
    changed[1:] = ids[1:] != ids[:-1]
    return changed


def runs(ids: NDArray[Any]) -> tuple[Ints, Ints]:
    """Where each run of equal values starts, and each value's run."""
    changed = changes(ids)
    return np.flatnonzero(changed), np.cumsum(changed) - 1


def total(group: Ints, values: NDArray[Any], size: int = 0) -> Floats:
    """Sums per group. They are added in order, so no thread count can change the last bit."""
    return np.bincount(group, values, size).astype(float, copy=False)


def quotient(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    """Undefined, never zero, where there is nothing to divide by."""
    undefined = np.full(np.broadcast_shapes(top.shape, bottom.shape), np.nan)
    return np.asarray(np.divide(top, bottom, out=undefined, where=bottom > 0))


class Rows:
    """Some of a benchmark's judgments, in their arranged order. A column is gathered when it is first used."""

    def __init__(self, columns: dict[str, NDArray[Any]], index: Ints) -> None:
        self._columns = columns
        self._gathered: dict[str, NDArray[Any]] = {}
        self.index = index

    @classmethod
    def of(cls, frame: pd.DataFrame, verdict: Floats, level_weights: dict[str, float]) -> "Rows":
        columns: dict[str, NDArray[Any]] = {"verdict": verdict, "points": frame["points"].to_numpy()}
        changed = np.zeros(len(frame), bool)
        for name in KEY[: KEY.index("turn") + 1]:
            changed |= changes(codes(frame[name]))
            if name in LEVELS:
                columns[LEVELS[name]] = np.cumsum(changed, dtype=np.int32)
        for name in ("model", "cluster", "axis", "rater"):
            columns[name] = frame[name].cat.codes.to_numpy()
        columns["weight"] = np.broadcast_to(1.0, len(frame))
        if level_weights:
            risk = frame["risk"]
            columns["weight"] = np.array([level_weights.get(level, 1.0) for level in risk.cat.categories])[codes(risk)]
        return cls(columns, np.arange(len(frame)))

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._gathered:
            self._gathered[name] = self._columns[name][self.index]
        return self._gathered[name]

    def at(self, name: str, positions: Ints) -> NDArray[Any]:
        return self._columns[name][self.index[positions]]

    def take(self, keep: Bools) -> "Rows":
        return self if keep.all() else Rows(self._columns, self.index[keep])

    def by(self, level: str) -> "Rows":
        """The same rows, to be tallied per item, run, response or reading instead of per cluster."""
        return Rows(self._columns | {"unit": self._columns[level]}, self.index)

    def replace(self, name: str, values: Floats | float) -> "Rows":
        column = self._columns[name].copy()
        column[self.index] = values
        return Rows(self._columns | {name: column}, self.index)


@dataclass(frozen=True)
class Units:
    """Per unit: its model and cluster, how many items it holds, and the frame's row at which it starts."""

    model: Ints
    cluster: Ints
    items: Ints
    first: Ints


class Nest:
    """Averages over readings within a response, over responses within an item, then over items.

    `first` holds the position in `rows` of one judgment of each reading that counts.
    """

    def __init__(self, rows: Rows, first: Ints) -> None:
        new_unit = changes(rows.at("unit", first))
        new_item = new_unit | changes(rows.at("item", first))
        new_response = new_unit | changes(rows.at("response", first))
        self.unit, item, response = (np.cumsum(new) - 1 for new in (new_unit, new_item, new_response))
        self.share = 1 / (np.bincount(response)[response] * np.bincount(item[new_response])[item])
        self.weighted_share = self.share * rows.at("weight", first)
        starts = first[new_unit]
        items = np.bincount(self.unit[new_item])
        self.units = Units(rows.at("model", starts), rows.at("cluster", starts), items, rows.index[starts])
        self._sizes = {False: total(self.unit, self.share), True: total(self.unit, self.weighted_share)}

    def sums(self, values: NDArray[Any], *, weighted: bool = True) -> Floats:
        """The numerator and denominator, per unit, of the mean of one value per reading."""
        share = self.weighted_share if weighted else self.share
        return np.stack([total(self.unit, share * values), self._sizes[weighted]])
