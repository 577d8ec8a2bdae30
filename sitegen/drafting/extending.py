"""`sitegen add --into` and `--wave-of`: new files, read as a benchmark already reads its own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from sitegen.config import benchmark, files, models, publication
from sitegen.config.benchmark import FILE, Benchmark
from sitegen.config.fields import one_or_many
from sitegen.config.models import Models
from sitegen.config.yamlfile import UNKNOWN
from sitegen.drafting import gather, proposal, registry, staging, writing
from sitegen.drafting.draft import GENERIC
from sitegen.drafting.editing import Edited
from sitegen.drafting.gather import Gathered
from sitegen.drafting.proposal import Proposal
from sitegen.errors import InputError, Problem, Problems
from sitegen.readers import input_files, paths
from sitegen.readers.load import load

# Of one file or one sitting, and so of no other.
OF_ONE_FILE = ("path", "url", "sha256", "licence_file")
# Models compare badly where only some have these.
SHAPING = ("session", "turn", "axis", "rater", "flags")
OF_ONE_WAVE = ("runs", "replies", "declined", "accept", "published", "doi", "url", "peer_reviewed")


@dataclass(frozen=True)
class Plan:
    """Where the new files go, and the sources that read them. `caught` says that the benchmark already has these."""

    files: list[Gathered]
    sources: list[dict[str, Any]]
    caught: bool = False


def _opened(folder: Path) -> tuple[Edited, Benchmark, str]:
    shown = f"{publication.RESULTS}/{folder.name}"
    config = benchmark.load(folder, shown)
    return Edited(files.read_text(folder / FILE, folder, f"{shown}/{FILE}"), f"{shown}/{FILE}"), config, shown


def _place(file: Gathered, pattern: str) -> str | None:
    """A name that the pattern matches: its own folders, then the end of the file's path."""
    segments = pattern.split("/")
    fixed = next((at for at, segment in enumerate(segments[:-1]) if re.search(r"[*?{]", segment)), len(segments) - 1)
    moved = file.path.relative_to(file.root).as_posix() != file.name
    parts = file.name.split("/") if moved or "**" in segments else file.path.parts[1:][fixed - len(segments) :]
    name = "/".join([*segments[:fixed], *parts])
    return name if paths.match_path(segments, name) is not None else None


def _plans(new: Proposal, old: list[dict[str, Any]], folder: Path, model: str | None) -> Iterator[Plan]:
    """From the least change to the most: the benchmark's own patterns, its own options, then a fresh draft."""
    scored = [source for source in old if source.get("use", "score") == "score"]
    # A source that sets a model or a rater is of that one alone.
    shared = [
        source for source in old if not {"model", "rater"} & set(source.get("set") or ()) and not source.get("sha256")
    ]
    fits = [next(((name, s) for s in shared if (name := _place(file, s["path"]))), None) for file in new.files]
    if (
        not model
        and len(placed := dict(filter(None, fits))) == len(fits)
        and not any((folder / n).exists() for n in placed)
    ):
        named = [replace(file, name=name) for file, name in zip(new.files, placed, strict=True)]
        yield Plan(named, [source for source in shared if source in placed.values()], caught=True)
    taken = any((folder / name).exists() for name in gather.copies(new.files)) or (any(fits) and folder.exists())
    prefix = next(f"added-{n}/" for n in count(1) if not (folder / f"added-{n}").exists()) if taken else ""
    named, drafts = [replace(file, name=prefix + file.name) for file in new.files], list[dict[str, Any]]()
    for draft in new.sources:
        told = draft.get("set", {}) | ({"model": model} if model else {})
        drafts.append(draft | {"path": prefix + draft["path"]} | ({"set": told} if told else {}))
    for source in scored:
        options = {key: value for key, value in source.items() if key not in OF_ONE_FILE}
        constants = {
            key: value for key, value in (options.pop("set", None) or {}).items() if key not in ("model", "rater")
        }
        own = [constants | {k: v for k, v in draft.get("set", {}).items() if v != UNKNOWN} for draft in drafts]
        yield Plan(
            named, [{"path": d["path"]} | options | ({"set": s} if s else {}) for d, s in zip(drafts, own, strict=True)]
        )
    yield Plan(named, drafts)


def _old_sources(document: Edited) -> list[dict[str, Any]]:
    return [
        {"path": source} if isinstance(source, str) else source for source in one_or_many(document.values["sources"])
    ]


