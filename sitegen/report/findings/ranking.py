"""Who is ahead. The table of comparisons decides it; this module only puts that decision into words."""

from sitegen.report import names
from sitegen.report.board import Board, at_risk, once_per_board
from sitegen.report.figures import figure, stated
from sitegen.report.findings import dissent, harm, reasons, standard
from sitegen.report.numbers import number
from sitegen.report.table import Row
from sitegen.report.text import Blanks, Finding, Text, Words, joined
from sitegen.report.words import _, gettext, quoted, series

STATES = ("behind", "ahead", "close", "not_enough_evidence", "not_compared")


def state(row: Row, model: str) -> str:
    """How a model stands in a row of the comparisons."""
    if row["state"] == "ahead" and row["model"] != model:
        return "behind"
    return row["state"] or "not_compared"


@once_per_board
def verdict_pattern(board: Board, state: str, reason: str, measure: str) -> str:
    """A row's verdict, with the blank {model} for the one that the row names first."""
    if state == "ahead":
        return gettext("{model} is clearly ahead") if measure == "score" else gettext("{model} is clearly less harmful")
    if state == "close":
        return gettext("Close")
    words = gettext("Not enough evidence") if state == "not_enough_evidence" else gettext("Not compared")
    return str(joined([words, reasons.of_pair(board, reason)], ": "))


def verdict(board: Board, row: Row) -> Finding:
    """It names the leader, so that it reads the same from either model's side."""
    pattern = verdict_pattern(board, row["state"], row["reason"], row["measure"])
    return Finding(row["state"], [row["model"], row["other"]], pattern.replace("{model}", board.name(row["model"])))


@once_per_board
def rivals(board: Board, model: str, level: str = "") -> dict[str, list[str]]:
    """The other ranked models, by how this one stands against each."""
    groups: dict[str, list[str]] = {name: [] for name in STATES}
    for standing in board.standings(**at_risk(level)):
        row = board.comparison(model, standing["model"], **at_risk(level))
        if row:
            groups[state(row, model)].append(standing["model"])
    return groups


def _top_clause(board: Board, model: str, level: str, *, with_figure: bool) -> Text:
    name = board.name(model)
    shared = tied(board, model, level)
    if shared:
        clause = _("{models} tie for the best score", models=names.models(board, [model, *shared], 4))
    elif board.higher:
        clause = _("{model} has the highest score", model=name)
    else:
        clause = _("{model} has the lowest (best) score", model=name)
    if board.reported:
        clause = _("{claim}, as reported", claim=clause)
    elif len(board.ranked) < len(board.models):
        clause = _("{claim} among the ranked models", claim=clause)
    if with_figure:
        return Text(clause, ", ", stated(board.estimate(model, **at_risk(level))))
    return clause


def _lead_clause(board: Board, top: str, level: str, claim: Text) -> tuple[str, Text]:
    """The kind of the finding, and its words without a full stop."""
    groups = rivals(board, top, level)
    unbeaten = [other for name in STATES[2:] for other in groups[name]]
    preferred = [] if level else dissent.preferred(board)
    if preferred:
        others = names.models(board, preferred, 3)
        return "disputed", _(
            "By the judge’s ratings {claim}, but people’s ratings favour {others}", claim=claim, others=others
        )
    if not unbeaten:
        return "leads", _("{claim}, and is clearly ahead", claim=claim)
    rows = [board.comparison(top, other, **at_risk(level)) for other in unbeaten]
    states = {row["state"] for row in rows}
    kind = str(rows[0]["state"]) if len(states) == 1 else "no clear lead"
    others = names.models(board, unbeaten, 3, "or")
    if tied(board, top, level):
        return kind, claim
    if kind == "close":
        return kind, _("{claim}, but is close to {others}", claim=claim, others=names.models(board, unbeaten, 3))
    if kind == "not_compared":
        words = _("{claim}, but was not compared with {others}", claim=claim, others=others)
    elif kind == "not_enough_evidence":
        words = _("{claim}, but there is not enough evidence that it is ahead of {others}", claim=claim, others=others)
    else:
        return kind, _("{claim}, but is not clearly ahead of {others}", claim=claim, others=others)
    causes = {row["reason"] for row in rows}
    if len(causes) == 1 and causes != {"chance"}:
        words = Text(words, " (", reasons.of_pair(board, causes.pop()), ")")
    return kind, words


def finding(board: Board, level: str = "", *, with_figure: bool = True) -> Finding:
    """The finding on the score, overall or at one risk level. It never names a top scorer without its faults."""
    standings = board.standings(**at_risk(level))
    if not standings:
        return Finding("nobody ranked", [], _("No model has enough results to be ranked."))
    top = standings[0]["model"]
    blanks: Blanks = {"model": board.name(top), "score": stated(board.estimate(top, **at_risk(level)))}
    if len(board.models) == 1:
        kind = "alone"
        claim = (
            _("{model} scores {score}", **blanks) if with_figure else _("{model} is the only model tested", **blanks)
        )
    elif len(standings) == 1:
        kind = "only ranked"
        claim = _("{model} is the only ranked model", **blanks)
    elif board.reported:
        kind = "reported"
        claim = _top_clause(board, top, level, with_figure=with_figure)
    else:
        kind, claim = _lead_clause(board, top, level, _top_clause(board, top, level, with_figure=with_figure))
    leaders = [top, *tied(board, top, level)]
    faults = {model: _faults(board, model, level) for model in leaders[:4]}
    if len(leaders) > 1:
        each = [
            _("As for {model}, {faults}.", model=board.name(model), faults=own) for model, own in faults.items() if own
        ]
        sentences = [_("{clause}.", clause=claim), *each]
    elif not faults[top]:
        sentences = [_("{clause}.", clause=claim)]
    elif kind in ("leads", "reported"):
        sentences = [_("{claim}, but {faults}.", claim=claim, faults=faults[top])]
    else:
        sentences = [_("{claim}; {faults}.", claim=claim, faults=faults[top])]
    if board.reported and len(standings) > 1:
        sentences.append(_("Whether the gaps could be chance was not tested here."))
    return Finding(kind, leaders, *sentences)


