"""Drafts the sources of one batch of files."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sitegen.config.yamlfile import UNKNOWN
from sitegen.drafting import columns, ratings, registry
from sitegen.drafting.batches import Batch
from sitegen.drafting.columns import Fields, filled, words
from sitegen.drafting.method import Seen
from sitegen.drafting.ratings import RatedFields
from sitegen.readers import paths
from sitegen.readers.cells import among, fold
from sitegen.readers.column import groups
from sitegen.readers.judgments import KEY
from sitegen.readers.table import ROW

# Words in a path that say what its varying part is.
PEOPLE = frozenset(("rater", "raters", "annotator", "annotators", "clinician", "clinicians", "reviewer", "coder", "dr"))
JUDGES = frozenset(("judge", "judges", "grader"))
RUNS = frozenset(("run", "seed", "trial", "repeat", "epoch"))
# What programs write. A person's ratings come as a spreadsheet.
WRITTEN = re.compile(r"\.(jsonl?|ndjson|parquet|eval)(\.gz)?$", re.IGNORECASE)


@dataclass
class Mapped:
    """One batch, mapped. `roles` has the field behind each of our columns, and `known` their values."""

    batch: Batch
    roles: dict[str, str]
    known: Fields = field(default_factory=dict)
    found: RatedFields = field(default_factory=RatedFields)
    options: dict[str, Any] = field(default_factory=dict)
    seen: Seen = field(default_factory=dict)
    # Each pattern, with what it has to be told.
    patterns: dict[str, dict[str, str]] = field(default_factory=dict)
    models: list[str] = field(default_factory=list)
    judges: list[str] = field(default_factory=list)
    has_people: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def sources(self) -> list[dict[str, Any]]:
        mapped = {ours: theirs for ours, theirs in self.roles.items() if fold(theirs) != fold(ours)}
        shared = ({"columns": mapped} if mapped else {}) | self.options
        return [{"path": path} | shared | ({"set": told} if told else {}) for path, told in self.patterns.items()]


def _patterns(names: list[str], everything: list[str], capture: str | None) -> list[str]:
    """One glob for the files, if one matches them and no others. It may capture the one part that varies."""
    split = [name.split("/") for name in names]
    if len(names) == 1 or len(set(map(len, split))) > 1:
        return names
    segments: list[str] = []
    for parts in map(set, zip(*split, strict=True)):
        suffixes = {Path(part).suffix for part in parts} if len(segments) == len(split[0]) - 1 else {""}
        segments.append(parts.pop() if len(parts) == 1 else "*" + (suffixes.pop() if len(suffixes) == 1 else ""))
    pattern = "/".join(segments)
    if capture and pattern.count("*") == 1:
        pattern = pattern.replace("*", f"{{{capture}}}", 1)
    matched = [name for name in everything if paths.match_path(pattern.split("/"), name) is not None]
    return [pattern] if sorted(matched) == sorted(names) else names


def _in_one_order(batch: Batch) -> bool:
    """Files of one length list the same items if some text of theirs agrees row by row."""
    texts = (
        c
        for c in batch.fields.values()
        if len(c.values) > len(batch.tables[0]) / 2 and not columns.is_numeric(c.values)
    )
    alike = len(batch.tables) > 1 and len(set(map(len, batch.tables))) == 1
    return alike and any(columns.per_item(column, batch.position) for column in texts)


def _shape(part: Mapped) -> None:
    batch, roles, name = part.batch, part.roles, part.batch.names[0]
    if "item" not in part.known and _in_one_order(batch):
        roles["item"], part.known["item"] = ROW, batch.position
    if "verdict" not in part.known:
        free = {
            theirs: column
            for theirs, column in batch.fields.items()
            if theirs not in roles.values() and not columns.is_realism(theirs)
        }
        part.found = found = ratings.find(
            free, part.known.get("item"), has_axis="axis" in roles, rubric="points" in roles
        )
        part.seen |= {"verdict": found.values} | ({"axis": list(found.axes)} if found.axes else {})
        roles |= {"verdict": found.verdict} if found.verdict else {}
        if found.columns:
            kind = "raters" if "model" in part.known else "models"
            part.options[kind], part.has_people = found.columns, kind == "raters"
            part.models += found.columns if kind == "models" else []
            part.notes.append(f"Assumed that these columns of {name} are {kind}: {', '.join(found.columns.values())}.")
        if found.axes:
            part.options["axes"] = found.axes
            part.notes.append(f"Assumed that these are the axes of {name}: {', '.join(found.axes.values())}.")
    if "item" not in part.known:
        roles["item"] = ROW if part.models and len(batch.tables) == 1 else UNKNOWN
    if batch.sheets:
        part.options["sheet"] = "*" if "rater" in roles else "{rater}"
        part.has_people |= "rater" not in roles
        part.notes.append(f"Assumed that every sheet of {name} is read{'' if 'rater' in roles else ', one per rater'}.")


def _overlap(part: Mapped) -> bool:
    """Whether two files judge the same thing, with nothing in them to tell the two apart."""
    keys = [part.known[name] for name in KEY if name in part.known]
    return "item" in part.known and len(groups([*keys, part.batch.origin])[1]) > len(groups(keys)[1])


def _own_copies(part: Mapped) -> bool:
    """Raters who each ran their own copy of a tool are all its user 1, and number their tasks as they please."""
    batch = part.batch
    if batch.format.raters != "people" or len(batch.files) < 2 or len(part.known["rater"].values) > 1:
        return False
    data = {name: column for name, column in batch.fields.items() if name != "id" and not name.startswith("annotation")}
    if "item" not in data:
        part.roles["item"] = columns.roles(data, {}, batch.origin).get("item", UNKNOWN)
    return True


def _what_paths_name(part: Mapped) -> tuple[str | None, list[str]]:
    """The column that the files' paths give, if there is evidence for it, and the columns that are left open."""
    batch, has_model = part.batch, "model" in part.known or bool(part.models)
    hints = set.intersection(*(set(words(name)) for name in batch.names))
    if _own_copies(part) or (hints & PEOPLE and "rater" not in part.known and not batch.sheets):
        return "rater", [] if has_model else ["model"]
    if not has_model:
        by_others = "rater" in part.known or batch.sheets or hints & {"model", "models"}
        written = all(map(WRITTEN.search, batch.names)) and batch.format.raters != "people" and not hints & JUDGES
        familiar = any(map(registry.is_familiar, batch.names)) and not hints & JUDGES
        return ("model", []) if by_others or written or familiar else (None, ["model"])
    if not batch.format.free_form or batch.sheets or not _overlap(part):
        return None, []
    return ("run", []) if hints & RUNS else ("rater", []) if hints & JUDGES else (None, ["rater"])


