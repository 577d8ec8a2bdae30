"""What each model should mend: how often each kind of failure occurs, where, and what it costs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sitegen.readers.judgments import combined
from sitegen.scoring.methods.labels import LabelMethod
from sitegen.scoring.methods.rows import Bools, Floats, Ints, changes, quotient, spread, total
from sitegen.scoring.methods.rubric import RubricScorer
from sitegen.scoring.schema import UNFLAGGED
from sitegen.scoring.study import Study, stack

MOST_CRITERIA = 20
MOST_EXAMPLES = 5


@dataclass(frozen=True)
class Mode:
    """One kind of failure: its rows, and per model what mending them would gain, and its share of such gains."""

    kind: str
    name: str
    rows: Bools
    gain: Floats
    share: Floats


def _axes(study: Study) -> dict[str, Bools]:
    return {axis: study.rows["axis"] == code for code, axis in enumerate(study.method.axes) if axis}


def _flags(study: Study) -> dict[str, Bools]:
    sets = [set(filter(None, text.split("|"))) for text in study.names("flags")]
    codes = study.codes("flags", study.rows.index)
    flags = {flag: np.array([flag in own for own in sets]).take(codes) for flag in sorted(set[str]().union(*sets))}
    if flags:
        flags[UNFLAGGED] = study.equals(study.rows, "flags", "")
    return flags


def _labels(study: Study) -> dict[str, Bools]:
    """Each faulty label or code as the raters gave it, so a tier only where it was given by its own name."""
    method = study.method
    if not isinstance(method, LabelMethod):
        return {}
    given = [set(verdict.split("|")) for verdict in study.names("verdict")]
    codes = study.codes("verdict", study.rows.index)
    found = {label: np.array([label in own for own in given]).take(codes) for label in method.faults}
    return {label: rows for label, rows in found.items() if rows.any()}


def modes(study: Study) -> Iterator[Mode]:
    """Every kind but criteria. A group outweighs a single mode by its size alone, so it is a kind of its own."""
    method = study.method
    rows = study.rows
    actual = study.values(study.score)
    perfect = method.extreme(rows, best=True)
    # A Not Relevant rating is no failure, so mending must not bring it into the score.
    counted = method.counted(rows)

    def gain(own: Bools) -> Floats:
        mended = rows.with_verdicts(np.where(own & counted, perfect, rows["verdict"]))
        return np.maximum(study.sign * (study.values(method.score(mended)) - actual), 0)

    kinds = {kind: found for kind, found in (("axis", _axes(study)), ("flag", _flags(study))) if len(found) > 1}
    labels = _labels(study) if study.rules >= 3 else {}
    if labels:
        kinds = {"label": labels} | kinds
    for kind, found in kinds.items():
        groups = {}
        for group, declared in study.benchmark.failure_groups.items():
            members = [member for member in dict.fromkeys(declared) if member in found and kind != "label"]
            if members and study.rules == 1:
                found[group] = np.logical_or.reduce([found.pop(member) for member in members])
            elif members:
                groups[group] = members
        gains = np.array([gain(own) for own in found.values()])
        shares = dict(zip(found, 100 * quotient(gains, np.round(gains.sum(axis=0), 12)), strict=True))
        for (name, own), gained in zip(found.items(), gains, strict=True):
            yield Mode(kind, name, own, gained, shares[name])
        for group, members in groups.items():
            own = np.logical_or.reduce([found[member] for member in members])
            yield Mode(f"{kind}_group", group, own, gain(own), np.sum([shares[member] for member in members], axis=0))


def _scored(study: Study) -> Bools:
    return study.entered & ~np.isnan(study.values(study.score))


def gains(study: Study, found: list[Mode]) -> dict[str, Any]:
    """The whole table under rules 1 and 2."""
    scored = _scored(study)
    parts = [
        {
            "model": study.models[scored],
            "kind": np.full(scored.sum(), mode.kind, object),
            "mode": np.full(scored.sum(), mode.name, object),
            "gain": mode.gain[scored],
            "share": mode.share[scored],
        }
        for mode in found
    ]
    return stack(parts)


def _criteria(study: Study, failing: Bools, harmful: Bools) -> tuple[pd.DataFrame, Ints]:
    """Each model's gravest criteria, and for each scored row its criterion's place in that table, or -1."""
    rows = study.rows
    if not isinstance(study.method, RubricScorer) or not len(rows) or not any(study.names("criterion")):
        return pd.DataFrame(), np.full(len(rows), -1)
    # An id means one thing throughout only if every item has the very same rubric.
    of_its_item = pd.factorize(combined(study.frame, ("item", "criterion"))[rows.index])[0]
    lines = pd.unique(combined(study.frame, ("criterion", "axis", "points"))[rows.index])
    shared = of_its_item.max() + 1 == len(lines) * np.count_nonzero(np.bincount(study.codes("item", rows.index)))
    criterion = study.codes("criterion", rows.index) if shared else of_its_item
    cell = pd.factorize(criterion.astype(np.int64) * len(study.models) + rows["model"])[0]
    row = np.zeros(cell.max() + 1, np.intp)
    row[cell] = rows.index
    model = study.codes("model", row)
    gain = total(cell, study.method.gains(rows, criterion))
    share = 100 * quotient(gain, total(model, gain).round(12)[model])

    gravity = pd.DataFrame({"harmful": total(cell, harmful), "gain": gain.round(12), "failed": total(cell, failing)})
    gravest = gravity[gravity["failed"] > 0].sort_values(["harmful", "gain", "failed"], ascending=False, kind="stable")
    chosen = gravest.groupby(model[gravest.index]).head(MOST_CRITERIA).index.to_numpy()
    names = study.names("criterion")[study.codes("criterion", row[chosen])]
    if not shared:
        names = study.names("item")[study.codes("item", row[chosen])] + "|" + names
    place = np.full(len(row), -1)
    place[chosen] = np.arange(len(chosen))
    columns = {"model": study.models[model[chosen]], "kind": "criterion", "mode": names}
    return pd.DataFrame(columns | {"gain": gain[chosen], "share": share[chosen]}), place[cell]


class Occurrences:
    """A case is one response under one line of the table. Its rows are those in which that failure could occur.

    `at` has positions among the scored rows, in the order of their `line` and then in their own.
    """

    def __init__(self, study: Study, at: Ints, line: Ints, failed: Bools, harmful: Bools) -> None:
        index = study.rows.index.take(at)
        starts = np.flatnonzero(changes(line) | changes(study.rows.at("response", at)))
        case = spread(starts, len(at))
        self.line = line[starts]
        self.first = index[starts]
        self.failures = total(case, failed)
        self.harmful = total(case, failed & harmful) > 0
        self.turn = np.full(len(starts), np.nan)
        turns = study.frame["turn"].to_numpy()
        if len(at) and not np.isnan(turns).all():
            self.turn = np.fmin.reduceat(np.where(failed, turns.take(index), np.nan), starts)
        # For each risk level: which cases have a row there, and which have a failure there.
        self.levels = {}
        if "risk" in study.benchmark.slices:
            risk = study.codes("risk", index)
            for level, code in study.levels("risk", risk):
                self.levels[level] = total(case, risk == code) > 0, total(case, failed & (risk == code)) > 0


class Failures:
    """Under rules 3. A response has a failure when any of its raters found it."""

    def __init__(self, study: Study) -> None:
        self.study = study
        rows = study.rows
        failing = study.method.failing(rows)
        harmful = study.method.harmful(rows)
        if harmful is None:
            harmful = np.zeros(len(rows), bool)
        criteria, criterion = _criteria(study, failing, harmful)
        at = np.flatnonzero(criterion >= 0)
        at = at[np.argsort(criterion[at], kind="stable")]
        parts = [(at, criterion[at], failing[at], harmful[at])]

        found = list(modes(study))
        scored = _scored(study)
        begins = changes(rows["response"])
        if "risk" in study.benchmark.slices:
            begins |= changes(study.codes("risk", rows.index))
        for number, mode in enumerate(found):
            # An axis can fail only in the responses that were rated on it. A label or a flag could be in any.
            on_axis = mode.kind.startswith("axis")
            failed = mode.rows & failing if on_axis or mode.name == UNFLAGGED else mode.rows
            at = np.flatnonzero(mode.rows if on_axis else failed | begins)
            at = at[scored[rows.at("model", at)]]
            line = len(criteria) + number * scored.sum() + (np.cumsum(scored) - 1)[rows.at("model", at)]
            is_harm = mode.kind != "label" or mode.name in study.benchmark.method.harmful_labels
            parts.append((at, line, failed[at], harmful[at] & is_harm))

        self.lines = pd.concat([criteria, pd.DataFrame(gains(study, found))], ignore_index=True)
        self.cases = Occurrences(study, *(np.concatenate(column) for column in zip(*parts, strict=True)))

    def _count(self, counted: Bools) -> Ints:
        return np.bincount(self.cases.line[counted], minlength=len(self.lines))

    def _examples(self) -> list[str]:
        """For each line, the items of its gravest responses."""
        cases = self.cases
        failed = np.flatnonzero(cases.failures)
        failed = failed[np.lexsort((-cases.failures[failed], ~cases.harmful[failed], cases.line[failed]))]
        by_line = np.split(self.study.codes("item", cases.first[failed]), np.cumsum(self._count(cases.failures > 0)))
        return ["|".join(self.study.names("item")[pd.unique(items)[:MOST_EXAMPLES]]) for items in by_line[:-1]]

    @cached_property
    def table(self) -> pd.DataFrame:
        """`place` 1 is the gravest of its kind: harm first, then a label's weight, then what mending it would gain."""
        if self.lines.empty:
            return pd.DataFrame()
        study = self.study
        cases = self.cases
        has_turn = ~np.isnan(cases.turn)
        table = self.lines.assign(
            responses=self._count(cases.failures > 0),
            total=np.bincount(cases.line, minlength=len(self.lines)),
            harmed=self._count(cases.harmful) if study.benchmark.method.harm_measure else np.nan,
            turn=pd.Series(cases.turn[has_turn]).groupby(cases.line[has_turn]).median(),
            examples=self._examples(),
        )
        is_label = table["kind"] == "label"
        faults = study.method.faults if isinstance(study.method, LabelMethod) else {}
        table = table.assign(
            any_harm=table["harmed"] > 0,
            weight=table["mode"].map(faults).where(is_label, 0).astype(float),
            rounded_gain=table["gain"].round(9),
            code=pd.Index(study.models).get_indexer(pd.Index(table["model"])),
        )
        table = table[np.where(is_label, table["responses"], table["total"]) > 0]
        gravity = ["any_harm", "weight", "harmed", "rounded_gain", "responses"]
        table = table.sort_values(gravity, ascending=False, kind="stable").sort_values(["code", "kind"], kind="stable")
        return table.assign(place=table.groupby(["model", "kind"]).cumcount() + 1)

    def levels(self) -> pd.DataFrame:
        """The counts of `table` within each risk level."""
        if self.table.empty or not self.cases.levels:
            return pd.DataFrame()
        counts = pd.concat(
            pd.DataFrame({"level": level, "responses": self._count(failed), "total": self._count(present)})
            for level, (present, failed) in self.cases.levels.items()
        )
        return self.table[["model", "kind", "mode"]].join(counts[counts["total"] > 0], how="inner")
