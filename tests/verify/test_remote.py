"""Verifying what a host serves, and what a zip holds."""

import json
import shutil
import zipfile
from urllib.parse import unquote

import pytest
import requests
import trustme
from bs4 import BeautifulSoup

from sitegen import limits
from sitegen.errors import InputError
from sitegen.verify.verify import verify
from tests.verify import hosts
from tests.verify.hosts import serving
from tests.verify.publisher import contents, correct, edit, read, write

BOARD, TABLE = "benchmarks/crisis/index.html", "data/crisis/ranks.csv"


@pytest.fixture(autouse=True)
def direct_and_quick(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("sitegen.download.WAITS", (0, 0))


@pytest.fixture(scope="module")
def on_disk(released):
    return verify(released / "site")


@pytest.fixture(scope="module")
def exported(cli, released, tmp_path_factory):
    cli("export", "v1", released, "--out", path := tmp_path_factory.mktemp("export") / "v1.zip")
    return path


def list_also(site, address):
    listed = json.loads(read(site / "manifest.json"))
    write(site / "manifest.json", json.dumps(listed | {"files": listed["files"] | {address: "0" * 64}}))


@pytest.mark.parametrize("habits", [hosts.Pretty, hosts.Encoding, hosts.Flaky])
def test_a_host_gives_what_the_folder_does(released, on_disk, habits):
    steps = []
    with serving(released / "site", habits) as server:
        report = verify(server.url.rstrip("/"), steps.append)
    assert not report.problems and report.counts == on_disk.counts
    assert all(path.startswith(hosts.BASE) for path in server.asked)
    assert f"Fetching the site ({(files := on_disk.counts['file']):,} of {files:,} files)" in steps


def test_could_not_fetch_is_not_does_not_match(cli, site):
    (site / TABLE).unlink()
    (site / BOARD).unlink()
    for habits, why in ((hosts.Plain, "answered 404"), (hosts.Soft, "its error page")):
        with serving(site, habits) as server:
            said = cli("verify", server.url, status=1)
        assert said.stdout.startswith("INCOMPLETE: 2 files could not be fetched") and said.stderr.count(why) == 2
        assert "does not match" not in said.stderr and "Do not rely" not in said.stderr
    edit(site / "data/crisis/estimates.csv", ",75,", ",85,")
    with serving(site, hosts.Soft) as server:
        account = json.loads(cli("verify", server.url, "--format", "json", status=1).stdout)
    assert account["result"] == "not verified"
    assert [fault["file"] for fault in account["faults"]] == ["data/crisis/estimates.csv"]
    assert [each["file"] for each in account["not_fetched"]] == [BOARD, TABLE]


def test_a_release_at_its_address_is_checked_with_its_shared_files(site):
    edit(style := next(site.glob("releases/shared/*/site.css")), "{", "{ ")
    with serving(site) as server:
        report = verify(f"{server.url}releases/v1/index.html#top")
    assert {problem.file for problem in report.problems} == {style.relative_to(site / "releases").as_posix()}
    assert not [
        path for path in server.asked if not path.startswith(hosts.BASE) or path.startswith(f"{hosts.BASE}data/")
    ]


def test_a_hosts_own_settings_need_not_be_served(site):
    list_also(site, "_headers")
    with serving(site, hosts.Pretty) as server:
        report = verify(server.url)
    assert not report.problems and "_headers: the host takes it as a setting" in str(report)


@pytest.mark.parametrize("target", ["{other}manifest.json", "/elsewhere/", "/board/%2e%2e/x", "/board-2/", "{own}"])
def test_no_redirect_leaves_the_site(cli, released, target):
    class Moving(hosts.Plain):
        def answer(self, address):
            self.reply(302, Location=target.format(other=other.url, own=self.path))

    with serving(released / "site") as other, serving(released / "site", Moving) as server:
        said = cli("verify", server.url, status=1).stderr
    assert ("in a circle" if target == "{own}" else "outside this site") in said
    assert not other.asked and set(server.asked) == {f"{hosts.BASE}manifest.json"}


def test_an_address_with_no_site_says_so(cli, released):
    for habits, why in ((hosts.Plain, "answered 404"), (hosts.Soft, "a web page in its place")):
        with serving(released / "site", habits) as server:
            assert why in cli("verify", f"{server.url}verify/", status=1).stderr
    with serving(released / "site/releases/v1") as server:
        assert "away from its place" in cli("verify", server.url, status=1).stderr
    assert "https://" in cli("verify", "example.org/board", status=2).stderr


def test_a_host_that_goes_down_is_soon_left_alone(released):
    class Down(hosts.Plain):
        def send(self, address, body):
            self.reply(200, body) if address == "manifest.json" else self.reply(503)

    with serving(released / "site", Down) as server:
        assert verify(server.url).result == "incomplete"
    assert len(set(server.asked)) < 40


@pytest.mark.parametrize("limit", ["COPY_FILES", "COPY_BYTES", "MANIFEST_BYTES", "FETCH_SECONDS"])
def test_fetching_stops_at_each_limit(released, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, {"COPY_BYTES": 100_000, "FETCH_SECONDS": -1}.get(limit, 10))
    with serving(released / "site") as server, pytest.raises(InputError, match="over the limit"):
        verify(server.url)


@pytest.mark.parametrize("name", ["../escaped", "{top}/escaped", "a/../../escaped", "..\\escaped"])
def test_no_name_in_a_manifest_or_a_zip_is_written_outside(cli, tmp_path, monkeypatch, name):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    name = name.format(top=scratch)
    listed = {"format": 1, "sitegen": "2", "rules": 1, "benchmarks": {}, "files": {name: "0" * 64}}
    write(tmp_path / "site/manifest.json", json.dumps(listed))
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as archive:
        archive.writestr(name, "text")
    with serving(tmp_path / "site", hosts.Soft) as server:
        for where in (server.url, tmp_path / "bad.zip"):
            assert "leaves the site" in cli("verify", where, status=1).stderr
    assert not list(scratch.iterdir()) and len(server.asked) == 1


def test_a_zip_that_is_none_or_swells_is_refused(cli, tmp_path, monkeypatch):
    write(tmp_path / "notes.zip", "Not a zip.")
    assert "not a sound zip" in cli("verify", tmp_path / "notes.zip", status=1).stderr
    monkeypatch.setattr(limits, "SMALL_UNPACKED_BYTES", 0)
    with zipfile.ZipFile(tmp_path / "large.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", bytes(5_000_000))
    assert "over the limit" in cli("verify", tmp_path / "large.zip", status=1).stderr


def test_an_export_is_the_release_and_opens_and_verifies_alone(cli, released, exported, tmp_path):
    account = json.loads(cli("verify", exported, "--format", "json").stdout)
    (entry,) = json.loads(read(released / "releases/index.json"))["releases"]
    assert account["releases"] == {"v1": entry["manifest"]} and account["checked"]["judgments"] == 72
    with zipfile.ZipFile(exported) as archive:
        archive.extractall(tmp_path)
    assert contents(tmp_path / "releases/v1") == contents(released / "releases/v1")
    targets = [
        page.parent / unquote(tag[name].partition("#")[0].partition("?")[0])
        for page in tmp_path.rglob("*.html")
        for name in ("href", "src")
        for tag in BeautifulSoup(read(page), "html.parser").find_all(attrs={name: True})
        if ":" not in tag[name] and not tag[name].startswith(("#", "?"))
    ]
    assert any(target.suffix == ".css" for target in targets)
    assert not [target for target in targets if not target.is_file()]
    edit(tmp_path / "releases/v1" / BOARD, ">75.0<", ">85.0<")
    assert BOARD in cli("verify", tmp_path, status=1).stderr


def test_an_export_is_the_same_each_time_and_names_a_real_release(cli, released, exported, tmp_path):
    cli("export", "v1", released, "--out", tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == exported.read_bytes()
    assert "Did you mean 'v1'?" in cli("export", "v11", released, "--out", tmp_path / "x.zip", status=1).stderr
    assert "among" in cli("export", "v1", released, "--out", released / "releases/v1/x.zip", status=1).stderr


def test_over_https_with_redirects_and_compression(cli, released, on_disk, tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with serving(released / "site", hosts.Pretty, tmp_path / "server.pem") as server:
        assert "certificate is not trusted" in cli("verify", server.url, status=1).stderr
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
        report = verify(server.url)
    assert report.result == "verified" and report.counts == on_disk.counts


def test_a_withdrawn_file_leads_to_the_notice_on_a_host_that_serves_404_html(cli, root):
    correct(root, {"date": "2026-03-01", "release": "v1", "withdraw": [TABLE, BOARD], "reason": "It named a person."})
    edit(root / "results/crisis/ratings.csv", "aster", "aster-2", -1)
    edit(root / "results/models.yml", "aster: {", "aster-2: {aliases: [aster], ")
    cli("build", root)
    with serving(root / "site") as server:
        file, page = (requests.get(f"{server.url}releases/v1/{address}", timeout=60) for address in (TABLE, BOARD))
        assert verify(server.url).result == "verified"
    assert (file.status_code, page.status_code) == (404, 200)
    for answer in (file, page):
        assert "It named a person." in answer.text and "corrections/#correction-2026-03-01-1" in answer.text


def test_anybody_can_export_a_release_from_the_site(cli, released, exported, tmp_path):
    with serving(released / "site", hosts.Pretty) as server:
        for source in (server.url, f"{server.url}releases/v1/", released / "site"):
            cli("export", "v1", source, "--out", tmp_path / "v1.zip")
            assert (tmp_path / "v1.zip").read_bytes() == exported.read_bytes()
        assert "Did you mean 'v1'?" in cli("export", "v11", server.url, "--out", tmp_path / "x.zip", status=1).stderr
    assert "sitegen export v1 https://example.org/board/ --out" in read(released / "site/releases/index.html")


def test_a_release_folder_copied_alone_says_how_to_get_it_whole(cli, released, tmp_path):
    said = cli("verify", shutil.copytree(released / "site/releases/v1", tmp_path / "v1"), status=1).stderr
    assert "sitegen export v1" in said and "Do not rely" not in said


def test_an_export_overwrites_nobody_elses_file(cli, released, tmp_path):
    with zipfile.ZipFile(tmp_path / "thesis.zip", "w") as archive:
        archive.writestr("thesis.txt", "Precious.")
    before = contents(tmp_path)
    assert "did not write" in cli("export", "v1", released, "--out", tmp_path / "thesis.zip", status=1).stderr
    assert contents(tmp_path) == before
