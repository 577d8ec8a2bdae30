"""The board under other defensible choices, and under other rubrics."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sitegen.scoring.methods.base import Method
from sitegen.scoring.methods.rows import Bools, Floats, Rows
from sitegen.scoring.study import Study, stack

# Of a large pool, only the raters who rated most are left out in turn.
MOST_RATERS = 20


def _scenarios(study: Study) -> Iterator[tuple[str, str, Floats]]:
    method = study.method
    rows = study.rows

    def scores(rows: Rows, method: Method = method) -> Floats:
        return study.values(method.score(rows))

    for kind, subject, other in method.alternatives():
        yield kind, subject, scores(rows, other)
    if study.benchmark.method.weights_by_level:
        yield "unweighted", "", scores(rows.unweighted())
    levels = [study.values(study.score_in(scope)) for scope in study.cuts(["risk"]) if scope.slice]
    if len(levels) > 1:
        yield "equal_levels", "", np.mean(levels, axis=0)
    for column in ("axis", "rater", "simulator"):
        codes = study.codes(column, rows.index)
        found = dict(study.levels(column, codes))
        if len(found) < 2:
            continue
        counts = np.bincount(codes)
        busiest = sorted(found, key=lambda name: -counts[found[name]])
        if column == "rater" and study.rules >= 2:
            busiest = busiest[:MOST_RATERS]
        for name in (name for name in found if name in busiest):
            changed = method.without_axes([name]) if column == "axis" else method
            yield f"without_{column}", name, scores(rows.take(~study.equals(rows, column, name)), changed)
    attempted = study.attempted
    missing = np.isnan(attempted["verdict"])
    if missing.any():
        for subject in ("best", "worst"):
            filled = np.where(missing, method.extreme(attempted, best=subject == "best"), attempted["verdict"])
            yield "missing", subject, scores(method.usable(attempted.with_verdicts(filled)))


def sensitivity(study: Study, ranked: Bools) -> dict[str, Any]:
    """A choice that leaves a ranked model without a score ranks nobody, and is left out."""
    size = ranked.sum()
    if size < 2:
        return {}
    return stack(
        [
            {
                "change": np.full(size, kind, object),
                "of": np.full(size, subject, object),
                "model": study.models[ranked],
                "value": study.method.score_measure.shown(values)[ranked],
                "rank": study.rank(values, ranked)[ranked],
            }
            for kind, subject, values in _scenarios(study)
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
