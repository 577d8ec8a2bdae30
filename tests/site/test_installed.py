"""sitegen as a user has it: from a wheel or a git URL, outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import time
import urllib.request
from pathlib import Path

import pytest
import yaml

from tests.site import sample
from tests.site.sample import edit, write

CHECKOUT = Path(__file__).parents[2]
ENV = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
# Straight to the loopback server, whatever proxy is set.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=environment(), capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def environment():
    return ENV | {"SITEGEN_CACHE": os.environ["SITEGEN_CACHE"]}


def install(home, *what):
    """A new environment borrows the dependencies of this one, but not its editable sitegen, and needs no network."""
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=home)
    scripts = home / "env" / ("Scripts" if os.name == "nt" else "bin")
    write(next(home.glob("env/**/site-packages")) / "borrowed.pth", sysconfig.get_path("purelib"))
    options = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
    run(sys.executable, "-m", "pip", "--python", home / "env", "install", *options, *what, cwd=home)
    found = run(scripts / "python", "-c", "import sitegen; print(sitegen.__file__)", cwd=home)
    assert str(home / "env") in found
    return scripts / "sitegen"


@pytest.fixture(scope="module")
def sitegen(tmp_path_factory):
    home = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home, cwd=CHECKOUT)
    return install(home, *home.glob("*.whl"))


def published(sitegen, folder, reports):
    """From a result file to a verified site, in Spanish and then in English."""
    run(sitegen, "init", "board", cwd=folder)
    edit(folder / "board/mkdocs.yml", "reports: true", f"reports: {reports}")
    sample.write_rows(folder / "replies.csv", sample.judgments())
    run(sitegen, "add", "../replies.csv", "--to", "results/replies", "--yes", cwd=(root := folder / "board"))
    draft = root / "results/replies/benchmark.yml"
    text = re.sub(r"(?m)^(title|synthetic|draft):.*\n", "", draft.read_text(encoding="utf-8"))
    write(draft, f"title: Synthetic replies\nsynthetic: true\n{text}")
    settings = yaml.safe_load((root / "mkdocs.yml").read_text(encoding="utf-8"))
    for language, banner in (("es", "Datos sintéticos"), ("en", "Synthetic data")):
        settings["theme"]["language"] = language
        write(root / "mkdocs.yml", yaml.safe_dump(settings))
        run(sitegen, "build", cwd=root)
        assert run(sitegen, "verify", "site", cwd=root).startswith("Verified.")
        assert banner in (root / "site/benchmarks/replies/index.html").read_text(encoding="utf-8")
    return root


def test_init_add_build_and_verify_from_a_git_url(tmp_path):
    """The repository holds the files that the checkout tracks or would add, as they are now."""
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in filter(lambda name: (CHECKOUT / name).is_file() and not name.startswith("site/"), listed.split("\0")):
        (tmp_path / "origin" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(CHECKOUT / name, tmp_path / "origin" / name)
    for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run("git", "-c", "user.name=Tester", "-c", "user.email=tester@example.org", *step, cwd=tmp_path / "origin")
    root = published(install(tmp_path, f"git+{(tmp_path / 'origin').as_uri()}"), tmp_path, "true")
    assert (root / "site/reports/replies/report.pdf").read_bytes().startswith(b"%PDF")


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def test_init_add_build_verify_score_check_and_serve_from_a_wheel(sitegen, tmp_path):
    root = published(sitegen, tmp_path, "false")
    assert "aster" in run(sitegen, "score", "results/replies", cwd=root)
    run(sitegen, "check", cwd=root)
    before = sample.tree(root / "site")

    def heard(pattern):
        return until(lambda: re.search(pattern, (tmp_path / "log").read_text(encoding="utf-8")))

    with (tmp_path / "log").open("wb") as log:
        server = subprocess.Popen([sitegen, "serve", "--port", "0"], cwd=root, env=environment(), stderr=log)
    try:
        url = heard(r"http://127\.0\.0\.1:\d+/")[0]

        def home():
            with OPENER.open(url, timeout=120) as response:
                return response.read()

        assert b"Synthetic replies" in home()
        edit(root / "results/replies/benchmark.yml", "title:", "titel:")
        heard("Unknown key 'titel'")
        assert b"Synthetic replies" in home()
        edit(root / "results/replies/benchmark.yml", "titel: Synthetic", "title: Mended")
        until(lambda: b"Mended replies" in home())
    finally:
        server.terminate()
        server.wait(60)
    assert "Traceback" not in (tmp_path / "log").read_text(encoding="utf-8")
    assert sample.differing(before, sample.tree(root / "site")) == []
