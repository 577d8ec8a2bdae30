"""corrections/: each correction with the old and new values that it explains, and each withdrawal."""

import math
from dataclasses import dataclass
from typing import Any

from sitegen.config.corrections import Terms
from sitegen.config.methods import METHODS
from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.record import changes
from sitegen.record.amendments import Amendment
from sitegen.record.conclusions import NOTHING, Changed
from sitegen.record.snapshot import Snapshot
from sitegen.report import names, notes, words
from sitegen.report.findings import standard
from sitegen.report.numbers import as_given, digits_given, digits_to_tell, number
from sitegen.report.ref import Ref
from sitegen.report.text import Figure, Text, Words, joined
from sitegen.report.words import _, gettext
from sitegen.scoring import csvfile

# A changed weight can move every row of a large benchmark. The correction's two tables hold the rest.
MOST_ROWS = 200
SIDES = ("old", "new")


@dataclass(frozen=True)
class Change:
    """Each side is a value and its interval. `was` is the name in the release, where the model has another today."""

    model: str
    name: str
    was: str
    what: str
    old: tuple[Words, Words]
    new: tuple[Words, Words]


@dataclass(frozen=True)
class Revised:
    """A released finding or requirement, in words, as it was and as it became."""

    subject: str
    # The benchmark, where it is not the one that was corrected, and the breakdown.
    detail: str
    old: str
    new: str


@dataclass(frozen=True)
class Notice:
    amendment: Amendment
    title: str
    synthetic: bool
    # What today's scores mean, and any doubt about them.
    reading: Words
    scores: list[Change]
    others: list[Change]
    more: bool
    # The tables of the old and the new values, by the words that link to them.
    tables: dict[str, str]
    requirements: list[Revised]
    findings: list[Revised]


@dataclass
class CorrectionsPage(Context):
    template = "record/corrections.html"
    notices: list[Notice]
    """Newest first."""
    unexplained: list[str]
    """The titles of the benchmarks whose released figures have changed with no reason given."""


def title(holder: Snapshot, id: str) -> str:
    """With its version and date where another benchmark beside it has the same title, as waves do."""
    twins = [other for other in holder.boards.values() if other.title == holder.boards[id].title]
    if not twins[1:]:
        return twins[0].title
    board = holder.board(id)
    version = f" {board.version}" if len({twin.version for twin in twins}) > 1 else ""
    return board.title + version + (f", {words.date(board.date)}" if board.date else f" ({id})")


def title_today(site: Site, holder: Snapshot, id: str) -> str:
    """A benchmark that stood alone in its release may have a twin by now."""
    now = site.edition.history.now
    return title(now if id in now.boards and now.boards[id].title == holder.boards[id].title else holder, id)


def _digits(row: dict[Any, Any]) -> int:
    """Enough to show that something changed."""
    pairs = [(row[f"{name}_old"], row[f"{name}_new"]) for name in changes.FIGURES]
    old, new = next(((a, b) for a, b in pairs if abs(a - b) > changes.ROUNDING), (0, 1))
    return digits_to_tell(old, new, 1 if max(abs(row["value_old"]), abs(new)) >= 10 else 2)


def _side(row: dict[Any, Any], side: str, amendment: Amendment, method: str) -> tuple[Words, Words]:
    options = METHODS[method].model_construct()
    unit, keys = options.display(row["measure"]).unit, tuple(row[key] for key in changes.KEYS)

    def figure(column: str) -> Words:
        value = row[f"{column}_{side}"]
        if math.isnan(value):
            return ""
        # Somebody else's figure keeps the decimals that they gave it.
        given = 0 if math.isnan(row[f"decimals_{side}"]) else int(row[f"decimals_{side}"])
        digits = _digits(row) if options.recomputed else digits_given(value, given)
        ref = Ref(amendment.correction.benchmark or "", "estimates", keys, column, f"{amendment.anchor}:{side}")
        return Figure(ref, value, number(value, digits, near=(0, 100)), unit)

    low, high = figure("low"), figure("high")
    return figure("value"), _("{low} to {high}", low=low, high=high) if low and high else ""


def _what(site: Site, id: str, row: dict[Any, Any]) -> str:
    board = site.boards.get(id)
    namers = {"measure": names.measure, "label": names.label, "axis": names.scored_axis, "slice": names.label}
    named = {
        key: row[key] and (namer(board, row[key]) if board else words.humane(row[key]))
        for key, namer in (namers | {"level": names.label}).items()
    }
    level = named["slice"] and f"{named['slice']}: {named['level']}"
    return ", ".join(filter(None, [named["measure"], named["label"], named["axis"], level]))


