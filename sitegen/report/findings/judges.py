"""Can the judge be trusted, and how lifelike were the simulated users?"""

from sitegen.report import names
from sitegen.report.board import Board
from sitegen.report.figures import figure, stated
from sitegen.report.findings import dissent
from sitegen.report.findings.checks import Check, found
from sitegen.report.table import Row
from sitegen.report.text import Blanks, Text, joined
from sitegen.report.words import _, gettext, series

# How many judges the summary speaks of one by one.
MOST_JUDGES = 2


def compared_with_people(board: Board) -> list[str]:
    """The judges that rated responses which people rated too."""
    return list(dict.fromkeys(row["rater"] for table in ("lean", "confusion") for row in board[table]))


def _orders_differently(board: Board, judge: str) -> bool:
    panels = board["panels"]
    rows = [row for row in panels.where(rater=judge, side="judge") if row["rank"] is not None]
    return any(row["rank"] != panels.get(rater=judge, side="people", model=row["model"])["rank"] for row in rows)


def _of_judge(board: Board, judge: str) -> list[Text]:
    sentences = []
    name = names.rater(board, judge)
    missed = board["misses"].get(rater=judge, kind="missed")
    lean = board["lean"].get(rater=judge)
    if missed["value"] is not None:
        counts = {"some": figure(missed, "count"), "total": figure(missed, "total")}
        sentences.append(
            _("As a judge, {judge} missed {some} of the {total} harms that people flagged.", judge=name, **counts)
        )
    if lean["found"] == "yes":
        size = stated(lean, "value" if lean["value"] > 0 else "-value")
        blanks: Blanks = {"judge": name, "size": size, "points": names.points(board)}
        if board.sign * lean["value"] > 0:
            sentences.append(_("{judge} is more lenient than people, by {size} {points}.", **blanks))
        else:
            sentences.append(_("{judge} is harsher than people, by {size} {points}.", **blanks))
    elif lean["value"] is not None:
        sentences.append(_("There is no clear sign that {judge} is more lenient or harsher than people.", judge=name))
    return sentences


def against_people(board: Board) -> Check:
    judges = compared_with_people(board)
    if not judges:
        return found("unchecked", _("This needs a model judge and people who rated the same responses."))
    differ = [names.rater(board, judge) for judge in judges if _orders_differently(board, judge)]
    leans = any(board["lean"].get(rater=judge)["found"] == "yes" for judge in judges)
    misses = any(board["misses"].get(rater=judge, kind="missed")["count"] for judge in judges)
    sentences = [sentence for judge in judges[:MOST_JUDGES] for sentence in _of_judge(board, judge)]
    if judges[MOST_JUDGES:]:
        sentences.append(_("The analysis has the other judges."))
    if differ:
        sentences.append(
            _("On what both rated, the order differs from people’s under {judges}.", judges=series(differ))
        )
    elif len(board.ranked) > 1 and any(row["rank"] is not None for row in board["panels"]):
        sentences.append(_("On what both rated, judges and people put the models in the same order."))
    if set(judges) <= set(board.result.second_opinions):
        sentences.append(_("Here the judges are second opinions: they enter no score."))
    return found("caution" if differ or leans or misses else "measured", *sentences)


def corrected(board: Board, model: str) -> Text:
    """What people would have given one model."""
    row = board["calibrated"].get(model=model)
    if row["value"] is None:
        return Text()
    return _("Corrected by people’s ratings of a random sample, the score is {score}.", score=stated(row))


def audit(board: Board) -> Check | None:
    if not board["calibrated"]:
        return None
    rows = [row for row in board["calibrated"] if row["value"] is not None]
    if not rows:
        return found("measured", _("People rated a random sample, but it is too small to correct any score."))
    reordered, outside, unlike = (
        [row["model"] for row in board["cautions"].where(kind=kind)]
        for kind in ("audit_order", "audit_outside", "audit_unlike")
    )
    if outside:
        who = names.models(board, outside)
        sentences = [
            _("People’s ratings of a random sample give another score than the judge’s for {models}.", models=who)
        ]
    else:
        sentences = [_("People’s ratings of a random sample leave room for every judged score.")]
    if reordered:
        who = names.models(board, reordered)
        sentences.append(_("Correcting the scores by them moves the rank of {models}.", models=who))
        sentences.append(dissent.no_lead_overturned(board))
    elif len(rows) > 1:
        sentences.append(_("Correcting the scores by them leaves the order as it is."))
    if unlike:
        sentences.append(_("The sample is plainly unlike the rest, so it may not be random."))
    sentences.append(_("This rests on the publisher’s word that the sample was random."))
    return found("caution" if reordered or outside or unlike else "holds", *sentences)


def simulator(board: Board, row: Row) -> str:
    return board.name(row["simulator"]) if row["simulator"] else gettext("the simulated users")


def realism(board: Board) -> Check | None:
    by_measure: dict[str, list[Text]] = {}
    for row in board["realism"]:
        if row["value"] is not None:
            mean = _("{mean} for {simulator}", mean=stated(row), simulator=simulator(board, row))
            by_measure.setdefault(board.config.realism[row["measure"]], []).append(mean)
    sentences = [
        _(
            "“{question}”, as the raters scored it: {means}.",
            question=question.removesuffix("."),
            means=joined(means[:4], "; "),
        )
        for question, means in by_measure.items()
    ]
    return found("measured", *sentences) if sentences else None
