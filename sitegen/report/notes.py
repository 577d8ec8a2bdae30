"""Caveats as they are printed, at the length that suits each place: a flag, a sentence, or in full.

A template gets this module as `caveats`. Printing a flag or a note tells the page that the caveat has been said.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from markupsafe import escape

from sitegen.report import caveats, names
from sitegen.report.board import Board, once_per_board
from sitegen.report.caveats import Caveat, Weight
from sitegen.report.ref import quoted
from sitegen.report.text import Text, Words, joined, record
from sitegen.report.words import _, gettext

# When one kind of caveat reads in more ways than this, a list says only what the kind means.
MOST_WORDINGS = 3
MOST_NAMES = 12
# The benchmarks whose figures something shows, each with those figures' models.
Scope = dict[str, list[str]]


class Caveated(Text):
    """Words that say the caveats with these ids."""

    __slots__ = ("ids",)

    def __init__(self, ids: Iterable[str], *parts: Words) -> None:
        super().__init__(*parts)
        self.ids = list(dict.fromkeys(ids))

    def __html__(self) -> str:
        record(caveats=self.ids)
        return f'<span data-caveat="{" ".join(self.ids)}">{super().__html__()}</span>'


@dataclass(frozen=True)
class Flag:
    """A caveat in a word or two. `caveat` is its id."""

    text: str
    href: str
    caveat: str
    light: bool = False

    def __html__(self) -> str:
        record(caveats=[self.caveat])
        attributes = f'class="{"flag light" if self.light else "flag"}" data-caveat="{self.caveat}"'
        if self.href:
            return f'<a href="{escape(self.href)}" {attributes}>{escape(self.text)}</a>'
        return f"<span {attributes}>{escape(self.text)}</span>"


@dataclass(frozen=True)
class Note:
    """One caveat, or the same of several models. A `personal` one is not of the whole board."""

    kind: str
    weight: Weight
    label: str
    text: Caveated
    href: str = ""
    personal: bool = False


def label(caveat: Caveat) -> str:
    if caveat.of_every_model and caveat.kind == "simulator":
        return gettext("Makers’ models played the users")
    if caveat.of_every_model:
        return str(_("{label} (every model)", label=caveat.label))
    return str(caveat.label)


def flags(found: Iterable[Caveat], otherwise: str = "") -> list[Flag]:
    """`otherwise` is where a flag leads that has no place of its own."""
    return [Flag(label(one), one.link or otherwise, one.id, one.weight is Weight.NOTE) for one in found]


@once_per_board
def flags_of(board: Board, model: str) -> list[Flag]:
    """Those that set a model apart."""
    return flags(caveats.apart(board, model))


def _note(board: Board, same: list[Caveat], words: Words, *, alone: bool) -> Note:
    first = same[0]
    if first.model and not alone:
        models = names.models(board, (caveat.model for caveat in same), MOST_NAMES)
        words = _("{label} ({models}): {text}", label=first.label, models=models, text=words)
    elif first.of_every_model or first.kind in ("conflict", "self_reported"):
        words = _("{label}: {text}", label=label(first), text=words)
    text = Caveated([caveat.id for caveat in same], words)
    return Note(first.kind, first.weight, label(first), text, "" if same[1:] else first.link, bool(first.model))


def notes(board: Board, found: Iterable[Caveat], *, full: bool = False, alone: bool = False) -> list[Note]:
    """Unless they stand beside one model `alone`, those of models say whose they are."""
    kinds: dict[tuple[str, bool], list[Caveat]] = {}
    for caveat in found:
        kinds.setdefault((caveat.kind, bool(caveat.model)), []).append(caveat)
    made = []
    for of_kind in kinds.values():
        detailed = full and len({str(caveat.detail) for caveat in of_kind}) <= MOST_WORDINGS
        wordings: dict[str, list[Caveat]] = {}
        for caveat in of_kind:
            wordings.setdefault(f"{caveat.summary} {caveat.detail if detailed else ''}", []).append(caveat)
        if len(wordings) > MOST_WORDINGS:
            made.append(_note(board, of_kind, _("See each model’s page."), alone=alone))
            continue
        for same in wordings.values():
            words = same[0].detail if detailed and same[0].detail else same[0].summary
            made.append(_note(board, same, words, alone=alone))
    return made


def of_board(board: Board, *, full: bool = False) -> list[Note]:
    return notes(board, caveats.shared(board), full=full)


def of_model(board: Board, model: str, *, full: bool = False) -> list[Note]:
    return notes(board, caveats.of_model(board, model), full=full, alone=True)


def among(board: Board, models: Iterable[str], *, full: bool = False, beside: Iterable[str] = ()) -> list[Note]:
    """Those of the board, and of each of these models by name."""
    return notes(board, caveats.among(board, models, beside), full=full)


def apart(board: Board, models: Iterable[str]) -> list[Note]:
    """What sets each of these models apart, by name."""
    return notes(board, (caveat for model in models for caveat in caveats.apart(board, model)), full=True)


def labelled_by_model(board: Board, models: list[str]) -> list[Note]:
    """As `among`, but for a place that prints only labels, which must then say whose they are."""
    found = of_board(board)
    for note in apart(board, dict.fromkeys(models)):
        whose = [model for model in models if f"{board.id}/{note.kind}/{quoted(model)}" in note.text.ids]
        found.append(replace(note, label=f"{note.label} ({names.models(board, whose, 4)})"))
    return found


def labelled(note: Note) -> Caveated:
    return Caveated(note.text.ids, note.label)


def banner(found: Iterable[Note]) -> str:
    return str(joined(note.text for note in found if note.weight is Weight.BANNER))


def rest(found: Iterable[Note]) -> Text:
    """All that is not the banner, as running text."""
    return joined(note.text for note in found if note.weight is not Weight.BANNER)


def in_brief(found: Iterable[Note]) -> Text:
    """For a quote or a link preview: the benchmark's gravest limitation in full, and the rest by their labels."""
    others = [note for note in found if note.weight is not Weight.BANNER]
    limitation = [note.text for note in others if note.kind == "limited"]
    labels = [labelled(note) for note in others if note.kind != "limited"]
    return joined([*limitation, _("Note: {labels}.", labels=joined(labels, "; ")) if labels else ""])


def elsewhere(home: Board, shown: Mapping[str, list[str]]) -> list[Note]:
    """For a chart that reaches into other benchmarks: a line for each, with the caveats that are new."""
    found = []
    at_home = {str(note.text) for note in among(home, shown.get(home.id, ()))} if len(shown) > 1 else set()
    for id, models in shown.items():
        if id == home.id:
            continue
        board = home.others[id]
        own = among(board, models, beside=shown)
        new = joined(note.text for note in own if str(note.text) not in at_home)
        words = _("{label}: {text}", label=names.title(board), text=new) if new else ""
        ids = [caveat for note in own for caveat in note.text.ids]
        found.append(Note("elsewhere", Weight.NOTE, "", Caveated(ids, words)))
    return found
