"""What a site ships is enough to recompute it, and holds nothing that is private or withheld."""

import csv
import gzip
import hashlib
import io
import json
import re
import shutil

import frictionless
import pytest

from bench import showcase
from sitegen.errors import Problems
from sitegen.publishing import release
from sitegen.publishing.release import frozen_files
from sitegen.report.edition import Stamp
from sitegen.site import load, package, shared_files
from sitegen.verify.verify import verify
from tests.verify import publisher
from tests.verify.publisher import BENCHMARK, RATERS, SETTINGS, contents, edit, read, reseal, write


def texts(site):
    """Every file but the theme's, unpacked and in lower case."""
    files = {a: data for a, data in contents(site).items() if not a.startswith("assets/") and not a.endswith(".png")}
    return {a: (gzip.decompress(data) if a.endswith(".gz") else data).lower() for a, data in files.items()}


def holding(files, *secrets):
    return [
        (address, secret) for address, data in files.items() for secret in secrets if secret.lower().encode() in data
    ]


def test_the_showcase_verifies_whole_and_by_its_figures_alone(cli, tmp_path, monkeypatch):
    write(tmp_path / "mkdocs.yml", SETTINGS)
    (tmp_path / "content").mkdir()
    showcase.copy_results(tmp_path)
    cli("build", tmp_path)
    said = cli("verify", tmp_path / "site").stdout
    assert said.startswith("Verified.") and "vera-mh-v1: somebody else reported its figures" in said
    # As a later sitegen checks it, whose pages are worded otherwise.
    monkeypatch.setattr("sitegen.verify.installation.VERSION", "99.0")
    monkeypatch.setattr("sitegen.verify.remake.RULES", 99)
    assert re.search("Checked .* figures .*", said)[0] in cli("verify", tmp_path / "site", status=3).stdout


def test_a_site_of_all_the_reference_folders_verifies(cli, reference, tmp_path):
    write(tmp_path / "mkdocs.yml", SETTINGS)
    (tmp_path / "content").mkdir()
    shutil.copytree(reference, tmp_path / "results", ignore=shutil.ignore_patterns("expected"))
    cli("build", tmp_path)
    said = cli("verify", tmp_path / "site").stdout
    assert said.startswith("Verified.") and "Not recomputed" not in said


@pytest.mark.parametrize("folder", ["site", "site/releases/v1"])
def test_frictionless_validates_the_package(released, folder):
    report = frictionless.Package(str(released / folder / "datapackage.json")).validate()
    assert report.valid, report.flatten(["type", "message"])
    assert {"crisis.estimates", "crisis.conflicts", "crisis.judgments-1"} <= {task.name for task in report.tasks}


def test_the_package_follows_its_specification_even_with_shared_data(root, monkeypatch):
    """Data Package 2.0: `type` can only be "table", a dialect is flat, and a path is a URL or stays in the folder."""
    monkeypatch.setattr(shared_files, "HEAVY_DATA_BYTES", 500)
    files = shared_files.arrange(
        frozen_files(load.score_publication(root, Problems(), load.Choices()), Stamp("v2", "2026-03-01"), Problems()),
        "https://example.org/board/",
    )
    resources = json.loads(files["v2/datapackage.json"])["resources"]
    assert {each.get("type") for each in resources} == {"table", None}
    assert {each["dialect"]["lineTerminator"] for each in resources if "type" in each} == {"\n"}
    assert {each["path"].partition("/")[0] for each in resources} == {"data", "https:"}
    for each in resources:
        path = each["path"].removeprefix("https://example.org/board/releases/")
        data = files[path if path != each["path"] else f"v2/{path}"]
        assert each["hash"] == f"sha256:{hashlib.sha256(data).hexdigest()}"
    release._require_verified("v2", files)


def test_no_name_key_or_path_is_shipped(released):
    assert not holding(texts(released / "site"), *RATERS, "a-private-phrase", "ratings.csv", str(released))


@pytest.mark.parametrize(
    ("withheld", "secrets"),
    [
        ("rows", ["persona1"]),
        ("labels", ["soothing", "perilous", "Grave lapse", "code77"]),
        ("weights", ["-3.719", "−3.719", "−3.72", "clinician-severity"]),
        ("clusters", ["persona1"]),
    ],
)
def test_what_is_withheld_appears_nowhere(cli, tmp_path, withheld, secrets):
    method = "name: clinician-severity\n  axes: {}\n  tiers: {perilous: [code77]}"
    config = BENCHMARK.replace("-3", "-3.719").replace("name: severity", method)
    root = publisher.start(tmp_path, f"{config}names: {{perilous: Grave lapse}}\nwithhold: {withheld}\n")
    cli("release", "v1", root, "--date", "2026-02-01")
    cli("build", root)
    files = texts(root / "site")
    assert not holding(files, *secrets)
    said = cli("verify", root / "site").stdout
    assert ("data/crisis/judgments-1.csv.gz" in files) == (withheld == "clusters") == ("withholds" not in said)


def test_without_rows_the_order_is_still_checked(cli, tmp_path):
    cli("build", publisher.start(tmp_path, f"{BENCHMARK}withhold: rows\n"))
    edit(tmp_path / "site/data/crisis/ranks.csv", "aster,score,,,,1", "aster,score,,,,4")
    reseal(tmp_path / "site")
    assert any("aster is ranked below" in problem.cause for problem in verify(tmp_path / "site").problems)


def test_text_cannot_run_as_a_formula_and_still_verifies(cli, tmp_path):
    names = ['=HYPERLINK("x","y")', "@SUM(A1)", "-2+3", "'quoted", "<script>"]
    root = publisher.start(tmp_path)
    publisher.rate(root, {name: wrong for wrong, name in enumerate(names)})
    cli("build", root)
    tables = [data for address, data in texts(root / "site").items() if ".csv" in address]
    cells = {cell for data in tables for row in csv.reader(io.StringIO(data.decode())) for cell in row}
    assert {f"'{name.lower()}" for name in names[:4]} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "@", "+", "-2+"))]
    cli("verify", root / "site")
    assert frictionless.validate(str(root / "site/datapackage.json")).valid


def test_judgments_in_several_parts_verify(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(package, "PART_BYTES", 200)
    cli("build", publisher.start(tmp_path, BENCHMARK.replace("Crisis test", "In parts")))
    sizes = [path.stat().st_size for path in tmp_path.glob("site/data/crisis/judgments-*")]
    assert len(sizes) > 1 and max(sizes) < 200
    assert "from 72 judgments" in cli("verify", tmp_path / "site").stdout


def test_the_configuration_names_the_hash_of_each_source(released):
    config = json.loads(read(released / "site/data/crisis/config.json"))
    expected = hashlib.sha256((released / "results/crisis/ratings.csv").read_bytes()).hexdigest()
    assert [source["sha256"] for source in config["sources"]] == [expected]
    assert config["benchmark"]["method"]["weights"] == {"soothing": 1, "perilous": -3}
