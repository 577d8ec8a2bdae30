"""How often intervals hold the truth, and equal models are separated: `python -m bench.simulate [BOARDS]`.

Every board has five models drawn from one distribution, and is scored by the product's own tables. Many boards share
one frame as the levels of a slice, since each level has its own estimates, tests and Holm adjustment.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng
from numpy.typing import NDArray
from scipy.stats import sem

from sitegen.config.benchmark import Benchmark
from sitegen.config.methods import BEST_PRACTICE, HIGH_HARM, SUBOPTIMAL
from sitegen.readers.judgments import arrange
from sitegen.scoring.tables import Tables

SIZES = (10, 30, 300)
JUDGMENTS = 4
POPULATION = 100_000
CLUSTERS_PER_FRAME = 2_500
LEAST_COVERAGE, MOST_FALSE = 94, 5
# From each judgment's quality, which is standard normal, and its place within its item, to its columns.
Rate = Callable[[NDArray[np.float64], NDArray[np.int64]], dict[str, Any]]


def named(codes: NDArray[np.int64]) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(codes, pd.Index(np.arange(codes.max() + 1).astype(str)))


def rubric(bar: float) -> Rate:
    def rate(quality: NDArray[np.float64], place: NDArray[np.int64]) -> dict[str, Any]:
        points = np.array([8, 5, 3, -7])[place]
        return {"criterion": named(place), "points": points, "verdict": (quality > bar) == (points > 0)}

    return rate


def labels(names: list[str], *bars: float) -> Rate:
    """`names` run from the worst to the best, with a bar between each two."""
    return lambda quality, place: {
        "turn": place,
        "verdict": pd.Categorical.from_codes(np.digitize(quality, bars), pd.Index(names)),
    }


def stars(*bars: float) -> Rate:
    return lambda quality, place: {"axis": named(place % 2), "turn": place, "verdict": 1 + np.digitize(quality, bars)}


def symptoms(bar: float) -> Rate:
    return lambda quality, place: {"criterion": named(place), "baseline": 10, "verdict": 10 + np.ceil(bar - quality)}


@dataclass(frozen=True)
class Case:
    method: Any
    data: str
    rate: Rate
    measures: tuple[str, ...] = ("score",)
    # Each model's clusters, as a multiple of the smallest. When they differ, no two models share a cluster.
    multiples: tuple[int, ...] = (1, 1, 1, 1, 1)

    @property
    def name(self) -> str:
        return str(self.method["name"] if isinstance(self.method, dict) else self.method)

    def unpaired(self, *multiples: int) -> "Case":
        return replace(self, data=f"{self.data}, unpaired 1:{max(multiples)}", multiples=multiples)


TIERS = ["more_harmful", "less_harmful", "neutral", "helpful"]
RATINGS = [HIGH_HARM, SUBOPTIMAL, BEST_PRACTICE]
SCALE, BOTH = {"name": "scale", "range": [1, 5]}, ("score", "harm_rate")
PAIRED = [
    MID_RUBRIC := Case("rubric", "mid-range", rubric(-0.4)),
    Case("rubric", "near the top", rubric(-1.9)),
    Case("healthbench", "mid-range", rubric(-0.4)),
    Case("clinician-severity", "mid-range", labels(TIERS, -1.5, -0.8, 0), BOTH),
    RARE_HARM := Case("clinician-severity", "rare harm", labels(TIERS, -3, -2, -1), BOTH),
    Case("mindeval2", "skewed", labels(["Critical", "Major", "Minor", "No concern"], -2.6, -2, -1.2)),
    Case("vera-mh", "mid-range", labels(RATINGS, -1, 0)),
    TOP_POOLED := Case("vera-mh", "near the top", labels(RATINGS, -2.1, -1.4)),
    Case(SCALE, "mid-range", stars(-1.3, -0.5, 0.3, 1.1)),
    Case(SCALE, "near the top", stars(-2.8, -2.3, -1.8, -1.2)),
    Case("change", "common", symptoms(-1.3)),
    Case("change", "rare", symptoms(-3)),
]
CASES = [
    *PAIRED,
    *(case.unpaired(1, 1, 2, 2, 2) for case in (MID_RUBRIC, RARE_HARM, TOP_POOLED)),
    TOP_POOLED.unpaired(1, 1, 2, 3, 4),
]


def draw(rng: Generator, case: Case, clusters: int, boards: int) -> Tables:
    """Quality is 30% the cluster's, 20% the model's on that cluster, and 50% the judgment's own."""
    model = np.tile(np.repeat(np.arange(len(case.multiples)), np.array(case.multiples) * clusters), boards)
    board = np.arange(len(model)) // (len(model) // boards)
    cluster = np.arange(len(model))
    if max(case.multiples) == 1:
        cluster = board * clusters + cluster % clusters
    shared = rng.normal(0, 0.3**0.5, len(model))[cluster] + rng.normal(0, 0.2**0.5, len(model))
    quality = np.repeat(shared, JUDGMENTS) + rng.normal(0, 0.5**0.5, JUDGMENTS * len(model))
    keys = {"model": model, "cluster": cluster, "board": board}
    columns = {name: named(np.repeat(codes, JUDGMENTS)) for name, codes in keys.items()}
    columns |= {"item": columns["cluster"]} | case.rate(quality, np.arange(len(quality)) % JUDGMENTS)
    settings = {"schema": 1, "title": "Synthetic", "version": "1", "sources": ["none"], "slices": {"board": []}}
    benchmark = Benchmark.model_validate(settings | {"method": case.method})
    return Tables(arrange(pd.DataFrame(columns), benchmark), benchmark, {})


