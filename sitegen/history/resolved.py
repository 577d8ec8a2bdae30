"""config.json: the configuration that was run, cut down to what scoring needs and the publisher does not withhold."""

from collections.abc import Iterable, Mapping
from typing import Any

from sitegen.config.benchmark import Benchmark
from sitegen.history.manifest import FORMAT, Digest, Stored
from sitegen.readers.judgments import SourceFile
from sitegen.version import RULES, VERSION

FILE = "config.json"
# A whitelist, so that a key added to benchmark.yml is private until somebody decides otherwise.
IDENTITY = ("format_version", "title", "version", "date", "published", "series", "synthetic")
SCORING = ("method", "min_coverage", "agreement_threshold", "slices", "perspectives", "failure_groups", "judges")
# What is left of a method once its weights or labels are withheld. A preset's name would give both away.
OPEN_OPTIONS = ("name", "axes", "scale", "better", "clip", "over_turns", "percentile", "threshold", "measures")
LABEL_OPTIONS = ("tiers", "harmful")


class Source(Stored):
    path: str
    format: str
    sha256: Digest


class Resolved(Stored):
    format: int = FORMAT
    sitegen: str = VERSION
    rules: int = RULES
    benchmark: dict[str, Any]
    makers: dict[str, str]
    sources: list[Source]


def _method(options: dict[str, Any], withhold: set[str]) -> dict[str, Any]:
    if not withhold & {"labels", "weights"}:
        return options
    allowed = [*OPEN_OPTIONS, *(() if "labels" in withhold else LABEL_OPTIONS)]
    allowed += () if "weights" in withhold else ("level_weights",)
    kept = {key: value for key, value in options.items() if key in allowed}
    return kept | {"axes": {key: {"name": axis.get("name")} for key, axis in options["axes"].items()}}


def without(values: dict[str, Any], withhold: set[str]) -> dict[str, Any]:
    """A benchmark's settings, less those that would give away what is withheld."""
    kept = {key: value for key, value in values.items() if key != "failure_groups" or "labels" not in withhold}
    return kept | {"method": _method(values["method"], withhold)}


def of(config: Benchmark, files: list[SourceFile], models: Iterable[str], makers: Mapping[str, str]) -> Resolved:
    values = config.model_dump(mode="json", include={*IDENTITY, *SCORING, "withhold"}, exclude_none=True)
    values = without(values, set(config.withhold))
    involved = {*models, *(config.judges or ())}
    # A file may be named after a label or an item.
    sources = [
        Source(path=f"source-{number}" if config.withhold else file.path, format=file.format, sha256=file.sha256)
        for number, file in enumerate(files, 1)
    ]
    return Resolved(benchmark=values, makers={k: makers[k] for k in sorted(makers) if k in involved}, sources=sources)
