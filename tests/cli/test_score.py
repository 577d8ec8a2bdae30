"""`sitegen score` and the API behind it."""

import io
import json
import re
import subprocess
import sys

import pandas as pd
import pytest

import sitegen
from tests.site import sample
from tests.site.sample import edit, write

# By hand: aster earns 5 of 8 and then 8 of 8, a mean of 81.25. birch earns 3 - 2 of 8, then -2 clipped to 0: 6.25.
MET = {("aster", "t1"): (1, 0, 0), ("aster", "t2"): (1, 1, 0), ("birch", "t1"): (0, 1, 1), ("birch", "t2"): (0, 0, 1)}
ROWS = [(*key, "low", *line, met) for key in MET for line, met in zip(sample.CRITERIA, MET[key], strict=True)]
FRAME = pd.DataFrame(ROWS, columns=sample.HEADER)


@pytest.fixture
def folder(root):
    sample.write_rows(root / "results/replies/judgments.csv", ROWS)
    return root / "results/replies"


def overall(table):
    whole = table.fillna({"axis": "", "slice": ""}).query("measure == 'score' and axis == '' and slice == ''")
    return dict(zip(whole["model"], whole["value"], strict=True))


def test_a_folder_a_file_and_a_frame_give_the_hand_calculation(folder):
    for source in (folder, str(folder / "benchmark.yml"), folder / "judgments.csv", FRAME):
        assert overall(sitegen.score(source, "rubric")["estimates"]) == {"aster": 81.25, "birch": 6.25}


def test_options_win_over_the_folders_own(folder):
    # Unclipped, birch's two readings are 1/8 and -2/8, and their mean is clipped to 0.
    for source in (folder, folder / "judgments.csv", FRAME):
        scores = sitegen.score(source, {"name": "rubric", "clip": "mean"}, slices={})
        assert overall(scores["estimates"])["birch"] == 0
        assert set(scores["estimates"]["slice"]) == {""}


def test_a_callers_edit_changes_no_later_table():
    scores = sitegen.score(FRAME, "rubric")
    table = scores["estimates"]
    table["value"] = 0.0
    assert overall(scores["estimates"])["aster"] == 81.25


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (FRAME, {}, "has no method"),
        (FRAME, {"method": "rubrik"}, "Did you mean 'rubric'"),
        (FRAME, {"method": "rubric", "slice": {}}, "Did you mean 'slices'"),
        (FRAME.drop(columns="verdict"), {"method": "rubric"}, "verdict"),
    ],
)
def test_bad_input_raises_with_its_problems(frame, options, message):
    with pytest.raises(sitegen.InputError, match=message) as raised:
        sitegen.score(frame, **options)
    assert raised.value.problems[0].fix


def test_a_publications_folder_has_its_names_and_conflicts(folder, cli):
    write(folder.parent / "models.yml", "aster-2: {developer: Fernhill Labs, aliases: [aster]}")
    edit(folder / "benchmark.yml", "method:", "sponsors: [Fernhill Labs]\nmethod:")
    assert list(overall(sitegen.score(folder)["estimates"])) == ["aster-2", "birch"]
    conflicts = json.loads(cli("score", folder, "--table", "conflicts", "--format", "json").stdout)
    assert ("aster-2", "Fernhill Labs") in [(row["model"], row["party"]) for row in conflicts]


def test_outside_a_publication_conflicts_are_unknown_not_none(folder, cli):
    assert "conflicts" not in sitegen.score(FRAME, "rubric")
    assert "publication" in cli("score", folder / "judgments.csv", "--table", "conflicts", status=1).stderr


def test_csv_and_json_agree_and_warnings_stay_off_stdout(folder, cli):
    sample.write_rows(folder / "judgments.csv", [*ROWS[:-1], (*ROWS[-1][:-1], "")])
    as_csv, as_json = (cli("score", folder, "--format", form) for form in ("csv", "json"))
    records = json.loads(as_json.stdout, parse_constant=pytest.fail)
    assert overall(pd.read_csv(io.StringIO(as_csv.stdout))) == overall(pd.DataFrame(records))
    # One item is left of birch's two, and one cluster has no standard error.
    assert {row["se"] for row in records if row["model"] == "birch"} == {None}
    assert "birch is not ranked" in as_csv.stderr
    assert cli("score", folder, "--strict", status=1).stdout == ""
    assert re.search(r"n/a +birch +12\.5 +n/a", cli("score", folder).stdout)


def test_the_board_does_not_rank_what_it_cannot_separate(folder, cli):
    board = cli("score", folder).stdout
    assert re.search(r"1-2 +aster +81\.3 .*\n +1-2 +birch +6\.3 ", board)
    assert "synthetic" in board
    assert "under 10 clusters" in board


def test_a_reported_board_keeps_its_digits_and_gains_no_interval(tmp_path, cli):
    write(tmp_path / "figures.csv", "model,score\naster,57.25\nbirch,60\n")
    board = cli("score", tmp_path / "figures.csv", "--method", "reported").stdout
    assert re.search(r"1 +birch +60(\.00)?\n +2 +aster +57\.25\n", board)
    assert "not been tested" in " ".join(board.split())
    assert "interval" not in board


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--table", "rank"], 2, "Did you mean 'ranks'"),
        (["--method", "veramh"], 2, "Did you mean 'vera-mh'"),
        (["--format", "xml"], 2, "xml"),
        (["--method", "vera-mh"], 1, "judgments.csv, row 2"),
    ],
)
def test_exit_status(folder, cli, arguments, status, message):
    assert message in cli("score", folder, *arguments, status=status).stderr


def test_a_path_that_is_no_benchmark(root, cli):
    assert "no such file" in cli("score", root / "nothing", status=1).stderr
    assert "results/NAME" in cli("score", root, status=1).stderr


def test_help_imports_neither_pandas_nor_mkdocs():
    command = [sys.executable, "-X", "importtime", "-m", "sitegen", "--help"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "sitegen.cli" in done.stderr
    assert not re.search(r"\b(pandas|mkdocs|numpy|pydantic)\b", done.stderr)


@pytest.mark.parametrize("name", ["example-rubric", "example-crisis-2026-09", "mpact-s"])
def test_the_overall_rows_are_those_of_the_whole_table(pytestconfig, name):
    scores = sitegen.score(pytestconfig.rootpath / "results" / name)
    whole = scores["estimates"].query("axis == '' and slice == ''").reset_index(drop=True)
    assert 0 < len(whole) < len(scores["estimates"])
    pd.testing.assert_frame_equal(scores.overall(), whole)


@pytest.mark.parametrize(("second", "warned"), [((1, 2), False), ((2, 1), True)])
def test_the_board_says_when_the_raters_disagree(cli, tmp_path, second, warned):
    """Two units, each rated 1 and 2: alpha is 1 - (n - 1) * 4 / 8 with n = 4."""
    ratings = (("a", (1, 2)), ("b", second))
    rows = [f"aster,{item},{rater},{value}" for rater, values in ratings for item, value in enumerate(values)]
    (tmp_path / "r.csv").write_text("\n".join(["model,item,rater,verdict", *rows]), encoding="utf-8")
    said = " ".join(cli("score", tmp_path / "r.csv", "--method", "scale").stdout.split())
    assert ("agreement" in said, "alpha is -0.50, against 0.8." in said) == (warned, warned)
