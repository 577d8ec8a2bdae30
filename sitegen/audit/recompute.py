"""Recomputes one benchmark's tables from what a copy ships, and compares them with the shipped ones."""

import gzip
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sitegen import limits
from sitegen.audit.copy import Copy, header, parse_table, reading
from sitegen.audit.report import Report
from sitegen.config.benchmark import Benchmark
from sitegen.config.models import Models
from sitegen.errors import Problems
from sitegen.history import changes, conflicts, declared, manifest, resolved
from sitegen.history.declared import Declared
from sitegen.history.resolved import Resolved
from sitegen.inference import csvfile
from sitegen.inference.schema import SHAPES
from sitegen.inference.tables import Tables
from sitegen.publish import package
from sitegen.readers import load
from sitegen.readers.judgments import simulators


def _cell(value: Any) -> str:
    return (
        "blank" if pd.isna(value) or value == "" else f"{value!r:.300}" if isinstance(value, str) else f"{value:.10g}"
    )


def _unequal(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> Any:
    if not pd.api.types.is_numeric_dtype(ours):
        return ours.to_numpy() != theirs.to_numpy()
    # A p-value keeps six significant digits; everything else keeps six decimals.
    relative, absolute = (2e-5, 0.0) if ours.name in ("p", "p_holm") else (0.0, changes.ROUNDING)
    true, given = (column.to_numpy(float, na_value=np.nan) for column in (ours, theirs))
    return ~np.isclose(given, true, relative, absolute, equal_nan=True)


def differences(name: str, given: pd.DataFrame, true: pd.DataFrame, *, whole: bool) -> Iterator[tuple[int | None, str]]:
    """The row, as a spreadsheet numbers it, and the cause. Unless `whole`, `given` may leave rows out."""
    keys = SHAPES[name].keys
    ours, theirs = (list(zip(*(table[key].tolist() for key in keys), strict=True)) for table in (true, given))
    position = {key: at for at, key in enumerate(ours)}
    found = np.array([position.pop(key, -1) for key in theirs], int)

    def named(key: tuple[str, ...]) -> str:
        return ", ".join(filter(None, key))[:300] or "the whole benchmark"

    for at in np.flatnonzero(found < 0).tolist():
        yield at + 2, f"The row for {named(theirs[at])} does not follow from the data, or stands twice."
    for key in position if whole else ():
        yield None, f"The row for {named(key)} is missing."
    rows = np.flatnonzero(found >= 0)
    for column in SHAPES[name].value_names.split():
        expected, shown = true[column].iloc[found[rows]], given[column].iloc[rows]
        for at in np.flatnonzero(_unequal(expected, shown)).tolist():
            values = f"is {_cell(shown.iloc[at])}, but should be {_cell(expected.iloc[at])}"
            yield int(rows[at]) + 2, f"The {column} of {named(theirs[rows[at]])} {values}."


def _compare(copy: Copy, id: str, tables: Mapping[str, pd.DataFrame], report: Report) -> None:
    for name, true in tables.items():
        address = f"data/{id}/{name}.csv"
        if address in copy.withdrawn or not (len(true) or address in copy.digests):
            continue
        report.counts["table"] += 1
        with reading(copy.shown(address), report):
            if copy.read(address) != csvfile.write(true):
                for row, cause in differences(name, copy.table(id, name), true, whole=True):
                    report.fail("table differs", copy.shown(address), cause, row)


def _unpacked(data: bytes) -> bytes:
    most = min(max(limits.PACKING_RATIO * len(data), limits.SMALL_UNPACKED_BYTES * 8), limits.UNPACKED_BYTES)
    with gzip.open(io.BytesIO(data)) as file:
        if len(text := file.read(most + 1)) > most:
            raise ValueError(f"it unpacks to over {most:,} bytes")
    return text


def _parts(copy: Copy, id: str) -> list[str]:
    folder = f"data/{id}/"
    return [a for a in copy.manifest.files if a.startswith(folder) and package.JUDGMENTS.fullmatch(a[len(folder) :])]


def _judgments(copy: Copy, id: str, config: Benchmark) -> pd.DataFrame:
    first, *rest = (_unpacked(copy.read(a)) for a in _parts(copy, id) or [f"data/{id}/judgments-1.csv.gz"])
    frames = [csvfile.read_text(text) for text in (first, *rest)]
    return load.from_frame(pd.concat(frames, ignore_index=True), config, Models({}), Problems(), published=True).frame


def _without_rows(copy: Copy, id: str, method: dict[str, Any], report: Report) -> None:
    """What the tables must still say of each other: the order of the scores, and the weights."""
    estimates, ranks, parameters = (copy.table(id, name) for name in ("estimates", "ranks", "parameters"))
    board = ranks[changes.is_headline(ranks) & ranks["rank"].notna()]
    board = board.merge(estimates[changes.is_headline(estimates)], on="model").sort_values("rank")
    lower = method.get("better", "lower" if method["name"] == "change" else "higher") == "lower"
    for model in board["model"][board["value"].diff() * (-1 if lower else 1) > changes.ROUNDING]:
        cause = f"{model} is ranked below a model with a worse score."
        report.fail("table differs", copy.shown(f"data/{id}/ranks.csv"), cause)
    weights = parameters[parameters["parameter"] == "weight"]
    for label, weight in zip(weights["of"], weights["value"], strict=True):
        if abs(method.get("weights", {}).get(label, weight) - weight) > changes.ROUNDING:
            cause = f"The weight of {label} is not the one in {resolved.FILE}."
            report.fail("table differs", copy.shown(f"data/{id}/parameters.csv"), cause)


def _scores(copy: Copy, id: str, shipped: Resolved, facts: Declared | None, report: Report) -> None:
    values, title = shipped.benchmark, copy.prefix + id
    withheld, reported = sorted(values.get("withhold", ())), values["method"]["name"] == "reported"
    if {*_parts(copy, id), f"data/{id}/estimates.csv"} & copy.withdrawn:
        report.limits.append(f"{title}: its data was withdrawn.")
        return
    if not reported and set(withheld) - {"clusters"}:
        report.limits.append(f"{title}: the publisher withholds {', '.join(withheld)}, so its tables are on trust.")
        _without_rows(copy, id, values["method"], report)
        return
    config = Benchmark.model_validate(values | {"sources": ["shipped"]})
    if reported:
        report.limits.append(f"{title}: somebody else reported its figures. Only their order was recomputed.")
        _compare(copy, id, {"ranks": Tables(copy.table(id, "estimates"), config, {})["ranks"]}, report)
        return
    with reading(copy.shown(next(iter(_parts(copy, id)), f"data/{id}/judgments-1.csv.gz")), report):
        frame = _judgments(copy, id, config)
        report.counts["judgment"] += len(frame)
        _compare(copy, id, Tables(frame, config, shipped.makers), report)
        for name in sorted(set(simulators(frame)) - (facts.simulators or {}).keys()) if facts else ():
            cause = f"The simulator {name} is left out of the disclosures."
            report.fail("table differs", copy.shown(f"data/{id}/{declared.FILE}"), cause)


def _conflicts(copy: Copy, id: str, report: Report) -> Declared | None:
    address = f"data/{id}/{declared.FILE}"
    if address in copy.withdrawn:
        report.limits.append(f"{copy.prefix}{id}: its disclosures were withdrawn.")
        return None
    with reading(copy.shown(address), report):
        facts = manifest.parse(Declared, copy.read(address), copy.shown(address))
        for model in sorted(set(copy.table(id, "estimates")["model"]) - facts.models.keys()):
            report.fail("table differs", copy.shown(address), f"The model {model} is left out of the disclosures.")
        _compare(copy, id, {"conflicts": conflicts.derive(facts)}, report)
        return facts
    return None


def benchmark(copy: Copy, id: str, report: Report) -> None:
    address = f"data/{id}/{resolved.FILE}"
    facts = _conflicts(copy, id, report)
    if address in copy.withdrawn:
        report.limits.append(f"{copy.prefix}{id}: its configuration was withdrawn.")
        return
    with reading(copy.shown(address), report):
        _scores(copy, id, manifest.parse(Resolved, copy.read(address), copy.shown(address)), facts, report)


def _is_excerpt(part: bytes, whole: bytes) -> bool:
    """The quick way, for a chart whose lines are whole rows, spelt as in the table but for a trailing .0."""
    lines = re.sub(rb"(,-?[0-9]+)\.0(?=[,\n])", rb"\1", part).split(b"\n")
    distinct = set(lines)
    return b'"' not in whole and len(distinct) == len(lines) and distinct <= set(whole.split(b"\n"))


def chart(copy: Copy, id: str, address: str, report: Report) -> None:
    """A chart's CSV holds some rows of one table."""
    with reading(copy.shown(address), report):
        data = copy.read(address)
        name = next((name for name, shape in SHAPES.items() if shape.columns == header(data)), None)
        if name is None:
            raise ValueError("its columns are those of no table")
        if (table := f"data/{id}/{name}.csv") in copy.withdrawn:
            return
        report.counts["chart table"] += 1
        if not _is_excerpt(data, copy.read(table)):
            for row, cause in differences(name, parse_table(name, data), copy.table(id, name), whole=False):
                report.fail("chart differs", copy.shown(address), cause, row)
