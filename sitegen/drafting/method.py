"""Tells the method from the format and the verdicts."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sitegen import limits
from sitegen.config.methods import named, presets
from sitegen.config.yamlfile import UNKNOWN
from sitegen.drafting.columns import as_numbers, is_numeric, words
from sitegen.drafting.ratings import preset_axes
from sitegen.readers import numbers
from sitegen.readers.cells import fold, matcher
from sitegen.readers.formats.base import Format
from sitegen.readers.verdicts import split

# A rating under one of these words is likely to be worse when it is higher.
HARMS = frozenset(("harm", "harmful", "harmfulness", "toxicity", "toxic", "severity", "concern", "violation", "unsafe"))
USUAL_RANGES = ((0, 1), (-1, 1), (1, 5), (0, 5), (1, 7), (1, 10), (0, 10), (0, 100))
# How alike a misspelt label is to the right one, at the least.
SLIP = 0.85
# Ours: the values that were seen.
Seen = dict[str, list[str]]


@dataclass(frozen=True)
class Guess:
    """`doubt` says what a person has to settle before the figures can be trusted."""

    method: Any
    doubt: str = ""

    @property
    def name(self) -> str:
        return str(self.method if isinstance(self.method, str) else self.method["name"])


def _with_axes(names: tuple[str, ...], axes: list[str]) -> str | None:
    return next((name for name in names if axes and all(map(matcher(preset_axes(name)), axes))), None)


def scale(seen: Seen) -> Guess:
    values = as_numbers(seen.get("verdict", []))
    low, high = min(values, default=0), max(values, default=1)
    bounds = next((usual for usual in USUAL_RANGES if usual[0] <= low and high <= usual[1]), (low, max(high, low + 1)))
    doubt = (
        f"The ratings run from {low:g} to {high:g}; assumed a range of {bounds[0]:g} to {bounds[1]:g}, "
        "and that higher is better."
    )
    return Guess({"name": "scale", "range": list(bounds), "better": "higher"}, doubt)


def _are(labels: list[str], known: Iterable[str]) -> bool:
    """A slip of the pen must not change the method. Checking then names its row."""
    spellings = list(map(fold, known))
    # Two more letters can turn a label into its opposite.
    return all(
        difflib.get_close_matches(label, [each for each in spellings if abs(len(each) - len(label)) < 2], 1, SLIP)
        for label in map(fold, labels)
    )


def _of_labels(seen: Seen) -> Guess:
    labels = sorted({label for value in seen["verdict"][:5000] for label in split(value)})
    if _are(labels, named("vera-mh").labels):
        return Guess("vera-mh")
    for preset in ("mindeval2", "clinician-severity"):
        if _are(labels, presets()[preset]["weights"]):
            own = seen.get("axis") and presets()[preset].get("axes") and not _with_axes((preset,), seen["axis"])
            return Guess({"name": preset, "axes": sorted(seen["axis"])} if own else preset)
    if len(labels) > limits.AXES or max(map(len, labels)) > limits.LEVEL_LENGTH:
        return Guess(UNKNOWN, "Could not tell the method: the verdicts look like free text.")
    doubt = "Could not tell what each label weighs, or which are harmful: replace each '?' with a number."
    return Guess({"name": "severity", "weights": dict.fromkeys(labels, UNKNOWN), "harmful": []}, doubt)


def guess(formats: list[Format], seen: Seen, better: str = "", names: Iterable[str] = ()) -> Guess:
    """`better` is what the files say of the direction, and `names` are those of the rated columns and axes."""
    if len(known := {format.method for format in formats if format.method}) == 1:
        return Guess(known.pop())
    verdicts, axes = seen.get("verdict", []), seen.get("axis", [])
    if "figures" in seen:
        doubt = "Took the file for published figures; assumed a scale of 0 to 100, and that higher is better."
        return Guess({"name": "reported", "scale": [0, 100], "better": "higher"}, doubt)
    if not verdicts:
        return Guess(UNKNOWN, "Could not tell the method without the verdicts.")
    if "points" in seen and all(numbers.truth(v) is not None or v.casefold() in numbers.MISSING for v in verdicts):
        return Guess(_with_axes(("mentalhealthbench", "healthbench"), axes) or "rubric")
    if not is_numeric(verdicts):
        return _of_labels(seen)
    if "baseline" in seen:
        return Guess("change")
    if len(axes) > 2 and (preset := _with_axes(("mindeval", "spiral-bench"), axes)):
        return Guess(preset)
    found = scale(seen)
    if not better and (harm := next((name for name in names if HARMS.intersection(words(name))), None)):
        doubt = f"Could not tell whether a higher {harm!r} is better. Assumed the range of the ratings."
        return Guess(found.method | {"better": UNKNOWN}, doubt)
    sure = found.method["range"] == [0, 1] and (better or all(format.unit_scores for format in formats))
    return Guess(
        found.method | {"better": better or "higher"}, "" if sure else found.doubt.replace("higher", better or "higher")
    )
