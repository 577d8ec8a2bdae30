"""How far a result can be trusted: what each analysis found."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sitegen.findings import caveats, standing
from sitegen.findings.board import Board
from sitegen.model.sheet import Row
from sitegen.model.statement import Fact, Named, Several, Stated, Statement, claim, model, models, together
from sitegen.scoring.schema import UNFLAGGED

State = Literal["holds", "caution", "measured", "unchecked"]


@dataclass(frozen=True)
class Check:
    state: State
    statement: Statement


def found(state: State, *statements: Statement | None) -> Check:
    return Check(state, claim("several", all=together(*statements)))


def needs(what: str) -> Check:
    return Check("unchecked", claim("needs", what=Named("term", f"needs.{what}")))


def moved(board: Board, row: Row) -> bool:
    return row["rank"] is not None and row["rank"] != board.rank(row["model"])["rank"]


def _named(rows: Iterable[Row]) -> Several:
    return models((row["model"] for row in rows), 4)


def head_to_head(board: Board) -> Check:
    if not (apart := [row["separated"] == "yes" for row in board["comparisons"].where(measure="score", slice="")]):
        return needs("models")
    smallest = board["detectable"].get().figure()
    return found(
        "holds" if all(apart) else "caution",
        claim(f"pairs.{'all' if all(apart) else 'some' if any(apart) else 'none'}"),
        claim("pairs.detectable", difference=smallest) if smallest else claim("pairs.undetectable"),
    )


def agreement(board: Board) -> Check:
    overall, second = (next(iter(board[table]), None) for table in ("agreement", "opinions"))
    if not (overall or second):
        return needs("raters")
    threshold, bar = board.config.agreement_threshold, board["parameters"].get(parameter="agreement_threshold").figure()
    sure, own = bool(overall and overall["low"] is not None and overall["low"] >= threshold), claim("agreement.single")
    if overall and overall["alpha"] is None:
        own = claim("agreement.undefined")
    elif overall:
        kind = "below" if overall["alpha"] < threshold else "meets" if sure else "doubtful"
        own = claim(f"agreement.{kind}", alpha=Stated(overall, "alpha", near=threshold), bar=bar)
    # Where only second opinions overlap, a rater could be out of step with nobody but them.
    gaps = board["raters"].where(measure="gap", found="yes") if overall else []
    apart = [row["rater"] for row in gaps if row["value"] < 0]
    return found(
        "measured" if not overall else "holds" if sure and not apart else "caution",
        own,
        claim("agreement.second", alpha=Stated(second, "alpha")) if second and second["alpha"] is not None else None,
        claim("agreement.apart", raters=models(apart)) if apart else None,
    )


def judges(board: Board) -> Check:
    if len(board.ranked) < 2 or not (board["judges"] or board["favour"]):
        return needs("judges")
    changed = [row for row in board["judges"] if moved(board, row)]
    ranks, biased = any(row["rank"] is not None for row in board["judges"]), caveats.favours(board)
    untested = bool(board.config.judges) and not board["favour"]
    return found(
        "caution" if changed or biased else "holds" if ranks and not untested else "measured",
        claim("judges.move", models=_named(changed)) if changed else claim("judges.same") if ranks else None,
        *biased,
        claim("judges.fair") if board["favour"] and not biased else claim("judges.untested") if untested else None,
    )


def length(board: Board) -> Check:
    if not board["length"]:
        return needs("length")
    if rows := board["length"].where(found="yes"):
        return found("caution", claim("length.linked", models=_named(rows)))
    return found("measured", claim("length.unlinked"))


def sensitivity(board: Board) -> Check:
    if not board["sensitivity"]:
        return needs("choices")
    top, changed = board["stability"].get(model=board.ranked[0]), [r for r in board["sensitivity"] if moved(board, r)]
    alone = [row for row in board["ranks"].where(measure="harm_only") if moved(board, row)]
    first = claim("sensitivity.first", model=model(top["model"]), kept=top.figure("kept"), all=top.figure("scenarios"))
    return found(
        "caution" if changed or alone else "holds",
        claim("sensitivity.shared", all=top.figure("scenarios")) if standing.tied(board, top["model"]) else first,
        claim("sensitivity.move", models=_named(changed)) if changed else claim("sensitivity.still"),
        claim("sensitivity.harm", models=_named(alone)) if alone else None,
    )


def perspectives(board: Board) -> Check:
    sheet, names = board["perspectives"], board.config.perspectives
    if not sheet:
        return needs("perspectives")
    if differ := [row for row in sheet if row["rank"] != sheet.get(perspective=names[0], model=row["model"])["rank"]]:
        return found("caution", claim("perspectives.differ", models=_named(differ)))
    return found("holds", claim("perspectives.same"))


def spreads(board: Board) -> list[Row]:
    return [row for row in board["repeatability"].where(measure="spread") if row["value"] is not None]


def repeatability(board: Board) -> Check:
    if not (widest := max(spreads(board), key=lambda row: row["value"], default=None)):
        return needs("runs")
    return found("measured", claim("repeatability", model=model(widest["model"]), spread=widest.figure()))


def conversation(board: Board) -> Check:
    sheet = board["turns"]
    if not (board["trend"] or board["onset"] or len({(row["over"], row["position"]) for row in sheet}) > 1):
        return needs("turns")
    rises = {"higher": 1, "lower": -1, None: 0}
    rows = board["trend"].where(found="yes")
    if worse := [row for row in rows if row["value"] * rises[board.method.display(row["measure"]).better] < 0]:
        return found("caution", claim("conversation.worse", models=_named(worse)))
    return found("measured", claim("conversation.steady" if board["trend"] else "conversation.untested"))


def largest_shares(board: Board, of: str) -> list[Row]:
    """Among single axes, and among single flags, the one that costs the model most. A group would outweigh any."""
    rows = (board["failures"].where(model=of, kind=kind) for kind in ("axis", "flag"))
    shares = ([row for row in own if row["share"] and row["mode"] != UNFLAGGED] for own in rows)
    return [max(own, key=lambda row: row["share"]) for own in shares if own]


def _mode(row: Row) -> dict[str, Fact]:
    return {"kind": Named("term", f"mode.{row['kind']}"), "mode": Named("axis", row["mode"])}


def failures(board: Board) -> Check:
    if all(row["share"] is None for row in board["failures"]):
        return needs("modes")
    # Shares are of each model's own gap, so the largest of all could well be the best model's.
    modes: dict[tuple[str, str], list[Row]] = {}
    for row in (row for each in board.models for row in largest_shares(board, each)):
        modes.setdefault((row["kind"], row["mode"]), []).append(row)
    if not (rows := max(modes.values(), key=len, default=None)):
        return found("measured", claim("failures.none"))
    who = Named("term", "every_model") if len(rows) == len(board.models) > 1 else _named(rows)
    return found("measured", claim("failures.commonest", who=who, **_mode(rows[0])))


def about_model(board: Board, of: str) -> list[tuple[str, Statement]]:
    """What the analyses say of one model, by the analysis's anchor."""
    said = []
    if row := board["stability"].get(model=of):
        alone = board.rank(of, "harm_only")
        harm = (
            claim("own.harm_rank", rank=alone.figure("rank"), of=str(len(board.ranked))) if moved(board, alone) else ""
        )
        said.append(("sensitivity", claim("own.kept", kept=row.figure("kept"), all=row.figure("scenarios"), harm=harm)))
    if (row := board["length"].get(model=of))["found"] == "yes":
        said.append(("length", claim("own.length", r=Stated(row))))
    if worst := board["repeatability"].where(model=of, measure="worst_of"):
        said.append(("repeatability", claim("own.worst", runs=worst[-1]["k"], score=Stated(worst[-1]))))
    for row in board["trend"].where(model=of):
        kind = "own.trend" if row["found"] == "yes" else "own.no_trend"
        said.append(
            ("conversation", claim(kind, measure=Named("measure", row["measure"]), by=Stated(row, signed=True)))
        )
    if rows := largest_shares(board, of):
        shares: list[Fact] = [claim("own.share", share=row.figure("share"), **_mode(row)) for row in rows]
        said.append(("failures", claim("own.failures", shares=Several(shares, 2, "clauses"))))
    return said
