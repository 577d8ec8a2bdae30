"""Finds a text in a site's files, however a format has packed, escaped or wrapped it."""

import gzip
import hashlib
import html
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

import pypdf

from sitegen import limits
from sitegen.errors import Problem

JSON_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")
# A PDF may break a word at the end of a line, and does not keep its spaces.
BREAKS = re.compile(r"[\s\-\u00ad\u2010]+")
DEEPEST = 3


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _has(text: str, wanted: str) -> bool:
    return re.search(r"\s+".join(map(re.escape, wanted.split())), _folded(text)) is not None


def _spellings(text: str) -> Iterator[str]:
    """As it stands, and as HTML, an address, JSON and CSV each mean it."""
    yield text
    if "&" in text:
        yield html.unescape(text)
    if "%" in text:
        yield unquote(text)
    if "\\" in text:
        units = JSON_ESCAPES.sub(lambda m: bytes.fromhex(m[0].replace("\\u", "")).decode("utf-16-be", "replace"), text)
        yield re.sub(r'\\([\\"/])', r"\1", units)
    if '""' in text:
        yield text.replace('""', '"')


def _holds(data: bytes, wanted: str, depth: int = 0) -> bool:
    if depth > DEEPEST or len(data) > limits.UNPACKED_BYTES:
        raise ValueError
    if data.startswith(b"\x1f\x8b"):
        with gzip.open(io.BytesIO(data)) as file:
            return _holds(file.read(limits.UNPACKED_BYTES + 1), wanted, depth + 1)
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = (archive.open(entry).read(limits.UNPACKED_BYTES + 1) for entry in archive.infolist())
            return _has(" ".join(archive.namelist()), wanted) or any(_holds(p, wanted, depth + 1) for p in parts)
    if data.startswith(b"%PDF"):
        reader = pypdf.PdfReader(io.BytesIO(data))
        text = "\n".join([*(page.extract_text() for page in reader.pages), *map(str, (reader.metadata or {}).values())])
        return (BREAKS.sub("", wanted) or wanted) in BREAKS.sub("", _folded(text))
    if data.startswith(b"\x89PNG"):
        return False
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
    return any(_has(text, wanted) for text in _spellings(data.decode(encoding, "replace")))


def find(files: Mapping[str, bytes | Path], text: str) -> tuple[list[str], list[Problem]]:
    """The addresses that hold `text` in any letter case, and a problem for each file that cannot be opened."""
    wanted, found, closed, seen = _folded(text), set[str](), [], dict[bytes, bool]()
    for address, data in files.items():
        try:
            content = data.read_bytes() if isinstance(data, Path) else data
            # Releases repeat most of the site's large files.
            if (digest := hashlib.sha256(content).digest()) not in seen:
                seen[digest] = _holds(content, wanted)
            if seen[digest] or _has(address, wanted):
                found.add(address)
        except (ValueError, OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile, pypdf.errors.PyPdfError):
            cause = "This file is damaged, encrypted or too large, so it could not be searched."
            closed.append(Problem("not searched", cause, "Open it yourself, or take it off the site.", address))
    return sorted(found), closed
