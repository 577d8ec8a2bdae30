"""Joins one batch of ratings to the table of scenarios or of tasks that came with it."""

from sitegen.drafting import suggestions
from sitegen.drafting.mapped_batch import MEANINGS, MappedBatch, choices_of
from sitegen.drafting.mapping import ask_role
from sitegen.drafting.questions import NONE, Answer, Interview
from sitegen.drafting.suggestions import filled
from sitegen.drafting.survey import Batch, Survey
from sitegen.readers.cells import among, fold


def join_lookup(part: MappedBatch, survey: Survey, path: str, interview: Interview) -> None:
    """Brings in the risk level and the persona from the table of scenarios, which is at `path`."""
    assert survey.lookup
    matched = among(part.batch.fields)(survey.lookup.matched)
    sheet = survey.lookup.sheets[0]
    if matched and matched in part.free and not part.has("cluster"):
        ask_role(part, "cluster", matched, interview)
    by = next((ours for ours in ("item", "cluster") if matched and part.roles.get(ours) == matched), None)
    fields = {name: column for name, column in sheet.fields.items() if name != survey.lookup.key}
    keys = sheet.fields[survey.lookup.key]
    brought = {}
    for ours, theirs in (
        ("risk", suggestions.risk(fields, keys)),
        ("cluster", among(fields)("cluster") or suggestions.cluster(fields, keys)),
    ):
        if not by or not theirs or part.has(ours):
            continue
        answer = Answer(theirs)
        is_ours = fold(theirs) in ("risk", "risk level") and suggestions.are_plain_levels(fields[theirs])
        if not is_ours and fold(theirs) != "cluster" and not suggestions.ordered(filled(fields[theirs])):
            text = f"Which column of {sheet.title} names {MEANINGS[ours]}?"
            answer = interview.choose(text, choices_of(fields) | {NONE: ""}, theirs)
        if answer.value in fields:
            brought[ours] = answer.written(answer.value)
            part.headers[ours] = filled(fields[answer.value])
    if by and brought:
        where = {"path": path, "sheet": sheet.name} if sheet.name else {"path": path}
        if sheet.hidden_rows is not None and sheet.hidden_rows.any():
            where["hidden"] = "read"
        part.source["join"] = where | {"by": {by: survey.lookup.key}, "columns": brought}


def join_tasks(part: MappedBatch, tasks: Batch) -> None:
    """Criteria are numbered within each task, from 0 if any is 0."""
    position = "index" if "0" in part.values("criterion") else "position"
    by = {"item": "id", "criterion": position}
    part.source["join"] = {"path": tasks.files[0].name, "by": by, "columns": dict(tasks.format.supplies)}
    part.headers["risk"] = filled(tasks.tables[0]["risk"])
