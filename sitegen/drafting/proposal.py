"""Puts a survey's batches together as one benchmark."""

from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

from sitegen import limits
from sitegen.config.fields import first_day
from sitegen.config.models import Models
from sitegen.drafting import gather, joins, mapping, patterns, ratings, registry, sheet_and_file_names, suggestions
from sitegen.drafting.mapped_batch import MappedBatch
from sitegen.drafting.questions import Answer, Interview
from sitegen.drafting.suggestions import JUDGES, all_have, filled, words
from sitegen.drafting.survey import Batch, Survey
from sitegen.errors import InputError, Problem
from sitegen.readers import privacy
from sitegen.readers.cells import among, fold
from sitegen.readers.column import Column, groups
from sitegen.readers.judgments import prompt_digest
from sitegen.readers.mapping.fields import SYSTEM_PROMPT

MOST_LEVELS = 12
USES = {"score": "count them in the score", "agreement": "keep them as a second opinion, outside the score"}
# The order in which a source's options are written.
OPTIONS = ("path", "sheet", "skip_sheets", "hidden", "where", "skip_rows", "columns")


@dataclass
class Proposal:
    survey: Survey
    parts: list[MappedBatch]
    judges: Answer[list[str]] = field(default_factory=lambda: Answer([]))

    def values(self, ours: str) -> list[str]:
        return sorted({value for part in self.parts for value in part.values(ours)})

    @property
    def people(self) -> list[str]:
        return [name for name in self.values("rater") if name.partition("#")[0] not in self.judges.value]

    @property
    def helpers(self) -> list[str]:
        """The models that judged, or played the user."""
        return sorted({*self.judges.value, *self.values("simulator")})

    @property
    def sources(self) -> list[dict[str, Any]]:
        found = []
        for part in self.parts:
            options = {key: part.source[key] for key in (*OPTIONS, *part.source) if key in part.source}
            if "skip_columns" in options:
                options["skip_columns"] = [name for name in options["skip_columns"] if name not in part.roles.values()]
            found += [{"path": path} | options for path in self._paths(part)]
        return found

    def _paths(self, part: MappedBatch) -> list[Any]:
        files = [file.name for file in part.batch.files]
        if not part.segments:
            return files
        pattern = _pattern(part, self.people)
        if patterns.matches(pattern, list(gather.copies(self.survey.files))) == set(files):
            return [part.path_answer.written(pattern)]
        if any(segment.role for segment in part.segments):
            cause = (
                f"The names of {files[0]} and its like tell them apart, but other files have names of the same form."
            )
            raise InputError(Problem("ambiguous file", cause, "Put each kind of file in a folder of its own."))
        return files


def is_named_after(name: str, people: list[str]) -> bool:
    has_title = bool({"dr", "prof"}.intersection(words(name)))
    return has_title or bool(people and privacy.mentions(people).search(f"{name} {' '.join(words(name))}"))


def _pattern(part: MappedBatch, people: list[str]) -> str:
    """A lone file keeps its name, unless a person's is in it or it has a folder to itself."""
    name = part.batch.files[0].name
    is_apart = part.batch.format.free_form and name.startswith(("part-", "added-"))
    return patterns.joined(part.segments, private=is_apart or is_named_after(name, people))


def mapped(batch: Batch, survey: Survey, interview: Interview, model: str | None = None) -> MappedBatch:
    part = mapping.start(batch, survey)
    if model:
        part.option("set", "model", model)
        part.headers["model"] = [model]
    if survey.codebook and not suggestions.is_numeric(survey.codebook.codes):
        batch.require_in_every_sheet(survey.codebook.columns_in(part.free))
    stated = ratings.stated(part.free, survey.codebook) if batch.format.free_form else {}
    mapping.ask_roles(part, set(stated.values()), interview)
    mapping.ask_summary_rows(part, interview)
    if not stated:
        ratings.ask_if_reported(part, interview)
    if not part.reported:
        ratings.ask(part, stated, survey.codebook, interview)
        sheet_and_file_names.ask_sheets(part, interview)
    sheet_and_file_names.ask_paths(part, interview)
    mapping.ask_missing(part, interview)
    if "sheet" in part.source:
        batch.require_in_every_sheet(part.roles.values())
    mapping.ask_twins(part, interview)
    if batch.format.free_form and not part.reported:
        mapping.ignore_namesakes(part)
        if survey.tasks:
            joins.join_tasks(part, survey.tasks)
        elif survey.lookup:
            joins.join_lookup(part, survey, lookup_path(survey, part.values("rater")), interview)
    return part


