import hashlib

import pytest

from sitegen.render import images
from tests.site import sample


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A publication that builds quickly: a hash stands in for each PNG, in a cache that no other test reads."""
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(images, "png", lambda svg, *_: hashlib.sha256(svg.encode()).digest())
    return sample.publication(tmp_path / "publication")
