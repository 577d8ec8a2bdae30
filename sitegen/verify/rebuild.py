"""Rebuilds the edition that a copy's pages were made from, and checks that its files all describe the same one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import yaml

from sitegen.config import settings
from sitegen.config.benchmark import Benchmark, wave_before
from sitegen.config.disclosures import Disclosures
from sitegen.config.publication import RESULTS, Publication
from sitegen.readers.judgments import SourceFile
from sitegen.readers.paths import LICENCE
from sitegen.record import disclosures, history, manifest, shipped_config, store
from sitegen.record.disclosures import Declared, System
from sitegen.record.history import History, Standing
from sitegen.record.manifest import RELEASES
from sitegen.record.result import Result
from sitegen.report.edition import Edition, Stamp
from sitegen.scoring.schema import SHAPES
from sitegen.site import edition_file, manifests, package
from sitegen.site.edition_file import Described, Inputs
from sitegen.verify import recompute
from sitegen.verify.copy import Copy


@dataclass(frozen=True)
class _AsFrozen(History):
    """The record as a release knew it."""

    standings: Mapping[str, Standing | None] = field(default_factory=dict)

    def about(self, benchmark_id: str) -> Standing:
        return self.standings[benchmark_id] or Standing()


def _write(copy: Copy, given: Inputs, root: Path) -> None:
    """Pages read these from a publication's folder. None is run, and the mkdocs.yml is ours."""
    site = given.settings.model_dump(include={"site_name", "site_url", "site_description"}, exclude_defaults=True)
    texts = {settings.FILE: yaml.safe_dump(site | {"theme": {"name": "material"}, "plugins": ["sitegen"]})}
    texts |= {
        f"{RESULTS}/{id}/{edition_file.NOTES}": one.notes
        for id, one in given.benchmarks.items()
        if one.notes is not None
    }
    files = {name: text.encode() for name, text in texts.items()}
    for name, text in given.content.items():
        if (text is not None) != name.endswith(".md"):
            raise ValueError(f"{name} is listed as the wrong kind of content")
        if text is not None:
            files[f"content/{name}"] = text.encode()
        else:
            files[f"content/{name}"] = b"" if name in copy.withdrawn else copy.read(name)
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)


def _config(shipped: shipped_config.Resolved, given: Described) -> Benchmark:
    """All that bears on a score is taken from config.json, by which the tables were recomputed."""
    unknown = given.benchmark.keys() - edition_file.SHOWN
    if unknown:
        raise ValueError(f"it sets {min(unknown)}")
    method = dict(shipped.benchmark["method"])
    for key, description in given.axes.items():
        method["axes"] = method["axes"] | {key: method["axes"][key] | {"description": description}}
    values = shipped.benchmark | given.benchmark | {"method": method}
    return shipped_config.benchmark(shipped.model_copy(update={"benchmark": values}))


def is_data(copy: Copy, address: str) -> bool:
    """Whether a file is a benchmark's table or what its tables are computed from, which the pages are made of."""
    folder, _, name = address.rpartition("/")
    if not folder.startswith("data/") or folder.removeprefix("data/") not in copy.manifest.benchmarks:
        return False
    is_table = name.endswith(".csv") and name.removesuffix(".csv") in copy.shapes
    is_input = name in (shipped_config.FILE, disclosures.FILE) or package.JUDGMENTS.fullmatch(name)
    return bool(is_table or is_input or LICENCE.fullmatch(name))


def _result(copy: Copy, id: str, given: Described, facts: Declared) -> Result:
    shipped = recompute.configuration(copy, id)
    listed = [
        address for address in copy.manifest.files if address.startswith(f"data/{id}/") and is_data(copy, address)
    ]
    if sorted(given.downloads) != sorted(listed):
        raise ValueError(f"it lists other data of {id} than the manifest does")
    return Result(
        id,
        _config(shipped, given),
        {name: copy.table(id, name) for name in SHAPES},
        [SourceFile(source.path, source.format, source.sha256) for source in shipped.sources],
        given.downloads,
        simulators=list(facts.simulators or ()),
        disputed=given.disputed,
        second_opinions=facts.second_opinions,
        pinned=[(source.url, source.sha256) for source in shipped.sources if source.url],
    )


