"""Whatever goes wrong, the site's folder holds the old site or the new one."""

import errno
import itertools
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sitegen.errors import InputError
from sitegen.site import output_folder
from tests.site.sample import tree, write

NOBODY = 65534
# Dies, with no chance to clean up, just before its nth step on the file system.
KILLED = """
import os, sys
from pathlib import Path
from sitegen.site import output_folder

out, steps = Path(sys.argv[1]), int(sys.argv[2])
if sys.argv[3] == "renames":
    output_folder._exchange = lambda *_: False

def count(event, arguments):
    global steps
    if event in ("open", "os.rename", "os.mkdir", "os.rmdir", "os.remove", "os.chmod") and (steps := steps - 1) < 0:
        os._exit(9)

files = {"a": "new", "b": "new", "manifest.json": '{"files": ["a", "b"]}'}
with output_folder.claimed(out):
    sys.addaudithook(count)
    output_folder.publish(out, lambda folder: [(folder / name).write_text(text) for name, text in files.items()])
    os._exit(0)
"""


def writing(text, names="ab"):
    files = dict.fromkeys(names, text) | {"manifest.json": json.dumps({"files": list(names)})}
    return lambda folder: [write(folder / name, text) for name, text in files.items()]


def publish(out, text, names="ab"):
    output_folder.require_replaceable(out, [])
    with output_folder.claimed(out):
        return output_folder.publish(out, writing(text, names))


def pages(out):
    return [data for name, data in tree(out).items() if name in "ab"]


@pytest.fixture(params=["exchange", "renames"])
def way(request, monkeypatch):
    if request.param == "renames":
        monkeypatch.setattr(output_folder, "_exchange", lambda *_: False)
    return request.param


def test_a_kill_at_any_step_leaves_one_whole_site_and_the_repository(tmp_path, way):
    out, seen = tmp_path / "site", set()
    write(out / ".git" / "HEAD", "main")
    write(out / "CNAME", "example.org")
    for step in itertools.count():
        publish(out, "old")
        status = subprocess.run([sys.executable, "-c", KILLED, out, str(step), way], check=False).returncode
        assert status in (0, 9)
        # Only between two renames is there no folder, and the next build brings it back before anything else.
        if out.exists() or (way == "exchange" and sys.platform == "linux"):
            assert pages(out) in ([b"old"] * 2, [b"new"] * 2)
        with output_folder.claimed(out):
            assert pages(out) in ([b"old"] * 2, [b"new"] * 2)
        seen.update(pages(out))
        assert (tree(out)[".git/HEAD"], tree(out)["CNAME"]) == (b"main", b"example.org")
        assert set(os.listdir(tmp_path)) <= {"site", ".site.lock"}  # noqa: PTH208
        if status == 0:
            break
    assert seen == {b"old", b"new"}


def test_a_full_disk_leaves_the_old_site_and_no_scraps(tmp_path, way):
    def fill(folder):
        write(folder / "a", "new")
        raise OSError(errno.ENOSPC, "No space left on device")

    publish(out := tmp_path / "site", "old")
    with pytest.raises(OSError, match="No space"), output_folder.claimed(out):
        output_folder.publish(out, fill)
    assert pages(out) == [b"old"] * 2
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["site"]


def test_many_builds_at_once_leave_one_of_their_sites(tmp_path, way):
    publish(tmp_path / "site", "first")

    def build(text):
        with output_folder.claimed(tmp_path / "site"):
            output_folder.publish(tmp_path / "site", writing(text))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(build, "123456"))
    first, second = pages(tmp_path / "site")
    assert first == second != b"first"


def test_only_what_sitegen_wrote_is_replaced(tmp_path, way):
    out, theirs = tmp_path / "site", [".git/HEAD", ".gitignore", "CNAME"]
    for name in theirs:
        write(out / name, name)
    publish(out, "old", ["a", "b", "stale.html"])
    for name in (added := [".well-known/security.txt", "deep/google1a2b.html"]):
        write(out / name, name)
    assert publish(out, "new") == sorted([*theirs[1:], *added])
    assert set(tree(out)) == {"a", "b", "manifest.json", ".nojekyll", ".gitattributes", *theirs, *added}
    assert all(tree(out)[name] == name.encode() for name in (*theirs, *added))
    assert b"\n* -text\n" in tree(out)[".gitattributes"]


@pytest.mark.parametrize(("name", "words"), [("c", "now has another"), ("manifest.json", "cannot tell its own")])
def test_a_build_stops_where_it_cannot_keep_a_file_or_tell_whose_it_is(tmp_path, name, words):
    publish(out := tmp_path / "site", "old")
    write(out / name, "precious")
    before = tree(out)
    with pytest.raises(InputError, match=words):
        publish(out, "new", "abc")
    assert tree(out) == before


@pytest.mark.parametrize("name", ["thesis.docx", "manifest.json", ".gitattributes", ".env"])
def test_a_folder_that_sitegen_did_not_make_is_refused(tmp_path, name):
    write(tmp_path / "mine" / name, "precious")
    with pytest.raises(InputError, match="did not make"):
        publish(tmp_path / "mine", "new")
    assert tree(tmp_path / "mine") == {name: b"precious"}


@pytest.mark.parametrize("out", [".", "..", "results/new", "releases/v1", "content/site"])
def test_the_site_may_not_overlap_the_inputs(root, cli, out):
    before = tree(root)
    assert "overlap" in cli("build", root, "--out", root / out, status=1).stderr
    assert tree(root) == before


def test_a_linked_site_folder_stays_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "site").symlink_to(tmp_path / "real")
    publish(tmp_path / "site", "new")
    assert (tmp_path / "site").is_symlink()
    assert pages(tmp_path / "real") == [b"new"] * 2


@pytest.fixture
def own_folder():
    """Permissions do not bind root, so there the test runs as a user who owns nothing but this folder."""
    with tempfile.TemporaryDirectory() as folder:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        if is_root:
            os.chown(folder, NOBODY, -1)
            os.seteuid(NOBODY)
        try:
            yield Path(folder)
        finally:
            if is_root:
                os.seteuid(0)


def test_a_site_that_was_made_read_only_is_replaced_and_leaves_nothing(way, own_folder):
    publish(out := own_folder / "site", "old")
    for name in ("site/deep/er/page.html", "site/.git/HEAD", ".site.new/left/over.html"):
        write(own_folder / name, "main")
    for path in own_folder.rglob("*"):
        if path.suffix != ".lock":
            path.chmod(path.stat().st_mode & ~0o222)
    for text in ("new", "newer"):
        publish(out, text)
        assert pages(out) == [text.encode()] * 2 and tree(out)[".git/HEAD"] == b"main"
        assert [path.name for path in own_folder.iterdir() if path.is_dir()] == ["site"]


def test_a_leftover_that_cannot_be_removed_is_named(tmp_path, monkeypatch):
    def refused(path):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    write(tmp_path / ".site.new/left/over.html", "")
    monkeypatch.setattr(output_folder.shutil, "rmtree", refused)
    with pytest.raises(InputError, match=r"\.site\.new: A build left this folder behind"):
        publish(tmp_path / "site", "new")
