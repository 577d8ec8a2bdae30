"""config.json: the configuration that was run, cut down to what scoring needs and the publisher does not withhold."""

from collections.abc import Iterable, Mapping
from typing import Any

from sitegen.config.benchmark import Benchmark, Run
from sitegen.config.methods import METHODS
from sitegen.config.options import MethodOptions
from sitegen.readers import pins
from sitegen.readers.judgments import SourceFile, prompt_digest
from sitegen.record.manifest import FORMAT, Digest, Stored
from sitegen.version import RULES, VERSION

FILE = "config.json"
# A whitelist, so that a key added to benchmark.yml is private until somebody decides otherwise.
IDENTITY = ("format_version", "title", "version", "date", "published", "series", "synthetic")
SCORING = ("method", "min_coverage", "agreement_threshold", "slices", "perspectives", "failure_groups", "judges")
OPTIONAL = ("design", "realism", "simulators", "accept", "data_by", "requirements")


class ShippedSource(Stored):
    path: str
    format: str
    sha256: Digest
    # Where anybody can get a pinned file.
    url: str | None = None


class Resolved(Stored):
    format: int = FORMAT
    sitegen: str = VERSION
    rules: int = RULES
    benchmark: dict[str, Any]
    makers: dict[str, str]
    sources: list[ShippedSource]
    # The id of the wave that `changes` compares this one with.
    since: str | None = None


def _options(values: Mapping[str, Any]) -> MethodOptions:
    """An option that was withheld is empty, which the option itself may not allow."""
    return METHODS[values["name"]].restored({key: value for key, value in values.items() if value != {}})


def benchmark(shipped: Resolved) -> Benchmark:
    """The settings as they were run. Whatever is withheld is empty."""
    method = _options(shipped.benchmark["method"])
    return Benchmark.model_validate(shipped.benchmark | {"method": method, "sources": ["shipped"]})


def _setup(run: Run) -> dict[str, Any]:
    """What tells one way of running a model from another, with a digest in place of the prompt."""
    values = run.model_dump(include={"simulator", "judges", "task_version"}, exclude_none=True)
    for name, text in (("system_prompt", run.system_prompt), ("settings", run.settings)):
        if text:
            values[name] = prompt_digest(text)
    return values


def without(values: dict[str, Any], withhold: set[str]) -> dict[str, Any]:
    """A benchmark's settings, less those that would give away what is withheld."""
    # An accepted warning is quoted whole, and may name a label or an item.
    hidden = {*(["failure_groups"] if "labels" in withhold else []), *(["accept"] if withhold else [])}
    kept = {key: value for key, value in values.items() if key not in hidden}
    return kept | {"method": _options(values["method"]).public(withhold)}


def of(
    config: Benchmark,
    files: list[SourceFile],
    models: Iterable[str],
    makers: Mapping[str, str],
    since: str | None = None,
) -> Resolved:
    values = config.model_dump(mode="json", include={*IDENTITY, *SCORING, "withhold"}, exclude_none=True)
    models = set(models)
    setups = {model: _setup(run) for model, run in config.runs.items() if model in models}
    runs = {model: setup for model, setup in setups.items() if setup}
    design = config.model_dump(mode="json", include=set(OPTIONAL)) | {"run": _setup(config.run), "runs": runs}
    design["requirements"] = {
        name: requirement.model_dump(mode="json", exclude_defaults=True)
        for name, requirement in config.requirements.items()
    }
    values |= {key: value for key, value in design.items() if value}
    values = without(values, set(config.withhold))
    involved = {*models, *(config.judges or ())}
    urls = {} if config.withhold else pins.addresses(config)
    # A file may be named after a label or an item.
    sources = [
        ShippedSource(
            path=f"source-{number}" if config.withhold else file.path,
            format=file.format,
            sha256=file.sha256,
            url=urls.get(file.sha256),
        )
        for number, file in enumerate(files, 1)
    ]
    return Resolved(
        benchmark=values, makers={k: makers[k] for k in sorted(makers) if k in involved}, sources=sources, since=since
    )
