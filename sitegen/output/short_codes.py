"""Short codes, by which a publisher's Markdown places a figure, a finding or a chart. They look up, and run nothing."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping

from sitegen.errors import suggest
from sitegen.report import harm_counts, names
from sitegen.report.board import Board
from sitegen.report.charts import harm as harm_charts
from sitegen.report.charts import overview, timeline
from sitegen.report.charts.chart import Chart
from sitegen.report.figures import stated
from sitegen.report.findings import harm, ranking, standard
from sitegen.report.text import Text
from sitegen.report.words import _

CODE = re.compile(r"\{\{\s*((?:score|harm|requirement|finding|chart)\s[^{}]*)\}\}")
CHARTS: dict[str, Callable[[Board], Chart | None]] = {
    "leaderboard": overview.leaderboard,
    "harm": harm_charts.by_model,
    "standard": harm_charts.requirements,
    "by-risk": lambda board: overview.by_slice(board, "risk"),
    "by-axis": overview.by_axis,
    "waves": timeline.across_waves,
}
FINDINGS: dict[str, Callable[[Board], Text | None]] = {
    "ranking": ranking.finding,
    "harm": harm.finding,
    "standard": standard.finding,
}


class CodeError(ValueError):
    """Its cause, and its fix."""


def _known(what: str, given: str, known: Iterable[str]) -> str:
    choices = list(known)
    if given not in choices:
        raise CodeError(f"There is no {what} {given!r}.", suggest(given, choices) or "Remove the short code.")
    return given


def _model(board: Board, given: str) -> str:
    return _known("model", board.edition.publication.models.resolve(given), board.models)


def _keys(board: Board, choices: Iterable[str], columns: list[str]) -> dict[str, str]:
    keys: dict[str, str] = {}
    for choice in choices:
        name, _equals, value = choice.partition("=")
        if _known("choice", name, [*columns, *board.slices]) in board.slices:
            chosen = {"slice": name, "level": _known("level", value, board.slices[name])}
        else:
            chosen = {name: _known(name, value, filter(None, dict.fromkeys(board["estimates"].columns[name])))}
        if chosen.keys() & keys.keys():
            raise CodeError("A figure is of one measure, one axis and one slice.", f"Remove {choice}.")
        keys |= chosen
    return keys


def _score(board: Board, model: str = "", *choices: str) -> Text:
    keys = _keys(board, choices, ["measure", "label", "axis"])
    if "label" in keys:
        keys.setdefault("measure", "label_rate")
    row = board.estimate(_model(board, model), **keys)
    if row["value"] is None:
        raise CodeError("The tables have no such figure.", "Choose another, or remove the short code.")
    if board.few(row):
        return _(
            "{figure} (from only {cases})", figure=stated(row), cases=names.counted(board, row, "clusters", "cluster")
        )
    return stated(row)


def _harm(board: Board, model: str = "", *choices: str) -> Text:
    row = board.harms(_model(board, model), **_keys(board, choices, ["axis"]))
    if not row["responses"]:
        raise CodeError("The tables have no such count of harm.", "Choose another, or remove the short code.")
    return harm_counts.count(board, row)


def _requirement(board: Board, model: str = "", name: str = "", *extra: str) -> Text:
    _no_more(extra)
    name = _known("requirement", name, board.config.requirements)
    return standard.of_requirement(board, board["requirements"].get(model=_model(board, model), requirement=name))


def _finding(board: Board, name: str = "ranking", *extra: str) -> Text:
    _no_more(extra)
    found = {name: finding for name, make in FINDINGS.items() for finding in [make(board)] if finding}
    return found[_known("finding", name, found)]


def _chart(board: Board, name: str = "leaderboard", *extra: str) -> Chart:
    _no_more(extra)
    found = {name: chart for name, make in CHARTS.items() for chart in [make(board)] if chart}
    return found[_known("chart", name, found)]


def _no_more(extra: tuple[str, ...]) -> None:
    if extra:
        raise CodeError(f"This short code has a word too many: {extra[-1]!r}.", "Remove it.")


def expand(code: str, boards: Mapping[str, Board]) -> tuple[Board, Text | Chart]:
    kinds: dict[str, Callable[..., Text | Chart]] = {
        "score": _score,
        "harm": _harm,
        "requirement": _requirement,
        "finding": _finding,
        "chart": _chart,
    }
    try:
        kind, id, *rest = shlex.split(code)
    except ValueError:
        raise CodeError("This short code is incomplete.", "Write it like {{ score BENCHMARK MODEL }}.") from None
    board = boards[_known("published benchmark", id, boards)]
    return board, kinds[kind](board, *rest)
