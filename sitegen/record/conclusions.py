"""The conclusions that differ between two snapshots: who is ahead, who changed since the last wave, who passes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sitegen.config.models import Models
from sitegen.record.snapshot import Snapshot
from sitegen.scoring import csvfile

Kind = Literal["comparisons", "changes", "harm_changes", "requirements"]
ACROSS_WAVES: tuple[Kind, ...] = ("changes", "harm_changes")
EVERY_KIND: tuple[Kind, ...] = ("comparisons", *ACROSS_WAVES, "requirements")
NOTHING = "none"


@dataclass(frozen=True, order=True)
class Subject:
    """What a conclusion is about. `about` is a requirement's name, or a comparison's measure, axis, slice and level."""

    models: tuple[str, ...]
    about: tuple[str, ...] = ()


@dataclass(frozen=True)
class Changed:
    """`old` and `new` are "ahead", "rose", "fell" or a requirement's result, or NOTHING where none is claimed."""

    benchmark: str
    kind: Kind
    subject: Subject
    old: str
    new: str


def _conclusion(kind: Kind, row: dict[Any, str], registry: Models) -> tuple[Subject, str]:
    model = registry.resolve(row["model"])
    if kind == "requirements":
        return Subject((model,), (row["requirement"],)), row["result"]
    if kind == "comparisons":
        about = (row["measure"], row["axis"], row["slice"], row["level"])
        return Subject((model, registry.resolve(row["other"])), about), "ahead"
    return Subject((model,)), "rose" if float(row["difference"]) > 0 else "fell"


def _conclusions(snapshot: Snapshot, id: str, kind: Kind, registry: Models) -> dict[Subject, str] | None:
    """None where the table was withdrawn. It is read as text, since its columns differ between scoring rules."""
    address = f"data/{id}/{kind}.csv"
    if address in snapshot.withdrawn:
        return None
    data = snapshot.read(address)
    if data is None:
        return {}
    table = csvfile.read_text(data)
    claims = table if kind == "requirements" else table[table["separated"] == "yes"]
    return dict(_conclusion(kind, row, registry) for row in claims.to_dict("records"))


def _was_tested(before: Snapshot, id: str, kind: Kind, subject: Subject, old: dict[Subject, str]) -> bool:
    """Whether the earlier snapshot said anything of it. Before rules 3, only scores were compared."""
    if kind == "requirements":
        return subject in old
    return f"data/{id}/{kind}.csv" in before.files and (before.rules >= 3 or subject.about[:1] in ((), ("score",)))


def changed(before: Snapshot, after: Snapshot, id: str, kinds: tuple[Kind, ...], registry: Models) -> Iterator[Changed]:
    """Of the models that are on the board in both."""
    if id not in before.boards or id not in after.boards:
        return
    models = set.intersection(*({*map(registry.resolve, side.boards[id].models)} for side in (before, after)))
    for kind in kinds:
        if before.files.get(f"data/{id}/{kind}.csv") == after.files.get(f"data/{id}/{kind}.csv"):
            continue
        old = _conclusions(before, id, kind, registry)
        new = _conclusions(after, id, kind, registry)
        if old is None or new is None:
            continue
        for subject in sorted(old.keys() | new.keys()):
            differs = old.get(subject) != new.get(subject)
            if differs and models.issuperset(subject.models) and _was_tested(before, id, kind, subject, old):
                yield Changed(id, kind, subject, old.get(subject, NOTHING), new.get(subject, NOTHING))


def following_from(before: Snapshot, after: Snapshot, id: str, registry: Models) -> list[Changed]:
    """Those that rest on one benchmark's rows: its own, and the changes that the next wave found since it."""
    found = list(changed(before, after, id, EVERY_KIND, registry))
    for later in before.boards:
        config = before.config(later)
        if config and config.since == id:
            found += changed(before, after, later, ACROSS_WAVES, registry)
    return found
