"""Makes an edition's files again, with nothing but sitegen's own code and templates."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sitegen.compose.output import Job
from sitegen.compose.site import Site
from sitegen.errors import Problems
from sitegen.findings.edition import Edition
from sitegen.pages import evidence, making
from sitegen.record import manifest
from sitegen.site import manifests, theme
from sitegen.site.jobs import Runner
from sitegen.site.shared_files import Links
from sitegen.verify.copy import Copy
from sitegen.verify.offered import Offering

DRAWN = (".png", ".pdf")


@dataclass(frozen=True)
class Remade:
    """By address. `pictures` gives the sha256 of each PNG and PDF, or None for one that is not drawn."""

    site: Offering
    files: dict[str, bytes]
    pictures: dict[str, str | None]
    # The template behind each page, where there is just one.
    templates: dict[str, str]
    # The scripts and styles that the theme brings.
    themes: set[str]


def _evidence(copy: Copy, site: Site) -> Iterator[tuple[str, bytes]]:
    for id, board in site.boards.items():
        yield from evidence.files(site, id, copy.judgments[id]).items() if board.has_evidence else ()


def _descriptor(copy: Copy, edition: Edition) -> bytes:
    """The size of a withdrawn file is taken as stated."""
    resources = json.loads(copy.read(manifests.DESCRIPTOR))["resources"]
    stated = {each["hash"].removeprefix("sha256:"): each["bytes"] for each in resources}
    hashes = {
        address: (
            digest,
            (copy.top / copy.shown(address)).stat().st_size if address in copy.digests else stated.get(digest, 0),
        )
        for address, digest in copy.manifest.files.items()
    }
    return manifest.dump(manifests.descriptor(edition, hashes))


def _hashing(job: Job) -> Job:
    """The runner keeps what it makes, so that a picture which releases share is drawn once. A hash is enough."""
    return replace(job, make=lambda: manifest.digest(job.make()).encode())


def begun(edition: Edition, runner: Runner | None, *, own_templates: bool) -> Offering:
    """Writes the pages, and starts the pictures. Without a runner none is drawn."""

    def start(job: Job) -> None:
        if runner and job.address.endswith(DRAWN):
            runner.start(_hashing(job))

    maker = Offering(edition, start, keeps=own_templates)
    maker.output = making.whole(maker)
    return maker


def finished(copy: Copy, maker: Offering, runner: Runner | None) -> Remade:
    """By now the copy's judgments have been read."""
    edition, output = maker.edition, maker.output
    pictures = {job.address: job for job in output.jobs if job.address.endswith(DRAWN)}
    files = output.files | {job.address: job.make() for job in output.jobs if job.address not in pictures}
    templates = {f"{page.address}index.html": page.template for page in output.pages}
    if edition.frozen:
        pages = {f"{page.address}index.html": maker.document(page).encode() for page in output.pages}
    else:
        pages = theme.themed(edition, output.pages, Problems())
    themes = {address for address in pages.keys() - files.keys() if address.startswith("assets/")}
    pages |= _evidence(copy, maker)
    if taken := [address for address in pages.keys() & files.keys() if not address.startswith("assets/")]:
        raise ValueError(f"it lists {min(taken)} as the publisher's own")
    files = pages | files
    if manifests.DESCRIPTOR in copy.digests:
        files[manifests.DESCRIPTOR] = _descriptor(copy, edition)
    if edition.frozen:
        links = Links(edition.frozen.name, edition.publication.settings.base_url, copy.manifest.shared)
        files = {address: links.placed(address, data) for address, data in files.items()}
    drawn = runner.files(map(_hashing, pictures.values())) if runner else {}
    digests = {address: drawn[address].decode() if runner else None for address in pictures}
    return Remade(maker, files, digests, templates, themes)
