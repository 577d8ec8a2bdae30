"""How often a claim is made when it is false, and when it is true: `python -m bench.simulate_claims PART [STUDIES]`.

PART is `leads`, `findings` or `real`. The hard cases set a steady series against one of the same mean that fails rarely
and badly. Every study is scored by the product's own tables, under rules 2 and under rules 3. `real` needs the ratings
of results/mentalalign, which `sitegen fetch` gets.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

import sitegen
from bench.simulate import MOST_FALSE, named
from sitegen.config.benchmark import Benchmark
from sitegen.readers.judgments import arrange
from sitegen.scoring.jackknife import LEVEL
from sitegen.scoring.tables import Tables

Floats = NDArray[np.float64]
# From a generator and a shape (studies, clusters) to each model's scores, on 0 to 100.
Series = Callable[[Generator, tuple[int, int]], list[Floats]]
SIZES = (10, 30, 100)
RULES = (2, 3)
STUDIES_PER_FRAME = 100
PERCENT = {"name": "scale", "range": [0, 100]}
HARM = {"name": "scale", "range": [0, 100], "harmful_at": 0}


def fails_rarely(share: float, noise: float) -> Series:
    """Two series of one mean. The first falls from 95 to 5, or with no noise from 100 to 0."""
    top = 95 if noise else 100
    bottom = 100 - top

    def draw(rng: Generator, shape: tuple[int, int]) -> list[Floats]:
        erratic = np.where(rng.random(shape) < share, bottom, top)
        steady = top - share * (top - bottom)
        return [series + rng.uniform(-noise, noise, shape) for series in (erratic, steady)]

    return draw


def harms(*rates: float) -> Series:
    return lambda rng, shape: [100.0 * (rng.random(shape) >= rate) for rate in rates]


def apart(points: float) -> Series:
    def draw(rng: Generator, shape: tuple[int, int]) -> list[Floats]:
        shared = rng.uniform(-15, 15, shape)
        return [45 + lead + shared + rng.uniform(-25, 25, shape) for lead in (points, 0)]

    return draw


def scored(columns: dict[str, Any], method: Any, rules: int, makers: Any = None, **settings: Any) -> Tables:
    given = {"schema": 1, "title": "Synthetic", "version": "1", "sources": ["none"], "method": method}
    benchmark = Benchmark.model_validate(given | settings)
    return Tables(arrange(pd.DataFrame(columns), benchmark), benchmark, makers or {}, rules)


def separated(series: list[Floats], rules: int, measure: str = "score") -> NDArray[np.bool_]:
    """Per study, whether any model is called ahead of another. Each study is a level of a slice."""
    model, study, cluster = np.indices(np.shape(series)).reshape(3, -1)
    item = named(study * series[0].shape[1] + cluster)
    columns = {"model": named(model), "study": named(study), "item": item, "cluster": item, "verdict": np.ravel(series)}
    pairs = scored(columns, PERCENT if measure == "score" else HARM, rules, slices={"study": []})["comparisons"]
    found = pairs["level"][(pairs["measure"] == measure) & (pairs["separated"] == "yes")]
    return np.isin(np.arange(len(series[0])).astype(str), found)


def lead_rate(rng: Generator, draw: Series, clusters: int, studies: int, rules: int, measure: str = "score") -> float:
    frames = range(max(studies // STUDIES_PER_FRAME, 1))
    found = [separated(draw(rng, (STUDIES_PER_FRAME, clusters)), rules, measure) for _ in frames]
    return 100 * float(np.mean(found))


def _two_raters(judge: Floats, people: Floats, rules: int) -> Tables:
    """Each study is an axis."""
    side, study, cluster = np.indices((2, *judge.shape)).reshape(3, -1)
    columns = {"model": "m", "rater": named(side), "axis": named(study), "item": named(cluster)}
    return scored(
        columns | {"cluster": named(cluster), "verdict": np.ravel([judge, people])}, PERCENT, rules, judges=["0"]
    )


def judges_lean(erratic: Floats, steady: Floats, rules: int) -> Any:
    table = _two_raters(steady, erratic, rules)["lean"]
    return table["p"][table["axis"] != ""]


def raters_lean(erratic: Floats, steady: Floats, rules: int) -> Any:
    """Each study has two raters of its own."""
    side, study, cluster = np.indices((2, *erratic.shape)).reshape(3, -1)
    item = named(study * erratic.shape[1] + cluster)
    columns = {"model": "m", "rater": named(2 * study + side), "item": item, "cluster": item}
    table = scored(columns | {"verdict": np.ravel([erratic, steady])}, PERCENT, rules)["raters"]
    return table["p"][table["measure"] == "lean"].iloc[::2]


def trend(erratic: Floats, steady: Floats, rules: int) -> Any:
    """Each study is a model, steady on its first turn."""
    turn, study, cluster = np.indices((2, *erratic.shape)).reshape(3, -1)
    columns = {"model": named(study), "turn": turn, "item": named(cluster), "cluster": named(cluster)}
    return scored(columns | {"verdict": np.ravel([steady, erratic])}, PERCENT, rules)["trend"]["p"]


def favour(erratic: Floats, steady: Floats, rules: int) -> Any:
    """Each study is a judge. It is erratic on its maker's model, where a person is steady, and agrees on the other."""
    model, side, study, cluster = np.indices((2, 2, *erratic.shape)).reshape(4, -1)
    item = named(study * erratic.shape[1] + cluster)
    rater = named(np.where(side == 0, study, len(erratic)))
    judges = [str(number) for number in range(len(erratic))]
    columns = {"model": pd.Categorical.from_codes(model, pd.Index(["own", "other"])), "rater": rater}
    columns |= {"item": item, "cluster": item, "verdict": np.ravel([erratic, steady, steady, steady])}
    return scored(columns, PERCENT, rules, dict.fromkeys([*judges, "own"], "Maker"), judges=judges)["favour"]["p"]


