"""The charts about one model on one benchmark."""

from dataclasses import replace
from itertools import accumulate

from sitegen.report import addresses, names
from sitegen.report.addresses import slug, url
from sitegen.report.board import Board, at_risk, once_per_board
from sitegen.report.charts import cells, overview
from sitegen.report.charts import harm as harm_charts
from sitegen.report.charts.chart import Cell, Chart, Line
from sitegen.report.charts.geometry import Axis
from sitegen.report.findings import harm, ranking
from sitegen.report.table import Row
from sitegen.report.text import Text, Words, joined
from sitegen.report.words import _, capital, in_sentence, series

# Comparisons are listed for this many models, the nearest in rank. The table of comparisons has the rest.
MOST_RIVALS = 10
# The start of a line, and the keys of its rows.
Part = tuple[Line, dict[str, str]]


def _of_model(chart: Chart, model: str) -> Chart:
    return replace(chart, lines=[replace(line, model=model) for line in chart.lines], prefix=slug(model))


@once_per_board
def _ranked_scores(board: Board, axis: str, slice: str, level: str) -> dict[str, float | None]:
    return {model: board.estimate(model, axis=axis, slice=slice, level=level)["value"] for model in board.ranked}


def _other_scores(board: Board, model: str, keys: dict[str, str]) -> list[float | None]:
    scores = _ranked_scores(board, *(keys.get(key, "") for key in ("axis", "slice", "level")))
    return [value for other, value in scores.items() if other != model]


def _profile(board: Board, model: str, name: str, title: Words, parts: list[Part], *, alone: bool) -> Chart:
    """A line for each level or axis. If the model stands `alone`, nothing shows where the others are."""
    rows = [board.estimate(model, **keys) for _line, keys in parts]
    others = [[] if alone else _other_scores(board, model, keys) for _line, keys in parts]
    axis = cells.zoom(board, [*cells.ends(rows), *(value for own in others for value in own)])
    has_harm = overview.shows_harm_counts(board) and any(board.harms(model, **keys) for _line, keys in parts)
    candidates = ("harm_rate",) if board.reported else ("change",)
    beside = [measure for measure in candidates if any(board.estimate(model, measure, **keys) for _line, keys in parts)]
    lines = []
    for (line, keys), row, field in zip(parts, rows, others, strict=True):
        own = [cells.score(board, row)]
        if has_harm:
            own.append(cells.harm_count(board.harms(model, **keys)))
        for measure in beside:
            own.append(cells.estimate(board.estimate(model, measure, **keys), signed=measure == "change"))
        if not board.reported:
            own.append(cells.scored_items(board, model, **keys))
        href = ""
        if board.has_evidence and row["value"] is not None:
            href = f"{url(addresses.evidence(board.id, 'models', model))}#{line.anchor}"
        lines.append(replace(line, cells=own, marks=[*axis.others(field), *axis.dot(row)], href=href))
    headers: list[Words] = [names.measure(board, "score")]
    headers += [harm_charts.header(board)] if has_harm else []
    headers += [names.measure(board, measure) for measure in beside]
    headers += [] if board.reported else [cells.items_header(board)]
    kinds = {mark.kind for line in lines for mark in line.marks}
    sentences = [cells.intervals_note(board), harm.definition(board) if has_harm else ""]
    if kinds & {"other", "field"}:
        sentences.append(_("Grey marks are the other ranked models."))
    if board.reported and any(row["value"] is None for row in rows):
        sentences.append(_("A missing figure or line is not at hand here. The model may still have been tested."))
    if any(cells.sets_some_aside(board, model, **keys) for _line, keys in parts):
        sentences.append(_("Those that raters set aside as not relevant are not scored."))
    sentences += [names.definition(board, measure) for measure in beside if not board.reported]
    note = joined([*sentences, cells.few_note(board, rows), cells.cropped_note(board, axis)])
    return _of_model(Chart(name, title, headers, lines, names.caption(board), note, axis=axis), model)


