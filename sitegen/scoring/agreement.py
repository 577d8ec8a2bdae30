"""Krippendorff's alpha, over the units that have two or more raters.

Alpha is 1 - (n-1)·observed/expected, and both disagreements follow from sums over pairs of ratings. So it is
jackknifed like any other measure, and any subset of the pairs, such as one rater's, has its own alpha. The sums come
from each unit's totals: listing the pairs would take the square of the raters.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sitegen.readers.judgments import combined
from sitegen.scoring.jackknife import single, symmetric
from sitegen.scoring.methods.base import Formula
from sitegen.scoring.methods.labels import LabelMethod
from sitegen.scoring.methods.rows import Bools, Floats, Ints, changes, quotient, runs, total
from sitegen.scoring.study import UNIT, Study


def nominal(sums: Floats) -> Floats:
    """Rows: the observed disagreement, then how often each value was given. Undefined when all are the same."""
    n = sums[1:].sum(axis=0)
    return _alpha(sums[0], n, n**2 - (sums[1:] ** 2).sum(axis=0), n**2)


def numeric(sums: Floats) -> Floats:
    """Rows: the observed disagreement, then the count, sum and sum of squares of the values."""
    observed, n, first, second = sums
    return _alpha(observed, n, 2 * (n * second - first**2), n * second)


def _alpha(observed: Floats, n: Floats, expected: Floats, size: Floats) -> Floats:
    return 1 - quotient((n - 1) * observed, np.where(expected > 1e-10 * size, expected, 0))


@dataclass(frozen=True)
class Ratings:
    """The ratings of units that have several, in the order of the units. `index` is each one's row in the frame.

    A pair in a unit with m raters has the `weight` 1/(m-1), which it keeps in any subset.
    """

    study: Study
    index: Ints
    unit: Ints
    weight: Floats

    @classmethod
    def of(cls, study: Study) -> "Ratings":
        rows = study.opinions
        index = rows.index[~np.isnan(rows["verdict"]) & (len(study.names("rater")) > 1)]
        key = combined(study.frame[list(UNIT)].iloc[index], UNIT)
        rater = study.codes("rater", index)
        order = np.lexsort((rater, key))
        # A rater who saw a unit in calibration and again for the score counts once, with the scored rating.
        order = order[changes(key[order]) | changes(rater[order])]
        return cls._weighted(study, index[order], key[order])

    @classmethod
    def _weighted(cls, study: Study, index: Ints, key: Ints) -> "Ratings":
        unit = runs(key)[1]
        size = np.bincount(unit)[unit]
        return cls(study, index[size > 1], runs(unit[size > 1])[1], 1 / (size[size > 1] - 1))

    def take(self, keep: Bools) -> "Ratings":
        return replace(self, index=self.index[keep], unit=runs(self.unit[keep])[1], weight=self.weight[keep])

    def codes(self, column: str) -> Ints:
        return self.study.codes(column, self.index)

    @cached_property
    def by_scorer(self) -> Bools:
        """Whether its rater made some of the score. Such a rater's calibration rounds count too."""
        scorers = np.bincount(self.study.attempted["rater"], minlength=len(self.study.names("rater"))) > 0
        return np.asarray(scorers[self.codes("rater")] & (self.study.names("use") != "audit")[self.codes("use")])

    def of_scorers(self) -> "Ratings":
        return self._weighted(self.study, self.index[self.by_scorer], self.unit[self.by_scorer])

    def codings(self) -> Iterator[tuple[str, str, Floats]]:
        """Each way to read the verdicts, as (label, metric, a value per rating). The first is the headline's."""
        method = self.study.method
        verdict = self.study.frame["verdict"]
        if isinstance(method, LabelMethod):
            given = self.codes("verdict")
            _, sets = np.unique(method.carries[:, : method.deciding], axis=0, return_inverse=True)
            yield "", "nominal", sets[given].astype(float)
            for at, label in enumerate(method.labels):
                yield label, "nominal", method.carries[given, at].astype(float)
        else:
            for metric in ("nominal",) if self.study.benchmark.method.verdicts == "met" else ("interval", "ordinal"):
                yield "", metric, verdict.to_numpy()[self.index]


