"""What a site says of its own files: manifest.json, datapackage.json and edition.json."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from sitegen.config import corrections
from sitegen.config.publication import RESULTS, Publication
from sitegen.errors import InputError, Problem
from sitegen.record import disclosures, manifest, shipped_config, withdrawals
from sitegen.record.manifest import Frozen, Holding, Manifest
from sitegen.record.result import Result
from sitegen.record.snapshot import Snapshot, holding
from sitegen.report.edition import Edition
from sitegen.scoring import csvfile
from sitegen.scoring.schema import SHAPES
from sitegen.site import edition_file, made_with
from sitegen.site.package import JUDGMENTS, models_of
from sitegen.version import RULES, VERSION

DESCRIPTOR = "datapackage.json"
Hashes = Mapping[str, tuple[str, int]]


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
        table |= {"dialect": {"delimiter": ",", "quoteChar": '"', "doubleQuote": True, "lineTerminator": "\n"}}
        if file == f"{name}.csv" and name in SHAPES:
            about = {"description": SHAPES[name].about, **table, "schema": _schema(name, result)}
        elif JUDGMENTS.fullmatch(file):
            about = {
                "description": "The judgments, without text, as gzipped CSV",
                "format": "gz",
                "mediatype": "application/gzip",
            }
        elif file in (shipped_config.FILE, disclosures.FILE):
            about = {"format": "json", "mediatype": "application/json"}
        else:
            continue
        own = {"name": f"{result.id.lower()}.{name}", "path": address, "title": f"{result.config.title}: {name}"}
        yield own | about | {"bytes": size, "hash": f"sha256:{digest}"}


def descriptor(edition: Edition, hashes: Hashes) -> dict[str, Any]:
    settings, stamp = edition.publication.settings, edition.frozen
    return {
        "$schema": "https://datapackage.org/profiles/2.0/datapackage.json",
        "name": re.sub(r"[^a-z0-9]+", "-", settings.site_name.lower()).strip("-") or "results",
        "title": settings.site_name,
        **({"version": stamp.name} if stamp else {}),
        "description": "A text cell that starts with = + - @ or an apostrophe has an apostrophe put before it.",
        "resources": [resource for result in edition.results.values() for resource in _resources(result, hashes)],
    }


def listed(publication: Publication, result: Result) -> Holding:
    notes = edition_file.notes(publication, result.id)
    return holding(edition_file.shown(result), models_of(result), publication.models, publication.settings, notes)


def _disclosures(edition: Edition, result: Result) -> dict[str, bytes]:
    facts = edition.disclosed[result.id]
    files = {"conflicts.csv": csvfile.write(result.tables["conflicts"]), disclosures.FILE: manifest.dump(facts)}
    return {f"data/{result.id}/{name}": data for name, data in files.items()}


def snapshot(edition: Edition, data: Mapping[str, bytes]) -> Snapshot:
    """Today's site, for the record to compare with the releases. `data` holds each benchmark's own files."""
    public = {id: result for id, result in edition.results.items() if not result.config.draft}
    files = {a: data[a] for a in data if a.split("/")[1] in public and a.endswith((".csv", ".json"))}
    for result in public.values():
        files |= _disclosures(edition, result)
    boards = {id: listed(edition.publication, result) for id, result in public.items()}
    return Snapshot(RULES, boards, {address: manifest.digest(files[address]) for address in files}, files.__getitem__)


def _manifest(edition: Edition, hashes: Hashes) -> Manifest:
    stamp, number = edition.frozen, len(edition.history.releases) + 1
    return Manifest(
        format=manifest.FORMAT,
        sitegen=VERSION,
        rules=RULES,
        made_with=made_with.versions(),
        language=edition.publication.settings.language,
        release=Frozen(name=stamp.name, date=stamp.date, number=number, notes=stamp.notes) if stamp else None,
        benchmarks={id: listed(edition.publication, result) for id, result in edition.results.items()},
        files={a: hashes[a][0] for a in sorted(hashes) if "/." not in f"/{a}" and a != manifest.FILE},
        withdrawn={} if stamp else edition.history.withdrawn,
    )


def _leaks(edition: Edition, hashes: Hashes) -> Iterator[Problem]:
    """Taking a file out of a release achieves nothing while the site publishes the same bytes again."""
    for address, (digest, _) in hashes.items():
        if withdrawals.repeats(edition.history.leaked, address, digest) and not address.startswith(
            f"{manifest.RELEASES}/"
        ):
            cause = f"The site would publish {address} again, which a correction withdrew."
            fix = "Remove what leaked from its source, or withhold it. If the file is harmless, do not withdraw it."
            yield Problem("withdrawn file", cause, fix, f"{RESULTS}/{corrections.FILE}")


def site_files(edition: Edition, hashes: Hashes) -> dict[str, bytes]:
    """What depends on the registries or on every other file. `hashes` gives each other file's sha256 and size."""
    leaks = list(_leaks(edition, hashes))
    if leaks:
        raise InputError(*leaks)
    files: dict[str, bytes] = {}

    def everything() -> Hashes:
        return {**hashes, **{address: (manifest.digest(data), len(data)) for address, data in files.items()}}

    for result in edition.results.values():
        files |= _disclosures(edition, result)
    files[manifest.INPUTS] = manifest.dump(edition_file.of(edition))
    files[DESCRIPTOR] = manifest.dump(descriptor(edition, everything()))
    files[manifest.FILE] = manifest.dump(_manifest(edition, everything()))
    return files
