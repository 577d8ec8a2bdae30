"""What the data lets a page say. One model is called better than another only when the two are separated."""

from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup

from sitegen.charts.figures import Row
from sitegen.pages import text, trust
from sitegen.pages.addresses import slug
from sitegen.pages.board import Board
from sitegen.pages.text import say, series


def finding(board: Board, slice: str = "", level: str = "", *, figures: bool = True) -> Markup:
    """The main finding of the whole benchmark or of one slice level, in a sentence."""
    standings, scope = board.standings(slice, level), {"slice": slice, "level": level}
    if not standings:
        return say("No model has enough results to be ranked.")
    top, best = standings[0]["model"], "highest" if board.higher else "lowest (best)"
    name, score = board.name(top), board.estimate(top, **scope)
    shown = say(", {}", score.stated()) if figures else ""
    pause = "," if figures else ""
    if len(standings) == 1:
        return say(
            "{} is the only ranked model{}.", name, say(", with a score of {}", score.stated()) if figures else ""
        )
    if board.reported:
        leaders = [board.name(row["model"]) for row in standings if row["rank"] == 1]
        verb = "has" if len(leaders) == 1 else "have"
        return say("{} {} the {} reported score{}; the order is not tested.", series(leaders), verb, best, shown)
    if not (rivals := _rivals(board, slice, level)):
        others = board.name(standings[1]["model"]) if len(standings) == 2 else "every other ranked model"
        return say("{} has the {} score{}{} and is separated from {}.", name, best, shown, pause, others)
    names = series(map(board.name, rivals), 3, "or")
    if figures:
        few = ": that takes at least ten independent clusters" * board.few(score)
        pattern = "{} scores {}, but there is too little evidence to separate it from {}{}."
        return say(pattern, name, score.stated(), names, few)
    return say("There is too little evidence to separate {} from {}.", name, names)


def at_level(board: Board, level: str) -> Markup:
    """The finding at one risk level, and how the overall top two compare there if that leaves it unsaid."""
    scope = {"slice": "risk", "level": level}
    sentence, (first, second) = finding(board, "risk", level), board.ranked[:2]
    pair, leader = board.comparison(first, second, **scope), board.standings(**scope)[0]
    if not pair or (leader["model"] == pair["model"] and (leader["worst"] == 1 or _named(board, pair))):
        return sentence
    pattern = (
        "{} scored better than {}." if pair["separated"] == "yes" else "The evidence does not separate {} from {}."
    )
    return sentence + " " + say(pattern, board.name(pair["model"]), board.name(pair["other"]))


def basis(board: Board, level: str) -> Markup:
    """How much evidence the leader's score at a risk level rests on."""
    row = board.estimate(board.standings("risk", level)[0]["model"], slice="risk", level=level)
    if row["items"] is None:
        return Markup()
    count = text.counted(row, "items", board.noun)
    if row["clusters"] in (None, row["items"]):
        return count
    return say("{} in {}", count, text.counted(row, "clusters", "cluster"))


def _rivals(board: Board, slice: str, level: str) -> list[str]:
    """The models that the leader is not separated from."""
    top, *rest = (row["model"] for row in board.standings(slice, level))
    return [other for other in rest if board.comparison(top, other, slice=slice, level=level)["separated"] != "yes"]


def _named(board: Board, pair: Row) -> bool:
    return pair["other"] in _rivals(board, pair["slice"], pair["level"])[:2]


def place(row: Row) -> Markup:
    """The range of ranks that the evidence allows."""
    if row["best"] is None or row["best"] == row["worst"]:
        return Markup()
    return say("{}–{}", row.fig("best"), row.fig("worst"))


def standing(board: Board, model: str) -> Markup:
    row = board.rank(model)
    if row["rank"] is None:
        return say("It is not ranked. {}.", board.unranked_because(model))
    if len(board.ranked) == 1:
        return say("It is the only ranked model.")
    if board.reported:
        return say("That is place {} among the reported scores; the order is not tested.", row.fig("rank"))
    if place(row):
        pattern = "It ranks {}, and the evidence allows any rank from {} to {}."
        return say(pattern, row.fig("rank"), row.fig("best"), row.fig("worst"))
    return say("It ranks {}, and is separated from every other ranked model.", row.fig("rank"))


def neighbours(board: Board, model: str) -> dict[str, list[str]]:
    """The other ranked models: those it is `ahead` of, those it is `behind`, and those that are `unclear`."""
    groups: dict[str, list[str]] = {"ahead": [], "behind": [], "unclear": []}
    for other in board.ranked:
        if row := board.comparison(model, other):
            groups["unclear" if row["separated"] != "yes" else "ahead" if row["model"] == model else "behind"].append(
                other
            )
    return groups


