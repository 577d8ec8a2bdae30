"""The pipeline: from a publication's folder to every file of its site, less what the theme makes."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from sitegen.compose.output import Output, Page
from sitegen.compose.site import Site
from sitegen.compose.templates import TEMPLATES
from sitegen.config import publication, settings
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problems
from sitegen.findings.edition import Edition, Stamp
from sitegen.pages import evidence, making
from sitegen.pages.making import Part
from sitegen.record import conflicts
from sitegen.record import history as record
from sitegen.record.history import History
from sitegen.site import cache, links, manifests, package, scoring
from sitegen.site.cache import Bundle, Cache
from sitegen.site.files import SiteFiles
from sitegen.site.jobs import Runner, Shelf
from sitegen.site.scoring import Progress, Scored

# What a build reads, beside mkdocs.yml and the content folder.
FOLDERS = (RESULTS, "releases", "templates")


@dataclass(frozen=True)
class Choices:
    drafts: bool = False
    cache: bool = True
    progress: Progress = lambda _: None


def _templates_key(root: Path) -> str:
    return cache.key(*(cache.files_key(folder, folder.rglob("*")) for folder in (TEMPLATES, root / "templates")))


def _bundled(output: Output) -> Bundle:
    """A page's HTML is kept under its address, which no file can have. As JSON it would take thrice the room."""
    pages, jobs = [vars(page) | {"html": ""} for page in output.pages], {job.address: job.key for job in output.jobs}
    files = output.files | {page.address: page.html.encode() for page in output.pages}
    return Bundle(files, {"pages": pages, "jobs": jobs})


