"""Whether the result depends on who rated: each rater against the rest, and the biases of model judges."""

from typing import Any

import numpy as np
import pandas as pd

from sitegen.inference import agreement
from sitegen.inference.agreement import Pairs
from sitegen.inference.jackknife import clustered, jackknife, single
from sitegen.inference.study import Study, stack, with_tests
from sitegen.methods.base import mean
from sitegen.methods.rows import Bools, Floats, quotient, runs, total
from sitegen.readers.judgments import combined

RESPONSE = ["model", "item", "run", "session"]


class Readings:
    """The score of every reading, second opinions included."""

    def __init__(self, study: Study) -> None:
        tally = study.method.score(study.method.usable(study.opinions).by("reading"))
        self.score, self.model, self.cluster = tally.each(), tally.units.model, tally.units.cluster
        self.rater = study.codes("rater", tally.units.first)
        key = combined(study.frame[RESPONSE].iloc[tally.units.first], RESPONSE)
        self.response = np.unique(key, return_inverse=True)[1]

    def gaps(self, own: Bools, others: Bools) -> tuple[Bools, Floats]:
        """Which of the `own` readings have one of the `others` beside them, and how far above their mean they are."""
        gap = (
            self.score
            - quotient(total(self.response, self.score * others), total(self.response, others))[self.response]
        )
        found = own & ~np.isnan(gap)
        return found, gap[found]


def raters(study: Study, pairs: Pairs) -> pd.DataFrame:
    """Per rater: `alpha` with the rest, its `gap` to the rest's own alpha, and its `lean` in points of the score."""
    if not len(pairs.left):
        return pd.DataFrame()
    _, metric, values = next(pairs.codings())
    left, right, readings = pairs.rater[pairs.left], pairs.rater[pairs.right], Readings(study)
    alphas, gaps, leans = [], [], []
    for code in np.unique([left, right]):
        name, own = {"rater": study.names("rater")[code] or "unnamed"}, (left == code) | (right == code)
        alphas.append(name | {"measure": "alpha"} | pairs.alpha(values, metric, own))
        if not own.all():
            gaps.append(name | {"measure": "gap"} | _alpha_gap(pairs, values, metric, own))
        found, gap = readings.gaps(readings.rater == code, readings.rater != code)
        lean = clustered(readings.cluster[found], [gap, np.ones(len(gap))], mean, study.span)
        leans.append(name | {"measure": "lean"} | lean)
    judge = np.array([name in study.judges for name in study.names("rater")])
    if (mixed := judge[left] != judge[right]).any():
        alphas.append({"rater": "", "measure": "judges_with_people"} | pairs.alpha(values, metric, mixed))
        if (people := ~judge[left] & ~judge[right]).any():
            alphas.append({"rater": "", "measure": "people_alone"} | pairs.alpha(values, metric, people))
    return pd.concat([pd.DataFrame(alphas), with_tests(gaps), with_tests(leans, study.span)])


def _alpha_gap(pairs: Pairs, values: Floats, metric: str, own: Bools) -> dict[str, float]:
    clusters, formula = np.unique(pairs.cluster), agreement.nominal if metric == "nominal" else agreement.numeric
    theirs, rest = (pairs.sums(values, metric, keep, clusters) for keep in (own, ~own))
    found = single(np.vstack([theirs, rest]), lambda sums: formula(sums[: len(theirs)]) - formula(sums[len(theirs) :]))
    return found | {"clusters": min(len(np.unique(pairs.cluster[keep])) for keep in (own, ~own))}


def judges(study: Study, ranked: Bools) -> dict[str, Any]:
    """The board under each rater alone. A rater who missed a ranked model gives no ranks."""
    parts = []
    for rater, rows in study.split(study.rows, "rater"):
        values = study.values(tally := study.method.score(rows))
        among = ranked & ~np.isnan(values[ranked]).any()
        parts.append(study.estimate(tally, rater=rater, rank=study.rank(values, among)))
    return stack(parts if len(parts) > 1 else [])


def favour(study: Study) -> pd.DataFrame:
    """A judge's lead over other raters on its maker's models, minus its lead on the rest; positive is favour.

    No judge serves as the yardstick on its own maker's models, or one judge's bias would show as another's.
    """
    if not study.judges:
        return pd.DataFrame()
    readings, lines = Readings(study), []
    judge = np.array([study.judges.get(name, "") for name in study.names("rater")], object)
    judge_maker = np.array([study.makers.get(name, "").casefold() for name in judge], object)
    maker = np.array([study.makers.get(name, "").casefold() for name in study.models], object)
    kin = ((judge_maker[:, None] == maker) & (maker != ""))[readings.rater, readings.model]
    for name in sorted(set(study.judges.values())):
        own = (judge == name)[readings.rater]
        found, gap = readings.gaps(own, ~own & ~kin)
        cluster, gap, sides = readings.cluster[found], study.sign * gap, (kin[found], ~kin[found])
        columns = [column for side in sides for column in (gap * side, side)]
        line = clustered(cluster, columns, lambda sums: mean(sums[:2]) - mean(sums[2:]), study.span)
        lines.append(line | {"rater": name, "clusters": min(len(np.unique(cluster[side])) for side in sides)})
    return with_tests(lines, study.span)


def length(study: Study) -> pd.DataFrame:
    """Per model, Pearson's r between a response's score and its mean length."""
    lengths = study.frame["length"].to_numpy()
    rows = study.rows.take(~np.isnan(lengths[study.rows.index]))
    if not len(rows):
        return pd.DataFrame()
    tally = study.method.score(rows.by("response"))
    first, response = runs(rows["response"])
    x = (total(response, lengths[rows.index]) / np.bincount(response))[
        np.searchsorted(rows.index[first], tally.units.first, "right") - 1
    ]
    y, model = tally.each(), tally.units.model.astype(np.int64)
    starts, unit = runs(model * len(study.names("cluster")) + tally.units.cluster)
    sums = np.stack([total(unit, column) for column in (np.ones(len(x)), x, y, x * x, y * y, x * y)])
    result = jackknife(model[starts], len(study.models), sums, _correlation)
    return with_tests({"model": study.models, "value": result.value, "se": result.se, "clusters": result.clusters})


def _correlation(sums: Floats) -> Floats:
    n, x, y, xx, yy, xy = sums
    spreads = [
        np.where(n * squares - first**2 > 1e-10 * n * squares, n * squares - first**2, 0)
        for first, squares in ((x, xx), (y, yy))
    ]
    return quotient(n * xy - x * y, np.sqrt(spreads[0] * spreads[1]))
