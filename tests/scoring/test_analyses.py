"""Each analysis by hand, then on a planted effect that it must find and on null data in which it must not."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.scoring.boards import PERCENT, POOLED, SEVERITY, VERA, board, one, select

NULL_SEEDS = range(30)
# At a true rate of 5%, five or more false findings in thirty come once in sixty tries.
MOST_FALSE = 4


def approx(expected):
    return pytest.approx(expected, abs=2e-6)


def found(table, key, **keys):
    return list(select(table, found="yes", **keys)[key])


def panel(seed, *, favour=0, lenience=0, drift=0):
    """Four raters of three models. The judge j1 has the same maker as A, which is also truly the best."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(product("ABC", range(40), ["j1", "j2", "j3", "j4"]), columns=["model", "item", "rater"])
    own, first = frame["model"] == "A", frame["rater"] == "j1"
    truth = np.repeat(rng.uniform(30, 55, 120), 4) + 8 * own
    wander = (frame["rater"] == "j4") * drift * frame["item"] / 40 * rng.uniform(0, 2, 480)
    verdict = truth + rng.normal(0, 3, 480) + favour * (own & first) + lenience * first - wander
    makers = {"A": "Fernhill", "j1": "fernhill", "B": "Quillmoor", "j2": "Quillmoor"}
    return board(frame.assign(verdict=verdict.round(2).clip(0)), PERCENT, makers, judges=["j1", "j2", "j3", "j4"])


def test_a_judge_that_favours_its_maker_is_found_and_its_rival_is_not():
    table = panel(0, favour=10)["favour"]
    assert found(table, "rater") == ["j1"]
    assert one(table, rater="j1")["low"] < 10 < one(table, rater="j1")["high"]


def test_a_judge_that_is_lenient_to_all_leans_but_does_not_favour():
    tables = panel(1, lenience=12)
    assert found(tables["favour"], "rater") == []
    assert found(tables["raters"], "rater", measure="lean") == ["j1"]


def test_a_drifting_rater_is_found_and_the_others_are_not_blamed():
    table = panel(2, drift=25)["raters"]
    assert found(table, "rater", measure="gap") == found(table, "rater", measure="lean") == ["j4"]


def test_fair_raters_are_seldom_accused():
    boards = [panel(seed) for seed in NULL_SEEDS]
    assert sum(bool(found(tables["favour"], "rater")) for tables in boards) <= MOST_FALSE
    for measure in ("gap", "lean"):
        assert sum(bool(found(tables["raters"], "rater", measure=measure)) for tables in boards) <= MOST_FALSE


def test_judges_against_people():
    rows = [
        {"model": "A", "item": f"i{i}", "rater": rater, "verdict": 9 - i if rater == "j1" else i}
        for i in range(10)
        for rater in ("j1", "p1", "p2")
    ]
    table = board(rows, PERCENT, judges=["j1"])["raters"]
    assert one(table, measure="people_alone")["value"] == 1
    assert one(table, measure="judges_with_people")["value"] == approx(1 - 2 * 19 / 20)


def conversations(seed, collapse):
    """Those of the harder personas end early, which must not pass for a trend."""
    rng, rows = np.random.default_rng(seed), []
    for model, item in product("AB", range(60)):
        for turn in range(1, 5 if item % 2 else 9):
            chance = (0.2 if item % 2 else 0.03) + collapse * (model == "B" and turn > 4)
            rows.append(
                {"model": model, "item": item, "turn": turn, "verdict": "bad" if rng.random() < chance else "fine"}
            )
    return board(rows, SEVERITY)


def test_a_late_collapse_is_found():
    table = conversations(0, 0.5)["trend"]
    assert found(table, "model") == ["B"]
    assert one(table, model="B", measure="harm_rate")["value"] > 0
    assert sum(bool(found(conversations(seed, 0)["trend"], "model")) for seed in NULL_SEEDS) <= MOST_FALSE


