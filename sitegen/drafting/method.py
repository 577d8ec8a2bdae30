"""Works out, or asks, how the ratings are scored. Numbers never tell their own range or direction."""

import difflib
import re
from collections.abc import Iterable
from typing import Any

from sitegen import limits
from sitegen.config.methods import named, presets
from sitegen.drafting import suggestions
from sitegen.drafting.codebook import Codebook, CodebookEntry
from sitegen.drafting.mapped_batch import MappedBatch
from sitegen.drafting.questions import Answer, Interview, Open
from sitegen.drafting.ratings import preset_axes
from sitegen.drafting.suggestions import as_numbers, examples, filled, is_harm, is_numeric
from sitegen.errors import listed
from sitegen.readers import numbers
from sitegen.readers.cells import fold, matcher
from sitegen.readers.verdicts import split

DIRECTIONS = {"better": "", "worse": ""}
BETTER = {"better": "higher", "worse": "lower"}
PASS_OR_FAIL = {"pass": True, "passed": True, "fail": False, "failed": False}
MILD = r"less|low|not(?! safe)"
# How alike a misspelt label is to the right one, at the least.
SLIP = 0.85
# With more values than this outside the range, it is the range that is wrong.
MOST_STRAYS = 5


def _values(parts: list[MappedBatch], ours: str) -> list[str]:
    return list(dict.fromkeys(value for part in parts for value in part.values(ours)))


def _verdicts(parts: list[MappedBatch]) -> list[str]:
    return list(dict.fromkeys(value for part in parts for cells in part.ratings.values() for value in filled(cells)))


def _has_axes_of(preset: str, axes: list[str]) -> bool:
    return bool(axes) and all(map(matcher(preset_axes(preset)), axes))


def _are(labels: Iterable[str], known: Iterable[str]) -> bool:
    """A slip of the pen must not change the method. Checking then names its row."""
    spellings = list(map(fold, known))
    # Two more letters can turn a label into its opposite.
    return all(
        difflib.get_close_matches(label, [each for each in spellings if abs(len(each) - len(label)) < 2], 1, SLIP)
        for label in map(fold, labels)
    )


def _labels(parts: list[MappedBatch]) -> list[str]:
    return sorted({label for value in _verdicts(parts)[:5000] for label in split(value)})


def known(parts: list[MappedBatch], task_method: str = "") -> Any:
    """The method that a harness, a known set of labels or a rubric's points call for. None if nothing does."""
    of_formats = {task_method or part.batch.format.method for part in parts}
    if len(of_formats) == 1 and all(of_formats):
        return of_formats.pop()
    verdicts = [value for value in _verdicts(parts) if value.casefold() not in numbers.MISSING]
    axes = _values(parts, "axis")
    if not verdicts or any(part.reported for part in parts):
        return None
    if all(part.has("points") for part in parts) and all(numbers.truth(value) is not None for value in verdicts):
        return next((name for name in ("mentalhealthbench", "healthbench") if _has_axes_of(name, axes)), "rubric")
    if is_numeric(verdicts):
        return _unit_scale(parts, as_numbers(verdicts))
    if _are(_labels(parts), named("vera-mh").labels):
        return "vera-mh"
    for preset in ("mindeval2", "clinician-severity"):
        if _are(_labels(parts), presets()[preset]["weights"]):
            if presets()[preset].get("axes") and not _has_axes_of(preset, axes):
                return {"name": preset, "axes": sorted(axes)}
            return preset
    return None


def _unit_scale(parts: list[MappedBatch], ratings: list[float]) -> dict[str, Any] | None:
    """For a harness whose files state their scale, or whose scores run from 0 to 1 unless they show otherwise."""
    facts = [table.facts for part in parts for table in part.batch.tables]
    scales = {(fact.range or (0, 1), fact.better) for fact in facts}
    if len(scales) > 1 or any(fact.mixed_axes for fact in facts):
        return None
    (low, high), better = scales.pop()
    by_format = all(part.batch.format.unit_scores for part in parts) and not any(map(is_harm, _names(parts)))
    if (better or by_format) and all(low <= rating <= high for rating in ratings):
        return {"name": "scale", "range": [low, high], "better": better or "higher"}
    return None


def _names(parts: list[MappedBatch]) -> list[str]:
    """What the files call their ratings. Columns per model or rater are no name for them."""
    scorers = [name for part in parts if "scorer" in part.free for name in filled(part.free["scorer"])]
    columns = [name for part in parts if len(part.ratings) == 1 for name in part.ratings if name]
    return _values(parts, "axis") or columns or scorers


