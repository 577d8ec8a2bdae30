"""Draws PNGs and PDFs with Typst, which lets other threads run meanwhile."""

import atexit
import shutil
import tempfile
import threading
from functools import cache
from pathlib import Path

import typst

from sitegen.errors import InputError, Problem
from sitegen.output.fonts import Font

# A picture's unit is a point, so this gives one and a half pixels for each.
PPI = 108
# Typst keeps pixels and layouts until it has compiled this many other things.
REMEMBERED = 11
# In pixels. Drawing a picture of this size takes over 50 MB.
LARGE = 4_500_000
LOGO = """#set page(width: auto, height: auto, margin: 0pt, fill: none)
#image(bytes((%s)), height: 45pt)"""
_loading = threading.Lock()
_drawing_large = threading.Lock()


@cache
def _load(fonts: tuple[Font, ...]) -> typst.Fonts:
    """Typst takes whole folders, in the file system's order. A folder for each font fixes the choice and the order."""
    staging = Path(tempfile.mkdtemp(prefix="sitegen-fonts-"))
    atexit.register(shutil.rmtree, staging, ignore_errors=True)
    folders = [staging / str(number) for number in range(len(fonts))]
    for font, folder in zip(fonts, folders, strict=True):
        folder.mkdir()
        shutil.copyfile(font.path, folder / f"font{font.path.suffix.lower()}")
    return typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=folders)


def _loaded(fonts: tuple[Font, ...]) -> typst.Fonts:
    with _loading:
        return _load(fonts)


def _refusal(error: typst.TypstError, folder: str) -> InputError:
    fix = "Correct your template or font, or remove it to use the built-in one."
    return InputError(Problem("bad template", f"Typst could not draw it: {error.message}.", fix, folder))


def _forget(fonts: tuple[Font, ...], steps: int) -> None:
    for _step in range(steps):
        typst.compile(b"", font_paths=_loaded(fonts), format="svg")


def png(source: bytes, data: str, fonts: tuple[Font, ...], ppi: float, pixels: float) -> bytes:
    """`source` finds `data` in sys.inputs.data. Large pictures are drawn one at a time, and forgotten at once."""

    def draw() -> bytes:
        try:
            return typst.compile(source, font_paths=_loaded(fonts), sys_inputs={"data": data}, format="png", ppi=ppi)
        except typst.TypstError as error:
            raise _refusal(error, "templates/charts") from None

    if pixels < LARGE:
        return draw()
    with _drawing_large:
        drawn = draw()
        _forget(fonts, REMEMBERED)
        return drawn


def pdf(source: bytes, data: str, fonts: tuple[Font, ...]) -> bytes:
    try:
        return typst.compile(source, font_paths=_loaded(fonts), sys_inputs={"data": data}, pdf_standards=["ua-1"])
    except typst.TypstError as error:
        raise _refusal(error, "templates/reports") from None
    finally:
        # What documents share is still there for the next, which is quicker for having less to look through.
        _forget(fonts, REMEMBERED // 3)


def logo(image: bytes, fonts: tuple[Font, ...], shown: str) -> bytes:
    """Any kind of image as a PNG. An SVG's text is drawn in the site's fonts."""
    source = (LOGO % "".join(f"{byte}," for byte in image)).encode()
    try:
        return typst.compile(source, font_paths=_loaded(fonts), format="png", ppi=144)
    except typst.TypstError as error:
        fix = "Save it again as PNG or SVG."
        raise InputError(Problem("bad image", f"The logo cannot be drawn: {error.message}.", fix, shown)) from None
