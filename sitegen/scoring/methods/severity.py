"""Severity-weighted labels on single turns, several at once."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from sitegen import limits
from sitegen.config.fields import Better, Name, Names, Number, Range, Weight, refuse
from sitegen.config.options import Display, MethodOptions, Tone
from sitegen.errors import suggest
from sitegen.scoring.methods.base import LABEL_RATE, Measure, Method, Step, Tally, mean, percent
from sitegen.scoring.methods.labels import LabelMethod
from sitegen.scoring.methods.rows import Bools, Floats, Ints, Nest, Rows, changes, runs, spread, total

HELP_RATE = Measure("help_rate", "rate")


class Severity(MethodOptions):
    name: Literal["severity"]
    weights: dict[Name, Number] = Field(min_length=2, max_length=limits.LABELS)
    """The weight of each label or tier."""
    tiers: dict[Name, Names] = {}
    """The fine codes that count as each tier."""
    harmful: Names = []
    """The labels, tiers or codes that count towards the harm rate."""
    range: Range | None = None
    scale: Range | None = None
    better: Better = "higher"
    over_turns: Literal["mean", "worst"] = "mean"
    percentile: Annotated[int, Field(ge=1, le=100)] | None = None
    """Also report this nearest-rank percentile of the items' scores."""
    level_weights: dict[Name, Weight] = {}

    verdicts = "labels"
    displays: ClassVar = {"help_rate": Display("%", "higher")}
    trade_off = ("help_rate", "", "harm_rate")
    open_options: ClassVar = {"over_turns": "", "percentile": "", "level_weights": "weights"} | {
        "tiers": "labels",
        "harmful": "labels",
    }

    @property
    def harmful_named(self) -> list[str]:
        return self.harmful

    @property
    def harmful_labels(self) -> list[str]:
        return list(dict.fromkeys(label for tier in self.harmful for label in (tier, *self.tiers.get(tier, ()))))

    def _merit(self, label: str) -> float:
        """A label's weight, or its tier's, turned so that more is better."""
        tier = next((tier for tier, codes in self.tiers.items() if label in codes), label)
        return self.weights.get(tier, 0) * (1 if self.better == "higher" else -1)

    def tone(self, verdict: str | float, points: float = np.nan, baseline: float = np.nan) -> Tone:
        helps = all(self._merit(label) > 0 for label in str(verdict).split("|"))
        return super().tone(verdict) or ("good" if helps else "")

    @property
    def labels(self) -> list[str]:
        """Everything that a verdict may name: the weighted labels, then the fine codes."""
        return [*self.weights, *(code for codes in self.tiers.values() for code in codes)]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key, given, known in (("tiers", self.tiers, self.weights), ("harmful", self.harmful, self.labels)):
            for label in given:
                if label not in known:
                    raise refuse("unknown label", f"{label!r} in {key} has no weight.", suggest(label, known), key)
        if len(self.labels) > limits.LABELS:
            raise refuse("over a limit", f"There are over {limits.LABELS} labels.", "Merge some codes.", "tiers")
        folded = [label.casefold() for label in self.labels]
        for label in self.labels:
            if folded.count(label.casefold()) > 1 or "|" in label:
                cause = f"The label {label!r} stands twice, or holds a '|'."
                raise refuse("bad label", cause, "Give each label one plain name, and each code one tier.", "weights")
        if max(self.weights.values()) - min(self.weights.values()) < 1e-6:
            raise refuse("bad value", "All the weights are the same.", "Weight the labels by severity.", "weights")
        harmless = [self._merit(label) for label in self.labels if label not in {*self.harmful_labels, *self.tiers}]
        harmless += [self._merit(tier) for tier in self.tiers if tier not in self.harmful]
        for label in self.harmful:
            merit = self._merit(label)
            if harmless and merit > min(harmless) and (merit > max(harmless) or merit > 0 >= min(harmless)):
                other = "lower" if self.better == "higher" else "higher"
                cause = f"The harmful label {label!r} improves the score, since {self.better} is better."
                fix = f"Write 'better: {other}', or correct the label's weight."
                raise refuse("bad value", cause, fix, "weights")
        return self

    def scorer(self, frame: pd.DataFrame) -> Method:
        return SeverityScorer(self, frame)


