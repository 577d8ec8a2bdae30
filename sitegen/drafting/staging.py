"""A benchmark's folder is put together aside and tried there, so that a failure leaves nothing."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from sitegen.config import benchmark, models
from sitegen.errors import InputError, Problem
from sitegen.readers import text_free

PREFIX = ".adding-"
OWN_ENTRY = re.compile(r"new|trial(-[0-9]+)?|models\.yml|benchmark\.yml|\.gitignore")
GITIGNORE = f"""\
# Result files may hold conversations and people's names, so git takes only what is listed here.
# To commit them and the key all the same, in a private repository, delete this file.
/*
!/.gitignore
!/{benchmark.FILE}
!/methodology.md
!/LICEN[CS]E*
!/{text_free.FOLDER}/
*.part
"""


def require_new(to: Path) -> None:
    if to.is_symlink() or (to.exists() and (not to.is_dir() or any(to.iterdir()))):
        fix = "Choose another folder with --to. To add files to this benchmark, use --into."
        raise InputError(Problem("already there", "This already exists, and is left as it is.", fix, str(to)))


def _remove_leftovers(results: Path) -> None:
    """What an `add` that was killed left behind."""
    for folder in results.glob(f"{PREFIX}*"):
        if folder.is_dir() and not folder.is_symlink() and all(OWN_ENTRY.fullmatch(e.name) for e in folder.iterdir()):
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    with FileLock(path):
        try:
            yield
        finally:
            # Whoever waits on the removed file notices, and locks a new one. Windows removes it on release.
            with suppress(OSError):
                path.unlink()


@contextmanager
def aside(results: Path) -> Iterator[Path]:
    """An empty folder that git ignores, on the file system of `results`. Any other `add` there waits meanwhile."""
    try:
        near = next(folder for folder in (results, *results.absolute().parents) if folder.is_dir())
        with _locked(near / ".adding.lock"):
            _remove_leftovers(near)
            with tempfile.TemporaryDirectory(prefix=PREFIX, dir=near) as scratch:
                Path(scratch, ".gitignore").write_text("*\n", encoding="utf-8")
                Path(scratch, "new").mkdir()
                yield Path(scratch, "new")
    except OSError as error:
        cause = f"The files could not be copied: {error.strerror or error}."
        fix = "Check the permissions and the free space, then run the command again."
        raise InputError(Problem("cannot write", cause, fix, str(results))) from None


def write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")


def copy(staged: Path, files: dict[str, Path]) -> None:
    for name, path in files.items():
        (staged / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, staged / name)


def publish(staged: Path, to: Path, texts: dict[Path, str], names: list[str] | None = None) -> None:
    """Moves the whole folder into place, or only the files with those `names`, and replaces the other `texts`.

    Everything is written aside first, so that a full disk changes nothing.
    """
    for path, text in texts.items():
        write(staged.with_name(path.name), text)
    to.parent.mkdir(parents=True, exist_ok=True)
    # A name in models.yml does no harm if the files that it is for never arrive.
    for path in sorted(texts, key=lambda path: path.name != models.FILE):
        staged.with_name(path.name).replace(path)
    if names is None:
        if to.is_dir():
            to.rmdir()
        staged.rename(to)
    for name in names or ():
        (to / name).parent.mkdir(parents=True, exist_ok=True)
        (staged / name).replace(to / name)
