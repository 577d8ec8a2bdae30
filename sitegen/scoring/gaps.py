"""Each ranked model's figures with its gaps at their worst, so that nobody leads or passes by what is missing.

A gap is a unit that no rater's judgment covers, or a part of the test that the model lacks altogether. To score one
it must be a row. So each gap is described by two rows of the frame: its `source` says whose reading it is in, and its
`line` says what was asked.
"""

from functools import cached_property

import numpy as np
import pandas as pd

from sitegen.readers.judgments import KEY, combined
from sitegen.scoring.methods.labels import LabelMethod
from sitegen.scoring.methods.rows import Bools, Floats, Ints, Rows
from sitegen.scoring.ranking import ByParts
from sitegen.scoring.study import UNIT, EstimateKey, Study

ASKED = ("turn", "axis", "criterion", "points")


class Gaps:
    def __init__(self, coverage: ByParts) -> None:
        self.coverage = coverage
        self.study = coverage.study

    def _described(self, index: Ints) -> pd.DataFrame:
        study = self.study
        parts = self.coverage.parts
        return pd.DataFrame(
            {
                "row": index,
                "model": study.codes("model", index),
                "unit": study.codes(parts.unit, index),
                "part": parts.of_row[index],
                "response": study.everything.at("response", index),
                "reading": study.everything.at("reading", index),
            }
        )

    @cached_property
    def _rated(self) -> pd.DataFrame:
        return self._described(self.study.rows.index)

    def _lines(self, key: str, wanted: pd.Series) -> pd.DataFrame:
        """For each wanted value of a key, the rows of the first rated reading that has it."""
        rated = self._rated[self._rated[key].isin(wanted)]
        first = rated["reading"] == rated.groupby(key)["reading"].transform("first")
        return rated.loc[first, [key, "row"]].rename(columns={"row": "line"})

    def _unrated(self) -> pd.DataFrame:
        """A harness writes one bare row for a failed response. It stands for all that a rated one was asked."""
        study = self.study
        attempted = study.attempted
        unit = combined(study.frame, UNIT)
        uncovered = self.coverage.ranked[attempted["model"]] & ~np.isin(unit[attempted.index], unit[study.rows.index])
        bare = self.coverage.bare
        listed = self._described(attempted.index[uncovered & ~bare])
        failed = self._described(attempted.index[uncovered & bare])
        failed = failed[~failed["response"].isin(attempted["response"][~bare])]
        others_rated_it = failed["unit"].isin(self._rated["unit"])
        found = [listed.assign(line=listed["row"])]
        for key, own in (("unit", failed[others_rated_it]), ("model", failed[~others_rated_it])):
            found.append(own.merge(self._lines(key, own[key])))
        return pd.concat(found).rename(columns={"row": "source"})[["model", "source", "line"]]

    def _absent(self, lacking: Ints, unrated: pd.DataFrame) -> pd.DataFrame:
        """An absent part joins the model's own readings of its item. Where it has none, another's lend their shape."""
        parts = self.coverage.parts
        wanted = []
        for model in lacking.tolist():
            absent = parts.test & ~parts.own(model)
            absent[parts.of_row[unrated["line"][unrated["model"] == model].to_numpy()]] = False
            part = np.flatnonzero(absent)
            wanted.append(pd.DataFrame({"model": model, "part": part, "unit": parts.owner[part]}))
        missing = pd.concat(wanted)
        missing = missing.merge(self._lines("part", missing["part"]))
        readings = pd.concat([self._rated, self._described(unrated["source"].to_numpy())]).drop_duplicates("reading")
        readings = readings[["model", "unit", "row"]].rename(columns={"row": "source"})
        joined = missing.merge(readings, how="left", on=["model", "unit"])
        lent = readings[readings["model"] == readings.groupby("unit")["model"].transform("first")]
        alone = joined[joined["source"].isna()].drop(columns="source").merge(lent[["unit", "source"]])
        return pd.concat([joined.dropna(), alone])[["model", "source", "line"]].astype(np.intp)

    def _find(self) -> pd.DataFrame:
        found = pd.DataFrame({"model": [], "source": [], "line": []}, dtype=np.intp)
        if len(self.study.rows) < len(self.study.attempted):
            found = self._unrated()
        parts = self.coverage.parts
        lacking = np.flatnonzero(self.coverage.ranked & (parts.held(parts.test) < parts.test.sum()))
        if len(lacking) and not self.coverage.unpaired:
            found = pd.concat([found, self._absent(lacking, found)])
        return found

    @cached_property
    def _filled(self) -> tuple[Study, Bools] | None:
        """The models that have gaps, with a row for each gap; and which rows those are."""
        gaps = self._find()
        if gaps.empty:
            return None
        study = self.study
        rated = study.rows.index[np.isin(study.rows["model"], gaps["model"].unique())]
        source = np.concatenate([rated, gaps["source"]])
        line = np.concatenate([rated, gaps["line"]])
        frame = study.frame.iloc[source].reset_index(drop=True)
        for column in ASKED:
            frame[column] = study.frame[column].array.take(line)
        for column in study.benchmark.slices:
            if column not in KEY:
                frame[column] = study.frame[column].array.take(np.where(frame[column] == "", line, source))
        models = np.concatenate([study.codes("model", rated), gaps["model"]])
        frame["model"] = pd.Categorical.from_codes(models, study.frame["model"].cat.categories)
        order = np.argsort(combined(frame, KEY), kind="stable")
        return Study(frame.iloc[order], study.benchmark, study.makers, study.rules), order >= len(rated)

    def _with(self, verdicts: Floats | float) -> Rows:
        assert self._filled
        filled, is_gap = self._filled
        rows = filled.attempted
        return filled.method.usable(rows.with_verdicts(np.where(is_gap, verdicts, rows["verdict"])))

    @cached_property
    def _worst(self) -> Rows:
        assert self._filled
        filled = self._filled[0]
        return self._with(filled.method.worst(filled.attempted))

    def at_worst(self, figure: EstimateKey) -> Floats:
        """Per model. Blank for one with no gaps."""
        if not self._filled:
            return np.full(len(self.study.models), np.nan)
        return self._filled[0].figure(self._worst, figure)

    def extremes(self, figure: EstimateKey) -> Floats:
        """A row for each way to fill the gaps that could move a figure furthest, up or down."""
        found = [self.at_worst(figure)]
        if self._filled:
            filled = self._filled[0]
            method = filled.method
            fillings = [method.extreme(filled.attempted, best=True)]
            if isinstance(method, LabelMethod):
                fillings += [method.verdict_of(label) for label in method.labels]
            found += [filled.figure(self._with(verdicts), figure) for verdicts in fillings]
        return np.array(found)

    def responses(self) -> tuple[Ints, Ints]:
        """Per model that has gaps: how many responses have one, of how many that are due."""
        size = len(self.study.models)
        if not self._filled:
            return np.zeros(size, int), np.zeros(size, int)
        filled, is_gap = self._filled
        rows = self._worst
        with_gaps = rows.take(is_gap[rows.index])
        return filled.count(with_gaps, "response"), filled.count(rows, "response")
