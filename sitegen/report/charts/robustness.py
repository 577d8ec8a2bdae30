"""Whether the ranking would survive other items, other weights and another rubric."""

from collections.abc import Iterator
from dataclasses import replace

from sitegen.report import names, notes
from sitegen.report.addresses import slug
from sitegen.report.board import Board, at_risk
from sitegen.report.charts import cells
from sitegen.report.charts.behaviour import at_level
from sitegen.report.charts.chart import Cell, Chart
from sitegen.report.charts.geometry import Axis, Plot, Series, letter, place
from sitegen.report.figures import figure, interval
from sitegen.report.findings import ranking
from sitegen.report.table import Row
from sitegen.report.text import Missing, Text, Words, joined
from sitegen.report.words import _, humane

# A scatter plot has a letter for each of at most this many models.
MOST_DRAWN = 26


def _difference(board: Board, row: Row) -> Cell:
    is_ahead = row["state"] == "ahead"
    main = Text(
        figure(row, "difference", signed=True), cells.STAR if is_ahead else "", cells.FEW if board.few(row) else ""
    )
    sub = Missing(_("not compared")) if row["state"] == "not_compared" else interval(row, signed=True)
    return Cell(main, sub, row["difference"], 0.7 * is_ahead, row)


def _matrix(board: Board, level: str = "") -> Chart:
    """Each pair stands once: the line's model has a better score than the column's."""
    order = [row["model"] for row in board.standings(**at_risk(level))]
    models = order[: cells.MOST_COLUMNS]
    lines = []
    shown = []
    for at, model in enumerate(models[:-1]):
        rows = [board.comparison(model, other, **at_risk(level)) for other in models[at + 1 :]]
        lines.append(cells.line(board, model, [*[cells.BLANK] * at, *(_difference(board, row) for row in rows)]))
        shown += rows
    sentences = [
        _(
            "* The line’s model is clearly ahead, after allowing for the number of pairs; the intervals are not "
            "adjusted."
        ),
        cells.few_note(board, shown),
        cells.cut_note(len(order) > len(models)),
        notes.rest(notes.apart(board, models[-1:])),
    ]
    return Chart(
        f"pairs-{slug(level)}" if level else "pairs",
        at_level(board, _("Paired differences"), level),
        [board.name(model) for model in models[1:]],
        lines,
        about=_("The line’s score minus the column’s, in {points}, with its 95% interval", points=names.points(board)),
        note=joined(sentences),
    )


def head_to_head(board: Board) -> Iterator[Chart]:
    for level in ("", *ranking.contested_levels(board)):
        yield _matrix(board, level)


def _choice(board: Board, change: str, of: str) -> str:
    label = names.label(board, of)
    known = {
        "halved": _("Weight of “{label}” halved", label=label),
        "doubled": _("Weight of “{label}” doubled", label=label),
        "unweighted": _("No weights on risk levels"),
        "equal_levels": _("Each risk level counts equally"),
        "equal_axes": _("Each axis counts equally"),
        "without_axis": _("Without the axis “{axis}”", axis=names.axis(board, of)),
        "without_rater": _("Without the rater {name}", name=names.rater(board, of)),
        "without_simulator": _("Without the simulated user {name}", name=board.name(of)),
        "missing": _("Missing verdicts at their best") if of == "best" else _("Missing verdicts at their worst"),
        "clip": _("Clipping only the mean") if of == "mean" else _("Clipping each response"),
    }
    return str(known.get(change, f"{humane(change)} {label}"))


def _stability(board: Board) -> Chart:
    axis = Axis.over(0, board["stability"].get(model=board.ranked[0])["scenarios"])
    lines = []
    for model in board.ranked:
        row = board["stability"].get(model=model)
        own = [cells.cell(row, column) for column in ("kept", "scenarios", "best", "worst")]
        lines.append(cells.line(board, model, own, marks=axis.span("bar", 0, row["kept"])))
    return Chart(
        "rank-kept",
        _("How often each model keeps its rank"),
        [_("Rank kept"), _("Choices"), _("Best rank"), _("Worst rank")],
        lines,
        about=_("The number of choices under which it does"),
        axis=axis,
    )


def _help_against_harm(board: Board) -> Iterator[Chart]:
    helping, label, harming = board.method.trade_off or ("", "", "")
    models = board.ranked[:MOST_DRAWN]
    helped = [board.estimate(model, helping, label=label) for model in models]
    harmed = [board.estimate(model, harming) for model in models]
    if any(row["value"] is None for row in (*helped, *harmed)):
        return
    help_name = (
        str(_("Share of “{label}”", label=names.label(board, label))) if label else names.measure(board, helping)
    )
    y = Axis.around((row["value"] for row in helped), title=help_name)
    x = Axis.around((row["value"] for row in harmed), title=names.measure(board, harming))
    measures = [helping, harming, "harm_only"] if board.has("harm_only") else [helping, harming]
    headers: list[Words] = [y.title, x.title]
    if "harm_only" in measures:
        headers += [names.measure(board, "harm_only"), _("Rank on harm alone")]
    lines = []
    points = []
    for at, model in enumerate(models):
        own = [cells.estimate(helped[at]), cells.estimate(harmed[at])]
        if "harm_only" in measures:
            own += [
                cells.estimate(board.estimate(model, "harm_only")),
                cells.cell(board.rank(model, "harm_only"), "rank"),
            ]
        lines.append(cells.line(board, model, own, key=letter(at)))
        points.append(Series(letter(at), [place(x.at(harmed[at]["value"]), y, helped[at], interval=False)]))
    best_is_right = board.method.display(harming).better == "higher"
    sentences = [_("Both axes show part of their scale."), *(names.definition(board, name) for name in measures)]
    yield Chart(
        "helping",
        _("Helping, against merely avoiding harm"),
        headers,
        lines,
        about=_("Best is at the top right; 95% intervals in the table")
        if best_is_right
        else _("Best is at the top left; 95% intervals in the table"),
        note=joined([*sentences, cells.cut_note(len(board.ranked) > len(models))]),
        plot=Plot(x, y, points),
    )


def sensitivity(board: Board) -> Iterator[Chart]:
    rows: dict[tuple[str, str], list[Row]] = {}
    for row in board["sensitivity"]:
        rows.setdefault((row["change"], row["of"]), []).append(row)
    yield _stability(board)
    yield from _help_against_harm(board)
    cases = {_choice(board, change, of): own for (change, of), own in rows.items()}
    rescales = any(change == "halved" for change, _of in rows)
    note = _("A changed weight rescales the scores, so compare the ranks.") if rescales else ""
    yield cells.rank_grid(board, "choices", _("The ranking under each choice"), cases, _("Choice"), note)


def perspectives(board: Board) -> Iterator[Chart]:
    table = board["perspectives"]
    rubrics = board.config.perspectives
    colours = cells.zoom(board, (row["value"] for row in table))
    lines = []
    for model in board.models:
        own = []
        for rubric in rubrics:
            row = table.get(perspective=rubric, model=model)
            own += [
                cells.heat(board, row, colours),
                cells.cell(row, "rank") if row["rank"] else replace(cells.BLANK, main="–"),
            ]
        lines.append(cells.line(board, model, own))
    labels = [names.label(board, rubric) for rubric in rubrics]
    yield Chart(
        "rubrics",
        _("The same responses under each rubric"),
        [header for label in labels for header in (label, _("Rank: {rubric}", rubric=label))],
        lines,
        about=_("{caption}; only responses that every rubric rated", caption=names.caption(board)),
        note=_("The leaderboard uses “{rubric}” alone. Rubrics are never pooled.", rubric=labels[0]),
    )
