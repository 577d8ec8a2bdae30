"""A site or a release on disk. It is a stranger's input: nothing in it may lead outside it, or cause a traceback."""

import gzip
import io
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import pandas as pd
import pyarrow as pa

from sitegen import limits
from sitegen.errors import InputError, Problem
from sitegen.record import manifest
from sitegen.record.manifest import Manifest
from sitegen.scoring import csvfile
from sitegen.scoring.rules import KNOWN
from sitegen.scoring.schema import SHAPES, Shape, finish
from sitegen.verify import scan
from sitegen.verify.report import FIX, Report

PAGES = (".html", ".htm", ".xhtml", ".svg")
# What a parser, or the scoring and the pages after it, raises on bytes that sitegen did not write.
MALFORMED = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError, StopIteration),
    *(OSError, EOFError, zlib.error, pa.ArrowException),
)


@contextmanager
def reading(shown: str, report: Report) -> Iterator[None]:
    """Report a file that cannot be read, and carry on after the block."""
    try:
        yield
    except InputError as error:
        for problem in (problem for problem in error.problems if not problem.warning):
            own = problem.kind in ("damaged file", "other format")
            report.problems.append(problem if own else Problem(problem.kind, problem.cause, FIX, shown))
    except MALFORMED as error:
        report.fail("damaged file", shown, f"This is not what sitegen writes ({error!s:.160}).")


def is_page(address: str) -> bool:
    """A name that starts with "._" is a note that macOS keeps beside a file."""
    return address.lower().endswith(PAGES) and "/._" not in f"/{address}"


def is_plain(path: Path, top: Path) -> bool:
    try:
        return (
            path.is_file()
            and path.stat().st_size <= limits.FILE_BYTES
            and path.resolve() == top.joinpath(path.relative_to(top))
        )
    except (OSError, ValueError):
        return False


def read_manifest(folder: Path, shown: str) -> Manifest:
    if not is_plain(folder / manifest.FILE, folder):
        fix = f"Give the folder of a built site or of a release: the one that holds {manifest.FILE}."
        raise InputError(Problem("not a site", "There is no such file.", fix, shown))
    return manifest.parse(Manifest, (folder / manifest.FILE).read_bytes(), shown)


def unpacked(data: bytes) -> bytes:
    most = min(max(limits.PACKING_RATIO * len(data), limits.SMALL_UNPACKED_BYTES * 8), limits.UNPACKED_BYTES)
    with gzip.open(io.BytesIO(data)) as file:
        text = file.read(most + 1)
    if len(text) > most:
        raise ValueError(f"it unpacks to over {most:,} bytes")
    return text


def shapes_of(rules: int) -> Mapping[str, Shape]:
    return KNOWN[rules].shapes if rules in KNOWN else SHAPES


@dataclass
class Copy:
    """`top` is resolved. `prefix` leads from it to this copy, and `shared` to the folder of releases."""

    top: Path
    manifest: Manifest
    prefix: str = ""
    shared: str = ""
    withdrawn: set[str] = field(default_factory=set)
    # The hash of each file that is there, as it is now.
    digests: dict[str, str] = field(default_factory=dict)
    # Each benchmark's judgments, once they have been read.
    judgments: dict[str, pd.DataFrame] = field(default_factory=dict)
    _tables: dict[tuple[str, str], pd.DataFrame] = field(default_factory=dict)

    @property
    def shapes(self) -> Mapping[str, Shape]:
        """The tables and their columns, under the scoring rules that made this copy."""
        return shapes_of(self.manifest.rules)

    def shown(self, address: str) -> str:
        place = self.manifest.shared.get(address)
        return self.shared + place if place else self.prefix + address

    def read(self, address: str) -> bytes:
        if address not in self.digests:
            raise InputError(Problem("missing file", "The site needs this file, but does not ship it.", FIX))
        return (self.top / self.shown(address)).read_bytes()

    def table(self, benchmark_id: str, name: str) -> pd.DataFrame:
        """One that is not shipped is empty."""
        if (benchmark_id, name) not in self._tables:
            address = f"data/{benchmark_id}/{name}.csv"
            if address in self.digests and name in self.shapes:
                found = parse_table(name, self.read(address), self.manifest.rules)
            else:
                found = finish(name, [], {**SHAPES, **self.shapes})
            self._tables[benchmark_id, name] = found
        return self._tables[benchmark_id, name]

    def forget(self) -> None:
        self._tables.clear()
        self.judgments.clear()


def header(data: bytes) -> list[str]:
    """A reported board's `decimals` aside."""
    names = data.partition(b"\n")[0].decode().rstrip("\r").replace('"', "").split(",")
    return names[:-1] if names[-1] == "decimals" else names


@lru_cache(maxsize=32)
def parse_table(name: str, data: bytes, rules: int) -> pd.DataFrame:
    """A site and its releases mostly hold the same tables."""
    if header(data) != shapes_of(rules)[name].columns:
        raise ValueError(f"its columns are not those of the table {name}")
    return csvfile.read(name, data, shapes_of(rules))


def _is_notice(copy: Copy, shown: str) -> bool:
    path = copy.top / shown
    return path.suffix == ".html" and is_plain(path, copy.top) and scan.is_notice(path.read_text("utf-8", "replace"))


def check_hashes(copy: Copy, known: dict[str, str], report: Report) -> None:
    """`known` holds the hashes taken so far, since a site and its releases list the same files."""
    for address, expected in copy.manifest.files.items():
        shown = copy.shown(address)
        # A publisher may keep a withdrawn file, or put a notice in its place, but not change it.
        if address in copy.withdrawn and (not (copy.top / shown).exists() or _is_notice(copy, shown)):
            continue
        if any(place.endswith(shown) for place in report.unserved) and not (copy.top / shown).exists():
            report.limits.append(f"{shown}: the host takes it as a setting, and does not serve it.")
            continue
        if shown not in known:
            if not is_plain(copy.top / shown, copy.top):
                report.fail("missing file", shown, "The manifest lists this file, but it is missing or is a link.")
                continue
            known[shown] = manifest.digest_of(copy.top / shown)
            report.counts["file"] += 1
        if address not in copy.withdrawn:
            copy.digests[address] = known[shown]
        if known[shown] != expected:
            report.fail("changed file", shown, "The file does not match: its sha256 is not the one in the manifest.")
    own = copy.manifest.files.keys() - copy.manifest.shared.keys()
    # GitHub writes CNAME into a deployment branch. It is the host's setting, as most dotfiles are, and no page.
    for address in sorted(manifest.listing(copy.top / copy.prefix, dotfiles=True) - own - {"CNAME"}):
        if "/." not in f"/{address}" or is_page(address):
            report.fail("extra file", copy.prefix + address, "The manifest does not list this file.")
