"""Scores a publication's benchmarks, through the cache."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import cast

import pandas as pd

from sitegen import limits
from sitegen.config import benchmark
from sitegen.config.publication import RESULTS, Publication
from sitegen.errors import Problem, Problems, suggest
from sitegen.history import conflicts, declared
from sitegen.history.result import Result
from sitegen.publish import cache, package
from sitegen.publish.cache import Cache, Entry
from sitegen.readers import paths
from sitegen.readers.judgments import Loaded, SourceFile, simulators

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Scored:
    """`key` stands for every input. `frame` gives the judgments, reading them again if the tables were cached."""

    result: Result
    files: dict[str, bytes]
    key: str
    frame: Callable[[], pd.DataFrame]


def inputs_key(publication: Publication, id: str) -> str:
    folder, config = publication.folder(id), publication.benchmarks[id]
    # An oversized file is for the reader to refuse, not for us to spend minutes hashing.
    read = [path for path in paths.files(folder, id, config) if path.stat().st_size <= limits.FILE_BYTES]
    files = cache.files_key(folder, [folder / benchmark.FILE, *read])
    return cache.key("data", id, files, config.model_dump_json(), publication.models.model_dump_json())


def _load(publication: Publication, id: str, problems: Problems, progress: Progress) -> Loaded:
    # A warm build reads no result file, so it does not import the readers either.
    from sitegen.readers.load import load

    config = publication.benchmarks[id]
    return load(publication.folder(id), f"{RESULTS}/{id}", config, publication.models, problems, progress)


def _computed(publication: Publication, id: str, progress: Progress) -> tuple[Entry, Loaded]:
    from sitegen.inference.tables import Tables

    # Problems of its own, so that another benchmark's errors do not stop this one.
    config, makers, problems = publication.benchmarks[id], publication.models.makers, Problems()
    loaded = _load(publication, id, problems, progress)
    progress(f"Scoring {id}")
    tables = Tables(loaded.frame, config, makers)
    problems.add(*tables.warnings(loaded.headlines, f"{RESULTS}/{id}/{benchmark.FILE}"))
    notes = {
        "warnings": list(map(asdict, problems.found)),
        "sources": list(map(asdict, loaded.sources)),
        "simulators": simulators(loaded.frame),
        "disputed": dict(sorted((given.model, given.cause) for given, _ in tables.disputed(loaded.headlines))),
    }
    return Entry(package.benchmark_files(id, config, loaded, tables, makers), notes), loaded


def score(publication: Publication, id: str, store: Cache, problems: Problems, progress: Progress) -> Scored:
    key, loaded = _readable_key(publication, id), None
    if not (key and (entry := store.get(key))):
        entry, loaded = _computed(publication, id, progress)
        # A file that was saved meanwhile must not leave its figures under the old content's name.
        if key and key == inputs_key(publication, id):
            store.put(key, entry)
    problems.add(*(Problem(**warning) for warning in entry.notes["warnings"]))

    def frame() -> pd.DataFrame:
        return (loaded or _load(publication, id, Problems(), progress)).frame

    return Scored(_result(publication, id, entry), entry.files, key, frame)


def _readable_key(publication: Publication, id: str) -> str:
    """Blank when a file cannot be read: the reader then says which, among the other problems."""
    try:
        return inputs_key(publication, id)
    except OSError:
        return ""


def _result(publication: Publication, id: str, entry: Entry) -> Result:
    """Pages always read the tables that ship, so a cached build cannot differ from a fresh one."""
    own: dict[str, pd.DataFrame] = {}
    tables = ChainMap(own, cast(dict[str, pd.DataFrame], package.read_tables(id, entry.files)))
    sources = [SourceFile(**source) for source in entry.notes["sources"]]
    downloads = [*entry.files, f"data/{id}/conflicts.csv", f"data/{id}/{declared.FILE}"]
    result = Result(
        id, publication.benchmarks[id], tables, sources, downloads, entry.notes["simulators"], entry.notes["disputed"]
    )
    own["conflicts"] = conflicts.table(publication, id, package.models_of(result), result.simulators)
    return result


def off_the_board(publication: Publication, result: Result) -> Iterator[Problem]:
    """A reply or a run's details under a misspelt name would never be shown."""
    config, models = result.config, package.models_of(result)
    named: list[tuple[str, tuple[str | int, ...]]] = [(model, ("runs", model)) for model in config.runs]
    named += [(reply.model, ("replies", at, "model")) for at, reply in enumerate(config.replies)]
    for model, at in named:
        if model not in models:
            cause = f"{at[0]!r} names {model!r}, which is not on this board, so the entry is not shown."
            file = f"{result.id}/{benchmark.FILE}"
            yield publication.problem(file, at, "unknown model", cause, suggest(model, models), warning=True)


def two_spellings(publication: Publication, results: list[Result]) -> Iterator[Problem]:
    """Across benchmarks; within one, the reader has already said so."""
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for result in results:
        for model in package.models_of(result):
            likeness = re.sub(r"[\W_]+", "", model.rpartition("/")[2].casefold())
            families[likeness or model].setdefault(model, result.id)
    fix = "In models.yml, list one under the other's 'aliases'; or give each an entry if they are two models."
    for (first, home), *others in (family.items() for family in families.values()):
        for model, id in others:
            if id != home and not {first, model} <= publication.models.root.keys():
                cause = f"{model!r} here and {first!r} in {home} look like one model. They count as two."
                yield Problem("one model, two spellings", cause, fix, f"{RESULTS}/{id}", warning=True)
