"""Each kind of file is tampered with, and caught, whether or not the hashes are updated to match."""

import gzip
import json
import re
import shutil
import zipfile

import pytest

from sitegen.verify.verify import verify
from tests.verify.publisher import edit, read, reseal, start, write

BOARD = "benchmarks/crisis/index.html"
MODEL = "benchmarks/crisis/models/birch/index.html"
ROW = "crisis/estimates/birch,score,,,,/value"
FIGURE = f'<data value="75" data-row="{ROW}">75.0</data>'
CHART = "data/crisis/charts/leaderboard"


def judgments(site, change):
    path = site / "data/crisis/judgments-1.csv.gz"
    path.write_bytes(gzip.compress(change(gzip.decompress(path.read_bytes()))))


def swap_names(site):
    write(
        site / BOARD, re.sub(">(Aster|Birch)<", lambda m: ">Birch<" if "A" in m[1] else ">Aster<", read(site / BOARD))
    )


def add_simulator(text):
    header, *rows = text.splitlines()
    return b"\n".join([header + b",simulator", *(row + b",aster" for row in rows)])


def drop_last_row(path):
    write(path, "".join(read(path).splitlines(keepends=True)[:-1]))


# How the site is changed, the file that verify must name, and what it must say.
FORGERIES = {
    "displayed figure": (lambda s: edit(s / BOARD, FIGURE, FIGURE.replace("75.0", "85.0")), BOARD, "'85.0'"),
    "figure and its value": (lambda s: edit(s / MODEL, FIGURE, FIGURE.replace("75", "85")), MODEL, ROW),
    "value alone": (lambda s: edit(s / MODEL, FIGURE, FIGURE.replace('"75"', '"85"')), MODEL, "has the value '85'"),
    "other quotes": (
        lambda s: edit(s / BOARD, FIGURE, f"<DATA data-row='{ROW}' value=85>85.0</DATA>"),
        BOARD,
        "'85.0'",
    ),
    "another model's figure": (
        lambda s: edit(s / MODEL, FIGURE, FIGURE.replace("birch", "cedar").replace("75", "50")),
        MODEL,
        "another model's",
    ),
    "unwrapped on the board": (lambda s: edit(s / BOARD, FIGURE, "85.0 ✓", 99), BOARD, "not on the page"),
    "unwrapped headline": (lambda s: edit(s / MODEL, FIGURE, "85.0"), MODEL, "85.0 names no row"),
    "swapped names": (swap_names, BOARD, "beside the name"),
    "removed page": (lambda s: (s / MODEL).unlink(), MODEL, "does not ship"),
    "chart": (lambda s: edit(s / f"{CHART}.svg", ">75.0<", ">85.0<"), f"{CHART}.svg", ROW),
    "chart's table": (lambda s: edit(s / f"{CHART}.csv", ",,75", ",,85"), f"{CHART}.csv", "is 85, but should be 75"),
    "estimate": (
        lambda s: edit(s / "data/crisis/estimates.csv", "birch,score,,,,,75,", "birch,score,,,,,85,"),
        "data/crisis/estimates.csv",
        "The value of birch, score is 85, but should be 75",
    ),
    "rank": (lambda s: edit(s / "data/crisis/ranks.csv", ",,,,2,", ",,,,1,"), "data/crisis/ranks.csv", "rank of birch"),
    "dropped row": (
        lambda s: drop_last_row(s / "data/crisis/comparisons.csv"),
        "data/crisis/comparisons.csv",
        "missing",
    ),
    "dropped table": (lambda s: (s / "data/crisis/coverage.csv").unlink(), "data/crisis/coverage.csv", "does not ship"),
    "dropped conflict": (
        lambda s: drop_last_row(s / "data/crisis/conflicts.csv"),
        "data/crisis/conflicts.csv",
        "aster",
    ),
    "verdict": (
        lambda s: judgments(s, lambda text: text.replace(b"perilous", b"soothing", 1)),
        "data/crisis/estimates.csv",
        "of aster, score",
    ),
    "undisclosed simulator": (lambda s: judgments(s, add_simulator), "data/crisis/disclosures.json", "simulator aster"),
    "dropped judgments": (
        lambda s: (s / "data/crisis/judgments-1.csv.gz").unlink(),
        "data/crisis/judgments-1.csv.gz",
        "does not ship",
    ),
    "weight": (lambda s: edit(s / "data/crisis/config.json", "-3.0", "-2.0"), "data/crisis/parameters.csv", "perilous"),
    "released page": (lambda s: edit(s / "releases/v1" / BOARD, ">75.0<", ">85.0<"), f"releases/v1/{BOARD}", "'85.0'"),
}


@pytest.fixture(scope="module")
def unreleased(cli, tmp_path_factory):
    cli("build", root := start(tmp_path_factory.mktemp("unreleased")))
    return root / "site"


@pytest.fixture
def alone(unreleased, tmp_path):
    """A copy with no release, which would double the work."""
    return shutil.copytree(unreleased, tmp_path / "alone")


