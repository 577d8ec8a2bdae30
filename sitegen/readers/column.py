"""A column of text as codes into its distinct values, so that string work is never done per row."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Integers = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]


def narrow(codes: Iterable[int] | Integers, size: int) -> Integers:
    if size < 2**7:
        return np.asarray(codes, np.int8)
    return np.asarray(codes, np.int16 if size < 2**15 else np.int32)


@dataclass(frozen=True)
class Column:
    """`values` are distinct, and each is used by some row. A blank is ""."""

    codes: Integers
    values: list[str]

    @staticmethod
    def of(texts: Iterable[str]) -> "Column":
        seen: dict[str, int] = {}
        codes = [seen.setdefault(text, len(seen)) for text in texts]
        return Column(narrow(codes, len(seen)), list(seen))

    @staticmethod
    def constant(text: str, size: int) -> "Column":
        return Column(np.zeros(size, np.int8), [text] if size else [])

    @staticmethod
    def concat(columns: Sequence["Column"]) -> "Column":
        if len(columns) == 1:
            return columns[0]
        seen: dict[str, int] = {}
        renumbered = [[seen.setdefault(value, len(seen)) for value in column.values] for column in columns]
        parts = [narrow(new, len(seen)).take(column.codes) for new, column in zip(renumbered, columns, strict=True)]
        return Column(np.concatenate(parts) if parts else np.zeros(0, np.int8), list(seen))

    @staticmethod
    def combine(columns: Sequence["Column"], merge: Callable[..., str]) -> "Column":
        """`merge` is called once for each combination of values that occurs."""
        group, first = groups(columns)
        return Column.of(merge(*(column[row] for column in columns)) for row in first.tolist()).take(group)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    def map(self, change: Callable[[str], str]) -> "Column":
        changed = [change(value) for value in self.values]
        if changed == self.values:
            return self
        merged = Column.of(changed)
        return Column(merged.codes[self.codes], merged.values)

    def test(self, holds: Callable[[str], object]) -> Mask:
        answers = np.array([bool(holds(value)) for value in self.values], bool)
        if answers.all() or not answers.any():
            return np.full(len(self), answers.any())
        return answers.take(self.codes)

    def blank(self) -> Mask:
        return self.codes == self.values.index("") if "" in self.values else np.zeros(len(self), bool)

    def take(self, rows: Integers | Mask) -> "Column":
        codes = self.codes[rows]
        if len(self.values) == 1 and len(codes):
            return Column(codes, self.values)
        used = np.zeros(len(self.values), bool)
        used[codes] = True
        if used.all():
            return Column(codes, self.values)
        values = [self.values[code] for code in np.flatnonzero(used).tolist()]
        return Column(narrow(np.cumsum(used) - 1, len(used))[codes], values)

    def replaced(self, rows: Mask, other: "Column | str") -> "Column":
        """This column, but for `rows`, which come from `other`."""
        if not rows.any():
            return self
        other = Column.constant(other, len(self)) if isinstance(other, str) else other
        return Column.concat([self, other]).take(np.arange(len(self)) + rows * len(self))

    def numbers(self) -> NDArray[np.float64]:
        """For a column whose values are all plain numbers or blank."""
        values = np.array([float(value or "nan") for value in self.values], float)
        return np.full(len(self), values[0]) if len(values) == 1 else values.take(self.codes)

    def categorical(self) -> "pd.Categorical[str]":
        return pd.Categorical.from_codes(self.codes, pd.Index(self.values, dtype="str"), validate=False)


def key(columns: Sequence[Column]) -> NDArray[np.int64]:
    """One integer per row, equal where all the columns are."""
    result = np.zeros(len(columns[0]), np.int64)
    size = 1
    for column in columns:
        levels = len(column.values)
        if levels < 2:
            continue
        if size * levels >= 2**62:
            result, distinct = pd.factorize(result)
            size = len(distinct)
        result *= levels
        result += column.codes
        size *= levels
    return result


def groups(columns: Sequence[Column]) -> tuple[Integers, Integers]:
    """Each row's group, numbered in order of appearance, and each group's first row."""
    group = pd.factorize(key(columns), size_hint=1024)[0]
    highest = np.maximum.accumulate(group)
    return group, np.searchsorted(highest, np.arange(highest[-1] + 1 if len(group) else 0))
