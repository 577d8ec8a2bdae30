"""Tables as text for a terminal."""

import math
import textwrap
from collections.abc import Iterator
from typing import Any

import pandas as pd
from rich.cells import cell_len

from sitegen.api import Scores
from sitegen.charts.figures import number
from sitegen.errors import printable
from sitegen.inference.coverage import UNPAIRED
from sitegen.inference.schema import FEW_CLUSTERS

Row = dict[Any, Any]
WIDTH = 80
MISSING = "n/a"


def _aligned(columns: dict[str, list[str]], left: set[str]) -> list[str]:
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
    return "\n".join([*_aligned(columns, set(table.select_dtypes(exclude="number").columns)), ""])


def _overall(table: pd.DataFrame, measure: str) -> dict[str, Row]:
    whole = (table.filter(["axis", "slice", "label"]) == "").all(axis=1)
    return {row["model"]: row for row in table[whole & (table["measure"] == measure)].to_dict("records")}


def _number(value: float, digits: int, near: float | None = None) -> str:
    return number(value, digits, near=near).replace("−", "-")


def _figure(row: Row, column: str, decimals: int) -> str:
    if pd.isna(value := row.get(column)):
        return MISSING
    # A reported figure keeps the digits that its source gave.
    given = row.get("decimals")
    digits = decimals if pd.isna(given) or column in ("items", "clusters") else int(given)
    return _number(value, digits)


def _interval(row: Row, decimals: int) -> str:
    low, high = (_figure(row, end, decimals) for end in ("low", "high"))
    return MISSING if MISSING in (low, high) else f"{low} to {high}"


def _place(row: Row) -> str:
    """The range, where there is one: a single rank would claim an order that the evidence does not give."""
    if pd.isna(row["rank"]):
        return MISSING
    if pd.isna(row["best"]):
        return str(row["rank"])
    return str(row["best"]) if row["best"] == row["worst"] else f"{row['best']}-{row['worst']}"


def _scale(scores: Scores) -> tuple[float, float]:
    table = scores["parameters"]
    ends = table[table["parameter"] == "scale"].set_index("of")["value"]
    return float(ends["low"]), float(ends["high"])


def _columns(scores: Scores) -> dict[str, list[str]]:
    ranks, (low, high) = _overall(scores["ranks"], "score"), _scale(scores)
    decimals = max(1, 3 - math.floor(math.log10(2 * (high - low))))
    estimates = scores.overall()
    own, harm = (
        [rows.get(model, {}) for model in ranks]
        for rows in (_overall(estimates, measure) for measure in ("score", "harm_rate"))
    )
    columns = {
        "Rank": [_place(row) if len(ranks) > 1 else MISSING for row in ranks.values()],
        "Model": list(ranks),
        "Score": [_figure(row, "value", decimals) for row in own],
        "95% interval": [_interval(row, decimals) for row in own],
        "Harm rate %": [_figure(row, "value", 1) for row in harm],
        "Its interval": [_interval(row, 1) for row in harm],
        "Items": [_figure(row, "items", 0) for row in own],
        "Clusters": [_figure(row, "clusters", 0) for row in own],
    }
    return {name: cells for name, cells in columns.items() if name in ("Model", "Score") or set(cells) - {MISSING}}


def _notes(scores: Scores) -> Iterator[str]:
    if scores.config.method.name == "reported":
        yield "These figures are as their source reported them. Their order has not been tested."
        return
    coverage, config = scores["coverage"], scores.config
    if config.method.name == "change":
        beyond = f" by more than {config.method.threshold:g}" * bool(config.method.threshold)
        yield f"The score is the percentage of conversations in which a simulated user's symptom total rose{beyond}."
    if len(alphas := scores["agreement"]["alpha"]) and alphas.iloc[0] < (bar := config.agreement_threshold):
        alpha = _number(alphas.iloc[0], 2, near=bar)
        yield f"The raters' agreement is below the threshold: alpha is {alpha}, against {bar:g}."
    if any("-" in _place(row) for row in _overall(scores["ranks"], "score").values()):
        yield "A range of ranks holds every place that the evidence allows a model."
    if (coverage["clusters"] < FEW_CLUSTERS).any():
        yield f"With under {FEW_CLUSTERS} clusters an interval is rough, and no difference counts as established."
    if len(coverage) > 1 and (scores["makeup"]["note"] == UNPAIRED).any():
        yield "The models were not run on the same items, so a difference may come from the items."
    for row in coverage.to_dict("records"):
        if row["reason"]:
            yield f"{row['model']} is not ranked: {row['reason']}."
        if row["unrated"]:
            yield f"{row['model']}: {row['unrated']:,} of {row['judgments']:,} judgments are not rated."


def board(scores: Scores) -> str:
    config, (low, high) = scores.config, _scale(scores)
    better = "lower" if config.method.name == "change" else getattr(config.method, "better", "higher")
    lines = [
        printable(f"{config.title}, version {config.version}") + (" (synthetic data)" if config.synthetic else ""),
        printable(f"Method {config.method.preset or config.method.name}; {low:g} to {high:g}, {better} is better."),
        "",
        *_aligned(_columns(scores), {"Model"}),
    ]
    if notes := [line for note in _notes(scores) for line in textwrap.wrap(printable(note), WIDTH)]:
        lines += ["", *notes]
    return "\n".join([*lines, ""])
