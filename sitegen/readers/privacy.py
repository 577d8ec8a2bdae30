"""Keeps people's names and conversation text out of everything that is published."""

import hmac
import re

from sitegen.config.benchmark import Benchmark
from sitegen.config.models import Models
from sitegen.errors import Problem
from sitegen.readers.cells import tidy
from sitegen.readers.column import Column, groups
from sitegen.readers.table import Table

# One word, or a word and a number. Scripts past Cyrillic are left out, since some write a sentence without spaces.
ID = re.compile(r"(?=[ -\u052f]{1,80}$)[\w.:/#+=|~()-]+( #?[0-9]+)?")


def _digest(text: str, key: str | None) -> str:
    return hmac.digest((key or "").encode(), text.encode(errors="replace"), "sha256").hex()


def pseudonym(name: str, key: str | None) -> str:
    """It depends on the name and the key alone, so adding a rater renames nobody."""
    return "rater-" + _digest(tidy(name).casefold(), key)[:8]


def hashed(text: str, key: str | None = None) -> str:
    return "id-" + _digest(f"id {text}", key)[:16]


def public_rater(name: str, benchmark: Benchmark, models: Models) -> str:
    """A declared judge keeps its id, and its instance if it has one. Anybody else has a pseudonym."""
    judges = {models.resolve(judge).casefold(): models.resolve(judge) for judge in benchmark.judges or []}
    if judge := judges.get(models.resolve(name).casefold()):
        return judge
    model, _, instance = name.rpartition("#")
    if instance.isdigit() and (judge := judges.get(models.resolve(model).casefold())):
        return f"{judge}#{instance}"
    return name and pseudonym(name, benchmark.rater_key)


def _ids(column: Column, people: set[str], key: str | None, *, withheld: bool) -> Column:
    texts = {value for value in column.values if value and (withheld or not ID.fullmatch(value))}
    # In a column of prompts, a prompt of one word is still a prompt.
    if len(texts) > len(column.values) / 2:
        texts = set(column.values) - {""}
    texts |= {value for value in column.values if value.casefold() in people} if people else set()
    return column.map(lambda value: hashed(value, key) if value in texts else value) if texts else column


def _slices_of_people(table: Table, benchmark: Benchmark, people: set[str]) -> list[Problem]:
    fix = "Remove it from 'slices', or map it to another column."
    return [
        Problem("private slice", f"The levels of the slice {name!r} are raters' names.", fix, table.places[0].file)
        for name in benchmark.slices
        if people & {level.casefold() for level in table[name].values}
        if len(groups([table[name], table["rater"]])[1]) == len(table["rater"].values)
    ]


def protect(table: Table, benchmark: Benchmark, models: Models) -> tuple[bool, list[Problem]]:
    """Rewrites the table. Says whether file names, which may hold the same names, must be hidden too."""
    public = {name: public_rater(name, benchmark, models) for name in table["rater"].values}
    hidden = {name for name, shown in public.items() if name and shown == pseudonym(name, benchmark.rater_key)}
    # A clinician may also be the author whom a cluster stands for. A bare number names nobody.
    people = {name.casefold() for name in hidden if not name.isdigit()}
    found = _slices_of_people(table, benchmark, people)
    table["rater"] = table["rater"].map(public.__getitem__)
    withheld = "clusters" in benchmark.withhold
    if withheld and benchmark.slices.get("cluster"):
        cause = "The clusters are withheld, but 'slices' names them."
        found.append(Problem("private slice", cause, "Remove their names from 'slices'.", table.places[0].file))
    if benchmark.evidence.criteria:
        sentences = table["criterion"].map(lambda value: "" if ID.fullmatch(value) else value)
        table["criterion_text"] = table["criterion_text"].replaced(table["criterion_text"].blank(), sentences)
    for name in ("item", "cluster", "criterion", "run", "session"):
        # The levels of a slice are short names, which its publisher has chosen to show.
        if name in benchmark.slices and not (withheld and name == "cluster"):
            continue
        table[name] = _ids(table[name], people, benchmark.rater_key, withheld=withheld and name in ("item", "cluster"))
    return bool(hidden) or withheld, found
