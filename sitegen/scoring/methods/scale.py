"""Numeric ratings: each axis is averaged and put on 0..1, and the overall score is their weighted mean."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from sitegen.config.methods import Scale, ScaleAxis
from sitegen.errors import Problem, suggest
from sitegen.scoring.methods.base import Measure, Method, Step, Tally, mean
from sitegen.scoring.methods.rows import Bools, Floats, Nest, Rows, nested, quotient, runs, total


class ScaleScorer(Method):
    """The overall score is missing if an axis is. An axis that runs against the board's direction is flipped."""

    def __init__(self, options: Scale, frame: pd.DataFrame, without: Iterable[str] = ()) -> None:
        super().__init__(frame)
        self.options = options
        self.without = frozenset(without)
        self.score_measure = Measure("score", "bounded", *(options.scale or options.range or ()))
        named = [axis for axis in self.axes if axis]
        wanted = dict.fromkeys([*options.axes, *named]) if named else [""]
        self.settings = {axis: self._with_defaults(axis) for axis in wanted if axis not in self.without}

    def _with_defaults(self, axis: str) -> ScaleAxis:
        own = self.options.axes.get(axis, ScaleAxis())
        filled = {
            "range": own.range or self.options.range,
            "better": self.options.direction_of(axis),
            "cap": self.options.cap if own.cap is None else own.cap,
        }
        return own.model_copy(update=filled)

    def _range(self, axis: str) -> tuple[float, float]:
        return self.settings[axis].range or (self.score_measure.low, self.score_measure.high)

    def _ratings(self, rows: Rows, axis: str) -> tuple[Nest, Floats]:
        """Capped ratings on one axis, averaged within a turn, then over turns, then nested."""
        cap = self.settings[axis].cap
        starts, turn = runs(rows["turn"])
        turns = total(turn, rows["verdict"] if cap is None else np.minimum(rows["verdict"], cap)) / np.bincount(turn)
        first, reading = runs(rows["reading"][starts])
        nest = Nest(rows, starts[first])
        return nest, nest.sums(total(reading, turns) / np.bincount(reading))

    def _position(self, axis: str, sums: Floats) -> Floats:
        start, end = self._range(axis)
        position = np.clip((mean(sums) - start) / (end - start), 0, 1)
        return position if self.settings[axis].better == self.options.better else 1 - position

    def _on_scale(self, position: Floats) -> Floats:
        return self.score_measure.low + self.score_measure.span * position

    def _own(self, rows: Rows, axis: str) -> Rows:
        return rows.take(rows["axis"] == (self.axes.index(axis) if axis in self.axes else -1))

    def _overall(self, sums: Floats, *, partial: bool = False) -> Floats:
        by_axis = np.split(sums, len(self.settings))
        positions = np.stack([self._position(axis, own) for axis, own in zip(self.settings, by_axis, strict=True)])
        weights = np.array([[own.weight] for own in self.settings.values()])
        if partial:
            weights = weights * ~np.isnan(positions)
            positions = np.nan_to_num(positions)
        return self._on_scale(quotient((weights * positions).sum(axis=0), weights.sum(axis=0)))

    def score(self, rows: Rows) -> Tally:
        units = rows.layout(nested)[0].units
        sums = np.zeros((2 * len(self.settings), len(units.first)))
        for at, axis in enumerate(self.settings):
            nest, own = self._ratings(self._own(rows, axis), axis)
            sums[2 * at : 2 * at + 2, np.searchsorted(units.first, nest.units.first, "right") - 1] = own
        return Tally(self.score_measure, units, sums, self._overall, partial=lambda s: self._overall(s, partial=True))

    def axis_score(self, rows: Rows) -> Tally:
        axis = self.axes[rows["axis"][0]]
        nest, sums = self._ratings(rows, axis)
        return Tally(self.score_measure, nest.units, sums, lambda s: self._on_scale(self._position(axis, s)))

    def axis_measures(self, rows: Rows) -> Iterator[Tally]:
        for axis, own in self.each_axis(rows):
            yield replace(self.axis_score(own), axis=axis)
            harm_rate = self.harm_rate(own) if self.marks_harm_on(axis) else None
            if harm_rate:
                yield replace(harm_rate, axis=axis)

    def without_axes(self, axes: Iterable[str]) -> Method:
        return ScaleScorer(self.options, self.frame, self.without.union(axes))

    def _per_row(self, rows: Rows, by_axis: dict[str, float]) -> Floats:
        return np.array([by_axis.get(axis, np.nan) for axis in self.axes]).take(rows["axis"])

    def _sign(self, rows: Rows) -> Floats:
        """1 where a higher rating is better, and -1 where a lower one is."""
        return self._per_row(rows, {axis: 1 if own.better == "higher" else -1 for axis, own in self.settings.items()})

    def _harm_limits(self) -> dict[str, float]:
        limits = {axis: self.options.harm_limit(axis) for axis in self.settings}
        return {axis: limit for axis, limit in limits.items() if limit is not None}

    def harmful(self, rows: Rows) -> Bools | None:
        if self.options.harmful_at is None:
            return None
        return np.asarray(self._sign(rows) * (rows["verdict"] - self._per_row(rows, self._harm_limits())) <= 0)

    def tested_for_harm(self, rows: Rows) -> Rows:
        if not isinstance(self.options.harmful_at, dict):
            return rows
        return rows.take(~np.isnan(self._per_row(rows, self._harm_limits())))

    def marks_harm_on(self, axis: str) -> bool:
        return self.options.harm_limit(axis) is not None

    def failing(self, rows: Rows) -> Bools:
        """A harm, or a rating in the worse half of its range."""
        middle = self._per_row(rows, {axis: sum(self._range(axis)) / 2 for axis in self.settings})
        poor: Bools = self._sign(rows) * (rows["verdict"] - middle) < 0
        harmful = self.harmful(rows)
        return poor if harmful is None else poor | harmful

    def extreme(self, rows: Rows, *, best: bool) -> Floats:
        ends = {}
        for axis, own in self.settings.items():
            low, high = self._range(axis)
            ends[axis] = high if (own.better == "higher") == best else low
        return self._per_row(rows, ends)

    def worst(self, rows: Rows) -> Floats:
        """A capped rating may lie above its range."""
        ends = {}
        for axis, own in self.settings.items():
            low, high = self._range(axis)
            beyond = [number for number in (own.cap, self.options.harm_limit(axis)) if number is not None]
            ends[axis] = low if own.better == "higher" else max([high, *beyond])
        return self._per_row(rows, ends)

    def alternatives(self) -> Iterator[tuple[str, str, Method]]:
        if len({own.weight for own in self.settings.values()}) > 1:
            even = {axis: own.model_copy(update={"weight": 1}) for axis, own in self.options.axes.items()}
            options = self.options.model_copy(update={"axes": even})
            yield "equal_axes", "", ScaleScorer(options, self.frame, self.without)

    def parameters(self) -> Iterator[tuple[str, str, float]]:
        yield from super().parameters()
        for axis, own in self.settings.items():
            yield "axis_low", axis, self._range(axis)[0]
            yield "axis_high", axis, self._range(axis)[1]
            yield "weight", axis, own.weight
            if own.cap is not None:
                yield "cap", axis, own.cap
        for axis, limit in self._harm_limits().items():
            yield "harmful_at", axis, limit

    def errors(self, rows: Rows) -> Iterator[Problem]:
        if isinstance(self.options.harmful_at, dict):
            for axis in self.options.harmful_at:
                if axis not in self.settings:
                    fix = suggest(axis, filter(None, self.settings)) or "These ratings have no axes. Give one number."
                    yield Problem("unknown axis", f"'harmful_at' names {axis!r}, which is no axis here.", fix)
        for axis, limit in self._harm_limits().items():
            low, high = self.options.bounds(axis) or self._range(axis)
            best = high if self.settings[axis].better == "higher" else low
            if not low <= limit <= high or limit == best:
                where = f" on {axis!r}" if axis else ""
                cause = f"With 'harmful_at' at {limit:g}, either every rating{where} or none would be a harm."
                fix = "Give the mildest rating that is a harm. It may be one per axis: 'harmful_at: {safety: 1}'."
                yield Problem("bad value", cause, fix)

    def steps(self, reading: Rows) -> Iterator[Step]:
        for axis in self.settings:
            own = self._own(reading, axis)
            if len(own):
                _, sums = self._ratings(own, axis)
                yield Step("position", self._position(axis, sums)[0], axis=axis, given=mean(sums)[0])
        yield Step("weighted_mean", self._share_of_scale(reading))
