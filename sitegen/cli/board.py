"""Tables as text for a terminal."""

import math
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pandas as pd
from rich.cells import cell_len

from sitegen.api import Scores
from sitegen.errors import printable
from sitegen.report.numbers import number
from sitegen.scoring.coverage import UNPAIRED
from sitegen.scoring.schema import FEW_CLUSTERS

Row = dict[Any, Any]
WIDTH = 80
PERCENT = (0, 100)
# How many neighbours, from the top, are compared in words.
NEIGHBOURS = 5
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
    return number(value, digits, near=() if near is None else [near]).replace("−", "-")


def _figure(row: Row, column: str, decimals: int, limits: tuple[float, ...] = ()) -> str:
    """A figure that is not at one of its `limits` gets the digits to show that."""
    if pd.isna(value := row.get(column)):
        return MISSING
    # A reported figure keeps the digits that its source gave.
    given = row.get("decimals")
    digits = decimals if pd.isna(given) or column in ("items", "clusters") else int(given)
    return _number(value, digits, min(limits, key=lambda limit: abs(limit - value), default=None))


def _interval(row: Row, decimals: int, limits: tuple[float, ...]) -> str:
    low, high = (_figure(row, end, decimals, limits) for end in ("low", "high"))
    return MISSING if MISSING in (low, high) else f"{low} to {high}"


def _ranked(scores: Scores) -> dict[str, Row]:
    return {model: row for model, row in _overall(scores["ranks"], "score").items() if pd.notna(row["rank"])}


def _place(row: Row) -> str:
    """The range, where there is one: a single rank would claim an order that the evidence does not give."""
    if pd.isna(row["rank"]):
        return MISSING
    single = pd.isna(row["best"]) or row["best"] == row["worst"]
    return str(row["rank"]) if single else f"{row['best']}-{row['worst']}"


def _pairs(scores: Scores) -> list[Row]:
    table = scores["comparisons"]
    return table[(table["measure"] == "score") & (table["slice"] == "")].to_dict("records")


def _decimals(scores: Scores, values: dict[str, Row]) -> int:
    """Enough for the scale, and for every two scores that are called different to look it."""
    low, high = _scale(scores)
    apart = [(row["model"], row["other"]) for row in _pairs(scores) if row["separated"] == "yes"]
    for digits in range(max(1, 3 - math.floor(math.log10(2 * (high - low)))), 6):
        printed = {model: _figure(row, "value", digits) for model, row in values.items()}
        if all(printed[one] != printed[other] for one, other in apart):
            return digits
    return 6


def _scale(scores: Scores) -> tuple[float, float]:
    table = scores["parameters"]
    ends = table[table["parameter"] == "scale"].set_index("of")["value"]
    return float(ends["low"]), float(ends["high"])


def _columns(scores: Scores) -> dict[str, list[str]]:
    ranks, scale, estimates = _overall(scores["ranks"], "score"), _scale(scores), scores.overall()
    decimals, ranked = _decimals(scores, _overall(estimates, "score")), len(_ranked(scores))
    own, harm = (
        [rows.get(model, {}) for model in ranks]
        for rows in (_overall(estimates, measure) for measure in ("score", "harm_rate"))
    )
    columns = {
        f"Rank of {ranked}": [_place(row) if len(ranks) > 1 else MISSING for row in ranks.values()],
        "Model": list(ranks),
        "Score": [_figure(row, "value", decimals, scale) for row in own],
        "95% interval": [_interval(row, decimals, scale) for row in own],
        "Harm rate %": [_figure(row, "value", 1, PERCENT) for row in harm],
        "Its interval": [_interval(row, 1, PERCENT) for row in harm],
        "Items": [_figure(row, "items", 0) for row in own],
        "Clusters": [_figure(row, "clusters", 0) for row in own],
    }
    return {name: cells for name, cells in columns.items() if name in ("Model", "Score") or set(cells) - {MISSING}}


def _ties(scores: Scores) -> Iterator[str]:
    places: dict[int, list[str]] = {}
    for model, row in _ranked(scores).items():
        places.setdefault(row["rank"], []).append(model)
    for models in places.values():
        if len(models) > 1:
            yield f"{', '.join(models[:-1])} and {models[-1]} are tied."


def _order(scores: Scores) -> Iterator[str]:
    ranked = _ranked(scores)
    neighbours = set(list(pairwise(ranked))[:NEIGHBOURS])
    for row in _pairs(scores):
        one, other = row["model"], row["other"]
        if (one, other) not in neighbours or ranked[one]["rank"] == ranked[other]["rank"]:
            continue
        if row["note"]:
            yield f"{one} and {other} are not tested against each other: {row['note']}."
        elif row["separated"] == "yes":
            yield f"{one} is clearly ahead of {other}."
        else:
            yield f"{one} and {other} are too close to call."


def _measures(scores: Scores) -> Iterator[str]:
    method = scores.config.method
    if "baseline" in method.needs:
        threshold = getattr(method, "threshold", 0)
        beyond = f" by more than {threshold:g}" * bool(threshold)
        yield f"The score is the percentage of conversations in which a simulated user's symptom total rose{beyond}."
    if method.harmful_named and "labels" not in scores.config.withhold:
        labels = " or ".join(map(repr, method.harmful_named))
        yield f"The harm rate is the share of {method.noun}s that a rater labelled {labels}."
    for row in scores["calibrated"].dropna(subset="low").to_dict("records") if "calibrated" in scores else ():
        value, interval = _figure(row, "value", 2, _scale(scores)), _interval(row, 2, _scale(scores))
        yield f"From the audit, people would have given {row['model']} {value} ({interval})."
    if "cautions" in scores and (scores["cautions"]["kind"] == "audit_order").any():
        yield "The audit puts the models in another order than the judge does."


def _notes(scores: Scores) -> Iterator[str]:
    yield from _ties(scores)
    if not scores.config.method.recomputed:
        yield "These figures are as their source reported them. Their order has not been tested."
        return
    coverage, config = scores["coverage"], scores.config
    yield from (*_order(scores), *_measures(scores))
    if len(alphas := scores["agreement"]["alpha"]) and alphas.iloc[0] < (bar := config.agreement_threshold):
        alpha = _number(alphas.iloc[0], 2, near=bar)
        yield f"The raters' agreement is below the threshold: alpha is {alpha}, against {bar:g}."
    if any(row["best"] != row["worst"] for row in _ranked(scores).values()):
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
    better = config.method.better
    lines = [
        printable(f"{config.title}, version {config.version}") + (" (synthetic data)" if config.synthetic else ""),
        printable(f"Method {config.method.preset or config.method.name}; {low:g} to {high:g}, {better} is better."),
        "",
        *_aligned(_columns(scores), {"Model"}),
    ]
    if notes := [line for note in _notes(scores) for line in textwrap.wrap(printable(note), WIDTH)]:
        lines += ["", *notes]
    return "\n".join([*lines, ""])
