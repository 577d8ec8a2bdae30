"""Reads a benchmark's folder, or a data frame, into checked judgments."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from sitegen import limits
from sitegen.config import benchmark as benchmark_file
from sitegen.config import warnings
from sitegen.config.benchmark import FILE, KEY_FILE, Benchmark
from sitegen.config.models import Models
from sitegen.config.sources import Source
from sitegen.errors import InputError, Problem, Problems
from sitegen.readers import checks, judgments, privacy, reported, sources, text_free
from sitegen.readers.containers import frames
from sitegen.readers.judgments import Headline, Loaded, SourceFile
from sitegen.readers.mapping import fields, names, runs
from sitegen.readers.table import Table

ENDING = re.compile(r"(\.(csv|tsv|txt|xlsx?|ods|parquet|jsonl?|eval))?(\.gz)?$")


def load(
    folder: Path,
    shown: str,
    benchmark: Benchmark,
    models: Models,
    problems: Problems,
    progress: Callable[[str], None] = lambda _: None,
    *,
    unhashed: Callable[[list[str]], None] = lambda _: None,
    keep_copy: bool = False,
) -> Loaded:
    """Raises InputError with everything that one pass found. Warnings and stops stay in `problems`.

    `unhashed` is told the ids as the files have them, which the result never holds. With `keep_copy`, the text-free
    copy of private files is brought up to date.
    """
    if text_free.stands_in(folder, benchmark):
        return text_free.read(folder, shown, benchmark, problems)
    if benchmark.private_files and not benchmark.rater_key:
        cause = "The key is missing, and without it the pseudonyms and hashed ids would change."
        fix = "Restore it from a backup or from another wave. If it is lost, write a new long random text in that file."
        raise InputError(Problem("no key", cause, fix, f"{shown}/{KEY_FILE}"))
    known_before = len(problems.found)
    reading = sources.Reading(folder, shown, benchmark, problems, progress)
    reading.read_all()
    if not reading.tables or reading.judgments > limits.ROWS:
        problems.stop_on_errors()
    progress(f"Checking {shown}")
    if benchmark.method.recomputed:
        loaded = _judgments(reading, models, unhashed)
    else:
        frame = reported.finish(Table.concat(reading.tables), benchmark, models, problems)
        loaded = Loaded(frame, _source_files(reading, numbered=benchmark.private_files), rows_read=reading.rows_read)
    problems.add(*warnings.weights_shown(benchmark, f"{shown}/{FILE}"))
    if keep_copy and benchmark.private_files:
        text_free.write(folder, benchmark, loaded, problems.found[known_before:])
    return loaded


def from_frame(
    frame: pd.DataFrame, benchmark: Benchmark, models: Models, problems: Problems, *, published: bool = False
) -> Loaded:
    """Judgments under our column names, checked as a file's are. `published` ones keep their ids and pseudonyms."""
    try:
        wanted = [*sources.our_names(benchmark), fields.SYSTEM_PROMPT]
        table = frames.table(frame, wanted, everything=not benchmark.method.recomputed)
        mapped = {name: name for name in fields.ONLY_IF_MAPPED if name in table.fields}
        source = Source(path=frames.NAME, decimal="." if published else None, columns=mapped)
        table = sources.prepare(table, source, benchmark, None, problems)
    except InputError as error:
        problems.add(*error.problems)
        raise
    if not benchmark.method.recomputed:
        return Loaded(reported.finish(table, benchmark, models, problems))
    _check(table, benchmark, models, problems, FILE, published=published)
    if not published:
        _protect(table, benchmark, models, problems, (), list)
    return Loaded(_frame(table, benchmark, problems))


def _judgments(reading: sources.Reading, models: Models, unhashed: Callable[[list[str]], None]) -> Loaded:
    benchmark = reading.benchmark
    problems = reading.problems
    config = f"{reading.shown}/{FILE}"
    reading.tables, found = runs.reconcile(reading.tables, benchmark, models)
    problems.add(*found)
    # Ids that two tasks share would all look like judgments given twice.
    if any(not problem.warning for problem in found):
        problems.stop_on_errors()
    parts = Counter(models.resolve(name).casefold() for table in reading.tables for name in table["model"].values)
    table = Table.concat(reading.tables)
    reading.tables.clear()
    given = [value for name in privacy.IDS for value in table[name].values]
    unhashed(given)
    _check(table, benchmark, models, problems, config, published=False)
    people = _protect(table, benchmark, models, problems, reading.judges, lambda: _earlier_people(reading, models))
    frame = _frame(table, benchmark, problems)
    # A lone file is scored, not published.
    if (reading.folder / FILE).is_file():
        problems.add(*privacy.unkeyed(set(given), frame, benchmark, config))
    private = bool(people) or benchmark.hide_ids or benchmark.private_files or "clusters" in benchmark.withhold
    headlines = _comparable(reading.headlines, frame["model"].unique(), parts, models)
    return Loaded(frame, _source_files(reading, numbered=private), headlines, reading.rows_read, people)


