"""Writes the correction for what has changed since the last release and is not yet explained."""

import math
from collections.abc import Collection, Iterator
from pathlib import Path

from pydantic import ValidationError

from sitegen.config import corrections
from sitegen.config.corrections import Correction
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem, Problems, suggest
from sitegen.record import changes
from sitegen.record import history as record
from sitegen.record.history import History
from sitegen.site import assemble, swap

SHOWN = f"{RESULTS}/{corrections.FILE}"


def _require_known(given: Collection[str], known: Collection[str], what: str) -> None:
    for name in (name for name in given if name not in known):
        cause = f"No figure of the {what} {name!r} is waiting for a correction."
        raise InputError(Problem("nothing to correct", cause, suggest(name, known)))


def _entries(history: History, reason: str, date: str, ids: list[str], models: list[str]) -> Iterator[Correction]:
    for id in ids:
        rest = history.unexplained[id]
        if own := [model for model in rest.models if not models or model in models]:
            rows = None if rest.rows is None else rest.rows[rest.rows["model"].isin(own)]
            values = {} if rows is None else {"changes": changes.written(rows), "rules": history.now.rules}
            subject = {"release": history.releases[-1].name, "benchmark": id, "models": own}
            yield Correction.model_validate({"date": date, "reason": reason, **subject, **values})


def headlines(fix: Correction) -> Iterator[str]:
    """What the reason is given for: each model's overall score, before and after."""
    if not fix.changes:
        return
    rows = changes.recorded(fix.changes, str)
    for model, own in rows.groupby("model", sort=False):
        old, new = next(iter(own.loc[changes.is_headline(own), ["value_old", "value_new"]].to_numpy()), (0, 0))
        was, now = ("no score" if math.isnan(value) else f"{value:.10g}" for value in (old, new))
        score = "the same overall score" if was == now else f"from {was} to {now}"
        yield f"{model}: {score}; {len(own):,} of its figures changed."


def _nothing_to_correct(history: History) -> Problem:
    if not history.releases:
        return Problem("nothing to correct", "Nothing has been released.", "Until then, figures may change freely.")
    cause = f"No figure of the release {history.releases[-1].name} has changed without a correction."
    if open_ended := history.open_ended:
        cause += f" The entry of {open_ended[0].correction.date} records no values, so it covers every change so far."
        return Problem("nothing to correct", cause, "Remove that entry, and run this command once per cause.", SHOWN)
    return Problem("nothing to correct", cause, "Correct the result files first, then run this command.")


def correct(
    root: Path, reason: str, date: str, problems: Problems, ids: Collection[str] = (), models: Collection[str] = ()
) -> list[Correction]:
    """One entry per benchmark. `ids` and `models` narrow them, where two changes have two reasons."""
    with swap.lock(root):
        history = assemble.edition(root, problems).history
        problems.found = [problem for problem in problems.found if problem.kind != record.UNCORRECTED]
        if not history.unexplained:
            raise InputError(_nothing_to_correct(history))
        _require_known(ids, history.unexplained, "benchmark")
        chosen, named = list(dict.fromkeys(ids or history.unexplained)), list(map(history.registry.resolve, models))
        _require_known(named, [model for id in chosen for model in history.unexplained[id].models], "model")
        latest = history.releases[-1]
        earliest = max([latest.date, *(each.correction.date for each in history.amendments if each.correction.changes)])
        if date < earliest:
            cause = f"The date {date} is before the last release or correction, of {earliest}."
            raise InputError(Problem("bad date", cause, "Give a later --date."))
        try:
            fixes = list(_entries(history, reason, date, chosen, named))
        except ValidationError:
            fix = "Say in plain words what was wrong, and how it was found."
            raise InputError(Problem("bad value", "The reason is blank.", fix)) from None
        corrections.append(root / RESULTS, fixes)
    return fixes
