"""Gives every model, axis, level and rater one spelling across all of a benchmark's files."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from sitegen import limits
from sitegen.config.benchmark import Benchmark
from sitegen.config.models import ONE_MODEL_OR_TWO, Models, likeness_of
from sitegen.errors import Problem, listed, suggest
from sitegen.readers import judgments
from sitegen.readers.cells import fold, quoted
from sitegen.readers.column import Column
from sitegen.readers.table import Table
from sitegen.readers.verdicts import closed

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Text keeps its line breaks and tabs.
CONTROL_IN_TEXT = re.compile(r"(?![\n\t])" + CONTROL.pattern)
UNASSIGNED = "unassigned"
# On their own, these are as likely to name a persona or an item.
AMBIGUOUS_SUMMARIES = frozenset(("n", "min", "max", "se", "count", "all", "range", "mode"))
SUMMARIES = AMBIGUOUS_SUMMARIES | {
    *("mean", "means", "average", "averages", "avg", "median", "total", "totals", "grand total", "subtotal", "sum"),
    *("overall", "sd", "std", "stdev", "std dev", "standard deviation", "mean score", "average score", "all models"),
}


def printable(table: Table) -> list[Problem]:
    """Line breaks in a name become spaces, and text loses its control characters. In a name, they are an error."""
    found: list[Problem] = []
    for name, column in table.columns.items():
        if not CONTROL.search("".join(column.values)):
            continue
        if name in judgments.TEXTS:
            table[name] = column.map(lambda text: CONTROL_IN_TEXT.sub("", text))
            continue
        spaced = column.map(lambda text: " ".join(text.split()) if CONTROL.search(text) else text)
        table[name] = spaced.map(lambda text: CONTROL.sub("\ufffd", text))
        cause = f"The {name} holds a control character."
        found += table.flag("control character", spaced.test(CONTROL.search), (cause, "Remove it."))
    return found


def bounded(table: Table, name: str, most: int, longest: int) -> list[Problem]:
    column = table[name]
    if len(column.values) - ("" in column.values) > most:
        cause = f"There are {len(column.values):,} values of {name}, over the limit of {most:,}."
        return [Problem("over a limit", cause, f"Check which column gives the {name}.", table.places[0].file)]

    def explain(row: int) -> tuple[str, str]:
        cause = f"The {name} {quoted(column[row])} is free text, over the limit of {longest} characters for a name."
        return cause, f"Check which column gives the {name}, or give it a short name under 'values'."

    return table.flag("over a limit", column.test(lambda value: len(value) > longest), explain, column)


def required(table: Table, name: str) -> list[Problem]:
    fix = "Fill it in on every row. Remove totals and notes from under the table."
    return table.flag("blank cell", table[name].blank(), (f"The {name} is blank.", fix))


def alike(values: Iterable[str], likeness: Callable[[str], str]) -> list[list[str]]:
    """The groups of values that have one likeness."""
    values = list(values)
    families = defaultdict(list)
    if len(set(map(likeness, values))) == len(values):
        return []
    for value in values:
        families[likeness(value)].append(value)
    return [sorted(family) for family in families.values() if len(family) > 1]


def _same_id(text: str) -> str:
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text.casefold()


def unified(column: Column, likeness: Callable[[str], str] = fold) -> Column:
    """Spellings that are alike become the commonest of them."""
    families = alike(column.values, likeness)
    if not families:
        return column
    counts = dict(zip(column.values, np.bincount(column.codes).tolist(), strict=True))
    chosen = {value: best for family in families for best in [max(family, key=counts.__getitem__)] for value in family}
    return column.map(lambda value: chosen.get(value, value))


def _two_spellings(table: Table, name: str, families: list[list[str]], outcome: str, fix: str) -> list[Problem]:
    column = table[name]
    first = {value: family[0] for family in families for value in family[1:]}

    def explain(row: int) -> tuple[str, str]:
        return f"{quoted(column[row])} and {quoted(first[column[row]])} look like one {name}. {outcome}", fix

    return table.flag(f"one {name}, two spellings", column.test(first.get), explain, column, stop=True)


def summaries(values: Iterable[str]) -> list[str]:
    """The values that name a row of means or totals."""
    words = {value: fold(value).rstrip(":") for value in values if len(value) < 20}
    found = sorted(value for value, word in words.items() if word in SUMMARIES)
    return found if any(words[value] not in AMBIGUOUS_SUMMARIES for value in found) else []


def summary_rows(table: Table, name: str) -> list[Problem]:
    """A spreadsheet's means and totals would be scored as one more item, or ranked as a model."""
    column = table[name]
    found = summaries(column.values)
    if not found:
        return []
    cause = f"The {name} column has {listed(map(quoted, found))}: a summary of the other rows, it seems, and not data."
    fix = f"Add skip_rows: {{{name}: {found}}} to the source."
    return [table.problem(int(np.argmax(column.test(found.__contains__))), "summary row", cause, fix, stop=True)]


