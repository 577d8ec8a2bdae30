"""Files that a benchmark pins by their sha256."""

import os
from pathlib import Path

from sitegen import limits
from sitegen.config.benchmark import Benchmark
from sitegen.config.sources import Pin
from sitegen.errors import InputError, Problem
from sitegen.readers import paths
from sitegen.readers.paths import Found


def of(benchmark: Benchmark) -> list[Pin]:
    """Each pinned file once, however many sources read it."""
    specs = [spec for source in benchmark.sources for spec in (source, source.join, source.licence_file)]
    return list({(spec.path, spec.sha256): spec for spec in specs if spec and spec.sha256}.values())


def addresses(benchmark: Benchmark) -> dict[str, str]:
    """The address of each pinned file, by its sha256."""
    return {pin.sha256: pin.url for pin in of(benchmark) if pin.sha256 and pin.url}


def is_lfs_pointer(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(64).startswith(b"version https://git-lfs")


def is_here(file: Found, pin: Pin) -> bool:
    """Another file in its place is an error, so that it is neither scored nor overwritten."""
    if not os.path.lexists(file.path):
        return False
    paths.find(file.folder, file.folder_shown, pin.path)
    if file.path.stat().st_size > limits.FILE_BYTES:
        raise paths.over_limit(file.shown, limits.FILE_BYTES, "bytes")
    digest = paths.sha256(file.path)
    if digest == pin.sha256:
        return True
    if is_lfs_pointer(file.path):
        fix = "Run 'git lfs pull'; or delete the pointer and run 'sitegen fetch'."
        raise InputError(Problem("not the data", "This is a Git LFS pointer, not the file.", fix, file.shown))
    fix = "Move it away and run 'sitegen fetch'; or, if it is right, update 'sha256'."
    raise InputError(Problem("wrong hash", f"This is not the pinned file: its sha256 is {digest}.", fix, file.shown))


def require(file: Found, pin: Pin) -> None:
    if not is_here(file, pin):
        fix = "Run 'sitegen fetch'." if pin.url else "Run 'sitegen fetch --from FOLDER', naming a folder that has it."
        raise InputError(Problem("not fetched", "This pinned file is not here yet.", fix, file.shown))
