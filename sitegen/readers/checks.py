"""What must hold across a benchmark's judgments before any of them is scored."""

from collections.abc import Iterable

import numpy as np

from sitegen import limits
from sitegen.config.benchmark import Benchmark
from sitegen.config.options import MethodOptions
from sitegen.errors import Problem
from sitegen.readers.cells import quoted
from sitegen.readers.column import Column, Integers, Mask, groups, key
from sitegen.readers.judgments import KEY
from sitegen.readers.mapping.fields import UNREAD
from sitegen.readers.table import Table

RESPONSE = ("model", "item", "run", "session")
READING = ("use", "perspective", *RESPONSE, "rater", "turn")
LINE = ("item", "criterion", "turn", "session", "perspective")
# A rater is spread unevenly when their share of one model's ratings is this far from their share of another's.
UNEVEN_SHARE = 0.25


def _grouped(table: Table, names: Iterable[str]) -> tuple[Integers, Integers]:
    return groups([table[name] for name in names])


def _named(table: Table, row: int, names: Iterable[str]) -> str:
    return ", ".join(f"{name} {quoted(table[name][row])}" for name in names if table[name][row])


def duplicates(table: Table, names: Iterable[str], what: str, fix: str) -> list[Problem]:
    names = list(names)
    ordered = key([table[name] for name in names])
    ordered.sort()
    if not (ordered[1:] == ordered[:-1]).any():
        return []
    group, first = _grouped(table, names)

    def explain(row: int) -> tuple[str, str]:
        return f"The same {what} is at {table.where(first[group[row]])}: {_named(table, row, names)}.", fix

    return table.flag(f"same {what} twice", first[group] != np.arange(len(table)), explain)


def _constant(table: Table, name: str, within: tuple[str, ...], kind: str, fix: str) -> list[Problem]:
    """Rows that agree on `within` must agree on `name`."""
    if len(table[name].values) < 2 or table[name] is table[within[0]]:
        return []
    group, first = _grouped(table, within)
    return _differing(table, name, within, first[group], kind, fix)


def _differing(
    table: Table, name: str, within: tuple[str, ...], leader: Integers, kind: str, fix: str
) -> list[Problem]:
    column = table[name]

    def explain(row: int) -> tuple[str, str]:
        cause = f"The {_named(table, row, within)} has the {name} {quoted(column[row])} here"
        return f"{cause}, but {quoted(column[leader[row]])} at {table.where(leader[row])}.", fix

    return table.flag(kind, column.codes != column.codes.take(leader), explain, table["item"])


def _outside(table: Table, name: str, rows: Mask | bool, low: float, high: float, fix: str) -> list[Problem]:
    column = table[name]
    bounds = f"below {low:g}" if high == np.inf else f"outside the range {low:g} to {high:g}"
    faulty = column.test(lambda value: value and not low <= float(value) <= high) & rows
    return table.flag("out of range", faulty, lambda row: (f"The {name} {column[row]} is {bounds}.", fix), column)


def _one_spelling(number: str) -> str:
    """1 and 1.0 are one number."""
    return number and repr(float(number) + 0.0).removesuffix(".0")


def _rubric(table: Table, options: MethodOptions, *, sound: bool) -> list[Problem]:
    table["points"] = table["points"].map(_one_spelling)
    rated = ~table["verdict"].blank()
    pointless = table["points"].blank()
    explanation = "The criterion has no points.", "Fill them in, map a column to 'points', or add set: {points: 1}."
    found = table.flag("blank cell", rated & pointless & sound, explanation)
    ends = getattr(options, "points", None)
    if ends:
        found += _outside(table, "points", True, ends[0], ends[1], "Correct it, or widen the method's 'points'.")
    fix = "Grade every model on one rubric. A revised rubric is another version of the benchmark."
    # A row without points or a verdict, such as a failed response, says nothing about the rubric.
    weighed = table.take(~pointless)
    line, lines = _grouped(weighed, LINE)
    for name in ("points", "axis"):
        found += _differing(weighed, name, LINE, lines[line], "rubric differs", fix)
    scored = table.take(table["use"].blank() & (rated | ~table["criterion"].blank()))
    return found + _whole_rubrics(scored, lines if scored is weighed else _grouped(scored, LINE)[1])


