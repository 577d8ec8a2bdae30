"""Gives each correction the change that it explains, and finds the changes that none does."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import pandas as pd

from sitegen.config.corrections import ChangedRequirement, Correction, Terms
from sitegen.config.models import Models
from sitegen.errors import listed
from sitegen.record import changes, conclusions, withdrawals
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
    # The released conclusions that changed with it, in its own benchmark or in the next wave.
    findings: tuple[conclusions.Changed, ...] = ()

    @property
    def is_withdrawal(self) -> bool:
        return self.correction.takes_down and not self.models and not self.correction.requirements

    @property
    def covers_unrecorded_changes(self) -> bool:
        return not self.correction.changes and self.moved is not None and len(self.moved) > 0

    def takes_from(self, benchmark_id: str) -> bool:
        folders = tuple(f"{top}/{benchmark_id}/" for top in ("data", "benchmarks", "reports"))
        return any(address.startswith(folders) for address in self.files)

    def corrects(self, benchmark_id: str) -> bool:
        is_own = self.correction.benchmark == benchmark_id and not self.is_withdrawal
        return is_own or any(finding.benchmark == benchmark_id for finding in self.findings)

    def models_in(self, benchmark_id: str) -> list[str]:
        """Those of which it changes a figure or a conclusion in that benchmark."""
        own = self.models if self.correction.benchmark == benchmark_id else ()
        concerned = [each.subject.models for each in self.findings if each.benchmark == benchmark_id]
        return list(dict.fromkeys([*own, *(model for models in concerned for model in models)]))


@dataclass(frozen=True)
class Unexplained:
    """`rows` is None where the released table was withdrawn, so that only a model's absence can be told."""

    models: list[str]
    rows: pd.DataFrame | None
    requirements: dict[str, ChangedRequirement] = field(default_factory=dict)

    @property
    def subject(self) -> str:
        """For a message."""
        figures = [f"the figures of {listed(self.models, 5)}"] if self.models else []
        return " and ".join([*figures, *(f"the requirement {name!r}" for name in self.requirements)])


class _Span:
    """One benchmark, from a release to whatever follows it. Each recorded correction moves its baseline on."""

    def __init__(self, release: Release, after: Snapshot, id: str, now: Snapshot, registry: Models) -> None:
        self.registry = registry
        self.rules = after.rules
        self.new = after.table(id, "estimates")
        present = set(map(registry.resolve, after.boards[id].models)) if id in after.boards else set()
        self.gone = set(map(registry.resolve, release.boards[id].models)) - present
        withheld = {what for side in (after, now) if id in side.boards for what in side.board(id).withhold}
        self.withholds_figures = bool(withheld & {"labels", "weights"})
        self.required: dict[str, Terms | None] = dict(release.requirements(id) or {})
        self.required_after = after.requirements(id)
        self.baseline = None
        old = release.table(id, "estimates")
        if old is not None and (self.new is not None or id not in after.boards):
            is_reported = release.boards[id].method == "reported"
            self.baseline = Baseline(old, None if is_reported else release.rules, registry.resolve)

    def recorded(self, entry: Amendment) -> Amendment:
        for name, change in entry.correction.requirements.items():
            if self.required.get(name, change.old) != change.old:
                return replace(entry, stale=True)
            self.required[name] = change.new
        if not entry.correction.changes:
            return entry
        rows = changes.recorded(entry.correction.changes, self.registry.resolve)
        if not self.baseline:
            self.gone -= set(rows["model"])
        elif self.baseline.follows(rows):
            self.baseline.apply(rows, entry.correction.rules)
        else:
            return replace(entry, stale=True)
        return replace(entry, moved=rows, models=tuple(rows["model"].unique()))

    def _changed_requirements(self) -> dict[str, ChangedRequirement]:
        """The requirements of a benchmark that is gone go with its figures."""
        if self.required_after is None:
            return {}
        return {
            name: ChangedRequirement(old=old, new=self.required_after.get(name))
            for name, old in self.required.items()
            if old and old != self.required_after.get(name)
        }

    def rest(self) -> Unexplained:
        if not self.baseline:
            return Unexplained(sorted(self.gone), None, self._changed_requirements())
        rows = self.baseline.against(self.new, self.rules)
        if self.withholds_figures:
            # A figure that is no longer shown because it would give something away has not changed.
            rows = rows[changes.is_headline(rows) | ((rows["model_new"] != "") & (rows["label"] == ""))]
        return Unexplained(list(rows["model"].unique()), rows, self._changed_requirements())

    def has_retired(self, model: str) -> bool:
        return model in self.gone and bool(self.registry.get(model).retired)


