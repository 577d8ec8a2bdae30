"""Says what a draft means, so that a wrong one is seen at a glance."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from sitegen.config import accepted_warnings
from sitegen.config.benchmark import FILE, Benchmark
from sitegen.config.models import Models
from sitegen.config.sources import Source
from sitegen.config.yamlfile import UNKNOWN
from sitegen.drafting import patterns, suggestions
from sitegen.drafting.survey import Batch, Survey
from sitegen.errors import InputError, Problems, counted, describe, listed
from sitegen.readers import judgments, sources
from sitegen.readers.cells import among, fold, routes
from sitegen.readers.judgments import Loaded
from sitegen.readers.load import load
from sitegen.readers.mapping import fields
from sitegen.scoring.study import RESPONSE
from sitegen.scoring.tables import Tables

MOST_MODELS = 20
HEADINGS = {"axis": "Qualities rated", "risk": "Conversations by risk"}


def _raters(frame: pd.DataFrame, known: Models) -> str:
    names = [name for name in frame["rater"].unique() if name]
    people = [name for name in names if name.startswith("rater-")]
    judges = sorted({known.name(name.partition("#")[0]) for name in names if name not in people})
    found = [f"{counted(len(people), 'person', 'people')}, with no name published"] if people else []
    if judges:
        found.append(f"the AI {'judge' if len(judges) == 1 else 'judges'} {listed(judges)}")
    return " and ".join(found) or "not named"


def _scale(config: Benchmark) -> str:
    method = config.method
    ends = getattr(method, "range", None) if method.name == "scale" else None
    parts = [f"method {method.preset or method.name}"]
    if ends:
        parts.append(f"ratings from {ends[0]:g} to {ends[1]:g}")
    scale = getattr(method, "scale", None)
    if scale:
        parts.append(f"scores from {scale[0]:g} to {scale[1]:g}")
    parts.append(f"{method.better} is better")
    against = [name for name, axis in method.axes.items() if getattr(axis, "better", None) not in (None, method.better)]
    if against:
        parts.append(f"but the other way for {listed(against)}")
    if method.harmful_named:
        parts.append(f"harm is {listed(method.harmful_named)}")
    return ", ".join(parts)


def _scores(tables: Tables, known: Models) -> Iterator[str]:
    frame = tables.frame
    config = tables.benchmark
    overall = tables.overall()
    overall = overall[overall["label"] == ""]
    harm = overall[overall["measure"] == "harm_rate"].set_index("model")["value"]
    scores = overall[overall["measure"] == "score"].sort_values("value", ascending=config.method.better == "lower")
    for model, value in list(zip(scores["model"], scores["value"], strict=True))[:MOST_MODELS]:
        line = f"  {known.name(model)}: " + ("no score" if pd.isna(value) else f"{value:.4g}")
        if model in harm and pd.notna(harm[model]):
            line += f", harm rate {harm[model]:.3g}%"
        if config.method.recomputed:
            own = frame.loc[(frame["model"] == model) & (frame["use"] == ""), "verdict"]
            blank = int((own.isna() | (own == "")).sum())
            line += f" ({blank:,} of its {len(own):,} ratings are missing)" if blank else ""
        yield line
    if len(scores) > MOST_MODELS:
        yield f"  and {len(scores) - MOST_MODELS:,} more"


def _meaning(tables: Tables, known: Models) -> list[str]:
    frame = tables.frame
    config = tables.benchmark
    models = counted(frame["model"].nunique(), "model")
    if config.method.recomputed:
        responses = len(set(judgments.combined(frame, RESPONSE).tolist()))
        lines = [f"{models}, {counted(responses, 'conversation')} and {counted(len(frame), 'rating')}."]
        lines.append(f"Raters: {_raters(frame, known)}.")
        for name in ("axis", *config.slices):
            levels = config.slices.get(name) or [level for level in frame[name].cat.categories if level]
            if name == "risk":
                sizes = frame.drop_duplicates(list(RESPONSE))[name].value_counts()
                levels = [f"{level} ({sizes.get(level, 0):,})" for level in levels]
            if levels:
                lines.append(f"{HEADINGS.get(name, name.capitalize())}: {listed(levels)}.")
    else:
        lines = [f"Published figures of {models}: {listed(sorted(frame['measure'].unique()))}."]
    lines += [f"Scoring: {_scale(config)}.", "Scores, the best first:", *_scores(tables, known)]
    return [*lines, f"Title on the site: {config.title}."]


def _sources_of(batch: Batch, config: Benchmark) -> list[Source]:
    names = [file.name for file in batch.files]
    return [source for source in config.sources if patterns.matches(source.path, names)]


def unused_columns(batch: Batch, config: Benchmark) -> list[str]:
    """The columns of a publisher's own table that no source reads."""
    if batch.format.recognises:
        return []
    used: set[str] = set()
    for source in _sources_of(batch, config):
        wanted = fields.wanted(source, sources.our_names(config), config.slices)
        used.update(head for name in wanted for head, _ in routes(batch.fields, name))
        if source.rater_columns:
            used.update(name for name in batch.fields if fold(name) not in map(fold, source.skip_columns))
        if not config.method.recomputed and "value" not in map(fold, batch.fields):
            used.update(name for name, column in batch.fields.items() if suggestions.is_numeric(column.values))
    return [name for name in batch.fields if name not in used]