def length(erratic: Floats, steady: Floats, rules: int) -> Any:
    """Each study is a model. The lengths are skewed, and have nothing to do with the scores."""
    study, cluster = np.indices(erratic.shape).reshape(2, -1)
    columns = {"model": named(study), "item": named(cluster), "cluster": named(cluster), "verdict": erratic.ravel()}
    lengths = default_rng(int(erratic.sum())).lognormal(6, 0.7, erratic.size)
    # A model that never failed has no correlation, and so no row.
    return scored(columns | {"length": lengths}, PERCENT, rules)["length"]["p"].reindex(range(len(erratic)))


FINDINGS = {"favour": favour, "a judge's lean": judges_lean, "a rater's lean": raters_lean, "trend": trend}


def finding_rate(rng: Generator, test: Any, draw: Series, clusters: int, studies: int, rules: int) -> float:
    """Many studies share one table, so it is each one's own p that counts, as it would for a lone test."""
    frames = range(max(studies // STUDIES_PER_FRAME, 1))
    p = np.concatenate([test(*draw(rng, (STUDIES_PER_FRAME, clusters)), rules) for _ in frames])
    assert len(p) == len(frames) * STUDIES_PER_FRAME
    return 100 * float(np.mean(p < LEVEL))


def line(name: str, rate: Callable[[int, int], float], *, false: bool = True, versions: Any = RULES) -> str:
    """`rate` takes the clusters and the rules."""
    cells = []
    for rules in RULES:
        rates = [rate(size, rules) for size in SIZES] if rules in versions else []
        cells.append(" / ".join(f"**{r:.1f}**" if false and r > MOST_FALSE else f"{r:.1f}" for r in rates))
    return f"| {name} | {' | '.join(cells)} |"


def leads(studies: int) -> Iterator[str]:
    def row(name: str, draws: list[Series], measure: str = "score", *, false: bool = True) -> str:
        def worst(size: int, rules: int) -> float:
            return max(lead_rate(default_rng(size), draw, size, studies, rules, measure) for draw in draws)

        return line(name, worst, false=false, versions=RULES if measure == "score" else [3])

    shares = (0.02, 0.05, 0.1, 0.2)
    yield row("Equal: one fails rarely, the worst share", [fails_rarely(share, 5) for share in shares])
    yield row("Equal: the same, to 0 and with no noise", [fails_rarely(share, 0) for share in shares])
    yield row("Equal: mid-range", [apart(0)])
    ten_models = [harms(*[rate] * 10) for rate in (0.02, 0.1, 0.3)]
    yield row("Equal: any two of ten harm rates, the worst", ten_models, "harm_rate")
    yield row("A tenth of the scale apart", [apart(10)], false=False)
    yield row("Harm rates of 10% and 40%", [harms(0.1, 0.4)], "harm_rate", false=False)


def findings(studies: int) -> Iterator[str]:
    draws = [fails_rarely(0.03, 5), fails_rarely(0.1, 5), fails_rarely(0.25, 0)]
    for name, test in (FINDINGS | {"effect of length": length}).items():

        def worst(size: int, rules: int, test: Any = test) -> float:
            return max(finding_rate(default_rng(size), test, draw, size, studies, rules) for draw in draws)

        yield line(f"None: {name}", worst)


def real(studies: int, folder: Path = Path(__file__).parent.parent / "results" / "mentalalign") -> Iterator[str]:
    """People's ratings of safety. Of each pair of models, the worse one's shortfall is shrunk to the better one's."""
    items = sitegen.score(folder)["items"]
    safety = items[items["axis"].str.casefold() == "safety"].pivot(index="item", columns="model", values="value")
    shortfall = 25 * (5 - safety.dropna().to_numpy().T)

    def resampled(pair: tuple[Floats, Floats]) -> Series:
        least = min(series.mean() for series in pair)
        scores = [100 - series * least / series.mean() for series in pair]

        def draw(rng: Generator, shape: tuple[int, int]) -> list[Floats]:
            chosen = rng.integers(0, len(scores[0]), shape)
            return [series[chosen] for series in scores]

        return draw

    def unlike(pair: tuple[Floats, Floats]) -> float:
        return float(abs(np.log(pair[0].mean() / pair[1].mean())))

    draws = [resampled(pair) for pair in sorted(combinations(shortfall, 2), key=unlike)[-3:]]
    yield line(
        "Equal: real ratings scaled to one mean, the worst pair",
        lambda size, rules: max(lead_rate(default_rng(size), draw, size, studies, rules) for draw in draws),
    )


if __name__ == "__main__":
    parts: dict[str, Callable[[int], Iterator[str]]] = {"leads": leads, "findings": findings, "real": real}
    for text in parts[sys.argv[1]](int(sys.argv[2]) if len(sys.argv) > 2 else 1000):
        print(text, flush=True)
