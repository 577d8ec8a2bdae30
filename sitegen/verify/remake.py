"""Makes an edition's files again, with nothing but sitegen's own code and templates, and compares them whole."""

import json
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from sitegen.errors import Problems
from sitegen.output.page import Job
from sitegen.output.site import Site
from sitegen.pages import making
from sitegen.readers.paths import LICENCE
from sitegen.record import manifest
from sitegen.record.manifest import INPUTS
from sitegen.report.edition import Edition
from sitegen.scoring.schema import SHAPES
from sitegen.site import evidence_texts, export_pages, manifests, page_cache, theme
from sitegen.site.drawing import Drawer
from sitegen.site.edition_file import Inputs
from sitegen.site.files import SiteFiles
from sitegen.site.shared_files import Links
from sitegen.verify import differences, installation, rebuild
from sitegen.verify.copy import Copy, reading, unpacked
from sitegen.verify.report import Outcome, Report
from sitegen.version import RULES

DIFFERS = "page differs"
DRAWN = (".png", ".pdf")
# A file of the publisher's that is of one of these kinds could change or imitate a page.
ACTIVE = (".css", ".js", ".mjs", ".html", ".htm", ".shtml", ".xhtml", ".xht", ".xml", ".xsl", ".php", "_redirects")
# With one of these withdrawn, nothing can be made again.
NEEDED = (".json", *(f"/{name}.csv" for name in SHAPES))


@dataclass(frozen=True)
class Remade:
    """By address. Of a picture or a PDF only the sha256 is kept, or None if it was not drawn."""

    files: dict[str, bytes]
    pictures: dict[str, str | None]

    def digest(self, address: str) -> str | None:
        return manifest.digest(self.files[address]) if address in self.files else self.pictures.get(address)


def _hashing(job: Job) -> Job:
    """The drawer keeps what it makes, so that a picture which releases share is drawn once. A hash is enough."""
    return replace(job, make=lambda: manifest.digest(job.make()).encode())


def _evidence(copy: Copy, site: Site, id: str) -> dict[str, bytes]:
    frame = copy.judgments[id]
    address = evidence_texts.address(id)
    if address not in copy.digests:
        return page_cache.make_evidence(site, id, frame)
    frame = evidence_texts.attach(frame, site.edition.results[id].config, unpacked(copy.read(address)))
    files = page_cache.make_evidence(site, id, frame)
    # Two versions of zlib may pack the same text differently.
    if unpacked(files[address]) == unpacked(copy.read(address)):
        files[address] = copy.read(address)
    return files


def _descriptor(copy: Copy, edition: Edition) -> bytes:
    """The size of a withdrawn file is taken as stated."""
    resources = json.loads(copy.read(manifests.DESCRIPTOR))["resources"]
    stated = {each["hash"].removeprefix("sha256:"): each["bytes"] for each in resources}
    hashes = {}
    for address, digest in copy.manifest.files.items():
        is_there = address in copy.digests
        hashes[address] = digest, (copy.top / copy.shown(address)).stat().st_size if is_there else stated.get(digest, 0)
    return manifest.dump(manifests.descriptor(edition, hashes))


def _make(copy: Copy, edition: Edition, drawer: Drawer | None) -> Remade:
    def start(job: Job) -> None:
        if drawer and job.address.endswith(DRAWN):
            drawer.start(_hashing(job))

    site = Site(edition, start)
    output = making.whole(site)
    pictures = [job for job in output.jobs if job.address.endswith(DRAWN)]
    # This refuses two files at one address, such as an evidence page that the copy calls the publisher's own.
    made = SiteFiles()
    made.add(theme.documents(site, output, Problems()))
    made.add(output.files)
    made.add({job.address: job.make() for job in output.jobs if not job.address.endswith(DRAWN)})
    for id, board in site.boards.items():
        if board.has_evidence and not edition.frozen:
            made.add(_evidence(copy, site, id))
    made.add({manifests.DESCRIPTOR: _descriptor(copy, edition)})
    files = {address: data for address, data in made.files.items() if isinstance(data, bytes)}
    if edition.frozen:
        links = Links(edition.frozen.name, edition.publication.settings.base_url, copy.manifest.shared)
        files = {address: links.placed(address, data) for address, data in files.items()}
    if not drawer:
        return Remade(files, dict.fromkeys(job.address for job in pictures))
    return Remade(
        files, {address: digest.decode() for address, digest in drawer.finish(map(_hashing, pictures)).items()}
    )


def _is_same(copy: Copy, remade: Remade, address: str) -> bool:
    if address not in copy.digests:
        return False
    if address == manifests.DESCRIPTOR and address in remade.files:
        return bool(json.loads(copy.read(address)) == json.loads(remade.files[address]))
    return remade.digest(address) == copy.digests[address]


def _faults(copy: Copy, remade: Remade, address: str) -> list[str]:
    if address not in copy.digests:
        return ["sitegen makes this file from the data, but the site does not ship it."]
    if address in remade.files:
        return differences.described(address, copy.read(address), remade.files[address])
    if address in remade.pictures:
        return ["It is not the one that sitegen draws from this data."]
    return ["sitegen makes no such file, and it is not listed among the publisher's own."]


def _compare(copy: Copy, remade: Remade, addresses: Iterable[str], report: Report, *, excused: bool) -> list[str]:
    """Gives the files that are only hashed. Unless something `excused` it, a file that differs is a fault."""
    only_hashed = []
    for address in sorted(addresses):
        shown = copy.shown(address)
        is_undrawn = address in remade.pictures and remade.pictures[address] is None
        if _is_same(copy, remade, address):
            report.remade.add(shown)
        elif excused or (is_undrawn and address in copy.digests):
            only_hashed.append(shown if address in copy.digests else f"{shown}(absent)")
        else:
            for cause in _faults(copy, remade, address):
                report.fail(DIFFERS, shown, cause)
    return only_hashed


