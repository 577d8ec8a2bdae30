"""Keeps slow work between builds. An entry is named by the hash of all that made it, so none is ever stale."""

import hashlib
import json
import os
import shutil
import sqlite3
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import diskcache
import platformdirs

from sitegen import version
from sitegen.record.manifest import digest_of
from sitegen.site import made_with

# The libraries that can change a byte of a table or a page's list of links, beside those that shape a page.
READING_AND_SCORING = (
    *("clevercsv", "numpy", "pandas", "pyarrow", "pydantic", "python-calamine", "pyyaml", "scipy", "selectolax"),
)
MOST_BYTES = 2 * 1024**3
MOST_SECONDS = 30 * 24 * 3600
NOTES = "notes.json"
FAILURES = (OSError, sqlite3.Error, diskcache.Timeout)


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


def files_key(folder: Path, paths: Iterable[Path]) -> str:
    """Names and contents; where the folder stands and when its files were written play no part."""
    named = sorted((path.relative_to(folder).as_posix(), path) for path in paths if path.is_file())
    return key(*(part for name, path in named for part in (name, digest_of(path))))


def own_templates_key(root: Path) -> str:
    return files_key(root / "templates", (root / "templates").rglob("*"))


@cache
def code_key() -> str:
    libraries = map(made_with.installed, READING_AND_SCORING)
    return key(*made_with.versions().values(), *libraries, sys.version, zlib.ZLIB_RUNTIME_VERSION)


def _open(folder: Path) -> diskcache.Cache:
    # Entries hold warnings, which may quote a private file.
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    options = {"size_limit": MOST_BYTES, "eviction_policy": "least-recently-used", "sqlite_synchronous": 0}
    # Nothing is mapped into memory, where a full or a network disk would crash the process.
    options |= {"sqlite_journal_mode": "delete", "sqlite_mmap_size": 0}
    try:
        return diskcache.Cache(folder, **options)
    except sqlite3.DatabaseError:
        shutil.rmtree(folder)
        folder.mkdir(mode=0o700)
        return diskcache.Cache(folder, **options)


class Cache:
    """A cache that is off, damaged, full or read-only only costs time. An entry is a zip, for the sake of its CRCs."""

    def __init__(self, root: Path | None) -> None:
        """`root` is the publication's folder. With None, the cache is off."""
        self._store: diskcache.Cache | None = None
        folder = Path(os.environ.get("SITEGEN_CACHE") or platformdirs.user_cache_dir("sitegen", False)).resolve()
        # Inside the publication, a pull request could plant an entry, and private warnings could be committed.
        if root and not folder.is_relative_to(root.resolve()):
            with suppress(*FAILURES):
                self._store = _open(folder / "builds")

    @property
    def enabled(self) -> bool:
        return self._store is not None

    @staticmethod
    def _full_key(name: str) -> str:
        return key(code_key(), version.VERSION, str(version.RULES), name)

    def get(self, name: str) -> Bundle | None:
        if self._store is None:
            return None
        try:
            with self._store.read(self._full_key(name)) as file, zipfile.ZipFile(file) as archive:
                own_key, addresses, notes = json.loads(archive.read(NOTES))
                files = {address: archive.read(str(at)) for at, address in enumerate(addresses)}
        except Exception:
            # Damage comes up as any of a dozen errors. The answer to each, as to a miss, is to do the work again.
            return None
        return Bundle(files, notes) if own_key == self._full_key(name) else None

    def put(self, name: str, entry: Bundle) -> None:
        if self._store is None:
            return
        with suppress(*FAILURES), tempfile.SpooledTemporaryFile(2**23) as file:
            with zipfile.ZipFile(file, "w") as archive:
                archive.writestr(NOTES, json.dumps([self._full_key(name), list(entry.files), entry.notes]))
                for at, data in enumerate(entry.files.values()):
                    archive.writestr(str(at), data)
            file.seek(0)
            self._store.set(self._full_key(name), file, expire=MOST_SECONDS, read=True)
