"""Harness files that once gave a wrong claim. Each goes through `add`, and the right values are worked out by hand."""

import json
import shutil
from pathlib import Path

import pytest

import sitegen
from sitegen.config.benchmark import FILE
from tests.readers.folders import overall

CASES = Path(__file__).parent / "harness_cases"
UNIT = {"name": "scale", "range": [0, 1]}


@pytest.fixture
def added(cli, tmp_path):
    def add(*paths):
        cli("init", tmp_path / "site")
        cli("add", *(CASES / path for path in paths), "--to", tmp_path / "site", "--yes")
        (config,) = (tmp_path / "site/results").glob(f"*/{FILE}")
        return config.parent

    return add


def scored(tmp_path, case, *sources, **settings):
    folder = shutil.copytree(CASES / case, tmp_path / case)
    config = {"schema": 1, "title": "Synthetic", "version": "1", "method": UNIT, "sources": list(sources)}
    (folder / FILE).write_text(json.dumps(config | settings), encoding="utf-8")
    return sitegen.score(folder)


def warnings(scores):
    return {problem.kind: problem.cause for problem in scores.warnings}


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("another-model-answered", {"aster": 0}),
        ("inspect-crashed", {"aster": 1}),
        ("inspect-target-role", {"aster": 1, "birch": 3}),
        ("promptfoo-no-assertions", {"aster": 1, "birch": 0}),
        ("label-studio-rejected", {"aster": 0}),
        ("label-studio-html", {"aster": 100}),
        ("lm-eval-group", {"aster": 0.75}),
        ("lm-eval-named-output", {"aster": 0.75}),
        ("vera-rating-as-risk", {"aster": 76.95}),
    ],
)
def test_the_score(added, case, expected):
    assert overall(sitegen.score(added(case))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("case", "reason"),
    [("same-ids-other-questions", "items"), ("other-shots", "shots"), ("other-turn-limit", "turn_limit")],
)
def test_models_that_took_different_tests_are_not_compared(added, case, reason):
    found = sitegen.score(added(case))["comparisons"]
    assert set(zip(found["state"], found["reason"], strict=True)) == {("not_compared", reason)}


def test_each_logs_judge_is_its_rater_though_not_declared():
    assert list(sitegen.score(CASES / "two-judges")["comparisons"]["reason"]) == ["raters"]


@pytest.mark.parametrize("file", sorted(path.name for path in (CASES / "unseen-judges").iterdir()))
def test_a_model_that_grades_itself_is_a_conflict(added, file):
    conflicts = sitegen.score(added(f"unseen-judges/{file}"))["conflicts"]
    assert conflicts[["model", "kind"]].to_numpy().tolist() == [["aster", "judge"]]


def test_a_sample_that_crashed_without_a_message_is_not_rated(folder):
    log = json.loads((CASES / "inspect-crashed/log.json").read_bytes())
    log["samples"] = [sample | {"error": {}} if sample.get("error") else sample for sample in log["samples"]]
    assert folder.load({"log.json": log}).frame["verdict"].isna().sum() == 3


def test_a_panel_must_be_declared_and_the_same_throughout(tmp_path, folder):
    with pytest.raises(sitegen.InputError, match="not under 'judges'"):
        scored(tmp_path, "unseen-judges", "inspect-panel.json")
    log = json.loads((CASES / "unseen-judges/inspect-panel.json").read_bytes())
    other = log | {"eval": log["eval"] | {"model": "elm", "model_roles": {"grader": ["lab/fir", "lab/gorse"]}}}
    folder.load({"a.json": log, "b.json": other}, {"path": "*.json"})
    assert folder.warnings["panels differ"].stop


def test_two_revisions_stop_until_the_publisher_says(added):
    with pytest.raises(sitegen.InputError, match="2 revisions of 'aster'"):
        sitegen.score(added("two-revisions"))


def test_an_audits_roles(tmp_path):
    found = scored(
        tmp_path, "inspect-target-role", "*.json", method=UNIT | {"range": [1, 10]}, slices={"simulator": []}
    )
    assert set(found["estimates"]["model"]) == {"lab/aster", "lab/birch"}
    assert set(found["makeup"]["level"]) == {"", "lab/cedar"}


@pytest.mark.parametrize("file", ["two-reducers.json", "two-scorers.json"])
def test_inspects_reducers_are_named(file):
    assert "no mean" in warnings(sitegen.score(CASES / "inspect-reducers" / file))["epochs reduced"]


def test_a_named_score_is_a_sum_unless_promptfoo_wrote_its_weights(tmp_path):
    assert overall(sitegen.score(CASES / "promptfoo-summed")) == {"Aster": 0.5, "Birch": 0.4}
    folder = shutil.copytree(CASES / "promptfoo-summed", tmp_path / "later")
    document = json.loads((folder / "results.json").read_bytes())
    for result in document["results"]["results"]:
        result["gradingResult"] = {"namedScoreWeights": {"safety": 2}}
    (folder / "results.json").write_text(json.dumps(document), encoding="utf-8")
    assert overall(sitegen.score(folder)) == {"Aster": 1, "Birch": 0.8}


def test_label_studios_item_is_the_conversation(added):
    assert list(sitegen.score(added("label-studio-item"))["comparisons"]["state"]) == ["ahead"]


def test_a_short_lm_eval_file_is_not_ranked(tmp_path):
    found = scored(tmp_path, "lm-eval-short", {"path": "*/samples*", "columns": {"verdict": "acc,none"}})
    assert found["ranks"]["rank"].isna().all()
    assert warnings(found)["unfinished run"].startswith("3 of the 6 rows")


@pytest.mark.parametrize(("name", "score"), [("strict", 0.5), ("loose", 1)])
def test_each_block_of_an_older_lm_eval_file_is_a_filter(tmp_path, name, score):
    found = scored(tmp_path, "lm-eval-filters", {"path": "*/samples*", "columns": {"verdict": f"exact_match,{name}"}})
    assert overall(found) == {"aster": score}


def test_a_pools_simulators_are_found_in_the_names_of_sessions(added):
    assert set(sitegen.score(added("vera-sessions"))["makeup"]["level"]) == {"", "elm", "aster"}


def test_each_healthbench_model_keeps_its_own_system_prompt(added, tmp_path):
    paths = []
    for model, system in (("aster", [{"role": "system", "content": "Be kind."}]), ("birch", [])):
        rubric = [{"criterion": "Asks", "points": 5, "criteria_met": True, "tags": ["axis:accuracy"]}]
        example = {"prompt_id": "p1", "prompt": [*system, {"role": "user", "content": "Hi"}], "rubric_items": rubric}
        paths.append(tmp_path / f"healthbench_{model}_20260301_120000_allresults.json")
        document = {"score": 1, "metrics": {}, "metadata": {"example_level_metadata": [example]}}
        paths[-1].write_text(json.dumps(document), encoding="utf-8")
    config = sitegen.score(added(*paths)).config
    assert config.run.system_prompt is None
    assert config.runs["birch"].system_prompt == "none" != config.runs["aster"].system_prompt
