"""The data that a site ships, so that anybody can recompute it: tables, judgments, configuration and hashes."""

import gzip
import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from sitegen.config import corrections
from sitegen.config.benchmark import Benchmark
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem
from sitegen.history import declared, manifest, resolved
from sitegen.history.manifest import Board, Frozen, Manifest
from sitegen.history.result import Result
from sitegen.inference import csvfile
from sitegen.inference.schema import SHAPES, finish
from sitegen.pages.values import Edition
from sitegen.readers import judgments
from sitegen.readers.judgments import Loaded
from sitegen.version import RULES, VERSION

DESCRIPTOR = "datapackage.json"
ALWAYS = ("estimates", "ranks", "comparisons", "agreement")
PART_BYTES = 20_000_000
PART_ROWS = 1_000_000
JUDGMENTS = re.compile(r"judgments-(\d+)\.csv\.gz")
Hashes = Mapping[str, tuple[str, int]]


def _parts(frame: pd.DataFrame) -> Iterator[bytes]:
    """Each has the header, and no more rows than a spreadsheet opens."""
    if len(frame) <= PART_ROWS:
        packed = gzip.compress(csvfile.write(frame), compresslevel=3, mtime=0)
        if len(packed) < PART_BYTES or len(frame) == 1:
            # The tenth byte names the operating system; 255 is "unknown".
            yield packed[:9] + b"\xff" + packed[10:]
            return
    middle = min(len(frame) // 2, PART_ROWS)
    yield from _parts(frame.iloc[:middle])
    yield from _parts(frame.iloc[middle:])


def _shipped_rows(frame: pd.DataFrame, config: Benchmark) -> pd.DataFrame:
    """Only named columns ship, so text cannot slip in. One that is blank throughout is left out."""

    def is_blank(column: "pd.Series[Any]") -> bool:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return list(column.cat.categories) == [""]
        return bool(column.isna().all())

    needed = ("verdict", *config.slices)
    return frame[[name for name in judgments.columns(config) if name in needed or not is_blank(frame[name])]]


def benchmark_files(
    id: str, config: Benchmark, loaded: Loaded, tables: Mapping[str, pd.DataFrame], makers: Mapping[str, str]
) -> dict[str, bytes]:
    """Everything under data/<id>/ that depends on the benchmark's own files and `makers` alone."""
    files = {
        f"{name}.csv": csvfile.write(tables[name])
        for name in SHAPES
        if name != "conflicts" and (name in ALWAYS or len(tables[name]))
    }
    if config.ships_rows:
        parts = _parts(_shipped_rows(loaded.frame, config))
        files |= {f"judgments-{number}.csv.gz": part for number, part in enumerate(parts, 1)}
    files[resolved.FILE] = manifest.dump(resolved.of(config, loaded.sources, loaded.frame["model"].unique(), makers))
    return {f"data/{id}/{name}": data for name, data in files.items()}


class _Shipped(Mapping[str, pd.DataFrame]):
    def __init__(self, id: str, files: Mapping[str, bytes]) -> None:
        self.id, self.files, self.done = id, files, dict[str, pd.DataFrame]()

    def __iter__(self) -> Iterator[str]:
        return iter(SHAPES)

    def __len__(self) -> int:
        return len(SHAPES)

    def __contains__(self, name: object) -> bool:
        return name in SHAPES

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.done:
            address = f"data/{self.id}/{name}.csv"
            self.done[name] = csvfile.read(name, self.files[address]) if address in self.files else finish(name, [])
        return self.done[name]


def read_tables(id: str, files: Mapping[str, bytes]) -> Mapping[str, pd.DataFrame]:
    """Each table is parsed when it is first asked for. One that was not shipped is empty."""
    return _Shipped(id, files)


def models_of(result: Result) -> list[str]:
    return list(dict.fromkeys([*result.models, *result.tables["estimates"]["model"].unique()]))


def _schema(name: str, result: Result) -> dict[str, Any]:
    shape = SHAPES[name]
    extra = ["decimals"] if name == "estimates" and "decimals" in result.tables[name] else []
    return {"fields": [{"name": column, "type": shape.type_of(column)} for column in [*shape.columns, *extra]]}


def _resources(result: Result, hashes: Hashes) -> Iterator[dict[str, Any]]:
    folder = f"data/{result.id}/"
    for address in sorted(address for address in hashes if address.startswith(folder)):
        file, (digest, size) = address.removeprefix(folder), hashes[address]
        name = file.partition(".")[0]
        table: dict[str, Any] = {"type": "table", "format": "csv", "mediatype": "text/csv", "encoding": "utf-8"}
        # Stated, because a reader that guesses the dialect may take the apostrophe of a defused cell for a quote.
        table |= {"dialect": {"csv": {"delimiter": ",", "quoteChar": '"'}}}
        if file == f"{name}.csv" and name in SHAPES:
            about = {"description": SHAPES[name].about, **table, "schema": _schema(name, result)}
        elif JUDGMENTS.fullmatch(file):
            about = {"description": "The judgments, without text, as gzipped CSV", "type": "file", "format": "gz"}
        elif file in (resolved.FILE, declared.FILE):
            about = {"type": "json", "format": "json", "mediatype": "application/json"}
        else:
            continue
        own = {"name": f"{result.id.lower()}.{name}", "path": address, "title": f"{result.config.title}: {name}"}
        yield own | about | {"bytes": size, "hash": f"sha256:{digest}"}


def _descriptor(edition: Edition, hashes: Hashes) -> dict[str, Any]:
    settings, stamp = edition.publication.settings, edition.frozen
    return {
        "name": re.sub(r"[^a-z0-9]+", "-", settings.site_name.lower()).strip("-") or "results",
        "title": settings.site_name,
        **({"version": stamp.name} if stamp else {}),
        "description": "A text cell that starts with = + - @ or an apostrophe has an apostrophe put before it.",
        "resources": [resource for result in edition.results.values() for resource in _resources(result, hashes)],
    }


def _manifest(edition: Edition, hashes: Hashes) -> Manifest:
    stamp, name = edition.frozen, edition.publication.models.name
    return Manifest(
        format=manifest.FORMAT,
        sitegen=VERSION,
        rules=RULES,
        release=Frozen(name=stamp.name, date=stamp.date, number=len(edition.history.releases) + 1) if stamp else None,
        benchmarks={
            id: Board(
                title=result.config.title,
                version=result.config.version,
                synthetic=result.config.synthetic,
                models={model: name(model) for model in models_of(result)},
                method=result.config.method.name,
            )
            for id, result in edition.results.items()
        },
        files={a: hashes[a][0] for a in sorted(hashes) if "/." not in f"/{a}" and a != manifest.FILE},
        withdrawn={} if stamp else edition.history.withdrawn,
    )


def _leaks(edition: Edition, hashes: Hashes) -> Iterator[Problem]:
    """Taking a file out of a release achieves nothing while the site publishes the same bytes again."""
    leaked = {entry.sha256 for entry in edition.history.withdrawn.values()}
    for address, (digest, _) in hashes.items():
        if digest in leaked and not address.startswith(f"{manifest.RELEASES}/"):
            cause = f"The site would publish {address} again, which a correction withdrew."
            fix = "Remove what leaked from its source, or withhold it. If the file is harmless, do not withdraw it."
            yield Problem("withdrawn file", cause, fix, f"{RESULTS}/{corrections.FILE}")


def site_files(edition: Edition, hashes: Hashes) -> dict[str, bytes]:
    """What depends on the registries or on every other file. `hashes` gives each other file's sha256 and size."""
    if leaks := list(_leaks(edition, hashes)):
        raise InputError(*leaks)
    files: dict[str, bytes] = {}

    def everything() -> Hashes:
        return {**hashes, **{address: (manifest.digest(data), len(data)) for address, data in files.items()}}

    for id, result in edition.results.items():
        files[f"data/{id}/conflicts.csv"] = csvfile.write(result.tables["conflicts"])
        facts = declared.of(edition.publication, id, models_of(result), result.simulators)
        files[f"data/{id}/{declared.FILE}"] = manifest.dump(facts)
    files[DESCRIPTOR] = manifest.dump(_descriptor(edition, everything()))
    files[manifest.FILE] = manifest.dump(_manifest(edition, everything()))
    return files
