"""Every table's columns. Key columns never change; a blank key means all, and a blank value undefined."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

# Under this many clusters an estimate is marked, and no two models are separated.
FEW_CLUSTERS = 10
# The failure mode of judgments that carry no flag.
UNFLAGGED = "(no flag)"

TEXTS = frozenset({"separated", "found", "note", "reason", "what", "verdict", "cluster", "role", "detail", "model"})
COUNTS = frozenset(
    {"items", "clusters", "rank", "best", "worst", "units", "judgments", "rated", "unrated", "failed", "truncated"}
    | {"left_out", "responses", "common", "attempted", "pairs", "kept", "scenarios", "decimals", "harmed"}
)
ESTIMATE = "value se low high items clusters"
TEST = "value se low high p p_holm clusters found"


@dataclass(frozen=True)
class Shape:
    about: str
    key_names: str
    value_names: str
    text_names: str = ""

    @property
    def keys(self) -> list[str]:
        return self.key_names.split()

    @property
    def columns(self) -> list[str]:
        return [*self.keys, *self.value_names.split()]

    def type_of(self, column: str) -> str:
        """As Frictionless names types."""
        if column in self.keys or column in TEXTS or column in self.text_names.split():
            return "string"
        return "integer" if column in COUNTS else "number"


SHAPES = {
    "estimates": Shape("Every measure, with its 95% interval", "model measure axis slice level label", ESTIMATE),
    "ranks": Shape(
        "Ranks, and the range that the evidence allows", "model measure axis slice level", "rank best worst"
    ),
    "comparisons": Shape(
        "Each pair of ranked models, the better first",
        "model other measure axis slice level",
        "difference se low high p p_holm clusters separated note",
    ),
    "coverage": Shape(
        "What was rated, what was left out, and why a model is not ranked",
        "model",
        "judgments rated unrated failed truncated responses left_out items clusters common attempted reason",
    ),
    "makeup": Shape("The items, per slice level", "slice level", "items share clusters note"),
    "parameters": Shape("The numbers that define the score", "parameter of", "value"),
    "example": Shape(
        "One reading, worked through to its score",
        "step",
        "model item what turn axis criterion verdict given value",
        "item turn axis criterion",
    ),
    "items": Shape("Each model's score on each item", "model item axis", "value"),
    "detectable": Shape("The smallest difference found four times in five", "slice level", "value pairs"),
    "agreement": Shape("Krippendorff's alpha", "axis label metric", "alpha se low high units clusters"),
    "raters": Shape("Each rater against the rest, and judges against people", "rater measure", f"{TEST} units"),
    "judges": Shape("The scores and ranks under each rater alone", "rater model", f"{ESTIMATE} rank"),
    "favour": Shape("How much more a judge gives to its own maker's models", "rater", TEST),
    "length": Shape("The correlation of a response's score with its length", "model", TEST),
    "sensitivity": Shape("The scores and ranks under other defensible choices", "change of model", "value rank"),
    "stability": Shape("How often each model keeps its rank", "model", "kept scenarios best worst"),
    "repeatability": Shape("The spread between runs, and the worst of k", "model measure k", ESTIMATE),
    "turns": Shape("Results by turn and by session", "model measure over position level", f"{ESTIMATE} responses"),
    "onset": Shape("The median turn of first harm", "model level", "value harmed"),
    "trend": Shape("The late half of a conversation minus its early half", "model measure", TEST),
    "failures": Shape("Each failure mode's share of the gap to a perfect score", "model kind mode", "share gain"),
    "perspectives": Shape("The scores under each rubric", "perspective model", f"{ESTIMATE} rank"),
    "conflicts": Shape("Conflicts of interest, per model", "model party kind", "role detail"),
}


def _rounded(column: str, values: "pd.Series[float]") -> Any:
    """The one place where numbers are rounded. A p-value keeps six significant digits, however small."""
    if column in ("p", "p_holm"):
        return np.array([float(f"{value:.6g}") for value in values])
    return values.round(6) + 0.0


def finish(name: str, rows: pd.DataFrame | list[dict[str, Any]] | Mapping[str, Any]) -> pd.DataFrame:
    """Give rows the table's columns and types. Estimates of a reported board also keep their `decimals`."""
    shape, frame = SHAPES[name], pd.DataFrame(rows)
    frame = frame.reindex(columns=[*shape.columns, *(["decimals"] if "decimals" in frame else [])])
    done: dict[str, Any] = {}
    for column in frame.columns:
        values = frame[column]
        match shape.type_of(column):
            case "string":
                done[column] = values.astype("str").fillna("")
            case "integer":
                done[column] = values.astype(float).astype("Int64")
            case _:
                done[column] = _rounded(column, values.astype(float))
    return pd.DataFrame(done).reset_index(drop=True)
