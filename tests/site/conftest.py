import hashlib

import pytest

from sitegen.output import drawing as images
from tests.site import sample


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A publication that builds quickly: a hash stands in for each PNG, in a cache that no other test reads."""
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(images, "png", lambda source, data, *_: hashlib.sha256(data.encode()).digest())
    return sample.publication(tmp_path / "publication")