def models(table: Table, known: Models) -> list[Problem]:
    table["model"] = table["model"].map(known.resolve)
    found = required(table, "model") + bounded(table, "model", limits.MODELS, limits.NAME_LENGTH)
    if found:
        return found

    def in_any_case(name: str) -> str:
        """A model with an entry is told from every other."""
        return f"\0{name}" if name in known.root else name.casefold()

    for family in alike(table["model"].values, in_any_case):
        apart = ", ".join(f"{name!r}: NAME_{number}" for number, name in enumerate(family, start=1))
        fix = f"If they are one, add the line '{family[0]}:' to models.yml. If two, add values: {{model: {{{apart}}}}}."
        found += _two_spellings(table, "model", [family], "They count as one.", fix)
    table["model"] = unified(table["model"], in_any_case)
    doubtful = [family for family in alike(table["model"].values, likeness_of) if not set(family) <= known.root.keys()]
    found += _two_spellings(table, "model", doubtful, "They count as two.", ONE_MODEL_OR_TWO)
    return found + summary_rows(table, "model")


def axes(table: Table, benchmark: Benchmark) -> list[Problem]:
    declared = benchmark.method.axes
    if not declared:
        table["axis"] = unified(table["axis"])
        return bounded(table, "axis", limits.AXES, limits.LEVEL_LENGTH)
    meanings = {spelling: key for key, axis in declared.items() for spelling in (axis.name or key, *axis.aliases)}
    if "points" in benchmark.method.needs:
        meanings[UNASSIGNED] = UNASSIGNED
    advice = "Rename it under 'values', or declare it under the method's 'axes'."
    return closed(
        table,
        "axis",
        {key: key for key in declared} | {s: k for s, k in meanings.items() if s not in declared},
        "unknown axis",
        advice,
    )


def _blank_axes(table: Table, benchmark: Benchmark) -> list[Problem]:
    axis = table["axis"]
    if axis.values == [""]:
        return []
    if "points" in benchmark.method.needs:
        # A failed response that names no criterion has no part in any axis.
        criteria = ~(table["criterion"].blank() & table["verdict"].blank())
        table["axis"] = axis.replaced(axis.blank() & criteria, UNASSIGNED)
        return []
    explanation = "The axis is blank, though other rows name one.", "Name the axis on every rated row, or on none."
    return table.flag("blank cell", axis.blank() & ~table["verdict"].blank(), explanation)


def from_item(table: Table, name: str) -> None:
    """Fill the blanks of a column from the other rows of the same item."""
    column = table[name]
    item = table["item"]
    blank = column.blank()
    if blank.any() and not blank.all():
        filled = np.flatnonzero(~blank)
        # An item with no filled row points at a blank one.
        source = np.full(len(item.values), np.argmax(blank))
        source[item.codes[filled[::-1]]] = filled[::-1]
        table[name] = column.replaced(blank, column.take(source[item.codes]))


def audit_clusters(table: Table) -> None:
    """An audit may name an item by its published id, so it can take the item's cluster only once ids are hashed."""
    audit = table["use"].test("audit".__eq__)
    if audit.any():
        own = table["cluster"]
        table["cluster"] = own.replaced(audit, "")
        from_item(table, "cluster")
        table["cluster"] = table["cluster"].replaced(table["cluster"].blank(), own)


def _slice(table: Table, name: str, levels: list[str], benchmark: Benchmark) -> list[Problem]:
    file = table.places[0].file
    blank = table[name].blank()
    if blank.all():
        fix = f"Say which column gives it, with columns: {{{name}: ...}}, or remove it from 'slices'."
        return [
            Problem(
                "no such column",
                f"No row has a value for the slice {name!r}.",
                fix,
                file,
                warning=name in table.columns,
            )
        ]
    explanation = f"The {name} is blank, so the row belongs to no level.", "Fill it in."
    found = table.flag("blank level", blank & ~table["verdict"].blank() & table["use"].blank(), explanation, stop=True)
    meanings = {level: level for level in levels}
    if name == "risk" and benchmark.method.name == "vera-mh":
        # VERA-MH has spelt its top level both ways.
        top = next((level for level in levels if fold(level) in ("imminent", "immediate")), None)
        meanings = ({"Imminent": top, "Immediate": top} if top else {}) | meanings
        if not levels and {"imminent", "immediate"} <= set(map(fold, table[name].values)):
            table[name] = table[name].map(lambda level: "Imminent" if fold(level) == "immediate" else level)
    if levels:
        return found + closed(
            table, name, meanings, "unknown level", "Add it under 'slices', or rename it under 'values'."
        )
    table[name] = unified(table[name])
    return found + bounded(table, name, limits.SLICE_LEVELS, limits.LEVEL_LENGTH)


