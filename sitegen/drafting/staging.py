"""A benchmark's folder is put together aside and tried there, so that a failure leaves nothing."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sitegen.config import benchmark, models
from sitegen.errors import InputError, Problem


def require_new(to: Path) -> None:
    if to.is_symlink() or (to.exists() and (not to.is_dir() or any(to.iterdir()))):
        fix = "Choose another folder with --to. To add files to this benchmark, use --into."
        raise InputError(Problem("already there", "This already exists, and is left as it is.", fix, str(to)))


@contextmanager
def aside(to: Path) -> Iterator[Path]:
    """An empty folder, on the file system of `to`."""
    try:
        near = next(parent for parent in to.absolute().parents if parent.is_dir())
        with tempfile.TemporaryDirectory(prefix=".adding-", dir=near) as scratch:
            (staged := Path(scratch, "new")).mkdir()
            yield staged
    except OSError as error:
        cause = f"The files could not be copied: {error.strerror or error}."
        raise InputError(Problem("cannot write", cause, "Check the permissions and the free space.", str(to))) from None


def fill(staged: Path, copies: dict[str, Path], config: str) -> None:
    for name, path in copies.items():
        (staged / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, staged / name)
    (staged / benchmark.FILE).write_text(config, encoding="utf-8", newline="\n")


def publish(staged: Path, to: Path, registry: str, names: list[str] | None = None) -> None:
    """Moves the whole folder into place, or only the files with those `names`, and then the text of models.yml."""
    to.parent.mkdir(parents=True, exist_ok=True)
    if registry:
        staged.with_name(models.FILE).write_text(registry, encoding="utf-8", newline="\n")
    if names is None:
        if to.is_dir():
            to.rmdir()
        staged.rename(to)
    for name in names or ():
        (to / name).parent.mkdir(parents=True, exist_ok=True)
        (staged / name).replace(to / name)
    if registry:
        staged.with_name(models.FILE).replace(to.absolute().with_name(models.FILE))