def slices(board: Board, model: str, only: str = "", *, alone: bool = False) -> Chart:
    shown = [only] if only else list(board.slices)
    parts: list[Part] = []
    for name in shown:
        for at, level in enumerate(board.slices.get(name, [])):
            group = names.label(board, name) if at == 0 and len(shown) > 1 else ""
            line = Line(names.label(board, level), [], anchor=f"{slug(name)}-{slug(level)}", group=group)
            parts.append((line, {"slice": name, "level": level}))
    by = series([in_sentence(names.label(board, name)) for name in shown], 4)
    title = _("{model}: scores by {slices}", model=board.name(model), slices=by)
    return replace(_profile(board, model, "levels", title, parts, alone=alone), corner=_("Level"))


def axes(board: Board, model: str, *, alone: bool = False) -> Chart:
    parts = [
        (Line(names.scored_axis(board, axis), [], anchor=f"axis-{slug(axis)}"), {"axis": axis}) for axis in board.axes
    ]
    title = _("{model}: scores on each axis", model=board.name(model))
    chart = _profile(board, model, "axes", title, parts, alone=alone)
    is_mean = board.reported or board.method.name == "scale"
    note = chart.note if is_mean else joined([chart.note, _("The overall score is not the mean of the axes.")])
    return replace(chart, corner=_("Axis"), note=note)


def decomposition(board: Board, model: str) -> Chart | None:
    """Credit and penalties per axis, which add up to the signed score; clipping then leads to the headline."""
    if board.reported or not board.estimate(model, "signed"):
        return None

    def net_credit_penalty(axis: str) -> list[Row]:
        return [board.estimate(model, measure, axis=axis) for measure in ("signed", "positive", "penalty")]

    def signed(rows: list[Row]) -> list[Cell]:
        return [cells.cell(row, signed=True) for row in rows]

    per_axis = {axis: net_credit_penalty(axis) for axis in board.axes}
    totals = net_credit_penalty("")
    net = totals[0]["value"]
    score = board.estimate(model)
    starts = list(accumulate((rows[0]["value"] or 0 for rows in per_axis.values()), initial=0))
    peaks = [start + (rows[1]["value"] or 0) for start, rows in zip(starts, per_axis.values(), strict=False)]
    axis = Axis.around([*starts, *peaks, net, score["value"]], rule=0)
    lines = []
    for at, (name, rows) in enumerate(per_axis.items()):
        marks = [*axis.span("gain", starts[at], peaks[at]), *axis.span("loss", starts[at + 1], peaks[at])]
        lines.append(Line(names.axis(board, name), signed(rows), marks))
    blanks = [cells.BLANK, cells.BLANK]
    forgiven = [*signed([board.estimate(model, "forgiven")]), *blanks]
    lines += [
        Line(names.measure(board, "signed"), signed(totals), axis.span("bar", 0, net), total=True),
        Line(names.measure(board, "forgiven"), forgiven, axis.span("bar", net, score["value"])),
        Line(
            names.measure(board, "score"), [cells.cell(score), *blanks], axis.span("bar", 0, score["value"]), total=True
        ),
    ]
    chart = Chart(
        "decomposition",
        _("{model}: how the score adds up", model=board.name(model)),
        [_("Net"), _("Credit"), _("Penalties")],
        lines,
        about=_("A running total: on each axis the upper bar adds credit and the lower one takes back penalties"),
        note=_("Clipping raises a negative total to zero. Rounded figures may not sum exactly."),
        corner=_("Axis"),
        axis=axis,
    )
    return _of_model(chart, model)


