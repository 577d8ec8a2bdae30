"""What happened between two snapshots, as data. Pages and `sitegen diff` each put it into their own words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from sitegen.config.models import Models
from sitegen.record import changes, conclusions, shipped_config
from sitegen.record.disclosures import Declared
from sitegen.record.snapshot import Snapshot

Kind = (
    Literal["benchmark added", "wave added", "benchmark removed"]
    | Literal["models added", "models removed", "models retired", "model renamed", "self-reported"]
    | Literal["judges", "disclosure", "method", "setting", "series", "requirement", "new data", "less data"]
    | Literal["replies", "runs", "description", "rules", "audit removed", "findings"]
)
# The keys of config.json that other events tell better.
TOLD_ELSEWHERE = ("judges", "simulators", "run", "runs", "requirements")


@dataclass(frozen=True)
class Event:
    """`models` are ids of today. `key` names the setting, whose values were `old` and are `new`.

    For "rules", `old` and `new` are the versions, `models` those whose rank or range of ranks moved, and `intervals`
    says whether any interval did. For "new data" they count the changed source files, and all of them.
    """

    kind: Kind
    benchmark: str
    models: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    old: Any = None
    new: Any = None
    intervals: bool = False


def _differences(old: Any, new: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in dict.fromkeys([*old, *new]):
            yield from _differences(old.get(key), new.get(key), (*path, key))
    elif old != new:
        yield path, old, new


def _kind_of_setting(key: str) -> Kind:
    special: dict[str, Kind] = {
        "withhold": "disclosure",
        "series": "series",
        "accept": "description",
        "data_by": "description",
    }
    return special.get(key, "setting" if key in shipped_config.IDENTITY else "method")


def _requirements(before: Snapshot, after: Snapshot, id: str) -> Iterator[Event]:
    """`old` is None for one that is new, and `new` for one that was dropped."""
    old = before.requirements(id)
    new = after.requirements(id)
    if old is None or new is None:
        return
    for name in dict.fromkeys([*old, *new]):
        if old.get(name) != new.get(name):
            yield Event("requirement", id, key=(name,), old=old.get(name), new=new.get(name))


def _configuration(before: Snapshot, after: Snapshot, id: str) -> Iterator[Event]:
    old = before.config(id)
    new = after.config(id)
    if not old or not new:
        return
    # A setting that one side withholds cannot be compared.
    hidden = {name for side in (old, new) for name in side.benchmark.get("withhold", ())}
    was, now = (shipped_config.without(side.benchmark, hidden) for side in (old, new))
    for key, one, other in _differences(was, now, ()):
        # A later sitegen may ship a setting that an earlier one left out.
        is_upgrade = (old.sitegen, old.rules) != (new.sitegen, new.rules)
        newly_shipped = one is None and is_upgrade and (hidden or other in ([], {}))
        if key[0] not in TOLD_ELSEWHERE and not newly_shipped:
            yield Event(_kind_of_setting(key[0]), id, (), key, one, other)
    earlier, later = ({source.sha256 for source in side.sources} for side in (old, new))
    if later - earlier:
        yield Event("new data", id, old=len(later - earlier), new=len(later))
    if len(earlier) > len(later):
        yield Event("less data", id, old=len(earlier), new=len(later))


def _facts(facts: Declared, common: list[str]) -> dict[str, Any]:
    values = facts.model_dump(mode="json", include={"sponsors", "look_back_months", "fresh_for_months"})
    for role, systems in (("judges", facts.judges), ("simulators", facts.simulators)):
        values[role] = None if systems is None else [system.name for system in systems.values()]
    values["parties"] = {
        party.name: party.model_dump(mode="json", exclude={"name", "also"})
        for party in facts.parties
        # A bare sponsor is already among the sponsors.
        if party.roles != ["sponsor"] or party.declared
    }
    known = {**(facts.judges or {}), **(facts.simulators or {}), **facts.models}
    return values | {"developers": {key: known[key].developer for key in common}}


def disclosures(before: Snapshot, after: Snapshot, id: str) -> Iterator[Event]:
    old = before.disclosed(id)
    new = after.disclosed(id)
    if not old or not new:
        return
    earlier, later = ({*side.models, *(side.judges or ()), *(side.simulators or ())} for side in (old, new))
    common = sorted(earlier & later)
    for key, one, other in _differences(_facts(old, common), _facts(new, common), ()):
        yield Event("judges" if key == ("judges",) else "disclosure", id, (), key, one, other)


def standings(snapshot: Snapshot, id: str, registry: Models) -> dict[str, tuple[int | None, ...]]:
    """Each model's rank, and the best and worst that the evidence allows."""
    table = snapshot.table(id, "ranks")
    if table is None:
        return {}
    rows = table[changes.is_headline(table)][["model", "rank", "best", "worst"]].to_numpy(object)
    return {registry.resolve(model): tuple(None if pd.isna(n) else int(n) for n in rest) for model, *rest in rows}