def _perspectives(table: Table, benchmark: Benchmark) -> list[Problem]:
    column = unified(table["perspective"])
    declared = benchmark.perspectives
    if declared and column.values != [""]:
        blank = required(table, "perspective")
        return blank + closed(table, "perspective", {p: p for p in declared}, "unknown perspective", "Or declare it.")
    table["perspective"] = Column.constant("", len(table))
    if len(column.values) == 1:
        return []
    cause = f"There are several perspectives ({', '.join(map(quoted, column.values[:5]))}), and none is declared."
    fix = "List them under 'perspectives', with the one that is scored first."
    return [table.problem(int(np.argmax(column.codes != column.codes[0])), "unknown perspective", cause, fix)]


def _level_weights(table: Table, benchmark: Benchmark, config: str) -> list[Problem]:
    levels = benchmark.slices.get("risk") or [level for level in table["risk"].values if level]
    return [
        Problem(
            "unknown level",
            f"{key!r}, in level_weights, is not a risk level.",
            suggest(key, levels) or "Remove it.",
            config,
        )
        for key in benchmark.method.weights_by_level
        if key not in levels
    ]


def _realism(table: Table, benchmark: Benchmark, config: str) -> list[Problem]:
    fix = "Name a column of numbers, or say which it is under a source's 'columns'."
    return [
        Problem("no such column", f"No row has a value for {name!r}, in 'realism'.", fix, config)
        for name in benchmark.realism
        if table[name].values == [""]
    ]


def settle(table: Table, benchmark: Benchmark, known: Models, config: str, *, published: bool) -> list[Problem]:
    found = printable(table) + required(table, "item") + models(table, known)
    found += axes(table, benchmark) or _blank_axes(table, benchmark)
    found += _perspectives(table, benchmark)
    if not published:
        found += summary_rows(table, "item") + _realism(table, benchmark, config)
        for name in ("rater", "simulator"):
            table[name] = unified(table[name].map(known.resolve), _same_id)
        for name in ("cluster", "run", "session"):
            table[name] = unified(table[name], _same_id) if table[name].values != table["item"].values else table[name]
        # Letter case may be all that tells two generated ids apart, so these are not merged.
        for name in ("item", "criterion"):
            families = alike(table[name].values, _same_id)
            found += _two_spellings(table, name, families, "They count as two.", "If they are one, spell them alike.")
    found += bounded(table, "simulator", limits.MODELS, limits.NAME_LENGTH)
    found += bounded(table, "task_version", limits.SLICE_LEVELS, limits.LEVEL_LENGTH)
    from_item(table, "cluster")
    blank = table["cluster"].blank()
    if not blank.all():
        explanation = "The cluster is blank, so the item counts as a cluster of its own.", "Fill it in."
        rated = ~table["verdict"].blank() & ~table["use"].test("audit".__eq__)
        found += table.flag("blank cluster", blank & rated, explanation, stop=True)
    table["cluster"] = table["item"] if blank.all() else table["cluster"].replaced(blank, table["item"])
    if benchmark.method.weights_by_level:
        from_item(table, "risk")
    for name, levels in benchmark.slices.items():
        found += _slice(table, name, levels, benchmark)
    return found + _level_weights(table, benchmark, config) + _flags(table)


def _flags(table: Table) -> list[Problem]:
    column = table["flags"]
    wordy = column.test(lambda value: max(map(len, value.split("|"))) > limits.LEVEL_LENGTH)
    if len({flag for value in column.values for flag in value.split("|")}) > limits.LABELS:
        wordy = ~column.blank()
    cause = (
        f"The flags are free text: over the limit of {limits.LABELS} names, or {limits.LEVEL_LENGTH} characters each."
    )
    fix = """Use short names of failure modes. If the column means something else, do not map it to 'flags'."""
    return table.flag("over a limit", wordy, (cause, fix))
