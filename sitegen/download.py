"""The one HTTP client, for `sitegen fetch` and `sitegen verify`. Nothing else uses the network."""

import gzip
import hashlib
import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

import requests
import urllib3

from sitegen import limits
from sitegen.version import VERSION

# Seconds before each further try.
WAITS = (0.5, 2.0, 5.0)
LONGEST_WAIT = 60
REDIRECTS = (301, 302, 303, 307, 308)
PASSING_FAULTS = (408, 425, 429, 500, 502, 503, 504)
MOST_REDIRECTS = 10
CHUNK = 64 * 1024


class NotFetched(Exception):
    """Its text completes "Could not fetch it: ...". A `passing` fault is worth another try, after `wait` seconds."""

    def __init__(self, why: str, *, passing: bool = False, wait: float = 0, unreachable: bool = False) -> None:
        super().__init__(why)
        self.passing = passing
        self.wait = wait
        self.unreachable = unreachable


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Otherwise requests reads a redirect's whole body, however long, even when it is not to follow it."""


@dataclass(frozen=True)
class Download:
    url: str
    path: Path
    most_bytes: int
    # Says why a redirect to this address may not be followed, or nothing if it may.
    objection: Callable[[str], str]
    # The sha256 that the file should have, where that is known.
    expected: str | None = None
    # Is told the size of each piece as it arrives, and may raise to end the download.
    on_chunk: Callable[[int], None] = lambda _: None


class Client:
    """It may be used from several threads. Setting `stopped` ends the waiting between tries."""

    def __init__(self) -> None:
        self.stopped = threading.Event()
        self._local = threading.local()
        self._sessions: list[_Session] = []

    def close(self) -> None:
        for session in self._sessions:
            session.close()

    def save(self, download: Download) -> str:
        """Saves one file and gives its sha256, or raises NotFetched and leaves no file."""
        waits = list(WAITS)
        while True:
            try:
                return self._try(download)
            except NotFetched as failure:
                download.path.unlink(missing_ok=True)
                if not failure.passing or not waits:
                    raise
                self.stopped.wait(max(waits.pop(0), failure.wait))

    def _session(self) -> _Session:
        if not hasattr(self._local, "session"):
            self._local.session = _Session()
            self._local.session.headers.update({"User-Agent": f"sitegen/{VERSION}", "Accept-Encoding": "gzip"})
            self._sessions.append(self._local.session)
        session: _Session = self._local.session
        return session

    def _answer(self, download: Download) -> requests.Response:
        url = download.url
        for _ in range(MOST_REDIRECTS + 1):
            response = self._session().get(url, stream=True, allow_redirects=False, timeout=limits.SILENCE_SECONDS)
            status = response.status_code
            if status == 200:
                return response
            response.close()
            if status not in REDIRECTS:
                asked = response.headers.get("Retry-After", "")
                wait = min(float(asked), LONGEST_WAIT) if asked.isdecimal() else 0
                raise NotFetched(f"the host answered {status}", passing=status in PASSING_FAULTS, wait=wait)
            url = urljoin(url, response.headers.get("Location", ""))
            objection = download.objection(url)
            if objection:
                raise NotFetched(f"the host redirects to {url:.200}, {objection}")
        raise NotFetched("the host redirects in a circle")

    def _try(self, download: Download) -> str:
        download.on_chunk(0)
        try:
            with self._answer(download) as response:
                digest = _write(response.raw, download)
        except requests.exceptions.SSLError:
            raise NotFetched("the host's certificate is not trusted", unreachable=True) from None
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            raise NotFetched("the host did not answer in time", passing=True, unreachable=True) from None
        except requests.ConnectionError:
            raise NotFetched("the connection failed", passing=True, unreachable=True) from None
        except urllib3.exceptions.HTTPError:
            raise NotFetched("the connection failed part way", passing=True) from None
        except (requests.RequestException, ValueError):
            raise NotFetched("the address is not valid") from None
        # Some hosts call a .gz file compressed in transfer. Its hash tells whether it is already the file itself.
        if digest == download.expected or "gzip" not in response.headers.get("Content-Encoding", "").lower():
            return digest
        return _unpack(download)


def _write(stream: urllib3.BaseHTTPResponse | gzip.GzipFile, download: Download) -> str:
    digest = hashlib.sha256()
    with download.path.open("wb") as file:
        for chunk in iter(lambda: stream.read1(CHUNK), b""):
            download.on_chunk(len(chunk))
            if file.tell() + len(chunk) > download.most_bytes:
                raise NotFetched(f"it is over the limit of {download.most_bytes:,} bytes")
            file.write(chunk)
            digest.update(chunk)
    return digest.hexdigest()


def _unpack(download: Download) -> str:
    name = hashlib.sha256(download.url.encode()).hexdigest()
    packed = download.path.replace(download.path.with_name(f".{name}.gz"))
    try:
        with gzip.open(packed) as stream:
            return _write(stream, download)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise NotFetched("it arrived damaged", passing=True) from None
    finally:
        packed.unlink()
