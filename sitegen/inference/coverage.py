"""What each model attempted and had rated, and whether that is enough to rank it."""

from typing import Any

import numpy as np

from sitegen.inference.study import Study
from sitegen.methods.rows import Bools, Floats, Ints, Rows, changes, quotient

NO_SCORE = "no score"
UNRATED = "too few judgments rated"
FAILED = "too many responses failed"
UNATTEMPTED = "too few common clusters attempted"
UNPAIRED = "unpaired"


class Coverage:
    """`reasons` is blank for a model that is ranked."""

    def __init__(self, study: Study) -> None:
        self.study = study
        rows, least = study.attempted, study.benchmark.min_coverage - 1e-12
        self.judgments = self._per_model(rows, np.ones(len(rows), bool))
        self.rated = self._per_model(rows, ~np.isnan(rows["verdict"]))
        scopes = {level: self._common(own) for _, level, own in study.scopes(rows, "risk")}
        self.common, self.attempted = scopes[""]
        short = np.full(len(study.models), "", object)
        for level, (common, attempted) in reversed(scopes.items()):
            short[attempted < least * common] = f"{UNATTEMPTED} at risk level {level}" if level else UNATTEMPTED
        enough = np.count_nonzero(study.entered & (short == ""))
        self.unpaired = 2 * enough < study.entered.sum() or not self.common
        self.reasons = np.full(len(study.models), "", object) if self.unpaired else short
        self.reasons[np.isnan(study.values(study.score))] = NO_SCORE
        self.reasons[self.rated < least * (self.judgments + self._unlisted(rows))] = FAILED
        self.reasons[self.rated < least * self.judgments] = UNRATED
        self.ranked: Bools = study.entered & (self.reasons == "")

    def _per_model(self, rows: Rows, counted: Bools) -> Ints:
        return np.bincount(rows["model"].compress(counted), minlength=len(self.study.models))

    def _distinct(self, rows: Rows, level: str) -> Ints:
        return self._per_model(rows, changes(rows[level]))

    def _unlisted(self, rows: Rows) -> Floats:
        """The judgments that failed responses would have had, where a harness writes just one bare row for each.

        Counted as one judgment beside the dozens of a rated conversation, half a model's runs could fail unnoticed.
        """
        study, at = self.study, np.flatnonzero(np.isnan(rows["verdict"]))
        bare = np.append(starts := changes(rows["reading"]), True)[at + 1] & starts[at]
        bare &= np.isnan(study.frame["turn"].to_numpy()[rows.index[at]])
        for column in ("axis", "criterion"):
            bare &= study.names(column)[study.codes(column, rows.index[at])] == ""
        count = np.bincount(rows["model"][at[bare]], minlength=len(study.models))
        usual = quotient(self.judgments - count, self._per_model(rows, starts) - count)
        return np.asarray(count * (usual - 1))

    def _common(self, rows: Rows) -> tuple[int, Ints]:
        """How many clusters over half the models attempted, and how many of those each model did."""
        first = changes(rows["unit"])
        common = 2 * np.bincount(rows["cluster"][first]) > self.study.entered.sum()
        return int(common.sum()), self._per_model(rows, first & common[rows["cluster"]])

    def table(self) -> dict[str, Any]:
        """`failed` and `truncated` count responses; `left_out` counts readings that enter no measure."""
        study, rows = self.study, self.study.attempted
        columns = {"model": study.models, "judgments": self.judgments, "rated": self.rated, "reason": self.reasons}
        columns |= {"unrated": self.judgments - self.rated, "attempted": self.attempted}
        for name, level in (("responses", "response"), ("items", "item"), ("clusters", "unit")):
            columns[name] = self._distinct(rows, level)
        for status in ("failed", "truncated"):
            columns[status] = self._distinct(rows.take(study.equals(rows, "status", status)), "response")
        columns["left_out"] = self._distinct(rows, "reading") - self._distinct(study.rows, "reading")
        columns["common"] = np.full(len(study.models), self.common)
        return {name: column[study.entered] for name, column in columns.items()}

    def makeup(self) -> list[dict[str, Any]]:
        study, lines = self.study, list[dict[str, Any]]()
        for name, level, rows in study.scopes(study.attempted, *study.benchmark.slices):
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
