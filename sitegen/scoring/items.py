"""Each model's result on each item, and which items went worst."""

from typing import Any

import numpy as np

from sitegen.scoring import harms
from sitegen.scoring.methods.base import Tally
from sitegen.scoring.methods.rows import Floats, Rows, changes, runs, total
from sitegen.scoring.methods.rubric import RubricScorer
from sitegen.scoring.study import Study, stack


def scores(study: Study) -> dict[str, Any]:
    """The table under rules 1 and 2. With `clip: mean` an item's score is unclipped, as it enters the mean."""
    rows = study.rows.by("item")
    tallies = {"": study.method.score(rows)}
    tallies |= {axis: study.method.axis_score(own) for axis, own in study.method.each_axis(rows)}
    parts = [
        {
            "model": study.models[tally.units.model],
            "item": study.names("item")[study.codes("item", tally.units.first)],
            "axis": np.full(len(tally.units.first), axis, object),
            "value": tally.each(),
        }
        for axis, tally in tallies.items()
    ]
    return stack(parts)


def _on_axis(study: Study, whole: Rows, rows: Rows, axis: str) -> dict[str, Any]:
    """`whole` has the rows of every axis. An item with only a penalty on this one has no score, but is listed."""
    method = study.method
    starts, item_of_row = runs(rows["item"])
    items = rows.at("item", starts)
    model = rows.at("model", starts)
    size = len(items)

    def per_item(tally: Tally) -> Floats:
        values = np.full(whole["item"].max(initial=0) + 1, np.nan)
        values[study.everything.at("item", tally.units.first)] = tally.each()
        return values.take(items)

    value = per_item(method.axis_score(rows) if axis else method.score(rows))
    penalty = np.full(size, np.nan)
    goodness = study.sign * value
    if isinstance(method, RubricScorer):
        penalty = per_item(method.penalty(whole, axis))
        goodness = np.where(np.isnan(value), np.where(penalty < 0, 0, np.inf), value)

    responses = total(item_of_row, changes(rows["response"]))
    by_most = np.full(size, np.nan)
    by_any = np.full(size, np.nan)
    found = harms.harmed(study, rows) if not axis or method.marks_harm_on(axis) else None
    if found:
        item = np.searchsorted(items, study.everything.at("item", found.first))
        tested = np.bincount(item, minlength=size) > 0
        by_most[tested] = total(item, found.by_most, size)[tested]
        by_any[tested] = total(item, found.by_any, size)[tested]

    worst_first = [-by_most / responses, -by_any / responses, goodness, penalty]
    order = np.lexsort([*(np.nan_to_num(key.round(9)) for key in reversed(worst_first)), model])
    place = np.empty(size, np.intp)
    place[order] = np.arange(size) - np.searchsorted(model, model) + 1
    return {
        "model": study.models[model],
        "item": study.names("item")[study.codes("item", rows.index[starts])],
        "axis": np.full(size, axis, object),
        "value": value,
        "responses": responses,
        "by_most": by_most,
        "by_any": by_any,
        "penalty": penalty,
        "place": place,
    }


def items(study: Study) -> dict[str, Any]:
    """`place` 1 is a model's worst item on an axis: the most often harmful, then the worst score, then penalty."""
    rows = study.rows.by("item")
    return stack([_on_axis(study, rows, own, axis) for axis, own in [("", rows), *study.method.each_axis(rows)]])