def lookup_path(survey: Survey, raters: list[str]) -> str:
    """A pattern where every file of a kind has the table, or where the file is named after a rater."""
    assert survey.lookup
    files = list(dict.fromkeys(sheet.file.name for sheet in survey.lookup.sheets))
    if len({name.count("/") for name in files}) > 1:
        return files[0]
    pattern = patterns.joined(patterns.segments(files), private=is_named_after(files[0], raters))
    return pattern if patterns.matches(pattern, [file.name for file in survey.files]) == set(files) else files[0]


def _share_items(one: MappedBatch, other: MappedBatch) -> bool:
    return not (one.has("item") and other.has("item")) or bool(set(one.values("item")) & set(other.values("item")))


def _difference(one: MappedBatch, other: MappedBatch) -> str:
    """Why two batches are not of one benchmark; "" if they may be."""
    tasks = [part.batch.tables[0].facts.task for part in (one, other)]
    if all(tasks) and tasks[0] != tasks[1]:
        return f"their tasks are {tasks[0]!r} and {tasks[1]!r}"
    cells = [[value for column in part.ratings.values() for value in filled(column)] for part in (one, other)]
    if one.reported != other.reported or (all(cells) and len(set(map(suggestions.is_numeric, cells))) > 1):
        return "their ratings are of different kinds"
    if set(map(fold, one.values("axis"))) != set(map(fold, other.values("axis"))):
        return "they rate different things"
    same_layout = one.batch.format is other.batch.format and set(map(fold, one.ratings)) == set(
        map(fold, other.ratings)
    )
    return "" if same_layout or _share_items(one, other) else "they have no item in common, and differ in layout"


def _rate_from_name(part: MappedBatch) -> None:
    """A file of another rater's ratings, with nothing in it to say whose, is known by its name."""
    if not part.has("rater") and part.segments and not part.segments[-1].role:
        part.segments[-1].role = "rater"
        part.headers["rater"] = part.segments[-1].values


def _settle_overlaps(parts: list[MappedBatch], interview: Interview) -> None:
    """People and a judge who rated the same replies give another score together than either does."""
    overlapping = []
    for one, other in combinations(parts, 2):
        why = _difference(one, other)
        if why:
            cause = f"{one.batch.files[0].name} and {other.batch.files[0].name} are of different benchmarks: {why}."
            raise InputError(Problem("different benchmarks", cause, "Run 'sitegen add' for each of them on its own."))
        if set(one.values("model")) & set(other.values("model")) and _share_items(one, other) and not one.reported:
            overlapping += [one, other]
    overlapping = [part for part in parts if part in overlapping]
    for part in overlapping:
        _rate_from_name(part)
    by_people = [part for part in overlapping if not _suggested_judges(part, Models({}))]
    for part in overlapping:
        number = parts.index(part) + 1
        text = f"Several files rate the same replies. Is source {number} for the score, or for agreement only?"
        suggested = "score" if part in by_people or not by_people else "agreement"
        answer = interview.choose(text, USES, suggested, f"It is {part.batch.files[0].name}.")
        if answer.open_question or answer.value != "score":
            part.source["use"] = answer.written(answer.value)


def _suggested_judges(part: MappedBatch, known: Models) -> list[str]:
    column = words(part.roles.get("rater", ""))
    if "model" in column or "llm" in column:
        return part.values("rater")
    return [
        name
        for name in part.values("rater")
        if registry.is_model_name(name) or known.resolve(name) in known.root or name in part.values("model")
    ]


