"""Makes the slow files on spare cores while the pages are still being written."""

import ctypes
import gc
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

from sitegen.compose.output import Job
from sitegen.site import cache
from sitegen.site.cache import Bundle, Cache

# Each holds a picture's pixels several times over.
MOST_THREADS = 8
# With more jobs than this, the site is large enough for freeing memory to be worth its time.
MANY = 300


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _hand_back() -> None:
    """glibc keeps for each thread the memory that it has freed, so a worker could not use what the pages left."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@dataclass(frozen=True)
class Shelf:
    """Where made files are kept. `templates` stands for the templates, since one for a PDF may read another."""

    store: Cache
    templates: str

    def get(self, key: str) -> bytes | None:
        entry = self.store.get(cache.key("job", self.templates, key))
        return entry.files[""] if entry else None

    def put(self, key: str, data: bytes) -> None:
        self.store.put(cache.key("job", self.templates, key), Bundle({"": data}))


class Runner:
    """Typst lets other threads run, so threads are enough. One core is left to the caller, until it asks for files.

    Only the caller's thread touches the cache: a worker would wait for the interpreter after every system call.
    """

    def __init__(self, shelf: Shelf | None = None, progress: Callable[[str], None] = lambda _: None) -> None:
        self.shelf, self.progress = shelf, progress
        self._pool = ThreadPoolExecutor(max(min(cores(), MOST_THREADS) - 1, 1))
        self._made: dict[str, bytes] = {}
        self._running: dict[str, tuple[Job, Future[bytes]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def start(self, job: Job) -> None:
        if job.key in self._made or job.key in self._running:
            return
        if (data := self.shelf.get(job.key) if self.shelf else None) is None:
            self._running[job.key] = job, self._pool.submit(job.make)
        else:
            self._made[job.key] = data

    def _keep(self, key: str, data: bytes) -> None:
        self._made[key] = data
        del self._running[key]
        if self.shelf:
            self.shelf.put(key, data)

    def files(self, jobs: Iterable[Job]) -> dict[str, bytes]:
        """By address. It starts those that have not been started, and lends a hand with the rest."""
        for job in (jobs := list(jobs)):
            self.start(job)
        waiting = deque(self._running.values())
        if len(waiting) > MANY:
            _hand_back()
        while waiting:
            self.progress(f"Making images and reports ({len(waiting)} to go)")
            # The pool works from the first, and this thread from the last.
            if not waiting[0][1].done() and waiting[-1][1].cancel():
                job, _ = waiting.pop()
                self._keep(job.key, job.make())
            else:
                job, future = waiting.popleft()
                self._keep(job.key, future.result())
        return {job.address: self._made[job.key] for job in jobs}
