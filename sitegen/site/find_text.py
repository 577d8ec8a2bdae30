"""Finds a text in a site's files, however a format has packed, escaped, wrapped or shortened it."""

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
from selectolax.lexbor import LexborHTMLParser

from sitegen import limits
from sitegen.errors import Problem
from sitegen.record import withdrawals
from sitegen.record.manifest import RELEASES
from sitegen.record.store import Release
from sitegen.report import addresses

JSON_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")
# A picture or a PDF may break a word at the end of a line, and does not keep its spaces. An address has hyphens.
BREAKS = re.compile(r"[\s\-\u2010]+")
# An id joins its words with these too, as in ada_quill or ada.quill.
JOINS = r"[\s\-\u2010_.]*"
ACCENT = r"[\u0300-\u036f]"
# With fewer characters than this left of a text in an address, it could be anybody's.
SHORTEST_STEM = 4
# Soft hyphens, and the marks that set the direction of a name.
INVISIBLE = re.compile(r"[\u00ad\u200e\u200f\u2066-\u2069]")
# A text that a picture cuts short is found if this many of its first characters are left.
SHORTEST_START = 12
DEEPEST = 3
UNREADABLE = (ValueError, OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile, pypdf.errors.PyPdfError)


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    plain = re.sub(ACCENT, "", unicodedata.normalize("NFKD", text).casefold())
    return INVISIBLE.sub("", plain).replace("’", "'")


def _spellings(text: str) -> Iterator[str]:
    """As it stands, and as HTML, an address, JSON and CSV each mean it."""
    yield text
    if "&" in text:
        yield html.unescape(text)
    if "%" in text:
        yield unquote(text)
    if "\\" in text:
        units = JSON_ESCAPES.sub(lambda m: bytes.fromhex(m[0].replace("\\u", "")).decode("utf-16-be", "replace"), text)
        yield re.sub(r'\\([\\"/])', r"\1", re.sub(r"\\[nrt]", " ", units))
    if '""' in text:
        yield text.replace('""', '"')


class Search:
    """For one text, in any letter case, with or without its accents."""

    def __init__(self, text: str) -> None:
        self.words = [word for word in BREAKS.split(_folded(text)) if word] or [text]
        self.pattern = re.compile(JOINS.join(map(re.escape, self.words)))
        self.stem = addresses.stem(text)
        self._seen: dict[bytes, bool] = {}

    def in_text(self, text: str) -> bool:
        folded = _folded(text)
        if self.words[0] in folded and self.pattern.search(folded):
            return True
        # An address drops punctuation and some letters: "Søren O'Hara" is sren-o-hara, and then a hash.
        may_be_in_address = len(self.stem) >= SHORTEST_STEM and self.stem in folded
        return may_be_in_address and re.search(rf"{self.stem}[a-z0-9-]{{0,80}}-[0-9a-f]{{8}}\b", folded) is not None

    def replaced(self, text: str, by: str) -> str:
        """Only `by` is left where the text stands in a form that cannot be cut out."""
        if not self.in_text(text):
            return text
        accented = ("".join(f"{re.escape(letter)}{ACCENT}*" for letter in word) for word in self.words)
        cut = re.sub(JOINS.join(accented), by, unicodedata.normalize("NFD", text), flags=re.IGNORECASE)
        return by if self.in_text(cut) else unicodedata.normalize("NFC", cut)

    def _in_drawing(self, text: str) -> bool:
        wanted = "".join(self.words)
        drawn = BREAKS.sub("", _folded(text))
        cut_short = re.findall(rf"(?=({re.escape(wanted[:SHORTEST_START])}.{{0,{len(wanted)}}}?)\.\.\.)", drawn)
        return wanted in drawn or any(wanted.startswith(start) for start in cut_short)

    def _in_bytes(self, data: bytes, depth: int = 0) -> bool:
        if depth > DEEPEST or len(data) > limits.UNPACKED_BYTES:
            raise ValueError
        if data.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(data)) as file:
                return self._in_bytes(file.read(limits.UNPACKED_BYTES + 1), depth + 1)
        if data.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                parts = (archive.open(entry).read(limits.UNPACKED_BYTES + 1) for entry in archive.infolist())
                return self.in_text(" ".join(archive.namelist())) or any(self._in_bytes(p, depth + 1) for p in parts)
        if data.startswith(b"%PDF"):
            reader = pypdf.PdfReader(io.BytesIO(data))
            texts = [*(page.extract_text() for page in reader.pages), *map(str, (reader.metadata or {}).values())]
            return self._in_drawing("\n".join(texts))
        if data.startswith((b"\x89PNG", b"wOF2")):
            return False
        text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8", "replace")
        if any(map(self.in_text, _spellings(text))):
            return True
        if not text.lstrip().startswith("<"):
            return False
        # Markup may stand between its words, as in "Dr <em>Ada</em> Quill".
        shown = LexborHTMLParser(text).text()
        return self._in_drawing(shown) if text.lstrip().startswith(("<svg", "<?xml")) else self.in_text(shown)

    def in_file(self, data: bytes) -> bool:
        """Raises one of UNREADABLE. Releases repeat most of a site's large files, so each is read once."""
        digest = hashlib.sha256(data).digest()
        if digest not in self._seen:
            self._seen[digest] = self._in_bytes(data)
        return self._seen[digest]

    def among(self, files: Mapping[str, bytes | Path]) -> tuple[list[str], list[Problem]]:
        """The addresses that hold the text, and a problem for each file that cannot be opened."""
        found = []
        unread = []
        for address, data in files.items():
            try:
                if self.in_text(address) or self.in_file(data.read_bytes() if isinstance(data, Path) else data):
                    found.append(address)
            except UNREADABLE:
                cause = "This file is damaged, encrypted or too large, so it could not be searched."
                unread.append(Problem("not searched", cause, "Open it yourself, or take it off the site.", address))
        return sorted(found), unread


def with_pictures(found: list[str], files: Mapping[str, bytes | Path], releases: list[Release]) -> list[str]:
    """Adds the pictures of a site that were drawn from the files that were found. Their pixels cannot be searched."""
    pictures = withdrawals.pictures_of(found)
    holding = set(found)
    for release in releases:
        places = {address: f"{RELEASES}/{release.manifest.place(address)}" for address in release.files}
        own = [address for address, place in places.items() if place in holding]
        pictures |= {places[address] for address in withdrawals.pictures_of(own) & places.keys()}
    return sorted(holding | (pictures & files.keys()))
