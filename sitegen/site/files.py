"""A site's files, held in memory until all of them are known to be sound."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from sitegen.errors import InputError, Problem
from sitegen.record.manifest import digest_of

# What free static hosts allow.
MOST_BYTES = 10**9
MOST_FILES = 20_000
MOST_BYTES_A_FILE = 25 * 10**6
UNSAFE = re.compile(r"(^|/)(\.{0,2}|\.git)(/|$)|[\\:\x00]", re.IGNORECASE)


class SiteFiles:
    """A file is its bytes, or the path of a frozen file that is copied as it stands."""

    def __init__(self) -> None:
        self.files: dict[str, bytes | Path] = {}
        self.hashes: dict[str, tuple[str, int]] = {}
        self._folded: set[str] = set()

    @property
    def size(self) -> int:
        return sum(size for _, size in self.hashes.values())

    def add(self, files: Mapping[str, bytes | Path], digests: Mapping[str, str] | None = None) -> None:
        """`digests` are the files' sha256, where they are already known."""
        for address, data in files.items():
            self._claim(address)
            self.files[address] = data
            if isinstance(data, Path):
                self.hashes[address] = digest_of(data), data.stat().st_size
            else:
                self.hashes[address] = digests[address] if digests else hashlib.sha256(data).hexdigest(), len(data)

    def _claim(self, address: str) -> None:
        fix = "Rename the file in the content folder."
        if UNSAFE.search(address):
            raise InputError(Problem("bad address", f"{address!r} cannot be an address on the site.", fix))
        # Windows and macOS would write both to one file.
        if address.casefold() in self._folded:
            raise InputError(Problem("address taken", f"Two files would be published as {address}.", fix))
        self._folded.add(address.casefold())

    def write(self, folder: Path) -> None:
        for parent in sorted({address.rpartition("/")[0] for address in self.files}):
            (folder / parent).mkdir(parents=True, exist_ok=True)
        for address, data in self.files.items():
            (folder / address).write_bytes(data.read_bytes() if isinstance(data, Path) else data)

    def hosting_warnings(self) -> Iterator[Problem]:
        def warning(what: str, limit: str, fix: str) -> Problem:
            return Problem("hosting limit", f"{what}; some free hosts stop at {limit}.", fix, warning=True)

        smaller = "Set 'evidence: {pages: false}' on the largest benchmarks, or use a host without that limit."
        if self.size > MOST_BYTES:
            yield warning(f"The site takes {self.size / 1e6:,.0f} MB", f"{MOST_BYTES / 1e6:,.0f} MB", smaller)
        if len(self.files) > MOST_FILES:
            yield warning(f"The site has {len(self.files):,} files", f"{MOST_FILES:,}", smaller)
        for address, (_, size) in sorted(self.hashes.items()):
            if size > MOST_BYTES_A_FILE:
                limit, fix = f"{MOST_BYTES_A_FILE / 1e6:,.0f} MB a file", "Use a host without that limit."
                yield warning(f"{address} takes {size / 1e6:,.1f} MB", limit, fix)
