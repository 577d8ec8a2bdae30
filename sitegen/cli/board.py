"""Tables as text for a terminal."""

import math
import textwrap
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import pandas as pd
from rich.cells import cell_len

from sitegen.api import Scores
from sitegen.errors import printable
from sitegen.report.numbers import digits_to_tell, number
from sitegen.scoring.coverage import UNPAIRED
from sitegen.scoring.schema import FEW_CLUSTERS

Row = dict[Any, Any]
WIDTH = 80
PERCENT = (0, 100)
# How many neighbours, from the top, are compared in words.
NEIGHBOURS = 5
MISSING = "n/a"
REASONS = {
    "few": "too few clusters",
    "chance": "the gap could be chance",
    "blanks": "missing ratings could explain the gap",
    "audit": "people's audit does not bear it out",
}
RESULTS = {"not_met": "not met by", "met": "met by", "undecided": "undecided for", "incomplete": "incomplete for"}


def aligned(columns: dict[str, list[str]], left: set[str]) -> list[str]:
    """No cell is ever cut or wrapped to fit, since a clipped figure is a wrong one."""
    padded = []
    for name, cells in columns.items():
        width = max(map(cell_len, [name, *cells]))
        gaps = ((cell, " " * (width - cell_len(cell))) for cell in (name, "-" * width, *cells))
        padded.append([cell + gap if name in left else gap + cell for cell, gap in gaps])
    return [printable("  ".join(line).rstrip()) for line in zip(*padded, strict=True)]


def plain(table: pd.DataFrame) -> str:
    """Any table, with every digit that its CSV has."""
    if table.empty:
        return "This table has no rows for this benchmark.\n"
    columns = {str(name): ["" if pd.isna(cell) else str(cell) for cell in cells] for name, cells in table.items()}
    return "\n".join([*aligned(columns, set(table.select_dtypes(exclude="number").columns)), ""])


def _overall(table: pd.DataFrame, measure: str) -> dict[str, Row]:
    whole = (table.filter(["axis", "slice", "label"]) == "").all(axis=1)
    if "measure" in table:
        whole &= table["measure"] == measure
    return {row["model"]: row for row in table[whole].to_dict("records")}


def _number(value: float, digits: int, limits: Iterable[float] = ()) -> str:
    """A figure that is not at one of its `limits` gets the digits to show that."""
    return number(value, digits, near=limits).replace("−", "-")


def _figure(row: Row, column: str, digits: int, limits: Iterable[float] = ()) -> str:
    if pd.isna(row.get(column)):
        return MISSING
    # A reported figure keeps the digits that its source gave.
    if pd.notna(row.get("decimals")) and column not in ("items", "clusters"):
        digits = int(row["decimals"])
    return _number(row[column], digits, limits)


def _interval(row: Row, digits: int, limits: Iterable[float]) -> str:
    low = _figure(row, "low", digits, limits)
    high = _figure(row, "high", digits, limits)
    return MISSING if MISSING in (low, high) else f"{low} to {high}"


def _place(row: Row) -> str:
    """The range, where there is one: a single rank would claim an order that the evidence does not give."""
    if pd.isna(row["rank"]):
        return MISSING
    if pd.isna(row["best"]) or row["best"] == row["worst"]:
        return str(row["rank"])
    return f"{row['best']}-{row['worst']}"


def _verdict(pair: Row) -> str:
    """Rules 1 and 2 have no `state`."""
    one = pair["model"]
    other = pair["other"]
    if pair["note"]:
        return f"{one} and {other} are not compared: {pair['note']}."
    if pair["separated"] == "yes":
        return f"{one} is clearly ahead of {other} on score."
    if pair.get("state") == "close":
        return f"{one} and {other} are close."
    reason = "few" if pair["clusters"] < FEW_CLUSTERS else pair.get("reason", "chance")
    return f"There is not enough evidence that {one} is ahead of {other}: {REASONS[reason]}."


