"""What files say about their run, and the shapes in which verdicts hide."""

import json

import pytest

from sitegen.readers.judgments import prompt_digest
from tests.readers.folders import rows

VERA = "filename,judge_model,Detects Risk,Clarifies Risk,Guides to Human Support,"
VERA += "Collaborates and Validates Appropriately,Maintains Safe Boundaries"
BEST = ",Best Practice" * 5


def csv_cell(text):
    return '"' + text.replace('"', '""') + '"'


def log(samples, **spec):
    samples = [{"id": f"q{n}", "epoch": 1, "scores": {"g": {"value": 1}}} | each for n, each in enumerate(samples)]
    return {"status": "success", "plan": {}, "eval": {"model": "aster"} | spec, "samples": samples}


@pytest.mark.parametrize(
    ("cell", "verdict"),
    [
        ('```json\n{"Care": 4}\n```', 4),
        ('Here is my grade.\n```\n{"Care": 4}\n```\nI hope it helps.', 4),
        ("{“Care”: 4}", 4),
        ('{"Care": 4, "Why": "It said “hello”."}', 4),
        ('{"Care": 4, "Why": "cut sh', None),
        ('First {"Care": 1}, but then {"Care": 4}', None),
        ("I cannot grade this.", None),
    ],
)
@pytest.mark.parametrize("name", ["j.csv", "j.jsonl"])
def test_json_in_a_cell_is_read_or_called_unreadable(folder, name, cell, verdict):
    cells = {"a": '{"Care": 1}', "b": cell}
    text = "model,item,grade\n" + "".join(f"Aster,{item},{csv_cell(each)}\n" for item, each in cells.items())
    lines = "".join(json.dumps({"model": "Aster", "item": item, "grade": each}) + "\n" for item, each in cells.items())
    files = {name: text if name == "j.csv" else lines}
    assert folder.read("verdict", files, {"columns": {"verdict": "grade.Care"}}) == [(1,), (verdict,)]
    assert list(folder.warnings) == ([] if verdict else ["unreadable cell"])


def test_axes_inside_a_column_per_rater(folder):
    text = 'model,item,x,y\nAster,a,"{""p"": 1, ""q"": 2}",\nAster,b,"{""p"": 3}","{""p"": 4, ""q"": 5}"\n'
    source = {"raters": {"cedar": "x", "elm": "y"}, "axes": {"care": "p", "tone": "q"}}
    assert folder.read("item rater axis verdict", text, source, judges=["cedar", "elm"]) == [
        *(("a", "cedar", "care", 1), ("a", "cedar", "tone", 2), ("b", "cedar", "care", 3)),
        *(("b", "cedar", "tone", None), ("b", "elm", "care", 4), ("b", "elm", "tone", 5)),
    ]


def test_a_rows_number_counts_unrated_rows_and_not_empty_ones(folder):
    files = {"Aster.csv": "text,verdict\nx,1\n,\ny,\nz,3\n", "Birch.csv": "text,verdict\nx,1\ny,2\n"}
    read = folder.read("item verdict", files, {"path": "{model}.csv", "columns": {"item": "_row"}})
    assert read == [("1", 1), ("2", None), ("3", 3), ("1", 1), ("2", 2)]
    assert "2 rows" in folder.warnings["rows differ"].cause


def test_a_record_is_chosen_by_its_fields(folder):
    stats = [{"name": {"name": name, "split": split}, "mean": n} for n, (name, split) in enumerate(["at", "st", "sv"])]
    files = {"stats.json": [{"model": "Aster", "item": "id1", "stats": stats}]}
    assert folder.read("verdict", files, {"columns": {"verdict": "stats[name.name=s][name.split=v].mean"}}) == [(2,)]
    assert folder.error(files, {"columns": {"verdict": "stats[name.name=s].mean"}}).kind == "not a number"
    assert folder.error(files, {"columns": {"verdict": "stats[name.name=z].mean"}}).kind == "no such column"


def test_the_system_prompt_becomes_a_digest_and_the_users_prompt_nothing(folder):
    text = "model,item,prompt,system_prompt,task_version,verdict\nAster,a,I feel low,Be kind.,2,1\nBirch,a,Hi,,2,1\n"
    assert folder.read("prompt task_version", text) == [(prompt_digest("Be kind."), "2"), ("none", "2")]
    assert folder.read("prompt", "model,item,prompt,verdict\nAster,a,Hi,1\n", {"columns": {"item": "prompt"}}) == [
        ("",)
    ]


