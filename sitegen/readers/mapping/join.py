"""Brings in columns from a second file, such as the personas or the tasks."""

import re

import numpy as np

from sitegen.errors import Problems, suggest
from sitegen.readers.cells import fold, quoted
from sitegen.readers.column import Column, Integers, groups
from sitegen.readers.table import Table


def _loose(text: str) -> str:
    return re.sub(r"^([0-9]+)\.0$", r"\1", fold(text))


def _keys(table: Table, other: Table, by: list[str]) -> tuple[Integers, Integers]:
    """Keys match loosely, unless that would confuse two rows of the joined file."""
    columns = []
    for name in by:
        both = Column.concat([other[name], table[name]])
        distinct = len(other[name].map(_loose).values) == len(other[name].values)
        columns.append(both.map(_loose) if distinct else both)
    group = groups(columns)[0]
    return group[len(other) :], group[: len(other)]


def _named(table: Table, by: list[str], row: int) -> str:
    return " and ".join(f"{name} {quoted(table[name][row])}" for name in by)


def attach(table: Table, other: Table, by: list[str], names: list[str], problems: Problems) -> None:
    """`other` has the keys and the new columns under our names."""
    other = other.take(~np.all([other[name].blank() for name in by], axis=0))
    ours, theirs = _keys(table, other, by)
    first = np.unique(theirs, return_index=True)[1]
    found = Problems()

    def twice(row: int) -> tuple[str, str]:
        cause = (
            f"The {_named(other, by, row)} is also at {other.where(first[theirs[row]])}, so a row would match twice."
        )
        return cause, "Keep one of them, or add a column to the join's 'by'."

    def nothing(row: int) -> tuple[str, str]:
        close = suggest(table[by[0]][row], other[by[0]].values[:2000]) if len(by) == 1 else ""
        cause = f"The {_named(table, by, row)} matches nothing in {other.places[0].file}."
        return cause, f"Add it there, or correct the join's 'by'. {close}".strip()

    # Each rater's copy of a workbook may carry the same sheet of scenarios.
    earlier = first[theirs]
    copied = other.place != other.place[earlier]
    for name in names:
        copied &= other[name].codes == other[name].codes[earlier]
    found.add(*other.flag("join matches twice", (earlier != np.arange(len(other))) & ~copied, twice, other[by[0]]))
    found.add(*table.flag("join matches nothing", ours >= len(first), nothing, table[by[0]]))
    found.stop_on_errors()
    for name in names:
        table[name] = other[name].take(first[ours])
    if {"item", "criterion"} <= set(by):
        _ungraded(table, other, np.isin(theirs, ours), problems)


def _ungraded(table: Table, other: Table, matched: np.typing.NDArray[np.bool_], problems: Problems) -> None:
    """A criterion that no model was graded on would leave every denominator unseen."""
    graded = np.isin(other["item"].codes, other["item"].codes[matched])

    def explain(row: int) -> tuple[str, str]:
        cause = f"{table.places[0].file} has no grade for the {_named(other, ['item', 'criterion'], row)}."
        return cause, "Add its row, with a blank verdict if it was not graded."

    problems.add(*other.flag("criterion not graded", graded & ~matched, explain, stop=True))
