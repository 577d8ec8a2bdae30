"""Each model against itself in the wave before, tested as two models are. A new judge is not a better model."""

from typing import Any

import numpy as np
import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.config.options import AxisOptions
from sitegen.scoring import claims, comparisons, evenness, setups
from sitegen.scoring.comparisons import Contestants
from sitegen.scoring.differences import Differences
from sitegen.scoring.jackknife import lean, standard_error
from sitegen.scoring.methods.base import HARM_RATE
from sitegen.scoring.methods.rows import Floats, Ints
from sitegen.scoring.ranking import ByParts
from sitegen.scoring.study import EstimateKey

# Why there is no test, the first that applies. Those in APART mean that the two scores do not measure one thing.
APART = {
    "options": "the scoring options differ",
    "judges": "the judges differ",
    "simulator": "the simulators differ",
    "system_prompt": "the system prompts differ",
    "task_version": "the task versions differ",
    "shots": comparisons.NOTES["shots"],
    "turn_limit": comparisons.NOTES["turn_limit"],
    "settings": "the model's settings differ",
    "items": comparisons.NOTES["items"],
    "raters": comparisons.NO_SHARED_RATER,
    "mix": "the raters shared the work differently",
    "turns": "the conversations differ in length",
    "set_aside": "far more ratings are set aside in one wave",
    "marked": "it is tested unevenly in one wave",
}
NOTES = APART | {
    "unranked": "not ranked in both waves",
    "uneven": comparisons.UNEVEN,
    "few": comparisons.NO_SPREAD,
    "": "",
}


def _options(config: Benchmark, measure: str) -> Any:
    """Less those that only name things, or that cannot move this measure."""
    method = config.method
    only_names = set(AxisOptions.model_fields)
    axes = {key: axis.model_dump(exclude=only_names, exclude_defaults=True) for key, axis in method.axes.items()}
    rest = method.model_dump(exclude={"preset", "axes", "harmful_at"})
    harmful_at = method.harmful_at if measure == "harm_rate" else None
    return rest, harmful_at, {key: own for key, own in axes.items() if own}, config.perspectives[:1]


class Wave:
    """One wave, by the names that it shares with the other."""

    def __init__(self, contestants: Contestants) -> None:
        assert isinstance(contestants.coverage, ByParts)
        self.contestants = contestants
        self.coverage = contestants.coverage
        study = self.study = contestants.coverage.study
        self.codes = {study.models[code]: code for code in np.flatnonzero(study.entered)}
        self.setups = setups.setups(study)
        if study.rules >= 3:
            self.setups["settings"] = setups.settings(study)
        self.raters = setups.found_in_rows(study, "rater")
        self.has_questions = study.rules >= 3 and any(setups.found_in_rows(study, "question"))
        self.turns, missing_turns = evenness.turns(study)
        self.aside = evenness.set_aside(study)
        self.marks = {(row["model"], row["what"]) for row in evenness.uneven(study, self.coverage, missing_turns)}
        self.readings = pd.DataFrame(evenness.rater_counts(study), study.models, study.names("rater"))
        self._parts: dict[tuple[str, ...], pd.DataFrame] = {}

    def test(self, model: str | None, *columns: str) -> Ints:
        """One model's parts, or those that half the models have, each as a hash of its names."""
        if columns not in self._parts:
            rows = self.study.rows
            part = pd.util.hash_pandas_object(self.study.frame[list(columns)], index=False).to_numpy()[rows.index]
            self._parts[columns] = pd.DataFrame({"model": rows["model"], "part": part}).drop_duplicates()
        held = self._parts[columns]
        if model is not None:
            return held["part"][held["model"] == self.codes[model]].to_numpy()
        distinct, often = np.unique(held["part"], return_counts=True)
        return np.asarray(distinct[2 * often >= len(self.codes)])

    def results(self, figure: EstimateKey, models: list[str]) -> tuple[Floats, list["pd.Series[Any]"]]:
        """These models' values, and for each how far leaving out each cluster moves it."""
        tally = self.study.tally(self.study.rows, figure)
        if tally is None:
            return np.full(len(models), np.nan), [pd.Series([], dtype=float) for _ in models]
        result = self.study.jackknife(tally)
        clusters = self.study.names("cluster")[tally.units.cluster]
        codes = [self.codes[model] for model in models]
        of_each = [tally.units.model == code for code in codes]
        return result.value[codes], [pd.Series(result.shifts[own], clusters[own], dtype=float) for own in of_each]

    def other_values(self, figure: EstimateKey, models: list[str]) -> claims.OtherValues:
        assert self.contestants.gaps
        every = claims.OtherValues(self.contestants.gaps.at_worst(figure), self.contestants.audit.corrected(figure))
        return every.take(np.array([self.codes[model] for model in models]))


