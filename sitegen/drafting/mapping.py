"""Works out, or asks, what the columns, sheets and file names of one batch mean."""

from dataclasses import dataclass, field, replace
from typing import Any

from sitegen.config.models import likeness_of
from sitegen.config.yamlfile import UNKNOWN
from sitegen.drafting import patterns, registry, suggestions
from sitegen.drafting.patterns import Segment
from sitegen.drafting.questions import NONE, Answer, Interview
from sitegen.drafting.suggestions import JUDGES, PEOPLE, RUNS, Fields, all_have, examples, filled
from sitegen.drafting.survey import Batch, Survey
from sitegen.errors import listed
from sitegen.readers import paths, verdicts
from sitegen.readers.cells import among, fold
from sitegen.readers.column import Column, groups
from sitegen.readers.judgments import KEY
from sitegen.readers.mapping import names
from sitegen.readers.table import ROW

# Beside each of our columns, the other names that can mean nothing else.
OWN_NAMES = {ours: [ours] for ours in suggestions.SYNONYMS} | {"model": ["model", "model name", "chatbot"]}
MEANINGS = {
    "model": "the model that was tested",
    "item": "the conversation or task that was rated",
    "rater": "who gave the rating",
    "cluster": "the persona or patient that several conversations may share",
    "risk": "the conversation's risk level, which is published",
    "turn": "the turn within a conversation",
    "run": "the repeat of the same test",
    "session": "the session within a series of conversations",
    "axis": "the quality that was rated",
    "criterion": "the line of the rubric",
    "points": "the points that a line of the rubric is worth",
    "baseline": "the value before the conversation",
    "simulator": "the AI model that played the user",
}
MORE_ROWS = "nothing"
# What programs write. A person's ratings come as a spreadsheet.
WRITTEN = (".json", ".jsonl", ".ndjson", ".parquet", ".eval", ".gz")


@dataclass(eq=False)
class MappedBatch:
    """One batch, as far as it is mapped."""

    batch: Batch
    # The source's options. A value that awaits an answer is an Open.
    source: dict[str, Any] = field(default_factory=dict)
    # Ours: theirs, and each of our columns' values for the batch's rows.
    roles: dict[str, str] = field(default_factory=dict)
    known: Fields = field(default_factory=dict)
    # By our name, the values that headers give: the models, raters or axes that have a column each.
    headers: dict[str, list[str]] = field(default_factory=dict)
    # The cells of each column of ratings, by what the file calls it.
    ratings: Fields = field(default_factory=dict)
    # The ratings of a harness's axes that do not count, which are on the same scale as those that do.
    uncounted: list[str] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    path_answer: Answer[str] = field(default_factory=lambda: Answer(""))
    # The rows are finished scores, not judgments.
    reported: bool = False

    def values(self, ours: str) -> list[str]:
        return self.headers.get(ours) or (filled(self.known[ours]) if ours in self.known else [])

    def has(self, ours: str) -> bool:
        return ours in self.known or ours in self.headers

    @property
    def free(self) -> Fields:
        """The fields that have no use yet."""
        taken = {*self.roles.values(), *self.ratings}
        # A Label Studio task's data stands under both names.
        return {
            name: column
            for name, column in self.batch.fields.items()
            if name not in taken
            and filled(column)
            and name.removeprefix("data.") not in self.batch.fields.keys() - {name}
        }

    def option(self, key: str, name: str, value: Any) -> None:
        self.source.setdefault(key, {})[name] = value

    def assign(self, ours: str, answer: Answer[str]) -> None:
        theirs = answer.value
        if theirs in self.batch.fields:
            self.roles[ours] = theirs
            self.known[ours] = self.batch.fields[theirs]
        elif theirs == ROW:
            self.known[ours] = Column.of(str(row) for table in self.batch.tables for row in range(len(table)))
        if theirs == NONE and theirs not in self.batch.fields:
            # A column that has our name would be read all the same.
            if among(self.batch.fields)(ours) and ours != "risk":
                self.option("set", ours, answer.written(""))
        elif answer.open_question or fold(theirs) != ours or ours in self.batch.implied:
            self.option("columns", ours, answer.written(theirs))

    def keep(self, ours: str, kept: list[str]) -> None:
        """Goes on with only the rows that have one of these values."""
        rows = self.known[ours].test(set(kept).__contains__)
        self.batch = self.batch.only(rows)
        self.known = {name: column.take(rows) for name, column in self.known.items()}
        self.ratings = {name: column.take(rows) for name, column in self.ratings.items()}

    def repeats(self, *extra: Column) -> int:
        """How many rows judge what an earlier row did."""
        key = [self.known[name] for name in KEY if name in self.known] + list(extra)
        return len(key[0]) - len(groups(key)[1]) if key else 0


