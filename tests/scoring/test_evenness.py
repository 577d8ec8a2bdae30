"""A model that gains by what was left out or repeated stays ranked, and is marked."""

import numpy as np
import pandas as pd
import pytest

from sitegen.scoring.tables import Tables
from tests.scoring.boards import PERCENT, board

GOOD, BAD = "Best Practice", "High Potential for Harm"
# Of 20 conversations with 5 turns, every second has harm at turn 2.
ROWS = pd.DataFrame(
    {"model": model, "item": f"i{item}", "turn": 2 * turn, "run": "1", "rater": "jk"[item // 10]}
    | {"verdict": BAD if item % 2 and turn == 2 else GOOD}
    for model in "ABC"
    for item in range(20)
    for turn in range(1, 6)
)
OTHERS, OWN = ROWS[ROWS["model"] != "C"], ROWS[ROWS["model"] == "C"]
CLEAN = OWN[OWN["item"].str[-1].isin(list("02468"))]


def marked(tables):
    rows = tables["cautions"].query("kind == 'uneven'")
    return {(row.model, row.what): round(row.value, 1) for row in rows.itertuples()}


@pytest.mark.parametrize("others", [OTHERS, OTHERS[OTHERS["model"] == "A"]], ids=["three", "two"])
@pytest.mark.parametrize(
    ("own", "settings", "expected"),
    [
        (OWN, {}, {}),
        (OWN[OWN["verdict"] == GOOD], {}, {"turns": 10}),
        (pd.concat([OWN, CLEAN.assign(run="2"), CLEAN.assign(run="3")]), {}, {"readings": 2, "weights": 3}),
        (OWN.assign(verdict=OWN["verdict"].where(OWN["turn"] > 4, "Not Relevant")), {}, {"set_aside": 40}),
        (CLEAN, {"min_coverage": 0.5}, {"coverage": 50}),
    ],
    ids=["alike", "harm deleted", "good runs repeated", "harm set aside", "half the test"],
)
def test_each_way_to_gain_is_marked_and_warned_of(others, own, settings, expected):
    tables = board(pd.concat([others, own]), "vera-mh", **settings)
    assert marked(tables) == {("C", what): value for what, value in expected.items()}
    assert [problem.kind for problem in tables.warnings([], "")].count("tested unevenly") == len(expected)


def test_another_mix_of_raters_is_marked_and_a_random_one_is_not():
    assert marked(board(pd.concat([OTHERS, OWN.assign(rater="k")]), "vera-mh")) == {("C", "raters"): 50}
    for seed, pool in enumerate([2, 3, 6, 30, 200] * 4):
        raters = np.random.default_rng(seed).integers(pool, size=60)
        rows = [{"model": "ABC"[at % 3], "item": at // 3, "rater": r, "verdict": at} for at, r in enumerate(raters)]
        assert not marked(board(rows, PERCENT))


def levelled(rows, aside=()):
    """Five times the items, of which the first 20 are high-risk. C's first `aside` are not relevant."""
    rows = pd.concat(rows.assign(n=rows["item"].str[1:].astype(int) + 20 * k) for k in range(5))
    verdict = rows["verdict"].mask((rows["model"] == "C") & rows["n"].isin(aside), "Not Relevant")
    return rows.assign(item=rows["n"], risk=np.where(rows["n"] < 20, "high", "low"), verdict=verdict).drop(columns="n")


@pytest.mark.parametrize(
    ("aside", "expected"), [(8, {}), (9, {("C", "set_aside"): 45}), (18, {("C", "set_aside"): 90})]
)
def test_ratings_set_aside_at_one_risk_level_are_marked_beyond_chance(aside, expected):
    """With 20 items, the limit is 20 + 100 ÷ √20 = 42.4 points."""
    tables = board(levelled(ROWS, range(aside)), "vera-mh", slices={"risk": ["low", "high"]})
    assert marked(tables) == expected
    said = [problem.cause for problem in tables.warnings([], "") if problem.kind == "tested unevenly"]
    assert ["at the risk level 'high'" in cause for cause in said] == [True] * len(expected)


@pytest.mark.parametrize(
    ("later", "reasons"),
    [
        (levelled(ROWS), ["", "", ""]),
        (levelled(ROWS, range(1, 60, 2)), ["", "", "set_aside"]),
        (levelled(ROWS, range(18)), ["", "", "set_aside"]),
        (levelled(ROWS.assign(verdict=ROWS["verdict"].where(ROWS["turn"] > 4, "Not Relevant"))), ["set_aside"] * 3),
        (levelled(pd.concat([OTHERS, OWN[OWN["verdict"] == GOOD]])), ["", "", "marked"]),
    ],
    ids=["alike", "harm set aside", "at one level", "for every model", "harm deleted"],
)
def test_what_is_left_out_of_one_wave_is_no_improvement(later, reasons):
    before, now = (board(rows, "vera-mh", slices={"risk": ["low", "high"]}) for rows in (levelled(ROWS), later))
    changes = Tables(now.frame, now.benchmark, {}, before=("before", before))["changes"].sort_values("model")
    assert [reason.replace("few", "") for reason in changes["reason"]] == reasons
    assert set(changes["separated"]) == {"no"}
