"""What is disclosed about one benchmark, in the form that a site ships: no draft, and no rater's name."""

import calendar
import datetime
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import Field

from sitegen.config.benchmark import Benchmark
from sitegen.config.disclosures import Interest, Party, Role
from sitegen.config.fields import Date, first_day
from sitegen.config.publication import Publication
from sitegen.errors import Problem
from sitegen.readers.privacy import pseudonym
from sitegen.record.manifest import FORMAT, Stored

FILE = "disclosures.json"
ROLES: tuple[Role, ...] = ("sponsor", "author", "publisher", "rater")
PSEUDONYM = re.compile(r"rater-[0-9a-f]{1,8}")
UNNAMED_RATER = "rater-unnamed"
State = Literal["declared", "none", "not declared", "out of date"]


class System(Stored):
    name: str
    developer: str | None = None


class Declarant(Stored):
    name: str
    also: list[str] = Field(default=[])
    """The party's key in disclosures.yml, where it has another name, since a developer may be spelt either way."""
    roles: list[Role]
    declared: Date | None = None
    interests: list[Interest] | None = None


class Declared(Stored):
    """None is "not declared"; an empty list declares that there were none."""

    format: int = FORMAT
    date: Date | None
    look_back_months: int = Field(ge=0, le=1200)
    fresh_for_months: int = Field(ge=1, le=120)
    sponsors: list[str] | None
    judges: dict[str, System] | None
    simulators: dict[str, System] | None
    models: dict[str, System]
    parties: list[Declarant]
    # The judges that gave second opinions and scored nothing.
    second_opinions: list[str] = Field(default_factory=list)


def last_day(date: str) -> datetime.date:
    start = first_day(date)
    if len(date) == len("2026"):
        return start.replace(month=12, day=31)
    return start.replace(day=calendar.monthrange(start.year, start.month)[1]) if len(date) == len("2026-03") else start


def over_months(earlier: datetime.date, later: datetime.date, months: int) -> bool:
    return (12 * (later.year - earlier.year) + later.month - earlier.month, later.day) > (months, earlier.day)


def state(party: Declarant, on: str | None, fresh_for_months: int) -> State:
    """A date that names no day is read so that a declaration is never called fresher than it may be."""
    if party.interests is None or not party.declared:
        return "not declared"
    if on and over_months(first_day(party.declared), first_day(on), fresh_for_months):
        return "out of date"
    return "declared" if party.interests else "none"


def _roles(key: str, party: Party, benchmark_id: str, publication: Publication) -> list[Role]:
    config = publication.benchmarks[benchmark_id]
    spellings = {key.casefold(), (party.name or key).casefold()}
    roles = {*party.roles.get(benchmark_id, ()), *party.roles.get("*", ())}
    roles |= {role for name, role in _listed(config, publication) if name.casefold() in spellings}
    return [role for role in ROLES if role in roles]


def _listed(config: Benchmark, publication: Publication) -> list[tuple[str, Role]]:
    """The roles that benchmark.yml and mkdocs.yml give."""
    publisher = publication.settings.publisher
    names = (config.sponsors or [], config.authors, [publisher] if publisher else [])
    return [(name, role) for role, own in zip(ROLES, names, strict=False) for name in own]


def _is_private(key: str, party: Party, publication: Publication) -> bool:
    """A party that only rates counts as a person unless it says otherwise: a forgotten key must not name anybody."""
    if "kind" in party.model_fields_set and party.kind == "organisation":
        return False
    public = (name for name, config in publication.benchmarks.items() if not config.draft)
    return {role for name in public for role in _roles(key, party, name, publication)} <= {"rater"}


def _interests(party: Party, benchmark_id: str, models: list[str], publication: Publication) -> list[Interest] | None:
    """Those that bear on this benchmark, naming no other benchmark or model, since either may be a draft."""
    if party.interests is None:
        return None
    found = []
    for interest in party.interests:
        own = [model for model in map(publication.models.resolve, interest.models) if model in models]
        if (own or not interest.models) and {benchmark_id, "*"} & set(interest.benchmarks or ["*"]):
            found.append(interest.model_copy(update={"models": own, "benchmarks": []}))
    return found