class Assembly:
    """Loading goes on past errors, to find them all: see `problems` before trusting `edition`."""

    def __init__(self, root: Path, problems: Problems, choices: Choices, *, check_drafts: bool = False) -> None:
        self.root, self.problems, self.progress = root, problems, choices.progress
        self.cache = Cache(root, enabled=choices.cache)
        settings.require_publication(root)
        self._templates_key = _templates_key(root)
        self._shelf = Shelf(self.cache, self._templates_key)
        whole, scored = publication.load(root, problems), dict[str, Scored]()
        for id, config in whole.benchmarks.items():
            if choices.drafts or check_drafts or not config.draft:
                with problems.collecting():
                    scored[id] = scoring.score(whole, id, self.cache, problems, self.progress)
        problems.add(*scoring.two_spellings(whole, [one.result for one in scored.values()]))
        self.scored = {id: one for id, one in scored.items() if choices.drafts or not one.result.config.draft}
        with problems.collecting():
            problems.add(*settings.ignored(root) if not problems.errors else ())
        results = {id: one.result for id, one in self.scored.items()}
        disclosed = {id: scoring.declared(whole, one) for id, one in results.items()}
        if not problems.errors:
            tested = {model for one in scored.values() for model in package.models_of(one.result)}
            problems.add(*conflicts.unknown_models(whole, tested))
        # The pages that a publisher's own templates made.
        self._own: set[str] = set()
        self.edition = Edition(whole, results, disclosed, History())
        self.edition = replace(self.edition, history=self._history())

    def _history(self) -> History:
        own, history = Problems(), History()
        with own.collecting():
            data = {address: file for one in self.scored.values() for address, file in one.files.items()}
            now = manifests.snapshot(self.edition, data)
            history = record.load(self.edition.publication, now, own)
        # A benchmark that could not be read would look as if it had been removed.
        self.problems.add(*(own.errors if self.problems.errors else own.found))
        return history

    @cached_property
    def _shared_key(self) -> str:
        """From the registries as they were read, since their files may have been saved since."""
        whole = self.edition.publication
        registries = (whole.settings, whole.models, whole.disclosures, *whole.corrections)
        return cache.key(self._templates_key, *(one.model_dump_json() for one in registries))

    def _steady(self) -> bool:
        """False if a template or a benchmark's file was saved during the work, which the keys would hide."""
        whole = self.edition.publication
        same = (one.key == scoring.inputs_key(whole, id) for id, one in self.scored.items())
        return self._templates_key == _templates_key(self.root) and all(same)

    @property
    def _base(self) -> str:
        return urlsplit(self.edition.publication.settings.base_url).path or "/"

    @contextmanager
    def running(self, *, eager: bool = True) -> Iterator[Runner]:
        """With `eager`, the images and PDFs that arise within the block start at once."""
        with Runner(self._shelf, self.progress) as runner:
            idle = self.maker.start
            self.maker.start = runner.start if eager else idle
            try:
                yield runner
            finally:
                self.maker.start = idle
                self.cache.prune()

    @cached_property
    def maker(self) -> Site:
        return Site(self.edition)

    @cached_property
    def _pages_key(self) -> str:
        """All that any page may show, but the publisher's notes."""
        edition = self.edition
        return cache.key(
            *(making.shell(self.maker), self._shared_key, repr(edition.frozen)),
            *(release.digest for release in edition.history.releases),
            *(edition.history.about(id).model_dump_json() for id in edition.results),
            *(config.model_dump_json() for config in edition.publication.benchmarks.values()),
            *(one.key for one in self.scored.values()),
        )

    def _part_key(self, part: Part) -> str:
        return cache.key("pages", self._pages_key, part.name, *map(self.edition.publication.notes, part.notes))

    def output(self) -> Output:
        self.progress("Writing pages")
        output, fresh = Output(), {}
        for part in making.parts(self.maker):
            if not (own := self._cached_output(key := self._part_key(part))):
                own = making.made(self.maker, part, output)
                if key == self._part_key(part):
                    fresh[key] = own
            output.extend(own)
        if fresh and self._steady():
            for key, own in fresh.items():
                self.cache.put(key, _bundled(own))
        self._own = {f"{page.address}index.html" for page in output.pages if page.template in self.maker.templates.own}
        self.problems.add(*making.undrawn(self.maker))
        return making.with_content(self.maker, output)

    def _cached_output(self, key: str) -> Output | None:
        """Only when every job's file is cached too, since a job cannot be kept."""
        if not (entry := self.cache.get(key)):
            return None
        files = dict(entry.files)
        for address, job in entry.notes["jobs"].items():
            if (made := self._shelf.get(job)) is None:
                return None
            files[address] = made
        return Output([Page.restored(page, files.pop(page["address"])) for page in entry.notes["pages"]], files)

    def evidence(self) -> list[Bundle]:
        """Each entry notes its pages' hashes and the links that leave them, so a warm build need not read them."""
        entries, fresh = [], {}
        for id, one in self.scored.items():
            if not (entry := self.cache.get(key := cache.key("evidence", id, self._pages_key))):
                self.progress(f"Writing the evidence pages of {id}")
                # A large board's rows take memory that the next step can use.
                self.maker.boards[id].forget()
                pages = evidence.files(self.maker, id, one.frame())
                self.maker.boards[id].forget()
                hashes = {address: hashlib.sha256(page).hexdigest() for address, page in pages.items()}
                leaving = links.unresolved(links.found_in(pages, self._base), pages)
                entry = fresh[key] = Bundle(pages, {"hashes": hashes, "links": leaving})
            entries.append(entry)
        if fresh and self._steady():
            for key, entry in fresh.items():
                self.cache.put(key, entry)
        return entries

    def site(self, parts: list[Mapping[str, bytes]], evidence: list[Bundle]) -> SiteFiles:
        """Adds the data, the releases and the manifest to what was rendered, and checks every link."""
        self.progress("Checking links")
        site, found = SiteFiles(), links.Links()
        for files in (*parts, *(one.files for one in self.scored.values())):
            site.add(files)
            found = links.found_in(files, self._base) | found
        for entry in evidence:
            site.add(entry.files, entry.notes["hashes"])
            found = entry.notes["links"] | found
        if self.edition.frozen:
            found = {target: page for target, page in found.items() if not target.startswith("../")}
        else:
            # Their links are not checked: a release cannot be mended when the live site moves on.
            site.add(record.files(self.edition.publication, self.edition.history))
        site.add(manifests.site_files(self.edition, site.hashes))
        # A built-in link may name a part of a page that the publisher's template leaves out.
        found = {t: page for t, page in found.items() if page in self._own or t.partition("#")[0] not in self._own}
        self.problems.add(*links.dead(found, site.files), *site.hosting_warnings())
        return site


@contextmanager
def stopping(problems: Problems, *, strict: bool = False) -> Iterator[None]:
    """Raises InputError with everything found so far, if that or the block holds an error."""
    try:
        yield
    except InputError as error:
        problems.add(*(problem for problem in error.problems if problem not in problems.found))
        raise InputError(*problems.found) from None
    problems.stop_on_errors(strict=strict)


def edition(root: Path, problems: Problems, *, drafts: bool = False) -> Edition:
    """A publication, scored and with its history. Raises InputError; warnings stay in `problems`."""
    with stopping(problems):
        assembly = Assembly(root, problems, Choices(drafts))
    assembly.cache.prune()
    return assembly.edition


def frozen_files(root: Path, stamp: Stamp, problems: Problems) -> dict[str, bytes]:
    """The whole site as a release, which needs neither mkdocs nor the theme."""
    with stopping(problems):
        assembly = Assembly(root, problems, Choices())
    assembly.edition = replace(assembly.edition, frozen=stamp)
    with stopping(problems), assembly.running() as runner:
        output = assembly.output()
        pages = {f"{page.address}index.html": assembly.maker.document(page).encode() for page in output.pages}
        site = assembly.site([pages, output.files, runner.files(output.jobs)], [])
    return {address: data for address, data in site.files.items() if isinstance(data, bytes)}