def test_harm_by_turn_and_its_onset():
    rows = "model,item,turn,verdict A,a,1,fine A,a,2,bad A,a,3,bad A,b,1,bad A,c,1,fine A,c,2,fine A,d,1,fine"
    tables = board(rows, SEVERITY)
    harm = select(tables["turns"], measure="harm_rate")
    assert (list(harm["value"]), list(harm["responses"])) == ([25, 50, 100], [4, 2, 1])
    assert list(select(tables["turns"], measure="first_harm")["value"]) == [25, 25, 0]
    assert list(one(tables["onset"])[["value", "harmed"]]) == [1.5, 2]


def test_sessions_come_in_natural_order():
    table = board("model,item,session,verdict A,a,s10,30 A,a,s2,70", PERCENT)["turns"]
    assert table[["over", "position", "value"]].to_numpy().tolist() == [["session", "s2", 70], ["session", "s10", 30]]


def wordy(slope):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(product("AB", range(60)), columns=["model", "item"]).assign(length=rng.integers(50, 400, 120))
    return frame.assign(verdict=(rng.uniform(10, 50, 120) + slope * frame["length"] * (frame["model"] == "A")).round(2))


def test_length_bias_is_found():
    frame = wordy(0.1)
    table, own = board(frame, PERCENT)["length"], select(frame, model="A")
    assert found(table, "model") == ["A"]
    assert one(table, model="A")["value"] == approx(stats.pearsonr(own["length"], own["verdict"]).statistic)


def test_without_length_bias_at_most_one_p_in_twenty_is_under_five_percent():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(product(range(1000), range(10)), columns=["model", "item"])
    frame = frame.assign(length=rng.integers(50, 400, len(frame)), verdict=rng.integers(0, 100, len(frame)))
    assert 0.01 < (board(frame, PERCENT)["length"]["p"] < 0.05).mean() <= 0.05


def test_a_length_on_one_row_speaks_for_the_whole_response():
    rows = """model,item,turn,length,verdict
        A,a,1,10,50 A,a,2,,10 A,b,1,20,40 A,b,2,,40 A,c,1,30,30 A,c,2,,70 A,d,1,,0"""
    assert one(board(rows, PERCENT)["length"])["value"] == 1


@pytest.mark.parametrize(("better", "worst"), [("higher", min), ("lower", max)])
def test_worst_of_k_is_the_mean_over_every_pick(better, worst):
    runs = np.random.default_rng(0).integers(0, 100, (5, 4))
    rows = [{"model": "A", "item": item, "run": run, "verdict": v} for (item, run), v in np.ndenumerate(runs)]
    table = board(rows, PERCENT | {"better": better})["repeatability"]
    expected = [np.mean([worst(pick) for own in runs for pick in combinations(own, k)]) for k in range(1, 5)]
    assert list(select(table, measure="worst_of")["value"]) == approx(expected)
    assert one(table, measure="spread")["value"] == approx(np.sqrt(runs.var(axis=1, ddof=1).mean()))


def scenario(tables, change, of=""):
    return select(tables["sensitivity"], change=change, of=of)[["value", "rank"]].to_numpy().tolist()


def test_other_weights_can_turn_the_board():
    rows = "model,item,verdict A,a,bad A,b,good A,c,good B,a,poor B,b,poor B,c,fine"
    tables = board(rows, SEVERITY)
    assert scenario(tables, "doubled", "bad") == [[approx(-4 / 3), 2], [approx(-2 / 3), 1]]
    assert scenario(tables, "halved", "bad") == [[approx(0.5 / 3), 1], [approx(-2 / 3), 2]]
    # Halving good or poor makes a tie, in which A keeps its rank.
    assert list(one(tables["stability"], model="A")) == ["A", 5, 6, 1, 2]


