"""How a model was run, and whether its developer was asked to reply."""

import re

from sitegen.report.board import Board
from sitegen.report.words import _, date, gettext

NO_PROMPT = "none"


def is_digest(prompt: str) -> bool:
    """Whether only a digest of a system prompt is published."""
    return bool(re.fullmatch(r"prompt-[0-9a-f]{8}", prompt))


def _prompt(prompt: str | None) -> str | None:
    if prompt and is_digest(prompt):
        return str(_("Given, but not published ({digest})", digest=prompt))
    return gettext("None") if prompt == NO_PROMPT else prompt


def _judges(board: Board, model: str) -> str | None:
    own = board.run(model).judges
    judges = board.disclosed.judges if own is None else own
    if judges is None:
        return None
    scoring = [board.name(judge) for judge in judges if judge not in board.result.second_opinions]
    return ", ".join(scoring) or gettext("No model judge")


def facts(board: Board, model: str) -> dict[str, str | None]:
    """None is "not stated"."""
    run = board.run(model)
    found = {
        gettext("Exact model id"): run.model_id,
        gettext("Settings"): run.settings,
        gettext("System prompt"): _prompt(run.system_prompt),
        gettext("Dates"): run.dates or (board.config.date and date(board.config.date)),
        gettext("Judge"): _judges(board, model),
        gettext("Run by"): run.run_by,
    }
    if run.simulator:
        found[gettext("Simulated user")] = board.name(run.simulator)
    if run.task_version:
        found[gettext("Task version")] = run.task_version
    return found


def right_of_reply(board: Board, model: str) -> dict[str, str | None]:
    """A benchmark that lists whom it told did not ask the others. One that lists nobody has not said."""
    told = [one.date for one in board.config.notified if one.model == model]
    replied = any(reply.model == model for reply in board.config.replies)
    state = None
    if told and replied:
        state = str(_("Was shown these results on {date}, and replied.", date=date(min(told))))
    elif told:
        state = str(
            _("Was shown these results on {date}, and did not reply before they were published.", date=date(min(told)))
        )
    elif replied:
        state = gettext("Replied.")
    elif board.config.notified:
        state = gettext("Was not asked to reply.")
    return {gettext("The developer"): state}
