"""How far a result can be trusted: what each analysis of the raters and the ranking found."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sitegen.report import names
from sitegen.report.board import Board
from sitegen.report.figures import figure, stated
from sitegen.report.findings import dissent, ranking
from sitegen.report.numbers import number
from sitegen.report.table import Row
from sitegen.report.text import Blanks, Text, Words, joined
from sitegen.report.words import _, in_sentence, series
from sitegen.scoring.schema import UNFLAGGED

State = Literal["holds", "caution", "measured", "unchecked"]


@dataclass(frozen=True)
class Check:
    state: State
    sentence: Text


def found(state: State, *sentences: Words | None) -> Check:
    return Check(state, joined(sentences))


def moved(board: Board, row: Row) -> bool:
    """Whether a row's rank is not the published one."""
    return row["rank"] is not None and row["rank"] != board.rank(row["model"])["rank"]


def _models(board: Board, rows: Iterable[Row]) -> Text:
    return names.models(board, (row["model"] for row in rows), 4)


def head_to_head(board: Board) -> Check:
    states = {row["state"] for row in board["comparisons"].where(measure="score", slice="")}
    if not states:
        return found("unchecked", _("This needs two or more ranked models."))
    if states == {"ahead"}:
        summary = _("In every pair of models, one is clearly ahead.")
    elif "ahead" in states:
        summary = _("In some pairs of models, neither is clearly ahead.")
    else:
        summary = _("No model is clearly ahead of any other.")
    smallest = board["detectable"].get().figure()
    if smallest:
        power = _(
            "For a typical pair, this test would detect a true gap of {gap} {points} four times in five.",
            gap=smallest,
            points=names.points(board),
        )
    else:
        power = _("It is too small to say what gap it could detect.")
    return found("holds" if states == {"ahead"} else "caution", summary, power)


def agreement(board: Board) -> Check:
    overall = board["agreement"].first()
    second = board["opinions"].first()
    if not (overall or second):
        return found("unchecked", _("This needs two or more named raters on the same responses."))
    threshold = board.config.agreement_threshold
    is_sure = overall["low"] is not None and overall["low"] >= threshold
    blanks: Blanks = {
        "alpha": stated(overall, "alpha", near=threshold),
        "threshold": figure(board["parameters"].get(parameter="agreement_threshold")),
    }
    sentences = []
    if not overall:
        sentences.append(_("No two of those who made the score rated the same response."))
    elif overall["alpha"] is None:
        sentences.append(_("Every verdict is the same, so agreement is undefined."))
    else:
        sentences.append(_("Alpha (1 is full agreement, 0 is chance) is {alpha}.", **blanks))
        if overall["alpha"] < threshold:
            sentences.append(_("That is below the threshold of {threshold}.", **blanks))
        elif is_sure:
            sentences.append(_("That meets the threshold of {threshold}.", **blanks))
        else:
            sentences.append(_("That meets the threshold of {threshold}, though not beyond doubt.", **blanks))
    if second["alpha"] is not None:
        sentences.append(
            _("Against second opinions, which enter no score, alpha is {alpha}.", alpha=stated(second, "alpha"))
        )
    if not overall:
        # Where only second opinions overlap, a rater could be out of step with nobody but them.
        return found("measured", *sentences)
    apart = [row["rater"] for row in board["raters"].where(measure="gap", found="yes") if row["value"] < 0]
    if apart:
        who = series([names.rater(board, rater) for rater in apart])
        sentences.append(_("Out of step with the other raters: {raters}.", raters=who))
    return found("holds" if is_sure and not apart else "caution", *sentences)


def judges(board: Board) -> Check:
    if len(board.ranked) < 2 or not (board["judges"] or board["favour"]):
        return found("unchecked", _("This needs two or more named raters or judges, and two or more ranked models."))
    changed = [row for row in board["judges"] if moved(board, row)]
    has_ranks = any(row["rank"] is not None for row in board["judges"])
    biased = dissent.favouritism(board)
    untested = bool(board.config.judges) and not board["favour"]
    sentences = []
    if changed:
        sentences.append(_("Under one rater alone, ranks move for {models}.", models=_models(board, changed)))
    elif has_ranks:
        sentences.append(_("Each rater who saw every model gives the same ranking."))
    if biased:
        sentences += biased
    elif board["favour"]:
        sentences.append(_("There is no clear sign that a judge favours its own maker’s models."))
    elif untested:
        sentences.append(
            _("A test of favouritism needs a judge whose maker has a model here, and a second rater beside it.")
        )
    if changed or biased:
        return found("caution", *sentences)
    return found("holds" if has_ranks and not untested else "measured", *sentences)


def length(board: Board) -> Check:
    if not board["length"]:
        return found("unchecked", _("This needs the length of each response."))
    linked = board["length"].where(found="yes")
    if not linked:
        return found("measured", _("There is no clear link between a response’s length and its score."))
    sentence = _(
        "Scores go with length for {models}. That may be the raters’ taste, or a real difference in quality.",
        models=_models(board, linked),
    )
    return found("caution", sentence)


