"""Works out, or asks, where a table's ratings are, and what each column of them stands for."""

from dataclasses import replace
from typing import Any

from sitegen.config.methods import named, presets
from sitegen.config.yamlfile import UNKNOWN
from sitegen.drafting import registry, suggestions
from sitegen.drafting.codebook import Codebook
from sitegen.drafting.mapped_batch import MappedBatch, choices_of
from sitegen.drafting.questions import Answer, Interview, Open
from sitegen.drafting.suggestions import JUDGES, PEOPLE, Fields, all_have, examples, filled, is_numeric, words
from sitegen.errors import InputError, Problem, listed
from sitegen.readers import numbers
from sitegen.readers.cells import among, fold
from sitegen.readers.column import Column

SHAPES = {
    "axes": "a quality that was rated, such as safety",
    "models": "a model",
    "raters": "a rater",
    "labels": "a label, ticked where it applies",
    "codes": "one of several codes that were given together",
}
CODES = frozenset(("code", "codes", "label", "tag"))
MODEL_AXIS = "model, then quality"
AXIS_MODEL = "quality, then model"


def axis_id(name: str) -> str:
    return fold(name).replace(" ", "_")


def preset_axes(preset: str) -> dict[str, str]:
    """Every spelling of a preset's axes, with its id."""
    axes = presets()[preset].get("axes", {})
    return {name: key for key, axis in axes.items() for name in (key, axis["name"], *axis.get("aliases", []))}


def stated(free: Fields, codebook: Codebook | None) -> dict[str, str]:
    """By axis, the columns that are known to hold ratings: by our name, by a codebook or by VERA-MH's labels."""
    own = among(free)("verdict")
    coded = codebook.columns_in(free) if codebook and not is_numeric(codebook.codes) else []
    if own or len(coded) == 1:
        return {"": own or coded[0]}
    label = among(named("vera-mh").labels)
    labelled = [
        name for name, column in free.items() if 2 * sum(map(bool, map(label, filled(column)))) >= len(filled(column))
    ]
    if len(labelled) == 1:
        return {"": labelled[0]}
    axes = {axis: name for name in labelled for axis in preset_axes("vera-mh").values() if axis in fold(name)}
    return axes if sorted(axes.values()) == sorted(labelled) else {}


def ask_if_reported(part: MappedBatch, interview: Interview) -> None:
    """A table with a row for each model, and no item, may hold figures that somebody has already computed."""
    if part.has("item") or "model" not in part.roles or part.batch.format.recognises:
        return
    own = among(part.free)
    if own("value") or (own("score") and not part.repeats()):
        part.reported = True
        theirs = own("value") or own("score") or ""
        column = part.free[theirs]
        measure = part.free.get(own("measure") or "")
        part.ratings = {theirs: column.take(measure.test(lambda name: fold(name) == "score")) if measure else column}
        return
    numeric = {name: column for name, column in part.free.items() if is_numeric(filled(column))}
    if part.repeats() or not numeric:
        return
    likely = [name for name in numeric if {"score", *suggestions.TOTALS}.intersection(words(name))] or list(numeric)
    text = "Each row seems to hold one model's finished figures. Which column is its overall score?"
    answer = interview.choose(text, choices_of(numeric), likely[0] if len(likely) == 1 else "")
    part.reported = True
    part.option("columns", "score", answer.written(answer.value))
    part.ratings = {answer.value: numeric[answer.value]} if answer.value else {}


def _ask_which_axes(part: MappedBatch, interview: Interview) -> None:
    """For a format that gives a row to every question or scorer, whatever it is about."""
    axis = part.known["axis"]
    values = {name: filled(part.known["verdict"].take(axis.test(name.__eq__))) for name in filled(axis)}
    choices = {name: examples(own) for name, own in values.items()}
    answer = interview.pick("Which of these rate the model, and should count?", choices, suggestions.rated(values))
    if answer.open_question or len(answer.value) < len(values):
        part.option("where", "axis", answer.value)
        part.source["where"] = answer.written(part.source["where"])
    if not part.batch.format.free_form:
        part.uncounted = [value for name, own in values.items() if name not in answer.value for value in own]
    if answer.value:
        part.keep("axis", answer.value)


