"""A publication's folder: its settings, registries and benchmarks, checked against each other."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sitegen import limits
from sitegen.config import benchmark, corrections, disclosures, models, settings, yamlfile
from sitegen.config.benchmark import Benchmark
from sitegen.config.corrections import Correction
from sitegen.config.disclosures import Disclosures
from sitegen.config.fields import is_device_name
from sitegen.config.files import read_text
from sitegen.config.models import Models, is_same
from sitegen.config.settings import Settings
from sitegen.errors import InputError, Problem, Problems, suggest

RESULTS = "results"


@dataclass(frozen=True)
class Publication:
    """`benchmarks` holds the drafts too, by id."""

    root: Path
    settings: Settings
    models: Models
    disclosures: Disclosures
    corrections: list[Correction]
    benchmarks: dict[str, Benchmark]

    def folder(self, benchmark_id: str) -> Path:
        return self.root / RESULTS / benchmark_id

    def notes(self, benchmark_id: str) -> str:
        """The Markdown that the publisher wrote about a benchmark, in its folder and among the content."""
        content = self.root / self.settings.docs_dir
        places = ((self.folder(benchmark_id), "methodology.md"), (content, f"benchmarks/{benchmark_id}.md"))
        found = [(folder / name, folder) for folder, name in places if (folder / name).exists()]
        return "\n".join(read_text(path, folder, os.path.relpath(path, self.root)) for path, folder in found)

    def problem(
        self, file: str, at: yamlfile.Location, kind: str, cause: str, fix: str, *, warning: bool = False
    ) -> Problem:
        """A problem at a key's line in a YAML file under results/."""
        results = self.root / RESULTS
        # The file has been read once, within its own limit.
        shown = f"{RESULTS}/{file}"
        text = read_text(results / file, results, shown, limits.CORRECTIONS_BYTES)
        document = yamlfile.Document(text, shown)
        return document.problem(kind, at, cause, fix, warning=warning)


def _run_with_ids(run: benchmark.Run, registry: Models) -> benchmark.Run:
    named = {"simulator": run.simulator and registry.resolve(run.simulator)}
    return run.model_copy(update=named | {"judges": run.judges and [registry.resolve(judge) for judge in run.judges]})


def with_ids(config: Benchmark, registry: Models) -> Benchmark:
    """Name every model by its id, whichever alias the publisher used."""
    update: dict[str, object] = {
        "run": _run_with_ids(config.run, registry),
        "runs": {registry.resolve(model): _run_with_ids(run, registry) for model, run in config.runs.items()},
        "replies": [reply.model_copy(update={"model": registry.resolve(reply.model)}) for reply in config.replies],
        "notified": [entry.model_copy(update={"model": registry.resolve(entry.model)}) for entry in config.notified],
    }
    for role in ("judges", "simulators"):
        names = getattr(config, role)
        if names:
            update[role] = [registry.resolve(name) for name in names]
    return config.model_copy(update=update)


def with_own_runs_marked(config: Benchmark, ids: Iterable[str], registry: Models) -> Benchmark:
    """A model that its own developer ran is self-reported, unless the entry that says who ran it says otherwise."""
    runs = dict(config.runs)
    for id in ids:
        own = runs.get(id, benchmark.Run())
        says_who = own if own.run_by else config.run
        is_undecided = own.self_reported is None and says_who.self_reported is None
        if is_undecided and is_same(registry.get(id).developer, says_who.run_by):
            runs[id] = own.model_copy(update={"self_reported": True})
    return config.model_copy(update={"runs": runs})


def load(root: Path, problems: Problems) -> Publication:
    """Whatever cannot be read is recorded in `problems` and left out, so that the rest is still checked."""
    results = root / RESULTS
    site, registry, parties, fixes = Settings(site_name="-"), Models({}), Disclosures(), list[Correction]()
    with problems.collecting():
        site = settings.load(root)
    with problems.collecting():
        registry = models.load(results)
    with problems.collecting():
        parties = disclosures.load(results)
    with problems.collecting():
        fixes = corrections.load(results)
    folders = sorted(path for path in results.glob("[!.]*") if path.is_dir())
    benchmarks = {}
    for folder in folders:
        with problems.collecting():
            benchmarks[folder.name] = with_ids(_benchmark(folder, folders), registry)
    publication = Publication(root, site, registry, parties, fixes, benchmarks)
    problems.add(*_unknown_benchmarks(publication, [folder.name for folder in folders]))
    return publication


def _benchmark(folder: Path, folders: list[Path]) -> Benchmark:
    shown = f"{RESULTS}/{folder.name}"
    if folder.is_symlink():
        raise InputError(Problem("outside the folder", "This folder is a link.", "Copy the folder itself.", shown))
    twins = sum(other.name.casefold() == folder.name.casefold() for other in folders)
    if twins > 1 or not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,78}[A-Za-z0-9])?", folder.name):
        fix = "Rename it with letters, digits and hyphens, so that it differs from the others by more than case."
        raise InputError(Problem("bad id", "A folder's name is its benchmark's id and address.", fix, shown))
    if is_device_name(folder.name):
        cause = "Windows cannot have a folder of this name, so nobody could check out or unzip the site there."
        raise InputError(Problem("bad id", cause, f"Rename it, such as to {folder.name}-benchmark.", shown))
    return benchmark.load(folder, shown)


def _unknown_benchmarks(publication: Publication, ids: list[str]) -> Iterator[Problem]:
    """A misspelt id would hide a conflict without a sound."""
    for key, party in publication.disclosures.parties.items():
        named = [*party.roles, *(name for interest in party.interests or () for name in interest.benchmarks)]
        for name in named:
            if name not in (*ids, "*"):
                cause, at = f"There is no benchmark {name!r}.", ("parties", key, "roles", name)
                fix = suggest(name, ids) or "Remove it."
                yield publication.problem(disclosures.FILE, at, "unknown benchmark", cause, fix)
