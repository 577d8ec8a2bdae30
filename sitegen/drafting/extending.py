"""`sitegen add --into` and `--wave-of`: new files for a benchmark that exists."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from sitegen.config import benchmark, files, publication
from sitegen.config.benchmark import FILE, KEY_FILE
from sitegen.config.models import Models
from sitegen.drafting import fitting, gather, proposal, readback, registry, staging
from sitegen.drafting.draft import Added, validated
from sitegen.drafting.editing import Edited
from sitegen.drafting.fitting import ExistingBenchmark, ReadingPlan
from sitegen.drafting.questions import Interview, as_suggested, open_values
from sitegen.errors import InputError, Problem, Problems, listed
from sitegen.readers import input_files, paths, text_free
from sitegen.readers.judgments import prompt_digest
from sitegen.readers.load import load

# Models compare badly where only some have these.
SHAPING = ("session", "turn", "axis", "rater", "flags")
OF_ONE_WAVE = ("runs", "replies", "notified", "declined", "accept", "published", "doi", "url", "peer_reviewed")
COMMITTED = "This benchmark's result files are not private, so git will take the new ones too."


def _open(folder: Path, known: Models) -> ExistingBenchmark:
    shown = f"{publication.RESULTS}/{folder.name}"
    config = publication.with_ids(benchmark.load(folder, shown), known)
    if text_free.stands_in(folder, config):
        cause = "This benchmark's result files are private, and are not on this computer."
        raise InputError(Problem("private files", cause, "Run this where they are, or copy them here first.", shown))
    text = files.read_text(folder / FILE, folder, f"{shown}/{FILE}")
    loaded = load(folder, shown, config, known, Problems())
    return ExistingBenchmark(folder, shown, text, config, known, loaded.frame, loaded.people)


def _changes(board: ExistingBenchmark, plan: ReadingPlan, known: Models) -> list[tuple[tuple[str, ...], Any]]:
    """What the new files say about their run, where it is not what the benchmark says of all."""
    changes: list[tuple[tuple[str, ...], Any]] = []
    added = set(map(known.resolve, plan.models))
    for model, run in proposal.runs(plan.survey, known).items():
        for key, text in run.items() if model in added else ():
            usual = getattr(board.config.run, key)
            if text not in (usual, usual and prompt_digest(usual)):
                changes.append((("runs", model, key), text))
    judges = list(dict.fromkeys([*(board.config.judges or ()), *map(known.resolve, plan.judges.value)]))
    if plan.judges.open_question or judges != (board.config.judges or []):
        changes.append((("judges",), plan.judges.written(judges)))
    return changes


def _edited(text: str, shown: str, changes: list[tuple[tuple[str, ...], Any]], sources: list[dict[str, Any]]) -> str:
    document = Edited(text, f"{shown}/{FILE}")
    for path, value in changes:
        document.put(path, value)
    for source in sources:
        document.append(("sources",), source)
    return document.text


def _suggested(changes: list[tuple[tuple[str, ...], Any]]) -> list[tuple[tuple[str, ...], Any]]:
    return [(path, as_suggested(value)) for path, value in changes]


def _require_own_results(old: pd.DataFrame, new: pd.DataFrame, plan: ReadingPlan, added: list[str], shown: str) -> None:
    """New files bring rows of their own models, and the publisher says what those are for."""
    by_hand = "If you mean this, copy the files in and list them under 'sources' yourself."
    if len(set(new["model"])) > len(set(old["model"]).union(added)):
        cause = "One of the benchmark's patterns would read the new files a second time, under another name."
        raise InputError(Problem("does not fit", cause, "Name each file after its model, without --model.", shown))
    if (new["use"] != "").sum() != (old["use"] != "").sum() and not any("use" in source for source in plan.sources):
        cause = "Some of these rows would be an audit or second opinions, and a submission cannot declare those."
        raise InputError(Problem("does not fit", cause, f"Remove those rows, or their 'use'. {by_hand}", shown))
    # With no key, people are numbered afresh whenever one is added.
    before, after = (frame[~frame["model"].isin(added)].drop(columns="rater") for frame in (old, new))
    for name in before:
        if sorted(before[name].astype(str).fillna("")) != sorted(after[name].astype(str).fillna("")):
            cause = f"These files would change the {name} of judgments of other models, so nothing was added."
            raise InputError(Problem("does not fit", cause, f"Give it as the board's own files do. {by_hand}", shown))


def _require_new_files(plan: ReadingPlan, board: ExistingBenchmark) -> None:
    held = {paths.sha256(path): path for path in input_files.of(board.folder, board.config)}
    for file in (file for batch in plan.survey.batches for file in batch.files):
        same = held.get(paths.sha256(file.path))
        if same:
            cause = f"{board.shown} already has this file, as {same.relative_to(board.folder).as_posix()}."
            fix = "Nothing needs doing, unless you meant another file."
            raise InputError(Problem("already there", cause, fix, file.path.name))


def _unlike(old: pd.DataFrame, new: pd.DataFrame, model: str) -> Iterator[str]:
    if (old["model"] == model).any():
        yield "Its results now come from two submissions."
    own = new[new["model"] == model]
    others = old[(old["model"] != model) & (old["use"] == "")]
    for name in SHAPING if len(others) else ():
        has, usual = ((rows[name].notna() & (rows[name] != "")).any() for rows in (own, others))
        if has != usual:
            yield f"Only its rows have {name!r}." if has else f"Only its rows lack {name!r}."


def into(
    named: list[Path], folder: Path, model: str | None, interview: Interview, *, self_reported: bool
) -> tuple[Added, dict[str, list[str]]]:
    """Adds the files to a benchmark. Also gives each new model, with how its rows stand out."""
    with staging.aside(folder.parent) as staged:
        models = registry.Registry(folder.parent)
        board = _open(folder, models.known)
        plan = fitting.plan(named, board, staged.with_name("trial"), model, interview, same_folder=True)
        # The board's models keep the ids that they have.
        before = set(board.frame["model"])
        models.name({*plan.models, *before}, plan.judges.value, keep=before)
        models.ask_makers({*plan.models, *before}, set(plan.judges.value) - {*(board.config.judges or ())}, interview)
        known = models.known
        added = sorted(set(map(known.resolve, plan.models)))
        again = [name for name in added if name.casefold() in map(str.casefold, before)]
        if again and self_reported:
            fix = "Give the submitted system a name of its own, with --model."
            raise InputError(Problem("already there", f"{again[0]!r} is already on this board.", fix, board.shown))
        if again:
            _require_new_files(plan, board)
        changes = _changes(board, plan, known)
        changes += [(("runs", name, "self_reported"), True) for name in added if self_reported]
        sources = [] if plan.caught else plan.sources
        questions = open_values([sources, [value for _, value in changes]])
        own = {path.relative_to(folder).as_posix(): path for path in input_files.of(folder, board.config)}
        copies = {name: path for name, path in gather.copies(plan.survey.files).items() if name not in own}
        staging.copy(staged, own | copies)
        staging.write(staged / FILE, _edited(board.text, board.shown, changes, sources))
        suggested = _edited(board.text, board.shown, _suggested(changes), as_suggested(sources))
        config = publication.with_ids(validated(suggested, f"{board.shown}/{FILE}", board.config.rater_key), known)
        unlike: dict[str, list[str]] = {name: [] for name in added}
        new = load(staged, board.shown, config, known, Problems()).frame
        if config.method.recomputed:
            old = load(folder, board.shown, publication.with_ids(board.config, known), known, Problems()).frame
            _require_own_results(old, new, plan, added, board.shown)
            unlike = {name: list(_unlike(old, new, name)) for name in added if not plan.second_opinion}
        lines = [*models.notes, f"Added {listed(file.name for file in plan.survey.files)} to {board.shown}."]
        if again and not plan.second_opinion:
            lines.append(f"These files add to the results of {listed(again)}, and so change figures on the board.")
        lines += readback.of(staged, board.shown, config, known, plan.survey, settled=not questions)
        kept_copy = [name for name in (text_free.ROWS, text_free.NOTES) if (staged / name).is_file()]
        staging.publish(staged, folder, models.changes, [*copies, FILE, *kept_copy])
    lines += [] if (folder / ".gitignore").exists() else [COMMITTED]
    return Added(folder, lines, [each.question for each in questions] + models.questions), unlike


def _next_folder(folder: Path, date: str) -> Path:
    stem = re.sub(r"-(\d{4}(-\d\d){0,2}|wave-\d+)$", "", folder.name)
    if date and not folder.with_name(f"{stem}-{date[:7]}").exists():
        return folder.with_name(f"{stem}-{date[:7]}")
    numbered = (folder.with_name(f"{stem}-wave-{number}") for number in count(2))
    return next(path for path in numbered if not path.exists())


def _next_wave(board: ExistingBenchmark) -> tuple[Edited, dict[Path, str]]:
    """The settings that carry over, and the earlier wave's own if it has to be given a series."""
    document = Edited(board.text, f"{board.shown}/{FILE}")
    earlier = {}
    if not board.config.series:
        document.put(("series",), re.sub(r"-\d{4}(-\d\d){0,2}$", "", board.folder.name))
        earlier[board.folder / FILE] = document.text
    for key in OF_ONE_WAVE:
        document.drop(key)
    document.drop("run", "dates")
    return document, earlier


