"""What each model attempted and had rated, and whether that is enough to rank it."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from sitegen.scoring.methods.rows import Bools, Ints, Rows, changes, quotient
from sitegen.scoring.study import Study

NO_SCORE = "no score"
UNRATED = "too few judgments rated"
FAILED = "too many responses failed"
UNATTEMPTED = "too few common clusters attempted"
UNPAIRED = "unpaired"


class Coverage(ABC):
    """`reasons` is blank for a model that is ranked. Each version of the rules decides them in its own way."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.least = study.benchmark.min_coverage - 1e-12
        rows = study.attempted
        self.judgments = self._per_model(rows, np.ones(len(rows), bool))
        self.rated = self._per_model(rows, ~np.isnan(rows["verdict"]))
        self.common, self.attempted = self._common(rows)
        self.unpaired, self.reasons = self.decide()
        self.ranked: Bools = study.entered & (self.reasons == "")

    @abstractmethod
    def decide(self) -> tuple[bool, np.typing.NDArray[np.object_]]:
        """Whether the design is unpaired, and why each model is not ranked."""

    def _per_model(self, rows: Rows, counted: Bools) -> Ints:
        return np.bincount(rows["model"].compress(counted), minlength=len(self.study.models))

    @property
    def bare(self) -> Bools:
        """The attempted rows that stand for a whole failed reading, which is all that some harnesses write of one."""
        study = self.study
        rows = self.study.attempted
        at = np.flatnonzero(np.isnan(rows["verdict"]))
        starts = changes(rows["reading"])
        bare = np.append(starts, True)[at + 1] & starts[at] & np.isnan(study.frame["turn"].to_numpy()[rows.index[at]])
        for column in ("axis", "criterion"):
            bare &= study.names(column)[study.codes(column, rows.index[at])] == ""
        return np.bincount(at[bare], minlength=len(rows)) > 0

    def _common(self, rows: Rows) -> tuple[int, Ints]:
        """How many clusters over half the models attempted, and how many of those each model did."""
        first = changes(rows["unit"])
        common = 2 * np.bincount(rows["cluster"][first]) > self.study.entered.sum()
        return int(common.sum()), self._per_model(rows, first & common[rows["cluster"]])

    def table(self) -> dict[str, Any]:
        """`failed` and `truncated` count responses; `left_out` counts readings that enter no measure."""
        study = self.study
        rows = self.study.attempted
        columns = {"model": study.models, "judgments": self.judgments, "rated": self.rated, "reason": self.reasons}
        columns |= {"unrated": self.judgments - self.rated, "attempted": self.attempted}
        for name, level in (("responses", "response"), ("items", "item"), ("clusters", "unit")):
            columns[name] = study.count(rows, level)
        for status in ("failed", "truncated"):
            columns[status] = study.count(rows.take(study.equals(rows, "status", status)), "response")
        columns["left_out"] = study.count(rows, "reading") - study.count(study.rows, "reading")
        columns["common"] = np.full(len(study.models), self.common)
        return {name: column[study.entered] for name, column in columns.items()}

    def makeup(self) -> list[dict[str, Any]]:
        study = self.study
        lines: list[dict[str, Any]] = []
        # One row of each run that shares an item and every level is enough to count by.
        new = changes(study.attempted["item"])
        for name in study.benchmark.slices:
            new |= changes(study.codes(name, study.attempted.index))
        for name, level, rows in study.scopes(study.attempted.take(new), *study.benchmark.slices):
            items = np.count_nonzero(np.bincount(study.codes("item", rows.index)))
            lines.append(
                {
                    "slice": name,
                    "level": level,
                    "items": items,
                    "share": 100 * items / lines[0]["items"] if lines else 100,
                    "clusters": np.count_nonzero(np.bincount(rows["cluster"])),
                    "note": UNPAIRED if self.unpaired and not name else "",
                }
            )
        return lines


class ByClusters(Coverage):
    """Rules 1: enough judgments rated, and enough of the common clusters attempted, overall and per risk level."""

    def decide(self) -> tuple[bool, np.typing.NDArray[np.object_]]:
        study = self.study
        rows = self.study.attempted
        least = self.least
        short = np.full(len(study.models), "", object)
        for _, level, own in reversed(list(study.scopes(rows, "risk"))):
            common, attempted = self._common(own)
            short[attempted < least * common] = f"{UNATTEMPTED} at risk level {level}" if level else UNATTEMPTED
        unpaired = 2 * np.count_nonzero(study.entered & (short == "")) < study.entered.sum() or not self.common
        reasons = np.full(len(study.models), "", object) if unpaired else short
        reasons[np.isnan(study.values(study.score))] = NO_SCORE
        # Counted as one judgment beside the dozens of a rated conversation, half a model's runs could fail unnoticed.
        failed = self._per_model(rows, self.bare)
        usual = quotient(self.judgments - failed, study.count(rows, "reading") - failed)
        reasons[self.rated < least * (self.judgments + failed * (usual - 1))] = FAILED
        reasons[self.rated < least * self.judgments] = UNRATED
        return bool(unpaired), reasons
