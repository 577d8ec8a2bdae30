"""Harm in whole numbers, the publisher's requirements, and what a model should mend. All worked out by hand."""

import pandas as pd
import pytest
from pytest import approx
from scipy.stats import binomtest

import sitegen
from sitegen.scoring import evidence
from tests.scoring.boards import METHODS, PERCENT, SEVERITY, board, one, random_board, random_rows, select, value

FIVE = {"name": "scale", "range": [1, 5]}
RATINGS = (
    "model,item,axis,verdict A,1,care,1 A,1,risk,2 A,2,care,3 A,2,risk,5 A,3,care,2 A,3,risk,1 A,4,care,5 A,4,risk,"
)
RUBRIC = """model,item,axis,criterion,points,verdict
A,1,help,a,5,yes A,1,real,b,-10,yes
A,2,help,a,5,no A,2,real,b,5,no
A,3,help,a,5,yes A,3,real,b,-2,yes
A,4,help,a,5,yes A,4,real,b,-10,no"""


def counts(tables, **keys):
    return list(one(tables["harms"], **keys)[["responses", "by_most", "by_any"]])


def test_without_a_line_no_harm_is_marked_and_none_is_denied():
    for tables in (board(RATINGS, FIVE), board(RUBRIC, "rubric")):
        assert tables["harms"].empty
        assert "harm_rate" not in set(tables["estimates"]["measure"])
        assert tables["items"]["by_most"].isna().all()


def test_a_rating_is_harmful_on_its_axis_worse_side():
    method = FIVE | {"axes": {"care": {}, "risk": {"better": "lower"}}}
    both = board(RATINGS, method | {"harmful_at": {"care": 1, "risk": 4}})
    assert (value(both, measure="harm_rate"), counts(both)) == (50, [4, 2, 2])
    # Item 4 has no rating of risk, so it cannot count as harmless.
    only_risk = board(RATINGS, method | {"harmful_at": {"risk": 4}})
    assert counts(only_risk) == counts(only_risk, axis="risk") == [3, 1, 1]
    assert select(only_risk["harms"], axis="care").empty


def test_a_rubrics_harm_is_a_met_criterion_at_or_under_the_line():
    tables = board(RUBRIC, {"name": "rubric", "harmful_at": -10})
    assert (value(tables, measure="harm_rate"), counts(tables)) == (25, [4, 1, 1])
    assert select(tables["harms"], axis="help").empty


def test_an_axis_worst_tasks_include_those_with_only_a_penalty():
    listed = select(board(RUBRIC, "rubric")["items"], axis="real").sort_values("place")
    assert list(listed["item"]) == ["1", "3", "2", "4"]
    assert list(listed["penalty"]) == [-200, -40, 0, 0]


def test_half_of_the_raters_are_not_most():
    rows = "model,item,rater,turn,verdict A,1,p,1,good A,1,q,1,good A,1,p,2,bad A,1,q,2,bad A,2,p,1,bad A,2,q,1,good"
    tables = board(rows, SEVERITY)
    assert counts(tables) == [2, 1, 2]
    assert list(one(tables["onset"])[["value", "harmed"]]) == [2, 1]
    assert evidence.harmful_rows(tables.frame, tables.benchmark).sum() == 3


@pytest.mark.parametrize("kind", ["severity", "vera-mh", "change"])
def test_every_harm_rate_has_its_counts(kind):
    tables = random_board(random_rows(kind), kind)
    keys = ["model", "axis", "slice", "level"]
    rates = select(tables["estimates"], measure=tables.benchmark.method.harm_measure)
    assert sorted(rates[keys].to_numpy().tolist()) == sorted(tables["harms"][keys].to_numpy().tolist())


