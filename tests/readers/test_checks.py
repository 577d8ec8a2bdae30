"""What load refuses, what it warns of, and what it guarantees."""

import random

import pandas as pd
import pytest

from sitegen.config.models import Models
from sitegen.errors import InputError, Problems
from sitegen.readers.load import from_frame
from tests.readers.folders import SCALE, rows

RUBRIC = "model,item,criterion,axis,points,verdict\nAster,t1,a,empathy,5,yes\nAster,t1,b,urgency,-2,FALSE\n"
BIRCH = "Birch,t1,a,empathy,5,0\nBirch,t1,b,urgency,-2,1.0\n"
MHB = {"method": "mentalhealthbench"}
RISK = {"slices": {"risk": ["low", "high"]}}
WEIGHTED = {"method": SCALE | {"level_weights": {"high": 3}}, **RISK}
PLAIN = "model,item,verdict\n"


def with_column(name, *cells):
    return f"model,item,{name},verdict\n" + "".join(f"Aster,{cell},1\n" for cell in cells)


@pytest.mark.parametrize(
    ("text", "settings", "kind", "row", "words"),
    [
        (PLAIN + "Aster,a,helpfull\n", {"method": "clinician-severity"}, "unknown label", 2, "mean 'helpful'"),
        (PLAIN + "Aster,a,Best Practice|Not Relevant\n", {"method": "vera-mh"}, "several ratings", 2, "Keep one"),
        (with_column("risk", "a,hihg"), RISK, "unknown level", 2, "mean 'high'"),
        (RUBRIC.replace("urgency", "urgncy"), MHB, "unknown axis", 3, "mean 'urgency'"),
        (RUBRIC.replace("yes", "0.5"), MHB, "bad verdict", 2, "neither met"),
        (RUBRIC.replace("-2", "-20"), MHB, "out of range", 3, "-10 to 10"),
        (RUBRIC.replace("-2", ""), MHB, "blank cell", 3, "no points"),
        (RUBRIC.replace("-2", "inf"), MHB, "not a number", 3, "'inf'"),
        (RUBRIC + BIRCH.replace("5", "6"), MHB, "rubric differs", 4, "row 2"),
        (RUBRIC + BIRCH.replace("urgency", "agency"), MHB, "rubric differs", 5, "'urgency'"),
        (RUBRIC + "Birch,t1,a,empathy,5,1\n", MHB, "criterion missing", 4, "criterion 'b'"),
        (PLAIN + "Aster,a,6\n", {}, "out of range", 2, "0 to 5"),
        (PLAIN + "Aster,a,-1\n", {"method": SCALE | {"cap": 5}}, "out of range", 2, "below 0"),
        (PLAIN + "Aster,a,1\nAster,b,1\nAster,a,2\n", {}, "same judgment twice", 4, "row 2"),
        (PLAIN + "Aster,a,1\n,b,1\n", {}, "blank cell", 3, "model"),
        (PLAIN + "Aster,a,1\nAs\x1bter,b,1\n", {}, "control character", 3, "model"),
        (PLAIN + "Aster,a,\n", {}, "nothing to score", None, "No judgment"),
        (PLAIN + "Aster,a,1\n", RISK, "no such column", None, "'risk'"),
        ("model,item,rating\nAster,a,1\n", {}, "no such column", None, "rating"),
        ("model,item,cluster,verdict\nAster,a,p,1\nBirch,a,q,1\n", {}, "item in two clusters", 3, "'p'"),
        (with_column("axis", "a,warmth", "b,"), {}, "blank cell", 3, "axis"),
        (with_column("status", "a,passed"), {}, "unknown status", 2, "set:"),
        (with_column("perspective", "a,expert", "a,user"), {}, "unknown perspective", 3, "'perspectives'"),
        (with_column("topic", "a," + "long " * 30), {"slices": {"topic": []}}, "over a limit", 2, "free text"),
        (with_column("turn,risk", "a,1,low", "a,2,high"), WEIGHTED, "item in two levels", 3, "one level"),
        (with_column("risk", "a,High"), WEIGHTED | {"slices": {"risk": []}}, "unknown level", None, "mean 'High'"),
        (with_column("rater", *(f"a,r{n}" for n in range(101))), {}, "over a limit", 2, "100 raters"),
    ],
)
def test_errors(folder, text, settings, kind, row, words):
    error = folder.error(text, **settings)
    assert (error.kind, error.row) == (kind, row)
    assert words in str(error)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ({"columns": {"clustr": "item"}}, "mean 'cluster'"),
        ({"columns": {"cluster": "itme"}}, "mean 'item'"),
        ({"values": {"verdcit": {"a": "1"}}}, "mean 'verdict'"),
        ({"path": "{modle}.csv"}, "mean 'model'"),
        ({"path": "j.cvs"}, "mean 'j.csv'"),
        ({"format": "tabel"}, "mean 'table'"),
        ({"where": {"item": "z"}}, "'where'"),
    ],
)
def test_misspelt_options(folder, source, words):
    assert words in str(folder.error(PLAIN + "Aster,a,1\n", source))


