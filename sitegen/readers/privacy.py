"""Keeps people's names and conversation text out of everything that is published."""

import hmac
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from sitegen.config.benchmark import KEY_FILE, Benchmark
from sitegen.config.models import Models
from sitegen.errors import Problem
from sitegen.readers.cells import tidy
from sitegen.readers.column import Column, groups
from sitegen.readers.judgments import natural
from sitegen.readers.table import Table

# One word, or a word and a number. Scripts past Cyrillic are left out, since some write a sentence without spaces.
ID = re.compile(r"(?=[ -\u052f]{1,80}$)[\w.:/#+=|~()-]+( #?[0-9]+)?")
HASHED = re.compile(r"id-[0-9a-f]{16}")
COUNTER = re.compile(
    r"((r|run|seed|trial|epoch|s|session|ep|episode|c)[ _-]?)?[0-9]{0,4}(\.[0-9]{1,4})?", re.IGNORECASE
)
VERSION = re.compile(r"([vV]?[0-9]+([._-][0-9A-Za-z]{1,2}|[._-][0-9]+)*)?")
IDS = ("item", "cluster", "criterion", "run", "session")
WORD = re.compile(r"[^\W\d_]{3,}")
CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Words in a rater's or a cluster's name that point to nobody.
COMMON = frozenset((
    "annotator", "case", "clinician", "coder", "conversation", "episode", "expert", "experts", "human", "item", "judge",
    "member", "panel", "persona", "prof", "rater", "ratings", "reviewer", "run", "session", "task", "test", "user",
))  # fmt: skip


def _digest(text: str, key: str | None) -> str:
    return hmac.digest((key or "").encode(), text.encode(errors="replace"), "sha256").hex()


def pseudonym(name: str, key: str) -> str:
    """It depends on the name and the key alone, so adding a rater renames nobody."""
    return "rater-" + _digest(tidy(name).casefold(), key)[:8]


def hashed(text: str, key: str | None = None) -> str:
    return "id-" + _digest(f"id {text}", key)[:16]


def unhashing(given: Collection[str], key: str | None) -> Callable[[str], str]:
    """Undoes the hashing of ids, and of the words within them, for whoever has the `given` ones."""
    words = {word for value in given for word in WORD.findall(value)}
    plain = {hashed(value, key): value for value in (*given, *words)}
    return lambda text: HASHED.sub(lambda match: plain.get(match[0], match[0]), text)


def judge_ids(raters: Iterable[str], judges: Iterable[str], models: Models) -> dict[str, str]:
    """The id of each rater that is one of the model `judges`, with its instance if it has one."""
    ids = {models.resolve(judge).casefold(): models.resolve(judge) for judge in judges}
    found = {}
    for name in raters:
        model, _, instance = name.rpartition("#")
        if models.resolve(name).casefold() in ids:
            found[name] = ids[models.resolve(name).casefold()]
        elif instance.isdigit() and models.resolve(model).casefold() in ids:
            found[name] = f"{ids[models.resolve(model).casefold()]}#{instance}"
    return found


def telling_words(names: Iterable[str]) -> set[str]:
    """The words in names that could tell who or what is meant."""
    return {word for name in names for word in WORD.findall(name.casefold().partition("@")[0])} - COMMON


def mentions(names: Collection[str]) -> re.Pattern[str]:
    """Finds a name or a word of it. A short one is found only standing alone, since Ada is also in Canada."""
    # A bare number names nobody.
    whole_names = {name.casefold() for name in names if not name.isdigit()}
    spellings = sorted(whole_names | telling_words(names), key=lambda word: (-len(word), word))
    long = [re.escape(word) for word in spellings if len(word) > 4 and word.isalpha()]
    # An initial is in too many ids by chance, so it has to be the whole of one.
    initials = [f"^{re.escape(word)}$" for word in spellings if len(word) == 1]
    short = "|".join(re.escape(word) for word in spellings if len(word) > 1) or "(?!)"
    return re.compile(
        "|".join([*long, *initials, rf"(?<![^\W\d_])(?:{short})(?![^\W\d_])(?!(?<=\d)\d)"]), re.IGNORECASE
    )


def _by_ratings(table: Table, people: Collection[str]) -> list[str]:
    """People in an order that follows from what they rated and how, and so says nothing of their names."""
    named = mentions(people)
    cells = np.zeros(len(table), np.uint64)
    for name in ("item", "model", "turn", "axis", "verdict"):
        column = table[name]
        codes = [int(_digest(named.sub("", CAMEL.sub(" ", value)), None)[:15], 16) for value in column.values]
        cells = cells * np.uint64(1_000_003) + np.array(codes, np.uint64)[column.codes]
    rater = table["rater"]
    # The lowest few cells decide, so that a corrected or added rating seldom changes the order.
    return sorted(
        people, key=lambda name: np.sort(cells[rater.codes == rater.values.index(name)]).astype(">u8").tobytes()
    )


def numbered(table: Table, people: Collection[str], earlier: Sequence[str]) -> list[str]:
    """Everybody's name in the order of their numbers: the people of `earlier` waves, then the new ones."""
    return list(dict.fromkeys([*earlier, *(name.casefold() for name in _by_ratings(table, people))]))


def _without_names(people: Mapping[str, str]) -> Callable[[str], str]:
    """Puts a person's pseudonym in place of their name, so that even a hash with no key cannot confirm a guess."""
    stand_ins: dict[str, str] = {}
    for name, shown in sorted(people.items(), key=lambda person: person[1]):
        for position, word in enumerate([name.casefold(), *WORD.findall(name.casefold())]):
            stand_ins.setdefault(word, f"<{shown} {position}>")
    named = mentions(people)
    return lambda value: named.sub(lambda found: stand_ins.get(found[0].casefold(), "<>"), CAMEL.sub(" ", value))


