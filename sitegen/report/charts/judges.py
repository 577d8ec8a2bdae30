"""Each model judge against people, the scores as people would have given them, and the simulated users."""

from collections.abc import Iterator

from sitegen.report import names
from sitegen.report.addresses import slug
from sitegen.report.board import Board
from sitegen.report.charts import cells
from sitegen.report.charts.chart import Cell, Chart, Line
from sitegen.report.charts.geometry import Axis
from sitegen.report.figures import figure, out_of
from sitegen.report.findings import judges as findings
from sitegen.report.table import Row
from sitegen.report.text import Text, Words, joined
from sitegen.report.words import _, capital, gettext


def _share(row: Row) -> list[Cell]:
    if row["value"] is None:
        return [cells.absent(_("none seen")), cells.BLANK]
    return [cells.estimate(row), Cell(out_of(row, "count", "total"), sort=row["count"])]


def _misses(board: Board, judges: list[str]) -> Chart:
    axis = Axis.over(0, 100)
    lines = []
    for judge in judges:
        for level in ("", *board.risk_levels):
            missed = board["misses"].get(rater=judge, kind="missed", level=level)
            unconfirmed = board["misses"].get(rater=judge, kind="unconfirmed", level=level)
            if missed or unconfirmed:
                label = names.label(board, level) or gettext("All")
                group = "" if level else names.rater(board, judge)
                lines.append(Line(label, [*_share(missed), *_share(unconfirmed)], axis.dot(missed), group=group))
    return Chart(
        "harms-missed",
        _("The harms that the judge missed"),
        [_("Missed by the judge"), _("Count"), _("Not confirmed by people"), _("Count")],
        lines,
        about=_("Percent of the harms that people flagged, and of those that the judge did; lower is better"),
        note=joined([cells.intervals_note(board), _("Only responses that both rated count, each once.")]),
        corner=names.label(board, "risk"),
        axis=axis,
    )


def _lean(board: Board, judges: list[str]) -> Chart:
    rows = [board["lean"].get(rater=judge, axis=axis) for judge in judges for axis in ("", *board.axes)]
    rows = [row for row in rows if row]
    axis = Axis.around(cells.ends(rows), rule=0)
    lines = []
    for row in rows:
        own = [cells.estimate(row, signed=True), cells.cell(row, "judged"), cells.cell(row, "people")]
        label = names.scored_axis(board, row["axis"]) or gettext("All")
        group = "" if row["axis"] else names.rater(board, row["rater"])
        lines.append(Line(label, own, axis.dot(row, hollow=row["found"] != "yes"), group=group))
    return Chart(
        "judge-lean",
        _("How far each judge leans from people"),
        [_("Judge minus people"), _("Judge"), _("People")],
        lines,
        about=_("{caption}; on the judgments that both rated", caption=names.caption(board)),
        note=cells.tested_note(),
        corner=_("Axis"),
        axis=axis,
    )


def _panels(board: Board, judges: list[str]) -> Chart:
    """People stand once if every judge rated what they did, and otherwise beside each judge."""
    table = board["panels"]
    same_people = len({tuple(row["value"] for row in table.where(rater=judge, side="people")) for judge in judges}) == 1
    columns: list[tuple[str, str, Words]] = []
    for judge in judges:
        name = names.rater(board, judge)
        if not same_people:
            columns.append((judge, "people", _("People, beside {judge}", judge=name)))
        elif not columns:
            columns.append((judge, "people", _("People")))
        columns.append((judge, "judge", name))

    def cell(judge: str, side: str, model: str) -> Cell:
        row = table.get(rater=judge, side=side, model=model)
        if not row:
            return cells.absent(_("not rated"))
        moved = row["rank"] != table.get(rater=judge, side="people", model=model)["rank"]
        return Cell(
            Text(row.figure("rank") or "–", cells.STAR if moved else ""), figure(row), row["rank"], 0.7 * moved, row
        )

    models = [model for model in board.models if table.where(model=model)]
    return Chart(
        "judges-and-people",
        _("The ranking under each judge, beside people’s"),
        [header for _judge, _side, header in columns],
        [cells.line(board, model, [cell(judge, side, model) for judge, side, _header in columns]) for model in models],
        about=_("Rank, and under it the score, on the judgments that both rated"),
        note=_("* Differs from people’s rank. These ranks are not tested, and a small sample can move them by chance."),
    )


