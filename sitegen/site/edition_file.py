"""edition.json: what a site's pages are made from besides data/, so that a verifier can make them again.

It holds only what some page shows: no draft, no source's path, no rater's name and nothing that is withheld.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import Field

from sitegen.config import settings, yamlfile
from sitegen.config.benchmark import Benchmark
from sitegen.config.corrections import Correction
from sitegen.config.files import read_text
from sitegen.config.models import Model, Models
from sitegen.config.publication import RESULTS, Publication
from sitegen.config.settings import Settings
from sitegen.output import markdown as articles
from sitegen.output.site import Site
from sitegen.record import changes
from sitegen.record.history import Standing
from sitegen.record.manifest import FORMAT, Address, Segment, Stored
from sitegen.record.result import Result
from sitegen.report.edition import Edition
from sitegen.site.package import models_of

NOTES = "methodology.md"
# The keys of benchmark.yml that config.json lacks, or gives only in part.
SHOWN = {
    *("summary", "suite", "draft", "evidence", "names", "run", "runs", "replies", "declined", "accept"),
    *("limitations", "authors", "doi", "url", "licence", "peer_reviewed"),
    *("topic", "units", "raters", "notified", "codebook", "hide_ids"),
}


class Described(Stored):
    """One benchmark. `axes` gives each one's description, where config.json withholds the method's options."""

    benchmark: dict[str, Any]
    axes: dict[str, str]
    notes: str | None
    downloads: list[Address]
    disputed: dict[str, str]
    record: Standing | None
    """In a release, which cannot derive it from the site around it."""


class Inputs(Stored):
    format: int = FORMAT
    settings: Settings
    models: Models
    fresh_for_months: int = Field(ge=1, le=120)
    look_back_months: int = Field(ge=0, le=1200)
    corrections: list[Correction]
    benchmarks: dict[Segment, Described]
    content: dict[Address, str | None]
    """The content folder: each page's Markdown, and None for a file that is served as it stands."""
    templates: list[str]
    """The names of the publisher's own."""
    mkdocs: list[str]
    """The keys of mkdocs.yml by which the publisher changes what the theme makes."""


def _visible(markdown: str) -> str:
    """Without the link definitions that nothing uses, which is how people write a comment in Markdown."""
    found: dict[str, Any] = {}
    html, lines = articles.PARSER.render(markdown, found), markdown.split("\n")
    for definition in (*found.get("references", {}).values(), *found.get("duplicate_refs", ())):
        start, end = definition["map"]
        fewer = lines[:start] + [""] * (end - start) + lines[end:]
        if articles.PARSER.render("\n".join(fewer)) == html:
            lines = fewer
    return "\n".join(lines)


def _read(folder: Path, name: str, shown: str) -> str | None:
    path = folder / name
    if not path.exists():
        return None
    text = read_text(path, folder, f"{shown}/{name}").replace("\r\n", "\n").replace("\r", "\n")
    return _visible(text) if "]:" in text else text


def _own_notes(publication: Publication, id: str) -> str | None:
    return _read(publication.folder(id), NOTES, f"{RESULTS}/{id}")


def notes(publication: Publication, id: str) -> str:
    """What the pages show of the publisher's Markdown about a benchmark."""
    folder = publication.settings.docs_dir
    woven = _read(publication.root / folder, f"{articles.NOTES}{id}.md", folder)
    return "\n".join(text for text in (_own_notes(publication, id), woven) if text is not None)


def shown(result: Result) -> Benchmark:
    """A run or a reply of a model that is not on the board is shown nowhere, and may be of one under embargo."""
    config, models = result.config, set(models_of(result))
    runs = {model: run for model, run in config.runs.items() if model in models}
    return config.model_copy(update={"runs": runs, "replies": [one for one in config.replies if one.model in models]})


