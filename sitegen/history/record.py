"""The public record: releases, corrections, and what has changed since the last release."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from sitegen.config import corrections
from sitegen.config.corrections import Correction
from sitegen.config.publication import RESULTS, Publication
from sitegen.errors import Problem, Problems, suggest
from sitegen.history import changes, conflicts, manifest, resolved, store
from sitegen.history.manifest import RELEASES, Withdrawal
from sitegen.history.result import Result
from sitegen.history.store import Release
from sitegen.inference import csvfile

UNCORRECTED = "needs a correction"


@dataclass(frozen=True)
class Amendment:
    """A correction with its computed effect. `successor` holds the new values; None stands for the current tables."""

    correction: Correction
    release: Release
    successor: Release | None
    # As changes.moved gives them. None when there is nothing to compare, as after a withdrawal of the table.
    moved: pd.DataFrame | None
    files: list[str]
    anchor: str

    def touches(self, benchmark_id: str, model: str | None) -> bool:
        fix = self.correction
        if fix.benchmark != benchmark_id:
            folders = (f"data/{benchmark_id}/", f"benchmarks/{benchmark_id}/")
            return model is None and any(address.startswith(folders) for address in self.files)
        if model is None or fix.models:
            return model is None or model in fix.models
        return self.moved is None or self.moved.empty or model in set(self.moved["model"])


@dataclass(frozen=True)
class History:
    """Releases and amendments are oldest first."""

    releases: list[Release] = field(default_factory=list)
    amendments: list[Amendment] = field(default_factory=list)
    # The benchmarks whose estimates and ranks are those of the latest release.
    unchanged: frozenset[str] = frozenset()
    # Per benchmark, the models that have changed since the latest release with no correction to say why.
    uncorrected: dict[str, list[str]] = field(default_factory=dict)
    # By address in the site.
    withdrawn: dict[str, Withdrawal] = field(default_factory=dict)

    def citable(self, benchmark_id: str) -> Release | None:
        return self.releases[-1] if benchmark_id in self.unchanged else None

    def corrections_for(self, benchmark_id: str, model: str | None = None) -> list[Correction]:
        return [each.correction for each in self.amendments if each.touches(benchmark_id, model)]


def _named(release: Release, given: str) -> list[str]:
    """The files that one entry under `withdraw` names: a file or a folder, as the release or the site addresses it."""
    name = given.strip("/").removeprefix(f"{RELEASES}/")
    return [
        address
        for address in release.manifest.files
        if name in (address, release.manifest.place(address))
        or address.startswith(f"{name}/")
        or (f"{release.name}/{address}/".startswith(f"{name}/") and "/" in name)
    ]


def _taken_down(release: Release, fix: Correction) -> list[str]:
    return sorted({address for given in fix.withdraw for address in _named(release, given)})


def withdraw(releases: list[Release], fixes: list[Correction]) -> dict[str, Withdrawal]:
    """Marks the releases. A shared file has one address, so it goes from every release that holds it."""
    by_name, places = {release.name: release for release in releases}, dict[str, Withdrawal]()
    for fix in sorted(fixes, key=lambda fix: fix.date):
        if release := by_name.get(fix.release):
            for address in _taken_down(release, fix):
                record = Withdrawal(sha256=release.manifest.files[address], date=fix.date)
                places.setdefault(release.manifest.place(address), record)
    for release in releases if places else ():
        release.withdrawn.update(a for a in release.manifest.files if release.manifest.place(a) in places)
    return {f"{RELEASES}/{place}": record for place, record in sorted(places.items())}


def _faults(fix: Correction, releases: list[Release], publication: Publication) -> Iterator[tuple[str, str, str]]:
    """The key, cause and fix of each way in which a correction names what was never released."""
    release = next((each for each in releases if each.name == fix.release), None)
    if not release:
        advice = suggest(fix.release, [each.name for each in releases]) or "Remove it: nothing has been released."
        yield "release", f"There is no release {fix.release!r}.", advice
        return
    if fix.date < release.date:
        yield "date", f"The correction is dated before its release, of {release.date}.", "Correct the date."
    boards, resolve = release.manifest.benchmarks, publication.models.resolve
    if fix.benchmark and fix.benchmark not in boards:
        yield "benchmark", f"The release has no benchmark {fix.benchmark!r}.", suggest(fix.benchmark, boards)
    elif fix.benchmark:
        known = [resolve(model) for model in boards[fix.benchmark].models]
        for model in sorted({resolve(model) for model in fix.models} - set(known)):
            yield "models", f"The released benchmark has no model {model!r}.", suggest(model, known)
    for given in fix.withdraw:
        if not _named(release, given):
            yield "withdraw", f"The release has no file {given!r} to withdraw.", suggest(given, release.manifest.files)


def _copies(releases: list[Release], withdrawn: dict[str, Withdrawal]) -> Iterator[Problem]:
    leaked = {record.sha256 for record in withdrawn.values()}
    for release in releases if leaked else ():
        for address, digest in release.manifest.files.items():
            if digest in leaked and address not in release.withdrawn:
                cause, shown = "This file is the same as one that was withdrawn.", release.manifest.place(address)
                fix = f"Withdraw it too, in a correction of the release {release.name}."
                yield Problem("copy of a withdrawn file", cause, fix, f"{RELEASES}/{shown}", warning=True)


def _still_public(latest: Release, results: Mapping[str, Result]) -> Iterator[Problem]:
    """Said until the next release, which is the first to withhold it."""
    for id, result in results.items():
        if result.config.withhold and (data := latest.read(address := f"data/{id}/{resolved.FILE}")):
            before = manifest.parse(resolved.Resolved, data, address).benchmark.get("withhold", ())
            if newly := " and ".join(name for name in result.config.withhold if name not in before):
                cause = f"The {newly} are withheld now, but the release {latest.name} and any before it show them."
                fix = f"A release never changes. To take its files down, 'withdraw' them in {corrections.FILE}."
                yield Problem("still public", cause, fix, f"{RESULTS}/{id}", warning=True)


def _is_unchanged(release: Release, result: Result) -> bool:
    board = release.manifest.benchmarks.get(result.id)
    return (board is not None and board.version == result.config.version) and all(
        (address := f"data/{result.id}/{name}.csv") not in release.withdrawn
        and release.manifest.files.get(address) == manifest.digest(csvfile.write(result.tables[name]))
        for name in ("estimates", "ranks")
    )


def _amendment(
    fix: Correction, anchor: str, releases: list[Release], publication: Publication, results: Mapping[str, Result]
) -> Amendment:
    at = [release.name for release in releases].index(fix.release)
    release, successor, rows = releases[at], next(iter(releases[at + 1 :]), None), None
    if fix.benchmark and (old := release.table(fix.benchmark, "estimates")) is not None:
        now = results.get(fix.benchmark)
        new = successor.table(fix.benchmark, "estimates") if successor else now.tables["estimates"] if now else None
        if new is not None or not successor or fix.benchmark not in successor.manifest.benchmarks:
            rows = changes.moved(old, new, publication.models.resolve)
            rows = rows[rows["model"].isin(fix.models)] if fix.models else rows
            rows = rows[rows["label"] == ""] if now and "labels" in now.config.withhold else rows
    return Amendment(fix, release, successor, rows, _taken_down(release, fix), anchor)


def changed_models(release: Release, benchmark_id: str, now: Result | None, publication: Publication) -> list[str]:
    """Those of a release whose estimates have changed or gone, by their ids of today."""
    resolve, new = publication.models.resolve, now.tables["estimates"] if now else None
    present = set() if new is None else set(new["model"])
    found = {resolve(model) for model in release.manifest.benchmarks[benchmark_id].models} - present
    if (old := release.table(benchmark_id, "estimates")) is not None:
        found |= set(changes.moved(old, new, resolve)["model"])
    return sorted(found)


def stub(release: str, benchmark_id: str, models: list[str], date: str = "YYYY-MM-DD") -> str:
    """An entry for corrections.yml. Its reason is blank, so that it is refused until somebody writes one."""
    names = json.dumps(models, ensure_ascii=False)
    lines = [f"- date: {date}", f'  release: "{release}"', f"  benchmark: {benchmark_id}", f"  models: {names}"]
    return "\n".join(f"  {line}" for line in [*lines, '  reason: ""  # what was wrong, and how it was found'])


def _uncorrected(
    latest: Release, skip: frozenset[str], publication: Publication, results: Mapping[str, Result]
) -> Iterator[tuple[str, list[str]]]:
    for name in sorted(latest.manifest.benchmarks.keys() - skip):
        models = changed_models(latest, name, results.get(name), publication)
        if models := [m for m in models if not any(f.covers(latest.name, name, m) for f in publication.corrections)]:
            yield name, models


def _warning(latest: Release, benchmark_id: str, models: list[str]) -> Problem:
    named = ", ".join(models[:5]) + (f" and {len(models) - 5} more" if len(models) > 5 else "")
    cause = f"Since the release {latest.name}, the figures of {named} have changed or gone, and no correction says why."
    fix = f"See what moved with 'sitegen diff', and add the entry that it prints to {RESULTS}/{corrections.FILE}."
    return Problem(UNCORRECTED, cause, fix, f"{RESULTS}/{benchmark_id}", warning=True)


def load(publication: Publication, results: Mapping[str, Result], problems: Problems) -> History:
    """A damaged record is reported in `problems`, and nothing is read from it."""
    problems.add(*conflicts.warnings(publication, {model for each in results.values() for model in each.models}))
    before = len(problems.errors)
    releases = store.releases(publication.root, problems)
    withdrawn = withdraw(releases, publication.corrections)
    problems.add(*store.damage(releases), *_copies(releases, withdrawn))
    for at, fix in enumerate(publication.corrections):
        for key, cause, advice in _faults(fix, releases, publication):
            place = ("corrections", at, key)
            problems.add(publication.problem(corrections.FILE, place, "bad correction", cause, advice))
    if not releases or len(problems.errors) > before:
        return History()
    public = {name: result for name, result in results.items() if not result.config.draft}
    # A benchmark that could not be scored has its own errors, and has not disappeared.
    failed = {name for name, config in publication.benchmarks.items() if name not in results and not config.draft}
    unchanged = frozenset(name for name, result in public.items() if _is_unchanged(releases[-1], result))
    uncorrected = dict(_uncorrected(releases[-1], unchanged | failed, publication, public))
    problems.add(*(_warning(releases[-1], name, models) for name, models in uncorrected.items()))
    problems.add(*_still_public(releases[-1], public))
    amendments: list[Amendment] = []
    for fix in sorted(publication.corrections, key=lambda fix: fix.date):
        number = 1 + sum(other.correction.date == fix.date for other in amendments)
        amendments.append(_amendment(fix, f"correction-{fix.date}-{number}", releases, publication, public))
    return History(releases, amendments, unchanged, uncorrected, withdrawn)


def files(publication: Publication, history: History) -> dict[str, Path]:
    """The frozen files that a site carries, by address."""
    places = {
        release.manifest.place(address)
        for release in history.releases
        for address in (manifest.FILE, *release.manifest.files)
        if address not in release.withdrawn
    }
    return {f"{RELEASES}/{place}": publication.root / RELEASES / place for place in sorted(places)}
