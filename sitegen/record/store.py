"""The folder of releases: what it holds, and whether every frozen byte is as it was."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import Field

from sitegen.config.fields import Day
from sitegen.errors import InputError, Problem, Problems, suggest
from sitegen.record import manifest
from sitegen.record.manifest import RELEASES, SHARED, Digest, Frozen, Manifest, Segment, Stored
from sitegen.record.snapshot import Snapshot

INDEX = "index.json"
RESTORE = "A release never changes. Restore it from version control; to amend it, write a correction."
# Gives a file by its place in the folder of releases, or raises OSError.
Read = Callable[[str], bytes]


class Entry(Stored):
    name: Segment
    date: Day
    manifest: Digest


class Index(Stored):
    """A second witness: whoever edits a release and its manifest together still differs from this."""

    format: int = manifest.FORMAT
    releases: list[Entry] = Field(default=[])


@dataclass(frozen=True)
class Release(Snapshot):
    """`digest` is the manifest's own hash."""

    frozen: Frozen
    digest: str
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.frozen.name

    @property
    def first_digest(self) -> str:
        """The hash of the manifest as it was frozen, which a withdrawal of words from it does not change."""
        return self.manifest.redacted_from or self.digest

    @property
    def date(self) -> str:
        return self.frozen.date

    def served(self, address: str) -> str | None:
        """Where the site keeps one of its files or pages, unless that was never there or was withdrawn."""
        file = f"{address}index.html" if address.endswith("/") or not address else address
        return f"{RELEASES}/{self.manifest.place(address)}" if self.holds(file) else None


def _open(name: str, read: Read) -> Release:
    data = read(f"{name}/{manifest.FILE}")
    shown = f"{RELEASES}/{name}/{manifest.FILE}"
    found = manifest.parse(Manifest, data, shown)
    if not found.release or found.release.name != name:
        raise InputError(Problem("release changed", "The release was frozen under another name.", RESTORE, shown))

    def fetch(address: str) -> bytes:
        return read(found.place(address))

    return Release(found.rules, found.benchmarks, found.files, fetch, found.release, manifest.digest(data), found)


def _in_order(found: Iterable[Release]) -> list[Release]:
    return sorted(found, key=lambda release: (release.frozen.number, release.date, release.name))


def opened(names: Iterable[str], read: Read) -> list[Release]:
    """Oldest first, from wherever they are kept."""
    return _in_order(_open(name, read) for name in names)


def _on_disk(folder: Path) -> Release:
    path = folder / manifest.FILE
    if folder.is_symlink() or path.is_symlink() or not path.is_file():
        fix = f"Restore the release from version control, or move the folder out of {RELEASES}/."
        shown = f"{RELEASES}/{folder.name}/{manifest.FILE}"
        raise InputError(Problem("release changed", "A release needs its manifest, as a plain file.", fix, shown))
    return _open(folder.name, lambda place: (folder.parent / place).read_bytes())


def _against_index(store: Path, releases: list[Release], folders: set[str]) -> Iterator[Problem]:
    path = store / INDEX
    shown = f"{RELEASES}/{INDEX}"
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
    store = root / RELEASES
    found = []
    folders = sorted(path for path in store.glob("[!.]*") if path.is_dir() and path.name != SHARED)
    for folder in folders:
        with problems.collecting():
            found.append(_on_disk(folder))
    with problems.collecting():
        problems.add(*_against_index(store, found, {folder.name for folder in folders}))
    return _in_order(found)


def named(name: str, found: list[Release]) -> Release:
    release = next((each for each in found if each.name == name), None)
    if not release:
        fix = suggest(name, [each.name for each in found]) or "Freeze one with 'sitegen release NAME'."
        raise InputError(Problem("no such release", f"There is no release {name!r}.", fix))
    return release


def index(found: list[Release]) -> bytes:
    return manifest.dump(Index(releases=[Entry(name=r.name, date=r.date, manifest=r.digest) for r in found]))


def damage(root: Path, found: list[Release]) -> Iterator[Problem]:
    """Every frozen file that is missing, changed or new. A shared file is read once."""
    store = root / RELEASES

    @cache
    def fault(place: str, expected: str) -> str:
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
            cause = "" if address in release.withdrawn else fault(place, expected)
            if cause:
                yield Problem("release changed", cause, RESTORE, f"{RELEASES}/{place}")
        own = release.manifest.files.keys() - release.manifest.shared.keys()
        for address in sorted(manifest.listing(store / release.name) - own):
            cause = "This file was added after the release was frozen."
            yield Problem("release changed", cause, "Remove it.", f"{RELEASES}/{release.name}/{address}")
