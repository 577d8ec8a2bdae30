"""How well audits and waves hold: `python -m bench.simulate_trust audits|waves|mentalalign [REPEATS]`.

The first two are synthetic. The third needs the ratings of results/mentalalign, which `sitegen fetch` gets.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

from bench.simulate import CASES, JUDGMENTS, LEAST_COVERAGE, MOST_FALSE, Case, cell, named, truth
from sitegen.config import benchmark, models, publication
from sitegen.config.benchmark import Benchmark
from sitegen.errors import Problems
from sitegen.readers import load
from sitegen.readers.judgments import arrange
from sitegen.scoring.jackknife import LEVEL, holm
from sitegen.scoring.tables import Tables

Floats = NDArray[np.float64]
MODELS_PER_FRAME, MODELS_PER_BOARD = 100, 5
CLUSTERS, AUDITED, WAVES = 300, (10, 30, 100), (10, 30, 100)
CHOSEN = [case for case in CASES if max(case.multiples) == 1 and case.data in ("mid-range", "skewed")]
CHOSEN = [case for case in CHOSEN if case.name in ("rubric", "mindeval2", "vera-mh", "scale")]
# From the quality that people see to the one that the judge sees.
JUDGES: dict[str, Callable[[Generator, Floats], Floats]] = {
    "good": lambda rng, quality: quality + rng.normal(0, 0.3, len(quality)),
    "lenient": lambda rng, quality: quality + rng.normal(0.5, 0.3, len(quality)),
    "blind to the worst": lambda rng, quality: np.where(quality < -1.5, 0, quality),
    "useless": lambda rng, quality: rng.normal(0.5, 1, len(quality)),
}


def settings(case: Case) -> Benchmark:
    given = {"schema": 1, "title": "Synthetic", "version": "1", "sources": ["none"], "method": case.method}
    return Benchmark.model_validate(given)


def rows(case: Case, quality: Floats, clusters: int, **constants: str) -> pd.DataFrame:
    model, cluster = np.divmod(np.arange(len(quality)) // JUDGMENTS, clusters)
    columns: dict[str, Any] = {"model": named(model), "cluster": named(cluster), "item": named(cluster)}
    return pd.DataFrame(columns | case.rate(quality, np.arange(len(quality)) % JUDGMENTS) | constants)


def lasting(rng: Generator, clusters: int) -> Floats:
    """The half of each judgment's quality that is its cluster's and its model's."""
    return np.repeat(rng.normal(0, 0.5**0.5, MODELS_PER_FRAME * clusters), JUDGMENTS)


def fresh(rng: Generator, base: Floats) -> Floats:
    return base + rng.normal(0, 0.5**0.5, len(base))


def holds(table: pd.DataFrame, true: Any) -> "pd.Series[float]":
    return 100.0 * ((table["low"] <= true) & (true <= table["high"]))


def audited(rng: Generator, case: Case, judge: str, size: int, true: float) -> pd.DataFrame:
    """Each model is a study of its own. Clusters are drawn alike, so the first few are a random sample."""
    quality, config = fresh(rng, lasting(rng, CLUSTERS)), settings(case)
    people = rows(case, quality, CLUSTERS, use="audit")
    frame = pd.concat(
        [rows(case, JUDGES[judge](rng, quality), CLUSTERS, use=""), people[people["cluster"].cat.codes < size]]
    )
    tables = Tables(arrange(frame, config), config, {})
    judged = tables.overall().query("measure == 'score'").reset_index()
    return pd.DataFrame({"corrected": holds(tables["calibrated"], true), "judged": holds(judged, true)})


def audits(rng: Generator, repeats: int) -> Iterator[str]:
    yield f"| Method | Judge | The judge's own | {' | '.join(f'{size} audited' for size in AUDITED)} |"
    yield "|---" * (3 + len(AUDITED)) + "|"
    for case in CHOSEN:
        true = truth(rng, case)["score"]
        for judge in JUDGES:
            frames = range(max(repeats // MODELS_PER_FRAME, 1))
            found = [pd.concat(audited(rng, case, judge, size, true) for _ in frames) for size in AUDITED]
            cells = (cell(own["corrected"], miss=own["corrected"].mean() < LEAST_COVERAGE) for own in found)
            yield f"| `{case.name}` | {judge} | {pd.concat(found)['judged'].mean():.1f} | {' | '.join(cells)} |"


def false_changes(rng: Generator, case: Case, clusters: int) -> "pd.Series[float]":
    """No model changes. Many boards share one pair of waves, so Holm's adjustment is made again for each."""
    base, config = lasting(rng, clusters), settings(case)
    earlier, later = (arrange(rows(case, fresh(rng, base), clusters), config) for _ in range(2))
    table = Tables(later, config, {}, before=("earlier", Tables(earlier, config, {})))["changes"]
    assert table["p"].notna().all()
    return pd.Series([100.0 * (holm(p) < LEVEL).any() for p in table["p"].to_numpy().reshape(-1, MODELS_PER_BOARD)])


def waves(rng: Generator, repeats: int) -> Iterator[str]:
    yield f"| Method | {' | '.join(f'{size} clusters' for size in WAVES)} |"
    yield "|---" * (1 + len(WAVES)) + "|"
    frames = range(max(repeats * MODELS_PER_BOARD // MODELS_PER_FRAME, 1))
    for case in CHOSEN:
        found = [pd.concat(false_changes(rng, case, size) for _ in frames) for size in WAVES]
        yield f"| `{case.name}` | {' | '.join(cell(own, miss=own.mean() > MOST_FALSE) for own in found)} |"


def mentalalign(rng: Generator, repeats: int) -> Iterator[str]:
    """People rated everything. Each judge is made the scorer, and the people's ratings of 50 messages its audit."""
    folder = Path(__file__).parent.parent / "results" / "mentalalign"
    registry = models.load(folder.parent)
    config = publication.with_ids(benchmark.load(folder, folder.name), registry)
    frame = load.load(folder, folder.name, config, registry, Problems()).frame
    whole = Tables(frame, config, {})
    true, ranked = whole.overall().set_index("model")["value"], whole["ranks"].dropna()["model"].tolist()
    people = frame[frame["use"] == ""].assign(use="audit")
    yield "| Judge | Its own | Corrected, all models | Corrected, ranked models | Mean error, judged | Corrected |"
    yield "|---" * 6 + "|"
    for judge in config.judges or ():
        judged, found = frame[frame["rater"] == judge].assign(use=""), []
        own = Tables(arrange(judged, config), config, {}).overall().set_index("model").loc[true.index]
        for _ in range(repeats):
            sample = people[people["item"].isin(rng.choice(people["item"].unique().tolist(), 50, replace=False))]
            found.append(
                Tables(arrange(pd.concat([judged, sample]), config), config, {})["calibrated"].set_index("model")
            )
        held = pd.DataFrame([holds(table.loc[true.index], true) for table in found])
        shares = (own.mean(axis=1) for own in (held, held[ranked]))
        cells = " | ".join(cell(share, miss=share.mean() < LEAST_COVERAGE) for share in shares)
        errors = (own["value"] - true).abs().mean(), np.mean([(table["value"] - true).abs().mean() for table in found])
        yield f"| `{judge}` | {holds(own, true).mean():.1f} | {cells} | {errors[0]:.2f} | {errors[1]:.2f} |"


if __name__ == "__main__":
    part = {"audits": audits, "waves": waves, "mentalalign": mentalalign}[sys.argv[1]]
    for line in part(default_rng(2026), int(sys.argv[2]) if len(sys.argv) > 2 else 1000):
        print(line, flush=True)
