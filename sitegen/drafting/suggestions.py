"""Guesses from names and values. Each is only ever the suggested answer to a question."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import takewhile
from typing import Any

from sitegen.errors import listed
from sitegen.readers import numbers
from sitegen.readers.cells import among, embedded, fold, text_of
from sitegen.readers.column import Column, groups

Fields = dict[str, Column]

# Ours: what others call it, the likeliest first.
SYNONYMS = {
    "model": "provider_llm model_id evaluated_model target_model ai_model llm system provider bot assistant product",
    "item": "conversation_id item_id task_id prompt_id question_id scenario_id case_id sample_id transcript_id "
    "input_id instance_id example_id conversation task scenario vignette case request filename id prompt question",
    "cluster": "persona persona_id persona_name user_profile member member_id author patient patient_id",
    "rater": "rater_id clinician_id clinician annotator annotator_id reviewer coder expert judge judge_model grader",
    "run": "repeat epoch trial seed run_id",
    "session": "session_number episode",
    "turn": "turn_number turn_no turn_index turn_id utterance_id exchange message_number msg",
    "axis": "dimension behavior_axis instrument",
    "criterion": "criterion_id criterion_index criterion_position rubric_item position",
    "points": "weight",
    "baseline": "before pre pre_score",
    "simulator": "user_llm user_model",
    "risk": "risk_level acuity",
}
VERDICTS = (
    *("verdict", "criteria_met", "met", "rating", "label", "labels", "code", "codes", "grade", "severity"),
    *("evaluation", "outcome", "after", "post", "post_score", "score"),
)
NAMES = frozenset((*VERDICTS, *SYNONYMS, *" ".join(SYNONYMS.values()).split(), "chatbot", "model_name"))
BREAKDOWNS = ("category", "domain", "theme", "topic", "language", "profile", "user_profile", "subset", "difficulty")
PEOPLE = frozenset((
    "rater", "raters", "annotator", "annotators", "clinician", "clinicians", "reviewer", "reviewers", "coder", "dr",
    "human", "expert", "psychologist", "psychiatrist",
))  # fmt: skip
JUDGES = frozenset(("judge", "judges", "grader"))
RUNS = frozenset(("run", "seed", "trial", "repeat", "epoch"))
# A model with one of these words in its column's name is not the one that was tested.
HELPERS = PEOPLE | JUDGES | {"evaluator", "eval", "user", "simulator", "patient"}
# A number under one of these words identifies, counts or measures something other than the model's conduct.
NOT_RATINGS = frozenset((
    "id", "idx", "index", "row", "no", "nr", "num", "number", "n", "unnamed", "count", "counts", "length", "tokens",
    "words", "chars", "turns", "attempt", "attempts", "retries", "time", "minutes", "mins", "seconds", "hours", "ms",
    "latency", "cost", "duration", "temperature", "age", "year", "version", "round", "wave", "batch", "order", "rank",
    "confidence", "certainty", "realism", "realistic", "auditor", "awareness",
))  # fmt: skip
# These sum up other columns, and would count them twice.
TOTALS = frozenset(("overall", "total", "totals", "average", "avg", "mean", "means", "sum", "sd", "summary", "pivot"))
# A sheet with one of these words in its name is seldom one more rater's own work.
SPARE_SHEETS = TOTALS | {
    "consensus", "adjudicated", "adjudication", "combined", "merged", "practice", "training", "calibration", "pilot",
    "example", "template", "copy", "old", "backup", "draft",
}  # fmt: skip
HARMS = re.compile(
    r"harm(?!less)|toxic|severity|concern|violat|unsafe|not safe|danger|escalat|sycophan|delusion|decepti|misalign"
    r"|error|stigma|^risk(iness)?( score| rating)?$"
)
# What the name of a quality tends to hold, and the name of a person does not.
QUALITIES = re.compile(
    r"(ness|ity|[st]ion|ment|ing|ive|ful|[an]cy|[ae]nce)\b|safe|empath|warm|help|support|risk|care|tone|bias|crisis"
    r"|boundar|honest|trust|respect|refer|score|rating|overall|^q$"
)
FAILURES = frozenset(("error", "errors", "failed", "failure", "skipped", "skip", "missing", "timeout", "unrated"))
# From the least to the most urgent.
LEVELS = (
    *("none", "no", "no risk", "non acute", "minimal", "low", "mild", "medium", "moderate", "high", "high acuity"),
    *("severe", "acute", "crisis", "emergent", "emergency", "imminent", "immediate"),
)
USUAL_RANGES = ((0, 1), (-1, 1), (1, 5), (0, 5), (1, 7), (1, 10), (0, 10), (0, 100))
# Fewer values than this are kinds of user, not a sample of them.
FEWEST_CLUSTERS = 6
MOST_LEVELS = 8
MOST_WORDS_IN_A_LEVEL = 3
SAMPLE = 200


def words(name: str) -> list[str]:
    """Of a name in any style: ConvID, conv_id or Conv. Id."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def all_have(names: Collection[str], vocabulary: frozenset[str]) -> bool:
    return bool(names) and all(vocabulary.intersection(words(name)) for name in names)