def _whole_rubrics(table: Table, lines: Integers) -> list[Problem]:
    """A missing row would shrink the denominator, or forgive a penalty. `lines` has a row for each criterion."""
    reading, first = _grouped(table, READING)
    rubric = key([table[name] for name in LINE if name != "criterion"])
    rubrics, sizes = np.unique(rubric[lines], return_counts=True)
    short = np.zeros(len(table), bool)
    short[first] = np.bincount(reading) < sizes[np.searchsorted(rubrics, rubric[first])]

    def explain(row: int) -> tuple[str, str]:
        criterion = table["criterion"]
        present = criterion.codes[reading == reading[row]]
        other = lines[(rubric[lines] == rubric[row]) & ~np.isin(criterion.codes[lines], present)][0]
        cause = f"{_named(table, row, READING)} lacks the criterion {quoted(criterion[other])} of {table.where(other)}."
        return f"The response of {cause}", "Add its row, with a blank verdict if it was not graded."

    return table.flag("criterion missing", short, explain, table["model"])


def _numbers(table: Table, options: MethodOptions) -> list[Problem]:
    found: list[Problem] = []
    fix = "Correct it, or the method's 'range'. If it stands for 'not rated', add values: {verdict: {THAT_NUMBER: }}."
    for name in table["axis"].values:
        rows = table["axis"].test(name.__eq__)
        bounds = options.bounds(name)
        if not bounds:
            explanation = (
                "The axis is blank, and only axes have a range.",
                "Name the axis, or give the method a 'range'.",
            )
            found += table.flag("blank cell", rows & ~table["verdict"].blank(), explanation)
            continue
        found += _outside(table, "verdict", rows, *bounds, fix)
    return found


def mixed_units(table: Table, name: str, rows: Mask, top: float) -> list[Problem]:
    """On a scale that runs to `top`, a model whose every number is a fraction may have been given on 0 to 1."""
    if not 10 <= top < np.inf:
        return []
    values = table[name].numbers()
    model = table["model"]
    rated = rows & ~np.isnan(values)
    large = np.bincount(model.codes[rated & (values > 1)], minlength=len(model.values))
    fractions = np.bincount(model.codes[rated & (values > 0) & (values < 1)], minlength=len(model.values))
    if not (values[rated] > top / 5).any():
        return []

    def explain(row: int) -> tuple[str, str]:
        cause = f"The figures of {model[row]!r} look as if they run from 0 to 1, while the others run to {top:g}."
        return cause, f"Give every model on one scale: multiply these by {top:g}."

    return table.flag("mixed units", rated & ((large == 0) & (fractions > 0))[model.codes], explain, model, stop=True)


def _lacking_axes(table: Table) -> list[Problem]:
    """Where each item has one axis by design, none lacks any."""
    item = table["item"]
    axis = table["axis"]
    if len(axis.values) < 2:
        return []
    first = groups([item, axis])[1]
    counts = np.bincount(item.codes[first[~axis.blank()[first]]], minlength=len(item.values))
    lacking = (counts > 0) & (counts < len(axis.values) - ("" in axis.values))
    if counts.max() < 2 or not lacking.any():
        return []
    cause = (
        f"{lacking.sum():,} of the {len(counts):,} items lack an axis. Each axis is scored on the items that have it."
    )
    fix = "If every item was rated on every axis, check that an item has the same id under each."
    return [table.problem(int(np.argmax(lacking[item.codes])), "items lack an axis", cause, fix, warning=True)]


def _baselines(table: Table) -> list[Problem]:
    lacking = table["baseline"].blank() & ~table["verdict"].blank()
    table["verdict"] = table["verdict"].replaced(lacking, "")
    explanation = "There is no baseline, so the row is not rated.", "Fill it in, or map a column to 'baseline'."
    return table.flag("no baseline", lacking, explanation, warning=True)


