from dataclasses import replace
from types import SimpleNamespace

import pytest

from sitegen.config import accepted_warnings
from sitegen.config.benchmark import Accepted
from sitegen.errors import Problem
from tests.site import sample
from tests.site.sample import edit, write


def test_one_pass_reports_every_benchmark_draft_and_registry(root, cli):
    edit(sample.add_benchmark(root, "first") / "judgments.csv", "t1,high", "t1,hihg")
    edit(sample.add_benchmark(root, "second") / "benchmark.yml", "slices", "slcies")
    (sample.add_benchmark(root, "third", extra="draft: true\n") / "judgments.csv").unlink()
    write(root / "results/models.yml", "aster: {released: soon}")
    result = cli("check", root, status=1)
    for place in ("first/judgments.csv, row 5", "second/benchmark.yml, line 7", "third/", "models.yml, line 1"):
        assert f"results/{place}" in result.stderr
    assert "results/replies" not in result.stderr
    assert result.stdout == ""
    assert not (root / "site").exists()


def test_a_dead_link_is_found_without_building(root, cli):
    write(root / "content/index.md", "[A link](benchmarks/replys/)")
    assert "benchmarks/replys/" in cli("check", root, status=1).stderr


def test_names_that_match_no_model_or_look_like_another(root, cli):
    reply = "replies: [{model: brich, date: 2026-03-14, by: Fernhill Labs, text: Synthetic.}]\n"
    sample.add_benchmark(root, "second", ("fernhill/Aster", "birch"), f"runs: {{cedar: {{settings: x}}}}\n{reply}")
    messages = cli("check", root, status=1).stderr
    assert "second/benchmark.yml: 'runs' names 'cedar'" in messages
    assert "second/benchmark.yml: 'replies' names 'brich'" in messages
    assert "'fernhill/Aster' here and 'aster' in replies look like one model" in messages
    assert "3 errors, 0 warnings" in messages
    cli("build", root, status=1)
    assert not (root / "site").exists()
    write(root / "results/models.yml", "aster: {aliases: [fernhill/Aster]}")
    assert "look like one model" not in cli("check", root, status=1).stderr


@pytest.mark.parametrize("command", ["check", "build", "serve", "report"])
def test_outside_a_publication_nothing_is_written(tmp_path, cli, command):
    assert "sitegen init" in cli(command, tmp_path, status=1).stderr
    assert list(tmp_path.iterdir()) == []


def test_an_accepted_warning_is_quiet_until_it_changes(root, cli):
    folder, warning = root / "results/rated", "1 of the 50 judgments of 'aster' are not rated."
    config = "schema: 1\ntitle: T\nversion: '1'\nmethod: {name: scale, range: [0, 5]}\nsources: [r.csv]\n"
    write(folder / "benchmark.yml", f"{config}accept:\n  - {{warning: {warning}, reason: The rater left.}}\n")

    def check(unrated, status):
        rows = "".join(f"aster,c{n},{'' if n < unrated else n % 5}\n" for n in range(50))
        write(folder / "r.csv", f"model,item,verdict\n{rows}")
        return cli("check", root, "--strict", status=status).stderr

    assert "0 warnings" in check(1, 0)
    assert "change the entry to: 2 of the 50" in check(2, 1)
    assert "quotes no present warning" in check(0, 1)


def test_accepting_covers_neither_an_error_nor_one_more_place():
    config = SimpleNamespace(accept=[Accepted(warning="It is  short.", reason="Known.")])
    warning = Problem("short", "It is short.", "Mend it.", "a.csv", warning=True)
    assert accepted_warnings.applied([warning], config, "") == []
    for found in (
        [replace(warning, warning=False)],
        [replace(warning, count=2)],
        [warning, replace(warning, file="b")],
    ):
        assert accepted_warnings.applied(found, config, "")[:-1] == found