def releases(copy: Copy) -> list[store.Release]:
    """Those within a site. A file that was withdrawn is not read, even if it is there."""
    present = copy.digests.keys() - copy.manifest.withdrawn.keys()

    def read(place: str) -> bytes:
        address = f"{RELEASES}/{place}"
        if address not in present:
            raise FileNotFoundError(f"the site does not ship {RELEASES}/{place}")
        return copy.read(address)

    return store.opened(copy.manifest.release_names, read)


def _history(copy: Copy, given: Inputs, edition: Edition) -> History:
    if edition.frozen:
        return _AsFrozen(standings={id: one.record for id, one in given.benchmarks.items()})
    data = {a: copy.read(a) for one in given.benchmarks.values() for a in one.downloads if not a.endswith(".gz")}
    return history.derive(releases(copy), manifests.snapshot(edition, data), given.corrections, given.models)


def edition(copy: Copy, given: Inputs, root: Path) -> Edition:
    """`root` is an empty folder."""
    if list(given.benchmarks) != list(copy.manifest.benchmarks):
        raise ValueError("it lists other benchmarks than the manifest does")
    _write(copy, given, root)
    addresses = {id: f"data/{id}/{disclosures.FILE}" for id in given.benchmarks}
    disclosed = {id: manifest.parse(Declared, copy.read(at), copy.shown(at)) for id, at in addresses.items()}
    results = {id: _result(copy, id, one, disclosed[id]) for id, one in given.benchmarks.items()}
    publication = Publication(
        root,
        given.settings.model_copy(update={"docs_dir": "content"}),
        given.models,
        Disclosures(fresh_for_months=given.fresh_for_months, look_back_months=given.look_back_months),
        given.corrections,
        {id: result.config for id, result in results.items()},
    )
    frozen = copy.manifest.release
    stamp = Stamp(frozen.name, frozen.date, frozen.notes) if frozen else None
    found = Edition(publication, results, disclosed, History(), stamp)
    return replace(found, history=_history(copy, given, found))


def _of_board(copy: Copy, edition: Edition, result: Result) -> Iterator[tuple[str, str]]:
    id = result.id
    config = result.config
    publication = edition.publication
    registry = publication.models
    facts = edition.disclosed[id]
    shipped = recompute.configuration(copy, id)
    models = package.models_of(result)
    listed = copy.manifest.benchmarks[id]
    for key, value in manifests.listed(publication, result):
        if getattr(listed, key) != value:
            yield manifest.FILE, f"the {'description' if key == 'says' else key.replace('_', '-')} of {id}"
    ours = shipped_config.of(config, [], models, registry.makers)
    since = wave_before(id, publication.benchmarks) if config.method.recomputed else None
    if (ours.benchmark, ours.makers, since) != (shipped.benchmark, shipped.makers, shipped.since):
        yield f"data/{id}/{shipped_config.FILE}", "how the models were run, who makes them, or the wave before"
    for key, system in (facts.models | (facts.judges or {}) | (facts.simulators or {})).items():
        if system != System(name=registry.name(key), developer=registry.get(key).developer):
            yield f"data/{id}/{disclosures.FILE}", f"the name or the developer of {key}"
    rules = publication.disclosures
    dates = (config.date or config.published, rules.look_back_months, rules.fresh_for_months)
    has_judges = set(config.judges or ()) <= set(facts.judges or ())
    has_simulators = set(config.simulators or ()) <= set(facts.simulators or ())
    if (facts.date, facts.look_back_months, facts.fresh_for_months) != dates or not (has_judges and has_simulators):
        yield f"data/{id}/{disclosures.FILE}", "the judges, the simulators or the dates by which interests count"


def disagreements(copy: Copy, edition: Edition) -> Iterator[tuple[str, str]]:
    """Each file that says otherwise than edition.json does, and about what."""
    for result in edition.results.values():
        yield from _of_board(copy, edition, result)
    if edition.publication.settings.language != copy.manifest.language:
        yield manifest.FILE, "the language"
    if not edition.frozen and edition.history.withdrawn != copy.manifest.withdrawn:
        yield manifest.FILE, "which files were withdrawn"
