"""Whether the ranking would survive other raters."""

from markupsafe import Markup

from sitegen.charts.exhibit import Cell, Exhibit, Line
from sitegen.charts.figures import Row
from sitegen.charts.geometry import Axis
from sitegen.history.conflicts import is_same
from sitegen.pages.board import Board
from sitegen.pages.text import say, series
from sitegen.pages.trust.check import CAUTION, HOLDS, MEASURED, Check, moved, named, needs, rank_grid


def _alpha_axis(board: Board, rows: list[Row], column: str) -> Axis:
    ends = [row[name] for row in rows for name in (column, "low")]
    return Axis.around([0, 1, *ends], rule=board.config.agreement_threshold)


def _alphas(board: Board) -> Exhibit:
    rows = list(board["agreement"])
    axis, threshold, lines = _alpha_axis(board, rows, "alpha"), board.config.agreement_threshold, []
    metrics, last = len({row["metric"] for row in rows}), ""
    for row in rows:
        kind = "Per label, as yes or no" if row["label"] else "Per axis" if row["axis"] else "Overall"
        kind += f", {row['metric']}" * (metrics > 1)
        label = board.label(row["label"]) if row["label"] else board.axis_name(row["axis"]) or "All judgments"
        alpha = Cell("undefined") if row["alpha"] is None else Cell.estimate(row, "alpha", near=threshold)
        marks = axis.dot(row, "alpha", hollow=(row["alpha"] or 0) < threshold)
        lines.append(Line(label, [alpha, Cell.of(row, "units")], marks, group=kind * (kind != last)))
        last = kind
    note = (
        "The dark line is the threshold; a hollow dot falls short. Alpha is undefined when every verdict is the same."
    )
    about = "Krippendorff’s alpha, with 95% intervals: 1 is full agreement, 0 is chance"
    return Exhibit("alpha", "How well the raters agree", "Judgments", ["Alpha", "Units"], lines, about, note, axis)


def _standing_out(board: Board, rater: str) -> list[str]:
    gap, lean = (board["raters"].get(rater=rater, measure=measure) for measure in ("gap", "lean"))
    found = ["agrees less with the rest than they do with each other"] * (gap["found"] == "yes" and gap["value"] < 0)
    if lean["found"] == "yes":
        found.append(f"is {'more lenient' if board.sign * lean['value'] > 0 else 'harsher'} than the rest")
    return found


def _each_rater(board: Board) -> Exhibit:
    rows = board["raters"].where(measure="alpha")
    axis, lines = _alpha_axis(board, rows, "value"), []
    gaps = any(row["value"] is not None for row in board["raters"].where(measure="gap"))
    for row in rows:
        gap, lean = (board["raters"].get(rater=row["rater"], measure=measure) for measure in ("gap", "lean"))
        cells = [Cell.estimate(row), *[Cell.estimate(gap, signed=True)] * gaps, Cell.estimate(lean, signed=True)]
        cells.append(Cell.of(row, "units"))
        note = "; ".join(_standing_out(board, row["rater"])).capitalize()
        lines.append(Line(board.name(row["rater"]), cells, axis.dot(row), note=note))
    note = "Gap: this alpha minus that of the other raters among themselves. " * gaps
    note += f"Lean: {board.points} of the score above the other raters, on the same responses. People have pseudonyms."
    about = "Alpha over the pairs of ratings that include this rater"
    headers = ["Alpha", *["Gap"] * gaps, "Lean", "Units"]
    return Exhibit("each-rater", "Each rater against the rest", "Rater", headers, lines, about, note, axis)


def agreement(board: Board) -> Check:
    if not board["agreement"]:
        return needs("agreement", "Rater agreement", "two or more named raters on the same responses")
    overall, threshold = next(iter(board["agreement"])), board.config.agreement_threshold
    bar = board["parameters"].get(parameter="agreement_threshold").fig()
    sure = overall["low"] is not None and overall["low"] >= threshold
    if overall["alpha"] is None:
        sentence = say("Every verdict is the same, so agreement is undefined.")
    else:
        verdict = "is below" if overall["alpha"] < threshold else "meets"
        doubt = ", though not beyond doubt" * (verdict == "meets" and not sure)
        sentence = say(
            "Alpha is {}, which {} the threshold of {}{}.", overall.stated("alpha", near=threshold), verdict, bar, doubt
        )
    if (mixed := board["raters"].get(measure="judges_with_people"))["value"] is not None:
        people = board["raters"].get(measure="people_alone")
        among = say("; among people alone, {}", people.stated()) if people["value"] is not None else ""
        sentence += say(" Between model judges and people it is {}{}.", mixed.stated(), among)
    if apart := [row for row in board["raters"].where(measure="gap", found="yes") if row["value"] < 0]:
        names = series(board.name(row["rater"]) for row in apart)
        sentence += say(" Out of step with the other raters: {}.", names)
    exhibits, status = [_alphas(board), _each_rater(board)], HOLDS if sure and not apart else CAUTION
    return Check("agreement", "Rater agreement", status, sentence, exhibits, ("agreement", "raters"))


