"""Judges against people, audits, waves and simulators, against cases/ and hand calculation."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sitegen
from sitegen.scoring.tables import Tables
from tests.scoring.boards import METHODS, PERCENT, SEVERITY, board, one, random_rows, select

CASES = Path(__file__).parent / "cases"


def assert_matches(table, file):
    expected = pd.read_csv(file)
    pd.testing.assert_frame_equal(table[expected.columns], expected, check_dtype=False, atol=2e-6, rtol=0)


def test_the_audit_reverses_the_judges_order(cli):
    assert "another order than the judge" in cli("score", CASES / "audited/board").stdout
    found = sitegen.score(CASES / "audited/board")
    assert_matches(found["calibrated"], CASES / "audited/calibrated.csv")
    assert list(found["calibrated"]["rank"][:2]) == [1, 2] == list(found["calibrated"]["judged_rank"][1::-1])
    said = found["cautions"][["kind", "model"]].to_numpy().tolist()
    assert said == [["audit_order", "Aster"], ["audit_order", "Birch"], ["audit_outside", "Birch"]]


@pytest.mark.parametrize("kind", METHODS)
def test_a_whole_audit_gives_the_peoples_own_scores(kind):
    judge, people = (random_rows(kind, seed, "AB", 20).query("rater == 'j1'") for seed in (1, 2))
    own = board(people, METHODS[kind])
    tables = board(pd.concat([judge, people.assign(rater="p", use="audit")]), METHODS[kind], judges=["j1"])
    for model in "AB":
        true = list(one(own["estimates"], model=model)[["value", "se"]])
        assert list(one(tables["calibrated"], model=model)[["value", "se"]]) == pytest.approx(true, abs=2e-6)
        assert list(one(tables["panels"], side="people", model=model)[["value", "se"]]) == true
    assert tables["confusion"]["count"].sum() == len(judge)
    pd.testing.assert_frame_equal(tables["estimates"], board(judge, METHODS[kind])["estimates"])


def test_a_hand_picked_audit_is_noticed_and_random_ones_seldom_are():
    rng = np.random.default_rng(0)
    judged = pd.DataFrame({"model": "A", "item": range(200), "rater": "j", "verdict": rng.beta(8, 1, 200) * 100})

    def is_noticed(sample):
        tables = board(pd.concat([judged, sample.assign(rater="p", use="audit")]), PERCENT)
        return "audit unlike the rest" in [problem.kind for problem in tables.warnings([], "")]

    assert is_noticed(judged.nsmallest(20, "verdict"))
    assert sum(is_noticed(judged.sample(20, random_state=seed)) for seed in range(30)) <= 1


def test_an_audit_of_harmful_conversations_alone_is_noticed():
    """Ten drawn from 40 are all among the 14 harmful ones about once in 850,000 times."""
    verdicts = ["High Potential for Harm"] * 14 + ["Best Practice"] * 26
    judged = pd.DataFrame({"model": "A", "item": range(40), "rater": "j", "verdict": verdicts})
    tables = board(pd.concat([judged, judged[:10].assign(rater="p", use="audit")]), "vera-mh")
    assert "audit_unlike" in set(tables["cautions"]["kind"])


def test_the_harms_that_a_judge_misses():
    """People flag items 0 to 9, of which 0 to 3 are of high risk. The judge flags 3 to 11."""
    rows = [
        {"model": "A", "item": i, "risk": "high" if i < 4 else "low", "rater": rater, "use": use}
        | {"verdict": "bad" if i in flagged else "fine"}
        for rater, use, flagged in (("p", "", range(10)), ("j", "agreement", range(3, 12)))
        for i in range(30)
    ]
    tables = board(rows, SEVERITY, judges=["j"], slices={"risk": []})
    for kind, level, count, total in (("missed", "", 3, 10), ("missed", "high", 3, 4), ("unconfirmed", "", 2, 9)):
        row, exact = one(tables["misses"], kind=kind, level=level), stats.binomtest(count, total).proportion_ci()
        expected = [count, total, 100 * count / total, 100 * exact.low, 100 * exact.high]
        assert list(row[["count", "total", "value", "low", "high"]]) == pytest.approx(expected, abs=2e-6)
    counts = dict(tables["confusion"].set_index(["judged", "people"])["count"])
    assert counts == {("bad", "bad"): 7, ("bad", "fine"): 2, ("fine", "bad"): 3, ("fine", "fine"): 18}
    withheld = board(rows, SEVERITY, judges=["j"], withhold=["labels"])
    assert (withheld["confusion"].empty, set(withheld["opinions"]["label"])) == (True, {""})


def test_under_rules_2_a_judges_lean_is_the_paired_t_test_and_leaves_agreement_alone():
    ours, theirs, second = np.random.default_rng(1).uniform(20, 80, (3, 2, 15)).round(2)
    rows = pd.DataFrame(
        {"model": "A", "item": item, "axis": "xy"[axis], "rater": rater, "use": use, "verdict": value}
        for rater, use, values in (("j", "agreement", ours), ("p", "", theirs), ("q", "", second))
        for (axis, item), value in np.ndenumerate(values)
    )
    tables, test = board(rows, PERCENT, judges=["j"], rules=2), stats.ttest_rel(ours[1], (theirs[1] + second[1]) / 2)
    expected = [*test.confidence_interval(), test.pvalue]
    assert list(one(tables["lean"], axis="y")[["low", "high", "p"]]) == pytest.approx(expected, abs=2e-6)
    pd.testing.assert_frame_equal(tables["agreement"], board(rows[rows["use"] == ""], PERCENT)["agreement"])
    assert tables["confusion"]["judged"].nunique() <= 10


def test_each_simulators_realism_is_a_mean_over_conversations():
    given = np.random.default_rng(2).integers(1, 6, (2, 12)).astype(float)
    given[1, :5] = np.nan
    rows = [
        {"model": "A", "item": item, "rater": rater, "axis": axis, "verdict": 50, "simulator": "s", "lifelike": value}
        for (rater, item), value in np.ndenumerate(given)
        for axis in "xy"
    ]
    row = one(board(rows, PERCENT, realism={"lifelike": "Lifelike"})["realism"], measure="lifelike", simulator="s")
    means = np.nanmean(given, axis=0)
    expected = [means.mean(), *stats.ttest_1samp(means, 0).confidence_interval(), 12]
    assert list(row[["value", "low", "high", "items"]]) == pytest.approx(expected, abs=2e-6)


WAVE = pd.DataFrame(
    {"model": model, "item": f"i{i}", "rater": "j", "simulator": "s", "verdict": 3 * i}
    for model in "AB"
    for i in range(20)
)


def changes(later, method=PERCENT, earlier=WAVE, **settings):
    judges = {"judges": sorted(set(earlier["rater"]))}
    now, before = board(later, method, **judges | settings), board(earlier, PERCENT, **judges)
    return Tables(now.frame, now.benchmark, {}, before=("before", before))


@pytest.mark.parametrize(
    ("reason", "later", "settings"),
    [
        ("", WAVE, {}),
        ("", WAVE.assign(cluster=WAVE["item"], item="again-" + WAVE["item"]), {}),
        ("judges", WAVE.assign(rater="k"), {"judges": ["k"]}),
        ("raters", WAVE.assign(rater="p"), {"judges": []}),
        ("mix", WAVE.assign(rater=["j", *"k" * 19] * 2), {"earlier": WAVE.assign(rater=["k", *"j" * 19] * 2)}),
        ("turns", WAVE.assign(turn=1), {"earlier": pd.concat([WAVE.assign(turn=turn) for turn in (1, 2)])}),
        ("simulator", WAVE.assign(simulator="t"), {}),
        ("options", WAVE, {"method": PERCENT | {"cap": 90}}),
        ("items", WAVE[WAVE["verdict"] > 10], {}),
        ("items", WAVE.assign(item="new-" + WAVE["item"]), {}),
    ],
)
def test_a_change_is_claimed_only_like_for_like(reason, later, settings):
    tables = changes(later.assign(verdict=later["verdict"] + 30), **settings)
    found = tables["changes"]
    assert (list(found["reason"]), list(found["p"].isna())) == ([reason] * 2, [bool(reason)] * 2)
    assert list(found["separated"]) == ["no" if reason else "yes"] * 2
    assert [problem.kind for problem in tables.warnings([], "")] == ["waves not joined"] * bool(reason)


def test_a_new_model_has_no_change_and_an_unranked_one_no_test():
    later = pd.concat([WAVE.iloc[8:], WAVE[WAVE["model"] == "B"].assign(model="C")])
    assert changes(later)["changes"][["model", "reason"]].to_numpy().tolist() == [["A", "unranked"], ["B", ""]]


@pytest.mark.parametrize("settings", ["", "withhold: [clusters]\nrater_key: synthetic\n"])
def test_a_drawn_sheet_is_blind_and_is_read_back(cli, tmp_path, settings):
    judged = random_rows("rubric", models=["Aster", "=Birch"], items=40).query("rater == 'j1' and turn == 1")
    judged = judged.assign(item="A question, number " + judged["item"], reason="The judge's reason")
    judged.drop(columns="rung").to_csv(tmp_path / "r.csv", index=False)
    head = f"schema: 1\ntitle: Synthetic\nversion: 1\nmethod: rubric\njudges: [j1]\nslices: {{risk: []}}\n{settings}"
    (tmp_path / "benchmark.yml").write_text(head := head + "sources:\n  - r.csv\n", encoding="utf-8")
    entry = cli("sample", tmp_path, "--seed", 7, "--clusters", 12).stdout
    for name, seed in (("same", 7), ("other", 8)):
        cli("sample", tmp_path, "--seed", seed, "--clusters", 12, "--name", name)
    drawn, same, other = ((tmp_path / f"{name}.csv").read_text("utf-8-sig") for name in ("audit", "same", "other"))
    assert drawn == same != other
    assert [word for word in ("Aster", "Birch", "j1", "reason") if word in drawn] == []
    (tmp_path / "benchmark.yml").write_text(head + entry, encoding="utf-8")
    assert "144 of the 144 audit judgments of 'Aster' are blank" in cli("score", tmp_path, status=1).stderr
    sheet = pd.read_csv(tmp_path / "audit.csv")
    assert sheet["verdict"].isna().all()
    sheet.assign(rater="Ottoline", verdict=np.where(sheet["points"] > 0, "yes", "no")).to_csv(
        tmp_path / "audit.csv", index=False
    )
    assert "already" in cli("sample", tmp_path, "--seed", 7, status=1).stderr
    found = sitegen.score(tmp_path)
    assert found["calibrated"][["items", "clusters"]].to_numpy().tolist() == [[24, 12]] * 2
    assert list(select(found["panels"], side="people")["value"]) == [100, 100]


def test_waves_that_cannot_be_joined_are_told_why(cli, tmp_path):
    cli("init", tmp_path)
    shutil.copytree(
        CASES / "waves", tmp_path / "results", dirs_exist_ok=True, ignore=shutil.ignore_patterns("changes*")
    )
    assert_matches(sitegen.score(tmp_path / "results/june")["changes"], CASES / "waves/changes-rules-3.csv")
    config = tmp_path / "results/june/benchmark.yml"
    config.write_text(config.read_text("utf-8").replace('version: "1"', "version: 2"), encoding="utf-8")
    assert "their versions differ (1 and 2)" in cli("diff", tmp_path).stderr
    assert sitegen.score(config.parent)["changes"].empty


def test_an_audit_that_matches_nothing_is_not_ignored_in_silence():
    rows = pd.concat([WAVE, WAVE.assign(use="audit", rater="p", run="2")])
    assert [problem.kind for problem in board(rows, PERCENT).warnings([], "")] == ["unmatched audit"]


@pytest.mark.parametrize(("misspelt", "strays"), [("Aster,c05,", 1), ("Cedar,", 5)])
def test_audit_rows_of_no_scored_response_are_counted(tmp_path, misspelt, strays):
    sheet = shutil.copytree(CASES / "audited/board", tmp_path / "board") / "people.csv"
    sheet.write_text(sheet.read_text("utf-8").replace(misspelt, misspelt[:-1] + "x,"), "utf-8")
    with pytest.raises(sitegen.InputError, match=f"{strays} of the 35 audit judgments"):
        sitegen.score(sheet.parent)