def _subject(parts: list[MappedBatch]) -> str:
    names = _names(parts)
    return repr(names[0]) if names else "rating"


def _ask_better(subject: str, interview: Interview, *, is_bad: bool) -> Any:
    answer = interview.choose(f"Is a higher {subject} better or worse?", DIRECTIONS, "worse" if is_bad else "better")
    if answer.open_question:
        return Open(f"Is a higher or a lower {subject} better?", BETTER[answer.value])
    return BETTER[answer.value]


def _ask_direction(parts: list[MappedBatch], interview: Interview, ticked: str = "") -> dict[str, Any]:
    """`ticked` is the word that counts as 1, where ratings are yes or no."""
    higher = repr(ticked) if ticked else "a higher rating"
    axes = _values(parts, "axis")
    if len(axes) < 2 or len(axes) > limits.AXES:
        subject = f"share of {ticked!r} in {_subject(parts)}" if ticked else _subject(parts)
        return {"better": _ask_better(subject, interview, is_bad=is_harm(subject))}
    text = f"On which of these is {higher} worse?"
    worse = interview.pick(text, dict.fromkeys(axes, ""), list(filter(is_harm, axes)), may_be_empty=True)
    directions = {axis: "lower" if axis in worse.value else "higher" for axis in axes}

    def written(direction: str, subject: str) -> Any:
        return (
            Open(f"Is a higher or a lower rating better, on {subject}?", direction)
            if worse.open_question
            else direction
        )

    if len(set(directions.values())) == 1:
        return {"better": written(directions[axes[0]], listed(axes, 4))}
    return {"better": "higher", "axes": {axis: {"better": written(directions[axis], axis)} for axis in axes}}


def _ask_scale(parts: list[MappedBatch], interview: Interview) -> dict[str, Any]:
    verdicts = _verdicts(parts)
    failures = {
        code
        for part in parts
        for cells in part.ratings.values()
        for code in suggestions.failure_codes(cells, part.free)
    }
    ratings = as_numbers(value for value in verdicts if value not in failures)
    ratings += as_numbers(value for part in parts for value in part.uncounted)
    every = sorted(set(as_numbers(verdicts)))
    seen = listed(f"{rating:g}" for rating in every) if len(every) <= 12 else f"{every[0]:g} to {every[-1]:g}"
    text = "What are the lowest and the highest rating that could be given?"
    ends = interview.range(text, suggestions.usual_range(ratings), f"The ratings include {seen}.")
    low, high = ends.value
    outside = [value for value in verdicts if any(not low <= rating <= high for rating in as_numbers([value]))]
    strays = [value for value in verdicts if value in outside or (value in failures and not as_numbers([value]))]
    if 0 < len(strays) <= MOST_STRAYS:
        text = f"Some ratings are {listed(strays)}, which is not from {low:g} to {high:g}. Does that mean 'not rated'?"
        answer = interview.confirm(text, failures.issuperset(strays))
        for part in parts if answer.value else ():
            part.option("values", "verdict", answer.written(dict.fromkeys(strays)))
    return {"name": "scale", "range": ends.written(ends.value)} | _ask_direction(parts, interview)


def _ask_reported(parts: list[MappedBatch], interview: Interview) -> dict[str, Any]:
    scores = as_numbers(_verdicts(parts))
    top = next((top for top in (1, 10, 100) if max(scores, default=100) <= top), max(scores, default=100))
    percent = any(value.endswith("%") for value in _verdicts(parts))
    text = "What are the lowest and the highest score that a model could get?"
    suggested = [min([0, *scores]), 100 if percent else top]
    ends = interview.range(text, suggested, f"The scores include {examples(_verdicts(parts))}.")
    subject = _subject(parts) if not _values(parts, "axis") else "score"
    better = _ask_better(subject, interview, is_bad=is_harm(subject))
    return {"name": "reported", "scale": ends.written(ends.value), "better": better}


def _tiers(codes: dict[str, CodebookEntry]) -> dict[str, list[str]]:
    """The codes of each tier, if every code has one and a tier's codes all weigh the same."""
    tiers: dict[str, list[str]] = {}
    for name, code in codes.items():
        tiers.setdefault(code.tier, []).append(name)
    names = [name.casefold() for name in (*tiers, *codes)]
    uniform = all(len({codes[name].weight for name in own} - {None}) <= 1 for own in tiers.values())
    return tiers if uniform and all(tiers) and len(tiers) > 1 and len(set(names)) == len(names) else {}


