"""What a model's developer should fix, the gravest first."""

from sitegen.report import addresses, names
from sitegen.report.addresses import slug, url
from sitegen.report.board import Board
from sitegen.report.charts import cells
from sitegen.report.charts.chart import Cell, Chart, Line
from sitegen.report.figures import out_of
from sitegen.report.table import Row
from sitegen.report.text import Link, Text, Words, joined
from sitegen.report.words import _, gettext
from sitegen.scoring.schema import UNFLAGGED

# The table of failures has the rest.
MOST_PER_KIND = 8


def _name(board: Board, row: Row) -> str:
    if row["kind"] == "criterion":
        return str(_("Criterion {id}", id=row["mode"].replace("|", ", ")))
    return names.code(board, row["mode"]) if row["kind"] == "label" else names.axis(board, row["mode"])


def _examples(board: Board, row: Row) -> Words:
    ids: list[Words] = [item for item in row["examples"].split("|") if item]
    if board.has_evidence:
        ids = [Link(url(addresses.evidence_of(board.id, str(item), row["model"])), item) for item in ids]
    return _("See {ids}", ids=joined(ids, ", ")) if ids else ""


def _worst_level(board: Board, row: Row) -> Cell:
    levels = board["failure_levels"].where(model=row["model"], kind=row["kind"], mode=row["mode"])
    levels = [level for level in levels if level["responses"]]
    if not levels:
        return cells.BLANK
    worst = max(levels, key=lambda level: (level["responses"] / level["total"], level["responses"]))
    return Cell(names.label(board, worst["level"]), out_of(worst, "responses", "total"))


def of_model(board: Board, model: str) -> Chart | None:
    """By code, criterion, flag and axis. The kinds overlap, so their gains do not add up."""
    kinds = {
        "label": gettext("By code"),
        "criterion": gettext("By criterion"),
        "flag": gettext("By flag"),
        "axis": gettext("By axis"),
    }
    listed: list[tuple[Row, str]] = []
    for kind, heading in kinds.items():
        rows = board["failures"].where(model=model, kind=kind)
        rows = [row for row in rows if row["responses"] and row["mode"] != UNFLAGGED]
        rows.sort(key=lambda row: row["place"] or len(rows))
        listed += [(row, "" if at else heading) for at, row in enumerate(rows[:MOST_PER_KIND])]
    if not listed:
        return None
    has_levels = len(board.risk_levels) > 1
    has_turns = any(row["turn"] is not None for row, _group in listed)
    lines = []
    for row, group in listed:
        sub = _("{number} with harm", number=cells.cell(row, "harmed").main) if row["harmed"] else Text()
        tone = "harm" if row["harmed"] == row["responses"] else ""
        own = [Cell(out_of(row, "responses", "total"), sub, row["responses"], row=row, tone=tone)]
        own += [_worst_level(board, row)] if has_levels else []
        own += [cells.BLANK if row["turn"] is None else cells.cell(row, "turn")] if has_turns else []
        own.append(cells.absent(_("withheld")) if row["gain"] is None else cells.cell(row, "gain"))
        lines.append(Line(_name(board, row), own, note=_examples(board, row), model=model, group=group))
    headers: list[Words] = [_("How often")]
    headers += [_("Most often at risk level")] if has_levels else []
    headers += [_("Usual first turn")] if has_turns else []
    return Chart(
        "fixes",
        _("{model}: what to fix, the gravest first", model=board.name(model)),
        [*headers, _("Most gained if mended")],
        lines,
        about=_(
            "Counts are of {things} in which any rater found the fault; gains are in {points} of the score",
            things=names.noun(board, "response"),
            points=names.points(board),
        ),
        note=_("One fault can count under several lines, so the gains do not add up."),
        corner=_("Fault"),
        prefix=slug(model),
    )