def _ids(column: Column, people: Mapping[str, str], key: str | None, *, hide_all: bool) -> Column:
    texts = {value for value in column.values if value and not ID.fullmatch(value)}
    # In a column of prompts, a prompt of one word is still a prompt.
    if hide_all or len(texts) > sum(not HASHED.fullmatch(value) for value in column.values) / 2:
        texts = set(column.values) - {""}
    naming: set[str] = set()
    if people:
        named = mentions(people)
        naming = {value for value in column.values if named.search(CAMEL.sub(" ", value)) or named.search(value)}
    texts = {value for value in texts | naming if hide_all or not HASHED.fullmatch(value)}
    public = {value: hashed(value, key) for value in texts}
    if naming and not key:
        without_names = _without_names(people)
        taken: set[str] = set()
        for value in sorted(naming & texts):
            public[value] = hashed(without_names(value))
            # Two ids must stay two.
            while public[value] in taken:
                public[value] = hashed(public[value])
            taken.add(public[value])
    # An audit's key names the same things by their published ids.
    published = set(public.values())
    return column.map(lambda value: value if value in published else public.get(value, value))


def _counted(table: Table, name: str) -> Column:
    """Runs or sessions by their position. An audit's key already has them so."""
    scored = table[name].take(table["use"].blank()).values
    if all(COUNTER.fullmatch(value) for value in scored):
        return table[name].map(lambda value: value if COUNTER.fullmatch(value) else "0")
    counters = {value: f"{name}-{position}" for position, value in enumerate(sorted(scored, key=natural), start=1)}
    return table[name].map(lambda value: value and counters.get(value, value if COUNTER.fullmatch(value) else "0"))


def _hide_clusters_within_ids(table: Table, benchmark: Benchmark) -> list[Problem]:
    """A withheld cluster's name is often part of other ids. Only that part goes, so that sessions keep their order."""
    clusters = [name for name in table["cluster"].values if not name.isdigit()]
    words = telling_words(clusters)

    def hide(word: re.Match[str]) -> str:
        return hashed(word[0], benchmark.rater_key) if word[0].casefold() in words else word[0]

    for name in ("run", "session"):
        table[name] = table[name].map(lambda value: WORD.sub(hide, value))
    found = []
    for name, levels in benchmark.slices.items():
        if levels if name == "cluster" else set(table[name].values) & set(clusters):
            cause = f"The clusters are withheld, but the slice {name!r} names them."
            found.append(Problem("private slice", cause, "Remove it from 'slices'.", table.places[0].file))
    return found


def _slices_of_people(table: Table, benchmark: Benchmark, people: Collection[str]) -> list[Problem]:
    names = {name.casefold() for name in people if not name.isdigit()}
    fix = "Remove it from 'slices', or map it to another column."
    return [
        Problem("private slice", f"The levels of the slice {name!r} are raters' names.", fix, table.places[0].file)
        for name in benchmark.slices
        if names & {level.casefold() for level in table[name].values}
        if len(groups([table[name], table["rater"]])[1]) == len(table["rater"].values)
    ]


def protect(table: Table, benchmark: Benchmark, judges: Mapping[str, str], people: Mapping[str, str]) -> list[Problem]:
    """Rewrites the table. `judges` and `people` give what each rater is called in public."""
    found = _slices_of_people(table, benchmark, people)
    key = benchmark.rater_key
    table["rater"] = table["rater"].map(lambda name: judges.get(name) or people.get(name, ""))
    withheld = "clusters" in benchmark.withhold
    if benchmark.hide_ids:
        for name in {"run", "session"} - benchmark.slices.keys():
            table[name] = _counted(table, name)
        table["task_version"] = table["task_version"].map(
            lambda text: text if VERSION.fullmatch(text) else hashed(text, key)
        )
    if withheld:
        found += _hide_clusters_within_ids(table, benchmark)
    if benchmark.evidence.criteria:
        sentences = table["criterion"].map(lambda value: "" if ID.fullmatch(value) else value)
        table["criterion_text"] = table["criterion_text"].replaced(table["criterion_text"].blank(), sentences)
    hidden = ["item", "cluster"] if withheld or benchmark.hide_ids else []
    if withheld and any(map(WORD.search, table["criterion"].values)):
        hidden.append("criterion")
    if benchmark.hide_ids and not all(map(COUNTER.fullmatch, table["criterion"].values)):
        hidden.append("criterion")
    for name in IDS:
        # The levels of a slice are short names, which its publisher has chosen to show.
        if name not in benchmark.slices or (withheld and name == "cluster"):
            table[name] = _ids(table[name], people, key, hide_all=name in hidden)
    return found


def unkeyed(given: Collection[str], frame: pd.DataFrame, benchmark: Benchmark, config: str) -> list[Problem]:
    """`given` has the ids as they were before they were protected."""
    published = (value for name in IDS for value in frame[name].cat.categories)
    if benchmark.rater_key or not any(HASHED.search(value) and value not in given for value in published):
        return []
    cause = "Ids are hashed with no key, so anyone who can guess an item or a name can confirm it."
    fix = (
        f"Put a long random text in a file {KEY_FILE} beside benchmark.yml. Keep it private, and use it for every wave."
    )
    return [Problem("no key", cause, fix, config, warning=True, stop=benchmark.hide_ids)]
