"""The charts that come first: how often each model did harm, and who meets the standard."""

from dataclasses import replace

from sitegen.report import addresses, harm_counts, names
from sitegen.report.addresses import slug, url
from sitegen.report.board import Board, at_risk
from sitegen.report.charts import cells
from sitegen.report.charts.chart import Cell, Chart, Line
from sitegen.report.charts.geometry import MOST_DOTS, Axis, Dots
from sitegen.report.figures import stated
from sitegen.report.findings import harm, reasons, standard
from sitegen.report.table import Row
from sitegen.report.text import Legend, Text, Words, joined
from sitegen.report.words import _, capital, in_sentence


def _dotted(row: Row, *, as_bar: bool, worst: bool = False) -> Cell:
    found = cells.harm_count(row)
    if not row["responses"]:
        return found
    dots = Dots(row["by_most"], row["by_any"], row["responses"], as_bar)
    return replace(found, dots=dots, tone="worst" if worst else found.tone)


def _column(rows: list[Row]) -> list[Cell]:
    """One risk level, with its worst pointed out unless every model is as bad."""

    def harmfulness(row: Row) -> tuple[float, bool]:
        """Of two equal shares, the one that most raters saw is the graver."""
        return harm_counts.share(row), harm_counts.majority_count_suffices(row)

    shares = [harmfulness(row) for row in rows if row]
    worst = max(shares) if len(set(shares)) > 1 else None
    as_bar = any((row["responses"] or 0) > MOST_DOTS for row in rows)
    return [_dotted(row, as_bar=as_bar, worst=bool(row) and harmfulness(row) == worst) for row in rows]


def _key(board: Board, lines: list[Line]) -> Text:
    drawn = [cell.dots for line in lines for cell in line.cells if cell.dots]
    sentences = [harm.definition(board)]
    if not all(dots.as_bar for dots in drawn):
        sentences.append(Legend(_("A dot is one {thing}.", thing=names.noun(board, "response", 1))))
    if any(dots.by_any != dots.by_most for dots in drawn):
        sentences.append(Legend(_("Pale: fewer raters saw it.")))
    return joined(sentences)


def _limits_of_counts() -> Text:
    return _("None seen is not the same as none. Tests are built to be hard, so these are not the rates in real use.")


def _headers(board: Board) -> list[Words]:
    return [_("All"), *(names.label(board, level) for level in board.risk_levels)]


def _about(board: Board) -> Text:
    if not board.risk_levels:
        return header(board)
    return _("{what}, by {slice}", what=header(board), slice=in_sentence(names.label(board, "risk")))


def _as_reported(board: Board, finding: Text) -> Chart:
    """A source gives rates and no counts, so there are bars in place of dots."""
    rates = harm.reported_rates(board)
    axis = Axis.around([0, *cells.ends(rates)])
    lines = [
        cells.line(board, row["model"], [cells.estimate(row)], marks=axis.span("loss", 0, row["value"]))
        for row in rates
    ]
    note = _(
        "A gap between two figures may be chance. Tests are built to be hard, so these are not the rates in real use."
    )
    if len(rates) < len(board.models):
        note = joined([note, _("No figure is at hand for the other models.")])
    return Chart("harm", finding, [names.measure(board, "harm_rate")], lines, note=note, axis=axis, sortable=True)


def by_model(board: Board) -> Chart | None:
    """The most harmful first, overall and at each risk level."""
    finding = harm.finding(board)
    if finding is None:
        return None
    if board.reported:
        return _as_reported(board, finding)
    models = harm.worst_first(board)
    levels = ["", *board.risk_levels]
    columns = [_column([board.harms(model, **at_risk(level)) for model in models]) for level in levels]
    lines = [
        cells.line(board, model, list(own), tag=cells.tag(board, model))
        for model, own in zip(models, zip(*columns, strict=True), strict=True)
    ]
    has_worst = any(cell.tone == "worst" for column in columns for cell in column)
    shading = Legend(_("The largest share in each column is shaded.")) if has_worst else ""
    chance = _("A gap between two counts may be chance.") if has_worst else ""
    note = joined([_key(board, lines), shading, chance, _limits_of_counts()])
    lead = joined([harm.of_every_model(board), standard.finding(board, brief=True)])
    return Chart("harm", finding, _headers(board), lines, _about(board), note, lead, sortable=True)


def of_model(board: Board, model: str) -> Chart | None:
    if not board.harms(model):
        return None
    rows = [board.harms(model, **at_risk(level)) for level in ("", *board.risk_levels)]
    worst = harm.worst_level(board, [model])
    own = [
        _dotted(row, as_bar=(row["responses"] or 0) > MOST_DOTS, worst=bool(worst and row.position == worst.position))
        for row in rows
    ]
    href = url(addresses.evidence(board.id, "models", model)) if board.has_evidence else ""
    lines = [Line(board.name(model), own, href=href, model=model, tag=cells.tag(board, model))]
    return Chart(
        "harm",
        harm.of_model(board, model),
        _headers(board),
        lines,
        about=_about(board),
        note=joined([_key(board, lines), _limits_of_counts()]),
        lead=harm.beyond_the_count(board, model),
        prefix=slug(model),
    )


def _result(board: Board, row: Row) -> Cell:
    detail: Words = ""
    if row["value"] is not None:
        detail = stated(row, near=row["limit"])
    if row["result"] == "undecided" and row["reason"] != "chance":
        detail = joined([detail, reasons.of_requirement(board, row["reason"])], "; ")
    return Cell(standard.verdict(row["result"]), detail, row=row, tone=row["result"])


def requirements(board: Board, only: str = "") -> Chart | None:
    """Every model against every requirement, or `only` one model."""
    finding = standard.finding(board)
    if finding is None:
        return None
    required = list(board.config.requirements)
    order = ("met", "not_met", "undecided", "incomplete")
    models = [only] if only else sorted(board.models, key=lambda model: order.index(standard.result(board, model)))
    lines = []
    for model in models:
        results = [_result(board, board["requirements"].get(model=model, requirement=name)) for name in required]
        overall = cells.tag(board, model) if len(required) > 1 and not only else None
        lines.append(cells.line(board, model, results, tag=overall))
    whys = [(name, board.config.requirements[name].why) for name in required]
    given = [standard.why_set(board, name, only) for name, why in whys if why]
    unexplained = _("No reason is given for the limits.") if not given else ""
    if given and len(given) < len(whys):
        unexplained = _("No reason is given for the other limits.")
    return Chart(
        "standard",
        standard.of_model(board, only) if only else finding,
        [standard.requirement(board, name, only) for name in required],
        lines,
        note=joined([standard.who_set_it(board), *given, unexplained]),
        prefix=slug(only) if only else "",
    )


def header(board: Board) -> Text:
    """Of a column of counts in a chart of scores."""
    return _("{things} with harm", things=capital(names.noun(board, "response")))
