"""Where people's ratings go against the judge that made the scores, or a judge favours its maker."""

from itertools import combinations

from sitegen.config.models import is_same
from sitegen.report import names
from sitegen.report.board import Board, once_per_board
from sitegen.report.figures import figure, stated
from sitegen.report.table import Row
from sitegen.report.text import Text
from sitegen.report.words import _

# A judge is doubted when the whole interval of the harms that it missed lies above this percentage.
MISSED = 10


def _of_scoring_judges(board: Board, rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["rater"] not in board.result.second_opinions]


def _judge_has_a_lead(board: Board, one: str, other: str) -> bool:
    row = board.comparison(one, other)
    return bool(row["state"] == "ahead" or row["reason"] == "audit")


@once_per_board
def preferred(board: Board) -> list[str]:
    """The models that the judge puts clearly behind the leader, but that people score better.

    A sample that is not an audit may be hand-picked, so the judge must have put them below on that sample too.
    """
    if not board.ranked:
        return []
    top = board.ranked[0]
    found = [other for other in board.ranked[1:] if board.comparison(top, other)["reason"] == "audit"]
    if board["calibrated"].get(model=top)["rank"] is not None:
        return found
    panels = board["panels"]
    for judged in _of_scoring_judges(board, panels.where(side="judge", model=top)):
        rated = panels.where(rater=judged["rater"], side="people")
        ranks = {row["model"]: row["rank"] for row in rated if row["rank"] is not None and not board.few(row)}
        for other, rank in ranks.items():
            by_judge = panels.get(rater=judged["rater"], side="judge", model=other)["rank"]
            if rank < ranks.get(top, 0) and by_judge > judged["rank"] and _judge_has_a_lead(board, top, other):
                found.append(other)
    return list(dict.fromkeys(found))


def doubts(board: Board) -> list[Text]:
    """Those of the whole board. Corrected scores give each model a caveat of its own."""
    sentences = [
        _(
            "As a judge, {judge} missed {some} of the {total} harms that people flagged.",
            judge=names.rater(board, row["rater"]),
            some=figure(row, "count"),
            total=figure(row, "total"),
        )
        for row in _of_scoring_judges(board, board["misses"].where(kind="missed", level=""))
        if (row["low"] or 0) > MISSED
    ]
    others = preferred(board)
    if others and board["calibrated"].get(model=board.ranked[0])["rank"] is None:
        top = board.name(board.ranked[0])
        sentences.append(
            _("People’s ratings favour {others} over {model}.", others=names.models(board, others, 3), model=top)
        )
    return sentences


@once_per_board
def no_lead_overturned(board: Board) -> Text:
    """A remark for when the corrected scores reorder only models that the judge could not tell apart."""
    rows = [row for row in board["calibrated"] if row["rank"] is not None]
    for one, other in combinations(rows, 2):
        swapped = (one["rank"] - other["rank"]) * (one["judged_rank"] - other["judged_rank"]) <= 0
        if swapped and _judge_has_a_lead(board, one["model"], other["model"]):
            return Text()
    return _("Only models that the judge could not tell apart change places.")


def favouritism(board: Board, model: str | None = None, *, scoring_only: bool = False) -> list[Text]:
    """Each judge that was found to favour its maker's models, or this model."""
    rows = [row for row in board["favour"].where(found="yes") if row["value"] > 0]
    if scoring_only:
        rows = _of_scoring_judges(board, rows)
    if model:
        maker = board.developer(model)
        rows = [row for row in rows if row["rater"] == model or is_same(maker, board.developer(row["rater"]))]
    return [
        _(
            "As a judge, {judge} favours its own maker’s models, by {gap} {points}.",
            judge=names.rater(board, row["rater"]),
            gap=stated(row),
            points=names.points(board),
        )
        for row in rows
    ]


def poor_agreement(board: Board) -> Row | None:
    overall = board["agreement"].first()
    if overall["alpha"] is not None and overall["alpha"] < board.config.agreement_threshold:
        return overall
    return None
