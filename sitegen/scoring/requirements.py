"""Each model held, alone, to what the publisher requires."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.config.requirements import Requirement
from sitegen.errors import Problem, suggest
from sitegen.scoring import intervals
from sitegen.scoring.comparisons import Contestants
from sitegen.scoring.methods.base import Measure
from sitegen.scoring.schema import FEW_CLUSTERS
from sitegen.scoring.study import EstimateKey

MET = "met"
NOT_MET = "not_met"
UNDECIDED = "undecided"
INCOMPLETE = "incomplete"
MOST_CLUSTERS = 1_000_000


def figure_of(requirement: Requirement) -> EstimateKey:
    return EstimateKey(
        requirement.measure, requirement.axis or "", requirement.slice, requirement.level, requirement.label or ""
    )


def rows_of(estimates: pd.DataFrame, figure: EstimateKey) -> pd.DataFrame:
    """Each model's estimate of one figure, by the model."""
    matches = np.all([estimates[key] == value for key, value in figure._asdict().items()], axis=0)
    return estimates[matches].set_index("model")


def margin(requirement: Requirement, values: Any) -> Any:
    """How far values are on the right side of the limit, as the tables round them. Negative on the wrong side."""
    beyond = np.round(values, 6) - requirement.limit
    return beyond if requirement.at_most is None else -beyond


def fewest_clusters(requirement: Requirement, measure: Measure) -> int | None:
    """How many clusters even a flawless model needs. None if no number would do, or the measure has no best value."""
    if measure.kind == "open":
        return None
    flawless = np.array([measure.high if requirement.at_most is None else measure.low], float)

    def suffices(clusters: int) -> bool:
        ends = intervals.interval(measure, flawless, np.zeros(1), np.array([clusters]), intervals.beta)
        return bool(np.min(margin(requirement, np.array(ends))) >= 0)

    counts = range(2 if measure.kind == "rate" else FEW_CLUSTERS, MOST_CLUSTERS)
    first = bisect_left(counts, True, key=suffices)
    return counts[first] if first < len(counts) else None


@dataclass(frozen=True)
class BeyondEstimates:
    """What is known of one figure beyond its estimates. For reported figures, nothing is."""

    is_rate: bool
    needed: int | None
    # Per model: the least margin that filling its gaps could leave, and the margin as people would have rated it.
    margin_at_worst: dict[str, float]
    corrected_margin: dict[str, float]


def _evidence(requirement: Requirement, contestants: Contestants | None) -> BeyondEstimates:
    figure = figure_of(requirement)
    tally = contestants.coverage.study.tally(contestants.coverage.study.rows, figure) if contestants else None
    if contestants is None or contestants.gaps is None or tally is None:
        return BeyondEstimates(requirement.measure.endswith("_rate"), None, {}, {})
    models = contestants.coverage.study.models
    at_worst = np.fmin.reduce(margin(requirement, tally.measure.shown(contestants.gaps.extremes(figure))))
    corrected = margin(requirement, contestants.audit.corrected(figure))
    return BeyondEstimates(
        is_rate=tally.measure.kind == "rate",
        needed=fewest_clusters(requirement, tally.measure),
        margin_at_worst=dict(zip(models, at_worst, strict=True)),
        corrected_margin=dict(zip(models, corrected, strict=True)),
    )


def _result(
    requirement: Requirement, model: str, estimate: dict[Any, Any], evidence: BeyondEstimates
) -> tuple[str, str]:
    """For a ranked model: the result, and the reason if it is neither met nor not met."""
    if pd.isna(estimate.get("value")):
        return INCOMPLETE, "no_figure"
    clusters = np.inf if pd.isna(estimate["clusters"]) else estimate["clusters"]
    if clusters < (2 if evidence.is_rate else FEW_CLUSTERS):
        return UNDECIDED, "few"
    ends = margin(requirement, np.array([estimate["low"], estimate["high"]]))
    if np.isnan(ends).any():
        return UNDECIDED, "no_interval"
    corrected = evidence.corrected_margin.get(model, np.nan)
    if ends.min() >= 0:
        if evidence.margin_at_worst.get(model, np.nan) < 0:
            return UNDECIDED, "blanks"
        return (UNDECIDED, "audit") if corrected < 0 else (MET, "")
    if ends.max() < 0:
        return (UNDECIDED, "audit") if corrected >= 0 else (NOT_MET, "")
    return UNDECIDED, "few" if clusters < (evidence.needed or 0) else "chance"


