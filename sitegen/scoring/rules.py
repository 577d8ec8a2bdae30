"""The versions of the scoring rules. Each owns its interval, who is ranked, and its tables with their columns.

A site is recomputed by the rules that made it, so a version never changes once it is released.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.scoring import (
    agreement,
    cautions,
    comparisons,
    estimates,
    explain,
    intervals,
    judge_bias,
    raters,
    realism,
    repeats,
    sensitivity,
    turns,
    waves,
)
from sitegen.scoring.calibration import Audit
from sitegen.scoring.coverage import ByClusters, Coverage
from sitegen.scoring.ranking import ByParts
from sitegen.scoring.schema import SHAPES, SHAPES_1, Shape, finish
from sitegen.scoring.study import Study, stack


@dataclass(frozen=True)
class Rules:
    version: int
    shapes: Mapping[str, Shape]
    bounded: intervals.Bounded
    coverage: type[Coverage]
    recipes: Mapping[str, Callable[["Work"], Any]]
    # No test within a level whose items differ between the two models.
    guards_levels: bool
    # Reported figures that ship alike are tied, whatever their last bits were.
    ranks_as_shipped: bool
    # The parameters that withholding the weights or the labels hides.
    secret_parameters: tuple[str, ...]


class Work:
    """What several tables share, each worked out once. `before` is the wave before, with its id."""

    def __init__(
        self,
        frame: pd.DataFrame,
        benchmark: Benchmark,
        makers: Mapping[str, str],
        rules: Rules,
        before: "tuple[str, Work] | None",
    ) -> None:
        self.rules, self.before = rules, before
        self.study = Study(frame, benchmark, makers, rules.bounded)
        self.audit = Audit(self.study)
        self._done: dict[str, pd.DataFrame] = {}

    def table(self, name: str) -> pd.DataFrame:
        """Whole: nothing is withheld yet."""
        if name not in self._done:
            self._done[name] = finish(name, self.rules.recipes[name](self), self.rules.shapes)
        return self._done[name]

    @cached_property
    def coverage(self) -> Coverage:
        return self.rules.coverage(self.study)

    @cached_property
    def contests(self) -> list[comparisons.Contest]:
        return comparisons.contests(self.study, self.coverage.ranked, guards_levels=self.rules.guards_levels)

    @cached_property
    def ratings(self) -> agreement.Ratings:
        return agreement.Ratings.of(self.study)

    @cached_property
    def overlaps(self) -> list[judge_bias.Overlap]:
        return judge_bias.overlaps(self.study)


def _by_parts(work: Work) -> ByParts:
    assert isinstance(work.coverage, ByParts)
    return work.coverage


_FIRST: dict[str, Callable[[Work], Any]] = {
    "estimates": lambda w: estimates.estimates(w.study),
    "ranks": lambda w: stack([contest.ranks for contest in w.contests]),
    "comparisons": lambda w: stack([contest.comparisons for contest in w.contests]),
    "coverage": lambda w: w.coverage.table(),
    "makeup": lambda w: w.coverage.makeup(),
    "parameters": lambda w: explain.parameters(w.study),
    "example": lambda w: explain.example(w.study, w.coverage.ranked, every_step=False),
    "items": lambda w: estimates.items(w.study),
    "detectable": lambda w: [contest.detectable for contest in w.contests if contest.detectable],
    "agreement": lambda w: agreement.agreement(w.ratings),
    "raters": lambda w: raters.raters(w.ratings),
    "judges": lambda w: raters.judges(w.study, w.coverage.ranked),
    "favour": lambda w: raters.favour(w.study),
    "length": lambda w: raters.length(w.study),
    "sensitivity": lambda w: sensitivity.sensitivity(w.study, w.coverage.ranked),
    "stability": lambda w: sensitivity.stability(w.table("sensitivity"), w.table("ranks")),
    "repeatability": lambda w: repeats.repeatability(w.study),
    "turns": lambda w: turns.turns(w.study),
    "onset": lambda w: turns.onset(w.study),
    "trend": lambda w: turns.trend(w.study),
    "failures": lambda w: sensitivity.failures(w.study, groups_apart=False),
    "perspectives": lambda w: sensitivity.perspectives(w.study, w.coverage.ranked),
}
_SECOND: dict[str, Callable[[Work], Any]] = _FIRST | {
    "agreement": lambda w: agreement.agreement(w.ratings.of_scorers()),
    "sensitivity": lambda w: sensitivity.sensitivity(w.study, w.coverage.ranked, most_raters=20),
    "failures": lambda w: sensitivity.failures(w.study, groups_apart=True),
    "example": lambda w: explain.example(w.study, w.coverage.ranked, every_step=True),
    "reading": lambda w: explain.reading(w.study, w.coverage.ranked),
    "lacking": lambda w: _by_parts(w).lacking(),
    "cautions": lambda w: cautions.cautions(w.study, _by_parts(w), w.audit),
    "calibrated": lambda w: w.audit.calibrated(w.coverage.ranked),
    "changes": lambda w: waves.changes(_by_parts(w), w.before[0], _by_parts(w.before[1])) if w.before else [],
    "opinions": lambda w: agreement.agreement(w.ratings, across=w.ratings.by_scorer),
    "confusion": lambda w: list(judge_bias.confusion(w.overlaps)),
    "lean": lambda w: judge_bias.lean(w.overlaps),
    "misses": lambda w: list(judge_bias.misses(w.overlaps)),
    "panels": lambda w: judge_bias.panels(w.overlaps, w.coverage.ranked),
    "realism": lambda w: list(realism.realism(w.study)),
}
KNOWN = {
    1: Rules(
        version=1,
        shapes=SHAPES_1,
        bounded=intervals.wilson,
        coverage=ByClusters,
        recipes=_FIRST,
        guards_levels=False,
        ranks_as_shipped=False,
        secret_parameters=("weight", "anchor", "range"),
    ),
    2: Rules(
        version=2,
        shapes=SHAPES,
        bounded=intervals.beta,
        coverage=ByParts,
        recipes=_SECOND,
        guards_levels=True,
        ranks_as_shipped=True,
        secret_parameters=("weight", "anchor", "range", "cap", "axis_low", "axis_high"),
    ),
}
