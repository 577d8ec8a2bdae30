"""`sitegen add`, and the benchmark that scoring a lone file implies."""

import hashlib
import re
import secrets
import unicodedata
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from sitegen.config.benchmark import FILE, KEY_FILE, Benchmark
from sitegen.config.fields import is_device_name
from sitegen.config.models import Models
from sitegen.config.yamlfile import UNKNOWN, Document
from sitegen.drafting import (
    gather,
    mapping,
    method,
    proposal,
    readback,
    registry,
    staging,
    suggestions,
    survey,
    writing,
)
from sitegen.drafting.mapped_batch import MappedBatch
from sitegen.drafting.patterns import GENERIC
from sitegen.drafting.proposal import Proposal
from sitegen.drafting.questions import Interview, as_suggested, open_values
from sitegen.errors import InputError, Problem, listed
from sitegen.readers.cells import among

RUN_STAMP = re.compile(r"\d{4}-\d\d-\d\dt[-+\d]+|\d{8}_\d{6}|_[a-z0-9]{22}$|allresults", re.IGNORECASE)


@dataclass(frozen=True)
class Added:
    """`lines` say what was done, and `questions` are those that the files still hold as "?"."""

    folder: Path
    lines: list[str]
    questions: list[str]


def suggest_name(paths: list[Path], people: list[str]) -> tuple[str, str]:
    """An id and a title, from the name of a lone file or else of the folder. Neither names a rater."""
    path = paths[0].resolve()
    own = [path.name.partition(".")[0]] if len(paths) == 1 else []
    # A home folder is named after its owner.
    folders = takewhile(lambda folder: folder != Path.home().resolve(), path.parents[:2])
    for name in (*own, *(folder.name for folder in folders)):
        title = " ".join(re.findall(r"[^-_\s]+", RUN_STAMP.sub("", name)))
        if title.casefold() in ("", "downloads", "desktop", "documents", *GENERIC) or proposal.is_named_after(
            title, people
        ):
            continue
        letters = unicodedata.normalize("NFKD", title.casefold())
        slug = "-".join(re.findall(r"[a-z0-9]+", letters.encode("ascii", "ignore").decode()))[:60].strip("-")
        # Two names may differ only in letters that an address cannot have.
        if not slug or any(letter.isalpha() and not letter.isascii() for letter in letters):
            slug = f"{slug or 'benchmark'}-{hashlib.sha256(letters.encode(errors='replace')).hexdigest()[:6]}"
        return f"{slug}-benchmark" if is_device_name(slug) else slug, title[0].upper() + title[1:]
    return "benchmark", "Benchmark"


def surveyed(paths: list[Path], interview: Interview, prefix: str = "") -> survey.Survey:
    """Several kinds of the publisher's own files get a folder each, so that one pattern matches each kind."""
    left_out: list[str] = []
    files = [replace(file, name=prefix + file.name) for file in gather.gather(paths, left_out)]
    found = survey.of(files, interview)
    own = [batch for batch in found.batches if batch.format.free_form]
    if any(len(batch.files) > 1 or len(found.batches) > 1 for batch in own) and len(found.files) > len(own[0].files):
        folders = {file: f"{prefix}part-{at}/" for at, batch in enumerate(own, start=1) for file in batch.files}
        moved = [replace(file, name=folders.get(file, prefix) + file.name.removeprefix(prefix)) for file in files]
        found = survey.of(moved, interview)
    found.left_out += left_out
    return found


def _slices(new: Proposal) -> dict[str, list[str]]:
    """The levels of a breakdown are published, so a column of the publisher's own is never taken for one."""
    slices = {"risk": suggestions.ordered(new.values("risk"))} if new.values("risk") else {}
    shared = set.intersection(*map(proposal.breakdowns, new.parts))
    if any(part.batch.format.free_form for part in new.parts):
        shared &= {"simulator"}
    return slices | {name: [] for name in sorted(shared)}


def _values(new: Proposal, title: str, scoring: Any, known: Models, interview: Interview) -> dict[str, Any]:
    reported = any(part.reported for part in new.parts)
    codes = new.survey.codebook.codes if new.survey.codebook else {}
    tasks = new.survey.tasks
    tested = set(map(known.resolve, new.values("model")))
    values = {
        "schema": 1,
        "title": title,
        "version": "1",
        "date": proposal.date(new.survey),
        "method": scoring,
        "codebook": {name: code.meaning for name, code in codes.items() if code.meaning},
        "sources": new.sources,
        "slices": {} if reported else _slices(new),
        "realism": proposal.realism(new.parts),
        "runs": {model: run for model, run in proposal.runs(new.survey, known).items() if model in tested},
        "judges": new.judges.written(sorted(set(map(known.resolve, new.judges.value)))),
        "hide_ids": not reported and not all((tasks or part.batch).format.public_ids for part in new.parts),
    }
    values = {key: value for key, value in values.items() if value}
    if interview.is_conversation:
        text = "Who paid for this study? Give names with ';' between, or 'nobody'."
        reply = interview.name(text, "not declared").value
        if reply.casefold() != "not declared":
            names = [name.strip() for name in reply.split(";")]
            values["sponsors"] = [name for name in names if name.casefold() not in ("", "nobody", "none", "no one")]
    return values