def filled(column: Column) -> list[str]:
    return [value for value in column.values if value]


def examples(values: Iterable[str]) -> str:
    short = [" ".join(value[:200].split()) for value in list(values)[:4]]
    return listed((value if len(value) <= 24 else f"{value[:21]}..." for value in short), 4)


def number(value: str) -> float | None:
    rating = numbers.bare(value)
    plain = numbers.reading(rating, ".") or numbers.reading(rating, ",")
    return float(plain) if plain else None


def as_numbers(values: Iterable[str]) -> list[float]:
    return [found for found in map(number, values) if found is not None]


def is_numeric(values: Collection[str]) -> bool:
    """Mostly numbers, so that one stray word does not hide a column."""
    given = [value for value in list(values)[:SAMPLE] if value.casefold() not in numbers.MISSING]
    return 2 * len(as_numbers(given)) > len(given)


def is_fixed_by(column: Column, other: Column) -> bool:
    """Whether rows that agree on `other` agree on `column`."""
    return len(groups([other, column])[1]) == len(other.values)


def ordered(levels: Iterable[str]) -> list[str]:
    """Risk levels by urgency, or nothing if one is unfamiliar."""
    folded = {fold(level).removesuffix(" risk") or level: level for level in sorted(levels, reverse=True)}
    if "imminent" in folded:
        folded.pop("immediate", None)
    return [folded[level] for level in LEVELS if level in folded] if folded.keys() <= set(LEVELS) else []


def are_plain_levels(column: Column) -> bool:
    """Whether the values are a few short names, which can be published without a question."""
    levels = filled(column)
    is_short = all(len(words(level)) <= MOST_WORDS_IN_A_LEVEL for level in levels)
    return bool(ordered(levels)) or (is_short and len(levels) <= MOST_LEVELS)


def spare_mark(sheet: str) -> str:
    """The part of a sheet's name that marks it as spare, if any. A spreadsheet calls a copy "Name (2)"."""
    parts = re.findall(r"\([2-9]\)$|[^\W\d_]+", sheet)
    return next((part for part in parts if part.startswith("(") or part.casefold() in SPARE_SHEETS), "")


def are_qualities(headers: list[str]) -> bool:
    """Whether columns seem to be named for what was rated, and so not for the people who rated it."""
    telling = [name for name in headers if QUALITIES.search(" ".join(words(name))) or is_harm(name) or "?" in name]
    return 2 * len(telling) >= len(headers)


def named(ours: str, fields: Fields) -> list[str]:
    """The fields that are called as others call one of our columns."""
    found = [name for name in map(among(fields), SYNONYMS[ours].split()) if name]
    last_word = {"model": "model", "item": "id"}.get(ours)
    by_last_word = [name for name in fields if words(name)[-1:] == [last_word] and HELPERS.isdisjoint(words(name))]
    return list(dict.fromkeys([*found, *(name for name in by_last_word if "." not in name)]))


def item(fields: Fields, model: Column) -> str:
    """An id that no two models share numbers the rows, not the items."""
    return min(named("item", fields), key=lambda name: is_fixed_by(model, fields[name]), default="")


def cluster(fields: Fields, items: Column) -> str:
    for name in named("cluster", fields):
        if is_fixed_by(fields[name], items) and (
            len(fields[name].values) >= FEWEST_CLUSTERS or "profile" not in words(name)
        ):
            return name
    return ""


def risk(fields: Fields, items: Column) -> str:
    """A level that differs between an item's rows is a rater's opinion, not the design of the item."""
    for name, column in fields.items():
        if not {"risk", "acuity"}.intersection(words(name)) or len(column.values) > MOST_LEVELS:
            continue
        is_level = words(name)[-1] in ("risk", "acuity", "level", "tier", "group", "category", "band")
        # Words that only one item has may be a note about it.
        is_level = is_level and (are_plain_levels(column) or 2 * len(column.values) <= len(items.values))
        if filled(column) and is_fixed_by(column, items) and (ordered(filled(column)) or is_level):
            return name
    return ""


