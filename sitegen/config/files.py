"""Reads a publisher's small text files, and only from inside the folder they belong to."""

from pathlib import Path

from sitegen import limits
from sitegen.errors import InputError, Problem


def require_inside(path: Path, folder: Path, shown: str) -> None:
    """Refuse a path that leaves `folder`, by `..` or by a link, or that is not a plain file."""
    if not path.is_file():
        raise InputError(Problem("missing file", "There is no such file.", "Create it, or correct the path.", shown))
    if not path.resolve().is_relative_to(folder.resolve()):
        cause = "This path or link leads outside its folder."
        raise InputError(Problem("outside the folder", cause, "Copy the file itself into the folder.", shown))


def read_text(path: Path, folder: Path, shown: str, most: int | None = None) -> str:
    require_inside(path, folder, shown)
    most = most or limits.TEXT_BYTES
    if path.stat().st_size > most:
        cause = f"The file is over the limit of {most:,} bytes."
        raise InputError(Problem("over a limit", cause, "Shorten it.", shown))
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(Problem("not UTF-8", "The file is not UTF-8.", "Save it as UTF-8.", shown, line)) from None
