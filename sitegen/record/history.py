"""The public record: releases, corrections, and what has changed since the last release.

It follows from what a site ships, so that a verifier can derive it again.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pydantic import Field

from sitegen.config import corrections
from sitegen.config.corrections import Correction
from sitegen.config.models import Models
from sitegen.config.publication import RESULTS, Publication
from sitegen.errors import InputError, Problem, Problems, suggest
from sitegen.record import amendments, manifest, reused_names, snapshot, store, withdrawals
from sitegen.record import events as story
from sitegen.record.amendments import Amendment, Unexplained
from sitegen.record.events import Event
from sitegen.record.manifest import RELEASES, Frozen, Stored, Withdrawal
from sitegen.record.snapshot import Snapshot
from sitegen.record.store import Release

UNCORRECTED = "needs a correction"
OPEN_ENDED = "open-ended correction"
# The warnings that `diff`, `correct` and `release` put in their own words.
AWAITING_CORRECTION = (UNCORRECTED, OPEN_ENDED)


class Remark(Stored):
    """A correction or a withdrawal, as a benchmark's pages note it. `anchor` is its place on corrections/."""

    date: str
    release: str
    reason: str
    anchor: str
    models: list[str]


class Dated(Stored):
    """A release, without its notes."""

    name: str
    date: str


class Standing(Stored):
    """All that one benchmark's pages take from the record."""

    citable: Frozen | None = None
    releases: list[Frozen] = Field(default=[])
    """Those that show its page, newest first."""
    corrections: list[Remark] = Field(default=[])
    withdrawals: list[Remark] = Field(default=[])
    unexplained: list[str] = Field(default=[])
    """The models whose released figures have changed, with no reason given."""
    moved_requirements: list[str] = Field(default=[])
    """The released requirements that have been changed or dropped, with no reason given."""
    first_released: dict[str, Dated] = Field(default={})
    """For each model that a release has shown on this board, the first such release."""
    unchanged_since: Dated | None = None
    """The earliest release from which every one has said of this board what this edition does."""

    def corrected(self, model: str) -> list[Remark]:
        return [remark for remark in self.corrections if model in remark.models]


