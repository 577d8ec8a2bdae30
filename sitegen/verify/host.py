"""Asks a static host for the files under one address, and for nothing else."""

import gzip
import hashlib
import shutil
import threading
import time
import zlib
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

import requests
import urllib3

from sitegen import limits
from sitegen.errors import InputError, Problem
from sitegen.record import manifest
from sitegen.version import VERSION

# Seconds before each further try.
WAITS = (0.5, 2.0, 5.0)
LONGEST_WAIT = 60
REDIRECTS, PASSING = (301, 302, 303, 307, 308), (408, 425, 429, 500, 502, 503, 504)
MOST_REDIRECTS = 5
CHUNK = 1 << 16
PORTS = {"http": 80, "https": 443}


class Unfetched(Exception):
    """Completes "Could not fetch it: ...". `passing` failures are worth another try, after `wait` seconds."""

    def __init__(self, why: str, *, passing: bool = False, wait: float = 0) -> None:
        super().__init__(why)
        self.passing, self.wait = passing, wait


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Otherwise requests reads a redirect's whole body, however long, even when it is not to follow it."""


def over_limit(what: str) -> InputError:
    return InputError(Problem("over a limit", f"The site is over the limit of {what}.", "Verify a copy on disk."))


class Host:
    """`top` ends in a slash. It may be used from several threads."""

    def __init__(self, top: str) -> None:
        self.top, self.deadline, self.taken = top, time.monotonic() + limits.FETCH_SECONDS, 0
        self.lock, self.local, self.sessions = threading.Lock(), threading.local(), list[_Session]()
        self.stopped = threading.Event()

    def close(self) -> None:
        for session in self.sessions:
            session.close()

    def _session(self) -> _Session:
        if not hasattr(self.local, "session"):
            self.sessions.append(session := _Session())
            session.headers.update({"User-Agent": f"sitegen/{VERSION}", "Accept-Encoding": "gzip"})
            self.local.session = session
        own: _Session = self.local.session
        return own

    def _is_within(self, url: str) -> bool:
        """A host may move a request to https, or to lower case. Every other move must stay under the site."""
        top, to = urlsplit(self.top), urlsplit(url)
        here, there = ((part.scheme, part.port or PORTS.get(part.scheme)) for part in (top, to))
        same = to.hostname == top.hostname and (here == there or (here, there) == (("http", 80), ("https", 443)))
        path = f"{unquote(to.path)}/"
        plain = "\\" not in to.netloc + path and "@" not in to.netloc and "/../" not in path
        return same and plain and path.casefold().startswith(unquote(top.path).casefold())

    def _answer(self, url: str) -> requests.Response:
        for _ in range(MOST_REDIRECTS + 1):
            response = self._session().get(url, stream=True, allow_redirects=False, timeout=limits.SILENCE_SECONDS)
            if (status := response.status_code) == 200:
                return response
            response.close()
            if status not in REDIRECTS:
                wait = response.headers.get("Retry-After", "")
                seconds = min(float(wait), LONGEST_WAIT) if wait.isdecimal() else 0
                raise Unfetched(f"the host answered {status}", passing=status in PASSING, wait=seconds)
            if not self._is_within(url := urljoin(url, response.headers.get("Location", ""))):
                raise Unfetched(f"the host redirects to {url:.200}, which is outside this site")
        raise Unfetched("the host redirects in a circle")

    def _spend(self, size: int) -> None:
        with self.lock:
            self.taken += size
        if self.taken > limits.COPY_BYTES:
            raise over_limit(f"{limits.COPY_BYTES:,} bytes")
        if time.monotonic() > self.deadline:
            raise over_limit(f"{limits.FETCH_SECONDS:,} seconds for fetching")
        if self.stopped.is_set():
            raise Unfetched("the host stopped answering")

    def _save(self, read: "urllib3.BaseHTTPResponse | gzip.GzipFile", path: Path, most: int) -> str:
        digest = hashlib.sha256()
        with path.open("wb") as file:
            while chunk := read.read1(CHUNK):
                self._spend(len(chunk))
                if file.tell() + len(chunk) > most:
                    raise Unfetched(f"it is over the limit of {most:,} bytes")
                file.write(chunk)
                digest.update(chunk)
        return digest.hexdigest()

    def _once(self, address: str, path: Path, expected: str | None, most: int) -> str:
        self._spend(0)
        try:
            with self._answer(self.top + quote(address)) as response:
                digest = self._save(response.raw, path, most)
        except requests.exceptions.SSLError:
            raise Unfetched("the host's certificate is not trusted") from None
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            raise Unfetched("the host did not answer in time", passing=True) from None
        except (requests.ConnectionError, urllib3.exceptions.HTTPError):
            raise Unfetched("the connection failed", passing=True) from None
        except (requests.RequestException, ValueError):
            raise Unfetched("the address is not valid") from None
        # Some hosts call a .gz file compressed in transfer. Its hash tells whether it is already the file itself.
        if digest == expected or "gzip" not in response.headers.get("Content-Encoding", "").lower():
            return digest
        packed = path.with_name(f".{manifest.digest(address.encode())}.gz")
        shutil.move(path, packed)
        try:
            with gzip.open(packed) as file:
                return self._save(file, path, most)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise Unfetched("it arrived damaged", passing=True) from None
        finally:
            packed.unlink()

    def get(self, address: str, path: Path, expected: str | None = None, most: int = limits.FILE_BYTES) -> str:
        """Saves one file and gives its sha256. Raises Unfetched, or InputError past a limit of the whole site."""
        path.parent.mkdir(parents=True, exist_ok=True)
        waits = iter(WAITS)
        while True:
            try:
                return self._once(address, path, expected, most)
            except Unfetched as failure:
                path.unlink(missing_ok=True)
                if not failure.passing or (wait := next(waits, None)) is None:
                    raise
                self.stopped.wait(max(wait, failure.wait))