def _rules(before: Snapshot, after: Snapshot, id: str, registry: Models) -> Iterator[Event]:
    if before.rules == after.rules or after.boards[id].method == "reported":
        return
    old, new = (side.table(id, "estimates") for side in (before, after))
    intervals = False
    ranks: list[str] = []
    if old is not None and new is not None:
        moved = changes.moved(old, new, registry.resolve)
        real = changes.Baseline(old, before.rules, registry.resolve).against(new, after.rules)
        was, now = (standings(side, id, registry) for side in (before, after))
        intervals = len(moved) > len(real)
        # Once a score has changed, or a model has come or gone, a rank's move cannot be laid to the rules.
        if was.keys() == now.keys() and not changes.is_headline(real).any():
            ranks = [model for model in now if was[model] != now[model]]
    yield Event("rules", id, tuple(ranks), old=before.rules, new=after.rules, intervals=intervals)


def _models(before: Snapshot, after: Snapshot, id: str, registry: Models) -> Iterator[Event]:
    old = before.boards[id]
    new = after.boards[id]
    was, now = ({registry.resolve(model): model for model in side.models} for side in (old, new))
    left = [model for model in was if model not in now]
    retired = [model for model in was if was[model] not in old.retired and now.get(model) in new.retired]
    groups: dict[Kind, list[str]] = {
        "models added": [model for model in now if model not in was],
        "models removed": [model for model in left if not registry.get(model).retired],
        "models retired": retired + [model for model in left if registry.get(model).retired],
        "self-reported": [m for m in now if now[m] in new.self_reported and was.get(m) not in old.self_reported],
    }
    yield from (Event(kind, id, tuple(models)) for kind, models in groups.items() if models)
    for model in (model for model in now if model in was):
        if was[model] != now[model]:
            yield Event("model renamed", id, (model,), old=was[model], new=now[model])
        elif old.models[was[model]] != new.models[now[model]]:
            yield Event("model renamed", id, (model,), old=old.models[was[model]], new=new.models[now[model]])


def _findings(before: Snapshot, after: Snapshot, id: str, registry: Models) -> Iterator[Event]:
    """New rules, a setting or the loss of an audit can change these while every score stays, and so uncorrected."""
    audit = f"data/{id}/calibrated.csv"
    if audit in before.files and audit not in after.files:
        yield Event("audit removed", id)
    found = conclusions.changed(before, after, id, conclusions.EVERY_KIND, registry)
    models = sorted({model for finding in found for model in finding.subject.models})
    if models:
        yield Event("findings", id, tuple(models))


def _added(before: Snapshot | None, after: Snapshot, id: str, registry: Models) -> Iterator[Event]:
    board = after.board(id)
    # The first wave may be given its series only when the second comes.
    earlier = [(after if key in after.boards else before).board(key) for key in before.boards] if before else []
    wave = board.series and any(other.series == board.series for other in earlier)
    yield Event("wave added" if wave else "benchmark added", id, tuple(map(registry.resolve, board.models)))
    if board.self_reported:
        yield Event("self-reported", id, tuple(map(registry.resolve, board.self_reported)))


def between(before: Snapshot | None, after: Snapshot, registry: Models) -> Iterator[Event]:
    for id, board in after.boards.items():
        if before is None or id not in before.boards:
            yield from _added(before, after, id, registry)
            continue
        yield from _models(before, after, id, registry)
        yield from _rules(before, after, id, registry)
        yield from _configuration(before, after, id)
        yield from _requirements(before, after, id)
        yield from disclosures(before, after, id)
        yield from _findings(before, after, id, registry)
        said = before.boards[id].says
        parts: tuple[Kind, ...] = ("replies", "runs", "description")
        yield from (Event(part, id) for part in parts if said and said.get(part) != board.says.get(part))
    if before:
        yield from (Event("benchmark removed", id) for id in before.boards if id not in after.boards)
