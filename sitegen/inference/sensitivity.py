"""The board under other defensible choices, under other rubrics, and with each kind of failure mended."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sitegen.inference.schema import UNFLAGGED
from sitegen.inference.study import Study, stack
from sitegen.methods.base import Method
from sitegen.methods.rows import Bools, Floats, Rows, quotient


def _scenarios(study: Study) -> Iterator[tuple[str, str, Floats]]:
    method, rows = study.method, study.rows

    def scores(rows: Rows, method: Method = method) -> Floats:
        return study.values(method.score(rows))

    for kind, subject, other in method.alternatives():
        yield kind, subject, scores(rows, other)
    if study.level_weights:
        yield "unweighted", "", scores(rows.unweighted())
    if len(levels := [study.values(study.score_in(scope)) for scope in study.cuts(["risk"]) if scope.slice]) > 1:
        yield "equal_levels", "", np.mean(levels, axis=0)
    for column in ("axis", "rater", "simulator"):
        names = [name for name, _ in study.levels(column, study.codes(column, rows.index))]
        for name in names if len(names) > 1 else ():
            changed = method.without_axes([name]) if column == "axis" else method
            yield f"without_{column}", name, scores(rows.take(~study.equals(rows, column, name)), changed)
    attempted = study.attempted
    if (missing := np.isnan(attempted["verdict"])).any():
        for subject in ("best", "worst"):
            filled = np.where(missing, method.extreme(attempted, best=subject == "best"), attempted["verdict"])
            yield "missing", subject, scores(method.usable(attempted.with_verdicts(filled)))


def sensitivity(study: Study, ranked: Bools) -> dict[str, Any]:
    """A choice that leaves a ranked model without a score ranks nobody, and is left out."""
    size = ranked.sum()
    return stack(
        [
            {
                "change": np.full(size, kind, object),
                "of": np.full(size, subject, object),
                "model": study.models[ranked],
                "value": study.method.score_measure.shown(values)[ranked],
                "rank": study.rank(values, ranked)[ranked],
            }
            for kind, subject, values in (_scenarios(study) if size > 1 else ())
            if not np.isnan(values[ranked]).any()
        ]
    )


def stability(scenarios: pd.DataFrame, ranks: pd.DataFrame) -> list[dict[str, Any]]:
    published = ranks[(ranks["measure"] == "score") & (ranks["slice"] == "")].set_index("model")["rank"]
    return [
        {"model": model, "kept": (own == published[model]).sum(), "scenarios": len(own)}
        | {"best": own.min(), "worst": own.max()}
        for model, own in scenarios.groupby("model", sort=False)["rank"]
    ]


def perspectives(study: Study, ranked: Bools) -> dict[str, Any]:
    """Each rubric on just the responses that all of them rated."""
    names = study.benchmark.perspectives
    if len(names) < 2:
        return {}
    scored = study.method.usable(study.everything.take(study.equals(study.everything, "use", "")))
    response = study.frame.groupby(["model", "item", "run", "session"], observed=True).ngroup().to_numpy()
    views = {name: scored.take(study.equals(scored, "perspective", name)) for name in names}
    seen = [np.bincount(response[rows.index], minlength=response.max() + 1) > 0 for rows in views.values()]
    parts = []
    for name, rows in views.items():
        tally = study.method_for(rows).score(rows.take(np.all(seen, axis=0)[response[rows.index]]))
        parts.append(study.estimate(tally, perspective=name, rank=study.rank(study.values(tally), ranked)))
    return stack(parts)


def _modes(study: Study) -> Iterator[tuple[str, dict[str, Bools]]]:
    """The rows of each axis, and of each flag. A declared group takes the place of its members."""
    rows = study.rows
    flagged = [set(filter(None, text.split("|"))) for text in study.names("flags")]
    codes = study.codes("flags", rows.index)
    flags = {
        flag: np.array([flag in own for own in flagged]).take(codes) for flag in sorted(set[str]().union(*flagged))
    }
    if flags:
        flags[UNFLAGGED] = study.equals(rows, "flags", "")
    axes = {axis: rows["axis"] == code for code, axis in enumerate(study.method.axes) if axis}
    for kind, modes in (("axis", axes), ("flag", flags)):
        if len(modes) > 1:
            for group, members in study.benchmark.failure_groups.items():
                if merged := [modes.pop(member) for member in members if member in modes]:
                    modes[group] = np.logical_or.reduce(merged)
            yield kind, modes


def failures(study: Study) -> dict[str, Any]:
    """`gain` is what the score would gain were one mode's verdicts perfect; `share` is its part of all such gains."""
    method, rows, parts = study.method, study.rows, []
    actual, perfect = study.values(study.score), method.extreme(rows, best=True)
    # A Not Relevant rating is no failure, so mending must not bring it into the score.
    counted = method.counted(rows)
    keep = study.entered & ~np.isnan(actual)
    for kind, modes in _modes(study):
        mended = (rows.with_verdicts(np.where(own & counted, perfect, rows["verdict"])) for own in modes.values())
        gains = np.maximum([study.sign * (study.values(method.score(each)) - actual) for each in mended], 0)
        shares = 100 * quotient(gains, np.round(gains.sum(axis=0), 12))
        for mode, gain, share in zip(modes, gains, shares, strict=True):
            names = {"kind": np.full(keep.sum(), kind, object), "mode": np.full(keep.sum(), mode, object)}
            parts.append(names | {"model": study.models[keep], "gain": gain[keep], "share": share[keep]})
    return stack(parts)