def _check(
    table: Table, benchmark: Benchmark, models: Models, problems: Problems, config: str, *, published: bool
) -> None:
    found = names.settle(table, benchmark, models, config, published=published)
    problems.add(*found)
    # Rows whose model, item or axis is at fault would all look like duplicates.
    if all(problem.warning or problem.kind == "unknown level" for problem in found):
        problems.add(*checks.check(table, benchmark, sound=not problems.errors))


def _protect(
    table: Table,
    benchmark: Benchmark,
    models: Models,
    problems: Problems,
    harness_judges: Iterable[str],
    earlier_people: Callable[[], list[str]],
) -> list[str]:
    """A rater is a person unless known to be a model. Gives the people's names, in the order of their numbers."""
    raters = [name for name in table["rater"].values if name]
    of_runs = [judge for run in (benchmark.run, *benchmark.runs.values()) for judge in run.judges or ()]
    judges = privacy.judge_ids(raters, [*(benchmark.judges or ()), *of_runs, *harness_judges], models)
    people = [name for name in raters if name not in judges]
    if benchmark.rater_key or not people:
        order = people
        pseudonyms = {name: privacy.pseudonym(name, benchmark.rater_key or "") for name in people}
    else:
        # Anybody could compute a hash that has no key, so people are numbered instead.
        order = privacy.numbered(table, people, earlier_people())
        numbers = {name: number for number, name in enumerate(order, start=1)}
        pseudonyms = {name: f"rater-{numbers[name.casefold()]}" for name in people}
    problems.add(*privacy.protect(table, benchmark, judges, pseudonyms))
    names.audit_clusters(table)
    return order


def _earlier_people(reading: sources.Reading, models: Models) -> list[str]:
    """The people of the waves before, who keep their numbers. A wave that cannot be read reports that itself."""
    if not reading.benchmark.series:
        return []
    folder = reading.folder.absolute()
    waves = {folder.name: reading.benchmark}
    for path in folder.parent.glob(f"[!.]*/{FILE}"):
        with suppress(InputError):
            waves.setdefault(path.parent.name, benchmark_file.load(path.parent, ""))
    before = benchmark_file.wave_before(folder.name, waves)
    if before and not waves[before].rater_key:
        with suppress(InputError):
            return load(folder.parent / before, before, waves[before], models, Problems()).people
    return []


def _frame(table: Table, benchmark: Benchmark, problems: Problems) -> pd.DataFrame:
    problems.stop_on_errors()
    columns = {
        name: table[name].numbers() if judgments.is_number(name, benchmark) else table[name].categorical()
        for name in fields.our_names(benchmark)
    }
    table.columns.clear()
    return judgments.arrange(pd.DataFrame(columns, copy=False), benchmark)


def _comparable(headlines: list[Headline], ids: Iterable[str], parts: Counter[str], models: Models) -> list[Headline]:
    """A headline speaks of one file, so it cannot be compared with a model that is made of several `parts`."""
    by_spelling = {model.casefold(): model for model in ids}
    found = []
    for headline in headlines:
        spelling = models.resolve(headline.model).casefold()
        if parts[spelling] == 1 and spelling in by_spelling:
            found.append(replace(headline, model=by_spelling[spelling]))
    return found


def _source_files(reading: sources.Reading, *, numbered: bool) -> list[SourceFile]:
    """Numbered files are in the order of their content, since even the order of names says something about them."""
    if not numbered:
        return sorted(reading.files.values(), key=lambda file: file.path)
    files = sorted(reading.files.values(), key=lambda file: (file.sha256, file.format))
    return [
        replace(file, path=f"source-{number}{next(ENDING.finditer(file.path.lower()))[0]}")
        for number, file in enumerate(files, start=1)
    ]