def _first_that_reads(
    plans: Iterator[Plan], document: Edited, kept: dict[str, Path], scratch: Path, known: Models
) -> tuple[Plan, list[str]]:
    """The plan, and the models in the new files. `kept` has the benchmark's own files that they may need."""
    refusals = []
    for number, plan in enumerate(plans):
        trial = Edited(document.text, document.shown)
        trial.put(("sources",), plan.sources)
        trial.drop("realism")
        staging.fill(staged := scratch.with_name(f"trial-{number}"), kept | gather.copies(plan.files), trial.text)
        try:
            frame = load(staged, "", trial.validate(Benchmark), known, Problems()).frame
            spelt = sorted(frame["model"].unique())
            if stray := [name for name in spelt if name.casefold() in GENERIC]:
                raise InputError(Problem("no model", f"{stray[0]!r} is a file's name, not a model's.", "Use --model."))
            return plan, spelt
        except InputError as error:
            refusals.append(error)
    cause = "These files cannot be read as the benchmark reads its own, so nothing was added."
    fix = "Mend what follows. If they do not name their model, give it with --model."
    raise InputError(Problem("does not fit", cause, fix), *refusals[0].problems)


def _companions(folder: Path, shown: str, config: Benchmark) -> dict[str, Path]:
    """The files that sources are joined to or that stand beside them, and the notes and licence."""
    results = set[Path]()
    for source in config.sources:
        with suppress(InputError):
            results.update(file.path for file in paths.find(folder, shown, source.path))
    joined = {f.path for source in config.sources if source.join for f in paths.find(folder, shown, source.join.path)}
    sides = {path for path in input_files.of(folder, config) if path.parent == folder} - results
    prose = {path for pattern in ("*.md", "LICEN[CS]E*") for path in folder.glob(pattern) if not path.is_symlink()}
    return {path.relative_to(folder).as_posix(): path for path in sorted(joined | sides | prose)}


def _declare(document: Edited, config: Benchmark, new: Proposal, known: Models, added: list[str]) -> None:
    """What the new files say about their run, where it is not what the benchmark says of all."""
    for model, run in writing.runs(new, known).items():
        for key, text in run.items() if model in added else ():
            # A system prompt is published only where the benchmark publishes the others.
            if getattr(config.run, key) not in (None, text):
                document.put(("runs", model, key), text)
    judges = set(map(known.resolve, new.judges))
    for judge in sorted(judges - set(map(known.resolve, config.judges or ()))) if config.judges is not None else ():
        document.append(("judges",), judge)


def _require_own_results(old: pd.DataFrame, new: pd.DataFrame, added: list[str], shown: str) -> None:
    """New files bring scored rows of their own models. All else is for the publisher to write in benchmark.yml."""
    by_hand = "If you mean this, copy the files in and list them under 'sources' yourself."
    if (new["use"] != "").sum() != (old["use"] != "").sum():
        cause = "Some of these rows would be an audit or second opinions, and a submission cannot declare those."
        raise InputError(Problem("does not fit", cause, f"Remove those rows, or their 'use'. {by_hand}", shown))
    was, now = (frame[~frame["model"].isin(added)].reset_index(drop=True) for frame in (old, new))
    for name in (name for name in was if not was[name].astype(object).equals(now[name].astype(object))):
        cause = f"These files would change the {name} of judgments of other models, so nothing was added."
        raise InputError(Problem("does not fit", cause, f"Give it as the board's own files do. {by_hand}", shown))


def _unlike(old: pd.DataFrame, new: pd.DataFrame, model: str) -> Iterator[str]:
    if (old["model"] == model).any():
        yield "Its results now come from two submissions."
    own, others = new[new["model"] == model], old[(old["model"] != model) & (old["use"] == "")]
    for name in SHAPING if len(others) else ():
        has, usual = ((rows[name].notna() & (rows[name] != "")).any() for rows in (own, others))
        if has != usual:
            yield f"Only its rows have {name!r}." if has else f"Only its rows lack {name!r}."


