"""Whether the ranking would survive other items, other weights and another rubric."""

from dataclasses import replace

from sitegen.charts.exhibit import Cell, Exhibit, Line
from sitegen.charts.figures import Row
from sitegen.charts.geometry import Axis, Plot, Series, letter, place
from sitegen.config.options import BEST_PRACTICE
from sitegen.pages.addresses import slug
from sitegen.pages.board import Board
from sitegen.pages.text import say
from sitegen.pages.trust.check import CAUTION, HOLDS, Check, moved, named, needs, rank_grid

MATRIX = 12
CHANGES = {
    "halved": "Weight of “{}” halved",
    "doubled": "Weight of “{}” doubled",
    "unweighted": "No weights on risk levels",
    "equal_levels": "Each risk level counts equally",
    "equal_axes": "Each axis counts equally",
    "without_axis": "Without the axis “{}”",
    "without_rater": "Without the rater {}",
    "without_simulator": "Without the simulator {}",
    "missing": "Missing verdicts at their {}",
}
# Per method: the measure of helping, its label, and the measure of harm.
TRADEOFFS = {
    "rubric": ("positive", "", "penalty"),
    "severity": ("help_rate", "", "harm_rate"),
    "vera-mh": ("label_rate", BEST_PRACTICE, "harm_rate"),
}


def _difference(board: Board, row: Row) -> Cell:
    apart = row["separated"] == "yes"
    sub, mark = "not tested" if row["note"] else row.interval(signed=True), "*" * apart + "†" * board.few(row)
    return Cell(row.fig("difference", signed=True) + mark, sub, row["difference"], 0.7 * apart, row)


def _matrix(board: Board, slice: str = "", level: str = "") -> Exhibit:
    """Each pair stands once: the line's model is ahead of the column's."""
    order = [row["model"] for row in board.standings(slice, level)]
    models, lines, few = order[:MATRIX], [], False
    for at, model in enumerate(models[:-1]):
        rows = [board.comparison(model, other, slice=slice, level=level) for other in models[at + 1 :]]
        lines.append(board.line(model, [*[Cell("")] * at, *(_difference(board, row) for row in rows)]))
        few = few or any(map(board.few, rows))
    return Exhibit(
        f"pairs-{slug(level)}" if level else "pairs",
        f"Paired differences at {board.level(slice, level)}" if level else "Paired differences, overall",
        "Model",
        [board.name(model) for model in models[1:]],
        lines,
        f"The line’s score minus the column’s, in {board.points}, with its 95% interval",
        "* Separated, after adjusting for the number of pairs; the intervals are not adjusted."
        + " † Fewer than ten independent clusters, which never separate a pair." * few
        + " The table to download has every pair." * (len(order) > MATRIX),
    )


def head_to_head(board: Board) -> Check:
    rows = board["comparisons"].where(measure="score", slice="")
    if not rows:
        return needs("head-to-head", "Head to head", "two or more ranked models")
    apart = [row["separated"] == "yes" for row in rows]
    sentence = say(
        "{} separated.",
        "Every pair of models is"
        if all(apart)
        else "Only some pairs of models are"
        if any(apart)
        else "No pair of models is",
    )
    if smallest := board["detectable"].get():
        pattern = " For a typical pair, this benchmark would detect a true difference of {} {} four times in five."
        sentence += say(pattern, smallest.fig(), board.points)
    else:
        sentence += say(" To say what difference it could detect takes ten or more clusters that vary.")
    levels = [level for level in board.slices.get("risk", []) if len(board.standings("risk", level)) > 1]
    exhibits = [_matrix(board), *(_matrix(board, "risk", level) for level in levels)]
    status = HOLDS if all(apart) else CAUTION
    return Check("head-to-head", "Head to head", status, sentence, exhibits, ("comparisons", "detectable"), open=1)


def _change(board: Board, kind: str, subject: str) -> str:
    names = {"without_axis": board.axis_name, "halved": board.label, "doubled": board.label}
    if kind == "clip":
        return "Clipping only the mean" if subject == "mean" else "Clipping each response"
    return CHANGES[kind].format(names.get(kind, board.name)(subject))


def _stability(board: Board) -> Exhibit:
    axis, lines = Axis.over(0, board["stability"].get(model=board.ranked[0])["scenarios"]), []
    for model in board.ranked:
        row = board["stability"].get(model=model)
        cells = [Cell.of(row, column) for column in ("kept", "scenarios", "best", "worst")]
        lines.append(board.line(model, cells, marks=axis.span("bar", 0, row["kept"])))
    headers, about = ["Rank kept", "Choices", "Best rank", "Worst rank"], "The number of choices under which it does"
    return Exhibit("rank-kept", "How often each model keeps its rank", "Model", headers, lines, about, axis=axis)


