"""Writes the pages' web fonts: the Latin letters of the fonts that the PDFs use. Run as `python -m bench.fonts`."""

from pathlib import Path

from fontTools import subset

from sitegen.output import fonts
from sitegen.output.templates import TEMPLATES

LETTERS = [*range(0x20, 0x7F), *range(0xA0, 0x100), *map(ord, fonts.KNOWN)]


def main() -> None:
    regular, semibold, _, serif = fonts.paths(Path("nowhere"))
    for source, name in ((regular, "sans"), (semibold, "sans-semibold"), (serif, "serif-semibold")):
        options = subset.Options(flavor="woff2", hinting=False, layout_features=["kern", "tnum"], name_IDs=[0, 13, 14])
        font, cutter = subset.load_font(source, options), subset.Subsetter(options)
        cutter.populate(unicodes=LETTERS)
        cutter.subset(font)
        subset.save_font(font, TEMPLATES / "assets" / f"{name}.woff2", options)


if __name__ == "__main__":
    main()
