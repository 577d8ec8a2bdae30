"""One release as a zip that opens and verifies with nothing beside it.

It is laid out as a site with only that release, so that every frozen byte, and so the release's hash, stays as it is.
"""

import json
import os
import tempfile
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from sitegen.config import corrections, settings
from sitegen.config.corrections import Correction
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem
from sitegen.record import history, manifest, store
from sitegen.record.manifest import INPUTS, RELEASES, Corrected, Manifest, Withdrawal
from sitegen.record.store import Release
from sitegen.site import export_pages, made_with, output_folder, own_files
from sitegen.site.edition_file import Inputs
from sitegen.verify import obtain
from sitegen.verify.copy import read_manifest
from sitegen.version import VERSION


@dataclass(frozen=True)
class HeldReleases:
    """What a publication or a site holds of its releases, oldest first."""

    releases: list[Release]
    withdrawn: Mapping[str, Withdrawal]
    corrections: list[Correction]
    base_url: str


def _of_publication(root: Path) -> HeldReleases:
    base_url = settings.load(root).base_url
    releases, withdrawn = history.public_releases(root)
    return HeldReleases(releases, withdrawn, corrections.load(root / RESULTS), base_url)


def _of_site(folder: Path) -> HeldReleases:
    site = read_manifest(folder, manifest.FILE)
    releases = store.opened(site.release_names, lambda place: (folder / RELEASES / place).read_bytes())
    for release in releases:
        places = {address: f"{RELEASES}/{release.manifest.place(address)}" for address in release.files}
        release.withdrawn.update(address for address, place in places.items() if place in site.withdrawn)
    if INPUTS not in site.files:
        return HeldReleases(releases, site.withdrawn, [], site.site_url or "")
    given = manifest.parse(Inputs, (folder / INPUTS).read_bytes(), INPUTS)
    return HeldReleases(releases, site.withdrawn, given.corrections, given.settings.base_url)


def _corrected(record: HeldReleases, release: Release) -> list[Corrected] | None:
    """A figure corrected in a later release may have been wrong in this one too."""
    this_and_later = {each.name for each in record.releases[record.releases.index(release) :]}
    return [
        Corrected.model_validate(fix, from_attributes=True)
        for fix in sorted(record.corrections, key=lambda fix: fix.date)
        if fix.release in this_and_later and fix.benchmark in release.boards
        if fix.is_recorded or not fix.takes_down
    ] or None


def _files(record: HeldReleases, release: Release) -> dict[str, bytes]:
    places = {address: f"{RELEASES}/{release.manifest.place(address)}" for address in (manifest.FILE, *release.files)}
    files = {place: release.fetch(address) for address, place in places.items() if address not in release.withdrawn}
    for address, expected in release.files.items():
        if release.holds(address) and manifest.digest(files[places[address]]) != expected:
            cause = "This file is not the one that was released: its sha256 is not the one in the manifest."
            raise InputError(Problem("changed file", cause, "Tell the publisher.", places[address]))
    corrected = _corrected(record, release)
    files |= export_pages.around(release, record.base_url, corrected)
    listed = Manifest(
        format=manifest.FORMAT,
        sitegen=VERSION,
        rules=release.rules,
        made_with=made_with.versions(),
        benchmarks={},
        files={address: manifest.digest(files[address]) for address in sorted(files)},
        withdrawn={places[address]: record.withdrawn[places[address]] for address in sorted(release.withdrawn)},
        export=release.name,
        site_url=record.base_url or None,
        corrected=corrected,
    )
    return files | {manifest.FILE: manifest.dump(listed)}


def _is_an_export(path: Path) -> bool:
    """And one to which nothing has been added."""
    try:
        with zipfile.ZipFile(path) as archive:
            listed = json.loads(archive.read(manifest.FILE))
            return bool(listed["export"]) and set(archive.namelist()) <= {manifest.FILE, *listed["files"]}
    except (OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile):
        return False


def _write_zip(out: Path, files: Mapping[str, bytes]) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    unfinished = out.with_name(f".{out.name}.{os.getpid()}.part")
    try:
        with zipfile.ZipFile(unfinished, "w") as archive:
            for address in sorted(files):
                entry = zipfile.ZipInfo(address)
                # As Unix writes a plain file, whatever the system.
                entry.create_system = 3
                entry.external_attr = 0o100644 << 16
                archive.writestr(entry, files[address], zipfile.ZIP_DEFLATED)
        unfinished.replace(out)
    finally:
        unfinished.unlink(missing_ok=True)


def _export(record: HeldReleases, name: str, out: Path) -> Release:
    release = store.named(name, record.releases)
    _write_zip(out, _files(record, release))
    return release


def export(source: str, name: str, out: Path, progress: Callable[[str], None] = lambda _: None) -> Release:
    """`source` is a publication's folder, a built site's folder, or a site's address."""
    if out.exists() and not _is_an_export(out):
        raise InputError(own_files.not_ours(out))
    if obtain.is_address(source):
        with tempfile.TemporaryDirectory(prefix="sitegen-export-") as scratch:
            obtain.download_for_export(source, name, Path(scratch), progress)
            return _export(_of_site(Path(scratch)), name, out)
    root = Path(source)
    if any(out.resolve().is_relative_to((root / folder).resolve()) for folder in (RELEASES, RESULTS)):
        cause = f"The zip would lie among the publication's {RELEASES} or {RESULTS}."
        raise InputError(Problem("not ours", cause, "Name another place with --out.", str(out)))
    if (root / manifest.FILE).is_file() and not (root / settings.FILE).exists():
        return _export(_of_site(root), name, out)
    with output_folder.lock(root):
        return _export(_of_publication(root), name, out)
