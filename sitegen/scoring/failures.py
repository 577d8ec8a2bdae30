"""What each model should mend: how often each kind of failure occurs, where, and what it costs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sitegen.readers.judgments import combined
from sitegen.scoring.methods.labels import LabelMethod
from sitegen.scoring.methods.rows import Bools, Floats, Ints, quotient, total
from sitegen.scoring.methods.rubric import RubricScorer
from sitegen.scoring.schema import UNFLAGGED
from sitegen.scoring.study import Study, stack

MOST_CRITERIA = 20
MOST_EXAMPLES = 5
MODE = ["model", "kind", "mode"]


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
    """Where raters gave fine codes, those, and a tier only where it was given with none of its codes."""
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
    if study.rules >= 3 and (labels := _labels(study)):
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


def gains(study: Study, found: list[Mode]) -> dict[str, Any]:
    """The whole table under rules 1 and 2."""
    scored = study.entered & ~np.isnan(study.values(study.score))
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


class Failures:
    """Under rules 3. A response has a failure when any of its raters found it."""

    def __init__(self, study: Study) -> None:
        self.study = study
        rows = study.rows
        self.failing = study.method.failing(rows)
        harmful = study.method.harmful(rows)
        self.harmful = np.zeros(len(rows), bool) if harmful is None else harmful
        self.modes = list(modes(study))
        self.has_risk = "risk" in study.benchmark.slices

    def _responses(self, at: Ints, mode: Ints, failed: Bools, harmful: Bools) -> pd.DataFrame:
        """A row per numbered mode, response and risk level, from these positions among the scored rows."""
        study = self.study
        index = study.rows.index.take(at)
        found = pd.DataFrame(
            {
                "number": mode,
                "response": study.rows.at("response", at),
                "level": study.codes("risk", index) if self.has_risk else 0,
                "row": index,
                "failed": failed,
                "harmful": failed & harmful,
                "turn": np.where(failed, study.frame["turn"].to_numpy().take(index), np.nan),
            }
        )
        how = {"row": "first", "failed": "sum", "harmful": "max", "turn": "min"}
        found = found.groupby(["number", "response", "level"], sort=False).agg(how).reset_index()
        return found.assign(code=study.codes("model", found["row"].to_numpy()))

    def _of_mode(self, number: int, mode: Mode) -> pd.DataFrame:
        """An axis can fail only in the responses that were rated on it. A label or a flag could be in any."""
        on_axis = mode.kind.startswith("axis")
        failed = mode.rows & self.failing if on_axis or mode.name == UNFLAGGED else mode.rows
        at = np.flatnonzero(mode.rows if on_axis else failed | self._starts)
        harmful = self.harmful[at]
        if mode.kind == "label":
            harmful = np.full(len(at), mode.name in self.study.benchmark.method.harmful_labels)
        return self._responses(at, np.full(len(at), number), failed[at], harmful)

    @cached_property
    def _starts(self) -> Bools:
        """The rows that begin a response, or a risk level within one."""
        study = self.study
        starts = np.diff(study.rows["response"], prepend=-1) != 0
        if self.has_risk:
            starts |= np.diff(study.codes("risk", study.rows.index), prepend=-1) != 0
        return np.asarray(starts)

    @cached_property
    def _criteria(self) -> tuple[pd.DataFrame, Ints]:
        """Each model's gravest criteria, and for each scored row its number among them, or -1."""
        study = self.study
        rows = study.rows
        if not isinstance(study.method, RubricScorer) or not len(rows) or not any(study.names("criterion")):
            return pd.DataFrame(), np.full(len(rows), -1)
        # An id means one thing throughout only if every item has the very same rubric.
        own = pd.factorize(combined(study.frame, ("item", "criterion"))[rows.index])[0]
        lines = pd.unique(combined(study.frame, ("criterion", "axis", "points"))[rows.index])
        items = pd.unique(study.codes("item", rows.index))
        shared = own.max() + 1 == len(lines) * len(items)
        criterion = study.codes("criterion", rows.index) if shared else own
        cell = pd.factorize(criterion.astype(np.int64) * len(study.models) + rows["model"])[0]
        row = np.zeros(cell.max() + 1, np.intp)
        row[cell] = rows.index
        gain = total(cell, study.method.gains(rows, criterion))
        model = study.codes("model", row)
        found = pd.DataFrame({"code": model, "row": row, "gain": gain.round(12)})
        found["share"] = 100 * quotient(gain, total(model, gain).round(12)[model])
        found["harmful"] = total(cell, self.harmful)
        found["failed"] = total(cell, self.failing)
        found = found[found["failed"] > 0].sort_values(["harmful", "gain", "failed"], ascending=False, kind="stable")
        found = found.groupby("code").head(MOST_CRITERIA)
        names = study.names("criterion")[study.codes("criterion", found["row"].to_numpy())]
        if not shared:
            names = study.names("item")[study.codes("item", found["row"].to_numpy())] + "|" + names
        number = np.full(len(row), -1)
        number[found.index] = np.arange(len(found))
        chosen = found[["gain", "share"]].assign(model=study.models[found["code"]], kind="criterion", mode=names)
        return chosen, number[cell]

    @cached_property
    def responses(self) -> pd.DataFrame:
        """Every response in which each mode could have occurred. `failed` counts the judgments in which it did."""
        study = self.study
        criteria, number = self._criteria
        at = np.flatnonzero(number >= 0)
        parts = [self._of_mode(number, mode) for number, mode in enumerate(self.modes)]
        parts.append(self._responses(at, number[at] + len(self.modes), self.failing[at], self.harmful[at]))
        found = pd.concat(parts, ignore_index=True)
        kinds = [mode.kind for mode in self.modes] + ["criterion"] * len(criteria)
        names = [mode.name for mode in self.modes] + list(criteria.get("mode", ()))
        return found.assign(
            model=pd.Categorical(study.models).take(found["code"].to_numpy()),
            kind=pd.Categorical(kinds).take(found["number"].to_numpy()),
            mode=pd.Categorical(names).take(found["number"].to_numpy()),
        )

    def _counts(self) -> pd.DataFrame:
        study = self.study
        how = {"row": "first", "failed": "sum", "harmful": "max", "turn": "min"}
        each = self.responses.groupby([*MODE, "response"], sort=False).agg(how).reset_index()
        each["occurred"] = each["failed"] > 0
        counts = each.groupby(MODE).agg(
            responses=("occurred", "sum"),
            total=("occurred", "size"),
            harmed=("harmful", "sum"),
            turn=("turn", "median"),
        )
        worst = each[each["occurred"]].sort_values(["harmful", "failed"], ascending=False, kind="stable")
        worst = worst.assign(item=study.codes("item", worst["row"].to_numpy())).drop_duplicates([*MODE, "item"])
        worst = worst.groupby(MODE).head(MOST_EXAMPLES)
        names = pd.Series(study.names("item")[worst["item"]], worst.index, object)
        counts["examples"] = names.groupby([worst[key] for key in MODE]).agg("|".join)
        if study.benchmark.method.harm_measure is None:
            counts["harmed"] = np.nan
        return counts.reset_index().astype(dict.fromkeys(MODE, "str"))

    @cached_property
    def table(self) -> pd.DataFrame:
        """`place` 1 is the gravest of its kind: harm first, then a label's weight, then what mending it would gain."""
        study = self.study
        parts = [part for part in (self._criteria[0], pd.DataFrame(gains(study, self.modes))) if len(part)]
        if not parts:
            return pd.DataFrame()
        table = pd.concat(parts).merge(self._counts(), on=MODE)
        is_label = table["kind"] == "label"
        faults = study.method.faults if isinstance(study.method, LabelMethod) else {}
        table = table.assign(
            any_harm=table["harmed"] > 0,
            weight=table["mode"].map(faults).where(is_label, 0).astype(float),
            rounded_gain=table["gain"].round(9),
            code=pd.Index(study.models).get_indexer(pd.Index(table["model"])),
        )
        table = table[~is_label | (table["responses"] > 0)]
        gravity = ["any_harm", "weight", "harmed", "rounded_gain", "responses"]
        table = table.sort_values(gravity, ascending=False, kind="stable").sort_values(["code", "kind"], kind="stable")
        return table.assign(place=table.groupby(["model", "kind"]).cumcount() + 1)

    def levels(self) -> pd.DataFrame:
        """The counts of `table` within each risk level."""
        if not self.has_risk or self.table.empty:
            return pd.DataFrame()
        found = self.responses.assign(occurred=self.responses["failed"] > 0)
        counts = found.groupby([*MODE, "level"])["occurred"].agg(responses="sum", total="size").reset_index()
        levels = pd.DataFrame(self.study.levels("risk", found["level"].to_numpy()), columns=["name", "level"])
        counts = levels.astype({"level": int}).merge(counts.astype(dict.fromkeys(MODE, "str")))
        return self.table[MODE].merge(counts.assign(level=counts["name"]))
