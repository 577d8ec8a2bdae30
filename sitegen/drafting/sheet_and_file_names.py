"""Works out, or asks, what the names of one batch's sheets and files tell."""

from dataclasses import replace

from sitegen.drafting import patterns, registry, suggestions
from sitegen.drafting.mapped_batch import MEANINGS, MappedBatch
from sitegen.drafting.questions import Answer, Interview
from sitegen.drafting.suggestions import JUDGES, PEOPLE, RUNS, all_have
from sitegen.errors import listed
from sitegen.readers import paths
from sitegen.readers.column import Column

MORE_ROWS = "nothing"


def _ask_meaning(part: MappedBatch, subject: str, column: Column, suggested: str, interview: Interview) -> Answer[str]:
    choices = {ours: MEANINGS[ours] for ours in ("model", "rater", "axis", "run") if not part.has(ours)}
    choices[MORE_ROWS] = "they only hold further rows"
    suggested = next(ours for ours in (suggested, "rater", "run", MORE_ROWS) if ours in choices)
    text = f"What does the name of each {subject} tell?"
    answer = interview.choose(text, choices, suggested, f"They are: {listed(column.values)}.")
    if answer.value != MORE_ROWS:
        part.known[answer.value] = column
    return answer


def _ask_rater_and_model(part: MappedBatch, sheets: Column, interview: Interview) -> bool:
    """For sheets with names such as "Dr Okafor - Aster". Says whether they were taken to be so."""
    grid = suggestions.grid(sheets.values)
    if not grid:
        return False
    separator, first, second = grid
    forms = {
        "rater, then model": "{rater}" + separator + "{model}",
        "model, then rater": "{model}" + separator + "{rater}",
    }
    if any(separator in name for name in first):
        return False
    suggested = ""
    if all_have(first, PEOPLE) or any(map(registry.is_model_name, second)):
        suggested = "rater, then model"
    elif all_have(second, PEOPLE) or any(map(registry.is_model_name, first)):
        suggested = "model, then rater"
    text = "What does the name of each sheet tell?"
    answer = interview.choose(
        text, dict.fromkeys([*forms, "neither"], ""), suggested, f"They are: {listed(sheets.values)}."
    )
    if answer.value == "neither":
        return False
    form = forms.get(answer.value, forms["rater, then model"])
    if not answer.value:
        answer = replace(answer, open_question=f'{text} Answer like "{form}".')
    part.source["sheet"] = answer.written(form)
    for ours in ("rater", "model"):
        part.known[ours] = Column.of(_captured(form, name, ours) for name in sheets.values).take(sheets.codes)
    return True


def _captured(pattern: str, name: str, ours: str) -> str:
    return (paths.match(pattern, name) or {}).get(ours, "")


def ask_sheets(part: MappedBatch, interview: Interview) -> None:
    if "sheet" not in part.source:
        return
    column = part.batch.per_sheet([sheet.name for sheet in part.batch.sheets])
    if not part.has("rater") and not part.has("model") and _ask_rater_and_model(part, column, interview):
        return
    # "Rater 1 March" and "Rater 1 June" are one person's.
    people = {tuple(name.casefold().split()[:2]) for name in column.values}
    if not part.has("rater") and all_have(column.values, PEOPLE) and len(people) == len(column.values):
        part.known["rater"] = column
        part.source["sheet"] = "{rater}"
        return
    overlap = part.repeats(column) < part.repeats()
    if len(column.values) == 1 or (part.has("model") and part.has("rater") and not overlap):
        return
    suggested = "model"
    if part.has("model") or (len(part.batch.files) > 1 and not any(map(registry.is_model_name, column.values))):
        suggested = "axis" if part.has("rater") else "rater"
    answer = _ask_meaning(part, "sheet", column, suggested, interview)
    part.source["sheet"] = answer.written("*" if answer.value == MORE_ROWS else f"{{{answer.value}}}")


def ask_paths(part: MappedBatch, interview: Interview) -> None:
    files = [file.name for file in part.batch.files]
    if len({name.count("/") for name in files}) > 1:
        return
    part.segments = patterns.segments(files)
    for segment in part.segments:
        by_file = dict(zip(files, segment.values, strict=True))
        column = part.batch.per_sheet([by_file[sheet.file.name] for sheet in part.batch.sheets])
        by_raters = all_have(segment.values, PEOPLE | JUDGES) or part.batch.format.raters == "people"
        overlap = part.batch.format.free_form and part.repeats(column) < part.repeats()
        if not segment.varies or (part.has("model") and not overlap and (part.has("rater") or not by_raters)):
            continue
        suggested = "model"
        if part.has("model") or (by_raters and not part.has("rater")):
            suggested = "run" if all_have(segment.values, RUNS) else "rater"
        subject = "file" if segment is part.segments[-1] else "folder"
        answer = _ask_meaning(part, subject, column, suggested, interview)
        segment.role = "" if answer.value == MORE_ROWS else answer.value
        part.path_answer = answer
