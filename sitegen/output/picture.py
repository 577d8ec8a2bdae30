"""Lays a chart out as one picture of fixed size. The SVG, the PNG, the link preview and the PDFs all paint it."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sitegen.output.brand import Palette
from sitegen.output.fonts import Fonts
from sitegen.report.charts.chart import Cell, Chart, Line
from sitegen.report.charts.geometry import DOTS_PER_ROW, Axis, Dots, Mark, Plot, Point
from sitegen.report.text import Missing, Words, isolated, plain
from sitegen.report.words import gettext

MARGIN = 28
LEAST_WIDTH = 760
LEAST_STRIP = 200
PLOT_HEIGHT = 300
# The room beside a plot for names.
NAMES = 150
LOGO = (200, 30)
DOT_PITCH = 6
# A viewer that lacks the site's font shows an SVG in a wider one.
SLACK = 1.1
INK, SOFT, HAIR, WHITE = "#1b1f24", "#505862", "#e2e3e0", "#ffffff"
WARN, HARM, PALE_HARM, GOOD, GREY = "#7a4200", "#a8321c", "#e8a797", "#23693f", "#b9bec4"
TONES = {"harm": HARM, "worst": HARM, "not_met": HARM, "met": GOOD}
Anchor = Literal["start", "middle", "end"]
# A word with the spaces, hyphen or slash that end it.
WORD = re.compile(r"[^ \-/_]*[ \-/_]+|[^ \-/_]+")


class Type(NamedTuple):
    size: float
    colour: str = INK
    face: Literal["regular", "bold", "italic", "serif"] = "regular"


TITLE, BANNER, KICKER = Type(21, INK, "serif"), Type(13, WARN, "bold"), Type(13, SOFT, "bold")
BODY, FIGURE, ABOUT = Type(14), Type(14, INK, "bold"), Type(14, SOFT)
HEAD, FOOT, CAUTION = Type(12, SOFT, "bold"), Type(12, SOFT), Type(12, WARN)
SMALL, FLAG, MISSING = Type(11, "#3c434b"), Type(11, WARN), Type(12, SOFT, "italic")


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    opacity: float = 1


class Stroke(NamedTuple):
    """With a `pitch`, it is a row of round dots."""

    x: float
    y: float
    to_x: float
    to_y: float
    colour: str
    thickness: float = 1
    pitch: float = 0


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    colour: str
    hollow: bool = False


class Label(NamedTuple):
    x: float
    y: float
    words: Words
    type: Type
    anchor: Anchor = "start"


@dataclass(frozen=True)
class Frame:
    """What stands around the chart, so that the picture can travel alone. A PDF's own page says all of it."""

    banner: str = ""
    kicker: str = ""
    title: Words = ""
    lead: Words = ""
    about: Words = ""
    caution: str = ""
    note: Words = ""
    source: str = ""
    logo: bool = False
    margin: int = MARGIN
    title_size: float = TITLE.size


@dataclass
class Picture:
    width: int = 0
    height: float = 0
    description: str = ""
    logo: Box | None = None
    boxes: list[Box] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    circles: list[Circle] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def for_typst(self) -> dict[str, Any]:
        labels = [(one.x, one.y, str(one.words), *one.type, one.anchor) for one in self.labels]
        return vars(self) | {"labels": labels}


