"""The parts of a PDF, as the plain data that templates/reports/parts.typ prints."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sitegen.output.brand import Palette
from sitegen.output.fonts import Fonts
from sitegen.output.picture import LEAST_WIDTH, Frame, Layout
from sitegen.report import names
from sitegen.report.board import Board
from sitegen.report.caveats import Weight
from sitegen.report.charts.chart import Chart
from sitegen.report.notes import Note
from sitegen.report.text import Words, joined, plain
from sitegen.report.words import _, capital, date, quoted

Part = dict[str, Any]
# A wider picture would be printed too small, and a taller one would not fit on a page.
MOST_WIDTH = 900
MOST_HEIGHT = 860
UNBROKEN = re.compile(r"(https?://\S+)|[A-Za-z0-9_.]{24}(?=[A-Za-z0-9_.]{4})")


def breakable(words: Words) -> str:
    """A very long word is given places to break, or it would run off the page. A link stays as it is."""
    text = plain(words)
    return UNBROKEN.sub(lambda found: found[1] or f"{found[0]}\u200b", text) if len(text) >= 28 else text


def heading(text: Words, level: int = 2) -> Part:
    return {"kind": "heading", "text": breakable(text), "level": level}


def paragraph(text: Words, kind: str = "text") -> Part:
    return {"kind": kind, "text": breakable(text)}


def bullets(items: Iterable[Words]) -> Part:
    return {"kind": "list", "items": list(map(breakable, items))}


def facts(items: Iterable[tuple[Words, Words]]) -> Part:
    return {"kind": "facts", "items": [(breakable(name), breakable(value)) for name, value in items]}


def notice(label: Words, text: Words) -> Part:
    return {"kind": "notice", "label": breakable(label), "text": breakable(text)}


def link(label: Words, address: str) -> Part:
    return {"kind": "link", "label": plain(label), "address": address, "absolute": "://" in address}


def columns(*sides: tuple[Words, Iterable[Words]], level: int = 2) -> Part:
    listed = [(plain(name), list(map(breakable, items))) for name, items in sides]
    return {"kind": "columns", "level": level, "columns": listed}


def title(board: Board, kicker: Words, text: Words, standfirst: Words, model: str | None = None) -> Part:
    version = _("Version {version}, {dated}", version=board.config.version, dated=names.dated(board, model))
    byline = joined([version, names.sponsors(board), capital(names.release(board))], " · ")
    given = {"kicker": kicker, "text": text, "standfirst": standfirst, "byline": byline}
    return {"kind": "title"} | {name: breakable(value) for name, value in given.items()}


def caveats(found: list[Note]) -> list[Part]:
    """The banner is on every page already."""
    labels = {Weight.CARE: _("Read with care."), Weight.NOTE: _("Note.")}
    texts = {weight: joined(note.text for note in found if note.weight is weight) for weight in labels}
    return [notice(labels[weight], text) for weight, text in texts.items() if text]


def replies(board: Board, models: Iterable[str]) -> list[Part]:
    """Each paragraph of a reply stays one."""
    found = []
    for reply in (reply for reply in board.config.replies if reply.model in models):
        label = _(
            "Reply from {who} about {model}, {date}.",
            who=reply.by,
            model=board.name(reply.model),
            date=date(reply.date),
        )
        lines = [breakable(line) for line in reply.text.splitlines() if line.strip()]
        found.append(notice(label, "") | {"text": str(quoted("\n".join(lines)))})
    return found


def _read_aloud(chart: Chart) -> str:
    """The picture's figures, for a screen reader."""
    lines = []
    for line in chart.lines:
        cells = zip(chart.headers, line.cells, strict=True)
        figures = (joined([header, cell.main, cell.sub, cell.harm], ", ") for header, cell in cells if cell.main)
        lines.append(joined([line.label, line.tag.text if line.tag else "", line.note, *figures], "; "))
    return plain(joined(lines, ". "))


def _pictures(chart: Chart, fonts: Fonts, palette: Palette) -> list[Part]:
    """Halves the chart until each piece fits on a page."""
    layout = Layout(chart, Frame(margin=2), fonts, palette, LEAST_WIDTH)
    halves: list[Chart] = []
    if layout.width > MOST_WIDTH and len(chart.headers) > 1:
        middle = (len(chart.headers) + 1) // 2
        for part in (slice(middle), slice(middle, None)):
            lines = [replace(line, cells=line.cells[part]) for line in chart.lines]
            halves.append(replace(chart, headers=chart.headers[part], lines=lines))
        halves[1] = replace(halves[1], axis=None, plot=None)
    else:
        picture = layout.finished()
        if picture.height <= MOST_HEIGHT or len(chart.lines) < 2:
            return [picture.for_typst() | {"description": _read_aloud(chart)}]
        size = max(int(0.9 * len(chart.lines) * MOST_HEIGHT / picture.height), 1)
        for start in range(0, len(chart.lines), size):
            halves.append(replace(chart, lines=chart.lines[start : start + size], plot=None if start else chart.plot))
    return [picture for half in halves for picture in _pictures(half, fonts, palette)]


def chart(given: Chart | None, fonts: Fonts, palette: Palette, level: int = 2) -> list[Part]:
    if not given or not given.has_figures:
        return []
    words = {"title": given.title, "about": joined([given.lead, given.about]), "note": given.note}
    part = {"kind": "exhibit", "level": level, "pictures": _pictures(given, fonts, palette)}
    return [part | {name: breakable(value) for name, value in words.items()}]
