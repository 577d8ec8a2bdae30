"""Rubrics: a reading scores the points of its met criteria over the item's positive points."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from sitegen.config.fields import Better, Name, Range, Weight
from sitegen.config.options import Display, MethodOptions, Tone
from sitegen.scoring.methods.base import Measure, Method, Step, Tally, percent
from sitegen.scoring.methods.rows import Bools, Floats, Ints, Nest, Rows, quotient, runs, total

SIGNED = Measure("signed", "open")
POSITIVE = Measure("positive", "bounded")
PENALTY = Measure("penalty", "open")
FORGIVEN = Measure("forgiven", "open")


class Rubric(MethodOptions):
    name: Literal["rubric"]
    clip: Literal["response", "mean"] = "response"
    """Clip each reading to 0..1, or only the final mean."""
    points: Range | None = None
    """The lowest and highest points that a criterion may carry."""
    level_weights: dict[Name, Weight] = {}

    noun = "task"
    better: ClassVar[Better] = "higher"
    verdicts = "met"
    needs = ("points",)
    displays: ClassVar = {"forgiven": Display()}
    trade_off = ("positive", "", "penalty")
    open_options: ClassVar = {"clip": "", "level_weights": "weights"}

    def tone(self, verdict: str | float, points: float = np.nan, baseline: float = np.nan) -> Tone:
        return "bad" if bool(verdict) == (points < 0) and points else "good" if verdict and points > 0 else ""

    def scorer(self, frame: pd.DataFrame) -> Method:
        return RubricScorer(self, frame)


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
        nest, reading = self.nest, self.position.take(self.reading.take(keep))
        unit, size = nest.unit.take(reading), nest.size()
        shares = met.take(keep) / self.possible.take(reading) * nest.weighted_share.take(reading)
        earned, lost = (total(unit, side(shares, 0), len(size)) for side in (np.maximum, np.minimum))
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

    def __init__(self, chosen: Rubric, frame: pd.DataFrame) -> None:
        super().__init__(frame)
        self.options = chosen
        self.score_measure = Measure("score", "bounded" if chosen.clip == "response" else "clipped")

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
        yield from (score, signed, *others)

        def forgiven(sums: Floats) -> Floats:
            return self.score_measure.shown(percent(sums[:2])) - percent(sums[2:])

        yield Tally(FORGIVEN, score.units, np.concatenate([score.sums, signed.sums]), forgiven)

    def axis_measures(self, rows: Rows) -> Iterator[Tally]:
        readings, met, is_met = rows.layout(Readings), _met(rows), rows["verdict"] > 0
        for code, axis in enumerate(self.axes):
            if axis:
                own = rows["axis"] == code
                yield replace(self.score(rows.take(own)), axis=axis)
                yield from readings.parts(met, np.flatnonzero(own & is_met), axis)

    def extreme(self, rows: Rows, *, best: bool) -> Floats:
        return np.asarray((rows["points"] > 0) == best, float)

    def flagged(self, rows: Rows) -> Bools:
        return _met(rows) < 0

    def alternatives(self) -> Iterator[tuple[str, str, Method]]:
        other = "mean" if self.options.clip == "response" else "response"
        yield "clip", other, RubricScorer(self.options.model_copy(update={"clip": other}), self.frame)

    def steps(self, reading: Rows) -> Iterator[Step]:
        lines = self.frame.iloc[reading.index]
        points, met = reading["points"], reading["points"] * reading["verdict"]
        for at, (turn, axis, criterion) in enumerate(lines[["turn", "axis", "criterion"]].to_numpy()):
            verdict = "Met" if reading["verdict"][at] else "Not met"
            yield Step("Points", met[at], turn, axis, criterion, verdict, points[at])
        yield Step("Points of the met criteria", met.sum())
        yield Step("Positive points on offer", points[points > 0].sum())
        yield Step("The first over the second, in percent", 100 * met.sum() / points[points > 0].sum())

    def last_steps(self, reading: Rows) -> Iterator[Step]:
        if self.options.clip == "response":
            yield Step("Kept within the scale", self.score(reading).each()[0])
