"""How much a model varies between runs of one item."""

from math import comb
from typing import Any

import numpy as np

from sitegen.scoring.methods.base import Formula, Measure, Tally, mean
from sitegen.scoring.methods.rows import Bools, Floats, Units, runs, total
from sitegen.scoring.study import Study, stack

LONGEST = 10


def repeatability(study: Study) -> dict[str, Any]:
    """Over the items that ran more than once.

    `spread` is the pooled standard deviation of a run's score within its item. `worst_of` is the mean, over every
    way to pick k of an item's runs, of the worst score among them; k = 1 is the plain mean of runs.
    """
    tally = study.method.score(study.rows.by("run"))
    first = tally.units.first
    starts, item = runs(study.everything.at("item", first))
    size = np.bincount(item)
    if size.max(initial=0) < 2:
        return {}
    scores = tally.each()
    scores = scores[np.lexsort((study.sign * scores, item))]
    place = np.arange(len(item)) - starts[item]
    weight = study.everything.at("weight", first[starts])

    def part(measure: Measure, k: str, keep: Bools, values: Floats, formula: Formula = mean) -> dict[str, Any]:
        at = first[starts[keep]]
        begins, unit = runs(study.everything.at("unit", at))
        model, cluster = (study.everything.at(name, at[begins]) for name in ("model", "cluster"))
        sums = np.stack([total(unit, (values * weight)[keep]), total(unit, weight[keep])])
        return study.estimate(Tally(measure, Units(model, cluster, np.bincount(unit), at[begins]), sums, formula), k=k)

    score = study.method.score_measure
    variance = total(item, (scores - (total(item, scores) / size)[item]) ** 2) / np.maximum(size - 1, 1)
    spread = part(Measure("spread", "open", 0, study.span), "", size > 1, variance, lambda s: np.sqrt(np.abs(mean(s))))
    parts = [spread | {"low": np.maximum(spread["low"], 0)}]
    worst = Measure("worst_of", "bounded" if score.kind == "rate" else score.kind, score.low, score.high)
    cases, case = np.unique(size[item] * size.max() + place, return_inverse=True)
    for k in range(1, min(size.max(), LONGEST) + 1):
        # The run in place i from the worst is the worst of the picks that take it and k-1 of those after it.
        chance = [comb(n - i - 1, k - 1) / max(comb(n, k), 1) for n, i in zip(*divmod(cases, size.max()), strict=True)]
        parts.append(part(worst, str(k), size >= max(k, 2), total(item, scores * np.array(chance)[case])))
    return stack(parts)
