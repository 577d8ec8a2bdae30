"""Figures that somebody else computed: a long table of estimates, or one with a column per measure."""

from decimal import Decimal

import numpy as np
import pandas as pd

from sitegen import limits
from sitegen.config.benchmark import Benchmark
from sitegen.config.models import Models
from sitegen.config.options import MethodOptions
from sitegen.config.sources import Source
from sitegen.errors import Problem, Problems
from sitegen.readers import checks, numbers
from sitegen.readers.cells import among, fold, matcher
from sitegen.readers.column import Column, Mask
from sitegen.readers.mapping import fields, names, shapes
from sitegen.readers.table import Table
from sitegen.readers.verdicts import closed

KEYS = ("model", "measure", "axis", "slice", "level", "label")
FIGURES = ("value", "se", "low", "high", "items", "clusters")
NAMES = (*KEYS, *FIGURES, "score")


def _bare(column: Column) -> Column:
    return column.map(lambda text: text.removesuffix("%").rstrip())


def _is_numeric(column: Column) -> bool:
    """Mostly numbers, so that one mistyped figure is reported instead of hiding its whole column."""
    filled = [value for value in _bare(column).values if value.casefold() not in numbers.MISSING]
    return 2 * sum(any(numbers.reading(value, mark) for mark in ".,") for value in filled) >= len(filled) > 0


def _widened(table: Table, source: Source, benchmark: Benchmark) -> Table:
    """A row per measure, from a column per measure. A column named after an axis is the score on that axis."""
    fields.require(table, ["score"])
    used = fields.named_fields(
        [*NAMES, "rank", *source.columns.values(), *source.axes.values(), *source.where, *source.skip_rows]
    )
    taken = set(map(fold, used))
    axis = matcher({s: key for key, a in benchmark.method.axes.items() for s in (key, a.name or key, *a.aliases)})
    figures = {"score|": table.columns.pop("score")}
    figures |= {f"score|{key}": column for key, column in shapes.fetch(table, source.axes).items()}
    for name in table.header:
        if name and fold(name) not in taken and name in table.fields and _is_numeric(table.fields[name]):
            figures[f"score|{axis(name)}" if axis(name) else f"{name.replace('|', ' ')}|"] = table.fields[name]
    long = shapes.spread(table, "measure", figures, into="value")
    other = long["measure"].test("score|".__ne__)
    on_axis = long["measure"].map(lambda name: name.partition("|")[2])
    long["axis"] = long["axis"].replaced(~on_axis.blank(), on_axis)
    long["measure"] = long["measure"].map(lambda name: name.partition("|")[0])
    for name in ("se", "low", "high"):
        long[name] = long[name].replaced(other, "")
    return long


def prepare(table: Table, source: Source, benchmark: Benchmark, problems: Problems) -> Table:
    for option in ("models", "raters", "rater_columns", "labels", "lists", "join"):
        if getattr(source, option):
            raise table.refusal("bad value", f"'{option}' is for judgments, not reported figures.", "Remove it.")
    fields.require(table, ["model"])
    if "value" not in table.columns:
        table = _widened(table, source, benchmark)
    fields.translate(table, source, NAMES)
    measure = among(["score", *getattr(benchmark.method, "measures", ())])
    given = table["measure"] if "measure" in table.columns else Column.constant("score", len(table))
    table["measure"] = given.map(lambda name: measure(name) or fold(name).replace(" ", "_"))
    for name in FIGURES:
        table[name] = _bare(table[name])
        problems.add(*numbers.normalise(table, name, source.decimal))
    return table


def _levels(table: Table, benchmark: Benchmark) -> list[Problem]:
    declared = among(benchmark.slices)
    table["slice"] = names.unified(table["slice"].map(lambda name: declared(name) or name))
    table["level"] = names.unified(table["level"])
    explanation = "A slice needs a level, and a level a slice.", "Fill in both, or neither."
    found = table.flag("blank cell", table["slice"].blank() != table["level"].blank(), explanation)
    for name, levels in benchmark.slices.items():
        rows = table["slice"].test(name.__eq__)
        if levels and rows.any():
            part = table.take(np.flatnonzero(rows))
            found += closed(part, "level", {v: v for v in levels}, "unknown level", "Or add it under 'slices'.")
            table["level"] = table["level"].replaced(rows, part["level"].take(np.maximum(np.cumsum(rows) - 1, 0)))
    return found


def _figures(table: Table, options: MethodOptions) -> list[Problem]:
    value, se, low, high, items, clusters = (table[name].numbers() for name in FIGURES)
    score = table["measure"].test("score".__eq__)
    bottom, top = vars(options)["scale"]
    overall = score & ~np.isnan(value) & table["axis"].blank() & table["slice"].blank() & table["label"].blank()
    rate = table["measure"].test(lambda name: name in ("harm_rate", "label_rate"))
    faults: dict[str, Mask] = {
        f"The score is outside the scale of {bottom:g} to {top:g}.": score & ((value < bottom) | (value > top)),
        "The rate is not a percentage.": rate & ((value < 0) | (value > 100)),
        "The value lies outside its own interval.": (low > value) | (high < value),
        "The interval has only one end.": np.isnan(low) != np.isnan(high),
        "The standard error is negative.": se < 0,
        "A count is not a whole number above 0.": (items < 1) | (clusters < 1) | (items % 1 > 0) | (clusters % 1 > 0),
    }
    fix = "Check it against the source, and check the method's 'scale'."
    found = [p for cause, rows in faults.items() for p in table.flag("bad figure", rows, (cause, fix))]
    found += checks.mixed_units(table, "value", overall, top)
    model = table["model"]
    lacking = ~np.isin(model.codes, model.codes[overall])
    fix = "Add its score, with no axis or slice, or remove the model."
    return found + table.flag("no score", lacking, lambda row: (f"{model[row]!r} has no overall score.", fix), model)


def _decimals(text: str) -> str:
    """As many as were written. Past the six that ship they are a spreadsheet's noise, as in 85.30000000000001."""
    written = max(-int(Decimal(text).as_tuple().exponent), 0)
    return str(written if written <= 6 else len(f"{float(text):.6f}".rstrip("0").partition(".")[2]))


def finish(table: Table, benchmark: Benchmark, models: Models, problems: Problems) -> pd.DataFrame:
    problems.add(*names.printable(table), *names.models(table, models), *names.required(table, "measure"))
    problems.add(*names.axes(table, benchmark), *_levels(table, benchmark))
    for name, most in (
        ("measure", limits.AXES),
        ("slice", limits.SLICES),
        ("level", limits.SLICE_LEVELS),
        ("label", limits.LABELS),
    ):
        problems.add(*names.bounded(table, name, most, limits.LEVEL_LENGTH))
    problems.stop_on_errors()
    problems.add(*_figures(table, benchmark.method))
    table = table.take(~table["value"].blank())
    problems.add(*checks.duplicates(table, KEYS, "figure", "Remove one of them."))
    problems.stop_on_errors()
    frame = pd.DataFrame({name: table[name].categorical().astype("str") for name in KEYS})
    frame = frame.astype("str").assign(**{name: table[name].numbers() for name in FIGURES})
    places = table["value"].map(_decimals)
    return frame.assign(decimals=places.numbers().astype(int)).sort_values(list(KEYS), ignore_index=True)
