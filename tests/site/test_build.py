"""Whole builds of a synthetic publication."""

import errno
import hashlib
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from sitegen.errors import Problems
from sitegen.publishing.release import frozen_files
from sitegen.report.edition import Stamp
from sitegen.site import drawing, load
from tests.site import sample
from tests.site.sample import differing, edit, finish, start, tree, write


@pytest.fixture(scope="module")
def built(tmp_path_factory, cli):
    root = sample.publication(tmp_path_factory.mktemp("built") / "publication", reports=True)
    edit(root / "mkdocs.yml", "theme:", "site_url: https://example.org/b/\nrepo_url: https://github.com/x/y\ntheme:")
    cli("build", root)
    return root


@pytest.fixture
def copy(built, tmp_path):
    return Path(shutil.copytree(built, tmp_path / "copy"))


def test_the_site_has_the_contracts_addresses_and_the_manifest_every_file(built):
    site = tree(built / "site")
    pages = ("", "disclosures/", "corrections/", "models/aster/", "benchmarks/replies/")
    pages += ("benchmarks/replies/methodology/", "benchmarks/replies/models/aster/")
    assert site.keys() >= {f"{page}index.html" for page in pages} | {"data/replies/judgments-1.csv.gz"}
    hashes = {a: hashlib.sha256(data).hexdigest() for a, data in site.items() if a[0] != "." and a != "manifest.json"}
    assert json.loads(site["manifest.json"])["files"] == hashes


def test_every_chart_is_offered_on_a_page(built):
    site = tree(built / "site")
    pages = b"".join(data for address, data in site.items() if address.endswith(".html"))
    charts = [address for address in site if "/charts/" in address]
    assert charts
    assert [address for address in charts if address.encode() not in pages] == []


def test_the_theme_is_trimmed_and_calls_no_other_host(built):
    site = tree(built / "site")
    assert [
        a
        for a in site
        if a.endswith((".map", ".md", ".xml.gz"))
        or a.startswith(("assets/javascripts/", "assets/stylesheets/", "assets/images/"))
    ] == []
    # A host serves it at any depth, so it is ours, which loads nothing, and not the theme's.
    assert not BeautifulSoup(site["404.html"], "html.parser").select("[src], link[rel=stylesheet]")
    assert b"<loc>https://example.org/b/benchmarks/replies/</loc>" in site["sitemap.xml"]
    assert b"lastmod" not in site["sitemap.xml"]
    home = BeautifulSoup(site["index.html"], "html.parser")
    loaded = [tag.get("src") or tag["href"] for tag in home.select("[src], link[rel=stylesheet], link[rel=preconnect]")]
    assert loaded
    assert [url for url in loaded if "//" in url] == []
    assert b"github.com/x/y" not in site["index.html"]


def test_the_same_bytes_anywhere_with_no_local_path(built, tmp_path):
    moved = tmp_path / "sómewhere else"
    for name, data in sorted(tree(built).items(), reverse=True):
        if not name.startswith("site/"):
            (moved / name).parent.mkdir(parents=True, exist_ok=True)
            (moved / name).write_bytes(data)
    env = {"TZ": "Pacific/Kiritimati", "LC_ALL": "C", "PYTHONHASHSEED": "7", "SOURCE_DATE_EPOCH": "86400"}
    env |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
    one_core = (lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])) if sys.platform == "linux" else None
    finish(start("build", "--no-cache", cwd=moved, env=env, preexec_fn=one_core))
    site = tree(built / "site")
    assert differing(site, tree(moved / "site")) == []
    local = (str(built.parent), str(Path(load.__file__).parents[2]), "sitegen-")
    assert [a for a, data in site.items() if any(f"{path}/".encode() in data for path in local)] == []


def test_the_same_bytes_on_many_cores(built, tmp_path, cli, monkeypatch):
    monkeypatch.setattr(drawing, "cores", lambda: 64)
    cli("build", built, "--no-cache", "--out", tmp_path)
    assert differing(tree(built / "site"), tree(tmp_path)) == []


