"""The folder of releases: what it holds, and whether every frozen byte is as it was."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pandas as pd
from pydantic import Field

from sitegen.config.fields import Day
from sitegen.errors import InputError, Problem, Problems
from sitegen.history import manifest
from sitegen.history.manifest import RELEASES, SHARED, Digest, Manifest, Segment, Stored
from sitegen.inference import csvfile

INDEX = "index.json"
RESTORE = "A release never changes. Restore it from version control; to amend it, write a correction."


class Entry(Stored):
    name: Segment
    date: Day
    manifest: Digest


class Index(Stored):
    """A second witness: whoever edits a release and its manifest together still differs from this."""

    format: int = manifest.FORMAT
    releases: list[Entry] = Field(default=[])


@dataclass(frozen=True)
class Release:
    """`digest` is the manifest's own hash. `withdrawn` holds the addresses that a correction took down."""

    name: str
    date: str
    digest: str
    manifest: Manifest
    store: Path
    withdrawn: set[str] = field(default_factory=set)

    def read(self, address: str) -> bytes | None:
        if address not in self.manifest.files or address in self.withdrawn:
            return None
        return (self.store / self.manifest.place(address)).read_bytes()

    def table(self, benchmark_id: str, name: str) -> pd.DataFrame | None:
        data = self.read(f"data/{benchmark_id}/{name}.csv")
        return None if data is None else csvfile.read(name, data)


def _open(folder: Path) -> Release:
    path, shown = folder / manifest.FILE, f"{RELEASES}/{folder.name}/{manifest.FILE}"
    if folder.is_symlink() or path.is_symlink() or not path.is_file():
        fix = f"Restore the release from version control, or move the folder out of {RELEASES}/."
        raise InputError(Problem("release changed", "A release needs its manifest, as a plain file.", fix, shown))
    data = path.read_bytes()
    found = manifest.parse(Manifest, data, shown)
    if not found.release or found.release.name != folder.name:
        raise InputError(Problem("release changed", "The release was frozen under another name.", RESTORE, shown))
    return Release(folder.name, found.release.date, manifest.digest(data), found, folder.parent)


def _against_index(store: Path, releases: list[Release], folders: set[str]) -> Iterator[Problem]:
    path, shown = store / INDEX, f"{RELEASES}/{INDEX}"
    index = manifest.parse(Index, path.read_bytes(), shown) if path.is_file() else Index()
    recorded = {entry.name: entry.manifest for entry in index.releases}
    for name in sorted(recorded.keys() - folders):
        yield Problem("release changed", f"The release {name} is on record, but its folder is gone.", RESTORE, shown)
    for release in releases:
        # A folder with no entry is adopted: the rename that commits a release comes before the entry.
        if recorded.get(release.name, release.digest) != release.digest:
            cause = f"The manifest is not the one on record in {shown}."
            yield Problem("release changed", cause, RESTORE, f"{RELEASES}/{release.name}/{manifest.FILE}")


def releases(root: Path, problems: Problems) -> list[Release]:
    """Oldest first."""
    store, found = root / RELEASES, []
    folders = sorted(path for path in store.glob("[!.]*") if path.is_dir() and path.name != SHARED)
    for folder in folders:
        with problems.collecting():
            found.append(_open(folder))
    with problems.collecting():
        problems.add(*_against_index(store, found, {folder.name for folder in folders}))
    return sorted(found, key=lambda r: (r.manifest.release.number if r.manifest.release else 0, r.date, r.name))


def index(found: list[Release]) -> bytes:
    return manifest.dump(Index(releases=[Entry(name=r.name, date=r.date, manifest=r.digest) for r in found]))


def damage(found: list[Release]) -> Iterator[Problem]:
    """Every frozen file that is missing, changed or new. A shared file is read once."""

    @cache
    def fault(store: Path, place: str, expected: str) -> str:
        path = store / place
        if not path.is_file() or not path.resolve().is_relative_to(store.resolve()):
            return "This released file is missing."
        if manifest.digest_of(path) == expected:
            return ""
        if manifest.digest(path.read_bytes().replace(b"\r\n", b"\n")) == expected:
            return f"This file has other line endings. Git changes them unless {RELEASES}/.gitattributes is kept."
        return "This released file was changed."

    for release in found:
        for address, expected in release.manifest.files.items():
            place = release.manifest.place(address)
            if address not in release.withdrawn and (cause := fault(release.store, place, expected)):
                yield Problem("release changed", cause, RESTORE, f"{RELEASES}/{place}")
        own = release.manifest.files.keys() - release.manifest.shared.keys()
        for address in sorted(manifest.listing(release.store / release.name) - own):
            cause = "This file was added after the release was frozen."
            yield Problem("release changed", cause, "Remove it.", f"{RELEASES}/{release.name}/{address}")
