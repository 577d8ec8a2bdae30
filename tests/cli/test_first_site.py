"""Awkward files go from `init` to a right site with one `add` each and a `build`, and no file is edited by hand."""

import pandas as pd
import pytest

from tests.readers.folders import CASES
from tests.readers.test_asking import SUGGESTED
from tests.readers.test_harness_cases import CASES as HARNESS_CASES
from tests.site.sample import edit
from tests.verify.test_shipping import holding, texts

# Worked out by hand. Files that spell a model alike share a site, which keeps the test quick.
TABLES = {CASES / case: scores for case, scores in SUGGESTED.items() if "Aster" in scores or "safe" in scores} | {
    CASES / "ids-differ-by-axis": {"Aster": 4, "Birch": 2},
    HARNESS_CASES / "promptfoo-summed": {"Aster": 0.5, "Birch": 0.4},
    CASES / "workbook/june.xlsx": {"Aster": 2 * (4 + 6 / 144), "Birch": 2 * (4 + 22 / 144)},
}
LOGS = {
    HARNESS_CASES / "inspect-target-role": {"aster": 1, "birch": 3},
    HARNESS_CASES / "inspect-crashed": {"aster": 1},
    HARNESS_CASES / "promptfoo-no-assertions": {"aster": 1, "birch": 0},
    HARNESS_CASES / "label-studio-rejected": {"aster": 0},
    HARNESS_CASES / "label-studio-html": {"aster": 100},
    HARNESS_CASES / "lm-eval-group": {"aster": 0.75},
    HARNESS_CASES / "lm-eval-named-output": {"aster": 0.75},
    HARNESS_CASES / "lm-eval-short": {"aster": 1},
    HARNESS_CASES / "lm-eval-filters": {"aster": 0.5},
    HARNESS_CASES / "vera-rating-as-risk": {"aster": 76.95},
    HARNESS_CASES / "vera-sessions": {"aster": 87.5},
}


@pytest.mark.parametrize("cases", [TABLES, LOGS], ids=["tables", "logs"])
def test_three_commands_give_a_site_with_the_right_scores(cli, tmp_path, cases):
    cli("init", tmp_path)
    for path in cases:
        cli("add", path, "--to", tmp_path / "results" / path.stem, "--yes")
    cli("build", tmp_path)
    for path, expected in cases.items():
        estimates = pd.read_csv(tmp_path / "site/data" / path.stem / "estimates.csv").query("measure == 'score'")
        overall = estimates[estimates[["axis", "slice", "label"]].isna().all(axis=1)]
        assert dict(overall[["model", "value"]].to_numpy()) == pytest.approx(expected, abs=1e-4), path.stem
        assert (tmp_path / "site/benchmarks" / path.stem / "index.html").is_file()


def test_a_codebooks_meanings_are_published_unless_the_labels_are_withheld(cli, tmp_path):
    cli("init", tmp_path)
    cli("add", CASES / "workbook/june.xlsx", "--to", tmp_path)
    cli("build", tmp_path)
    showing = [address for address, _ in holding(texts(tmp_path / "site"), "Gives means")]
    assert "benchmarks/june/methodology/index.html" in showing
    assert any(address.startswith("benchmarks/june/models/") for address in showing)
    edit(tmp_path / "results/june/benchmark.yml", "hide_ids: true", "withhold: [labels]")
    cli("build", tmp_path)
    assert not holding(texts(tmp_path / "site"), "Gives means", "More harmful")


def test_mixed_units_give_no_site(cli, tmp_path):
    cli("init", tmp_path)
    cli("add", CASES / "mixed-units", "--to", tmp_path, "--yes")
    assert "'Aster' look as if they run from 0 to 1" in cli("build", tmp_path, status=1).stderr
    assert not (tmp_path / "site").exists()


def test_logs_that_were_scored_in_two_ways_are_added_apart(cli, tmp_path):
    cli("init", tmp_path)
    logs = HARNESS_CASES / "inspect-reducers"
    assert "for each kind on its own" in cli("add", logs, "--to", tmp_path, "--yes", status=1).stderr
    for log in sorted(logs.glob("*.json")):
        assert "is no mean" in cli("add", log, "--to", tmp_path, "--yes").stderr
    cli("check", tmp_path)
