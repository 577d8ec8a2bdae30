"""Finds the sources that read new files as a benchmark reads its own, with every sheet of ratings read."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, product
from pathlib import Path
from typing import Any

import pandas as pd

from sitegen.config.benchmark import FILE, Benchmark
from sitegen.config.fields import one_or_many
from sitegen.config.models import Models
from sitegen.drafting import draft, gather, patterns, proposal, readback, staging, suggestions, survey
from sitegen.drafting.editing import Edited
from sitegen.drafting.gather import Gathered
from sitegen.drafting.mapped_batch import MappedBatch
from sitegen.drafting.questions import Answer, Interview, as_suggested, open_values
from sitegen.drafting.survey import Batch, Survey
from sitegen.errors import InputError, Problem, Problems, listed
from sitegen.readers import input_files, paths
from sitegen.readers.cells import among
from sitegen.readers.judgments import Loaded
from sitegen.readers.load import load
from sitegen.readers.paths import CAPTURE

Source = dict[str, Any]
# Of one file, and so of no other.
OF_ONE_FILE = ("path", "url", "sha256", "licence_file", "skip_sheets", "hidden")


@dataclass(frozen=True)
class ExistingBenchmark:
    """A benchmark as it stands."""

    folder: Path
    shown: str
    text: str
    config: Benchmark
    known: Models
    frame: pd.DataFrame
    people: list[str]

    @property
    def sources(self) -> list[Source]:
        entries = one_or_many(Edited(self.text, self.shown).values["sources"])
        return [{"path": source} if isinstance(source, str) else source for source in entries]

    def companions(self, sources: list[Source]) -> dict[str, Path]:
        """Its files that these sources are joined to, or that stand beside results."""
        results = {file.path for source in self.config.sources for file in paths.matches(self.folder, source.path)}
        joins = {
            file.path for own in self.config.sources if own.join for file in paths.matches(self.folder, own.join.path)
        }
        found = (
            {path for path in input_files.of(self.folder, self.config) if path.parent == self.folder} - results - joins
        )
        for source in sources:
            if source.get("join") in [own.get("join", ()) for own in self.sources]:
                found.update(file.path for file in paths.matches(self.folder, source["join"]["path"]))
        return {path.relative_to(self.folder).as_posix(): path for path in sorted(found)}


@dataclass
class ReadingPlan:
    """Where the new files go, and the sources that read them. `caught` says that the benchmark already has these."""

    survey: Survey
    sources: list[Source]
    caught: bool = False
    drafted_afresh: bool = False
    # As the files spell them.
    models: list[str] = field(default_factory=list)
    judges: Answer[list[str]] = field(default_factory=lambda: Answer([]))

    @property
    def second_opinion(self) -> bool:
        return all(as_suggested(source.get("use")) == "agreement" for source in self.sources)


def _place(file: Gathered, pattern: str) -> str | None:
    """A name that the pattern matches: its own folders, then the end of the file's path."""
    segments = pattern.split("/")
    fixed = next((at for at, segment in enumerate(segments[:-1]) if re.search(r"[*?{]", segment)), len(segments) - 1)
    renamed = file.path.relative_to(file.root).as_posix() != file.name
    parts = file.name.split("/") if renamed or "**" in segments else file.path.parts[1:][fixed - len(segments) :]
    name = "/".join([*segments[:fixed], *parts])
    return name if paths.match_path(segments, name) is not None else None


def _caught(
    named: list[Path], board: ExistingBenchmark, interview: Interview, *, same_folder: bool
) -> Iterator[ReadingPlan]:
    """The benchmark's own patterns, if they match the new files. One that sets a model or a rater is of that alone."""
    left_out: list[str] = []
    files = gather.gather(named, left_out)
    shared = [
        each for each in board.sources if not {"model", "rater"} & set(each.get("set") or ()) and "sha256" not in each
    ]
    shared = [source for source in shared if source.get("use", "score") == "score"]
    names = [next(filter(None, (_place(file, source["path"]) for source in shared)), "") for file in files]
    if (
        not all(names)
        or len(set(names)) < len(names)
        or (same_folder and any((board.folder / n).exists() for n in names))
    ):
        return
    found = survey.of([replace(file, name=name) for file, name in zip(files, names, strict=True)], interview)
    found.left_out += left_out
    # What the publisher says of one workbook's hidden rows does not hold for another's.
    if any("hidden" in batch.options for batch in found.batches):
        return
    sources = [source for source in shared if patterns.matches(source["path"], names)]
    # A wave is joined to its own scenarios, and no source may stumble on sheets that it has never seen.
    if found.lookup and not all(patterns.matches(each["join"]["path"], names) for each in sources if "join" in each):
        return
    spare = {name for batch in found.batches for name in as_suggested(batch.options.get("skip_sheets", []))}
    by_pattern = [source for source in sources if re.search(r"[*{]", source.get("sheet") or "")]
    if all(spare <= set(one_or_many(source.get("skip_sheets") or [])) for source in by_pattern):
        yield ReadingPlan(found, sources, caught=True)


