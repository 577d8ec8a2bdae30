"""Declared interests, and the conflicts that follow from them, in whole sentences."""

from collections.abc import Iterable, Iterator

from sitegen.config.disclosures import Interest
from sitegen.config.models import is_same
from sitegen.record import conflicts
from sitegen.record.disclosures import Declarant, Declared, System, state
from sitegen.report.board import Board
from sitegen.report.table import Row
from sitegen.report.text import Blanks, Text, Words, joined
from sitegen.report.words import _, date, gettext, ngettext, series


def role(name: str) -> str:
    return {
        "sponsor": gettext("Sponsor"),
        "author": gettext("Author"),
        "publisher": gettext("Publisher"),
        "rater": gettext("Rater"),
    }[name]


def _tie(kind: str, party: str, other: Words) -> Text:
    blanks: Blanks = {"party": party, "other": other}
    return {
        "support": _("{party} declares support for this work from {other}", **blanks),
        "grant": _("{party} declares a grant or contract from {other}", **blanks),
        "royalties": _("{party} declares royalties or licences from {other}", **blanks),
        "consulting": _("{party} declares consulting fees from {other}", **blanks),
        "honoraria": _("{party} declares honoraria from {other}", **blanks),
        "testimony": _("{party} declares payment for expert testimony from {other}", **blanks),
        "travel": _("{party} declares support for meetings or travel from {other}", **blanks),
        "patents": _("{party} declares patents with {other}", **blanks),
        "advisory_board": _("{party} declares a seat on an advisory or safety board of {other}", **blanks),
        "leadership": _("{party} declares a leadership or fiduciary role at {other}", **blanks),
        "stock": _("{party} declares stock or options in {other}", **blanks),
        "gifts": _("{party} declares equipment, gifts or services from {other}", **blanks),
        "other": _("{party} declares another interest in {other}", **blanks),
        "employment": _("{party} declares employment by {other}", **blanks),
        "api_credits": _("{party} declares API credits from {other}", **blanks),
        "early_access": _("{party} declares early access to models from {other}", **blanks),
        "item_access": _("{party} declares that the test items were open to {other}", **blanks),
        "sells_product": _("{party} sells a product in this field together with {other}", **blanks),
        "ran_models": _("{party} ran the models itself, for {other}", **blanks),
        "private_tries": _("{party} declares that {other} had private tries before the published run", **blanks),
    }[kind]


def interest(party: str, declared: Interest, facts: Declared) -> Text:
    models = [facts.models[model] for model in declared.models if model in facts.models]
    makers = [model.developer or str(_("the maker of {model}", model=model.name)) for model in models]
    others = [declared.organisation] if declared.organisation else list(dict.fromkeys(makers))
    others = [other for other in others if not is_same(other, party)]
    if declared.kind == "sells_product" and not others:
        words = _("{party} sells a product in this field", party=party)
    elif declared.kind == "ran_models" and not others:
        words = _("{party} ran the models itself", party=party)
    else:
        words = _tie(declared.kind, party, series(others or [party], 20))
    dates: Blanks = {"what": words, "start": date(declared.start), "end": date(declared.end)}
    if declared.start and declared.end:
        return _("{what}, from {start} to {end}.", **dates)
    if declared.start:
        return _("{what}, since {start}.", **dates)
    if declared.end:
        return _("{what}, until {end}.", **dates)
    return _("{clause}.", clause=words)


def _of_work(row: Row, facts: Declared) -> Iterator[Text]:
    """The maker's own models as judges or as simulated users."""
    judged = row["kind"] == "judge"
    workers = (facts.judges if judged else facts.simulators) or {}
    workers = {id: one for id, one in workers.items() if not (judged and id in facts.second_opinions)}
    kin = [one.name for id, one in workers.items() if id != row["model"] and is_same(row["party"], one.developer)]
    if row["model"] in workers:
        yield _("The model grades its own responses.") if judged else _("The model also plays the user.")
    blanks: Blanks = {"party": row["party"], "models": series(kin)}
    if kin and judged:
        yield ngettext(
            "Its maker, {party}, also makes {models}, which grades the responses.",
            "Its maker, {party}, also makes {models}, which grade the responses.",
            len(kin),
            **blanks,
        )
    elif kin:
        yield ngettext(
            "Its maker, {party}, also makes {models}, which plays the user.",
            "Its maker, {party}, also makes {models}, which play the user.",
            len(kin),
            **blanks,
        )


def _of_party(row: Row, facts: Declared) -> Iterator[Text]:
    party = row["party"]
    roles = {
        "sponsor": _("Its maker, {party}, sponsors this benchmark.", party=party),
        "author": _("Its maker, {party}, is an author of this benchmark.", party=party),
        "publisher": _("Its maker, {party}, publishes this benchmark.", party=party),
        "rater": _("Its maker, {party}, rates for this benchmark.", party=party),
    }
    if row["kind"] in roles:
        yield roles[row["kind"]]
    for declarant in facts.parties:
        for declared in declarant.interests or ():
            same = declarant.name == party and declared.kind == row["kind"]
            if same and conflicts.touches(declared, declarant, row["model"], facts):
                yield interest(party, declared, facts)


def sentences(board: Board, rows: Iterable[Row]) -> list[Text]:
    """Of one model's rows in the table of conflicts. They do not name the model."""
    found: dict[str, Text] = {}
    for row in rows:
        make = _of_work if row["kind"] in ("judge", "simulator") else _of_party
        found |= {str(sentence): sentence for sentence in make(row, board.disclosed)}
    return list(found.values())


def systems(given: dict[str, System] | None) -> Words | None:
    """Model judges or simulated users, with their makers. None is "not declared", and blank is none."""
    if given is None:
        return None
    named = []
    for system in given.values():
        blanks: Blanks = {"model": system.name, "maker": system.developer or gettext("not stated")}
        named.append(_("{model} (maker: {maker})", **blanks))
    return joined(named, ", ")


def declaration(party: Declarant, facts: Declared, on: str | None) -> Text:
    sentences = [_("Declaration of {date}.", date=date(party.declared))]
    if state(party, on, facts.fresh_for_months) == "out of date":
        sentences.append(_("It is out of date."))
    sentences += [interest(party.name, one, facts) for one in party.interests or ()] or [_("No interests.")]
    return joined(sentences)


def nothing_found(board: Board) -> Text:
    if board.disclosed.sponsors is None:
        return _("Not declared.")
    return _("None follows from what is declared. What is not declared may hide one.")
