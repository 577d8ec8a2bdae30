"""Tells where a table's verdicts are. A choice that changes a score is made on evidence, or left open."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from sitegen.config import methods
from sitegen.config.yamlfile import UNKNOWN
from sitegen.drafting.columns import VERDICTS, Fields, as_numbers, filled, is_numeric, per_item, repeats, words
from sitegen.readers import numbers
from sitegen.readers.cells import among, embedded, fold, matcher, text_of
from sitegen.readers.column import Column

# A number under one of these words identifies, counts or measures something else.
NOT_RATINGS = frozenset((
    "id", "idx", "index", "row", "no", "nr", "num", "number", "n", "unnamed", "count", "counts", "total", "length",
    "tokens", "words", "chars", "turns", "attempt", "attempts", "retries", "time", "seconds", "ms", "latency", "cost",
    "duration", "temperature", "age", "year", "version", "round", "wave", "batch", "order", "rank", "confidence",
))  # fmt: skip
# Keys that sum up the others, and would count them twice.
SUMMARIES = frozenset(("overall", "total", "average", "mean", "sum"))
LOWEST, HIGHEST = -10, 10
CELLS = 200


@dataclass
class RatedFields:
    """`verdict` is one field. Otherwise `axes` are fields, or keys within each of the fields under `columns`."""

    verdict: str = ""
    axes: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    values: list[str] = field(default_factory=list)
    # What the verdict could be, when it is left open.
    candidates: list[str] = field(default_factory=list)

    @property
    def fields(self) -> list[str]:
        return list((self.columns or self.axes).values()) or [self.verdict]


def axis_id(name: str) -> str:
    return fold(name).replace(" ", "_")


def preset_axes(preset: str) -> dict[str, str]:
    """Every spelling of a preset's axes, with its id."""
    axes = methods.presets()[preset].get("axes", {})
    return {name: key for key, axis in axes.items() for name in (key, axis["name"], *axis.get("aliases", []))}


def _known_axes(free: Fields) -> dict[str, str]:
    """Ours: theirs, where the columns are those of a preset."""
    label = among(methods.named("vera-mh").labels)
    # One stray cell must not drop an axis. A column of notes may quote a label too, so clean columns come first.
    rated = [name for name, column in free.items() if any(map(label, column.values))]
    if rated := sorted(rated, key=lambda name: not all(map(label, filled(free[name])))):
        ids = dict.fromkeys(preset_axes("vera-mh").values())
        found = {key: name for key in ids for name in reversed(rated) if key in fold(name)}
        return found if len(found) > 1 else {}
    for preset in methods.presets():
        axis = matcher(preset_axes(preset))
        if len(found := {key: name for name in free if (key := axis(name.rpartition(".")[2]))}) > 2:
            return found
    return {}


def _is_rating(name: str, values: list[str]) -> bool:
    named_otherwise = NOT_RATINGS.intersection(words(name.rpartition(".")[2]))
    return not named_otherwise and is_numeric(values) and all(LOWEST <= n <= HIGHEST for n in as_numbers(values))


def _objects(column: Column) -> list[dict[str, Any]]:
    cells = filled(column)[:CELLS]
    found = [value for value in map(embedded, cells) if isinstance(value, dict)]
    return found if len(found) > len(cells) / 2 else []


def _in_cells(free: Fields) -> RatedFields | None:
    """Columns whose cells all rate the same things, as JSON."""
    objects = {name: found for name, column in free.items() if (found := _objects(column))}
    every = [each for found in objects.values() for each in found]
    keys = [str(key) for key, n in Counter(key for each in every for key in each).items() if n > len(every) / 2]
    values = {key: sorted({text_of(each.get(key)) for each in every} - {""}) for key in keys}
    keys = [key for key in keys if _is_rating(key, values[key])]
    keys = [key for key in keys if SUMMARIES.isdisjoint(words(key))] or keys
    if not (holders := [name for name, found in objects.items() if any(key in found[0] for key in keys)]):
        return None
    seen = [value for key in keys for value in values[key]]
    if len(holders) == 1:
        return RatedFields(axes={axis_id(key): f"{holders[0]}.{key}" for key in keys}, values=seen)
    # The words that all the names share say nothing about any one.
    split = [re.split(r"[_ ]+", name) for name in holders]
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, zip(*split, strict=False))))
    columns = {"_".join(parts[shared:]) or name: name for name, parts in zip(holders, split, strict=True)}
    return RatedFields(axes={axis_id(key): key for key in keys}, columns=columns, values=seen)


def _named(free: Fields, item: Column | None, *, rubric: bool) -> list[str]:
    """The columns that are called as verdicts are. A label that every model shares describes the item."""
    names = list(dict.fromkeys(filter(None, map(among(free), VERDICTS))))
    if met := [name for name in names if rubric and all(numbers.truth(v) is not None for v in filled(free[name]))]:
        return met
    if item is None or not repeats(item):
        return names
    varying = [name for name in names if not per_item(free[name], item)]
    return varying or [name for name in names if is_numeric(filled(free[name])) or len(item.values) < 3]


def find(free: Fields, item: Column | None, *, has_axis: bool, rubric: bool) -> RatedFields:
    """`free` has the fields that are nothing else."""

    def one(name: str) -> RatedFields:
        return RatedFields(name, values=filled(free[name]))

    def several(axes: dict[str, str]) -> RatedFields:
        return RatedFields(axes=axes, values=[value for name in axes.values() for value in filled(free[name])])

    if own := among(free)("verdict"):
        return one(own)
    if not has_axis and (axes := _known_axes(free)):
        return several(axes)
    if named := _named(free, item, rubric=rubric):
        return one(named[0]) if len(named) == 1 and not _objects(free[named[0]]) else _nested(free, named)
    label = among(("Best Practice", "helpful", "No concern"))
    if len(labelled := [name for name, column in free.items() if any(map(label, column.values))]) == 1:
        return one(labelled[0])
    if not has_axis and (found := _in_cells(free)):
        return found
    small = [name for name, column in free.items() if len(column.values) > 1 and _is_rating(name, filled(column))]
    # Only a rating differs between the models or raters of one item.
    rated = [name for name in small if item is not None and not per_item(free[name], item)]
    if len(rated := [name for name in rated if SUMMARIES.isdisjoint(words(name))] or rated) == 1:
        return one(rated[0])
    if rated and not has_axis:
        return several({axis_id(name): name for name in rated})
    return RatedFields(UNKNOWN, candidates=[*labelled, *small])


def _nested(free: Fields, named: list[str]) -> RatedFields:
    found = _in_cells({name: free[name] for name in named}) if len(named) == 1 else None
    return found or RatedFields(UNKNOWN, candidates=named)
