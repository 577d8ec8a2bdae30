"""Says whether the models that were just added to a benchmark took the same test, in the same way, as the others.

No kind of caution or warning is listed here, so one that is added elsewhere counts at once.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from sitegen import api
from sitegen.config.benchmark import Benchmark
from sitegen.errors import Problem
from sitegen.record import changes


@dataclass(frozen=True)
class Before:
    """The board as it stood."""

    estimates: pd.DataFrame
    warnings: list[Problem]

    @staticmethod
    def of(folder: Path) -> "Before":
        scores = api.score(folder)
        return Before(scores["estimates"], scores.warnings)


def _settings(config: Benchmark, model: str) -> str:
    own = config.runs[model].settings if model in config.runs else None
    return " ".join((own or config.run.settings or "").split())


def _faults(scores: api.Scores, model: str) -> Iterator[str]:
    cautions, coverage, pairs = scores["cautions"], scores["coverage"], scores["comparisons"]
    yield from (f"it is not ranked: {why}" for why in coverage.loc[coverage["model"] == model, "reason"] if why)
    settings = {_settings(scores.config, other) for other in coverage["model"] if other != model}
    if (stated := _settings(scores.config, model)) and settings and stated not in settings:
        yield f"no other model states its settings, {stated!r}"
    if model in set(scores["lacking"]["model"]):
        yield "it lacks part of the test"
    for row in cautions[cautions["model"].isin([model, ""])].itertuples():
        what = str(row.kind).replace("_", " ") + f" ({str(row.what).replace('_', ' ')})" * bool(row.what)
        yield what if row.model else f"on the whole board, {what}"
    own = pairs[
        (pairs["measure"] == "score") & (pairs["slice"] == "") & pairs[["model", "other"]].eq(model).any(axis=1)
    ]
    yield from (f"it cannot be tested against every other model: {note}" for note in own["note"] if note)


def _names(problem: Problem, model: str) -> bool:
    return bool(re.search(rf"(?<![\w./-]){re.escape(model)}(?![\w/-]|\.\w)", problem.cause))


def said(folder: Path, added: dict[str, list[str]], before: Before) -> list[str]:
    """`added` has, for each model, what reading its files showed."""
    scores, lines, known = api.score(folder), [], {problem.cause for problem in before.warnings}
    if not scores.config.method.recomputed:
        return ["Reported figures cannot show whether a model is like for like."]
    for model in added:
        others = [other for other in added if other != model]
        warnings = added[model] + [
            problem.cause
            for problem in scores.warnings
            if _names(problem, model) or not (problem.cause in known or any(_names(problem, o) for o in others))
        ]
        if faults := list(dict.fromkeys(_faults(scores, model))):
            lines.append(f"{model} is NOT like for like; {'; '.join(faults)}.")
        elif warnings:
            lines.append(f"{model} may NOT be like for like:")
        else:
            lines.append(f"{model} is like for like, as far as the files and benchmark.yml say.")
        lines += dict.fromkeys(f"  {cause}" for cause in warnings)
    moved = changes.moved(before.estimates, scores["estimates"], str)["model"].unique()
    if others := [model for model in moved if model not in added]:
        lines.append(f"These files also changed figures of {', '.join(others)}.")
    unranked = scores["coverage"].query("reason != ''").drop_duplicates("model").itertuples()
    return lines + [f"{row.model} is not ranked: {row.reason}." for row in unranked if row.model not in added]
