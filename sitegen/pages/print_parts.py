"""Exhibits and sentences as the plain data that templates/reports/parts.typ prints."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from sitegen.charts import layout
from sitegen.charts.exhibit import Cell, Exhibit, Line
from sitegen.charts.figures import MISSING
from sitegen.pages import claims, text
from sitegen.pages.board import Board

Part = dict[str, Any]
# More columns than this go into a further table.
COLUMNS, BESIDE_CHART = 6, 4
UNBROKEN = re.compile(r"(https?://\S+)|[A-Za-z0-9_.]{24}(?=[A-Za-z0-9_.]{4})")


def plain(words: Markup | str) -> str:
    """A very long word is given places to break, or it would run over its neighbours. A link stays as it is."""
    words = layout.plain(words)
    return words if len(words) < 28 else UNBROKEN.sub(lambda found: found[1] or f"{found[0]}\u200b", words)


def clipped(words: str, most: int) -> str:
    return words if len(words) <= most else f"{words[:most].rsplit(' ', 1)[0]} … (in full on the site)"


def heading(words: str, level: int = 2) -> Part:
    return {"kind": "heading", "text": plain(words), "level": level}


def paragraph(words: Markup | str, kind: str = "text") -> Part:
    return {"kind": kind, "text": plain(words)}


def bullets(items: Iterable[Markup | str]) -> Part:
    return {"kind": "list", "items": list(map(plain, items))}


def facts(items: Iterable[tuple[str, Markup | str]]) -> Part:
    return {"kind": "facts", "items": [(plain(name), plain(value)) for name, value in items]}


def notice(label: str, words: str) -> Part:
    return {"kind": "notice", "label": plain(label), "text": plain(words)}


def link(label: str, board: Board, address: str) -> Part:
    target = board.permalink(address)
    return {"kind": "link", "label": f"{label}:", "address": target, "absolute": "://" in target}


def title(board: Board, kicker: str, words: str, standfirst: str) -> Part:
    release = board.release_state
    byline = [
        f"Version {board.config.version}, {board.dated}",
        f"Paid for by: {board.sponsors}",
        "Not peer-reviewed" if board.config.peer_reviewed is False else "",
        release[0].upper() + release[1:],
    ]
    given = {"kicker": kicker, "text": words, "standfirst": standfirst, "byline": " · ".join(filter(None, byline))}
    return {"kind": "title"} | {name: plain(value) for name, value in given.items()}


def limits(board: Board, level: int) -> Part:
    names = ("You can say", "You cannot say")
    columns = [(name, list(map(plain, said))) for name, said in zip(names, claims.limits(board), strict=True)]
    return {"kind": "columns", "level": level, "columns": columns}


def notices(board: Board, model: str | None, most: int = 20_000) -> list[Part]:
    """Corrections and developers' replies, about one model or all of them."""
    found = [
        notice(f"Corrected on {text.date(correction.date)}.", clipped(correction.reason, most))
        for correction in board.edition.history.corrections_for(board.id, model)
    ]
    for reply in board.config.replies:
        if reply.model == model or (model is None and reply.model in board.models):
            about = "" if model else f" about {board.name(reply.model)}"
            label = f"Reply from {reply.by}{about}, {text.date(reply.date)}."
            found.append(notice(label, f"“{clipped(reply.text, most)}”"))
    return found


def _cell(cell: Cell) -> Part:
    return {"main": plain(cell.main), "sub": plain(cell.sub), "shade": cell.shade, "missing": cell.main == MISSING}


def _row(line: Line, headers: list[str]) -> Part:
    cells = list(map(_cell, line.cells))
    interval = f", interval {cells[0]['sub']}" if any(mark.kind == "range" for mark in line.marks) else ""
    return {
        "label": plain(line.label),
        "note": plain(line.note),
        "flags": " · ".join(flag.text for flag in line.flags),
        "group": plain(line.group),
        "rank": line.rank and _cell(line.rank),
        "cells": cells,
        "marks": [(mark.kind, mark.start, mark.end) for mark in line.marks],
        "alt": f"Chart for {plain(line.label)}. {headers[0]}: {cells[0]['main']}{interval}.",
        "strong": line.total,
        "chosen": False,
    }


def _width(header: str, cells: list[Part]) -> int:
    """Of a column of figures beside a chart, in points. A long header takes several lines."""
    words = [layout.text_width(word, 8.2) for word in header.split()]
    figures = (max(layout.text_width(cell["main"], 9.3), layout.text_width(cell["sub"], 7.4)) for cell in cells)
    return round(min(max([*words, sum(words) / 2.4, *figures]), 76)) + 12


def _table(exhibit: Exhibit, level: int) -> Part:
    headers = list(map(plain, exhibit.headers))
    rows = [_row(line, headers) for line in exhibit.lines]
    return {
        "kind": "exhibit",
        "level": level,
        **{name: plain(getattr(exhibit, name)) for name in ("title", "about", "note", "corner")},
        "ranked": exhibit.ranked,
        "axis": exhibit.axis and {"ticks": exhibit.axis.ticks, "rule": exhibit.axis.rule},
        "headers": headers,
        "widths": [_width(header, [row["cells"][at] for row in rows]) for at, header in enumerate(headers)],
        "rows": rows,
    }


def tables(exhibit: Exhibit | None, level: int = 2) -> list[Part]:
    """One table, or several of about equal width where the columns would not fit across a page."""
    if not exhibit or not exhibit.rows():
        return []
    columns = len(exhibit.headers)
    count = -(-columns // (BESIDE_CHART if exhibit.axis else COLUMNS))
    size, found = -(-columns // count), []
    for start in range(0, columns, size):
        lines = [replace(line, cells=line.cells[start : start + size]) for line in exhibit.lines]
        piece = replace(exhibit, headers=exhibit.headers[start : start + size], lines=lines)
        found.append(_table(replace(piece, title=f"{piece.title} (continued)", axis=None) if start else piece, level))
    return found


def prose(html: Markup) -> list[Part]:
    """The headings, paragraphs and lists of rendered Markdown. A table's rows become a list."""
    found: list[Part] = []
    flat = re.sub(r"</t[dh]>\s*(?=<t[dh])", " | ", re.sub(r"(?<=<li>)\s*<p>", "", str(html)))
    for tag, inside in re.findall(r"<(h\d|p|pre|li|tr)\b[^>]*>(.*?)(?=<(?:h\d|p|pre|li|tr)\b|\Z)", flat, re.DOTALL):
        if not (words := plain(Markup(inside))):
            continue
        if tag not in ("li", "tr"):
            found.append(heading(words, 3) if tag.startswith("h") else paragraph(words))
        elif found and found[-1]["kind"] == "list":
            found[-1]["items"].append(words)
        else:
            found.append(bullets([words]))
    return found
