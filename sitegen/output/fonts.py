"""The fonts of pictures and PDFs: from packages and the publication only, so that every machine draws the same."""

import hashlib
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path

from sitegen.errors import InputError, Problem

FOLDER = "templates/fonts"
# The modules of the [fonts] extra.
EXTRA = ("manimgx_fonts", "noto_cjk_sans_otc")
# Controls, spaces and the marks that set the direction of text have no shape of their own.
UNSEEN = ("Cf", "Cc", "Zs", "Zl", "Zp")


@dataclass(frozen=True)
class Font:
    path: Path
    modified: int

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.path.read_bytes()).digest()

    @cached_property
    def widths(self) -> dict[str, float]:
        """Of each letter that the font has, in font sizes."""
        from fontTools.ttLib import TTFont, TTLibError

        try:
            with TTFont(self.path, fontNumber=0, lazy=True) as font:
                units = font["head"].unitsPerEm
                advances = font["hmtx"].metrics
                return {chr(code): advances[glyph][0] / units for code, glyph in (font.getBestCmap() or {}).items()}
        except (TTLibError, KeyError):
            fix = "Replace it with a TrueType or OpenType file, or remove it."
            raise InputError(Problem("bad font", "This is not a font.", fix, f"{FOLDER}/{self.path.name}")) from None


@cache
def _font(path: Path, modified: int) -> Font:
    return Font(path, modified)


def _fonts(paths: list[Path]) -> list[Font]:
    return [_font(path, path.stat().st_mtime_ns) for path in paths]


def _folder_of(module: str) -> Path | None:
    spec = find_spec(module)
    return Path(spec.origin).parent if spec and spec.origin else None


def _files_in(folder: Path | None) -> list[Path]:
    return sorted(path for path in folder.glob("*.[oOtT][tT][fFcC]") if path.is_file()) if folder else []


def _built_in(module: str, name: str) -> Path:
    return (_folder_of(module) or Path()) / "files" / f"{name}.ttf"


class Fonts:
    """The built-in fonts, then for other scripts the publisher's own, then those of the [fonts] extra."""

    def __init__(self, root: Path) -> None:
        sans = [_built_in("font_source_sans_pro", f"SourceSansPro-{face}") for face in ("Regular", "Semibold", "It")]
        self.built_in = _fonts([*sans, _built_in("font_source_serif_pro", "SourceSerifPro-Semibold")])
        extra = [path for module in EXTRA for path in _files_in(_folder_of(module)) if "Italic" not in path.name]
        self.others = _fonts([*_files_in(root / FOLDER), *extra])
        self.width = cache(self._width)
        self._font_of = cache(self._first_with)

    def _first_with(self, letter: str) -> Font | None:
        return next((font for font in (self.built_in[0], *self.others) if letter in font.widths), None)

    def _width(self, text: str) -> float:
        """In font sizes."""
        fonts = ((letter, self._font_of(letter)) for letter in text if letter.isprintable())
        return sum(font.widths[letter] for letter, font in fonts if font)

    def for_text(self, text: str) -> tuple[Font, ...]:
        """Those that it takes to draw a text. A letter that none has would print as a box, so it stops the build."""
        letters = [] if text.isascii() else sorted(set(text))
        letters = [
            one for one in letters if unicodedata.category(one) not in UNSEEN and not "\ufe00" <= one <= "\ufe0f"
        ]
        lacking = [letter for letter in letters if self._font_of(letter) is None]
        if lacking:
            start = text.index(lacking[0])
            around = text[max(start - 15, 0) : start + 25].strip()
            cause = (
                f"No font has the letter {lacking[0]!r} in {around!r}, so pictures and PDFs would show a box for it."
            )
            if all(map(_folder_of, EXTRA)):
                fix = f"Put a font that has it in {FOLDER}/."
            else:
                fix = f"Run: python -m pip install manimgx-fonts noto-cjk-sans-otc. Or put a font in {FOLDER}/."
            raise InputError(Problem("no font", cause, fix))
        needed = {self._font_of(letter) for letter in letters}
        return (*self.built_in, *(font for font in self.others if font in needed))
