"""Scores a publication's benchmarks, through the cache."""

import json
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, cast

import pandas as pd

from sitegen import limits
from sitegen.config import benchmark, warnings
from sitegen.config.models import ONE_MODEL_OR_TWO, likeness_of
from sitegen.config.publication import RESULTS, Publication, with_own_runs_marked
from sitegen.errors import InputError, Problem, Problems
from sitegen.readers import input_files, paths
from sitegen.readers.judgments import Loaded, SourceFile, second_opinions, simulators
from sitegen.record import conflicts, disclosures, shipped_config
from sitegen.record.disclosures import Declared
from sitegen.record.result import Result
from sitegen.site import cache, package
from sitegen.site.cache import Bundle, Cache

if TYPE_CHECKING:
    from sitegen.scoring.tables import Tables

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Scored:
    """`key` stands for every input. `frame` gives the judgments, reading them again if they are no longer held."""

    result: Result
    files: dict[str, bytes]
    key: str
    frame: Callable[[], pd.DataFrame]
    # Its warnings and stops, before `accept` is applied.
    problems: list[Problem]


def inputs_key(publication: Publication, id: str) -> str:
    """`changes` is of two waves, so the one before is an input too."""
    own = _own_key(publication, id)
    since = benchmark.wave_before(id, publication.benchmarks)
    return cache.key(own, _own_key(publication, since)) if since else own


def _own_key(publication: Publication, id: str) -> str:
    folder = publication.folder(id)
    config = publication.benchmarks[id]
    # An oversized file is for the reader to refuse, not for us to spend minutes hashing.
    read = [path for path in input_files.of(folder, config) if path.stat().st_size <= limits.FILE_BYTES]
    files = cache.files_key(folder, [folder / benchmark.FILE, *read, *paths.licences(folder)])
    return cache.key("data", id, files, config.model_dump_json(), publication.models.model_dump_json())


def _load(publication: Publication, id: str, problems: Problems, progress: Progress) -> Loaded:
    # A warm build reads no result file, so it does not import the readers either.
    from sitegen.readers.load import load

    config = publication.benchmarks[id]
    return load(
        publication.folder(id), f"{RESULTS}/{id}", config, publication.models, problems, progress, keep_copy=True
    )


def wave_before(publication: Publication, id: str, progress: Progress) -> "tuple[str, Tables] | None":
    """None too when that wave cannot be read, which its own scoring reports."""
    from sitegen.scoring.tables import Tables

    since = benchmark.wave_before(id, publication.benchmarks)
    if not since or not publication.benchmarks[id].method.recomputed:
        return None
    try:
        frame = _load(publication, since, Problems(), progress).frame
    except InputError:
        return None
    return since, Tables(frame, publication.benchmarks[since], publication.models.makers)


def _computed(publication: Publication, id: str, progress: Progress) -> tuple[Bundle, Loaded]:
    from sitegen.scoring.tables import Tables

    config = publication.benchmarks[id]
    makers = publication.models.makers
    # Problems of its own, so that another benchmark's errors do not stop this one.
    problems = Problems()
    loaded = _load(publication, id, problems, progress)
    progress(f"Scoring {id}")
    tables = Tables(loaded.frame, config, makers, before=wave_before(publication, id, progress))
    problems.add(*tables.warnings(loaded.headlines, f"{RESULTS}/{id}/{benchmark.FILE}"))
    notes = {
        "warnings": list(map(asdict, problems.found)),
        "sources": list(map(asdict, loaded.sources)),
        "simulators": simulators(loaded.frame),
        "judges": package.model_judges(loaded.frame),
        "second_opinions": second_opinions(loaded.frame, config),
        "disputed": dict(sorted((given.model, given.cause) for given, _ in tables.disputed(loaded.headlines))),
    }
    files = package.benchmark_files(id, config, loaded, tables, makers, tables.before and tables.before[0])
    files |= {f"data/{id}/{path.name}": path.read_bytes() for path in paths.licences(publication.folder(id))}
    return Bundle(files, notes), loaded


def score(publication: Publication, id: str, store: Cache, progress: Progress) -> Scored:
    key = _readable_key(publication, id)
    entry = store.get(key) if key else None
    loaded = None
    if entry is None:
        entry, loaded = _computed(publication, id, progress)
        # A file that was saved meanwhile must not leave its figures under the old content's name.
        if key and key == inputs_key(publication, id):
            store.put(key, entry)
    result = _result(publication, id, entry)
    file = f"{RESULTS}/{id}/{benchmark.FILE}"
    found = [Problem(**warning) for warning in entry.notes["warnings"]]
    found += warnings.namesakes(result.models, publication.models, file)
    found += warnings.strays(result.config, package.models_of(result), file)
    found += conflicts.near_misses(declared(publication, result), result.config, file)
    found += disclosures.names_in_git(publication, id, file)
    found += warnings.unjoined(id, publication.benchmarks, file)

    held = [loaded] if loaded else []

    def frame() -> pd.DataFrame:
        return (held.pop() if held else _load(publication, id, Problems(), progress)).frame

    return Scored(result, entry.files, key, frame, found)


def _readable_key(publication: Publication, id: str) -> str:
    """Blank when a file cannot be read: the reader then says which, among the other problems."""
    try:
        return inputs_key(publication, id)
    except OSError:
        return ""


def _result(publication: Publication, id: str, entry: Bundle) -> Result:
    """Pages always read the tables that ship, so a cached build cannot differ from a fresh one."""
    own: dict[str, pd.DataFrame] = {}
    tables = ChainMap(own, cast(dict[str, pd.DataFrame], package.read_tables(id, entry.files)))
    sources = [SourceFile(**source) for source in entry.notes["sources"]]
    downloads = [*entry.files, f"data/{id}/conflicts.csv", f"data/{id}/{disclosures.FILE}"]
    notes = {name: entry.notes[name] for name in ("simulators", "judges", "disputed", "second_opinions")}
    shipped = json.loads(entry.files[f"data/{id}/{shipped_config.FILE}"])["sources"]
    notes["pinned"] = [(source["url"], source["sha256"]) for source in shipped if source.get("url")]
    result = Result(id, publication.benchmarks[id], tables, sources, downloads, **notes)
    own["conflicts"] = conflicts.derive(declared(publication, result))
    marked = with_own_runs_marked(result.config, package.models_of(result), publication.models)
    return replace(result, config=marked)


def declared(publication: Publication, result: Result) -> Declared:
    models = package.models_of(result)
    return disclosures.of(publication, result.id, models, result.simulators, result.second_opinions, result.judges)


def two_spellings(publication: Publication, results: list[Result]) -> Iterator[Problem]:
    """Across benchmarks; within one, the reader has already said so."""
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for result in results:
        for model in package.models_of(result):
            families[likeness_of(model)].setdefault(model, result.id)
    for (first, home), *others in (family.items() for family in families.values()):
        for model, id in others:
            if id != home and not {first, model} <= publication.models.root.keys():
                cause = f"{model!r} here and {first!r} in {home} look like one model."
                yield Problem("one model, two spellings", cause, ONE_MODEL_OR_TWO, f"{RESULTS}/{id}")
