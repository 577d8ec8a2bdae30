"""Where things go. Positions are percentages, so a chart stretches to any width while its text keeps its size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sitegen.report.numbers import number
from sitegen.report.table import Row

# Past this many, the other models are drawn as one band.
MOST_TICKS = 12
# The least distance between two names beside a plot.
NAME_GAP = 6
DOTS_PER_ROW = 20
# With more responses than this, a count is drawn as a bar.
MOST_DOTS = 200


@dataclass(frozen=True)
class Mark:
    """Something drawn in a line's strip, from `start` to `end`."""

    kind: Literal["range", "dot", "ring", "bar", "gain", "loss", "other", "field"]
    start: float
    end: float

    @property
    def width(self) -> float:
        return round(self.end - self.start, 2)


class RunOfDots(NamedTuple):
    """Neighbouring dots of one kind in one row; or, in a bar, a share of its length."""

    kind: Literal["harmed", "disputed", "clear"]
    row: int
    start: float
    length: float


@dataclass(frozen=True)
class Dots:
    """A dot for each response: harmed by most raters' word, by some, or by nobody's."""

    by_most: int
    by_any: int
    total: int
    as_bar: bool = False

    @property
    def rows(self) -> int:
        return 1 if self.as_bar else math.ceil(self.total / DOTS_PER_ROW)

    @property
    def runs(self) -> list[RunOfDots]:
        spans: list[tuple[Literal["harmed", "disputed", "clear"], int, int]] = [
            ("harmed", 0, self.by_most),
            ("disputed", self.by_most, self.by_any),
            ("clear", self.by_any, self.total),
        ]
        if self.as_bar:
            scale = DOTS_PER_ROW / self.total
            return [RunOfDots(kind, 0, round(a * scale, 2), round((b - a) * scale, 2)) for kind, a, b in spans if b > a]
        runs = []
        for kind, start, end in spans:
            while start < end:
                row, column = divmod(start, DOTS_PER_ROW)
                count = min(end - start, DOTS_PER_ROW - column)
                runs.append(RunOfDots(kind, row, column, count))
                start += count
        return runs


@dataclass(frozen=True)
class Axis:
    """`rule` is the position of a value to compare against, such as zero or a threshold."""

    low: float
    high: float
    ticks: list[tuple[float, str]]
    rule: float | None = None
    title: str = ""

    @classmethod
    def over(cls, low: float, high: float, rule: float | None = None, title: str = "") -> "Axis":
        def position(value: float) -> float:
            return round(100 * (value - low) / (high - low), 2)

        step = _step(high - low)
        steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        digits = next((digits for digits in range(9) if abs(round(step, digits) - step) < step * 1e-6), 9)
        ticks = [(position(count * step), number(count * step, digits)) for count in steps]
        return cls(low, high, ticks, None if rule is None else position(rule), title)

    @classmethod
    def around(cls, values: Iterable[float | None], rule: float | None = None, title: str = "") -> "Axis":
        """The smallest round range that holds the values and the rule."""
        known = [value for value in (*values, rule) if value is not None] or [0]
        step = _step(max(known) - min(known) or 1)
        low = math.floor(min(known) / step) * step
        high = math.ceil(max(known) / step) * step
        return cls.over(low, high if high > low else low + step, rule, title)

    @classmethod
    def within(cls, low: float, high: float, values: Iterable[float | None], rule: float | None = None) -> "Axis":
        """The part of a scale that holds the values; never under a fifth of it, so that small gaps look small."""
        known = [value for value in (*values, rule) if value is not None] or [low, high]
        fifth = (high - low) / 5
        spare = max(fifth - (max(known) - min(known)), 0)
        start = max(min(min(known) - spare / 2, high - fifth), low)
        end = min(max(max(known) + spare / 2, start + fifth), high)
        rounded = cls.around([start, end])
        return cls.over(max(rounded.low, low), min(rounded.high, high), rule)

    def at(self, value: float) -> float:
        return round(min(max(100 * (value - self.low) / (self.high - self.low), 0), 100), 2)

    def span(self, kind: Literal["range", "bar", "gain", "loss"], start: float | None, end: float | None) -> list[Mark]:
        if start is None or end is None:
            return []
        return [Mark(kind, *sorted((self.at(start), self.at(end))))]

    def point(self, value: float | None, *, hollow: bool = False) -> list[Mark]:
        if value is None:
            return []
        return [Mark("ring" if hollow else "dot", self.at(value), self.at(value))]

    def dot(self, row: Row, column: str = "value", *, hollow: bool = False) -> list[Mark]:
        """One from a single cluster has no interval, and is hollow so that it does not look the most precise."""
        alone = "clusters" in row.table.columns and row["clusters"] == 1
        return [*self.span("range", row["low"], row["high"]), *self.point(row[column], hollow=hollow or alone)]

    def others(self, values: Iterable[float | None]) -> list[Mark]:
        """Where the other models stand, to be drawn behind one model's dot."""
        known = [value for value in values if value is not None]
        places = set()
        for value in known:
            places.add(self.at(value))
            if len(places) > MOST_TICKS:
                return [Mark("field", self.at(min(known)), self.at(max(known)))]
        return [Mark("other", place, place) for place in sorted(places)]


