"""Verifies a built site, or one release, from nothing but its own files."""

import json
import posixpath
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from sitegen.config import corrections
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem, Problems
from sitegen.record import manifest, store, withdrawals
from sitegen.record.manifest import RELEASES, SHARED, Manifest, Withdrawal
from sitegen.scoring.rules import KNOWN
from sitegen.site import manifests
from sitegen.site.cache import Cache
from sitegen.site.drawing import Drawer
from sitegen.verify import installation, obtain, recompute, remake
from sitegen.verify.copy import PAGES, Copy, check_hashes, parse_table, read_manifest, reading
from sitegen.verify.figures import Figures
from sitegen.verify.report import UNFETCHED, Outcome, Report
from sitegen.version import VERSION

CHART_TABLE = re.compile(r"data/([^/]+)/charts/.+\.csv")
ESTIMATES = re.compile(r"data/([^/]+)/estimates\.csv")
Progress = Callable[[str], None]


def _release(top: Path, shared: str, folder: str, withdrawn: Mapping[str, Withdrawal]) -> Copy:
    prefix = f"{shared}{folder}/"
    found = read_manifest(top / prefix, prefix + manifest.FILE)
    if not found.release:
        raise ValueError("it is not the manifest of a release")
    hashes = {place: entry.sha256 for place, entry in withdrawn.items()}
    gone = {a for a, digest in found.files.items() if hashes.get(f"{RELEASES}/{found.place(a)}") == digest}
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


def _other_rules(copy: Copy) -> Problem:
    cause = f"It was scored under rules {copy.manifest.rules}, which sitegen {VERSION} does not know."
    command, note = installation.command(copy.manifest, None)
    fix = f"Install version {copy.manifest.sitegen:.20} of sitegen, and verify with that. {command} {note}"
    return Problem("other rules", cause, fix.strip(), copy.shown(manifest.FILE))


def _tables(copy: Copy, done: set[tuple[tuple[str, str], ...]], report: Report) -> None:
    """`done` holds the data that has been found sound, since most releases share most of theirs."""
    for address in copy.manifest.files:
        match = ESTIMATES.fullmatch(address)
        if match and match[1] not in copy.manifest.benchmarks:
            report.fail("extra file", copy.shown(address), "The manifest does not list this benchmark.")
    boards = copy.manifest.benchmarks
    for id, board in boards.items():
        # A wave's tables rest on the rows of the wave before it too.
        folders = {
            f"data/{key}" for key in boards if key == id or (board.series and boards[key].series == board.series)
        }
        data = tuple(item for item in sorted(copy.digests.items()) if posixpath.dirname(item[0]) in folders)
        inputs = ((id, str(copy.manifest.rules)), *data)
        if inputs not in done or not data:
            before = len(report.problems)
            recompute.benchmark(copy, id, report)
            if len(report.problems) == before:
                done.add(inputs)


def _data(copy: Copy, done: set[tuple[tuple[str, str], ...]], report: Report) -> bool:
    """Whether it is sound."""
    before = len(report.problems)
    if manifests.DESCRIPTOR not in copy.withdrawn and not copy.manifest.redacted_from:
        _descriptor(copy, report)
    if copy.manifest.rules in KNOWN:
        _tables(copy, done, report)
    else:
        report.problems.append(_other_rules(copy))
    return len(report.problems) == before


def _has_other_waves_rows(copy: Copy, id: str, address: str, report: Report) -> bool:
    """sitegen 1 put other waves' rows in this file, unmarked. Each must still be a true row of one of the tables."""
    if not (copy.manifest.sitegen.startswith("1.") and address == f"data/{id}/charts/waves.csv"):
        return False
    ids = copy.manifest.benchmarks
    # A file that cannot be read is left for the usual check to report.
    with reading(address, Report()):
        rows = parse_table("estimates", copy.read(address), copy.manifest.rules)
        every = pd.concat(copy.table(key, "estimates") for key in ids)[rows.columns].drop_duplicates()
        own = len(rows.drop_duplicates().merge(copy.table(id, "estimates"))) == len(rows)
        if not own and (len(rows.merge(every)) == len(rows) or any(map(ESTIMATES.fullmatch, copy.withdrawn))):
            fault = "by a known fault of sitegen 1, it holds another wave's rows without saying so"
            report.limits.append(f"{copy.shown(address)}: {fault}. Use each wave's estimates.csv.")
            return True
    return False


