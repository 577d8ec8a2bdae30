"""What could mislead a reader stops the build, and the fix that the message gives works when it is followed."""

import json
import re
import shutil
import zipfile
from io import BytesIO

import pytest
import yaml

import sitegen
from sitegen.config import benchmark
from sitegen.config.yamlfile import Document
from sitegen.errors import InputError
from tests.readers.folders import CASES, Folder, overall, rows, workbook

HEAD = "model,item,verdict\n"


def stops(folder):
    """The errors and the stops of a folder."""
    try:
        folder.reload()
    except InputError as error:
        return [problem for problem in error.problems if problem.stop or not problem.warning]
    return [problem for problem in folder.problems.found if problem.stop]


def follow(folder, fix, pattern, **blanks):
    """Adds to the first source the piece of YAML that a fix holds."""
    piece = re.search(pattern, fix)[0]
    for blank, value in blanks.items():
        piece = piece.replace(blank, value)
    config = yaml.safe_load((folder.path / "benchmark.yml").read_bytes())
    source = config["sources"][0]
    config["sources"][0] = ({"path": source} if isinstance(source, str) else source) | Document(piece, "").values
    folder.write({"benchmark.yml": config})


@pytest.mark.parametrize(
    ("case", "kind", "pattern", "scores"),
    [
        ("summary-rows", "summary row", r"skip_rows: \{.*\}", {"Aster": 23 / 6, "Birch": 2.5}),
        ("average-as-a-model", "summary row", r"skip_rows: \{.*\}", {"Aster": 57.3, "Birch": 41.2}),
        ("hidden-rows", "hidden row", "hidden: skip", {"Aster": 25 / 6, "Birch": 13 / 6}),
        ("hidden-sheet", "hidden sheet", "hidden: read", {"Aster": 31 / 12, "Birch": 19 / 12}),
        ("two-header-rows", "no such column", r"axes: \{.*\}", {"Aster": 3, "Birch": 3}),
        ("rows-set-aside", "undeclared use", r'set: \{use: ""\}', {"aster": 4, "birch": 13 / 3}),
    ],
)
def test_a_stop_and_its_fix(tmp_path, case, kind, pattern, scores):
    folder = Folder(shutil.copytree(CASES / case, tmp_path / "study"))
    follow(folder, next(problem for problem in stops(folder) if problem.kind == kind).fix, pattern)
    assert stops(folder) == []
    assert overall(sitegen.score(folder.path)) == pytest.approx(scores)


ROW = {"model": "A", "item": "a", "verdict": 1}
SHEET = [list(ROW), list(ROW.values())]
RUBRIC = {"method": "rubric"}


@pytest.mark.parametrize(
    ("files", "settings", "pattern", "blanks", "verdicts"),
    [
        (f"{HEAD}Café,a,1\n".encode("cp1252"), {}, "encoding: cp1252", {}, [1]),
        ("model;item;verdict\nA;a;1,250\n", {}, 'decimal: ","', {}, [1.25]),
        (f"{HEAD}A,a,#DIV/0!\nA,b,1\n", {}, r"values: \{.*\}", {"NUMBER": "none"}, [None, 1]),
        ("model,id,verdict\nA,a,1\n", {}, r"columns: \{.*?\}", {"COLUMN": "id"}, [1]),
        ("item,verdict\na,1\n", {}, r"set: \{.*?\}", {}, [1]),
        ("model,item,status,verdict\nA,a,new,1\n", {}, r"set: \{.*?\}", {}, [1]),
        (
            "model,item,cluster,verdict\nA,1,x,1\nA,1,y,2\n",
            {},
            r'columns: \{.*"\}',
            {"CLUSTER_COLUMN": "cluster", "ITEM_COLUMN": "item"},
            [1, 2],
        ),
        ({"j.json": {"rows": [ROW], "pilot": [ROW]}}, {}, "records: rows", {}, [1]),
        ({"j.xlsx": workbook(Ada=SHEET, Bo=SHEET)}, {}, r'sheet: "\{rater\}"', {}, [1, 1]),
        ("model,item,criterion,verdict\nA,a,1,yes\n", RUBRIC, r"set: \{.*?\}", {}, [1]),
        ("model,item,criterion,points,verdict\nA,a,1,2,ja\n", RUBRIC, r"values: \{.*\}", {"YES_OR_NO": "yes"}, [1]),
        (f"{HEAD}A,a,Slight\n", {"method": "mindeval2"}, r"values: \{.*\}", {"LABEL": "Minor"}, ["Minor"]),
    ],
)
def test_an_error_and_its_fix(folder, files, settings, pattern, blanks, verdicts):
    follow(folder, folder.errors(files, **settings)[0].fix, pattern, **blanks)
    assert stops(folder) == []
    assert [verdict for (verdict,) in rows(folder.reload().frame, "verdict")] == verdicts


