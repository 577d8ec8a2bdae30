"""What sitegen 1 (commit aec056c) stored must keep working.

publication.tar.xz is a synthetic publication with a release that it froze, and a template of the publisher's own.
addresses.txt lists the site that it built, less that release and the theme's hashed files. Never make either again.
The release has both of that version's known faults: a chart's CSV of two waves, and a tie split by a float's last bit.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import sitegen
from sitegen.record import manifest
from sitegen.scoring import csvfile
from tests.past.unpack import publication_1

HERE = Path(__file__).parent
UNPROMISED = re.compile(r"(assets|search)/.*|data/[^/]+/charts/(?!leaderboard\.).*")
COMPARING = re.compile(r"data/gap/(detectable\.csv|charts/.*(rivals|pairs|differences)\.\w+)")


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def past(cli, tmp_path_factory):
    """The publication, built, and its releases as they were stored."""
    root = tmp_path_factory.mktemp("past")
    publication_1(root)
    frozen = tree(root / "releases")
    cli("build", root)
    return root, frozen


def test_the_release_keeps_its_bytes(past):
    root, frozen = past
    assert tree(root / "releases") == frozen
    served = tree(root / "site/releases")
    files = {address: data for address, data in frozen.items() if address.startswith(("v1/", "shared/"))}
    assert len(files) > 100
    assert [address for address, data in files.items() if served.get(address) != data] == []


def test_every_address_is_still_served(past):
    addresses = (HERE / "addresses.txt").read_text(encoding="utf-8").split()
    # The manual promises the addresses of pages, tables, reports and leaderboards, and no others.
    promised = [address for address in addresses if not UNPROMISED.fullmatch(address)]
    gone = [address for address in promised if not (past[0] / "site" / address).is_file()]
    # Under rules 2 only one model of `gap` is ranked, so nothing compares the two any more.
    assert [address for address in gone if not COMPARING.fullmatch(address)] == []


def test_the_publishers_own_template_still_renders(past):
    page = LexborHTMLParser((past[0] / "site/benchmarks/june/models/aster-83feda83/index.html").read_bytes())
    assert page.css_first(".our-own #score data").attributes["data-row"] == "june/estimates/Aster,score,,,,/value"


def test_the_site_verifies_and_names_the_known_fault(past, cli):
    said = cli("verify", past[0] / "site", status=3).stdout
    assert "tie: a known fault" in said
    assert "Install version" not in said


@pytest.mark.parametrize("id", ["gap", "march", "june"])
def test_rules_1_gives_the_released_bytes(past, id):
    scores, released = sitegen.score(past[0] / "results" / id, rules=1), tree(past[0] / "releases/v1/data" / id)
    ours = {f"{name}.csv": csvfile.write(scores[name]) for name in scores if len(scores[name])}
    assert len(ours) > 5
    assert ours == {name: released.get(name) for name in ours}


@pytest.mark.parametrize(
    ("address", "old", "new"),
    [("data/gap/ranks.csv", b",1,1,2", b",1,1,1"), ("data/tie/ranks.csv", b",,,,2,", b",,,,3,")],
)
def test_the_release_is_recomputed_not_skipped(past, cli, tmp_path, address, old, new):
    """The forger mends the hash too, so only a recomputation can tell."""
    release = shutil.copytree(past[0] / "releases", tmp_path / "releases") / "v1"
    (release / address).write_bytes(forged := (release / address).read_bytes().replace(old, new))
    listed = json.loads((release / manifest.FILE).read_bytes())
    listed["files"][address] = manifest.digest(forged)
    (release / manifest.FILE).write_text(json.dumps(listed), encoding="utf-8")
    said = cli("verify", release, status=1).stderr
    assert [line for line in said.splitlines() if address in line and "but should be" in line]
