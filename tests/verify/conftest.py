import shutil
from contextlib import contextmanager

import pytest

from tests.verify import publisher


@contextmanager
def _without_images(tmp_path_factory):
    """Drawing takes most of a build, and of a verification. The cache must not keep the blanks."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sitegen.output.drawing.png", lambda *_: b"\x89PNG")
        patch.setenv("SITEGEN_CACHE", str(tmp_path_factory.getbasetemp() / "audit-cache"))
        yield


@pytest.fixture(autouse=True, scope="module")
def blank_images(tmp_path_factory):
    with _without_images(tmp_path_factory):
        yield


@pytest.fixture(scope="session")
def released(cli, tmp_path_factory):
    """A publication with one release, and its site. Tests change copies of it."""
    root = publisher.start(tmp_path_factory.mktemp("released"))
    with _without_images(tmp_path_factory):
        cli("release", "v1", root, "--date", "2026-02-01")
        cli("build", root)
    return root


@pytest.fixture
def root(released, tmp_path):
    return publisher.copy(released, tmp_path / "publication")


@pytest.fixture
def site(released, tmp_path):
    return shutil.copytree(released / "site", tmp_path / "copy")
