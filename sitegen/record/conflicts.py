"""The conflicts of interest that follow from what is disclosed."""

import difflib
from collections.abc import Iterable, Iterator

import pandas as pd

from sitegen.config import disclosures
from sitegen.config.benchmark import Benchmark
from sitegen.config.disclosures import INTERESTS, UNDIRECTED, Interest
from sitegen.config.fields import first_day
from sitegen.config.models import company
from sitegen.config.models import is_same as is_same
from sitegen.config.publication import RESULTS, Publication
from sitegen.errors import Problem, suggest
from sitegen.record import disclosures as declared
from sitegen.record.disclosures import Declarant, Declared, System
from sitegen.record.disclosures import sponsors as sponsors
from sitegen.scoring.schema import finish

DOES = {"sponsor": "sponsors", "author": "is an author of", "publisher": "publishes", "rater": "rates for"}
WORK = {"judge": "grades the responses", "simulator": "plays the user"}
NEARLY_THE_SAME = 0.85
# The party, the kind, the role and the sentence.
Conflict = tuple[str, str, str, str]


def is_current(interest: Interest, facts: Declared) -> bool:
    """One that began after the models were run counts too, since the results are published later still."""
    if not (interest.end and facts.date):
        return True
    return not declared.over_months(declared.last_day(interest.end), first_day(facts.date), facts.look_back_months)


def phrase(interest: Interest, facts: Declared) -> str:
    """Completes "Fernhill Labs declares ..."."""
    models = [facts.models[model] for model in interest.models if model in facts.models]
    others = interest.organisation or " and ".join(
        dict.fromkeys(model.developer or f"the maker of {model.name}" for model in models)
    )
    what = f"{INTERESTS[interest.kind]} {others}" if others else UNDIRECTED.get(interest.kind, interest.kind)
    start, end = interest.start, interest.end
    when = f"{start} to {end}" if start and end else f"since {start}" if start else f"until {end}" if end else ""
    return f"{what} ({when})" if when else what


def touches(interest: Interest, party: Declarant, model: str, facts: Declared) -> bool:
    """Whether a party's interest is a conflict for a tested model."""
    if not is_current(interest, facts):
        return False
    if interest.models:
        return model in interest.models
    others = [interest.organisation] if interest.organisation else [party.name, *party.also]
    return is_same(facts.models[model].developer, *others)


def _of_party(party: Declarant, key: str, model: System, facts: Declared) -> Iterator[Conflict]:
    makes, roles = is_same(model.developer, party.name, *party.also), ", ".join(party.roles)
    for role in party.roles if makes else ():
        yield party.name, role, role, f"{party.name} {DOES[role]} this benchmark and makes {model.name}."
    for interest in party.interests or ():
        if touches(interest, party, key, facts):
            sentence = f"{party.name} ({roles}) declares {phrase(interest, facts)}."
            link = f" {model.developer} makes {model.name}." if model.developer else ""
            yield party.name, interest.kind, roles, sentence + link


def _of_systems(kind: str, systems: dict[str, System], key: str, model: System) -> Iterator[Conflict]:
    for other, system in systems.items():
        party = model.developer or model.name
        if other == key:
            yield party, kind, kind, f"{model.name} is tested here and also {WORK[kind]}."
        elif is_same(model.developer, system.developer):
            yield party, kind, kind, f"{party} makes both {model.name} and {system.name}, which {WORK[kind]}."


def derive(facts: Declared) -> pd.DataFrame:
    rows: dict[tuple[str, str, str], tuple[str, list[str]]] = {}
    judges = {key: judge for key, judge in (facts.judges or {}).items() if key not in facts.second_opinions}
    for key, model in facts.models.items():
        found = [conflict for party in facts.parties for conflict in _of_party(party, key, model, facts)]
        found += _of_systems("judge", judges, key, model)
        found += _of_systems("simulator", facts.simulators or {}, key, model)
        for party, kind, role, sentence in found:
            rows.setdefault((key, party, kind), (role, []))[1].append(sentence)
    return finish(
        "conflicts",
        [
            {"model": key, "party": party, "kind": kind, "role": role, "detail": " ".join(dict.fromkeys(sentences))}
            for (key, party, kind), (role, sentences) in rows.items()
        ],
    )


def table(
    publication: Publication,
    id: str,
    models: Iterable[str],
    simulators: Iterable[str] = (),
    second_opinions: Iterable[str] = (),
    judges: Iterable[str] = (),
) -> pd.DataFrame:
    return derive(declared.of(publication, id, list(models), list(simulators), second_opinions, judges))


def _is_near(name: str, developer: str) -> bool:
    """A slip of a letter or two, or a word left off the end, as in "Fernhill" for "Fernhill Labs"."""
    if is_same(developer, name):
        return False
    shorter, longer = sorted((name.casefold().split(), developer.casefold().split()), key=len)
    similarity = difflib.SequenceMatcher(None, company(name), company(developer)).ratio()
    return similarity >= NEARLY_THE_SAME or longer[: len(shorter)] == shorter


def near_misses(facts: Declared, config: Benchmark, file: str) -> Iterator[Problem]:
    """A misspelt company would hide a conflict, or the mark of a self-reported score."""
    developers = sorted({model.developer for model in facts.models.values() if model.developer})
    systems = {**(facts.judges or {}), **(facts.simulators or {})}
    names = [system.developer for system in systems.values()]
    names += [run.run_by for run in (config.run, *config.runs.values())]
    for party in facts.parties:
        if not any(is_same(developer, *party.also) for developer in developers):
            names.append(party.name)
        names += [interest.organisation for interest in party.interests or ()]
    for name in dict.fromkeys(filter(None, names)):
        if any(is_same(developer, name) for developer in developers):
            continue
        for developer in developers:
            if _is_near(name, developer):
                cause = f"{name!r} is not the developer {developer!r}, so no conflict follows from it."
                yield Problem("near miss", cause, "If they are one, spell both as models.yml does.", file, stop=True)


def unknown_models(publication: Publication, tested: set[str]) -> Iterator[Problem]:
    """An interest in a misspelt model would make no conflict. `tested` holds every scored model."""
    known = sorted({*tested, *publication.models.root})
    for party in publication.disclosures.parties.values():
        for interest in party.interests or ():
            for model in interest.models:
                if publication.models.resolve(model) not in known:
                    cause = f"An interest names the unknown model {model!r}."
                    fix = f"{suggest(model, known)} Correct the name, or list the model in models.yml."
                    yield Problem("unknown model", cause, fix, f"{RESULTS}/{disclosures.FILE}")
