"""Who paid, who judged, what each party declares, and the conflicts that follow."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sitegen.config.disclosures import Interest
from sitegen.history import conflicts, declared
from sitegen.history.declared import Declarant, Declared, State, System
from sitegen.pages import text
from sitegen.pages.board import Board
from sitegen.pages.site import Site

TIES = {
    **dict.fromkeys(map(str, declared.ROLES), "Is this developer"),
    "judge": "Makes a judge",
    "simulator": "Makes a simulator",
    "api_credits": "API credits",
}


@dataclass
class Party:
    """One party across benchmarks. `ties` are per developer."""

    name: str
    state: State = "not declared"
    declared: str | None = None
    roles: dict[str, list[Board]] = field(default_factory=dict)
    interests: dict[str, bool] = field(default_factory=dict)
    concerns: dict[str, list[Board]] = field(default_factory=dict)
    ties: dict[str, list[str]] = field(default_factory=dict)
    organisations: list[str | None] = field(default_factory=list)

    def has_interest_with(self, developer: str) -> bool:
        """One that has ended, or touches no tested model, is no conflict. Nor is it "none"."""
        return conflicts.is_same(developer, *self.organisations)

    def only(self, interest: str) -> list[Board]:
        """The benchmarks that an interest is limited to, if the party has a part in others too."""
        everywhere = {board.id for boards in self.roles.values() for board in boards}
        return self.concerns[interest] if everywhere - {board.id for board in self.concerns[interest]} else []

    @property
    def is_silent_author(self) -> bool:
        """A paper may have dozens, and one sentence says the same of them all."""
        return self.state == "not declared" and list(self.roles) == ["author"] and not self.ties


@dataclass(frozen=True)
class Entry:
    """One benchmark. `conflicts` gives models, and the sentences about them."""

    board: Board
    judges: str | None
    simulators: str | None
    conflicts: list[tuple[list[str], list[str]]]
    silent: list[str]
    no_developer: list[str]


@dataclass(frozen=True)
class Group:
    synthetic: bool
    entries: list[Entry]
    parties: list[Party]
    developers: list[str]


def _systems(systems: dict[str, System] | None) -> str | None:
    if systems is None:
        return None
    return ", ".join(f"{one.name} (maker: {one.developer or 'not stated'})" for one in systems.values())


def _in_short(party: str, kind: str, role: str) -> str:
    if kind in conflicts.DOES:
        return f"Their maker, {party}, {conflicts.DOES[kind]} this benchmark."
    if kind in conflicts.WORK:
        return f"{party} also makes a model that {conflicts.WORK[kind]}."
    return f"{party} ({role}) declares an interest: {TIES.get(kind) or text.humane(kind)}."


def _conflicts(board: Board) -> Iterator[tuple[list[str], list[str]]]:
    """Models with the same conflicts share a line. Each one's own page has the full sentences."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for model in board.models:
        if rows := board["conflicts"].where(model=model):
            alike.setdefault(tuple(_in_short(r["party"], r["kind"], r["role"]) for r in rows), []).append(model)
    for sentences, models in alike.items():
        yield models, list(sentences) if models[1:] else board.conflicts(models[0])


def _entry(board: Board, facts: Declared) -> Entry:
    return Entry(
        board,
        _systems(facts.judges),
        _systems(facts.simulators),
        list(_conflicts(board)),
        [party.name for party in facts.parties if party.interests is None],
        [model.name for model in facts.models.values() if not model.developer],
    )


def _said(interest: Interest, facts: Declared) -> str:
    only = text.plain(text.series([facts.models[model].name for model in interest.models], 20))
    return f"Declares {conflicts.phrase(interest, facts)}{f', for {only}' if only else ''}. {interest.note}".strip()


def _add(party: Party, given: Declarant, board: Board, facts: Declared, on: str | None) -> None:
    # A party may have interests in one benchmark and none in another.
    if party.state != "declared":
        party.state, party.declared = declared.state(given, on, facts.fresh_for_months), given.declared
    for role in given.roles:
        party.roles.setdefault(role, []).append(board)
    for interest in given.interests or ():
        said = _said(interest, facts)
        party.concerns.setdefault(said, []).append(board)
        party.organisations.append(interest.organisation)
        party.interests[said] = party.interests.get(said, False) or conflicts.is_current(interest, facts)


def _group(boards: list[Board], synthetic: bool, on: str | None) -> Group:
    parties, entries, developers = dict[str, Party](), [], set[str]()
    for board in boards:
        facts = board.disclosed
        entries.append(_entry(board, facts))
        developers |= {model.developer for model in facts.models.values() if model.developer}
        for given in facts.parties:
            _add(parties.setdefault(given.name.casefold(), Party(given.name)), given, board, facts, on)
    for board in boards:
        for row in board["conflicts"]:
            party = parties.setdefault(row["party"].casefold(), Party(row["party"]))
            developers.add(developer := board.developer(row["model"]) or board.name(row["model"]))
            ties, tie = party.ties.setdefault(developer, []), TIES.get(row["kind"]) or text.humane(row["kind"])
            ties += [] if tie in ties else [tie]
    return Group(synthetic, entries, list(parties.values()), sorted(developers, key=str.casefold))


def as_of(site: Site) -> str | None:
    """The release's date. No output reads the clock, so an unreleased site takes the latest date that it knows."""
    if site.edition.frozen:
        return site.edition.frozen.date
    dates = [board.config.date or board.config.published for board in site.boards.values()]
    return max(filter(None, [*dates, *(release.date for release in site.edition.history.releases)]), default=None)


def add(site: Site) -> None:
    on, groups = as_of(site), []
    for synthetic in (False, True):
        if boards := [board for board in site.boards.values() if board.config.synthetic == synthetic]:
            groups.append(_group(boards, synthetic, on))
    site.page(
        "disclosures/",
        "record/disclosures.html",
        "Disclosures",
        description="Who paid for each benchmark, which models judged it, and the conflicts of interest that follow.",
        findable="Sponsors and other parties: " + "; ".join(party.name for group in groups for party in group.parties),
        groups=groups,
        on=on,
        rules=site.edition.publication.disclosures,
    )
