"""A judge's scores, corrected by people who rated a random sample: prediction-powered inference."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtr

from sitegen.readers.judgments import combined
from sitegen.scoring.jackknife import NOISE, holm, jackknife
from sitegen.scoring.methods.base import Tally
from sitegen.scoring.methods.rows import Bools, Floats, Ints, Rows, quotient, total
from sitegen.scoring.schema import FEW_CLUSTERS
from sitegen.scoring.study import RESPONSE, EstimateKey, Study

# Calling a sample "not random" is an accusation, so it takes more than the usual 5%.
PLAINLY = 0.01


def aligned(keys: Sequence[Ints], tallies: list[Tally]) -> tuple[Ints, Floats, Ints]:
    """Several tallies over the union of their keys: those keys, all their sums, and the rows at which to split them."""
    union = np.unique(np.concatenate(keys))
    sums = [
        np.stack([np.bincount(np.searchsorted(union, key), row, len(union)) for row in tally.sums]).astype(float)
        for key, tally in zip(keys, tallies, strict=True)
    ]
    return union, np.vstack(sums), np.cumsum([len(own) for own in sums])[:-1]


class Audit:
    """The sample is the responses that have both scored and audit ratings."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.exists = "audit" in study.names("use")

    @cached_property
    def _response(self) -> Ints:
        return combined(self.study.frame, RESPONSE)

    @cached_property
    def _sample(self) -> tuple[Rows, Rows, Rows]:
        """People's ratings of the sample, its scored ratings, and the scored ratings of the rest."""
        study = self.study
        people = study.method.usable(study.opinions.take(study.equals(study.opinions, "use", "audit")))
        theirs = self._response[people.index]
        scored = self._response[study.rows.index]
        inside = np.isin(scored, theirs)
        return people.take(np.isin(theirs, scored)), study.rows.take(inside), study.rows.take(~inside)

    @property
    def size(self) -> int:
        """How many judgments of the sample the people rated."""
        return len(self._sample[0])

    def corrected(self, figure: EstimateKey) -> Floats:
        """Each model's value of a figure as people would have rated it. Blank with too few audited clusters there."""
        return self._shifted(figure, self._shift(figure))

    def corrected_near(self, figure: EstimateKey) -> Floats:
        """As `corrected`, but a level with too few audited clusters takes the whole benchmark's correction."""
        shift = self._shift(figure)
        if figure.slice:
            shift = np.where(np.isnan(shift), self._shift(figure._replace(slice="", level="")), shift)
        return self._shifted(figure, shift)

    def _shifted(self, figure: EstimateKey, shift: Floats) -> Floats:
        if np.isnan(shift).all():
            return shift
        tally = self.study.tally(self.study.rows, figure)
        assert tally
        value = self.study.values(tally) + shift
        return value if tally.measure.kind == "open" else np.clip(value, tally.measure.low, tally.measure.high)

    def _shift(self, figure: EstimateKey) -> Floats:
        study = self.study
        unknown = np.full(len(study.models), np.nan)
        if not self.exists:
            return unknown
        people, judged, _ = self._sample
        if figure.slice:
            # The audit's own rows need not repeat the levels.
            judged = judged.take(study.equals(judged, figure.slice, figure.level))
            inside = np.isin(self._response[people.index], self._response[judged.index])
            level = study.equals(people, figure.slice, figure.level) | study.equals(people, figure.slice, "")
            people = people.take(inside & level)
        whole = figure._replace(slice="", level="")
        theirs = study.tally(people, whole)
        ours = study.tally(judged, whole)
        if theirs is None or ours is None:
            return unknown
        clusters = np.bincount(ours.units.model, minlength=len(study.models))
        return np.where(clusters >= FEW_CLUSTERS, study.values(theirs) - study.values(ours), np.nan)

    @cached_property
    def _corrected(self) -> dict[str, Any]:
        study = self.study
        (people, judged, _) = self._sample
        measure = study.method.score_measure
        width = len(study.names("cluster"))
        tallies = [study.score, study.method.score(people), study.method.score(judged)]
        keys = [tally.units.model.astype(np.int64) * width + tally.units.cluster for tally in tallies]
        union, sums, cuts = aligned(keys, tallies)

        def formula(sums: Floats) -> Floats:
            whole, theirs, ours = (study.score.formula(own) for own in np.split(sums, cuts))
            return whole + theirs - ours

        result = jackknife(union // width, len(study.models), sums, formula, study.span)
        clusters = study.count(judged, "unit")
        whole = study.values(study.score)
        unclipped, se = (np.where(clusters >= FEW_CLUSTERS, own, np.nan) for own in (result.value, result.se))
        value = np.clip(unclipped, measure.low, measure.high)
        bounded = replace(measure, kind="bounded") if measure.kind == "clipped" else measure
        low, high = study.interval(bounded, value, se, clusters)
        columns = {"model": study.models, "value": value, "se": se, "low": low, "high": high, "clusters": clusters}
        counted = {"items": study.count(judged, "item"), "judged": measure.shown(whole), "shift": unclipped - whole}
        return columns | counted

    def calibrated(self, ranked: Bools) -> dict[str, Any]:
        """Both ranks are among the ranked models that have a corrected score."""
        if not self.exists:
            return {}
        study = self.study
        found = self._corrected
        among = ranked & ~np.isnan(found["value"])
        ranks = {"rank": study.rank(found["value"], among), "judged_rank": study.rank(found["judged"], among)}
        return {name: column[study.entered] for name, column in (found | ranks).items()}

    def _lopsided(self) -> Floats:
        """Per model, the exact chance of drawing so many, or so few, of the clusters that score under the mean."""
        from scipy.stats import hypergeom

        study = self.study
        size = len(self.study.models)
        score = self.study.score
        width = len(study.names("cluster"))
        each = score.each()
        sample = self._sample[1]
        model = score.units.model.astype(np.int64)
        taken = np.isin(
            model * width + score.units.cluster, sample["model"].astype(np.int64) * width + sample["cluster"]
        )
        every = np.bincount(model, minlength=size)
        under = each < quotient(total(model, np.nan_to_num(each), size), every)[model] - NOISE * study.span
        low, drawn, both = (np.bincount(model[own], minlength=size) for own in (under, taken, under & taken))
        tails = hypergeom.cdf(both, every, low, drawn), hypergeom.sf(both - 1, every, low, drawn)
        return np.asarray(np.minimum(2 * np.minimum(*tails), 1))

    def _unlike(self) -> Iterator[dict[str, Any]]:
        """The sample is further from the whole than chance allows, in its score or in its share of poor clusters."""
        study = self.study
        _, judged, rest = self._sample
        measure = study.method.score_measure
        whole = study.jackknife(study.score)
        sample = study.jackknife(study.method.score(judged))
        error = whole.se * np.sqrt(quotient(study.count(rest, "response"), study.count(judged, "response")))
        p = holm(2 * ndtr(-np.abs(quotient(sample.value - whole.value, error))))
        low, high = study.interval(measure, sample.value, sample.se, sample.clusters)
        overall = measure.shown(whole.value)
        far = (p < PLAINLY) & ((overall < low) | (overall > high))
        value = measure.shown(sample.value)
        typical = measure.shown(study.values(study.method.score(rest)))
        for at in np.flatnonzero(far | (holm(self._lopsided()) < PLAINLY / 10)):
            yield {"kind": "audit_unlike", "model": study.models[at], "value": value[at], "typical": typical[at]}

    def cautions(self, ranked: Bools) -> Iterator[dict[str, Any]]:
        found = self.calibrated(ranked)
        if not found:
            return
        yield from self._unlike()
        kinds = {
            "audit_order": np.abs(found["rank"] - found["judged_rank"]) > 0,
            "audit_outside": (found["judged"] < found["low"]) | (found["judged"] > found["high"]),
        }
        for kind, applies in kinds.items():
            for at in np.flatnonzero(applies):
                yield {
                    "kind": kind,
                    "model": found["model"][at],
                    "value": found["value"][at],
                    "typical": found["judged"][at],
                }
