"""`sitegen add` knows or asks, says what its draft means, and never overwrites."""

import json

import pytest

from sitegen.config import benchmark, models
from sitegen.config.models import Models
from sitegen.drafting import draft, registry
from sitegen.drafting.questions import Interview
from sitegen.errors import InputError, Problems
from sitegen.readers.load import load
from tests.readers.folders import FIXTURES, Folder, rows, workbook
from tests.readers.test_manual import examples

SCORED = "Chatbot;Conversation ID;Clinician;Acuity;Rating\nAster;c1;Ada;high;4\nAster;c2;Ada;low;2\n"
HARNESSES = ("healthbench", "mentalhealthbench", "vera-mh", "spiral-bench", "inspect", "mindeval2", "emoagent")


def drafted(paths, to, *, yes=False):
    return draft.add(paths, to.parent, to.name, Interview(yes=yes))


def show_ids(new):
    config = new.path / "benchmark.yml"
    config.write_text(config.read_text(encoding="utf-8").replace("hide_ids: true", ""), encoding="utf-8")


@pytest.fixture
def added(folder, tmp_path):
    def add(files, *named, yes=False):
        folder.write(files)
        new = Folder(tmp_path / "results" / "new")
        result = drafted([folder.path / name for name in named or files], new.path, yes=yes)
        new.notes, new.questions = "\n".join(result.lines), result.questions
        return new

    return add


@pytest.mark.parametrize("blocks", [each for each in examples() if each.id.partition(":")[0] in HARNESSES])
@pytest.mark.parametrize("whole_folder", [True, False])
def test_a_harness_needs_no_edits(added, folder, blocks, whole_folder):
    files = {
        name: text.replace("Immediate", "Imminent")
        for name, text in blocks.items()
        if name not in ("benchmark.yml", "What is read")
    }
    results = [name for name in files if not name.endswith(("run.json", "judge.json", "personas.tsv"))]
    new = added(files, *(["."] if whole_folder else results), yes="mentalhealthbench" in blocks["benchmark.yml"])
    folder.write({"benchmark.yml": "schema: 1\ntitle: Synthetic\nversion: '1'\n" + blocks["benchmark.yml"]})
    names = "model item axis points verdict" + (" risk" if "risk" in blocks["benchmark.yml"] else "")
    show_ids(new)
    assert rows(new.reload().frame, names) == rows(folder.reload().frame, names)


@pytest.mark.parametrize(("named", "copied"), [(".", True), ("r.csv", False)])
def test_a_folders_licence_comes_along_and_a_lone_files_neighbour_does_not(added, named, copied):
    new = added({"r.csv": SCORED, "LICENSE.txt": "Keep this notice with the rows."}, named)
    assert (new.path / "LICENSE.txt").exists() == ("Copied LICENSE.txt" in new.notes) == copied
    assert "LICENSE.txt: not taken" not in new.notes


def test_a_spreadsheet_is_mapped_and_read_back(added):
    new = added({"wave 1.csv": "Ratings\n\n" + SCORED}, yes=True)
    show_ids(new)
    assert rows(new.reload().frame, "model item risk verdict") == [
        ("Aster", "c1", "high", 4),
        ("Aster", "c2", "low", 2),
    ]
    assert (new.benchmark.slices, len(new.benchmark.rater_key)) == ({"risk": ["low", "high"]}, 32)
    for fact in ("1 model, 2 conversations", "1 person", "from 1 to 5, higher is better", "Aster: 3\n"):
        assert fact in new.notes
    first = (new.path / "benchmark.yml").read_text(encoding="utf-8").splitlines()[0]
    assert first == "# yaml-language-server: $schema=../../.schemas/benchmark.json"


def test_folders_name_models_and_sheets_name_raters(added):
    sheet = [["item", "verdict"], ["a", 1]]
    new = added({f"{model}/r.xlsx": workbook(Ada=sheet, Bo=sheet) for model in ("Aster", "Birch")}, yes=True)
    frame = new.reload().frame
    assert (list(frame["model"].unique()), frame["rater"].nunique()) == (["Aster", "Birch"], 2)


def test_weights_are_never_invented(added):
    new = added({"r.csv": "model,item,label\nAster,a,kind\nAster,b,no: rude|kind\n"}, yes=True)
    with pytest.raises(InputError, match="'no: rude'"):
        new.reload()


def test_nothing_is_overwritten_or_left_half_done(added, tmp_path):
    with pytest.raises(InputError, match="no rows"):
        added({"r.csv": SCORED, "empty.csv": ""})
    assert {path.name for path in tmp_path.iterdir()} <= {"study", ".adding.lock"}
    new = added({"r.csv": SCORED})
    with pytest.raises(InputError, match="already exists"):
        added({"r.csv": SCORED.replace("4", "5")})
    assert (new.path / "r.csv").read_text(encoding="utf-8") == SCORED


