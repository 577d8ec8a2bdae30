"""`sitegen fetch`: gets a pinned file, from its address or from a local folder."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

from sitegen import limits
from sitegen.config.sources import Pin, is_safe_address
from sitegen.download import Client, Download, NotFetched
from sitegen.errors import InputError, Problem
from sitegen.readers import paths, pins
from sitegen.readers.paths import Found

UNREACHABLE = "no connection"


class LocalFiles:
    """Finds files under a folder by their sha256, hashing no more of them than it must."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._paths = [path for path in paths.walk(folder) if path.is_file()]
        self._hashes: dict[Path, str] = {}

    def find(self, file: Found, pin: Pin) -> Path:
        for path in sorted(self._paths, key=lambda path: path.name != file.path.name):
            with suppress(OSError):
                if path not in self._hashes and path.stat().st_size <= limits.FILE_BYTES:
                    self._hashes[path] = paths.sha256(path)
            if self._hashes.get(path) == pin.sha256:
                return path
        cause = f"No file under {self.folder} has the pinned sha256."
        raise InputError(Problem("not fetched", cause, "Name another folder, or leave out --from.", file.shown))


def _download(file: Found, url: str, sha256: str | None, to: Path, on_chunk: Callable[[int], None]) -> None:
    def objection(onward: str) -> str:
        if is_safe_address(onward) and urlsplit(onward).scheme in ("https", urlsplit(url).scheme):
            return ""
        return "which is not https"

    try:
        with closing(Client()) as client:
            client.save(Download(url, to, limits.FILE_BYTES, objection, sha256, on_chunk))
    except NotFetched as failure:
        kind = UNREACHABLE if failure.unreachable else "not fetched"
        fix = "Check the 'url' and try again, or take it from a local copy with --from FOLDER."
        raise InputError(Problem(kind, f"Could not fetch {url}: {failure}.", fix, file.shown)) from None
    if pins.is_lfs_pointer(to):
        cause = f"{url} gives a Git LFS pointer, not the file."
        fix = "Use the address of the file itself. On GitHub it starts with https://media.githubusercontent.com/media/."
        raise InputError(Problem("not the data", cause, fix, file.shown))


def fetch(file: Found, pin: Pin, local: LocalFiles | None, on_chunk: Callable[[int], None]) -> None:
    """The file appears whole and checked, or nothing does."""
    if not file.path.resolve().is_relative_to(file.folder.resolve()):
        cause = "This path leads outside the benchmark's folder, through a link."
        raise InputError(Problem("outside the folder", cause, "Replace the link with a folder.", file.shown))
    with tempfile.TemporaryDirectory(prefix=".fetching-", dir=file.folder) as scratch:
        staged = Path(scratch, "file")
        if local:
            shutil.copyfile(local.find(file, pin), staged)
        elif pin.url:
            _download(file, pin.url, pin.sha256, staged, on_chunk)
        else:
            pins.require(file, pin)
        digest = paths.sha256(staged)
        if digest != pin.sha256:
            cause = f"This is not the pinned file: its sha256 is {digest}."
            fix = "Nothing was kept. Check that 'url' names a fixed version."
            raise InputError(Problem("wrong hash", cause, fix, file.shown))
        file.path.parent.mkdir(parents=True, exist_ok=True)
        staged.rename(file.path)
