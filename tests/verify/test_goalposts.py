"""A released requirement or finding does not change unseen."""

import shutil

import pytest

from tests.conftest import ROOT
from tests.verify import publisher
from tests.verify.publisher import BENCHMARK, WRONG, correct, edit, page, rate, read, reseal, write

CASES = ROOT / "tests/scoring/cases"
CONFIG = "results/crisis/benchmark.yml"
# Cedar did harm in all 12 conversations, so its rate is at least 73.5%. Aster did none, so its rate is at most 26.5%.
HARMS = {"aster": 0, "birch": 3, "cedar": 12}
LIMIT = "requirements:\n  harm: {measure: harm_rate, at_most: 20, why: A synthetic limit.}\n"


def rows(root, heading):
    (table,) = (table for table in page(root, "corrections").select("table") if table.th.text == heading)
    return [[" ".join(cell.text.split()) for cell in row.select("th, td")] for row in table.select("tbody tr")]


@pytest.fixture(scope="module")
def required(cli, tmp_path_factory):
    root = publisher.start(tmp_path_factory.mktemp("required"), BENCHMARK + LIMIT)
    rate(root, HARMS)
    cli("release", "v1", root, "--date", "2026-02-01")
    return root


@pytest.fixture
def root(required, tmp_path):
    return publisher.copy(required, tmp_path / "publication")


def test_a_changed_and_then_a_dropped_requirement_each_need_a_correction(cli, root):
    edit(root / CONFIG, "at_most: 20", "at_most: 30")
    correct(root, {"date": "2026-02-02", "release": "v1", "benchmark": "crisis", "reason": "A typo in the title."})
    assert "the requirement 'harm' in crisis" in cli("release", "v2", root, status=1).stderr
    assert "Requirement harm: was harm_rate at most 20, and is harm_rate at most 30." in cli("diff", root).stdout
    cli("correct", root, "--reason", "The panel raised the limit.")
    cli("build", root)
    assert [cells[1:] for cells in rows(root, "Requirement")] == [["Harm rate: at most 20", "Harm rate: at most 30"]]
    assert rows(root, "Released finding") == [["Aster and the requirement harm", "Not enough evidence", "Meets it"]]
    cli("verify", root / "site")

    write(root / CONFIG, BENCHMARK)
    cli("release", "v2", root, status=1)
    assert "is dropped" in cli("correct", root, "--reason", "The panel was dissolved.").stderr
    cli("release", "v2", root)
    cli("build", root, "--strict")
    assert "The requirement harm was dropped." in page(root, "releases").text
    cli("verify", root / "site")


def test_a_new_requirement_or_a_new_reason_needs_none(cli, root):
    edit(root / CONFIG, "A synthetic limit.}", "Reworded.}\n  helps: {measure: score, at_least: 50}")
    cli("release", "v2", root)


def test_diff_names_a_finding_that_changes_while_every_figure_stays(cli, root):
    rate(root, HARMS | {"dahlia": 12})
    ratings = root / "results/crisis/ratings.csv"
    write(ratings, "".join(line for line in read(ratings).splitlines(True) if not line.startswith("dahlia,persona1")))
    cli("release", "v2", root)
    edit(root / CONFIG, "sponsors:", "min_coverage: 0.5\nsponsors:")
    assert "Changed finding: dahlia (harm): was “incomplete”, and is “not met”." in cli("diff", root).stdout


def test_a_release_says_that_an_audit_was_dropped_and_a_lead_came_of_it(cli, tmp_path):
    root = publisher.start(tmp_path)
    shutil.copytree(CASES / "audited/board", root / "results/audited")
    write(root / "results/models.yml", "aster:\nbirch:\ncedar:\n")
    cli("release", "v1", root)
    edit(root / "results/audited/benchmark.yml", "  - {path: people.csv, use: audit}", "")
    cli("release", "v2", root)
    cli("build", root)
    story = page(root, "releases").find(id="v2").text
    assert "audit of the judge was removed" in story and "Findings changed for aster and birch." in story
    cli("verify", root / "site")


@pytest.mark.parametrize(
    ("table", "old", "new"),
    [("requirements", "not_met", "met"), ("standard", "not_met", "met"), ("harms", "12,12,12", "12,11,12")],
)
def test_verify_recomputes_harms_and_requirements(cli, root, table, old, new):
    cli("build", root)
    edit(root / f"site/data/crisis/{table}.csv", old, new)
    reseal(root / "site")
    assert f"data/crisis/{table}.csv, row" in cli("verify", root / "site", status=1).stderr


def test_correcting_one_wave_lists_the_finding_that_it_changes_in_the_next(cli, tmp_path):
    root = publisher.start(tmp_path)
    rate(root, WRONG | {"birch": 12})
    cli("release", "v0", root, "--date", "2026-02-01")
    write(root / CONFIG, f"{BENCHMARK}series: crisis\n")
    write(root / "results/june/benchmark.yml", f"{BENCHMARK}series: crisis\n".replace("2026-01", "2026-06"))
    rate(root, WRONG | {"birch": 0}, "june")
    cli("release", "v1", root, "--date", "2026-07-01", "--notes", "The **June** wave. [Dead](nowhere/) <b>")
    rate(root, WRONG | {"birch": 1})
    said = cli("correct", root, "--reason", "January's ratings of Birch were reversed.").stderr
    assert "In june, birch (score since the last wave): was “rose”, and is “no finding”." in said
    cli("build", root)
    listed = rows(root, "Released finding")
    assert ["The score of Birch, since the wave before Crisis test, June 2026", "Rose", "No change shown"] in listed
    assert ["Aster against Birch Score", "Clearly ahead", "No lead shown"] in listed
    for address in ("benchmarks/june", "benchmarks/june/models/birch"):
        assert "were reversed" in page(root, address).text
    assert "were reversed" not in page(root, "benchmarks/june/models/cedar").text
    cli("verify", root / "site")

    latest = page(root, "releases").find(id="v1")
    assert latest.strong.text == "June" and "[Dead](nowhere/) <b>" in latest.text
    assert "New wave, with" in latest.text
    assert "one wave of a series" in latest.text and "description" not in latest.text
    assert "**" not in read(root / "site/feed.xml")
