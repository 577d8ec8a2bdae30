"""Who is ranked under rules 2 and 3: no model may gain by what it skipped."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sitegen.readers.judgments import combined
from sitegen.scoring.coverage import FAILED, NO_SCORE, UNRATED, Coverage
from sitegen.scoring.methods.rows import Bools, Floats, Ints, Rows, changes, quotient, total
from sitegen.scoring.study import Study


class Lack(NamedTuple):
    """One check that a model fails: it `has` so many of `total`, on one axis, at one risk level, or overall."""

    model: int
    kind: str
    axis: str = ""
    level: str = ""
    has: float = np.nan
    total: float = np.nan
    unit: str = ""


def _areas(study: Study, rows: Rows) -> Iterator[tuple[str, str, Bools]]:
    """Each risk level and each axis, as (axis, level, its rows)."""
    for column in ("risk", "axis") if "risk" in study.benchmark.slices else ("axis",):
        codes = study.codes(column, rows.index)
        for name, code in study.levels(column, codes):
            yield (name, "", codes == code) if column == "axis" else ("", name, codes == code)


class Parts:
    """A part is an item with its axis and criterion. A model has one when some rater's judgment of it counts."""

    def __init__(self, study: Study) -> None:
        self.study = study
        rows = study.attempted
        size = len(study.models)
        shared = study.models_per_item[study.models_per_item > 0]
        # Where each model holds conversations of its own, only the personas can be the same.
        self.unit = "item" if 2 * np.count_nonzero(shared > 1) >= len(shared) else "cluster"
        self.of_row, distinct = pd.factorize(combined(study.frame, (self.unit, "axis", "criterion")))
        self.size = len(distinct)
        self.noun = "item" if len(study.names("item")) == len(study.names("cluster")) else self.unit
        self.owner = np.zeros(self.size, np.intp)
        self.owner[self.of_row[rows.index]] = study.codes(self.unit, rows.index)
        self.part, self.model = np.divmod(pd.unique(self.of_row[study.rows.index] * size + study.rows["model"]), size)
        self.test: Bools = 2 * np.bincount(self.part, minlength=self.size) >= study.entered.sum()

    def held(self, parts: Bools) -> Ints:
        return np.bincount(self.model[parts[self.part]], minlength=len(self.study.models))

    def own(self, model: int) -> Bools:
        return np.bincount(self.part[self.model == model], minlength=self.size) > 0

    def areas(self) -> Iterator[tuple[str, str, Bools]]:
        rows = self.study.attempted
        part = self.of_row[rows.index]
        for axis, level, within in _areas(self.study, rows):
            yield axis, level, np.bincount(part[within], minlength=self.size) > 0

    def share(self, had: Bools, parts: Bools) -> tuple[int, int, str]:
        """How many of `parts` are had: in whole items where that is exact, since readers think in those."""
        inside, outside = (np.unique(self.owner[parts & side]) for side in (had, ~had))
        if np.isin(inside, outside).any():
            return int((parts & had).sum()), int(parts.sum()), "rating"
        return len(inside), len(inside) + len(outside), self.noun


class OwnUnits:
    """A model's own units (response, turn, axis, criterion), and which of them any rater rated."""

    def __init__(self, study: Study, bare: Bools) -> None:
        self.study = study
        rows = study.attempted
        line = pd.factorize(combined(study.frame, ("turn", "axis", "criterion"))[rows.index])[0]
        self.unit, distinct = pd.factorize(rows["response"].astype(np.int64) * (line.max() + 1) + line)
        response = distinct // (line.max() + 1)
        self.model, self.item = np.zeros((2, len(distinct)), np.intp)
        self.model[self.unit] = rows["model"]
        self.item[self.unit] = rows["item"]
        self.rated = total(self.unit, ~np.isnan(rows["verdict"])) > 0
        # A harness writes one bare row for a failed response. It stands for as many units as a rated one has.
        listed = total(self.unit, ~bare) > 0
        size = total(response, listed)[response]
        usual = quotient(self._sum(listed), self._sum(listed / np.maximum(size, 1)))
        self.weight = np.where(listed, 1, np.where(size > 0, 0, np.nan_to_num(usual, nan=1)[self.model]))

    def _sum(self, values: Floats | Bools) -> Floats:
        return total(self.model, values, len(self.study.models))

    def lacks(self, least: float, axis: str = "", level: str = "", rows: Bools | None = None) -> Iterator[Lack]:
        within = np.ones(len(self.model), bool) if rows is None else total(self.unit, rows) > 0
        has = self._sum(within & self.rated)
        due = self._sum(within * self.weight)
        for model in np.flatnonzero(has < least * due).tolist():
            whole = len(np.unique(self.item[within & (self.model == model)])) == round(due[model])
            yield Lack(model, "unrated", axis, level, has[model], round(due[model]), "item" if whole else "rating")


