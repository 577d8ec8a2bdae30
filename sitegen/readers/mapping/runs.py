"""What the facts of a benchmark's files must have in common, and what one file can tell about another."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from sitegen.config.benchmark import Benchmark
from sitegen.config.models import Models
from sitegen.errors import Problem
from sitegen.readers.cells import quoted
from sitegen.readers.column import Column, groups, key
from sitegen.readers.table import UNREACHED, Table

JUDGMENT = ("use", "model", "item", "run", "rater", "axis", "verdict")


def _parts(table: Table) -> set[tuple[str, str]]:
    return {(table["item"][row], table["axis"][row]) for row in groups([table["item"], table["axis"]])[1]}


def _by_model(tables: list[Table], models: Models) -> dict[str, list[Table]]:
    found = defaultdict(list)
    for table in tables:
        for name in table["model"].values:
            found[models.resolve(name)].append(table)
    return found


def _tasks(tables: list[Table], models: Models) -> list[Problem]:
    """Several tasks can make up one benchmark, if models meet on them and no id means two things."""
    told = [table for table in tables if table.facts.task]
    first = {table.facts.task: table for table in reversed(told)}
    if len(first) < 2:
        return []
    parts = {task: set().union(*(_parts(table) for table in told if table.facts.task == task)) for task in first}
    taken = sorted({tuple(sorted({table.facts.task for table in own})) for own in _by_model(told, models).values()})
    clashes = [(a, b) for a, b in combinations(sorted(first), 2) if parts[a] & parts[b]]
    clashes += [(a[0], b[0]) for a, b in combinations(taken, 2) if set(a).isdisjoint(b)]
    fix = "Give each task a benchmark of its own. If they are one test under two names, add set: {task: NAME}."
    return [
        Problem(
            "different tasks",
            f"The files are of different tasks: this one of {quoted(b)}, and {first[a].places[0].file} of {quoted(a)}.",
            fix,
            first[b].places[0].file,
        )
        for a, b in clashes[:1]
    ]


def _versions(tables: list[Table], models: Models) -> list[Problem]:
    found = []
    fix = "Give each its own name with set: {model: ...}, or leave one out."
    for model, own in _by_model([table for table in tables if "" in table["use"].values], models).items():
        for what, values in (
            ("revisions", {t.facts.revision for t in own}),
            ("settings", {t.facts.settings for t in own}),
        ):
            if len(values) > 1:
                named = ", ".join(quoted(value) if value else "the default" for value in sorted(values))
                cause = f"{len(values)} {what} of {model!r} are pooled as one model: {named}."
                found.append(Problem(f"{what} pooled", cause, fix, own[-1].places[0].file, stop=True))
    return found


def _name_judges(tables: list[Table], benchmark: Benchmark, models: Models) -> list[Problem]:
    """A log names its judges in its header. One judge is the rater of its rows, whether or not it is declared.

    The joint verdict of a panel is no one judge's. So a panel must be declared, for its conflicts to be found, and
    must be the same in every file, since the rows cannot show that it differed.
    """
    of_runs = [name for run in (benchmark.run, *benchmark.runs.values()) for name in run.judges or ()]
    declared = {models.resolve(name).casefold() for name in [*(benchmark.judges or ()), *of_runs]}
    found = []
    panels: dict[frozenset[str], Table] = {}
    for table in tables:
        judges = {models.resolve(name).casefold(): name for name in table.facts.judges}
        if len(judges) == 1 and "rater" not in table.columns:
            table["rater"] = Column.constant(table.facts.judges[0], len(table))
            continue
        if judges and "rater" not in table.columns:
            panels.setdefault(frozenset(judges), table)
        for name in sorted(judges.keys() - declared):
            cause = f"The file names the judge {quoted(judges[name])}, which is not under 'judges'."
            fix = "Add it there, or to the 'aliases' of a judge in models.yml."
            found.append(Problem("undeclared judge", cause, fix, table.places[0].file, stop=True))
    if len(panels) > 1:
        first, second, *_ = panels.values()
        names = " and ".join(f"({', '.join(table.facts.judges)})" for table in (first, second))
        cause = f"The files were graded by different panels, {names}, so a lenient one could pass for a better model."
        found.append(
            Problem("panels differ", cause, "Grade them all with one panel.", second.places[0].file, stop=True)
        )
    return found


def _name_unreached(tables: list[Table]) -> None:
    """A log may count the samples that it never reached without naming them. They are those that the others have."""
    for table in tables:
        unreached = [item for item in table["item"].values if item.startswith(UNREACHED)]
        if not unreached:
            continue
        theirs = {item for other in tables if other.facts.task == table.facts.task for item in other["item"].values}
        lacking = sorted(item for item in theirs - set(table["item"].values) if not item.startswith(UNREACHED))
        names = {item: item for item in table["item"].values} | dict(zip(unreached, lacking, strict=False))
        table["item"] = table["item"].map(names.__getitem__)


def _without_copies(tables: list[Table]) -> list[Table]:
    """A pool stands beside the runs that it copies, and each judgment counts once."""
    kept = [table for table in tables if not table.facts.pooled]
    for pool in (table for table in tables if table.facts.pooled):
        both = Table.concat([*kept, pool])
        keys = key([both[name] for name in JUDGMENT])
        kept.append(pool.take(~np.isin(keys[-len(pool) :], keys[: -len(pool)])))
    return [table for table in kept if len(table)]


def _numbered_alike(tables: list[Table]) -> list[Problem]:
    sizes = {table.facts.rows: table for table in tables if table.facts.rows}
    if len(sizes) < 2:
        return []
    few = min(sizes)
    many = max(sizes)
    cause = f"Items are matched by their row, but this file has {few:,} rows and {sizes[many].places[0].file} {many:,}."
    fix = "Unless only its last rows are missing, map 'item' to a column that names the item."
    return [Problem("rows differ", cause, fix, sizes[few].places[0].file, stop=True)]


def reconcile(tables: list[Table], benchmark: Benchmark, models: Models) -> tuple[list[Table], list[Problem]]:
    _name_unreached(tables)
    found = _tasks(tables, models) + _versions(tables, models) + _name_judges(tables, benchmark, models)
    return _without_copies(tables), found + _numbered_alike(tables)