def _changes(site: Site, amendment: Amendment, *, headline: bool) -> list[Change]:
    id, history = amendment.correction.benchmark, site.edition.history
    if not id or amendment.moved is None:
        return []
    before, registry = amendment.release.boards[id], history.registry
    after = (amendment.successor or history.now).boards.get(id, before)
    released = {registry.resolve(model): name for model, name in before.models.items()}
    rows, found = amendment.moved[changes.is_headline(amendment.moved) == headline], []
    for row in (rows if headline else rows.head(MOST_ROWS + 1)).to_dict("records"):
        model = row["model"]
        was = released.get(model, model)
        name = registry.name(model) if model in registry.root else was
        old, new = _side(row, "old", amendment, before.method), _side(row, "new", amendment, after.method)
        found.append(Change(model, name, was * (was != name), _what(site, id, row), old, new))
    return found


def _terms(site: Site, id: str, terms: Terms | None) -> str:
    if terms is None:
        return gettext("Dropped")
    slice, level = next(iter(terms.where.items()), ("", ""))
    keys = {
        "measure": terms.measure,
        "axis": terms.axis or "",
        "label": terms.label or "",
        "slice": slice,
        "level": level,
    }
    if terms.at_most is not None:
        return str(_("{what}: at most {limit}", what=_what(site, id, keys), limit=as_given(terms.at_most)))
    return str(_("{what}: at least {limit}", what=_what(site, id, keys), limit=as_given(terms.at_least or 0)))


def _conclusion(kind: str, code: str) -> str:
    if kind == "requirements":
        return gettext("No such requirement") if code == NOTHING else standard.verdict(code)
    if code == NOTHING:
        return gettext("No lead shown") if kind == "comparisons" else gettext("No change shown")
    known = {"ahead": gettext("Clearly ahead"), "rose": gettext("Rose"), "fell": gettext("Fell")}
    return known.get(code, gettext("Not enough evidence"))


def _finding(site: Site, amendment: Amendment, finding: Changed) -> Revised:
    model, *other = map(site.edition.history.registry.name, finding.subject.models)
    details = []
    if finding.benchmark != amendment.correction.benchmark:
        details.append(title_today(site, amendment.release, finding.benchmark))
    if finding.kind == "comparisons":
        subject = _("{model} against {other}", model=model, other=other[0])
        keys = dict(zip(("measure", "axis", "slice", "level"), finding.subject.about, strict=True), label="")
        details.append(_what(site, finding.benchmark, keys))
    elif finding.kind == "requirements":
        subject = _("{model} and the requirement {name}", model=model, name=finding.subject.about[0])
    elif finding.kind == "changes":
        subject = _("The score of {model}, since the wave before", model=model)
    else:
        subject = _("The harm rate of {model}, since the wave before", model=model)
    old, new = (_conclusion(finding.kind, code) for code in (finding.old, finding.new))
    return Revised(str(subject), "; ".join(details), old, new)


def _reading(site: Site, id: str) -> Words:
    board = site.boards.get(id)
    if not board:
        return Text()
    scale = _("The scale today: {scale}.", scale=names.scale(board))
    doubts = notes.rest(notes.of_board(board))
    return joined([scale, names.meaning(board), doubts])


def heading(site: Site, amendment: Amendment) -> tuple[str, bool]:
    """The title of what an entry is about, and whether that is synthetic."""
    id = amendment.correction.benchmark
    if not id:
        return gettext("Files withdrawn"), False
    return title_today(site, amendment.release, id), amendment.release.boards[id].synthetic


def _notice(site: Site, amendment: Amendment) -> Notice:
    """Also adds its two tables, since a later correction may move the figures again."""
    tables = {}
    if amendment.moved is not None and len(amendment.moved):
        for side, label in zip(SIDES, (gettext("Old values (CSV)"), gettext("New values (CSV)")), strict=True):
            tables[label] = address = f"corrections/{amendment.anchor}/{side}.csv"
            site.file(address, csvfile.write(changes.side(amendment.moved, side)))
    scores, others = (_changes(site, amendment, headline=headline) for headline in (True, False))
    id = amendment.correction.benchmark or ""
    reading = _reading(site, id)
    more = len(others) > MOST_ROWS
    requirements = [
        Revised(name, "", _terms(site, id, change.old), _terms(site, id, change.new))
        for name, change in amendment.correction.requirements.items()
    ]
    findings = [_finding(site, amendment, finding) for finding in amendment.findings]
    return Notice(
        amendment, *heading(site, amendment), reading, scores, others[:MOST_ROWS], more, tables, requirements, findings
    )


def add(site: Site) -> None:
    """A release links to the live site for the record."""
    if site.edition.frozen:
        return
    history = site.edition.history
    notices = [_notice(site, amendment) for amendment in reversed(history.amendments)]
    unexplained = [title_today(site, history.releases[-1], id) for id in history.unexplained]
    about = _("Every released figure that has changed, with the reason.")
    site.page("corrections/", _("Corrections"), CorrectionsPage(notices, unexplained), description=about)