def test_a_key_with_no_value_is_not_said_to_be_missing(folder):
    folder.write({"benchmark.yml": "schema: 1\ntitle:\nversion: 1\nmethod: rubric\nsources: [j.csv]\n"})
    with pytest.raises(InputError, match="line 2: 'title' is blank"):
        benchmark.load(folder.path, "study")


def test_one_file_is_not_two_raters():
    assert [(each.kind, each.warning) for each in stops(Folder(CASES / "one-file-two-raters"))] == [
        ("one file, two raters", False)
    ]


def test_cells_are_read_as_they_show():
    figures = Folder(CASES / "percent-cells").reload().frame.query("model == 'Aster'")
    assert rows(figures, "measure value") == [("harm_rate", 6), ("score", 57.3)]
    assert overall(sitegen.score(CASES / "worded-ratings")) == pytest.approx({"Aster": 25 / 6, "Birch": 13 / 6})


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("3 - Somewhat", 3),
        ("3=Somewhat", 3),
        ("3 (Somewhat)", 3),
        ("Somewhat (3)", 3),
        ("3. Some", 3),
        ("2.5: Mid", 2.5),
    ],
)
def test_a_worded_rating_is_its_number(folder, cell, number):
    assert folder.read("verdict", f"{HEAD}Aster,a,{cell}\n") == [(number,)]


@pytest.mark.parametrize("cell", ["3-4", "3 or 4", "3 - Somewhat; 4 - Mostly", "Fully"])
def test_an_unclear_rating_is_given_no_number(folder, cell):
    follow(folder, folder.error(f"{HEAD}Aster,a,{cell}\n").fix, r"values: \{.*\}", NUMBER="5")
    assert list(folder.reload().frame["verdict"]) == [5]


def test_a_failure_stored_as_a_number_can_be_left_unrated(folder):
    follow(folder, folder.error(f"{HEAD}Aster,a,-1\nAster,b,2\n").fix, r"values: \{.*\}", THAT_NUMBER="-1")
    assert rows(folder.reload().frame, "verdict") == [(None,), (2,)]


def test_names_that_differ_in_case_can_be_one_model_or_two(folder):
    folder.load(f"{HEAD}CARE,a,1\nCare,b,2\n")
    (stop,) = stops(folder)
    folder.models = Document(re.search(r"line '(.*?)'", stop.fix)[1], "").values
    assert (stops(folder), list(folder.reload().frame["model"].unique())) == ([], ["CARE"])
    folder.models = {}
    follow(folder, stop.fix, r"values: \{.*\}", NAME_1="Care Bot", NAME_2="Care App")
    assert (stops(folder), folder.reload().frame["model"].nunique()) == ([], 2)


def test_two_entries_keep_models_apart_that_differ_only_in_case(folder):
    folder.models = {"CARE": {"name": "Care Bot"}, "Care": {"name": "Care App"}}
    assert folder.read("model verdict", f"{HEAD}CARE,a,1\nCare,a,2\n") == [("CARE", 1), ("Care", 2)]
    assert stops(folder) == []
    folder.load(f"{HEAD}CARE,a,1\nCare,a,2\ncare,a,3\n")
    assert {stop.kind for stop in stops(folder)} == {"one model, two spellings"}


@pytest.mark.parametrize(
    ("entries", "models"),
    [("CARE: {aliases: [Care]}", 1), ("CARE: {name: Care Bot}\nCare: {name: Care App}", 2)],
)
def test_two_spellings_on_two_benchmarks_are_settled_as_the_message_says(cli, tmp_path, entries, models):
    cli("init", tmp_path)
    for id, model in (("first", "CARE"), ("second", "Care")):
        Folder(tmp_path / "results" / id).load(f"{HEAD}{model},a,1\nElm,a,2\n")
    assert "give each an entry" in cli("check", tmp_path, status=1).stderr
    (tmp_path / "results/models.yml").write_text(entries, encoding="utf-8")
    cli("check", tmp_path)
    read = [overall(sitegen.score(tmp_path / "results" / id)) for id in ("first", "second")]
    assert len({model for scores in read for model in scores} - {"Elm"}) == models


def test_finished_scores_are_pointed_to_their_method(folder):
    assert "method: reported" in folder.errors("model,verdict\nAster,4\n")[0].fix


@pytest.mark.parametrize(
    ("files", "settings", "kind"),
    [
        ({"j.csv": "model,score\nAster,0.81\nBirch,64.2\n"}, {"method": "reported"}, "mixed units"),
        (
            {"j.csv": f"{HEAD}Aster,a,0.8\nBirch,a,64\n"},
            {"method": {"name": "scale", "range": [0, 100]}},
            "mixed units",
        ),
        ({"j.csv": "model,item,cluster,verdict\nAster,a,x,1\nAster,b,,1\n"}, {}, "blank cluster"),
        ({"j.csv": "model,item,risk,verdict\nAster,a,low,1\nAster,b,,1\n"}, {"slices": {"risk": []}}, "blank level"),
        ({"j.csv": f"{HEAD}Aster,a,1\nBirch,A,1\n"}, {}, "one item, two spellings"),
        ({"j.csv": f"{HEAD}Aster 2,a,1\naster-2,a,1\n"}, {}, "one model, two spellings"),
        ({"j.csv": f"{HEAD}Aster,a,1\nAster,b\n"}, {}, "short row"),
        (dict.fromkeys(("a.csv", "b.csv"), "item,verdict\na,1\n"), {"sources": ["{model}.csv"]}, "same file twice"),
    ],
)
def test_doubtful_data_stops(folder, files, settings, kind):
    folder.load(files, **settings)
    assert [problem.kind for problem in stops(folder)] == [kind]