def into(
    named: list[Path], folder: Path, model: str | None, *, self_reported: bool
) -> tuple[list[str], dict[str, list[str]]]:
    """Adds the files to a benchmark. Gives its notes, and each model in the files with how its rows stand out."""
    (document, config, shown), notes = _opened(folder), list[str]()
    known = models.load(folder.parent)
    before = set(load(folder, shown, config, known, Problems()).frame["model"].unique())
    new = proposal.of(gather.gather(named, notes), [])
    with staging.aside(folder) as staged:
        plans = _plans(new, _old_sources(document), folder, model)
        plan, spelt = _first_that_reads(plans, document, _companions(folder, shown, config), staged, known)
        # The board's models keep the ids that they have.
        known, text = registry.drafted(folder, {*spelt, *before}, new.helpers, notes, keep=before)
        added = sorted(set(map(known.resolve, spelt)))
        if again := sorted(name for name in added if name.casefold() in set(map(str.casefold, before))):
            if self_reported:
                fix = "Give the submitted system a name of its own, with --model."
                raise InputError(Problem("already there", f"{again[0]!r} is already on this board.", fix, shown))
            notes.append(f"These files add to the results of {', '.join(again)}, and so change figures on the board.")
        own = {path.relative_to(folder).as_posix(): path for path in input_files.of(folder, config)}
        copies = {name: path for name, path in gather.copies(plan.files).items() if name not in own}
        for source in () if plan.caught else plan.sources:
            document.append(("sources",), source)
        _declare(document, config, new, known, added)
        for name in added if self_reported else ():
            document.put(("runs", name, "self_reported"), True)
        staging.fill(staged, own | copies, document.text)
        frame = load(staged, shown, publication.with_ids(document.validate(Benchmark), known), known, Problems()).frame
        if len(frame["model"].unique()) > len(before.union(added)):
            cause = "One of the benchmark's patterns would read the new files a second time, under another name."
            raise InputError(Problem("does not fit", cause, "Name each file after its model, without --model.", shown))
        unlike: dict[str, list[str]] = {name: [] for name in added}
        if config.method.recomputed:
            old = load(folder, shown, publication.with_ids(config, known), known, Problems()).frame
            _require_own_results(old, frame, added, shown)
            unlike = {name: list(_unlike(old, frame, name)) for name in added}
        if judges := sorted({*(document.validate(Benchmark).judges or ())} - {*(config.judges or ())}):
            notes.append(f"The files name the judge {', '.join(judges)}, now listed under 'judges'.")
        staging.publish(staged, folder, text, [*copies, FILE])
    return [*notes, f"Added {', '.join(added)} to {shown}, in {', '.join(file.name for file in plan.files)}."], unlike


def _next_id(folder: Path, date: str) -> Path:
    stem = re.sub(r"-(\d{4}(-\d\d){0,2}|wave-\d+)$", "", folder.name)
    names = (f"{stem}-{date[:7]}" if date and n == 1 else f"{stem}-wave-{max(n, 2)}" for n in count(1))
    return next(path for path in map(folder.with_name, names) if not path.exists())


def wave(
    named: list[Path], folder: Path, to: Path | None, model: str | None, date: str | None
) -> tuple[list[str], Path]:
    """Starts the next wave of a benchmark, with its settings. Gives its notes, and the new folder."""
    (document, config, shown), notes = _opened(folder), list[str]()
    earlier, old = Edited(document.text, document.shown), _old_sources(document)
    new = proposal.of(gather.gather(named, notes), [])
    date = date or new.date
    staging.require_new(to := to or _next_id(folder, date))
    for key in OF_ONE_WAVE:
        document.drop(key)
    if run := {key: value for key, value in (document.values.get("run") or {}).items() if key != "dates"}:
        document.put(("run",), run)
    else:
        document.drop("run")
    with staging.aside(to) as staged:
        kept = _companions(folder, shown, config)
        plan, spelt = _first_that_reads(_plans(new, old, to, model), document, kept, staged, models.load(folder.parent))
        # Models that were in the last wave must keep their ids, or the two cannot be joined.
        before = set(load(folder, shown, config, models.load(folder.parent), Problems()).frame["model"].unique())
        known, text = registry.drafted(to, spelt, new.helpers, notes, keep=before)
        if plan.sources != old:
            document.put(("sources",), plan.sources)
        _declare(document, config, new, known, list(map(known.resolve, spelt)))
        document.put(("date",), date or UNKNOWN)
        for each in () if config.series else (document, earlier):
            each.put(("series",), re.sub(r"-\d{4}(-\d\d){0,2}$", "", folder.name))
        staging.fill(staged, kept | gather.copies(plan.files), document.text)
        staging.publish(staged, to, text)
        if not config.series:
            (folder / FILE).write_text(earlier.text, encoding="utf-8", newline="\n")
            notes.append(f"Gave both waves the series {earlier.values['series']!r}.")
    notes += [] if date else ["Could not tell when the models were run: replace the '?' after 'date'."]
    notes += [] if config.date else [f"{shown} has no 'date'. Give it one, so that the waves have an order."]
    notes.append(
        f"Took the settings and notes of {shown}: check that they still hold, and who has a role in disclosures.yml."
    )
    return notes, to
