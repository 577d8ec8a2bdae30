"""Draws pictures and PDFs on other threads while the pages are still being written."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from sitegen.output.page import Job
from sitegen.site.cache import Bundle, Cache

# Each holds a picture's pixels several times over.
MOST_THREADS = 8


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Drawer:
    """A job with the key of an earlier one is not drawn again, whether that was in this run or is in the cache."""

    def __init__(self, cache: Cache, progress: Callable[[str], None] = lambda _: None, templates_key: str = "") -> None:
        """The templates are part of what is cached, since the one for a PDF may read another."""
        self.templates_key = templates_key
        self.cache = cache
        self.progress = progress
        self._pool = ThreadPoolExecutor(min(cores(), MOST_THREADS))
        self._running: dict[str, Future[bytes]] = {}
        self._done: dict[str, bytes] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def cached(self, key: str) -> bytes | None:
        if key not in self._done:
            entry = self.cache.get(f"drawing {self.templates_key} {key}")
            if entry is None:
                return None
            self._done[key] = entry.files[""]
        return self._done[key]

    def start(self, job: Job) -> None:
        if job.key not in self._running and self.cached(job.key) is None:
            self._running[job.key] = self._pool.submit(job.make)

    def finish(self, jobs: Iterable[Job]) -> dict[str, bytes]:
        """Each job's file, by its address."""
        jobs = list(jobs)
        for job in jobs:
            self.start(job)
        for job in jobs:
            if job.key in self._running:
                self.progress(f"Drawing pictures and reports ({len(self._running)} to go)")
                self._done[job.key] = self._running.pop(job.key).result()
                self.cache.put(f"drawing {self.templates_key} {job.key}", Bundle({"": self._done[job.key]}))
        return {job.address: self._done[job.key] for job in jobs}