def labels(board: Board, model: str) -> Chart:
    rows = board["estimates"].where(model=model, measure="label_rate", axis="", slice="")
    tiers = {code: row["label"] for row in rows for code in board.method.codes_of(row["label"])}
    axis = Axis.over(0, 100)
    lines = []
    seen = {""}
    for row in rows:
        tier = tiers.get(row["label"], "")
        group = "" if tier in seen else str(_("Codes within “{tier}”", tier=names.label(board, tier)))
        seen.add(tier)
        lines.append(Line(names.code(board, row["label"]), [cells.estimate(row)], axis.dot(row), group=group))
    set_aside = board.estimate(model, "not_relevant").figure()
    chart = Chart(
        "labels",
        _("{model}: the share of each label", model=board.name(model)),
        [_("Share")],
        lines,
        about=_("Percent of the relevant ratings")
        if board.method.pooled
        else _("Percent of turns; a turn can carry several labels"),
        note=_("{share} of all ratings were set aside as not relevant.", share=set_aside) if set_aside else "",
        corner=_("Label"),
        axis=axis,
    )
    return _of_model(chart, model)


def _lead(board: Board, row: Row, model: str) -> Cell:
    """By how much the model is the better one, whichever way the score runs and whoever the row names first."""
    column = "difference" if (row["model"] == model) == board.higher else "-difference"
    found = cells.estimate(row, column, signed=True)
    return replace(found, sub="") if row["state"] == "not_compared" else found


def _neighbours(board: Board, model: str) -> list[str]:
    if model not in board.ranked:
        return []
    centred = board.ranked.index(model) - MOST_RIVALS // 2
    start = max(min(centred, len(board.ranked) - MOST_RIVALS - 1), 0)
    near = board.ranked[start : start + MOST_RIVALS + 1]
    return [other for other in near if board.comparison(model, other)]


def _lead_about(board: Board, model: str) -> Text:
    return _(
        "{points} of the score, with 95% intervals. Below zero, {model} has the worse score.",
        points=capital(names.points(board)),
        model=board.name(model),
    )


def rivals(board: Board, model: str) -> Chart:
    rows = {other: board.comparison(model, other) for other in _neighbours(board, model)}
    spans = {}
    for other, row in rows.items():
        side = 1 if (row["model"] == model) == board.higher else -1
        values = [row["difference"], None, None] if row["state"] == "not_compared" else cells.ends([row], "difference")
        spans[other] = [None if value is None else side * value for value in values]
    axis = Axis.around((value for own in spans.values() for value in own), rule=0)
    lines = []
    for other, row in rows.items():
        lead, low, high = spans[other]
        marks = [*axis.span("range", low, high), *axis.point(lead, hollow=row["state"] != "ahead")]
        on_harm = board.comparison(model, other, "harm_rate")
        verdicts = [ranking.verdict(board, row), ranking.verdict(board, on_harm) if on_harm["state"] == "ahead" else ""]
        lines.append(cells.line(board, other, [_lead(board, row, model)], marks=marks, note=joined(verdicts, ". ")))
    nearest = _("Only its nearest neighbours are listed.") if len(rows) + 1 < len(board.ranked) else ""
    chart = Chart(
        "rivals",
        _("{model} against each other model", model=board.name(model)),
        [_("Lead of {model}", model=board.name(model))],
        lines,
        about=_lead_about(board, model),
        note=joined([_("A filled dot is a clear lead for one of the two."), nearest]),
        corner=_("Against"),
        axis=axis,
    )
    return _of_model(chart, model)


def rivals_by_risk(board: Board, model: str) -> Chart:
    levels = ranking.contested_levels(board)

    def at_level(other: str, level: str) -> Cell:
        row = board.comparison(model, other, **at_risk(level))
        if not row:
            return cells.absent(_("not compared"))
        lead = _lead(board, row, model)
        sub = joined([lead.sub, ranking.verdict(board, row)], "; ")
        return replace(lead, sub=sub, shade=0.5 if row["state"] == "ahead" else 0)

    others = _neighbours(board, model) if levels else []
    chart = Chart(
        "rivals-by-risk",
        _("{model}: its lead at each risk level", model=board.name(model)),
        [names.label(board, level) for level in levels],
        [cells.line(board, other, [at_level(other, level) for level in levels]) for other in others],
        about=_lead_about(board, model),
        corner=_("Against"),
    )
    return _of_model(chart, model)
