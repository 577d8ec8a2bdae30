"""Writes the correction for what has changed since the last release and is not yet explained."""

import datetime
import math
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from sitegen.config import corrections
from sitegen.config.corrections import Correction
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem, Problems, suggest
from sitegen.publishing.diff import describe_terms
from sitegen.record import changes
from sitegen.record import history as record
from sitegen.record.amendments import Amendment, Unexplained
from sitegen.record.history import History
from sitegen.site import load, output_folder

SHOWN = f"{RESULTS}/{corrections.FILE}"


def _require_known(given: Collection[str], known: Collection[str], what: str) -> None:
    for name in (name for name in given if name not in known):
        cause = f"No figure of the {what} {name!r} is waiting for a correction."
        raise InputError(Problem("nothing to correct", cause, suggest(name, known)))


def _entry(history: History, id: str, rest: Unexplained, models: list[str]) -> dict[str, Any]:
    """What one benchmark's entry records. An entry that is narrowed to some models explains no requirement."""
    own = [model for model in rest.models if not models or model in models]
    values: dict[str, Any] = {"models": own} if own else {}
    if own and rest.rows is not None:
        values |= {"changes": changes.written(rest.rows[rest.rows["model"].isin(own)]), "rules": history.now.rules}
    # Where the released figures were withdrawn, an entry without values has to explain a model that went.
    if rest.requirements and not models and (rest.rows is not None or not own):
        values["requirements"] = rest.requirements
    return values and values | {"release": history.releases[-1].name, "benchmark": id}


def headlines(fix: Correction) -> Iterator[str]:
    """What the reason is given for: each model's overall score and each requirement, before and after."""
    for name, change in fix.requirements.items():
        yield f"The requirement {name!r} was {describe_terms(change.old)}, and is {describe_terms(change.new)}."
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
    cause = f"No figure or requirement of the release {history.releases[-1].name} has changed without a correction."
    return Problem("nothing to correct", cause, "Correct the result files first, then run this command.")


def _require_date(history: History, date: str) -> None:
    latest = history.releases[-1]
    last_day = max(datetime.date.today().isoformat(), latest.date)
    if date > last_day:
        raise InputError(Problem("bad date", f"The date {date} is in the future.", "Correct --date, or leave it out."))
    days = [each.correction.date for each in history.amendments if each.release is latest and each.correction.changes]
    earliest = max([latest.date, *(day for day in days if day <= last_day)])
    if date < earliest:
        cause = f"The date {date} is before the last release or correction, of {earliest}."
        raise InputError(Problem("bad date", cause, "Give a later --date."))


def correct(
    root: Path, reason: str, date: str, problems: Problems, ids: Collection[str] = (), models: Collection[str] = ()
) -> list[Amendment]:
    """One entry per benchmark. `ids` and `models` narrow them, where two changes have two reasons."""
    if not reason.strip():
        fix = "Say in plain words what was wrong, and how it was found."
        raise InputError(Problem("bad value", "The reason is blank.", fix))
    with output_folder.lock(root):
        edition = load.edition(root, problems)
        problems.found = [problem for problem in problems.found if problem.kind not in record.AWAITING_CORRECTION]
        history = edition.history
        written = edition.publication.corrections

        def with_entries(fixes: list[Correction]) -> History:
            return record.derive(history.releases, history.now, fixes, history.registry)

        # What an entry without values covers is still to be recorded.
        open_ended = [each.correction for each in history.open_ended]
        unexplained = with_entries([fix for fix in written if fix not in open_ended]).unexplained
        if not unexplained:
            raise InputError(_nothing_to_correct(history))
        _require_known(ids, unexplained, "benchmark")
        chosen = list(dict.fromkeys(ids or unexplained))
        named = list(map(history.registry.resolve, models))
        _require_known(named, [model for id in chosen for model in unexplained[id].models], "model")
        _require_date(history, date)
        entries = [_entry(history, id, unexplained[id], named) for id in chosen]
        fixes = [Correction.model_validate(entry | {"date": date, "reason": reason}) for entry in entries if entry]
        amendments = with_entries([*written, *fixes]).amendments
        corrections.append(root / RESULTS, fixes)
    return [each for each in amendments if any(each.correction is fix for fix in fixes)]
