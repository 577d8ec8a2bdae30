"""Intervals for a measure. The versions of the rules differ only in the one for a bounded measure."""

from collections.abc import Callable

import numpy as np
from scipy.special import betaincinv, ndtr

from sitegen.scoring.jackknife import LEVEL, NOISE, quantile, symmetric
from sitegen.scoring.methods.base import Measure
from sitegen.scoring.methods.rows import Floats, Ints, quotient

# From a value and its variance on 0..1, its clusters and whether it is a rate, to both ends on 0..1.
Bounded = Callable[[Floats, Floats, Ints, bool], tuple[Floats, Floats]]


def wilson(p: Floats, variance: Floats, clusters: Ints, rate: bool) -> tuple[Floats, Floats]:
    """Rules 1: Wilson's interval, at the sample size that the standard error implies."""
    q = quantile(clusters)
    degenerate = (variance == 0) | (p < NOISE) | (p > 1 - NOISE)
    n = np.where(degenerate, clusters, quotient(p * (1 - p), variance))
    centre = p + q**2 / (2 * n)
    half = q * np.sqrt(p * (1 - p) / n + q**2 / (4 * n**2))
    low, high = ((centre + side * half) / (1 + q**2 / n) for side in (-1, 1))
    if rate:
        # Otherwise seeing one harm would look safer than seeing none.
        low = np.minimum(low, clusters / (clusters + q**2))
        high = np.maximum(high, q**2 / (clusters + q**2))
    return low, high


def beta(p: Floats, variance: Floats, clusters: Ints, rate: bool) -> tuple[Floats, Floats]:
    """Rules 2: each end allows for part of one more cluster, lying at that end's limit.

    A safe model fails rarely and badly, so a sample that missed its failures would look both excellent and precise.
    For independent yes-or-no outcomes, a rate's interval is exactly Clopper and Pearson's.
    """
    weight, tail = (1.0, np.full(len(p), LEVEL / 2)) if rate else (0.5, ndtr(-quantile(clusters)))
    size = clusters + weight

    def end(limit: int) -> Floats:
        centre = (clusters * p + weight * limit) / size
        squares = variance * clusters * (clusters - 1.0) + clusters * weight / size * (p - limit) ** 2
        n = quotient(centre * (1 - centre) * size * (size + 1), squares) - 1
        n = np.where((n > 0) & (np.abs(p - limit) >= NOISE), n, np.nan)
        return np.where(np.isnan(n), limit, betaincinv(centre * n, (1 - centre) * n, np.abs(limit - tail)))

    return np.minimum(end(0), p), np.maximum(end(1), p)


def interval(measure: Measure, value: Floats, se: Floats, clusters: Ints, bounded: Bounded) -> tuple[Floats, Floats]:
    """A value off its scale has none."""
    if measure.kind == "open":
        return symmetric(value, se, clusters)
    span = measure.high - measure.low
    p = (measure.shown(value) - measure.low) / span
    p = np.where((p < -NOISE) | (p > 1 + NOISE) | np.isnan(se), np.nan, np.clip(p, 0, 1))
    ends = bounded(p, (se / span) ** 2, clusters, measure.kind == "rate")
    low, high = (measure.low + span * np.clip(end, 0, 1) for end in ends)
    if measure.kind == "clipped":
        start, end = symmetric(value, se, clusters)
        return np.where(se > 0, measure.shown(start), low), np.where(se > 0, measure.shown(end), high)
    return low, high