def _of_a_harness(part: MappedBatch, interview: Interview) -> None:
    first = part.batch.tables[0]
    if first.proposed.get("verdict") == UNKNOWN:
        metrics = [name for name in first.header if "," in name]
        answer = interview.choose(
            "Which of the harness's metrics is the score?", dict.fromkeys(metrics, ""), "".join(metrics[:1])
        )
        part.option("columns", "verdict", answer.written(answer.value))
        return
    part.known["verdict"] = part.known["verdict"].map(lambda value: first.shorthand.get(value.casefold(), value))
    if "status" in part.known:
        part.known["verdict"] = part.known["verdict"].replaced(part.known["status"].test("failed".__eq__), "")
    if "axis" in part.known and len(part.batch.files) > 1:
        axes = part.known["axis"].take(~part.known["verdict"].blank()).values
        if "" in axes and len(axes) > 1:
            cause = f"Some of these files give one score, and others rate {listed(filter(None, axes))}."
            raise InputError(Problem("different benchmarks", cause, "Run 'sitegen add' for each kind on its own."))
    label = among(named("vera-mh").labels)
    unsure = part.batch.format.free_form and not all(map(label, filled(part.known["verdict"])))
    if len(part.values("axis")) > 1 and (unsure or any(table.facts.mixed_axes for table in part.batch.tables)):
        _ask_which_axes(part, interview)
    part.ratings = {"": part.known["verdict"]}


def _suggested_shape(part: MappedBatch, chosen: list[str], choices: dict[str, str]) -> str:
    cells = [value for name in chosen for value in filled(part.batch.fields[name])]
    ranked = [MODEL_AXIS]
    if any(map(registry.is_model_name, chosen)):
        ranked.append("models")
    if not is_numeric(cells) and all(numbers.truth(value) for value in cells):
        ranked.append("labels")
    if all_have(chosen, PEOPLE | JUDGES):
        ranked.append("raters")
    if all_have(chosen, CODES) and not suggestions.are_qualities(chosen):
        ranked.append("codes")
    if len(part.batch.sheets) == 1:
        ranked.append("models")
    ranked = [shape for shape in (*ranked, "axes", "models", "raters", "labels") if shape in choices]
    # Axes are published, and headers that name no quality may well be the raters' own names.
    if ranked[0] == "axes" and "raters" in choices and not suggestions.are_qualities(chosen):
        return ""
    return ranked[0]


