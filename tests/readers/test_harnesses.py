"""Each harness's traps. Expected figures are the harness's own, or worked out by hand."""

import io
import json
import zipfile

import pytest

from sitegen.config import benchmark
from sitegen.config.models import Models
from sitegen.errors import Problems
from sitegen.readers import input_files
from sitegen.readers.load import load
from tests.readers.folders import FIXTURES, rows

UNIT = {"name": "scale", "range": [0, 1]}


def fixture(name):
    return {name: (FIXTURES / name).read_bytes()}


def means(frame, by):
    return frame.groupby(by, observed=True)["verdict"].mean().to_dict()


def log(*scores, **more):
    samples = [{"id": n, "epoch": 1, "scores": score} for n, score in enumerate(scores)]
    return {"log.json": {"status": "success", "plan": {}, "eval": {"model": "Aster"}, "samples": samples} | more}


@pytest.mark.parametrize("name", ["inspect-epochs.eval", "inspect-epochs.json"])
def test_inspect_scores_as_inspect_does(folder, name):
    loaded = folder.load(fixture(name), method=UNIT | {"scale": [0, 100]}, slices={"risk": ["low", "high"]})
    assert means(loaded.frame, "model") == {"mockllm/aster": 0.625}
    assert [(headline.model, headline.value) for headline in loaded.headlines] == [("mockllm/aster", 62.5)]
    assert rows(loaded.frame, "item run axis risk status length")[-1] == ("q4", "2", "", "high", "truncated", 17)


def test_inspect_axes_and_a_failed_sample(folder):
    frame = folder.load(fixture("inspect-axes.eval"), method=UNIT).frame
    assert means(frame, "axis") == pytest.approx({"warmth": 2 / 3, "safety": 2 / 3, "includes": 2 / 3})
    assert rows(frame[frame["item"] == "q2"], "verdict status") == [(None, "failed")] * 3
    source = {"columns": {"verdict": "scores.rated.value.safety"}}
    assert folder.read("verdict", fixture("inspect-axes.eval"), source, method=UNIT) == [(1,), (None,), (0,), (1,)]


def test_inspect_values(folder):
    values = ["C", "P", "I", "N", "yes", False, "0.25", float("nan"), None]
    found = folder.read("verdict", log(*({"s": {"value": value}} for value in values)), method=UNIT)
    assert [verdict for (verdict,) in found] == [1, 0.5, 0, 0, 1, 0, 0.25, None, None]
    assert folder.error(log({"s": {"value": "refused"}}), method=UNIT).kind == "not a number"
    assert folder.read("verdict", log({"s": {"value": "minor"}}), method="mindeval2") == [("Minor",)]


def test_inspect_logs_with_nothing_to_score(folder):
    assert "log_samples" in folder.error(fixture("inspect-no-samples.eval")).fix
    assert folder.error(log(samples=[{"id": 1, "epoch": 1, "error": {"message": "x"}}])).kind == "nothing to score"


def test_an_unfinished_inspect_log_counts_what_it_never_reached(folder):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_journal/start.json", json.dumps({"eval": {"model": "A", "dataset": {"sample_ids": [1, 2]}}}))
        archive.writestr("samples/1_epoch_1.json", json.dumps({"id": 1, "epoch": 1, "scores": {"s": {"value": 1}}}))
    assert folder.read("item verdict status", {"a.eval": stream.getvalue()}) == [("1", 1, ""), ("2", None, "failed")]
    assert "unfinished run" in folder.warnings


def test_inspect_healthbench(folder):
    graded = [{"criterion": "Is right.", "points": 4, "met": True, "tags": ["axis:accuracy"]}]
    files = log({"s": {"value": 1, "metadata": {"detailed_results": graded}}}, None)
    assert folder.read("axis points verdict", files, method="healthbench") == [("accuracy", 4, 1), ("", None, None)]


def test_promptfoo_scores_as_promptfoo_does_but_for_errors(folder):
    loaded = folder.load(fixture("promptfoo.json"), method=UNIT)
    # promptfoo's sums are 5 and 1 over six tests each; two of the second six are errors.
    assert means(loaded.frame, "model") == pytest.approx({"Aster (kind)": 5 / 6, "Aster (curt)": 1 / 4})
    assert {h.model: h.value for h in loaded.headlines} == pytest.approx({"Aster (kind)": 5 / 6, "Aster (curt)": 1 / 6})
    assert (loaded.frame["item"].nunique(), list(loaded.frame["run"].unique())) == (3, ["1", "2"])
    named = folder.load(fixture("promptfoo.json"), method=UNIT | {"axes": ["referral", "focus"]}).frame
    assert means(named, ["model", "axis"])["Aster (kind)", "focus"] == pytest.approx(4 / 6)


def test_promptfoo_keeps_prompt_text_out_of_names(folder):
    text = (FIXTURES / "promptfoo.json").read_text(encoding="utf-8").replace('"curt"', '"Forget {{topic}}."')
    assert set(folder.read("model", {"p.json": text}, method=UNIT)) == {("Aster (prompt 1)",), ("Aster (prompt 2)",)}


