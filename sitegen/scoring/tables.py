"""A benchmark's tables, each computed when it is first asked for, less what the publisher withholds."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.errors import Problem
from sitegen.readers.judgments import Headline
from sitegen.scoring import cautions, estimates, waves
from sitegen.scoring.coverage import Coverage
from sitegen.scoring.methods.base import Method
from sitegen.scoring.rules import KNOWN, Rules, Work
from sitegen.scoring.schema import finish
from sitegen.scoring.study import Study, rank
from sitegen.version import RULES


class Tables(Mapping[str, pd.DataFrame]):
    """An analysis that the data cannot support is an empty table. `before` is the wave before, with its id."""

    def __init__(
        self,
        frame: pd.DataFrame,
        benchmark: Benchmark,
        makers: Mapping[str, str],
        rules: int = RULES,
        before: "tuple[str, Tables] | None" = None,
    ) -> None:
        self.frame, self.benchmark, self.makers, self.rules, self.before = (
            frame,
            benchmark,
            makers,
            KNOWN[rules],
            before,
        )
        self._done: dict[str, pd.DataFrame] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self.rules.recipes)

    def __len__(self) -> int:
        return len(self.rules.recipes)

    def __contains__(self, name: object) -> bool:
        return name in self.rules.recipes

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self:
            raise KeyError(name)
        if name not in self._done:
            if self.benchmark.method.recomputed:
                table = self._work.table(name)
            else:
                table = finish(name, _reported(name, self.frame, self.benchmark, self.rules), self.rules.shapes)
            self._done[name] = _published(name, table, self.benchmark, self.rules)
        return self._done[name]

    def overall(self) -> pd.DataFrame:
        """The estimates that are of no axis or slice, without the work of the others."""
        if not self.benchmark.method.recomputed:
            return self["estimates"].query("axis == '' and slice == ''").reset_index(drop=True)
        table = finish("estimates", estimates.estimates(self.study, breakdowns=False), self.rules.shapes)
        return _published("estimates", table, self.benchmark, self.rules)

    @cached_property
    def _work(self) -> Work:
        before = self.before and (self.before[0], self.before[1]._work)
        return Work(self.frame, self.benchmark, self.makers, self.rules, before)

    @property
    def study(self) -> Study:
        return self._work.study

    @property
    def coverage(self) -> Coverage:
        return self._work.coverage

    def disputed(self, headlines: list[Headline]) -> Iterator[tuple[Headline, float]]:
        """Each headline of a harness that is not our score, with our score."""
        for given in headlines:
            if abs((ours := self._scores.get(given.model, np.nan)) - given.value) > given.tolerance:
                yield given, ours

    @cached_property
    def _scores(self) -> dict[str, float]:
        study = self.study
        return dict(zip(study.models, study.method.score_measure.shown(study.values(study.score)), strict=True))

    def warnings(self, headlines: list[Headline], file: str) -> Iterator[Problem]:
        """What only scoring can show. `file` is the benchmark's configuration."""
        if not self.benchmark.method.recomputed:
            return
        study = self.study
        method: Method = study.method
        for given, ours in self.disputed(headlines):
            cause = f"The harness gives {given.model} {given.value:.4g}; sitegen gives {ours:.4g}. {given.cause}"
            fix = "Check that the method is the one you mean. The site prints sitegen's figure, with a note."
            yield Problem("headline differs", cause, fix, given.file, warning=True)
        for model, reason in zip(study.models[study.entered], self.coverage.reasons[study.entered], strict=True):
            if reason:
                fix = "Add the missing results. Until then the site shows it below the board, with this reason."
                yield Problem("not ranked", f"{model} is not ranked: {reason}.", fix, file, warning=True)
        yield from (Problem(*doubt, file, warning=True) for doubt in method.doubts(study.rows))
        if "cautions" in self:
            yield from (
                Problem(*found, file, warning=True)
                for found in cautions.warnings(study, self._work.audit, self["cautions"])
            )
        if self.before and "changes" in self:
            for reason, own in self["changes"].groupby("reason", sort=False)["model"]:
                if why := waves.APART.get(str(reason)):
                    cause = f"No change since {self.before[0]} is tested for {', '.join(own)}: {why}."
                    fix = "Run both waves alike, or give this one a new 'version'. The site breaks the line."
                    yield Problem("waves not joined", cause, fix, file, warning=True)
        known = {*method.axes, *(flag for flags in study.names("flags") for flag in flags.split("|"))}
        for group, members in self.benchmark.failure_groups.items():
            if unknown := [member for member in members if member not in known]:
                cause = f"The failure group {group!r} names {unknown[0]!r}, which no judgment has as an axis or flag."
                yield Problem("unknown failure mode", cause, "Correct its spelling.", file, warning=True)


def _reported(name: str, figures: pd.DataFrame, benchmark: Benchmark, rules: Rules) -> Any:
    """Someone else's figures as given, and their order. No interval, test or breakdown is invented."""
    method = benchmark.method
    if name == "estimates":
        return figures.sort_values(rules.shapes[name].keys)
    if name == "parameters":
        return {"parameter": "scale", "of": ["low", "high"], "value": list(vars(method)["scale"])}
    if name != "ranks":
        return []
    overall = figures[(figures["measure"] == "score") & (figures[["axis", "slice", "label"]] == "").all(axis=1)]
    values = finish("estimates", overall)["value"] if rules.ranks_as_shipped else overall["value"]
    places = rank(values.to_numpy() * (1 if method.better == "higher" else -1))
    return overall.assign(rank=places).drop(columns="decimals").sort_values(["rank", "model"])


def _published(name: str, table: pd.DataFrame, benchmark: Benchmark, rules: Rules) -> pd.DataFrame:
    labels, weights = ("labels" in benchmark.withhold), ("weights" in benchmark.withhold)
    hidden = pd.Series(name in ("items", "example", "reading") and not benchmark.ships_rows, table.index)
    if name == "parameters" and (labels or weights):
        hidden = table["parameter"].isin([*rules.secret_parameters, *(["level_weight"] if weights else [])])
    elif labels and name in ("estimates", "agreement", "opinions"):
        hidden = table["label"] != ""
    elif labels and name == "failures":
        hidden = table["kind"] != "axis"
    elif labels and name == "confusion":
        hidden = pd.Series(True, table.index)
    elif name == "sensitivity" and (labels or weights):
        # The score with one weight doubled gives that weight away; its rank does not.
        scaled = table["change"].isin(["halved", "doubled"])
        numbers = {label: f"label {number}" for number, label in enumerate(table["of"][scaled].unique(), 1)}
        table = table.assign(value=table["value"].mask(scaled | (table["change"] == "unweighted")))
        table["of"] = table["of"].mask(scaled & labels, table["of"].map(numbers))
    return table[~hidden].reset_index(drop=True) if hidden.any() else table
