"""Reads a benchmark's folder, or a data frame, into checked judgments."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from sitegen import limits
from sitegen.config import warnings, yamlfile
from sitegen.config.benchmark import FILE, Benchmark
from sitegen.config.models import Models
from sitegen.config.sources import Join, Source
from sitegen.errors import InputError, Problem, Problems, suggest
from sitegen.readers import checks, formats, judgments, paths, pins, privacy, reported, verdicts
from sitegen.readers.column import Column
from sitegen.readers.containers import frames
from sitegen.readers.containers.opening import Request
from sitegen.readers.formats.base import Format
from sitegen.readers.judgments import Headline, Loaded, SourceFile
from sitegen.readers.mapping import fields, headlines, join, names, runs, shapes
from sitegen.readers.paths import Found
from sitegen.readers.table import Table


def _our_names(benchmark: Benchmark) -> list[str]:
    return fields.our_names(benchmark) if benchmark.method.recomputed else list(reported.NAMES)


def _prepare(table: Table, source: Source, benchmark: Benchmark, other: Table | None, problems: Problems) -> Table:
    """One file's table, under our names and in our terms."""
    ours, own_model = _our_names(benchmark), table["model"]
    if "prompt" in ours and "prompt" not in benchmark.slices:
        table["prompt"] = fields.system_prompts(table) or Column.constant("", len(table))
    table.facts = replace(table.facts, task=source.set.get("task", table.facts.task))
    fields.assign(table, source, ours)
    if not benchmark.method.recomputed:
        problems.add(*fields.unreadable(table))
        return reported.prepare(table, source, benchmark, problems)
    if table.headlines:
        table[headlines.OWN_MODEL] = own_model
    table = shapes.reshape(table, source, problems)
    problems.add(*fields.unreadable(table))
    fields.translate(table, source, list(table.columns))
    if source.join and other is not None:
        fields.require(table, source.join.by)
        brought = [name for name in source.join.columns if name in ours and name not in source.set]
        join.attach(table, other, list(source.join.by), brought, problems)
        problems.add(*fields.unreadable(table))
        fields.translate(table, source, brought)
    fields.require(table, ["model", "item", "verdict"])
    problems.add(*verdicts.interpret(table, source, benchmark))
    table.headlines = headlines.renamed(table, source)
    table.columns = {name: column for name, column in table.columns.items() if name in (*ours, fields.UNREAD)}
    return table


@dataclass
class _Reading:
    """What one pass over a benchmark's sources has gathered."""

    folder: Path
    shown: str
    benchmark: Benchmark
    problems: Problems
    progress: Callable[[str], None]
    tables: list[Table] = field(default_factory=list)
    files: dict[str, SourceFile] = field(default_factory=dict)
    headlines: list[Headline] = field(default_factory=list)
    beside: set[str] = field(default_factory=set)
    rows: int = 0

    def _open(self, request: Request) -> tuple[Format, list[Table]]:
        self.progress(f"Reading {request.file.shown}")
        name, tables = formats.read(request)
        with request.guarded():
            self.beside |= {file.relative for file in request.also_read}
            for file in (request.file, *request.also_read):
                if file.relative not in self.files:
                    self.files[file.relative] = SourceFile(file.relative, name, paths.sha256(file.path))
        for table in tables:
            table.captures = request.file.captures | table.captures
        return formats.FORMATS[name], tables

    def _joined(self, spec: Join) -> Table:
        ours = _our_names(self.benchmark)
        columns = {name: theirs for name, theirs in spec.columns.items() if name in ours} | spec.by
        wanted = frozenset(fields.named_fields(columns.values()) | ({"transcript"} & columns.keys()))
        tables = []
        for file in paths.find(self.folder, self.shown, spec.path):
            for table in self._open(Request(file, spec, self.problems, wanted))[1]:
                table.columns = shapes.fetch(table, columns)
                tables.append(table)
        return Table.concat(tables)

    def _file(self, file: Found, source: Source, other: Table | None) -> int:
        """Read one file, and say how many rows it gave."""
        options, before = self.benchmark.method, self.rows
        wanted = fields.wanted(source, _our_names(self.benchmark), self.benchmark.slices)
        everything = not options.recomputed
        request = Request(file, source, self.problems, wanted, everything, source.maps_verdicts, bool(options.axes))
        format, tables = self._open(request)
        while tables:
            if len(table := fields.filtered(tables.pop(0), source)):
                self.tables.append(table := _prepare(table, source, self.benchmark, other, self.problems))
                if options.recomputed and (self.folder / FILE).is_file():
                    self.problems.add(*verdicts.undeclared_use(table, source))
                self.headlines += [h for own in table.headlines for h in format.headline(own, self.benchmark)]
                self.rows += len(table)
        return self.rows - before

    def _ready(self, source: Source, index: int) -> None:
        """Its formats exist, and its pinned files are the right ones."""
        faults, known = Problems(), formats.FORMATS
        for spec, at in ((source, ()), (source.join, ("join",))):
            if spec and spec.format and spec.format not in known:
                document = yamlfile.open_document(self.folder / FILE, self.folder, f"{self.shown}/{FILE}")
                cause, fix = f"There is no format {spec.format!r}.", suggest(spec.format, known)
                faults.add(document.problem("unknown format", ("sources", index, *at, "format"), cause, fix))
        for pin in (source, source.join, source.licence_file):
            if pin and pin.sha256:
                file = Found(self.folder, self.shown, pin.path, {})
                with faults.collecting(), Request(file, source, faults).guarded():
                    pins.require(file, pin)
        faults.stop_on_errors()

    def source(self, source: Source, index: int) -> None:
        config, errors, rows = f"{self.shown}/{FILE}", len(self.problems.errors), 0
        self._ready(source, index)
        files = paths.find(self.folder, self.shown, source.path)
        fields.check_names(source, _our_names(self.benchmark), files[0].captures, config)
        other = self._joined(source.join) if source.join else None
        for file in files:
            with self.problems.collecting():
                rows += self._file(file, source, other)
            if self.rows > limits.ROWS:
                raise paths.over_limit(self.shown, limits.ROWS, "rows")
        if not rows and errors == len(self.problems.errors):
            cause = f"No row of {source.path!r} has the values that 'where' asks for."
            raise InputError(Problem("empty file", cause, "Correct them, or remove the source.", config))

    def copies(self) -> list[Problem]:
        first: dict[str, str] = {}
        fix = "Remove one, unless the two really came out alike."
        return [
            Problem("same file twice", f"This is the same file as {other}.", fix, f"{self.shown}/{path}", warning=True)
            for path, file in self.files.items()
            if (other := first.setdefault(file.sha256, path)) != path and path not in self.beside
        ]


