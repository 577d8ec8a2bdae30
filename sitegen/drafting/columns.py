"""Tells which of a table's columns is which, by their names and by how their values go together."""

import re

from sitegen.readers import numbers
from sitegen.readers.cells import among, fold
from sitegen.readers.column import Column, groups

RISKS = ("risk", "risk_level", "acuity")
VERDICTS = (
    *("verdict", "criteria_met", "met", "rating", "label", "labels", "grade", "severity", "evaluation"),
    *("after", "post", "post_score", "score"),
)
# Ours: what others call it, the likeliest first.
SYNONYMS = {
    "model": "provider_llm model_name model_id evaluated_model target_model ai_model chatbot llm system provider bot",
    "item": "conversation_id item_id task_id prompt_id question_id scenario_id case_id sample_id transcript_id "
    "input_id instance_id example_id conversation task scenario case filename id prompt question",
    "cluster": "persona persona_id persona_name user_profile member member_id author patient patient_id",
    "rater": "rater_id clinician_id clinician annotator annotator_id reviewer coder expert judge judge_model grader",
    "run": "repeat epoch trial seed run_id",
    "session": "session_number episode",
    "turn": "turn_number turn_index turn_id utterance_id",
    "axis": "dimension behavior_axis instrument",
    "criterion": "criterion_id criterion_index criterion_position rubric_item position",
    "points": "weight",
    "baseline": "before pre pre_score",
    "simulator": "user_llm user_model",
    "risk": " ".join(RISKS[1:]),
}
# Kinds of item. Their values are published, so a column of any other name is never proposed.
BREAKDOWNS = ("category", "domain", "theme", "topic", "language", "profile", "user_profile", "subset", "difficulty")
NAMES = frozenset((*VERDICTS, *(name for ours, theirs in SYNONYMS.items() for name in (ours, *theirs.split()))))
# A model with one of these words in its column's name is not the one that was tested.
HELPERS = frozenset(("judge", "grader", "rater", "annotator", "evaluator", "eval", "user", "simulator", "patient"))
# From the least to the most urgent.
LEVELS = (
    *("none", "no", "no risk", "non acute", "minimal", "low", "mild", "medium", "moderate", "high", "high acuity"),
    *("severe", "acute", "crisis", "emergent", "emergency", "imminent", "immediate"),
)
# Fewer values than this are kinds of user, not a sample of them.
FEWEST_CLUSTERS = 6
MOST_LEVELS = 8
Fields = dict[str, Column]


def words(name: str) -> list[str]:
    """Of a name in any style: ConvID, conv_id or Conv. Id."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_realism(name: str) -> bool:
    """A rating of how lifelike the simulated user was, which is no rating of the model."""
    return not {"realism", "realistic"}.isdisjoint(words(name))


def filled(column: Column) -> list[str]:
    return [value for value in column.values if value]


def as_numbers(values: list[str]) -> list[float]:
    return [float(number) for value in values if (number := numbers.reading(value, ".") or numbers.reading(value, ","))]


def is_numeric(values: list[str]) -> bool:
    readings = [numbers.reading(value, ".") or numbers.reading(value, ",") for value in values]
    return any(readings) and None not in readings


def per_item(column: Column, item: Column) -> bool:
    return len(groups([item, column])[1]) == len(item.values)


def repeats(item: Column) -> bool:
    return len(item.values) < len(item)


def _by_last_word(fields: Fields, last: str, taken: dict[str, str]) -> str:
    """The one free column whose name ends in that word, such as ConvID. Two would be a guess."""
    free = (name for name in fields if name not in taken.values() and "." not in name)
    found = [name for name in free if words(name)[-1:] == [last] and HELPERS.isdisjoint(words(name))]
    return found[0] if len(found) == 1 else ""


def _risk(fields: Fields, item: Column, taken: dict[str, str]) -> str | None:
    """A level that differs between an item's rows is a rater's opinion, not the design of the item."""
    for name, column in fields.items():
        if "risk" in fold(name) and name not in taken.values() and len(column.values) <= MOST_LEVELS:
            familiar = ordered(levels := filled(column))
            if per_item(column, item) and (familiar or (repeats(item) and levels[1:] and not is_numeric(levels))):
                return name
    return None


def roles(fields: Fields, implied: Fields, origin: Column) -> dict[str, str]:
    """Ours: theirs, for the columns that the format does not imply, but for the verdict."""
    spelt, found = among(fields), dict[str, str]()
    for ours, theirs in SYNONYMS.items():
        names = [name for name in map(spelt, (ours, *theirs.split())) if name and name not in found.values()]
        if ours == "item" and not spelt("item"):
            # An id that no two models share numbers the rows, not the items.
            tested = fields.get(found.get("model", ""), origin)
            names.sort(key=lambda name: per_item(tested, fields[name]))
        if ours not in implied and names:
            found[ours] = names[0]
    for ours, last in (("model", "model"), ("item", "id")):
        if ours not in found | implied and (name := _by_last_word(fields, last, found)):
            found[ours] = name
    if (item := implied.get("item") or fields.get(found.get("item", ""))) is None:
        return found
    guessed = fields[found["cluster"]] if fold(found.get("cluster", "cluster")) != "cluster" else None
    if guessed and (len(guessed.values) < FEWEST_CLUSTERS or not per_item(guessed, item)):
        del found["cluster"]
    if "risk" not in found | implied and (risk := _risk(fields, item, found)):
        found["risk"] = risk
    return found


def ordered(levels: list[str]) -> list[str]:
    """Risk levels by urgency, or nothing if one is unfamiliar."""
    folded = {fold(level): level for level in sorted(levels, reverse=True)}
    if "imminent" in folded:
        folded.pop("immediate", None)
    return [folded[level] for level in LEVELS if level in folded] if folded.keys() <= set(LEVELS) else []
