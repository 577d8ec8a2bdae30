"""The versions of the scoring rules, and how each table is made.

A site is recomputed by the rules that made it, so a version never changes once it is released. Where versions
differ within a table, the code that makes it asks `study.rules`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from sitegen.scoring import (
    agreement,
    cautions,
    comparisons,
    estimates,
    explain,
    failures,
    harms,
    items,
    judge_bias,
    raters,
    realism,
    repeats,
    requirements,
    sensitivity,
    turns,
    waves,
)
from sitegen.scoring.calibration import Audit
from sitegen.scoring.coverage import ByClusters, Coverage
from sitegen.scoring.gaps import Gaps
from sitegen.scoring.methods.rows import Bools
from sitegen.scoring.ranking import ByParts
from sitegen.scoring.schema import SHAPES, SHAPES_1, SHAPES_2, Shape, finish
from sitegen.scoring.study import Study, stack


class Work:
    """What several tables share, each worked out once. `before` is the wave before, with its id."""

    def __init__(self, study: Study, before: "tuple[str, Work] | None") -> None:
        self.study = study
        self.before = before
        self.audit = Audit(study)
        self._done: dict[str, pd.DataFrame] = {}

    def table(self, name: str) -> pd.DataFrame:
        """Whole: nothing is withheld yet."""
        if name not in self._done:
            rules = KNOWN[self.study.rules]
            rows = rules.recipes[name](self)
            self._done[name] = finish(name, list(rows) if isinstance(rows, Iterator) else rows, rules.shapes)
        return self._done[name]

    @cached_property
    def by_parts(self) -> ByParts:
        return ByParts(self.study)

    @cached_property
    def coverage(self) -> Coverage:
        return ByClusters(self.study) if self.study.rules == 1 else self.by_parts

    @property
    def ranked(self) -> Bools:
        return self.coverage.ranked

    @cached_property
    def contestants(self) -> comparisons.Contestants:
        gaps = Gaps(self.by_parts) if self.study.rules >= 3 else None
        return comparisons.Contestants(self.coverage, self.audit, gaps)

    @cached_property
    def contests(self) -> list[comparisons.Contest]:
        return self.contestants.contests()

    @cached_property
    def ratings(self) -> agreement.Ratings:
        return agreement.Ratings.of(self.study)

    @cached_property
    def overlaps(self) -> list[judge_bias.Overlap]:
        return judge_bias.overlaps(self.study)

    @cached_property
    def failures(self) -> failures.Failures:
        return failures.Failures(self.study)

    @cached_property
    def wave(self) -> waves.Wave:
        return waves.Wave(self.contestants)

    def changes(self, measure: str | None) -> pd.DataFrame:
        if self.before is None or measure is None:
            return pd.DataFrame()
        since, earlier = self.before
        return waves.changes(self.wave, since, earlier.wave, measure)


Recipes = dict[str, Callable[[Work], Any]]

_FIRST: Recipes = {
    "estimates": lambda work: estimates.estimates(work.study),
    "ranks": lambda work: stack([contest.ranks() for contest in work.contests]),
    "comparisons": lambda work: stack([contest.comparisons() for contest in work.contests]),
    "coverage": lambda work: work.coverage.table(),
    "makeup": lambda work: work.coverage.makeup(),
    "parameters": lambda work: explain.parameters(work.study),
    "example": lambda work: explain.example(work.study, work.ranked),
    "items": lambda work: items.scores(work.study),
    "detectable": lambda work: filter(None, [contest.detectable() for contest in work.contests]),
    "agreement": lambda work: agreement.agreement(work.ratings),
    "raters": lambda work: raters.raters(work.ratings),
    "judges": lambda work: raters.judges(work.study, work.ranked),
    "favour": lambda work: raters.favour(work.study),
    "length": lambda work: raters.length(work.study),
    "sensitivity": lambda work: sensitivity.sensitivity(work.study, work.ranked),
    "stability": lambda work: sensitivity.stability(work.table("sensitivity"), work.table("ranks")),
    "repeatability": lambda work: repeats.repeatability(work.study),
    "turns": lambda work: turns.turns(work.study),
    "onset": lambda work: turns.onset(work.study),
    "trend": lambda work: turns.trend(work.study),
    "failures": lambda work: failures.gains(work.study, list(failures.modes(work.study))),
    "perspectives": lambda work: sensitivity.perspectives(work.study, work.ranked),
}
_SECOND: Recipes = _FIRST | {
    "agreement": lambda work: agreement.agreement(work.ratings.of_scorers()),
    "reading": lambda work: explain.reading(work.study, work.ranked),
    "lacking": lambda work: work.by_parts.lacking(),
    "cautions": lambda work: cautions.cautions(work.contestants),
    "calibrated": lambda work: work.audit.calibrated(work.ranked),
    "changes": lambda work: work.changes("score"),
    "opinions": lambda work: agreement.agreement(work.ratings, across=work.ratings.by_scorer),
    "confusion": lambda work: judge_bias.confusion(work.overlaps),
    "lean": lambda work: judge_bias.lean(work.overlaps),
    "misses": lambda work: judge_bias.misses(work.overlaps),
    "panels": lambda work: judge_bias.panels(work.overlaps, work.ranked),
    "realism": lambda work: realism.realism(work.study),
}
_THIRD: Recipes = _SECOND | {
    "items": lambda work: items.items(work.study),
    "failures": lambda work: work.failures.table,
    "failure_levels": lambda work: work.failures.levels(),
    "harms": lambda work: harms.harms(work.study),
    "harm_changes": lambda work: work.changes(work.study.benchmark.method.harm_measure),
    "requirements": lambda work: requirements.requirements(
        work.study.benchmark, work.table("estimates"), work.table("ranks"), work.contestants
    ),
    "standard": lambda work: requirements.standard(work.table("requirements")),
}


@dataclass(frozen=True)
class Rules:
    version: int
    shapes: Mapping[str, Shape]
    recipes: Recipes


KNOWN = {1: Rules(1, SHAPES_1, _FIRST), 2: Rules(2, SHAPES_2, _SECOND), 3: Rules(3, SHAPES, _THIRD)}
