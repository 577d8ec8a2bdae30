import pytest

from tests.publish import sample
from tests.publish.sample import edit, write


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
    messages = cli("check", root).stderr
    assert "line 8: 'runs' names 'cedar'" in messages
    assert "line 9: 'replies' names 'brich'" in messages
    assert "'fernhill/Aster' here and 'aster' in replies look like one model" in messages
    assert "no errors, 3 warnings" in messages
    cli("check", root, "--strict", status=1)
    cli("build", root, "--strict", status=1)
    assert not (root / "site").exists()
    write(root / "results/models.yml", "aster: {aliases: [fernhill/Aster]}")
    assert "look like one model" not in cli("check", root).stderr


@pytest.mark.parametrize("command", ["check", "build", "serve", "report"])
def test_outside_a_publication_nothing_is_written(tmp_path, cli, command):
    assert "sitegen init" in cli(command, tmp_path, status=1).stderr
    assert list(tmp_path.iterdir()) == []