def _same_items(later: Wave, earlier: Wave, model: str | None) -> bool:
    """Where conversations are held afresh, under new ids, the cluster stands for the item."""
    now = later.test(model, "item")
    before = earlier.test(model, "item")
    ids_recur = 2 * np.isin(now, before).sum() >= min(len(now), len(before)) > 0
    columns = ["item" if ids_recur else "cluster", "axis", "criterion", "points"]
    if ids_recur and later.has_questions and earlier.has_questions:
        columns.append("question")
    now = later.test(model, *columns)
    before = earlier.test(model, *columns)
    return bool(np.isin(now, before).sum() >= later.coverage.least * max(len(now), len(before)))


def _reason(later: Wave, earlier: Wave, model: str, same_test: bool | None) -> str:
    """Why the model's two results do not measure one thing. Blank if they do."""
    now = later.codes[model]
    before = earlier.codes[model]
    for what, by_model in later.setups.items():
        own = by_model[model]
        former = earlier.setups[what][model]
        if own and former and setups.differs(what, own, former) and setups.differs(what, former, own):
            return what
    if not (later.coverage.ranked[now] and earlier.coverage.ranked[before]):
        return "unranked"
    same_items = _same_items(later, earlier, model) if same_test is None else same_test
    if not same_items:
        return "items"
    if later.raters[now] and earlier.raters[before] and not later.raters[now] & earlier.raters[before]:
        return "raters"
    ours, theirs = later.readings.loc[model].align(earlier.readings.loc[model], fill_value=0)
    if evenness.mixed(ours.to_numpy().ravel(), theirs.to_numpy().reshape(1, -1))[1].any():
        return "mix"
    turns = np.array([later.turns[now], earlier.turns[before]])
    if turns.max() >= evenness.RATIO * turns.min():
        return "turns"
    for level in later.aside.keys() & earlier.aside.keys():
        share, room = later.aside[level]
        former_share, former_room = earlier.aside[level]
        if abs(share[now] - former_share[before]) > max(room[now], former_room[before]):
            return "set_aside"
    return "marked" if any(whose == model for whose, _ in later.marks ^ earlier.marks) else ""


def _error(now: "pd.Series[float]", before: "pd.Series[float]", span: float) -> dict[str, Any]:
    """Jackknife the change over the union of both waves' clusters."""
    union = now.index.union(before.index)
    shifts = now.reindex(union, fill_value=0).to_numpy() - before.reindex(union, fill_value=0).to_numpy()
    count = np.array(len(shifts))
    se = float(standard_error(count, shifts.sum(), np.square(shifts).sum(), span))
    fewer, more = sorted((len(now), len(before)))
    reason = ""
    if more > 2 * fewer:
        reason = "uneven"
    elif fewer < 2 or np.isnan(se):
        reason = "few"
    skew = float(lean(count, shifts.sum(), np.square(shifts).sum(), (shifts**3).sum()))
    return {"se": se, "lean": skew, "clusters": fewer, "reason": reason}


def changes(later: Wave, since: str, earlier: Wave, measure_name: str) -> pd.DataFrame:
    study = later.study
    models = [model for model in later.codes if model in earlier.codes]
    if not models:
        return pd.DataFrame()
    figure = EstimateKey(measure_name)
    measure = HARM_RATE if measure_name == "harm_rate" else study.method.score_measure
    values, shifts = later.results(figure, models)
    former_values, former_shifts = earlier.results(figure, models)
    table = pd.DataFrame([_error(*both, measure.span) for both in zip(shifts, former_shifts, strict=True)])

    if _options(study.benchmark, measure_name) != _options(earlier.study.benchmark, measure_name):
        table["reason"] = "options"
        former_values = np.full(len(models), np.nan)
    else:
        # Ranked models may each lack a little, so where a wave has one test, it is the tests that are compared.
        unpaired = later.coverage.unpaired or earlier.coverage.unpaired
        same_test = None if unpaired else _same_items(later, earlier, None)
        apart = pd.Series([_reason(later, earlier, model, same_test) for model in models])
        table["reason"] = apart.where(apart != "", table["reason"])

    se = table["se"].where(table["reason"] == "").to_numpy()
    differences = Differences(
        measure, values, former_values, se, table["lean"].to_numpy(), table["clusters"].to_numpy()
    )
    table = table.assign(
        model=models, since=since, difference=differences.value, se=se, note=table["reason"].map(NOTES)
    )
    if study.rules < 3:
        outcome = differences.test(study.rules)
        return table.assign(**outcome, separated=outcome["found"])

    sign = study.sign_of(measure_name)
    refusal = table["reason"].replace("few", "").to_numpy(str)
    outcome = claims.decide(
        differences, refusal, later.other_values(figure, models), earlier.other_values(figure, models), sign
    )
    moved = np.where(sign * differences.value > 0, "better", "worse")
    outcome["state"] = np.where(outcome["state"] == claims.AHEAD, moved, outcome["state"])
    return table.assign(**outcome)