def _private_name(key: str, config: Benchmark) -> str:
    """With no key, a pseudonym that followed from the name could be confirmed by guessing it."""
    if PSEUDONYM.fullmatch(key):
        return key
    return pseudonym(key, config.rater_key) if config.rater_key else UNNAMED_RATER


def parties(publication: Publication, benchmark_id: str, models: list[str]) -> list[Declarant]:
    config = publication.benchmarks[benchmark_id]
    found = []
    seen: set[str] = set()
    for key, party in publication.disclosures.parties.items():
        name = party.name or key
        seen |= {key.casefold(), name.casefold()}
        roles = _roles(key, party, benchmark_id, publication)
        if not roles:
            continue
        also = [key] if key != name else []
        interests = _interests(party, benchmark_id, models, publication)
        if roles == ["rater"] and _is_private(key, party, publication):
            name = _private_name(key, config)
            also = []
            interests = interests and [interest.model_copy(update={"note": ""}) for interest in interests]
        found.append(Declarant(name=name, also=also, roles=roles, declared=party.declared, interests=interests))
    listed = _listed(config, publication)
    for name, _ in listed:
        if name.casefold() not in seen:
            seen.add(name.casefold())
            roles = list(dict.fromkeys(role for other, role in listed if other.casefold() == name.casefold()))
            found.append(Declarant(name=name, roles=roles))
    # The order of the file could tell who is behind a pseudonym.
    found.sort(key=lambda party: (ROLES.index(party.roles[0]), party.name.casefold(), party.model_dump_json()))
    numbered = (f"{UNNAMED_RATER}-{number}" for number in itertools.count(1))
    return [
        party.model_copy(update={"name": next(numbered)}) if party.name == UNNAMED_RATER else party for party in found
    ]


def names_in_git(publication: Publication, benchmark_id: str, file: str) -> Iterator[Problem]:
    """A benchmark that keeps its raters' names out of git would be undone by the file of disclosures."""
    config = publication.benchmarks[benchmark_id]
    if not (config.private_files and config.rater_key):
        return
    renamed = [
        f"{key!r} with {_private_name(key, config)}"
        for key, party in publication.disclosures.parties.items()
        if _roles(key, party, benchmark_id, publication) == ["rater"] and _is_private(key, party, publication)
        if party.name or not PSEUDONYM.fullmatch(key)
    ]
    if renamed:
        cause = "disclosures.yml names a rater, and git would commit that name."
        yield Problem(
            "name in git", cause, f"There, replace {', '.join(renamed)}, and give no 'name'.", file, stop=True
        )


def sponsors(publication: Publication, benchmark_id: str) -> list[str] | None:
    names = [party.name for party in parties(publication, benchmark_id, []) if "sponsor" in party.roles]
    return names if names or publication.benchmarks[benchmark_id].sponsors is not None else None


def of(
    publication: Publication,
    benchmark_id: str,
    models: list[str],
    simulators: list[str],
    second_opinions: Iterable[str] = (),
    judges: Iterable[str] = (),
) -> Declared:
    """`simulators` and `judges` are those that the judgments name. They count whether or not they are declared."""
    config = publication.benchmarks[benchmark_id]
    registry = publication.models
    runs = [config.run, *(run for model, run in config.runs.items() if model in models)]
    playing = {*(config.simulators or ()), *simulators, *(run.simulator for run in runs if run.simulator)}
    judging = {*(config.judges or ()), *judges, *(judge for run in runs for judge in run.judges or ())}

    def systems(ids: Iterable[str]) -> dict[str, System]:
        return {key: System(name=registry.name(key), developer=registry.get(key).developer) for key in sorted(ids)}

    return Declared(
        date=config.date or config.published,
        look_back_months=publication.disclosures.look_back_months,
        fresh_for_months=publication.disclosures.fresh_for_months,
        sponsors=sponsors(publication, benchmark_id),
        judges=None if config.judges is None and not judging else systems(judging),
        simulators=None if config.simulators is None and not playing else systems(playing),
        models=systems(models),
        parties=parties(publication, benchmark_id, models),
        second_opinions=list(second_opinions),
    )
