"""Which models the evidence separates, and the range of ranks that follows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sitegen.scoring import claims, setups
from sitegen.scoring.calibration import Audit
from sitegen.scoring.coverage import Coverage
from sitegen.scoring.differences import POWER, Differences
from sitegen.scoring.gaps import Gaps
from sitegen.scoring.jackknife import LEVEL, NOISE, lean, quantile, standard_error
from sitegen.scoring.methods.base import Tally
from sitegen.scoring.methods.rows import Bools, Floats, Rows, changes, total
from sitegen.scoring.schema import FEW_CLUSTERS
from sitegen.scoring.study import EstimateKey, Scope, Study, rank

# Pairs grow with the square of the board. Past this many models, of the slices only risk is compared.
ALL_SLICES_UP_TO = 50
# The share of two models' shared items that may lie in different levels, or ask different things.
MOST_DISPUTED = 0.05
# `detectable` is the median over at most this many pairs, spread evenly from the smallest error to the largest.
SAMPLED_PAIRS = 101

UNEVEN = "one has over twice the other's clusters"
NO_SHARED_RATER = "no rater in common"
OTHER_ITEMS = "their items lie in different levels"
NO_SPREAD = "too few clusters for a test"
# The column `note`, for each reason why there is no test.
NOTES = {
    "": "",
    "levels": OTHER_ITEMS,
    "uneven": UNEVEN,
    "raters": NO_SHARED_RATER,
    "items": "the items differ",
    "shots": "the numbers of worked examples in the prompt differ",
    "turn_limit": "the limits on turns differ",
}


class Contest:
    """The ranked models against each other, on one measure, within the whole benchmark or one slice level."""

    def __init__(self, contestants: "Contestants", tally: Tally, scope: Scope) -> None:
        self.contestants = contestants
        self.study = contestants.coverage.study
        self.tally = tally
        self.scope = scope
        self.figure = EstimateKey(tally.measure.name, slice=scope.slice, level=scope.level)
        self.sign = self.study.sign_of(tally.measure.name)
        self.result = self.study.jackknife(tally)
        self.among = contestants.coverage.ranked & ~np.isnan(self.result.value)
        goodness = self.sign * np.round(self.result.value[self.among] / tally.measure.span, 12)
        self.order = np.flatnonzero(self.among)[np.argsort(-goodness, kind="stable")]
        better, worse = np.triu_indices(len(self.order), 1)
        self.first = self.order[better]
        self.second = self.order[worse]

    @cached_property
    def _refusal(self) -> NDArray[Any]:
        """Per pair, why it cannot be compared. Blank where it can."""
        study = self.study
        clusters = self.result.clusters
        by_reason = {}
        if study.rules >= 2 and self.scope.slice and len(study.disputed_items(self.scope.slice)):
            by_reason["levels"] = _in_other_levels(study, self.scope)
        by_reason["uneven"] = np.maximum.outer(clusters, clusters) > 2 * np.minimum.outer(clusters, clusters)
        by_reason["raters"] = ~_share_a_rater(study, self.scope)
        by_reason |= self.contestants.run_apart
        return np.select([apart[self.first, self.second] for apart in by_reason.values()], list(by_reason), "")

    @cached_property
    def differences(self) -> Differences:
        result = self.result
        clusters = np.minimum(result.clusters[self.first], result.clusters[self.second])
        se, skew = self._errors()
        se = np.where((clusters > 1) & (self._refusal == ""), se, np.nan)
        return Differences(self.tally.measure, result.value[self.first], result.value[self.second], se, skew, clusters)

    def _errors(self) -> tuple[Floats, Floats]:
        """Jackknife each difference over the union of the two models' clusters, dropping each from both.

        Clusters that only one model has are summed apart, which keeps an unpaired design as cheap as a paired one.
        """
        result = self.result
        model = self.tally.units.model
        cluster = self.tally.units.cluster
        size = len(result.value)
        common = np.bincount(cluster) > 1
        shared = common[cluster]
        column = (np.cumsum(common) - 1)[cluster[shared]]
        shifts = np.zeros((size, common.sum()))
        shifts[model[shared], column] = result.shifts[shared]
        present = np.zeros(shifts.shape, bool)
        present[model[shared], column] = True
        shifts = shifts[self.order]
        packed = np.packbits(present[self.order], axis=1)

        both = [np.empty(0, int)]
        shared_squares = [np.empty(0)]
        shared_cubes = [np.empty(0)]
        for at in range(len(self.order) - 1):
            both.append(np.bitwise_count(packed[at + 1 :] & packed[at]).sum(axis=1, dtype=int))
            apart = shifts[at] - shifts[at + 1 :]
            squared = np.square(apart)
            shared_squares.append(squared.sum(axis=1))
            shared_cubes.append(np.einsum("ij,ij->i", squared, apart))

        own_sums = total(model, result.shifts, size)
        own_squares = total(model[~shared], result.shifts[~shared] ** 2, size)
        own_cubes = total(model[~shared], result.shifts[~shared] ** 3, size)
        union = result.clusters[self.first] + result.clusters[self.second] - np.concatenate(both)
        sums = own_sums[self.first] - own_sums[self.second]
        squares = np.concatenate(shared_squares) + own_squares[self.first] + own_squares[self.second]
        cubes = np.concatenate(shared_cubes) + own_cubes[self.first] - own_cubes[self.second]
        return standard_error(union, sums, squares, self.tally.measure.span), lean(union, sums, squares, cubes)

    @cached_property
    def _outcome(self) -> dict[str, Any]:
        if self.contestants.gaps is None:
            outcome = self.differences.test(self.study.rules)
            return outcome | {"separated": outcome["found"]}
        other_values = claims.OtherValues(
            self.contestants.gaps.at_worst(self.figure), self.contestants.audit.corrected_near(self.figure)
        )
        sides = other_values.take(self.first), other_values.take(self.second)
        return claims.decide(self.differences, self._refusal, *sides, self.sign)

    def _with_keys(self, columns: dict[str, Any]) -> dict[str, Any]:
        keys = self.scope.keys | {"measure": self.figure.measure}
        return columns | {name: np.full(len(columns["model"]), key, object) for name, key in keys.items()}

    def comparisons(self) -> dict[str, Any]:
        differences = self.differences
        note = np.array([NOTES[reason] for reason in self._refusal.tolist()], object)
        note[(self._refusal == "") & np.isnan(differences.se)] = NO_SPREAD
        columns = {
            "model": self.study.models[self.first],
            "other": self.study.models[self.second],
            "difference": differences.value,
            "se": differences.se,
            "clusters": differences.clusters,
            "note": note,
        }
        return self._with_keys(columns | self._outcome)

    def ranks(self) -> dict[str, Any]:
        measure = self.tally.measure
        separated = self._outcome["separated"] == "yes"
        above = np.bincount(self.second[separated], minlength=len(self.among))
        below = np.bincount(self.first[separated], minlength=len(self.among))
        goodness = np.where(self.among, self.sign * measure.shown(self.result.value), np.nan)
        columns = {
            "model": self.study.models,
            "rank": rank(goodness, NOISE * measure.span),
            "best": np.where(self.among, 1 + above, np.nan),
            "worst": np.where(self.among, len(self.order) - below, np.nan),
        }
        listed = np.concatenate([self.order, np.flatnonzero(self.study.entered & ~self.among)])
        return self._with_keys({name: column[listed] for name, column in columns.items()})

    def detectable(self) -> dict[str, Any] | None:
        """For the median pair: the true difference that passes Holm's strictest step four times in five."""
        differences = self.differences
        usable = np.flatnonzero((differences.se > 0) & (differences.clusters >= FEW_CLUSTERS))
        if self.figure.measure != "score" or not len(usable):
            return None
        pairs = np.count_nonzero(~np.isnan(differences.se))
        if self.study.rules < 3:
            clusters = differences.clusters[usable]
            sizes = (quantile(clusters, 1 - LEVEL / 2 / pairs) + quantile(clusters, POWER)) * differences.se[usable]
        else:
            by_error = usable[np.argsort(differences.se[usable].round(9), kind="stable")]
            spaced = np.linspace(0, len(usable) - 1, min(len(usable), SAMPLED_PAIRS)).round().astype(np.intp)
            sizes = differences.take(by_error[spaced]).detectable(int(pairs))
        median = np.median(sizes)
        return {"value": median, "pairs": pairs} | self.scope.keys if np.isfinite(median) else None


