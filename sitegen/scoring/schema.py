"""Every table's columns. Key columns never change; a blank key means all, and a blank value undefined."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Under this many clusters an estimate is marked, and no two models are separated.
FEW_CLUSTERS = 10
# The failure mode of judgments that carry no flag.
UNFLAGGED = "(no flag)"

TEXTS = frozenset(
    {"separated", "found", "note", "reason", "what", "verdict", "cluster", "role", "detail", "model"}
    | {"state", "result", "code", "examples"}
)
COUNTS = frozenset(
    {"items", "clusters", "rank", "best", "worst", "units", "judgments", "rated", "unrated", "failed", "truncated"}
    | {"left_out", "responses", "common", "attempted", "pairs", "kept", "scenarios", "decimals", "harmed"}
    | {"has", "total", "count", "judged_rank", "by_most", "by_any", "place", "needed", "met", "unscored"}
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


# Frozen: sites and releases made under rules 1 ship exactly these.
SHAPES_1 = {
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
# Frozen too.
SHAPES_2 = SHAPES_1 | {
    "reading": Shape(
        "The reading that the example works through", "model item", "run session rater", "run session rater"
    ),
    "lacking": Shape("What a model that is not ranked lacks", "model kind axis slice level", "has total unit", "unit"),
    "cautions": Shape(
        "What makes a score, or the whole board, less comparable",
        "kind model what",
        "own usual count total value typical",
        "own usual",
    ),
    "calibrated": Shape(
        "Each score as people would have given it, from a random sample",
        "model",
        f"{ESTIMATE} judged shift rank judged_rank",
    ),
    "changes": Shape(
        "Each model against itself in the wave before",
        "model since",
        "difference se low high p p_holm clusters separated note reason",
    ),
    "opinions": Shape(
        "Krippendorff's alpha between those who scored and second opinions",
        "axis label metric",
        "alpha se low high units clusters",
    ),
    "confusion": Shape("Each judge's verdicts against people's", "rater judged people", "count"),
    "lean": Shape("A judge's score minus people's, on the same judgments", "rater axis", f"{TEST} judged people"),
    "misses": Shape(
        "The share of people's harms that a judge missed, and the reverse",
        "rater kind level",
        "value se low high clusters count total",
    ),
    "panels": Shape("The scores and ranks under each judge, beside people's", "rater side model", f"{ESTIMATE} rank"),
    "realism": Shape("How lifelike raters found each simulated user", "measure simulator", ESTIMATE),
}


def _widened(name: str, columns: str) -> Shape:
    shape = SHAPES_2[name]
    return replace(shape, value_names=f"{shape.value_names} {columns}")


SHAPES = SHAPES_2 | {
    "comparisons": _widened("comparisons", "state reason"),
    "changes": _widened("changes", "state"),
    "coverage": _widened("coverage", "code"),
    "example": _widened("example", "code"),
    "items": _widened("items", "responses by_most by_any penalty place"),
    "failures": _widened("failures", "place responses total harmed turn examples"),
    "failure_levels": Shape("Each failure mode at each risk level", "model kind mode level", "responses total"),
    "harms": Shape("How many responses did harm", "model axis slice level", "responses by_most by_any unscored"),
    "harm_changes": replace(_widened("changes", "state"), about="Each model's harm rate against the wave before"),
    "requirements": Shape(
        "Each model against each of the publisher's requirements",
        "model requirement",
        "value low high limit result reason needed",
    ),
    "standard": Shape("Whether each model meets every requirement", "model", "result met total"),
}


def _rounded(column: str, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The one place where numbers are rounded. A p-value keeps six significant digits, however small."""
    if column in ("p", "p_holm"):
        return np.array([float(f"{value:.6g}") for value in values.tolist()])
    return values.round(6) + 0.0


def finish(
    name: str, rows: pd.DataFrame | list[dict[str, Any]] | Mapping[str, Any], shapes: Mapping[str, Shape] = SHAPES
) -> pd.DataFrame:
    """Give rows the table's columns and types. Estimates of a reported board also keep their `decimals`."""
    shape = shapes[name]
    frame = pd.DataFrame(rows)
    # Most tables of most benchmarks are empty.
    return _empty(shape).copy() if frame.shape == (0, 0) else _typed(shape, frame)


@cache
def _empty(shape: Shape) -> pd.DataFrame:
    return _typed(shape, pd.DataFrame())


def _typed(shape: Shape, frame: pd.DataFrame) -> pd.DataFrame:
    done: dict[str, Any] = {}
    for column in [*shape.columns, *(["decimals"] if "decimals" in frame else [])]:
        given = frame.get(column)
        kind = shape.type_of(column)
        if kind == "string":
            texts = pd.array([""] * len(frame), "str") if given is None else given.astype("str").array
            done[column] = texts.fillna("") if texts.isna().any() else texts
        else:
            values: Any = np.full(len(frame), np.nan) if given is None else given.astype(float).to_numpy()
            done[column] = pd.array(values, "Int64") if kind == "integer" else _rounded(column, values)
    return pd.DataFrame(done, copy=False)
