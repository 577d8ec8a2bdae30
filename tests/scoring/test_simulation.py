"""The simulation's own machinery, and a small run of each hard case."""

import numpy as np
import pytest
from numpy.random import default_rng
from pytest import approx
from scipy.stats import norm

from bench import simulate, simulate_claims, simulate_plans


def test_a_mid_range_rubric_is_covered_about_nineteen_times_in_twenty(monkeypatch):
    monkeypatch.setattr(simulate, "POPULATION", 20_000)
    rng, case = default_rng(0), simulate.MID_RUBRIC
    true = simulate.truth(rng, case)
    assert true["positive"] == approx(100 * norm.sf(-0.4), abs=1)
    found = simulate.outcomes(rng, case, true, 30, 150)
    assert len(found) == 150
    assert 92 < found["score"].mean() < 98
    assert found["false"].mean() < 10


def test_rules_3_ends_the_false_lead_of_a_model_that_fails_rarely():
    draw = simulate_claims.fails_rarely(0.05, 5)
    second, third = (simulate_claims.lead_rate(default_rng(0), draw, 30, 300, rules) for rules in (2, 3))
    assert third <= 5 < 15 < second


@pytest.mark.parametrize("test", simulate_claims.FINDINGS.values())
def test_rules_3_ends_false_findings_about_raters_and_turns(test):
    draw = simulate_claims.fails_rarely(0.1, 5)
    second, third = (simulate_claims.finding_rate(default_rng(0), test, draw, 10, 100, rules) for rules in (2, 3))
    assert third <= 5 < 15 < second


def test_the_detectable_difference_is_found_about_four_times_in_five():
    rng = default_rng(0)
    pilot = simulate_plans.board(np.vstack(simulate_claims.apart(0)(rng, (1, 60))))
    draw = simulate_claims.apart(pilot["detectable"]["value"].item())
    assert 70 <= simulate_claims.lead_rate(rng, draw, 60, 400, 3) <= 90
