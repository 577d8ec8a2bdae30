"""How each model was run, from its rows where they say, and otherwise from benchmark.yml."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sitegen.readers.judgments import NO_PROMPT, prompt_digest
from sitegen.scoring.study import Study

Values = frozenset[str]
OTHER_RATERS = "(other raters)"


def found_in_rows(study: Study, column: str) -> list[Values]:
    """Per model, the values that its scored judgments have in a column."""
    names, found = study.names(column), [set[str]() for _ in study.models]
    # A slice may be called `prompt`, and then holds the levels of the items.
    if any(names) and not (column == "prompt" and column in study.benchmark.slices):
        pairs = pd.unique(study.rows["model"].astype(np.int64) * len(names) + study.codes(column, study.rows.index))
        for model, code in zip(*np.divmod(pairs, len(names)), strict=True):
            found[model].add(names[code])
    return [frozenset(own - {""}) for own in found]


def setups(study: Study) -> dict[str, dict[str, Values]]:
    """For each thing that may differ, each model's values. None at all means that it is not stated."""
    config = study.benchmark
    simulators, raters, prompts, versions = (
        found_in_rows(study, column) for column in ("simulator", "rater", "prompt", "task_version")
    )
    found: dict[str, dict[str, Values]] = {"judges": {}, "simulator": {}, "system_prompt": {}, "task_version": {}}
    for at in np.flatnonzero(study.entered):
        model = study.models[at]
        run = config.run.model_dump(exclude_none=True)
        run |= config.runs[model].model_dump(exclude_none=True) if model in config.runs else {}
        judges = {study.judges[rater] for rater in raters[at] if rater in study.judges}
        unlisted = [OTHER_RATERS] if raters[at] and config.judges else config.judges
        stated: dict[str, Any] = {
            "judges": judges or run.get("judges") or unlisted,
            "simulator": simulators[at] or run.get("simulator") or config.simulators,
            "system_prompt": prompts[at] or (run.get("system_prompt") and prompt_digest(run["system_prompt"])),
            "task_version": versions[at] or run.get("task_version"),
        }
        for what, values in stated.items():
            found[what][model] = frozenset([values] if values and isinstance(values, str) else values or ())
    return found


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
