"""Gives each correction the change that it explains, and finds the changes that none does."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from sitegen.config.corrections import Correction
from sitegen.config.models import Models
from sitegen.record import changes, withdrawals
from sitegen.record.changes import Baseline
from sitegen.record.snapshot import Snapshot
from sitegen.record.store import Release


@dataclass(frozen=True)
class Amendment:
    """A correction with its effect. `successor` is the next release; None stands for today's site."""

    correction: Correction
    release: Release
    successor: Release | None
    # As Baseline gives them. None for a withdrawal, and where a table that they would be read from was withdrawn.
    moved: pd.DataFrame | None
    files: list[str]
    anchor: str
    # By their ids of today, the models whose figures it explains.
    models: tuple[str, ...] = ()
    # It records no values, and neither does another entry that covers the same change.
    joint: bool = False
    # The old values that it records are not those that stood.
    stale: bool = False

    @property
    def is_withdrawal(self) -> bool:
        return bool(self.correction.withdraw) and not self.models

    def takes_from(self, benchmark_id: str) -> bool:
        folders = tuple(f"{top}/{benchmark_id}/" for top in ("data", "benchmarks", "reports"))
        return any(address.startswith(folders) for address in self.files)


@dataclass(frozen=True)
class Unexplained:
    """`rows` is None where the released table was withdrawn, so that only a model's absence can be told."""

    models: list[str]
    rows: pd.DataFrame | None


class _Span:
    """One benchmark, from a release to whatever follows it."""

    def __init__(self, release: Release, after: Snapshot, id: str, now: Snapshot, registry: Models) -> None:
        resolve, old = registry.resolve, release.table(id, "estimates")
        self.registry, self.rules, self.new = registry, after.rules, after.table(id, "estimates")
        present = set(map(resolve, after.boards[id].models)) if id in after.boards else set()
        self.gone = set(map(resolve, release.boards[id].models)) - present
        self.baseline = None
        if old is not None and (self.new is not None or id not in after.boards):
            if any(id in side.boards and "labels" in side.board(id).withhold for side in (after, now)):
                old = old[old["label"] == ""]
            reported = release.boards[id].method == "reported"
            self.baseline = Baseline(old, None if reported else release.rules, resolve)

    def recorded(self, entry: Amendment) -> Amendment:
        rows = changes.recorded(entry.correction.changes or "", self.registry.resolve)
        if self.baseline and not self.baseline.follows(rows):
            return replace(entry, stale=True)
        if self.baseline:
            self.baseline.apply(rows, entry.correction.rules)
        self.gone -= set(rows["model"]) if not self.baseline else set()
        return replace(entry, moved=rows, models=tuple(rows["model"].unique()))

    def rest(self) -> Unexplained:
        if not self.baseline:
            return Unexplained(sorted(self.gone), None)
        rows = self.baseline.against(self.new, self.rules)
        return Unexplained(list(rows["model"].unique()), rows)

    def has_retired(self, model: str) -> bool:
        return model in self.gone and bool(self.registry.get(model).retired)


def _only(rows: pd.DataFrame | None, models: list[str]) -> pd.DataFrame | None:
    return None if rows is None else rows[rows["model"].isin(models)]


def _settle(span: _Span, entries: list[Amendment]) -> tuple[list[Amendment], Unexplained]:
    """An entry with values explains those alone. One without explains whatever is left of its models' changes."""
    done = [span.recorded(entry) for entry in entries if entry.correction.changes]
    rest, resolve = span.rest(), span.registry.resolve
    needing = [model for model in rest.models if not span.has_retired(model)]

    def claim(fix: Correction, among: list[str]) -> list[str]:
        named = list(dict.fromkeys(map(resolve, fix.models)))
        return [model for model in named if rest.rows is None or model in among] if named else among

    by_hand = [entry for entry in entries if not entry.correction.changes]
    claims = {
        entry.anchor: claim(entry.correction, rest.models if entry.correction.models else needing)
        for entry in by_hand
        if not entry.correction.withdraw
    }
    needing = [model for model in needing if not any(model in own for own in claims.values())]
    for entry in by_hand:
        # sitegen 1 let a withdrawal explain figures. Where a release was frozen on that ground, it still does.
        if entry.correction.withdraw and entry.successor:
            claims[entry.anchor] = [model for model in claim(entry.correction, needing) if model in needing]
    for entry in by_hand:
        own = claims.get(entry.anchor, [])
        joint = any({*own} & {*other} for anchor, other in claims.items() if anchor != entry.anchor)
        rows = _only(rest.rows, own) if own or not entry.correction.withdraw else None
        done.append(replace(entry, moved=rows, models=tuple(own), joint=joint))
    return done, Unexplained(needing, _only(rest.rows, needing))


def _entries(releases: list[Release], fixes: list[Correction]) -> Iterator[Amendment]:
    following = {one.name: (one, after) for one, after in zip(releases, [*releases[1:], None], strict=True)}
    for at, fix in enumerate(fixes):
        release, successor = following[fix.release]
        anchor = f"correction-{fix.date}-{1 + sum(other.date == fix.date for other in fixes[:at])}"
        yield Amendment(fix, release, successor, None, withdrawals.taken_down(release, fix), anchor)


def settle(
    releases: list[Release], now: Snapshot, fixes: list[Correction], registry: Models
) -> tuple[list[Amendment], dict[str, Unexplained]]:
    """The amendments in the order of `fixes`, and per benchmark what has changed since the last release without one."""
    entries, unexplained, latest = {entry.anchor: entry for entry in _entries(releases, fixes)}, {}, releases[-1]
    for release, after in zip(releases, [*releases[1:], now], strict=True):
        for id in sorted(release.boards):
            own = [e for e in entries.values() if e.release is release and e.correction.benchmark == id]
            table = f"data/{id}/estimates.csv"
            if own or (release is latest and release.files.get(table) != now.files.get(table)):
                done, rest = _settle(_Span(release, after, id, now, registry), own)
                entries |= {entry.anchor: entry for entry in done}
                if release is latest and rest.models:
                    unexplained[id] = rest
    return list(entries.values()), unexplained
