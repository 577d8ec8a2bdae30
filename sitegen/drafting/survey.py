"""Reads the gathered files, and sorts their tables: ratings, a codebook, a list of scenarios, or something else."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations, product
from pathlib import PurePosixPath
from typing import Any

from sitegen.drafting import codebook, gather, suggestions
from sitegen.drafting.codebook import Codebook
from sitegen.drafting.gather import Gathered
from sitegen.drafting.questions import Interview, as_suggested
from sitegen.drafting.suggestions import Fields, filled, words
from sitegen.errors import InputError, Problem
from sitegen.readers import formats, reported
from sitegen.readers.cells import among, fold
from sitegen.readers.column import Column, Mask
from sitegen.readers.containers import workbook
from sitegen.readers.formats.base import Format
from sitegen.readers.table import Table

NOTES = frozenset(("note", "notes", "comment", "comments", "remark", "remarks", "initials"))


@dataclass(eq=False)
class Sheet:
    """One table of a file. Only a workbook's has a name."""

    file: Gathered
    table: Table
    hidden: bool = False
    hidden_rows: Mask | None = None

    @property
    def name(self) -> str:
        return self.table.places[0].sheet

    @property
    def title(self) -> str:
        return f"the sheet {self.name!r}" if self.name else self.file.name

    @property
    def fields(self) -> Fields:
        """A field is also held under each likely name that matched it, which would make it two columns."""
        if not self.file.format.free_form:
            return self.table.fields
        return {name: self.table.fields[name] for name in self.table.header if name in self.table.fields}

    @property
    def layout(self) -> frozenset[str]:
        """Raters add columns of notes as they please."""
        return frozenset(fold(name) for name in self.fields if NOTES.isdisjoint(words(name)))


@dataclass
class Batch:
    """Tables of ratings that can share a source. `options` say which sheets and rows of their files these are."""

    format: Format
    sheets: list[Sheet] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def files(self) -> list[Gathered]:
        return list(dict.fromkeys(sheet.file for sheet in self.sheets))

    @property
    def tables(self) -> list[Table]:
        return [sheet.table for sheet in self.sheets]

    def _merged(self, parts: list[Fields]) -> Fields:
        names = {fold(name): name for part in reversed(parts) for name in part}
        merged = {}
        for name in dict.fromkeys(names[fold(name)] for part in parts for name in part):
            own = [part.get(among(part)(name) or "", table[""]) for part, table in zip(parts, self.tables, strict=True)]
            merged[name] = Column.concat(own)
        return merged

    @cached_property
    def fields(self) -> Fields:
        return self._merged([sheet.fields for sheet in self.sheets])

    @cached_property
    def implied(self) -> Fields:
        """Our columns, as the format gives them."""
        return self._merged([table.columns for table in self.tables])

    def per_sheet(self, values: list[str]) -> Column:
        """A column with one of the values for each sheet's rows."""
        return Column.concat([Column.constant(value, len(t)) for value, t in zip(values, self.tables, strict=True)])

    def require_in_every_sheet(self, names: Iterable[str]) -> None:
        """One source reads all the sheets, so it finds their columns by one set of names."""
        for name, sheet in product(names, self.sheets):
            having = [other for other in self.sheets if among(other.fields)(name)]
            if having and sheet not in having and len(sheet.table):
                cause = f"There is no column {name!r} here, but {having[0].title} has one."
                fix = "Give every sheet of ratings the same header, and run the command again."
                raise sheet.table.refusal("no such column", cause, fix)

    def only(self, rows: Mask) -> "Batch":
        sheets = []
        for sheet in self.sheets:
            sheets.append(replace(sheet, table=sheet.table.take(rows[: len(sheet.table)])))
            rows = rows[len(sheet.table) :]
        return replace(self, sheets=sheets)


@dataclass(frozen=True)
class Lookup:
    """A table with a row for each scenario or persona. Its column `key` matches the ratings' column `matched`."""

    sheets: list[Sheet]
    key: str
    matched: str


@dataclass
class Survey:
    batches: list[Batch] = field(default_factory=list)
    # A benchmark's own file of tasks, to which grades are joined.
    tasks: Batch | None = None
    codebook: Codebook | None = None
    lookup: Lookup | None = None
    files: list[Gathered] = field(default_factory=list)
    # Each file or sheet that is not read, with the reason.
    left_out: list[str] = field(default_factory=list)


