"""Whether the ranking would survive other raters."""

from collections.abc import Iterator

from sitegen.report import names
from sitegen.report.board import Board
from sitegen.report.charts import cells
from sitegen.report.charts.chart import Chart, Line
from sitegen.report.charts.geometry import Axis
from sitegen.report.findings import checks
from sitegen.report.numbers import number
from sitegen.report.table import Row
from sitegen.report.text import Text, Words, joined
from sitegen.report.words import _, gettext, known_name


def _alpha_axis(board: Board, rows: list[Row], column: str) -> Axis:
    return Axis.around([0, 1, *cells.ends(rows, column)], rule=board.config.agreement_threshold)


def _alpha_group(row: Row) -> str:
    if row["label"]:
        return gettext("Per label, as yes or no")
    return gettext("Per axis") if row["axis"] else gettext("Overall")


def _alphas(board: Board, table: str, name: str) -> Chart:
    rows = list(board[table])
    axis = _alpha_axis(board, rows, "alpha")
    threshold = board.config.agreement_threshold
    several_metrics = len({row["metric"] for row in rows}) > 1
    lines = []
    previous = ""
    for row in rows:
        group = f"{_alpha_group(row)}, {known_name(row['metric'])}" if several_metrics else _alpha_group(row)
        label = names.code(board, row["label"]) or names.axis(board, row["axis"]) or gettext("All judgments")
        alpha = cells.absent(_("undefined")) if row["alpha"] is None else cells.estimate(row, "alpha", near=threshold)
        marks = axis.dot(row, "alpha", hollow=(row["alpha"] or 0) < threshold)
        lines.append(Line(label, [alpha, cells.cell(row, "units")], marks, group="" if group == previous else group))
        previous = group
    return Chart(
        name,
        _("How well those who made the score agree")
        if table == "agreement"
        else _("How well second opinions agree with them"),
        [_("Alpha"), _("Units")],
        lines,
        about=_("Krippendorff’s alpha, with 95% intervals: 1 is full agreement, 0 is chance"),
        note=_(
            "The dark line is the threshold; a hollow dot falls short. Alpha is undefined when every verdict is the "
            "same."
        ),
        corner=_("Judgments"),
        axis=axis,
    )


def _standing_out(board: Board, rater: str) -> Text:
    gap = board["raters"].get(rater=rater, measure="gap")
    lean = board["raters"].get(rater=rater, measure="lean")
    sentences = []
    if gap["found"] == "yes" and gap["value"] < 0:
        sentences.append(_("Agrees less with the rest than they do with each other."))
    if lean["found"] == "yes":
        sentences.append(
            _("More lenient than the rest.") if board.sign * lean["value"] > 0 else _("Harsher than the rest.")
        )
    return joined(sentences)


def _shown_note(total: int) -> Text:
    if total <= cells.MOST_LINES:
        return Text()
    return _(
        "{some} of the {total} raters are shown, those who stand out first. The whole table has every rater.",
        some=number(cells.MOST_LINES),
        total=number(total),
    )


def _each_rater(board: Board) -> Chart:
    """Of a large pool, those who stand out and then those who agree least."""
    table = board["raters"]
    every = table.where(measure="alpha")
    rows = every
    if len(every) > cells.MOST_LINES:
        rows = sorted(
            every, key=lambda row: (not _standing_out(board, row["rater"]), row["value"] is None, row["value"] or 0)
        )
        rows = rows[: cells.MOST_LINES]
    axis = _alpha_axis(board, rows, "value")
    has_gaps = any(row["value"] is not None for row in table.where(measure="gap"))
    measures = ["gap", "lean"] if has_gaps else ["lean"]
    lines = []
    for row in rows:
        others = [cells.estimate(table.get(rater=row["rater"], measure=measure), signed=True) for measure in measures]
        own = [cells.estimate(row), *others, cells.cell(row, "units")]
        lines.append(
            Line(names.rater(board, row["rater"]), own, axis.dot(row), note=_standing_out(board, row["rater"]))
        )
    headers: list[Words] = (
        [_("Alpha"), _("Gap"), _("Lean"), _("Units")] if has_gaps else [_("Alpha"), _("Lean"), _("Units")]
    )
    sentences = [
        _("Gap: this alpha minus that of the other raters among themselves.") if has_gaps else "",
        _("Lean: {points} of the score above the other raters, on the same responses.", points=names.points(board)),
        _("People have pseudonyms."),
        _shown_note(len(every)),
    ]
    return Chart(
        "each-rater",
        _("Each rater against the rest"),
        headers,
        lines,
        about=_("Alpha (1 is full agreement, 0 is chance) over the pairs of ratings that include this rater"),
        note=joined(sentences),
        corner=_("Rater"),
        axis=axis,
    )


def agreement(board: Board) -> Iterator[Chart]:
    # With second opinions alone, theirs is the agreement that the address has always led to.
    tables = [table for table in ("agreement", "opinions") if board[table]]
    for table, name in zip(tables, ("alpha", "second-opinions"), strict=False):
        yield _alphas(board, table, name)
    yield _each_rater(board)


def _each_alone(board: Board) -> Chart:
    """Of a large pool, those under whom a rank changes and then those who rated most."""
    every: dict[str, list[Row]] = {}
    for row in board["judges"]:
        every.setdefault(names.rater(board, row["rater"]), []).append(row)

    def place(name: str) -> tuple[bool, int]:
        return not any(checks.moved(board, row) for row in every[name]), -sum(row["items"] for row in every[name])

    shown = sorted(every, key=place)[: cells.MOST_LINES] if len(every) > cells.MOST_LINES else list(every)
    cases = {name: every[name] for name in shown}
    title = _("The ranking under each rater alone")
    return cells.rank_grid(board, "rater-alone", title, cases, _("Rater"), _shown_note(len(every)))


def judges(board: Board) -> Iterator[Chart]:
    if board["judges"]:
        yield _each_alone(board)
    if board["favour"]:
        rows = [(Line(names.rater(board, row["rater"]), []), row) for row in board["favour"]]
        about = _(
            "Its lead over other raters on its maker’s models, minus its lead on the rest, in {points}",
            points=names.points(board),
        )
        yield cells.tests("favour", _("Whether a judge favours its own maker"), rows, about=about, corner=_("Judge"))


def length(board: Board) -> Iterator[Chart]:
    rows = [(cells.line(board, model, []), row) for model in board.models for row in board["length"].where(model=model)]
    about = _("The correlation over each model’s responses, from −1 to 1; 0 is no link")
    yield cells.tests("score-and-length", _("Score against response length"), rows, about=about)
