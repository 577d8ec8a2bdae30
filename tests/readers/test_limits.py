"""A stranger's folder cannot read outside itself, or exhaust the machine."""

import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from bench import fuzz
from sitegen import limits
from sitegen.readers import input_files, paths
from tests.readers.folders import workbook

TABLE = "model,item,verdict\nAster,a,1\n"
MIB = 1024**2
CAPPED = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2)
from sitegen import limits
limits.WORKBOOK_MEMORY_BYTES = 256 * 2**20
from tests.readers.folders import Folder
folder = Folder(Path(sys.argv[1]))
for name in sys.argv[2:]:
    print(name, "limit" in folder.errors({}, {"path": name})[0].cause)
"""


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def sparse_workbook():
    """Two cells, at opposite corners of the largest sheet."""
    book = zipfile.ZipFile(io.BytesIO(workbook(Sheet=[["a"], ["b"]])))
    moved = {name: book.read(name).replace(b'r="A2"', b'r="XFD1048576"') for name in book.namelist()}
    return zipped(moved)


def packed_parquet(**columns):
    parquet.write_table(pa.table(columns), stream := io.BytesIO(), compression="zstd", store_schema=False)
    return stream.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_bombs_are_refused_under_a_memory_cap(folder):
    spaces = b" " * 40 * MIB
    one_long_value = pa.DictionaryArray.from_arrays(np.zeros(20_000, np.int32), ["x" * 200_000])
    bombs = {
        "gzip.csv.gz": gzip.compress(spaces) * 100,
        "zip.eval": zipped({"header.json": spaces}),
        "zip.xlsx": zipped({"xl/sharedStrings.xml": spaces}),
        "sparse.xlsx": sparse_workbook(),
        "rows.parquet": packed_parquet(model=pa.nulls(limits.ROWS + 1, pa.int8())),
        "cell.parquet": packed_parquet(model=[spaces]),
        "repeated.parquet": packed_parquet(model=one_long_value, item=np.arange(20_000), verdict=np.ones(20_000)),
        "lists.parquet": packed_parquet(model=pa.ListArray.from_arrays(np.arange(20_001), one_long_value)),
        "nested.json": "[" * 100_000,
        "nested.jsonl": '{"a":' * 100_000,
        "values.json.gz": gzip.compress(b"[" + b"[]," * 10_500_000 + b"[]]"),
        "line.csv.gz": gzip.compress(b"x" * 17 * MIB),
        "columns.csv": "model,item,verdict" + "," * 5000 + "\n",
    }
    folder.write(bombs)
    command = [sys.executable, "-c", CAPPED, str(folder.path), *bombs]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2], timeout=120)
    assert done.stdout.splitlines() == [f"{name} True" for name in bombs], done.stderr


def test_too_many_models_or_levels(folder):
    many = "model,item,verdict\n" + "".join(f"m{n},i{n},1\n" for n in range(limits.MODELS + 1))
    assert "1,000" in folder.error(many).cause
    source = {"set": {"model": "Aster"}, "columns": {"topic": "item"}}
    assert "200" in folder.error(many, source, slices={"topic": []}).cause


def test_reshaping_cannot_multiply_past_the_row_limit(folder, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 5)
    assert folder.error(TABLE, {"axes": dict.fromkeys("abcdef", "verdict")}).kind == "over a limit"


@pytest.mark.parametrize(
    "path", ["../secret.csv", "a/../../secret.csv", "..\\secret.csv", "link.csv", "l*.csv", "up/secret.csv"]
)
def test_nothing_outside_the_folder_is_read(folder, tmp_path, path):
    (tmp_path / "secret.csv").write_text(TABLE, encoding="utf-8")
    folder.path.mkdir()
    (folder.path / "link.csv").symlink_to(tmp_path / "secret.csv")
    (folder.path / "up").symlink_to(tmp_path)
    assert folder.error({}, {"path": path}).kind == "outside the folder"
    assert input_files.of(folder.path, folder.benchmark) == []
    assert folder.error({}, {"path": str(tmp_path / "secret.csv")}).kind == "outside the folder"
    assert folder.error({}, {"path": "**/secret.csv"}).kind == "no such file"
    join = {"path": path, "by": {"item": "item"}, "columns": {"run": "model"}}
    assert folder.error(TABLE, {"join": join}).kind == "outside the folder"


def test_a_side_file_cannot_be_a_link_out(folder, tmp_path):
    (tmp_path / "secret.json").write_text('{"counselor": {"model": "secret"}}', encoding="utf-8")
    folder.path.mkdir()
    (folder.path / "run.json").symlink_to(tmp_path / "secret.json")
    assert folder.error({"v.jsonl": "{}"}, {"format": "mindeval2"}).kind == "outside the folder"


def test_patterns():
    assert paths.match("{model}_{run}.csv", "aster_2_b.csv") == {"model": "aster", "run": "2_b"}
    assert paths.match("*a" * 100 + "b", "a" * 250) is None
    assert paths.match_path(["**"] * 100 + ["b"], "a/" * 100 + "c") is None


def test_listing_files_does_not_import_pandas():
    script = "import sys, sitegen.readers.paths; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_fuzzing_gives_a_result_or_a_message():
    outcomes = [fuzz.trial(seed) for seed in range(250)]
    assert {"result", "refused"} == set(outcomes)
