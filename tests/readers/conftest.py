import pytest

from tests.readers.folders import Folder


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "study")
