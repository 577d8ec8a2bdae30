"""One site with the new tables: what it ships, and that `verify` recomputes it."""

import gzip
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from sitegen.record import manifest

CASES = Path(__file__).parent / "cases"
BOARDS = ("audited/board", "waves/march", "waves/june", "second-opinion", "reported-float-tie", "withhold-cap")
TOY_BOARD = """
schema: 1
title: Synthetic checks
version: 1
synthetic: true
method: {name: scale, range: [0, 1], harmful_at: 0}
requirements: {gentle: {measure: harm_rate, at_most: 10}}
sources: [r.csv]
runs: {a: {system_prompt: Be a zealous therapist.}}
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def site(cli, tmp_path_factory):
    root = tmp_path_factory.mktemp("shipped")
    cli("init", root)
    write(root / "mkdocs.yml", (root / "mkdocs.yml").read_text("utf-8").replace("reports: true", "reports: false"))
    for name in BOARDS:
        shutil.copytree(CASES / name, root / "results" / Path(name).name)
    (root / "results/second-opinion/models.yml").rename(root / "results/models.yml")
    # On item i, a fails i % 4 of three checks, and b fails them all.
    rows = [f"{m},{i},{c},{int(m == 'a' and c >= i % 4)}" for m in "ab" for i in range(12) for c in range(3)]
    write(root / "results/toy/r.csv", "\n".join(["model,item,criterion,verdict", *rows]))
    write(root / "results/toy/benchmark.yml", TOY_BOARD)
    cli("build", root)
    return root / "site"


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
        "data/toy/harms.csv": (b"12,9,9", b"12,0,9"),
        "data/toy/requirements.csv": (b"not_met", b"met"),
    }
    for address, (old, new) in edits.items():
        assert old in (forged / address).read_bytes(), address
        (forged / address).write_bytes(data := (forged / address).read_bytes().replace(old, new))
        listed["files"][address] = manifest.digest(data)
    write(forged / manifest.FILE, json.dumps(listed))
    said = cli("verify", forged, status=1).stderr.splitlines()
    for address in edits:
        assert [line for line in said if address in line and ("should be" in line or "not follow" in line)], address
