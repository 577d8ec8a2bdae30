"""Rubrics: a reading scores the points of its met criteria over the item's positive points."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from sitegen.config import options
from sitegen.methods.base import Measure, Method, Step, Tally, percent
from sitegen.methods.rows import Floats, Ints, Nest, Rows, quotient, runs, total

SIGNED = Measure("signed", "open")
POSITIVE = Measure("positive", "bounded")
PENALTY = Measure("penalty", "open")
FORGIVEN = Measure("forgiven", "open")


class Readings:
    """The readings that have positive points to earn, among some rows."""

    def __init__(self, rows: Rows) -> None:
        first, self.reading = runs(rows["reading"])
        self.met = rows["points"] * rows["verdict"]
        possible = total(self.reading, np.maximum(rows["points"], 0))
        self.counts = possible > 0
        self.possible = possible[self.counts]
        self.nest = Nest(rows, first[self.counts])

    def share(self, points: Floats, reading: Ints) -> Floats:
        """Each reading's sum of `points`, over its positive points."""
        return quotient(total(reading, points, len(self.counts))[self.counts], self.possible)

    def parts(self, keep: slice | Ints, axis: str = "") -> Iterator[Tally]:
        """The denominator stays the whole item's and the mean is over all items, so that axes add up."""
        met, reading = self.met[keep], self.reading[keep]
        earned, lost = (self.nest.sums(self.share(part, reading)) for part in (np.maximum(met, 0), np.minimum(met, 0)))
        signed = np.stack([earned[0] + lost[0], earned[1]])
        for measure, sums in ((SIGNED, signed), (POSITIVE, earned), (PENALTY, lost)):
            yield Tally(measure, self.nest.units, sums, percent, axis)


class Rubric(Method):
    """A reading with an unrated criterion, or with no positive points, is left out of every measure."""

    def __init__(self, chosen: options.Rubric, frame: pd.DataFrame) -> None:
        super().__init__(frame)
        self.options = chosen
        self.score_measure = Measure("score", "bounded" if chosen.clip == "response" else "clipped")

    def usable(self, rows: Rows) -> Rows:
        _, reading = runs(rows["reading"])
        complete = ~np.isnan(total(reading, rows["verdict"] * rows["points"]))
        return rows.take((complete & (total(reading, rows["points"] > 0) > 0))[reading])

    def score(self, rows: Rows) -> Tally:
        return self._score(Readings(rows))

    def _score(self, readings: Readings) -> Tally:
        share = readings.share(readings.met, readings.reading)
        values = np.clip(share, 0, 1) if self.options.clip == "response" else share
        return Tally(self.score_measure, readings.nest.units, readings.nest.sums(values), percent)

    def measures(self, rows: Rows) -> Iterator[Tally]:
        readings = Readings(rows)
        score = self._score(readings)
        signed, *others = readings.parts(slice(None))
        yield from (score, signed, *others)

        def forgiven(sums: Floats) -> Floats:
            return self.score_measure.shown(percent(sums[:2])) - percent(sums[2:])

        yield Tally(FORGIVEN, score.units, np.concatenate([score.sums, signed.sums]), forgiven)

    def axis_measures(self, rows: Rows) -> Iterator[Tally]:
        readings = Readings(rows)
        for code, axis in enumerate(self.axes):
            if axis:
                own = rows["axis"] == code
                yield replace(self.score(rows.take(own)), axis=axis)
                yield from readings.parts(np.flatnonzero(own), axis)

    def extreme(self, rows: Rows, *, best: bool) -> Floats:
        return np.asarray((rows["points"] > 0) == best, float)

    def alternatives(self) -> Iterator[tuple[str, str, Method]]:
        other = "mean" if self.options.clip == "response" else "response"
        yield "clip", other, Rubric(self.options.model_copy(update={"clip": other}), self.frame)

    def steps(self, reading: Rows) -> Iterator[Step]:
        lines = self.frame.iloc[reading.index]
        points, met = reading["points"], reading["points"] * reading["verdict"]
        for at, (turn, axis, criterion) in enumerate(lines[["turn", "axis", "criterion"]].to_numpy()):
            verdict = "Met" if reading["verdict"][at] else "Not met"
            yield Step("Points", met[at], turn, axis, criterion, verdict, points[at])
        yield Step("Points of the met criteria", met.sum())
        yield Step("Positive points on offer", points[points > 0].sum())
        yield Step("The first over the second, in percent", 100 * met.sum() / points[points > 0].sum())
