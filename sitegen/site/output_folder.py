"""Replaces a published site in one step, so that a kill, a full disk or a second build leaves the old or the new."""

import ctypes
import errno
import filecmp
import json
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from sitegen.errors import InputError, Problem
from sitegen.record import manifest

# They belong to the host, to git or to macOS, so a folder that holds nothing else counts as empty.
UNRELATED = (".git", ".gitignore", "CNAME", ".DS_Store")
MARK = b"# Built by sitegen"
DOTFILES = {
    # GitHub Pages would otherwise run Jekyll over the site.
    ".nojekyll": b"",
    ".gitattributes": MARK + b".\n# The files are hashed, so git must not change their line ends.\n* -text\n",
}
AT_FDCWD = -100
RENAME_EXCHANGE = 2
REMOVERS = 16


def _beside(out: Path, ending: str) -> Path:
    return out.with_name(f".{out.name}.{ending}")


def _lock_of(out: Path) -> FileLock:
    # A singleton can be taken again by the thread that holds it.
    return FileLock(_beside(out, "lock"), is_singleton=True)


@contextmanager
def lock(root: Path) -> Iterator[None]:
    """Held by whatever reads or writes a publication's releases and site. The system frees it if the process dies."""
    with ExitStack() as held:
        # Nobody can write a release into a folder that is missing or read-only.
        if os.access(root, os.W_OK):
            held.enter_context(_lock_of(root.resolve() / "site"))
        yield


def is_ours(folder: Path) -> bool:
    mark = folder / ".gitattributes"
    return mark.is_file() and mark.read_bytes().startswith(MARK)


def require_replaceable(out: Path, inputs: list[Path]) -> None:
    """`inputs` are the folders that the build reads."""
    real = out.resolve()
    cause = ""
    if any(real.is_relative_to(path.resolve()) or path.resolve().is_relative_to(real) for path in inputs):
        cause = "The site would overlap the publication's own files."
    elif real.exists() and not is_ours(real) and any(path.name not in UNRELATED for path in real.iterdir()):
        cause = "This folder holds files that sitegen did not make."
    if cause:
        raise InputError(Problem("not ours", cause, "Name an empty or new folder with --out.", str(out)))


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders atomically. False where the system or the file system cannot."""
    call = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None) if sys.platform == "linux" else None
    if call is None:
        return False
    if call(AT_FDCWD, os.fsencode(one), AT_FDCWD, os.fsencode(other), RENAME_EXCHANGE) == 0:
        return True
    code = ctypes.get_errno()
    if code in (errno.EINVAL, errno.ENOSYS, errno.EOPNOTSUPP, errno.EPERM):
        return False
    raise OSError(code, os.strerror(code), str(other))


def _unlock(folder: Path) -> None:
    """A site may have been made read-only, and nothing can be moved out of such a folder or deleted from it."""
    _writable(folder)
    for parent, folders, files in os.walk(folder):
        if ".git" in folders:
            folders.remove(".git")
            _writable(Path(parent, ".git"))
        # Only Windows refuses to delete a read-only file.
        for name in (*folders, *(files if sys.platform == "win32" else ())):
            _writable(Path(parent, name))


def _writable(path: Path) -> None:
    mode = path.lstat().st_mode
    if not stat.S_ISLNK(mode) and ~mode & stat.S_IRWXU:
        path.chmod(mode | stat.S_IRWXU)


def _settle(out: Path) -> None:
    """Finish or undo a swap from any point at which it stopped, and clear what it left."""
    new = _beside(out, "new")
    old = _beside(out, "old")
    if old.is_dir() and not out.exists():
        old.rename(out)
    for leftover in filter(Path.is_dir, (new, old)):
        try:
            _clear(leftover, out)
        except OSError as error:
            cause = f"A build left this folder behind, and it cannot be removed: {error.strerror}."
            fix = "Move any .git in it back to the site, then delete it."
            raise InputError(Problem("cannot write", cause, fix, str(leftover))) from None


def _clear(leftover: Path, out: Path) -> None:
    _unlock(leftover)
    # A repository is moved, not copied, so it is the one thing here that must not be deleted.
    if os.path.lexists(leftover / ".git"):
        out.mkdir(exist_ok=True)
        _writable(out)
        (leftover / ".git").rename(out / ".git")
    _remove(leftover)


def _remove(folder: Path) -> None:
    """Many folders at once, the deepest first, since a disk may make each removal wait."""
    # On Windows a walk would follow a junction out of the site.
    inner = [] if sys.platform == "win32" else [parent for parent, *_ in os.walk(folder)][1:]
    with ThreadPoolExecutor(REMOVERS) as pool:
        for depth in sorted({path.count(os.sep) for path in inner}, reverse=True):
            list(pool.map(shutil.rmtree, (path for path in inner if path.count(os.sep) == depth)))
    shutil.rmtree(folder)


@contextmanager
def claimed(out: Path) -> Iterator[None]:
    """Lock a site's folder, and recover it from a build that was killed."""
    real = out.resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    with _lock_of(real):
        _settle(real)
        yield


def _written_by_sitegen(site: Path) -> set[str]:
    if not is_ours(site):
        return set()
    try:
        return {*json.loads((site / manifest.FILE).read_bytes())["files"], manifest.FILE, *DOTFILES}
    except (OSError, ValueError, LookupError, TypeError):
        cause = f"Its {manifest.FILE} is missing or damaged, so sitegen cannot tell its own files from yours."
        fix = "Take out any file of yours, delete the folder, and build again."
        raise InputError(Problem("not ours", cause, fix, str(site))) from None


def _publishers_files(site: Path) -> list[str]:
    """Every file and link in a site's folder that sitegen did not put there. A repository is moved, not copied."""
    ours = _written_by_sitegen(site)
    found = []
    for parent, folders, files in os.walk(site):
        prefix = "" if parent == str(site) else f"{Path(parent).relative_to(site).as_posix()}/"
        if not prefix:
            folders[:] = [name for name in folders if name != ".git"]
            files = [name for name in files if name != ".git"]
        linked = [name for name in folders if os.path.islink(f"{parent}/{name}")]  # noqa: PTH114 (faster)
        found += [prefix + name for name in (*files, *linked) if prefix + name not in ours and name != ".DS_Store"]
    return sorted(found)


def _carry_over(addresses: list[str], old: Path, new: Path) -> list[str]:
    """Gives those that the new site does not have already."""
    carried = []
    for address in addresses:
        if not (new / address).exists():
            (new / address).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(old / address, new / address, follow_symlinks=False)
            carried.append(address)
        elif address not in DOTFILES and not filecmp.cmp(old / address, new / address, shallow=False):
            cause = "sitegen did not write this file, and the site now has another at its address."
            raise InputError(Problem("not ours", cause, "Move or delete it, and build again.", str(old / address)))
    return carried


def publish(out: Path, write: Callable[[Path], None]) -> list[str]:
    """`write` fills a folder beside `out`, which then takes its place. Call it within `claimed`.

    Gives the files that sitegen did not write, which pass from the old site to the new.
    """
    out = out.resolve()
    new = _beside(out, "new")
    try:
        new.mkdir()
        write(new)
        for name, data in DOTFILES.items():
            (new / name).write_bytes(data)
        if not out.exists():
            new.rename(out)
            return []
        kept = _carry_over(_publishers_files(out), out, new)
        shutil.copymode(out, new)
        _writable(new)
        if not _exchange(new, out):
            out.rename(_beside(out, "old"))
            new.rename(out)
        return kept
    finally:
        _settle(out)
