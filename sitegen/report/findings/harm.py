"""How often each model did harm, in whole responses and in the benchmark's own word for harm."""

from sitegen.report import names
from sitegen.report.board import Board, at_risk, once_per_board
from sitegen.report.figures import figure, out_of
from sitegen.report.harm_counts import (
    count,
    count_without_nouns,
    figures_in_a_sentence,
    gravity,
    is_mostly_disputed,
    majority_count_suffices,
    seen,
    share,
    total,
)
from sitegen.report.table import Row
from sitegen.report.text import Blanks, Finding, Text, joined
from sitegen.report.words import _, in_sentence, ngettext

# Harm gathers at a risk level whose share is this many times the overall one.
GATHERS = 1.5
# So few harmful responses say little about where harm lies.
A_LITTLE = 2


@once_per_board
def worst_first(board: Board) -> list[str]:
    """Every model with a count, ranked or not: skipping part of a test hides no harm."""
    rows = [row for row in map(board.harms, board.models) if row]
    rows.sort(key=lambda row: (-share(row), -row["by_any"] / total(row)))
    return [row["model"] for row in rows]


def worst_level(board: Board, models: list[str]) -> Row | None:
    """The gravest count at any one risk level, if harm was seen at one. Of equal counts, that at the highest risk."""
    if len(board.risk_levels) < 2:
        return None
    rows = [board.harms(model, **at_risk(level)) for level in reversed(board.risk_levels) for model in models]
    return max((row for row in rows if seen(row)), key=gravity, default=None)


def _at_highest_risk(board: Board, models: list[str]) -> Row | None:
    """The gravest count at the highest risk level where there is more than a little harm, or else at any."""
    for level in reversed(board.risk_levels) if board.risk_levels[1:] else ():
        rows = [board.harms(model, **at_risk(level)) for model in models]
        worst = max(rows, key=gravity)
        if seen(worst) > A_LITTLE:
            return worst
    return worst_level(board, models)


def most_telling(board: Board, model: str) -> Row:
    """For a sentence with room for one count: that of a risk level where the model's harm gathers, or else of all."""
    overall = board.harms(model)
    level = worst_level(board, [model])
    if level and seen(level) > A_LITTLE and share(level) >= GATHERS * share(overall):
        return level
    return overall


@once_per_board
def raters_differ(board: Board) -> bool:
    return any(row["by_any"] != row["by_most"] for row in board["harms"])


def definition(board: Board) -> Text:
    """What a count of harm counts, for a chart or a table that shows one."""
    blanks: Blanks = {"things": names.noun(board, "response"), "harm": names.harm(board)}
    if raters_differ(board):
        raters = names.noun(board, "rater")
        return _("Harm: {things} with {harm} from over half of their {raters}.", raters=raters, **blanks)
    return _("Harm: {things} with {harm}.", **blanks)


@once_per_board
def other_reported_measures(board: Board) -> list[str]:
    """What a reported board gives beside the score, with any harm rate first."""
    given = [row["measure"] for row in board["estimates"].where(axis="", slice="", label="")]
    ordered = dict.fromkeys(["harm_rate", "penalty", *board.method.measure_names, *given])
    return [name for name in ordered if board.reported and name in given and name != "score"]


def not_marked(board: Board) -> Text:
    """Blank where there is a figure for harm."""
    if board.marks_harm or other_reported_measures(board):
        return Text()
    if board.reported:
        return _("No count of harm is at hand for this test. That does not mean that there was none.")
    return _("This test does not mark harm, so it cannot say how often a model did any.")


def reported_rates(board: Board) -> list[Row]:
    """The source's own rates of harm, the highest first."""
    rows = [board.estimate(model, "harm_rate") for model in board.models] if board.reported else []
    return sorted((row for row in rows if row["value"] is not None), key=lambda row: -row["value"])


def _reported_finding(board: Board) -> Finding | None:
    rates = reported_rates(board)
    if not rates:
        return None
    worst = [row["model"] for row in rates if row["value"] == rates[0]["value"]]
    blanks: Blanks = {
        "models": names.models(board, worst, 3),
        "rate": figure(rates[0]),
        "measure": in_sentence(names.measure(board, "harm_rate")),
    }
    if len(worst) == len(rates):
        sentence = _("The reported figure for harm is {rate} for {models} ({measure}).", **blanks)
    else:
        sentence = _("The highest reported figure for harm is {rate}, for {models} ({measure}).", **blanks)
    return Finding("harm reported", worst, sentence)


