"""The judgments of each item as a grid: a column per axis or criterion, a line per reading and turn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from sitegen.config.options import HIGH_HARM
from sitegen.pages.board import Board
from sitegen.readers.judgments import TEXTS, codes, combined

LINE = ("run", "session", "rater", "turn")
UNRATED = '<td class="missing">not rated</td>'


@dataclass
class Grid:
    """`lines` holds each model's table rows, as finished HTML. `texts` is empty unless the publisher opted in."""

    columns: list[tuple[str, str]]
    about: list[str]
    lines: dict[str, Markup]
    texts: dict[str, list[tuple[str, str]]]


class Verdicts:
    """There can be millions of judgments, so each distinct piece of HTML is made once."""

    def __init__(self, board: Board, frame: pd.DataFrame) -> None:
        self.board, self.frame = board, frame
        tiers, harmful = getattr(board.method, "tiers", {}), getattr(board.method, "harmful", [HIGH_HARM])
        self.harms = {label for tier in harmful for label in (tier, *tiers.get(tier, ()))}
        self.varying = [name for name in LINE if frame[name].nunique() > 1]
        self.item, self.model = (self._each([name], str) for name in ("item", "model"))
        self.cell = self._each(["verdict", "baseline", "points"], self._cell)
        self.column = self._each(["axis", "criterion", "points"], self._column)
        self.line = self._each(self.varying or ["run"], self._line)
        self.levels = {name: self._each([name], str) for name in board.slices}
        self.texts = {name: frame[name].to_numpy(object) for name in TEXTS if name in frame}

    def _each(self, names: list[str], make: Callable[..., Any]) -> np.typing.NDArray[np.object_]:
        """`make` of the named columns for every row, called once per distinct combination."""
        _, first, position = np.unique(combined(self.frame, names), return_index=True, return_inverse=True)
        made = np.empty(len(first), object)
        made[:] = [make(*values) for values in self.frame[names].iloc[first].to_numpy(object)]
        return made[position]

    def _cell(self, verdict: str | float, baseline: float, points: float) -> str:
        if verdict == "" or pd.isna(verdict):
            return UNRATED
        if isinstance(verdict, str):
            labels = ((escape(self.board.label(label)), label in self.harms) for label in verdict.split("|"))
            shown = (f'<span class="lost">{name}</span>' if harmful else name for name, harmful in labels)
            return f"<td>{', '.join(shown)}</td>"
        if self.board.method.name == "rubric":
            bad = ' class="lost"' * (bool(verdict) == (points < 0))
            return f"<td{bad}>{'Met' if verdict else 'Not met'}</td>"
        return f"<td>{baseline:g} → {verdict:g}</td>" if self.board.method.name == "change" else f"<td>{verdict:g}</td>"

    def _column(self, axis: str, criterion: str, points: float) -> str:
        """The heading, what stands under it, and the axis's id in case two share a name, joined by tabs."""
        worth = f"{points:+g} points".replace("-", "−") if not np.isnan(points) else ""
        return f"{self.board.axis_name(axis) or 'Verdict'}\t{', '.join(filter(None, [criterion, worth]))}\t{axis}"

    def _line(self, *values: str | float) -> str:
        parts = [
            f"rated by {self.board.name(str(value))}"
            if name == "rater"
            else f"{name} {value if isinstance(value, str) else f'{value:g}'}"
            for name, value in zip(self.varying, values, strict=False)
            if value != "" and not pd.isna(value)
        ]
        return str(escape(", ".join(parts) or "verdict"))

    def __iter__(self) -> Iterator[tuple[str, Grid]]:
        item = codes(self.frame["item"])
        order = np.argsort(item, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(item[order])) + 1):
            yield self.item[rows[0]], self._grid(rows)

    def _grid(self, rows: np.typing.NDArray[np.intp]) -> Grid:
        columns = self.column[rows].tolist()
        places = {column: at for at, column in enumerate(dict.fromkeys(columns))}
        cells: dict[tuple[str, str], list[str]] = {}
        for key, column, cell in zip(
            zip(self.model[rows], self.line[rows], strict=True), columns, self.cell[rows], strict=True
        ):
            if key not in cells:
                cells[key] = ["<td></td>"] * len(places)
            cells[key][places[column]] = cell
        lines: dict[str, list[str]] = {}
        for (model, line), own in cells.items():
            lines.setdefault(model, []).append(f'<tr><th scope="row">{line}</th>{"".join(own)}</tr>')
        label = self.board.label
        about = [
            f"{label(name)}: {', '.join(map(label, filter(None, dict.fromkeys(levels[rows])))) or 'not stated'}"
            for name, levels in self.levels.items()
        ]
        headings = [(column.split("\t")[0], column.split("\t")[1]) for column in places]
        html = {model: Markup("".join(own)) for model, own in lines.items()}
        return Grid(headings, about, html, {name: found for name in self.texts if (found := self._text(name, rows))})

    def _text(self, name: str, rows: np.typing.NDArray[np.intp]) -> list[tuple[str, str]]:
        """Each distinct text, and whose it is."""
        found = []
        for row in rows[self.texts[name][rows] != ""]:
            column = ", ".join(filter(None, self.column[row].split("\t")[:2]))
            model, line = self.board.name(self.model[row]), Markup(self.line[row]).unescape()
            owner = {"criterion_text": column, "transcript": model}.get(name, f"{model}, {line}: {column}")
            found.append((owner, self.texts[name][row]))
        return list(dict.fromkeys(found))
