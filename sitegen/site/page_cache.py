"""Runs the page modules, or takes what they made from the cache."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property, partial

import pandas as pd

from sitegen.output.page import Output, Page
from sitegen.output.site import Site
from sitegen.pages import making
from sitegen.pages.making import Part
from sitegen.site import cache, evidence_texts, links, scoring
from sitegen.site.cache import Bundle
from sitegen.site.drawing import Drawer
from sitegen.site.scoring import Scored


def _to_bundle(output: Output) -> Bundle:
    """A page's HTML is kept under its address, which no file can have. As JSON it would take thrice the room."""
    files = output.files | {page.address: page.html.encode() for page in output.pages}
    pages = [vars(page) | {"html": ""} for page in output.pages]
    return Bundle(files, {"pages": pages, "jobs": {job.address: job.key for job in output.jobs}})


def make_evidence(site: Site, id: str, frame: pd.DataFrame) -> dict[str, bytes]:
    """A board's evidence pages, and the texts that they quote."""
    # A build that takes these pages from the cache need not wait for scipy to be imported.
    from sitegen.pages import evidence

    pages = evidence.files(site, id, frame)
    return pages | evidence_texts.files(id, site.edition.results[id].config, frame) if pages else {}


class PageCache:
    def __init__(self, site: Site, scored: Mapping[str, Scored], drawer: Drawer) -> None:
        self.site = site
        self.scored = scored
        self.drawer = drawer
        self.store = drawer.cache
        self.publication = site.edition.publication
        self.templates_key = drawer.templates_key

    @cached_property
    def _key(self) -> str:
        """All that any page may show, but the publisher's notes. The registries count as they were read."""
        edition = self.site.edition
        whole = self.publication
        settings = (whole.settings, whole.models, whole.disclosures, *whole.corrections, *whole.benchmarks.values())
        return cache.key(
            self.templates_key,
            making.shell(self.site),
            repr(edition.frozen),
            *(each.model_dump_json() for each in settings),
            *(release.digest for release in edition.history.releases),
            *(edition.history.about(id).model_dump_json() for id in edition.results),
            *(one.key for one in self.scored.values()),
        )

    def _keep(self, entries: Mapping[str, Callable[[], Bundle]]) -> None:
        """Not if a template or a result file was saved during the work, which the keys would hide."""
        if not (entries and self.store.enabled) or self.templates_key != cache.own_templates_key(self.publication.root):
            return
        if all(one.key == scoring.inputs_key(self.publication, id) for id, one in self.scored.items()):
            for key, entry in entries.items():
                self.store.put(key, entry())

    def _part_key(self, part: Part) -> str:
        return cache.key("pages", self._key, part.name, *map(self.publication.notes, part.notes))

    def _cached_part(self, key: str) -> Output | None:
        """Only when each of its pictures is cached too, since a job cannot be kept."""
        entry = self.store.get(key)
        if entry is None:
            return None
        files = dict(entry.files)
        for address, job_key in entry.notes["jobs"].items():
            drawn = self.drawer.cached(job_key)
            if drawn is None:
                return None
            files[address] = drawn
        pages = [Page.restored(page, files.pop(page["address"])) for page in entry.notes["pages"]]
        return Output(pages, files)

    def pages(self) -> Output:
        """Everything but the evidence pages."""
        output = Output()
        fresh: dict[str, Callable[[], Bundle]] = {}
        for part in making.parts(self.site):
            key = self._part_key(part)
            own = self._cached_part(key)
            if own is None:
                own = making.made(self.site, part, output)
                if key == self._part_key(part):
                    fresh[key] = partial(_to_bundle, own)
            output.extend(own)
        self._keep(fresh)
        return making.with_content(self.site, output)

    def evidence(self, id: str) -> Bundle:
        """Its notes hold the pages' hashes and the links that leave them, so that a warm build need not read them."""
        key = cache.key("evidence", id, self._key)
        cached = self.store.get(key)
        if cached is not None:
            return cached
        self.drawer.progress(f"Writing the evidence pages of {id}")
        board = self.site.boards[id]
        # A large board's rows take memory that the next step can use.
        board.forget()
        files = make_evidence(self.site, id, self.scored[id].frame()) if board.has_evidence else {}
        board.forget()
        # The pages of items are most of a site's bytes, and one template makes them all, so the first stands for all.
        items = [address for address in files if "/evidence/items/" in address]
        checked = {address: files[address] for address in files.keys() - items[1:]}
        leaving = links.unresolved(links.found_in(checked, self.publication.settings.base_path), files)
        hashes = {address: hashlib.sha256(data).hexdigest() for address, data in files.items()}
        entry = Bundle(files, {"hashes": hashes, "links": leaving})
        self._keep({key: lambda: entry})
        return entry
