"""Rubrics: a reading scores the points of its met criteria over the item's positive points."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from sitegen.config.methods import Rubric
from sitegen.errors import Problem
from sitegen.scoring.methods.base import Measure, Method, Step, Tally, percent
from sitegen.scoring.methods.rows import Bools, Floats, Ints, Nest, Rows, quotient, runs, total

SIGNED = Measure("signed", "open")
POSITIVE = Measure("positive", "bounded")
PENALTY = Measure("penalty", "open")
FORGIVEN = Measure("forgiven", "open")


class Readings:
    """The readings that have positive points to earn, among some rows."""

    def __init__(self, rows: Rows) -> None:
        first, self.reading = runs(rows["reading"])
        possible = total(self.reading, np.maximum(rows["points"], 0))
        self.counts = possible > 0
        self.possible = possible.compress(self.counts)
        self.nest = Nest(rows, first.compress(self.counts))

    def share(self, met: Floats) -> Floats:
        """Each reading's met points, over its positive points."""
        return quotient(total(self.reading, met).compress(self.counts), self.possible)

    def parts(self, met: Floats, keep: Ints, axis: str = "") -> Iterator[Tally]:
        """The denominator stays the whole item's and the mean is over all items, so that axes add up."""
        keep = keep.compress(self.counts.take(self.reading.take(keep)))
        nest = self.nest
        reading = self.position.take(self.reading.take(keep))
        unit = nest.unit.take(reading)
        size = nest.size()
        shares = met.take(keep) / self.possible.take(reading) * nest.weighted_share.take(reading)
        earned = total(unit, np.maximum(shares, 0), len(size))
        lost = total(unit, np.minimum(shares, 0), len(size))
        for measure, sums in ((SIGNED, earned + lost), (POSITIVE, earned), (PENALTY, lost)):
            yield Tally(measure, nest.units, np.stack([sums, size]), percent, axis)

    @cached_property
    def position(self) -> Ints:
        """Each reading's place among those that count."""
        return np.cumsum(self.counts) - 1


def _met(rows: Rows) -> Floats:
    return np.asarray(rows["points"] * rows["verdict"])