def _step(span: float) -> float:
    power = 10.0 ** math.floor(math.log10(span / 5))
    return next(factor * power for factor in (1, 2, 2.5, 5, 10) if span / (factor * power) <= 5 + 1e-9)


@dataclass(frozen=True)
class Point:
    """`y`, `top` and `bottom` count down from the top; the last two are the ends of its interval."""

    x: float
    y: float
    top: float
    bottom: float


@dataclass(frozen=True)
class Series:
    """Points joined by a line, but for those at `breaks`, which are not joined to the one before."""

    # A name, or the letter that ties it to its line in the table.
    key: str
    points: list[Point]
    breaks: frozenset[int] = frozenset()

    @property
    def segments(self) -> list[tuple[Point, Point]]:
        joined = (at for at in range(1, len(self.points)) if at not in self.breaks)
        return [(self.points[at - 1], self.points[at]) for at in joined]


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis
    series: list[Series]
    # Its keys are names, which stand at the right.
    named: bool = False

    def _ends(self) -> list[tuple[str, Point]]:
        return sorted(((one.key, one.points[-1]) for one in self.series if one.points), key=lambda end: end[1].y)

    @property
    def names(self) -> list[tuple[str, Point, float]]:
        """Each series' name, its last point, and the nearest height at which it is clear of the others."""
        ends = self._ends()
        placed = []
        height: float = -NAME_GAP
        for at, (key, point) in enumerate(ends):
            height = max(point.y, height + NAME_GAP)
            lowest = 100 - NAME_GAP * (len(ends) - 1 - at)
            placed.append((key, point, round(min(height, lowest), 2)))
        return placed

    @property
    def labels(self) -> list[tuple[str, Point, float, float]]:
        """Each series' key, its last point, and the nearest place beside that point where no key or point stands."""
        ends = self._ends()
        placed = []
        taken = [(point.x, point.y) for _key, point in ends]
        for key, point in ends:
            offsets = [(side * 5 * far, up) for far in range(1, 5) for up in (0, -7, 7) for side in (1, -1)]
            spots = [(point.x + across, point.y + up) for across, up in offsets if 0 <= point.x + across <= 101]
            free = (spot for spot in spots if all(abs(spot[0] - x) > 4.9 or abs(spot[1] - y) >= 6.5 for x, y in taken))
            chosen = next(free, spots[0])
            taken.append(chosen)
            placed.append((key, point, round(chosen[0], 2), round(chosen[1], 2)))
        return placed

    @property
    def rows(self) -> list[tuple[float, str]]:
        return [(round(100 - position, 2), text) for position, text in self.y.ticks]


def place(x: float, axis: Axis, row: Row, *, interval: bool = True) -> Point:
    ends = ("high", "low") if interval and row["low"] is not None else ("value", "value")
    return Point(x, *(round(100 - axis.at(row[column]), 2) for column in ("value", *ends)))


def letter(position: int) -> str:
    """A to Z, then AA."""
    return (letter(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)