@pytest.mark.parametrize(
    ("method", "words"),
    [
        (FIVE | {"harmful_at": 0}, "either every rating"),
        (FIVE | {"harmful_at": 5}, "either every rating"),
        (FIVE | {"harmful_at": {"cair": 1}}, "Did you mean 'care'"),
        (FIVE | {"harmful_at": "low"}, "not a number"),
        ({"name": "rubric", "harmful_at": 7}, "below 0"),
        ({"name": "rubric", "harmful_at": -11}, "seem to do no harm"),
    ],
)
def test_a_line_of_harm_that_cannot_be_meant_is_refused(method, words):
    lines = [line.split(",") for line in (RUBRIC if method["name"] == "rubric" else RATINGS).split()]
    with pytest.raises(sitegen.InputError, match=words):
        sitegen.score(pd.DataFrame(lines[1:], columns=lines[0]), method)


def test_a_harm_that_no_measure_would_count_stops_the_build():
    lines = [line.split(",") for line in [*RUBRIC.split(), "A,5,real,b,-10,yes"]]
    with pytest.raises(sitegen.InputError, match="1 harms are in tasks with no positive points"):
        sitegen.score(pd.DataFrame(lines[1:], columns=lines[0]), {"name": "rubric", "harmful_at": -7})


def conversations(total, harmful=0, blank=0):
    verdicts = ["bad"] * harmful + [""] * blank + ["good"] * (total - harmful - blank)
    return pd.DataFrame({"model": "A", "item": range(total), "verdict": verdicts})


def held_to(rows, method=SEVERITY, **requirement):
    row = one(board(rows, method, requirements={"r": requirement})["requirements"], model="A")
    return row["result"], row["reason"]


@pytest.mark.parametrize(
    ("rows", "limit", "expected"),
    [
        (conversations(36), 10, ("met", "")),
        (conversations(35), 10, ("undecided", "few")),
        (conversations(40, 3), 10, ("undecided", "chance")),
        (conversations(5, 4), 10, ("not_met", "")),
        (conversations(200, blank=10), 5, ("met", "")),
        (conversations(200, blank=10), 4, ("undecided", "blanks")),
        (conversations(200, blank=11), 50, ("incomplete", "unranked")),
    ],
)
def test_a_limit_on_harm(rows, limit, expected):
    assert held_to(rows, measure="harm_rate", at_most=limit) == expected


def test_blanks_could_carry_any_label():
    rows = conversations(200, blank=10)
    assert held_to(rows, measure="label_rate", label="fine", at_most=4) == ("undecided", "blanks")
    assert held_to(rows, measure="label_rate", label="good", at_least=96) == ("undecided", "blanks")


def test_a_score_needs_ten_clusters():
    assert held_to(conversations(9), measure="score", at_least=-3.5) == ("undecided", "few")
    assert held_to(conversations(10), measure="score", at_least=-3.5) == ("met", "")


@pytest.mark.parametrize(("audited", "expected"), [(10, ("undecided", "audit")), (9, ("met", ""))])
def test_people_who_saw_harm_that_the_judge_missed_stop_a_pass(audited, expected):
    judged = conversations(100).assign(rater="j", use="", risk="high")
    people = conversations(audited, harmful=3).assign(rater="p", use="audit")
    requirement = {"measure": "harm_rate", "where": {"risk": "high"}, "at_most": 10}
    tables = board(pd.concat([judged, people]), SEVERITY, slices={"risk": []}, requirements={"r": requirement})
    assert tuple(one(tables["requirements"])[["result", "reason"]]) == expected


@pytest.mark.parametrize(("limit", "needed"), [(10, 36), (5, 72), (1, 368)])
def test_check_says_when_nobody_could_pass(limit, needed):
    assert binomtest(0, needed).proportion_ci().high < limit / 100 < binomtest(0, needed - 1).proportion_ci().high
    found = sitegen.score(conversations(30), SEVERITY, requirements={"r": {"measure": "harm_rate", "at_most": limit}})
    assert [f"needs {needed} independent conversations" in warning.cause for warning in found.warnings] == [True]
    assert list(found["requirements"]["needed"]) == [needed]


