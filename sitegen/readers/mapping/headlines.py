"""Carries a harness's own headline over to our name for the model, and to our scale."""

from dataclasses import replace

from sitegen.config.benchmark import Benchmark
from sitegen.config.methods import Scale
from sitegen.config.sources import Source
from sitegen.readers.column import Column, groups
from sitegen.readers.judgments import Headline
from sitegen.readers.table import Table

# The column that keeps the file's own name for the model while the source's options rename it.
OWN_MODEL = "_model"


def renamed(table: Table, source: Source) -> list[Headline]:
    """Only headlines that still speak of the same verdicts, and of exactly one of our models."""
    own = table.columns.pop(OWN_MODEL, None)
    if own is None or source.maps_verdicts or source.where or "verdict" in source.values or source.use != "score":
        return []
    model: Column = table["model"]
    pairs = [(own[row], model[row]) for row in groups([own, model])[1]]
    matches = ((headline, [ours for theirs, ours in pairs if theirs == headline.model]) for headline in table.headlines)
    return [replace(headline, model=names[0]) for headline, names in matches if len(names) == 1]


def from_points(headline: Headline, benchmark: Benchmark) -> list[Headline]:
    """For a headline that is a share of a rubric's points."""
    percent = replace(headline, value=100 * headline.value, tolerance=100 * headline.tolerance)
    return [percent] if "points" in benchmark.method.needs else []


def from_verdicts(headline: Headline, benchmark: Benchmark) -> list[Headline]:
    """For a headline that is the mean verdict."""
    method = benchmark.method
    if not isinstance(method, Scale) or not method.range or method.better != "higher":
        return from_points(headline, benchmark)
    low, high = method.range
    bottom, top = method.scale or method.range
    stretch = (top - bottom) / (high - low)
    return [replace(headline, value=bottom + (headline.value - low) * stretch, tolerance=headline.tolerance * stretch)]
