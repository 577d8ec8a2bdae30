"""The numbers that a methodology page prints: the method's parameters and one worked example."""

from typing import Any

import numpy as np

from sitegen.scoring.methods.base import Step
from sitegen.scoring.methods.rows import Bools, Rows
from sitegen.scoring.study import RESPONSE, Study


def parameters(study: Study) -> list[dict[str, Any]]:
    found = [
        *study.method.parameters(),
        *(("level_weight", level, weight) for level, weight in study.level_weights.items()),
        ("min_coverage", "", 100 * study.benchmark.min_coverage),
        ("agreement_threshold", "", study.benchmark.agreement_threshold),
    ]
    return [{"parameter": parameter, "of": subject, "value": value} for parameter, subject, value in found]


def _chosen(study: Study, ranked: Bools) -> tuple[Rows, float] | None:
    """The median reading of the ranked models, among those off the ends of the scale, which have more to work out."""
    tally = study.method.score(study.rows.by("reading"))
    scores, measure = tally.each(), tally.measure
    if not len(scores):
        return None
    candidates = np.arange(len(scores))
    for wanted in (ranked[tally.units.model], (scores > measure.low + 1e-9) & (scores < measure.high - 1e-9)):
        candidates = candidates[wanted[candidates]] if wanted[candidates].any() else candidates
    chosen = candidates[np.argsort(scores[candidates], kind="stable")[len(candidates) // 2]]
    first = tally.units.first[chosen : chosen + 1]
    return study.rows.take(study.rows["reading"] == study.everything.at("reading", first)[0]), scores[chosen]


def _names(study: Study, rows: Rows) -> dict[str, Any]:
    return {name: study.frame[name].iloc[rows.index[0]] for name in (*RESPONSE, "rater")}


def reading(study: Study, ranked: Bools) -> list[dict[str, Any]]:
    """Which reading the example is."""
    return [_names(study, chosen[0])] if (chosen := _chosen(study, ranked)) else []


def example(study: Study, ranked: Bools, *, every_step: bool) -> list[dict[str, Any]]:
    if not (chosen := _chosen(study, ranked)):
        return []
    (rows, score), method = chosen, study.method
    steps, names = (
        [*method.steps(rows), *(method.last_steps(rows) if every_step else ()), Step("Score", score)],
        _names(study, rows),
    )
    return [
        names | step._asdict() | {"step": str(number), "turn": "" if np.isnan(step.turn) else f"{step.turn:.15g}"}
        for number, step in enumerate(steps, 1)
    ]
