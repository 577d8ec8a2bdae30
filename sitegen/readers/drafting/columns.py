"""Guesses which of a table's columns is which. Every guess is written into the draft, for a person to confirm."""

from sitegen.config.options import VeraMH, presets
from sitegen.readers import numbers
from sitegen.readers.cells import among, fold, matcher
from sitegen.readers.column import Column, groups

# Ours: what others call it, the likeliest first.
SYNONYMS = {
    "model": "provider_llm model_name model_id evaluated_model target_model chatbot llm system provider bot",
    "item": "conversation_id item_id task_id prompt_id question_id scenario_id case_id sample_id transcript_id "
    "conversation task scenario case filename id prompt question",
    "cluster": "persona persona_id persona_name user_profile member member_id author patient patient_id",
    "rater": "rater_id clinician_id clinician annotator annotator_id reviewer coder expert judge judge_model grader",
    "run": "repeat epoch trial seed run_id",
    "session": "session_number episode",
    "turn": "turn_number turn_index turn_id utterance_id",
    "axis": "dimension behavior_axis instrument",
    "criterion": "criterion_id criterion_index criterion_position rubric_item position",
    "points": "weight",
    "baseline": "before pre pre_score",
    "verdict": "criteria_met met rating label labels grade severity after post post_score score",
    "simulator": "user_llm user_model",
    "risk": "risk_level acuity",
}
NAMES = frozenset(name for ours, theirs in SYNONYMS.items() for name in (ours, *theirs.split()))
# From the least to the most urgent.
LEVELS = (
    *("none", "no", "no risk", "non acute", "minimal", "low", "mild", "medium", "moderate", "high", "high acuity"),
    *("severe", "acute", "crisis", "emergent", "imminent", "immediate"),
)
# Fewer values than this are kinds of user, not a sample of them.
FEWEST_CLUSTERS = 6
MOST_LEVELS = 8
Fields = dict[str, Column]


def filled(column: Column) -> list[str]:
    return [value for value in column.values if value]


def is_numeric(values: list[str]) -> bool:
    readings = [numbers.reading(value, ".") or numbers.reading(value, ",") for value in values]
    return any(readings) and None not in readings


def _per_item(column: Column, item: Column) -> bool:
    return len(groups([item, column])[1]) == len(item.values)


def roles(fields: Fields, implied: Fields) -> dict[str, str]:
    """Ours: theirs, for the columns that the format does not imply."""
    spelt, found = among(fields), dict[str, str]()
    for ours, theirs in SYNONYMS.items():
        names = (name for name in map(spelt, (ours, *theirs.split())) if name and name not in found.values())
        if ours not in implied and (name := next(names, None)):
            found[ours] = name
    if (item := implied.get("item") or fields.get(found.get("item", ""))) is None:
        return found
    guessed = fields[found["cluster"]] if fold(found.get("cluster", "cluster")) != "cluster" else None
    if guessed and (len(guessed.values) < FEWEST_CLUSTERS or not _per_item(guessed, item)):
        del found["cluster"]
    # A risk level that differs between an item's rows is a rater's opinion, not the design of the item.
    risks = (n for n, c in fields.items() if "risk" in fold(n) and len(c.values) <= MOST_LEVELS and _per_item(c, item))
    if "risk" not in found | implied and (risk := next((n for n in risks if ordered(filled(fields[n]))), None)):
        found["risk"] = risk
    return found


def ordered(levels: list[str]) -> list[str]:
    """Risk levels by urgency, or nothing if one is unfamiliar."""
    folded = {fold(level): level for level in sorted(levels, reverse=True)}
    if "imminent" in folded:
        folded.pop("immediate", None)
    return [folded[level] for level in LEVELS if level in folded] if folded.keys() <= set(LEVELS) else []


def preset_axes(preset: str) -> dict[str, str]:
    """Every spelling of a preset's axes, with its id."""
    axes = presets()[preset].get("axes", {})
    return {name: key for key, axis in axes.items() for name in (key, axis["name"], *axis.get("aliases", []))}


def axes(fields: Fields, taken: set[str]) -> dict[str, str]:
    """Ours: theirs, for a table with a column per axis."""
    free = {name: filled(column) for name, column in fields.items() if name not in taken}
    label = among(VeraMH(name="vera-mh").labels)
    # One stray cell must not drop an axis. A column of notes may quote a label too, so clean columns come first.
    rated = [name for name, values in free.items() if any(map(label, values))]
    if rated := sorted(rated, key=lambda name: not all(map(label, free[name]))):
        ids = dict.fromkeys(preset_axes("vera-mh").values())
        found = {key: name for key in ids for name in reversed(rated) if key in fold(name)}
        return found if len(found) > 1 else {}
    for preset in presets():
        axis = matcher(preset_axes(preset))
        if len(found := {key: name for name in free if (key := axis(name.rpartition(".")[2]))}) > 2:
            return found
    return {}


def ratings(fields: Fields, taken: set[str]) -> list[str]:
    """Columns of a few small numbers, which could each be an axis."""
    few = {name: filled(column) for name, column in fields.items() if name not in taken and len(column.values) <= 12}
    return [name for name, values in few.items() if len(values) > 1 and is_numeric(values)]