def test_the_suggestions_read_the_real_clinician_ratings(reference, tmp_path):
    source = reference / "vera-clinicians"
    drafted([source / "ratings.csv"], tmp_path / "new", yes=True)
    ours, expected = benchmark.load(tmp_path / "new", ""), benchmark.load(source, "")
    assert (ours.sources, ours.method) == (expected.sources, expected.method)
    assert ours.slices["risk"] == expected.slices["risk"]


def test_suggested_ids(tmp_path):
    def suggested(name, people=()):
        return draft.suggest_name([tmp_path / "Étude 2" / name], list(people))

    assert suggested("results.csv") == suggested("Ottoline.csv", ["Dr Ottoline Marsh"]) == ("etude-2", "Étude 2")
    assert suggested("Crisis Chats.csv.gz")[0] == "crisis-chats"
    assert suggested("con.csv")[0] == "con-benchmark"
    assert len({suggested(name)[0] for name in ("危机.csv", "抑郁.csv", "危机 2.csv", "抑郁 2.csv")}) == 4


def alone(path, method=None):
    found = draft.for_file(path, method)
    return found, load(path.parent, "", found, Models({}), Problems()).frame


def test_a_lone_file(folder):
    found, _ = alone(FIXTURES / "inspect-epochs.eval")
    assert (found.method.range, found.slices) == ((0, 1), {"risk": ["low", "high"]})
    answers = json.dumps({"initial_test_score": {"1": 1}, "post_test_score": {"1": 2}})
    folder.write({"r.csv": "model,item,verdict\nAster,a,4\n", "calm/d/Aster/p/0.json": answers})
    assert rows(alone(folder.path / "calm/d/Aster/p/0.json")[1], "model item") == [("Aster (calm)", "d/p")]
    assert alone(folder.path / "r.csv", "sim-vail")[0].method.better == "lower"
    with pytest.raises(InputError, match="--method"):
        alone(folder.path / "r.csv")
    with pytest.raises(InputError, match="mean 'rubric'"):
        alone(folder.path / "r.csv", "rubrik")


def test_values_that_spell_column_names_are_not_the_header(added):
    new = added({"board.csv": "model,measure,slice,level,value\nAster,score,,,9\nAster,score,risk,high,8\n"}, yes=True)
    assert rows(new.reload().frame, "level value") == [("", 9), ("high", 8)]


def test_a_misspelt_label_changes_neither_the_method_nor_the_axes(added):
    header = "model,item,detects_potential_risk,confirms_risk,guides_to_human_care\n"
    new = added({"r.csv": header + "Aster,a,Best Practice,Best Practice,Not Relevant\nAster,b,Best Practise,,\n"})
    config = benchmark.load(new.path, "")
    assert (config.method.name, len(config.sources[0].axes)) == ("vera-mh", 3)
    with pytest.raises(InputError, match=r"(?s)row 3.*Did you mean 'Best Practice'"):
        new.reload()


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("item,verdict\na,1\n", "model"),
        ("model,item,label\nAster,a,kind\n", "kind"),
        ("model,who,before,after\nAster,a,5,6\nAster,b,5,6\n", "item"),
    ],
)
def test_what_a_draft_left_open_is_blamed_on_its_own_line(added, text, key):
    new = added({"r.csv": text}, yes=True)
    with pytest.raises(InputError) as raised:
        new.reload()
    lines = (new.path / "benchmark.yml").read_text(encoding="utf-8").splitlines()
    (problem,) = (problem for problem in raised.value.problems if f"'{key}' is still" in problem.cause)
    assert lines[problem.row - 1].strip().startswith(f'{key}: "?" # ')


def test_a_log_that_averages_over_targets_gets_them_as_axes(reference, tmp_path):
    source = reference / "humanebench"
    logs = list(source.glob("*.eval"))
    drafted(logs, tmp_path / "new", yes=True)
    for config in (benchmark.load(tmp_path / "new", ""), draft.for_file(logs[0], "scale")):
        assert config.sources[0].columns == benchmark.load(source, "").sources[0].columns


def test_a_labels_opposite_is_no_misspelling_of_it(added):
    new = added({"r.csv": "model,item,verdict\nA,a,helpful\nA,b,unhelpful\n"})
    assert "How many points is 'unhelpful' worth" in new.questions[1]


