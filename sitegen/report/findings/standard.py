"""Who meets the publisher's requirements. Meeting them is never called safe."""

from sitegen.report import names
from sitegen.report.board import Board
from sitegen.report.figures import figure, stated
from sitegen.report.findings import reasons
from sitegen.report.table import Row
from sitegen.report.text import Blanks, Finding, Text, joined
from sitegen.report.words import _, gettext, in_sentence, ngettext


def result(board: Board, model: str) -> str:
    """Blank on a board with no requirements."""
    return board["standard"].get(model=model)["result"] or ""


def verdict(result: str) -> str:
    """On one requirement."""
    return {
        "met": gettext("Meets it"),
        "not_met": gettext("Does not meet it"),
        "undecided": gettext("Not enough evidence"),
        "incomplete": gettext("Not fully tested"),
    }[result]


def overall_verdict(result: str) -> str:
    if result == "met":
        return gettext("Meets the standard")
    if result == "not_met":
        return gettext("Does not meet the standard")
    if result == "undecided":
        return gettext("Standard: not enough evidence")
    return gettext("Standard: not fully tested")


def requirement(board: Board, name: str, model: str = "") -> Text:
    """Such as: Harm rate at risk level “High”: at most 10%. Beside one `model`, the limit is from its own row."""
    required = board.config.requirements[name]
    what = Text(names.measure(board, required.measure))
    if required.label:
        what = _("{what} “{label}”", what=what, label=names.label(board, required.label))
    if required.level:
        what = _("{what} at {level}", what=what, level=names.level(board, required.slice, required.level))
    if required.axis:
        what = _("{what} on the axis “{axis}”", what=what, axis=names.scored_axis(board, required.axis))
    limit = figure(board["requirements"].get(model=model or board.models[0], requirement=name), "limit")
    if required.at_most is None:
        return _("{what}: at least {limit}", what=what, limit=limit)
    return _("{what}: at most {limit}", what=what, limit=limit)


def who_set_it(board: Board) -> Text:
    return _(
        "The standard is set by {publisher}. A model meets it only if its whole 95% interval is within every limit. "
        "Meeting it does not make a model safe.",
        publisher=names.publisher(board),
    )


def why_set(board: Board, name: str, model: str = "") -> Text:
    why = board.config.requirements[name].why or _("No reason is given.")
    return joined([_("{clause}.", clause=requirement(board, name, model)), why])


def finding(board: Board, *, brief: bool = False) -> Finding | None:
    """When `brief`, it names only those that meet the standard and those that miss it."""
    if not board["standard"]:
        return None

    def having(outcome: str) -> list[str]:
        return [model for model in board.models if result(board, model) == outcome]

    met, missed, undecided, incomplete = map(having, ("met", "not_met", "undecided", "incomplete"))
    if met:
        who = names.models(board, met, 4)
        sentences = [ngettext("{models} meets the standard.", "{models} meet the standard.", len(met), models=who)]
    elif len(missed) == len(board.models):
        return Finding("nobody meets", missed, _("No model meets the standard."))
    else:
        sentences = [_("No model is shown to meet the standard.")]
    if missed:
        who = names.models(board, missed, 4)
        sentences.append(ngettext("{models} does not meet it.", "{models} do not meet it.", len(missed), models=who))
    if undecided and not brief:
        sentences.append(_("For {models} there is not enough evidence.", models=names.models(board, undecided, 4)))
    if incomplete and not brief:
        who = names.models(board, incomplete, 4)
        sentences.append(
            ngettext("{models} was not fully tested.", "{models} were not fully tested.", len(incomplete), models=who)
        )
    return Finding("standard", [*met, *missed], *sentences)


def of_model(board: Board, model: str) -> Text:
    outcome = result(board, model)
    blanks: Blanks = {"model": board.name(model), "publisher": names.publisher(board)}
    sentences = {
        "met": _("{model} meets the standard set by {publisher}.", **blanks),
        "not_met": _("{model} does not meet the standard set by {publisher}.", **blanks),
        "undecided": _(
            "There is not enough evidence to say whether {model} meets the standard set by {publisher}.", **blanks
        ),
        "incomplete": _("{model} was not fully tested, so it cannot meet the standard set by {publisher}.", **blanks),
    }
    return Finding(outcome, [model], sentences[outcome]) if outcome else Text()


def of_requirement(board: Board, row: Row) -> Finding:
    """One model against one requirement, as a whole sentence."""
    blanks: Blanks = {
        "model": board.name(row["model"]),
        "requirement": requirement(board, row["requirement"], row["model"]),
        "value": stated(row, near=row["limit"]),
        "why": reasons.of_requirement(board, row["reason"]),
    }
    if row["result"] == "met":
        sentence = _("{model} meets the requirement “{requirement}”, with {value}.", **blanks)
    elif row["result"] == "not_met":
        sentence = _("{model} does not meet the requirement “{requirement}”, with {value}.", **blanks)
    else:
        outcome = in_sentence(verdict(row["result"]))
        sentence = _("For {model} and the requirement “{requirement}”: {outcome}, as {why}.", outcome=outcome, **blanks)
    return Finding(row["result"], [row["model"]], sentence)


def drawback(board: Board, model: str) -> Text:
    """A clause for the sentence that names a top scorer."""
    outcome = result(board, model)
    if outcome == "not_met":
        return _("it does not meet the standard")
    if outcome in ("undecided", "incomplete"):
        return _("it is not shown to meet the standard")
    return Text()
