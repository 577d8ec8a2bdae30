"""A benchmark's tables, each computed when it is first asked for, less what the publisher withholds."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.config.methods import Reported
from sitegen.errors import InputError, Problem
from sitegen.readers.judgments import Headline
from sitegen.scoring import cautions, estimates, requirements, waves
from sitegen.scoring.rules import KNOWN, Work
from sitegen.scoring.schema import finish
from sitegen.scoring.study import Study, rank
from sitegen.scoring.withholding import Withholding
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
        self.frame = frame
        self.benchmark = benchmark
        self.makers = makers
        self.rules = KNOWN[rules]
        self.before = before
        self._withholding = Withholding(benchmark, rules)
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
            table = self._withholding.published(name, self.whole(name))
            if name == "ranks" and self._withholding.either and self.rules.version >= 3:
                table = self._withholding.ranks(table, self.whole("estimates"))
            self._done[name] = table
        return self._done[name]

    def whole(self, name: str) -> pd.DataFrame:
        """With nothing withheld, so never for publishing."""
        if self.benchmark.method.recomputed:
            return self.work.table(name)
        return finish(name, self._reported(name), self.rules.shapes)

    def overall(self) -> pd.DataFrame:
        """The estimates that are of no axis or slice, without the work of the others."""
        if not self.benchmark.method.recomputed or self.benchmark.withhold:
            return self["estimates"].query("axis == '' and slice == ''").reset_index(drop=True)
        return finish("estimates", estimates.estimates(self.study, breakdowns=False), self.rules.shapes)

    @cached_property
    def study(self) -> Study:
        return Study(self.frame, self.benchmark, self.makers, self.rules.version)

    @cached_property
    def work(self) -> Work:
        if self.before is None:
            return Work(self.study, None)
        since, earlier = self.before
        # The wave before is looked at under this wave's rules.
        if earlier.rules != self.rules:
            earlier = Tables(earlier.frame, earlier.benchmark, earlier.makers, self.rules.version)
        return Work(self.study, (since, earlier.work))

    def _reported(self, name: str) -> Any:
        """Someone else's figures as given, and their order. No interval, test or breakdown is invented."""
        method = self.benchmark.method
        assert isinstance(method, Reported)
        figures = self.frame
        match name:
            case "estimates":
                return figures.sort_values(self.rules.shapes[name].keys)
            case "parameters":
                return {"parameter": "scale", "of": ["low", "high"], "value": list(method.scale)}
            case "ranks":
                whole = (figures[["axis", "slice", "label"]] == "").all(axis=1)
                overall = figures[whole & (figures["measure"] == "score")]
                # Since rules 2, figures that ship alike are tied, whatever their last bits were.
                values = overall["value"] if self.rules.version == 1 else finish("estimates", overall)["value"]
                places = rank(values.to_numpy() * (1 if method.better == "higher" else -1))
                return overall.assign(rank=places).drop(columns="decimals").sort_values(["rank", "model"])
            case "requirements":
                return list(requirements.requirements(self.benchmark, self.whole("estimates"), self["ranks"], None))
            case "standard":
                return list(requirements.standard(self["requirements"]))
        return []

    def disputed(self, headlines: list[Headline]) -> Iterator[tuple[Headline, float]]:
        """Each headline of a harness that is not our score, with our score."""
        if not headlines:
            return
        study = self.study
        scores = dict(zip(study.models, study.method.score_measure.shown(study.values(study.score)), strict=True))
        for given in headlines:
            ours = scores.get(given.model, np.nan)
            if abs(ours - given.value) > given.tolerance:
                yield given, ours

    def warnings(self, headlines: list[Headline], file: str) -> list[Problem]:
        """What only scoring can show. Raises InputError if that includes an error. `file` is the configuration."""
        found = [replace(problem, file=problem.file or file) for problem in self._problems(headlines)]
        if not all(problem.warning for problem in found):
            raise InputError(*found)
        return found

    def _problems(self, headlines: list[Headline]) -> Iterator[Problem]:
        recomputed = self.benchmark.method.recomputed
        if self.benchmark.requirements and "requirements" in self:
            contestants = self.work.contestants if recomputed else None
            yield from requirements.problems(self.benchmark, self.whole("estimates"), self["estimates"], contestants)
        if not recomputed:
            return
        study = self.study
        yield from study.method.errors(study.attempted)
        for given, ours in self.disputed(headlines):
            cause = f"The harness gives {given.model} {given.value:.4g}; sitegen gives {ours:.4g}. {given.cause}"
            fix = "Check that the method is the one you mean. The site prints sitegen's figure, with a note."
            yield Problem("headline differs", cause, fix, given.file, warning=True)
        for kind, cause, fix in self._warnings():
            yield Problem(kind, cause, fix, warning=True)

    def _warnings(self) -> Iterator[tuple[str, str, str]]:
        study = self.study
        for model, reason in zip(study.models[study.entered], self.work.coverage.reasons[study.entered], strict=True):
            if reason:
                fix = "Add the missing results. Until then the site shows it below the board, with this reason."
                yield "not ranked", f"{model} is not ranked: {reason}.", fix
        if "cautions" in self:
            yield from cautions.warnings(study, self.work.audit, self["cautions"])
        if self.before and "changes" in self:
            for reason, models in self["changes"].groupby("reason", sort=False)["model"]:
                why = waves.APART.get(str(reason))
                if why:
                    cause = f"No change since {self.before[0]} is tested for {', '.join(models)}: {why}."
                    fix = "Run both waves alike, or give this one a new 'version'. The site breaks the line."
                    yield "waves not joined", cause, fix
        known = {*study.method.axes, *(flag for flags in study.names("flags") for flag in flags.split("|"))}
        for group, members in self.benchmark.failure_groups.items():
            unknown = [member for member in members if member not in known]
            if unknown:
                cause = f"The failure group {group!r} names {unknown[0]!r}, which no judgment has as an axis or flag."
                yield "unknown failure mode", cause, "Correct its spelling."
