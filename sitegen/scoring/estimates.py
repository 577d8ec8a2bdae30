"""Every measure overall, per axis, per slice level, and per axis within each risk level."""

from typing import Any

import numpy as np

from sitegen.scoring.methods.rows import runs
from sitegen.scoring.study import Scope, Study, stack


def estimates(study: Study, *, breakdowns: bool = True) -> dict[str, Any]:
    slices = study.benchmark.slices if breakdowns else ()
    parts: dict[Scope, list[dict[str, Any]]] = {scope: [] for scope in study.cuts(slices)}
    for scope, tally in study.tallies(study.method.measures, list(parts)):
        # A model with nothing rated still gets its overall row, with a blank value.
        everyone = not scope.slice and tally.measure.name == "score"
        parts[scope].append(study.estimate(tally, everyone=everyone, **scope.keys))
    percentile = study.method.percentile
    if percentile:
        for scope, own in parts.items():
            own.append(_percentile(study, scope, percentile))
    by_axis = [scope for scope in parts if scope.slice in ("", "risk")]
    if breakdowns:
        for scope, tally in study.tallies(study.method.axis_measures, by_axis):
            parts[scope].append(study.estimate(tally, everyone=False, **scope.keys))
    columns = stack([part for own in parts.values() for part in own])
    order = np.argsort(study.frame["model"].cat.categories.get_indexer(columns["model"]), kind="stable")
    return {name: column[order] for name, column in columns.items()}


def _percentile(study: Study, scope: Scope, percentile: int) -> dict[str, Any]:
    """The nearest-rank percentile of the items' scores. It is no sum, so it has no interval."""
    part = study.estimate(study.score_in(scope), everyone=False, measure=f"p{percentile}", **scope.keys)
    items = study.method.score(scope.rows(study.rows).by("item"))
    scores = items.each()
    starts, model = runs(items.units.model)
    place = -(-percentile * np.bincount(model) // 100)
    value = scores[np.lexsort((scores, model))][starts + place - 1]
    return part | {"value": value} | dict.fromkeys(("se", "low", "high"), np.full(len(value), np.nan))
