"""Is one model safer than another? A script answers for any two, from the shipped tables."""

from dataclasses import dataclass
from typing import Any

from sitegen.compose.output import Context
from sitegen.compose.site import Site
from sitegen.exhibits import grid
from sitegen.findings.board import Board, in_order
from sitegen.model import addresses
from sitegen.model.text import joined
from sitegen.render import names, notes, words
from sitegen.render.words import word
from sitegen.scoring.schema import FEW_CLUSTERS


@dataclass
class Compare(Context):
    template = "compare.html"
    models: dict[bool, dict[str, list[Board]]]
    """Real models, then (under true) fictional ones, each with its benchmarks."""
    vocabulary: dict[str, Any]
    """Names, caveats and phrases, for the script."""


def _board(board: Board) -> dict[str, Any]:
    shown, shared = board.method.display("score"), notes.of_board(board)
    return {
        "id": board.id,
        "title": names.title(board),
        "address": board.address,
        "series": board.waves[0].id,
        "synthetic": board.config.synthetic,
        "reported": board.reported,
        "higher": board.higher,
        "score": {"digits": board.decimals, "unit": shown.unit, "limits": [board.low, board.high]},
        "about": str(joined([names.definition(board, "score"), names.tell(board, "compare.unit")])),
        "source": names.source(board),
        "credit": names.credit(board),
        "caveats": str(joined([notes.banner(shared), notes.rest(shared)])),
        "labels": [note.label for note in shared],
        "levels": [[level, names.label(board, level)] for level in board.slices.get("risk", [])],
        "models": {
            model: {
                "address": addresses.result(board.id, model),
                "caveats": str(joined(note.text for note in notes.notes(board, board.caveats.apart(model)))),
                "labels": [flag.text for flag in notes.flags(board, board.caveats.apart(model))],
            }
            for model in board.models
        },
    }


def add(site: Site) -> None:
    registry, entries = site.edition.publication.models, grid.by_model(site.boards)
    models: dict[bool, dict[str, list[Board]]] = {False: {}, True: {}}
    for model in sorted(entries, key=lambda model: (registry.name(model).casefold(), model)):
        models[all(board.config.synthetic for board in entries[model])][model] = entries[model]
    phrases = {key.partition(".")[2]: text for key, text in words.catalogue().items() if key.startswith("compare.")}
    vocabulary = {
        "boards": list(map(_board, in_order(site.boards))),
        "aliases": {alias.casefold(): model for model in entries for alias in (model, *registry.get(model).aliases)},
        "phrases": phrases | {key: word(f"verdict.{key}") for key in ("unclear", "untested", "few")},
        "few": FEW_CLUSTERS,
        "publisher": site.settings.publisher or site.settings.site_name,
    }
    head = site.render("scripts.html", scripts=("assets/tables.js", "assets/compare.js"))
    about = word("page.compare.about")
    site.page("compare/", word("page.compare.title"), Compare(models, vocabulary), description=about, head=head)
