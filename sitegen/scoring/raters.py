"""Whether the result depends on who rated: each rater against the rest, and the biases of model judges."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from sitegen.readers.judgments import combined
from sitegen.scoring.agreement import Pairs, Ratings, has_pairs
from sitegen.scoring.differences import tested
from sitegen.scoring.jackknife import LEVEL, NOISE, clustered, jackknife, p_value, single
from sitegen.scoring.methods.base import Measure, mean
from sitegen.scoring.methods.rows import Bools, Floats, Ints, changes, quotient, runs, total
from sitegen.scoring.study import RESPONSE, Study, stack, with_tests

# One rater, by code, against the rest but one (or NOBODY): a value, its se and its clusters.
Contrast = Callable[[int, int], dict[str, float]]
NOBODY = -1


class Opinions:
    """The score of every reading, second opinions included."""

    def __init__(self, study: Study) -> None:
        tally = study.method.score(study.method.usable(study.opinions).by("reading"))
        self.score = tally.each()
        self.model = tally.units.model
        self.cluster = tally.units.cluster
        self.rater = study.codes("rater", tally.units.first)
        key = combined(study.frame[list(RESPONSE)].iloc[tally.units.first], RESPONSE)
        self.response = np.unique(key, return_inverse=True)[1]

    def leans(self, without: int) -> Floats:
        """How far each reading is above the mean of the other raters' on its response, one rater aside."""
        kept = self.rater != without
        own = pd.factorize(self.response * (int(self.rater.max(initial=0)) + 1) + self.rater)[0]

        def of_others(values: Floats | Bools) -> Floats:
            return np.asarray(total(self.response, values)[self.response] - total(own, values)[own])

        return self.score - quotient(of_others(self.score * kept), of_others(kept))

    def gaps(self, own: Bools, others: Bools) -> tuple[Bools, Floats]:
        """Which of the `own` readings have one of the `others` beside them, and how far above their mean they are."""
        usual = quotient(total(self.response, np.where(others, self.score, 0)), total(self.response, others))
        gap = self.score - usual[self.response]
        found = own & ~np.isnan(gap)
        return found, gap[found]


def _by_rater(rater: Ints) -> dict[int, Ints]:
    order = np.argsort(rater, kind="stable")
    starts = np.flatnonzero(changes(rater[order]))
    return dict(zip(rater[order][starts].tolist(), np.split(order, starts)[1:], strict=True))


def raters(ratings: Ratings) -> pd.DataFrame:
    """Per rater: `alpha` with the rest, its `gap` to the rest's own alpha, and its `lean` in points of the score."""
    if not len(ratings.index):
        return pd.DataFrame()
    study = ratings.study
    rater = ratings.codes("rater")
    _, metric, values = next(ratings.codings())
    readings = Opinions(study)
    read_by = _by_rater(readings.rater)
    leans = cache(readings.leans)

    @cache
    def pairs(without: int) -> tuple[Pairs, dict[int, Ints]]:
        keep = rater != without
        return Pairs(ratings.take(keep), values[keep], metric), _by_rater(rater[keep])

    def gap(code: int, without: int) -> dict[str, float]:
        found, places = pairs(without)
        return _alpha_gap(found, places[code])

    def lean(code: int, without: int) -> dict[str, float]:
        gaps = leans(without)
        at = read_by.get(code, np.empty(0, np.intp))
        at = at[~np.isnan(gaps[at])]
        found = clustered(readings.cluster[at], [gaps[at], np.ones(len(at))], mean, study.span)
        return found | {"one": readings.score[at].sum() / max(len(at), 1)}

    everyone, places = pairs(NOBODY)
    names = {code: study.names("rater")[code] or "unnamed" for code in places}
    alphas = [{"rater": name, "measure": "alpha"} | everyone.alpha(places[code]) for code, name in names.items()]
    judge = np.array([name in study.judges for name in study.names("rater")])[rater]
    if has_pairs(ratings, judge):
        alphas.append({"rater": "", "measure": "judges_with_people"} | Pairs(ratings, values, metric, judge).alpha())
        people = ratings.take(~judge)
        if has_pairs(people):
            alphas.append({"rater": "", "measure": "people_alone"} | Pairs(people, values[~judge], metric).alpha())

    def each(measure: str, contrast: Contrast) -> list[dict[str, Any]]:
        return [{"rater": names[code], "measure": measure, "code": code} | contrast(code, NOBODY) for code in names]

    gaps = with_tests(each("gap", gap))
    # Agreeing better than the rest is no fault.
    gaps.loc[gaps["value"] > 0, "found"] = "no"
    leaning = tested(each("lean", lean), study.method.score_measure, study.rules)
    return pd.concat([pd.DataFrame(alphas), _confirmed(gaps, gap, 1), _confirmed(leaning, lean, study.span)])


def _confirmed(table: pd.DataFrame, contrast: Contrast, span: float) -> pd.DataFrame:
    """One stray rater makes the others look off the other way, so a finding must outlast the strongest other one."""
    found = table[table["found"] == "yes"].sort_values("p", kind="stable")
    for row, code, value in zip(found.index, found["code"], found["value"], strict=True):
        others = found["code"][found["code"] != code]
        if others.empty:
            continue
        again = contrast(code, others.iloc[0])
        p = p_value(np.array(again["value"]), np.array(again["se"]), np.array(again["clusters"]), span)
        # Less data alone clears nobody: the gap must shrink too. With nobody left to compare with, it stands.
        left = again["value"] / value
        if left < 0 or (left < 0.5 and p >= LEVEL):
            table.loc[row, "found"] = "no"
    return table