@dataclass(frozen=True)
class History:
    """Releases and amendments are oldest first. `now` is today's site."""

    now: Snapshot = field(default_factory=lambda: Snapshot(0, {}, {}, str.encode))
    registry: Models = field(default_factory=lambda: Models({}))
    releases: list[Release] = field(default_factory=list)
    amendments: list[Amendment] = field(default_factory=list)
    # Per benchmark, what has changed since the latest release with no correction to say why.
    unexplained: dict[str, Unexplained] = field(default_factory=dict)
    # By address in the site.
    withdrawn: dict[str, Withdrawal] = field(default_factory=dict)

    @property
    def uncorrected(self) -> dict[str, list[str]]:
        return {id: rest.models for id, rest in self.unexplained.items()}

    @cached_property
    def unchanged(self) -> frozenset[str]:
        """The benchmarks of which the latest release says what today's site does."""
        if not self.releases:
            return frozenset()
        latest = self.releases[-1]
        amended = {each.correction.benchmark for each in self.amendments if each.release is latest}
        return frozenset(id for id in self.now.boards.keys() - amended if snapshot.says_the_same(latest, self.now, id))

    @cached_property
    def leaked(self) -> dict[str, str | None]:
        return withdrawals.leaks(self.releases, [each.correction for each in self.amendments])

    @property
    def open_ended(self) -> list[Amendment]:
        """The entries that explain changes but record no values, and that no release has closed."""
        return [each for each in self.amendments if each.covers_unrecorded_changes and not each.successor]

    def citable(self, benchmark_id: str) -> Release | None:
        return self.releases[-1] if benchmark_id in self.unchanged else None

    def about(self, benchmark_id: str) -> Standing:
        def remark(each: Amendment) -> Remark:
            fix = each.correction
            return Remark(
                date=fix.date,
                release=fix.release,
                reason=fix.reason,
                anchor=each.anchor,
                models=each.models_in(benchmark_id),
            )

        citable = self.citable(benchmark_id)
        unexplained = self.unexplained.get(benchmark_id)
        return Standing(
            citable=citable.frozen if citable else None,
            releases=self.versions(f"benchmarks/{benchmark_id}/"),
            corrections=[remark(each) for each in self.amendments if each.corrects(benchmark_id)],
            withdrawals=[remark(e) for e in self.amendments if e.is_withdrawal and e.takes_from(benchmark_id)],
            unexplained=unexplained.models if unexplained else [],
            moved_requirements=list(unexplained.requirements) if unexplained else [],
            first_released=self._first_released(benchmark_id),
            unchanged_since=self._unchanged_since(benchmark_id),
        )

    def _first_released(self, benchmark_id: str) -> dict[str, Dated]:
        first: dict[str, Dated] = {}
        for release in self.releases:
            if benchmark_id in release.boards:
                for model in release.boards[benchmark_id].models:
                    first.setdefault(self.registry.resolve(model), Dated(name=release.name, date=release.date))
        return first

    def _unchanged_since(self, benchmark_id: str) -> Dated | None:
        if benchmark_id not in self.unchanged:
            return None
        amended = {each.release.name for each in self.amendments if each.correction.benchmark == benchmark_id}
        earliest = self.releases[-1]
        for release in reversed(self.releases[:-1]):
            if release.name in amended or not snapshot.says_the_same(release, self.now, benchmark_id):
                break
            earliest = release
        return Dated(name=earliest.name, date=earliest.date)

    def versions(self, address: str) -> list[Frozen]:
        """The releases that hold the page at an address, newest first."""
        return [release.frozen for release in reversed(self.releases) if release.served(address)]

    def story(self, release: Release) -> list[Event]:
        """What changed since the release before it."""
        at = [each.name for each in self.releases].index(release.name)
        return list(story.between(self.releases[at - 1] if at else None, release, self.registry))

    def outdating(self, release: Release) -> list[Event]:
        """How what a release discloses differs from the last word on each benchmark. A renewed date changes nothing."""
        newest_first = [self.now, *reversed(self.releases)]
        last = {id: next(side for side in newest_first if id in side.boards) for id in release.boards}
        events = (event for id, side in last.items() for event in story.disclosures(release, side, id))
        return [event for event in events if event.key[2:] != ("declared",)]


def _faults(fix: Correction, releases: list[Release], registry: Models) -> Iterator[tuple[str, str, str]]:
    """The key, cause and fix of each way in which a correction names what was never released."""
    release = next((each for each in releases if each.name == fix.release), None)
    if not release:
        advice = suggest(fix.release, [each.name for each in releases]) or "Remove it: nothing has been released."
        yield "release", f"There is no release {fix.release!r}.", advice
        return
    if fix.date < release.date:
        yield "date", f"The correction is dated before its release, of {release.date}.", "Correct the date."
    if fix.benchmark and fix.benchmark not in release.boards:
        yield "benchmark", f"The release has no benchmark {fix.benchmark!r}.", suggest(fix.benchmark, release.boards)
        return
    if fix.benchmark:
        known = [registry.resolve(model) for model in release.boards[fix.benchmark].models]
        for model in sorted({registry.resolve(model) for model in fix.models} - set(known)):
            yield "models", f"The released benchmark has no model {model!r}.", suggest(model, known)
    for given in fix.withdraw:
        if withdrawals.named(release, given, fix.benchmark):
            continue
        if given in withdrawals.SHOWING and not fix.benchmark:
            yield "withdraw", f"The entry does not say whose {given} to withdraw.", "Add 'benchmark:' with its id."
        elif given == manifest.FILE:
            yield "withdraw", "A release cannot do without its manifest.", "Run 'sitegen withdraw TEXT --reason WHY'."
        elif not release.manifest.redacted_from:
            yield "withdraw", f"The release has no file {given!r} to withdraw.", suggest(given, release.files)


