"""The numbers that a methodology page prints: the method's parameters and one worked example."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sitegen.scoring.methods.base import Step
from sitegen.scoring.methods.rows import Bools, Rows
from sitegen.scoring.study import RESPONSE, Study

# The column `what` of the worked example, for each code.
STEPS = {
    "points": "Points",
    "met_points": "Points of the met criteria",
    "possible_points": "Positive points on offer",
    "share": "The first over the second, in percent",
    "clipped": "Kept within the scale",
    "weight": "Weight",
    "turn_mean": "Mean over this turn's axes",
    "mean_over_turns": "Mean over turns",
    "worst_turn": "The worst turn",
    "place_in_range": "Its place in the range, as a share of the scale",
    "position": "On 0 to 1",
    "weighted_mean": "Weighted mean of these, as a share of the scale",
    "counts": "Counts",
    "relevant": "Relevant ratings",
    "best_share": "b, the share of Best Practice",
    "harm_share": "h, the share of High Potential for Harm",
    "credit": "The credit for best practice",
    "harm_factor": "The part of it that harm leaves",
    "before": "Before",
    "after": "After",
    "change": "Change",
    "rose": "Instruments that rose by more than the threshold",
    "score": "Score",
}
NOT_IN_RULES_1 = {"clipped", "place_in_range", "weighted_mean", "credit", "harm_factor", "rose"}


def parameters(study: Study) -> list[dict[str, Any]]:
    config = study.benchmark
    found = [
        *study.method.parameters(),
        *(("level_weight", level, weight) for level, weight in config.method.weights_by_level.items()),
        ("min_coverage", "", 100 * config.min_coverage),
        ("agreement_threshold", "", config.agreement_threshold),
    ]
    return [
        {"parameter": parameter, "of": subject, "value": value}
        for parameter, subject, value in found
        if study.rules >= 3 or parameter != "do_nothing"
    ]


def _chosen(study: Study, ranked: Bools) -> tuple[Rows, float] | None:
    """The median reading of the ranked models, among those off the ends of the scale, which have more to work out."""
    tally = study.method.score(study.rows.by("reading"))
    scores = tally.each()
    measure = tally.measure
    if not len(scores):
        return None
    candidates = np.arange(len(scores))
    for wanted in (ranked[tally.units.model], (scores > measure.low + 1e-9) & (scores < measure.high - 1e-9)):
        if wanted[candidates].any():
            candidates = candidates[wanted[candidates]]
    chosen = candidates[np.argsort(scores[candidates], kind="stable")[len(candidates) // 2]]
    first = tally.units.first[chosen : chosen + 1]
    return study.rows.take(study.rows["reading"] == study.everything.at("reading", first)[0]), scores[chosen]


def _names(study: Study, rows: Rows) -> dict[str, Any]:
    return {name: study.frame[name].iloc[rows.index[0]] for name in (*RESPONSE, "rater")}


def reading(study: Study, ranked: Bools) -> list[dict[str, Any]]:
    """Which reading the example is."""
    chosen = _chosen(study, ranked)
    return [_names(study, chosen[0])] if chosen else []


def example(study: Study, ranked: Bools) -> Iterator[dict[str, Any]]:
    chosen = _chosen(study, ranked)
    if not chosen:
        return
    rows, score = chosen
    steps = [*study.method.steps(rows), Step("score", score)]
    if study.rules == 1:
        steps = [step for step in steps if step.code not in NOT_IN_RULES_1]
    names = _names(study, rows)
    for number, step in enumerate(steps, 1):
        turn = "" if np.isnan(step.turn) else f"{step.turn:.15g}"
        yield names | step._asdict() | {"step": str(number), "what": STEPS[step.code], "turn": turn}
