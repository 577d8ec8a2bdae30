"""Asks a static host for the files under one address, and for nothing else."""

import threading
import time
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from sitegen import limits
from sitegen.download import Client, Download, NotFetched
from sitegen.errors import InputError, Problem

PORTS = {"http": 80, "https": 443}


def over_limit(what: str) -> InputError:
    return InputError(Problem("over a limit", f"The site is over the limit of {what}.", "Verify a copy on disk."))


class Host:
    """`top` ends in a slash. It may be used from several threads."""

    def __init__(self, top: str) -> None:
        self.top = top
        self.deadline = time.monotonic() + limits.FETCH_SECONDS
        self.taken = 0
        self.lock = threading.Lock()
        self.client = Client()
        self.stopped = self.client.stopped

    def close(self) -> None:
        self.client.close()

    def _is_within(self, url: str) -> bool:
        """A host may move a request to https, or to lower case. Every other move must stay under the site."""
        top, to = urlsplit(self.top), urlsplit(url)
        here, there = ((part.scheme, part.port or PORTS.get(part.scheme)) for part in (top, to))
        same = to.hostname == top.hostname and (here == there or (here, there) == (("http", 80), ("https", 443)))
        path = f"{unquote(to.path)}/"
        plain = "\\" not in to.netloc + path and "@" not in to.netloc and "/../" not in path
        return same and plain and path.casefold().startswith(unquote(top.path).casefold())

    def _objection(self, url: str) -> str:
        return "" if self._is_within(url) else "which is outside this site"

    def _spend(self, size: int) -> None:
        with self.lock:
            self.taken += size
        if self.taken > limits.COPY_BYTES:
            raise over_limit(f"{limits.COPY_BYTES:,} bytes")
        if time.monotonic() > self.deadline:
            raise over_limit(f"{limits.FETCH_SECONDS:,} seconds for fetching")
        if self.stopped.is_set():
            raise NotFetched("the host stopped answering")

    def get(self, address: str, path: Path, expected: str | None = None, most: int = limits.FILE_BYTES) -> str:
        """Saves one file and gives its sha256. Raises NotFetched, or InputError past a limit of the whole site."""
        path.parent.mkdir(parents=True, exist_ok=True)
        return self.client.save(Download(self.top + quote(address), path, most, self._objection, expected, self._spend))
