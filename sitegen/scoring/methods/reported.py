"""Figures that somebody else computed. They are shown as given, so there is no scorer."""

from typing import ClassVar, Literal

from sitegen.config.fields import Better, Name, Range
from sitegen.config.options import Display, MethodOptions


class Reported(MethodOptions):
    name: Literal["reported"]
    scale: Range = (0, 100)
    better: Better = "higher"
    measures: dict[Name, Name] = {}
    """What pages call each measure, with its unit."""

    recomputed = False
    displays: ClassVar = {"help_rate": Display("%", "higher"), "not_relevant": Display("%")}
    open_options: ClassVar = {"measures": ""}