def _retargeted(
    old: Source, batch: Batch, found: Survey, role: str, model: str | None, *, own_lookup: bool
) -> list[Source]:
    """An old source's options, for a batch whose file names give `role`."""
    source = {key: value for key, value in old.items() if key not in OF_ONE_FILE}
    by_pattern = re.search(r"[*{]", source.get("sheet") or "")
    source |= {key: value for key, value in batch.options.items() if key == "hidden" or (by_pattern and key != "sheet")}
    if model:
        source["set"] = (source.get("set") or {}) | {"model": model}
    if own_lookup and found.lookup and source.get("join"):
        sheet = found.lookup.sheets[0].name
        kept = {key: value for key, value in source["join"].items() if key not in (*OF_ONE_FILE, "sheet")}
        source["join"] = {"path": proposal.lookup_path(found, [])} | ({"sheet": sheet} if sheet else {}) | kept
    names = [file.name for file in batch.files]
    if len({name.count("/") for name in names}) > 1:
        return [{"path": name} | source for name in names]
    segments = patterns.segments(names)
    next((segment for segment in segments if segment.varies), segments[-1]).role = role
    return [{"path": patterns.joined(segments, private=batch.format.free_form and "/" in names[0])} | source]


def _for_any_sheet(old: Source, batch: Batch) -> Source:
    """Without what tied a source to one model, rater or sheet."""
    constants = old.get("set") or {}
    source = {key: value for key, value in old.items() if key not in ("sheet", "set")}
    kept = {name: value for name, value in constants.items() if name not in ("model", "rater")}
    roles = CAPTURE.findall(old.get("sheet") or "") or [
        name for name in constants if name not in kept and old.get("sheet")
    ]
    if batch.sheets[0].name and (roles or "sheet" in batch.options):
        pattern = f"{{{roles[0]}}}" if roles else "*"
        source["sheet"] = old["sheet"] if "{" in old.get("sheet", "") else pattern
    return source | ({"set": kept} if kept else {})


def _file_roles(old: Source, model: str | None) -> list[str]:
    """What the names of the new files may give, to judge by an old source. "" is nothing."""
    constants = old.get("set") or {}
    captured = [name for name in CAPTURE.findall(old["path"]) if not (model and name == "model")]
    if captured:
        return captured if len(captured) == 1 else []
    if "model" in constants and not model and not old.get("sheet"):
        return ["model"]
    return ["", "rater"] if "rater" in constants else [""]


def _like_the_old(
    found: Survey, board: ExistingBenchmark, model: str | None, *, own_lookup: bool
) -> Iterator[ReadingPlan]:
    """The options of the sources of one of the benchmark's files: as they are, and then for any sheets."""
    by_path: dict[str, list[Source]] = {}
    for source in board.sources:
        if source.get("use", "score") == "score":
            by_path.setdefault(source["path"], []).append(source)
    tried = []
    for group in by_path.values():
        variants = [[(old, batch) for batch in found.batches for old in group]] if len(group) > 1 else []
        general = [[(_for_any_sheet(old, batch), batch) for batch in found.batches] for old in group]
        # Sources that differ in more than their sheet or rater cannot be made one.
        if len({repr([source for source, _ in pairs]) for pairs in general}) == 1:
            variants.append(general[0])
        for pairs, role in product(variants, _file_roles(group[0], model)):
            sources = [
                source
                for old, batch in pairs
                for source in _retargeted(old, batch, found, role, model, own_lookup=own_lookup)
            ]
            if sources not in tried:
                tried.append(sources)
                yield ReadingPlan(found, sources)


def _afresh(found: Survey, board: ExistingBenchmark, model: str | None, interview: Interview) -> ReadingPlan:
    new = proposal.of(found, board.known, interview, model)
    sources = new.sources
    for source in sources:
        joined = source.get("join", {}).get("columns", {})
        for columns in (source.get("columns", {}), joined):
            if "risk" not in board.config.slices:
                columns.pop("risk", None)
        if "join" in source and not joined:
            del source["join"]
    return ReadingPlan(found, sources, drafted_afresh=True, judges=new.judges)


