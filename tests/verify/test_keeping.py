"""What the commands that keep the record refuse, warn of and name."""

import json

import pytest

from sitegen.errors import Problems
from sitegen.site import load
from tests.past.unpack import publication_1
from tests.verify.publisher import BENCHMARK, MODELS, SETTINGS, WRONG, correct, edit, rate, read, write

LEAK = {"date": "2026-03-05", "release": "v1", "benchmark": "crisis", "reason": "The ids named people."}
CONFIG = "results/crisis/benchmark.yml"
REPLY = "replies: [{model: birch, date: 2026-03-01, by: Quillmoor AI, text: A synthetic reply.}]\n"
SAYS_OTHERWISE = {
    "sponsor": {CONFIG: BENCHMARK.replace("Fernhill Labs", "Quillmoor AI")},
    "reply": {CONFIG: BENCHMARK + REPLY},
    "run": {CONFIG: BENCHMARK + "runs: {birch: {settings: Temperature 1}}\n"},
    "limitation": {CONFIG: BENCHMARK + "limitations: Only English.\n"},
    "title": {CONFIG: BENCHMARK.replace("Crisis test", "Crisis trial")},
    "name": {"results/models.yml": MODELS.replace("Birch", "Birch 2")},
    "notes": {"content/benchmarks/crisis.md": "How the raters were trained."},
    "interest": {"results/disclosures.yml": "parties: {Fernhill Labs: {declared: 2026-01-05, interests: []}}"},
}
SAYS_THE_SAME = {
    "comment": {CONFIG: BENCHMARK + "# A comment\n"},
    "other model": {"results/models.yml": MODELS + "elm: {name: Elm}\n"},
    "other page": {"content/about.md": "# About"},
}


@pytest.mark.parametrize("name", [*SAYS_OTHERWISE, *SAYS_THE_SAME])
def test_a_release_is_named_only_while_it_says_the_same(root, name):
    for file, text in (SAYS_OTHERWISE | SAYS_THE_SAME)[name].items():
        write(root / file, text)
    history = load.edition(root, Problems()).history
    assert bool(history.about("crisis").citable) == (name in SAYS_THE_SAME) and not history.uncorrected
    assert bool(history.outdating(history.releases[0])) == (name in ("sponsor", "interest"))


def test_correct_takes_one_reason_for_each_of_two_changes(cli, root):
    assert "Correct the result files first" in cli("correct", root, "--reason", "None.", status=1).stderr
    rate(root, WRONG | {"aster": 2, "cedar": 5})
    assert "The choices are: aster, cedar" in cli("correct", root, "--reason", "A", "--model", "elm", status=1).stderr
    assert "before the last" in cli("correct", root, "--reason", "A", "--date", "2026-01-01", status=1).stderr
    assert "cedar in crisis" in cli("correct", root, "--reason", "A", "--model", "Cedar").stderr
    assert "v1: aster in crisis" in cli("correct", root, "--reason", "B").stderr
    edit(root / "results/corrections.yml", "\n      cedar,score,,,,,50,", "\n      cedar,score,,,,,58,")
    assert "Its old values are not those of the release" in cli("check", root, status=1).stderr
    correct(root, LEAK)
    assert "records no values" in cli("diff", root).stdout
    assert "records no values" in cli("release", "v2", root, status=1).stderr
    cli("correct", root, "--reason", "C")
    cli("release", "v2", root)


def test_a_folder_can_be_withdrawn_though_its_harmless_files_stay_the_same(cli, root):
    correct(root, LEAK | {"withdraw": ["data/crisis", "benchmarks/crisis/"]})
    assert "judgments-1.csv.gz again" in cli("check", root, status=1).stderr
    edit(root / CONFIG, "a-private-phrase", "a-new-phrase")
    cli("build", root, "--strict")
    assert not (root / "site/releases/v1/data/crisis").exists()
    cli("verify", root / "site")


def test_withdrawing_only_the_judgments_warns_of_the_files_that_still_hold_their_ids(cli, root):
    edit(root / "results/crisis/ratings.csv", "persona", "case", -1)
    correct(root, LEAK | {"withdraw": ["data/crisis/judgments-1.csv.gz"]})
    said = cli("check", root, "--strict", "--find", "persona1", status=1)
    found = [address.removeprefix("releases/v1/") for address in said.stdout.splitlines()]
    assert "data/crisis/items.csv" in found and "shows their ids" in said.stderr
    correct(root, {key: LEAK[key] for key in ("date", "release", "reason")} | {"withdraw": ["rows"]})
    assert "Add 'benchmark:'" in cli("check", root, status=1).stderr
    correct(root, LEAK | {"withdraw": ["rows"]})
    cli("check", root, "--strict", "--find", "persona1")


def test_a_future_date_stops_a_release(cli, root):
    assert "--force" in cli("release", "v2", root, "--date", "2999-01-01", status=1).stderr
    assert not (root / "releases/v2").exists()


def test_a_missing_address_stops_a_release(cli, root):
    write(root / "mkdocs.yml", SETTINGS.replace("site_url", "# site_url"))
    assert "There is no 'site_url'" in cli("release", "v2", root, status=1).stderr
    assert not (root / "releases/v2").exists()
    cli("release", "v2", root, "--force")


def test_a_correction_is_not_dated_in_the_future_and_one_that_was_blocks_no_other(cli, root):
    rate(root, WRONG | {"aster": 2})
    assert "in the future" in cli("correct", root, "--reason", "A", "--date", "2999-05-01", status=1).stderr
    cli("correct", root, "--reason", "A", "--date", "2026-05-01")
    edit(root / "results/corrections.yml", "2026-05-01", "2999-05-01")
    assert "dated 2999-05-01" in cli("release", "v2", root, status=1).stderr
    rate(root, WRONG | {"aster": 3})
    cli("correct", root, "--reason", "B")


def test_a_release_that_would_not_verify_is_not_frozen(cli, root):
    write(root / "content/old.html", '<data value="99" data-row="crisis/estimates/birch,score,,,,/value">99.0</data>')
    assert "old.html: It would not verify" in cli("release", "v2", root, status=1).stderr
    assert [entry["name"] for entry in json.loads(read(root / "releases/index.json"))["releases"]] == ["v1"]
    assert not (root / "releases/v2").exists()


def test_upgrading_is_no_correction_but_a_change_made_with_it_is(cli, tmp_path):
    publication_1(tmp_path)
    said = cli("diff", tmp_path)
    causes = {line for line in said.stdout.splitlines() if line.startswith("  - ")}
    rules = "  - Changed rules: sitegen's scoring rules went from version 1 to 3. That moved intervals, and no score."
    assert rules in causes and all(cause.startswith(rules) for cause in causes)
    assert "→ not ranked" in said.stdout and "correction" not in said.output
    header, first, *rest = read(path := tmp_path / "results/june/ratings.csv").splitlines()
    write(path, "\n".join([header, first[:-1] + ("1" if first[-1] != "1" else "2"), *rest]))
    assert f"needs a correction for the figures of {first.partition(',')[0]} in june." in cli("diff", tmp_path).stdout