class Pairs:
    """Sums over pairs of ratings, a column per cluster. The last row counts the pairs, and is no part of alpha.

    Each rating is paired with the others of its unit; with `across`, only with those on the other side of it.
    """

    def __init__(self, ratings: Ratings, values: Floats, metric: str, across: Bools | None = None) -> None:
        self.unit = ratings.unit
        self.weight = ratings.weight
        self.metric = metric
        self.formula: Formula = nominal if metric == "nominal" else numeric
        self.column, clusters = pd.factorize(ratings.codes("cluster"), sort=True)
        self.clusters: Ints = clusters
        self._itself = int(across is None)
        # Each rating's group, and the group that holds its partners.
        self._group = self.unit if across is None else 2 * self.unit + across
        self._other = self.unit if across is None else 2 * self.unit + ~across
        self._groups = 2 * (self.unit.max(initial=0) + 1)
        self.partners = self._of_partners(np.ones(len(values)))
        self._code, distinct = pd.factorize(values, sort=True)
        self._kinds = len(distinct)
        if metric == "nominal":
            cell, self._cells = pd.factorize(self._group * self._kinds + self._code, sort=True)
            self._counts = np.bincount(cell)
            wanted = self._other * self._kinds + self._code
            at = cell if across is None else np.searchsorted(self._cells, wanted).clip(max=len(self._cells) - 1)
            self._apart = self.partners - np.where(self._cells[at] == wanted, self._counts[at] - self._itself, 0)
            return
        if metric == "ordinal":
            # The ordinal distance between two values is the difference of their mid-ranks.
            often = total(self._code, self.weight * self.partners)
            values = (np.cumsum(often) - often / 2)[self._code]
        paired = values[self.partners > 0]
        self._value = values - (np.quantile(paired, 0.5, method="lower") if len(paired) else 0)
        self._first = self._of_partners(self._value)
        self._second = self._of_partners(self._value**2)
        self._apart = self.partners * self._value**2 - 2 * self._value * self._first + self._second

    def _of_partners(self, values: Floats) -> Floats:
        return total(self._group, values, self._groups)[self._other] - self._itself * values

    def _halves(self, at: Ints | slice) -> Floats:
        """What these ratings bring to their pairs."""
        column = self.column[at]
        weight = self.weight[at]
        partners = self.partners[at]
        size = len(self.clusters)
        if self.metric == "nominal":
            given = list(total(self._code[at] * size + column, weight * partners, self._kinds * size).reshape(-1, size))
        else:
            given = [total(column, weight * partners * self._value[at] ** power, size) for power in range(3)]
        return np.stack([total(column, weight * self._apart[at], size), *given, total(column, partners / 2, size)])

    @cached_property
    def every(self) -> Floats:
        return self._halves(slice(None))

    def involving(self, at: Ints) -> Floats:
        """Over the pairs that hold one of these ratings, no two of which are of one unit."""
        sums = self._halves(at)
        column = self.column[at]
        weight = self.weight[at]
        size = len(self.clusters)
        sums[[0, -1]] *= 2
        if self.metric == "nominal":
            start, end = (np.searchsorted(self._cells, (self._other[at] + step) * self._kinds) for step in (0, 1))
            whose = np.repeat(np.arange(len(at)), end - start)
            cell = np.arange(len(whose)) + (end - np.cumsum(end - start))[whose]
            code = self._cells[cell] % self._kinds
            count = self._counts[cell] - self._itself * (code == self._code[at][whose])
            sums[1:-1] += total(code * size + column[whose], weight[whose] * count, self._kinds * size).reshape(
                -1, size
            )
        else:
            sums[1:-1] += [total(column, weight * own[at], size) for own in (self.partners, self._first, self._second)]
        return sums

    def without(self, some: Floats) -> Floats:
        """Over the other pairs. What rounding leaves of an exact zero is removed."""
        rest = self.every - some
        return np.where(np.abs(rest) > 1e-12 * np.abs(self.every).max(axis=1, keepdims=True), rest, 0)

    def alpha(self, at: Ints | None = None) -> dict[str, Any]:
        sums = self.every if at is None else self.involving(at)
        found = single(sums[:-1, sums[-1] > 0], self.formula)
        low, high = np.clip(symmetric(*(np.array([found[name]]) for name in ("value", "se", "clusters"))), -1, 1)
        paired = self.unit[self.partners > 0] if at is None else self.unit[at[self.partners[at] > 0]]
        return found | {"low": low[0], "high": high[0], "units": np.count_nonzero(changes(paired))}


def has_pairs(ratings: Ratings, across: Bools | None = None) -> bool:
    same = ratings.unit[1:] == ratings.unit[:-1]
    return bool((same if across is None else same & (across[1:] != across[:-1])).any())


def agreement(ratings: Ratings, across: Bools | None = None) -> list[dict[str, Any]]:
    if not has_pairs(ratings, across):
        return []
    axis = ratings.codes("axis")
    scopes = []
    areas = [(name, axis == code) for code, name in enumerate(ratings.study.method.axes) if name]
    for name, keep in [("", np.ones(len(axis), bool)), *areas]:
        own = ratings.take(keep)
        side = None if across is None else across[keep]
        if has_pairs(own, side):
            scopes.append((name, keep, own, side))
    lines = []
    for label, metric, values in ratings.codings():
        for name, keep, own, side in scopes[:1] if label else scopes:
            found = Pairs(own, values[keep], metric, side).alpha()
            lines.append(found | {"axis": name, "label": label, "metric": metric, "alpha": found["value"]})
    return lines
