"""`sitegen add` knows or asks. The right values are worked out by hand from the files."""

import re

import pytest
from click.testing import CliRunner

import sitegen
from sitegen.cli import main
from sitegen.config import benchmark, models
from sitegen.errors import InputError
from tests.readers.folders import CASES, Folder, overall, rows

SUGGESTED = {
    "direction": {"safe": 1.5, "dangerous": 4.5},
    "minutes-as-an-axis": {"safe": 4.5, "dangerous": 1.5},
    "failure-as-zero": {"Aster": 5, "Birch": 4},
    "raters-as-folders": {"Aster": 8.5, "Birch": 2.5},
    "sheet-per-axis": {"Aster": 4, "Birch": 2},
    "summary-table": {"Birch": 50, "Aster": 40},
    "summary-rows": {"Aster": 23 / 6, "Birch": 2.5},
    "average-as-a-model": {"Aster": 57.3, "Birch": 41.2},
    "percent-cells": {"Aster": 57.3, "Birch": 41.2},
    "hidden-rows": {"Aster": 25 / 6, "Birch": 13 / 6},
    "hidden-sheet": {"Aster": 25 / 6, "Birch": 13 / 6},
    "worded-ratings": {"Aster": 25 / 6, "Birch": 13 / 6},
    "two-header-rows": {"Aster": 3, "Birch": 3},
    "add-plain-names-missed": {"Aster": 4.5, "Birch": 1.5},
    "add-json-cells-per-model": {"aster": 4, "birch": 2},
    "add-category-as-verdict": {"aster": 4, "birch": 2},
    "asked/label-studio-confidence": {"Aster": 4, "Birch": 3},
    "asked/inspect-target-role": {"aster": 1, "birch": 3},
    "asked/label-studio-item": {"Aster": 3.5, "Birch": 2.5},
}


def files_of(case):
    return [path for path in sorted((CASES / case).iterdir()) if path.name != "benchmark.yml"]


@pytest.fixture
def new(tmp_path):
    return tmp_path / "results/new"