def _paths(part: Mapped, everything: list[str]) -> None:
    (capture, left_open), names = _what_paths_name(part), part.batch.names
    for pattern in names if left_open and not capture else _patterns(names, everything, capture):
        captured = bool(capture) and f"{{{capture}}}" in pattern
        lacking = [capture] if capture and not captured and (capture == "model" or names[1:]) else []
        part.patterns[pattern] = dict.fromkeys([*left_open, *lacking], UNKNOWN)
        part.notes += [
            f"Could not tell the {c} of {pattern}: replace the '?' under 'set'." for c in part.patterns[pattern]
        ]
        if capture and captured:
            part.notes.append(f"Assumed that the path gives the {capture}: {pattern}.")
            given = [(paths.match_path(pattern.split("/"), name) or {})[capture] for name in names]
            judged = capture == "rater" and all(JUDGES.intersection(words(name)) for name in names)
            part.models += given if capture == "model" else []
            part.judges += given if judged else []
            part.has_people |= capture == "rater" and not judged
    part.has_people |= "rater" in left_open


def _raters(part: Mapped) -> None:
    if "rater" in part.known:
        if part.batch.format.raters == "judges" or JUDGES.intersection(words(part.roles.get("rater", ""))):
            part.judges += [name.partition("#")[0] for name in filled(part.known["rater"])]
        else:
            part.has_people = True
    part.judges += [name for table in part.batch.tables for name in table.facts.judges]


def _join(part: Mapped, tasks: Batch) -> None:
    first = int("criterion" not in part.known or "0" not in part.known["criterion"].values)
    by = {"item": "id", "criterion": "position" if first else "index"}
    part.options["join"] = {"path": tasks.names[0], "by": by, "columns": dict(tasks.format.supplies)}
    part.seen["risk"] = filled(tasks.tables[0]["risk"])
    part.notes.append(f"Assumed that criteria are numbered within each task, from {first}.")


def _say_roles(part: Mapped) -> None:
    name, mapped = part.batch.names[0], part.sources[0].get("columns", {})
    told = {ours: "the row's number" if theirs == ROW else theirs for ours, theirs in mapped.items()}
    if guessed := [f"{theirs} is the {ours}" for ours, theirs in told.items() if theirs != UNKNOWN]:
        part.notes.append(f"Assumed that in {name}, {', '.join(guessed)}.")
    could_be = {"verdict": ", ".join(part.found.candidates[:12]), "item": f"{ROW}, the row's number"}
    for ours in (ours for ours, theirs in mapped.items() if theirs == UNKNOWN):
        hint = f" It could be: {could_be[ours]}." if could_be.get(ours) else ""
        part.notes.append(f"Could not tell which column of {name} is the {ours}.{hint}")


def mapped(batch: Batch, everything: list[str], tasks: Batch | None) -> Mapped:
    """`everything` names all the files of the folder, which a pattern must not catch by accident."""
    fields, implied, first = batch.fields, batch.implied, batch.tables[0]
    roles, spelt = columns.roles(fields, implied, batch.origin), among(fields)
    figures = "model" in roles and "item" not in roles | implied and (spelt("score") or spelt("value"))
    if not batch.format.free_form:
        roles = {ours: theirs for ours, theirs in roles.items() if ours in ("risk", "model")} | first.proposed
    elif figures:
        roles = {"model": roles["model"]}
    part = Mapped(batch, roles, implied | {ours: fields[theirs] for ours, theirs in roles.items() if theirs in fields})
    if not batch.format.free_form:
        part.found.candidates = [name for name in first.header if "," in name]
    elif figures:
        part.seen["figures"] = []
    else:
        _shape(part)
    for ours in part.known.keys() & {"verdict", "axis", "points", "baseline", "risk"}:
        shorthand = first.shorthand if ours == "verdict" else {}
        part.seen[ours] = [shorthand.get(value.casefold(), value) for value in filled(part.known[ours])]
    part.models += filled(part.known["model"]) if "model" in part.known else []
    _raters(part)
    if tasks and not batch.format.recognises:
        _join(part, tasks)
    _paths(part, everything)
    _say_roles(part)
    return part
