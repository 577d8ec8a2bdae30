"""Each analysis of how far a result holds: its finding in words, its charts and its tables."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sitegen.report.board import Board, once_per_board
from sitegen.report.charts import behaviour, raters, robustness
from sitegen.report.charts import judges as judge_charts
from sitegen.report.charts.chart import Chart
from sitegen.report.findings import checks, judges, waves
from sitegen.report.findings.checks import Check
from sitegen.report.text import Text
from sitegen.report.words import N_, gettext


class Kind(NamedTuple):
    name: str
    find: Callable[[Board], Check | None]
    draw: Callable[[Board], Iterable[Chart]]
    tables: str


def _change(board: Board) -> Check | None:
    summary = waves.summary(board)
    return Check("measured", summary) if summary else None


# By anchor, with the reviewer's first questions first.
KINDS = {
    "judge-and-people": Kind(
        N_("Can the judge be trusted?"),
        judges.against_people,
        judge_charts.against_people,
        "misses panels lean confusion",
    ),
    "audit": Kind(N_("What would people have scored?"), judges.audit, judge_charts.audit, "calibrated"),
    "change": Kind(N_("Did the models improve?"), _change, lambda board: (), "changes harm_changes"),
    "head-to-head": Kind(N_("Head to head"), checks.head_to_head, robustness.head_to_head, "comparisons detectable"),
    "agreement": Kind(N_("Rater agreement"), checks.agreement, raters.agreement, "agreement opinions raters"),
    "realism": Kind(N_("How lifelike were the simulated users?"), judges.realism, judge_charts.realism, "realism"),
    "judges": Kind(N_("Ranking by rater"), checks.judges, raters.judges, "judges favour"),
    "length": Kind(N_("Response length"), checks.length, raters.length, "length"),
    "sensitivity": Kind(N_("Sensitivity"), checks.sensitivity, robustness.sensitivity, "sensitivity stability"),
    "repeatability": Kind(N_("Repeatability"), checks.repeatability, behaviour.repeatability, "repeatability"),
    "conversation": Kind(N_("Over the conversation"), checks.conversation, behaviour.conversation, "turns onset trend"),
    "failures": Kind(N_("Failure modes"), checks.failures, behaviour.failures, "failures failure_levels"),
    "perspectives": Kind(N_("Perspectives"), checks.perspectives, robustness.perspectives, "perspectives"),
}
STATES = {"holds": N_("Holds"), "caution": N_("Caution"), "measured": N_("Measured"), "unchecked": N_("Not checked")}


@dataclass
class Analysis:
    board: Board
    anchor: str
    check: Check

    @property
    def name(self) -> str:
        return gettext(KINDS[self.anchor].name)

    @property
    def status(self) -> str:
        return gettext(STATES[self.check.state])

    @property
    def sentence(self) -> Text:
        return self.check.sentence

    @property
    def tables(self) -> list[str]:
        return KINDS[self.anchor].tables.split()

    @cached_property
    def exhibits(self) -> list[Chart]:
        if self.check.state == "unchecked":
            return []
        return [chart for chart in KINDS[self.anchor].draw(self.board) if chart.has_figures]


@once_per_board
def of(board: Board) -> list[Analysis]:
    if board.reported:
        return []
    checked = {anchor: kind.find(board) for anchor, kind in KINDS.items()}
    return [Analysis(board, anchor, check) for anchor, check in checked.items() if check]


def about_model(board: Board, model: str) -> list[tuple[str, str, Text]]:
    """What they say of one model: each analysis's anchor, its name and a sentence."""
    return [(anchor, gettext(KINDS[anchor].name), sentence) for anchor, sentence in checks.about_model(board, model)]