def _raters(table: Table) -> list[Problem]:
    if len(table["rater"].values) > limits.RATERS_PER_UNIT:
        unit, _ = _grouped(table, (name for name in KEY if name not in ("rater", "use")))
        cause = f"One response is over the limit of {limits.RATERS_PER_UNIT} raters."
        crowded = np.bincount(unit)[unit] > limits.RATERS_PER_UNIT
        if crowded.any():
            return table.flag("over a limit", crowded, (cause, "Check which column gives the rater."))
    rater = table["rater"]
    model = table["model"]
    if len(rater.values) < 2 or len(model.values) < 2 or len(rater.values) * len(model.values) > limits.ROWS:
        return []
    counts = np.zeros((len(model.values), len(rater.values)))
    scored = np.flatnonzero(table["use"].blank())
    np.add.at(counts, (model.codes[scored], rater.codes[scored]), 1)
    present = np.flatnonzero(counts.sum(axis=1))
    if len(present) < 2:
        return []
    shares = counts[present] / counts[present].sum(axis=1, keepdims=True)
    # Half the summed differences is the part of a model's ratings that would have to change hands.
    apart = np.abs(shares - shares.mean(axis=0)).sum(axis=1) / 2 * len(present) / (len(present) - 1)
    if apart.max() <= UNEVEN_SHARE:
        return []
    name = min(model.values[at] for at in present[np.isclose(apart, apart.max())])
    cause = (
        f"Raters are spread unevenly over the models: {apart.max():.0%} of the ratings of {name!r} would have "
        "to change hands to match the others. A lenient rater can pass for a better model."
    )
    fix = "Have each rater rate a like share of every model, or say so under 'limitations'."
    return [table.problem(int(np.argmax(model.test(name.__eq__))), "uneven raters", cause, fix, warning=True)]


def _read_twice(table: Table, benchmark: Benchmark) -> list[Problem]:
    """Two raters whose verdicts are the very same cells are one, and would pass for perfect agreement."""
    files = [(place.file, place.sheet) for place in table.places]
    rater = table["rater"]
    if len(rater.values) < 2 or len(set(files)) == len(files) or len(benchmark.sources) < 2:
        return []
    seen: dict[tuple[object, ...], str] = {}
    found: list[Problem] = []
    order = np.argsort(table.place, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(table.place[order])) + 1):
        cells = (table.record[rows], *(table[name].codes[rows] for name in ("model", "axis", "verdict")))
        signature = (files[table.place[rows[0]]], *(own.tobytes() for own in cells))
        name = rater[rows[0]]
        other = seen.setdefault(signature, name)
        if other != name:
            cause = f"The same verdicts of this file are read twice, as the raters {quoted(other)} and {quoted(name)}."
            fix = "Point each source at its own rater's file or column. One rater would pass for two who always agree."
            found.append(table.problem(int(rows[0]), "one file, two raters", cause, fix))
    return found


def _gaps(table: Table) -> list[Problem]:
    model = table["model"]
    status = table["status"]
    scored = table["use"].blank()
    failed = status.test("failed".__eq__)
    gaps: dict[str, tuple[Mask, str]] = {
        "failed": (failed, "failed, and are not rated"),
        "unrated": (table["verdict"].blank() & ~failed & table[UNREAD].blank(), "are not rated"),
        "truncated": (status.test("truncated".__eq__), "are of responses that were cut short"),
    }
    found: list[Problem] = []
    for kind, (rows, what) in gaps.items():
        at = np.flatnonzero(rows & scored)
        if not len(at):
            continue
        totals = np.bincount(model.codes[scored])
        for code, first, count in zip(*np.unique(model.codes[at], True, return_counts=True), strict=True):
            cause = f"{count:,} of the {totals[code]:,} judgments of {model.values[code]!r} {what}."
            fix = "Run or rate them again if you can. Otherwise the site counts those that bear on the score."
            found.append(table.problem(int(at[first]), f"{kind} judgments", cause, fix, warning=True))
    return found