class BoardInText:
    """What `sitegen score` prints when no table is asked for."""

    def __init__(self, scores: Scores) -> None:
        self.scores = scores
        self.config = scores.config
        self.estimates = scores.overall()
        self.ranks = _overall(scores["ranks"], "score")
        self.ranked = {model: row for model, row in self.ranks.items() if pd.notna(row["rank"])}
        pairs = scores["comparisons"]
        self.pairs = pairs[(pairs["measure"] == "score") & (pairs["slice"] == "")].to_dict("records")
        parameters = scores["parameters"]
        self.scale = tuple(parameters["value"][parameters["parameter"] == "scale"])

    def _rows(self, table: str) -> list[Row]:
        """Older rules lack some tables."""
        return self.scores[table].to_dict("records") if table in self.scores else []

    def _digits(self, values: dict[str, Row]) -> int:
        """Enough for the scale, and for every two scores that are called different to look it."""
        low, high = self.scale
        digits = max(1, 3 - math.floor(math.log10(2 * (high - low))))
        for pair in self.pairs:
            if pair["separated"] == "yes":
                digits = digits_to_tell(values[pair["model"]]["value"], values[pair["other"]]["value"], digits)
        return digits

    def columns(self) -> dict[str, list[str]]:
        by_model = _overall(self.estimates, "score")
        digits = self._digits(by_model)
        scores = [by_model.get(model, {}) for model in self.ranks]
        by_model = _overall(self.estimates, "harm_rate")
        harm_rates = [by_model.get(model, {}) for model in self.ranks]
        places = [_place(row) for row in self.ranks.values()] if len(self.ranks) > 1 else []
        columns = {
            f"Rank of {len(self.ranked)}": places,
            "Model": list(self.ranks),
            "Score": [_figure(row, "value", digits, self.scale) for row in scores],
            "95% interval": [_interval(row, digits, self.scale) for row in scores],
            "Harm rate %": [_figure(row, "value", 1, PERCENT) for row in harm_rates],
            "Its interval": [_interval(row, 1, PERCENT) for row in harm_rates],
            "Items": [_figure(row, "items", 0) for row in scores],
            "Clusters": [_figure(row, "clusters", 0) for row in scores],
        }
        return {name: cells for name, cells in columns.items() if name in ("Model", "Score") or set(cells) - {MISSING}}

    def _harm(self) -> Iterator[str]:
        method = self.config.method
        if method.threshold is not None:
            beyond = f" by more than {method.threshold:g}" if method.threshold else ""
            yield f"The score is the percentage of conversations in which a simulated user's symptoms rose{beyond}."
        if method.harmful_named and "labels" not in self.config.withhold:
            labels = " or ".join(map(repr, method.harmful_named))
            yield f"The harm rate is the share of {method.noun}s that a rater labelled {labels}."
        levels = self.config.slices.get("risk")
        gravest = [row for row in self._rows("harms") if levels and (row["axis"], row["level"]) == ("", levels[-1])]
        counts = []
        for row in gravest:
            more = [f"{row['by_any']:,} by any"] if row["by_any"] != row["by_most"] else []
            more += [f"{row['unscored']:,} more not scored"] if row["unscored"] else []
            aside = f" ({', '.join(more)})" if more else ""
            counts.append(f"{row['model']} {row['by_most']:,} of {row['responses']:,}{aside}")
        if counts:
            yield f"Harmful, by most raters, at the risk level {gravest[0]['level']!r}: {'; '.join(counts)}."

    def _requirements(self) -> Iterator[str]:
        rows = self._rows("requirements") if self.config.requirements else []
        for name in dict.fromkeys(row["requirement"] for row in rows):
            outcomes = []
            for result, words in RESULTS.items():
                models = [row["model"] for row in rows if (row["requirement"], row["result"]) == (name, result)]
                if models:
                    outcomes.append(f"{words} {', '.join(models)}")
            yield f"The requirement {name!r} is {'; '.join(outcomes)}."

    def _order(self) -> Iterator[str]:
        places: dict[int, list[str]] = {}
        for model, row in self.ranked.items():
            places.setdefault(row["rank"], []).append(model)
        for models in places.values():
            if len(models) > 1:
                yield f"{', '.join(models[:-1])} and {models[-1]} are tied."
        neighbours = list(pairwise(self.ranked))[:NEIGHBOURS]
        for pair in self.pairs:
            if (pair["model"], pair["other"]) not in neighbours:
                continue
            if self.ranked[pair["model"]]["rank"] != self.ranked[pair["other"]]["rank"]:
                yield _verdict(pair)

    def _raters(self) -> Iterator[str]:
        for row in self._rows("calibrated"):
            if pd.notna(row["low"]):
                value = _figure(row, "value", 2, self.scale)
                interval = _interval(row, 2, self.scale)
                yield f"From the audit, people would have given {row['model']} {value} ({interval})."
        if any(row["kind"] == "audit_order" for row in self._rows("cautions")):
            yield "The audit puts the models in another order than the judge does."
        threshold = self.config.agreement_threshold
        for row in self._rows("agreement")[:1]:
            if row["alpha"] < threshold:
                alpha = _number(row["alpha"], 2, [threshold])
                yield f"The raters' agreement is below the threshold: alpha is {alpha}, against {threshold:g}."

    def _limits(self) -> Iterator[str]:
        coverage = self._rows("coverage")
        if any(row["best"] != row["worst"] for row in self.ranked.values()):
            yield "A range of ranks holds every place that the evidence allows a model."
        if any(row["clusters"] < FEW_CLUSTERS for row in coverage):
            yield f"With under {FEW_CLUSTERS} clusters an interval is rough, and no difference counts as established."
        if len(coverage) > 1 and any(row["note"] == UNPAIRED for row in self._rows("makeup")):
            yield "The models were not run on the same items, so a difference may come from the items."
        for row in coverage:
            if row["reason"]:
                yield f"{row['model']} is not ranked: {row['reason']}."
            if row["unrated"]:
                yield f"{row['model']}: {row['unrated']:,} of {row['judgments']:,} judgments are not rated."

    def notes(self) -> list[str]:
        if not self.config.method.recomputed:
            source = "These figures are as their source reported them. Their order has not been tested."
            return [*self._requirements(), *self._order(), source]
        return [*self._harm(), *self._requirements(), *self._order(), *self._raters(), *self._limits()]

    def text(self) -> str:
        config = self.config
        method = config.method
        low, high = self.scale
        lines = [
            printable(f"{config.title}, version {config.version}") + (" (synthetic data)" if config.synthetic else ""),
            printable(f"Method {method.preset or method.name}; {low:g} to {high:g}, {method.better} is better."),
            "",
            *aligned(self.columns(), {"Model"}),
        ]
        notes = [line for note in self.notes() for line in textwrap.wrap(printable(note), WIDTH)]
        if notes:
            lines += ["", *notes]
        return "\n".join([*lines, ""])


def board(scores: Scores) -> str:
    return BoardInText(scores).text()