def derive(releases: list[Release], now: Snapshot, fixes: list[Correction], registry: Models) -> History:
    """Raises Misfit for a correction that does not fit the releases."""
    faults = [(at, *fault) for at, fix in enumerate(fixes) for fault in _faults(fix, releases, registry)]
    withdrawn = withdrawals.withdraw(releases, fixes)
    settled: list[Amendment] = []
    unexplained: dict[str, Unexplained] = {}
    if releases and not faults:
        settled, unexplained = amendments.settle(releases, now, fixes, registry)
    cause = "Its old values are not those of the release, or of the correction before it."
    advice = "Restore the entries from version control, or remove this one and run 'sitegen correct' again."
    faults += [(at, "changes", cause, advice) for at, each in enumerate(settled) if each.stale]
    if faults:
        raise Misfit(faults)
    return History(now, registry, releases, sorted(settled, key=lambda e: e.correction.date), unexplained, withdrawn)


class Misfit(InputError):
    """`faults` holds the entry's position, its key, the cause and the fix."""

    def __init__(self, faults: list[tuple[int, str, str, str]]) -> None:
        super().__init__(*(Problem("bad correction", cause, fix) for *_, cause, fix in faults))
        self.faults = faults


def _warning(latest: Release, benchmark_id: str, rest: Unexplained) -> Problem:
    cause = f"Since the release {latest.name}, {rest.subject} changed or went, and no correction says why."
    fix = "See what moved with 'sitegen diff', and explain it with 'sitegen correct --reason TEXT'."
    return Problem(UNCORRECTED, cause, fix, f"{RESULTS}/{benchmark_id}", warning=True)


def _open_ended(publication: Publication, history: History) -> Iterator[Problem]:
    for entry in history.open_ended:
        at = ("corrections", publication.corrections.index(entry.correction))
        cause = (
            f"The entry of {entry.correction.date} records no values, so the site cannot say that its reason explains "
            f"the changes to {', '.join(entry.models)} in {entry.correction.benchmark}. 'release' refuses it."
        )
        fix = "Run 'sitegen correct --reason TEXT' once per cause."
        yield publication.problem(corrections.FILE, at, OPEN_ENDED, cause, fix, warning=True)


def load(publication: Publication, now: Snapshot, problems: Problems) -> History:
    """A damaged record is reported in `problems`, and nothing is read from it."""
    before = len(problems.errors)
    nothing = History(now, publication.models)
    releases = store.releases(publication.root, problems)
    withdrawals.withdraw(releases, publication.corrections)
    problems.add(*store.damage(publication.root, releases))
    if len(problems.errors) > before:
        return nothing
    try:
        history = derive(releases, now, publication.corrections, publication.models)
    except Misfit as misfit:
        for at, key, cause, fix in misfit.faults:
            problems.add(publication.problem(corrections.FILE, ("corrections", at, key), "bad correction", cause, fix))
        return nothing
    problems.add(*(_warning(releases[-1], id, rest) for id, rest in history.unexplained.items()))
    problems.add(*_open_ended(publication, history), *reused_names.taken(releases, now, publication.models))
    problems.add(*withdrawals.warnings(releases, publication.corrections, history.leaked))
    return history


def public_releases(root: Path) -> tuple[list[Release], dict[str, Withdrawal]]:
    """A publication's releases and what was withdrawn from them, without its results. Raises InputError."""
    problems = Problems()
    releases = store.releases(root, problems)
    withdrawn = withdrawals.withdraw(releases, corrections.load(root / RESULTS))
    problems.add(*store.damage(root, releases))
    problems.stop_on_errors()
    return releases, withdrawn


def files(publication: Publication, history: History) -> dict[str, Path]:
    """The frozen files that a site carries, by address."""
    places = {
        release.manifest.place(address)
        for release in history.releases
        for address in (manifest.FILE, *release.files)
        if address not in release.withdrawn
    }
    return {f"{RELEASES}/{place}": publication.root / RELEASES / place for place in sorted(places)}