def _unread(plan: ReadingPlan, config: Benchmark, loaded: Loaded) -> str:
    """What the plan would drop in silence, or read by mistake."""
    sheets = {
        (sheet.file.name, sheet.name) for batch in plan.survey.batches for sheet in batch.sheets if len(sheet.table)
    }
    wrong = sheets.symmetric_difference(loaded.rows_read)
    if wrong:
        names = listed(" ".join(place).strip() for place in sorted(wrong))
        return f"The benchmark's sources do not read these as they should: {names}."
    for name in loaded.people if any(source.rater_columns for source in config.sources) else ():
        if (suggestions.NOT_RATINGS | suggestions.TOTALS).intersection(suggestions.words(name)):
            return f"The column {name!r} would be read as a rater's."
    for batch, source in product(plan.survey.batches, config.sources):
        cells = {
            cell
            for theirs in source.verdict_fields.values()
            for cell in batch.fields.get(theirs, batch.tables[0][""]).values
        }
        for name in readback.unused_columns(batch, config) if source.models or source.raters else ():
            values = suggestions.filled(batch.fields[name])
            is_rated = (
                suggestions.is_numeric(values) or suggestions.objects(batch.fields[name]) or cells.intersection(values)
            )
            if is_rated and suggestions.rated({name: values}):
                return f"The column {name!r} seems to hold ratings, and the benchmark's sources do not read it."
    return ""


def _try(plan: ReadingPlan, board: ExistingBenchmark, scratch: Path, *, check: bool = True) -> Loaded:
    """Reads the new files alone. Raises InputError if they do not fit."""
    unanswered = [value.question for value in open_values(plan.sources) if value.suggestion is None]
    if unanswered:
        raise InputError(Problem("does not fit", unanswered[0], "Run the command at a terminal, and answer this."))
    document = Edited(board.text, f"{board.shown}/{FILE}")
    sources = as_suggested(plan.sources)
    document.put(("sources",), [{key: value for key, value in each.items() if key != "use"} for each in sources])
    document.drop("realism")
    shutil.rmtree(scratch, ignore_errors=True)
    staging.copy(scratch, board.companions(sources) | gather.copies(plan.survey.files))
    config = draft.validated(document.text, document.shown, board.config.rater_key)
    problems = Problems()
    try:
        loaded = load(scratch, "", config, board.known, problems)
    except InputError:
        # A second opinion needs no risk level. Whether these rows do is checked with the rest of the board.
        lacking = [name for name in config.slices for each in problems.errors if f"the slice {name!r}" in each.cause]
        if len(lacking) < len(problems.errors) or not lacking:
            raise
        blank = [each.model_copy(update={"set": each.set | dict.fromkeys(lacking, "")}) for each in config.sources]
        loaded = load(scratch, "", config.model_copy(update={"sources": blank}), board.known, Problems())
    plan.models = sorted(loaded.frame["model"].unique())
    for name in plan.models:
        if name.casefold() in patterns.GENERIC:
            raise InputError(Problem("no model", f"{name!r} is a file's name, not a model's.", "Use --model."))
    unread = _unread(plan, config, loaded) if check else ""
    if unread:
        raise InputError(Problem("does not fit", unread, "Lay the file out as the benchmark's own are."))
    return loaded


def _share(board: ExistingBenchmark, loaded: Loaded, key: list[str]) -> bool:
    """Whether any new judgment agrees with one of the board's in these columns."""
    old, new = (frame[key].astype(str).drop_duplicates() for frame in (board.frame, loaded.frame))
    return len(old.merge(new)) > 0


def _as_another_rater(
    plan: ReadingPlan, board: ExistingBenchmark, loaded: Loaded, scratch: Path, interview: Interview
) -> Loaded:
    if (loaded.frame["rater"] == "").all():
        names = [file.name for file in plan.survey.files]
        segments = patterns.segments(names[:1])
        if len(names) > 1 or any("{" in str(each["path"]) or "model" in each.get("set", ()) for each in plan.sources):
            cause = (
                f"The board already has these responses of {listed(plan.models)}, and the files name no other rater."
            )
            fix = "If these are another rater's, add a column 'rater'. If they are of another model, use --model."
            raise InputError(Problem("does not fit", cause, fix))
        segments[-1].role = "rater"
        plan.sources = [source | {"path": patterns.joined(segments)} for source in plan.sources]
        loaded = _try(plan, board, scratch, check=False)
    text = "These files rate responses that the board already has. Are they for the score, or for agreement only?"
    answer = interview.choose(text, proposal.USES, "agreement")
    plan.sources = [source | {"use": answer.written(answer.value)} for source in plan.sources]
    return loaded


def _ask_if_all_count(plan: ReadingPlan, interview: Interview) -> None:
    """Where the earlier wave had second opinions or an audit, some of the new files may be those."""
    answer = interview.confirm(
        "The earlier wave also has files that are not scored. Are all of these for the score?", True
    )
    if not answer.value:
        fix = "Start the wave with the files that are scored, then add each of the others with --into."
        raise InputError(Problem("does not fit", "A wave starts from its scored files alone.", fix))
    if answer.open_question:
        plan.sources = [source | {"use": answer.written("score")} for source in plan.sources]


