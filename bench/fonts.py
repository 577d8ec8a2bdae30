"""Writes the pages' web fonts: the Latin letters of the fonts that the PDFs use. Run as `python -m bench.fonts`."""

from pathlib import Path

from fontTools import subset

from sitegen.output.fonts import Fonts
from sitegen.output.templates import TEMPLATES

SIGNS = "–—‘’“”…†−×÷²·→←θΣ₋₊ᵢⱼ"
LETTERS = [*range(0x20, 0x7F), *range(0xA0, 0x100), *map(ord, SIGNS)]


def main() -> None:
    regular, semibold, _italic, serif = (font.path for font in Fonts(Path("nowhere")).built_in)
    for source, name in ((regular, "sans"), (semibold, "sans-semibold"), (serif, "serif-semibold")):
        options = subset.Options(flavor="woff2", hinting=False, layout_features=["kern", "tnum"], name_IDs=[0, 13, 14])
        font = subset.load_font(source, options)
        cutter = subset.Subsetter(options)
        cutter.populate(unicodes=LETTERS)
        cutter.subset(font)
        subset.save_font(font, TEMPLATES / "assets" / f"{name}.woff2", options)


if __name__ == "__main__":
    main()
