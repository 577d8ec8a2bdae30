"""Writes files outside a site: each whole or not at all, and never over one that sitegen did not write."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from sitegen.errors import InputError, Problem
from sitegen.record import manifest

# In a folder of reports, the hashes of the files that sitegen wrote there.
LEDGER = ".sitegen-files.json"


def write_whole(path: Path, data: bytes) -> None:
    """A full disk or a kill leaves the old file, or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def not_ours(path: Path) -> Problem:
    cause = "sitegen did not write this file, or it has been changed since. It would be overwritten."
    return Problem("not ours", cause, "Move or delete it, or name another place with --out.", str(path))


def _written_before(folder: Path) -> set[str]:
    try:
        return set(json.loads((folder / LEDGER).read_bytes()))
    except (OSError, ValueError, TypeError):
        return set()


def write_all(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Writes nothing if any file would replace somebody else's."""
    ours = _written_before(folder) | {manifest.digest(data) for data in files.values()}
    paths = [folder / name for name in files]
    foreign = [path for path in paths if path.exists() and manifest.digest_of(path) not in ours]
    if foreign:
        raise InputError(*map(not_ours, foreign))
    write_whole(folder / LEDGER, manifest.dump(sorted(ours)))
    for name, data in files.items():
        write_whole(folder / name, data)
    return paths
