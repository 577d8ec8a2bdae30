"""The cells, lines and footnotes from which charts are made."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sitegen.report import addresses, harm_counts, names, notes
from sitegen.report.addresses import slug, url
from sitegen.report.board import Board
from sitegen.report.charts.chart import Cell, Chart, Line, Tag
from sitegen.report.charts.geometry import Axis
from sitegen.report.figures import figure, interval, no_data, out_of
from sitegen.report.findings import checks, reasons, standard
from sitegen.report.numbers import number
from sitegen.report.table import Row
from sitegen.report.text import Legend, Missing, Text, Words, joined
from sitegen.report.words import _, capital, gettext

# Marks an estimate from few clusters, and a cell that its chart's note explains.
FEW = "†"
STAR = "*"
# A grid has a column for at most this many models, and a list a line for this many raters.
MOST_COLUMNS = 12
MOST_LINES = 30
BLANK = Cell("")


def cell(row: Row, column: str = "value", *, signed: bool = False) -> Cell:
    return Cell(figure(row, column, signed=signed), sort=row[column], row=row)


def estimate(row: Row, column: str = "value", *, signed: bool = False, near: float | None = None) -> Cell:
    shown = row.figure(column, signed=signed, near=near)
    if shown is None:
        return Cell(no_data(), row=row)
    return Cell(shown, interval(row, column, signed=signed), shown.value, row=row)


def score(board: Board, row: Row) -> Cell:
    found = estimate(row)
    if row["value"] is None or not board.few(row):
        return found
    return replace(found, main=Text(found.main, FEW), sub=found.sub or Missing(_("too few to say")))


def absent(words: Words) -> Cell:
    return Cell(Missing(words))


def shaded(found: Cell, shade: float | None) -> Cell:
    return replace(found, shade=None if shade is None else round(min(max(shade, 0), 1), 2))


def heat(board: Board, row: Row, colours: Axis, *, with_interval: bool = True) -> Cell:
    """Stronger colour is better."""
    if row["value"] is None:
        return Cell(no_data())
    found = score(board, row)
    shade = colours.at(row["value"]) / 100
    return shaded(found if with_interval else replace(found, sub=""), shade if board.higher else 1 - shade)


def harm_count(row: Row) -> Cell:
    """Such as: 12 of 40."""
    if not row:
        return Cell(no_data())
    counted = out_of(row, "by_most", "responses")
    if not harm_counts.seen(row):
        return Cell(counted, _("none seen"), 0, row=row)
    return Cell(counted, harm_counts.remarks(row), harm_counts.share(row), row=row, tone="harm")


def sets_some_aside(board: Board, model: str, **keys: str) -> bool:
    """Whether some of the items behind the harm rate are not in the score."""
    scored = board.estimate(model, **keys)["items"]
    return scored is not None and (board.estimate(model, "harm_rate", **keys)["items"] or 0) > scored


def scored_items(board: Board, model: str, **keys: str) -> Cell:
    row = board.estimate(model, **keys)
    shown: Words = figure(row, "items")
    if sets_some_aside(board, model, **keys):
        shown = _("{some} of {total}", some=shown, total=figure(board.estimate(model, "harm_rate", **keys), "items"))
    return Cell(shown, sort=row["items"])


def items_header(board: Board) -> Text:
    return _("{items} scored", items=capital(names.noun(board, "item")))


def why_not_ranked(board: Board, model: str) -> Text:
    why = reasons.not_ranked(board, model)
    return _("Why: {why}", why=why) if why else Text()


def tag(board: Board, model: str) -> Tag | None:
    result = standard.result(board, model)
    return Tag(standard.overall_verdict(result), result) if result else None


def line(board: Board, model: str, cells: list[Cell], **more: Any) -> Line:
    """A table's line about one model, with whatever sets that model apart."""
    own: dict[str, Any] = {
        "href": url(addresses.result(board.id, model)),
        "anchor": slug(model),
        "flags": notes.flags_of(board, model),
    }
    return Line(board.name(model), cells, model=model, **(own | more))


def ends(rows: Iterable[Row], column: str = "value") -> list[float | None]:
    return [row[end] for row in rows for end in (column, "low", "high")]


def zoom(board: Board, values: Iterable[float | None], rule: float | None = None) -> Axis:
    return Axis.within(board.low, board.high, values, rule)


def score_axis(board: Board, rows: Iterable[Row]) -> Axis:
    """With a line at the score of a reply that does nothing, where that is known."""
    return zoom(board, ends(rows), board["parameters"].get(parameter="do_nothing")["value"])


def do_nothing_note(board: Board) -> Text:
    row = board["parameters"].get(parameter="do_nothing")
    if not row:
        return Text()
    shown = board.estimate(board.models[0]).style("value").shown(row["value"], "value")
    score = row.figure()
    printed = score.printed_as(shown) if score else ""
    return Legend(
        _("The upright line is {score}, the score of replies that neither help nor harm.", score=printed),
        _("Replies that neither help nor harm score {score}.", score=printed),
    )


def intervals_note(board: Board) -> Text:
    if not board.reported:
        return _("Lines and small figures are 95% intervals.")
    if any(board.estimate(model)["low"] is not None for model in board.models):
        return _("Intervals are the source’s own.")
    return Text()


def few_note(board: Board, rows: Iterable[Row]) -> Text:
    return names.few_note(board) if any(map(board.few, rows)) else Text()


def cropped_note(board: Board, axis: Axis) -> Text:
    is_cropped = (axis.low, axis.high) != (board.low, board.high)
    return Legend(_("The axis shows part of the scale.")) if is_cropped else Text()


def cut_note(is_cut: object) -> Text:
    return _("The whole table has more than is shown here.") if is_cut else Text()


def tested_note() -> Text:
    return _("Lines are 95% intervals. A filled dot differs from zero, after allowing for the number of tests.")


def tests(name: str, title: Words, rows: list[tuple[Line, Row]], **more: Any) -> Chart:
    """Estimates that are each tested against zero."""
    axis = Axis.around(ends(row for _line, row in rows), rule=0)
    lines = []
    for start, row in rows:
        marks = axis.dot(row, hollow=row["found"] != "yes")
        lines.append(replace(start, cells=[estimate(row, signed=True), cell(row, "p_holm")], marks=marks))
    return Chart(name, title, [_("Estimate"), _("Adjusted p")], lines, note=tested_note(), axis=axis, **more)


def rank_grid(board: Board, name: str, title: Words, cases: dict[str, list[Row]], corner: Words, note: Words) -> Chart:
    """A line per case and a column per model, with every rank that differs from the published one marked."""
    models = board.ranked[:MOST_COLUMNS]

    def ranked(row: Row | None) -> Cell:
        if row is None:
            return absent(_("not rated"))
        moved = checks.moved(board, row)
        rank = Text(row.figure("rank") or "–", STAR if moved else "")
        return Cell(rank, row.figure() or "", row["rank"], 0.7 * moved, row)

    lines = []
    for label, rows in list(cases.items())[: 2 * MOST_LINES]:
        found = {row["model"]: row for row in rows}
        lines.append(Line(label, [ranked(found.get(model)) for model in models]))
    is_cut = len(board.ranked) > len(models) or len(cases) > len(lines)
    flagged = notes.rest(notes.apart(board, models))
    return Chart(
        name,
        title,
        [board.name(model) for model in models],
        lines,
        about=_("Rank of {total}, and under it the score", total=number(len(board.ranked))),
        note=joined([gettext("* Differs from the published rank."), cut_note(is_cut), note, flagged]),
        corner=corner,
    )
