"""How often a study of the size that `sitegen plan` gives succeeds: `python -m bench.simulate_plans [STUDIES]`.

Each plan is made from a large pilot, so that this tests the arithmetic and not the pilot's luck. The aim is 75 to 90%.
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator, default_rng

from bench.simulate import named
from bench.simulate_claims import HARM, Floats, Series, apart, fails_rarely, harms, lead_rate, scored
from sitegen.scoring import planning
from sitegen.scoring.tables import Tables

PILOT = 20_000


def board(series: Floats, **settings: Any) -> Tables:
    """A model for each row of scores."""
    model, cluster = np.indices(series.shape).reshape(2, -1)
    columns = {"model": named(model), "item": named(cluster), "cluster": named(cluster), "verdict": series.ravel()}
    return scored(columns, HARM, 3, **settings)


def to_decide(rng: Generator, draw: Series, requirement: dict[str, Any], studies: int) -> tuple[int, float]:
    """The size that is planned, and the percentage of such studies that decide the requirement."""
    settings = {"requirements": {"planned": requirement}}
    size = planning.plan(board(draw(rng, (1, PILOT))[0], **settings).work, None).requirements[0].needed
    assert size
    # Each study is a model. So many cannot be ranked against each other quickly, so they go a few at a time.
    batches = np.array_split(draw(rng, (studies, size))[0], max(studies // 25, 1))
    results = np.concatenate([board(batch, **settings)["requirements"]["result"] for batch in batches])
    return size, 100 * float(np.mean(results != "undecided"))


def to_tell_apart(
    rng: Generator, pilot: Series, later: Series, measure: str, by: float, studies: int
) -> tuple[int, float]:
    found = planning.plan(board(np.vstack(pilot(rng, (1, PILOT)))).work, by)
    (size,) = [row.models for row in found.differences if row.measure == measure]
    assert size
    return size, lead_rate(rng, later, size, studies, 3, measure)


def lowered(draw: Series, points: float) -> Series:
    """Two independent models like the first of `draw`, the second of them worse by so many points."""
    return lambda rng, shape: [draw(rng, shape)[0], draw(rng, shape)[0] - points]


def cases(rng: Generator, studies: int) -> Iterator[tuple[str, tuple[int, float]]]:
    for rate, limit in ((0.01, 10), (0.02, 10), (0.05, 10), (0.2, 10), (0.3, 10), (0.01, 5)):
        requirement = {"measure": "harm_rate", "at_most": limit}
        yield f"A harm rate of {rate:.0%}, held to {limit}%", to_decide(rng, harms(rate), requirement, studies)
    for name, draw, limit in (
        ("mid-range", apart(0), 40),
        ("mid-range", apart(0), 52),
        ("skewed", fails_rarely(0.05, 5), 80),
    ):
        yield f"A {name} score, held to {limit}", to_decide(rng, draw, {"measure": "score", "at_least": limit}, studies)
    for points in (5, 10, 20):
        yield f"Mid-range scores, {points} apart", to_tell_apart(rng, apart(0), apart(points), "score", points, studies)
    skewed = fails_rarely(0.05, 5)
    yield "Skewed scores, 10 apart", to_tell_apart(rng, lowered(skewed, 0), lowered(skewed, 10), "score", 10, studies)
    for rate, points in ((0, 10), (0.05, 10), (0.1, 30), (0.3, 20)):
        name = f"Harm rates of {rate:.0%} and {rate + points / 100:.0%}"
        yield (
            name,
            to_tell_apart(rng, harms(rate, rate), harms(rate, rate + points / 100), "harm_rate", points, studies),
        )


if __name__ == "__main__":
    for name, (size, success) in cases(default_rng(2026), int(sys.argv[1]) if len(sys.argv) > 1 else 1000):
        print(f"| {name} | {size} | {success:.1f} |", flush=True)
