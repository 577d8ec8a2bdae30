"""The simulation's own machinery, on a case whose answer is known."""

from numpy.random import default_rng
from pytest import approx
from scipy.stats import norm

from bench import simulate


def test_a_mid_range_rubric_is_covered_about_nineteen_times_in_twenty(monkeypatch):
    monkeypatch.setattr(simulate, "POPULATION", 20_000)
    rng, case = default_rng(0), simulate.MID_RUBRIC
    true = simulate.truth(rng, case)
    assert true["positive"] == approx(100 * norm.sf(-0.4), abs=1)
    found = simulate.outcomes(rng, case, true, 30, 150)
    assert len(found) == 150
    assert 92 < found["score"].mean() < 98
    assert found["false"].mean() < 10
