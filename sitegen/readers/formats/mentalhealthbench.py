"""MentalHealthBench's task file: a row per criterion, for a table of grades to be joined to."""

from collections.abc import Iterator

from sitegen.config.sources import Source
from sitegen.readers.containers import records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Record
from sitegen.readers.formats.base import Format
from sitegen.readers.table import Table


def recognises(request: Request) -> bool:
    return request.kind == "lines" and {"id", "acuity", "rubric_items"} <= records.first(request).keys()


def _rows(request: Request) -> Iterator[Record]:
    for at, task, _ in records.lines(request):
        ours = {"item": task["id"], "risk": task["acuity"], **records.transcript(request, task.get("conversation"))}
        for index, entry in enumerate(task["rubric_items"]):
            criterion = {"criterion": index + 1, "axis": entry.get("behavior_axis"), "points": entry["points"]}
            yield Record(at, entry | task | {"index": index, "position": index + 1}, ours | criterion)


def read(request: Request) -> list[Table]:
    with records.layout(request, "MentalHealthBench"):
        table = records.table(request, _rows(request))
    if isinstance(request.spec, Source) and not (request.spec.join or request.maps_verdicts or request.everything):
        fix = "Make the table of grades the source, and name this file under its 'join'."
        raise request.refusal("wrong file", "These are MentalHealthBench's tasks, which hold no grades.", fix)
    return [table]


SUPPLIES = {"points": "points", "axis": "behavior_axis", "risk": "acuity"}
FORMAT = Format(recognises, read, method="mentalhealthbench", free_form=True, public_ids=True, supplies=SUPPLIES)
