"""Finds the result files among what was named, and the files and folder names that must come along."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path

from sitegen import errors, limits
from sitegen.config.benchmark import FILE
from sitegen.config.sources import File
from sitegen.errors import InputError, Problem, Problems
from sitegen.readers import formats, paths
from sitegen.readers.containers.opening import Request
from sitegen.readers.formats.base import Format
from sitegen.readers.paths import Found

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".ndjson", ".eval")


@dataclass(frozen=True)
class Gathered:
    """`root` is the nearest folder from which the file's path still says all that it has to say."""

    path: Path
    format: Format
    root: Path
    named: bool
    side_files: tuple[Path, ...] = ()
    # Its path in the benchmark's folder.
    name: str = ""


def request(path: Path, root: Path) -> Request:
    return Request(Found(root, "", path.relative_to(root).as_posix(), {}), File(path="file"), Problems())


def _side_files(path: Path, format: Format, levels: int = 3) -> tuple[Path, ...]:
    found: list[Path] = []
    for pattern in format.side_files:
        near = ([side for side in sorted(up.glob(pattern)) if side.is_file()] for up in path.parents[:levels])
        found += [side for side in next(filter(None, near), []) if not side.is_symlink()]
    return tuple(found)


def one(path: Path, *, named: bool = True) -> Gathered:
    if not path.is_file():
        raise InputError(Problem("missing file", "There is no such file.", "Correct the path.", str(path)))
    path = Path(os.path.abspath(path))  # noqa: PTH100 (resolving would follow a link away from the folders that name it)
    name = formats.identify(request(path, path.parent))
    format = formats.FORMATS[name]
    sides = _side_files(path, format)
    root = min([format.root(path), *(side.parent for side in sides)], key=lambda root: len(root.parts))
    return Gathered(path, format, root, named, sides)


def _within(folder: Path) -> tuple[list[Gathered], list[Path]]:
    """A harness's folder also holds its logs and settings, so where one is recognised, other files are left.

    Gives the result files, and those that were left.
    """
    listed = list(islice(paths.walk(folder), limits.FILES + 1))
    if len(listed) > limits.FILES:
        raise paths.over_limit(str(folder), limits.FILES, "files")
    found = []
    for path in listed:
        if path.name.casefold().removesuffix(".gz").endswith(SUFFIXES) and not path.is_symlink():
            with suppress(InputError):
                found.append(one(path, named=False))
    if any(file.format.recognises and not file.format.supplies for file in found):
        found = [file for file in found if file.format.recognises]
    taken = {path for file in found for path in (file.path, *file.side_files)}
    taken.update(paths.licences(folder))
    return found, [path for path in listed if path not in taken]


def licences(named: list[Path]) -> dict[str, Path]:
    """The licences in the folders that were named. Beside a lone file, one may be of anything."""
    return {path.name: path for folder in named if folder.is_dir() for path in paths.licences(folder)}


def _without_side_files(files: list[Gathered]) -> list[Gathered]:
    """A side file that was named with the results is no source. It serves those that have none of their own."""

    def serves(side: Path, format: Format) -> bool:
        return any(map(side.match, format.side_files))

    present = {file.format for file in files}
    sides = [file.path for file in files if any(serves(file.path, format) for format in present)]
    return [
        replace(file, side_files=file.side_files or tuple(side for side in sides if serves(side, file.format)))
        for file in files
        if file.path not in sides
    ]


def _with_names(files: list[Gathered]) -> list[Gathered]:
    root = Path(os.path.commonpath([file.root for file in files]))
    named: dict[str, Gathered] = {}
    for file in files:
        short = file.format.shortened(file.path.relative_to(root).as_posix())
        numbered = (short.replace("/", f"-{n}/", 1) if n > 1 else short for n in count(1))
        name = next(name for name in numbered if name not in named)
        # A reader looks for side files as far up as the root, which may now be higher.
        sides = _side_files(file.path, file.format, len(file.path.relative_to(root).parts))
        named[name] = replace(file, root=root, name=name, side_files=sides or file.side_files)
    return list(named.values())


def gather(named: list[Path], left_out: list[str]) -> list[Gathered]:
    """The files, all with one root."""
    problems = Problems()
    files: list[Gathered] = []
    for path in named:
        with problems.collecting():
            found, left = _within(path) if path.is_dir() else ([one(path)], [])
            files += found
            if left:
                names = errors.listed(file.relative_to(path).as_posix() for file in left)
                left_out.append(f"{names}: not taken for results")
    problems.stop_on_errors()
    if not files:
        raise InputError(Problem("missing file", "There are no result files here.", "Name the files.", str(named[0])))
    if any(file.path.name == FILE for file in files):
        raise InputError(Problem("wrong file", "This is not a result file.", "Copy its whole folder instead.", FILE))
    distinct = sorted({file.path: file for file in files}.values(), key=lambda file: file.path)
    return _with_names(_without_side_files(distinct))


def copies(files: list[Gathered]) -> dict[str, Path]:
    """Each file's name in the benchmark's folder. A side file stands as far above its results as it did, if it can."""
    found = {}
    for file in files:
        found[file.name] = file.path
        above = Path(file.name).parents
        for side in file.side_files:
            kept = file.path.is_relative_to(side.parent) and file.path.as_posix().endswith(f"/{file.name}")
            steps = len(file.path.parent.parts) - len(side.parent.parts) if kept else 0
            found[(above[min(steps, len(above) - 1)] / side.name).as_posix()] = side
    return found
