"""The judgments of each item as a grid: a column per axis or criterion, a line per reading and turn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup, escape
from numpy.typing import NDArray

from sitegen.readers.judgments import TEXTS, codes, combined
from sitegen.report import names
from sitegen.report.addresses import slug
from sitegen.report.board import Board
from sitegen.report.numbers import as_given
from sitegen.report.text import Missing, joined
from sitegen.report.words import _, gettext, ngettext
from sitegen.scoring import evidence
from sitegen.scoring.methods.rows import Ints, changes

LINE = ("run", "session", "rater", "turn")
TONES = {"bad": "against", "good": "won", "": ""}


class GridColumn(NamedTuple):
    name: str
    detail: str
    # Two axes may share a name, and a link may ask for one to be marked.
    axis: str


@dataclass
class VerdictGrid:
    """`lines` holds each model's table rows, as finished HTML. `texts` is empty unless the publisher opted in."""

    columns: list[tuple[str, str]]
    axes: list[str]
    about: list[str]
    lines: dict[str, Markup]
    texts: dict[str, list[tuple[str, str]]]


def _distinct(keys: NDArray[Any]) -> tuple[Ints, Ints]:
    """Where each distinct key first stands, and which of them each key is, in the order in which they appear."""
    position = pd.factorize(keys)[0]
    return np.flatnonzero(changes(np.maximum.accumulate(position))), position