def test_one_pass_reports_every_file_and_kind(folder):
    files = {"a.csv": with_column("risk", "a,odd", "b,low", "b,low"), "b.csv": "", "c.csv": PLAIN + "Birch,a,x\n"}
    kinds = {error.kind for error in folder.errors(files, {"path": "*.csv"}, **RISK)}
    assert kinds == {"unknown level", "same judgment twice", "empty file", "not a number"}


def test_the_same_file_twice(folder):
    error = folder.error({"a.csv": PLAIN + "Aster,a,1\n", "b.csv": PLAIN + "Aster,a,1\n"}, {"path": "*.csv"})
    assert (error.file, folder.warnings["same file twice"].file) == ("study/b.csv", "study/b.csv")


def test_join_keys_match_exactly_once(folder):
    source = {"join": {"path": "p.csv", "by": {"item": "id"}, "columns": {"risk": "level"}}}
    files = {"j.csv": PLAIN + "Aster,Ada,1\n"}
    assert folder.read("risk", files | {"p.csv": "id,level\nADA,High\n"}, source, **RISK) == [("high",)]
    nothing = folder.error(files | {"p.csv": "id,level\nAda2,low\n"}, source, **RISK)
    assert (nothing.kind, nothing.file, nothing.row) == ("join matches nothing", "study/j.csv", 2)
    twice = folder.error(files | {"p.csv": "id,level\nAda,low\nAda,high\n"}, source, **RISK)
    assert (twice.kind, twice.file, twice.row) == ("join matches twice", "study/p.csv", 3)


def test_models_have_one_spelling(folder):
    folder.models = {"aster-2": {"aliases": ["Aster Two"]}}
    text = PLAIN + "ASTER TWO,a,1\naster-2,b,1\nBirch,a,1\nBirch,b,1\nbirch,c,1\n"
    assert sorted(set(folder.read("model", text))) == [("Birch",), ("aster-2",)]
    assert "count as one" in folder.warnings["one model, two spellings"].cause
    assert len(set(folder.read("model", PLAIN + "birch-1,a,1\nacme/Birch 1,a,1\n"))) == 2
    assert "count as two" in folder.warnings["one model, two spellings"].cause


def test_gaps_are_kept_and_counted(folder):
    text = with_column("axis,status", "a,x,", "b,,error", "c,x,truncated") + "Aster,d,x,,\n"
    assert folder.read("verdict status", text) == [(1, ""), (None, "failed"), (1, "truncated"), (None, "")]
    assert {kind: problem.row for kind, problem in folder.warnings.items()} == {
        "failed judgments": 3,
        "truncated judgments": 4,
        "unrated judgments": 5,
    }
    assert "1 of the 4 judgments of 'Aster'" in folder.warnings["failed judgments"].cause


def test_a_change_needs_a_baseline(folder):
    assert folder.read("verdict", with_column("baseline", "a,3", "b,"), method="change") == [(1,), (None,)]
    assert folder.warnings["no baseline"].row == 3


def test_uneven_raters(folder):
    head = "model,item,rater,verdict\nAster,a,x,1\nAster,b,y,1\n"
    folder.load(head + "Birch,a,y,1\nBirch,b,x,1\n")
    assert not folder.warnings
    folder.load(head + "Birch,a,x,1\nBirch,b,x,1\n")
    assert "50%" in folder.warnings["uneven raters"].cause


def test_labels_are_canonical_distinct_and_sorted(folder):
    cells = ("NEUTRAL | Helpful|helpful", '"More harmful, helpful"', "\"['neutral']\"", "ok; helpful", "")
    text = PLAIN + "".join(f"Aster,{n},{cell}\n" for n, cell in enumerate(cells))
    found = folder.read("verdict", text, {"values": {"verdict": {"ok": "neutral"}}}, method="clinician-severity")
    assert found == [("helpful|neutral",), ("helpful|more_harmful",), ("neutral",), ("helpful|neutral",), ("",)]


def test_axes_match_by_alias_or_name_and_blank_ones_are_unassigned(folder):
    text = RUBRIC.replace("empathy", "Over_Alarmism_and_under_response").replace("urgency", "")
    assert folder.read("axis verdict", text, **MHB) == [("unassigned", 0), ("urgency", 1)]
    assert folder.read("axis", with_column("axis", "a,AI-Specific Communication Quality"), method="mindeval") == [
        ("communication",)
    ]