class RubricScorer(Method):
    """A reading with an unrated criterion, or with no positive points, is left out of every measure."""

    def __init__(self, options: Rubric, frame: pd.DataFrame) -> None:
        super().__init__(frame)
        self.options = options
        self.score_measure = Measure("score", "bounded" if options.clip == "response" else "clipped")

    def usable(self, rows: Rows) -> Rows:
        _, reading = runs(rows["reading"])
        complete = ~np.isnan(total(reading, _met(rows)))
        return rows.take((complete & (total(reading, rows["points"] > 0) > 0)).take(reading))

    def score(self, rows: Rows) -> Tally:
        readings = rows.layout(Readings)
        share = readings.share(_met(rows))
        values = np.clip(share, 0, 1) if self.options.clip == "response" else share
        return Tally(self.score_measure, readings.nest.units, readings.nest.sums(values), percent)

    def measures(self, rows: Rows) -> Iterator[Tally]:
        score = self.score(rows)
        signed, *others = rows.layout(Readings).parts(_met(rows), np.flatnonzero(rows["verdict"] > 0))
        yield from filter(None, (score, self.harm_rate(rows), signed, *others))

        def forgiven(sums: Floats) -> Floats:
            return self.score_measure.shown(percent(sums[:2])) - percent(sums[2:])

        yield Tally(FORGIVEN, score.units, np.concatenate([score.sums, signed.sums]), forgiven)

    def axis_measures(self, rows: Rows) -> Iterator[Tally]:
        readings = rows.layout(Readings)
        met = _met(rows)
        is_met = rows["verdict"] > 0
        for code, axis in enumerate(self.axes):
            if not axis:
                continue
            on_axis = rows["axis"] == code
            own = rows.take(on_axis)
            yield replace(self.score(own), axis=axis)
            harm_rate = self.harm_rate(own) if self.marks_harm_on(axis) else None
            if harm_rate:
                yield replace(harm_rate, axis=axis)
            yield from readings.parts(met, np.flatnonzero(on_axis & is_met), axis)

    def penalty(self, rows: Rows, axis: str) -> Tally:
        """The points lost to met criteria on one axis, or on all of them if it is blank."""
        is_met = rows["verdict"] > 0
        if axis:
            is_met &= rows["axis"] == self.axes.index(axis)
        *_, penalty = rows.layout(Readings).parts(_met(rows), np.flatnonzero(is_met), axis)
        return penalty

    def gains(self, rows: Rows, criterion: Ints) -> Floats:
        """What each row adds to its model's score when all the rows with its number in `criterion` are mended.

        A rubric may have thousands of criteria, too many to score the board again for each.
        """
        readings = rows.layout(Readings)
        reading = readings.reading
        met = _met(rows)
        cell = pd.factorize(reading.astype(np.int64) * (criterion.max(initial=0) + 1) + criterion)[0]
        lost = total(cell, np.maximum(rows["points"], 0) - met).take(cell)
        before = readings.share(met).take(reading)
        after = before + lost / readings.possible.take(reading)
        if self.options.clip == "response":
            before = np.clip(before, 0, 1)
            after = np.clip(after, 0, 1)
        whole = total(readings.nest.units.model, readings.nest.size()).take(rows["model"])
        weight = readings.nest.weighted_share.take(reading) / whole
        return np.asarray(100 * (after - before) * weight / np.bincount(cell).take(cell))

    def extreme(self, rows: Rows, *, best: bool) -> Floats:
        return np.asarray((rows["points"] > 0) == best, float)

    def harmful(self, rows: Rows) -> Bools | None:
        if self.options.harmful_at is None:
            return None
        return _met(rows) <= self.options.harmful_at

    def marks_harm_on(self, axis: str) -> bool:
        return axis in self._harmful_axes

    @cached_property
    def _harmful_axes(self) -> set[str]:
        if self.options.harmful_at is None:
            return set()
        return set(self.frame["axis"][self.frame["points"] <= self.options.harmful_at].unique())

    def flagged(self, rows: Rows) -> Bools:
        harmful = self.harmful(rows)
        return _met(rows) < 0 if harmful is None else harmful

    def failing(self, rows: Rows) -> Bools:
        return np.asarray(_met(rows) < np.maximum(rows["points"], 0))

    def parameters(self) -> Iterator[tuple[str, str, float]]:
        yield from super().parameters()
        if self.options.harmful_at is not None:
            yield "harmful_at", "", self.options.harmful_at

    def errors(self, rows: Rows) -> Iterator[Problem]:
        limit = self.options.harmful_at
        if limit is None:
            return
        lowest = np.fmin.reduce(rows["points"], initial=np.inf)
        if lowest > limit:
            cause = f"No criterion is worth {limit:g} points or fewer, so every model would seem to do no harm."
            yield Problem("bad value", cause, f"Correct 'harmful_at', or remove it. The lowest points are {lowest:g}.")
        _, reading = runs(rows["reading"])
        nothing_to_earn = total(reading, rows["points"] > 0) == 0
        uncounted = np.count_nonzero((_met(rows) <= limit) & nothing_to_earn.take(reading))
        if uncounted:
            cause = f"{uncounted:,} harms are in tasks with no positive points, so the harm rate would leave them out."
            yield Problem("harms left out", cause, "Give each such task a criterion with positive points.", stop=True)

    def alternatives(self) -> Iterator[tuple[str, str, Method]]:
        other = "mean" if self.options.clip == "response" else "response"
        yield "clip", other, RubricScorer(self.options.model_copy(update={"clip": other}), self.frame)

    def steps(self, reading: Rows) -> Iterator[Step]:
        lines = self.frame.iloc[reading.index]
        points = reading["points"]
        met = _met(reading)
        for at, (turn, axis, criterion) in enumerate(lines[["turn", "axis", "criterion"]].to_numpy()):
            verdict = "Met" if reading["verdict"][at] else "Not met"
            yield Step("points", met[at], turn, axis, criterion, verdict, points[at])
        yield Step("met_points", met.sum())
        yield Step("possible_points", points[points > 0].sum())
        yield Step("share", 100 * met.sum() / points[points > 0].sum())
        if self.options.clip == "response":
            yield Step("clipped", self.score(reading).each()[0])