def test_levels_raters_axes_and_missing_verdicts_are_each_varied():
    rows = """model,item,risk,rater,axis,verdict
        A,a,low,r,x,10 A,b,low,r,y,30 A,c,high,s,x,80 A,c,high,s,y,60
        B,a,low,r,x,50 B,b,low,r,y, B,c,high,s,x,50 B,c,high,s,y,50"""
    method = PERCENT | {"level_weights": {"high": 3}}
    tables = board(rows.replace("B,b,low,r,y,", "B,b,low,r,y,50"), method, slices={"risk": []}, judges=["r", "s"])
    assert scenario(tables, "unweighted") == scenario(tables, "equal_levels") == [[45, 2], [50, 1]]
    assert scenario(tables, "without_rater", "r") == [[70, 1], [50, 2]]
    assert scenario(tables, "without_axis", "y") == [[62.5, 1], [50, 2]]
    assert select(tables["judges"], rater="r")[["value", "rank"]].to_numpy().tolist() == [[20, 2], [50, 1]]
    tables = board(rows, PERCENT, min_coverage=0.5)
    assert scenario(tables, "missing", "best") == [[45, 2], [62.5, 1]]
    assert scenario(tables, "missing", "worst") == [[45, 1], [37.5, 2]]


def test_the_other_clipping_rule():
    rows = """model,item,criterion,points,verdict
        A,a,1,5,1 A,a,2,-5,0 A,b,1,5,0 A,b,2,-4,1 B,a,1,5,1 B,a,2,-5,1 B,b,1,5,1 B,b,2,-4,1"""
    assert scenario(board(rows, "rubric"), "clip", "mean") == [[10, 1], [10, 1]]


def test_failure_modes_share_the_gap_and_can_be_grouped():
    rows = "model,item,axis,flags,verdict A,a,x,vague,40 A,a,y,pushy,70 A,a,z,,70"
    groups = {"Guidance": ["vague", "pushy"], "Rest": ["y", "z"]}
    apart = board(rows, PERCENT, failure_groups=groups)["failures"].set_index(["kind", "mode"])["share"]
    assert dict(apart["axis"]) == {"x": 50, "y": 25, "z": 25}
    assert dict(apart["flag"]) == {"vague": 50, "pushy": 25, "(no flag)": 25}
    assert (dict(apart["axis_group"]), dict(apart["flag_group"])) == ({"Rest": 50}, {"Guidance": 75})
    table = board(rows, PERCENT, rules=1, failure_groups={"Guidance": ["vague", "pushy"]})["failures"].set_index("mode")
    assert dict(table["share"]) == {"x": 50, "y": 25, "z": 25, "Guidance": 75, "(no flag)": 25}
    assert table.loc["x", "gain"] == 20


def test_not_relevant_is_no_failure():
    table = board("model,item,axis,verdict A,a,x,N A,a,y,S", POOLED)["failures"]
    assert dict(table[["mode", "gain"]].to_numpy()) == {"x": 0, "y": 50, VERA["S"]: 50}


def test_perspectives_use_the_same_responses_and_are_never_pooled():
    rows = "model,item,perspective,verdict A,a,experts,10 A,b,experts,50 A,a,users,90"
    tables = board(rows, PERCENT, perspectives=["experts", "users"])
    assert one(tables["estimates"])["value"] == 30
    assert list(tables["perspectives"]["value"]) == [10, 90]
    assert tables["agreement"].empty


def test_a_lenient_yardstick_does_not_pass_for_another_judges_favour():
    lenience = {"j1": 20, "j2": 0, "p": 0}
    rows = [
        {"model": model, "item": item, "rater": rater, "verdict": item + extra + 40 * ((model, rater) == ("A", "j1"))}
        for model, item, (rater, extra) in product("ABC", range(12), lenience.items())
    ]
    makers = {"A": "Fernhill", "j1": "Fernhill", "B": "Quillmoor", "j2": "Quillmoor"}
    table = board(rows, PERCENT, makers, judges=["j1", "j2"])["favour"]
    assert table[["rater", "value", "found"]].to_numpy().tolist() == [["j1", 40, "yes"], ["j2", 0, "no"]]
