"""Slow files start at once, are made once, and fail in the open."""

import threading

import pytest

from sitegen.output import drawing as images
from sitegen.output.page import Job
from sitegen.pages import making
from sitegen.site import drawing
from sitegen.site.cache import Cache
from sitegen.site.drawing import Drawer


@pytest.mark.parametrize("cores", [1, 2, 16])
def test_each_distinct_job_is_made_once_whatever_the_cores(cores, monkeypatch):
    monkeypatch.setattr(drawing, "cores", lambda: cores)
    made = []
    every = [Job.of(f"file-{n}", lambda n=n: made.append(n % 50) or bytes(n % 50), bytes(n % 50)) for n in range(60)]
    with Drawer(Cache(None)) as drawer:
        for job in every[:30]:
            drawer.start(job)
        assert drawer.finish(every) == {f"file-{n}": bytes(n % 50) for n in range(60)}
        with pytest.raises(ZeroDivisionError):
            drawer.finish([Job.of("broken", lambda: 1 / 0, b"broken")])
    assert sorted(made) == list(range(50))


def test_a_picture_is_drawn_before_the_pages_are_finished(root, cli, monkeypatch):
    drawn, real = threading.Event(), making.with_content
    monkeypatch.setattr(images, "png", lambda *_: drawn.set() or b"")
    monkeypatch.setattr(making, "with_content", lambda *given: drawn.wait(60) and real(*given))
    cli("build", root)
    assert drawn.is_set()