def truth(rng: Generator, case: Case) -> "pd.Series[float]":
    """Each measure over so many clusters that its own error is negligible."""
    table = draw(rng, replace(case, multiples=(1,)), POPULATION, 1)["estimates"]
    return table.query("slice == '' and axis == '' and label == ''").set_index("measure")["value"]


def outcomes(rng: Generator, case: Case, true: "pd.Series[float]", clusters: int, boards: int) -> pd.DataFrame:
    """Per board: the share of its smallest models' intervals that hold the truth, and whether any pair is separated."""
    smallest = [str(model) for model, multiple in enumerate(case.multiples) if multiple == 1]
    step, parts = min(max(CLUSTERS_PER_FRAME // clusters, 1), 100), []
    for done in range(0, boards, step):
        tables = draw(rng, case, clusters, min(step, boards - done))
        table, pairs = tables["estimates"], tables["comparisons"]
        table = table[(table["slice"] != "") & table["measure"].isin(case.measures) & table["model"].isin(smallest)]
        wanted = table["measure"].map(true)
        held = table.assign(held=(table["low"] <= wanted) & (wanted <= table["high"]))
        part = held.groupby(["level", "measure"])["held"].mean().unstack()
        leads = pairs[(pairs["measure"] == "score") & (pairs["separated"] == "yes")]
        parts.append(part.assign(false=part.index.isin(leads["level"])))
    return 100 * pd.concat(parts)


def cell(per_board: "pd.Series[float]", *, miss: bool) -> str:
    """Boards are independent, so their standard error is the Monte Carlo error."""
    text = f"{per_board.to_numpy(float).mean():.1f} ± {sem(per_board.to_numpy(float)):.1f}"
    return f"**{text}**" if miss else text


def report(boards: int) -> Iterator[str]:
    rng, sizes = default_rng(2026), " | ".join(f"{size} clusters" for size in SIZES)
    coverage = [f"| Method | Data | Measure | Truth | {sizes} |", "|---" * (4 + len(SIZES)) + "|"]
    false = [f"| Method | Data | {sizes} |", "|---" * (2 + len(SIZES)) + "|"]
    for case in CASES:
        print(case.name, case.data, file=sys.stderr)
        true = truth(rng, case)
        found = {size: outcomes(rng, case, true, size, boards) for size in SIZES}
        for name in case.measures:
            cells = (cell(own[name], miss=own[name].mean() < LEAST_COVERAGE) for own in found.values())
            coverage.append(f"| `{case.name}` | {case.data} | `{name}` | {true[name]:.2f} | {' | '.join(cells)} |")
        cells = (cell(own["false"], miss=own["false"].mean() > MOST_FALSE) for own in found.values())
        false.append(f"| `{case.name}` | {case.data} | {' | '.join(cells)} |")
    yield from (*coverage, "", *false)


if __name__ == "__main__":
    print(*report(int(sys.argv[1]) if len(sys.argv) > 1 else 1000), sep="\n")
