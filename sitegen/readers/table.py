"""Rows on their way from a file to judgments. Each row remembers where it came from, for messages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sitegen import limits
from sitegen.errors import InputError, Problem
from sitegen.readers.column import Column, Integers, Mask, narrow
from sitegen.readers.facts import Facts
from sitegen.readers.judgments import Headline
from sitegen.readers.paths import over_limit

# Finding a row's line can mean reading its file again, so each check names only this many places.
NAMED_PER_CHECK = 12
# The field that numbers a table's rows.
ROW = "_row"
# How the id begins of an item that a run counted, never reached and did not name.
UNREACHED = "not-reached-"


@dataclass(frozen=True)
class Place:
    """`locate` gives a record's row as an editor numbers it, or its name within an archive."""

    file: str
    locate: Callable[[int], int | str | None]
    sheet: str = ""


@dataclass
class Table:
    """`fields` are under the file's own names, `columns` under ours."""

    places: list[Place]
    place: Integers
    record: Integers
    fields: dict[str, Column] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)
    # Every name that the file has, read or not.
    header: list[str] = field(default_factory=list)
    # The columns, counted from 1, that hold something and have no name. Known where every column was asked for.
    nameless: list[int] = field(default_factory=list)
    # What a sheet's name gave to a pattern.
    captures: dict[str, str] = field(default_factory=dict)
    # The numbers that a harness means by its own words.
    shorthand: dict[str, str] = field(default_factory=dict)
    # On the verdicts' scale, under the file's own name for the model.
    headlines: list[Headline] = field(default_factory=list)
    # Ours: theirs, for a mapping that the file hints at. Only a draft takes it up.
    proposed: dict[str, str] = field(default_factory=dict)
    facts: Facts = field(default_factory=Facts)

    @staticmethod
    def of(place: Place, size: int, fields: dict[str, Column], header: list[str]) -> "Table":
        return Table([place], np.zeros(size, np.int8), np.arange(size, dtype=np.int32), fields, header=header)

    @staticmethod
    def concat(tables: Sequence["Table"]) -> "Table":
        """Our columns of all the tables, blank where one lacks them."""
        places = [place for table in tables for place in table.places]
        starts = np.cumsum([0, *(len(table.places) for table in tables)])
        place = [narrow(table.place + start, len(places)) for table, start in zip(tables, starts, strict=False)]
        names = dict.fromkeys(name for table in tables for name in table.columns)
        columns = {name: Column.concat([table[name] for table in tables]) for name in names}
        return Table(places, np.concatenate(place), np.concatenate([t.record for t in tables]), columns=columns)

    def __len__(self) -> int:
        return len(self.record)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name] if name in self.columns else Column.constant("", len(self))

    def __setitem__(self, name: str, column: Column) -> None:
        self.columns[name] = column

    def take(self, rows: Integers | Mask) -> "Table":
        if rows.dtype == bool and rows.all():
            return self
        fields = {name: column.take(rows) for name, column in self.fields.items()}
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, place=self.place[rows], record=self.record[rows], fields=fields, columns=columns)

    def repeated(self, times: int | Integers) -> "Table":
        """Each row as many times over."""
        if np.broadcast_to(times, len(self)).sum() > limits.ROWS:
            raise over_limit(self.places[0].file, limits.ROWS, "rows")
        return self.take(np.repeat(np.arange(len(self)), times))

    def refusal(self, kind: str, cause: str, fix: str) -> InputError:
        """A fault of the whole file or sheet."""
        return InputError(Problem(kind, cause, fix, self.places[0].file, sheet=self.places[0].sheet))

    def problem(
        self, row: int, kind: str, cause: str, fix: str, *, warning: bool = False, stop: bool = False, count: int = 1
    ) -> Problem:
        place = self.places[int(self.place[row])]
        at = place.locate(int(self.record[row]))
        if isinstance(at, str):
            return Problem(kind, cause, fix, f"{place.file}/{at}", None, place.sheet, warning, count, stop)
        return Problem(kind, cause, fix, place.file, at or None, place.sheet, warning, count, stop)

    def where(self, row: int) -> str:
        return self.problem(row, "", "", "").place

    def flag(
        self,
        kind: str,
        rows: Mask,
        explain: Callable[[int], tuple[str, str]] | tuple[str, str],
        by: Column | None = None,
        *,
        warning: bool = False,
        stop: bool = False,
    ) -> list[Problem]:
        """One problem for the faulty rows that share a value of `by`, or else a file. `explain` gives cause and fix."""
        faulty = np.flatnonzero(rows)
        if not len(faulty):
            return []
        group = self.place if by is None else by.codes
        _, first, counts = np.unique(group[faulty], return_index=True, return_counts=True)
        named = sorted(zip(faulty[first].tolist(), counts.tolist(), strict=True))[:NAMED_PER_CHECK]
        found = []
        for row, count in named:
            cause, fix = explain(row) if callable(explain) else explain
            found.append(self.problem(row, kind, cause, fix, warning=warning, stop=stop, count=count))
        unnamed = len(faulty) - sum(count for _, count in named)
        if unnamed:
            cause = f"{unnamed:,} further rows have a problem of this kind."
            fix = "Mend those above, then check again."
            found.append(Problem(kind, cause, fix, found[0].file, warning=warning, stop=stop))
        return found
