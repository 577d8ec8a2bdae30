"""Real results against tables from a separate, naive implementation."""

import csv
import gzip
import io
import json
import shutil

import jsonschema
import pytest
import yaml
from bs4 import BeautifulSoup

from sitegen.config import schemas
from sitegen.scoring.schema import SHAPES
from tests.site import sample

NAMES = (
    *("healthbench", "humanebench", "spiral-bench", "vera-clinicians", "vera-harness"),
    *("worked-change", "worked-rubric", "worked-severity"),
)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def under_rules_2(reference, name):
    return reference.parent / "rules-2" / f"{name}.csv"


def assert_contains(text, expected, table):
    keys = SHAPES[table].keys
    ours = {tuple(row[key] for key in keys): row for row in rows(text)}
    wanted = rows(expected.read_text(encoding="utf-8"))
    assert wanted
    for row in wanted:
        found = ours[tuple(row.get(key, "") for key in keys)]
        for column in row.keys() - keys:
            if row[column] == "":
                assert found[column] == "", (row, column)
            else:
                assert float(found[column]) == pytest.approx(float(row[column]), abs=1e-4), (row, column)


def test_no_reference_is_left_out(reference):
    assert {path.parent.name for path in reference.glob("*/benchmark.yml")} == set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_score_gives_every_expected_table(reference, cli, name):
    tables = sorted((reference / name / "expected").glob("*.csv"))
    assert tables
    for expected in tables:
        printed = cli("score", reference / name, "--rules", 1, "--table", expected.stem, "--format", "csv").stdout
        assert_contains(printed, expected, expected.stem)


@pytest.mark.parametrize("name", NAMES)
def test_the_default_estimates_are_those_of_rules_2(reference, cli, name):
    assert_contains(
        cli("score", reference / name, "--format", "csv").stdout, under_rules_2(reference, name), "estimates"
    )


@pytest.mark.parametrize("name", NAMES)
def test_the_schema_accepts_it(reference, name):
    written = yaml.safe_load((reference / name / "benchmark.yml").read_text(encoding="utf-8"))
    jsonschema.validate(written, schemas.schema("benchmark"))


def strings(value):
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from strings(child)
    elif isinstance(value, str):
        yield value


def private_text(folder):
    """A stretch of plain words from the middle of each long text in the result files."""
    texts = []
    for path in folder.glob("*.json"):
        texts += strings(json.loads(path.read_bytes()))
    for path in folder.glob("*.csv"):
        texts += strings(rows(path.read_text(encoding="utf-8-sig")))
    middles = (" ".join(text.split()[5:12]) for text in sorted(set(texts)) if len(text.split()) > 20)
    return [middle for middle in middles if middle.replace(" ", "").isalpha()][:200]


@pytest.mark.parametrize("name", NAMES)
def test_it_builds_in_a_fresh_publication_with_no_text_or_raters_name(reference, tmp_path, cli, name):
    cli("init", tmp_path)
    shutil.copytree(reference / name, tmp_path / "results" / name)
    cli("build", tmp_path)
    site = sample.tree(tmp_path / "site")
    for expected in (reference / name / "expected").glob("*.csv"):
        wanted = reference.parent / "rules-3" / name / expected.name
        if not wanted.exists():
            wanted = under_rules_2(reference, name) if expected.stem == "estimates" else expected
        assert_contains(site[f"data/{name}/{expected.name}"].decode(), wanted, expected.stem)
    ours = {a: data for a, data in site.items() if not a.endswith((".js", ".png", ".pdf"))}
    everything = b"\n".join(gzip.decompress(data) if a.endswith(".gz") else data for a, data in ours.items())
    secrets = private_text(reference / name)
    assert secrets or name not in ("healthbench", "spiral-bench")
    assert [secret for secret in secrets if secret.encode() in everything] == []
    if name == "vera-clinicians":
        raters = {row["clinician_id"] for row in rows((reference / name / "ratings.csv").read_text(encoding="utf-8"))}
        shipped = {row["rater"] for row in rows(gzip.decompress(site[f"data/{name}/judgments-1.csv.gz"]).decode())}
        assert len(shipped) == len(raters) == 6
        assert not shipped & raters
        assert [rater for rater in raters if not rater.isdigit() and rater.encode() in everything] == []
        board = BeautifulSoup(site[f"benchmarks/{name}/index.html"], "html.parser")
        row = f"{name}/estimates/gpt5,score,,,,"
        shown = [board.find("data", {"data-row": f"{row}/{column}"}).text for column in ("value", "low", "high")]
        wanted = rows(under_rules_2(reference, name).read_text(encoding="utf-8"))
        headline = next(row for row in wanted if (row["model"], row["measure"]) == ("gpt5", "score"))
        assert shown == ["57.0", *(f"{float(headline[end]):.1f}" for end in ("low", "high"))]
