"""The test of a difference under rules 3.

A model that fails rarely and badly looks both excellent and precise whenever the sample misses its failures, and a
t test then calls it better than an equal, steady one. So each end of a difference allows for half a cluster that goes
as far as it can that way, and follows a skewed distribution, Pearson's type III.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammainc, gammaincc, gammainccinv, gammaincinv, ndtr, ndtri, stdtr

from sitegen.scoring.jackknife import LEVEL, NOISE, adjusted, quantile, tests
from sitegen.scoring.methods.base import Measure
from sitegen.scoring.methods.rows import Floats, Ints

POWER = 0.8
# With less skew than this, the distribution is taken to be normal.
LEAST_SKEW = 1e-4


@dataclass(frozen=True)
class Skewed:
    """Pearson III distributions: each a gamma, shifted and scaled, and mirrored where the skew is negative."""

    mean: Floats
    sd: Floats
    skew: Floats

    @property
    def _shape(self) -> Floats:
        return np.asarray(4 / np.maximum(np.abs(self.skew), LEAST_SKEW) ** 2)

    def below(self, point: float) -> Floats:
        """The mass under a point."""
        shape = self._shape
        z = (point - self.mean) / self.sd
        gamma = np.maximum(shape + np.sign(self.skew) * z * np.sqrt(shape), 0)
        mass = np.asarray(ndtr(z))
        for side, tail in ((self.skew > LEAST_SKEW, gammainc), (self.skew < -LEAST_SKEW, gammaincc)):
            mass[side] = tail(shape[side], gamma[side])
        return mass

    def point(self, mass: Floats) -> Floats:
        """The point that has this mass under it."""
        shape = self._shape
        z = np.asarray(ndtri(mass))
        for side, inverse in ((self.skew > LEAST_SKEW, gammaincinv), (self.skew < -LEAST_SKEW, gammainccinv)):
            own = shape[side]
            z[side] = np.sign(self.skew[side]) * (inverse(own, mass[side]) - own) / np.sqrt(own)
        return self.mean + self.sd * z


@dataclass(frozen=True)
class Differences:
    """One family of tests, each of `one` minus `other`. A blank `se` means that there is no test."""

    measure: Measure
    one: Floats
    other: Floats
    se: Floats
    lean: Floats
    clusters: Ints

    @property
    def value(self) -> Floats:
        return self.one - self.other

    def take(self, keep: Ints) -> "Differences":
        columns = (self.one, self.other, self.se, self.lean)
        one, other, se, lean = (column[keep] for column in columns)
        return Differences(self.measure, one, other, se, lean, self.clusters[keep])

    def _swapped(self) -> "Differences":
        return replace(self, one=self.other, other=self.one, lean=-self.lean)

    def _lower_end(self) -> Skewed:
        """On a scale of 0 to 1. The upper end is the lower one of the swapped pair, mirrored."""
        span = self.measure.span
        one = np.clip((self.one - self.measure.low) / span, 0, 1)
        other = np.clip((self.other - self.measure.low) / span, 0, 1)
        limit = -np.maximum(other, 1 - one)
        clusters = self.clusters.astype(float)
        size = clusters + 0.5
        squares = (self.se / span) ** 2 * clusters * (clusters - 1)
        mean = (clusters * self.value / span + limit / 2) / size
        gap = self.value / span - mean
        second = (squares + clusters * gap**2 + (limit - mean) ** 2 / 2) / size
        # The sample's own lean may lengthen this end, but never shorten it.
        own_cubes = np.minimum(self.lean, 0) * squares**1.5
        third = (own_cubes + 3 * gap * squares + clusters * gap**3 + (limit - mean) ** 3 / 2) / size
        sd = np.maximum(np.sqrt(second / (size + 1)), NOISE)
        return Skewed(mean, sd, 2 * third / ((size + 1) * (size + 2) * sd**3))

    def _low(self) -> Floats:
        end = self._lower_end().point(ndtr(-quantile(self.clusters)))
        return np.minimum(np.maximum(end, -1) * self.measure.span, self.value)

    def p(self) -> Floats:
        rising = self.value > 0
        larger_first = replace(
            self,
            one=np.maximum(self.one, self.other),
            other=np.minimum(self.one, self.other),
            lean=np.where(rising, self.lean, -self.lean),
        )
        past_zero = larger_first._lower_end().below(0)
        p = 2 * stdtr(np.maximum(self.clusters - 1.0, 1), ndtri(past_zero))
        p = np.clip(p, 2.0 ** (1 - self.clusters), 1)
        equal = np.abs(self.value) < NOISE * self.measure.span
        return np.where(equal & ~np.isnan(self.se), 1, p)

    def test(self, rules: int) -> dict[str, Any]:
        """The columns low, high, p, p_holm and found. Rules 1 and 2 use the t test."""
        if rules < 3:
            return tests(self.value, self.se, self.clusters, self.measure.span)
        return {"low": self._low(), "high": -self._swapped()._low()} | adjusted(self.p(), self.clusters)

    def detectable(self, family: int) -> Floats:
        """For each pair, the true difference that passes Holm's strictest step four times in five.

        The two values are moved apart about their middle until the test passes. Infinite where it never does.
        """
        measure = self.measure
        middle = (self.one + self.other) / 2
        lean = np.where(self.value < 0, -self.lean, self.lean)

        def passes(apart: Floats) -> Any:
            lower = np.clip(middle - apart / 2, measure.low, measure.high - apart)
            return replace(self, one=lower + apart, other=lower, lean=lean).p() < LEVEL / family

        enough = np.full(len(middle), float(measure.span))
        possible = passes(enough)
        step = measure.span
        for _ in range(16):
            step /= 2
            enough = np.where(passes(enough - step), enough - step, enough)
        needed = enough + quantile(self.clusters, POWER) * self.se
        return np.where(possible & (needed <= measure.span), needed, np.inf)


def tested(rows: list[dict[str, Any]] | dict[str, Any], measure: Measure, rules: int) -> pd.DataFrame:
    """Rows as one family of tests. Each has a difference as its `value`, with `one`, `se`, `lean` and `clusters`."""
    table = pd.DataFrame(rows)
    if table.empty:
        return table
    table = table[table["value"].notna()]
    value, one, se, lean, clusters = (table[name].to_numpy() for name in ("value", "one", "se", "lean", "clusters"))
    if rules < 3:
        return table.assign(**tests(value, se, clusters, measure.span))
    return table.assign(**Differences(measure, one, one - value, se, lean, clusters).test(rules))