def _figures(copy: Copy, tables: Copy, releases: Mapping[str, Copy], others: set[str], report: Report) -> None:
    """Checks each figure of the files that were not made again. `tables` is the copy whose rows they name."""
    figures = Figures(tables, releases, report)
    needed = figures.headlines() if copy is tables else {}
    for address in sorted((copy.digests.keys() - others) | (needed.keys() - copy.withdrawn)):
        is_page = address.lower().endswith(PAGES)
        chart = CHART_TABLE.fullmatch(address)
        if copy.shown(address) in report.remade:
            if is_page:
                report.counts.update(page=1, figure=copy.read(address).count(b' data-row="'))
            elif chart:
                report.counts["chart table"] += 1
        elif is_page:
            figures.page(copy, address, needed.get(address, {}))
        elif chart and not _has_other_waves_rows(copy, chart[1], address, report):
            recompute.chart(copy, chart[1], address, report)


def _open(folder: Path, report: Report) -> tuple[Copy, dict[str, Copy]]:
    """The copy, and the releases within it, oldest first."""
    found = read_manifest(folder, manifest.FILE)
    if found.release:
        _require_shared_files(folder, found)
        return _release(folder.parent, "", folder.name, _withdrawn_around(folder.parent)), {}
    releases = {}
    for name in found.release_names:
        with reading(f"{RELEASES}/{name}/{manifest.FILE}", report):
            releases[name] = _release(folder, f"{RELEASES}/", name, found.withdrawn)
    in_order = sorted(
        releases.items(), key=lambda item: item[1].manifest.release.number if item[1].manifest.release else 0
    )
    return Copy(folder, found), dict(in_order)


def _require_shared_files(folder: Path, found: Manifest) -> None:
    if found.release and found.shared and not (folder.parent / SHARED).is_dir():
        cause = f"This folder is only part of a release. {len(found.shared):,} of its files are in ../{SHARED}/."
        fix = (
            f"Get it whole with 'sitegen export {found.release.name} SITE_ADDRESS --out FILE.zip', and verify the zip."
        )
        raise InputError(Problem(UNFETCHED, cause, fix, folder.name, count=len(found.shared)))


def _outcome(copy: Copy, *, named: bool) -> Outcome:
    if not copy.manifest.release:
        return Outcome("The export" if copy.manifest.export else "The site", named)
    name = copy.manifest.release.name
    return Outcome(
        f"Release {name}", named, release=name, digest=manifest.digest_of(copy.top / copy.shown(manifest.FILE))
    )


@contextmanager
def _noting_failure(outcome: Outcome, report: Report) -> Iterator[None]:
    before = len(report.problems)
    yield
    outcome.failed |= len(report.problems) > before


def _verify(folder: Path, report: Report, progress: Progress, drawer: Drawer | None) -> None:
    main, releases = _open(folder, report)
    report.counts["release"] = len(releases)
    # An export is only a wrapper for its release.
    exported = None if main.manifest.benchmarks else releases.get(main.manifest.export or "")
    released = {each.shown(address) for each in releases.values() for address in (manifest.FILE, *each.manifest.files)}
    hashes: dict[str, str] = {}
    recomputed: set[tuple[tuple[str, str], ...]] = set()

    copies = [(copy, _outcome(copy, named=copy is main or copy is exported)) for copy in (main, *releases.values())]

    progress("Checking hashes")
    for copy, outcome in copies:
        with _noting_failure(outcome, report):
            check_hashes(copy, hashes, report)

    for copy, outcome in copies:
        others = released if copy is main else set()
        progress(f"Recomputing {copy.prefix or 'the site'}")
        with _noting_failure(outcome, report):
            if copy is main and exported:
                remake.check_export(main, exported, others, outcome, report)
                _figures(main, exported, releases, others, report)
            else:
                # Pages that were made from a false table would all differ, which says nothing new.
                if _data(copy, recomputed, report):
                    remake.check(copy, others, drawer, outcome, report)
                _figures(copy, copy, releases, others, report)
        copy.forget()
        report.outcomes.append(outcome)


def verify(site: Path | str, progress: Progress = lambda _: None, *, draw: bool = True) -> Report:
    """`site` is a folder, a zip or a web address. Raises InputError if it has no manifest that can be read.

    Without `draw`, PNGs and PDFs are only hashed.
    """
    report = Report()
    try:
        with tempfile.TemporaryDirectory(prefix="sitegen-verify-") as scratch, Drawer(Cache(None), progress) as drawer:
            if isinstance(site, str) and obtain.is_address(site):
                folder = obtain.download(site, Path(scratch), report, progress)
            elif Path(site).is_file():
                folder = obtain.unzip(Path(site), Path(scratch))
            else:
                folder = Path(site)
            if not report.unfetched:
                _verify(folder.resolve(), report, progress, drawer if draw else None)
    except OSError as error:
        fix = "Check that every file of the copy can be read, and that there is room for a temporary one."
        raise InputError(Problem("unreadable", f"The copy cannot be read: {error.strerror}.", fix)) from None
    return report
