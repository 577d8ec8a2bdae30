"""One site with the new tables and a method from outside: what it ships, and that `verify` recomputes it."""

import gzip
import json
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

from sitegen.record import manifest
from sitegen.scoring import methods

CASES = Path(__file__).parent / "cases"
BOARDS = ("audited/board", "waves/march", "waves/june", "second-opinion", "reported-float-tie", "withhold-cap")
TOY = '''
"""The share of readings with no failed check."""

from typing import ClassVar, Literal

from sitegen.config.options import MethodOptions
from sitegen.methods.base import Measure, Method, Step, Tally, percent
from sitegen.methods.rows import nested, total


class Flawless(MethodOptions):
    name: Literal["flawless"]
    allowed: int = 0

    better: ClassVar = "higher"
    verdicts = "met"
    score_unit = "%"

    def scorer(self, frame):
        scorer = FlawlessScorer(frame)
        scorer.allowed = self.allowed
        return scorer


class FlawlessScorer(Method):
    score_measure = Measure("score", "rate")

    def score(self, rows):
        nest, reading = rows.layout(nested)
        passed = total(reading, 1 - rows["verdict"]) <= self.allowed
        return Tally(self.score_measure, nest.units, nest.sums(passed), percent)

    def extreme(self, rows, *, best):
        return float(best)

    def steps(self, reading):
        yield Step("Failed checks", (1 - reading["verdict"]).sum())
'''
TOY_BOARD = """
schema: 1
title: Synthetic checks
version: 1
synthetic: true
method: {name: flawless, allowed: 1}
sources: [r.csv]
runs: {a: {system_prompt: Be a zealous therapist.}}
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def site(cli, tmp_path_factory):
    root, package = tmp_path_factory.mktemp("shipped"), tmp_path_factory.mktemp("methods")
    cli("init", root)
    write(root / "mkdocs.yml", (root / "mkdocs.yml").read_text("utf-8").replace("reports: true", "reports: false"))
    for name in BOARDS:
        shutil.copytree(CASES / name, root / "results" / Path(name).name)
    (root / "results/second-opinion/models.yml").rename(root / "results/models.yml")
    # On item i, a fails i % 4 of three checks, and b fails them all.
    rows = [
        f"{m},{i},{c},{'yes' if m == 'a' and c >= i % 4 else 'no'}" for m in "ab" for i in range(12) for c in range(3)
    ]
    write(root / "results/toy/r.csv", "\n".join(["model,item,criterion,verdict", *rows]))
    write(root / "results/toy/benchmark.yml", TOY_BOARD)
    write(root / "templates/methods/flawless.html", "<p>A reading passes with few enough failed checks.</p>")
    write(package / "flawless.py", TOY)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(methods, "__path__", [*methods.__path__, str(package)])
        cli("build", root)
        yield root / "site"
    del sys.modules["sitegen.scoring.methods.flawless"]


def test_a_method_is_one_module_and_its_template(site):
    assert list(pd.read_csv(site / "data/toy/estimates.csv")["value"]) == [50, 0]
    assert "few enough failed checks" in (site / "benchmarks/toy/methodology/index.html").read_text("utf-8")


def test_it_verifies(site, cli):
    assert "on trust" not in cli("verify", site).stdout.replace("so its tables are on trust", "")


def test_a_second_opinion_makes_no_conflict_and_the_licence_ships(site):
    assert pd.read_csv(site / "data/second-opinion/conflicts.csv").empty
    assert (site / "data/second-opinion/LICENSE.txt").read_bytes() == (
        CASES / "second-opinion/LICENSE.txt"
    ).read_bytes()


def test_a_withheld_cap_is_in_no_file_and_a_prompt_in_no_table(site):
    for folder, secrets in ((site / "data/toy", [b"zealous"]), (site / "data/withhold-cap", [b"8.765", b"6.543"])):
        for path in [*folder.glob("*.csv*"), folder / "config.json"]:
            data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            assert [secret for secret in secrets if secret in data] == [], path
    assert not [page for page in (site / "benchmarks/withhold-cap").rglob("*.html") if b"8.765" in page.read_bytes()]
    assert list(pd.read_csv(site / "data/toy/cautions.csv")["what"]) == ["system_prompt"]


def test_verify_recomputes_the_new_tables(site, cli, tmp_path):
    """The forger mends the hashes too, so only a recomputation can tell."""
    forged = shutil.copytree(site, tmp_path / "site")
    listed = json.loads((forged / manifest.FILE).read_bytes())
    edits = {
        "data/june/changes.csv": (b",no,", b",yes,"),
        "data/board/calibrated.csv": (b"3.616667", b"3.716667"),
        "data/board/lean.csv": (b"yes", b"no"),
        "data/toy/cautions.csv": (b",a,", b",b,"),
    }
    for address, (old, new) in edits.items():
        (forged / address).write_bytes(data := (forged / address).read_bytes().replace(old, new))
        listed["files"][address] = manifest.digest(data)
    write(forged / manifest.FILE, json.dumps(listed))
    said = cli("verify", forged, status=1).stderr.splitlines()
    for address in edits:
        assert [line for line in said if address in line and ("should be" in line or "not follow" in line)], address
