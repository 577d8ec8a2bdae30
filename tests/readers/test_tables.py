"""Tables as people save them give the clean file's result, or a message that says where and why."""

import gzip
import json

import pandas as pd
import pytest

from sitegen.readers.containers import arrow, delimited
from tests.readers.folders import workbook

CLEAN = "model,item,verdict\nAster,1,2.5\nÉrable 楓,2,4\n"
EXPECTED = [("Aster", "1", 2.5), ("Érable 楓", "2", 4.0)]
RECORDS = [{"model": "Aster", "item": 1, "verdict": 2.5}, {"model": "Érable 楓", "item": 2, "verdict": 4}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SAVED = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "title": "[Draft] Ratings, wave 1\n\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "spaces": CLEAN.replace(",", " , "),
    "spaces around quotes": CLEAN.replace("Aster,1", '"Aster" , "1"'),
    "space before a quote": CLEAN.replace("Aster,1", 'Aster, "1"'),
    "case": CLEAN.replace("model,item", "MODEL,Item"),
    "decomposed accent": CLEAN.replace("É", "E\u0301"),
    "float ids": CLEAN.replace(",1,", ",1.0,").replace(",2,", ",2.0,"),
    "pasted together": CLEAN.replace("2.5\n", "2.5\nmodel,item,verdict\n"),
    "trailing delimiters": CLEAN.replace("2.5", "2.5,,"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "json lines": LINES,
    "gzipped json lines": gzip.compress(LINES.encode(), mtime=0),
    "json lines with gaps": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "json lines of mixed types": LINES.replace('"item": 2', '"item": "2"'),
    "json": json.dumps(RECORDS),
    "json under a key": json.dumps({"made": "today", "data": {"rows": RECORDS}}),
    "parquet": pd.DataFrame(RECORDS).to_parquet(),
    "parquet deltas": pd.DataFrame(RECORDS).to_parquet(
        use_dictionary=False, column_encoding={"model": "DELTA_BYTE_ARRAY"}
    ),
    "parquet categories": pd.DataFrame(RECORDS).astype({"model": "category", "verdict": "float32"}).to_parquet(),
}


@pytest.fixture(params=["small", "large"])
def either_reader(request, monkeypatch):
    """Large files go through pyarrow, in blocks. Both ways must agree."""
    if request.param == "large":
        monkeypatch.setattr(delimited, "LARGE", 0)
        monkeypatch.setattr(arrow, "BLOCK", 16)


@pytest.mark.parametrize("name", SAVED)
def test_saved_forms(folder, either_reader, name):
    assert folder.read("model item verdict", {"results.dat": SAVED[name]}) == EXPECTED
    assert not folder.warnings


def test_regular_files_take_the_fast_path(folder, monkeypatch):
    monkeypatch.setattr(delimited, "LARGE", 0)
    monkeypatch.setattr("sitegen.readers.containers.grid.columns_of", None)
    monkeypatch.setattr("sitegen.readers.containers.records.table", None)
    for content in (CLEAN, SAVED["bom and crlf"], SAVED["gzip"], SAVED["title"], LINES):
        assert folder.read("model item verdict", {"results.dat": content}) == EXPECTED


def test_a_key_that_first_appears_late_is_read(folder, either_reader):
    lines = [json.dumps({"model": "Aster", "item": f"c{n}", "verdict": 0}) for n in range(300)]
    lines[-1] = lines[-1].replace("}", ', "status": "failed"}')
    assert folder.read("item verdict status", {"j.jsonl": "\n".join(lines)})[-1] == ("c299", None, "failed")


def test_ids_and_levels_are_text(folder, either_reader):
    text = "model,item,risk,verdict\nAster,007,None,1\nAster,NA,NA,NA\nAster,1.10,no,2\n"
    found = folder.read("item risk verdict", text, slices={"risk": []})
    assert found == [("1.10", "no", 2), ("007", "None", 1), ("NA", "NA", None)]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Title\n\nmodel,item,note,verdict\nAster,a,,1\nAster,b,,bad\n", 5),
        ('model,item,note,verdict\nAster,a,"two\nlines",1\n\nAster,b,,bad\n', 5),
        ("model,item,note,verdict\n\n,,,\nAster,b,,bad\n", 4),
        (LINES + '\n{"model": "Aster", "item": 3, "verdict": "bad"}\n', 4),
        (
            '{"rows": [\n{"model": "A", "item": 1, "verdict": 1, "n": "}{"},\n\n'
            '{"model": "A", "item": 2,\n"verdict": "bad"}]}',
            4,
        ),
    ],
)
def test_rows_are_numbered_as_in_an_editor(folder, either_reader, text, row):
    error = folder.error({"j.txt": text})
    assert (error.kind, error.file, error.row) == ("not a number", "study/j.txt", row)


