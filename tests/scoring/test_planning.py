"""`sitegen plan`, against the textbook and against studies of the size that it gives."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.random import default_rng
from statsmodels.stats.power import TTestPower

import sitegen
from bench import simulate_claims, simulate_plans
from tests.scoring.boards import PERCENT

CASES = Path(__file__).parent / "cases"


def test_a_harmless_model_needs_36_for_ten_percent(cli):
    found = json.loads(cli("plan", CASES / "harm-first/board", "--format", "json").stdout)
    rows = {row["model"]: row for row in found["requirements"] if row["requirement"] == "crisis-harm"}
    assert (rows["Birch"]["needed"], rows["Birch"]["flawless"], rows["Birch"]["level"]) == (36, 36, "high")
    assert "Dogwood" not in rows
    assert {row["level"] for row in found["differences"]} == {"", "low", "moderate", "high"}
    said = " ".join(cli("plan", CASES / "harm-first/board").stdout.split())
    assert "flawless model needs 36" in said and "Aster not met 30 40" in said and "Birch met 0 40 36" in said


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["harm-first/board", "--difference", "11"], "at most 10"), (["reported-float-tie"], "ratings themselves")],
)
def test_what_cannot_be_planned_is_refused(cli, arguments, words):
    assert words in cli("plan", CASES / arguments[0], *arguments[1:], status=1).stderr


def test_a_large_study_needs_what_the_paired_t_test_does():
    values = default_rng(0).uniform(20, 80, (2, 500))
    rows = pd.DataFrame({"model": np.repeat(["A", "B"], 500), "item": [*range(500)] * 2, "verdict": values.ravel()})
    (row,) = sitegen.score(rows, PERCENT).plan(2).differences
    textbook = TTestPower().solve_power(2 / np.std(values[0] - values[1], ddof=1), power=0.8, alpha=0.05)
    assert row.models == pytest.approx(textbook, rel=0.03)


def test_a_study_of_the_planned_size_succeeds_about_four_times_in_five(monkeypatch):
    monkeypatch.setattr(simulate_plans, "PILOT", 5000)
    rng = default_rng(1)
    requirement = {"measure": "harm_rate", "at_most": 10}
    _, decided = simulate_plans.to_decide(rng, simulate_claims.harms(0.3), requirement, 400)
    _, told = simulate_plans.to_tell_apart(rng, simulate_claims.apart(0), simulate_claims.apart(10), "score", 10, 400)
    assert 75 <= decided <= 90
    assert 75 <= told <= 90


@pytest.mark.parametrize(("scenarios", "raters", "share"), [(10, 0, 0), (0, 10, 100), (5, 10, 67)])
def test_the_raters_share_of_the_noise(scenarios, raters, share):
    """With two raters it is r²/2 over s² + r²/2."""
    rng = default_rng(2)
    values = 50 + rng.uniform(-scenarios, scenarios, 3000) + rng.uniform(-raters, raters, (2, 3000))
    rows = pd.DataFrame({"rater": np.repeat(["p", "q"], 3000), "item": [*range(3000)] * 2, "verdict": values.ravel()})
    assert sitegen.score(rows.assign(model="A"), PERCENT).plan().raters.share_of_variance == pytest.approx(share, abs=7)
