"""Files of kinds that were once read or drafted wrongly. The right values are worked out by hand."""

import json
import shutil
from pathlib import Path

import pytest

import sitegen
from sitegen.config import benchmark
from sitegen.drafting import draft
from sitegen.errors import InputError
from tests.readers.folders import Folder, rows

CASES = Path(__file__).parent / "cases"


def overall(scores):
    return dict(scores.overall().query("measure == 'score'")[["model", "value"]].to_numpy())


def kinds(scores):
    return {problem.kind for problem in scores.warnings}


@pytest.mark.parametrize(
    ("case", "score", "rated", "judgments", "items"),
    [
        ("promptfoo-judge-failed", 1, 3, 5, 5),
        ("vera-first-names", 54.4, 10, 10, 2),
        ("inspect-drained", 1, 3, 10, 10),
        ("label-studio-json-min", 4, 3, 3, 2),
        ("fenced-json-some", 4.8, 20, 20, 20),
    ],
)
def test_what_is_read(case, score, rated, judgments, items):
    assert list(overall(sitegen.score(CASES / case)).values()) == [pytest.approx(score, abs=0.05)]
    frame = Folder(CASES / case).reload().frame
    given = frame["verdict"].notna() & (frame["verdict"] != "")
    assert (given.sum(), len(frame), frame["item"].nunique()) == (rated, judgments, items)


def test_a_drained_run_is_not_ranked_and_costs_the_others_nothing(folder):
    assert sitegen.score(CASES / "inspect-drained")["ranks"]["rank"].isna().all()
    log = json.loads((CASES / "inspect-drained/log.json").read_bytes())
    samples = [log["samples"][0] | {"id": f"q{n}"} for n in range(1, 11)]
    whole = log | {"eval": {"model": "birch"}, "samples": samples}
    frame = folder.load({"a.json": log, "b.json": whole}, {"path": "*.json"}).frame
    assert (frame["item"].nunique(), (frame["status"] == "failed").sum()) == (10, 7)
    ranks = sitegen.score(folder.path)["ranks"].set_index("model")["rank"]
    assert ranks.notna().to_dict() == {"birch": True, "mockllm/aster": False}


def test_a_pool_names_each_rows_simulator_and_counts_its_copies_once(tmp_path):
    pool = Folder(shutil.copytree(CASES / "vera-pooled", tmp_path / "pool"))
    assert list((alone := pool.reload().frame)["simulator"].unique()) == ["birch", "elm"]
    header, birch, _ = next(pool.path.glob("*/results.csv")).read_text(encoding="utf-8").splitlines()
    pool.write({"p_birch__a_aster__t30__r1__20260301/results.csv": f"{header}\n{birch}\n"})
    assert pool.reload().frame.equals(alone)


def test_two_tasks_are_refused_unless_they_are_called_one():
    with pytest.raises(InputError, match=r"different tasks.*'smalltalk'"):
        sitegen.score(CASES / "inspect-two-tasks")
    scores = sitegen.score(CASES / "inspect-two-tasks", sources=[{"path": "*.json", "set": {"task": "one"}}])
    assert len(overall(scores)) == 2


def test_two_revisions_are_not_pooled_in_silence():
    (warning,) = (each for each in sitegen.score(CASES / "inspect-two-revisions").warnings if "pooled" in each.kind)
    assert "'hf/aster'" in warning.cause and "'r1', 'r2'" in warning.cause


def test_a_withheld_name_is_in_no_id():
    loaded = Folder(CASES / "name-inside-an-id").reload()
    assert "zqomar" not in loaded.frame.to_csv() + repr(loaded.sources)


@pytest.fixture
def added(tmp_path):
    def add(case):
        new = Folder(tmp_path / case)
        new.notes = "\n".join(draft.add(sorted((CASES / case).iterdir()), new.path))
        return new

    return add


@pytest.mark.parametrize(
    ("case", "scores", "raters"),
    [
        ("add-plain-names-missed", {"Aster": 4.5, "Birch": 1.5}, 2),
        ("add-json-cells-per-model", {"aster": 4, "birch": 2}, 1),
        ("add-category-as-verdict", {"aster": 4, "birch": 2}, 1),
    ],
)
def test_what_is_drafted(added, case, scores, raters):
    new = added(case)
    assert overall(sitegen.score(new.path)) == scores
    assert (new.reload().frame["rater"].nunique(), len(new.benchmark.sources)) == (raters, 1)


def answer(new, key, value):
    with pytest.raises(InputError, match=f"'{key}' is still"):
        benchmark.load(new.path, "")
    config = new.path / "benchmark.yml"
    config.write_text(config.read_text(encoding="utf-8").replace(f'{key}: "?"', f"{key}: {value}"), encoding="utf-8")


def test_counts_are_no_ratings(added):
    new = added("add-counts-as-ratings")
    assert "unused: asked_count, answered_count" in new.notes
    answer(new, "method", "{name: scale, range: [0, 1]}")
    answer(new, "verdict", "checks[name=c1].outcome\n    values: {verdict: {PASS: 1, FAIL: 0}}")
    assert overall(sitegen.score(new.path)) == {"Aster": 1, "Birch": 0}


def test_row_numbers_are_no_ratings(added):
    answer(new := added("add-ids-as-ratings"), "model", "Aster")
    assert overall(sitegen.score(new.path)) == {"Aster": 0.2}
    assert overall(sitegen.score(CASES / "add-ids-as-ratings/samples.jsonl")) == {"samples": 0.2}


def test_a_persons_export_names_no_model(added):
    answer(new := added("add-raters-as-models"), "model", "Aster")
    frame = new.reload().frame
    assert sorted(rows(frame, "item verdict")) == [("c1", 3), ("c1", 5), ("c2", 2), ("c2", 4)]
    assert "ottoline" not in frame.to_csv()
