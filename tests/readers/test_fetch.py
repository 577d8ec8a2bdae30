"""Pinned sources, fetched from a server on this machine."""

import gzip
import hashlib
import http.server
import socket
import threading

import pytest

from sitegen import limits
from tests.readers.folders import SCALE

DATA = b"model,item,verdict\nAster,a,4\n"
DIGEST = hashlib.sha256(DATA).hexdigest()
PACKED = gzip.compress(DATA, mtime=0)
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + DIGEST.encode() + b"\nsize 29\n"


class Answers(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        onward = {"/moved": "/right", "/loop": "/loop", "/ftp": "ftp://127.0.0.1/right"}.get(self.path)
        body = {"/right": DATA, "/unsized": DATA, "/wrong": DATA + b"Aster,b,5\n", "/cut": DATA[:9]}.get(self.path)
        body = {"/packed": PACKED, "/pointer": POINTER}.get(self.path, body)
        self.send_response(302 if onward else 200 if body else 404)
        if self.path == "/packed":
            self.send_header("Content-Encoding", "gzip")
        if onward:
            self.send_header("Location", onward)
        if self.path != "/unsized":
            self.send_header("Content-Length", len(DATA if self.path == "/cut" else body or b""))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def server():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Answers) as running, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        patch.setattr("sitegen.download.WAITS", (0,))
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def pin(folder, url, path="raw/r.csv", **more):
    source = {"path": path, "url": url, "sha256": DIGEST} | more
    folder.write({"benchmark.yml": {"schema": 1, "title": "T", "version": "1", "method": SCALE, "sources": [source]}})
    return folder.path


def left(folder):
    return sorted(path.name for path in folder.path.rglob("*"))


def test_a_pinned_file_is_asked_for_fetched_once_and_held_to_its_hash(folder, server, cli):
    licence = {"path": "LICENSE", "url": f"{server}/right", "sha256": DIGEST}
    path = pin(folder, f"{server}/moved", licence_file=licence)
    assert cli("score", path, status=1).stderr.count("Run 'sitegen fetch'") == 2
    assert "Fetched 2 files" in cli("fetch", path).stderr
    assert "Fetched 0 files" in cli("fetch", path).stderr
    assert list(folder.reload().frame["verdict"]) == [4]
    folder.write({"raw/r.csv": (mine := DATA.replace(b"4", b"5"))})
    for command in ("score", "fetch"):
        assert "not the pinned file" in cli(command, path, status=1).stderr
    assert (path / "raw/r.csv").read_bytes() == mine


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("wrong", "not the pinned"),
        ("cut", "part way"),
        ("gone", "404"),
        ("loop", "circle"),
        ("pointer", "LFS pointer"),
        ("ftp", "not https"),
    ],
)
def test_a_failure_leaves_nothing(folder, server, cli, address, cause):
    assert cause in cli("fetch", pin(folder, f"{server}/{address}"), status=1).stderr
    assert left(folder) == ["benchmark.yml"]


@pytest.mark.parametrize("address", ["right", "unsized"])
def test_the_limit_on_size_holds(folder, server, cli, monkeypatch, address):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    assert "over the limit" in cli("fetch", pin(folder, f"{server}/{address}"), status=1).stderr
    assert left(folder) == ["benchmark.yml"]


def test_a_local_folder_stands_in_for_a_host_that_does_not_answer(folder, tmp_path, cli, server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        path = pin(folder, f"http://127.0.0.1:{closed.getsockname()[1]}/r.csv")
        assert "connection failed" in cli("fetch", path, status=1).stderr
    (deep := tmp_path / "copies" / "deep").mkdir(parents=True)
    (deep / "r.csv").write_bytes(b"another file of that name")
    assert "No file under" in cli("fetch", path, "--from", deep.parent, status=1).stderr
    (deep / "renamed").write_bytes(DATA)
    cli("fetch", path, "--from", deep.parent)
    assert (path / "raw/r.csv").read_bytes() == DATA


@pytest.mark.parametrize("content", [DATA, PACKED])
def test_gzip_may_be_the_transfer_or_the_file_itself(folder, server, cli, content):
    path = pin(folder, f"{server}/packed", sha256=hashlib.sha256(content).hexdigest())
    cli("fetch", path)
    assert (path / "raw/r.csv").read_bytes() == content


def test_a_pointer_in_the_files_place_is_named(folder, server, cli):
    folder.write({"raw/r.csv": POINTER})
    assert "git lfs pull" in cli("fetch", pin(folder, f"{server}/right"), status=1).stderr


def test_nothing_is_written_through_a_link(folder, tmp_path, server, cli):
    path = pin(folder, f"{server}/right")
    (outside := tmp_path / "outside").mkdir()
    (path / "raw").symlink_to(outside)
    assert "outside" in cli("fetch", path, status=1).stderr
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize(
    "source",
    [
        *({"path": path} for path in ("../r.csv", "/r.csv", "a/../../r.csv", "*.csv", ".git/config", "C:r.csv")),
        *(
            {"url": url}
            for url in ("http://host.invalid/r", "http://127.0.0.1.invalid/r", "https://a:b@host.invalid/r")
        ),
        {"sha256": None},
        {"sha256": "abc"},
    ],
)
def test_a_bad_pin_is_refused_when_the_configuration_is_read(folder, source):
    error = folder.error({"r.csv": DATA}, {"url": "https://host.invalid/r", "sha256": DIGEST} | source)
    assert error.file == "study/benchmark.yml" and error.row
