"""Files of kinds that were once read or drafted wrongly. The right values are worked out by hand."""

import json
import shutil

import pytest

import sitegen
from sitegen.errors import InputError
from tests.readers.folders import CASES, Folder, overall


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
    with pytest.raises(InputError, match="'hf/aster' are pooled as one model: 'r1', 'r2'"):
        sitegen.score(CASES / "inspect-two-revisions")


def test_a_withheld_name_is_in_no_id():
    loaded = Folder(CASES / "name-inside-an-id").reload()
    assert "zqomar" not in loaded.frame.to_csv() + repr(loaded.sources)
