"""The cache saves work, never changes a byte, and never outlives what it was made from."""

import os
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from sitegen import version
from sitegen.config import publication
from sitegen.errors import Problems
from sitegen.output import drawing as images
from sitegen.output.site import Site
from sitegen.pages import evidence, making
from sitegen.site import cache, made_with, scoring
from sitegen.site.cache import Bundle, Cache
from tests.site import sample
from tests.site.sample import differing, edit, tree, write


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "builds"


@pytest.fixture
def work(monkeypatch):
    """Counts each kind of slow work that is really done."""
    done = Counter()

    def counted(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *arguments: done.update([name]) or real(*arguments))

    counted(scoring, "_computed")
    counted(evidence, "files")
    counted(making, "made")
    counted(Cache, "put")
    return done


def test_after_editing_a_page_nothing_slow_is_redone_and_no_byte_differs(tmp_path, cli, work):
    root = sample.publication(tmp_path / "publication", reports=True)
    edit(root / "results/replies/judgments.csv", "aster,t0,low,c1,empathy,5,1", "aster,t0,low,c1,empathy,5,")
    cold = cli("build", root).stderr
    assert work["_computed"] == work["files"] == 1
    work.clear()
    write(root / "content/index.md", "Another sentence.")
    warm = cli("build", root).stderr
    assert not work
    assert "not rated" in cold
    assert warm.splitlines()[:-1] == cold.splitlines()[:-1]
    cli("build", root, "--no-cache", "--out", tmp_path / "fresh")
    assert differing(tree(root / "site"), tree(tmp_path / "fresh")) == []


@pytest.mark.parametrize("released", [False, True])
def test_editing_notes_remakes_only_the_page_and_the_report_that_show_them(root, tmp_path, cli, monkeypatch, released):
    edit(root / "mkdocs.yml", "reports: false", "reports: true")
    monkeypatch.setattr(images, "pdf", lambda source, data, _: data.encode())
    if released:
        edit(root / "results/replies/benchmark.yml", "method:", "sponsors: []\nmethod:")
        cli("release", "v1", root, "--force")
    else:
        sample.add_benchmark(root, "second", ("aster",))
    # After a release, the first edit also takes that release's name off every picture.
    write(notes := root / "results/replies/methodology.md", "First notes.")
    cli("build", root)
    done = []
    with monkeypatch.context() as patch:

        def record(owner, name, said):
            real = getattr(owner, name)
            patch.setattr(owner, name, lambda *given, **more: done.append(said(*given)) or real(*given, **more))

        for name in ("page", "file", "png", "pdf"):
            record(Site, name, lambda site, address, *_: address)
        for owner, name in ((images, "png"), (images, "pdf"), (scoring, "_computed"), (evidence, "files")):
            record(owner, name, lambda *_, name=name: name)
        write(notes, "Second notes.")
        cli("build", root)
    # The search follows every page, and the pages that span benchmarks say how the site differs from a release.
    slow = ("benchmarks/", "data/", "reports/", "png", "pdf", "_computed", "files")
    redone = [name for name in done if name.startswith(slow) or not (released or name.startswith("search/"))]
    assert sorted(redone) == ["benchmarks/replies/methodology/", "pdf", "reports/replies/report.pdf"]
    cli("build", root, "--no-cache", "--out", tmp_path / "fresh")
    assert differing(tree(root / "site"), tree(tmp_path / "fresh")) == []