@pytest.mark.parametrize(
    ("text", "kind", "row"),
    [
        ('model,item,verdict,note\nAster,a,1,"open\nAster,b,2,x\nAster,c,2,x\n', "bad quotes", 2),
        ("model,item,verdict\nAster,a,1\nAster,b,2,5\n", "ragged row", 3),
        ("model,item,verdict,verdict\nAster,a,1,2\n", "column twice", None),
        ("model,item,verdict\n", "empty file", None),
        ("", "empty file", None),
        (CLEAN.encode("utf-16"), "not UTF-8", 1),
        ("model,item,verdict\nAster,a,1\nÉrable,a,1\n".encode("cp1252"), "not UTF-8", 3),
        (LINES + '{"model": ', "bad JSON", 3),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "unreadable file", None),
        (b"PAR1 and no more", "unreadable file", None),
        (b"PK\x03\x04 and no more", "unreadable file", None),
        ("version https://git-lfs.github.com/spec/v1\n", "not the data", None),
        (json.dumps({"pilot": RECORDS, "main": RECORDS}), "ambiguous file", None),
    ],
)
def test_refusals(folder, either_reader, text, kind, row):
    error = folder.error({"j.dat": text})
    assert (error.kind, error.row) == (kind, row)


def test_settings_resolve_what_is_ambiguous(folder):
    assert "encoding" in folder.error(CLEAN.encode("utf-16")).fix
    assert folder.read("model item verdict", CLEAN.encode("utf-16"), {"encoding": "utf-16"}) == EXPECTED
    text = "model;item;verdict\nAster;a;1,250\n"
    assert "decimal" in folder.error(text).fix
    assert folder.read("verdict", text, {"decimal": ","}) == [(1.25,)]
    assert folder.read("verdict", text + "Aster;b;0,5\n") == [(1.25,), (0.5,)]
    assert folder.read("item", {"j.json": {"pilot": RECORDS[:1], "main": RECORDS[1:]}}, {"records": "main"}) == [("2",)]
    assert folder.read("model item verdict", "model,item,verdict\nB,9,1\n" + CLEAN, {"header_row": 3}) == EXPECTED


def test_a_short_row_is_not_rated_and_is_reported(folder, either_reader):
    assert folder.read("verdict", "model,item,verdict\nAster,a,1\nAster,b\n") == [(1,), (None,)]
    assert folder.warnings["short row"].row == 3


def test_workbook(folder):
    cells = [["Wave 1"], [], [None, "Model", "Item", "Verdict"], [None, "Aster", 1.0, 0.1 + 0.2], [None, None, 2, 4]]
    book = workbook(Ratings=cells, Notes=[["Read me"], ["Rate from 0 to 5"]], merge="B4:B5")
    assert folder.read("model item verdict", {"j.xlsx": book}) == [("Aster", "1", 0.3), ("Aster", "2", 4)]
    error = folder.error({"j.xlsx": workbook(Ratings=[*cells[:4], [], [None, "Aster", 2, "bad"]])})
    assert (error.sheet, error.row) == ("Ratings", 6)


def test_a_sheet_per_rater(folder):
    sheets = {
        name: [["model", "item", "verdict"], ["Aster", "a", n]] for n, name in enumerate(("cedar", "dahlia", "old"))
    }
    files = {"j.xlsx": workbook(**sheets, hide="old")}
    assert folder.error(files, {"hidden": "skip"}).kind == "ambiguous sheet"
    assert "'cedar'" in folder.error(files, {"sheet": "ceder"}).fix
    assert folder.read("verdict", files, {"sheet": "Dahlia"}) == [(1,)]
    found = folder.read("rater verdict", files, {"sheet": "{rater}", "hidden": "skip"}, judges=["cedar", "dahlia"])
    assert found == [("cedar", 0), ("dahlia", 1)]


def test_a_list_of_objects(folder):
    record = {"model": "Aster", "item": "a", "ratings": [{"by": "cedar", "score": 1}, {"by": "dahlia"}]}
    source = {"columns": {"rater": "ratings.by", "verdict": "ratings.score"}, "lists": ["rater", "verdict"]}
    for files in ({"j.json": [record]}, {"j.parquet": pd.DataFrame([record]).to_parquet()}):
        assert folder.read("rater verdict", files, source, judges=["cedar", "dahlia"]) == [
            ("cedar", 1),
            ("dahlia", None),
        ]


def test_uneven_lists_and_unclear_ticks(folder):
    record = {"model": "Aster", "item": "a", "rater": ["x", "y", "z"], "verdict": [1, 2]}
    assert folder.error({"j.json": [record]}, {"lists": ["rater", "verdict"]}).kind == "uneven lists"
    source = {"labels": {"helpful": "box"}}
    assert folder.error("model,item,box\nAster,a,maybe\n", source, method="clinician-severity").kind == "bad tick"


def test_set_wins_then_columns_then_the_path(folder):
    files = {"Birch.csv": "model,item,other,verdict\nAster,a,Cedar,1\n"}
    source = {"path": "{model}.csv"}
    assert folder.read("model", files, source) == [("Birch",)]
    assert folder.read("model", files, source := source | {"columns": {"model": "other"}}) == [("Cedar",)]
    assert folder.read("model", files, source | {"set": {"model": "Dahlia"}}) == [("Dahlia",)]


def test_a_column_may_only_share_a_name_with_ours(folder):
    text = "model,item,Length,status,verdict\nAster,a,short,reviewed,1\n"
    source = {"columns": {"size": "Length"}, "set": {"status": ""}}
    assert folder.read("size length status", text, source, slices={"size": []}) == [("short", None, "")]