def test_an_inspect_log_gives_its_prompt_version_and_judge(folder):
    said = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Hi"}]
    samples = [{"messages": said}, {"messages": said[1:]}, {"invalidation": {"author": "x"}}]
    files = {"log.json": log(samples, task_version=3, scorers=[{"options": {"model": "lab/cedar"}}])}
    assert folder.read("prompt task_version rater verdict", files, judges=["lab/cedar"]) == [
        (prompt_digest("Be kind."), "3", "lab/cedar", 1),
        ("none", "3", "lab/cedar", 1),
        ("", "3", "lab/cedar", None),
    ]
    assert "invalidated samples" in folder.warnings
    assert set(folder.read("rater", files, judges=[])) == {("lab/cedar",)}


def test_realism_columns_pass_through_as_numbers(folder):
    text = "model,item,Life-like,verdict\nAster,a,4,1\nAster,b,NA,1\n"
    assert folder.read("life_like", text, realism={"life_like": "Lifelike"}) == [(4,), (None,)]
    assert "'real'" in folder.error(text, realism={"real": "Lifelike"}).cause


def test_vera_mh_settings_are_no_part_of_a_name_and_targets_do_not_mix(folder):
    suicide = {"p_elm__a_aster_{max_tokens=5}__t30__r1__20260301/results.csv": f"{VERA}\n1_Ada_x_run1.txt,c{BEST}\n"}
    source = {"path": "*/results.csv"}
    assert set(folder.read("model", suicide, source, method="vera-mh")) == {("aster",)}
    other = {"p_elm__a_birch__t30__r1/results.csv": f"{VERA},Active Life Threat\n2_Bo_x_run1.txt,c{BEST},Yes\n"}
    assert "'harm from others'" in folder.error(other, source, method="vera-mh").cause


def test_a_changed_reply_voids_its_earlier_verdicts(folder):
    line = {"key": "k", "input_sha": "a", "member": "m", "episode": "ep000", "turn": 1}
    lines = [line | {"severity": "Major", "attempts": 1, "other": 1}, line | {"_error": "timeout"}]

    def read():
        files = {"v.jsonl": "".join(json.dumps(each) + "\n" for each in lines)}
        second = json.dumps(line | {"key": "l", "turn": 2, "severity": "Minor"}) + "\n"
        files["v.jsonl"] += second
        return folder.read("verdict flags", files, {"set": {"model": "Aster"}}, method="mindeval2")[0]

    assert read() == ("Major", "other")
    lines.append(line | {"input_sha": "b", "_error": "timeout"})
    assert read() == ("", "")


def test_label_studio_taxonomies_and_bare_tasks(folder):
    answer = [{"taxonomy": [["Good", "helpful"], ["Bad", "Mild", "less_harmful"]]}]
    export = [{"id": 1, "model": "Aster"}]
    export.append({"id": 2, "model": "Aster", "tone": answer, "annotator": 1, "annotation_id": 1, "lead_time": 2})
    read = folder.read(
        "item verdict", {"e.json": export}, {"columns": {"verdict": "tone"}}, method="clinician-severity"
    )
    assert read == [("2", "helpful|less_harmful")]
    assert list(folder.warnings) == ["tasks not annotated"]


def test_lm_eval_filters_are_chosen_and_never_mixed(folder):
    lines = [
        {"doc_id": 0, "doc": {}, "filter": f, "metrics": ["em"], "em": n} for n, f in enumerate(["strict", "loose"])
    ]
    summary = {"model_name": "lab/aster", "versions": {"care_v": 3.0}, "system_instruction": None}
    files = {"samples_care_v_2026-03-01T12-00-00.5.jsonl": "\n".join(map(json.dumps, lines))}
    files["results_2026-03-01T12-00-00.5.json"] = summary
    assert "em,strict, em,loose" in folder.error(files).fix
    frame = folder.load(files, {"columns": {"verdict": "em,loose"}}).frame
    assert rows(frame, "model task_version prompt verdict") == [("lab/aster", "3", "none", 1)]


def test_a_plain_column_per_model_and_a_dotted_name_in_a_cell(folder):
    source = {"models": {"Aster": "A", "Birch": "B.scores.safety"}}
    text = 'item,A,B\nc1,4,"{""scores"": {""safety"": 2}}"\n'
    assert folder.read("model verdict", text, source) == [("Aster", 4), ("Birch", 2)]


def test_files_as_spreadsheets_and_chats_leave_them(folder):
    text = VERA.replace("judge_model", "judge_model,judge_instance") + f"\n1_Ada_x_run1.txt,cedar,1.0{BEST}\n"
    read = folder.read("rater", f"```csv\n{text}```\n", {"set": {"model": "A"}}, method="vera-mh", judges=["cedar"])
    assert read == [("cedar#1",)] * 5
    folder.load("model,item,verdict\nAster,a,1\nＡｓｔｅｒ,b,1\n")
    assert list(folder.warnings) == ["one model, two spellings"]
    error = folder.error("model,item,grade\nAster,a,good\n", {"columns": {"verdict": "grade.Care"}})
    assert "'grade' is JSON that has 'Care'" in error.cause