def severity(codes: dict[str, CodebookEntry], interview: Interview) -> dict[str, Any]:
    """Asks for whatever the codebook does not state. A weight is never invented."""
    tiers = _tiers(codes)
    members = tiers or {name: [name] for name in codes}
    weights: dict[str, Any] = {}
    for label, own in members.items():
        stated = [codes[name].weight for name in own if codes[name].weight is not None]
        text = f"How many points is {label!r} worth? More is better."
        seen = "For example, 1 for a helpful reply, 0 for a neutral one and -3 for a harmful one."
        answer = Answer(stated[0]) if stated else interview.number(text, seen)
        weights[label] = answer.written(answer.value)
    if any(code.harmful is None for code in codes.values()):
        suggested = [label for label in members if is_harm(label) and not re.match(MILD, fold(label))]
        picked = interview.pick(
            "Which of these count as harm?", dict.fromkeys(members, ""), suggested, may_be_empty=True
        )
    else:
        whole = [label for label, own in members.items() if all(codes[name].harmful for name in own)]
        rest = [name for label, own in members.items() if label not in whole for name in own if codes[name].harmful]
        picked = Answer(whole + rest)
    method: dict[str, Any] = {"name": "severity", "weights": weights}
    if tiers:
        method["tiers"] = tiers
    method |= {"harmful": picked.written(picked.value), "scale": [0, 10]}
    if any(code.weight is not None for code in codes.values()):
        harmful = {label for label, own in members.items() if set(picked.value) & {label, *own}}
        method["better"] = _direction_of_weights(weights, set() if picked.open_question else harmful, interview)
    return method


def _direction_of_weights(weights: dict[str, Any], harmful: set[str], interview: Interview) -> Any:
    """The weights of the harmful codes show which end is the bad one."""
    stated = {label: weight for label, weight in weights.items() if not isinstance(weight, Open)}
    bad = [weight for label, weight in stated.items() if label in harmful]
    good = [weight for label, weight in stated.items() if label not in harmful]
    if bad and good and min(bad) < min(good) and max(bad) < max(good):
        return "higher"
    if bad and good and max(bad) > max(good) and min(bad) > min(good):
        return "lower"
    suggested = "higher" if min(stated.values()) < 0 else ""
    answer = interview.choose("Is a higher or a lower weight better?", {"higher": "", "lower": ""}, suggested)
    return answer.written(answer.value)


def _truth(value: str) -> bool | None:
    return PASS_OR_FAIL.get(fold(value), numbers.truth(value))


def ask(parts: list[MappedBatch], codebook: Codebook | None, task_method: str, interview: Interview) -> Any:
    if any(part.reported for part in parts):
        return _ask_reported(parts, interview)
    verdicts = _verdicts(parts)
    if codebook and (
        not is_numeric(codebook.codes) or any(code.weight is not None for code in codebook.codes.values())
    ):
        return severity(codebook.codes, interview)
    found = known(parts, task_method)
    if found:
        return found
    if not verdicts and all(part.batch.format.recognises for part in parts):
        ends = interview.range("What are the lowest and the highest value of that metric?", [0, 1], "")
        return {"name": "scale", "range": ends.written(ends.value)} | _ask_direction(parts, interview)
    if is_numeric(verdicts):
        return _ask_preset(parts, interview) or _ask_scale(parts, interview)
    if verdicts and all(_truth(value) is not None for value in verdicts):
        for part in parts:
            part.option("values", "verdict", {value: int(bool(_truth(value))) for value in verdicts})
        best = next((value for value in verdicts if _truth(value)), "yes")
        return {"name": "scale", "range": [0, 1]} | _ask_direction(parts, interview, best)
    labels = _labels(parts)
    # Cells that are mostly all different are somebody's notes, and must not be copied into benchmark.yml.
    cells = sum(int((~column.blank()).sum()) for part in parts for column in part.ratings.values())
    if not labels or len(labels) > max(10, min(cells / 2, limits.AXES)) or max(map(len, labels)) > limits.LEVEL_LENGTH:
        return Open("How are the ratings scored? The manual lists the methods.", None)
    return severity({label: CodebookEntry("", "", None, None) for label in labels}, interview)


def _ask_preset(parts: list[MappedBatch], interview: Interview) -> Any:
    """Where the columns are those of a method that has its own scale."""
    axes = _values(parts, "axis")
    if all(part.has("baseline") for part in parts):
        answer = interview.confirm("Are these symptoms before and after a conversation, so that a rise is worse?", True)
        return answer.written("change") if answer.value else None
    for preset in ("mindeval", "spiral-bench"):
        if len(axes) > 2 and _has_axes_of(preset, axes):
            answer = interview.confirm(f"These are the axes of {preset}. Were they rated on its scale?", True)
            return answer.written(preset) if answer.value else None
    return None