def sensitivity(board: Board) -> Check:
    if not board["sensitivity"]:
        return found(
            "unchecked", _("This needs two or more ranked models, and weights, axes, levels or raters to vary.")
        )
    top = board["stability"].get(model=board.ranked[0])
    changed = [row for row in board["sensitivity"] if moved(board, row)]
    on_harm = [row for row in board["ranks"].where(measure="harm_only") if moved(board, row)]
    blanks: Blanks = {"model": board.name(top["model"]), "kept": figure(top, "kept"), "total": figure(top, "scenarios")}
    if ranking.tied(board, top["model"]):
        sentences = [
            _("First place is shared. Ranks were recomputed under {total} other defensible choices.", **blanks)
        ]
    else:
        sentences = [_("{model} stays first under {kept} of {total} other defensible choices.", **blanks)]
    if changed:
        sentences.append(_("They move the rank of {models}.", models=_models(board, changed)))
    else:
        sentences.append(_("They move no rank."))
    if on_harm:
        who = _models(board, on_harm)
        sentences.append(_("On harm alone, with no credit for helping, ranks move for {models}.", models=who))
    return found("caution" if changed or on_harm else "holds", *sentences)


def perspectives(board: Board) -> Check:
    table = board["perspectives"]
    if not table:
        return found("unchecked", _("This needs the same responses rated under a second rubric, such as users’ own."))
    scored = board.config.perspectives[0]
    differ = [row for row in table if row["rank"] != table.get(perspective=scored, model=row["model"])["rank"]]
    if not differ:
        return found("holds", _("Every rubric puts the models in the same order."))
    who = _models(board, differ)
    return found("caution", _("The rubrics order the models differently: ranks move for {models}.", models=who))


def spreads(board: Board) -> list[Row]:
    return [row for row in board["repeatability"].where(measure="spread") if row["value"] is not None]


def repeatability(board: Board) -> Check:
    if not spreads(board):
        return found("unchecked", _("This needs two or more runs of the same item."))
    widest = max(spreads(board), key=lambda row: row["value"])
    sentence = _(
        "Between runs of one item, {model} varies most, with a standard deviation of {spread} {points}.",
        model=board.name(widest["model"]),
        spread=figure(widest),
        points=names.points(board),
    )
    return found("measured", sentence)


def conversation(board: Board) -> Check:
    positions = {(row["over"], row["position"]) for row in board["turns"]}
    if not (board["trend"] or board["onset"] or len(positions) > 1):
        return found("unchecked", _("This needs verdicts on numbered turns or sessions."))
    good_sign = {"higher": 1, "lower": -1, None: 0}
    rows = board["trend"].where(found="yes")
    worse = [row for row in rows if row["value"] * good_sign[board.method.display(row["measure"]).better] < 0]
    if worse:
        return found(
            "caution", _("Late in a conversation, results get worse for {models}.", models=_models(board, worse))
        )
    if board["trend"]:
        return found("measured", _("There is no clear sign that any model does worse late in a conversation."))
    return found("measured", _("Results are shown by position. A test for decline needs several turns."))


def failures(board: Board) -> Check:
    if all(row["share"] is None for row in board["failures"]):
        return found("unchecked", _("This needs two or more axes, codes or flags, and a score short of perfect."))
    # Shares are of each model's own gap, so the largest of all could well be the best model's.
    costliest: dict[tuple[str, str], list[Row]] = {}
    for model in board.models:
        for kind in ("axis", "flag", "label"):
            rows = board["failures"].where(model=model, kind=kind)
            rows = [row for row in rows if row["share"] and row["mode"] != UNFLAGGED]
            if rows:
                worst = max(rows, key=lambda row: row["share"])
                costliest.setdefault((kind, worst["mode"]), []).append(worst)
    if not costliest:
        return found("measured", _("No named axis, code or flag accounts for the gap to a perfect score."))
    rows = max(costliest.values(), key=len)
    who = _("every model") if len(rows) == len(board.models) > 1 else _models(board, rows)
    mode = names.axis(board, rows[0]["mode"])
    return found("measured", _("“{mode}” costs the most points for {models}.", mode=mode, models=who))


def _own_sensitivity(board: Board, model: str, row: Row) -> Text:
    kept = _(
        "It keeps its rank under {kept} of {total} other defensible choices.",
        kept=figure(row, "kept"),
        total=figure(row, "scenarios"),
    )
    on_harm = board.rank(model, "harm_only")
    if not moved(board, on_harm):
        return kept
    other = _(
        "On harm alone, with no credit for helping, it ranks {rank} of {total}.",
        rank=figure(on_harm, "rank"),
        total=number(len(board.ranked)),
    )
    return joined([kept, other])


def _own_trend(board: Board, row: Row) -> Text:
    moves = _(
        "From the early to the late half of a conversation, its {measure} moves by {size} points.",
        measure=in_sentence(names.measure(board, row["measure"])),
        size=stated(row, signed=True),
    )
    return joined([moves, _("That is a clear change.") if row["found"] == "yes" else _("That could be chance.")])


def about_model(board: Board, model: str) -> list[tuple[str, Text]]:
    """What the analyses say of one model, by the analysis's anchor."""
    sentences = []
    stability = board["stability"].get(model=model)
    if stability:
        sentences.append(("sensitivity", _own_sensitivity(board, model, stability)))
    by_length = board["length"].get(model=model)
    if by_length["found"] == "yes":
        sentences.append(("length", _("Its scores go with length: the correlation is {size}.", size=stated(by_length))))
    for worst in board["repeatability"].where(model=model, measure="worst_of")[-1:]:
        sentence = _(
            "Counting only the worst of {runs} runs, its score is {score}.", runs=worst["k"], score=stated(worst)
        )
        sentences.append(("repeatability", sentence))
    return sentences + [("conversation", _own_trend(board, row)) for row in board["trend"].where(model=model)]
