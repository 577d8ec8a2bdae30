"""Recomputes one benchmark's tables from what a copy ships, and compares them with the shipped ones."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sitegen import limits
from sitegen.config.benchmark import Benchmark, wave_before
from sitegen.config.models import Models
from sitegen.config.options import MethodOptions
from sitegen.errors import Problems
from sitegen.output.chart_csv import CONTEXT
from sitegen.readers import judgments, load
from sitegen.record import changes, conflicts, disclosures, manifest, shipped_config
from sitegen.record.disclosures import Declared
from sitegen.record.shipped_config import Resolved
from sitegen.scoring import csvfile
from sitegen.scoring.schema import Shape
from sitegen.scoring.tables import Tables
from sitegen.site import package
from sitegen.verify.copy import Copy, parse_table, reading, unpacked
from sitegen.verify.report import Report
from sitegen.version import RULES


def _cell(value: Any) -> str:
    if pd.isna(value) or value == "":
        return "blank"
    return f"{value!r:.300}" if isinstance(value, str) else f"{value:.10g}"


def _unequal(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> Any:
    if not pd.api.types.is_numeric_dtype(ours):
        return ours.to_numpy() != theirs.to_numpy()
    # A p-value keeps six significant digits; everything else keeps six decimals.
    relative, absolute = (2e-5, 0.0) if ours.name in ("p", "p_holm") else (0.0, changes.ROUNDING)
    true, given = (column.to_numpy(float, na_value=np.nan) for column in (ours, theirs))
    return ~np.isclose(given, true, relative, absolute, equal_nan=True)


def differences(
    shape: Shape, given: pd.DataFrame, true: pd.DataFrame, *, whole: bool
) -> Iterator[tuple[int | None, str]]:
    """The row, as a spreadsheet numbers it, and the cause. Unless `whole`, `given` may leave rows out."""
    keys = shape.keys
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
    for column in shape.value_names.split():
        expected, shown = true[column].iloc[found[rows]], given[column].iloc[rows]
        for at in np.flatnonzero(_unequal(expected, shown)).tolist():
            values = f"is {_cell(shown.iloc[at])}, but should be {_cell(expected.iloc[at])}"
            yield int(rows[at]) + 2, f"The {column} of {named(theirs[rows[at]])} {values}."


def _compare(copy: Copy, id: str, found: Mapping[str, pd.DataFrame], report: Report) -> None:
    for name, true in found.items():
        address = f"data/{id}/{name}.csv"
        if address in copy.withdrawn or not (len(true) or address in copy.digests):
            continue
        report.counts["table"] += 1
        with reading(copy.shown(address), report):
            if copy.read(address) != csvfile.write(true):
                for row, cause in differences(copy.shapes[name], copy.table(id, name), true, whole=True):
                    report.fail("table differs", copy.shown(address), cause, row)


def _parts(copy: Copy, id: str) -> list[str]:
    folder = f"data/{id}/"
    return [a for a in copy.manifest.files if a.startswith(folder) and package.JUDGMENTS.fullmatch(a[len(folder) :])]


def _judgments(copy: Copy, id: str, config: Benchmark) -> pd.DataFrame:
    """Today's rows must pass today's checks. Older ones were checked by the version that shipped them."""
    addresses = _parts(copy, id) or [f"data/{id}/judgments-1.csv.gz"]
    frame = pd.concat([csvfile.read_text(unpacked(copy.read(a))) for a in addresses], ignore_index=True)
    if copy.manifest.rules == RULES:
        return load.from_frame(frame, config, Models({}), Problems(), published=True).frame
    if frame["model"].nunique() > limits.MODELS:
        raise ValueError(f"it has over {limits.MODELS:,} models")
    numbers = {name: frame[name].astype("str") for name in map(str, frame) if judgments.is_number(name, config)}
    return judgments.arrange(
        frame.assign(**{n: own.mask(own == "").astype(float) for n, own in numbers.items()}), config
    )


def configuration(copy: Copy, id: str) -> Resolved:
    address = f"data/{id}/{shipped_config.FILE}"
    return manifest.parse(Resolved, copy.read(address), copy.shown(address))


def _rescored(copy: Copy, id: str, rules: int, before: tuple[str, Tables] | None = None) -> Tables | None:
    if {*_parts(copy, id), f"data/{id}/estimates.csv", f"data/{id}/{shipped_config.FILE}"} & copy.withdrawn:
        return None
    shipped = configuration(copy, id)
    config = shipped_config.benchmark(shipped)
    if not config.method.recomputed:
        return Tables(copy.table(id, "estimates"), config, {}, rules)
    if config.ships_rows and id not in copy.judgments:
        copy.judgments[id] = _judgments(copy, id, config)
    return Tables(copy.judgments[id], config, shipped.makers, rules, before) if config.ships_rows else None


def tables(copy: Copy, id: str, rules: int) -> Tables | None:
    """A benchmark's tables under any rules, from what a copy ships. None if its rows are withheld or withdrawn."""
    since = None if f"data/{id}/{shipped_config.FILE}" in copy.withdrawn else configuration(copy, id).since
    earlier = _rescored(copy, since, rules) if since else None
    return _rescored(copy, id, rules, (since, earlier) if since and earlier is not None else None)


