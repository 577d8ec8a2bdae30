"""Verifies a built site, or one release, from nothing but its own files."""

import json
import posixpath
import re
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd

from sitegen.config import corrections
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem, Problems
from sitegen.record import manifest, store, withdrawals
from sitegen.record.manifest import RELEASES, SHARED, Manifest, Withdrawal
from sitegen.scoring.rules import KNOWN
from sitegen.site import manifests
from sitegen.site.jobs import Runner
from sitegen.verify import obtain, recompute, wording
from sitegen.verify.copy import Copy, check_hashes, parse_table, read_manifest, reading
from sitegen.verify.figures import Figures
from sitegen.verify.report import Report
from sitegen.version import VERSION

RELEASE_MANIFEST = re.compile(rf"{RELEASES}/([^/]+)/{re.escape(manifest.FILE)}")
CHART_TABLE = re.compile(r"data/([^/]+)/charts/.+\.csv")
ESTIMATES = re.compile(r"data/([^/]+)/estimates\.csv")
PAGES = (".html", ".htm", ".xhtml", ".svg")
ADDRESS = re.compile(r"https?://", re.IGNORECASE)
Progress = Callable[[str], None]


def _release(top: Path, shared: str, folder: str, withdrawn: Mapping[str, Withdrawal]) -> Copy:
    prefix = f"{shared}{folder}/"
    found = read_manifest(top / prefix, prefix + manifest.FILE)
    if not found.release:
        raise ValueError("it is not the manifest of a release")
    gone = {
        address
        for address, digest in found.files.items()
        if (entry := withdrawn.get(f"{RELEASES}/{found.place(address)}")) and entry.sha256 == digest
    }
    return Copy(top, found, prefix, shared, gone)


def _withdrawn_around(releases: Path) -> Mapping[str, Withdrawal]:
    """A release cannot know what was later withdrawn from it. The site or the publication around it does."""
    root = releases.parent
    if releases.name == RELEASES and (root / manifest.FILE).is_file():
        return read_manifest(root, f"../{manifest.FILE}").withdrawn
    if releases.name == RELEASES and (root / RESULTS / corrections.FILE).is_file():
        return withdrawals.withdraw(store.releases(root, Problems()), corrections.load(root / RESULTS))
    return {}


def _descriptor(copy: Copy, report: Report) -> None:
    with reading(copy.shown(manifests.DESCRIPTOR), report):
        addresses = {copy.shown(address): address for address in copy.manifest.files}
        for resource in json.loads(copy.read(manifests.DESCRIPTOR))["resources"]:
            path = re.sub(rf"^https?://.*/{RELEASES}/(?={SHARED}/)", "../", resource["path"])
            address = addresses.get(posixpath.normpath(copy.prefix + path), "")
            if resource["hash"] != f"sha256:{copy.manifest.files.get(address)}":
                cause = f"The hash of {resource['path']:.200} is not the one in the manifest."
                report.fail("changed file", copy.shown(manifests.DESCRIPTOR), cause)


def _other_rules(found: Manifest) -> tuple[str, str]:
    cause = f"It was scored under rules {found.rules}, which sitegen {VERSION} does not know."
    return cause, f"Install version {found.sitegen:.20} of sitegen, from its repository, and verify with that."


def _tables(copy: Copy, done: set[tuple[tuple[str, str], ...]], report: Report) -> None:
    """`done` holds the data that has been recomputed, since most releases share most of theirs."""
    for address in copy.manifest.files:
        if (match := ESTIMATES.fullmatch(address)) and match[1] not in copy.manifest.benchmarks:
            report.fail("extra file", copy.shown(address), "The manifest does not list this benchmark.")
    boards = copy.manifest.benchmarks
    for id, board in boards.items():
        # A wave's tables rest on the rows of the wave before it too.
        folders = {
            f"data/{key}" for key in boards if key == id or (board.series and boards[key].series == board.series)
        }
        data = tuple(item for item in sorted(copy.digests.items()) if posixpath.dirname(item[0]) in folders)
        if (inputs := ((id, str(copy.manifest.rules)), *data)) not in done or not data:
            done.add(inputs)
            recompute.benchmark(copy, id, report)


def _data(copy: Copy, done: set[tuple[tuple[str, str], ...]], report: Report) -> bool:
    """Whether it is sound."""
    before = len(report.problems)
    if copy.withdrawn:
        report.limits.append(f"{copy.prefix}: a correction withdrew {len(copy.withdrawn):,} of its files.")
    if manifests.DESCRIPTOR not in copy.withdrawn:
        _descriptor(copy, report)
    if copy.manifest.rules in KNOWN:
        _tables(copy, done, report)
    else:
        report.problems.append(Problem("other rules", *_other_rules(copy.manifest), copy.shown(manifest.FILE)))
    return len(report.problems) == before