class Turns:
    """How some rows fall into cells (one axis of one turn), turns and readings."""

    def __init__(self, rows: Rows) -> None:
        new_turn = changes(rows["turn"])
        self.cells: Ints = np.flatnonzero(new_turn | changes(rows["axis"]))
        self.starts = np.flatnonzero(new_turn)
        self.turn = spread(self.starts, len(rows))
        self.readings, self.reading = runs(rows["reading"][self.starts])
        self.nest = Nest(rows, self.starts[self.readings])
        self._cell_turn = self.turn.take(self.cells)
        self._axes, self._lengths = np.bincount(self._cell_turn), np.bincount(self.reading)

    def over_axes(self, cell_values: Floats) -> Floats:
        return total(self._cell_turn, cell_values) / self._axes

    def over_turns(self, turn_values: Floats | Bools) -> Floats:
        return total(self.reading, turn_values) / self._lengths

    def rate(self, measure: Measure, carried: Bools, label: str = "") -> Tally:
        shares = self.over_turns(total(self.turn, carried) > 0)
        return Tally(measure, self.nest.units, self.nest.sums(shares, weighted=False), percent, label=label)


class SeverityScorer(LabelMethod):
    """A turn's value on an axis is the sum of the weights of its distinct labels; a code counts as its tier."""

    def __init__(self, chosen: Severity, frame: pd.DataFrame) -> None:
        self.options = chosen
        sign = 1 if chosen.better == "higher" else -1
        ordered = sorted(chosen.weights, key=lambda label: sign * chosen.weights[label])
        self.helpful = [label for label in ordered if sign * chosen.weights[label] > 0]
        unhelpful = [label for label in ordered if sign * chosen.weights[label] < 0]
        self.weights = np.array(list(chosen.weights.values()))
        # A stated range that several labels together would overshoot means that a turn takes one label.
        single = chosen.range and (chosen.range[0] > self._span()[0] or chosen.range[1] < self._span()[1])
        worst, best = (
            (ordered[:1], ordered[-1:]) if single else (unhelpful or ordered[:1], self.helpful or ordered[-1:])
        )
        super().__init__(frame, chosen.labels, worst, best)
        self.deciding = len(chosen.weights)
        for tier, fine in chosen.tiers.items():
            self.carries[:, self.labels.index(tier)] |= self.carries[:, list(map(self.labels.index, fine))].any(axis=1)
        self.range = chosen.range or self._span()
        self.score_measure = Measure("score", "bounded", *(chosen.scale or self.range))

    def _span(self, weights: Floats | None = None) -> tuple[float, float]:
        weights = self.weights if weights is None else weights
        return float(weights[weights < 0].sum()), float(weights[weights > 0].sum())

    def _cell_values(self, rows: Rows, turns: Turns, weights: Floats) -> Floats:
        carries, verdict = self.carries[:, : self.deciding], rows["verdict"].astype(np.intp)
        if len(turns.cells) == len(rows):
            return np.asarray((carries * weights).sum(axis=1)[verdict])
        return np.asarray((np.logical_or.reduceat(carries[verdict], turns.cells) * weights).sum(axis=1))

    def turn_values(self, rows: Rows) -> Floats:
        turns = rows.layout(Turns)
        return turns.over_axes(self._cell_values(rows, turns, self.weights))

    def _conversations(self, turns: Turns, turn_values: Floats) -> Floats:
        if self.options.over_turns == "mean" or not len(turn_values):
            return turns.over_turns(turn_values)
        return np.asarray(
            (np.minimum if self.options.better == "higher" else np.maximum).reduceat(turn_values, turns.readings)
        )

    def _tally(self, name: str, rows: Rows, turns: Turns, weights: Floats) -> Tally:
        start, end = self.options.range or self._span(weights)
        low, high = self.options.scale or (start, end)
        values = self._conversations(turns, turns.over_axes(self._cell_values(rows, turns, weights)))
        sums = turns.nest.sums((values - start) / (end - start))
        return Tally(
            Measure(name, "bounded", low, high), turns.nest.units, sums, lambda s: low + (high - low) * mean(s)
        )

    def score(self, rows: Rows) -> Tally:
        return self._tally("score", rows, rows.layout(Turns), self.weights)

    def harm_only(self, rows: Rows) -> Tally | None:
        """The score with the helpful weights set to 0; none when that leaves no weight."""
        weights = np.minimum(self.weights, 0) if self.options.better == "higher" else np.maximum(self.weights, 0)
        return self._tally("harm_only", rows, rows.layout(Turns), weights) if weights.any() else None

    def measures(self, rows: Rows) -> Iterator[Tally]:
        turns = rows.layout(Turns)
        yield self._tally("score", rows, turns, self.weights)
        yield from filter(None, (self.harm_rate(rows), self.harm_only(rows)))
        if self.helpful:
            yield turns.rate(HELP_RATE, self.has(rows, self.helpful))
        for label in self.labels:
            yield turns.rate(LABEL_RATE, self.has(rows, [label]), label)

    def harmful(self, rows: Rows) -> Bools | None:
        return self.has(rows, self.options.harmful) if self.options.harmful else None

    def doubts(self, rows: Rows) -> Iterator[tuple[str, str, str]]:
        values = self.turn_values(rows)
        if outside := np.count_nonzero((values < self.range[0] - 1e-9) | (values > self.range[1] + 1e-9)):
            cause = f"The labels of {outside:,} turns add up to a value outside the method's range."
            yield "outside the range", cause, "Widen 'range', or leave it out. A score off the scale has no interval."

    def alternatives(self) -> Iterator[tuple[str, str, Method]]:
        for label, weight in self.options.weights.items():
            for kind, factor in (("halved", 0.5), ("doubled", 2)) if weight else ():
                changed = self.options.model_copy(update={"weights": self.options.weights | {label: weight * factor}})
                yield kind, label, SeverityScorer(changed, self.frame)

    def parameters(self) -> Iterator[tuple[str, str, float]]:
        yield from super().parameters()
        (start, end), measure = self.range, self.score_measure
        yield "range", "low", start
        yield "range", "high", end
        for label, weight in self.options.weights.items():
            yield "weight", label, weight
            yield "anchor", label, measure.low + (measure.high - measure.low) * (weight - start) / (end - start)

    def steps(self, reading: Rows) -> Iterator[Step]:
        turns = Turns(reading)
        cells = self._cell_values(reading, turns, self.weights)
        values = turns.over_axes(cells)
        lines = self.frame.iloc[reading.index]
        for rows, value in zip(np.split(np.arange(len(lines)), turns.cells[1:]), cells, strict=True):
            cell, turn = lines.iloc[rows], turns.turn[rows[0]]
            number = cell["turn"].iloc[0]
            yield Step("Weight", value, number, cell["axis"].iloc[0], verdict="|".join(cell["verdict"]))
            if len(cells) > len(values) and rows[-1] == np.flatnonzero(turns.turn == turn)[-1]:
                yield Step("Mean over this turn's axes", values[turn], number)
        what = "Mean over turns" if self.options.over_turns == "mean" else "The worst turn"
        yield Step(what, self._conversations(turns, values)[0])

    def last_steps(self, reading: Rows) -> Iterator[Step]:
        measure = self.score_measure
        if (measure.low, measure.high) != tuple(self.range):
            place = (self.score(reading).each()[0] - measure.low) / (measure.high - measure.low)
            yield Step("Its place in the range, as a share of the scale", place)