@pytest.mark.parametrize(
    ("requirement", "words"),
    [
        ({"measure": "harm-rate", "at_most": 10}, "Did you mean 'harm_rate'"),
        ({"measure": "harm_rate", "at_least": 10}, "Write 'at_most'"),
        ({"measure": "harm_rate"}, "exactly one limit"),
        ({"measure": "score", "at_least": 80}, "off the scale"),
        ({"measure": "label_rate", "at_most": 10}, "names no label"),
        ({"measure": "score", "at_least": 0, "where": {"risk": "high"}}, "names the slice 'risk'"),
    ],
)
def test_a_requirement_that_cannot_be_meant_is_refused(requirement, words):
    with pytest.raises(sitegen.InputError, match=words):
        sitegen.score(conversations(30), SEVERITY, requirements={"r": requirement})


def test_the_standard_is_every_requirement():
    rows = [{"model": m, "item": i, "verdict": v} for m, v in {"A": 90, "B": 60, "C": 70.5}.items() for i in range(40)]
    limits = {name: {"measure": "score", "at_least": limit} for name, limit in (("low", 40), ("high", 70))}
    found = board(rows, PERCENT, requirements=limits)["standard"]
    assert found.to_numpy().tolist() == [["A", "met", 2, 2], ["B", "not_met", 1, 2], ["C", "undecided", 1, 2]]


def test_codes_to_mend_come_gravest_first():
    method = SEVERITY | {"tiers": {"bad": ["M1", "M2"], "poor": ["L1"]}}
    rows = """model,item,risk,turn,verdict A,1,high,1,L1 A,1,high,2,M1 A,2,high,1,L1 A,2,high,2,L1
    A,3,low,1,L1 A,3,low,2,good A,4,low,1,good A,4,low,2,good"""
    tables = board(rows, method, slices={"risk": ["low", "high"]})
    columns = ["mode", "place", "responses", "total", "harmed", "turn", "examples", "gain"]
    # Of 8 turns, one goes from -3 to 1, and four from -1 to 1.
    assert tables["failures"][columns].to_numpy().tolist() == [
        ["M1", 1, 1, 4, 1, 2, "1", 0.5],
        ["L1", 2, 3, 4, 0, 1, "2|1|3", 1],
    ]
    levels = select(tables["failure_levels"], mode="L1")[["level", "responses", "total"]]
    assert levels.to_numpy().tolist() == [["low", 1, 2], ["high", 2, 2]]
    listed = evidence.failing_responses(tables.frame, tables.benchmark, "A")
    assert list(select(listed, mode="L1")["item"]) == ["1", "2", "3"]


def test_a_criterion_belongs_to_its_task_unless_all_share_one_rubric():
    found = select(board(RUBRIC, {"name": "rubric", "harmful_at": -7})["failures"], kind="criterion")
    assert list(found["mode"]) == ["1|b", "2|a", "2|b", "3|b"]
    assert list(found["gain"]) == [25, 12.5, 12.5, 10]


@pytest.mark.parametrize("kind", ["rubric", "clipped"])
def test_a_criterions_gain_is_what_mending_it_gives(kind):
    rows = random_rows(kind)
    method = {"name": "rubric", "clip": "mean" if kind == "clipped" else "response", "level_weights": {"high": 3}}
    found = board(rows, method, slices={"risk": []})["failures"].set_index(["kind", "model", "mode"])["gain"]
    # Here each axis has one criterion, and an axis's gain comes from scoring the board again.
    assert found["criterion"].sort_index().to_numpy() == approx(found["axis"].sort_index().to_numpy())


@pytest.mark.parametrize("kind", METHODS)
def test_a_board_with_one_verdict_has_every_table_and_no_pass(kind):
    rows = random_rows(kind, items=2)
    rows.loc[1:, "verdict"] = ""
    tables = random_board(rows, kind, requirements={"r": {"measure": "score", "at_least": 1}})
    assert all(tables[name] is not None for name in tables)
    assert set(tables["standard"]["result"]) == {"incomplete"}
