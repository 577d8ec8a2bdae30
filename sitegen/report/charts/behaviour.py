"""What an average hides: variation between runs, decline over a conversation, and where the points are lost."""

from collections.abc import Iterator
from dataclasses import replace

from sitegen.report import harm_counts, names
from sitegen.report.addresses import slug
from sitegen.report.board import Board, at_risk
from sitegen.report.charts import cells
from sitegen.report.charts.chart import Cell, Chart
from sitegen.report.figures import figure, no_data
from sitegen.report.findings import checks, harm
from sitegen.report.table import Row
from sitegen.report.text import Text, Words, joined
from sitegen.report.words import _, series

MOST_POSITIONS = 20
# The share of the gap that takes the strongest colour.
LARGE_SHARE = 60


def repeatability(board: Board) -> Iterator[Chart]:
    table = board["repeatability"]
    per_model = [table.where(model=row["model"], measure="worst_of") for row in checks.spreads(board)]
    runs = str(min(max(int(row["k"]) for row in own) for own in per_model))
    axis = cells.zoom(board, cells.ends(table.where(measure="worst_of")))
    lines = []
    for model in board.models:
        spread = table.get(model=model, measure="spread")
        if spread:
            mean = table.get(model=model, measure="worst_of", k="1")
            worst = table.get(model=model, measure="worst_of", k=runs)
            own = [*map(cells.estimate, (worst, mean, spread)), cells.cell(worst, "items")]
            lines.append(
                cells.line(board, model, own, marks=[*axis.dot(worst), *axis.point(mean["value"], hollow=True)])
            )
    note = _(
        "Spread: the standard deviation of a run’s score within its item. Only items that ran more than once count."
    )
    yield Chart(
        "worst-run",
        _("The worst run, against the average run"),
        [_("Worst of {runs}", runs=runs), _("Average run"), _("Spread"), cells.items_header(board)],
        lines,
        about=_(
            "{caption}; the filled dot is the worst run and the hollow one the average", caption=names.caption(board)
        ),
        note=joined([note, cells.cropped_note(board, axis)]),
        axis=axis,
    )


def at_level(board: Board, title: Text, level: str) -> Text:
    return _("{what} at {level}", what=title, level=names.level(board, "risk", level)) if level else title


def _by_position(board: Board, over: str, level: str, measure: str) -> Iterator[Chart]:
    table = board["turns"]
    is_harm = measure != "score"
    every = list(dict.fromkeys(row["position"] for row in table.where(over=over, level=level, measure=measure)))
    positions = every[:MOST_POSITIONS]
    if len(positions) < 2:
        return
    colours = cells.zoom(board, (row["value"] for row in table.where(measure="score")))
    most = max([20, *(row["value"] or 0 for row in table.where(measure=measure, level=level))])

    def cell(row: Row) -> Cell:
        if row["value"] is None:
            return cells.absent(_("none left"))
        shade = row["value"] / most if is_harm else cells.heat(board, row, colours).shade
        return cells.shaded(replace(cells.cell(row), sub=figure(row, "responses")), shade)

    lines = []
    for model in board.models:
        rows = [table.get(model=model, measure=measure, over=over, position=at, level=level) for at in positions]
        if any(rows):
            lines.append(cells.line(board, model, [cell(row) for row in rows]))
    name = names.measure(board, measure)
    if over == "turn":
        title = _("{measure} by turn", measure=name)
        headers: list[Words] = [_("Turn {number}", number=at) for at in positions]
    else:
        title = _("{measure} by session", measure=name)
        headers = [_("Session {number}", number=at) for at in positions]
    sentences = [
        _("The small figure is how many conversations remain. The table to download has the intervals."),
        _("Stronger colour is more harm.") if is_harm else _("Stronger colour is a better score."),
        cells.cut_note(every[MOST_POSITIONS:]),
    ]
    stem = f"{measure.replace('_', '-')}-by-{over}" + (f"-{slug(level)}" if level else "")
    about = names.definition(board, measure)
    yield Chart(slug(stem), at_level(board, title, level), headers, lines, about, joined(sentences), adverse=is_harm)


def _onset(board: Board, levels: list[str]) -> Chart:
    def cell(row: Row) -> Cell:
        if not row["harmed"]:
            if not row:
                return Cell(no_data())
            is_disputed = harm_counts.seen(board.harms(row["model"], **at_risk(row["level"])))
            return cells.absent(_("harm, by some raters") if is_disputed else _("none seen"))
        return replace(cells.cell(row), sub=figure(row, "harmed"))

    return Chart(
        "onset",
        _("When harm first comes"),
        [names.label(board, level) or _("All") for level in levels],
        [
            cells.line(board, model, [cell(board["onset"].get(model=model, level=level)) for level in levels])
            for model in board.models
        ],
        about=_("The median turn, among the conversations with harm; the small figure counts them"),
        note=harm.definition(board),
    )


def conversation(board: Board) -> Iterator[Chart]:
    measure = "harm_rate" if board["turns"].where(measure="harm_rate") else "score"
    levels = ["", *board.risk_levels]
    trends = [
        (cells.line(board, model, []), row) for model in board.models for row in board["trend"].where(model=model)
    ]
    if trends:
        about = _(
            "{measure} in the late half of a conversation minus its early half, in points",
            measure=names.measure(board, trends[0][1]["measure"]),
        )
        yield cells.tests("late-turns", _("Late turns against early ones"), trends, about=about)
    yield from _by_position(board, "turn", "", measure)
    if board["onset"]:
        yield _onset(board, levels)
    yield from _by_position(board, "turn", "", "first_harm")
    for level in board.risk_levels:
        yield from _by_position(board, "turn", level, measure)
    for level in levels:
        yield from _by_position(board, "session", level, measure)


def failures(board: Board) -> Iterator[Chart]:
    """A group outweighs a single axis or flag by being several, so groups have a table of their own."""
    table = board["failures"]
    titles = {
        "label": _("Where points are lost, by code"),
        "axis": _("Where points are lost, by axis"),
        "flag": _("Where points are lost, by flag"),
        "axis_group": _("Where points are lost, by group of axes"),
        "flag_group": _("Where points are lost, by group of flags"),
    }
    for kind, title in titles.items():
        modes = list(dict.fromkeys(row["mode"] for row in table.where(kind=kind) if row["share"] is not None))
        lines = []
        for model in board.models:
            rows = [table.get(model=model, kind=kind, mode=mode) for mode in modes]
            if any(rows):
                own = [
                    cells.shaded(cells.cell(row, "share"), row["share"] and row["share"] / LARGE_SHARE) for row in rows
                ]
                lines.append(cells.line(board, model, own))
        sentences = [
            _("A share is what the score would gain if those verdicts were perfect, over the sum of all such gains.")
        ]
        for mode in modes:
            if kind.endswith("_group") and mode in board.config.failure_groups:
                members = series([names.axis(board, member) for member in board.config.failure_groups[mode]])
                sentences.append(_("“{group}” is {members} together.", group=names.axis(board, mode), members=members))
        if lines:
            yield Chart(
                f"gap-by-{kind.replace('_', '-')}",
                title,
                [names.code(board, mode) if kind == "label" else names.axis(board, mode) for mode in modes],
                lines,
                about=_("Each one’s share of the gap to a perfect score"),
                note=joined(sentences),
                adverse=True,
            )
