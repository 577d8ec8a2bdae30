"""Brings wide tables, tick boxes and parallel lists to one verdict per row."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from sitegen.config.sources import Source
from sitegen.errors import Problem, Problems, listed
from sitegen.readers import numbers
from sitegen.readers.cells import fold, parsed, quoted, text_of, tidy
from sitegen.readers.column import Column
from sitegen.readers.mapping.fields import SYSTEM_PROMPT, evaluate, named_fields
from sitegen.readers.paths import match
from sitegen.readers.table import Table

Key = TypeVar("Key")


def interleaved(columns: list[Column]) -> Column:
    """The first row of each column, then the second of each, and so on."""
    return Column.concat(columns).take(np.arange(len(columns) * len(columns[0])).reshape(len(columns), -1).T.ravel())


def spread(table: Table, name: str, verdicts: dict[str, Column], into: str = "verdict") -> Table:
    """One row for each of `verdicts`, whose keys become the column `name`."""
    long = table.repeated(len(verdicts))
    long[name] = interleaved([Column.constant(tidy(value), len(table)) for value in verdicts])
    long[into] = interleaved(list(verdicts.values()))
    return long


def fetch(table: Table, fields: dict[Key, str]) -> dict[Key, Column]:
    missing = Problems()
    columns = {}
    for ours, theirs in fields.items():
        with missing.collecting():
            columns[ours] = evaluate(table, theirs)
    missing.stop_on_errors()
    return columns


def _rated(long: Table, raters: int, axes: int) -> Table:
    """A blank under a rater means that the row was somebody else's. A row that nobody rated is kept, as not rated."""
    keep = np.asarray(~long["verdict"].blank().reshape(-1, raters, axes).all(axis=2))
    keep[:, 0] |= ~keep.any(axis=1)
    return long.take(np.repeat(keep.ravel(), axes))


def _unclear(table: Table, label: str, box: Column) -> list[Problem]:
    def explain(row: int) -> tuple[str, str]:
        cause = f"{quoted(box[row])} is neither a tick nor a blank, for the label {label!r}."
        return cause, "Write 1, x or yes; or 0, no or nothing."

    unclear = box.test(lambda text: text and text != label and numbers.truth(text) is None)
    return table.flag("bad tick", unclear, explain, box)


def _ticked(table: Table, boxes: dict[str, Column], problems: Problems) -> Column:
    for label, box in boxes.items():
        problems.add(*_unclear(table, label, box))

    def labels(*cells: str) -> str:
        return "|".join(label for label, cell in zip(boxes, cells, strict=True) if cell == label or numbers.truth(cell))

    return Column.combine(list(boxes.values()), labels)


def _entries(text: str) -> list[str]:
    value = parsed(text)
    if isinstance(value, list):
        return [text_of(entry) for entry in value]
    return [text] if text else []


def _exploded(table: Table, names: list[str], problems: Problems) -> Table:
    lists = {name: [_entries(value) for value in table[name].values] for name in names}
    lengths = {name: np.array(list(map(len, lists[name])), np.int64)[table[name].codes] for name in names}
    longest = np.max(list(lengths.values()), axis=0)
    uneven = np.any([(length != longest) & (length > 0) for length in lengths.values()], axis=0)

    def explain(row: int) -> tuple[str, str]:
        counts = ", ".join(f"{name} has {length[row]}" for name, length in lengths.items())
        return f"The lists differ in length: {counts}.", "Give each list one entry per rating; null is not rated."

    problems.add(*table.flag("uneven lists", uneven, explain))
    times = np.maximum(longest, 1)
    long = table.repeated(times)
    position = np.arange(len(long)) - np.repeat(np.cumsum(times) - times, times)
    for name in names:
        entries = Column.of(["", *(entry for entries in lists[name] for entry in entries)])
        starts = np.repeat(np.cumsum([1, *map(len, lists[name])])[table[name].codes], times)
        long[name] = entries.take(np.where(position < np.repeat(lengths[name], times), starts + position, 0))
    return long


def _rater_columns(table: Table, source: Source, ours: Sequence[str]) -> dict[tuple[str, str], str]:
    """Every column that matches the pattern and has no other use. Its header is the rater's name."""
    used = named_fields([*ours, SYSTEM_PROMPT, *source.columns.values(), *source.where, *source.skip_rows])
    taken = {fold(name) for name in (*used, *source.skip_columns, "")}
    names = [name for name in table.header if fold(name) not in taken]
    found = {(name, ""): name for name in names if match(source.rater_columns or "", name) is not None}
    if not found:
        fix = f"Correct it. The columns with no other use are: {listed(names) or 'none'}."
        raise table.refusal("no such column", f"No column matches 'rater_columns: {source.rater_columns}'.", fix)
    return found


def reshape(table: Table, source: Source, ours: Sequence[str], problems: Problems) -> Table:
    verdicts = fetch(table, _rater_columns(table, source, ours) if source.rater_columns else source.verdict_fields)
    table.fields = {}
    if source.labels:
        table["verdict"] = _ticked(table, {label: box for (label, _), box in verdicts.items()}, problems)
    elif verdicts:
        by_rater = bool(source.raters or source.rater_columns)
        rows = len(table)
        table = table.repeated(len(verdicts))
        table["verdict"] = interleaved(list(verdicts.values()))
        for at, name in enumerate(("rater" if by_rater else "model", "axis")):
            names = [tidy(key[at]) for key in verdicts]
            if any(names):
                table[name] = Column.of(names).take(np.tile(np.arange(len(names)), rows))
        if by_rater:
            axes = len(source.axes) or 1
            table = _rated(table, len(verdicts) // axes, axes)
    lists = [name for name in source.lists if name in table.columns]
    return _exploded(table, lists, problems) if lists else table
