"""Who paid, who judged, what each party declares, and the conflicts that follow."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sitegen.compose.output import Context
from sitegen.compose.site import Site
from sitegen.config.disclosures import INTERESTS, Disclosures, Interest
from sitegen.findings.board import Board
from sitegen.model.sheet import Row
from sitegen.record import conflicts
from sitegen.record import disclosures as declared
from sitegen.record.disclosures import Declarant, Declared, State, System
from sitegen.render import words
from sitegen.render.words import word


@dataclass
class PartyLine:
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
class BoardLine:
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
    entries: list[BoardLine]
    parties: list[PartyLine]
    developers: list[str]


@dataclass
class Disclosed(Context):
    template = "record/disclosures.html"
    groups: list[Group]
    """Real benchmarks, then synthetic ones. Each has `entries`, `parties` and `developers`."""
    on: str | None
    """The date against which declarations are called out of date."""
    rules: Disclosures


def systems(given: dict[str, System] | None) -> str | None:
    named = (word("tie.system", name=s.name, maker=s.developer or word("not_stated")) for s in (given or {}).values())
    return None if given is None else ", ".join(named)


def _sentences(board: Board, row: Row) -> Iterator[str]:
    """One conflict in its sharpest form, without the model's name."""
    facts, model, party, kind = board.disclosed, row["model"], row["party"], row["kind"]
    if kind in conflicts.DOES:
        yield word("tie.role", party=party, does=conflicts.DOES[kind])
    elif kind in conflicts.WORK:
        workers = (facts.judges if kind == "judge" else facts.simulators) or {}
        kin = [one.name for id, one in workers.items() if id != model and conflicts.is_same(party, one.developer)]
        yield from [word(f"tie.itself.{kind}")] * (model in workers)
        yield from [word(f"tie.kin.{kind}", len(kin), party=party, names=words.series(kin))] * bool(kin)
    for given in (one for one in facts.parties if one.name == party):
        for interest in (one for one in given.interests or () if one.kind == kind):
            if (phrase := conflicts.phrase(interest, facts)) in row["detail"]:
                yield word("tie.interest", party=party, role=row["role"], interest=phrase)


def _conflicts(board: Board) -> Iterator[tuple[list[str], list[str]]]:
    """Models with the same conflicts share a line."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for model in board.models:
        if rows := board["conflicts"].where(model=model):
            alike.setdefault(tuple(said for row in rows for said in _sentences(board, row)), []).append(model)
    return ((models, list(sentences)) for sentences, models in alike.items())


def _tie(board: Board, row: Row, developer: str) -> str:
    kind, facts = row["kind"], board.disclosed
    if kind in conflicts.WORK:
        itself = row["model"] in ((facts.judges if kind == "judge" else facts.simulators) or {})
        return word(f"tie.short.{kind}{'_itself' * itself}", model=board.name(row["model"]))
    return word("tie.short.role") if kind in conflicts.DOES else words.capital(f"{INTERESTS[kind]} {developer}")


def _entry(board: Board, facts: Declared) -> BoardLine:
    return BoardLine(
        board,
        systems(facts.judges),
        systems(facts.simulators),
        list(_conflicts(board)),
        [party.name for party in facts.parties if party.interests is None],
        [model.name for model in facts.models.values() if not model.developer],
    )


def _said(interest: Interest, facts: Declared) -> str:
    only = words.series([facts.models[model].name for model in interest.models], 20)
    key = "tie.declares_for" if only else "tie.declares"
    return word(key, interest=conflicts.phrase(interest, facts), models=only, note=interest.note).strip()


def _add(party: PartyLine, given: Declarant, board: Board, facts: Declared, on: str | None) -> None:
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
    parties, entries, developers = dict[str, PartyLine](), [], set[str]()
    for board in boards:
        facts = board.disclosed
        entries.append(_entry(board, facts))
        developers |= {model.developer for model in facts.models.values() if model.developer}
        for given in facts.parties:
            _add(parties.setdefault(given.name.casefold(), PartyLine(given.name)), given, board, facts, on)
    for board in boards:
        for row in board["conflicts"]:
            party = parties.setdefault(row["party"].casefold(), PartyLine(row["party"]))
            developers.add(developer := board.developer(row["model"]) or board.name(row["model"]))
            ties, tie = party.ties.setdefault(developer, []), _tie(board, row, developer)
            ties += [] if tie in ties else [tie]
    return Group(synthetic, entries, list(parties.values()), sorted(developers, key=str.casefold))


def add(site: Site) -> None:
    on, groups = site.edition.as_of, []
    for synthetic in (False, True):
        if boards := [board for board in site.boards.values() if board.config.synthetic == synthetic]:
            groups.append(_group(boards, synthetic, on))
    site.page(
        "disclosures/",
        word("page.disclosures.title"),
        Disclosed(groups, on, site.edition.publication.disclosures),
        description=word("page.disclosures.about"),
        findable="; ".join(party.name for group in groups for party in group.parties),
    )