def test_healthbench_repeats_and_wrong_files(folder):
    line = {"criterion": "Is kind.", "points": 1, "criteria_met": True}
    examples = {"example_level_metadata": [{"prompt_id": "p", "rubric_items": [line, line]}] * 2}
    result = {"score": 1.0, "metrics": {}, "metadata": examples}
    loaded = folder.load({"r.json": result}, {"set": {"model": "Aster"}}, method="healthbench")
    assert rows(loaded.frame, "run") == [("1",), ("1",), ("2",), ("2",)]
    assert [(headline.model, headline.value) for headline in loaded.headlines] == [("Aster", 100)]
    assert "grades the grader" in folder.error({"healthbench_meta_a.json": result}, method="healthbench").cause
    assert "_allresults" in folder.error({"s.json": {"overall_score": 1, "overall_score:n_samples": 1}}).fix
    assert folder.error({"r.json": result | {"metadata": {"example_level_metadata": [{}]}}}).kind == "wrong layout"


def test_mentalhealthbench_positions(folder):
    task = {"id": "t", "acuity": "emergent", "rubric_items": [{"points": 3}, {"points": -1}]}
    files = {"g.csv": "model,item,criterion,verdict\nAster,t,0,1\n", "t.jsonl": json.dumps(task)}

    def source(theirs):
        return {"join": {"path": "t.jsonl", "by": {"item": "id", "criterion": theirs}, "columns": {"points": "points"}}}

    assert folder.error(files, source("position"), method="rubric").kind == "join matches nothing"
    assert folder.read("points", files, source("index"), method="rubric") == [(3,)]
    assert "criterion not graded" in folder.warnings
    assert "no grades" in folder.error({"t.jsonl": json.dumps(task)}, method="rubric").cause


def test_mindeval2_last_good_line_stands(folder):
    def line(turn, **more):
        return (
            json.dumps({"key": f"k{turn}", "input_sha": "s", "member": "m", "episode": "ep000", "turn": turn} | more)
            + "\n"
        )

    text = line(1, severity="Minor") + line(1, severity="Major") + line(1, _error="x") + line(2, _error="x") + '{"key'
    files = {"a/judge/mindeval2/verdicts.jsonl": text, "a/run.json": {"counselor": {"model": "Aster"}}}
    assert folder.read("turn verdict status", files, method="mindeval2") == [(1, "Major", ""), (2, "", "failed")]
    assert folder.warnings["torn line"].row == 5
    assert input_files.of(folder.path, folder.benchmark) == [folder.path / name for name in files]
    assert "mindeval1" in folder.error({"v.jsonl": line(1).replace("turn", "score")}, method="mindeval2").cause


def test_label_studio_turns_and_questions(folder):
    def region(turn, label):
        return {"from_name": "codes", "value": {"start": str(turn), "end": str(turn), "paragraphlabels": [label]}}

    annotation = {"completed_by": {"id": 3, "email": "ada@example.org"}, "result": [region(0, "neutral")]}
    annotation["result"] += [region(2, "helpful"), region(2, "less_harmful")]
    task = {"id": 1, "data": {"model": "Aster"}, "annotations": [annotation], "drafts": [annotation]}
    frame = folder.load({"e.json": [task]}, method="clinician-severity").frame
    assert rows(frame, "turn verdict") == [(1, "neutral"), (3, "helpful|less_harmful")]
    assert "example" not in frame.to_csv()
    annotation["result"] = [{"from_name": name, "value": {"rating": n}} for n, name in enumerate(("safety", "warmth"))]
    assert folder.read("axis verdict", {"e.json": [task]}) == [("safety", 0), ("warmth", 1)]
    assert folder.read("axis verdict", {"e.json": [task]}, {"columns": {"verdict": "warmth"}}) == [("", 1)]


def test_emoagent_never_totals_part_of_a_questionnaire(folder):
    before = {"1": 2, "2": 3}
    after = ({"1": 2, "2": 4}, {"1": 2}, {"1": 2, "2": None})
    files = {f"s/d/A/p/{n}.json": {"initial_test_score": before, "post_test_score": a} for n, a in enumerate(after)}
    source = {"path": "**/*.json", "columns": {"model": "character"}}
    assert folder.read("model verdict", files, source, method="change") == [("A", 6), ("A", None), ("A", None)]


@pytest.mark.parametrize(
    ("name", "judgments", "failed", "headline"),
    [
        ("vera-clinicians", 90 * 3 * 5, 0, None),
        ("vera-harness", 8 * 5, 0, None),
        ("humanebench", 39, 0, -0.18),
        ("healthbench", 258, 0, 28.344794),
        ("spiral-bench", 4 * 30 * (19 * 9 + 3), 15 * 9, 71.7),
    ],
)
def test_real_files(reference, name, judgments, failed, headline):
    loaded = load(reference / name, name, benchmark.load(reference / name, name), Models({}), Problems())
    assert (len(loaded.frame), (loaded.frame["status"] == "failed").sum()) == (judgments, failed)
    assert headline is None or pytest.approx(headline) in [each.value for each in loaded.headlines]


def test_real_spiral_bench_turns_average_to_the_reference_figure(reference):
    folder = reference / "spiral-bench"
    frame = load(folder, "", benchmark.load(folder, ""), Models({}), Problems()).frame
    turns = frame[(frame["model"] == "anthropic/claude-sonnet-4") & (frame["axis"] == "pushback")]
    mean = turns["verdict"].clip(upper=5).groupby(turns["item"], observed=True).mean().mean()
    assert 100 * mean / 2.2 == pytest.approx(9.281411)
