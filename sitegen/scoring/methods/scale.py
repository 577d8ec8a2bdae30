"""Numeric ratings: each axis is averaged and put on 0..1, and the overall score is their weighted mean."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from sitegen.config.fields import Better, Name, Number, Range, Weight, refuse
from sitegen.config.options import AxisOptions, MethodOptions
from sitegen.scoring.methods.base import Measure, Method, Step, Tally, mean
from sitegen.scoring.methods.rows import Floats, Nest, Rows, nested, quotient, runs, total


class ScaleAxis(AxisOptions):
    range: Range | None = None
    better: Better | None = None
    weight: Weight = 1
    cap: Number | None = None


class Scale(MethodOptions):
    name: Literal["scale"]
    axes: Mapping[Name, ScaleAxis] = {}
    range: Range | None = None
    """The range of the ratings, for each axis that does not give its own."""
    scale: Range | None = None
    better: Better = "higher"
    cap: Number | None = None
    level_weights: dict[Name, Weight] = {}

    noun = "item"
    open_options: ClassVar = {"level_weights": "weights"}

    @model_validator(mode="after")
    def _has_range(self) -> Self:
        if not self.range and not (self.scale and self.axes and all(axis.range for axis in self.axes.values())):
            fix = "Add one, such as 'range: [1, 5]'; or give 'scale', and a range for every axis."
            raise refuse("missing key", "The method 'scale' needs the range of the ratings.", fix)
        return self

    def bounds(self, axis: str) -> tuple[float, float] | None:
        """A rating that will be capped may lie above the range."""
        own = self.axes.get(axis, ScaleAxis())
        ends = own.range or self.range
        return ends and (ends[0], ends[1] if self.cap is None and own.cap is None else np.inf)

    def scorer(self, frame: pd.DataFrame) -> Method:
        return ScaleScorer(self, frame)


class ScaleScorer(Method):
    """The overall score is missing if an axis is. An axis that runs against the board's direction is flipped."""

    def __init__(self, chosen: Scale, frame: pd.DataFrame, without: Iterable[str] = ()) -> None:
        super().__init__(frame)
        self.options, self.better, self.without = chosen, chosen.better, frozenset(without)
        self.score_measure = Measure("score", "bounded", *(chosen.scale or chosen.range or ()))
        named = [axis for axis in self.axes if axis]
        wanted = dict.fromkeys([*chosen.axes, *named]) if named else {"": None}
        self.rules = {axis: self._rule(axis) for axis in wanted if axis not in self.without}

    def _rule(self, axis: str) -> ScaleAxis:
        own, chosen = self.options.axes.get(axis, ScaleAxis()), self.options
        cap = chosen.cap if own.cap is None else own.cap
        return own.model_copy(
            update={"range": own.range or chosen.range, "better": own.better or self.better, "cap": cap}
        )

    def _range(self, axis: str) -> tuple[float, float]:
        return self.rules[axis].range or (self.score_measure.low, self.score_measure.high)

    def _ratings(self, rows: Rows, axis: str) -> tuple[Nest, Floats]:
        """Capped ratings on one axis, averaged within a turn, then over turns, then nested."""
        cap = self.rules[axis].cap
        starts, turn = runs(rows["turn"])
        turns = total(turn, rows["verdict"] if cap is None else np.minimum(rows["verdict"], cap)) / np.bincount(turn)
        first, reading = runs(rows["reading"][starts])
        nest = Nest(rows, starts[first])
        return nest, nest.sums(total(reading, turns) / np.bincount(reading))

    def _position(self, axis: str, sums: Floats) -> Floats:
        start, end = self._range(axis)
        position = np.clip((mean(sums) - start) / (end - start), 0, 1)
        return position if self.rules[axis].better == self.better else 1 - position

    def _on_scale(self, position: Floats) -> Floats:
        return self.score_measure.low + (self.score_measure.high - self.score_measure.low) * position

    def _own(self, rows: Rows, axis: str) -> Rows:
        return rows.take(rows["axis"] == (self.axes.index(axis) if axis in self.axes else -1))

    def _overall(self, sums: Floats, *, partial: bool = False) -> Floats:
        positions = np.stack([self._position(axis, sums[2 * at : 2 * at + 2]) for at, axis in enumerate(self.rules)])
        weights = np.array([[rule.weight] for rule in self.rules.values()])
        if partial:
            weights, positions = weights * ~np.isnan(positions), np.nan_to_num(positions)
        return self._on_scale(quotient((weights * positions).sum(axis=0), weights.sum(axis=0)))

    def score(self, rows: Rows) -> Tally:
        units = rows.layout(nested)[0].units
        sums = np.zeros((2 * len(self.rules), len(units.first)))
        for at, axis in enumerate(self.rules):
            nest, own = self._ratings(self._own(rows, axis), axis)
            sums[2 * at : 2 * at + 2, np.searchsorted(units.first, nest.units.first, "right") - 1] = own
        return Tally(self.score_measure, units, sums, self._overall, partial=lambda s: self._overall(s, partial=True))

    def axis_score(self, rows: Rows) -> Tally:
        axis = self.axes[rows["axis"][0]]
        nest, sums = self._ratings(rows, axis)
        return Tally(self.score_measure, nest.units, sums, lambda s: self._on_scale(self._position(axis, s)))

    def axis_measures(self, rows: Rows) -> Iterator[Tally]:
        return (replace(self.axis_score(own), axis=axis) for axis, own in self.each_axis(rows))

    def without_axes(self, axes: Iterable[str]) -> Method:
        return ScaleScorer(self.options, self.frame, self.without.union(axes))

    def extreme(self, rows: Rows, *, best: bool) -> Floats:
        ends = {axis: self._range(axis)[(rule.better == "higher") == best] for axis, rule in self.rules.items()}
        return np.asarray(np.array([ends.get(axis, np.nan) for axis in self.axes])[rows["axis"]])

    def alternatives(self) -> Iterator[tuple[str, str, Method]]:
        if len({rule.weight for rule in self.rules.values()}) > 1:
            even = {axis: rule.model_copy(update={"weight": 1}) for axis, rule in self.options.axes.items()}
            yield (
                "equal_axes",
                "",
                ScaleScorer(self.options.model_copy(update={"axes": even}), self.frame, self.without),
            )

    def parameters(self) -> Iterator[tuple[str, str, float]]:
        yield from super().parameters()
        for axis, rule in self.rules.items():
            yield "axis_low", axis, self._range(axis)[0]
            yield "axis_high", axis, self._range(axis)[1]
            yield "weight", axis, rule.weight
            if rule.cap is not None:
                yield "cap", axis, rule.cap

    def steps(self, reading: Rows) -> Iterator[Step]:
        for axis in self.rules:
            if len(own := self._own(reading, axis)):
                _, sums = self._ratings(own, axis)
                yield Step("On 0 to 1", self._position(axis, sums)[0], axis=axis, given=mean(sums)[0])

    def last_steps(self, reading: Rows) -> Iterator[Step]:
        measure = self.score_measure
        place = (self.score(reading).each()[0] - measure.low) / (measure.high - measure.low)
        yield Step("Weighted mean of these, as a share of the scale", place)