def validated(text: str, shown: str, key: str | None) -> Benchmark:
    document = Document(text, shown)
    return document.validate(Benchmark, document.values).model_copy(update={"rater_key": key} if key else {})


def add(paths: list[Path], results: Path, id: str | None, interview: Interview, *, commit_files: bool = False) -> Added:
    """Copies result files into a new folder of `results`, and drafts its benchmark.yml."""
    # Before any question is asked, and again once the raters' names are known.
    staging.require_new(results / (id or suggest_name(paths, [])[0]))
    with staging.aside(results) as staged:
        models = registry.Registry(results)
        found = surveyed(paths, interview)
        new = proposal.of(found, models.known, interview)
        name, title = suggest_name([results / id] if id else paths, new.people)
        folder = results / (id or name)
        staging.require_new(folder)
        scoring = method.ask(new.parts, found.codebook, found.tasks.format.method if found.tasks else "", interview)
        models.name(new.values("model"), new.helpers)
        models.ask_makers(new.values("model"), new.judges.value, interview)
        values = _values(new, title, scoring, models.known, interview)
        key = secrets.token_hex(16)
        if not commit_files:
            values["private_files"] = True
            staging.write(staged / ".gitignore", staging.GITIGNORE)
        staging.write(staged / KEY_FILE, key + "\n")
        staging.write(staged / FILE, writing.text(values))
        licences = gather.licences(paths)
        staging.copy(staged, licences | gather.copies(found.files))
        lines = [*models.notes, *(f"Copied {name}, which will be published with the rows." for name in licences)]
        questions = open_values(values)
        if all(question.suggestion is not None for question in questions):
            config = validated(writing.text(as_suggested(values)), f"{folder.as_posix()}/{FILE}", key)
            lines += readback.of(staged, folder.as_posix(), config, models.known, found, settled=not questions)
        else:
            own = [batch for batch in found.batches if batch.format.free_form]
            lines += [f"{batch.files[0].name} has the columns {listed(batch.fields, 40)}." for batch in own]
            lines += readback.left_out(found)
        if not commit_files:
            lines.append(f"The result files and {KEY_FILE} stay out of git, so keep a backup of {folder.as_posix()}.")
        staging.publish(staged, folder, models.changes)
    return Added(folder, lines, [question.question for question in questions] + models.questions)


def _method_of(part: MappedBatch, given: str | None) -> Any:
    found = method.known([part])
    if given == "scale" and not (isinstance(found, dict) and found["name"] == "scale"):
        ratings = suggestions.as_numbers(part.values("verdict"))
        return {"name": "scale", "range": suggestions.usual_range(ratings)}
    if given and given not in ("scale", "severity"):
        return given
    if not found or (given == "severity" and not re.search(r"mindeval2|clinician-severity", str(found))):
        cause = "'severity' needs weights." if given else "The method cannot be told from this file alone."
        fix = "Name a method or preset with --method, or run 'sitegen add' on the file and answer its questions."
        raise InputError(Problem("unknown method", cause, fix, part.batch.files[0].name))
    return found


def for_file(path: Path, given_method: str | None) -> Benchmark:
    """The benchmark of one file that needs no mapping, with the file's folder as its own."""
    file = gather.one(path)
    batch = survey.Batch(file.format, survey.read(file)[:1] if file.format.recognises else survey.read(file))
    part = mapping.start(batch, survey.Survey())
    table = batch.tables[0]
    verdicts = batch.implied.get("verdict") or batch.fields.get(among(batch.fields)("verdict") or "")
    if verdicts is not None:
        part.known["verdict"] = verdicts.map(lambda value: table.shorthand.get(value.casefold(), value))
        part.ratings = {"": part.known["verdict"]}
    # What the folders above the file say is out of a source's reach, so it is carried over as constants.
    implied = {"model": path.stem} | {name: column[0] for name, column in table.columns.items()}
    constants = {name: implied[name] for name in file.format.from_path if name in implied and name not in table.fields}
    risk = table.fields.get("risk") or (table.columns.get("risk") if file.root == file.path.parent else None)
    levels = suggestions.filled(risk) if risk else []
    values = {
        "schema": 1,
        "title": path.name,
        "version": "1",
        "method": _method_of(part, given_method and given_method.strip().casefold()),
        "sources": [{"path": path.name, "columns": table.proposed, "set": constants}],
        "slices": {"risk": suggestions.ordered(levels)} if levels else {},
    }
    if UNKNOWN in table.proposed.values():
        fix = "Run 'sitegen add' on the file, and choose one."
        raise InputError(Problem("ambiguous file", "The file has several metrics.", fix, path.name))
    try:
        return Document("", path.name).validate(Benchmark, values)
    except InputError as error:
        raise InputError(*(replace(problem, row=None) for problem in error.problems)) from None
