"""Fixtures that all tests share."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

ROOT = Path(__file__).parent.parent


def pytest_make_parametrize_id(val, argname):
    """Keeps bytes out of a test's id. Packed files hold the time, and parallel workers must agree on every id."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SITEGEN_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def reference():
    """Benchmark folders of real data. Their licences keep them out of this repository."""
    folder = ROOT.parent / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the reference data in ../shared/reference is absent")
    return folder


@pytest.fixture(scope="session")
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    return path


@pytest.fixture(scope="session")
def cli():
    """Runs a command and checks its exit status. A traceback fails the test."""
    from sitegen.cli import main

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