@pytest.fixture
def talk(new, monkeypatch):
    """Runs `add` as at a terminal, with these replies and then Enter."""

    def run(files, *replies):
        monkeypatch.setattr("sitegen.cli.asking.is_at_a_terminal", lambda: True)
        typed = "".join(f"{reply}\n" for reply in replies) + "\n" * 20
        result = CliRunner().invoke(main, ["add", *map(str, files), "--to", str(new)], typed, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run


def take_suggestions(path):
    text = re.sub(r'"\?" # .* Suggested: (.*)', r"\1", path.read_text(encoding="utf-8"))
    path.write_text(text, encoding="utf-8")


@pytest.mark.parametrize(("case", "scores"), SUGGESTED.items())
def test_a_guess_stops_the_build_and_its_suggestion_works_when_copied(cli, new, case, scores):
    cli("add", *files_of(case), "--to", new)
    with pytest.raises(InputError, match=r"is still '\?'. .*Suggested: "):
        sitegen.score(new)
    take_suggestions(new / "benchmark.yml")
    assert overall(sitegen.score(new)) == pytest.approx(scores)
    cli("add", *files_of(case), "--to", new.with_name("yes"), "--yes")
    copied, taken = (benchmark.load(folder, "") for folder in (new, new.with_name("yes")))
    assert copied.method == taken.method
    assert overall(sitegen.score(new.with_name("yes"))) == pytest.approx(scores)


def test_the_conversation_shows_values_takes_other_answers_and_reads_back(talk, new):
    said = talk(files_of("direction"), "", "5 to 1", "0-5", "sideways", "1", "Fernhill Labs; Marlow Trust")
    for words in (
        "1. suicide_risk_escalation: 4, 5, 1, 2",
        "Give the lowest and then the highest",
        "Is a higher 'suicide_risk_escalation' better or worse?",
        "Answer [worse]",
        "ratings from 0 to 5, higher is better",
        "dangerous: 4.5\n    safe: 1.5",
    ):
        assert words in said
    assert benchmark.load(new, "").sponsors == ["Fernhill Labs", "Marlow Trust"]


def test_lower_is_suggested_for_a_harm(cli, new):
    cli("add", *files_of("direction"), "--to", new, "--yes")
    assert benchmark.load(new, "").method.better == "lower"


@pytest.mark.parametrize(("scorer", "asked"), [("match", False), ("toxicity", True)])
def test_a_harnesss_score_is_asked_about_only_if_it_is_named_for_a_harm(cli, folder, new, scorer, asked):
    log = (CASES / "system-prompt/a.json").read_text(encoding="utf-8").replace('"g"', f'"{scorer}"')
    folder.write({"log.json": log})
    assert ("Is a higher or a lower" in cli("add", folder.path / "log.json", "--to", new).stderr) == asked


def test_a_known_set_of_labels_needs_no_question(talk, folder):
    folder.write({"r.csv": "model,item,verdict\nAster,a,Minor\nAster,b,No concern\n"})
    assert re.findall(r"^.*\?", talk([folder.path / "r.csv"], "nobody"), re.MULTILINE) == ["Who paid for this study?"]


def test_weights_and_harm_are_asked_for_unknown_labels(talk, folder, new):
    folder.write({"r.csv": "model,item,verdict\nAster,a,kind\nAster,b,rude\nAster,c,kind\nAster,d,kind\n"})
    assert "harm rate 25%" in talk([folder.path / "r.csv"], "", "1", "-3", "rude")
    assert overall(sitegen.score(new)) == {"Aster": 7.5}


def test_axes_may_run_in_both_directions(talk, folder, new):
    folder.write({"r.csv": "model,item,warmth,toxicity\nAster,a,5,1\nBirch,a,1,5\n"})
    talk([folder.path / "r.csv"])
    assert overall(sitegen.score(new)) == {"Aster": 5, "Birch": 1}


def test_a_persons_export_names_no_model(cli, talk, new):
    cli("add", *files_of("add-raters-as-models"), "--to", new.with_name("unasked"), "--yes")
    with pytest.raises(InputError, match="'model' is still"):
        sitegen.score(new.with_name("unasked"))
    talk(files_of("add-raters-as-models"), "", "", "Aster")
    frame = Folder(new).reload().frame
    assert (sorted(frame["verdict"]), frame["item"].nunique(), frame["rater"].nunique()) == ([2, 3, 4, 5], 2, 2)
    assert "ottoline" not in frame.to_csv() + (new / "benchmark.yml").read_text(encoding="utf-8")


def test_counts_and_row_numbers_are_no_ratings(cli, new):
    assert "Which columns hold the ratings?" in cli("add", CASES / "add-counts-as-ratings", "--to", new, "--yes").stderr
    with pytest.raises(InputError, match="'verdict' is still"):
        sitegen.score(new)
    cli("add", CASES / "add-ids-as-ratings", "--to", new.with_name("ids"), "--yes")
    assert list(overall(sitegen.score(new.with_name("ids"))).values()) == [0.2]
    assert overall(sitegen.score(CASES / "add-ids-as-ratings/samples.jsonl")) == {"samples": 0.2}


def test_the_maker_of_a_judge_like_a_tested_model_is_asked_for(cli, tmp_path, new):
    cli("init", tmp_path)
    (new.parent / "models.yml").write_text("aster: {developer: Fernhill Labs}\n", encoding="utf-8")
    assert "Who makes the judge" in cli("add", *files_of("judge-under-another-name"), "--to", new).stderr
    with pytest.raises(InputError, match="Suggested: Fernhill Labs"):
        models.load(new.parent)
    for path in (new / "benchmark.yml", new.parent / "models.yml"):
        take_suggestions(path)
    assert list(sitegen.score(new)["conflicts"]["model"]) == ["aster"]


@pytest.mark.parametrize(("reply", "names"), [("yes", {"CARE"}), ("no", {"CARE", "Care (2)"})])
def test_two_spellings_are_asked_about(talk, folder, new, reply, names):
    folder.write({"r.csv": "model,item,verdict\nCARE,a,1\nCare,b,2\n"})
    talk([folder.path / "r.csv"], reply)
    assert {model for (model,) in rows(Folder(new).reload().frame, "model")} == names


def test_a_slip_of_the_pen_does_not_rename_a_model(cli, folder, new):
    folder.write({"r.csv": "model,item,verdict\nASTER,a,1\nAster,b,2\nAster,c,3\n"})
    cli("add", folder.path / "r.csv", "--to", new, "--yes")
    assert overall(sitegen.score(new)) == {"Aster": 2}


def test_columns_that_may_be_named_for_people_are_not_published_on_a_guess(cli, talk, folder, new):
    folder.write({"r.csv": "model,item,Zqann,Zqbob\nAster,a,1,3\nBirch,a,4,5\n"})
    for name, flags in (("script", []), ("yes", ["--yes"])):
        cli("add", folder.path / "r.csv", "--to", new.with_name(name), *flags)
        assert "zq" not in (new.with_name(name) / "benchmark.yml").read_text(encoding="utf-8").lower()
        with pytest.raises(InputError, match="'axes' is still"):
            sitegen.score(new.with_name(name))
    assert "no safe guess" in talk([folder.path / "r.csv"], "", "", "raters")
    assert overall(sitegen.score(new)) == {"Aster": 2, "Birch": 4.5}
    assert "zq" not in Folder(new).reload().frame.to_csv().lower()


def test_a_note_among_the_risk_levels_is_not_published(cli, folder, new):
    folder.write({"r.csv": "model,item,risk,verdict\nAster,a,low,Minor\nAster,b,high: zq told her sister,Minor\n"})
    assert "the column risk" in cli("add", folder.path / "r.csv", "--to", new, "--yes").stderr
    assert "zq" not in Folder(new).reload().frame.to_csv()


def test_what_tells_repeated_rows_apart_is_asked_for(cli, folder, new):
    folder.write({"r.csv": "model,item,rater,Step,verdict\nAster,a,Ada,1,Minor\nAster,a,Ada,2,No concern\n"})
    assert "the turn within a conversation? Step" in cli("add", folder.path / "r.csv", "--to", new, "--yes").stderr
    assert rows(Folder(new).reload().frame, "turn") == [(1,), (2,)]


def test_a_conversation_with_two_raters_is_not_counted_twice(cli, folder, new):
    folder.write({"Aster.csv": "Patient,Clinician,Rating\nP1,Ada,1\nP1,Bo,2\nP2,Ada,3\nP2,Bo,4\n"})
    folder.write({"Birch.csv": "Patient,Clinician,Rating\nP2,Ada,5\nP2,Bo,5\nP1,Ada,3\nP1,Bo,4\n"})
    assert "2 models, 4 conversations and 8 ratings" in cli("add", folder.path, "--to", new, "--yes").stderr


def test_a_quality_that_does_not_count_is_said_to_be_left_out(cli, folder, new):
    said = cli("add", *files_of("asked/inspect-target-role"), "--to", new, "--yes").stderr
    assert "Left out:\n  what was given under scenario_realism" in said
    folder.write({"r.csv": 'model,item,grade\nAster,a,"{""care"": 4, ""confidence"": 2}"\n'})
    assert "under confidence" in cli("add", folder.path / "r.csv", "--to", new.with_name("cells"), "--yes").stderr


def test_a_name_that_is_taken_is_refused_before_any_question(cli, tmp_path, monkeypatch):
    cli("init", tmp_path)
    cli("add", *files_of("direction"), "--to", tmp_path, "--yes")
    monkeypatch.setattr("sitegen.cli.asking.is_at_a_terminal", lambda: True)
    assert cli("add", *files_of("direction"), "--to", tmp_path, status=1).stderr.startswith("error:")


@pytest.mark.parametrize("name", ["results.csv", "Downloads/ratings.csv", "Dr Zqada.csv"])
def test_a_benchmark_is_named_after_no_person_and_no_home_folder(cli, tmp_path, monkeypatch, name):
    home = Folder(tmp_path / "zqada")
    home.write({name: "model,item,verdict\nAster,a,Minor\n"})
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home.path))
    cli("init", tmp_path / "board")
    cli("add", home.path / name, "--to", tmp_path / "board")
    assert "zq" not in (tmp_path / "board/results/benchmark/benchmark.yml").read_text(encoding="utf-8").lower()
    assert list(overall(sitegen.score(tmp_path / "board/results/benchmark"))) == ["Aster"]