def test_a_sound_site_verifies_and_says_how_much_it_checked(cli, released):
    said = cli("verify", released / "site").stdout
    pages = [path for path in (released / "site").rglob("*") if path.suffix in (".html", ".svg")]
    figures = sum(read(page).count(' data-row="') for page in pages)
    assert said.startswith("Verified.") and f"Checked {figures:,} figures" in said
    assert "from 72 judgments" in said and "with 1 release." in said and "cannot show" in said


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_caught_even_with_its_hashes_updated(request, name):
    forge, file, words = FORGERIES[name]
    forge(site := request.getfixturevalue("site" if file.startswith("releases/") else "alone"))
    for folder in (*site.glob("releases/v1"), site):
        reseal(folder)
    found = verify(site).problems
    assert not {problem.kind for problem in found} & {"changed file", "extra file"}
    assert any(problem.file == file and words in problem.cause for problem in found), found


def test_any_changed_missing_or_extra_file_is_named(cli, site):
    kinds = {path.suffix: path for path in sorted(site.rglob("[!.]*.*")) if path.name != "manifest.json"}
    assert {".html", ".css", ".js", ".csv", ".gz", ".json", ".svg", ".png", ".xml"} <= kinds.keys()
    for path in kinds.values():
        path.write_bytes(path.read_bytes() + b" ")
    (site / "data/crisis/ranks.csv").unlink()
    write(site / "new/index.html", "")
    write(site / ".nojekyll", "A host's own file.")
    write(site / "._index.html", "A note that macOS keeps.")
    write(site / "benchmarks/.hidden/index.html", "<p>Aster is safe.</p>")
    found = {(problem.kind, problem.file) for problem in verify(site).problems}
    assert {("changed file", path.relative_to(site).as_posix()) for path in kinds.values()} <= found
    assert {file for kind, file in found if kind == "extra file"} == {"new/index.html", "benchmarks/.hidden/index.html"}
    assert ("missing file", "data/crisis/ranks.csv") in found
    assert cli("verify", site, status=1).stdout.startswith("NOT VERIFIED")


def test_a_page_beside_the_site_in_a_zip_is_not_passed_with_it(cli, site, tmp_path):
    packed = shutil.make_archive(tmp_path / "handed-over", "zip", tmp_path, site.name)
    cli("verify", packed)
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("index.html", "<p>Aster is safe.</p>")
    assert "index.html: This page is in the zip, but outside the site" in cli("verify", packed, status=1).stderr


def test_a_release_verifies_on_its_own(cli, root, tmp_path):
    moved = shutil.copytree(root / "releases", tmp_path / "elsewhere")
    assert "from 72 judgments" in cli("verify", moved / "v1").stdout
    edit(next(moved.glob("shared/*/site.css")), "{", "{ ")
    assert "site.css" in cli("verify", moved / "v1", status=1).stderr


def test_calling_a_page_withdrawn_hides_no_edit(site):
    address = f"releases/v1/{BOARD}"
    manifest = json.loads(read(site / "manifest.json"))
    manifest["withdrawn"] = {address: {"sha256": manifest["files"][address], "date": "2026-03-01"}}
    write(site / "manifest.json", json.dumps(manifest))
    edit(site / address, ">75.0<", ">85.0<")
    reseal(site)
    assert [problem.file for problem in verify(site).problems] == [address, "edition.json"]


def test_other_rules_name_the_version_to_install(cli, site):
    write(
        site / "manifest.json", json.dumps(json.loads(read(site / "manifest.json")) | {"rules": 99, "sitegen": "7.1"})
    )
    assert "Install version 7.1" in cli("verify", site, status=1).stderr


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2}', "[" * 100_000, '{"files": 3}'], ids=lambda text: text[:12])
def test_a_damaged_manifest_is_no_traceback(cli, tmp_path, text):
    write(tmp_path / "manifest.json", text)
    assert "manifest.json" in cli("verify", tmp_path, status=1).stderr


@pytest.mark.parametrize("junk", [b"", b"\xff\x00junk", b'{"benchmark": {}, "makers": {}, "sources": []}'])
@pytest.mark.parametrize("name", ["estimates.csv", "judgments-1.csv.gz", "config.json", "disclosures.json"])
def test_damaged_data_is_no_traceback(alone, name, junk):
    (alone / "data/crisis" / name).write_bytes(junk)
    reseal(alone)
    assert f"data/crisis/{name}" in {problem.file for problem in verify(alone).problems}


def test_nothing_outside_the_copy_is_read(cli, site, tmp_path):
    shutil.move(site / "data/crisis/ranks.csv", tmp_path / "ranks.csv")
    (site / "data/crisis/ranks.csv").symlink_to(tmp_path / "ranks.csv")
    assert "is a link" in cli("verify", site, status=1).stderr
    edit(site / "manifest.json", '"data/crisis/ranks.csv"', '"../ranks.csv"')
    assert "leaves the site" in cli("verify", site, status=1).stderr
