"""The one rule for uncertainty: leave out each cluster in turn. It uses no random numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from sitegen.scoring.methods.base import Formula
from sitegen.scoring.methods.rows import Floats, Ints, quotient, total
from sitegen.scoring.schema import FEW_CLUSTERS

LEVEL = 0.05
# Anything under this share of a measure's range is rounding noise.
NOISE = 1e-9


@dataclass(frozen=True)
class Jackknife:
    """`value`, `se` and `clusters` are per group; `shifts` is how far leaving out each cluster moves its group."""

    value: Floats
    se: Floats
    clusters: Ints
    shifts: Floats
    group: Ints

    @property
    def lean(self) -> Floats:
        sums = (total(self.group, self.shifts**power, len(self.value)) for power in (1, 2, 3))
        return lean(self.clusters, *sums)


def standard_error(count: Ints, shifts: Floats, squares: Floats, span: float) -> Floats:
    """se² = (G-1)/G · Σ(θ₋ᵢ - mean θ₋ᵢ)². Undefined for one cluster, or when some θ₋ᵢ is."""
    se = np.sqrt(np.maximum(squares - quotient(shifts**2, count), 0) * quotient(count - 1.0, count))
    return np.where(count < 2, np.nan, np.where(se < NOISE * span, 0, se))


def lean(count: Ints, shifts: Floats, squares: Floats, cubes: Floats) -> Floats:
    """Σe³ / (Σe²)^1.5, where e is how far a leave-one-out value lies under their mean. From sums of their powers."""
    centre = quotient(shifts, count)
    second = np.maximum(squares - centre * shifts, 0)
    third = cubes - 3 * centre * squares + 2 * count * centre**3
    return np.clip(np.nan_to_num(quotient(-third, second**1.5)), -1, 1)


def jackknife(group: Ints, size: int, sums: Floats, formula: Formula, span: float = 1) -> Jackknife:
    """`sums` has a column per cluster, and `group` says whose it is."""
    group = group.astype(np.intp)
    totals = np.stack([total(group, row, size) for row in sums])
    value = formula(totals)
    shifts = formula(totals.take(group, axis=1) - sums) - value.take(group)
    count = np.bincount(group, minlength=size)
    se = standard_error(count, total(group, shifts, size), total(group, shifts**2, size), span)
    return Jackknife(value, se, count, shifts, group)


def clustered(cluster: Ints, values: list[Any], formula: Formula, span: float = 1) -> dict[str, float]:
    """One estimate from columns of additive values, whose rows are summed per cluster first."""
    distinct, position = np.unique(cluster, return_inverse=True)
    sums = np.stack([total(position, column, len(distinct)) for column in values])
    return single(sums, formula, span)


def single(sums: Floats, formula: Formula, span: float = 1) -> dict[str, float]:
    result = jackknife(np.zeros(sums.shape[1], np.intp), 1, sums, formula, span)
    return {"value": result.value[0], "se": result.se[0], "lean": result.lean[0], "clusters": result.clusters[0]}


def quantile(clusters: Ints, probability: float = 1 - LEVEL / 2) -> Floats:
    distinct, position = np.unique(clusters, return_inverse=True)
    return np.asarray(stdtrit(np.where(distinct > 1, distinct - 1.0, np.nan), probability)[position], float)


def symmetric(value: Floats, se: Floats, clusters: Ints) -> tuple[Floats, Floats]:
    """Value ± q·se, and no interval when se is 0."""
    half = np.where(se > 0, quantile(clusters) * se, np.nan)
    return value - half, value + half


def p_value(difference: Floats, se: Floats, clusters: Ints, span: float = 1) -> Floats:
    """Two-sided, from t. With no spread at all it is the sign test's: every cluster points the same way."""
    spread = 2 * stdtr(np.maximum(clusters - 1.0, 1), -np.abs(quotient(difference, se)))
    return np.where(se == 0, np.where(np.abs(difference) < NOISE * span, 1, 2.0 ** (1 - clusters)), spread)


def holm(p: Floats) -> Floats:
    """Holm's adjustment over the p-values that are defined."""
    order = np.argsort(p, kind="stable")[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def adjusted(p: Floats, clusters: Ints) -> dict[str, Any]:
    """One family of p-values. A finding needs an adjusted p under 5% and enough clusters."""
    p_holm = holm(p)
    found = np.where((p_holm < LEVEL) & (clusters >= FEW_CLUSTERS), "yes", "no")
    return {"p": p, "p_holm": p_holm, "found": found}


def tests(value: Floats, se: Floats, clusters: Ints, span: float = 1) -> dict[str, Any]:
    """One family of t tests against 0."""
    low, high = symmetric(value, se, clusters)
    return {"low": low, "high": high} | adjusted(p_value(value, se, clusters, span), clusters)
