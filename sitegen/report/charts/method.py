"""The tables that show how a score is made, and of what."""

from sitegen.report import names
from sitegen.report.board import Board
from sitegen.report.charts import cells
from sitegen.report.charts.chart import Cell, Chart, Line
from sitegen.report.charts.geometry import Axis
from sitegen.report.table import Row
from sitegen.report.text import Text, Words, joined
from sitegen.report.words import _, capital, gettext


def _label_note(board: Board, label: str) -> Text:
    codes = "; ".join(names.code(board, code) for code in board.method.codes_of(label))
    is_harm = label in board.method.harmful_named
    return joined([_("Counts as harm.") if is_harm else "", _("Codes: {codes}.", codes=codes) if codes else ""])


def weights(board: Board) -> Chart | None:
    """Of labels, where verdicts are labels, and otherwise of axes."""
    table = board["parameters"]
    titles = {
        "weight": _("Weight"),
        "anchor": _("Score if every turn had just this label"),
        "axis_low": _("Range from"),
        "axis_high": _("Range to"),
        "cap": _("Capped at"),
    }
    columns = [name for name in titles if table.where(parameter=name)]
    has_labels = board.method.verdicts != "number"
    lines = []
    for subject in (row["of"] for row in table.where(parameter="weight" if has_labels else "axis_low")):
        rows = [table.get(parameter=name, of=subject) for name in columns]
        own = [cells.cell(row) if row else cells.BLANK for row in rows]
        if has_labels:
            lines.append(Line(names.code(board, subject), own, note=_label_note(board, subject)))
        else:
            better = _("Higher is better.") if board.method.direction_of(subject) == "higher" else _("Lower is better.")
            lines.append(Line(names.axis(board, subject) or gettext("Rating"), own, note=better))
    if not lines:
        return None
    corner = _("Label") if has_labels else _("Axis")
    return Chart("weights", _("The weights"), [titles[name] for name in columns], lines, corner=corner)


def codebook(board: Board) -> list[tuple[str, str]]:
    if "labels" in board.config.withhold:
        return []
    return [(names.label(board, code), meaning) for code, meaning in board.config.codebook.items()]


def _step(row: Row) -> Words:
    """What a subtotal is. A judgment needs no such name."""
    if row["verdict"] or row["given"] is not None:
        return ""
    return {
        "met_points": _("Points of the met criteria"),
        "possible_points": _("Positive points on offer"),
        "share": _("Share of those points"),
        "clipped": _("Clipped to between 0 and 1"),
        "turn_mean": _("Mean over the turn’s axes"),
        "mean_over_turns": _("Mean over turns"),
        "worst_turn": _("Worst turn"),
        "place_in_range": _("Place in the range"),
        "position": _("Place in the range"),
        "weighted_mean": _("Weighted mean of the axes"),
        "relevant": _("Relevant ratings"),
        "best_share": _("Share of best practice, b"),
        "harm_share": _("Share of harm, h"),
        "credit": Text("50 + 50 b"),
        "harm_factor": Text("(1 − h)²"),
        "before": _("Before"),
        "after": _("After"),
        "change": _("Change"),
        "rose": _("Rose past the threshold (1 is yes)"),
        "score": _("Score"),
    }.get(row["code"], _("Value"))


def example(board: Board) -> Chart | None:
    rows = list(board["example"])
    if not rows:
        return None
    has_verdicts = any(row["verdict"] for row in rows)
    has_numbers = any(row["given"] is not None for row in rows)
    lines = []
    for row in rows:
        turn = _("Turn {number}", number=row["turn"]) if row["turn"] else ""
        where = joined([turn, names.axis(board, row["axis"])], ", ")
        own = []
        if has_verdicts:
            own.append(Cell(", ".join(names.code(board, label) for label in row["verdict"].split("|"))))
        if has_numbers:
            own.append(cells.BLANK if row["given"] is None else cells.cell(row, "given"))
        label = str(joined([where, _step(row)], ": ")) or gettext("Verdict")
        lines.append(Line(label, [*own, cells.cell(row)], note=row["criterion"], total=row is rows[-1]))
    headers: list[Words] = [_("Verdict")] if has_verdicts else []
    if has_numbers:
        headers.append(_("Points") if "points" in board.method.needs else _("Mean rating"))
    headers.append(_("Count, then value") if board.method.pooled else _("Value"))
    return Chart("worked", _("One response, worked through"), headers, lines, corner=_("Step"))


def makeup(board: Board) -> Chart | None:
    if board.reported or not board.slices:
        return None
    axis = Axis.over(0, 100)
    units = {"items": capital(names.noun(board, "item")), "clusters": capital(names.noun(board, "cluster"))}
    columns = ["items"] if units["items"] == units["clusters"] else ["items", "clusters"]
    lines = []
    for name, levels in board.slices.items():
        for level in levels:
            row = board["makeup"].get(slice=name, level=level)
            own = [cells.cell(row, column) for column in ("share", *columns)]
            group = names.label(board, name) if level == levels[0] else ""
            lines.append(Line(names.label(board, level), own, axis.span("bar", 0, row["share"]), group=group))
    headers: list[Words] = [_("Share"), *(units[column] for column in columns)]
    return Chart("makeup", _("The make-up of the test"), headers, lines, corner=_("Level"), axis=axis)


def coverage(board: Board) -> Chart:
    """One count of what is missing per model. The table to download has the causes."""
    columns: dict[str, Words] = {
        "responses": capital(names.noun(board, "response")),
        "judgments": _("Judgments"),
        "unrated": _("Not rated"),
    }
    lines = [
        cells.line(board, model, [cells.cell(row, column) for column in columns])
        for model in board.models
        for row in board["coverage"].where(model=model)
    ]
    return Chart("coverage", _("What was left out, per model"), list(columns.values()), lines)