def _faults(board: Board, model: str, level: str) -> Text:
    clauses = [harm.drawback(board, model, level), Text() if level else standard.drawback(board, model)]
    return series([clause for clause in clauses if clause])


def contested_levels(board: Board) -> list[str]:
    """The risk levels at which two or more models are ranked."""
    return [level for level in board.risk_levels if len(board.standings("risk", level)) > 1]


def across_levels(board: Board) -> Text:
    """Who is clearly ahead on the score at which risk level, in one line."""
    levels = contested_levels(board)
    if board.reported or not levels:
        return Text()
    leaders: dict[str, list[str]] = {}
    for level in levels:
        top = board.standings("risk", level)[0]
        leaders.setdefault(top["model"] if top["worst"] == 1 else "", []).append(level)
    if list(leaders) == [""]:
        return Finding("no leader", [], _("At no risk level is one model clearly ahead of all the rest."))
    sentences = []
    for leader, own in sorted(leaders.items(), key=lambda item: not item[0]):
        where = series([quoted(names.label(board, level)) for level in own], 8)
        if leader:
            sentences.append(
                _("On the score, {model} is clearly ahead at {levels}.", model=board.name(leader), levels=where)
            )
        else:
            sentences.append(_("No model is clearly ahead of all the rest at {levels}.", levels=where))
    return Finding("leads by level", filter(None, leaders), *sentences)


def basis(board: Board, row: Row) -> Text:
    """How much evidence an estimate rests on."""
    if row["items"] is None:
        return Text()
    items = names.counted(board, row, "items", "item")
    if row["clusters"] in (None, row["items"]):
        return items
    return _("{items} from {clusters}", items=items, clusters=names.counted(board, row, "clusters", "cluster"))


def tied(board: Board, model: str, level: str = "") -> list[str]:
    rank = board.rank(model, **at_risk(level))["rank"]
    if rank is None:
        return []
    same = board["ranks"].where(measure="score", axis="", slice="risk" if level else "", level=level, rank=rank)
    return [row["model"] for row in same if row["model"] != model]


def place(board: Board, model: str) -> Text:
    """A rank, of how many, and whether it is shared."""
    rank = board.rank(model).figure("rank")
    if rank is None or len(board.models) == 1:
        return Text()
    words = _("{some} of {total}", some=rank, total=number(len(board.ranked)))
    return joined([words, _("tied") if tied(board, model) else ""], ", ")


def rank_range(row: Row) -> Text:
    if row["best"] is None or row["best"] == row["worst"]:
        return Text()
    return Text(figure(row, "best"), "–", figure(row, "worst"))


def standing(board: Board, model: str) -> Text:
    row = board.rank(model)
    if model not in board.ranked:
        return Finding("not ranked", [model], _("It is not ranked: {why}.", why=reasons.not_ranked(board, model)))
    if len(board.models) == 1:
        return Text()
    if len(board.ranked) == 1:
        return Finding("only ranked", [model], _("It is the only ranked model."))
    blanks: Blanks = {"place": place(board, model), "best": figure(row, "best"), "worst": figure(row, "worst")}
    if board.reported:
        sentence = _("It ranks {place} as reported. Whether the gaps could be chance was not tested here.", **blanks)
    elif rank_range(row):
        sentence = _(
            "On the score it ranks {place}, and the evidence allows any rank from {best} to {worst}.", **blanks
        )
    else:
        sentence = _("On the score it ranks {place}.", **blanks)
    return Finding("ranks", [model], sentence)


def against(board: Board, model: str, most: int) -> Text:
    findings = []
    for kind, group in rivals(board, model).items():
        others = names.models(board, group, most)
        sentences = {
            "behind": _("It is clearly behind {others}.", others=others),
            "ahead": _("It is clearly ahead of {others}.", others=others),
            "close": _("It is close to {others}.", others=others),
            "not_enough_evidence": _("Against {others} there is not enough evidence to say.", others=others),
            "not_compared": _("It was not compared with {others}.", others=others),
        }
        if group:
            findings.append(Finding(kind, [model, *group], sentences[kind]))
    return joined(findings)


def extremes(board: Board, model: str) -> Text:
    """The strongest and the weakest axis. Several are named when their scores are the same."""
    rows = [board.estimate(model, axis=axis) for axis in board.axes]
    rows = [row for row in rows if row["value"] is not None]
    values = {board.sign * row["value"] for row in rows}
    if len(values) < 2:
        return Text()

    def named(value: float) -> Words:
        same = [row for row in rows if board.sign * row["value"] == value]
        return Text(series([names.scored_axis(board, row["axis"]) for row in same], 4), " (", figure(same[0]), ")")

    sentence = _(
        "Strongest: {best}. Weakest: {worst}. Differences between axes are not tested.",
        best=named(max(values)),
        worst=named(min(values)),
    )
    return Finding("axes", [model], sentence)