def read(file: Gathered) -> list[Sheet]:
    request = gather.request(file.path, file.root)
    if file.format.free_form:
        request = replace(request, wanted=suggestions.NAMES.union(reported.NAMES), everything=True)
    else:
        request = replace(
            request, wanted=frozenset(("risk", "risk_level", "acuity", "scorer", *suggestions.BREAKDOWNS))
        )
    if file.format.recognises or request.kind not in ("zip", "workbook"):
        return [Sheet(file, table) for table in formats.read(request)[1]]
    with request.guarded():
        sheets = [Sheet(file, each.table, each.hidden, each.hidden_rows) for each in workbook.every_sheet(request)]
    if not any(len(sheet.table) for sheet in sheets):
        raise request.empty()
    return sheets


def _find_codebook(sheets: list[Sheet]) -> Codebook | None:
    for sheet in sheets:
        if suggestions.named("model", sheet.fields) or sheet.layout & {"model", "item", "chatbot"}:
            continue
        found = codebook.of(sheet.table, sheet.fields)
        if found and any(found.columns_in(other.fields) for other in sheets if other.layout != sheet.layout):
            return found
    return None


def _shared_key(sheet: Sheet, ratings: Sheet) -> tuple[str, str] | None:
    """A column with each value once, and the column of the ratings whose values it lists."""
    for key, column in sheet.fields.items():
        if len(filled(column)) < max(2, (~column.blank()).sum()):
            continue
        listed = set(map(fold, filled(column)))
        for name, theirs in ratings.fields.items():
            values = filled(theirs)
            # Small numbers are among any list of ids by chance.
            if fold(name) != fold(key) and (suggestions.is_numeric(values) or len(values) < 2):
                continue
            shared = sum(fold(value) in listed for value in values[: suggestions.SAMPLE])
            if 2 * shared > len(values[: suggestions.SAMPLE]):
                return key, name
    return None


def _describing(sheet: Sheet) -> set[str]:
    return {name for name in sheet.layout if {"risk", "acuity", "persona", "cluster"}.intersection(words(name))}


def _find_lookup(sheets: list[Sheet], codes: Codebook | None) -> Lookup | None:
    """A table with no ratings, which gives a risk level or a persona that the ratings lack."""
    layouts = {sheet.layout: sheet for sheet in sorted(sheets, key=lambda sheet: len(sheet.table))}
    for sheet, ratings in permutations(layouts.values(), 2):
        if sheet.layout & {"model", "chatbot", "verdict", "rating", "score"}:
            continue
        if not _describing(sheet) - ratings.layout or (codes and not codes.columns_in(ratings.fields)):
            continue
        shared = _shared_key(sheet, ratings)
        is_smaller = len(sheet.table) < sum(len(each.table) for each in sheets if each.layout == ratings.layout)
        if shared and (is_smaller or sheet.file is ratings.file or codes):
            return Lookup([other for other in sheets if other.layout == sheet.layout], *shared)
    return None


def _rating_sheets(sheets: list[Sheet], survey: Survey, interview: Interview) -> tuple[list[Sheet], dict[str, Any]]:
    """Of one workbook's sheets that have no other use, those of ratings; and the options that select them."""
    candidates = [sheet for sheet in sheets if len(sheet.table)]
    coded = [sheet for sheet in candidates if survey.codebook and survey.codebook.columns_in(sheet.fields)]
    cells: Counter[frozenset[str]] = Counter()
    for sheet in coded or candidates:
        cells[sheet.layout] += len(sheet.table) * (len(sheet.layout) - 1)
    if not cells:
        return [], {}
    usual = cells.most_common(1)[0][0]
    chosen = [sheet for sheet in candidates if sheet.layout == usual]
    doubtful = [each for each in candidates if each not in chosen and (len(each.layout & usual) > 1 or each in coded)]
    likely = [sheet for sheet in chosen + doubtful if not suggestions.spare_mark(sheet.name)] or chosen
    if not doubtful and likely == chosen:
        return chosen, {}
    choices = {sheet.name: suggestions.examples(sheet.fields) for sheet in candidates}
    answer = interview.pick("Which sheets hold ratings?", choices, [sheet.name for sheet in likely])
    question = replace(answer, open_question=answer.open_question and "Which sheets hold no ratings?")
    return [sheet for sheet in candidates if sheet.name in answer.value], {"skip_sheets": question}


