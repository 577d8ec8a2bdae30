"""Reads one source's verdicts and other numbers, as its method understands them."""

import re
from collections.abc import Callable

from sitegen.config.benchmark import Benchmark
from sitegen.config.options import MethodOptions
from sitegen.config.sources import Source
from sitegen.errors import Problem, suggest
from sitegen.readers import judgments, numbers
from sitegen.readers.cells import among, fold, matcher, parsed, quoted, text_of, tidy, values_entry
from sitegen.readers.column import Column
from sitegen.readers.facts import question_digest
from sitegen.readers.mapping.fields import translated, translation
from sitegen.readers.table import Table

STATUSES = {
    **dict.fromkeys(("", "ok", "success", "complete", "completed", "done"), ""),
    **dict.fromkeys(("failed", "error"), "failed"),
    "truncated": "truncated",
}
WHOLE = re.compile(r"([0-9]+(\.0)?)?")
USES = {"": "", "score": "", "agreement": "agreement", "audit": "audit"}


def closed(table: Table, name: str, meanings: dict[str, str], kind: str, advice: str) -> list[Problem]:
    """Rewrite a column in its declared spellings, and report any other value."""
    column = table[name]
    meaning = matcher({"": ""} | meanings)
    table[name] = column.map(lambda value: meaning(value) or "")

    def explain(row: int) -> tuple[str, str]:
        choices = suggest(column[row], filter(None, meanings.values()))
        return f"{quoted(column[row])} is not a known {name}.", f"{choices} {advice}".strip()

    return table.flag(kind, column.test(lambda value: meaning(value) is None), explain, column)


def split(text: str, known: Callable[[str], object] = lambda _: False) -> list[str]:
    """Several names in one cell: a list, or joined by bars, semicolons, commas or line breaks."""
    if known(text):
        return [text]
    value = parsed(text)
    if isinstance(value, list):
        return [entry for entry in map(text_of, value) if entry]
    for separators in (r"\|", r"[|;\n]", r"[|;\n,]"):
        parts = [part for part in map(tidy, re.split(separators, text)) if part]
        if all(map(known, parts)):
            break
    return parts


def _labels(table: Table, options: MethodOptions, values: dict[str, str | None]) -> list[Problem]:
    """`values` renames each label of a cell, or the whole cell, exactly once."""
    column = table["verdict"]
    label = among(options.labels)
    renamed = translation(values)

    def meaning(part: str) -> str | None:
        return label(part) or label(part.removesuffix(".0"))

    def parts_of(cell: str) -> list[str]:
        given = split(cell, lambda part: meaning(part) or renamed(part) != part)
        return [part for each in given for part in split(renamed(each), meaning)]

    parts = {cell: parts_of(cell) for cell in column.values}
    unknown = {cell: [part for part in each if meaning(part) is None] for cell, each in parts.items()}
    table["verdict"] = column.map(lambda cell: "|".join(sorted({meaning(part) or "" for part in parts[cell]} - {""})))

    def explain(row: int) -> tuple[str, str]:
        part = unknown[column[row]][0]
        fix = (
            f"{suggest(part, options.labels)} To read it as one of them, add {values_entry('verdict', part, 'LABEL')}."
        )
        return f"{quoted(part)} is not a label of this method.", fix

    found = table.flag("unknown label", column.test(unknown.get), explain, column)
    if options.verdicts == "label":
        several = table["verdict"].test(lambda value: "|" in value)
        found += table.flag(
            "several ratings", several, lambda row: (f"{quoted(column[row])} is several ratings.", "Keep one.")
        )
    return found


def _spelt_out(table: Table, values: dict[str, str | None]) -> Column:
    """The verdicts, once the source's `values` and the harness's shorthand are applied."""
    return translated(table["verdict"], values).map(lambda value: table.shorthand.get(value.casefold(), value))


