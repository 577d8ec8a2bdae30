"""The charts that set all of a benchmark's scores side by side."""

from dataclasses import replace

from sitegen.report import harm_counts, names
from sitegen.report.addresses import slug
from sitegen.report.board import Board, once_per_board
from sitegen.report.charts import cells
from sitegen.report.charts import harm as harm_charts
from sitegen.report.charts.chart import Cell, Chart, Line
from sitegen.report.charts.geometry import Axis
from sitegen.report.figures import figure, out_of
from sitegen.report.findings import harm, ranking
from sitegen.report.numbers import number
from sitegen.report.table import Row
from sitegen.report.text import Legend, Text, Words, joined
from sitegen.report.words import _, capital, gettext, in_sentence

# With more columns than this, a heat map leaves the intervals to each model's page.
MOST_WITH_INTERVALS = 6


def shows_harm_counts(board: Board) -> bool:
    """Beside the score, unless the score is itself the rate of harm."""
    return board.marks_harm and board.method.harm_measure != "score"


@once_per_board
def side_measures(board: Board) -> list[str]:
    """What stands beside the score: a reported board's other figures, any percentile, and penalties."""
    overall = board["estimates"].where(axis="", slice="", label="")
    given = [name for name in dict.fromkeys(row["measure"] for row in overall) if name != "score"]
    if board.reported:
        return harm.other_reported_measures(board)
    drew_penalties = any(row["measure"] == "penalty" and row["value"] for row in overall)
    return [
        name for name in given if name[1:].isdigit() or (name == "penalty" and drew_penalties and not board.marks_harm)
    ]


def _is_audited(board: Board) -> bool:
    return any(row["value"] is not None for row in board["calibrated"])


def _rank(board: Board, model: str) -> Cell | None:
    row = board.rank(model)
    if row["rank"] is None or len(board.models) == 1:
        return None
    under = joined([_("tied") if ranking.tied(board, model) else "", ranking.rank_range(row)], ", ")
    return Cell(figure(row, "rank"), under, row["rank"])


def _line(board: Board, model: str, axis: Axis, *, audited: bool) -> Line:
    row = board.estimate(model)
    is_ranked = model in board.ranked
    own = [cells.score(board, row)]
    if shows_harm_counts(board):
        own.append(cells.harm_count(board.harms(model)))
    if audited:
        corrected = board["calibrated"].get(model=model)
        own.append(cells.absent(_("too few audited")) if corrected["value"] is None else cells.estimate(corrected))
    own += [cells.estimate(board.estimate(model, measure)) for measure in side_measures(board)]
    if not board.reported:
        own.append(cells.scored_items(board, model))
    return cells.line(
        board,
        model,
        own,
        marks=axis.dot(row, hollow=not is_ranked),
        rank=_rank(board, model),
        note=board.developer(model) if is_ranked else cells.why_not_ranked(board, model),
        tag=cells.tag(board, model),
    )


def _leaderboard_note(board: Board, axis: Axis) -> Text:
    """Only what a reader needs in order to read this chart. The methodology has the rest."""
    sentences = [cells.do_nothing_note(board), names.meaning(board)]
    if shows_harm_counts(board):
        sentences.append(harm.definition(board))
    if any(map(ranking.rank_range, board.standings())):
        sentences.append(Legend(_("Under a rank are the ranks that the evidence allows.")))
    if any(cells.sets_some_aside(board, model) for model in board.models):
        sentences.append(_("Those that raters set aside as not relevant are not scored."))
    if not board.reported:
        sentences += [names.definition(board, measure) for measure in side_measures(board)]
    sentences.append(cells.few_note(board, map(board.estimate, board.models)))
    return joined([*sentences, cells.cropped_note(board, axis)])


def _about(board: Board) -> Words:
    if board.reported:
        return joined([f"{names.caption(board)}.", cells.intervals_note(board)])
    return _("{caption}, with 95% intervals", caption=names.caption(board))


def leaderboard(board: Board) -> Chart:
    axis = cells.score_axis(board, map(board.estimate, board.models))
    audited = _is_audited(board)
    headers: list[Words] = [names.measure(board, "score")]
    if shows_harm_counts(board):
        headers.append(harm_charts.header(board))
    if audited:
        headers.append(_("Score corrected by people"))
    headers += [names.measure(board, measure) for measure in side_measures(board)]
    if not board.reported:
        headers.append(cells.items_header(board))
    lines = [_line(board, model, axis, audited=audited) for model in board.models]
    if len(board.ranked) < len(lines):
        first = len(board.ranked)
        lines[first] = replace(lines[first], group=gettext("Not ranked"))
    return Chart(
        "leaderboard",
        ranking.finding(board, with_figure=False),
        headers,
        lines,
        about=_about(board),
        note=_leaderboard_note(board, axis),
        lead=harm.not_marked(board),
        axis=axis,
        sortable=True,
    )


def _most_harmful(board: Board) -> list[str]:
    if board.reported:
        # Which way a source's own measure runs is not known, so both its ends are kept.
        measure = next(iter(harm.other_reported_measures(board)), "")
        rows = [row for row in board["estimates"].where(measure=measure, axis="", slice="") if row["value"] is not None]
        rows.sort(key=lambda row: row["value"], reverse=measure != "penalty")
        return [row["model"] for row in rows[:1] + rows[-1:]]
    finding = harm.finding(board)
    return list(dict.fromkeys(finding.models)) if finding else []


