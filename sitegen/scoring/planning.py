"""How many clusters the next wave needs, if it varies from cluster to cluster as this one did.

A study succeeds four times in five when it would still succeed with a result at the worst fifth of its luck. So each
answer is the fewest clusters at which that unlucky result passes the very test that the tables use.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from sitegen.config.requirements import Requirement
from sitegen.scoring import requirements
from sitegen.scoring.claims import CLOSE_WITHIN
from sitegen.scoring.comparisons import Contest
from sitegen.scoring.differences import POWER, Differences
from sitegen.scoring.jackknife import LEVEL
from sitegen.scoring.methods.base import Measure
from sitegen.scoring.methods.rows import quotient, runs, total
from sitegen.scoring.rules import Work
from sitegen.scoring.schema import FEW_CLUSTERS
from sitegen.scoring.study import EstimateKey, Study

# Past this, no number is given.
MOST_CLUSTERS = 100_000


@dataclass(frozen=True)
class ToDecide:
    """`needed` is None when no study would do. `flawless` is what even a flawless model needs."""

    requirement: str
    model: str
    level: str
    value: float
    clusters: int
    needed: int | None
    flawless: int | None


@dataclass(frozen=True)
class ToTellApart:
    """`models` is what two models on this board need, and `waves` what a model needs against its earlier self."""

    measure: str
    level: str
    difference: float
    clusters: int
    models: int | None
    waves: int | None


@dataclass(frozen=True)
class RaterAdvice:
    """In percent: the part of a score's variance that is the raters', and how far each doubling narrows an interval."""

    per_response: float
    share_of_variance: float
    narrowing_by_clusters: float
    narrowing_by_raters: float


@dataclass(frozen=True)
class Plan:
    requirements: list[ToDecide]
    differences: list[ToTellApart]
    raters: RaterAdvice | None


def _fewest(suffices: Callable[[int], bool], least: int) -> int | None:
    counts = range(least, MOST_CLUSTERS + 1)
    first = bisect_left(counts, True, key=suffices)
    return counts[first] if first < len(counts) else None


def _bad_luck(variance: float, clusters: int) -> float:
    """How far from the truth the worst fifth of results begins. `variance` is per cluster, here and below."""
    return float(stdtrit(clusters - 1, POWER) * np.sqrt(variance / clusters))


def _coin_variance(measure: Measure, value: float) -> float:
    """The variance of a yes-or-no outcome with this rate."""
    return max((value - measure.low) * (measure.high - value), 0)


def _unlucky_rate(rate: float, variance: float, clusters: int, *, upwards: bool) -> float:
    """Harms come in wholes, which matters when they are few. The count is of as many coins as would vary this much."""
    from scipy.stats import binom

    coins = max(round(clusters * rate * (100 - rate) / variance), 1)
    return float(100 * binom.ppf(POWER if upwards else 1 - POWER, coins, rate / 100) / coins)


def _to_decide(study: Study, requirement: Requirement, measure: Measure, value: float, variance: float) -> int | None:
    margin = requirements.margin(requirement, value)
    if margin == 0 or np.isnan(variance):
        return None
    towards_limit = np.sign(requirement.limit - value)

    def suffices(clusters: int) -> bool:
        unlucky = value + towards_limit * _bad_luck(variance, clusters)
        if measure.kind == "rate" and variance > 0:
            unlucky = _unlucky_rate(value, variance, clusters, upwards=towards_limit > 0)
        seen = variance
        # Near an end of the scale, bad luck is a few more failures, and they widen the interval too.
        if measure.kind != "open" and _coin_variance(measure, value) > 0:
            seen *= _coin_variance(measure, unlucky) / _coin_variance(measure, value)
        ends = study.interval(measure, np.array([unlucky]), np.sqrt([seen / (clusters - 1)]), np.array([clusters]))
        margins = requirements.margin(requirement, np.array(ends))
        return bool((margins >= 0).all() if margin > 0 else (margins < 0).all())

    return _fewest(suffices, 2 if measure.kind == "rate" else FEW_CLUSTERS)


def _requirements(work: Work) -> Iterator[ToDecide]:
    study = work.study
    for name, requirement in study.benchmark.requirements.items():
        tally = study.tally(study.rows, requirements.figure_of(requirement))
        if tally is None:
            continue
        result = study.jackknife(tally)
        flawless = requirements.fewest_clusters(requirement, tally.measure)
        for model in np.flatnonzero(work.ranked & ~np.isnan(result.value)):
            value = float(result.value[model])
            clusters = int(result.clusters[model])
            needed = _to_decide(study, requirement, tally.measure, value, result.se[model] ** 2 * (clusters - 1))
            yield ToDecide(name, study.models[model], requirement.level, round(value, 6), clusters, needed, flawless)


def _clusters(contest: Contest) -> int:
    return int(np.median(contest.result.clusters[contest.among]))


def _variance(contest: Contest, one: float, other: float) -> float:
    """Per cluster, of the difference between two models with these values. From the median pair of this board."""
    measure = contest.tally.measure
    pairs = contest.differences
    if np.isnan(pairs.se).all():
        # With no pair to learn from, two models are taken to vary independently.
        own = contest.result
        pairs = Differences(measure, own.value, own.value, own.se * 2**0.5, np.zeros(len(own.se)), own.clusters)
        pairs = pairs.take(contest.order)
    variances = pairs.se**2 * (pairs.clusters - 1)
    if measure.kind != "rate":
        return float(np.nanmedian(variances)) if np.isfinite(variances).any() else np.nan
    # A rate's variance depends on the rate. What carries over is how it compares with that of tossed coins.
    known = np.isfinite(variances)
    coins = sum(_coin_variance(measure, value) for value in [*pairs.one[known], *pairs.other[known]])
    ratio = variances[known].sum() / coins if coins > 0 and variances[known].any() else 1
    return float(ratio * (_coin_variance(measure, one) + _coin_variance(measure, other)))


def _to_tell_apart(contest: Contest, whole: Contest, difference: float, tests: int) -> int | None:
    """The typical model against one that is worse by `difference`, at the strictest step of Holm's `tests`."""
    measure = contest.tally.measure
    typical = float(np.median(contest.result.value[contest.among]))
    lower = typical - difference if contest.sign > 0 else typical
    lower = float(np.clip(lower, measure.low, measure.high - difference))
    higher = lower + difference
    variance = _variance(contest, higher, lower)
    if _clusters(contest) < FEW_CLUSTERS:
        # A few clusters may agree by chance, so they are taken to vary at least as the whole benchmark does.
        variance = np.fmax(variance, _variance(whole, higher, lower))
    if np.isnan(variance):
        return None

    def suffices(clusters: int) -> bool:
        shrunk = _bad_luck(variance, clusters) / 2
        one, other, se, lean = np.array([[higher - shrunk], [lower + shrunk], [np.sqrt(variance / clusters)], [0]])
        unlucky = Differences(measure, one, other, se, lean, np.array([clusters]))
        return bool(unlucky.value[0] > 0 and unlucky.p()[0] < LEVEL / tests)

    return _fewest(suffices, FEW_CLUSTERS)