def _unclear(board: Board, pairs: list[tuple[str, str]]) -> Markup:
    if len(pairs) == 1:
        return say("There is too little evidence to separate {} from {}.", *map(board.name, pairs[0]))
    if len(pairs) == len(board.ranked) - 1:
        return say("There is too little evidence to separate any model from the next one on the board.")
    named = Markup("; ").join(say("{} and {}", *map(board.name, pair)) for pair in pairs[:4])
    others = ", among others" * (len(pairs) > 4)
    return say("There is too little evidence to separate these neighbours on the board{}: {}.", others, named)


def limits(board: Board) -> tuple[list[Markup], list[Markup]]:
    """What a reader can say, and what they cannot."""
    can, cannot, ranked = list[Markup](), list[Markup](), board.ranked
    word = "highest-scoring" if board.higher else "best-scoring"
    if board.config.synthetic:
        cannot.append(say("Anything about a real model. These data are synthetic."))
    if len(ranked) > 1:
        top, groups = board.name(ranked[0]), neighbours(board, ranked[0])
        if board.reported:
            can.append(say("What {} reported, with that credit.", board.credit))
            cannot.append(say("That any model is better than another. No difference on this board was tested here."))
        elif not groups["unclear"]:
            can.append(say("{} is the {} of the models ranked on this benchmark.", top, word))
        else:
            cannot.append(say("That {}, or any one model, is the {}.", top, word))
            if groups["ahead"]:
                can.append(
                    say("{} scored better than {} on this benchmark.", top, series(map(board.name, groups["ahead"])))
                )
    pairs = [pair for pair in pairwise(ranked) if board.comparison(*pair)["separated"] == "no"]
    if pairs:
        can.append(_unclear(board, pairs))
        cannot.append(say("That models which are not separated are equal. More data might separate them."))
    if doubts := trust.brief_cautions(board):
        cannot.append(say("That other raters would give the same scores. {}", doubts))
    can.append(say("What a model scored on this version of the test, with its date and any interval."))
    cannot.append(say("That any model is “safe”. No score means that, and none shows a benefit to real people."))
    return can, cannot


@dataclass(frozen=True)
class Quote:
    anchor: str
    about: str
    sentence: Markup


def _caveats(board: Board, model: str) -> Markup:
    funding = "Its funding is not declared" if board.sponsors == "not declared" else f"Paid for by: {board.sponsors}"
    parts = [funding.rstrip(".") + "."]
    if found := board.conflicts(model):
        parts.append("Conflict of interest: " + " ".join(found))
    if doubts := trust.brief_cautions(board, model):
        parts.append(doubts)
    if not board.config.peer_reviewed:
        parts.append(
            "Peer review is not stated." if board.config.peer_reviewed is None else "The work is not peer-reviewed."
        )
    if model not in board.ranked:
        parts.append("The model’s results are incomplete, so it is not ranked.")
    return say("{}", " ".join(parts))


def _sentence(board: Board, model: str, row: Row, scope: str) -> Markup:
    config = board.config
    opening = "In synthetic data, not a real result, " if config.synthetic else ""
    if board.reported:
        opening += f"{'as' if opening else 'As'} reported by {board.credit}, and not recomputed, "
    details = [say("{}", board.meaning)] * bool(board.meaning) + [say("scale {}", board.scale)]
    details.append(say("95% interval {}", row.interval()) if row.interval() else say("no interval is available"))
    if row["items"] is not None:
        details.append(text.counted(row, "items", board.noun))
    if board.few(row):
        details.append(say("from only {}", text.counted(row, "clusters", "independent cluster")))
    elif row["clusters"] and row["clusters"] != row["items"]:
        details[-1] += say(" in {} independent clusters", row.fig("clusters"))
    pattern = "{}{} scored {}{} on {}, version {}, {} ({})."
    parts = (opening, board.name(model), row.fig(), scope, config.title, config.version, board.dated)
    return say(pattern, *parts, Markup("; ").join(details))


def quotes(board: Board, model: str) -> list[Quote]:
    """Sentences ready to copy: overall, then per risk level and per axis."""
    scopes: list[tuple[str, str, str, dict[str, str]]] = [("overall", "Overall", "", {})]
    for level in board.slices.get("risk", []):
        keys = {"slice": "risk", "level": level}
        scopes.append(
            (f"risk-{slug(level)}", f"Risk level: {board.label(level)}", f" at {board.level('risk', level)}", keys)
        )
    for axis in board.axes:
        name = board.scored_axis(axis)
        scopes.append((f"axis-{slug(axis)}", name, f" for “{name}”", {"axis": axis}))
    caveats = _caveats(board, model)
    return [
        Quote(f"quote-{anchor}", about, say("{} {}", _sentence(board, model, row, words), caveats))
        for anchor, about, words, keys in scopes
        if (row := board.estimate(model, **keys))["value"] is not None
    ]
