"""Reads the gathered files, and sorts them into batches that can share a source."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from sitegen.config.sources import File
from sitegen.drafting import columns, gather
from sitegen.drafting.columns import Fields
from sitegen.drafting.gather import Gathered
from sitegen.errors import InputError
from sitegen.readers import formats, reported
from sitegen.readers.cells import fold
from sitegen.readers.column import Column
from sitegen.readers.formats.base import Format
from sitegen.readers.table import Table


@dataclass
class Batch:
    """Files of one format, one task and one set of columns. `sheets` says that each has several sheets of results."""

    format: Format
    sheets: bool
    files: list[Gathered] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    # The name of each table's file.
    origins: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [file.name for file in self.files]

    def _merged(self, parts: list[Fields]) -> Fields:
        names = dict.fromkeys(name for each in parts for name in each)
        pairs = list(zip(parts, self.tables, strict=True))
        return {name: Column.concat([each.get(name, table[""]) for each, table in pairs]) for name in names}

    @cached_property
    def fields(self) -> Fields:
        merged, spelt = self._merged([t.fields for t in self.tables]), {n for t in self.tables for n in t.header}
        # A field is also held under each likely name that matched it, which would make it two columns.
        return {name: column for name, column in merged.items() if name in spelt or not self.format.free_form}

    @cached_property
    def implied(self) -> Fields:
        return self._merged([table.columns for table in self.tables])

    @cached_property
    def origin(self) -> Column:
        """Each row's file."""
        pairs = zip(self.origins, self.tables, strict=True)
        return Column.concat([Column.constant(name, len(table)) for name, table in pairs])

    @cached_property
    def position(self) -> Column:
        """Each row's number within its file."""
        return Column.of(str(row) for table in self.tables for row in range(len(table)))


def _read(file: Gathered) -> tuple[list[Table], bool]:
    """The file's tables, and whether they are several sheets of results."""
    free = file.format.free_form
    wanted = columns.NAMES.union(reported.NAMES) if free else frozenset((*columns.RISKS, *columns.BREAKDOWNS))
    request = replace(gather.request(file.path, file.root), wanted=wanted, everything=free)
    try:
        tables = formats.read(request)[1]
    except InputError as error:
        if error.problems[0].kind != "ambiguous sheet":
            raise
        return formats.read(replace(request, spec=File(path="file", sheet="*")))[1], True
    risks = {name for name in tables[0].header if "risk" in columns.words(name) and "." not in name}
    if not free and risks - tables[0].fields.keys():
        tables = formats.read(replace(request, wanted=wanted | risks))[1]
    return tables, False


def of(files: list[Gathered], notes: list[str]) -> list[Batch]:
    found: dict[tuple[object, ...], Batch] = {}
    refusals: list[InputError] = []
    for file in files:
        try:
            tables, sheets = _read(file)
        except InputError as error:
            # A harness's summary is easily swept up with its results.
            if file.named and error.problems[0].kind != "wrong file":
                raise
            refusals.append(error)
            notes.append(f"Left out {file.name}. {error.problems[0].cause}")
            continue
        header = None if file.format.recognises else frozenset(map(fold, tables[0].header))
        batch = found.setdefault((file.format, sheets, header, tables[0].facts.task), Batch(file.format, sheets))
        batch.files.append(file)
        batch.tables += tables
        batch.origins += [file.name] * len(tables)
    if refusals and not found:
        raise refusals[0]
    return list(found.values())