class Layout:
    """It works down the picture, and `y` is how far it has come."""

    def __init__(
        self, chart: Chart, frame: Frame, fonts: Fonts, palette: Palette, least_width: int = LEAST_WIDTH
    ) -> None:
        self.chart = chart
        self.frame = frame
        self.fonts = fonts
        self.palette = palette
        self.left = frame.margin
        self._measure_columns(least_width)
        self.right = self.width - frame.margin
        self.picture = Picture(self.width, description=plain(chart.title))
        self.y: float = max(frame.margin - 8, 0)

    def text_width(self, words: Words, type: Type) -> float:
        return (
            self.fonts.width(str(words)) * type.size * (SLACK if type.face in ("regular", "italic") else SLACK + 0.06)
        )

    def wrap(self, words: Words, width: float, type: Type) -> list[Words]:
        """Words that fit on one line keep their figures' rows."""
        text = plain(words)
        if not text:
            return []
        if self.text_width(text, type) <= width:
            return [words if text == str(words) else text]
        lines = [""]
        used = 0.0
        for word in WORD.findall(text):
            for piece in [word] if self.text_width(word, type) <= width else word:
                if lines[-1] and used + self.text_width(piece.rstrip(), type) > width:
                    lines.append("")
                    used = 0
                lines[-1] += piece
                used += self.text_width(piece, type)
        return [line.rstrip() for line in lines]

    def _column_width(self, at: int) -> int:
        own = [line.cells[at] for line in self.chart.lines]
        header = plain(self.chart.headers[at])
        needs = [44, min(self.text_width(header, HEAD) / 2.4, 130)]
        needs += [min(self.text_width(word, HEAD), 120) for word in header.split()]
        for cell in own:
            needs.append(min(self.text_width(cell.main, FIGURE), 190))
            needs += [min(self.text_width(words, SMALL), 160) for words in (cell.sub, cell.harm) if words]
            needs.append(DOTS_PER_ROW * DOT_PITCH if cell.dots else 0)
        return round(max(needs) + 16)

    def _measure_columns(self, least_width: int) -> None:
        chart = self.chart
        self.label_x = self.left
        if chart.ranked:
            self.label_x += 52
        elif any(line.key for line in chart.lines):
            self.label_x += 26
        needs = [130.0]
        for line in chart.lines:
            needs += [self.text_width(line.label, BODY), min(self.text_width(line.note, SMALL), 220)]
            needs.append(self.text_width(line.tag.text, SMALL) * 1.06 if line.tag else 0)
        self.label_width = round(min(max(needs), 260) + 12)
        self.widths = [self._column_width(at) for at in range(len(chart.headers))]
        if chart.layout == "heat" and max(self.widths) < 1.8 * min(self.widths):
            # A wider cell would have more colour for the same value.
            self.widths = [max(self.widths)] * len(self.widths)
        fixed = self.label_x + self.label_width + sum(self.widths) + self.left
        self.width = max(fixed + (LEAST_STRIP + 32 if chart.axis else 0), least_width)
        self.strip_x = self.label_x + self.label_width + 12
        self.strip_width = self.width - fixed - 32
        if not chart.axis:
            self.widths = [width + (self.width - fixed) // len(self.widths) for width in self.widths]
        self.ends = [self.width - self.left - sum(self.widths[at + 1 :]) for at in range(len(self.widths))]

    def _write(self, x: float, y: float, words: Words, type: Type, anchor: Anchor = "start") -> None:
        self.picture.labels.append(Label(round(x, 1), round(y, 1), words, type, anchor))

    def _stack(self, x: float, texts: list[tuple[Words, Type]], width: float, anchor: Anchor) -> float:
        """Writes one text under the other from the top of a row, and gives the height that they take."""
        used = 3.0
        for words, type in texts:
            for line in self.wrap(words, width, type):
                used += type.size + 2.5
                self._write(x, self.y + used, line, type, anchor)
        return used

    def _paragraph(self, words: Words, type: Type) -> None:
        for line in self.wrap(words, self.right - self.left, type):
            self.y += round(type.size * 1.3)
            self._write(self.left, self.y, line, type)
        self.y += 4 if words else 0

    def _rule(self, colour: str = HAIR) -> None:
        self.picture.strokes.append(Stroke(self.left, self.y, self.right, self.y, colour))

    def _anchor(self, at: int) -> tuple[float, Anchor]:
        """Figures stand to the right of their column. Rows of dots, and so their counts, start at its left."""
        if self.chart.layout == "dots":
            return self.ends[at] - self.widths[at] + 8, "start"
        return self.ends[at] - 6, "end"

    def _header(self) -> None:
        chart = self.chart
        wrapped = [self.wrap(text, width - 12, HEAD) for text, width in zip(chart.headers, self.widths, strict=True)]
        self.y += 14 * max(1, *map(len, wrapped))
        for at, lines in enumerate(wrapped):
            x, anchor = self._anchor(at)
            for up, line in enumerate(reversed(lines)):
                self._write(x, self.y - 14 * up, line, HEAD, anchor)
        self._write(self.label_x, self.y, chart.corner, HEAD)
        if chart.ranked:
            self._write(self.left, self.y, gettext("Rank"), HEAD)
        for position, text in chart.axis.ticks if chart.axis else ():
            self._write(self._in_strip(position), self.y, text, SMALL, "middle")
        self.y += 8
        self._rule(SOFT)

    def _in_strip(self, position: float) -> float:
        return round(self.strip_x + self.strip_width * position / 100, 1)

    def _strip(self, axis: Axis, marks: list[Mark], height: float) -> None:
        picture = self.picture
        middle = self.y + height / 2
        uprights = [(position, HAIR) for position, _text in axis.ticks]
        for position, colour in uprights + ([] if axis.rule is None else [(axis.rule, SOFT)]):
            x = self._in_strip(position)
            picture.strokes.append(Stroke(x, self.y, x, self.y + height, colour))
        for mark in marks:
            start, end = self._in_strip(mark.start), self._in_strip(mark.end)
            if mark.kind in ("dot", "ring"):
                picture.circles.append(Circle(start, middle, 4.5, self.palette.accent, mark.kind == "ring"))
            elif mark.kind == "other":
                picture.strokes.append(Stroke(start, middle - 7, start, middle + 7, "#9aa1a8", 1.5))
            else:
                colour, thickness, down = {
                    "range": (self.palette.pale, 3, 0),
                    "bar": (self.palette.accent, 12, 0),
                    "field": (HAIR, 12, 0),
                    "gain": (self.palette.accent, 8, -4),
                    "loss": (HARM, 8, 5),
                }[mark.kind]
                picture.strokes.append(Stroke(start, middle + down, end, middle + down, colour, thickness))

    def _dots(self, dots: Dots, x: float, y: float) -> float:
        colours = {"harmed": HARM, "disputed": PALE_HARM, "clear": GREY}
        for run in dots.runs:
            start = x + DOT_PITCH * run.start
            level = y + DOT_PITCH * (run.row + 0.5)
            if dots.as_bar:
                stroke = Stroke(start, level, start + DOT_PITCH * run.length, level, colours[run.kind], DOT_PITCH)
            else:
                start += DOT_PITCH / 2
                end = start + DOT_PITCH * (run.length - 1) + 0.1
                stroke = Stroke(start, level, end, level, colours[run.kind], DOT_PITCH * 0.75, DOT_PITCH)
            self.picture.strokes.append(stroke)
        return DOT_PITCH * dots.rows

    def _cell(self, cell: Cell, x: float, width: float, anchor: Anchor) -> float:
        main = MISSING if isinstance(cell.main, Missing) else FIGURE._replace(colour=TONES.get(cell.tone, INK))
        used = self._stack(x, [(cell.main, main), (cell.sub, SMALL), (cell.harm, SMALL)], width, anchor)
        if cell.dots:
            used += self._dots(cell.dots, x, self.y + used + 5)
            used += 3
        return used

    def _line(self, line: Line) -> None:
        if line.group:
            self.y += 30
            self._write(self.left, self.y - 8, line.group, HEAD)
            self._rule()
        texts: list[tuple[Words, Type]] = [(isolated(line.label), FIGURE if line.total else BODY)]
        if line.tag:
            texts.append((line.tag.text, Type(11, TONES.get(line.tag.result, SOFT), "bold")))
        texts += [(line.note, SMALL), ("; ".join(flag.text for flag in line.flags), FLAG)]
        heights = [self._stack(self.label_x, texts, self.label_width, "start")]
        if line.rank or line.key:
            heights.append(self._cell(line.rank or Cell(line.key), self.left, 50, "start"))
        for at, cell in enumerate(line.cells):
            x, anchor = self._anchor(at)
            heights.append(self._cell(cell, x, self.widths[at] - 10, anchor))
        height = round(max(heights) + 9)
        for cell, end, width in zip(line.cells, self.ends, self.widths, strict=True):
            area = (end - width + 1, self.y + 1, width - 2, height - 2)
            if cell.tone == "worst":
                self.picture.boxes.append(Box(*area, HARM, 0.1))
            elif cell.shade:
                colour = "#d9733f" if self.chart.adverse else self.palette.tint
                self.picture.boxes.append(Box(*area, colour, round(0.55 * cell.shade, 3)))
        if self.chart.axis:
            self._strip(self.chart.axis, line.marks, height)
        self.y += height
        self._rule()

    def _plot(self, plot: Plot) -> None:
        picture = self.picture
        accent = self.palette.accent
        left = self.left + 40
        top = self.y + 44
        width = self.right - left - 20 - (NAMES if plot.named else 0)

        def at(x: float, y: float) -> tuple[float, float]:
            return round(left + width * x / 100, 1), round(top + PLOT_HEIGHT * y / 100, 1)

        def leader(point: Point, x: float, y: float) -> None:
            picture.strokes.append(Stroke(*at(point.x, point.y), *at(x, y), SOFT, 1, 3))

        self._write(self.left, top - 18, plot.y.title, HEAD)
        self._write(left + width, top + PLOT_HEIGHT + 42, plot.x.title, HEAD, "end")
        for position, text in plot.rows:
            picture.strokes.append(Stroke(*at(0, position), *at(100, position), HAIR))
            self._write(left - 12, at(0, position)[1] + 4, text, SMALL, "end")
        for position, text in plot.x.ticks:
            picture.strokes.append(Stroke(*at(position, 0), *at(position, 100), HAIR))
            self._write(at(position, 0)[0], top + PLOT_HEIGHT + 22, text, SMALL, "middle")
        for series in plot.series:
            for start, end in series.segments:
                picture.strokes.append(Stroke(*at(start.x, start.y), *at(end.x, end.y), accent, 1.5))
            for point in series.points:
                picture.strokes.append(
                    Stroke(*at(point.x, point.top), *at(point.x, point.bottom), self.palette.pale, 3)
                )
                picture.circles.append(Circle(*at(point.x, point.y), 4, accent))
        if plot.named:
            for name, point, y in plot.names:
                leader(point, 100, y)
                self._write(left + width + 4, at(0, y)[1] + 4, name, Type(12))
        else:
            for key, point, x, y in plot.labels:
                leader(point, x, y)
                picture.circles.append(Circle(*at(x, y), 9, accent))
                self._write(at(x, y)[0], at(x, y)[1] + 4, key, Type(11, WHITE, "bold"), "middle")
        self.y += PLOT_HEIGHT + 96

    def finished(self) -> Picture:
        frame = self.frame
        if frame.logo:
            self.picture.logo = Box(self.left, self.y, *LOGO, WHITE)
            self.y += LOGO[1] + 6
        self._paragraph(frame.banner, BANNER)
        self._paragraph(frame.kicker, KICKER._replace(colour=self.palette.accent))
        self._paragraph(frame.title, TITLE._replace(size=frame.title_size))
        self._paragraph(frame.lead, BODY)
        self._paragraph(frame.about, ABOUT)
        if self.chart.plot:
            self._plot(self.chart.plot)
        self.y += 10
        self._header()
        for line in self.chart.lines:
            self._line(line)
        self.y += 4
        self._paragraph(frame.caution, CAUTION)
        self._paragraph(frame.note, FOOT)
        self._paragraph(frame.source, FOOT)
        self.picture.height = round(self.y + max(frame.margin - 8, 0))
        return self.picture