def _passed_over(batch: Batch, config: Benchmark) -> Iterator[str]:
    """The qualities that a file rates and the draft does not count."""
    own = _sources_of(batch, config)
    if batch.tables[0].proposed.get("verdict") == UNKNOWN:
        chosen = [source.columns.get("verdict") for source in own]
        yield from (metric for metric in batch.tables[0].header if "," in metric and metric not in chosen)
    if "axis" in batch.implied and own and all("axis" in source.where for source in own):
        kept = among(axis for source in own for axis in source.where["axis"])
        yield from (axis for axis in suggestions.filled(batch.implied["axis"]) if not kept(axis))
    wanted = [theirs for source in own for theirs in source.verdict_fields.values()]
    keys_read: dict[str, set[str]] = {}
    for head, rest in (route for theirs in wanted for route in routes(batch.fields, theirs) if route[1]):
        keys_read.setdefault(head, set()).add(fold(rest.partition(".")[0]))
    for head, read in keys_read.items():
        yield from (key for key in suggestions.keys_in_cells([batch.fields[head]]) if fold(key) not in read)


def _unread_rows(batch: Batch, config: Benchmark, loaded: Loaded) -> list[str]:
    unread = sum(len(each.table) - loaded.rows_read.get((each.file.name, each.name), 0) for each in batch.sheets)
    reasons = []
    for source in _sources_of(batch, config):
        reasons += [f"whose {name} is {listed(values)}" for name, values in source.skip_rows.items()]
        reasons += [f"whose {name} is not {listed(values)}" for name, values in source.where.items()]
    return [f"{counted(unread, 'row')} {' or '.join(dict.fromkeys(reasons))}"] if unread > 0 else []


def left_out(survey: Survey, config: Benchmark | None = None, loaded: Loaded | None = None) -> list[str]:
    """Columns are accounted for once there is a `config`, and rows once they are `loaded`."""
    found = list(survey.left_out)
    if survey.lookup and config:
        sheet = survey.lookup.sheets[0]
        if not any(source.join and patterns.matches(source.join.path, [sheet.file.name]) for source in config.sources):
            found.append(f"{sheet.title}, from which the benchmark takes nothing")
    for batch in survey.batches:
        unused = unused_columns(batch, config) if config else []
        if unused:
            found.append(f"the {'column' if len(unused) == 1 else 'columns'} {listed(unused, 40)}")
        for sheet in batch.sheets:
            found += [f"column {number} of {sheet.title}, which has no header" for number in sheet.table.nameless]
        uncounted = list(dict.fromkeys(_passed_over(batch, config))) if config else []
        if uncounted:
            found.append(f"what was given under {listed(uncounted, 40)}")
        if config and loaded and batch.format.free_form:
            found += _unread_rows(batch, config, loaded)
    if found:
        return ["Left out:", *(f"  {what}" for what in dict.fromkeys(found))]
    return ["Nothing was left out."] if config else []


def of(folder: Path, shown: str, config: Benchmark, known: Models, survey: Survey, *, settled: bool) -> list[str]:
    """Unless the draft is `settled`, `config` has the suggestions in place of the open questions."""
    problems = Problems()
    file = f"{shown}/{FILE}"
    try:
        loaded = load(folder, shown, config, known, problems, keep_copy=settled)
        tables = Tables(loaded.frame, config, known.makers)
        problems.add(*tables.warnings(loaded.headlines, file))
    except InputError as error:
        errors = [problem for problem in error.problems if problem.stop or not problem.warning]
        return [*left_out(survey, config), "The draft cannot be scored yet:", describe(errors)]
    lines = ["The draft reads:" if settled else "With the suggested answers, the draft would read:"]
    lines += [f"  {line}" for line in _meaning(tables, known)]
    lines += left_out(survey, config, loaded)
    unaccepted = [
        each for each in accepted_warnings.applied(problems.found, config, file) if each.kind != "nothing to accept"
    ]
    return [*lines, describe(unaccepted)] if unaccepted else lines