class ByParts(Coverage):
    """The test is the parts that at least half the models have. When most models fail it, the design is unpaired."""

    @cached_property
    def parts(self) -> Parts:
        return Parts(self.study)

    def decide(self) -> tuple[bool, np.typing.NDArray[np.object_]]:
        study = self.study
        entered = np.flatnonzero(self.study.entered).tolist()
        # Those that fail are only described once it is known that the test applies.
        failing = list(self._off_the_test())
        unpaired = 2 * (len(entered) - len({model for model, *_ in failing})) < len(entered)
        found = list(self._unrated(everywhere=unpaired))
        found += self._absent() if unpaired else (self._described(*failure) for failure in failing)
        explained = {lack.model for lack in found}
        scores = study.values(study.score)
        found += [Lack(model, "no_score") for model in entered if model not in explained and np.isnan(scores[model])]
        # The sharpest first: a whole area without ratings, then blanks, then the test as a whole.
        self.lacks = sorted(found, key=self._order)
        reasons = np.full(len(study.models), "", object)
        for lack in reversed(self.lacks):
            reasons[lack.model] = self._words(lack)
        return unpaired, reasons

    def _order(self, lack: Lack) -> tuple[int, bool, bool, bool]:
        area = bool(lack.axis or lack.level)
        empty = area and lack.has == 0 and self.rated[lack.model] > 0
        return lack.model, not empty, lack.kind != "unrated", area

    def _unrated(self, *, everywhere: bool) -> Iterator[Lack]:
        if (self.rated < self.judgments).any():
            verdicts = OwnUnits(self.study, self.bare)
            yield from verdicts.lacks(self.least)
            if everywhere:
                for area in _areas(self.study, self.study.attempted):
                    yield from verdicts.lacks(self.least, *area)

    def _off_the_test(self) -> Iterator[tuple[int, str, str, str, Bools]]:
        parts = self.parts
        entered = self.study.entered
        if len(parts.part) == entered.sum() * parts.test.sum() > 0 and parts.test[parts.part].all():
            return
        inside = parts.held(parts.test)
        own = np.bincount(parts.model, minlength=len(entered))
        for model in np.flatnonzero(entered & ((inside < self.least * parts.test.sum()) | (own == 0))).tolist():
            yield model, "missing", "", "", parts.test
        for axis, level, whole_area in parts.areas():
            area = whole_area & parts.test
            has = parts.held(area)
            due = area.sum()
            spared = (due - has == 1) & (due > 1)
            for model in np.flatnonzero(entered & (has < self.least * due) & ~spared).tolist():
                yield model, "missing", axis, level, area
        for model in np.flatnonzero(inside < self.least * own).tolist():
            yield model, "longer", "", "", parts.test

    def _described(self, model: int, kind: str, axis: str, level: str, test: Bools) -> Lack:
        own = self.parts.own(model)
        share = self.parts.share(test, own) if kind == "longer" else self.parts.share(own, test)
        return Lack(model, kind, axis, level, *share)

    def _absent(self) -> Iterator[Lack]:
        """Even on a test of its own, a model needs something in every area that half the models have."""
        study = self.study
        rows = self.study.rows
        for axis, level, within in _areas(study, rows):
            has = np.bincount(rows["model"][within], minlength=len(study.models)) > 0
            if 2 * has.sum() >= study.entered.sum():
                absent = np.flatnonzero(study.entered & ~has).tolist()
                yield from (Lack(model, "missing", axis, level, 0, unit="rating") for model in absent)

    def _words(self, lack: Lack) -> str:
        method = self.study.benchmark.method
        if lack.kind == "no_score":
            return NO_SCORE
        if lack.kind == "unrated" and not (lack.axis or lack.level):
            return UNRATED if self.rated[lack.model] < self.least * self.judgments[lack.model] else FAILED
        things = f"{method.noun if lack.unit == 'item' else lack.unit}s"
        if lack.level:
            things = f"{lack.level}{'' if 'risk' in lack.level.casefold() else '-risk'} {things}"
        declared = method.axes.get(lack.axis)
        on = f" on {(declared and declared.name) or lack.axis}" if lack.axis else ""
        if lack.kind == "longer":
            return f"it took a longer test: only {lack.has:,.0f} of its {lack.total:,.0f} {things} are common to most"
        if not lack.has:
            return f"no ratings{on}" if lack.axis or not lack.level else f"no rated {things}"
        return f"it has only {lack.has:,.0f} of {lack.total:,.0f} {things}{on}"

    def table(self) -> dict[str, Any]:
        """With `code`, which is `reason` as a code. The table `lacking` has the details."""
        codes = np.full(len(self.study.models), "", object)
        for lack in reversed(self.lacks):
            codes[lack.model] = "failed" if self._words(lack) == FAILED else lack.kind
        return super().table() | {"code": codes[self.study.entered]}

    def lacking(self) -> list[dict[str, Any]]:
        names = self.study.models
        return [lack._asdict() | {"model": names[lack.model], "slice": lack.level and "risk"} for lack in self.lacks]

    def unscored_items(self) -> tuple[int, int]:
        """How many items were rated and still enter nobody's score, of how many."""
        study = self.study
        rows = self.study.attempted
        rated, used = (
            np.bincount(study.codes("item", index), minlength=len(study.names("item"))) > 0
            for index in (rows.index[~np.isnan(rows["verdict"])], study.rows.index[changes(study.rows["item"])])
        )
        return int((rated & ~used).sum()), int(np.count_nonzero(study.models_per_item))