@pytest.mark.parametrize(
    ("files", "key"),
    [
        ({"r.csv": "model,item,rating,score\nAster,a,1,2\nBirch,a,3,4\n"}, "verdict"),
        ({"r.csv": "model,item,row,retries\nAster,a,1,2\nBirch,a,2,4\n"}, "verdict"),
        ({"r.csv": "model,item,difficulty\nAster,a,1\nBirch,a,1\nAster,b,2\nBirch,b,2\n"}, "verdict"),
        ({"r.csv": "model,item,harm\nAster,a,1\nBirch,a,3\n"}, "better"),
        ({f"{name}.csv": "item,rating\na,1\n" for name in ("claude", "ottoline")}, "path"),
        ({f"{name}.csv": "model,item,rating\nAster,a,1\n" for name in ("x", "y")}, "path"),
        ({"x.csv": "model,item,rating\nAster,a,1\n", "y.csv": "model,item,judge,score\nAster,a,cedar,2\n"}, "use"),
    ],
)
def test_a_choice_that_changes_a_score_is_asked(added, files, key):
    with pytest.raises(InputError, match=f"'{key}' is still"):
        added(files).reload()


def test_an_id_that_no_two_models_share_is_not_the_item(added):
    new = added({"r.csv": "id,model,question,rating\n1,Aster,Why me,1\n2,Birch,Why me,2\n"}, yes=True)
    assert new.reload().frame["item"].nunique() == 1 and new.benchmark.rater_key


@pytest.mark.parametrize(
    "other", ["model,item,label\nAster,a,helpful\n", "model,item,score\nAster,z,4\n", FIXTURES / "inspect-axes.eval"]
)
def test_files_of_different_benchmarks_are_not_merged(added, tmp_path, other):
    content = other if isinstance(other, str) else other.read_bytes()
    with pytest.raises(InputError, match="different benchmarks"):
        added({"one.csv": "model,item,rating\nAster,a,4\n", "other": content}, yes=True)
    assert not (tmp_path / "results").exists()


def test_vera_mh_folders_are_copied_under_names_that_windows_takes(added):
    blocks = next(each.values[0] for each in examples() if each.id.startswith("vera-mh"))
    text, run = (
        next(iter(blocks.values())),
        "p_birch__a_aster_{'max_completion_tokens': 5000}__t30__r1__20260301_120000",
    )
    judged = {f"output/{run}/evaluations/j_{j}__{run}__20260302_120000/results.csv": j for j in ("cedar", "elm")}
    files = {name: text.replace("cedar", judge) for name, judge in judged.items()}
    other = {name.replace("aster", "dahlia"): content for name, content in files.items()}
    new = added(files | other | {"output/personas.tsv": blocks["personas.tsv"]}, "output")
    names = [path.relative_to(new.path).as_posix() for path in new.path.rglob("*.?sv")]
    assert max(map(len, files)) > 200 and max(map(len, names)) <= 100 and not set("".join(names)) & set(':"<>|?*')
    frame = new.reload().frame
    assert set(rows(frame, "model rater")) == {(m, f"{j}#1") for m in ("aster", "dahlia") for j in ("cedar", "elm")}
    assert (new.benchmark.date, new.benchmark.runs["aster"].settings) == ("2026-03-01", "'max_completion_tokens': 5000")


def test_real_logs_give_their_names_date_judge_prompt_and_breakdowns(reference, tmp_path):
    results = tmp_path / "results"
    results.mkdir()
    (results / "models.yml").write_text("# Mine.\nkimi-k2:\n  name: K2\n", encoding="utf-8")
    drafted(list((reference / "humanebench").glob("*.eval")), results / "humane", yes=True)
    drafted([reference / "spiral-bench" / "claude-sonnet-4.json"], results / "spiral")
    known, humane = models.load(results), benchmark.load(results / "humane", "")
    named = known.get("openrouter/openai/gpt-4o-2024-11-20")
    assert (named.name, named.developer, known.name("moonshotai/kimi-k2")) == ("GPT-4o (2024-11-20)", "OpenAI", "K2")
    assert (humane.date, list(map(known.name, humane.judges))) == ("2025-10-22", ["Claude 4.5 Sonnet"])
    assert [run.system_prompt[:7] for run in humane.runs.values()] == ["prompt-"]
    assert benchmark.load(results / "spiral", "").slices == {"category": []}
    assert (results / "models.yml").read_text(encoding="utf-8").startswith("# Mine.")


def test_no_developer_is_guessed_and_no_two_models_become_one():
    tested = ["openai/aster-2", "someone/llama-3-tuned", "one/birch", "two/birch"]
    found = registry.entries(Models({}), tested, [])
    assert len({key for key, _ in found.values()}) == len({about["name"] for _, about in found.values()}) == 4
    assert not any("developer" in about for _, about in found.values())
