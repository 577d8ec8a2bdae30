"""Change over time. Only a change that passed its test is called a rise or a fall."""

from sitegen.findings.board import Board
from sitegen.model.statement import Named, Stated, Statement, claim, models, together

# A change that was not tested for one of these reasons is still of the same test, so its line is not broken.
COMPARABLE = ("", "uneven", "few")


def before(board: Board) -> Board | None:
    """The wave that this one's `changes` start from."""
    earlier = [wave for wave in board.waves[: board.waves.index(board)] if wave.config.date != board.config.date]
    return earlier[-1] if earlier else None


def reason(board: Board, model: str, earlier: Board) -> str | None:
    """Why no change is claimed. Settings are the publisher's own words, so they are in no table."""
    now, then = (wave.run(model).settings for wave in (board, earlier))
    tabled: str | None = board["changes"].get(model=model, since=earlier.id)["reason"]
    tabled = "" if tabled in ("chance", "blanks", "audit") else tabled
    return "settings" if tabled in COMPARABLE and now and then and now.casefold() != then.casefold() else tabled


def joined(board: Board, model: str, earlier: Board) -> bool:
    return reason(board, model, earlier) in COMPARABLE


def change(board: Board, model: str) -> Statement | None:
    if not (earlier := before(board)):
        return None
    row, since = board["changes"].get(model=model, since=earlier.id), Named("date", earlier.config.date or "")
    if model not in earlier.models or model not in board.models:
        return claim("change.new" if model in board.models else "change.absent", since=since)
    if (why := reason(board, model, earlier)) not in ("", "few"):
        return claim("change.untested", why=Named("term", f"unjoined.{why or 'reported'}"), since=since)
    if row["separated"] != "yes":
        return claim("change.few" if row["reason"] else "change.unclear", since=since)
    rose = row["difference"] > 0
    by = Stated(row, "difference" if rose else "-difference")
    good = Named("term", "for_better" if rose == board.higher else "for_worse")
    return claim("change.rose" if rose else "change.fell", by=by, since=since, good=good)


def summary(board: Board) -> Statement | None:
    """Did the models improve since the wave before?"""
    if not (earlier := before(board)):
        return None
    rows, since = board["changes"].where(since=earlier.id), Named("date", earlier.config.date or "")
    reasons = {row["model"]: reason(board, row["model"], earlier) for row in rows}
    untested = [model for model, why in reasons.items() if why not in ("", "few")]
    moved = [row for row in rows if row["separated"] == "yes" and row["model"] not in untested]
    better, worse = ([row["model"] for row in moved if side * board.sign * row["difference"] > 0] for side in (1, -1))
    if not rows:
        return claim(
            "waves.untested", since=since, why=Named("term", f"unjoined.{'reported' if board.reported else 'models'}")
        )
    why = Named("term", f"unjoined.{reasons[untested[0]]}") if untested else None
    if len(untested) == len(rows) and len(set(reasons.values())) == 1:
        return claim("waves.untested", since=since, why=why)
    parts = together(
        claim("waves.better", models=models(better), since=since) if better else None,
        claim("waves.worse", models=models(worse), since=since) if worse else None,
        claim("waves.rest" if moved else "waves.none", since=since) if len(moved) + len(untested) < len(rows) else None,
        claim("waves.skipped", models=models(untested)) if untested else None,
    )
    return claim("several", all=parts)
