"""Who paid, who judged, what each party declares, and the conflicts that follow."""

from dataclasses import dataclass, field

from sitegen.config.disclosures import Disclosures, Interest
from sitegen.config.models import is_same
from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.record import conflicts
from sitegen.record import disclosures as declared
from sitegen.record.disclosures import Declarant, Declared, State
from sitegen.report.authors import Author
from sitegen.report.board import Board
from sitegen.report.findings import interests
from sitegen.report.table import Row
from sitegen.report.text import Text, Words, joined
from sitegen.report.words import _, gettext, series


@dataclass
class PartyLine:
    """One party across benchmarks. `ties` are per developer, and `interests` say whether each still counts."""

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
        return is_same(developer, *self.organisations)

    def only(self, interest: str) -> list[Board]:
        """The benchmarks that an interest is limited to, if the party has a part in others too."""
        everywhere = {board.id for boards in self.roles.values() for board in boards}
        return self.concerns[interest] if everywhere - {board.id for board in self.concerns[interest]} else []

    @property
    def is_silent_author(self) -> bool:
        """A paper may have dozens, and one sentence says the same of them all."""
        return self.state == "not declared" and list(self.roles) == [interests.role("author")] and not self.ties


@dataclass(frozen=True)
class BoardLine:
    """One benchmark. `conflicts` gives models, and the sentences about them."""

    board: Board
    judges: Words | None
    second_opinions: Words | None
    simulators: Words | None
    conflicts: list[tuple[list[str], list[str]]]
    nothing_found: Text
    silent: list[str]
    no_developer: list[str]


@dataclass(frozen=True)
class Group:
    synthetic: bool
    entries: list[BoardLine]
    parties: list[PartyLine]
    # Those with a tie to some party. One column stands for all the others.
    developers: list[str]
    has_other_developers: bool


@dataclass
class Disclosed(Context):
    template = "record/disclosures.html"
    groups: list[Group]
    """Real benchmarks, then synthetic ones. Each has `entries`, `parties` and `developers`."""
    on: str | None
    """The date against which declarations are called out of date."""
    rules: Disclosures


def entry(board: Board) -> BoardLine:
    """Models with the same conflicts share a line."""
    facts = board.disclosed
    alike: dict[tuple[str, ...], list[str]] = {}
    for model in board.models:
        sentences = interests.sentences(board, board["conflicts"].where(model=model))
        if sentences:
            alike.setdefault(tuple(map(str, sentences)), []).append(model)
    judges = facts.judges or {}
    scoring = {id: judge for id, judge in judges.items() if id not in facts.second_opinions}
    return BoardLine(
        board,
        None if facts.judges is None else interests.systems(scoring),
        interests.systems({id: judge for id, judge in judges.items() if id not in scoring}),
        interests.systems(facts.simulators),
        [(models, list(sentences)) for sentences, models in alike.items()],
        interests.nothing_found(board),
        [Author(party.name).spoken for party in facts.parties if party.interests is None],
        [model.name for model in facts.models.values() if not model.developer],
    )


def _ties(board: Board, row: Row) -> list[str]:
    """What a cell of the table of parties and developers says."""
    facts = board.disclosed
    model = board.name(row["model"])
    if row["kind"] == "judge":
        return [
            str(_("{model} grades itself", model=model) if row["model"] in (facts.judges or {}) else _("Makes a judge"))
        ]
    if row["kind"] == "simulator":
        itself = row["model"] in (facts.simulators or {})
        return [str(_("{model} plays the user", model=model) if itself else _("Makes a simulated user"))]
    if row["kind"] in declared.ROLES:
        return [gettext("Is this developer")]
    return [str(sentence) for sentence in interests.sentences(board, [row])]


def _interest(party: Declarant, interest: Interest, facts: Declared) -> str:
    models = series([facts.models[model].name for model in interest.models], 20)
    only = _("This concerns {models}.", models=models) if models else ""
    return str(joined([interests.interest(party.name, interest, facts), only, interest.note]))


def _add_party(line: PartyLine, party: Declarant, board: Board, on: str | None) -> None:
    facts = board.disclosed
    # A party may have interests in one benchmark and none in another.
    if line.state != "declared":
        line.state = declared.state(party, on, facts.fresh_for_months)
        line.declared = party.declared
    for role in party.roles:
        line.roles.setdefault(interests.role(role), []).append(board)
    for interest in party.interests or ():
        sentence = _interest(party, interest, facts)
        line.concerns.setdefault(sentence, []).append(board)
        line.organisations.append(interest.organisation)
        line.interests[sentence] = line.interests.get(sentence, False) or conflicts.is_current(interest, facts)


def _group(boards: list[Board], on: str | None) -> Group:
    parties: dict[str, PartyLine] = {}
    developers = set()

    def line_of(name: str) -> PartyLine:
        return parties.setdefault(name.casefold(), PartyLine(Author(name).spoken))

    for board in boards:
        developers |= {model.developer for model in board.disclosed.models.values() if model.developer}
        for party in board.disclosed.parties:
            _add_party(line_of(party.name), party, board, on)
    for board in boards:
        for row in board["conflicts"]:
            developer = board.developer(row["model"]) or board.name(row["model"])
            developers.add(developer)
            ties = line_of(row["party"]).ties
            ties[developer] = list(dict.fromkeys([*ties.get(developer, []), *_ties(board, row)]))
    tied = [
        developer
        for developer in sorted(developers, key=str.casefold)
        if any(developer in line.ties or line.has_interest_with(developer) for line in parties.values())
    ]
    entries = list(map(entry, boards))
    return Group(boards[0].config.synthetic, entries, list(parties.values()), tied, len(tied) < len(developers))


def add(site: Site) -> None:
    on = site.edition.as_of
    real = [board for board in site.boards.values() if not board.config.synthetic]
    synthetic = [board for board in site.boards.values() if board.config.synthetic]
    groups = [_group(boards, on) for boards in (real, synthetic) if boards]
    site.page(
        "disclosures/",
        _("Disclosures"),
        Disclosed(groups, on, site.edition.publication.disclosures),
        description=_(
            "Who paid for each benchmark, which models judged it, and the conflicts of interest that follow."
        ),
        keywords="; ".join(party.name for group in groups for party in group.parties),
    )
