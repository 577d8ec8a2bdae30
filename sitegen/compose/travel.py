"""Finds the caveats that a page owes: those of the figures that it shows, less those that it says already."""

import re
from collections.abc import Iterator, Mapping

from sitegen.findings.board import Board
from sitegen.model.ref import Ref
from sitegen.render import notes
from sitegen.render.notes import Note, Scope
from sitegen.scoring.schema import SHAPES

# Of the site's own tables, not a release's. Users' text has its quotes escaped, so it matches neither.
ROW = re.compile(r'data-row="([^/"@]+/[a-z]+/[^/"]*)/')
SAID = re.compile(r'data-caveat="([^"]*)"')


def shown(html: str) -> Scope:
    found: dict[str, set[str]] = {}
    for ref in (Ref.parse(f"{row}/") for row in set(ROW.findall(html))):
        found.setdefault(ref.benchmark, set()).update(ref.models if ref.table in SHAPES else ())
    return {id: sorted(models) for id, models in sorted(found.items())}


def owed(html: str, boards: Mapping[str, Board]) -> Iterator[tuple[Board, list[Note]]]:
    scope, said = shown(html), {id for ids in SAID.findall(html) for id in ids.split()}
    for board in (boards[id] for id in scope if id in boards):

        def is_said(kind: str, id: str, board: Board = board) -> bool:
            """One that is true of every model may be said once, or of each."""
            each = (one.id for model in scope[board.id] for one in board.caveats.own.get(model, ()) if one.kind == kind)
            return id in said or f"{board.id}/{kind}/" in said or said.issuperset(list(each) or [id])

        if missing := [one for one in notes.beside(board, scope[board.id], scope) if not is_said(one.kind, one.id)]:
            yield board, notes.notes(board, missing)