def _numbers(table: Table, source: Source, values: dict[str, str | None]) -> list[Problem]:
    table["verdict"] = _spelt_out(table, values).map(numbers.bare)
    return numbers.normalise(table, "verdict", source.decimal)


def _met(table: Table, values: dict[str, str | None]) -> list[Problem]:
    column = _spelt_out(table, values)
    table["verdict"] = column.map(lambda value: {True: "1", False: "0", None: ""}[_truth(value)])
    unclear = column.test(lambda value: _truth(value) is None and value.casefold() not in numbers.MISSING)

    def explain(row: int) -> tuple[str, str]:
        fix = f"Write yes or no. Or say which it means, with {values_entry('verdict', column[row], 'YES_OR_NO')}."
        return f"The verdict {quoted(column[row])} is neither met nor not met.", fix

    return table.flag("bad verdict", unclear, explain, column)


def _truth(text: str) -> bool | None:
    # In a tick box a cross is a tick; as a verdict it could mean either.
    return None if fold(text) == "x" else numbers.truth(text)


def _digest(question: str) -> str:
    return question if re.fullmatch(r"q[0-9a-f]{2,8}", question) else question_digest(question)


def interpret(table: Table, source: Source, benchmark: Benchmark) -> list[Problem]:
    """Leaves numbers in plain form, and labels, `status` and `use` in ours."""
    found: list[Problem] = []
    for name, meanings in (("status", STATUSES), ("use", USES)):
        advice = f"""Rename it under 'values'; if the column means something else, add set: {{{name}: ""}}."""
        if name in table.columns:
            found += closed(table, name, meanings, f"unknown {name}", advice)
    if source.use != "score":
        table["use"] = table["use"].map(lambda _: source.use)
    values = {} if "verdict" in source.set else source.values.get("verdict", {})
    # A harness gives a failed run a 0 or an error message, and neither is a verdict.
    failed = table["status"].test("failed".__eq__)
    table["verdict"] = table["verdict"].replaced(failed, "")
    if benchmark.method.verdicts in ("label", "labels"):
        found += _labels(table, benchmark.method, values)
    else:
        found += _numbers(table, source, values) if benchmark.method.verdicts == "number" else _met(table, values)
    # `values` may have given the blank a meaning.
    table["verdict"] = table["verdict"].replaced(failed, "")
    for name in (name for name in (*judgments.NUMBERS, *benchmark.realism) if name in table.columns):
        found += numbers.normalise(table, name, source.decimal)
    for name in table.columns.keys() & {"item", "cluster", "criterion", "run", "session", "rater"}:
        # A data frame writes a column of whole numbers as 1.0, 2.0 once it has held a blank.
        if all(WHOLE.fullmatch(value) for value in table[name].values):
            table[name] = table[name].map(lambda value: value.partition(".")[0])
    if "prompt" in table.columns and "prompt" not in benchmark.slices:
        table["prompt"] = table["prompt"].map(lambda value: value and judgments.prompt_digest(value))
    if "question" in source.columns and "question" not in benchmark.slices:
        table["question"] = table["question"].map(_digest)
    if "flags" in table.columns:
        table["flags"] = table["flags"].map(lambda value: "|".join(sorted(set(split(value)))))
    return found


def undeclared_use(table: Table, source: Source) -> list[Problem]:
    """Whoever sends in a file must not decide which of its rows count, nor vouch for them in the publisher's name."""
    said = (source.columns, source.set, source.values, table.captures, source.join.columns if source.join else ())
    if source.use != "score" or any("use" in option for option in said):
        return []
    fix = """If the file is your own, add columns: {use: use} to its source. To score every row, add set: {use: ""}."""
    audit = "The file calls this row an audit, which only benchmark.yml may declare."
    aside = "The file keeps this row out of the score as a second opinion, which benchmark.yml does not declare."
    return [
        *table.flag("undeclared use", table["use"].test("audit".__eq__), (audit, fix)),
        *table.flag("undeclared use", table["use"].test("agreement".__eq__), (aside, fix)),
    ]
