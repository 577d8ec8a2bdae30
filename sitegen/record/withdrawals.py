"""Released files that were taken down after a leak, and those that should be."""

import re
from collections.abc import Iterable, Iterator, Mapping

from sitegen.config import corrections
from sitegen.config.corrections import Correction
from sitegen.config.publication import RESULTS
from sitegen.errors import Problem, listed
from sitegen.record import shipped_config
from sitegen.record.manifest import INPUTS, RELEASES, Holding, Withdrawal
from sitegen.record.store import Release

JUDGMENTS = re.compile(r"data/([^/]+)/judgments-\d+\.csv\.gz")
ROWS = (
    r"data/ID/(judgments-\d+\.csv\.gz|(items|example|reading)\.csv|charts/example\.\w+)"
    r"|benchmarks/ID/(methodology|evidence)/.*|reports/ID/report\.pdf"
)
# From rules 3 on, the list of what a model should fix gives the ids of conversations.
IDS_AMONG_FAILURES = r"data/ID/(failures|charts/.*)\.csv|benchmarks/ID/models/.*|reports/ID/briefs/.*"
# A score's parts give its weights away, and the pages of models and suites show them too.
WEIGHTS = (
    r"data/ID/(?!(ranks|comparisons|coverage|conflicts|disclosures)\.).*|reports/ID/.*|benchmarks/ID/(?!citation\.).*"
    r"|(models|suites)/.*"
)
# The pages that span benchmarks name each one's harms.
LABELS = rf"{WEIGHTS}|index\.html|(search|verify)/.*"
# The files that show each thing that a benchmark can withhold. They go by address, since a leaked file is deleted.
SHOWING = {"rows": ROWS, "clusters": ROWS, "weights": WEIGHTS, "labels": LABELS}
# Where sitegen's own files are. Many of them are rightly the same from one release to the next.
GENERATED = ("data/", "benchmarks/", "reports/", "models/", "suites/", "assets/", INPUTS)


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
    pattern = SHOWING[what]
    if release.rules >= 3:
        pattern += f"|{IDS_AMONG_FAILURES}"
    if _is_file_per_item(release, id):
        pattern += r"|data/ID/config\.json"
    return list(filter(re.compile(pattern.replace("ID", re.escape(id))).fullmatch, release.files))


def named(release: Release, given: str, benchmark_id: str | None) -> list[str]:
    """The files that one entry under `withdraw` names: a file or a folder, as the release or the site addresses it."""
    if given in release.files and given not in SHOWING:
        return [given]
    name = given.strip("/").removeprefix(f"{RELEASES}/")
    found = [
        address
        for address in release.files
        if name in (address, release.manifest.place(address))
        or address.startswith(f"{name}/")
        or (f"{release.name}/{address}/".startswith(f"{name}/") and "/" in name)
    ]
    return found + (showing(release, benchmark_id, given) if benchmark_id and given in SHOWING else [])


def pictures_of(addresses: Iterable[str]) -> set[str]:
    """Where a picture that was drawn from one of these files would be: beside a chart's SVG, or beside a page."""
    pictures = set()
    for address in addresses:
        if address.endswith(".svg"):
            pictures |= {address.removesuffix("svg") + kind for kind in ("png", "pdf")}
        elif address.endswith("index.html"):
            pictures.add(f"{address.removesuffix('index.html')}card.png")
    return pictures


def taken_down(release: Release, fix: Correction) -> list[str]:
    """A picture goes with what it was drawn from, and what the pages were made from goes with any of them."""
    found = {address for given in fix.withdraw for address in named(release, given, fix.benchmark)}
    found |= pictures_of(found) & release.files.keys()
    worded = INPUTS in release.files and any(address.endswith((".html", ".pdf", ".json")) for address in found)
    return sorted(found | {INPUTS} if worded else found)


def withdraw(releases: list[Release], fixes: list[Correction]) -> dict[str, Withdrawal]:
    """Marks the releases. A shared file has one address, so it goes from every release that holds it."""
    by_name = {release.name: release for release in releases}
    places: dict[str, Withdrawal] = {}
    for fix in sorted(fixes, key=lambda fix: fix.date):
        release = by_name.get(fix.release)
        if release:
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


def _entry(release: Release, id: str, what: list[str]) -> str:
    entry = f"{{date: DAY, release: '{release.name}', benchmark: {id}, withdraw: [{', '.join(what)}], reason: WHY}}"
    return f"To take them down, add this under 'corrections:' in {RESULTS}/{corrections.FILE}: - {entry}"


def _still_shown(release: Release, id: str, what: list[str]) -> list[str]:
    return sorted({address for each in what for address in showing(release, id, each)} - release.withdrawn)


def _withheld(board: Holding) -> list[str]:
    return list(dict.fromkeys([*board.withhold, *(["clusters"] if board.hide_ids else [])]))


def _weights_from_rates(release: Release, id: str) -> Iterator[Problem]:
    """Before rules 3, a board that withheld its weights still published how often each label was given."""
    if release.boards[id].method == "severity" and release.holds(f"data/{id}/estimates.csv"):
        cause = (
            f"The release {release.name} gives each label's rate, from which the withheld weights can be worked out."
        )
        yield Problem("still public", cause, _entry(release, id, ["weights"]), f"{RESULTS}/{id}", stop=True)


def still_public(releases: list[Release], id: str, now: Holding) -> Iterator[Problem]:
    """A stop for each release that shows what a benchmark now withholds."""
    for release in releases:
        if id not in release.boards:
            continue
        hidden = set(_withheld(release.board(id)))
        if release.rules < 3 and "weights" in hidden and "weights" in now.withhold and "labels" not in hidden:
            yield from _weights_from_rates(release, id)
        if "labels" in hidden:
            hidden.add("weights")
        if hidden & {"rows", "weights"}:
            hidden |= {"rows", "clusters"}
        newly = [what for what in _withheld(now) if what not in hidden]
        if _still_shown(release, id, newly):
            cause = f"The {' and '.join(newly)} are withheld now, but the release {release.name} still shows them."
            yield Problem("still public", cause, _entry(release, id, newly), f"{RESULTS}/{id}", stop=True)


def warnings(releases: list[Release], fixes: list[Correction], leaked: Mapping[str, str | None]) -> Iterator[Problem]:
    """Of a withdrawal by hand that may have missed a file. Each lasts for as long as its files are public."""
    for release in releases:
        for address, digest in release.files.items() if leaked else ():
            if repeats(leaked, address, digest) and address not in release.withdrawn:
                cause = "This file is the same as one that was withdrawn."
                fix = "Run 'sitegen withdraw TEXT --reason WHY', which finds every copy."
                shown = f"{RELEASES}/{release.manifest.place(address)}"
                yield Problem("copy of a withdrawn file", cause, fix, shown, warning=True)
        by_hand = [fix for fix in fixes if fix.release == release.name and not fix.searched]
        matches = [JUDGMENTS.fullmatch(address) for fix in by_hand for address in taken_down(release, fix)]
        for id in sorted({match[1] for match in matches if match}):
            files = _still_shown(release, id, ["rows"])
            if files:
                cause = (
                    f"The judgments were withdrawn, but the release {release.name} shows their ids in {listed(files)}."
                )
                yield Problem("still public", cause, _entry(release, id, ["rows"]), f"{RESULTS}/{id}", warning=True)