def _has_other_waves_rows(copy: Copy, id: str, address: str, report: Report) -> bool:
    """sitegen 1 put other waves' rows in this file, unmarked. Each must still be a true row of one of the tables."""
    if not (copy.manifest.sitegen.startswith("1.") and address == f"data/{id}/charts/waves.csv"):
        return False
    ids = copy.manifest.benchmarks
    # A file that cannot be read is left for the usual check to report.
    with reading(address, Report()):
        rows = parse_table("estimates", copy.read(address))
        every = pd.concat(copy.table(key, "estimates") for key in ids)[rows.columns].drop_duplicates()
        own = len(rows.drop_duplicates().merge(copy.table(id, "estimates"))) == len(rows)
        if not own and (len(rows.merge(every)) == len(rows) or any(map(ESTIMATES.fullmatch, copy.withdrawn))):
            fault = "by a known fault of sitegen 1, it holds another wave's rows without saying so"
            report.limits.append(f"{copy.shown(address)}: {fault}. Use each wave's estimates.csv.")
            return True
    return False


def _pages(copy: Copy, releases: Mapping[str, Copy], skip: set[str], report: Report) -> None:
    figures = Figures(copy, releases, report)
    needed = figures.headlines()
    for address in sorted((copy.digests.keys() - skip) | (needed.keys() - copy.withdrawn)):
        if copy.shown(address) in report.remade:
            figures.count(address)
        elif address.lower().endswith(PAGES):
            figures.page(address, needed.get(address, {}))
        elif (match := CHART_TABLE.fullmatch(address)) and not _has_other_waves_rows(copy, match[1], address, report):
            recompute.chart(copy, match[1], address, report)


def _open(folder: Path, report: Report) -> tuple[Copy, dict[str, Copy]]:
    """The copy, and the releases within it."""
    found, releases = read_manifest(folder, manifest.FILE), {}
    if found.release:
        return _release(folder.parent, "", folder.name, _withdrawn_around(folder.parent)), {}
    for address in found.files:
        if match := RELEASE_MANIFEST.fullmatch(address):
            with reading(address, report):
                releases[match[1]] = _release(folder, f"{RELEASES}/", match[1], found.withdrawn)
    return Copy(folder, found), releases


def _verify(folder: Path, report: Report, progress: Progress, runner: Runner | None) -> None:
    (main, releases), known = _open(folder, report), dict[str, str]()
    within = list(releases.values())
    frozen = {each.shown(address) for each in within for address in each.manifest.files}
    done: set[tuple[tuple[str, str], ...]] = set()
    progress("Checking hashes")
    for copy in (main, *within):
        check_hashes(copy, known, report)
    for copy in (main, *within):
        progress(f"Recomputing {copy.prefix or 'the site'}")
        own, others = (list(releases), frozen) if copy is main else ([], set[str]())
        # An export is only a wrapper for its release.
        if copy is main and main.manifest.export in releases and not main.manifest.benchmarks:
            wording.of_export(copy, releases[str(main.manifest.export)], others, report)
        else:
            with tempfile.TemporaryDirectory(prefix="sitegen-verify-") as root:
                words = wording.Wording(copy, own, Path(root), runner)
                # Pages that were made from a false table would all differ, which says nothing new.
                if _data(copy, done, report):
                    words.check(others, report)
        _pages(copy, releases, others, report)
        copy.forget()
    stamps = [(stamp, copy) for copy in (main, *within) if (stamp := copy.manifest.release)]
    for stamp, copy in sorted(stamps, key=lambda pair: pair[0].number):
        report.releases[stamp.name] = manifest.digest_of(copy.top / copy.shown(manifest.FILE))
    report.counts["release"] = len(within)


def verify(site: Path | str, progress: Progress = lambda _: None, *, draw: bool = True) -> Report:
    """`site` is a folder, a zip or a web address. Raises InputError if it has no manifest that can be read.

    Without `draw`, PNGs and PDFs are only hashed.
    """
    report = Report()
    try:
        with tempfile.TemporaryDirectory(prefix="sitegen-verify-") as scratch, Runner(progress=progress) as runner:
            if isinstance(site, str) and ADDRESS.match(site):
                folder = obtain.download(site, Path(scratch), report, progress)
            else:
                folder = obtain.unzip(Path(site), Path(scratch)) if Path(site).is_file() else Path(site)
            if not report.unfetched:
                _verify(folder.resolve(), report, progress, runner if draw else None)
    except OSError as error:
        fix = "Check that every file of the copy can be read, and that there is room for a temporary one."
        raise InputError(Problem("unreadable", f"The copy cannot be read: {error.strerror}.", fix)) from None
    return report