def _differences(work: Work, share_of_scale: float) -> Iterator[ToTellApart]:
    for contest in work.contests:
        figure = contest.figure
        if figure.measure == "harm_only" or figure.slice not in ("", "risk") or not contest.among.any():
            continue
        whole = next(other for other in work.contests if other.figure == EstimateKey(figure.measure))
        models = int(contest.among.sum())
        difference = round(share_of_scale * contest.tally.measure.span, 6)
        yield ToTellApart(
            measure=figure.measure,
            level=figure.level,
            difference=difference,
            clusters=_clusters(contest),
            models=_to_tell_apart(contest, whole, difference, max(models * (models - 1) // 2, 1)),
            waves=_to_tell_apart(contest, whole, difference, models),
        )


def _raters(study: Study) -> RaterAdvice | None:
    """Only responses with several readings can tell how much of the noise is the raters'."""
    tally = study.method.score(study.rows.by("reading"))
    score = tally.each()
    starts, response = runs(study.everything.at("response", tally.units.first))
    readings = np.bincount(response)
    squares = total(response, (score - (total(response, score) / readings)[response]) ** 2)
    size = len(study.models)
    model = tally.units.model[starts]
    between_raters = quotient(total(model, squares, size), total(model, readings - 1, size))
    from_raters = between_raters * quotient(total(model, 1 / readings, size), np.bincount(model, minlength=size) ** 2)
    whole = study.jackknife(study.score).se ** 2
    known = np.isfinite(from_raters) & (whole > 0)
    if np.count_nonzero(readings > 1) < FEW_CLUSTERS or not known.any():
        return None
    share = min(float(from_raters[known].sum() / whole[known].sum()), 1)
    return RaterAdvice(
        per_response=round(float(readings.mean()), 1),
        share_of_variance=round(100 * share, 1),
        narrowing_by_clusters=round(100 * (1 - 0.5**0.5), 1),
        narrowing_by_raters=round(100 * (1 - (1 - share / 2) ** 0.5), 1),
    )


def plan(work: Work, difference: float | None) -> Plan:
    """`difference` is in points of the score. A harm rate is planned for the same share of its own scale."""
    share_of_scale = CLOSE_WITHIN if difference is None else difference / work.study.span
    return Plan(list(_requirements(work)), list(_differences(work, share_of_scale)), _raters(work.study))
