"""Applies a source's options: the file's own fields become our columns."""

from collections.abc import Callable, Container, Iterable, Sequence

from sitegen.config.benchmark import Benchmark
from sitegen.config.sources import Source
from sitegen.errors import InputError, Problem, Problems, listed, suggest
from sitegen.readers import judgments
from sitegen.readers.cells import UNREADABLE, fold, matcher, routes, tidy
from sitegen.readers.column import Column, Mask
from sitegen.readers.paths import CAPTURE
from sitegen.readers.table import Table

SYSTEM_PROMPT = "system_prompt"
# The column that marks a verdict as blank because its cell could not be read, and not for want of a rating.
UNREAD = "_unread"
# These are published as they stand, and in a file of the publisher's own such a name may head a column of notes.
ONLY_IF_MAPPED = ("flags", "shots", "turn_limit", "question")


def our_names(benchmark: Benchmark) -> list[str]:
    """The columns that are read. Text is among them only where the publisher opted in."""
    evidence = benchmark.evidence
    shown = (evidence.criteria, evidence.reasons, evidence.transcripts)
    return [*judgments.columns(benchmark), *(name for name, on in zip(judgments.TEXTS, shown, strict=True) if on)]


def named_fields(expressions: Iterable[str]) -> set[str]:
    return {name for expression in expressions for name in (expression, *CAPTURE.findall(expression))}


def wanted(source: Source, ours: Sequence[str], slices: Container[str]) -> frozenset[str]:
    """The fields to read. A name that `columns` or `set` supplies is not looked for."""
    keys = list(source.join.by) if source.join else []
    mapped = [theirs for name, theirs in source.columns.items() if name in ours or name in keys]
    names = named_fields([*mapped, *source.verdict_fields.values(), *source.where, *source.skip_rows])
    for name in (*ours, *keys):
        if name in source.columns or name in source.set:
            continue
        if name in slices or name in keys or name not in (*ONLY_IF_MAPPED, "prompt"):
            names.add(name)
        elif name == "prompt":
            names.add(SYSTEM_PROMPT)
    return frozenset(names)


def check_names(source: Source, ours: Sequence[str], captured: Iterable[str], config: str) -> None:
    """A misspelt name on our side would otherwise drop a column unseen."""
    known = [*ours, *judgments.TEXTS, *(source.join.by if source.join else ())]
    parts = named_fields(source.columns.values())
    given = {
        "columns": list(source.columns),
        "set": [name for name in source.set if name != "task"],
        "lists": source.lists,
        "values": [name for name in source.values if name not in parts],
        "join": list(source.join.columns) if source.join else [],
        "path": [name for name in captured if name not in parts and name not in source.where | source.skip_rows],
        "sheet": [name for name in CAPTURE.findall(source.sheet or "") if name not in parts],
    }
    unknown = [(option, name) for option, names in given.items() for name in names if name not in known]
    fix = " To break results down by it, declare it under 'slices'."
    found = [
        Problem(
            "unknown column",
            f"{name!r}, in '{option}', is not one of sitegen's column names.",
            suggest(name, ours) + fix,
            config,
        )
        for option, name in unknown
    ]
    if found:
        raise InputError(*found)


def field(table: Table, name: str) -> Column:
    """A field of the file or, failing that, a column that its format implies."""
    if name in table.captures:
        return Column.constant(tidy(table.captures[name]), len(table))
    for columns in (table.fields, table.columns):
        if name in columns:
            return columns[name]
    parts = [heading[len(name) + 1 :] for heading in table.header if fold(heading).startswith(f"{fold(name)}.")]
    if parts:
        cause = f"{name!r} stands over several columns, as in a table with two header rows: {listed(parts)}."
        axes = ", ".join(f"{part!r}: {part!r}" for part in parts[:12])
        fix = f"If each is an axis, add axes: {{{axes}}} beside 'models' or 'raters'. Or name one: '{name}.{parts[0]}'."
        raise table.refusal("no such column", cause, fix)
    inside = next((route for route in routes(table.header, name) if route[1]), None)
    if inside:
        cause = f"No value of the column {inside[0]!r} is JSON that has {inside[1]!r}."
        raise table.refusal("no such column", cause, "Check the key's spelling, and what the column holds.")
    choices = suggest(name, filter(None, table.header or table.columns))
    fix = (
        f"{choices} Use one name in the file and in benchmark.yml."
        if choices
        else "Check 'header_row' and 'delimiter'."
    )
    raise table.refusal("no such column", f"There is no column {name!r}.", fix)


def translation(values: dict[str, str | None]) -> Callable[[str], str]:
    meaning = matcher({tidy(theirs): tidy(ours or "") for theirs, ours in values.items()})

    def translate(text: str) -> str:
        found = meaning(text)
        found = meaning(text.removesuffix(".0")) if found is None else found
        return text if found is None else found

    return translate


def translated(column: Column, values: dict[str, str | None]) -> Column:
    return column.map(translation(values)) if values else column


