"""Which models the evidence separates, and the range of ranks that follows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sitegen.scoring.jackknife import LEVEL, NOISE, Jackknife, quantile, standard_error, tests
from sitegen.scoring.methods.base import Tally
from sitegen.scoring.methods.rows import Bools, Floats, Ints, Rows, changes, total
from sitegen.scoring.schema import FEW_CLUSTERS
from sitegen.scoring.study import Scope, Study, rank

# Pairs grow with the square of the board. Past this many models, of the slices only risk is compared.
ALL_SLICES_UP_TO = 50
POWER = 0.8
UNEVEN = "one has over twice the other's clusters"
NO_SHARED_RATER = "no rater in common"
OTHER_ITEMS = "their items lie in different levels"
MOST_DISPUTED = 0.05
NO_SPREAD = "too few clusters for a test"


@dataclass(frozen=True)
class Contest:
    """The ranked models against each other, on one measure, within the whole benchmark or one slice level."""

    comparisons: dict[str, Any]
    ranks: dict[str, Any]
    detectable: dict[str, Any] | None


def contests(study: Study, ranked: Bools, *, guards_levels: bool) -> list[Contest]:
    slices = list(study.benchmark.slices) if ranked.sum() <= ALL_SLICES_UP_TO else ["risk"]
    found = [contest(study, study.score_in(scope), ranked, scope, guards_levels) for scope in study.cuts(slices)]
    if harm_only := study.method.harm_only(study.rows):
        found.append(contest(study, harm_only, ranked, Scope(), guards_levels))
    return found


def contest(study: Study, tally: Tally, ranked: Bools, scope: Scope, guards_levels: bool) -> Contest:
    result, span = study.jackknife(tally), tally.measure.high - tally.measure.low
    among = ranked & ~np.isnan(result.value)
    order = np.flatnonzero(among)[np.argsort(-study.sign * np.round(result.value[among] / span, 12), kind="stable")]
    first, second = (order[side] for side in np.triu_indices(len(order), 1))
    difference = result.value[first] - result.value[second]
    sizes = result.clusters[first], result.clusters[second]
    clusters = np.minimum(*sizes)
    se = np.where(clusters > 1, _paired_errors(tally, result, order, span), np.nan)
    note = np.select(
        [np.maximum(*sizes) > 2 * clusters, ~_share_a_rater(study, scope)[first, second], np.isnan(se)],
        [UNEVEN, NO_SHARED_RATER, NO_SPREAD],
        "",
    )
    if guards_levels and scope.slice and len(study.disputed_items(scope.slice)):
        note = np.where(_other_items(study, scope)[first, second], OTHER_ITEMS, note)
    se[note != ""] = np.nan
    outcome = tests(difference, se, clusters, span)
    separated = outcome["found"] == "yes"
    above, below = (np.bincount(side[separated], minlength=len(among)) for side in (second, first))

    def labelled(columns: dict[str, Any]) -> dict[str, Any]:
        keys = scope.keys | {"measure": tally.measure.name}
        return columns | {name: np.full(len(columns["model"]), key, object) for name, key in keys.items()}

    pairs = {"model": study.models[first], "other": study.models[second], "difference": difference, "se": se}
    pairs |= outcome | {"clusters": clusters, "separated": outcome["found"], "note": note}
    places = {
        "model": study.models,
        "rank": rank(np.where(among, study.sign * tally.measure.shown(result.value), np.nan), NOISE * span),
        "best": np.where(among, 1 + above, np.nan),
        "worst": np.where(among, len(order) - below, np.nan),
    }
    listed = np.concatenate([order, np.flatnonzero(study.entered & ~among)])
    detectable = _detectable(se, clusters) if tally.measure.name == "score" else None
    ranks = labelled({name: column[listed] for name, column in places.items()})
    return Contest(labelled(pairs), ranks, detectable and detectable | scope.keys)


def _paired_errors(tally: Tally, result: Jackknife, order: Ints, span: float) -> Floats:
    """Jackknife each difference over the union of the two models' clusters, dropping each from both.

    Clusters that only one model has are summed apart, which keeps an unpaired design as cheap as a paired one.
    """
    model, cluster, size = tally.units.model, tally.units.cluster, len(result.value)
    common = np.bincount(cluster) > 1
    shared = common[cluster]
    column = (np.cumsum(common) - 1)[cluster[shared]]
    shifts, present = np.zeros((size, common.sum())), np.zeros((size, common.sum()), bool)
    shifts[model[shared], column], present[model[shared], column] = result.shifts[shared], True
    sums, own_squares = total(model, result.shifts, size), total(model[~shared], result.shifts[~shared] ** 2, size)
    shifts, present = shifts[order], np.packbits(present[order], axis=1)
    both, squares = [np.empty(0, int)], [np.empty(0)]
    for at in range(len(order) - 1):
        both.append(np.bitwise_count(present[at + 1 :] & present[at]).sum(axis=1, dtype=int))
        squares.append(np.square(shifts[at + 1 :] - shifts[at]).sum(axis=1))
    one, other = (order[side] for side in np.triu_indices(len(order), 1))
    union = result.clusters[one] + result.clusters[other] - np.concatenate(both)
    squared = np.concatenate(squares) + own_squares[one] + own_squares[other]
    return standard_error(union, sums[one] - sums[other], squared, span)


def _share_a_rater(study: Study, scope: Scope) -> Bools:
    """A lenient rater would pass for a better model. Where neither model's raters are named, nothing can be told."""
    if len(study.names("rater")) == 1:
        return np.ones((len(study.models),) * 2, bool)
    rows = scope.rows(study.rows)
    used = np.zeros((len(study.models), len(study.names("rater"))), bool)
    used[rows["model"], rows["rater"]] = True
    return np.asarray(used @ used.T)


def _other_items(study: Study, scope: Scope) -> Bools:
    """Per pair, whether too many of their shared items lie in this level for only one of them."""
    shared = study.models_per_item > 1
    column = np.cumsum(shared) - 1

    def held(rows: Rows) -> Floats:
        first = np.flatnonzero(changes(rows["item"]))
        item, table = study.codes("item", rows.index[first]), np.zeros((len(study.models), shared.sum()))
        table[rows["model"][first][shared[item]], column[item[shared[item]]]] = 1
        return table

    # These products are whole numbers, so they are exact whatever the number of threads.
    has, inside = held(study.rows), held(scope.rows(study.rows))
    apart = inside @ (has - inside).T
    return np.asarray(apart + apart.T > MOST_DISPUTED * (has @ has.T) + 1e-9)


def _detectable(se: Floats, clusters: Ints) -> dict[str, Any] | None:
    """For the median pair: the true difference that passes Holm's strictest step four times in five."""
    usable = (se > 0) & (clusters >= FEW_CLUSTERS)
    if not usable.any():
        return None
    pairs = np.count_nonzero(~np.isnan(se))
    factor = quantile(clusters[usable], 1 - LEVEL / 2 / pairs) + quantile(clusters[usable], POWER)
    return {"value": np.median(factor * se[usable]), "pairs": pairs}
