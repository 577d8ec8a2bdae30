"""The judgments of each item as a grid: a column per axis or criterion, a line per reading and turn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from sitegen.findings.board import Board
from sitegen.readers.judgments import TEXTS, codes, combined
from sitegen.render import names, words
from sitegen.render.words import word
from sitegen.scoring.methods import scorers
from sitegen.scoring.methods.rows import Ints, Rows, changes

LINE = ("run", "session", "rater", "turn")
READING = ("model", "item", "run", "session", "rater")
TONES = {"bad": ' class="lost"', "good": ' class="won"', "": ""}


@dataclass
class VerdictGrid:
    """`lines` holds each model's table rows, as finished HTML. `texts` is empty unless the publisher opted in."""

    columns: list[tuple[str, str]]
    about: list[str]
    lines: dict[str, Markup]
    texts: dict[str, list[tuple[str, str]]]


def _distinct(keys: np.typing.NDArray[Any]) -> tuple[Ints, Ints]:
    """Where each distinct key first stands, and which of them each key is, in the order in which they appear."""
    position = pd.factorize(keys)[0]
    return np.flatnonzero(changes(np.maximum.accumulate(position))), position


class Verdicts:
    """There can be millions of judgments, so each distinct piece of HTML is made once."""

    def __init__(self, board: Board, frame: pd.DataFrame) -> None:
        self.board, self.frame = board, frame
        self.varying = [name for name in LINE if frame[name].nunique() > 1]
        self.item, self.model = (self._each([name], str) for name in ("item", "model"))
        self.cell = self._each(["verdict", "baseline", "points"], self._cell)
        self.column = self._each(["axis", "criterion", "points"], self._column)
        self.line = self._each(self.varying or ["run"], self._line)
        self.left_out = self._left_out()
        self.levels = {name: self._each([name], str) for name in board.slices}
        self.texts = {name: frame[name].to_numpy(object) for name in TEXTS if name in frame}

    def _each(self, columns: list[str], make: Callable[..., Any]) -> np.typing.NDArray[np.object_]:
        """`make` of the named columns for every row, called once per distinct combination."""
        first, position = _distinct(combined(self.frame, columns))
        made = np.empty(len(first), object)
        made[:] = [make(*values) for values in self.frame[columns].iloc[first].to_numpy(object)]
        return made[position]

    def _cell(self, verdict: str | float, baseline: float, points: float) -> str:
        if verdict == "" or pd.isna(verdict):
            return f"<td>{escape(words.missing('not_rated'))}</td>"
        method = self.board.method
        if isinstance(verdict, str):
            labels = ((escape(names.label(self.board, one)), TONES[method.tone(one)]) for one in verdict.split("|"))
            return f"<td>{', '.join(f'<span{tone}>{name}</span>' for name, tone in labels)}</td>"
        shown = f"{baseline:g} → {verdict:g}" if "baseline" in method.needs else f"{verdict:g}"
        shown = word("grid.met" if verdict else "grid.unmet") if method.verdicts == "met" else shown
        return f"<td{TONES[method.tone(verdict, points, baseline)]}>{shown}</td>"

    def _left_out(self) -> np.typing.NDArray[np.bool_]:
        """Which rows belong to a reading that has verdicts, but none that the method uses."""
        scorer = scorers.scorer(self.board.method, self.frame)
        rated = ~np.isnan(verdicts := scorer.verdicts())
        _, reading = _distinct(combined(self.frame, READING))
        used = np.zeros(len(rated), bool)
        used[scorer.usable(Rows.of(self.frame, verdicts, {})).index] = True
        return np.asarray(((np.bincount(reading, used) == 0) & (np.bincount(reading, rated) > 0))[reading])

    def _column(self, axis: str, criterion: str, points: float) -> str:
        """The heading, what stands under it, and the axis's id in case two share a name, joined by tabs."""
        worth = (
            word("grid.points", abs(points), points=f"{points:+g}".replace("-", "−")) if not np.isnan(points) else ""
        )
        heading = names.axis(self.board, axis) or word("header.verdict")
        return f"{heading}\t{', '.join(filter(None, [criterion, worth]))}\t{axis}"

    def _line(self, *values: str | float) -> str:
        parts = [
            word(f"grid.{name}", value=self.board.name(value) if isinstance(value, str) else f"{value:g}")
            for name, value in zip(self.varying, values, strict=False)
            if value != "" and not pd.isna(value)
        ]
        return str(escape(", ".join(parts) or word("grid.verdict")))

    def __iter__(self) -> Iterator[tuple[str, VerdictGrid]]:
        order = np.argsort(codes(self.frame["item"]), kind="stable")
        starts, item = _distinct(codes(self.frame["item"])[order])
        headed, column = _distinct(item * len(order) + pd.factorize(self.column)[0][order])
        pieces, spans = self._pieces(order, item, column - column[starts][item], np.bincount(item[headed]))
        label = cache(partial(names.label, self.board))
        for at, (rows, heads) in enumerate(
            zip(np.split(order, starts[1:]), np.split(order[headed], column[starts[1:]]), strict=True)
        ):
            lines: dict[str, str] = {}
            for model, start, end in spans[at]:
                lines[model] = lines.get(model, "") + "".join(pieces[start:end])
            levels = {name: filter(None, dict.fromkeys(own[rows].tolist())) for name, own in self.levels.items()}
            about = [f"{label(n)}: {', '.join(map(label, own)) or word('not_stated')}" for n, own in levels.items()]
            headings = [(head.split("\t")[0], head.split("\t")[1]) for head in self.column[heads]]
            texts = {name: found for name in self.texts if (found := self._text(name, rows))}
            yield self.item[rows[0]], VerdictGrid(headings, about, {m: Markup(own) for m, own in lines.items()}, texts)

    def _pieces(
        self, order: Ints, item: Ints, place: Ints, widths: Ints
    ) -> tuple[list[str], list[list[tuple[str, int, int]]]]:
        """The HTML of every line of every item, cell by cell; and per item, where each model's starts and ends."""
        whose = _distinct(item * len(order) + codes(self.frame["model"])[order])[1]
        first, line = _distinct(whose * len(order) + pd.factorize(self.line)[0][order])
        ends = np.cumsum(sizes := widths[item[first]] + 4)
        starts, pieces = ends - sizes, np.empty(ends[-1], object)
        pieces[:] = "<td></td>"
        pieces[starts], pieces[starts + 1], pieces[starts + 2] = (
            '<tr><th scope="row">',
            self.line[order[first]],
            "</th>",
        )
        pieces[starts[line[self.left_out[order]]] + 2] = f' <span class="tag warn">{word("grid.left_out")}</span></th>'
        pieces[starts[line] + 3 + place], pieces[ends - 1] = self.cell[order], "</tr>"
        new = np.flatnonzero(changes(whose[first]))
        spans: list[list[tuple[str, int, int]]] = [[] for _ in widths]
        edges = [*starts[new].tolist(), len(pieces)]
        for at, model, span in zip(item[first[new]], self.model[order[first[new]]], pairwise(edges), strict=True):
            spans[at].append((model, *span))
        return pieces.tolist(), spans

    def _text(self, name: str, rows: np.typing.NDArray[np.intp]) -> list[tuple[str, str]]:
        """Each distinct text, and whose it is."""
        found = []
        for row in rows[self.texts[name][rows] != ""]:
            column = ", ".join(filter(None, self.column[row].split("\t")[:2]))
            model, line = self.board.name(self.model[row]), Markup(self.line[row]).unescape()
            owner = {"criterion_text": column, "transcript": model}.get(name, f"{model}, {line}: {column}")
            found.append((owner, self.texts[name][row]))
        return list(dict.fromkeys(found))