def evaluate(table: Table, expression: str, values: dict[str, dict[str, str | None]] | None = None) -> Column:
    """A field, or a pattern of fields. `values` translates the parts of a pattern before they are put together."""
    names = CAPTURE.findall(expression)
    if not names or expression in table.fields:
        return field(table, expression)

    def fill(*parts: str) -> str:
        remaining = iter(parts)
        text = CAPTURE.sub(lambda _: next(remaining), expression)
        return tidy(text if all(parts) else text.replace("()", "")) if any(parts) else ""

    return Column.combine([translated(field(table, name), (values or {}).get(name, {})) for name in names], fill)


def _has_one_of(table: Table, name: str, values: list[str]) -> Mask:
    return evaluate(table, name).test(matcher(dict.fromkeys(map(tidy, values), "found")))


def filtered(table: Table, source: Source) -> Table:
    for name, values in source.where.items():
        table = table.take(_has_one_of(table, name, values))
    for name, values in source.skip_rows.items():
        table = table.take(~_has_one_of(table, source.columns.get(name, name), values))
    return table


def assign(table: Table, source: Source, ours: Sequence[str], slices: Container[str]) -> None:
    """Fill our columns. `set` wins, then `columns`, the path, what the format implies, and a field of the same name."""
    missing = Problems()
    columns = {}
    keys = list(source.join.by) if source.join else []
    theirs = {name: values for name, values in source.values.items() if name not in ours or name == "prompt"}
    # A file's "length" that is mapped to a slice means short or long, not a number of characters.
    passed_over = {"length", "status", "use"} & set(map(fold, source.columns.values()))
    passed_over |= {name for name in ONLY_IF_MAPPED if name not in slices and name not in keys}
    for name in dict.fromkeys([*ours, *keys]):
        with missing.collecting():
            if name in source.set:
                columns[name] = Column.constant(tidy(source.set[name]), len(table))
            elif name in source.columns:
                column = evaluate(table, source.columns[name], theirs)
                columns[name] = translated(column, theirs.get(source.columns[name], {}))
            elif name in table.columns and name not in table.captures:
                columns[name] = table.columns[name]
            elif name in table.captures or (name in table.fields and name not in passed_over):
                columns[name] = field(table, name)
    missing.stop_on_errors()
    table.columns = columns


def system_prompts(table: Table) -> Column | None:
    """A file's own `prompt` is what the user said, so it is never taken for ours, unless it holds our digests."""
    for columns in (table.columns, table.fields):
        column = columns.get(SYSTEM_PROMPT)
        if column and column.values != [""]:
            # In a table's column of prompts, a blank is a run without one.
            return column if columns is table.columns else column.map(lambda text: text or judgments.NO_PROMPT)
    own = table.fields.get("prompt")
    return own if own and all(text in ("", judgments.prompt_digest(text)) for text in own.values) else None


def unread_flags(table: Table, source: Source) -> list[Problem]:
    said = {*table.columns, *map(fold, source.columns.values()), *(source.join.columns if source.join else ())}
    if "flags" in said or "flags" not in map(fold, table.header):
        return []
    cause = "The column 'flags' is not read, since it may hold notes."
    fix = """To publish it as names of failure modes, add columns: {flags: flags}. If not, add set: {flags: ""}."""
    return [Problem("flags not read", cause, fix, table.places[0].file, warning=True)]


def unreadable(table: Table) -> list[Problem]:
    """Blanks each value that could not be found in its cell, and marks the verdicts among them."""
    found = []
    for name, column in list(table.columns.items()):
        if UNREADABLE in "".join(column.values):
            rows = column.test(lambda value: UNREADABLE in value)
            table[name] = column.replaced(rows, "")
            cause = f"The cell is not JSON that can be read, so its {name} is left out."
            fix = "Mend the cell: one {...} object, with straight quotes and nothing cut off."
            found += table.flag("unreadable cell", rows, (cause, fix), warning=True)
            if name == "verdict":
                table[UNREAD] = table[UNREAD].replaced(rows, "yes")
    return found


def translate(table: Table, source: Source, names: Iterable[str]) -> None:
    """Verdicts are left for later, since a cell of labels is translated label by label."""
    for name in names:
        if name in source.values and name in table.columns and name not in ("verdict", *source.set):
            table[name] = translated(table[name], source.values[name])


def require(table: Table, names: Iterable[str]) -> None:
    header = listed(filter(None, table.header), 30)[:600]
    missing = Problems()
    for name in names:
        if name not in table.columns:
            fix = f"Say which it is, with columns: {{{name}: COLUMN}}. The file has: {header}."
            if name == "model":
                fix += " If all of it is of one model, add set: {model: NAME}."
            if name == "item":
                fix += " If the file has one finished score per model, it needs 'method: reported' instead."
            missing.add(*table.refusal("no such column", f"No column gives the {name}.", fix).problems)
    missing.stop_on_errors()