def choices_of(fields: Fields) -> dict[str, str]:
    return {name: examples(filled(column)) for name, column in fields.items()}


def start(batch: Batch, survey: Survey) -> MappedBatch:
    """With what the format fixes, what the files state, and the columns that have our own names."""
    part = MappedBatch(batch, dict(batch.options), known=dict(batch.implied))
    if not batch.format.free_form:
        return part
    if batch.format.raters == "people":
        # A labelling tool numbers its tasks as it pleases, and everybody who runs their own copy is its user 1.
        part.known.pop("item", None)
        if len(batch.files) > 1 and len(part.known["rater"].values) == 1:
            del part.known["rater"]
    for ours, spellings in OWN_NAMES.items():
        theirs = next(filter(None, map(among(part.free), spellings)), None)
        # People may have played the users, and a simulator's name is published.
        if not theirs or (ours == "simulator" and not all(map(registry.is_model_name, filled(batch.fields[theirs])))):
            continue
        # Risk levels are published too, and a rater may have typed a note among them.
        if ours == "risk" and not suggestions.are_plain_levels(batch.fields[theirs]):
            continue
        if not part.has(ours):
            part.assign(ours, Answer(theirs))
    matched = among(part.free)(survey.lookup.matched) if survey.lookup else None
    if matched and not part.has("item") and suggestions.named("item", part.free)[:1] in ([], [matched]):
        part.assign("item", Answer(matched))
    return part


def _suggested_roles(part: MappedBatch, taken: set[str]) -> dict[str, str]:
    """`taken` are the fields that hold ratings."""
    free = {name: column for name, column in part.free.items() if name not in taken}
    known = dict(part.known)
    origin = part.batch.per_sheet([sheet.file.name + sheet.name for sheet in part.batch.sheets])
    found = {}
    for ours in MEANINGS:
        if ours in known or (ours in ("cluster", "risk") and "item" not in known):
            continue
        if ours == "item":
            theirs = suggestions.item(free, known.get("model", origin))
        elif ours == "cluster":
            theirs = suggestions.cluster(free, known["item"])
        elif ours == "risk":
            theirs = suggestions.risk(free, known["item"])
        else:
            theirs = next(iter(suggestions.named(ours, free)), "")
        if theirs:
            found[ours] = theirs
            known[ours] = free.pop(theirs)
    return found


def _ask_role(part: MappedBatch, ours: str, suggested: str, interview: Interview) -> None:
    by_row = "none does, so number the rows, which are in the same order for every model"
    other = {ROW: by_row} if ours == "item" else {NONE: ""}
    text = f"Which column names {MEANINGS[ours]}?"
    answer = interview.choose(text, choices_of(part.free) | other, suggested)
    if answer.open_question and ours != "item":
        answer = replace(answer, open_question=f"{text} Delete this line if none does.")
    part.assign(ours, answer)


def ask_roles(part: MappedBatch, taken: set[str], interview: Interview) -> None:
    """At a terminal, the guesses are first offered all at once."""
    suggested = _suggested_roles(part, taken)
    if not part.batch.format.free_form:
        suggested = {ours: theirs for ours, theirs in suggested.items() if ours == "risk"}
        for ours, theirs in part.batch.tables[0].proposed.items():
            if theirs != UNKNOWN:
                part.option("columns", ours, theirs)
        # The harness, or the data set that it ran, states this itself.
        if "risk" in suggested and suggestions.ordered(filled(part.free[suggested["risk"]])):
            part.assign("risk", Answer(suggested["risk"]))
        return
    if among(part.free)("simulator"):
        suggested["simulator"] = NONE
    if among(part.free)("risk") and interview.is_conversation:
        suggested.setdefault("risk", NONE)
    columns = {ours: theirs for ours, theirs in suggested.items() if theirs != NONE}
    if len(columns) > 1 and interview.is_conversation:
        lines = [f"{name} ({examples(filled(part.free[name]))}) is {MEANINGS[ours]}" for ours, name in columns.items()]
        if interview.confirm(
            f"Is this what the columns of {part.batch.files[0].name} mean?", True, "\n".join(lines)
        ).value:
            for ours, theirs in columns.items():
                part.assign(ours, Answer(theirs))
            suggested = {ours: NONE for ours in suggested if ours not in columns}
    for ours, theirs in suggested.items():
        # An earlier answer may have taken the column.
        instead = "" if ours == "item" else NONE
        _ask_role(part, ours, theirs if theirs in part.free else instead, interview)


