"""`sitegen add --into` and `--wave-of`."""

import errno
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from sitegen.cli import main
from sitegen.config import benchmark
from sitegen.drafting import staging
from tests.site.sample import finish, start, tree, write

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


def results(items=12, prompt="Be kind.", note=""):
    return "Case,Mark,system_prompt,Note\n" + "".join(f"c{n},{n % 5},{prompt},{note}\n" for n in range(items))


@pytest.fixture
def board(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("init", ".")
    write((folder := tmp_path / "results/replies") / "benchmark.yml", CONFIG)
    for model in ("aster", "birch"):
        write(folder / f"runs/{model}.csv", results(note=model))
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
        write(tmp_path / "inbox/results.csv", results(note=model))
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
        write(tmp_path / f"inbox/{model}.csv", results(note=model))
    cli("add", "inbox", "--wave-of", "replies", "--date", "2026-09")
    assert "When were the models run?" in cli("add", "inbox", "--wave-of", "replies-2026-09").stderr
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
        write(board / f"runs/{model}.csv", with_column("use", ["score"], results(note=model)))
    write(tmp_path / "cedar.csv", with_column("use", ["score", use]))
    before = tree(tmp_path)
    assert {"audit": "audit", "agreement": "second opinion"}[use] in cli(
        "add", "cedar.csv", "--into", "replies", status=1
    ).stderr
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
        write(board / f"runs/{model}.csv", with_column("rater", ["owl"], results(note=model)))
    write(tmp_path / "cedar.csv", text)
    told = cli("add", "cedar.csv", "--into", "replies").stderr
    assert said in told and "is like for like" not in told


def test_settings_of_its_own_are_not_like_for_like(board, tmp_path, cli):
    write(board / "benchmark.yml", CONFIG + "run: {settings: one try}\nruns: {cedar: {settings: best of 16}}\n")
    write(tmp_path / "cedar.csv", results())
    assert "NOT like for like; no other model states its" in cli("add", "cedar.csv", "--into", "replies").stderr


def test_a_wave_asks_before_it_scores_files_that_may_be_second_opinions(board, tmp_path, cli):
    write(board / "judge.csv", "model,item,rater,verdict\naster,c1,owl,1\n")
    write(board / "benchmark.yml", CONFIG.replace("replies:", "  - {path: judge.csv, use: agreement}\nreplies:"))
    for model in ("aster", "birch"):
        write(tmp_path / f"inbox/{model}.csv", results(note=model))
    cli("add", "inbox", "--wave-of", "replies", "--date", "2026-09")
    assert "'use' is still" in cli("score", "results/replies-2026-09", status=1).stderr


def test_two_adds_at_once_lose_neither(board, tmp_path, cli):
    for model in ("cedar", "elm", "fir"):
        write(tmp_path / f"{model}/results.csv", results(note=model))
    adds = [
        start("add", f"{m}/results.csv", "--into", "replies", "--model", m, cwd=tmp_path)
        for m in ("cedar", "elm", "fir")
    ]
    for process in adds:
        finish(process)
    assert models(cli, board) == {"aster", "birch", "cedar", "elm", "fir"}


KILLED = """
import os
from sitegen.cli import main
from sitegen.drafting import staging
staging.publish = lambda *arguments: os._exit(9)
main(["add", "inbox/cedar.csv", "--into", "replies"])
"""


def test_a_killed_add_leaves_nothing_for_git_and_the_next_clears_up(board, tmp_path, cli):
    write(tmp_path / "inbox/cedar.csv", results())
    (tmp_path / ".gitignore").unlink()
    assert subprocess.run([sys.executable, "-c", KILLED], check=False).returncode == 9
    assert list(tmp_path.glob("results/.adding-*/new/runs/cedar.csv"))
    subprocess.run(["git", "init", "-q"], check=True)
    staged = subprocess.run(["git", "add", "-An", "results"], capture_output=True, text=True, check=True).stdout
    assert "cedar" not in staged and "aster" in staged
    cli("add", "inbox/cedar.csv", "--into", "replies")
    assert [path.name for path in (tmp_path / "results").iterdir()] == ["replies"]


@pytest.mark.parametrize("flags", [["--yes"], ["--into", "replies", "--model", "lab/cedar"], ["--wave-of", "replies"]])
def test_a_disk_that_fills_at_any_write_changes_nothing(board, tmp_path, cli, monkeypatch, flags):
    write(tmp_path / "inbox/gpt-9.csv", results())
    before, real = tree(tmp_path), staging.write
    for allowed in range(10):
        left = iter(range(allowed))

        def failing(path, text, left=left):
            if next(left, None) is None:
                real(path, "")
                raise OSError(errno.ENOSPC, "No space left on device")
            real(path, text)

        monkeypatch.setattr(staging, "write", failing)
        result = CliRunner().invoke(main, ["add", "inbox/gpt-9.csv", *flags], catch_exceptions=False)
        if result.exit_code == 0:
            break
        assert "No space left" in result.stderr and tree(tmp_path) == before
    assert 1 < allowed < 9


def test_a_name_that_windows_reserves_is_no_benchmarks(board, tmp_path, cli):
    assert "Windows" in cli("add", board / "runs/aster.csv", "--to", "results/aux", status=1).stderr
    board.rename(board.with_name("CON.2026"))
    assert "Windows" in cli("check", status=1).stderr