def _audit_gaps(table: Table, benchmark: Benchmark) -> list[Problem]:
    """Raters skip the odd replies, not random ones, and the correction would then miss just those."""
    audit = table["use"].test("audit".__eq__)
    model = table["model"]
    blank = audit & table["verdict"].blank()
    sizes, gaps = (np.bincount(model.codes[rows], minlength=len(model.values)) for rows in (audit, blank))
    fix = "Have them rated. A corrected score holds only if what was rated is a random sample."
    found = []
    for code in np.flatnonzero(sizes - gaps < benchmark.min_coverage * sizes - 1e-9):
        cause = f"{gaps[code]:,} of the {sizes[code]:,} audit judgments of {model.values[code]!r} are blank."
        found.append(
            table.problem(int(np.argmax(blank & (model.codes == code))), "unrated audit", cause, fix, stop=True)
        )
    return found


def _audit_strays(table: Table) -> list[Problem]:
    """A misspelt model or item would shrink the sample unseen. Scoring reports an audit that matches nothing at all."""
    audit = table["use"].test("audit".__eq__)
    if not audit.any():
        return []
    response, _ = _grouped(table, RESPONSE)
    stray = audit & ~np.isin(response, response[table["use"].blank()])
    if not 0 < stray.sum() < audit.sum():
        return []
    row = int(np.argmax(stray))
    cause = f"{stray.sum():,} of the {audit.sum():,} audit judgments are of no scored response, and correct nothing."
    fix = f"Spell them as the scored rows do. The first has {_named(table, row, RESPONSE)}."
    return [table.problem(row, "unmatched audit", cause, fix, stop=True)]


def _something_scored(table: Table, benchmark: Benchmark) -> list[Problem]:
    main: Column = table["perspective"]
    scored = table["use"].blank() & main.test(lambda value: value in ("", *benchmark.perspectives[:1]))
    if (scored & ~table["verdict"].blank()).any():
        return []
    cause = "No judgment is rated: every verdict is blank, or its run failed."
    if not scored.any():
        cause = "No judgment is scored: all are for agreement only, or of another perspective than the first."
    return [
        Problem("nothing to score", cause, "Check the verdict column, 'use' and 'perspectives'.", table.places[0].file)
    ]


def check(table: Table, benchmark: Benchmark, *, sound: bool) -> list[Problem]:
    """Unless the table is `sound`, faulty values have been blanked, so checks for blanks are left out."""
    options = benchmark.method
    found: list[Problem] = []
    fix = (
        "Give each item one cluster. If items are numbered within clusters, join the names of the file's two columns: "
        """columns: {item: "{CLUSTER_COLUMN}-{ITEM_COLUMN}"}."""
    )
    found += _constant(table, "cluster", ("item",), "item in two clusters", fix)
    if options.verdicts == "number":
        found += _numbers(table, options)
    found += _outside(table, "length", True, 0, np.inf, "Give the number of characters.")
    fix = "Remove one. If they are two, map the column that tells them apart: run, session, turn, rater or criterion."
    table["turn"] = table["turn"].map(_one_spelling)
    twice = duplicates(table, KEY, "judgment", fix)
    found += twice
    if "points" in options.needs and not twice:
        found += _rubric(table, options, sound=sound)
    if not sound:
        return found
    if options.weights_by_level:
        found += _constant(table, "risk", ("item",), "item in two levels", "level_weights needs one level per item.")
    if "baseline" in options.needs:
        found += _baselines(table)
    elif options.verdicts == "number":
        found += _lacking_axes(table)
        bounds = options.bounds("")
        found += mixed_units(table, "verdict", table["use"].blank(), bounds[1] if bounds else 0)
    return (
        found
        + _raters(table)
        + _read_twice(table, benchmark)
        + _gaps(table)
        + _audit_gaps(table, benchmark)
        + _audit_strays(table)
        + _something_scored(table, benchmark)
    )