def test_each_perspective_has_its_own_rubric(folder):
    text = with_column("perspective,criterion,points", "a,Expert,c1,5", "a,Expert,c2,1", "a,user,c1,2")
    found = folder.read("perspective points", text, method="rubric", perspectives=["expert", "user"])
    assert found == [("expert", 5), ("expert", 1), ("user", 2)]


def test_a_second_opinion_may_cover_part_of_a_rubric(folder):
    files = {"j.csv": RUBRIC, "second.csv": RUBRIC.rsplit("Aster", 1)[0]}
    sources = ["j.csv", {"path": "second.csv", "use": "agreement"}]
    assert folder.read("use", files, sources=sources, **MHB) == [("",), ("",), ("agreement",)]


def test_the_order_of_rows_does_not_matter(folder):
    lines = [f"{model},c{n},{n % 6}\n" for model in ("Birch", "Aster") for n in range(200)]
    ordered = folder.load(PLAIN + "".join(lines)).frame
    random.Random(1).shuffle(lines)
    pd.testing.assert_frame_equal(folder.load(PLAIN + "".join(lines)).frame, ordered)
    assert rows(ordered, "item")[:3] == [("c0",), ("c1",), ("c2",)]


def test_a_data_frame_gets_the_same_checks(folder):
    expected = folder.load(RUBRIC, **MHB).frame
    frame = pd.read_csv(folder.path / "j.csv").assign(verdict=[True, False]).set_axis([9, 9])
    pd.testing.assert_frame_equal(from_frame(frame, folder.benchmark, Models({}), Problems()).frame, expected)
    with pytest.raises(InputError, match="row 2: The points 40 is outside"):
        from_frame(frame.assign(points=[1, 40]), folder.benchmark, Models({}), Problems())


def test_published_judgments_read_back_unchanged(folder):
    files = {"j.csv": with_column("rater,turn", "I feel low,Dr Ada,1", "b,Dr Bo,"), "k.csv": PLAIN + "Aster,b,0.1\n"}
    first = folder.load(files, sources=["j.csv", {"path": "k.csv", "use": "agreement"}], withhold=["clusters"]).frame
    first.to_csv(folder.path / "shipped.csv", index=False)
    shipped = pd.read_csv(folder.path / "shipped.csv", dtype=str, keep_default_na=False)
    pd.testing.assert_frame_equal(
        from_frame(shipped, folder.benchmark, Models({}), Problems(), published=True).frame, first
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("model,score\nAster,101\n", "outside the scale"),
        ("model,score,low,high\nAster,50,51,60\n", "outside its own interval"),
        ("model,score,low,high\nAster,50,40,\n", "only one end"),
        ("model,score\nAster,50\nAster,51\n", "same figure"),
        ("model,score,penalty\nAster,50,1\nBirch,,2\n", "'Birch' has no overall score"),
        ("model,score,penalty\nAster,50,1\nBirch,40,l2\n", "'l2' is not a number"),
        ("model,slice,level,value\nAster,,,1\nAster,risk,,2\n", "needs a level"),
        ("model,slice,level,value\nAster,,,1\nAster,risk,hihg,2\n", "mean 'high'"),
    ],
)
def test_reported_figures_are_checked(folder, text, words):
    assert words in str(folder.error(text, method="reported", **RISK))


def test_a_reported_column_may_be_an_axis(folder):
    method = {"name": "reported", "axes": {"detects": "Detects risk"}}
    found = folder.read(
        "measure axis value decimals", "rank;model;score;Detects risk\n1;Aster;50,10;7\n", method=method
    )
    assert found == [("score", "", 50.1, 2), ("score", "detects", 7, 0)]


def test_values_rename_each_label_once_and_never_rate_a_failed_run(folder):
    text = "model,item,status,verdict\nA,a,,helpful\nA,b,,helpful|less_harmful\nA,c,,\nA,d,failed,\nA,e,,skip\n"
    values = {"helpful": "neutral", "neutral": "helpful", "": "neutral", "skip": None}
    found = folder.read("verdict", text, {"values": {"verdict": values}}, method="clinician-severity")
    assert found == [("neutral",), ("less_harmful|neutral",), ("neutral",), ("",), ("",)]


def test_a_blank_cluster_comes_from_the_item(folder):
    found = folder.read("item cluster", with_column("cluster,run", "a,p,1", "a,,2", "b,,1"))
    assert found == [("b", "b"), ("a", "p"), ("a", "p")]
    assert folder.warnings["blank cluster"].row == 4
