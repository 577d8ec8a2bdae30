"""sitegen as a user has it: from a wheel, outside the checkout."""

import os
import re
import subprocess
import sys
import sysconfig
import time
import urllib.request
from pathlib import Path

import pytest

from tests.publish import sample
from tests.publish.sample import edit, write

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


@pytest.fixture(scope="module")
def sitegen(tmp_path_factory):
    """A new environment borrows the dependencies of this one, but not its editable sitegen, and needs no network."""
    home = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home, cwd=CHECKOUT)
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=home)
    scripts = home / "env" / ("Scripts" if os.name == "nt" else "bin")
    install = ("install", "--no-index", "--no-deps", "--no-compile", *home.glob("*.whl"))
    run(sys.executable, "-m", "pip", "--python", home / "env", *install, cwd=home)
    write(next(home.glob("env/**/site-packages")) / "borrowed.pth", sysconfig.get_path("purelib"))
    assert str(home) in run(scripts / "python", "-c", "import sitegen; print(sitegen.__file__)", cwd=home)
    return scripts / "sitegen"


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def test_init_score_check_build_and_serve(sitegen, tmp_path):
    run(sitegen, "init", "board", cwd=tmp_path)
    sample.add_benchmark(root := tmp_path / "board")
    edit(root / "mkdocs.yml", "reports: true", "reports: false")
    assert "aster" in run(sitegen, "score", "results/replies", cwd=root)
    run(sitegen, "check", cwd=root)
    run(sitegen, "build", cwd=root)
    published = sample.tree(root / "site")
    assert b"Synthetic replies" in published["index.html"]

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
    assert sample.differing(published, sample.tree(root / "site")) == []