def same_size_and_time(root):
    before = (path := root / "results/replies/judgments.csv").stat()
    path.write_bytes(path.read_bytes().replace(b"empathy,5,1", b"empathy,5,0", 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "a verdict": same_size_and_time,
    "a new file": lambda root: sample.write_rows(root / "results/replies/more.csv", sample.judgments(["cedar"])),
    "the method": lambda root: edit(root / "results/replies/benchmark.yml", "rubric", "{name: rubric, clip: mean}"),
    "a model's name": lambda root: write(root / "results/models.yml", "aster: {name: Aster One, developer: Fernhill}"),
    "the settings": lambda root: edit(root / "mkdocs.yml", "Synthetic", "Renamed"),
    "a method's notes": lambda root: write(root / "results/replies/methodology.md", "First notes."),
    "more notes": lambda root: write(root / "content/benchmarks/replies.md", "Second notes."),
    "a new page": lambda root: write(root / "content/about.md", "# About\n\nText."),
    "a new benchmark": lambda root: sample.add_benchmark(root, "second"),
}


def test_no_change_of_input_is_missed(root, tmp_path, cli):
    cli("build", root)
    for name, change in CHANGES.items():
        before = tree(root / "site")
        change(root)
        cli("build", root)
        assert differing(before, tree(root / "site")), name
    # A stale entry from any step would still be here.
    cli("build", root, "--no-cache", "--out", tmp_path / "fresh")
    assert differing(tree(root / "site"), tree(tmp_path / "fresh")) == []


@pytest.mark.parametrize("name", ["a verdict", "a new file", "the method", "a model's name"])
def test_each_input_alone_changes_the_key(root, name):
    def key():
        return scoring.inputs_key(publication.load(root, Problems()), "replies")

    before = key()
    CHANGES[name](root)
    assert key() != before


def test_a_template_or_a_version_redoes_the_work(root, cli, work, monkeypatch):
    cli("check", root)
    write(root / "templates/extra.html", "")
    cli("check", root)
    assert (work["_computed"], work["files"]) == (1, 2)
    monkeypatch.setattr(version, "RULES", 99)
    cli("check", root)
    assert (work["_computed"], work["files"]) == (2, 3)


def test_the_code_is_in_the_key_but_not_its_line_ends(tmp_path):
    digests = []
    for name, text in (("a.py", "1\n"), ("a.py", "1\r\n"), ("presets/b.yml", ""), ("templates/c.css", "")):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        digests.append(made_with.code_digest(tmp_path, tmp_path / "templates"))
    assert digests[0] == digests[1] and len(set(digests)) == 3
    assert made_with.ABSENT not in map(made_with.installed, (*cache.READING_AND_SCORING, *made_with.LIBRARIES))


def test_each_dependency_is_in_the_key_or_shapes_nothing_that_is_cached(pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = {re.match(r"[\w.-]+", line)[0] for line in project["dependencies"]}
    commands = {"click", "rich", "requests", "pypdf", "watchdog", "ruamel.yaml", "plotly"}
    plumbing = {"diskcache", "filelock", "platformdirs", "backports.zstd"}
    assert needed - {*cache.READING_AND_SCORING, *made_with.LIBRARIES} <= commands | plumbing


def test_damage_to_any_byte_is_a_miss_or_harmless(root, folder):
    store, entry = Cache(root), Bundle({"a.csv": b"57.0", "b.csv": b"31.0"}, {"warnings": ["x"]})
    store.put("name", entry)
    (path,) = folder.rglob("*.val")
    whole = path.read_bytes()
    assert store.get("name") == entry
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            assert store.get("name") in (None, entry)


@pytest.mark.parametrize("pattern", ["*.val", "cache.db*"])
def test_a_damaged_cache_is_rebuilt(root, cli, folder, work, pattern):
    cli("build", root)
    before = tree(root / "site")
    for path in filter(Path.is_file, folder.rglob(pattern)):
        path.write_bytes(path.read_bytes()[:100])
    cli("build", root)
    cli("build", root)
    assert work["_computed"] == 2
    assert differing(before, tree(root / "site")) == []


def test_a_cache_inside_the_publication_or_out_of_reach_is_not_used(root, tmp_path, monkeypatch):
    write(tmp_path / "a-file", "")
    before = tree(tmp_path)
    for place in (root / ".cache", tmp_path / "a-file" / "cache"):
        monkeypatch.setenv("SITEGEN_CACHE", str(place))
        (store := Cache(root)).put("name", Bundle({}))
        assert store.get("name") is None
    assert tree(tmp_path) == before