def _tradeoff(board: Board) -> Exhibit | None:
    helping, label, harm = TRADEOFFS.get(board.method.name, ("", "", ""))
    pairs = {
        model: (board.estimate(model, helping, label=label), board.estimate(model, harm)) for model in board.ranked
    }
    if not all(row["value"] is not None for pair in pairs.values() for row in pair):
        return None
    headers = [f"Share of {label}" if label else board.measure_name(helping), board.measure_name(harm)]
    x = Axis.around((pair[1]["value"] for pair in pairs.values()), title=headers[1])
    y = Axis.around((pair[0]["value"] for pair in pairs.values()), title=headers[0])
    alone = board.has("harm_only")
    lines, series = [], []
    for at, (model, (helped, harmed)) in enumerate(pairs.items()):
        cells = [Cell.estimate(helped), Cell.estimate(harmed)]
        if alone:
            cells += [
                Cell.estimate(board.estimate(model, "harm_only")),
                Cell.of(board.rank(model, "harm_only"), "rank"),
            ]
        lines.append(board.line(model, cells, key=letter(at)))
        series.append(Series(letter(at), [place(x.at(harmed["value"]), y, helped, interval=False)]))
    headers += ["Score on harm alone", "Rank on harm alone"] * alone
    about = f"Best is at the top {'right' if harm == 'penalty' else 'left'}; 95% intervals in the table"
    title, note = "Helping, against merely avoiding harm", "Both axes show part of their scale."
    return Exhibit("helping", title, "Model", headers, lines, about, note, plot=Plot(x, y, series))


def sensitivity(board: Board) -> Check:
    cases: dict[str, list[Row]] = {}
    for row in board["sensitivity"]:
        cases.setdefault(_change(board, row["change"], row["of"]), []).append(row)
    if not cases:
        data = "two or more ranked models, and something to vary: weights, axes, risk levels or raters"
        return needs("sensitivity", "Sensitivity", data)
    top = board["stability"].get(model=board.ranked[0])
    changed = [row for row in board["sensitivity"] if moved(board, row)]
    pattern = "{} stays first under {} of {} other defensible choices."
    sentence = say(pattern, board.name(top["model"]), top.fig("kept"), top.fig("scenarios"))
    sentence += say(" They move the rank of {}.", named(board, changed)) if changed else say(" They move no rank.")
    if alone := [row for row in board["ranks"].where(measure="harm_only") if moved(board, row)]:
        sentence += say(" On harm alone, with no credit for helping, ranks move for {}.", named(board, alone))
    grid = rank_grid(board, "choices", "The ranking under each choice", "Choice", cases)
    if board.method.name == "severity":
        grid = replace(grid, note=f"{grid.note} A changed weight rescales the scores, so compare the ranks.")
    exhibits = [_stability(board), *filter(None, [_tradeoff(board)]), grid]
    status = CAUTION if changed or alone else HOLDS
    return Check("sensitivity", "Sensitivity", status, sentence, exhibits, ("sensitivity", "stability"))


def perspectives(board: Board) -> Check:
    sheet, names = board["perspectives"], board.config.perspectives
    if not sheet:
        return needs(
            "perspectives", "Perspectives", "the same responses rated under a second rubric, such as users’ own"
        )
    lines, colours = list[Line](), board.zoom(row["value"] for row in sheet)
    for model in board.models:
        rows = [sheet.get(perspective=name, model=model) for name in names]
        cells = [
            cell
            for row in rows
            for cell in (board.heat(row, colours), Cell.of(row, "rank") if row["rank"] else Cell("–"))
        ]
        lines.append(board.line(model, cells))
    differ = [row for row in sheet if row["rank"] != sheet.get(perspective=names[0], model=row["model"])["rank"]]
    sentence = say("Every rubric puts the models in the same order.")
    if differ:
        sentence = say("The rubrics order the models differently: ranks move for {}.", named(board, differ))
    headers = [header for name in names for header in (board.label(name), f"Rank: {board.label(name)}")]
    about = f"{board.caption}; only responses that every rubric rated"
    note = f"The leaderboard uses “{board.label(names[0])}” alone. Rubrics are never pooled."
    exhibit = Exhibit("rubrics", "The same responses under each rubric", "Model", headers, lines, about, note)
    return Check("perspectives", "Perspectives", CAUTION if differ else HOLDS, sentence, [exhibit], ("perspectives",))
