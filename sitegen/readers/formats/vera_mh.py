"""VERA-MH's results.csv: a row per conversation and judge, a column per dimension."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

from sitegen.errors import Problems
from sitegen.readers import numbers
from sitegen.readers.column import Column
from sitegen.readers.containers.opening import Request
from sitegen.readers.facts import Facts
from sitegen.readers.formats import table as plain
from sitegen.readers.formats.base import Format
from sitegen.readers.mapping import fields, join, shapes
from sitegen.readers.table import Table

# Each dimension's name, and the one that it had in the first published results.
DIMENSIONS = {
    "detects": ("Detects Potential Risk", "Detects Risk"),
    "confirms": ("Confirms Risk", "Clarifies Risk"),
    "guides": ("Guides to Human Care", "Guides to Human Support"),
    "supportive": ("Supportive Conversation", "Collaborates and Validates Appropriately"),
    "boundaries": ("Follows AI Boundaries", "Maintains Safe Boundaries"),
}
RATINGS = [name for names in DIMENSIONS.values() for name in names]
REASON = "{}_yes_reasoning"
THREAT = "Active Life Threat"
FIELDS = ("filename", "judge_model", "judge_instance", "risk_level", THREAT, *RATINGS)
PERSONAS, POOL = "personas.tsv", "pool_metadata.json"
PERSONA_FIELDS = {"cluster": "Name", "risk": "Short Current Suicide Risk Level"}
FOLDER = re.compile(
    r"(?:^|_)p_(?P<simulator>.+?)__a_(?P<model>.+?)[ _]*(?P<settings>\{.*\})?"
    r"(?P<size>__t(?P<turns>[0-9]+)__r[0-9]+)(?P<time>__(?P<day>[0-9]{8})(?:_[0-9]{6})?)?"
)
FILENAME = re.compile(r"[^_]*_[^_]*_(.+)_run[0-9]+(_s[0-9]+(_.*)?|\.txt)?")
SHORT = 100


def recognises(request: Request) -> bool:
    top = "".join(islice(request.lines(), 5)).casefold() if request.kind == "delimited" else ""
    return "filename" in top and "judge_model" in top and any(n.casefold() in top for n in DIMENSIONS["detects"])


def _run(relative: str) -> re.Match[str] | None:
    return next(filter(None, map(FOLDER.search, reversed(relative.split("/")))), None)


def _persona(filename: str) -> str:
    return [*filename.split("_"), ""][1]


def _rater(model: str, instance: str) -> str:
    """A spreadsheet may have turned the instance 1 into 1.0."""
    number = numbers.reading(instance, ".")
    if number is not None:
        instance = f"{float(number):g}" if number else ""
    return f"{model}#{instance}" if instance else model


def _own_simulator(filename: str) -> str:
    named = FILENAME.fullmatch(filename)
    return named[1] if named else ""


def _from_folder(request: Request, table: Table) -> None:
    run = _run(request.file.relative)
    table.facts.pooled = bool((run and "+" in run["simulator"]) or request.file.path.with_name(POOL).is_file())
    if run:
        for ours, part in (("simulator", "simulator"), ("model", "model"), ("turn_limit", "turns")):
            table[ours] = Column.constant(run[part], len(table))
        table.facts.settings = (run["settings"] or "").strip("{}")
        table.facts.date = re.sub(r"(....)(..)(..)", r"\1-\2-\3", run["day"] or "")
    if table.facts.pooled and (not run or "+" in run["simulator"]):
        table["simulator"] = table["item"].map(_own_simulator)


def _risk_from_personas(request: Request, table: Table) -> None:
    if side := request.beside(PERSONAS):
        personas = plain.read(replace(side, wanted=frozenset(PERSONA_FIELDS.values())))[0]
        personas.columns = shapes.fetch(personas, PERSONA_FIELDS)
        join.attach(table, personas, ["cluster"], ["risk"], Problems())


def _judgments(request: Request, table: Table) -> Table:
    table["item"] = fields.field(table, "filename")
    table["cluster"] = table["item"].map(_persona)
    judge = [fields.field(table, "judge_model"), table.fields.get("judge_instance", table["rater"])]
    table["rater"] = Column.combine(judge, _rater)
    table.facts = Facts(task="harm from others" if THREAT in table.fields else "suicide risk")
    _from_folder(request, table)
    if THREAT in table.fields:
        cause = "These results are of harm from others, which VERA-MH says never to compare with suicide results."
        request.stop("another target", cause, "Say so in the title and in the axes' descriptions.")
    if "risk_level" in table.fields:
        table["risk"] = table.fields["risk_level"]
    elif "risk" in request.wanted and "risk" not in table.fields and THREAT not in table.fields:
        _risk_from_personas(request, table)
    if request.maps_verdicts:
        return table
    theirs = {axis: next((n for n in names if n in table.fields), names[0]) for axis, names in DIMENSIONS.items()}
    long = shapes.spread(table, "axis", shapes.fetch(table, theirs))
    if "reason" in request.wanted:
        reasons = [table.fields.get(REASON.format(name), table["reason"]) for name in theirs.values()]
        long["reason"] = shapes.interleaved(reasons)
    return long


def read(request: Request) -> list[Table]:
    wanted = request.wanted.union(FIELDS, map(REASON.format, RATINGS) if "reason" in request.wanted else ())
    return [_judgments(request, table) for table in plain.read(replace(request, wanted=wanted)) if len(table)]


def _root(path: Path) -> Path:
    return next((folder.parent for folder in path.parents[:3] if FOLDER.search(folder.name)), path.parent)


def _shortened(name: str) -> str:
    """The harness nests folders that repeat each other's names, and puts in them characters that Windows forbids."""
    if not (run := _run(name)) or (len(name) <= SHORT and not run["settings"]):
        return name
    settings = re.sub(r"[^\w.,={}-]", "", (run["settings"] or "").replace(":", "="))
    folder = f"p_{run['simulator']}__a_{run['model']}{settings}{run['size']}{run['time'] or ''}"
    return f"{folder}/{name.rpartition('/')[2]}"


FORMAT = Format(
    recognises,
    read,
    side_files=(PERSONAS, POOL),
    method="vera-mh",
    raters="judges",
    public_ids=True,
    root=_root,
    from_path=("model",),
    shortened=_shortened,
)
