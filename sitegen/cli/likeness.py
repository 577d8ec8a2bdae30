"""Says whether the models that were just added to a benchmark took the same test, in the same way, as the others.

No kind of caution or warning is listed here, so one that is added elsewhere counts at once.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sitegen.config import benchmark, models, publication
from sitegen.config.benchmark import Benchmark
from sitegen.errors import Problem, Problems, listed
from sitegen.readers.load import load
from sitegen.record import changes
from sitegen.scoring.tables import Tables


@dataclass(frozen=True)
class ScoredBoard:
    """A board's tables, whatever would still stop its build."""

    tables: Tables
    warnings: list[Problem]

    @staticmethod
    def of(folder: Path) -> "ScoredBoard":
        known = models.load(folder.parent)
        config = publication.with_ids(benchmark.load(folder, folder.as_posix()), known)
        problems = Problems()
        loaded = load(folder, folder.as_posix(), config, known, problems)
        tables = Tables(loaded.frame, config, known.makers)
        return ScoredBoard(tables, [*problems.found, *tables.warnings(loaded.headlines, benchmark.FILE)])


def _settings(config: Benchmark, model: str) -> str:
    own = config.runs[model].settings if model in config.runs else None
    return " ".join((own or config.run.settings or "").split())


def _faults(tables: Tables, model: str) -> Iterator[str]:
    coverage = tables["coverage"]
    for reason in filter(None, coverage.loc[coverage["model"] == model, "reason"]):
        yield f"it is not ranked: {reason}"
    stated = _settings(tables.benchmark, model)
    usual = {_settings(tables.benchmark, other) for other in coverage["model"] if other != model}
    if stated and usual and stated not in usual:
        yield f"no other model states its settings, {stated!r}"
    if model in set(tables["lacking"]["model"]):
        yield "it lacks part of the test"
    cautions = tables["cautions"]
    for row in cautions[cautions["model"].isin([model, ""])].itertuples():
        what = (f"{row.kind!s} ({row.what!s})" if row.what else str(row.kind)).replace("_", " ")
        yield what if row.model else f"on the whole board, {what}"
    pairs = tables["comparisons"].query("measure == 'score' and slice == ''")
    for note in filter(None, pairs.loc[(pairs["model"] == model) | (pairs["other"] == model), "note"]):
        yield f"it cannot be tested against every other model: {note}"


def _names(problem: Problem, model: str) -> bool:
    return bool(re.search(rf"(?<![\w./-]){re.escape(model)}(?![\w/-]|\.\w)", problem.cause))


def lines(before: ScoredBoard, after: ScoredBoard, added: dict[str, list[str]], said: str) -> list[str]:
    """`added` has, for each model, what reading its files showed. What was `said` already is not repeated."""
    if not after.tables.benchmark.method.recomputed:
        return ["Reported figures cannot show whether a model is like for like."]
    found = []
    familiar = {problem.cause for problem in before.warnings}
    for model, remarks in added.items():
        warnings = list(remarks)
        for problem in after.warnings:
            of_another = any(_names(problem, other) for other in added if other != model)
            if _names(problem, model) or not (problem.cause in familiar or of_another):
                warnings.append(problem.cause)
        faults = list(dict.fromkeys(_faults(after.tables, model)))
        if faults:
            found.append(f"{model} is NOT like for like; {'; '.join(faults)}.")
        elif warnings:
            found.append(f"{model} may NOT be like for like, for the reasons given here.")
        else:
            found.append(f"{model} is like for like, as far as the files and benchmark.yml say.")
        found += dict.fromkeys(f"  {cause}" for cause in warnings if cause not in said)
    moved = changes.moved(before.tables["estimates"], after.tables["estimates"], str)["model"].unique()
    others = [model for model in moved if model not in added]
    if others:
        found.append(f"These files also changed figures of {listed(others)}.")
    unranked = after.tables["coverage"].query("reason != ''").drop_duplicates("model").itertuples()
    return found + [f"{row.model!s} is not ranked: {row.reason!s}." for row in unranked if row.model not in added]
