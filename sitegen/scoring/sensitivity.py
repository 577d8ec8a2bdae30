"""The board under other defensible choices, under other rubrics, and with each kind of failure mended."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sitegen.scoring.methods.base import Method
from sitegen.scoring.methods.rows import Bools, Floats, Rows, quotient
from sitegen.scoring.schema import UNFLAGGED
from sitegen.scoring.study import Study, stack


def _scenarios(study: Study, most_raters: int | None) -> Iterator[tuple[str, str, Floats]]:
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
        codes = study.codes(column, rows.index)
        found, counts = dict(study.levels(column, codes)), np.bincount(codes)
        busiest = sorted(found, key=lambda name: -counts[found[name]])[: most_raters if column == "rater" else None]
        names = [name for name in found if name in busiest]
        for name in names if len(names) > 1 else ():
            changed = method.without_axes([name]) if column == "axis" else method
            yield f"without_{column}", name, scores(rows.take(~study.equals(rows, column, name)), changed)
    attempted = study.attempted
    if (missing := np.isnan(attempted["verdict"])).any():
        for subject in ("best", "worst"):
            filled = np.where(missing, method.extreme(attempted, best=subject == "best"), attempted["verdict"])
            yield "missing", subject, scores(method.usable(attempted.with_verdicts(filled)))


def sensitivity(study: Study, ranked: Bools, most_raters: int | None = None) -> dict[str, Any]:
    """A choice that leaves a ranked model without a score ranks nobody, and is left out.

    Of a large pool, only the `most_raters` who rated most are left out in turn.
    """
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
            for kind, subject, values in (_scenarios(study, most_raters) if size > 1 else ())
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
    """The rows of each axis, and of each flag."""
    rows = study.rows
    flagged = [set(filter(None, text.split("|"))) for text in study.names("flags")]
    codes = study.codes("flags", rows.index)
    flags = {
        flag: np.array([flag in own for own in flagged]).take(codes) for flag in sorted(set[str]().union(*flagged))
    }
    if flags:
        flags[UNFLAGGED] = study.equals(rows, "flags", "")
    axes = {axis: rows["axis"] == code for code, axis in enumerate(study.method.axes) if axis}
    return ((kind, modes) for kind, modes in (("axis", axes), ("flag", flags)) if len(modes) > 1)


def _groups(study: Study, modes: dict[str, Bools], *, taking: bool) -> Iterator[tuple[str, list[str], Bools]]:
    """Each declared group, its members and its rows. When `taking`, it takes its members' place in `modes`."""
    for group, declared in study.benchmark.failure_groups.items():
        if members := [member for member in dict.fromkeys(declared) if member in modes]:
            rows = np.logical_or.reduce([modes.pop(member) if taking else modes[member] for member in members])
            modes |= {group: rows} if taking else {}
            yield group, members, rows


def failures(study: Study, *, groups_apart: bool) -> dict[str, Any]:
    """`gain` is what the score would gain were one mode's verdicts perfect; `share` is its part of all such gains.

    A group of modes outweighs a single one by its size alone, so with `groups_apart` it is a kind of its own.
    """
    method, rows, parts = study.method, study.rows, []
    actual, perfect = study.values(study.score), method.extreme(rows, best=True)
    # A Not Relevant rating is no failure, so mending must not bring it into the score.
    counted = method.counted(rows)
    keep = study.entered & ~np.isnan(actual)

    def gain(own: Bools) -> Floats:
        mended = rows.with_verdicts(np.where(own & counted, perfect, rows["verdict"]))
        return np.maximum(study.sign * (study.values(method.score(mended)) - actual), 0)

    def part(kind: str, mode: str, gained: Floats, share: Floats) -> dict[str, Any]:
        names = {"kind": np.full(keep.sum(), kind, object), "mode": np.full(keep.sum(), mode, object)}
        return names | {"model": study.models[keep], "gain": gained[keep], "share": share[keep]}

    for kind, modes in _modes(study):
        groups = list(_groups(study, modes, taking=not groups_apart))
        gains = np.array([gain(own) for own in modes.values()])
        shares = dict(zip(modes, 100 * quotient(gains, np.round(gains.sum(axis=0), 12)), strict=True))
        parts += [part(kind, mode, gained, shares[mode]) for mode, gained in zip(modes, gains, strict=True)]
        for group, members, own in groups if groups_apart else ():
            parts.append(part(f"{kind}_group", group, gain(own), np.sum([shares[m] for m in members], axis=0)))
    return stack(parts)