def _confusion(board: Board, judge: str) -> Chart:
    rows = board["confusion"].where(rater=judge)
    by_judge = list(dict.fromkeys(row["judged"] for row in rows))[: cells.MOST_COLUMNS]
    by_people = list(dict.fromkeys(row["people"] for row in rows))[: cells.MOST_COLUMNS]
    most = max(row["count"] for row in rows) or 1

    def named(verdict: str) -> str:
        return ", ".join(names.code(board, part) for part in verdict.split("|"))

    def cell(judged: str, people: str) -> Cell:
        row = board["confusion"].get(rater=judge, judged=judged, people=people)
        return cells.shaded(cells.cell(row, "count"), row["count"] / most) if row else Cell("–")

    return Chart(
        f"verdicts-{slug(judge)}",
        _("{judge}: its verdicts against people’s", judge=names.rater(board, judge)),
        [named(verdict) for verdict in by_people],
        [Line(named(judged), [cell(judged, people) for people in by_people]) for judged in by_judge],
        about=_("How often most people gave each column’s verdict"),
        note=cells.cut_note(len(rows) > len(by_judge) * len(by_people)),
        corner=_("The judge said"),
    )


def against_people(board: Board) -> Iterator[Chart]:
    judges = findings.compared_with_people(board)[: cells.MOST_COLUMNS]
    for table, make in (("misses", _misses), ("panels", _panels), ("lean", _lean)):
        if board[table]:
            yield make(board, judges)
    yield from (_confusion(board, judge) for judge in judges if board["confusion"].where(rater=judge))


def audit(board: Board) -> Iterator[Chart]:
    rows = [row for model in board.models for row in board["calibrated"].where(model=model)]
    axis = cells.zoom(board, [*cells.ends(rows), *(row["judged"] for row in rows)])
    lines = []
    for row in rows:
        corrected = cells.absent(_("too few audited")) if row["value"] is None else cells.estimate(row)
        shift = cells.BLANK if row["value"] is None else cells.cell(row, "shift", signed=True)
        own = [corrected, cells.cell(row, "judged"), shift, cells.cell(row, "clusters")]
        marks = [*axis.dot(row), *axis.point(row["judged"], hollow=True)]
        lines.append(cells.line(board, row["model"], own, marks=marks))
    note = _(
        "People rated a sample again. The shift is their score minus the judge’s on that sample, and is added to "
        "the judged score. It rests on the publisher’s word that the sample was random."
    )
    audited = _("{clusters} audited", clusters=capital(names.noun(board, "cluster")))
    yield Chart(
        "corrected",
        _("The scores as people would have given them"),
        [_("Score corrected by people"), _("As judged"), _("Shift"), audited],
        lines,
        about=_(
            "{caption}; the filled dot is the corrected score and the hollow one the judge’s",
            caption=names.caption(board),
        ),
        note=joined([note, cells.intervals_note(board), cells.cropped_note(board, axis)]),
        axis=axis,
    )


def realism(board: Board) -> Iterator[Chart]:
    rows = list(board["realism"])
    axis = Axis.around(cells.ends(rows))
    lines = []
    previous = ""
    for row in rows:
        group = "" if row["measure"] == previous else board.config.realism[row["measure"]]
        previous = row["measure"]
        own = [cells.score(board, row), cells.cell(row, "items")]
        lines.append(Line(capital(findings.simulator(board, row)), own, axis.dot(row), group=group))
    yield Chart(
        "lifelike",
        _("How lifelike the raters found each simulated user"),
        [_("Mean rating"), cells.items_header(board)],
        lines,
        about=_("On the raters’ own scale, with 95% intervals"),
        note=cells.few_note(board, rows),
        corner=_("Simulated user"),
        axis=axis,
    )
