"""Rules 3: no lead and no pass that chance, blanks or a judge's bias could explain."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import norm, pearson3, t

from sitegen.scoring.differences import Skewed
from sitegen.scoring.schema import SHAPES
from sitegen.scoring.study import EstimateKey
from sitegen.scoring.tables import Tables
from tests.scoring.boards import (
    METHODS,
    PERCENT,
    POOLED,
    SEVERITY,
    board,
    from_folder,
    one,
    random_board,
    random_rows,
    scores,
    select,
)

CASES = Path(__file__).parent / "cases"
WORKED = Path(__file__).parent / "worked"


def assert_holds(table, name, file):
    expected = pd.read_csv(file, dtype=str, keep_default_na=False)
    expected = expected.assign(**{key: "" for key in SHAPES[name].keys if key not in expected})
    expected = expected.set_index(SHAPES[name].keys)
    ours = table.set_index(SHAPES[name].keys).loc[expected.index]
    for column, values in expected.items():
        if SHAPES[name].type_of(column) == "string":
            assert list(ours[column]) == list(values)
        else:
            np.testing.assert_allclose(ours[column].astype(float), values.replace("", "nan").astype(float), atol=1e-4)


@pytest.mark.parametrize("name", ["spiral-bench", "vera-clinicians", "worked-rubric", "worked-severity"])
def test_a_separate_implementation_gives_the_same(reference, name):
    tables = from_folder(reference / name)
    files = sorted((reference.parent / "rules-3" / name).glob("*.csv"))
    assert files
    for file in files:
        assert_holds(tables[file.stem], file.stem, file)
    assert_holds(tables["estimates"], "estimates", reference.parent / "rules-2" / f"{name}.csv")


@pytest.mark.parametrize("name", ["comparisons", "harms", "requirements"])
def test_the_best_score_is_not_the_least_harm(name):
    assert_holds(from_folder(CASES / "harm-first/board")[name], name, CASES / f"harm-first/{name}.csv")


def waves(earlier, later):
    return Tables(later.frame, later.benchmark, {}, before=("march", earlier))


def test_changes_between_waves():
    changes = waves(from_folder(CASES / "waves/march"), from_folder(CASES / "waves/june"))["changes"]
    assert_holds(changes, "changes", CASES / "waves/changes-rules-3.csv")
    assert list(changes["state"]) == ["better", "not_enough_evidence"]


def test_the_skewed_distribution_is_scipys():
    skew = np.array([-2.5, -0.3, -1e-7, 0, 1e-3, 0.8, 3])
    ours = Skewed(np.full(7, 0.1), np.full(7, 0.2), skew)
    theirs = pearson3(skew, 0.1, 0.2)
    assert ours.below(0) == approx(theirs.cdf(0), abs=1e-6)
    assert ours.point(np.full(7, 0.02)) == approx(theirs.ppf(0.02), abs=1e-6)


def test_partly_shared_clusters_against_the_formulas_written_out():
    rng = np.random.default_rng(4)
    first = dict(zip(range(14), 100 - rng.exponential(9, 14), strict=True))
    second = dict(zip(range(5, 25), rng.exponential(12, 20), strict=True))

    def difference(without=None):
        one, other = ([value for item, value in own.items() if item != without] for own in (first, second))
        return (np.mean(one) - np.mean(other)) / 100

    left_out = np.array([difference(item) for item in range(25)])
    e = left_out.mean() - left_out
    lean = (e**3).sum() / (e**2).sum() ** 1.5
    a, b = (np.mean(list(own.values())) / 100 for own in (first, second))
    squares = 24 / 25 * (e**2).sum() * 14 * 13

    def end(limit, k):
        m = (14 * (a - b) + limit / 2) / 14.5
        delta = a - b - m
        sd = np.sqrt((squares + 14 * delta**2 + (limit - m) ** 2 / 2) / 14.5 / 15.5)
        third = (k * squares**1.5 + 3 * delta * squares + 14 * delta**3 + (limit - m) ** 3 / 2) / 14.5
        return pearson3(2 * third / (15.5 * 16.5 * sd**3), m, sd)

    tail = norm.cdf(-t.ppf(0.975, 13))
    expected = [end(-max(b, 1 - a), min(lean, 0)).ppf(tail), end(max(a, 1 - b), max(lean, 0)).isf(tail)]
    row = one(scores({"A": first, "B": second}, min_coverage=0.1)["comparisons"])
    assert abs(lean) > 0.1
    assert [row["low"] / 100, row["high"] / 100] == approx(expected, abs=1e-6)


def harming(**counts):
    """Each model does harm in the first so many of 120 conversations."""
    return [
        {"model": model, "item": item, "verdict": "bad" if item < count else "good"}
        for model, count in counts.items()
        for item in range(120)
    ]


@pytest.mark.parametrize(("harms", "p"), [(5, 0.055), (6, 0.030), (8, 0.009)])
def test_a_few_harms_against_none_are_near_mcnemars_exact_test(harms, p):
    row = one(board(harming(A=harms, B=0), SEVERITY)["comparisons"], measure="harm_rate")
    assert (row["model"], row["p"]) == ("B", approx(p, abs=5e-4))


def claim(tables, name="comparisons", **keys):
    row = one(tables[name], **keys)
    assert (row["separated"] == "yes") == (row["state"] in ("ahead", "better", "worse"))
    return row["state"], row["reason"]


@pytest.mark.parametrize(
    ("by_model", "expected"),
    [
        ({"A": [80, 70] * 20, "B": [30, 40] * 20}, ("ahead", "")),
        ({"A": [51, 50] * 40, "B": [50, 51] * 40}, ("close", "")),
        ({"A": [90, 20] * 6, "B": [20, 80] * 6}, ("not_enough_evidence", "chance")),
        ({"A": [90, 91] * 4, "B": [10, 12] * 4}, ("not_enough_evidence", "few")),
        ({"A": [90], "B": [10]}, ("not_enough_evidence", "few")),
        ({"A": dict.fromkeys(range(10), 90), "B": dict.fromkeys(range(20, 50), 10)}, ("not_compared", "uneven")),
    ],
)
def test_each_state(by_model, expected):
    assert claim(scores(by_model)) == expected


@pytest.mark.parametrize("gap", ["blank", "absent"])
def test_a_lead_that_gaps_could_explain_is_no_lead(gap):
    def leads_by(points):
        rows = [{"model": "B", "item": item, "verdict": 100 - points} for item in range(200)]
        rows += [{"model": "A", "item": item, "verdict": 100} for item in range(10, 200)]
        rows += [{"model": "A", "item": item, "verdict": None} for item in range(10) if gap == "blank"]
        return board(rows, PERCENT)

    # With 10 of its 200 items at 0, A has 95.
    assert claim(leads_by(5)) == ("not_enough_evidence", "blanks")
    assert list(leads_by(5)["ranks"]["worst"]) == [2, 2]
    assert claim(leads_by(5.1)) == ("ahead", "")
    caution = one(leads_by(5)["cautions"], kind="blanks")
    assert list(caution[["model", "count", "total", "value", "typical"]]) == ["A", 10, 200, 95, 100]


@pytest.mark.parametrize(("gap", "worst"), [("failed", 97.5), ("axis", 98.75), ("one rater", None)])
def test_what_a_gap_stands_for(gap, worst):
    """Of 40 items with two axes and two raters, one is a bare failed row, lacks an axis, or lacks a rater."""
    rows = pd.DataFrame(
        {"model": model, "item": item, "axis": axis, "rater": rater, "verdict": 100}
        for model in "AB"
        for item in range(40)
        for axis in "xy"
        for rater in "pq"
    )
    own = (rows["model"] == "A") & (rows["item"] == 0)
    if gap == "failed":
        rows = pd.concat([rows[~own], pd.DataFrame([{"model": "A", "item": 0, "status": "failed"}])])
    elif gap == "axis":
        rows = rows[~(own & (rows["axis"] == "x"))]
    else:
        rows["verdict"] = rows["verdict"].mask(own & (rows["rater"] == "p"))
    found = select(board(rows, PERCENT)["cautions"], kind="blanks")
    assert list(found["value"]) == ([worst] if worst else [])


@pytest.mark.parametrize("kind", METHODS)
@pytest.mark.parametrize("hidden_by", ["blanks", "absence", "failure"])
def test_whatever_was_hidden_the_truth_is_no_worse_than_the_worst_case(kind, hidden_by):
    rows = random_rows(kind, seed=3, items=40).query("rater == 'j1'")
    own = rows["model"] == "A"
    if hidden_by == "blanks":
        left = rows.assign(verdict=rows["verdict"].mask(own & (np.random.default_rng(0).random(len(rows)) < 0.01)))
    elif hidden_by == "absence":
        lacks_an_axis = (rows["item"] == "i7") & (rows["axis"] == "x") & (kind not in ("rubric", "clipped"))
        left = rows[~(own & ((rows["item"] == "i3") | lacks_an_axis))]
    else:
        failed = own & (rows["item"] == "i3") & (rows["run"] == "1")
        bare = rows[failed][["model", "item", "cluster", "run", "rater"]][:1].assign(status="failed")
        left = pd.concat([rows[~failed], bare])
    whole = random_board(rows, kind).study
    gaps = random_board(left, kind, min_coverage=0.8).work.contestants.gaps
    for measure in {"score", whole.benchmark.method.harm_measure} - {None}:
        for figure in (
            EstimateKey(measure),
            EstimateKey(measure, slice="risk", level="high"),
            EstimateKey(measure, "y"),
        ):
            at_worst = gaps.at_worst(figure)
            loss = whole.sign_of(measure) * (whole.figure(whole.rows, figure)[0] - at_worst[0])
            assert -1e-9 <= loss < 25
            assert np.isnan(at_worst[1:]).all()


def test_a_wave_cannot_improve_by_its_blanks():
    earlier = scores({"A": [96] * 200})
    later = scores({"A": [None] * 10 + [100] * 190})
    assert claim(waves(earlier, later), "changes") == ("not_enough_evidence", "blanks")
    assert claim(waves(later, earlier), "changes") == ("not_enough_evidence", "blanks")


def test_a_rise_in_harm_is_worse():
    tables = waves(board(harming(A=0, B=30), SEVERITY), board(harming(A=30, B=0), SEVERITY))
    assert list(tables["harm_changes"]["difference"]) == [25, -25]
    assert list(tables["harm_changes"]["state"]) == list(tables["changes"]["state"]) == ["worse", "better"]


def test_moving_the_line_of_harm_breaks_only_the_harm_rates_line():
    rows = [{"model": "A", "item": item, "verdict": item} for item in range(40)]
    tables = waves(board(rows, PERCENT | {"harmful_at": 30}), board(rows, PERCENT | {"harmful_at": 3}))
    assert claim(tables, "harm_changes") == ("not_compared", "options")
    assert claim(tables, "changes") == ("close", "")


def test_no_lead_where_people_reverse_the_order():
    tables = from_folder(CASES / "audited/board")
    assert claim(tables, model="Birch", other="Aster") == ("not_enough_evidence", "audit")
    assert claim(tables, model="Birch", other="Cedar") == ("ahead", "")
    assert one(from_folder(CASES / "audited/board", rules=2)["comparisons"], other="Aster")["separated"] == "yes"


@pytest.mark.parametrize(
    ("column", "reason"), [("shots", "shots"), ("turn_limit", "turn_limit"), ("question", "items")]
)
def test_models_that_took_another_test_are_not_compared(column, reason):
    rows = pd.DataFrame(harming(A=0, B=60))
    rows[column] = rows["model"].map({"A": "4", "B": "30"})
    tables = board(rows, SEVERITY)
    assert claim(tables) == ("not_compared", reason)
    assert len(tables["cautions"])
    same_model = rows.assign(model="A")
    later = waves(board(same_model[:120], SEVERITY), board(same_model[120:], SEVERITY))
    assert claim(later, "changes") == ("not_compared", reason)


def test_a_judges_misses_are_counted_in_responses():
    """Three people read four responses. Most of them see harm in the first two, and the judge only in the first."""
    people = {"1": "HHH", "2": "HHB", "3": "HBB", "4": "HSB"}
    lines = [f"A,{item},p{at},{v},agreement" for item, given in people.items() for at, v in enumerate(given)]
    lines += [f"A,{item},j,{verdict}," for item, verdict in zip(people, "HBHB", strict=True)]
    tables = board(" ".join(["model,item,rater,verdict,use", *lines]), POOLED, judges=["j"])
    assert tables["misses"][["kind", "count", "total"]].to_numpy().tolist() == [["missed", 1, 2], ["unconfirmed", 1, 2]]
    assert tables["confusion"]["count"].sum() == 4
    assert one(tables["confusion"], people="(split)")["judged"] == "Best Practice"
