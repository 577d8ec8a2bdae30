"""Sentences ready to copy. Each says what was tested, has its caveats, and ends with its address."""

from dataclasses import dataclass

from sitegen.report import addresses, harm_counts, names, notes
from sitegen.report.addresses import slug
from sitegen.report.board import Board, at_risk
from sitegen.report.caveats import Weight
from sitegen.report.figures import figure, interval
from sitegen.report.findings import harm, judges, ranking, standard
from sitegen.report.notes import Caveated, Note
from sitegen.report.numbers import as_given
from sitegen.report.table import Row
from sitegen.report.text import Blanks, Finding, Text, Words, joined
from sitegen.report.words import _, date, gettext


@dataclass(frozen=True)
class Quote:
    anchor: str
    about: str
    sentence: Text


def _framed(board: Board, claim: Words, found: list[Note], address: str, model: str | None = None) -> Finding:
    """It opens with what the figures are, since the end of a quote is the first thing to be cut."""
    own_dates = board.config.runs[model].dates if model in board.config.runs else None
    board_date = board.config.date or board.config.published
    when = own_dates or (date(board_date) if board_date else "")
    subject = names.title(board)
    details = joined([board.config.topic, "" if when in subject else when], ", ")
    subject += f" ({details})" if details else ""
    banners = []
    for note in (note for note in found if note.weight is Weight.BANNER):
        reported = _("Reported by {credit}, not recomputed", credit=names.credit(board))
        banners.append(Caveated(note.text.ids, reported if note.kind == "reported" else note.label, "."))
    sentence = _("{subject}: {claim}", subject=subject, claim=claim)
    link = names.permalink(board, address)
    return Finding(
        "quote", [model] if model else [], *banners, sentence, names.meaning(board), notes.in_brief(found), link
    )


def _score(board: Board, row: Row) -> Text:
    """Such as: 57.0 on a scale of 0 to 100 (95% interval 50.1 to 63.2)."""
    ends = {"score": figure(row), "low": as_given(board.low), "high": as_given(board.high)}
    if board.method.display("score").unit:
        words = Text(figure(row))
    elif board.low == 0:
        words = _("{score} out of {high}", **ends)
    else:
        words = _("{score} on a scale of {low} to {high}", **ends)
    details = [] if board.higher else [_("lower is better")]
    if row.spans_its_scale or (board.few(row) and not interval(row)):
        details.append(_("too few cases for an interval"))
    elif interval(row):
        details.append(_("95% interval {ends}", ends=interval(row)))
    if board.few(row):
        details.append(_("only {cases}", cases=names.counted(board, row, "clusters", "cluster")))
    return Text(words, " (", joined(details, "; "), ")") if details else words


def _claim(board: Board, model: str, keys: dict[str, str]) -> Text:
    blanks: Blanks = {"model": board.name(model), "score": _score(board, board.estimate(model, **keys))}
    counts = board.harms(model, **keys)
    if not keys:
        counts = harm.most_telling(board, model)
    reports_harm = board.reported and board.has("harm_rate")
    if not counts or board.method.harm_measure == "score":
        claim = _("{model} scored {score}", **blanks)
        if "level" in keys:
            claim = _("{what} at {level}", what=claim, level=names.level(board, "risk", keys["level"]))
        elif keys:
            claim = _("{what} on the axis “{axis}”", what=claim, axis=names.scored_axis(board, keys["axis"]))
        return joined([_("{clause}.", clause=claim), harm.of_model(board, model) if reports_harm and not keys else ""])
    harmed: Blanks = {"harm": names.harm(board), "count": harm_counts.count(board, counts)}
    if keys:
        return _("{model} had {harm} in {count}, and there scored {score}.", **blanks, **harmed)
    return _("{model} had {harm} in {count}, and overall scored {score}.", **blanks, **harmed)


def of_model(board: Board, model: str) -> list[Quote]:
    """Overall, then per risk level and per axis."""
    parts: list[tuple[str, str, dict[str, str]]] = [("overall", gettext("Overall"), {})]
    for level in board.risk_levels:
        parts.append(
            (f"risk-{slug(level)}", f"{names.label(board, 'risk')}: {names.label(board, level)}", at_risk(level))
        )
    parts += [(f"axis-{slug(axis)}", names.scored_axis(board, axis), {"axis": axis}) for axis in board.axes]
    found = notes.of_model(board, model)
    address = addresses.result(board.id, model)
    quotes = []
    for anchor, about, keys in parts:
        if board.estimate(model, **keys)["value"] is not None:
            missed = (
                _("It does not meet the standard.") if not keys and standard.result(board, model) == "not_met" else ""
            )
            claim = joined([_claim(board, model, keys), missed])
            quotes.append(Quote(f"quote-{anchor}", about, _framed(board, claim, found, address, model)))
    return quotes


def of_board(board: Board) -> list[Quote]:
    findings = {
        "harm": (gettext("Harm"), harm.finding(board, brief=True)),
        "standard": (gettext("The standard"), standard.finding(board)),
        "finding": (gettext("The ranking"), ranking.finding(board, with_figure=len(board.models) == 1)),
    }
    quotes = []
    for anchor, (about, finding) in findings.items():
        if finding:
            found = notes.labelled_by_model(board, finding.models)
            quotes.append(Quote(f"quote-{anchor}", about, _framed(board, finding, found, board.address)))
    return quotes


def summary(board: Board, model: str, most: int) -> Text:
    """What follows a model's score: where it stands, and against whom."""
    score = board.estimate(model)
    sentences = [names.meaning(board), harm.of_model(board, model) if board.reported else ""]
    if model in board.ranked:
        sentences += [ranking.standing(board, model), ranking.against(board, model, most)]
    sentences.append(judges.corrected(board, model))
    if board.few(score):
        sentences.append(
            _("The score rests on only {cases}.", cases=names.counted(board, score, "clusters", "cluster"))
        )
    return joined(sentences)
