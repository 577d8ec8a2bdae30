"""Label Studio's exports, as JSON, JSON-MIN or CSV."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from sitegen.readers.cells import parsed, text_of
from sitegen.readers.containers import records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Json, Record
from sitegen.readers.formats import table as plain
from sitegen.readers.formats.base import Format
from sitegen.readers.table import Table

ANSWERS = ("choices", "rating", "number", "labels", "paragraphlabels", "taxonomy")
FLAT = ("annotation_id", "annotator", "lead_time")
REJECTED = "rejected"
MOST_TURNS = 1000
# What a task's data may call the conversation. A task's own id differs from model to model.
ITEM_NAMES = ("conversation_id", "item_id", "scenario_id", "prompt_id", "case_id", "question_id")
# The answers of one annotation: by turn, then by the name of the question.
Answers = dict[int | None, dict[str, list[str]]]


def recognises(request: Request) -> bool:
    if request.kind == "delimited":
        top = "".join(islice(request.lines(), 1))
        return all(name in top for name in FLAT)
    return request.kind == "document" and (
        {"data", "annotations"} <= records.first(request).keys() or _is_flat(request)
    )


def _is_flat(request: Request) -> bool:
    """CSV and JSON-MIN have a record per annotation, and a bare one for a task that has none."""
    if request.kind != "document":
        return True
    listed = request.document if isinstance(request.document, list) else []
    return any(isinstance(record, dict) and all(name in record for name in FLAT) for record in listed)


def _given(value: Json) -> list[str]:
    answer: Any = next((value[kind] for kind in ANSWERS if kind in value), [])
    entries = answer if isinstance(answer, list) else [answer]
    # Each answer to a taxonomy is a path, which ends in the label.
    return [text_of(entry[-1] if isinstance(entry, list) and entry else entry) for entry in entries]


def _warn_untouched(request: Request, tasks: int) -> None:
    if tasks:
        cause = f"{tasks:,} tasks have no annotation, or only cancelled ones, and are left out."
        request.warn("tasks not annotated", cause, "Have them annotated, unless they were meant for other raters.")


def _joined(answers: list[str]) -> str:
    return json.dumps(answers) if len(answers) > 1 else "".join(answers)


def _turns(value: Json) -> list[int | None]:
    """In a region of a dialogue `start` counts paragraphs. In a highlight on HTML it is a path."""
    if not ("paragraphlabels" in value or "startOffset" in value) or not str(value["start"]).isdigit():
        return [None]
    first = int(value["start"]) + 1
    last = int(value.get("end") or value["start"]) + 1
    return list(range(first, last + 1)[:MOST_TURNS])


def _answers(annotation: Json) -> Answers:
    """An annotation that a reviewer rejected rates nothing."""
    answers: Answers = defaultdict(lambda: defaultdict(list))
    if annotation.get("last_action") == REJECTED:
        return answers
    for result in annotation.get("result") or []:
        value = result.get("value") or {}
        if _given(value):
            for turn in _turns(value):
                answers[turn][result["from_name"]] += _given(value)
    return answers


def _annotations(request: Request) -> Iterator[tuple[Record, Answers]]:
    untouched = 0
    for index, task in enumerate(request.document):
        kept = [(at, each) for at, each in enumerate(task.get("annotations") or []) if not each.get("was_cancelled")]
        untouched += not kept
        for at, annotation in kept:
            rater = annotation.get("completed_by")
            notes = (
                result["value"]["text"] for result in annotation.get("result") or [] if result.get("type") == "textarea"
            )
            ours = {
                "rater": rater.get("email") or rater["id"] if isinstance(rater, dict) else rater,
                "reason": "\n".join(line for note in notes for line in ([note] if isinstance(note, str) else note)),
            }
            ours |= {} if "item" in task["data"] else {"item": task["id"]}
            theirs = {"id": task["id"], "meta": task.get("meta")} | task["data"] | {"data": task["data"]}
            yield Record((index, "annotations", at), theirs, ours), _answers(annotation)
    _warn_untouched(request, untouched)


def _rows(request: Request) -> Iterator[Record]:
    annotations = list(_annotations(request))
    questions = dict.fromkeys(name for _, answers in annotations for given in answers.values() for name in given)
    of_wholes = dict.fromkeys(name for _, answers in annotations for name in answers.get(None, {}))
    named = len(questions) > 1
    for (at, theirs, ours), answers in annotations:
        whole = {name: _joined(answers.get(None, {}).get(name, [])) for name in of_wholes}
        turns = {turn: {name: _joined(each) for name, each in given.items()} for turn, given in answers.items() if turn}
        if request.maps_verdicts:
            if any(request.wanted & given.keys() for given in turns.values()):
                yield from (Record(at, theirs | whole | given, ours | {"turn": turn}) for turn, given in turns.items())
            else:
                yield Record(at, theirs | whole, ours)
            continue
        if not (whole or turns):
            yield Record(at, theirs, ours | {"verdict": ""})
        for turn, given in [(None, whole), *turns.items()]:
            for name, verdict in given.items():
                place: Json = {"turn": turn} if turn else {}
                if named:
                    place["axis"] = name
                yield Record(at, theirs | whole, ours | place | {"verdict": verdict})


def _unwrapped(cell: str) -> str:
    value = parsed(cell)
    entries = value if isinstance(value, list) else [value]
    answers = [answer for entry in entries if isinstance(entry, dict) for answer in _given(entry)]
    return _joined(answers) if answers else cell


def _from_flat(request: Request) -> Table:
    table = plain.read(replace(request, wanted=request.wanted | {"id", "last_action", *FLAT}))[0]
    annotated = ~(table.fields["annotator"].blank() & table.fields["annotation_id"].blank())
    _warn_untouched(request, int((~annotated).sum()))
    table = table.take(annotated)
    if "last_action" in table.fields:
        table = table.take(~table.fields["last_action"].test(REJECTED.__eq__))
    if any('"paragraphlabels"' in value for column in table.fields.values() for value in column.values):
        cause = "The file has labels on single turns, which are read from Label Studio's full JSON only."
        raise request.refusal("wrong file", cause, "Export the project as JSON.")
    table.fields = {name: column.map(_unwrapped) for name, column in table.fields.items()}
    table["item"] = table.fields.get("item") or table.fields["id"]
    table["rater"] = table.fields["annotator"]
    return table


def read(request: Request) -> list[Table]:
    with records.layout(request, "Label Studio"):
        table = _from_flat(request) if _is_flat(request) else records.table(request, _rows(request))
    names = [name for name in ITEM_NAMES if name in table.header]
    if names and "item" not in table.header:
        table.proposed = {"item": names[0]}
    return [table]


FORMAT = Format(recognises, read, free_form=True, raters="people")