def _settle_hidden(batch: Batch, survey: Survey, interview: Interview) -> None:
    rows = sum(int(sheet.hidden_rows.sum()) for sheet in batch.sheets if sheet.hidden_rows is not None)
    sheets = [sheet for sheet in batch.sheets if sheet.hidden]
    if not rows and not sheets:
        return
    choices = {"skip": "leave out what is hidden", "read": "count it, as if it were shown"}
    hidden = [*(sheet.title for sheet in sheets), *([f"{rows:,} rows"] if rows else [])]
    text = "The workbook hides some ratings. Should sitegen read or skip them?"
    answer = interview.choose(
        text, choices, "read" if sheets == batch.sheets else "skip", f"Hidden: {', '.join(hidden)}."
    )
    batch.options["hidden"] = answer.written(answer.value)
    if answer.value == "skip":
        survey.left_out += [f"{what}, which the workbook hides" for what in hidden]
        batch.sheets = [sheet for sheet in batch.sheets if not sheet.hidden]
        for sheet in batch.sheets:
            if sheet.hidden_rows is not None:
                sheet.table = sheet.table.take(~sheet.hidden_rows)


def _batch_key(sheet: Sheet) -> tuple[object, ...]:
    format = sheet.file.format
    path = PurePosixPath(sheet.file.name)
    # The paths of a publisher's own files may have to say who or what each is of, through one pattern.
    shape = (len(path.parts), path.suffix.casefold()) if format.free_form else ()
    return format, sheet.table.facts.task, shape, None if format.recognises else sheet.layout


def of(files: list[Gathered], interview: Interview) -> Survey:
    survey = Survey()
    by_file: dict[Gathered, list[Sheet]] = {}
    refusals = []
    for file in files:
        try:
            by_file[file] = read(file)
        except InputError as error:
            # A harness's summary is easily swept up with its results.
            if file.named and error.problems[0].kind != "wrong file":
                raise
            refusals.append(error)
            survey.left_out.append(f"{file.name}: {error.problems[0].cause.rstrip('.')}")
    if not by_file:
        raise refusals[0]
    survey.files = list(by_file)
    own = [
        sheet
        for sheets in by_file.values()
        for sheet in sheets
        if len(sheet.table) and not sheet.file.format.recognises
    ]
    survey.codebook = _find_codebook(own)
    codebooks = [each.layout for each in own if survey.codebook and each.table is survey.codebook.table]
    supporting = [sheet for sheet in own if sheet.layout in codebooks]
    others = [sheet for sheet in own if sheet not in supporting]
    survey.lookup = _find_lookup(others, survey.codebook)
    supporting += survey.lookup.sheets if survey.lookup else []
    _sort_into_batches(by_file, supporting, survey, interview)
    if not survey.batches:
        cause = "These files hold a benchmark's tasks or codes, but no ratings."
        raise InputError(Problem("wrong file", cause, "Add the table of ratings with them.", files[0].name))
    return survey


def _skipping(sheet: Sheet, kept: list[Sheet]) -> str:
    """What stands for a sheet under skip_sheets. Git takes benchmark.yml, and "Copy of Dr Okafor" names somebody."""
    mark = suggestions.spare_mark(sheet.name)
    if mark == sheet.name:
        return sheet.name
    if not mark or any(mark in other.name for other in kept):
        return workbook.digest_of(sheet.name)
    return f"*{mark}*"


def _sort_into_batches(
    by_file: dict[Gathered, list[Sheet]], supporting: list[Sheet], survey: Survey, interview: Interview
) -> None:
    batches: dict[tuple[object, ...], Batch] = {}
    for file, sheets in by_file.items():
        chosen = [sheet for sheet in sheets if sheet not in supporting]
        asked: dict[str, Any] = {}
        if len(sheets) > 1 and not file.format.recognises:
            chosen, asked = _rating_sheets(chosen, survey, interview)
        unused = [sheet for sheet in sheets if sheet not in chosen and sheet not in supporting]
        survey.left_out += [f"{sheet.title}, which is not read as ratings" for sheet in unused]
        if not chosen:
            continue
        batch = batches.setdefault(_batch_key(chosen[0]), Batch(file.format))
        batch.sheets += chosen
        if len(sheets) > 1:
            earlier = batch.options.get("skip_sheets", [])
            others = [sheet for sheet in sheets if sheet not in chosen]
            own = [sheet.name if sheet in supporting else _skipping(sheet, batch.sheets) for sheet in others]
            skipped = list(dict.fromkeys([*as_suggested(earlier), *own]))
            batch.options["sheet"] = "*"
            if skipped or asked:
                batch.options["skip_sheets"] = asked["skip_sheets"].written(skipped) if asked else skipped
    for batch in batches.values():
        _settle_hidden(batch, survey, interview)
        if batch.format.supplies:
            survey.tasks = batch
        else:
            survey.batches.append(batch)
