"""The data that a site ships, so that anybody can recompute it: tables, judgments and configuration."""

import gzip
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.readers import judgments
from sitegen.readers.judgments import Loaded
from sitegen.record import manifest, shipped_config
from sitegen.record.result import Result
from sitegen.scoring import csvfile
from sitegen.scoring.schema import SHAPES, finish

ALWAYS = ("estimates", "ranks", "comparisons", "agreement")
PART_BYTES = 20_000_000
PART_ROWS = 1_000_000
JUDGMENTS = re.compile(r"judgments-(\d+)\.csv\.gz")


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


def shipped_rows(frame: pd.DataFrame, config: Benchmark) -> pd.DataFrame:
    """Only named columns ship, so text cannot slip in. One that is blank throughout is left out."""

    def is_blank(column: "pd.Series[Any]") -> bool:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return list(column.cat.categories) == [""]
        return bool(column.isna().all())

    needed = ("verdict", *config.slices)
    return frame[[name for name in judgments.columns(config) if name in needed or not is_blank(frame[name])]]


def benchmark_files(
    id: str,
    config: Benchmark,
    loaded: Loaded,
    tables: Mapping[str, pd.DataFrame],
    makers: Mapping[str, str],
    since: str | None = None,
) -> dict[str, bytes]:
    """Everything under data/<id>/ that depends on the benchmark's own files, `makers` and the wave before alone."""
    with ThreadPoolExecutor(1) as aside:
        parts = aside.submit(list[bytes], _parts(shipped_rows(loaded.frame, config)) if config.ships_rows else ())
        files = {
            f"{name}.csv": csvfile.write(tables[name])
            for name in SHAPES
            if name != "conflicts" and (name in ALWAYS or len(tables[name]))
        }
    files |= {f"judgments-{number}.csv.gz": part for number, part in enumerate(parts.result(), 1)}
    files[shipped_config.FILE] = manifest.dump(
        shipped_config.of(config, loaded.sources, loaded.frame["model"].unique(), makers, since)
    )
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


def model_judges(frame: pd.DataFrame) -> list[str]:
    """The raters that are not people. One may stand several times, as "aster#2"."""
    names = frame["rater"].unique() if "rater" in frame else ()
    return sorted({re.sub(r"#[0-9]+$", "", name) for name in names if name and not name.startswith("rater-")})


def models_of(result: Result) -> list[str]:
    return list(dict.fromkeys([*result.models, *result.tables["estimates"]["model"].unique()]))