def _only(rows: pd.DataFrame | None, models: list[str]) -> pd.DataFrame | None:
    return None if rows is None else rows[rows["model"].isin(models)]


def _settle(span: _Span, entries: list[Amendment]) -> tuple[list[Amendment], Unexplained]:
    """An entry with values explains those alone. One without explains whatever is left of its models' changes."""
    done = [span.recorded(entry) for entry in entries if entry.correction.is_recorded]
    rest = span.rest()
    needing = [model for model in rest.models if not span.has_retired(model)]

    def claim(fix: Correction, among: list[str]) -> list[str]:
        named = list(dict.fromkeys(map(span.registry.resolve, fix.models)))
        return [model for model in named if rest.rows is None or model in among] if named else among

    by_hand = [entry for entry in entries if not entry.correction.is_recorded]
    claims = {
        entry.anchor: claim(entry.correction, rest.models if entry.correction.models else needing)
        for entry in by_hand
        if not entry.correction.takes_down
    }
    needing = [model for model in needing if not any(model in own for own in claims.values())]
    for entry in by_hand:
        # sitegen 1 let a withdrawal explain figures. Where a release was frozen on that ground, it still does.
        if entry.correction.withdraw and entry.successor:
            claims[entry.anchor] = [model for model in claim(entry.correction, needing) if model in needing]
    for entry in by_hand:
        own = claims.get(entry.anchor, [])
        joint = any({*own} & {*other} for anchor, other in claims.items() if anchor != entry.anchor)
        rows = _only(rest.rows, own) if own or not entry.correction.takes_down else None
        done.append(replace(entry, moved=rows, models=tuple(own), joint=joint))
    return done, Unexplained(needing, _only(rest.rows, needing), rest.requirements)


def _with_findings(entries: list[Amendment], after: Snapshot, id: str, registry: Models) -> Iterator[Amendment]:
    """A test allows for how many are made, so correcting one model can change a conclusion about two others.

    Such a change is laid to a correction only if neither the rules, nor the models, nor another entry can be its cause.
    """
    explaining = [entry for entry in entries if entry.models or entry.correction.requirements]
    if not explaining:
        return
    release = explaining[0].release
    found = conclusions.following_from(release, after, id, registry)
    same_models = id in after.boards and release.boards[id].models.keys() == after.boards[id].models.keys()
    is_sole_cause = len(explaining) == 1 and same_models and release.rules == after.rules
    for entry in explaining:
        own = [
            finding
            for finding in found
            if is_sole_cause
            or set(finding.subject.models) & set(entry.models)
            or (finding.kind == "requirements" and finding.subject.about[0] in entry.correction.requirements)
        ]
        yield replace(entry, findings=tuple(own))


def _entries(releases: list[Release], fixes: list[Correction]) -> Iterator[Amendment]:
    following = {one.name: (one, after) for one, after in zip(releases, [*releases[1:], None], strict=True)}
    for at, fix in enumerate(fixes):
        release, successor = following[fix.release]
        anchor = f"correction-{fix.date}-{1 + sum(other.date == fix.date for other in fixes[:at])}"
        yield Amendment(fix, release, successor, None, withdrawals.taken_down(release, fix), anchor)


def _may_differ(release: Release, now: Snapshot, id: str) -> bool:
    table = f"data/{id}/estimates.csv"
    return release.files.get(table) != now.files.get(table) or release.requirements(id) != now.requirements(id)


def settle(
    releases: list[Release], now: Snapshot, fixes: list[Correction], registry: Models
) -> tuple[list[Amendment], dict[str, Unexplained]]:
    """The amendments in the order of `fixes`, and per benchmark what has changed since the last release without one."""
    entries = {entry.anchor: entry for entry in _entries(releases, fixes)}
    unexplained = {}
    for release, after in zip(releases, [*releases[1:], now], strict=True):
        is_latest = release is releases[-1]
        for id in sorted(release.boards):
            own = [entry for entry in entries.values() if entry.release is release and entry.correction.benchmark == id]
            if not own and not (is_latest and _may_differ(release, now, id)):
                continue
            done, rest = _settle(_Span(release, after, id, now, registry), own)
            entries |= {entry.anchor: entry for entry in (*done, *_with_findings(done, after, id, registry))}
            if is_latest and (rest.models or rest.requirements):
                unexplained[id] = rest
    return list(entries.values()), unexplained
