"""What a site says at one time. A release and today's site are both snapshots, so that one code compares any two."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.config.corrections import Terms
from sitegen.config.models import Models
from sitegen.config.settings import Settings
from sitegen.record import disclosures, manifest, shipped_config
from sitegen.record.disclosures import Declared
from sitegen.record.manifest import Holding, Stored
from sitegen.record.shipped_config import Resolved
from sitegen.scoring import csvfile

S = TypeVar("S", bound=Stored)
# The keys of benchmark.yml that are private, are shown by no released page, or stand in config.json.
UNSAID = {
    "sources",
    "rater_key",
    "evidence",
    "draft",
    "withhold",
    "sponsors",
    "simulators",
    "private_files",
    "hide_ids",
}


@dataclass(frozen=True)
class Snapshot:
    """`files` gives each address's sha256, and `fetch` its bytes. `withdrawn` are those that were taken down."""

    rules: int
    boards: Mapping[str, Holding]
    files: Mapping[str, str]
    fetch: Callable[[str], bytes]
    withdrawn: set[str] = field(default_factory=set, kw_only=True)

    def holds(self, address: str) -> bool:
        return address in self.files and address not in self.withdrawn

    def read(self, address: str) -> bytes | None:
        return self.fetch(address) if self.holds(address) else None

    def table(self, benchmark_id: str, name: str) -> pd.DataFrame | None:
        data = self.read(f"data/{benchmark_id}/{name}.csv")
        return None if data is None else csvfile.read(name, data)

    def _parsed(self, kind: type[S], address: str) -> S | None:
        data = self.read(address)
        return None if data is None else manifest.parse(kind, data, address)

    def config(self, benchmark_id: str) -> Resolved | None:
        return self._parsed(Resolved, f"data/{benchmark_id}/{shipped_config.FILE}")

    def requirements(self, benchmark_id: str) -> dict[str, Terms] | None:
        """None where the benchmark or its configuration is not there."""
        config = self.config(benchmark_id)
        if config is None:
            return None
        return {
            name: Terms.model_validate({key: value for key, value in given.items() if key in Terms.model_fields})
            for name, given in config.benchmark.get("requirements", {}).items()
        }

    def disclosed(self, benchmark_id: str) -> Declared | None:
        return self._parsed(Declared, f"data/{benchmark_id}/{disclosures.FILE}")

    def board(self, benchmark_id: str) -> Holding:
        """With what a manifest of sitegen 1 leaves to config.json."""
        board = self.boards[benchmark_id]
        config = None if board.says else self.config(benchmark_id)
        if not config:
            return board
        kept = {key: config.benchmark[key] for key in ("date", "series", "withhold") if key in config.benchmark}
        return Holding.model_validate(board.model_dump() | kept)

    def tables(self, benchmark_id: str) -> dict[str, str]:
        """The sha256 of each of a benchmark's tables."""
        folder = f"data/{benchmark_id}"
        return {a: sha for a, sha in self.files.items() if a.endswith(".csv") and a.rpartition("/")[0] == folder}


def _digest(value: Any) -> str:
    return manifest.digest(json.dumps(value, sort_keys=True).encode())[:16]


def holding(config: Benchmark, models: Iterable[str], registry: Models, settings: Settings, notes: str) -> Holding:
    """From public values alone, so that a verifier gets the same. A key that is left at its default says nothing."""
    hidden = {
        *UNSAID,
        *shipped_config.IDENTITY,
        *shipped_config.SCORING,
        "requirements",
        *(["names", "codebook"] if "labels" in config.withhold else []),
    }
    said = config.model_dump(mode="json", exclude=hidden, exclude_defaults=True)
    entries = {model: registry.get(model) for model in models}
    runs = said.pop("runs", {})
    parts = {
        "replies": said.pop("replies", []),
        "runs": [said.pop("run", {}), runs],
        "models": {key: [model.name, model.developer, model.released, model.retired] for key, model in entries.items()},
        "description": [said, notes, settings.publisher or settings.site_name, settings.licence],
    }

    def self_reported(model: str) -> bool:
        return bool(runs.get(model, {}).get("self_reported", config.run.self_reported))

    return Holding(
        title=config.title,
        version=config.version,
        synthetic=config.synthetic,
        models={model: registry.name(model) for model in entries},
        method=config.method.name,
        date=config.date,
        series=config.series,
        withhold=list(config.withhold),
        hide_ids=config.hide_ids,
        retired=[key for key, model in entries.items() if model.retired],
        self_reported=list(filter(self_reported, entries)),
        says={part: _digest(value) for part, value in parts.items()},
    )


def _same_board(one: Snapshot, other: Snapshot, id: str) -> bool:
    if one.boards.get(id) != other.boards.get(id) or one.tables(id) != other.tables(id):
        return False
    first = one.config(id)
    second = other.config(id)
    same_settings = first is not None and second is not None and first.benchmark == second.benchmark
    return same_settings and one.disclosed(id) == other.disclosed(id)


def says_the_same(release: Snapshot, now: Snapshot, benchmark_id: str) -> bool:
    """Whether a reader would find no difference. A wave's pages show the other waves of its series too."""
    own = tuple(f"{top}/{benchmark_id}/" for top in ("data", "benchmarks", "reports"))
    if release.rules != now.rules or any(address.startswith(own) for address in release.withdrawn):
        return False
    series = now.boards[benchmark_id].series
    waves = {id for side in (release, now) for id, board in side.boards.items() if series and board.series == series}
    return all(_same_board(release, now, id) for id in {benchmark_id, *waves})