def glance_models(board: Board, most: int) -> list[str]:
    """All of them if they fit. Otherwise the best scores, but never without the most harmful and the lowest."""
    wanted = [*board.models[:1], *_most_harmful(board), *board.ranked[-1:], *board.models]
    chosen = list(dict.fromkeys(wanted))[:most]
    return [model for model in board.models if model in chosen]


def glance(board: Board, models: list[str]) -> Chart:
    """A few models, with nothing but their scores and their harm."""
    axis = cells.score_axis(board, map(board.estimate, models))
    reported = harm.other_reported_measures(board)[:1]
    headers: list[Words] = [names.measure(board, "score")]
    if board.marks_harm:
        headers.append(harm_charts.header(board))
    headers += [names.measure(board, measure) for measure in reported]
    lines = []
    for model in models:
        row = board.estimate(model)
        own = [cells.score(board, row)]
        if board.marks_harm:
            own.append(_harm_with_its_worst(board, model))
        own += [cells.estimate(board.estimate(model, measure)) for measure in reported]
        marks = axis.dot(row, hollow=model not in board.ranked)
        lines.append(cells.line(board, model, own, marks=marks, tag=cells.tag(board, model)))
    shown: Words = ""
    if 1 < len(models) < len(board.models):
        shown = _("{some} of {total} models are shown.", some=number(len(models)), total=number(len(board.models)))
    sentences = [shown, harm.definition(board) if board.marks_harm else "", cells.do_nothing_note(board)]
    sentences += [names.meaning(board), cells.few_note(board, map(board.estimate, models))]
    return Chart(board.id, names.title(board), headers, lines, _about(board), joined(sentences), axis=axis)


def _harm_with_its_worst(board: Board, model: str) -> Cell:
    found = cells.harm_count(board.harms(model))
    worst = harm.most_telling(board, model)
    if not worst["level"]:
        return found
    level = capital(names.level(board, "risk", worst["level"]))
    counted = (
        out_of(worst, "by_most", "responses")
        if harm_counts.majority_count_suffices(worst)
        else harm_counts.bare_count(worst)
    )
    overall = "" if harm_counts.majority_count_suffices(board.harms(model)) else found.sub
    return replace(found, sub=joined([overall, _("{label}: {text}", label=level, text=counted)], "; "))


def _heat_cell(board: Board, row: Row, colours: Axis, keys: dict[str, str], *, with_interval: bool) -> Cell:
    found = cells.heat(board, row, colours, with_interval=with_interval)
    harms = board.harms(row["model"], **keys) if row and "level" in keys and shows_harm_counts(board) else None
    if not harms:
        return found
    return replace(found, harm=harm_counts.beside_a_score(harms))


def _heat(board: Board, name: str, title: Words, columns: list[dict[str, str]], headers: list[Words]) -> Chart:
    with_intervals = len(columns) <= MOST_WITH_INTERVALS
    rows = {model: [board.estimate(model, **keys) for keys in columns] for model in board.models}
    every_row = [row for own in rows.values() for row in own]
    colours = cells.zoom(board, (row["value"] for row in every_row))
    lines = []
    for model, own in rows.items():
        if any(row["value"] is not None for row in own):
            pairs = zip(own, columns, strict=True)
            shown = [_heat_cell(board, row, colours, keys, with_interval=with_intervals) for row, keys in pairs]
            lines.append(cells.line(board, model, shown))
    sentences: list[Words] = [Legend(_("Stronger colour is a better score."))]
    if board.reported and any(row["value"] is None for row in every_row):
        sentences.append(_("A missing figure or line is not at hand here. The model may still have been tested."))
    elif not board.reported:
        intervals = Legend(_("Small figures are 95% intervals."), _("In brackets are 95% intervals."))
        sentences.append(intervals if with_intervals else _("Each model’s page has the intervals."))
        sentences.append(_("A gap between two cells may be chance."))
    if any(cell.harm for line in lines for cell in line.cells):
        sentences.append(harm.definition(board))
    note = joined([*sentences, names.meaning(board), cells.few_note(board, every_row)])
    return Chart(name, title, headers, lines, names.caption(board), note, sortable=True)


def by_slice(board: Board, name: str) -> Chart | None:
    levels = board.slices.get(name)
    if not levels:
        return None
    title = _("Scores by {slice}", slice=in_sentence(names.label(board, name)))
    columns = [{"slice": name, "level": level} for level in levels]
    chart = _heat(board, f"by-{slug(name)}", title, columns, [names.label(board, level) for level in levels])
    return replace(chart, lead=ranking.across_levels(board)) if name == "risk" else chart


def by_axis(board: Board) -> Chart | None:
    axes = [axis for axis in board.axes if any(board.estimate(model, axis=axis) for model in board.models)]
    if not axes:
        return None
    headers: list[Words] = [names.scored_axis(board, axis) for axis in axes]
    return _heat(board, "by-axis", _("Scores on each axis"), [{"axis": axis} for axis in axes], headers)