def wave(
    named: list[Path], folder: Path, to: Path | None, model: str | None, date: str | None, interview: Interview
) -> Added:
    """Starts the next wave of a benchmark, with its settings and its key."""
    with staging.aside(to.parent if to else folder.parent) as staged:
        models = registry.Registry(to.parent if to else folder.parent)
        board = _open(folder, registry.Registry(folder.parent).known)
        plan = fitting.plan(named, board, staged.with_name("trial"), model, interview, same_folder=False)
        when = interview.date("When were the models run?", date or proposal.date(plan.survey))
        to = to or _next_folder(folder, when.value)
        staging.require_new(to)
        # Models that were in the last wave must keep their ids, or the two cannot be joined.
        models.name(plan.models, plan.judges.value, keep=set(board.frame["model"]))
        document, earlier = _next_wave(board)
        changes = [*_changes(board, plan, models.known), (("date",), when.written(when.value))]
        if plan.sources != board.sources:
            changes.append((("sources",), plan.sources))
        questions = open_values([value for _, value in changes])
        carried = [path for name in (KEY_FILE, ".gitignore", "*.md", "LICEN[CS]E*") for path in folder.glob(name)]
        own = {path.name: path for path in carried if path.is_file() and not path.is_symlink()}
        staging.copy(staged, own | board.companions(plan.sources) | gather.copies(plan.survey.files))
        staging.write(staged / FILE, _edited(document.text, board.shown, changes, []))
        suggested = _edited(document.text, board.shown, _suggested(changes), [])
        config = validated(suggested, f"{to.as_posix()}/{FILE}", board.config.rater_key)
        config = publication.with_ids(config, models.known)
        lines = [*models.notes, f"Took the settings and notes of {board.shown}. Check that they still hold."]
        lines += readback.of(staged, to.as_posix(), config, models.known, plan.survey, settled=not questions)
        staging.publish(staged, to, models.changes | earlier)
    if earlier:
        lines.append(f"Gave both waves the series {config.series!r}.")
    if not board.config.date:
        lines.append(f"{board.shown} has no 'date'. Give it one, so that the waves have an order.")
    lines += [] if (to / ".gitignore").exists() else [COMMITTED]
    return Added(to, lines, [each.question for each in questions])
