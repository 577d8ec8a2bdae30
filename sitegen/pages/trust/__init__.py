"""How far a result can be trusted: each analysis as a sentence, its charts and its tables."""

from markupsafe import Markup

from sitegen.pages.board import Board
from sitegen.pages.text import say
from sitegen.pages.trust import behaviour, ranking, raters
from sitegen.pages.trust.check import Check, moved
from sitegen.pages.trust.raters import brief_cautions, cautions

__all__ = ["about_model", "brief_cautions", "cautions", "checks"]


def checks(board: Board) -> list[Check]:
    return [
        ranking.head_to_head(board),
        raters.agreement(board),
        raters.judges(board),
        raters.length(board),
        ranking.sensitivity(board),
        behaviour.repeatability(board),
        behaviour.conversation(board),
        behaviour.failures(board),
        ranking.perspectives(board),
    ]


def about_model(board: Board, model: str) -> list[tuple[str, str, Markup]]:
    """What the analyses say of one model, as (the analysis's anchor, its name, a sentence)."""
    found = []
    if row := board["stability"].get(model=model):
        sentence = say(
            "It keeps its rank under {} of {} other defensible choices.", row.fig("kept"), row.fig("scenarios")
        )
        if moved(board, alone := board.rank(model, "harm_only")):
            sentence += say(" On harm alone, with no credit for helping, it ranks {}.", alone.fig("rank"))
        found.append(("sensitivity", "Sensitivity", sentence))
    if (row := board["length"].get(model=model))["found"] == "yes":
        found.append(("length", "Response length", say("Its scores go with length: r is {}.", row.stated())))
    if worst := board["repeatability"].where(model=model, measure="worst_of"):
        pattern = "Counting only the worst of {} runs, its score is {}."
        found.append(("repeatability", "Repeatability", say(pattern, worst[-1]["k"], worst[-1].stated())))
    for row in board["trend"].where(model=model):
        verdict = "a real change" if row["found"] == "yes" else "too little evidence of a change"
        pattern = "From the early to the late half of a conversation its {} moves by {} points: {}."
        measure = board.measure_name(row["measure"]).lower()
        found.append(("conversation", "Over the conversation", say(pattern, measure, row.stated(signed=True), verdict)))
    if rows := behaviour.largest_shares(board, model):
        shares = (
            say("by {}, {} at {}", row["kind"], behaviour.mode_name(board, row), row.fig("share")) for row in rows
        )
        sentence = say("The largest named share of its gap to a perfect score: {}.", Markup("; ").join(shares))
        found.append(("failures", "Failure modes", sentence))
    return found
