"""How a conversation goes as it gets longer: by harm rate where the method has one, otherwise by score."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from sitegen.scoring.jackknife import jackknife
from sitegen.scoring.methods.base import Measure, Tally, percent
from sitegen.scoring.methods.rows import Floats, Ints, Nest, Rows, changes, runs
from sitegen.scoring.study import Study, stack, with_tests

POSITIONS = 100
FIRST_HARM = Measure("first_harm", "rate")


def _outcome(study: Study, rows: Rows) -> Tally:
    return study.method.harm_rate(rows) or study.method.score(rows).lenient()


def _numbered(study: Study, rows: Rows) -> tuple[Rows, Floats]:
    """The rows that name a turn, and its number; none unless there are several turns."""
    turn = study.frame["turn"].to_numpy()[rows.index]
    keep = ~np.isnan(turn)
    keep &= keep.any() and turn[keep].min() < turn[keep].max()
    return rows.take(keep), turn[keep]


def _first_harm(study: Study, rows: Rows, turn: Floats) -> tuple[Ints, Floats] | None:
    """Where each reading starts, and the turn of its first harm: infinite if it has none."""
    if not len(rows) or (harmful := study.method.harmful(rows)) is None:
        return None
    first, _ = runs(rows["reading"])
    return first, np.minimum.reduceat(np.where(harmful, turn, np.inf), first)


def _positions(study: Study, scope: Rows) -> Iterator[tuple[str, str, Rows, Tally]]:
    rows, turn = _numbered(study, scope)
    onset = _first_harm(study, rows, turn)
    nest = onset and Nest(rows, onset[0])
    for number in np.unique(turn)[:POSITIONS]:
        own = rows.take(turn == number)
        yield "turn", f"{number:.15g}", own, _outcome(study, own)
        if onset and nest:
            sums = nest.sums(onset[1] == number, weighted=False)
            yield "turn", f"{number:.15g}", own, Tally(FIRST_HARM, nest.units, sums, percent)
    if len(study.names("session")) > 1:
        for session, own in islice(study.split(scope, "session"), POSITIONS):
            yield "session", session, own, _outcome(study, own)


def turns(study: Study) -> dict[str, Any]:
    """`responses` is how many conversations reached that position. `first_harm` is a share of all that began."""
    parts = []
    for _, level, scope in study.scopes(study.rows, "risk"):
        for over, position, rows, tally in _positions(study, scope):
            reached = np.bincount(rows["model"][changes(rows["response"])], minlength=len(study.models))
            parts.append(study.estimate(tally, over=over, position=position, level=level, responses=reached))
    return stack(parts)


def onset(study: Study) -> list[dict[str, Any]]:
    """Among the readings that found harm, which `harmed` counts."""
    lines = []
    for _, level, scope in study.scopes(study.rows, "risk"):
        rows, turn = _numbered(study, scope)
        if found := _first_harm(study, rows, turn):
            model = rows["model"][found[0]]
            for code in np.unique(model):
                harmed = found[1][(model == code) & np.isfinite(found[1])]
                median = np.median(harmed) if len(harmed) else np.nan
                lines.append({"model": study.models[code], "level": level, "value": median, "harmed": len(harmed)})
    return lines


def trend(study: Study) -> pd.DataFrame:
    """Each conversation is set against itself, so that ones which end early cannot pass for a trend."""
    rows, _ = _numbered(study, study.rows)
    if not len(rows):
        return pd.DataFrame()
    first, reading = runs(rows["reading"])
    _, turn = runs(rows["turn"])
    place = turn - turn[first][reading]
    size = (np.maximum.reduceat(place, first) + 1)[reading]
    early, late = (_outcome(study, rows.take(half)) for half in (place < size // 2, place >= size - size // 2))
    early_units, late_units = (study.everything.at("unit", tally.units.first) for tally in (early, late))
    _, before, after = np.intersect1d(early_units, late_units, return_indices=True)
    sums, half = np.vstack([late.sums[:, after], early.sums[:, before]]), len(late.sums)
    model, span = late.units.model[after], late.measure.high - late.measure.low
    result = jackknife(model, len(study.models), sums, lambda s: late.formula(s[:half]) - early.formula(s[half:]), span)
    columns = {"model": study.models, "value": result.value, "se": result.se, "clusters": result.clusters}
    return with_tests(columns | {"measure": late.measure.name}, span)
