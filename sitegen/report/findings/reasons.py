"""The reasons that the tables give as codes, in words that follow a colon."""

from sitegen.report import names
from sitegen.report.board import Board
from sitegen.report.figures import figure
from sitegen.report.table import Row
from sitegen.report.text import Text
from sitegen.report.words import _, ngettext


def of_pair(board: Board, reason: str) -> Text:
    """Why neither of two models is called ahead."""
    clusters = names.noun(board, "cluster")
    items = names.noun(board, "item")
    known = {
        "few": _("there are fewer than ten {clusters}", clusters=clusters),
        "chance": _("the gap could be chance"),
        "blanks": _("missing ratings could explain the gap"),
        "audit": _("people’s ratings of a sample point the other way"),
        "uneven": _("one faced over twice as many {clusters} as the other", clusters=clusters),
        "raters": _("they have no rater in common"),
        "levels": _("the risk levels of their {items} differ", items=items),
        "items": _("the {items} differ", items=items),
        "shots": _("the number of examples in the prompt differs"),
        "turn_limit": _("the limit on turns differs"),
    }
    return known.get(reason, Text())


def of_change(board: Board, reason: str) -> Text:
    """Why a model is not called better or worse than in the wave before."""
    known = {
        "options": _("the scoring changed"),
        "judges": _("the judge changed"),
        "simulator": _("the simulated user changed"),
        "system_prompt": _("the system prompt changed"),
        "task_version": _("the task’s version changed"),
        "settings": _("its settings changed"),
        "mix": _("the raters shared the work differently"),
        "turns": _("the conversations differ in length"),
        "set_aside": _("far more ratings were set aside as not relevant in one wave"),
        "marked": _("it was tested unevenly in one wave"),
        "unranked": _("it is not ranked in both waves"),
    }
    return known.get(reason) or of_pair(board, reason)


def of_requirement(board: Board, reason: str) -> Text:
    """Why a requirement is neither met nor missed."""
    known = {
        "unranked": _("its results are incomplete"),
        "few": _("there are too few {clusters} to decide", clusters=names.noun(board, "cluster")),
        "no_figure": _("it has no such figure"),
        "chance": _("its interval crosses the limit"),
        "no_interval": _("its figure has no interval"),
        "blanks": _("missing ratings could change the result"),
    }
    return known.get(reason) or of_pair(board, reason)


def _total(board: Board, row: Row) -> Text:
    if row["unit"] == "rating":
        return ngettext("{number} rating", "{number} ratings", row["total"], number=figure(row, "total"))
    return names.counted(board, row, "total", row["unit"])


def _lack(board: Board, row: Row) -> Text:
    has = figure(row, "has")
    if row["kind"] == "longer":
        what = _(
            "it took a longer test, and only {has} of its {total} are in the common one",
            has=has,
            total=_total(board, row),
        )
    elif row["kind"] == "unrated":
        what = _("it has a verdict on only {has} of {total}", has=has, total=_total(board, row))
    elif row["has"]:
        what = _("it has only {has} of {total}", has=has, total=_total(board, row))
    else:
        what = _("it has no ratings")
    if row["axis"]:
        return _("{what} on the axis “{axis}”", what=what, axis=names.axis(board, row["axis"]))
    if row["level"]:
        return _("{what} at {level}", what=what, level=names.level(board, row["slice"], row["level"]))
    return what


def not_ranked(board: Board, model: str) -> Text:
    """Blank for a model that is ranked."""
    if model in board.ranked:
        return Text()
    rows = board["lacking"].where(model=model)
    return _lack(board, rows[0]) if rows else _("it has no score")