def _alpha_gap(pairs: Pairs, own: Ints) -> dict[str, float]:
    theirs = pairs.involving(own)
    rest = pairs.without(theirs)
    clusters = min(int(np.count_nonzero(sums[-1])) for sums in (theirs, rest))
    if not clusters:
        return {"value": np.nan, "se": np.nan, "clusters": 0}
    both = np.vstack([theirs[:-1], rest[:-1]])[:, pairs.every[-1] > 0]
    half = len(rest) - 1
    return single(both, lambda sums: pairs.formula(sums[:half]) - pairs.formula(sums[half:])) | {"clusters": clusters}


def judges(study: Study, ranked: Bools) -> dict[str, Any]:
    """The board under each rater alone. A rater who missed a ranked model gives no ranks."""
    if len(study.names("rater")) < 2:
        return {}
    parts = []
    for rater, rows in study.split(study.rows, "rater"):
        tally = study.method.score(rows)
        values = study.values(tally)
        among = ranked & ~np.isnan(values[ranked]).any()
        parts.append(study.estimate(tally, rater=rater, rank=study.rank(values, among)))
    return stack(parts if len(parts) > 1 else [])


def favour(study: Study) -> pd.DataFrame:
    """A judge's lead over other raters on its maker's models, minus its lead on the rest; positive is favour.

    No judge serves as the yardstick on its own maker's models, or one judge's bias would show as another's. Yardsticks
    then cover different models, so each is used on its own: pooled, a merely lenient one would make others look biased.
    """
    if not study.judges or len(study.names("rater")) < 2:
        return pd.DataFrame()
    readings = Opinions(study)
    lines = []
    judge = np.array([study.judges.get(name, "") for name in study.names("rater")], object)
    judge_maker = np.array([study.makers.get(name, "").casefold() for name in judge], object)
    maker = np.array([study.makers.get(name, "").casefold() for name in study.models], object)
    judge_maker[~np.isin(judge_maker, maker)] = ""
    kin = ((judge_maker[:, None] == maker) & (maker != ""))[readings.rater, readings.model]
    yardsticks = [(judge_maker == name)[readings.rater] & ~kin for name in np.unique(judge_maker)]
    for name in sorted(set(study.judges.values())):
        own = (judge == name)[readings.rater]
        columns = []
        for yardstick in yardsticks:
            found, gap = readings.gaps(own, yardstick & ~own)
            lead = np.zeros(len(own))
            lead[found] = study.sign * gap
            sides = (found & kin, found & ~kin)
            if all(side.any() for side in sides):
                columns += [column for side in sides for column in (lead * side, side)]
        if columns:
            used = [np.any(columns[side::4], axis=0) for side in (1, 3)]
            keep = used[0] | used[1]
            line = clustered(readings.cluster[keep], [column[keep] for column in columns], _favour, study.span)
            clusters = min(len(np.unique(readings.cluster[side])) for side in used)
            lines.append(line | {"rater": name, "clusters": clusters, "one": line["value"] / 2})
    # Each of the two leads may lie anywhere within a whole scale of 0.
    leads = Measure("lead", "open", -study.span, study.span)
    return tested(lines, leads, study.rules)


def _favour(sums: Floats) -> Floats:
    """Four rows per yardstick: the lead and count on the maker's models, then on the rest. Counts are the weights."""
    lead = sums[0::4]
    count = sums[1::4]
    rest = quotient(sums[2::4], sums[3::4])
    return quotient((lead - count * rest).sum(axis=0), count.sum(axis=0))


def length(study: Study) -> pd.DataFrame:
    """Per model, Pearson's r between a response's score and its mean length.

    It is tested as Fisher's z, since r itself gives too many false findings from few clusters.
    """
    rows = study.rows
    lengths = study.frame["length"].to_numpy().take(rows.index)
    if np.isnan(lengths).all():
        return pd.DataFrame()
    tally = study.method.score(rows.by("response"))
    # A harness may give the length on only one of a response's rows; the score still needs them all.
    first, response = runs(rows["response"])
    x = quotient(total(response, np.nan_to_num(lengths)), total(response, ~np.isnan(lengths)))
    x = x[np.searchsorted(rows.index[first], tally.units.first, "right") - 1]
    tally = tally.take(np.flatnonzero(~np.isnan(x)))
    x = x[~np.isnan(x)]
    y = tally.each()
    model = tally.units.model.astype(np.int64)
    starts, unit = runs(model * len(study.names("cluster")) + tally.units.cluster)
    sums = np.stack([total(unit, column) for column in (np.ones(len(x)), x, y, x * x, y * y, x * y)])
    result = jackknife(model[starts], len(study.models), sums, _fisher_z)
    se = result.se
    if study.rules >= 3:
        # A few failures of like length make the jackknife too sure. Unrelated values vary at least this much.
        responses = np.bincount(model, minlength=len(study.models))
        se = np.maximum(se, 1 / np.sqrt(np.maximum(responses - 3, 1)))
    table = with_tests({"model": study.models, "value": result.value, "se": se, "clusters": result.clusters})
    r = {name: np.tanh(table[name]) for name in ("value", "low", "high")}
    return table.assign(**r, se=table["se"] * (1 - r["value"] ** 2))


def _fisher_z(sums: Floats) -> Floats:
    n, x, y, xx, yy, xy = sums
    spreads = [
        np.where(n * squares - first**2 > 1e-10 * n * squares, n * squares - first**2, 0)
        for first, squares in ((x, xx), (y, yy))
    ]
    r = quotient(n * xy - x * y, np.sqrt(spreads[0] * spreads[1]))
    return np.asarray(np.arctanh(np.clip(r, NOISE - 1, 1 - NOISE)))