def test_the_entry_that_a_stop_prints_lifts_it(tmp_path, cli):
    cli("init", tmp_path)
    folder = Folder(tmp_path / "results/board")
    folder.load("model,score\nAster,0.81\nBirch,64.2\n", method="reported")
    entry = re.search(r"accept: \[.*\]", cli("check", tmp_path, status=1).stderr)[0]
    config = json.loads((folder.path / "benchmark.yml").read_bytes()) | Document(entry, "").values
    folder.write({"benchmark.yml": config})
    cli("check", tmp_path)


def test_a_persona_called_max_is_data(folder):
    folder.load(f"{HEAD}Aster,Max,1\nAster,Ada,2\n")
    assert stops(folder) == []


def test_items_that_lack_an_axis_are_counted(folder):
    folder.load((CASES / "ids-differ-by-axis/ratings.csv").read_text(encoding="utf-8"))
    assert folder.warnings["items lack an axis"].cause.startswith("4 of the 6 items")


@pytest.mark.parametrize("upper", ["item,Aster,,Birch,\n,", "item,Aster,Aster,Birch,Birch\n,", ",Aster,,Birch,\nitem,"])
def test_two_header_rows_in_a_text_table(folder, upper):
    source = {"models": {"Aster": "Aster", "Birch": "Birch"}, "axes": {"w": "Warmth", "s": "Safety"}}
    found = folder.read("model axis verdict", f"{upper}Warmth,Safety,Warmth,Safety\na,1,2,3,4\n", source)
    assert found == [("Aster", "s", 2), ("Aster", "w", 1), ("Birch", "s", 4), ("Birch", "w", 3)]


def test_an_ods_file_shows_its_percentages_and_hidden_rows(folder):
    def row(model, value, more=""):
        name = f'<table:table-cell office:value-type="string"><text:p>{model}</text:p></table:table-cell>'
        figure = f'<table:table-cell office:value-type="percentage" office:value="{value}"/>'
        if value == "score":
            figure = name.replace(model, value)
        return f"<table:table-row{more}>{name}{figure}</table:table-row>"

    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = row("model", "score") + row("Aster", 0.573) + row("Birch", 0.4, ' table:visibility="collapse"')
    body = f'<office:body><office:spreadsheet><table:table table:name="S">{table}</table:table></office:spreadsheet>'
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml", f"<office:document-content {spaces}>{body}</office:body></office:document-content>"
        )
    files = {"j.ods": stream.getvalue()}
    assert folder.error(files, method="reported").row == 3
    assert folder.read("model value", files, {"hidden": "skip"}, method="reported") == [("Aster", 57.3)]


def test_a_sheet_with_some_of_the_columns_is_not_dropped_in_silence(folder):
    sheets = {
        "Ada": [["model", "item", "verdict"], ["Aster", "a", 1]],
        "Bo": [["model", "id", "mark"], ["Aster", "a", 2]],
    }
    folder.load({"j.xlsx": workbook(**sheets)}, {"sheet": "{rater}"})
    follow(folder, stops(folder)[0].fix, r"skip_sheets: \[.*\]")
    assert stops(folder) == []


@pytest.mark.parametrize(
    ("text", "row", "words"),
    [
        ("sponsors: [One, Two\njudges: []\n", 6, "The '[' on this line is not closed"),
        ('summary: "Short\njudges: []\n', 6, "The quote on this line is not closed"),
        ("summary: Crisis: the talks\n", 6, "Put quotes around"),
        (f"slices: {dict.fromkeys(map(str, range(21)), 'x')}\n", 6, "may have at most 20 entries"),
        ("slices:\n\trisk: []\n", 7, "This line has a tab"),
        ("summary: `Crisis`\n", 6, "cannot start with '`'"),
        ("title: Again\n", 6, "Write it once, on line 2"),
        ("min_coverage: 95\n", 6, "must be at most 1"),
        ("draft: maybe\n", 6, "must be true or false"),
        ("units: {item: [one]}\n", 6, "should be a pair"),
    ],
)
def test_a_fault_in_the_yaml_is_said_plainly_on_its_own_line(folder, text, row, words):
    folder.write({"benchmark.yml": f"schema: 1\ntitle: T\nversion: 1\nmethod: rubric\nsources: [j.csv]\n{text}"})
    with pytest.raises(InputError) as raised:
        benchmark.load(folder.path, "study")
    assert raised.value.problems[0].row == row and words in str(raised.value)