def _can_change_a_page(copy: Copy, address: str) -> bool:
    # With `reports: false`, any PDF could stand where readers expect a benchmark's report.
    if address.startswith(tuple(f"reports/{id}/" for id in copy.manifest.benchmarks)):
        return True
    if not address.lower().endswith(ACTIVE):
        return False
    # A search engine's verification file is a line of plain text, at the top of the site.
    return not (address.endswith(".html") and "/" not in address and b"<" not in copy.read(address))


def _customised(given: Inputs) -> list[str]:
    own = [f"templates/{name:.100}" for name in given.templates[:10]] + [
        f"'{key:.40}' in mkdocs.yml" for key in given.mkdocs[:10]
    ]
    return [f"It was made with the publisher's own {', '.join(own)}, which verify never runs."] if own else []


def _note_own_words(copy: Copy, given: Inputs, report: Report) -> None:
    for name, text in given.content.items():
        report.own.append(f"{name}, a file" if text is None else f"the words of {name}")
    report.own += [f"the notes on {id}" for id, one in given.benchmarks.items() if one.notes]
    report.own += [address for address in copy.digests if LICENCE.fullmatch(address.split("/", 2)[-1])]
    quoting = [id for id in given.benchmarks if evidence_texts.address(id) in copy.digests]
    report.own += [f"what the evidence pages of {id} quote" for id in quoting]


def _made_again(copy: Copy, given: Inputs, drawer: Drawer | None, attempt: Report) -> Remade | None:
    """None if that fails, for a reason that is then in `attempt`."""
    with tempfile.TemporaryDirectory(prefix="sitegen-verify-") as root, reading(copy.shown(INPUTS), attempt):
        edition = rebuild.edition(copy, given, Path(root))
        for file, what in rebuild.disagreements(copy, edition):
            attempt.fail("files disagree", copy.shown(INPUTS), f"It disagrees with {file} about {what:.200}.")
        if not attempt.problems:
            return _make(copy, edition, drawer)
    return None


def _lost_its_inputs(copy: Copy, given: Inputs | None) -> bool:
    if copy.manifest.redacted_from or (given and given.settings.logo in copy.withdrawn):
        return True
    return any(address.endswith(NEEDED) and "/charts/" not in address for address in copy.withdrawn)


def check(copy: Copy, others: set[str], drawer: Drawer | None, outcome: Outcome, report: Report) -> None:
    """`others` are the files of the releases within the copy. Without a drawer, pictures and PDFs are only hashed."""
    attempt = Report()
    given = None
    if INPUTS not in copy.withdrawn:
        with reading(copy.shown(INPUTS), attempt):
            given = manifest.parse(Inputs, copy.read(INPUTS), copy.shown(INPUTS))
    excuses = installation.differences(copy.manifest) + (_customised(given) if given else [])

    remade = None
    lost_its_inputs = _lost_its_inputs(copy, given)
    # An older release would cost a build's time, and is all but sure to come out differently.
    is_hopeless = installation.is_other_sitegen(copy.manifest) and (not outcome.named or copy.manifest.rules != RULES)
    if given and not (lost_its_inputs or is_hopeless):
        remade = _made_again(copy, given, drawer, attempt)
    if not (excuses or lost_its_inputs):
        report.problems += attempt.problems

    own = {name for name, text in given.content.items() if text is None} if given else set()
    data = {address for address in copy.digests if rebuild.is_data(copy, address)}
    served = copy.digests.keys() - others - own - data - {INPUTS}
    if remade:
        expected = {*remade.files, *remade.pictures} - own - copy.withdrawn
        outcome.only_hashed = _compare(copy, remade, served | expected, report, excused=bool(excuses))
    else:
        outcome.only_hashed = sorted(map(copy.shown, served))
    if outcome.only_hashed:
        outcome.reasons += excuses
        outcome.install, outcome.install_note = installation.command(
            copy.manifest, given.settings.install_from if given else None
        )

    active = sorted(copy.shown(name) for name in own & copy.digests.keys() if _can_change_a_page(copy, name))
    if active:
        outcome.reasons.append(
            "The publisher added styles, scripts, pages or reports, which can change what a reader sees."
        )
        outcome.only_hashed += active
    if copy.withdrawn:
        outcome.reasons.append(f"The publisher withdrew {len(copy.withdrawn):,} of its files.")
    if copy.manifest.redacted_from:
        outcome.reasons.append(
            f"Words were withdrawn from its manifest, whose sha256 was {copy.manifest.redacted_from}."
        )
    if given and outcome.named:
        _note_own_words(copy, given, report)


def check_export(copy: Copy, within: Copy, others: set[str], outcome: Outcome, report: Report) -> None:
    """The pages that stand around an exported release."""
    with reading(manifest.FILE, report):
        (release,) = rebuild.releases(copy)
        release.withdrawn.update(within.withdrawn)
        remade = Remade(export_pages.around(release, copy.manifest.site_url or "", copy.manifest.corrected), {})
        excused = installation.is_other_sitegen(copy.manifest)
        outcome.only_hashed = _compare(
            copy, remade, (copy.digests.keys() - others) | remade.files.keys(), report, excused=excused
        )
        if outcome.only_hashed:
            outcome.reasons.append("The pages around the release were written by another version of sitegen.")
            outcome.install, outcome.install_note = installation.command(copy.manifest, None)
