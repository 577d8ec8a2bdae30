"""The numbers that a methodology page prints: the method's parameters and one worked example."""

from typing import Any

import numpy as np

from sitegen.inference.study import Study
from sitegen.methods.base import Step
from sitegen.methods.rows import Bools


def parameters(study: Study) -> list[dict[str, Any]]:
    found = [
        *study.method.parameters(),
        *(("level_weight", level, weight) for level, weight in study.level_weights.items()),
        ("min_coverage", "", 100 * study.benchmark.min_coverage),
        ("agreement_threshold", "", study.benchmark.agreement_threshold),
    ]
    return [{"parameter": parameter, "of": subject, "value": value} for parameter, subject, value in found]


def example(study: Study, ranked: Bools) -> list[dict[str, Any]]:
    """The median reading of the ranked models, among those off the ends of the scale, which have more to work out."""
    tally = study.method.score(study.rows.by("reading"))
    scores, measure = tally.each(), tally.measure
    if not len(scores):
        return []
    candidates = np.arange(len(scores))
    for wanted in (ranked[tally.units.model], (scores > measure.low + 1e-9) & (scores < measure.high - 1e-9)):
        candidates = candidates[wanted[candidates]] if wanted[candidates].any() else candidates
    chosen = candidates[np.argsort(scores[candidates], kind="stable")[len(candidates) // 2]]
    first = tally.units.first[chosen : chosen + 1]
    reading = study.rows.take(study.rows["reading"] == study.everything.at("reading", first)[0])
    names = {name: study.frame[name].iloc[first[0]] for name in ("model", "item")}
    return [
        names | step._asdict() | {"step": str(number), "turn": "" if np.isnan(step.turn) else f"{step.turn:.15g}"}
        for number, step in enumerate([*study.method.steps(reading), Step("Score", scores[chosen])], 1)
    ]
