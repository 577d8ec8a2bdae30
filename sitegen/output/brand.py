"""The publisher's colour and logo, for pages, pictures and PDFs."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coloraide import Color

# WCAG's 4.5 for text, with room for rounding.
CONTRAST = 4.7
# How much of the tint the strongest cell of a heat map takes.
STRONGEST = 0.6


def _colour(text: str) -> "Color":
    # Importing it takes a tenth of a second, which a site with no accent need not spend.
    from coloraide import Color

    return Color(text)


def mix(one: str, other: str, share: float) -> str:
    return _colour(one).mix(other, share, space="srgb").to_string(hex=True)


def contrast(one: str, other: str) -> float:
    return _colour(one).contrast(other)


def _nearest_readable(colour: str, towards: str, contrast_of: Callable[[str], float]) -> str:
    steps = (mix(colour, towards, step / 50) for step in range(51))
    return next(step for step in steps if contrast_of(step) >= CONTRAST)


@dataclass(frozen=True)
class Palette:
    """`pale` draws intervals, and `tint` shades heat maps."""

    accent: str = "#0d5f80"
    pale: str = "#7db0c4"
    tint: str = "#2f8fb5"

    @classmethod
    def nearest(cls, colour: str, paper: str, raised: str, ink: str) -> "Palette":
        """The nearest to a colour that keeps every text readable."""
        is_light = contrast(paper, "black") > contrast(paper, "white")
        accent = _nearest_readable(colour, "black" if is_light else "white", lambda one: contrast(one, raised))
        tint = _nearest_readable(
            accent, "white" if is_light else "black", lambda one: contrast(mix(paper, one, STRONGEST), ink)
        )
        return cls(accent, mix(accent, paper, 0.45), tint)

    @property
    def css(self) -> str:
        channels = " ".join(map(str, bytes.fromhex(self.tint[1:])))
        return f":root {{ --accent: {self.accent}; --pale: {self.pale}; --tint: {channels}; }}"


@dataclass(frozen=True)
class Brand:
    """`logo` is a PNG, so that every picture and PDF shows the same. `css` is blank for the built-in colours."""

    palette: Palette = Palette()
    css: str = ""
    logo: bytes = b""

    @classmethod
    def of(cls, accent: str | None, logo: bytes) -> "Brand":
        if not accent:
            return cls(logo=logo)
        light = Palette.nearest(accent, "#fdfdfb", "#f2f3f0", "#1b1f24")
        dark = Palette.nearest(accent, "#14181c", "#33290f", "#e9ebed")
        return cls(light, f"{light.css}\n@media screen and (prefers-color-scheme: dark) {{ {dark.css} }}\n", logo)

    @property
    def logo_address(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.logo).decode()}" if self.logo else ""