def _described(edition: Edition, result: Result) -> Described:
    config = shown(result)
    values = config.model_dump(mode="json", include=SHOWN, exclude_defaults=True)
    if "labels" in config.withhold:
        values.pop("codebook", None)
    if "labels" in config.withhold and config.names:
        columns = (column for table in result.tables.values() for _, column in table.items())
        public = {*config.slices, *(cell for column in columns for cell in column.unique())}
        values["names"] = {key: name for key, name in config.names.items() if key in public}
    hidden = bool({"labels", "weights"} & set(config.withhold))
    standing = edition.history.about(result.id).model_copy(update={"citable": None, "releases": []})
    return Described(
        benchmark=values,
        axes={key: axis.description for key, axis in config.method.axes.items() if hidden and axis.description},
        notes=_own_notes(edition.publication, result.id),
        downloads=result.downloads,
        disputed=result.disputed,
        record=standing if edition.frozen else None,
    )


def _mentioned(edition: Edition) -> Iterator[str]:
    """Every spelling of a model that the site holds, other than those on a board."""
    for id, result in edition.results.items():
        facts, config = edition.disclosed[id], shown(result)
        yield from (*(facts.judges or ()), *(facts.simulators or ()))
        for run in (config.run, *config.runs.values()):
            yield from filter(None, [run.simulator, *(run.judges or ())])
    if not edition.frozen:
        for release in edition.history.releases:
            yield from (model for board in release.boards.values() for model in board.models)
        for fix in edition.publication.corrections:
            yield from (*fix.models, *(changes.recorded(fix.changes, str)["model"] if fix.changes else ()))


def _registry(edition: Edition) -> Models:
    """A model that is on no board has no page, so most of its entry is not public."""
    registry, spellings = edition.publication.models, {name.casefold() for name in _mentioned(edition)}
    tested = {registry.resolve(model) for result in edition.results.values() for model in models_of(result)}
    mentioned, entries = set(map(registry.resolve, spellings)), dict[str, Model]()
    for key, model in registry.root.items():
        values = model.model_dump(exclude_defaults=True)
        if key in tested:
            entries[key] = Model(**{k: v for k, v in values.items() if k in Model.model_fields or isinstance(v, str)})
        elif key in mentioned:
            aliases = [alias for alias in model.aliases if alias.casefold() in spellings]
            entries[key] = Model(name=model.name, developer=model.developer, retired=model.retired, aliases=aliases)
    return Models(entries)


def _mkdocs(root: Path) -> list[str]:
    values: dict[str, Any] = yamlfile.open_document(root / settings.FILE, root, settings.FILE).values or {}
    plugins = [next(iter(one), "") if isinstance(one, dict) else one for one in values["plugins"]]
    theme = values["theme"] if isinstance(values.get("theme"), dict) else {}
    changing = {
        "plugins": set(plugins) - {"sitegen", "search"},
        "theme": theme.keys() - {"name", "font", *settings.OF_THEME},
        **{key: values.get(key) for key in ("hooks", "extra_javascript", "extra", "extra_templates", "INHERIT")},
    }
    return [key for key, value in changing.items() if value]


def of(edition: Edition) -> Inputs:
    publication, site = edition.publication, Site(edition)
    woven = {f"{articles.NOTES}{id}.md" for id in edition.results}
    folder, texts = site.content.folder, dict[str, str | None]()
    for name in site.content.paths:
        if not name.endswith(".md"):
            texts[name] = None
        elif name in woven or not name.startswith(articles.NOTES):
            texts[name] = _read(folder, name, publication.settings.docs_dir)
    return Inputs(
        settings=publication.settings.model_copy(update={"docs_dir": "content"}),
        models=_registry(edition),
        fresh_for_months=publication.disclosures.fresh_for_months,
        look_back_months=publication.disclosures.look_back_months,
        corrections=[] if edition.frozen else publication.corrections,
        benchmarks={id: _described(edition, result) for id, result in edition.results.items()},
        content=texts,
        templates=site.templates.own,
        mkdocs=[] if edition.frozen else _mkdocs(publication.root),
    )
