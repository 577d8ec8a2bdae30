import shutil

import pytest

from tests.audit import publisher


@pytest.fixture(scope="session")
def released(cli, tmp_path_factory):
    """A publication with one release, and its site. Tests change copies of it."""
    root = publisher.start(tmp_path_factory.mktemp("released"))
    cli("release", "v1", root, "--date", "2026-02-01")
    cli("build", root)
    return root


@pytest.fixture
def root(released, tmp_path):
    return shutil.copytree(released, tmp_path / "publication", ignore=shutil.ignore_patterns("site", ".site*"))


@pytest.fixture
def site(released, tmp_path):
    return shutil.copytree(released / "site", tmp_path / "copy")
