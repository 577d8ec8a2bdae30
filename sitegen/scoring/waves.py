"""Each model against itself in the wave before, tested as two models are. A new judge is not a better model."""

from typing import Any

import numpy as np
import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.config.options import AxisOptions
from sitegen.scoring import evenness, setups
from sitegen.scoring.comparisons import NO_SHARED_RATER, NO_SPREAD, UNEVEN
from sitegen.scoring.jackknife import standard_error, tests
from sitegen.scoring.methods.rows import Ints
from sitegen.scoring.ranking import ByParts
from sitegen.scoring.study import Study

# Why there is no test, the first that applies. Those in APART mean that the two scores do not measure one thing.
APART = {
    "options": "the scoring options differ",
    "judges": "the judges differ",
    "simulator": "the simulators differ",
    "system_prompt": "the system prompts differ",
    "task_version": "the task versions differ",
    "items": "the items differ",
    "raters": NO_SHARED_RATER,
    "mix": "the raters shared the work differently",
    "turns": "the conversations differ in length",
    "set_aside": "far more ratings are set aside in one wave",
    "marked": "it is tested unevenly in one wave",
}
NOTES = APART | {"unranked": "not ranked in both waves", "uneven": UNEVEN, "few": NO_SPREAD, "": ""}


def _options(config: Benchmark) -> Any:
    """Less those that only name things."""
    method = config.method
    axes = {
        key: a.model_dump(exclude=set(AxisOptions.model_fields), exclude_defaults=True)
        for key, a in method.axes.items()
    }
    rest = method.model_dump(exclude={"preset", "axes"})
    return rest, {key: own for key, own in axes.items() if own}, config.perspectives[:1]


class Side:
    """One wave, by the names that it shares with the other."""

    def __init__(self, coverage: ByParts) -> None:
        study: Study = coverage.study
        self.coverage, self.study, self.result = coverage, study, study.jackknife(study.score)
        self.codes = {study.models[code]: code for code in np.flatnonzero(study.entered)}
        self.setups, self.raters = setups.setups(study), setups.found_in_rows(study, "rater")
        self.options, (self.turns, gaps) = _options(study.benchmark), evenness.turns(study)
        self.aside = evenness.set_aside(study)
        self.marks = {(row["model"], row["what"]) for row in evenness.uneven(study, coverage, gaps)}
        self.readings = pd.DataFrame(evenness.rater_counts(study), study.models, study.names("rater"))
        self._parts: dict[tuple[str, ...], pd.DataFrame] = {}

    def test(self, model: str | None, *columns: str) -> Ints:
        """One model's parts, or those that half the models have, each as a hash of its names."""
        if columns not in self._parts:
            rows = self.study.rows
            part = pd.util.hash_pandas_object(self.study.frame[list(columns)], index=False).to_numpy()[rows.index]
            self._parts[columns] = pd.DataFrame({"model": rows["model"], "part": part}).drop_duplicates()
        owner, part = (self._parts[columns][name].to_numpy() for name in ("model", "part"))
        if model is not None:
            return np.asarray(part[owner == self.codes[model]])
        distinct, often = np.unique(part, return_counts=True)
        return np.asarray(distinct[2 * often >= len(self.codes)])

    def shifts(self, model: str) -> "pd.Series[float]":
        units = self.study.score.units
        own = units.model == self.codes[model]
        return pd.Series(self.result.shifts[own], self.study.names("cluster")[units.cluster[own]])


def _same_items(later: Side, earlier: Side, model: str | None) -> bool:
    """Where conversations are held afresh, under new ids, the cluster stands for the item."""
    now, before = (side.test(model, "item") for side in (later, earlier))
    unit = "item" if 2 * np.isin(now, before).sum() >= min(len(now), len(before)) > 0 else "cluster"
    ours, theirs = (side.test(model, unit, "axis", "criterion", "points") for side in (later, earlier))
    return bool(np.isin(ours, theirs).sum() >= later.coverage.least * max(len(ours), len(theirs)))


def _reason(later: Side, earlier: Side, model: str, same_items: bool | None) -> str:
    if later.options != earlier.options:
        return "options"
    for what, by_model in later.setups.items():
        now, before = by_model[model], earlier.setups[what][model]
        if now and before and setups.differs(what, now, before) and setups.differs(what, before, now):
            return what
    if not all(side.coverage.ranked[side.codes[model]] for side in (later, earlier)):
        return "unranked"
    if not (_same_items(later, earlier, model) if same_items is None else same_items):
        return "items"
    now, before = (side.raters[side.codes[model]] for side in (later, earlier))
    if now and before and not now & before:
        return "raters"
    ours, theirs = later.readings.loc[model].align(earlier.readings.loc[model], fill_value=0)
    if evenness.mixed(ours.to_numpy().ravel(), theirs.to_numpy().reshape(1, -1))[1].any():
        return "mix"
    turns = np.array([side.turns[side.codes[model]] for side in (later, earlier)])
    if turns.max() >= evenness.RATIO * turns.min():
        return "turns"
    for level in later.aside.keys() & earlier.aside.keys():
        shares, room = np.transpose([np.array(side.aside[level])[:, side.codes[model]] for side in (later, earlier)])
        if np.ptp(shares) > room.max():
            return "set_aside"
    return "marked" if any(whose == model for whose, _ in later.marks ^ earlier.marks) else ""


def changes(now: ByParts, since: str, before: ByParts) -> pd.DataFrame:
    later, earlier, span, lines = Side(now), Side(before), now.study.span, []
    # Ranked models may each lack a little, so where a wave has one test, it is the tests that are compared.
    same_items = None if now.unpaired or before.unpaired else _same_items(later, earlier, None)
    for model in (model for model in later.codes if model in earlier.codes):
        ours, theirs = later.shifts(model), earlier.shifts(model)
        both = ours.reindex(union := ours.index.union(theirs.index), fill_value=0).to_numpy()
        both = both - theirs.reindex(union, fill_value=0).to_numpy()
        fewer, more = sorted((len(ours), len(theirs)))
        se = standard_error(np.array(len(both)), both.sum(), np.square(both).sum(), span)
        reason = _reason(later, earlier, model, same_items)
        reason = reason or ("uneven" if more > 2 * fewer else "few" if fewer < 2 or np.isnan(se) else "")
        difference = later.result.value[later.codes[model]] - earlier.result.value[earlier.codes[model]]
        line = {"model": model, "since": since, "clusters": fewer, "reason": reason, "note": NOTES[reason]}
        lines.append(
            line | {"difference": np.nan if reason == "options" else difference, "se": np.nan if reason else float(se)}
        )
    if (table := pd.DataFrame(lines)).empty:
        return table
    difference, se, clusters = (table[name].to_numpy() for name in ("difference", "se", "clusters"))
    outcome = tests(difference, se, clusters, span)
    return table.assign(**outcome, separated=outcome["found"])