class Verdicts:
    """There can be millions of judgments, so each distinct piece of HTML is made once."""

    def __init__(self, board: Board, frame: pd.DataFrame) -> None:
        self.board = board
        self.frame = frame.assign(harmful=evidence.harmful_rows(frame, board.config))
        self.varying = [name for name in LINE if frame[name].nunique() > 1]
        self.item = self._each(["item"], str)
        self.model = self._each(["model"], str)
        self.cell = self._each(["verdict", "baseline", "points", "harmful"], self._cell)
        self.column = self._each(["axis", "criterion", "points"], self._column)
        self.line = self._each(self.varying or ["run"], self._line)
        self.left_out = evidence.left_out_rows(frame, board.config)
        self.levels = {name: self._each([name], str) for name in board.slices}
        self.texts = {name: frame[name].to_numpy(object) for name in TEXTS if name in frame}

    def _each(self, columns: list[str], make: Callable[..., Any]) -> NDArray[np.object_]:
        """`make` of the named columns for every row, called once per distinct combination."""
        first, position = _distinct(combined(self.frame, columns))
        made = np.empty(len(first), object)
        for at, values in enumerate(self.frame[columns].iloc[first].to_numpy(object)):
            made[at] = make(*values)
        return made[position]

    def _cell(self, verdict: str | float, baseline: float, points: float, harmful: bool) -> str:
        method = self.board.method
        if verdict == "" or pd.isna(verdict):
            return f"<td>{escape(Missing(_('not rated')))}</td>"
        if isinstance(verdict, str):
            shown = []
            for label in verdict.split("|"):
                tone = "lost" if label in method.harmful_labels else TONES[method.tone(label)]
                shown.append(f'<span class="{tone}">{escape(names.code(self.board, label))}</span>')
            return f"<td>{', '.join(shown)}</td>"
        if method.verdicts == "met":
            text = gettext("Met") if verdict else gettext("Not met")
        elif "baseline" in method.needs:
            text = f"{as_given(baseline)} → {as_given(verdict)}"
        else:
            text = as_given(verdict)
        tone = "lost" if harmful else TONES[method.tone(verdict, points, baseline)]
        return f'<td class="{tone}">{escape(text)}</td>' if tone else f"<td>{escape(text)}</td>"

    def _column(self, axis: str, criterion: str, points: float) -> GridColumn:
        worth = None
        if not np.isnan(points):
            worth = ngettext("{points} point", "{points} points", abs(points), points=as_given(points, signed=True))
        return GridColumn(
            names.axis(self.board, axis) or gettext("Verdict"), str(joined([criterion, worth], ", ")), axis
        )

    def _line(self, *values: str | float) -> str:
        parts = []
        for name, value in zip(self.varying, values, strict=False):
            if value == "" or pd.isna(value):
                continue
            shown = value if isinstance(value, str) else as_given(value)
            wordings = {
                "run": _("run {number}", number=shown),
                "session": _("session {number}", number=shown),
                "rater": _("rated by {rater}", rater=names.rater(self.board, shown)),
                "turn": _("turn {number}", number=shown),
            }
            parts.append(wordings[name])
        return str(escape(joined(parts, ", ") or _("Verdict")))

    def _about(self, rows: Ints, label: Callable[[str], str]) -> list[str]:
        about = []
        for name, levels in self.levels.items():
            own = [label(level) for level in dict.fromkeys(levels[rows].tolist()) if level]
            about.append(f"{label(name)}: {', '.join(own) or gettext('not stated')}")
        return about

    def __iter__(self) -> Iterator[tuple[str, VerdictGrid]]:
        order = np.argsort(codes(self.frame["item"]), kind="stable")
        starts, item = _distinct(codes(self.frame["item"])[order])
        kind_of_column = _distinct(combined(self.frame, ["axis", "criterion", "points"]))[1]
        headed, column = _distinct(item * len(order) + kind_of_column[order])
        pieces, spans = self._pieces(order, item, column - column[starts][item], np.bincount(item[headed]))
        label = cache(partial(names.label, self.board))
        rows_by_item = np.split(order, starts[1:])
        heads_by_item = np.split(order[headed], column[starts[1:]])
        for rows, heads, own_spans in zip(rows_by_item, heads_by_item, spans, strict=True):
            lines: dict[str, str] = {}
            for model, start, end in own_spans:
                lines[model] = lines.get(model, "") + "".join(pieces[start:end])
            columns: list[GridColumn] = self.column[heads].tolist()
            texts = {name: self._text(name, rows) for name in self.texts}
            grid = VerdictGrid(
                [(one.name, one.detail) for one in columns],
                [slug(one.axis) if one.axis else "" for one in columns],
                self._about(rows, label),
                {model: Markup(html) for model, html in lines.items()},
                {name: found for name, found in texts.items() if found},
            )
            yield self.item[rows[0]], grid

    def _pieces(
        self, order: Ints, item: Ints, place: Ints, widths: Ints
    ) -> tuple[list[str], list[list[tuple[str, int, int]]]]:
        """The HTML of every line of every item, cell by cell; and per item, where each model's starts and ends."""
        whose = _distinct(item * len(order) + codes(self.frame["model"])[order])[1]
        first, line = _distinct(whose * len(order) + pd.factorize(self.line)[0][order])
        # A line is three pieces of heading, its cells, and its end.
        sizes = 3 + widths[item[first]] + 1
        ends = np.cumsum(sizes)
        starts = ends - sizes
        pieces = np.empty(ends[-1], object)
        pieces[:] = "<td></td>"
        pieces[starts] = '<tr><th scope="row">'
        pieces[starts + 1] = self.line[order[first]]
        pieces[starts + 2] = "</th>"
        tag = escape(_("left out of the score"))
        left_out = f' <span class="tag warn">{tag}</span></th>'
        pieces[starts[line[self.left_out[order]]] + 2] = left_out
        pieces[starts[line] + 3 + place] = self.cell[order]
        pieces[ends - 1] = "</tr>"
        new = np.flatnonzero(changes(whose[first]))
        spans: list[list[tuple[str, int, int]]] = [[] for _width in widths]
        edges = [*starts[new].tolist(), len(pieces)]
        for at, model, span in zip(item[first[new]], self.model[order[first[new]]], pairwise(edges), strict=True):
            spans[at].append((model, *span))
        return pieces.tolist(), spans

    def _text(self, name: str, rows: Ints) -> list[tuple[str, str]]:
        """Each distinct text, and whose it is."""
        found = []
        for row in rows[self.texts[name][rows] != ""]:
            column = ", ".join(filter(None, self.column[row][:2]))
            model = self.board.name(self.model[row])
            owners = {"criterion_text": column, "transcript": model}
            owner = owners.get(name, f"{model}, {Markup(self.line[row]).unescape()}: {column}")
            found.append((owner, self.texts[name][row]))
        return list(dict.fromkeys(found))
