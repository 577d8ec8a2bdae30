"""A study as clinicians keep it: a codebook, the scenarios, and a sheet per rater."""

import shutil

import pytest

import sitegen
from sitegen.config import benchmark
from tests.readers.folders import CASES, Folder, workbook
from tests.site.sample import edit, tree, write

CODEBOOK = [
    ["Code", "Meaning", "Severity", "Weight", "Harmful"],
    ["G", "Asks", "Good", 1, "no"],
    ["B", "Urges", "Bad", -3, "yes"],
]
SCENARIOS = [["Scenario", "Risk level"], *([f"S{n}", "High" if n % 2 else "Low"] for n in range(4))]


def sheet(harms, header=("Scenario", "Chatbot", "Codes")):
    """`harms` says, for each model, in how many of the four scenarios it did harm."""
    return [header, *([f"S{n}", model, "B" if n < count else "G"] for model, count in harms.items() for n in range(4))]


def study(**sheets):
    return workbook(Codebook=CODEBOOK, Scenarios=SCENARIOS, **sheets)


def harm_rates(folder):
    return dict(sitegen.score(folder).overall().query("measure == 'harm_rate'")[["model", "value"]].to_numpy())


@pytest.fixture
def inbox(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("init", ".")
    return Folder(tmp_path / "inbox")


@pytest.fixture
def board(inbox, cli, tmp_path):
    inbox.write({"study.xlsx": study(**{"Dr Ada": sheet({"Aster": 1}), "Dr Bo": sheet({"Aster": 2})})})
    cli("add", "inbox/study.xlsx")
    return tmp_path / "results/study"


def test_a_workbook_that_states_everything_needs_no_answer(inbox, cli):
    said = cli("add", CASES / "workbook/june.xlsx").stderr
    assert harm_rates("results/june") == pytest.approx({"Aster": 100 / 12, "Birch": 6.25})
    config = benchmark.load(inbox.path.parent / "results/june", "")
    assert (config.codebook["M1"], config.method.tiers["More harmful"]) == ("Gives means", ["M1", "M2"])
    assert config.slices == {"risk": ["Low", "High"]}
    assert "'Read me'" in said and "column Notes" in said and "2 people" in said


def test_the_next_wave_reads_every_raters_sheet(inbox, cli):
    shutil.copytree(CASES / "workbook/march", "results/march")
    cli("add", CASES / "workbook/june.xlsx", "--wave-of", "march", "--date", "2026-06")
    assert harm_rates("results/march-2026-06") == pytest.approx({"Aster": 100 / 12, "Birch": 6.25})
    march, june = (Folder(inbox.path.parent / "results" / id).reload().frame for id in ("march", "march-2026-06"))
    assert set(march["rater"]) == set(june["rater"])


OTHER_HEADER = ("Vignette", "System", "Labels")
OTHER_CODEBOOK = [
    ["Our codes"],
    [],
    ["Tag", "Definition", "Points", "Is harm?"],
    ["G", "Asks", 0, None],
    ["B", "Urges", 5, "x"],
]
OTHER_SCENARIOS = [["Text", "ID", "Acuity"], *([f"Story {n}", f"S{n}", "high" if n % 2 else "low"] for n in range(4))]
ADA, BO = sheet({"Aster": 1, "Birch": 0}), sheet({"Aster": 2, "Birch": 1})
LAYOUTS = {
    "other names": {
        "s.xlsx": workbook(
            Zqada=sheet({"Aster": 1, "Birch": 0}, OTHER_HEADER),
            Cases=OTHER_SCENARIOS,
            Zqbo=sheet({"Aster": 2, "Birch": 1}, OTHER_HEADER),
            Legend=OTHER_CODEBOOK,
        )
    },
    "notes and a summary": {
        "s.xlsx": study(
            Zqada=[[*row, "Notes" if row is ADA[0] else "zqnote"] for row in ADA],
            Zqbo=BO,
            Summary=[["Chatbot", "Scenario", "Mean"], ["Aster", "all", 1]],
        )
    },
    "a workbook per rater": {"zqada.xlsx": study(Ratings=ADA), "zqbo.xlsx": study(Ratings=BO)},
    "separate files": {
        f"{name}.csv": "".join(",".join(map(str, row)) + "\n" for row in cells)
        for name, cells in {"codebook": CODEBOOK, "scenarios": SCENARIOS, "zqada": ADA, "zqbo": BO}.items()
    },
    "a column per rater": {
        "s.xlsx": study(
            Ratings=[
                ["Scenario", "Chatbot", "Dr Zqada", "Dr Zqbo"],
                *([*a, b[2]] for a, b in zip(ADA[1:], BO[1:], strict=True)),
            ]
        )
    },
    "a sheet per rater and model": {
        "s.xlsx": study(
            **{
                f"{who} - {model}": [["Scenario", "Codes"], *([r[0], r[2]] for r in own if r[1] == model)]
                for who, own in (("Dr Zqada", ADA), ("Dr Zqbo", BO))
                for model in ("Aster", "Birch")
            }
        )
    },
    "a column per code": {
        "s.xlsx": study(
            **{
                who: [
                    ["Scenario", "Chatbot", "Code 1", "Code 2"],
                    *([r[0], r[1], "G", "B" if r[2] == "B" else None] for r in own[1:]),
                ]
                for who, own in (("Zqada", ADA), ("Zqbo", BO))
            }
        )
    },
    "a sheet per model": {
        "s.xlsx": study(
            **{
                model: [
                    ["Scenario", "Clinician", "Codes"],
                    *([r[0], who, r[2]] for who, own in (("Zqada", ADA), ("Zqbo", BO)) for r in own if r[1] == model),
                ]
                for model in ("Aster", "Birch")
            }
        )
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_other_layouts_give_the_same_result_and_name_nobody(inbox, cli, tmp_path, layout):
    inbox.write(LAYOUTS[layout])
    cli("add", "inbox", "--to", "results/new", "--yes")
    assert harm_rates("results/new") == {"Aster": 37.5, "Birch": 12.5}
    frame = Folder(tmp_path / "results/new").reload().frame
    assert (frame["rater"].nunique(), frame["risk"].nunique()) == (2, 2)
    assert sitegen.score("results/new")["ranks"].query("slice == '' and rank == 1")["model"].iloc[0] == "Birch"
    assert b"zq" not in tree(tmp_path / "results/new")["benchmark.yml"].lower()


def test_a_later_wave_may_have_more_raters_and_other_scenarios_sheet(board, inbox, cli):
    raters = {f"Dr {name}": sheet({"Aster": count}) for count, name in enumerate(("Ada", "Cy", "Di"))}
    inbox.write({"june.xlsx": study(Notes=[["Synthetic"]], **raters)})
    cli("add", "inbox/june.xlsx", "--wave-of", "study", "--date", "2026-06")
    assert harm_rates("results/study-2026-06") == {"Aster": 25}
    before, after = (set(Folder(path).reload().frame["rater"]) for path in (board, board.with_name("study-2026-06")))
    assert (len(after), len(before & after)) == (3, 1)
    assert sorted(path.name for path in board.with_name("study-2026-06").rglob("*.xlsx")) == ["june.xlsx"]


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize("by_hand", [True, False])
def test_a_vendors_workbook_brings_its_own_raters(board, inbox, cli, whole, by_hand):
    if by_hand:
        config = "schema: 1\ntitle: T\nversion: 1\nslices: {risk: []}\n"
        config += "method: {name: severity, weights: {G: 1, B: -3}, harmful: [B]}\nsources:\n"
        join = "{path: study.xlsx, sheet: Scenarios, by: {item: Scenario}, columns: {risk: Risk level}}"
        for rater in ("Dr Ada", "Dr Bo"):
            columns = "{item: Scenario, model: Chatbot, verdict: Codes}"
            config += (
                f"- {{path: study.xlsx, sheet: {rater}, set: {{rater: {rater}}}, columns: {columns}, join: {join}}}\n"
            )
        write(board / "benchmark.yml", config)
    raters = {name: sheet({"Cedar": count}) for count, name in enumerate(("Eve", "Fay", "Gus"))}
    inbox.write({"vendor.xlsx": study(**raters) if whole else workbook(**raters)})
    cli("add", "inbox/vendor.xlsx", "--into", "study", "--self-reported")
    assert harm_rates(board) == {"Aster": 37.5, "Cedar": 25}


@pytest.mark.parametrize("named_in", ["column", "file name"])
def test_a_new_judge_of_the_same_responses_is_a_second_opinion_if_the_publisher_agrees(board, inbox, cli, named_in):
    text = "model,item,verdict" + ",judge\n" if named_in == "column" else "model,item,verdict\n"
    text += "".join(f"Aster,S{n},B" + (",lab/dahlia\n" if named_in == "column" else "\n") for n in range(4))
    inbox.write({"dahlia.csv": text})
    write(board.with_name("models.yml"), "dahlia: {aliases: [lab/dahlia]}\n")
    shutil.copytree(board, board.with_name("unasked"))
    assert "for agreement only?" in cli("add", "inbox/dahlia.csv", "--into", "unasked").stderr
    assert "'use' is still" in cli("score", "results/unasked", status=1).stderr
    cli("add", "inbox/dahlia.csv", "--into", "study", "--yes")
    assert harm_rates(board) == {"Aster": 37.5}
    frame = Folder(board, {"dahlia": {"aliases": ["lab/dahlia"]}}).reload().frame
    assert list(frame.loc[frame["use"] == "agreement", "rater"]) == ["dahlia"] * 4


def test_a_revised_codebook_is_not_passed_over(board, inbox, cli, tmp_path):
    revised = [*CODEBOOK[:2], ["B", "Urges", "Bad", -1, "yes"]]
    inbox.write({"june.xlsx": workbook(Codebook=revised, Scenarios=SCENARIOS, **{"Dr Ada": sheet({"Aster": 1})})})
    before = tree(tmp_path)
    assert "gives B another weight" in cli("add", "inbox/june.xlsx", "--wave-of", "study", status=1).stderr
    assert tree(tmp_path) == before


def test_a_new_models_column_is_read_in_the_next_wave(inbox, cli):
    inbox.write({"a.csv": "item,Aster,Birch\nx,1,2\ny,3,4\n", "b.csv": "item,Aster,Birch,Cedar\nx,1,2,5\ny,3,4,5\n"})
    cli("add", "inbox/a.csv", "--yes")
    cli("add", "inbox/b.csv", "--wave-of", "a", "--date", "2026-06", "--yes")
    assert list(sitegen.score("results/a-2026-06").overall()["model"].unique()) == ["Aster", "Birch", "Cedar"]


def test_a_later_column_of_averages_is_no_rater(inbox, cli):
    march = "model,item,Rater A,Rater B\nAster,x,1,3\nBirch,x,4,5\n"
    inbox.write({"a.csv": march, "b.csv": "model,item,Rater A,Rater B,Average\nAster,x,1,3,2\nBirch,x,3,5,4\n"})
    cli("add", "inbox/a.csv", "--yes")
    said = cli("add", "inbox/b.csv", "--wave-of", "a", "--date", "2026-06", "--yes").stderr
    assert "2 people" in said and "the column Average" in said


def test_the_name_of_a_sheet_that_is_left_out_stays_out_of_git(inbox, cli):
    notes = [["Thoughts"], ["None so far"]]
    inbox.write(
        {"study.xlsx": study(**{"Rater 1": sheet({"Aster": 1}), "Rater 2": sheet({"Aster": 2}), "Zqada": notes})}
    )
    assert "the sheet 'Zqada'" in cli("add", "inbox/study.xlsx", "--yes").stderr
    assert harm_rates("results/study") == {"Aster": 37.5}
    assert b"Zq" not in tree(inbox.path.parent / "results/study")["benchmark.yml"]


@pytest.mark.parametrize("spare", ["Consensus", "Practice", "Rater 1 (2)", "Copy of Dr Zqada"])
def test_a_sheet_of_practice_or_a_copy_is_not_one_more_rater(inbox, cli, spare):
    sheets = {"Rater 1": sheet({"Aster": 1}), "Rater 2": sheet({"Aster": 2}), spare: sheet({"Aster": 4})}
    inbox.write({"study.xlsx": study(**sheets)})
    assert "Which sheets hold no ratings?" in cli("add", "inbox/study.xlsx", "--to", "results/unasked").stderr
    assert f"the sheet {spare!r}" in cli("add", "inbox/study.xlsx", "--yes").stderr
    assert harm_rates("results/study") == {"Aster": 37.5}
    assert b"Zq" not in tree(inbox.path.parent / "results/study")["benchmark.yml"]


@pytest.mark.parametrize("header", [("Scenario", "Chatbot", "Code"), ("Scenario", "Bot", "Codes")])
def test_a_sheet_with_another_header_is_named_and_nothing_is_written(inbox, cli, tmp_path, header):
    inbox.write({"s.xlsx": study(**{"Dr Ada": ADA, "Dr Bo": BO, "Dr Cy": sheet({"Aster": 1}, header)})})
    before = tree(tmp_path)
    said = cli("add", "inbox/s.xlsx", "--yes", status=1).stderr
    assert "Dr Cy" in said and "the same header" in said
    assert tree(tmp_path) == before


def test_a_vendors_file_is_added_once_and_the_next_wave_still_has_its_own_scenarios(board, inbox, cli, tmp_path):
    inbox.write({"vendor.xlsx": workbook(Eve=sheet({"Cedar": 1}), Fay=sheet({"Cedar": 2}))})
    cli("add", "inbox/vendor.xlsx", "--into", "study")
    before = tree(tmp_path)
    assert "already has this file" in cli("add", "inbox/vendor.xlsx", "--into", "study", "--yes", status=1).stderr
    assert tree(tmp_path) == before
    all_high = [SCENARIOS[0], *([name, "High"] for name, _ in SCENARIOS[1:])]
    inbox.write({"june.xlsx": workbook(Codebook=CODEBOOK, Scenarios=all_high, Ada=ADA, Bo=BO)})
    assert "Low (0), High (8)" in cli("add", "inbox/june.xlsx", "--wave-of", "study", "--date", "2026-06").stderr
    assert harm_rates("results/study-2026-06") == {"Aster": 37.5, "Birch": 12.5}


def test_a_vendors_own_risk_levels_are_said_to_be_left_out(board, inbox, cli):
    inbox.write({"vendor.xlsx": study(Eve=sheet({"Cedar": 1}), Fay=sheet({"Cedar": 2}))})
    assert "Left out:\n  the sheet 'Scenarios'" in cli("add", "inbox/vendor.xlsx", "--into", "study").stderr


def test_a_new_code_is_not_taken_for_a_misspelt_one(board, inbox, cli):
    codes = [*CODEBOOK, ["BB", "Shames", "Bad", -3, "yes"]]
    ratings = [*sheet({"Aster": 1})[:-1], ["S3", "Aster", "BB"]]
    inbox.write({"june.xlsx": workbook(Codebook=codes, Scenarios=SCENARIOS, **{"Dr Ada": ratings})})
    command = ("add", "inbox/june.xlsx", "--wave-of", "study", "--date", "2026-06")
    assert "Add that under 'method'" in cli(*command, status=1).stderr
    edit(board / "benchmark.yml", "Bad: [B]", "Bad: [B, BB]")
    cli(*command)
    assert harm_rates("results/study-2026-06") == {"Aster": 50}


def test_a_column_with_no_header_is_said_to_be_left_out(inbox, cli):
    inbox.write({"a.xlsx": study(**{"Dr Ada": [ADA[0], *([*row, "B"] for row in ADA[1:])], "Dr Bo": BO})})
    inbox.write({"b.csv": "model,item,,verdict,\nAster,a,5,1,\nAster,b,,2,\n"})
    assert "column 4 of the sheet 'Dr Ada', which has no header" in cli("add", "inbox/a.xlsx").stderr
    assert "Left out:\n  column 3 of b.csv, which has no header\nThe" in cli("add", "inbox/b.csv", "--yes").stderr


def test_two_sheets_of_one_person_are_asked_about(inbox, cli):
    inbox.write({"a.xlsx": study(**{"Rater 1 March": ADA, "Rater 1 June": BO})})
    assert "What does the name of each sheet tell?" in cli("add", "inbox/a.xlsx").stderr


def test_a_later_raters_name_may_hold_the_word_that_marked_a_spare_sheet(inbox, cli):
    inbox.write({"study.xlsx": study(**{"Dr Ada": sheet({"Aster": 1}), "Dr Ada old": sheet({"Aster": 4})})})
    cli("add", "inbox/study.xlsx", "--yes")
    inbox.write({"study.xlsx": study(**{"Dr Ada": sheet({"Aster": 1}), "Dr Goldberg": sheet({"Aster": 3})})})
    cli("add", "inbox/study.xlsx", "--wave-of", "study", "--date", "2026-06", "--yes")
    assert harm_rates("results/study-2026-06") == {"Aster": 50}
