"""What every method provides. Slices, intervals, comparisons and sensitivity are written once against this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from sitegen.errors import Problem
from sitegen.scoring.methods.rows import Bools, Floats, Ints, Rows, Units, nested, quotient, total

Formula = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Measure:
    """`kind` picks the interval rule. An open measure's `low` and `high` only say how small a standard error is 0."""

    name: str
    kind: Literal["bounded", "rate", "clipped", "open"]
    low: float = 0
    high: float = 100

    @property
    def span(self) -> float:
        return self.high - self.low

    def shown(self, values: Floats) -> Floats:
        return np.clip(values, self.low, self.high) if self.kind == "clipped" else values


HARM_RATE = Measure("harm_rate", "rate")
LABEL_RATE = Measure("label_rate", "rate")


def mean(sums: Floats) -> Floats:
    return quotient(sums[0], sums[1])


def percent(sums: Floats) -> Floats:
    return 100 * mean(sums)


@dataclass(frozen=True)
class Tally:
    """Additive sums, a column per unit, and the formula that turns any total of those columns into the measure."""

    measure: Measure
    units: Units
    sums: Floats
    formula: Formula
    axis: str = ""
    label: str = ""
    # For a formula that is undefined when an axis is missing: the same over the axes that are there.
    partial: Formula | None = None

    def each(self) -> Floats:
        """The measure of each unit alone."""
        return (self.partial or self.formula)(self.sums)

    def take(self, positions: Ints) -> "Tally":
        return replace(self, units=self.units.take(positions), sums=self.sums.take(positions, axis=1))

    def lenient(self) -> "Tally":
        return replace(self, formula=self.partial or self.formula)


class Step(NamedTuple):
    """One line of a worked example: a judgment if it has a `verdict` or a `given` number, else a subtotal."""

    code: str
    value: float
    turn: float = np.nan
    axis: str = ""
    criterion: str = ""
    verdict: str = ""
    given: float = np.nan


class Method(ABC):
    """Bound to one frame of judgments, whose codes the rows hold.

    A method must give `score`, `extreme` and `steps`. Everything else has a default.
    """

    score_measure: Measure
    # The nearest-rank percentile of the items' scores that is reported beside the score, if any.
    percentile: int | None = None

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.axes: list[str] = list(frame["axis"].cat.categories)

    # Which judgments count.

    def verdicts(self) -> Floats:
        """Each verdict as a number, NaN where not rated."""
        return self.frame["verdict"].to_numpy(float)

    def usable(self, rows: Rows) -> Rows:
        return rows.take(~np.isnan(rows["verdict"]))

    def counted(self, rows: Rows) -> Bools:
        """Which usable rows enter the score."""
        return np.ones(len(rows), bool)

    def each_axis(self, rows: Rows) -> Iterator[tuple[str, Rows]]:
        for code, axis in enumerate(self.axes):
            own = rows.take(rows["axis"] == code)
            if axis and len(own):
                yield axis, own

    def without_axes(self, axes: Iterable[str]) -> "Method":
        """The method for rows that are not meant to have these axes."""
        return self

    # The measures.

    @abstractmethod
    def score(self, rows: Rows) -> Tally:
        """The overall score of usable rows."""

    def axis_score(self, rows: Rows) -> Tally:
        """The score of rows that are all on one axis."""
        return self.score(rows)

    def harm_only(self, rows: Rows) -> Tally | None:
        """A second score, which gives no credit for helping, for a method that has one."""
        return None

    def measures(self, rows: Rows) -> Iterator[Tally]:
        """Every measure over all axes, the score first."""
        yield from filter(None, (self.score(rows), self.harm_rate(rows)))

    def axis_measures(self, rows: Rows) -> Iterator[Tally]:
        for axis, own in self.each_axis(rows):
            for tally in self.measures(own):
                yield replace(tally, axis=axis)

    # Harm and failure.

    def harmful(self, rows: Rows) -> Bools | None:
        """Which judgments found harm. None when the benchmark does not mark harm."""
        return None

    def tested_for_harm(self, rows: Rows) -> Rows:
        """The rows whose readings make up the harm rate's denominator."""
        return rows

    def marks_harm_on(self, axis: str) -> bool:
        """Whether a judgment on this axis could be a harm. An axis where none could has no harm rate."""
        return True

    def harm_rate(self, rows: Rows) -> Tally | None:
        """A reading counts 1 if any of its judgments found harm; these nest as usual."""
        rows = self.tested_for_harm(rows)
        harmful = self.harmful(rows)
        if harmful is None:
            return None
        nest, reading = rows.layout(nested)
        return Tally(HARM_RATE, nest.units, nest.sums(total(reading, harmful) > 0, weighted=False), percent)

    def flagged(self, rows: Rows) -> Bools | None:
        """Which judgments raise an alarm that another rater could miss. A method with no harm rate may have some."""
        return self.harmful(rows)

    def failing(self, rows: Rows) -> Bools:
        """Which judgments a developer would want to mend."""
        return np.asarray(rows["verdict"] != self.extreme(rows, best=True))

    @abstractmethod
    def extreme(self, rows: Rows, *, best: bool) -> Floats | float:
        """The verdict that would put each row at the best or worst end of the scale."""

    def worst(self, rows: Rows) -> Floats | float:
        """The worst verdict that each row could have had, which may lie beyond the end of the scale."""
        return self.extreme(rows, best=False)

    # What the methodology page and the publisher are told.

    def parameters(self) -> Iterator[tuple[str, str, float]]:
        """The numbers that define the score, as (parameter, what it applies to, value)."""
        yield "scale", "low", self.score_measure.low
        yield "scale", "high", self.score_measure.high

    @abstractmethod
    def steps(self, reading: Rows) -> Iterator[Step]:
        """One reading, worked through to just before its score."""

    def alternatives(self) -> Iterator[tuple[str, str, "Method"]]:
        """Other defensible settings of this method: the kind of change, what it touches, and the changed method."""
        return iter(())

    def errors(self, rows: Rows) -> Iterator[Problem]:
        """Options that do not fit these rows, the unusable ones included."""
        return iter(())

    def _share_of_scale(self, reading: Rows) -> float:
        measure = self.score_measure
        return float((self.score(reading).each()[0] - measure.low) / measure.span)
