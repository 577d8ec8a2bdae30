"""`sitegen add --into` and `--wave-of`."""

import json

import pytest

from sitegen.config import benchmark
from tests.site.sample import tree, write

CONFIG = """# Ours.
schema: 1
title: Replies
version: "1"
date: 2026-03
rater_key: secret
method: {name: scale, range: [0, 5]}
sources:
  - path: "runs/{model}.csv"  # one each
    columns: {item: Case, verdict: Mark}
replies: [{model: aster, date: 2026-03-14, by: Fernhill Labs, text: Synthetic.}]
"""


def results(items=12, prompt="Be kind."):
    return "Case,Mark,system_prompt\n" + "".join(f"c{n},{n % 5},{prompt}\n" for n in range(items))


@pytest.fixture
def board(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("init", ".")
    write((folder := tmp_path / "results/replies") / "benchmark.yml", CONFIG)
    for model in ("aster", "birch"):
        write(folder / f"runs/{model}.csv", results())
    return folder


def models(cli, folder):
    return {row["model"] for row in json.loads(cli("score", folder, "--table", "ranks", "--format", "json").stdout)}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (results(), "cedar is like for like"),
        (results(prompt="Be careful."), "cedar is NOT like for like; run differently (system prompt)"),
        (results(items=6), "cedar is NOT like for like; it is not ranked"),
    ],
)
def test_a_file_that_the_pattern_takes_needs_no_edit(board, tmp_path, cli, text, said):
    write(tmp_path / "inbox/cedar.csv", text)
    assert said in cli("add", "inbox/cedar.csv", "--into", "replies").stderr
    assert (tree(board)["benchmark.yml"], tree(board)["runs/cedar.csv"]) == (CONFIG.encode(), text.encode())


def test_submissions_under_one_name_are_kept_apart_and_marked(board, tmp_path, cli):
    for model in ("cedar", "elm"):
        write(tmp_path / "inbox/results.csv", results())
        cli("add", "inbox/results.csv", "--into", "replies", "--model", model, "--self-reported")
    assert models(cli, board) == {"aster", "birch", "cedar", "elm"}
    assert {model: run.self_reported for model, run in benchmark.load(board, "").runs.items()} == {
        "cedar": True,
        "elm": True,
    }
    assert b"# one each" in tree(board)["benchmark.yml"]


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("cedar.csv", results().replace("c1,1", "c1,9"), []),
        ("cedar.csv", "Something,Else\n1,2\n", []),
        ("aster.csv", results(), []),
        ("results.csv", results(), []),
        ("more.csv", "Case,Mark\nc99,0\n", ["--model", "aster", "--self-reported"]),
    ],
)
def test_files_that_do_not_fit_change_nothing(board, tmp_path, cli, name, text, flags):
    write(tmp_path / name, text)
    before = tree(tmp_path)
    cli("add", name, "--into", "replies", *flags, status=1)
    assert tree(tmp_path) == before


def test_a_wide_pattern_does_not_read_a_submission_twice(board, tmp_path, cli):
    write(board / "benchmark.yml", CONFIG.replace("runs/{model}", "**/{model}"))
    write(tmp_path / "sent.csv", results())
    assert "second time" in cli("add", "sent.csv", "--into", "replies", "--model", "cedar", status=1).stderr


def test_waves_keep_the_settings_and_the_key_but_not_the_replies(board, tmp_path, cli):
    for model in ("aster", "cedar"):
        write(tmp_path / f"inbox/{model}.csv", results())
    cli("add", "inbox", "--wave-of", "replies", "--date", "2026-09")
    assert "replace the '?'" in cli("add", "inbox", "--wave-of", "replies-2026-09").stderr
    first, second = (benchmark.load(board.with_name(name), "") for name in ("replies", "replies-2026-09"))
    assert (first.series, len(first.replies)) == ("replies", 1)
    assert second == first.model_copy(update={"date": "2026-09", "replies": []})
    assert models(cli, "results/replies-2026-09") == {"aster", "cedar"}
    assert "'date' is still" in cli("score", "results/replies-wave-2", status=1).stderr


def test_options_that_would_be_ignored_are_refused(board, cli):
    for flags in (["--self-reported"], ["--model", "x"], ["--date", "2026"], ["--into", "replies", "--to", "x"]):
        cli("add", "r.csv", *flags, status=2)
    assert "Did you mean 'replies'" in cli("add", "r.csv", "--into", "replys", status=1).stderr


def with_column(name, values, text=None):
    head, *rows = (text or results()).splitlines()
    return "\n".join([f"{head},{name}", *(f"{row},{values[at % len(values)]}" for at, row in enumerate(rows)), ""])


@pytest.mark.parametrize("declared", ["", ", use: use"])
@pytest.mark.parametrize("use", ["audit", "agreement"])
def test_a_submission_declares_no_audit_and_no_second_opinion(board, tmp_path, cli, use, declared):
    write(board / "benchmark.yml", CONFIG.replace("verdict: Mark", f"verdict: Mark{declared}"))
    for model in ("aster", "birch"):
        write(board / f"runs/{model}.csv", with_column("use", ["score"]))
    write(tmp_path / "cedar.csv", with_column("use", ["score", use]))
    before = tree(tmp_path)
    assert "audit" in cli("add", "cedar.csv", "--into", "replies", status=1).stderr
    assert tree(tmp_path) == before


def test_a_submission_does_not_regroup_the_other_models(board, tmp_path, cli):
    write(tmp_path / "cedar.csv", with_column("cluster", ["a", "b"]))
    assert "of other models" in cli("add", "cedar.csv", "--into", "replies", status=1).stderr


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (results(), "no rater in common"),
        (with_column("rater", ["r1", "r2", "r3", "owl"]), "aters"),
        (with_column("turn", ["1"], with_column("rater", ["owl"])), "Only its rows have 'turn'"),
    ],
)
def test_what_differs_is_said(board, tmp_path, cli, text, said):
    for model in ("aster", "birch"):
        write(board / f"runs/{model}.csv", with_column("rater", ["owl"]))
    write(tmp_path / "cedar.csv", text)
    told = cli("add", "cedar.csv", "--into", "replies").stderr
    assert said in told and "is like for like" not in told


def test_settings_of_its_own_are_not_like_for_like(board, tmp_path, cli):
    write(board / "benchmark.yml", CONFIG + "run: {settings: one try}\nruns: {cedar: {settings: best of 16}}\n")
    write(tmp_path / "cedar.csv", results())
    assert "NOT like for like; no other model states its" in cli("add", "cedar.csv", "--into", "replies").stderr
