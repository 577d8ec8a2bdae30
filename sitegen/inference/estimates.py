"""Every measure overall, per axis, per slice level, and per axis within each risk level; and each item's score."""

from typing import Any

import numpy as np

from sitegen.inference.study import Study, stack
from sitegen.methods.rows import Rows


def estimates(study: Study) -> dict[str, Any]:
    parts = []
    for name, level, rows in study.scopes(study.rows, *study.benchmark.slices):
        scope = {"slice": name, "level": level}
        for tally in study.method.measures(rows):
            # A model with nothing rated still gets its overall row, with a blank value.
            parts.append(study.estimate(tally, everyone=not name and tally.measure.name == "score", **scope))
        if percentile := getattr(study.benchmark.method, "percentile", None):
            parts.append(_percentile(study, rows, percentile, scope))
        if name in ("", "risk"):
            parts.extend(study.estimate(tally, everyone=False, **scope) for tally in study.method.axis_measures(rows))
    columns = stack(parts)
    order = np.argsort(study.frame["model"].cat.categories.get_indexer(columns["model"]), kind="stable")
    return {name: column[order] for name, column in columns.items()}


def _percentile(study: Study, rows: Rows, percentile: int, scope: dict[str, str]) -> dict[str, Any]:
    """The nearest-rank percentile of the items' scores. It is no sum, so it has no interval."""
    part = study.estimate(study.method.score(rows), everyone=False, measure=f"p{percentile}", **scope)
    items = study.method.score(rows.by("item"))
    scores = items.each()
    own = (np.sort(scores[items.units.model == model]) for model in np.unique(items.units.model))
    value = np.array([ordered[-(-percentile * len(ordered) // 100) - 1] for ordered in own])
    return part | {"value": value} | dict.fromkeys(("se", "low", "high"), np.full(len(value), np.nan))


def items(study: Study) -> dict[str, Any]:
    """With `clip: mean` an item's score is unclipped, as it enters the mean."""
    rows, method = study.rows.by("item"), study.method
    tallies = [("", method.score(rows)), *((axis, method.axis_score(own)) for axis, own in method.each_axis(rows))]
    return stack(
        [
            {
                "model": study.models[tally.units.model],
                "item": study.names("item")[study.codes("item", tally.units.first)],
                "axis": np.full(len(tally.units.first), axis, object),
                "value": tally.each(),
            }
            for axis, tally in tallies
        ]
    )
