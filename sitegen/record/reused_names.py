"""A released name that passes to another id would give that name new figures, with no correction."""

from collections.abc import Iterator

from sitegen.config import models
from sitegen.config.models import Models, as_read
from sitegen.config.publication import RESULTS
from sitegen.errors import Problem
from sitegen.record.snapshot import Snapshot
from sitegen.record.store import Release

TAKEN = "name taken"


def taken(releases: list[Release], now: Snapshot, registry: Models) -> Iterator[Problem]:
    """The last release to show a name says whose it is. Two models that it shows, and that both stay, may swap."""
    for id, board in now.boards.items():
        holders: dict[str, tuple[Release, list[str]]] = {}
        for release in (release for release in releases if id in release.boards):
            shown: dict[str, list[str]] = {}
            for model, name in release.boards[id].models.items():
                shown.setdefault(as_read(name), []).append(registry.resolve(model))
            holders |= {name: (release, own) for name, own in shown.items()}
        for model, name in board.models.items():
            held = holders.get(as_read(name))
            if not held or model in held[1]:
                continue
            release, (old, *_) = held
            if old in board.models and model in map(registry.resolve, release.boards[id].models):
                continue
            cause = f"In {id}, {model!r} is shown as {name!r}, which in the release {release.name} is {old!r}."
            fix = (
                f"Give it another 'name'. If they are one model, keep one entry, with {old!r} among its 'aliases', "
                "and explain any change with 'sitegen correct'."
            )
            yield Problem(TAKEN, cause, fix, f"{RESULTS}/{models.FILE}")