def _tests(name: str, title: str, corner: str, about: str, rows: list[tuple[str, Row]]) -> Exhibit:
    axis = Axis.around((row[end] for _, row in rows for end in ("value", "low", "high")), rule=0)
    lines = [
        Line(
            label,
            [Cell.estimate(row, signed=True), Cell.of(row, "p_holm")],
            axis.dot(row, hollow=row["found"] != "yes"),
        )
        for label, row in rows
    ]
    note = "Lines are 95% intervals. A filled dot differs from zero after adjusting for the number of tests."
    return Exhibit(name, title, corner, ["Estimate", "Adjusted p"], lines, about, note, axis)


def _favouring(board: Board, model: str | None = None) -> list[Markup]:
    """A sentence for each judge that was found to favour its maker's models, or this model."""
    pattern, maker = "As a judge, {} favours its own maker’s models, by {} {}.", model and board.developer(model)
    return [
        say(pattern, board.name(row["rater"]), row.stated(), board.points)
        for row in board["favour"].where(found="yes")
        if row["value"] > 0 and (model in (None, row["rater"]) or is_same(maker, board.developer(row["rater"])))
    ]


def _poor_agreement(board: Board) -> Row | None:
    overall = next(iter(board["agreement"]), None)
    poor = overall and overall["alpha"] is not None and overall["alpha"] < board.config.agreement_threshold
    return overall if poor else None


def cautions(board: Board, model: str | None = None) -> list[Markup]:
    """The findings that undercut the scores themselves, and so belong beside them. For a model, those that touch it."""
    found = _favouring(board, model)
    if overall := _poor_agreement(board):
        bar = board["parameters"].get(parameter="agreement_threshold").fig()
        pattern = "The raters’ agreement is below the site’s threshold: alpha is {}, against {}."
        found.append(say(pattern, overall.fig("alpha", near=board.config.agreement_threshold), bar))
    return found


def brief_cautions(board: Board, model: str | None = None) -> str:
    """The same findings as plain text of a bounded length, for a quote, an image or a line in a list."""
    poor = _poor_agreement(board)
    by_chance = poor and min(poor["alpha"], 1 if poor["low"] is None else poor["low"]) <= 0
    chance = ", and may be no better than chance" if by_chance else ""
    found = (
        (_favouring(board, model), f"A judge was found to favour {'this' if model else 'its own'} maker’s models."),
        (poor, f"The raters’ agreement is below the site’s threshold{chance}."),
    )
    return " ".join(sentence for applies, sentence in found if applies)


def _favour(board: Board) -> tuple[Markup, bool]:
    if found := _favouring(board):
        return Markup(" ").join(found), True
    if board["favour"]:
        return say("There is no clear sign that a judge favours its own maker’s models."), False
    pattern = (
        "A test of favouritism needs a judge whose maker has a model here, and a second rater on the same responses."
    )
    return say(pattern), False


def judges(board: Board) -> Check:
    cases: dict[str, list[Row]] = {}
    for row in board["judges"]:
        cases.setdefault(board.name(row["rater"]), []).append(row)
    if len(board.ranked) < 2 or not (cases or board["favour"]):
        return needs("judges", "Judge bias", "two or more named raters or judges, and two or more ranked models")
    changed = [row for row in board["judges"] if moved(board, row)]
    ranks = any(row["rank"] is not None for row in board["judges"])
    favour, biased = _favour(board)
    sentence = say("Each rater who saw every model gives the same ranking. " if ranks else "")
    if changed:
        sentence = say("Under one rater alone, ranks move for {}. ", named(board, changed))
    exhibits = [rank_grid(board, "rater-alone", "The ranking under each rater alone", "Rater", cases)] if cases else []
    if board["favour"]:
        about = f"Its lead over other raters on its maker’s models, minus its lead on the rest, in {board.points}"
        rows = [(board.name(row["rater"]), row) for row in board["favour"]]
        exhibits.append(_tests("favour", "Whether a judge favours its own maker", "Judge", about, rows))
    untested = bool(board.config.judges) and not board["favour"]
    status = CAUTION if changed or biased else HOLDS if ranks and not untested else MEASURED
    name = "Judge bias" if board.config.judges else "Ranking by rater"
    return Check("judges", name, status, sentence + favour, exhibits, ("judges", "favour"))


def length(board: Board) -> Check:
    rows = [(board.name(model), row) for model in board.models if (row := board["length"].get(model=model))]
    if not rows:
        return needs("length", "Response length", "the length of each response")
    found = [row for _, row in rows if row["found"] == "yes"]
    sentence = say("There is no clear link between a response’s length and its score.")
    if found:
        pattern = "Scores go with length for {}. That may be the raters’ taste, or a real difference in quality."
        sentence = say(pattern, named(board, found))
    about = "Pearson’s r over each model’s responses"
    exhibit = _tests("score-and-length", "Score against response length", "Model", about, rows)
    return Check("length", "Response length", CAUTION if found else MEASURED, sentence, [exhibit], ("length",))