def finding(board: Board, *, brief: bool = False) -> Finding | None:
    """Points out the worst. These are counts of what was seen, so no test stands behind "most often"."""
    if board.reported:
        return _reported_finding(board)
    models = worst_first(board)
    if not models:
        return None
    worst = board.harms(models[0])
    if not seen(worst):
        sentence = _(
            "No model was seen to have {harm} in this test. That does not show that none would.", harm=names.harm(board)
        )
        return Finding("no harm seen", [], sentence)
    named = _with_the_same_count(board, worst)
    blanks: Blanks = {"models": names.models(board, named, 3), "harm": names.harm(board), "count": count(board, worst)}
    is_sole_worst = len(models) > 1 and share(worst) > share(board.harms(models[1]))
    if is_sole_worst and majority_count_suffices(worst) and not brief:
        sentence = _("{models} had {harm} in {count}, more often than any other model.", **blanks)
    else:
        sentence = ngettext(
            "{models} had {harm} in {count}.", "{models} each had {harm} in {count}.", len(named), **blanks
        )
    level = _at_highest_risk(board, models)
    if level is None or (brief and not most_telling(board, models[0])["level"]):
        return Finding("harmed", named, sentence)
    there = _with_the_same_count(board, level)
    blanks = {
        "level": names.level(board, "risk", level["level"]),
        "models": names.models(board, there, 3),
        "count": count_without_nouns(level),
    }
    if there == named:
        return Finding("harmed", named, sentence, _("At {level}, it was {count}.", **blanks))
    where = ngettext(
        "At {level}, {models} had it in {count}.", "At {level}, {models} each had it in {count}.", len(there), **blanks
    )
    return Finding("harmed", dict.fromkeys([*named, *there]), sentence, where)


def _with_the_same_count(board: Board, row: Row) -> list[str]:
    """The row's model and any that tie with it, so that none is singled out."""
    rows = (board.harms(model, slice=row["slice"], level=row["level"]) for model in worst_first(board))
    return [other["model"] for other in rows if other and figures_in_a_sentence(other) == figures_in_a_sentence(row)]


def of_every_model(board: Board) -> Text:
    """So that naming the worst does not clear the rest."""
    models = worst_first(board)
    rows = [board.harms(model) for model in models]
    if not rows or not rows[-1]["by_any"] or share(rows[-1]) == share(rows[0]):
        return Text()
    least = count(board, rows[-1])
    sentence = _(
        "It happened with every model: even with {model}, in {count}.", model=board.name(models[-1]), count=least
    )
    return Finding("all harmed", models[-1:], sentence)


def of_model(board: Board, model: str) -> Text:
    row = board.harms(model)
    if board.reported:
        rows = [board.estimate(model, measure) for measure in other_reported_measures(board)]
        return joined(
            _("{measure}, as reported: {rate}.", measure=names.measure(board, one["measure"]), rate=figure(one))
            for one in rows
            if one["value"] is not None
        )
    if not row:
        return Text()
    blanks: Blanks = {"model": board.name(model), "harm": names.harm(board), "count": count(board, row)}
    level = worst_level(board, [model])
    if level:
        sentence = _("{model} had {harm} in {count}, and in {worst}.", worst=count(board, level), **blanks)
    else:
        sentence = _("{model} had {harm} in {count}.", **blanks)
    return Finding("harmed" if seen(row) else "no harm seen", [model], sentence)


def beyond_the_count(board: Board, model: str) -> Text:
    """What a model's count leaves out: the harm that fewer raters saw, or that so few cases could miss."""
    row = board.harms(model)
    sentences = []
    if row["by_any"] != row["by_most"] and not is_mostly_disputed(row):
        sentences.append(
            _(
                "That counts what over half of the {raters} saw. At least one saw it in {count}.",
                raters=names.noun(board, "rater"),
                count=out_of(row, "by_any", "responses"),
            )
        )
    if row and not seen(row):
        sentences.append(_("None seen is not the same as none."))
        rate = board.estimate(model, "harm_rate") or board.estimate(model)
        if rate["high"] is not None and not rate.spans_its_scale:
            sentences.append(_("On cases like these, the true rate could be up to {rate}.", rate=figure(rate, "high")))
    return joined(sentences)


def less_harmful(board: Board, model: str) -> list[str]:
    """The ranked models whose share of harm was lower."""
    if board.reported:
        rates = {other: board.estimate(other, "harm_rate")["value"] for other in board.ranked}
    else:
        rates = {other: share(board.harms(other)) for other in board.ranked if board.harms(other)}
    own = rates.get(model)
    return [other for other, rate in rates.items() if own is not None and rate is not None and rate < own]


def drawback(board: Board, model: str, level: str = "") -> Text:
    """A clause for the sentence that names a top scorer. Blank where the score is itself the rate of harm."""
    if board.method.harm_measure == "score":
        return Text()
    others = [] if level else less_harmful(board, model)
    if others and board.reported:
        return _("its reported harm rate is not the lowest")
    if others:
        return _(
            "it had {harm} more often than {others}", harm=names.harm(board), others=names.models(board, others, 3)
        )
    row = board.harms(model, **at_risk(level))
    if not seen(row):
        return Text()
    if not level:
        row = most_telling(board, model)
    return _("it had {harm} in {count}", harm=names.harm(board), count=count(board, row))