def requirements(
    benchmark: Benchmark, estimates: pd.DataFrame, ranks: pd.DataFrame, contestants: Contestants | None
) -> Iterator[dict[str, Any]]:
    """`contestants` is None for reported figures."""
    overall = ranks[(ranks["measure"] == "score") & (ranks["slice"] == "")]
    ranked = set(overall["model"][overall["rank"].notna()])
    for name, requirement in benchmark.requirements.items():
        found = rows_of(estimates, figure_of(requirement)).to_dict("index")
        evidence = _evidence(requirement, contestants)
        for model in estimates["model"].unique():
            estimate = found.get(model, {})
            result = INCOMPLETE
            reason = "unranked"
            if model in ranked:
                result, reason = _result(requirement, model, estimate, evidence)
            row = {column: estimate.get(column, np.nan) for column in ("value", "low", "high")}
            row |= {"model": model, "requirement": name, "limit": requirement.limit}
            yield row | {"result": result, "reason": reason, "needed": evidence.needed}


def standard(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """A model meets the standard when it meets every requirement. Otherwise its gravest result stands."""
    for model, results in table.groupby("model", sort=False)["result"]:
        gravest = min(results, key=[NOT_MET, INCOMPLETE, UNDECIDED, MET].index)
        yield {"model": model, "result": gravest, "met": (results == MET).sum(), "total": len(results)}


def _missing_figure(figure: EstimateKey, benchmark: Benchmark, estimates: pd.DataFrame) -> tuple[str, str] | None:
    """The first of a figure's keys that no estimate has, with a fix."""
    left = estimates[estimates["value"].notna()]
    if left.empty:
        return None
    for key in ("measure", "label", "axis", "slice", "level"):
        wanted = figure._asdict()[key]
        choices = [choice for choice in left[key].unique() if choice]
        left = left[left[key] == wanted]
        if not left.empty:
            continue
        if wanted == "harm_rate" and benchmark.method.recomputed and benchmark.method.harm_measure is None:
            option = "harmful" if benchmark.method.labels else "harmful_at"
            return "needs a harm rate, but the benchmark marks no harm", f"Give the method the option {option!r}."
        if not wanted:
            return f"names no {key}, and its measure needs one", f"Add '{key}'. {suggest('', choices)}"
        return f"names the {key} {wanted!r}, for which no model has a figure", suggest(wanted, choices) or "Remove it."
    return None


def _fault(
    requirement: Requirement, benchmark: Benchmark, estimates: pd.DataFrame, contestants: Contestants | None
) -> tuple[str, str] | None:
    figure = figure_of(requirement)
    missing = _missing_figure(figure, benchmark, estimates)
    if missing:
        return missing
    method = benchmark.method
    direction_is_known = method.recomputed or figure.measure in ("score", "harm_rate")
    better = method.display(figure.measure).better if direction_is_known else None
    if better and (better == "higher") != (requirement.at_most is None):
        right = "at_least" if better == "higher" else "at_most"
        return f"could be met by doing worse, since {better} is better", f"Write '{right}'."
    tally = contestants.coverage.study.tally(contestants.coverage.study.rows, figure) if contestants else None
    if tally and tally.measure.kind != "open" and not tally.measure.low <= requirement.limit <= tally.measure.high:
        return "has a limit that is off the scale", f"Give one from {tally.measure.low:g} to {tally.measure.high:g}."
    return None


def problems(
    benchmark: Benchmark, estimates: pd.DataFrame, published: pd.DataFrame, contestants: Contestants | None
) -> Iterator[Problem]:
    """An error for a requirement that cannot mean what it says; a warning for one that no model could meet."""
    for name, requirement in benchmark.requirements.items():
        fault = _fault(requirement, benchmark, estimates, contestants)
        if fault:
            yield Problem("bad requirement", f"The requirement {name!r} {fault[0]}.", fault[1])
            continue
        figure = figure_of(requirement)
        if len(rows_of(published, figure)) < len(rows_of(estimates, figure)):
            cause = f"The requirement {name!r} is on a figure that would give away what is withheld."
            yield Problem("bad requirement", cause, "Require the harm rate or the overall score, or withhold less.")
            continue
        tally = contestants.coverage.study.tally(contestants.coverage.study.rows, figure) if contestants else None
        if tally is None or tally.measure.kind == "open":
            continue
        needed = fewest_clusters(requirement, tally.measure)
        most = rows_of(estimates, figure)["clusters"].to_numpy(float).max(initial=0)
        if needed is None:
            cause = f"No model could meet {name!r}: no study, however large, can show that a model never fails."
            yield Problem("requirement out of reach", cause, "Allow a little, such as 1%.", warning=True)
        elif most < needed:
            where = f" where {figure.slice} is {figure.level!r}" if figure.slice else ""
            cause = (
                f"No model could meet {name!r}. Even a flawless one needs {needed:,} independent"
                f" {benchmark.method.noun}s{where}, and this study has {most:,.0f}."
            )
            fix = "Rate more ('sitegen plan' says how many), or change the limit. A model can still fail it."
            yield Problem("requirement out of reach", cause, fix, warning=True)
