"""Released files that were taken down after a leak, and those that should be."""

import re
from collections.abc import Iterator, Mapping

from sitegen.config import corrections
from sitegen.config.corrections import Correction
from sitegen.config.publication import RESULTS
from sitegen.errors import Problem
from sitegen.record import shipped_config
from sitegen.record.manifest import INPUTS, RELEASES, Withdrawal
from sitegen.record.snapshot import Snapshot
from sitegen.record.store import Release

JUDGMENTS = re.compile(r"data/([^/]+)/judgments-\d+\.csv\.gz")
ROWS = (
    r"data/ID/(judgments-\d+\.csv\.gz|(items|example|reading)\.csv|charts/example\.\w+)"
    r"|benchmarks/ID/(methodology|evidence)/.*|reports/ID/report\.pdf"
)
# The files that show each thing that a benchmark can withhold. They go by address, since a leaked file is deleted.
SHOWING = {
    "rows": ROWS,
    "clusters": ROWS,
    "weights": rf"{ROWS}|data/ID/(parameters\.csv|config\.json|charts/parameters\.\w+)",
    "labels": r"data/ID/(?!(ranks|comparisons|coverage|conflicts|disclosures)\.).*|reports/ID/.*"
    r"|benchmarks/ID/(?!citation\.).*",
}
# Where sitegen's own files are. Many of them are rightly the same from one release to the next.
GENERATED = ("data/", "benchmarks/", "reports/", "models/", "suites/", "assets/", INPUTS)
NAMED_IN_A_WARNING = 12


def _is_file_per_item(release: Release, id: str) -> bool:
    """Then config.json lists the ids as the names of its sources. One that is gone was deleted for that."""
    address = f"data/{id}/{shipped_config.FILE}"
    if address in release.withdrawn:
        return True
    try:
        sources = shipped_config.Resolved.model_validate_json(release.fetch(address)).sources
    except (OSError, ValueError):
        return True
    return sum(not source.path.startswith("source-") for source in sources) > len(release.boards[id].models)


def showing(release: Release, id: str, what: str) -> list[str]:
    if id not in release.boards:
        return []
    pattern = SHOWING[what] + r"|data/ID/config\.json" * _is_file_per_item(release, id)
    return list(filter(re.compile(pattern.replace("ID", re.escape(id))).fullmatch, release.files))


def named(release: Release, given: str, benchmark_id: str | None) -> list[str]:
    """The files that one entry under `withdraw` names: a file or a folder, as the release or the site addresses it."""
    name = given.strip("/").removeprefix(f"{RELEASES}/")
    found = [
        address
        for address in release.files
        if name in (address, release.manifest.place(address))
        or address.startswith(f"{name}/")
        or (f"{release.name}/{address}/".startswith(f"{name}/") and "/" in name)
    ]
    return found + (showing(release, benchmark_id, given) if benchmark_id and given in SHOWING else [])


def taken_down(release: Release, fix: Correction) -> list[str]:
    """What the pages were made from goes with any file that may have shown its words."""
    found = {address for given in fix.withdraw for address in named(release, given, fix.benchmark)}
    worded = INPUTS in release.files and any(address.endswith((".html", ".pdf", ".json")) for address in found)
    return sorted(found | {INPUTS} if worded else found)


def withdraw(releases: list[Release], fixes: list[Correction]) -> dict[str, Withdrawal]:
    """Marks the releases. A shared file has one address, so it goes from every release that holds it."""
    by_name, places = {release.name: release for release in releases}, dict[str, Withdrawal]()
    for fix in sorted(fixes, key=lambda fix: fix.date):
        if release := by_name.get(fix.release):
            for address in taken_down(release, fix):
                record = Withdrawal(sha256=release.files[address], date=fix.date)
                places.setdefault(release.manifest.place(address), record)
    for release in releases if places else ():
        release.withdrawn.update(a for a in release.files if release.manifest.place(a) in places)
    return {f"{RELEASES}/{place}": record for place, record in sorted(places.items())}


def leaks(releases: list[Release], fixes: list[Correction]) -> dict[str, str | None]:
    """The sha256 of each file whose bytes are the leak, and the one address at which they count, or None for any.

    A file that was named is a leak. Of a folder only the judgments and the publisher's own files are known to be.
    """
    found: dict[str, str | None] = {}
    for release, fix in ((release, fix) for release in releases for fix in fixes if fix.release == release.name):
        for given in fix.withdraw:
            for address in named(release, given, fix.benchmark):
                if JUDGMENTS.fullmatch(address) or given.endswith((address, release.manifest.place(address))):
                    found[release.files[address]] = None
                elif not address.startswith(GENERATED):
                    found.setdefault(release.files[address], address)
    return found


def repeats(leaked: Mapping[str, str | None], address: str, digest: str) -> bool:
    return digest in leaked and leaked[digest] in (None, address)


def _public(release: Release, now: Snapshot, id: str) -> Iterator[Problem]:
    kept_back = set(release.board(id).withhold)
    kept_back |= {"rows", "clusters"} if kept_back - {"clusters"} else set()
    newly = [what for what in (now.boards[id].withhold if id in now.boards else ()) if what not in kept_back]
    if newly:
        cause = f"The {' and '.join(newly)} are withheld now, but the release {release.name} still shows them"
    elif any((match := JUDGMENTS.fullmatch(address)) and match[1] == id for address in release.withdrawn):
        newly, cause = ["rows"], f"The judgments were withdrawn, but the release {release.name} still shows their ids"
    if files := sorted({a for what in newly for a in showing(release, id, what)} - release.withdrawn):
        rest = len(files) - NAMED_IN_A_WARNING
        listed = ", ".join(files[:NAMED_IN_A_WARNING]) + f" and {rest:,} more" * (rest > 0)
        entry = f"'release: {release.name}', 'benchmark: {id}' and 'withdraw: [{', '.join(newly)}]'"
        fix = f"To take these files down, add an entry to {corrections.FILE} with {entry}."
        yield Problem("still public", f"{cause}. Still public: {listed}.", fix, f"{RESULTS}/{id}", warning=True)


def warnings(releases: list[Release], now: Snapshot, leaked: Mapping[str, str | None]) -> Iterator[Problem]:
    """Each lasts for as long as its files are public."""
    for release in releases:
        for address, digest in release.files.items() if leaked else ():
            if repeats(leaked, address, digest) and address not in release.withdrawn:
                cause, shown = "This file is the same as one that was withdrawn.", release.manifest.place(address)
                fix = f"Withdraw it too, in a correction of the release {release.name}."
                yield Problem("copy of a withdrawn file", cause, fix, f"{RELEASES}/{shown}", warning=True)
        for id in release.boards:
            yield from _public(release, now, id)
