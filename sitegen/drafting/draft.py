"""`sitegen add`, and the benchmark that scoring a lone file implies."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import Any

from sitegen.config import benchmark as config
from sitegen.config.benchmark import Benchmark
from sitegen.config.models import Models
from sitegen.config.yamlfile import Document
from sitegen.drafting import columns, gather, method, proposal, registry, staging, writing
from sitegen.drafting.proposal import Proposal
from sitegen.errors import InputError, Problem, Problems, printable
from sitegen.readers import formats
from sitegen.readers.column import Column
from sitegen.readers.formats.base import Format
from sitegen.readers.load import load
from sitegen.readers.table import Table

# File names that say nothing about the benchmark.
GENERIC = ("results", "result", "ratings", "judgments", "verdicts", "grades", "data", "export", "output", "logs")


def suggest_id(paths: list[Path]) -> str:
    """A folder name: the first file's own, or else that of its folder, without dates and run ids."""
    path = paths[0].resolve()
    for name in (*([path.name.partition(".")[0]] if len(paths) == 1 else []), *(up.name for up in path.parents[:2])):
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        words = re.findall(
            r"[a-z0-9]+", re.sub(r"\d{4}-\d\d-\d\dt[-+\d]+|\d{8}_\d{6}|_[a-z0-9]{22}$|allresults", "", plain)
        )
        if (slug := "-".join(words)[:60].strip("-")) and slug not in GENERIC:
            return slug
    return "benchmark"


def _verdict_on(folder: Path, shown: str, known: Models) -> str:
    try:
        frame = load(folder, shown, config.load(folder, shown), known, Problems()).frame
    except InputError as error:
        first = next(problem for problem in error.problems if not problem.warning)
        return f"The draft needs your edits before it can be scored. {first.cause} 'sitegen check' lists the rest."
    models = sorted(map(known.name, frame["model"].unique()))
    return f"The draft reads {len(frame):,} rows, of {', '.join(models[:8])}{' and more' if models[8:] else ''}."


def _summary(new: Proposal) -> list[str]:
    notes = [new.guess.doubt or f"Proposed the method '{new.guess.name}'."]
    notes += [f"Proposed breakdowns by {', '.join(new.slices)}."] if new.slices else []
    notes += [f"Took these for model judges, to be named: {', '.join(new.judges)}."] if new.judges else []
    if any(part.has_people for part in new.parts):
        notes.append("Took the raters for people: they get pseudonyms, made with 'rater_key'.")
    if any(run.get("system_prompt", "none") != "none" for run in new.runs.values()):
        notes.append("Copied the system prompt into the draft. It will be published unless you remove it.")
    return [*notes, f"Could not tell the title, version{'' if new.date else ', date'} or sponsors."]


def add(paths: list[Path], to: Path) -> list[str]:
    """Copy result files into the new folder `to` and draft its benchmark.yml. Says what it assumed or left open."""
    notes: list[str] = []
    with staging.aside(to) as staged:
        staging.require_new(to)
        new = proposal.of(gather.gather(paths, notes), notes)
        known, entries = registry.drafted(to, new.models, new.helpers, notes)
        title = re.sub(r"[-_\s]+", " ", to.name).strip().capitalize() or "Benchmark"
        licences = gather.licences(paths)
        notes += [f"Copied {name}, which will be published with the rows." for name in licences]
        staging.fill(staged, licences | gather.copies(new.files), writing.text(title, new, known))
        notes += [*_summary(new), _verdict_on(staged, to.name, known)]
        staging.publish(staged, to, entries)
    return list(map(printable, notes))


def _method_of(table: Table, format: Format, given: str | None, name: str) -> Any:
    known = table.fields | table.columns
    seen = {ours: columns.filled(column) for ours, column in known.items()}
    seen["verdict"] = [table.shorthand.get(value.casefold(), value) for value in seen.get("verdict", [])]
    seen |= {"figures": []} if "item" not in known and known.keys() & {"score", "value"} else {}
    guess = method.guess([format], seen, table.facts.better)
    if given == "scale":
        return method.scale(seen).method
    if given == "severity" and guess.method in ("mindeval2", "clinician-severity"):
        return guess.method
    if given and given != "severity":
        return given
    if given or guess.doubt:
        cause = "The method cannot be told from this file alone." if not given else "'severity' needs weights."
        fix = "Name a method or preset with --method, or run 'sitegen add' on the file and complete its draft."
        raise InputError(Problem("unknown method", cause, fix, name))
    return guess.method


def for_file(path: Path, method: str | None) -> Benchmark:
    """The benchmark of one file that needs no mapping, with the file's folder as its own."""
    file = gather.one(path)
    wanted = frozenset(("item", "verdict", "axis", "points", "baseline", "risk", "model", "score", "value"))
    format = file.format
    _, (table, *_) = formats.read(replace(gather.request(file.path, file.root), wanted=wanted))
    source: dict[str, Any] = {"path": path.name, "columns": table.proposed}
    # What the folders above the file say is out of a source's reach, so it is carried over as constants.
    implied = {"model": Column.constant(path.stem, 1)} | table.columns
    source["set"] = {
        name: implied[name][0] for name in format.from_path if name in implied and name not in table.fields
    }
    has_risk = "risk" in table.fields or ("risk" in table.columns and file.root == file.path.parent)
    levels = columns.filled((table.fields | table.columns)["risk"]) if has_risk else []
    values = {
        "schema": 1,
        "title": path.name,
        "version": "1",
        "method": _method_of(table, format, method and method.strip().casefold(), path.name),
        "sources": [source],
        "slices": {"risk": columns.ordered(levels)} if levels else {},
    }
    try:
        return Document("", path.name).validate(Benchmark, values)
    except InputError as error:
        raise InputError(*(replace(problem, row=None) for problem in error.problems)) from None