def _without_rows(copy: Copy, id: str, method: MethodOptions, report: Report) -> None:
    """What the tables must still say of each other: the order of the scores, and the weights."""
    estimates, ranks, parameters = (copy.table(id, name) for name in ("estimates", "ranks", "parameters"))
    board = ranks[changes.is_headline(ranks) & ranks["rank"].notna()]
    board = board.merge(estimates[changes.is_headline(estimates)], on="model").sort_values("rank")
    for model in board["model"][board["value"].diff() * (-1 if method.better == "lower" else 1) > changes.ROUNDING]:
        cause = f"{model} is ranked below a model with a worse score."
        report.fail("table differs", copy.shown(f"data/{id}/ranks.csv"), cause)
    weights = parameters[parameters["parameter"] == "weight"]
    for label, weight in zip(weights["of"], weights["value"], strict=True):
        if abs(getattr(method, "weights", {}).get(label, weight) - weight) > changes.ROUNDING:
            cause = f"The weight of {label} is not the one in {shipped_config.FILE}."
            report.fail("table differs", copy.shown(f"data/{id}/parameters.csv"), cause)


def _reported_order(copy: Copy, id: str, true: Tables, report: Report) -> None:
    """Rules 1 ranked the figures before it rounded them, so it may have split a tie, and done nothing else."""
    ranks, given = true["ranks"], copy.table(id, "ranks")
    if true.rules.version == 1 and given["model"].is_unique:
        theirs = ranks["model"].map(given.set_index("model")["rank"]).astype("Int64")
        extra = (theirs - ranks["rank"]).astype(float)
        within_ties = ((extra >= 0) & (extra < ranks.groupby("rank")["rank"].transform("size"))).all()
        if within_ties and extra.any() and not extra.groupby(ranks["rank"]).min().any():
            fault = "a known fault of scoring rules 1 gave different ranks to figures that are equal"
            report.limits.append(f"{copy.prefix}{id}: {fault}. The rest of its order holds.")
            ranks = ranks.assign(rank=theirs)
    _compare(copy, id, {name: true[name] for name in true if name != "estimates"} | {"ranks": ranks}, report)


def _wave(copy: Copy, id: str, config: Benchmark, since: str, report: Report) -> None:
    """`since` must be an earlier wave of the same series."""
    if f"data/{since}/{shipped_config.FILE}" in copy.withdrawn:
        return
    if wave_before(id, {id: config, since: shipped_config.benchmark(configuration(copy, since))}) != since:
        report.fail(
            "table differs", copy.shown(f"data/{id}/{shipped_config.FILE}"), f"{since:.80} is not an earlier wave."
        )


