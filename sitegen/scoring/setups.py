"""How each model was run, from its rows where they say, and otherwise from benchmark.yml."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from sitegen.config.benchmark import Run
from sitegen.readers.judgments import NO_PROMPT, prompt_digest
from sitegen.scoring.methods.rows import Floats, changes
from sitegen.scoring.study import Study

Values = frozenset[str]
OTHER_RATERS = "(other raters)"
# Two models that differ in one of these did not take the same test.
CHANGE_THE_TEST = ("shots", "turn_limit")


def _is_noted(study: Study, column: str) -> bool:
    """A slice may have the name of one of the harnesses' notes, and the column then holds the levels of the items."""
    is_slice = column in study.benchmark.slices and column in ("prompt", "question", *CHANGE_THE_TEST)
    return column not in study.benchmark.realism and not is_slice and any(study.names(column))


def found_in_rows(study: Study, column: str) -> list[Values]:
    """Per model, the values that its scored judgments have in a column."""
    found = [set[str]() for _ in study.models]
    if _is_noted(study, column):
        names = study.names(column)
        pairs = pd.unique(study.rows["model"].astype(np.int64) * len(names) + study.codes(column, study.rows.index))
        for model, code in zip(*np.divmod(pairs, len(names)), strict=True):
            found[model].add(names[code])
    return [frozenset(own - {""}) for own in found]


def _run(study: Study, model: str) -> Run:
    config = study.benchmark
    own = config.runs.get(model, Run())
    return config.run.model_copy(update=own.model_dump(exclude_none=True))


def _values(given: str | Iterable[str] | None) -> Values:
    if not given:
        return frozenset()
    return frozenset([given] if isinstance(given, str) else given)


def _digest(text: str | None) -> Values:
    return _values(text and prompt_digest(text))


def setups(study: Study) -> dict[str, dict[str, Values]]:
    """For each thing that may differ, each model's values. None at all means that it is not stated."""
    config = study.benchmark
    columns = ("rater", "simulator", "prompt", "task_version", *CHANGE_THE_TEST)
    in_rows = {column: found_in_rows(study, column) for column in columns}
    found: dict[str, dict[str, Values]] = defaultdict(dict)
    for code in np.flatnonzero(study.entered):
        model = study.models[code]
        run = _run(study, model)
        own = {column: by_model[code] for column, by_model in in_rows.items()}
        judges = {study.judges[rater] for rater in own["rater"] if rater in study.judges}
        unlisted = [OTHER_RATERS] if own["rater"] and config.judges else config.judges
        found["judges"][model] = _values(judges or run.judges or unlisted)
        found["simulator"][model] = _values(own["simulator"] or run.simulator or config.simulators)
        found["system_prompt"][model] = own["prompt"] or _digest(run.system_prompt)
        found["task_version"][model] = _values(own["task_version"] or run.task_version)
        if study.rules >= 3:
            for what in CHANGE_THE_TEST:
                found[what][model] = own[what]
    return found


def settings(study: Study) -> dict[str, Values]:
    """Two models' settings differ as a matter of course, so these are only compared between waves."""
    return {model: _digest(_run(study, model).settings) for model in study.models}


def share_of_other_questions(study: Study) -> Floats:
    """For each pair of models, the share of their shared items in which one id stands for different questions."""
    size = len(study.models)
    shares = np.zeros((size, size))
    if not _is_noted(study, "question"):
        return shares
    rows = study.rows.take(~study.equals(study.rows, "question", ""))
    first = rows.index[changes(rows["item"])]
    asked = np.full((size, len(study.names("item"))), -1, np.int32)
    asked[study.codes("model", first), study.codes("item", first)] = study.codes("question", first)
    for model in range(size):
        both = (asked >= 0) & (asked[model] >= 0)
        shares[model] = (both & (asked != asked[model])).sum(axis=1) / np.maximum(both.sum(axis=1), 1)
    return shares


def differs(what: str, own: Values, other: Values) -> bool:
    """Prompts may go with the items, so having only some of the other's is no difference."""
    return not own <= other if what == "system_prompt" else own != other


def _usual(by_model: dict[str, Values]) -> Values:
    often = Counter(value for own in by_model.values() for value in own)
    return frozenset(value for value, count in often.items() if 2 * count > len(by_model))


def _row(what: str, model: str, by_model: dict[str, Values], usual: Values) -> dict[str, Any]:
    own, most = ("|".join(sorted(values)[:20]) for values in (by_model[model], usual))
    count = sum(bool(values) and not differs(what, values, usual) for values in by_model.values())
    return {"model": model, "what": what, "own": own, "usual": most, "count": count, "total": len(by_model)}


def run_differently(study: Study) -> Iterator[dict[str, Any]]:
    """Each stated value that is not that of most models. Having no system prompt is never the odd one by itself."""
    every = setups(study)
    for what, by_model in every.items():
        usual = _usual(by_model)
        for model, own in by_model.items():
            if own and differs(what, own, usual) and (usual or own != {NO_PROMPT}):
                yield _row(what, model, by_model, usual)
    if not any(every["judges"].values()):
        # People share the work in any pattern, so only a wholly different panel counts.
        raters = {m: own for m, own in zip(study.models, found_in_rows(study, "rater"), strict=True) if own}
        usual = _usual(raters)
        yield from (_row("judges", m, raters, usual) for m, own in raters.items() if usual and not own & usual)
