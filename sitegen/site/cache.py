"""Keeps slow work between builds. An entry is named by the hash of all that made it, so none is ever stale."""

import hashlib
import json
import os
import re
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import platformdirs

from sitegen import version

PACKAGE = Path(__file__).parent.parent
# Everything that can change a byte of what is cached.
LIBRARIES = (
    *("babel", "clevercsv", "font-source-sans-pro", "font-source-serif-pro", "fonttools", "jinja2", "markdown-it-py"),
    *("markupsafe", "numpy", "pandas", "plotly", "pyarrow", "pydantic", "python-calamine", "pyyaml", "scipy"),
    *("selectolax", "typst"),
)
MOST_BYTES = 2 * 1024**3
MOST_SECONDS = 30 * 24 * 3600
OURS = re.compile(r"[0-9a-f]{64}\.zip(\.\w+\.part)?")
NOTES = "notes.json"


@dataclass(frozen=True)
class Bundle:
    """Files by address, and JSON that describes them."""

    files: dict[str, bytes]
    notes: dict[str, Any] = field(default_factory=dict)


def key(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.hexdigest()


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_key(folder: Path, paths: Iterable[Path]) -> str:
    """Names and contents; where the folder stands and when its files were written play no part."""
    named = sorted((path.relative_to(folder).as_posix(), path) for path in paths if path.is_file())
    return key(*(part for name, path in named for part in (name, file_hash(path))))


def _installed(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "absent"


@cache
def code_key() -> str:
    code = files_key(PACKAGE, (path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".yml")))
    return key(code, sys.version, zlib.ZLIB_RUNTIME_VERSION, *map(_installed, LIBRARIES))


class Cache:
    """A cache that is off, damaged, full or read-only only costs time."""

    def __init__(self, root: Path, *, enabled: bool = True) -> None:
        folder = Path(os.environ.get("SITEGEN_CACHE") or platformdirs.user_cache_dir("sitegen", False)).resolve()
        # Inside the publication, a pull request could plant an entry, and private warnings could be committed.
        self.folder = folder / "entries" if enabled and not folder.is_relative_to(root.resolve()) else None
        self._grown = False

    def _path(self, name: str) -> Path | None:
        return self.folder and self.folder / f"{key(code_key(), version.VERSION, str(version.RULES), name)}.zip"

    def get(self, name: str) -> Bundle | None:
        if not (path := self._path(name)):
            return None
        try:
            # zipfile checks each member against its CRC.
            with zipfile.ZipFile(path) as archive:
                stem, addresses, notes = json.loads(archive.read(NOTES))
                entry = Bundle({address: archive.read(str(at)) for at, address in enumerate(addresses)}, notes)
        except Exception:
            # Damage comes up as any of a dozen errors, and the answer to each is to do the work again.
            return None
        with suppress(OSError):
            path.touch()
        return entry if stem == path.stem else None

    def put(self, name: str, entry: Bundle) -> None:
        if not (path := self._path(name)):
            return
        self._grown = True
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            handle, part = tempfile.mkstemp(".part", f"{path.name}.", path.parent)
            try:
                with os.fdopen(handle, "wb") as file, zipfile.ZipFile(file, "w") as archive:
                    archive.writestr(NOTES, json.dumps([path.stem, list(entry.files), entry.notes]))
                    for at, data in enumerate(entry.files.values()):
                        archive.writestr(str(at), data)
                Path(part).replace(path)
            finally:
                Path(part).unlink(missing_ok=True)

    def prune(self) -> None:
        """Drop what has gone unused for a month, then the least recently used until the rest fits."""
        if not (self.folder and self._grown):
            return
        with suppress(OSError):
            entries = [(path.stat(), path) for path in self.folder.iterdir() if OURS.fullmatch(path.name)]
            total = 0
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                total += status.st_size
                if total > MOST_BYTES or status.st_mtime < time.time() - MOST_SECONDS:
                    path.unlink(missing_ok=True)
