"""One file to be read: its bytes, its text and its JSON, each within the limits."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import IO, Any, Literal, cast

from sitegen import limits
from sitegen.config.sources import File
from sitegen.errors import InputError, Problem, Problems
from sitegen.readers.paths import Found, over_limit

Kind = Literal["zip", "workbook", "parquet", "lines", "document", "delimited"]
MAGIC: dict[bytes, Kind] = {b"PK\x03\x04": "zip", b"\xd0\xcf\x11\xe0": "workbook", b"PAR1": "parquet"}
CHUNK = 1024**2


def _may_unpack_to(packed: int) -> int:
    return min(max(packed * limits.PACKING_RATIO, limits.SMALL_UNPACKED_BYTES), limits.UNPACKED_BYTES)


@dataclass(frozen=True)
class Request:
    """What a reader is asked for: the `wanted` fields, which also tell the header, or `everything`."""

    file: Found
    spec: File
    problems: Problems
    wanted: frozenset[str] = frozenset()
    everything: bool = False
    # The source says where the verdicts are, so a harness's reader gives one row per record, not one per axis.
    maps_verdicts: bool = False
    declares_axes: bool = False
    # Side files that the reader opened.
    also_read: list[Found] = field(default_factory=list)

    def refusal(self, kind: str, cause: str, fix: str, row: int | None = None) -> InputError:
        return InputError(Problem(kind, cause, fix, self.file.shown, row))

    def warn(self, kind: str, cause: str, fix: str, row: int | None = None, count: int = 1) -> None:
        self.problems.add(Problem(kind, cause, fix, self.file.shown, row, warning=True, count=count))

    def stop(self, kind: str, cause: str, fix: str, row: int | None = None, count: int = 1) -> None:
        """Reading goes on, but nothing is published unless `accept` quotes the cause."""
        self.problems.add(Problem(kind, cause, fix, self.file.shown, row, count=count, stop=True))

    def require(self, amount: int, limit: int, what: str) -> None:
        if amount > limit:
            raise over_limit(self.file.shown, limit, what)

    def empty(self) -> InputError:
        return self.refusal("empty file", "The file has no rows.", "Export it again, or leave it out.")

    def beside(self, name: str) -> "Request | None":
        side = self.file.beside(name)
        if not side:
            return None
        self.also_read.append(side)
        return replace(self, file=side, spec=File(path=name))

    @property
    def unpacked_limit(self) -> int:
        return _may_unpack_to(self.file.path.stat().st_size)

    @cached_property
    def packed(self) -> bool:
        with self.file.path.open("rb") as stream:
            return stream.read(2) == b"\x1f\x8b"

    def open(self) -> IO[bytes]:
        return cast(IO[bytes], gzip.open(self.file.path)) if self.packed else self.file.path.open("rb")

    def chunks(self) -> Iterator[bytes]:
        with self.open() as stream:
            yield from iter(partial(stream.read, CHUNK), b"")

    @cached_property
    def size(self) -> int:
        """The unpacked size, measured, because a gzip file's own figure may lie."""
        size = self.file.path.stat().st_size
        self.require(size, limits.FILE_BYTES, "bytes")
        if not self.packed:
            return size
        with self.file.path.open("rb") as packed, gzip.open(packed) as stream:
            # Held against what has been read so far, a bomb is refused at its start.
            while stream.read(CHUNK):
                self.require(stream.tell(), _may_unpack_to(packed.tell()), "bytes that so small a file may unpack to")
            return stream.tell()

    @property
    def is_utf8(self) -> bool:
        return self.spec.encoding.casefold() in ("utf-8", "utf8", "utf-8-sig")

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        try:
            with io.TextIOWrapper(self.open(), "utf-8-sig" if self.is_utf8 else self.spec.encoding) as stream:
                yield stream
        except UnicodeError:
            raise self._not_text() from None

    def _not_text(self) -> InputError:
        fix = "Save it as UTF-8 (in Excel, 'CSV UTF-8'). Or add 'encoding: cp1252', or 'utf-16', to its source."
        if not self.is_utf8:
            return self.refusal("wrong encoding", f"The file is not {self.spec.encoding}.", fix)
        with io.TextIOWrapper(self.open(), "utf-8", "replace") as stream:
            lines = enumerate(iter(partial(stream.readline, limits.LINE_BYTES), ""), start=1)
            row = next((number for number, line in lines if "\ufffd" in line), None)
        return self.refusal("not UTF-8", "The file is not UTF-8 text.", fix, row)

    def lines(self) -> Iterator[str]:
        with self.text() as stream:
            for number, line in enumerate(iter(partial(stream.readline, limits.LINE_BYTES), ""), start=1):
                if len(line) == limits.LINE_BYTES or number > limits.ROWS:
                    self.require(number, limits.ROWS, "rows")
                    raise over_limit(self.file.shown, limits.LINE_BYTES, "characters in a line")
                yield line

    @cached_property
    def kind(self) -> Kind:
        if not self.size:
            raise self.empty()
        with self.open() as stream:
            kind = MAGIC.get(stream.read(4))
            if kind:
                return kind
        with self.text() as stream:
            start = stream.read(4096).lstrip()
        if "\0" in start[:8]:
            raise self._not_text()
        if start.startswith("version https://git-lfs"):
            raise self.refusal("not the data", "This is a Git LFS pointer, not the file.", "Run 'git lfs pull'.")
        name = self.file.path.name.casefold().removesuffix(".gz")
        if name.endswith((".jsonl", ".ndjson")) and not start.startswith("["):
            return "lines"
        if not (re.match(r"{|\[\s*[][{]", start) or name.endswith(".json")):
            return "delimited"
        if name.endswith((".csv", ".tsv")) and not start.startswith('{"'):
            return "delimited"
        return "lines" if start.startswith("{") and self._lined() else "document"

    def _lined(self) -> bool:
        with self.text() as stream:
            first, _, rest = stream.read(limits.LINE_BYTES // 4).lstrip().partition("\n")
        return first.rstrip().endswith("}") and rest.lstrip().startswith("{")

    @cached_property
    def document(self) -> Any:
        self.require(self.size, limits.DOCUMENT_BYTES, "bytes in a JSON document")
        with self.text() as stream:
            return self.parse(stream.read())

    def parse(self, text: str, row: int | None = None) -> Any:
        if len(text) > limits.DOCUMENT_VALUES:
            self.require(sum(map(text.count, ",[{")), limits.DOCUMENT_VALUES, "values in a JSON document")
        try:
            return json.loads(text)
        except RecursionError:
            raise over_limit(self.file.shown, limits.NESTING, "levels of nesting") from None
        except ValueError as error:
            cause = f"This is not valid JSON: {getattr(error, 'msg', 'a number is too long')}."
            fix = "Mend it there, or export the file again: it may have been cut short."
            raise self.refusal("bad JSON", cause, fix, row or getattr(error, "lineno", None)) from None

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turns what the file system and a damaged file can raise into a message."""
        try:
            yield
        except (OSError, EOFError, zlib.error, UnicodeError) as error:
            cause = f"The file cannot be read: {getattr(error, 'strerror', None) or error}."
            raise self.refusal("unreadable file", cause, "Check its permissions, or copy it again.") from None
        except RecursionError:
            raise over_limit(self.file.shown, limits.NESTING, "levels of nesting") from None