def _scores(copy: Copy, id: str, shipped: Resolved, facts: Declared | None, report: Report) -> None:
    config = shipped_config.benchmark(shipped)
    title = copy.prefix + id
    if shipped.rules != copy.manifest.rules:
        cause = f"It names rules {shipped.rules}, and the manifest rules {copy.manifest.rules}."
        report.fail("table differs", copy.shown(f"data/{id}/{shipped_config.FILE}"), cause)
    if {*_parts(copy, id), f"data/{id}/estimates.csv"} & copy.withdrawn:
        report.limits.append(f"{title}: its data was withdrawn.")
        return
    if config.method.recomputed and not config.ships_rows:
        withheld = ", ".join(sorted(config.withhold))
        report.limits.append(f"{title}: the publisher withholds {withheld}, so its tables are on trust.")
        _without_rows(copy, id, config.method, report)
        return
    if shipped.since:
        _wave(copy, id, config, shipped.since, report)
    source = "judgments-1.csv.gz" if config.method.recomputed else "estimates.csv"
    with reading(copy.shown(next(iter(_parts(copy, id)), f"data/{id}/{source}")), report):
        true = tables(copy, id, copy.manifest.rules)
        assert true is not None
        if not config.method.recomputed:
            report.limits.append(f"{title}: somebody else reported its figures. Only their order was recomputed.")
            _reported_order(copy, id, true, report)
            return
        report.counts["judgment"] += len(true.frame)
        on_trust = {"changes", "harm_changes"} if shipped.since and not true.before else set()
        if on_trust:
            report.limits.append(f"{title}: the rows of {shipped.since} are not here, so its changes are on trust.")
        _compare(copy, id, {name: true[name] for name in true if name not in on_trust}, report)
        if facts:
            _systems(copy, id, facts, true, report)


def _systems(copy: Copy, id: str, facts: Declared, true: Tables, report: Report) -> None:
    """The disclosures may not hide a model that the rows show at work."""
    file = copy.shown(f"data/{id}/{disclosures.FILE}")
    for name in sorted(set(judgments.simulators(true.frame)) - (facts.simulators or {}).keys()):
        report.fail("table differs", file, f"The simulator {name} is left out of the disclosures.")
    for name in sorted(set(package.model_judges(true.frame)) - (facts.judges or {}).keys()):
        report.fail("table differs", file, f"The judge {name} is left out of the disclosures.")
    for name in sorted(set(facts.second_opinions) - set(judgments.second_opinions(true.frame, true.benchmark))):
        report.fail("table differs", file, f"The judge {name} did not only give second opinions.")


def _conflicts(copy: Copy, id: str, report: Report) -> Declared | None:
    address = f"data/{id}/{disclosures.FILE}"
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
    address = f"data/{id}/{shipped_config.FILE}"
    facts = _conflicts(copy, id, report)
    if address in copy.withdrawn:
        report.limits.append(f"{copy.prefix}{id}: its configuration was withdrawn.")
        return
    with reading(copy.shown(address), report):
        _scores(copy, id, configuration(copy, id), facts, report)


def chart(copy: Copy, id: str, address: str, report: Report) -> None:
    """A chart's CSV holds some rows of one table, each of the benchmark that it names."""
    with reading(copy.shown(address), report):
        head, *lines = csv.reader(io.StringIO(copy.read(address).decode()))
        width = head.index(CONTEXT[0]) if CONTEXT[0] in head else len(head)
        columns = [name for name in head[:width] if name != "decimals"]
        names = [name for name, shape in copy.shapes.items() if shape.columns == columns]
        if not names:
            raise ValueError("its columns are those of no table")
        report.counts["chart table"] += 1
        owners = [line[width] if width < len(head) else id for line in lines]
        for owner in dict.fromkeys(owners):
            if any(f"data/{owner}/{name}.csv" in copy.withdrawn for name in names):
                continue
            at = [at for at, other in enumerate(owners) if other == owner]
            sink = io.StringIO()
            csv.writer(sink, lineterminator="\n").writerows([head[:width], *(lines[one][:width] for one in at)])
            data = sink.getvalue().encode()
            # Two tables may have the same columns.
            given = {name: parse_table(name, data, copy.manifest.rules) for name in names}
            faults = (
                differences(copy.shapes[name], given[name], copy.table(owner, name), whole=False) for name in names
            )
            for row, cause in min(map(list, faults), key=len):
                report.fail("chart differs", copy.shown(address), cause, row and at[row - 2] + 2)
