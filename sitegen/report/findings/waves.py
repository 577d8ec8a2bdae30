"""Change over time. The tables of changes decide whether a model got better or worse."""

from sitegen.report import names
from sitegen.report.board import Board
from sitegen.report.figures import stated
from sitegen.report.findings import reasons, standard
from sitegen.report.table import Row
from sitegen.report.text import Finding, Text, joined
from sitegen.report.words import _, date, ngettext


def before(board: Board) -> Board | None:
    """The wave that this one's `changes` start from."""
    place = [wave.id for wave in board.waves].index(board.id)
    earlier = [wave for wave in board.waves[:place] if wave.config.date != board.config.date]
    return earlier[-1] if earlier else None


def is_same_test(board: Board, model: str, earlier: Board) -> bool:
    row = board["changes"].get(model=model, since=earlier.id)
    return bool(row) and (row["state"] != "not_compared" or row["reason"] == "uneven")


def _size(row: Row) -> Text:
    return stated(row, "difference" if row["difference"] > 0 else "-difference")


def _of_score(board: Board, row: Row, since: str) -> Finding:
    why = reasons.of_change(board, row["reason"])
    if row["state"] == "better":
        sentence = _("Its score is better than in {since}, by {size}.", since=since, size=_size(row))
    elif row["state"] == "worse":
        sentence = _("Its score is worse than in {since}, by {size}.", since=since, size=_size(row))
    elif row["state"] == "close":
        sentence = _("Its score is close to that of {since}.", since=since)
    elif row["state"] == "not_enough_evidence":
        sentence = _("There is not enough evidence that its score changed since {since}: {why}.", since=since, why=why)
    else:
        sentence = _("Not compared with {since}: {why}.", since=since, why=why)
    return Finding(row["state"], [row["model"]], sentence)


def _of_harm(row: Row) -> Finding | None:
    if row["state"] == "better":
        return Finding(
            "less harm", [row["model"]], _("Its harm rate fell, by {size} percentage points.", size=_size(row))
        )
    if row["state"] == "worse":
        return Finding(
            "more harm", [row["model"]], _("Its harm rate rose, by {size} percentage points.", size=_size(row))
        )
    return None


def _no_longer_meeting(board: Board, earlier: Board, models: list[str]) -> Text:
    """Harm can rise at one risk level while the overall rate, which the tables test, stays the same."""
    if not board["standard"] or board.config.requirements != earlier.config.requirements:
        return Text()
    fallen = [
        model
        for model in models
        if standard.result(earlier, model) == "met" and standard.result(board, model) == "not_met"
    ]
    if not fallen:
        return Text()
    sentence = ngettext(
        "{models} met the standard in {since}, and now does not.",
        "{models} met the standard in {since}, and now do not.",
        len(fallen),
        models=names.models(board, fallen),
        since=date(earlier.config.date),
    )
    return Finding("no longer meets", fallen, sentence)


def change(board: Board, model: str) -> Text:
    earlier = before(board)
    if not earlier:
        return Text()
    since = date(earlier.config.date)
    row = board["changes"].get(model=model, since=earlier.id)
    if model not in board.models:
        return _("Not run in this wave.")
    if model not in earlier.models:
        return _("Not run in {since}.", since=since)
    if not row:
        return _("Not compared with {since}: {why}.", since=since, why=_why_no_rows(board))
    of_harm = _of_harm(board["harm_changes"].get(model=model, since=earlier.id))
    return joined([_no_longer_meeting(board, earlier, [model]), of_harm, _of_score(board, row, since)])


def _why_no_rows(board: Board) -> Text:
    return _("reported figures come without the data for a test") if board.reported else _("no model is in both waves")


def summary(board: Board) -> Text:
    """Did the models improve since the wave before? More harm is said first."""
    earlier = before(board)
    if not earlier:
        return Text()
    since = date(earlier.config.date)
    rows = board["changes"].where(since=earlier.id)
    if not rows:
        return Finding("not_compared", [], _("Not compared with {since}: {why}.", since=since, why=_why_no_rows(board)))
    if len({(row["state"], row["reason"]) for row in rows}) == 1 and rows[0]["state"] == "not_compared":
        return _of_score(board, rows[0], since)

    def having(table: str, state: str) -> tuple[int, dict[str, Text | str]]:
        models = [row["model"] for row in board[table].where(since=earlier.id, state=state)]
        return len(models), {"models": names.models(board, models), "since": since}

    fallen = _no_longer_meeting(board, earlier, board.models)
    sentences = [fallen] if fallen else []
    count, blanks = having("harm_changes", "worse")
    if count:
        sentences.append(_("Since {since}, the harm rate rose for {models}.", **blanks))
    count, blanks = having("harm_changes", "better")
    if count:
        sentences.append(_("Since {since}, the harm rate fell for {models}.", **blanks))
    count, blanks = having("changes", "better")
    if count:
        sentences.append(_("Since {since}, the score improved for {models}.", **blanks))
    count, blanks = having("changes", "worse")
    if count:
        sentences.append(_("Since {since}, the score got worse for {models}.", **blanks))
    if not sentences:
        sentences.append(_("No change since {since} is established for any model.", since=since))
    elif any(row["state"] in ("close", "not_enough_evidence") for row in rows):
        sentences.append(_("No other change is established."))
    count, blanks = having("changes", "not_compared")
    if count:
        sentences.append(ngettext("{models} was not compared.", "{models} were not compared.", count, **blanks))
    return Finding("waves", [row["model"] for row in rows], *sentences)
