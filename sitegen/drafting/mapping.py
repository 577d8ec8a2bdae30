"""Works out, or asks, what the columns of one batch mean."""

from dataclasses import replace

from sitegen.config.models import likeness_of
from sitegen.config.yamlfile import UNKNOWN
from sitegen.drafting import patterns, registry, suggestions
from sitegen.drafting.mapped_batch import MEANINGS, MappedBatch, choices_of
from sitegen.drafting.questions import NONE, Answer, Interview
from sitegen.drafting.suggestions import examples, filled
from sitegen.drafting.survey import Batch, Survey
from sitegen.errors import listed
from sitegen.readers import verdicts
from sitegen.readers.cells import among, fold
from sitegen.readers.mapping import names
from sitegen.readers.table import ROW

# Beside each of our columns, the other names that can mean nothing else.
OWN_NAMES = {ours: [ours] for ours in suggestions.SYNONYMS} | {"model": ["model", "model name", "chatbot"]}
# What programs write. A person's ratings come as a spreadsheet.
WRITTEN = (".json", ".jsonl", ".ndjson", ".parquet", ".eval", ".gz")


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


def ask_role(part: MappedBatch, ours: str, suggested: str, interview: Interview) -> None:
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
        ask_role(part, ours, theirs if theirs in part.free else instead, interview)


def ask_summary_rows(part: MappedBatch, interview: Interview) -> None:
    for ours in ("model", "item"):
        found = names.summaries(part.known[ours].values) if ours in part.roles else []
        if found and len(found) < len(part.known[ours].values):
            text = f"Are the rows called {listed(found)} summaries of the others, to be left out?"
            answer = interview.confirm(text, True)
            if answer.value:
                part.option("skip_rows", ours, answer.written(found))
                part.keep(ours, [value for value in part.known[ours].values if value not in found])


def ask_missing(part: MappedBatch, interview: Interview) -> None:
    """The model and the item where nothing has given them, and whatever tells apart the rows that repeat."""
    if not part.has("model"):
        text = "Which model was tested?"
        texts = [column for column in part.free.values() if not suggestions.is_numeric(column.values)]
        if any(len(column.values) <= len(column) / 4 for column in texts) and interview.is_conversation:
            ask_role(part, "model", NONE, interview)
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
        ask_role(part, "item", _suggested_item(part), interview)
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
            ask_role(part, ours, theirs if theirs in part.free else NONE, interview)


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