FAULTS = {
    "row 2": lambda root: edit(root / "results/replies/judgments.csv", "t0,low,c1,empathy,5", "t0,low,c1,empathy,five"),
    "Did you mean 'title'": lambda root: edit(root / "results/replies/benchmark.yml", "title", "titel"),
    "links to nowhere/": lambda root: write(root / "content/index.md", "[A link](nowhere/)"),
    "#nothing": lambda root: write(root / "content/index.md", "[A link](disclosures/#nothing)"),
    "no-such-plugin": lambda root: edit(root / "mkdocs.yml", "plugins:", "plugins:\n  - no-such-plugin"),
    "templates/theme/main.html": lambda root: write(root / "templates/theme/main.html", "{% block %}"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_failed_build_says_why_and_leaves_the_site_whole(built, copy, cli, message):
    FAULTS[message](copy)
    assert message in cli("build", copy, status=1).stderr
    assert differing(tree(built / "site"), tree(copy / "site")) == []


def test_a_full_disk_is_a_message(built, copy, cli, monkeypatch):
    def full(path, data, real=Path.write_bytes):
        if path.name == "manifest.json":
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        return real(path, data)

    write(copy / "content/index.md", "New text.")
    monkeypatch.setattr(Path, "write_bytes", full)
    assert "No space left on device.\n  fix: Free some space" in cli("build", copy, status=1).stderr
    assert differing(tree(built / "site"), tree(copy / "site")) == []
    assert not (copy / ".site.new").exists()


def test_two_builds_at_once_both_succeed(built, copy):
    shutil.rmtree(copy / "site")
    for process in [start("build", copy), start("build", copy)]:
        finish(process)
    assert differing(tree(built / "site"), tree(copy / "site")) == []


def test_plain_mkdocs_builds_the_same_pages_and_spares_the_published_site(built, copy):
    write(copy / "site/sentinel", "")
    finish(start("build", module="mkdocs", cwd=copy))
    assert (copy / "site/sentinel").exists()
    assert differing(tree(built / "site"), tree(copy / ".mkdocs-site")) == [".gitattributes", ".nojekyll"]


def test_a_draft_is_published_only_when_asked_for_and_never_indexed(root, cli):
    edit(root / "mkdocs.yml", "theme:", "site_url: https://example.org/\ntheme:")
    sample.add_benchmark(root, "embargoed", ("aster", "unannounced"), "draft: true\n")
    cli("build", root)
    frozen = frozen_files(
        load.score_publication(root, Problems(), load.Choices()), Stamp("v1", "2026-03-14"), Problems()
    )
    for site in (tree(root / "site"), frozen):
        assert [a for a, data in site.items() if re.search(rb"embargoed|unannounced", a.encode() + data)] == []
    cli("build", root, "--drafts")
    site = tree(root / "site")
    assert b"noindex" in site["benchmarks/embargoed/index.html"]
    assert not re.search(
        rb"embargoed|unannounced", b"".join(data for a, data in site.items() if a.startswith(("search/", "sitemap")))
    )


def test_hostile_names_are_only_text(tmp_path, cli):
    script = "<script>alert(1)</script>"
    root = sample.empty_publication(tmp_path / "deep" / "publication", reports=True)
    folder = sample.add_benchmark(root, models=(script, "../../x", '"><img src=x onerror=alert(1)>', "{{ 7*7 }}"))
    edit(folder / "benchmark.yml", "Synthetic replies", f"'</title>{script}'")
    edit(root / "mkdocs.yml", "Synthetic", f"'</title>{script}'\nsite_description: '\">{script}'")
    before = tree(tmp_path)
    cli("build", root)
    site = tree(root / "site")
    assert [a for a in differing(before, tree(tmp_path)) if not re.match(r"deep/publication/\.?site", a)] == []
    marked_up = {a: data for a, data in site.items() if a.endswith((".html", ".svg", ".xml", "search_index.json"))}
    assert [a for a, data in marked_up.items() if re.search(rb"<script>alert|<img src=x", data)] == []
    board = BeautifulSoup(site["benchmarks/replies/index.html"], "html.parser")
    assert script in board.title.string
    assert "{{ 7*7 }}" in board.get_text()


def test_a_publication_with_no_benchmark_builds_as_init_leaves_it(tmp_path, cli):
    cli("init", tmp_path)
    cli("build", tmp_path, "--strict")
    assert (tmp_path / "site/index.html").is_file()


def test_report_writes_the_sites_pdfs(built, tmp_path, cli):
    listed = cli("report", built, "--out", tmp_path).stdout.splitlines()
    assert listed
    on_site = [data for address, data in tree(built / "site").items() if address.startswith("reports/")]
    assert sorted(Path(path).read_bytes() for path in listed) == sorted(on_site)


def test_report_replaces_its_own_pdfs_and_nobody_elses(copy, tmp_path, cli):
    first, *_ = cli("report", copy, "--out", tmp_path / "out").stdout.splitlines()
    edit(copy / "results/replies/benchmark.yml", "Synthetic replies", "Synthetic answers")
    cli("report", copy, "--out", tmp_path / "out")
    write(Path(first), "My annotated copy.")
    before = tree(tmp_path / "out")
    assert "did not write this file" in cli("report", copy, "--out", tmp_path / "out", status=1).stderr
    assert tree(tmp_path / "out") == before


def test_a_file_added_to_the_site_outlives_a_build(copy, cli):
    write(copy / "site/google1a2b.html", "google-site-verification: google1a2b.html")
    assert "Kept google1a2b.html" in cli("build", copy).stderr
    (copy / "site/google1a2b.html").rename(copy / "content/google1a2b.html")
    assert "Kept" not in cli("build", copy).stderr
    assert cli("verify", copy / "site").stdout.startswith("Verified.")


def test_a_full_disk_leaves_no_half_written_file_for_a_second_init_to_keep(tmp_path, cli, monkeypatch):
    def full(path, data):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        cli("init", tmp_path, status=1)
    assert tree(tmp_path) == {}
