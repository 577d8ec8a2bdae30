import pytest

from tests.publish import sample


@pytest.fixture
def root(tmp_path):
    return sample.publication(tmp_path / "publication")