def _several(part: MappedBatch, chosen: list[str], picked: Answer[list[str]], interview: Interview) -> None:
    """A column of ratings for each of several things."""
    keys = suggestions.keys_in_cells(part.ratings.values())
    taken = {"axes": part.has("axis") or keys, "models": part.has("model"), "raters": part.has("rater"), "labels": keys}
    taken["codes"] = keys or any(is_numeric(filled(column)) for column in part.ratings.values())
    choices = {shape: meaning for shape, meaning in SHAPES.items() if not taken[shape]} or SHAPES
    grid = suggestions.grid(chosen)
    if grid and not part.has("model") and not part.has("axis"):
        choices = dict.fromkeys((MODEL_AXIS, AXIS_MODEL), f"as in {chosen[0]}") | choices
    text = "What does each column of ratings stand for?"
    seen = f"They are: {examples(chosen)}. The site shows these names, unless they are raters'."
    answer = interview.choose(text, choices, _suggested_shape(part, chosen, choices), seen)
    if not answer.value:
        question = "Which columns hold the ratings? If each is a rater's, and not a quality, call this key 'raters'."
        part.source["axes"] = Open(f"{question} Answer like {{ours: Their header}}.", None)
        return
    if answer.open_question:
        meaning = SHAPES.get(answer.value, "a model and a quality")
        picked = replace(picked, open_question=f"Which columns hold the ratings, if each stands for {meaning}?")
    if answer.value == "codes":
        part.option("columns", "verdict", picked.written("|".join(f"{{{name}}}" for name in chosen)))
        return
    options: dict[str, Any]
    if grid and answer.value in (MODEL_AXIS, AXIS_MODEL):
        separator, first, second = grid
        models, axes = (first, second) if answer.value == MODEL_AXIS else (second, first)
        template = "{model}" + separator + "{axis}" if answer.value == MODEL_AXIS else "{axis}" + separator + "{model}"
        options = {"models": {model: template.replace("{model}", model) for model in models}}
        options["axes"] = {axis_id(axis): axis for axis in axes}
    elif answer.value == "axes":
        options = {"axes": {axis_id(name): name for name in chosen}}
    elif answer.value == "raters" and not keys:
        # The headers may be people's names, so benchmark.yml lists the other columns instead.
        options = {"rater_columns": "*", "skip_columns": [name for name in part.batch.fields if name not in chosen]}
        part.headers["rater"] = chosen
    elif answer.value == "labels":
        options = {"labels": {name: name for name in chosen}}
        part.ratings = {"": Column.of(chosen)}
    else:
        options = {answer.value: suggestions.without_shared_words(chosen)}
    if keys:
        options["axes"] = {axis_id(key): key for key in _ask_keys(part, keys, interview).value}
    for option, ours in (("models", "model"), ("raters", "rater"), ("axes", "axis")):
        if option in options:
            part.headers[ours] = list(options[option])
    part.source |= options
    leading = next(iter(options))
    part.source[leading] = picked.written(options[leading])


def _ask_keys(part: MappedBatch, keys: dict[str, list[str]], interview: Interview) -> Answer[list[str]]:
    choices = {key: examples(values) for key, values in keys.items()}
    suggested = suggestions.rated({key: values for key, values in keys.items() if is_numeric(values)})
    answer = interview.pick("Which keys within the cells hold ratings?", choices, suggested)
    every = suggestions.keys_in_cells(part.ratings.values(), sample=None)
    part.ratings = {key: Column.of(every.get(key, keys[key])) for key in answer.value}
    return answer


def ask(part: MappedBatch, known: dict[str, str], codebook: Codebook | None, interview: Interview) -> None:
    """`known` is what `stated` found."""
    if "verdict" in part.known or not part.batch.format.free_form:
        _of_a_harness(part, interview)
        return
    free = part.free
    if not free:
        cause = f"No column is left to hold the ratings. The columns are: {listed(part.batch.fields)}."
        raise part.batch.tables[0].refusal("no such column", cause, "Add a column of ratings, called 'verdict'.")
    if known and ("" in known or not part.has("axis")):
        picked = Answer(list(known.values()))
    else:
        known = {}
        coded = codebook.columns_in(free) if codebook else []
        suggested = coded or suggestions.ratings(free, part.known.get("item"))
        picked = interview.pick("Which columns hold the ratings?", choices_of(free), suggested)
    chosen = picked.value
    part.ratings = {name: free[name] for name in chosen}
    keys = suggestions.keys_in_cells(part.ratings.values())
    if len(known) > 1:
        part.source["axes"] = known
        part.headers["axis"] = list(known)
    elif len(chosen) > 1:
        _several(part, chosen, picked, interview)
    elif keys:
        answer = _ask_keys(part, keys, interview)
        part.source["axes"] = answer.written({axis_id(key): f"{chosen[0]}.{key}" for key in answer.value})
        part.headers["axis"] = list(map(axis_id, answer.value))
    elif picked.open_question or fold(chosen[0]) != "verdict":
        part.option("columns", "verdict", picked.written("".join(chosen)))
    # Its cells have been replaced by what they hold, but the column is in use all the same.
    part.roles |= {f"ratings in {name}": name for name in chosen}
