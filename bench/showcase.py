"""Builds the showcase, two of whose boards are of other people's files: `python -m bench.showcase [--whole]`."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from sitegen.config import benchmark
from sitegen.readers import pins

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def _sitegen(*arguments: object, quiet: bool = False) -> int:
    command = [sys.executable, "-m", "sitegen", *map(str, arguments)]
    return subprocess.run(command, capture_output=quiet, check=False).returncode


def _pinned(root: Path) -> dict[Path, list[Path]]:
    folders = sorted(path.parent for path in (root / "results").glob(f"*/{benchmark.FILE}"))
    pinned = {folder: pins.of(benchmark.load(folder, folder.name)) for folder in folders}
    return {folder: [folder / pin.path for pin in own] for folder, own in pinned.items() if own}


def _hold_back(folders: list[Path]) -> None:
    """As drafts they reach no build, and the disclosures that name them stay valid."""
    for folder in folders:
        with (folder / benchmark.FILE).open("a", encoding="utf-8") as config:
            config.write("draft: true\n")


def copy_results(root: Path) -> None:
    """Gives a publication the boards that need nothing fetched, whatever this checkout has fetched."""
    shutil.copytree(ROOT / "results", root / "results", dirs_exist_ok=True)
    _hold_back([root / "results" / folder.name for folder in _pinned(ROOT)])


def _lacking(root: Path) -> list[Path]:
    return [folder for folder, files in _pinned(root).items() if not all(file.exists() for file in files)]


def build(root: Path, shared: Path, *, whole: bool) -> int:
    for origin in [("--from", shared)] * shared.is_dir() + [()]:
        if _lacking(root):
            _sitegen("fetch", root, *origin, quiet=not whole)
    if whole or not (lacking := _lacking(root)):
        return _sitegen("build", root, "--strict")
    names = " and ".join(folder.name for folder in lacking)
    print(f"Building without {names}: their files could not be fetched ('sitegen fetch' says why).", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(root / "mkdocs.yml", scratch)
        for name in ("content", "results"):
            shutil.copytree(root / name, Path(scratch, name))
        _hold_back([Path(scratch, "results", folder.name) for folder in lacking])
        return _sitegen("build", scratch, "--strict", "--out", root / "site")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whole", action="store_true", help="fail if a board's files cannot be fetched")
    sys.exit(build(ROOT, SHARED, whole=parser.parse_args().whole))