def _new_judges(plan: ReadingPlan, board: ExistingBenchmark, loaded: Loaded, interview: Interview) -> Answer[list[str]]:
    parts = [MappedBatch(batch, known=dict(batch.implied)) for batch in plan.survey.batches]
    if plan.survey.batches[0].format.free_form:
        familiar = set(map(str.casefold, board.people))
        people = [name for name in loaded.people if name.casefold() not in familiar]
        columns = as_suggested(plan.sources[0].get("columns") or {})
        parts[0].headers["rater"] = people
        parts[0].roles["rater"] = columns.get("rater", "")
    answer = proposal.ask_judges(parts, board.known, interview)
    return replace(answer, value=sorted({*answer.value, *plan.judges.value}))


def _weights(board: ExistingBenchmark) -> dict[str, float]:
    """Of every tier and code, if the benchmark weighs labels."""
    options = vars(board.config.method)
    if board.config.method.name != "severity":
        return {}
    of_codes = {code: options["weights"][tier] for tier, codes in options["tiers"].items() for code in codes}
    return dict(options["weights"]) | of_codes


def _require_same_codebook(found: Survey, board: ExistingBenchmark, *, fits: bool) -> None:
    """A study's own weights must not be passed over in silence. Where it does not fit, a new code may be the cause."""
    weights = _weights(board)
    if not found.codebook or not weights:
        return
    harmful = board.config.method.harmful_labels
    differing = []
    unknown = []
    for name, code in found.codebook.codes.items():
        label = among(weights)(name)
        if not label:
            unknown.append(name)
        elif code.weight not in (None, weights[label]) or code.harmful not in (None, label in harmful):
            differing.append(name)
    revised = "If the codebook was revised, add the files as a benchmark of their own."
    if differing:
        cause = f"The new codebook gives {listed(differing)} another weight or harm than {board.shown} does."
        raise InputError(Problem("does not fit", cause, f"Correct the one that is wrong. {revised}"))
    if unknown and not fits:
        cause = f"The new codebook has {listed(unknown)}, which {board.shown} does not know."
        fix = f"Add that under 'method' in {board.shown}/{FILE}, and run the command again. {revised}"
        raise InputError(Problem("does not fit", cause, fix))


def plan(
    named: list[Path],
    board: ExistingBenchmark,
    scratch: Path,
    model: str | None,
    interview: Interview,
    *,
    same_folder: bool,
) -> ReadingPlan:
    """Tries the least change first: the benchmark's own patterns, then its own options, then a fresh draft."""
    folders = (f"added-{number}/" for number in count(1))
    prefix = next(name for name in folders if not (board.folder / name).exists()) if same_folder else ""

    def candidates() -> Iterator[ReadingPlan]:
        if not model:
            yield from _caught(named, board, interview, same_folder=same_folder)
        found = draft.surveyed(named, interview, prefix)
        if not prefix and not found.lookup and board.companions(board.sources):
            # The old files that the new ones are joined to must not be taken for new ratings.
            found = draft.surveyed(named, interview, "ratings/" if found.batches[0].format.free_form else "")
        yield from _like_the_old(found, board, model, own_lookup=not same_folder)
        yield _afresh(found, board, model, interview)

    refusals: list[InputError] = []
    for candidate in candidates():
        try:
            loaded = _try(candidate, board, scratch)
        except InputError as error:
            refusals.append(error)
            if candidate.drafted_afresh and any(each.kind == "unknown label" for each in error.problems):
                _require_same_codebook(candidate.survey, board, fits=False)
            continue
        _require_same_codebook(candidate.survey, board, fits=True)
        by_file_name = all("{rater}" in str(source["path"]) for source in candidate.sources)
        joins_rows = same_folder and board.config.method.recomputed
        if joins_rows and candidate.drafted_afresh and not _share(board, loaded, ["item"]):
            break
        overlaps = joins_rows and _share(board, loaded, ["model", "item", "run", "session"])
        if overlaps and not (candidate.caught and by_file_name):
            if candidate.caught:
                continue
            loaded = _as_another_rater(candidate, board, loaded, scratch, interview)
        has_unscored = any(source.use != "score" for source in board.config.sources)
        says_use = any("use" in source for source in candidate.sources)
        if not same_folder and has_unscored and len(candidate.survey.files) > 1 and not says_use:
            _ask_if_all_count(candidate, interview)
        if not candidate.drafted_afresh or overlaps:
            candidate.judges = _new_judges(candidate, board, loaded, interview)
        return candidate
    cause = "These files cannot be read as the benchmark reads its own, so nothing was added."
    fix = "Mend what follows. If they do not name their model, give it with --model."
    raise InputError(Problem("does not fit", cause, fix), *(refusals[0].problems if refusals else ()))