@dataclass(frozen=True)
class Contestants:
    """The models of one benchmark, and what can undo a lead among them. Before rules 3 there are no `gaps`."""

    coverage: Coverage
    audit: Audit
    gaps: Gaps | None

    @cached_property
    def run_apart(self) -> dict[str, Bools]:
        """For each thing that makes one test another, the pairs of models that differ in it."""
        study = self.coverage.study
        if study.rules < 3:
            return {}
        found = {"items": setups.share_of_other_questions(study) > MOST_DISPUTED}
        for what in setups.CHANGE_THE_TEST:
            values = np.array(["|".join(sorted(own)) for own in setups.found_in_rows(study, what)])
            stated = values != ""
            found[what] = (values[:, None] != values) & stated[:, None] & stated
        return found

    def contests(self) -> list[Contest]:
        study = self.coverage.study
        few_models = self.coverage.ranked.sum() <= ALL_SLICES_UP_TO
        scopes = list(study.cuts(study.benchmark.slices if few_models else ["risk"]))
        found = [Contest(self, study.score_in(scope), scope) for scope in scopes]
        harm_only = study.method.harm_only(study.rows)
        if harm_only:
            found.append(Contest(self, harm_only, Scope()))
        if study.rules >= 3:
            harm_rates = study.tallies(lambda rows: filter(None, [study.method.harm_rate(rows)]), scopes)
            found += [Contest(self, tally, scope) for scope, tally in harm_rates]
        return found


def _share_a_rater(study: Study, scope: Scope) -> Bools:
    """A lenient rater would pass for a better model. Where neither model's raters are named, nothing can be told."""
    if len(study.names("rater")) == 1:
        return np.ones((len(study.models),) * 2, bool)
    rows = scope.rows(study.rows)
    used = np.zeros((len(study.models), len(study.names("rater"))), bool)
    used[rows["model"], rows["rater"]] = True
    return np.asarray(used @ used.T)


def _in_other_levels(study: Study, scope: Scope) -> Bools:
    """Per pair, whether too many of their shared items lie in this level for only one of them."""
    shared = study.models_per_item > 1
    column = np.cumsum(shared) - 1

    def held(rows: Rows) -> Floats:
        first = np.flatnonzero(changes(rows["item"]))
        item = study.codes("item", rows.index[first])
        table = np.zeros((len(study.models), shared.sum()))
        table[rows["model"][first][shared[item]], column[item[shared[item]]]] = 1
        return table

    # These products are whole numbers, so they are exact whatever the number of threads.
    has = held(study.rows)
    inside = held(scope.rows(study.rows))
    apart = inside @ (has - inside).T
    return np.asarray(apart + apart.T > MOST_DISPUTED * (has @ has.T) + 1e-9)