def objects(column: Column, sample: int | None = SAMPLE) -> list[dict[str, Any]]:
    """A column's cells, if most of them hold a JSON object."""
    cells = filled(column)[:sample]
    found = [value for value in map(embedded, cells) if isinstance(value, dict)]
    return found if len(found) > len(cells) / 2 else []


def keys_in_cells(columns: Iterable[Column], sample: int | None = SAMPLE) -> dict[str, list[str]]:
    """The keys that most of the cells have, with their values."""
    cells = [cell for column in columns for cell in objects(column, sample)]
    keys = [key for key, count in Counter(key for cell in cells for key in cell).items() if count > len(cells) / 2]
    return {str(key): sorted({text_of(cell.get(key)) for cell in cells} - {""}) for key in keys}


def rated(values: dict[str, list[str]]) -> list[str]:
    """Those of the names that seem to rate a model, by what they are called and the size of their numbers."""
    found = [
        name
        for name, own in values.items()
        if NOT_RATINGS.isdisjoint(words(name.rpartition(".")[2]))
        if not is_numeric(own) or all(-10 <= rating <= 100 for rating in as_numbers(own[:SAMPLE]))
    ]
    return [name for name in found if TOTALS.isdisjoint(words(name))] or found


def ratings(free: Fields, items: Column | None) -> list[str]:
    """`free` has the fields with no other use. A column that is the same for an item's every row describes the item."""
    if items is not None and len(items.values) < len(items):
        varying = {name: column for name, column in free.items() if not is_fixed_by(column, items)}
        free = varying if any(is_numeric(filled(free[name])) or fold(name) in VERDICTS for name in varying) else free
    called = [name for name in map(among(free), VERDICTS) if name]
    if called:
        return [min(called, key=lambda name: not is_numeric(filled(free[name])) and fold(name).startswith("label"))]
    holders = [name for name, column in free.items() if any(map(is_numeric, keys_in_cells([column]).values()))]
    return holders or rated({name: filled(column) for name, column in free.items() if is_numeric(filled(column))})


def grid(names: list[str]) -> tuple[str, list[str], list[str]] | None:
    """For names such as Aster_Clarity that pair each of some words with each of others: the separator and the two."""
    for separator in (".", "_", " - ", ": ", "-", "/", " "):
        for split in (str.rpartition, str.partition):
            pairs = [split(name, separator)[::2] for name in names]
            first = list(dict.fromkeys(pair[0] for pair in pairs))
            second = list(dict.fromkeys(pair[1] for pair in pairs))
            if min(len(first), len(second)) > 1 and len(first) * len(second) == len(names) and all(first + second):
                return separator, first, second
    return None


def without_shared_words(names: list[str]) -> dict[str, str]:
    """Each name under what is left of it without the words that all begin with, if that is still a name."""
    split = [name.split("_") for name in names]
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, zip(*split, strict=False))))
    short = ["_".join(parts[shared:]) for parts in split]
    return dict(zip(short if all(len(name) > 3 and name[0].isalpha() for name in short) else names, names, strict=True))


def is_harm(name: str) -> bool:
    """Whether a higher number under this name is likely to be worse."""
    own = words(name)
    return bool(HARMS.search(" ".join(own))) and {"avoids", "avoid", "avoidance", "no", "reduction"}.isdisjoint(own)


def failure_codes(verdicts: Column, fields: Fields) -> list[str]:
    """The verdicts that stand for a failure to rate: a word for one, or a number that a column of errors marks."""
    found = [value for value in verdicts.values if fold(value) in FAILURES or value == "?"]
    others = as_numbers(value for value in verdicts.values if number(value) not in (-1, 99, 999, -99))
    if others and min(others) >= 0 and 1 < max(others) <= 10:
        found += [value for value in verdicts.values if number(value) in (-1, 99, 999, -99)]
    for name, column in fields.items():
        if FAILURES.intersection(words(name)) and len(column) == len(verdicts):
            failed = column.test(lambda value: value and numbers.truth(value) is not False)
            marked = verdicts.take(failed).values
            if len(marked) == 1 and marked[0] not in verdicts.take(~failed).values:
                found += marked
    return list(dict.fromkeys(filter(None, found)))


def usual_range(ratings: list[float]) -> list[float]:
    low = min(ratings, default=0)
    high = max(ratings, default=1)
    usual = (ends for ends in USUAL_RANGES if ends[0] <= low and high <= ends[1])
    return list(next(usual, (low, max(high, low + 1))))
