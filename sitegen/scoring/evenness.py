"""Ways to gain by what was left out or repeated that unrank nobody. Each is set against the typical model."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sitegen.scoring.methods.rows import Bools, Floats, changes, quotient, total
from sitegen.scoring.ranking import ByParts
from sitegen.scoring.study import Study

# A count is unlike another from this ratio.
RATIO = 1.5
# In percentage points over the typical model: of turns missing within conversations, and of ratings set aside.
MISSING_TURNS = 5
SET_ASIDE = 20
# The share of ratings that would have to change rater, beyond what chance gives.
MIX = 0.25
# Where ratings are pooled, how much of the typical model's evenness across items a model must have.
EVEN = 0.9
WHOLE = 0.95


def _lower_median(values: Floats) -> float:
    """One model's own value, so that of two models one is typical."""
    known = values[~np.isnan(values)]
    return float(np.quantile(known, 0.5, method="lower")) if len(known) else np.nan


def _upper_median(values: Floats) -> float:
    return -_lower_median(-values)


def rated_turns(study: Study) -> pd.DataFrame:
    """Each response's numbered turns. `place` counts only the numbers in use, since they may go 2, 4, 6."""
    rows = study.rows
    first = np.flatnonzero(changes(rows["turn"]))
    turn = study.frame["turn"].to_numpy()[rows.index[first]]
    first = first[~np.isnan(turn)]
    place = np.unique(turn[~np.isnan(turn)], return_inverse=True)[1] + 1
    rated = {name: rows.at(name, first) for name in ("model", "response")} | {"place": place}
    return pd.DataFrame(rated).drop_duplicates()


def turns(study: Study) -> tuple[Floats, Floats]:
    """Per model, the mean number of rated turns, and the percentage that are missing before a response's last."""
    size = len(study.models)
    own = rated_turns(study).groupby(["model", "response"])["place"]
    rated = own.size()
    last = own.max()
    model = rated.index.get_level_values("model").to_numpy(np.intp)
    has = total(model, rated.to_numpy(), size)
    due = total(model, last.to_numpy(), size)
    return quotient(has, np.bincount(model, minlength=size)), 100 - 100 * quotient(has, due)


def rater_counts(study: Study) -> Floats:
    """Readings, by model and named rater."""
    rows = study.rows
    raters = study.names("rater")
    first = np.flatnonzero(changes(rows["reading"]))
    cell = rows.at("model", first).astype(np.int64) * len(raters) + rows.at("rater", first)
    counts = np.bincount(cell, minlength=len(study.models) * len(raters)).reshape(-1, len(raters))
    return np.asarray(counts * (raters != ""), float)


def mixed(one: Floats, others: Floats) -> tuple[Floats, Bools]:
    """The share of ratings that would have to change rater to match each other row, and whether that is too many."""
    own = quotient(one, one.sum())
    theirs = quotient(others, others.sum(axis=1, keepdims=True))
    apart = np.abs(theirs - own).sum(axis=1) / 2
    fewer = np.minimum(one.sum(), others.sum(axis=1))
    return apart, apart > MIX + np.sqrt(quotient((one + others > 0).sum(axis=1) - 1, fewer * np.pi))


def _raters(study: Study) -> Iterator[tuple[int, float]]:
    """Those who differ from most others. A wholly different panel is `run_differently`."""
    counts = rater_counts(study)
    rated = np.flatnonzero(counts.sum(axis=1))
    if np.count_nonzero(counts.sum(axis=0)) < 2:
        return
    for model in rated.tolist():
        apart, far = mixed(counts[model], counts[rated[rated != model]])
        share = _lower_median(apart)
        if 2 * far.sum() > len(far) and share < 1 - 1e-9:
            yield model, 100 * share


def _weights(study: Study) -> tuple[Floats, Floats]:
    """Kish's effective share of a model's items, and how many times its largest item outweighs its smallest."""
    rows = study.attempted
    size = len(study.models)
    starts = np.flatnonzero(changes(rows["item"]))
    model = rows.at("model", starts)
    ratings = np.diff(starts, append=len(rows)).astype(float)
    spread = np.bincount(model, minlength=size) * total(model, ratings**2, size)
    own = pd.Series(ratings).groupby(model)
    return quotient(total(model, ratings, size) ** 2, spread), (own.max() / own.min()).reindex(range(size)).to_numpy()


def set_aside(study: Study) -> dict[str, tuple[Floats, Floats]]:
    """Overall and per risk level: each model's percentage of ratings set aside, and how far that may be from another.

    A level has few items, so chance gets room there: two standard errors of a share, at their widest.
    """
    found = {}
    size = len(study.models)
    for _, level, rows in study.scopes(study.rows, "risk"):
        counted = total(rows["model"], study.method.counted(rows), size)
        chance = quotient(np.full(size, 100.0 * bool(level)), np.sqrt(study.count(rows, "item")))
        found[level] = 100 - 100 * quotient(counted, np.bincount(rows["model"], minlength=size)), SET_ASIDE + chance
    return found


def uneven(study: Study, coverage: ByParts, missing_turns: Floats) -> Iterator[dict[str, Any]]:
    """Of the ranked models, since one that is not ranked already says why."""
    ranked = coverage.ranked
    rows = study.rows
    size = len(study.models)

    def found(what: str, where: Bools, values: Floats, typical: float) -> Iterator[dict[str, Any]]:
        for at in np.flatnonzero(where & ranked):
            yield {"model": study.models[at], "what": what, "value": values[at], "typical": typical}

    usual = _lower_median(missing_turns)
    yield from found("turns", missing_turns > usual + MISSING_TURNS, missing_turns, usual)
    readings = quotient(study.count(rows, "reading"), study.count(rows, "item"))
    usual = _lower_median(readings)
    yield from found("readings", (readings >= RATIO * usual) | (readings * RATIO <= usual), readings, usual)
    if study.benchmark.method.pooled:
        even, times = _weights(study)
        yield from found("weights", even < EVEN * _upper_median(even), times, _lower_median(times))
    told = np.zeros(size, bool)
    for level, (aside, room) in set_aside(study).items():
        usual = _lower_median(aside)
        far = (aside > usual + room) & ~told
        yield from (row | {"own": level} for row in found("set_aside", far, aside, usual))
        told |= far
    if coverage.least < WHOLE and not coverage.unpaired:
        test = coverage.parts.test
        taken = 100 * quotient(coverage.parts.held(test), test.sum())
        yield from found("coverage", taken < 100 * WHOLE, taken, _upper_median(taken))
    for at, share in _raters(study):
        if ranked[at]:
            yield {"model": study.models[at], "what": "raters", "value": share}