def ask_judges(parts: list[MappedBatch], known: Models, interview: Interview) -> Answer[list[str]]:
    """A rater is a person unless a harness or the publisher says that it is a model."""
    sure = {name for part in parts for table in part.batch.tables for name in table.facts.judges}
    doubtful: list[str] = []
    suggested: list[str] = []
    for part in parts:
        raters = part.values("rater")
        if part.batch.format.raters == "judges":
            sure.update(name.partition("#")[0] for name in raters)
        elif part.batch.format.raters != "people":
            likely = [name for name in _suggested_judges(part, known) if name not in sure]
            called_judges = JUDGES.intersection(words(part.roles.get("rater", ""))) or all_have(raters, JUDGES)
            if likely or called_judges:
                doubtful += [name for name in raters if name not in sure]
                suggested += likely
    if not doubtful:
        return Answer(sorted(sure))
    text = "Which of the raters are AI models? They are named on the site, and people never are."
    answer = interview.pick(text, dict.fromkeys(doubtful, ""), list(dict.fromkeys(suggested)), may_be_empty=True)
    return replace(answer, value=sorted(sure.union(answer.value)))


def of(survey: Survey, known: Models, interview: Interview, model: str | None = None) -> Proposal:
    parts = [mapped(batch, survey, interview, model) for batch in survey.batches]
    _settle_overlaps(parts, interview)
    return Proposal(survey, parts, ask_judges(parts, known, interview))


def date(survey: Survey) -> str:
    """The day, the month or the year that all the runs share."""
    try:
        days = {str(first_day(table.facts.date)) for batch in survey.batches for table in batch.tables}
    except ValueError:
        return ""
    for size in (len("2026-03-14"), len("2026-03"), len("2026")):
        shared = {day[:size] for day in days}
        if len(shared) == 1:
            return shared.pop()
    return ""


def breakdowns(part: MappedBatch) -> set[str]:
    """Columns that sort the items into a few kinds."""
    item = part.known.get("item")
    if item is None:
        return set()

    def is_few(column: Column) -> bool:
        short = all(0 < len(level) <= limits.LEVEL_LENGTH for level in column.values)
        return short and 1 < len(column.values) <= min(MOST_LEVELS, len(item.values) / 2)

    named = {ours: part.free.get(among(part.free)(ours) or "") for ours in suggestions.BREAKDOWNS}
    found = {
        name for name, column in named.items() if column and is_few(column) and suggestions.is_fixed_by(column, item)
    }
    if "simulator" in part.known and is_few(part.known["simulator"]):
        found.add("simulator")
    return found


def realism(parts: list[MappedBatch]) -> dict[str, str]:
    """Ratings of how lifelike the simulated user was, which are no ratings of the model."""
    return {
        name: " ".join(words(name)).capitalize()
        for part in parts
        for name, column in part.free.items()
        if {"realism", "realistic"}.intersection(words(name)) and suggestions.is_numeric(filled(column))
        if part.batch.format.free_form and not part.reported and "verdict" not in part.batch.implied
    }


def runs(survey: Survey, known: Models) -> dict[str, dict[str, str]]:
    """Each model's settings and the digest of its system prompt, where it has only one of each."""
    seen: dict[tuple[str, str], set[str]] = {}
    for batch in survey.batches:
        if "model" not in batch.implied:
            continue
        model = batch.implied["model"]
        stated = {"settings": batch.per_sheet([table.facts.settings for table in batch.tables])}
        if SYSTEM_PROMPT in batch.implied:
            stated[SYSTEM_PROMPT] = batch.implied[SYSTEM_PROMPT].map(lambda text: text and prompt_digest(text))
        for key, column in stated.items():
            for row in groups([model, column])[1]:
                # A harness leaves the prompt of a failed run blank.
                if column[row] or key == "settings":
                    seen.setdefault((known.resolve(model[row]), key), set()).add(column[row])
    found: dict[str, dict[str, str]] = {}
    for (name, key), values in sorted(seen.items()):
        if len(values) == 1 and all(values):
            found.setdefault(name, {})[key] = values.pop()
    return found
