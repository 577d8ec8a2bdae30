"""Reads the sources of a benchmark into tables, under our names and in our terms."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from sitegen import limits
from sitegen.config import yamlfile
from sitegen.config.benchmark import FILE, Benchmark
from sitegen.config.sources import Join, Source
from sitegen.errors import InputError, Problem, Problems, suggest
from sitegen.readers import formats, paths, pins, reported, verdicts
from sitegen.readers.column import Column
from sitegen.readers.containers.opening import Request
from sitegen.readers.formats.base import Format
from sitegen.readers.judgments import Headline, SourceFile
from sitegen.readers.mapping import fields, headlines, join, shapes
from sitegen.readers.paths import Found
from sitegen.readers.table import Table


def our_names(benchmark: Benchmark) -> list[str]:
    return fields.our_names(benchmark) if benchmark.method.recomputed else list(reported.NAMES)


def prepare(table: Table, source: Source, benchmark: Benchmark, joined: Table | None, problems: Problems) -> Table:
    """Applies a source's options to one file's table."""
    ours = our_names(benchmark)
    own_model = table["model"]
    if "prompt" in ours and "prompt" not in benchmark.slices:
        table["prompt"] = fields.system_prompts(table) or Column.constant("", len(table))
    table.facts = replace(table.facts, task=source.set.get("task", table.facts.task))
    fields.assign(table, source, ours, benchmark.slices)
    if not benchmark.method.recomputed:
        problems.add(*fields.unreadable(table))
        return reported.prepare(table, source, benchmark, problems)
    problems.add(*fields.unread_flags(table, source))
    if table.headlines:
        table[headlines.OWN_MODEL] = own_model
    table = shapes.reshape(table, source, ours, problems)
    problems.add(*fields.unreadable(table))
    fields.translate(table, source, list(table.columns))
    if source.join and joined is not None:
        fields.require(table, source.join.by)
        brought = [name for name in source.join.columns if name in ours and name not in source.set]
        join.attach(table, joined, list(source.join.by), brought, problems)
        problems.add(*fields.unreadable(table))
        fields.translate(table, source, brought)
    fields.require(table, ["model", "item", "verdict"])
    problems.add(*verdicts.interpret(table, source, benchmark))
    table.headlines = headlines.renamed(table, source)
    table.columns = {name: column for name, column in table.columns.items() if name in (*ours, fields.UNREAD)}
    return table


@dataclass
class Reading:
    """What one pass over a benchmark's sources has gathered."""

    folder: Path
    shown: str
    benchmark: Benchmark
    problems: Problems
    progress: Callable[[str], None]
    tables: list[Table] = field(default_factory=list)
    files: dict[str, SourceFile] = field(default_factory=dict)
    headlines: list[Headline] = field(default_factory=list)
    side_files: set[str] = field(default_factory=set)
    # The raters that a harness's own files show to be models.
    judges: set[str] = field(default_factory=set)
    # By file and sheet, how many rows were read.
    rows_read: Counter[tuple[str, str]] = field(default_factory=Counter)
    judgments: int = 0

    def read_all(self) -> None:
        for index, source in enumerate(self.benchmark.sources):
            with self.problems.collecting():
                self._source(source, index)
        self._find_copies()

    def _source(self, source: Source, index: int) -> None:
        config = f"{self.shown}/{FILE}"
        errors_before = len(self.problems.errors)
        judgments_before = self.judgments
        self._require_ready(source, index)
        files = paths.find(self.folder, self.shown, source.path)
        fields.check_names(source, our_names(self.benchmark), files[0].captures, config)
        joined = self._joined(source.join) if source.join else None
        for file in files:
            with self.problems.collecting():
                self._file(file, source, joined)
            if self.judgments > limits.ROWS:
                raise paths.over_limit(self.shown, limits.ROWS, "rows")
        if self.judgments == judgments_before and len(self.problems.errors) == errors_before:
            cause = f"No row of {source.path!r} is left after 'where' and 'skip_rows'."
            raise InputError(Problem("empty file", cause, "Correct them, or remove the source.", config))

    def _require_ready(self, source: Source, index: int) -> None:
        """Its formats exist, and its pinned files are the right ones."""
        faults = Problems()
        for spec, at in ((source, ()), (source.join, ("join",))):
            if spec and spec.format and spec.format not in formats.FORMATS:
                document = yamlfile.open_document(self.folder / FILE, self.folder, f"{self.shown}/{FILE}")
                cause = f"There is no format {spec.format!r}."
                fix = suggest(spec.format, formats.FORMATS)
                faults.add(document.problem("unknown format", ("sources", index, *at, "format"), cause, fix))
        for pin in (source, source.join, source.licence_file):
            if pin and pin.sha256:
                file = Found(self.folder, self.shown, pin.path, {})
                with faults.collecting(), Request(file, source, faults).guarded():
                    pins.require(file, pin)
        faults.stop_on_errors()

    def _open(self, request: Request) -> tuple[Format, list[Table]]:
        self.progress(f"Reading {request.file.shown}")
        name, tables = formats.read(request)
        with request.guarded():
            self.side_files |= {file.relative for file in request.also_read}
            for file in (request.file, *request.also_read):
                if file.relative not in self.files:
                    self.files[file.relative] = SourceFile(file.relative, name, paths.sha256(file.path))
        for table in tables:
            table.captures = request.file.captures | table.captures
        return formats.FORMATS[name], tables

    def _joined(self, spec: Join) -> Table:
        ours = our_names(self.benchmark)
        columns = {name: theirs for name, theirs in spec.columns.items() if name in ours} | spec.by
        wanted = frozenset(fields.named_fields(columns.values()) | ({"transcript"} & columns.keys()))
        joined = []
        for file in paths.find(self.folder, self.shown, spec.path):
            _, tables = self._open(Request(file, spec, self.problems, wanted))
            for table in tables:
                table.columns = shapes.fetch(table, columns)
                joined.append(table)
        return Table.concat(joined)

    def _file(self, file: Found, source: Source, joined: Table | None) -> None:
        method = self.benchmark.method
        request = Request(
            file,
            source,
            self.problems,
            wanted=fields.wanted(source, our_names(self.benchmark), self.benchmark.slices),
            everything=not method.recomputed or bool(source.rater_columns),
            maps_verdicts=source.maps_verdicts,
            declares_axes=bool(method.axes),
        )
        format, tables = self._open(request)
        # Each table is let go as soon as it is mapped.
        while tables:
            table = fields.filtered(tables.pop(0), source)
            if not len(table):
                continue
            self.rows_read[file.relative, table.places[0].sheet] += len(table)
            self.judges.update(table.facts.judges)
            if format.raters == "judges":
                self.judges.update(name.partition("#")[0] for name in table["rater"].values if name)
            table = prepare(table, source, self.benchmark, joined, self.problems)
            if method.recomputed:
                self.problems.add(*verdicts.undeclared_use(table, source))
            self.headlines += [ours for own in table.headlines for ours in format.headline(own, self.benchmark)]
            self.tables.append(table)
            self.judgments += len(table)

    def _find_copies(self) -> None:
        first: dict[str, str] = {}
        for path, file in self.files.items():
            original = first.setdefault(file.sha256, path)
            if original != path and path not in self.side_files:
                cause = f"This is the same file as {original}."
                fix = "Remove the copy, or put the right file in its place."
                self.problems.add(Problem("same file twice", cause, fix, f"{self.shown}/{path}", stop=True))
