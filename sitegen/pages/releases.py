"""releases/ and feed.xml: what changed in each release, and what has happened to it since."""

import json
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.pages.corrections import heading, title_today
from sitegen.record.amendments import Amendment
from sitegen.record.events import Event
from sitegen.record.manifest import RELEASES
from sitegen.record.snapshot import Snapshot
from sitegen.record.store import Release
from sitegen.report.findings import events as stories
from sitegen.report.names import as_synthetic
from sitegen.report.text import Text
from sitegen.report.words import _


class _Notes(MarkdownIt):
    """Notes are frozen, so a link within the site, which could die, is left as text."""

    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://", "mailto:"))


NOTES = _Notes("commonmark", {"html": False, "breaks": True}).disable(["image", "heading", "lheading"])


@dataclass(frozen=True)
class Chapter:
    """What happened to one benchmark. `names` gives each model's name, by its id."""

    title: str
    synthetic: bool
    events: list[Event]
    names: dict[str, str]

    @property
    def story(self) -> Text:
        return stories.told(self.events, self.names)


@dataclass(frozen=True)
class Mention:
    """A correction or a withdrawal."""

    amendment: Amendment
    title: str
    synthetic: bool


@dataclass(frozen=True)
class Account:
    holds: list[Chapter]
    story: list[Chapter]
    # The corrections that this release was the first to carry.
    corrects: list[Mention]
    # How its disclosures differ from today's.
    outdated: list[Chapter]
    notes: Markup


class FeedEntry(NamedTuple):
    date: str
    title: str
    address: str
    summary: str


@dataclass
class ReleasesPage(Context):
    template = "record/releases.html"
    releases: list[tuple[Release, str | None, list[Mention]]]
    """Newest first, each with its home page and the later entries that bear on it."""
    accounts: dict[str, Account]
    """By the release's name."""


@dataclass
class Feed(Context):
    template = "record/feed.xml"
    entries: list[FeedEntry]
    urn: Callable[[str], str]
    """The permanent id of an entry's address."""
    updated: str


def _chapters(site: Site, holders: list[Snapshot], ids: Iterable[str], events: list[Event]) -> list[Chapter]:
    """A benchmark is named as the first of `holders` that has it does."""
    registry = site.edition.history.registry
    found = []
    for id in dict.fromkeys(ids):
        own = [holder for holder in holders if id in holder.boards]
        names = {registry.resolve(k): v for holder in reversed(own) for k, v in holder.boards[id].models.items()}
        told = [event for event in events if event.benchmark == id]
        found.append(Chapter(title_today(site, own[0], id), own[0].boards[id].synthetic, told, names))
    return found


def _explains(amendment: Amendment) -> bool:
    return bool(amendment.models or amendment.correction.requirements)


def _account(site: Site, release: Release, mentions: list[Mention]) -> Account:
    history = site.edition.history
    holders: list[Snapshot] = [release, *reversed(history.releases)]
    story, outdated = (
        _chapters(site, holders, (event.benchmark for event in events), events)
        for events in (history.story(release), history.outdating(release))
    )
    corrects = [each for each in mentions if each.amendment.successor is release and _explains(each.amendment)]
    notes = Markup(NOTES.render(release.frozen.notes))
    return Account(_chapters(site, holders, release.boards, []), story, corrects, outdated, notes)


def _bears_on(amendment: Amendment, release: Release) -> bool:
    """A figure corrected in a later release may have been wrong in this one too. A shared file goes from all."""
    later = amendment.release.frozen.number >= release.frozen.number
    if amendment.release is release or (later and any(map(amendment.corrects, release.boards))):
        return True
    places = {amendment.release.manifest.place(address) for address in amendment.files}
    return any(release.manifest.place(address) in places for address in release.withdrawn)


def _is_of_version_1(release: Release) -> bool:
    return release.manifest.sitegen.startswith("1.")


def _first_name(site: Site) -> str:
    """The site's name when its feed's ids were settled, so that neither a new name nor a move changes them."""
    releases = site.edition.history.releases
    for release in (*filter(_is_of_version_1, reversed(releases)), *releases):
        data = release.read("datapackage.json")
        if data:
            return str(json.loads(data)["title"])
    return site.settings.site_name


def _feed(site: Site, accounts: dict[str, Account], mentions: list[Mention]) -> Feed:
    """An entry's id follows from its release's hash, which no other site has. sitegen 1 took it from the name."""
    name = _first_name(site)
    seeds: dict[str, str] = {}
    entries: list[FeedEntry] = []

    def enter(release: Release, entry: FeedEntry) -> None:
        seeds[entry.address] = name if _is_of_version_1(release) else release.first_digest
        entries.append(entry)

    for release in site.edition.history.releases:
        summary = site.render("record/summary.html", release=release, account=accounts[release.name]).striptags()
        title = str(_("Release {name}", name=release.name))
        enter(release, FeedEntry(release.date, title, f"{RELEASES}/#{release.name}", summary))
        for each in (each for each in reversed(mentions) if each.amendment.release is release):
            fix = each.amendment.correction
            subject = as_synthetic(each.title) if each.synthetic else each.title
            if each.amendment.is_withdrawal:
                title = str(_("Withdrawal from release {name}: {title}", name=fix.release, title=subject))
            else:
                title = str(_("Correction to release {name}: {title}", name=fix.release, title=subject))
            enter(release, FeedEntry(fix.date, title, f"corrections/#{each.amendment.anchor}", fix.reason))
    entries = sorted(entries, key=lambda entry: entry.date)[::-1]

    def urn(address: str) -> str:
        return uuid.uuid5(uuid.NAMESPACE_URL, f"{seeds.get(address, name)}/{address}").urn

    return Feed(entries, urn, entries[0].date if entries else "1970-01-01")


def add(site: Site) -> None:
    if site.edition.frozen:
        return
    history = site.edition.history
    mentions = [Mention(amendment, *heading(site, amendment)) for amendment in reversed(history.amendments)]
    accounts = {release.name: _account(site, release, mentions) for release in history.releases}
    releases = [
        (release, release.served(""), [each for each in mentions if _bears_on(each.amendment, release)])
        for release in reversed(history.releases)
    ]
    about = _("Frozen copies of this site, for citing, with what changed in each and its current status.")
    site.page(f"{RELEASES}/", _("Releases"), ReleasesPage(releases, accounts), description=about)
    site.file("feed.xml", site.render(Feed.template, **vars(_feed(site, accounts, mentions))))
