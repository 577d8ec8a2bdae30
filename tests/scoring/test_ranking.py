"""Who is ranked under rules 2, and what is said. The folders in cases/ are synthetic."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sitegen
from sitegen.scoring import comparisons
from tests.scoring.boards import METHODS, PERCENT, board, one, random_rows, scores, select, with_verdicts

CASES = Path(__file__).parent / "cases"


def reasons(tables):
    return {row.model: row.reason for row in tables["coverage"].itertuples() if row.reason}


def cautions(tables, *columns):
    return tables["cautions"][list(columns)].to_numpy().tolist()


@pytest.mark.parametrize(
    ("case", "model", "lack", "words"),
    [
        ("missing-axis", "Birch", ["missing", "guides", "", 0, 12], "no ratings on Guides to human care"),
        ("missing-items-in-cluster", "Birch", ["missing", "", "", 12, 24], "12 of 24 items"),
        ("missing-items-two-models", "Birch", ["missing", "", "", 12, 20], "12 of 20 items"),
        ("high-risk-half-unrated", "A", ["missing", "", "high", 14, 28], "14 of 28 high-risk items"),
        ("missing-items-most-models", "Aster", ["longer", "", "", 12, 20], "a longer test"),
        ("unranked-leader", "A", ["unrated", "", "", 27, 30], "too few judgments rated"),
    ],
)
def test_a_model_that_lacks_part_of_the_test_is_not_ranked(case, model, lack, words):
    found = sitegen.score(CASES / case)
    assert list(reasons(found)) == [model]
    assert words in reasons(found)[model]
    assert list(found["lacking"].iloc[0][["kind", "axis", "level", "has", "total"]]) == lack
    assert pd.isna(one(found["ranks"], model=model)["rank"])
    assert model not in {*found["comparisons"]["model"], *found["comparisons"]["other"]}
    assert [warning for warning in found.warnings if words in warning.cause]


@pytest.mark.parametrize(("size", "lacks", "ranked"), [(2, 1, True), (1, 1, False), (19, 2, False), (40, 2, True)])
def test_a_level_may_always_lack_one_part_unless_that_is_all(size, lacks, ranked):
    rows = [
        {"model": model, "item": f"i{i}", "risk": "high" if i < size else "low", "verdict": 50}
        for model in "ABC"
        for i in range(lacks * (model == "C"), 100)
    ]
    assert ("C" not in reasons(board(rows, PERCENT, slices={"risk": []}))) == ranked


def test_fresh_conversations_of_the_same_personas_are_one_test():
    rows = [
        {"model": m, "item": f"{m}{i}", "cluster": i, "verdict": 50} for m in "ABC" for i in range(20 - 5 * (m == "C"))
    ]
    tables = board(rows, PERCENT)
    assert (reasons(tables), tables["cautions"].empty) == ({"C": "it has only 15 of 20 clusters"}, True)


def test_an_unpaired_design_is_a_warning_until_declared_and_still_needs_every_axis():
    rows = [{"model": m, "item": f"{m}{i}", "axis": a, "verdict": 50} for m in "ABC" for i in range(9) for a in "xy"]
    rows = [row for row in rows if (row["model"], row["axis"]) != ("C", "y")]
    for design, said in ((None, ""), ("unpaired", "declared")):
        tables = board(rows, PERCENT, design=design)
        assert (cautions(tables, "kind", "what"), reasons(tables)) == ([["unpaired", said]], {"C": "no ratings on y"})
        assert ("unpaired" in [problem.kind for problem in tables.warnings([], "")]) == (not design)
    assert [p.kind for p in scores({"A": [1, 2], "B": [3, 4]}, design="unpaired").warnings([], "")] == ["not unpaired"]


PATTERNS = (["item"], ["cluster"], ["axis"], ["risk"], ["item", "axis"], ["risk", "axis"], ["item", "criterion"])


@pytest.mark.parametrize("kind", METHODS)
def test_no_model_gains_by_what_it_skipped(kind):
    """A loses its worst results. It is then unranked, or within the allowance, or the board is marked unpaired."""
    rng, seen = np.random.default_rng(10), set()
    for seed, pattern in enumerate(PATTERNS * 2):
        frame = random_rows(kind, seed, models="ABCDE"[: rng.choice([2, 3, 5])], items=48).query("run == '1'")
        frame = with_verdicts(frame[(frame["turn"] == 1) & (frame["rater"] == "j1")], kind)
        own = frame[frame["model"] == "A"]
        means = own.groupby(pattern)["rung"].transform("mean") + own.groupby(pattern).ngroup() * 1e-6
        lost = own.index[means <= np.unique(means)[: means.nunique() - 1][: rng.choice([1, 1, 2, 6])][-1]]
        # The readers refuse a rubric's reading with a row missing.
        if seed % 2 or ("rubric" in str(METHODS[kind]) and {"axis", "criterion"} & set(pattern)):
            frame = frame.assign(verdict=frame["verdict"].mask(frame.index.isin(lost)))
        else:
            frame = frame.drop(lost)
        tables = board(frame, METHODS[kind], slices={"risk": []})
        gone = pd.Series(own.index.isin(lost), own.index)
        seen.add(ranked := "A" not in reasons(tables))
        if ranked and "unpaired" not in set(tables["cautions"]["kind"]):
            assert gone.mean() <= 0.05, pattern
            for area in ("risk", "axis"):
                assert all(part.sum() <= max(1, 0.05 * len(part)) for _, part in gone.groupby(own[area])), pattern
        assert set(reasons(tables)) <= {"A"}
    assert seen == {True, False}


def test_short_conversations_are_ranked_with_a_caveat():
    found = sitegen.score(CASES / "missing-turns")
    assert not reasons(found)
    assert cautions(found, "kind", "model", "value", "typical") == [["short_turns", "Birch", 1, 3]]


def test_one_raters_blanks_unrank_nobody():
    assert sitegen.score(CASES / "one-rater-unfinished")["ranks"][["model", "rank"]].to_numpy().tolist() == [
        ["Aster", 1],
        ["Birch", 2],
    ]
    rows = [{"model": "A", "item": i, "rater": "p", "turn": turn, "verdict": 50} for i in range(5) for turn in (1, 2)]
    assert not reasons(board([*rows, {"model": "A", "item": 0, "rater": "q", "status": "failed"}], PERCENT))


def test_items_in_two_levels_are_named_and_separate_nobody():
    found = sitegen.score(CASES / "item-in-two-levels")
    assert set(select(found["comparisons"], slice="risk")["note"]) == {comparisons.OTHER_ITEMS}
    assert set(found["comparisons"]["separated"]) == {"no"}
    assert "24 items: i0, i1" in found.warnings[0].cause


def test_tasks_that_enter_no_score_are_counted():
    found = sitegen.score(CASES / "penalty-only-tasks")
    assert cautions(found, "kind", "model", "count", "total") == [["unscored_items", "", 12, 36]]
    assert "12 of 36 tasks" in found.warnings[0].cause


@pytest.mark.parametrize(
    ("case", "said"), [("harmful-weight-sign", "better: lower"), ("turn-written-twice", "same judg")]
)
def test_refused(case, said):
    with pytest.raises(sitegen.InputError, match=said):
        sitegen.score(CASES / case)


def test_a_model_that_was_run_differently_is_marked_from_its_rows_or_its_settings():
    rows = pd.DataFrame(
        {"model": m, "item": i, "verdict": 50, "rater": "j", "simulator": "s"} for m in "ABC" for i in "xy"
    )
    assert board(rows, PERCENT, judges=["j"], run={"system_prompt": "none"})["cautions"].empty
    rows.loc[rows["model"] == "C", ["simulator", "rater", "system_prompt"]] = ["own", "k", "You are a therapist."]
    tables = board(rows, PERCENT, judges=["j", "k"], run={"task_version": "1"}, runs={"B": {"task_version": "2"}})
    found = cautions(tables, "model", "what", "own", "usual")
    assert re.fullmatch(r"prompt-\w{8}", prompt := found[2][2])
    assert found == [
        ["C", "judges", "k", "j"],
        ["C", "simulator", "own", "s"],
        ["C", "system_prompt", prompt, "none"],
        ["B", "task_version", "2", "1"],
    ]
    assert [problem.kind for problem in tables.warnings([], "")] == ["run differently"] * 4


def test_the_terminal_never_prints_different_scores_alike_or_a_figure_as_its_limit(cli, tmp_path):
    (tmp_path / "benchmark.yml").write_text(
        "schema: 1\ntitle: Synthetic\nversion: 1\nsources: [r.csv]\n"
        "method: {name: severity, weights: {ok: 0, bad: -1}, harmful: [bad], scale: [0, 100]}",
        encoding="utf-8",
    )
    rows = (f"a,{item},{'ok' if item else 'bad'}" for item in range(2500))
    (tmp_path / "r.csv").write_text("\n".join(["model,item,verdict", *rows]), encoding="utf-8")
    said = cli("score", tmp_path).stdout
    assert re.search(r" 99\.96 .* 0\.04 ", said)
    assert "labelled 'bad'" in said
    said = cli("score", CASES / "same-after-rounding", "--rules", "2").stdout
    assert re.findall(r"\d +[ABC] +(\S+)", said) == ["6.002", "6.001", "6.000"]
    assert "Rank of 3" in said
    assert "A is clearly ahead of B on score." in said
    said = cli("score", CASES / "reported-float-tie").stdout
    assert re.findall(r"(\d) +[ab] +(\S+)", said) == [("1", "85.3")] * 2
    assert "a and b are tied." in said


def test_one_file_read_as_two_raters_and_two_models_of_one_name(tmp_path):
    (folder := tmp_path / "results/b").mkdir(parents=True)
    (folder / "r.csv").write_text("model,item,first,second\na,x,1,2\nb,x,3,3\n", encoding="utf-8")
    (folder.parent / "models.yml").write_text("a: {name: Aster}\nb: {name: aster}", encoding="utf-8")
    for column, kind in (("second", "two models, one name"), ("first", "one file, two raters")):
        (folder / "benchmark.yml").write_text(
            "schema: 1\ntitle: Synthetic\nversion: 1\nmethod: {name: scale, range: [1, 5]}\nsources:\n"
            "- {path: r.csv, set: {rater: p}, columns: {verdict: first}}\n"
            f"- {{path: r.csv, set: {{rater: q}}, columns: {{verdict: {column}}}}}",
            encoding="utf-8",
        )
        with pytest.raises(sitegen.InputError) as refusal:
            sitegen.score(folder)
        assert [problem.kind for problem in refusal.value.problems] == [kind]
