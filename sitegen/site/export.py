"""One release as a zip that opens and verifies with nothing beside it.

It is laid out as a site with only that release, so that every frozen byte, and so the release's hash, stays as it is.
"""

import uuid
import zipfile
from pathlib import Path

import jinja2

from sitegen.config import corrections, settings
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem
from sitegen.record import history, manifest, store
from sitegen.record.manifest import RELEASES, Corrected, Manifest
from sitegen.record.store import Release
from sitegen.site import edition_file, starter, swap
from sitegen.version import VERSION

# The release's own links to the live site end at these pages.
SIGNPOSTS = dict.fromkeys(("index.html", f"{RELEASES}/index.html", "corrections/index.html"), "export.html")


def signposts(release: Release, base_url: str, corrected: list[Corrected] | None) -> dict[str, bytes]:
    loader = jinja2.FileSystemLoader(starter.TEMPLATES / "record")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    context = {"release": release, "base_url": base_url, "id": uuid.uuid5(uuid.NAMESPACE_URL, release.digest).urn}
    return {
        address: templates.get_template(name)
        .render(context, corrected=corrected, top="../" * address.count("/"))
        .encode()
        for address, name in (SIGNPOSTS | {"feed.xml": "export.xml"}).items()
    }


def _corrected(root: Path, release: Release, releases: list[Release]) -> list[Corrected] | None:
    """A figure corrected in a later release may have been wrong in this one too."""
    names = [each.name for each in releases]
    return [
        Corrected.model_validate(fix, from_attributes=True)
        for fix in sorted(corrections.load(root / RESULTS), key=lambda fix: fix.date)
        if fix.release in names[names.index(release.name) :] and fix.benchmark in release.boards
        if fix.changes or not fix.withdraw
    ] or None


def _files(root: Path, name: str) -> tuple[Release, dict[str, bytes]]:
    base_url, (releases, withdrawn) = settings.load(root).base_url, history.public_releases(root)
    release = store.named(name, releases)
    places = {address: f"{RELEASES}/{release.manifest.place(address)}" for address in (manifest.FILE, *release.files)}
    files = {place: release.fetch(address) for address, place in places.items() if address not in release.withdrawn}
    files |= signposts(release, base_url, corrected := _corrected(root, release, releases))
    listed = Manifest(
        format=manifest.FORMAT,
        sitegen=VERSION,
        rules=release.rules,
        made_with=edition_file.made_with(),
        benchmarks={},
        files={address: manifest.digest(files[address]) for address in sorted(files)},
        withdrawn={places[address]: withdrawn[places[address]] for address in sorted(release.withdrawn)},
        export=name,
        site_url=base_url or None,
        corrected=corrected,
    )
    return release, files | {manifest.FILE: manifest.dump(listed)}


def export(root: Path, name: str, out: Path) -> Release:
    if any(out.resolve().is_relative_to((root / folder).resolve()) for folder in (RELEASES, RESULTS)):
        cause = f"The zip would lie among the publication's {RELEASES} or {RESULTS}."
        raise InputError(Problem("not ours", cause, "Name another place with --out.", str(out)))
    with swap.lock(root):
        release, files = _files(root, name)
    out.parent.mkdir(parents=True, exist_ok=True)
    aside = out.with_name(f".{out.name}.new")
    try:
        with zipfile.ZipFile(aside, "w") as archive:
            for address in sorted(files):
                entry = zipfile.ZipInfo(address)
                entry.create_system, entry.external_attr = 3, 0o100644 << 16
                archive.writestr(entry, files[address], zipfile.ZIP_DEFLATED)
        aside.replace(out)
    finally:
        aside.unlink(missing_ok=True)
    return release