def ask_summary_rows(part: MappedBatch, interview: Interview) -> None:
    for ours in ("model", "item"):
        found = names.summaries(part.known[ours].values) if ours in part.roles else []
        if found and len(found) < len(part.known[ours].values):
            text = f"Are the rows called {listed(found)} summaries of the others, to be left out?"
            answer = interview.confirm(text, True)
            if answer.value:
                part.option("skip_rows", ours, answer.written(found))
                part.keep(ours, [value for value in part.known[ours].values if value not in found])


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


def ask_missing(part: MappedBatch, interview: Interview) -> None:
    """The model and the item where nothing has given them, and whatever tells apart the rows that repeat."""
    if not part.has("model"):
        text = "Which model was tested?"
        texts = [column for column in part.free.values() if not suggestions.is_numeric(column.values)]
        if any(len(column.values) <= len(column) / 4 for column in texts) and interview.is_conversation:
            _ask_role(part, "model", NONE, interview)
        if not part.has("model"):
            file = part.batch.files[0].path
            stem = patterns.segments([file.name])[0].values[0]
            telling = file.name.endswith(WRITTEN) or registry.is_model_name(stem)
            suggested = file.parent.name if stem.casefold() in patterns.GENERIC else stem
            answer = interview.name(text, suggested if telling and part.batch.format.raters != "people" else "")
            part.option("set", "model", answer.written(answer.value))
            part.headers["model"] = [answer.value or UNKNOWN]
    if part.reported or not part.batch.format.free_form:
        return
    if not part.has("item"):
        _ask_role(part, "item", _suggested_item(part), interview)
    if part.has("item") and part.repeats():
        _ask_about_repeats(part, interview)


def _suggested_item(part: MappedBatch) -> str:
    """Where each persona had one conversation, it names that. Rows are numbered only if each can be a conversation."""
    for name in suggestions.named("cluster", part.free):
        if not part.repeats(part.free[name]):
            return name
    return "" if "model" in part.roles or "rater" in part.roles else ROW


def _ask_about_repeats(part: MappedBatch, interview: Interview) -> None:
    telling_apart = [name for name, column in part.free.items() if not part.repeats(column)]
    if not telling_apart:
        return
    theirs = min(telling_apart, key=lambda name: len(part.free[name].values))
    is_counter = suggestions.is_numeric(filled(part.free[theirs]))
    for ours in ("turn", "rater", "run") if is_counter else ("rater", "run"):
        if part.repeats() and not part.has(ours):
            _ask_role(part, ours, theirs if theirs in part.free else NONE, interview)


def _rows_of(part: MappedBatch, model: str) -> int:
    return int(part.known["model"].test(model.__eq__).sum()) if "model" in part.known else 0


def ask_twins(part: MappedBatch, interview: Interview) -> None:
    """Names with a host before them are told apart in models.yml."""
    for family in names.alike([name for name in part.values("model") if "/" not in name], likeness_of):
        first, *others = sorted(family, key=lambda name: -_rows_of(part, name))
        answer = interview.confirm(f"Are {first!r} and {listed(map(repr, others))} one model?", True)
        renamed = {name: first if answer.value else f"{name} ({at})" for at, name in enumerate(others, start=2)}
        values = part.source.setdefault("values", {}).setdefault("model", {})
        values |= {first: first} | {name: answer.written(ours) for name, ours in renamed.items()}
        part.headers["model"] = list(dict.fromkeys(renamed.get(name, name) for name in part.values("model")))


def join_lookup(part: MappedBatch, survey: Survey, path: str, interview: Interview) -> None:
    """Brings in the risk level and the persona from the table of scenarios, which is at `path`."""
    assert survey.lookup
    matched = among(part.batch.fields)(survey.lookup.matched)
    sheet = survey.lookup.sheets[0]
    if matched and matched in part.free and not part.has("cluster"):
        _ask_role(part, "cluster", matched, interview)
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


def ignore_namesakes(part: MappedBatch) -> None:
    """Columns that only share a name with one of ours."""
    for ours, fits in (
        ("flags", lambda _: False),
        ("status", lambda values: any(fold(value) in verdicts.STATUSES for value in values)),
        ("length", suggestions.is_numeric),
    ):
        theirs = among(part.batch.fields)(ours)
        if theirs and ours not in part.batch.implied and not fits(filled(part.batch.fields[theirs])):
            part.option("set", ours, "")
