"""Slow files start at once, are made once, and fail in the open."""

import threading

import pytest

from sitegen.compose.output import Job
from sitegen.pages import making
from sitegen.render import images
from sitegen.site import jobs
from sitegen.site.jobs import Runner


@pytest.mark.parametrize("cores", [1, 2, 16])
def test_each_distinct_job_is_made_once_whatever_the_cores(cores, monkeypatch):
    monkeypatch.setattr(jobs, "cores", lambda: cores)
    made = []
    every = [Job.of(f"file-{n}", lambda n=n: made.append(n % 50) or bytes(n % 50), bytes(n % 50)) for n in range(60)]
    with Runner() as runner:
        for job in every[:30]:
            runner.start(job)
        assert runner.files(every) == {f"file-{n}": bytes(n % 50) for n in range(60)}
    assert sorted(made) == list(range(50))


def test_the_caller_lends_a_hand_and_sees_a_failure(monkeypatch):
    monkeypatch.setattr(jobs, "cores", lambda: 2)
    helped = threading.Event()
    first = Job.of("first", lambda: b"%d" % helped.wait(60), b"1")
    with Runner() as runner:
        assert runner.files([first, Job.of("last", lambda: helped.set() or b"", b"2")])["first"] == b"1"
        with pytest.raises(ZeroDivisionError):
            runner.files([Job.of("broken", lambda: 1 / 0, b"3")])


def test_a_picture_is_drawn_before_the_pages_are_finished(root, cli, monkeypatch):
    drawn, real = threading.Event(), making.with_content
    monkeypatch.setattr(images, "png", lambda *_: drawn.set() or b"")
    monkeypatch.setattr(making, "with_content", lambda *given: drawn.wait(60) and real(*given))
    cli("build", root)
    assert drawn.is_set()
