"""What sitegen 2 (commit 7138969) stored must keep working.

publication-2.tar.xz is a synthetic publication with two waves, a board that withholds its weights, a release, a
correction and its own footer. To keep it small, a few bytes stand in for each PNG and for plotly. Never make it again.
"""

import json
import shutil
import tarfile
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
from selectolax.lexbor import LexborHTMLParser


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("rules-2")
    with tarfile.open(Path(__file__).parent / "publication-2.tar.xz") as archive:
        archive.extractall(root, filter="data")
    return root


def test_its_release_is_figures_only(cli, root):
    account = json.loads(cli("verify", root / "releases/v1", "--format", "json", status=3).stdout)
    assert account["checked"]["judgments"] == 144 and account["checked"]["figures"] > 1000
    assert "v1/benchmarks/crisis/index.html" in account["not_checked_whole"][0]["files"]


def test_the_upgrade_needs_no_correction(cli, root, tmp_path):
    root = shutil.copytree(root, tmp_path / "publication")
    said = cli("build", root, status=1).stderr
    assert "the withheld weights can be worked out" in said and "1 error" in said
    entry = said[said.index("- {date") :].splitlines()[0].replace("DAY", "2026-08-01").replace("WHY", "Private.")
    with (root / "results/corrections.yml").open("a", encoding="utf-8") as file:
        file.write(f"  {entry}\n")
    cli("release", "v2", root)
    cli("build", root)
    account = json.loads(cli("verify", root / "site", "--format", "json", status=3).stdout)
    assert account["release_results"]["v1"] == "figures only"
    changes = LexborHTMLParser((root / "site/releases/index.html").read_bytes()).css_first("#v2 .story").text()
    assert "from version 2 to version 3" in changes and "description" not in changes and "settings" not in changes


def test_its_export_opens_from_a_disk(cli, root, tmp_path):
    cli("export", "v1", root, "--out", tmp_path / "v1.zip")
    cli("verify", tmp_path / "v1.zip", status=3)
    with zipfile.ZipFile(tmp_path / "v1.zip") as archive:
        archive.extractall(tmp_path / "v1")
    reached = [tmp_path / "v1/index.html"]
    for page in reached:
        assert page.is_file()
        for node in LexborHTMLParser(page.read_bytes()).css("[href], [src]") if page.suffix == ".html" else ():
            link = (node.attributes.get("href") or node.attributes["src"]).partition("#")[0].partition("?")[0]
            target = (page.parent / unquote(link)).resolve()
            if link and ":" not in link and target not in reached:
                reached.append(target)
    assert tmp_path / "v1/pages/v1/benchmarks/later/models/cedar/index.html" in reached