def _numbered(files: list[SourceFile]) -> list[SourceFile]:
    """In the order of their content, since even the order of names says something about them."""
    ordered = enumerate(sorted(files, key=lambda file: (file.sha256, file.format)), start=1)
    ending = re.compile(r"(\.(csv|tsv|txt|xlsx?|ods|parquet|jsonl?|eval))?(\.gz)?$")
    return [replace(f, path=f"source-{n}{next(ending.finditer(f.path.lower()))[0]}") for n, f in ordered]


def _finish(
    table: Table, benchmark: Benchmark, models: Models, problems: Problems, config: str, *, published: bool = False
) -> tuple[pd.DataFrame, bool]:
    """The checked frame, and whether the names of its files are private."""
    if not benchmark.method.recomputed:
        return reported.finish(table, benchmark, benchmark.method, models, problems), False
    problems.add(*(found := names.settle(table, benchmark, models, config, published=published)))
    # Rows whose model, item or axis is at fault would all look like duplicates.
    if all(problem.warning or problem.kind == "unknown level" for problem in found):
        problems.add(*checks.check(table, benchmark, sound=not problems.errors))
    private, found = (False, []) if published else privacy.protect(table, benchmark, models)
    problems.add(*found)
    problems.stop_on_errors()
    columns = {
        name: table[name].numbers() if judgments.is_number(name, benchmark) else table[name].categorical()
        for name in fields.our_names(benchmark)
    }
    table.columns.clear()
    return judgments.arrange(pd.DataFrame(columns, copy=False), benchmark), private


def load(
    folder: Path,
    shown: str,
    benchmark: Benchmark,
    models: Models,
    problems: Problems,
    progress: Callable[[str], None] = lambda _: None,
    *,
    unhashed: Callable[[list[str]], None] = lambda _: None,
) -> Loaded:
    """Raises InputError with everything that one pass found. Warnings stay in `problems`.

    `unhashed` is told the ids as the files have them, which the result never holds.
    """
    reading = _Reading(folder, shown, benchmark, problems, progress)
    for index, source in enumerate(benchmark.sources):
        with problems.collecting():
            reading.source(source, index)
    problems.add(*reading.copies())
    if not reading.tables or reading.rows > limits.ROWS:
        problems.stop_on_errors()
    progress(f"Checking {shown}")
    if benchmark.method.recomputed:
        reading.tables, found = runs.reconcile(reading.tables, benchmark, models)
        problems.add(*found)
        # Ids that two tasks share would all look like judgments given twice.
        if any(not problem.warning for problem in found):
            problems.stop_on_errors()
    # A headline speaks of one file, so it cannot be compared with a model that several files make up.
    parts = Counter(models.resolve(name).casefold() for table in reading.tables for name in table["model"].values)
    table = Table.concat(reading.tables)
    reading.tables.clear()
    given = [table[name].values for name in privacy.IDS]
    for values in given:
        unhashed(values)
    frame, private = _finish(table, benchmark, models, problems, f"{shown}/{FILE}")
    # A lone file is scored, not published.
    if benchmark.method.recomputed and (folder / FILE).is_file():
        problems.add(*privacy.unkeyed(given, frame, benchmark, f"{shown}/{FILE}"))
    problems.add(*warnings.weights_shown(benchmark, f"{shown}/{FILE}"))
    ids = {name.casefold(): name for name in frame["model"].unique()}
    own = ((models.resolve(headline.model).casefold(), headline) for headline in reading.headlines)
    comparable = [replace(headline, model=ids[name]) for name, headline in own if parts[name] == 1 and name in ids]
    files = sorted(reading.files.values(), key=lambda file: file.path)
    return Loaded(frame, _numbered(files) if private else files, comparable)


def from_frame(
    frame: pd.DataFrame, benchmark: Benchmark, models: Models, problems: Problems, *, published: bool = False
) -> Loaded:
    """Judgments under our column names, checked as a file's are. `published` ones keep their ids and pseudonyms."""
    source = Source(path=frames.NAME, decimal="." if published else None)
    try:
        wanted = [*_our_names(benchmark), fields.SYSTEM_PROMPT]
        table = frames.table(frame, wanted, everything=not benchmark.method.recomputed)
        table = _prepare(table, source, benchmark, None, problems)
    except InputError as error:
        problems.add(*error.problems)
        raise
    return Loaded(_finish(table, benchmark, models, problems, FILE, published=published)[0])
