"""The page on which a reader picks rows of the published estimates, and sees them drawn."""

from dataclasses import dataclass
from typing import Any

from sitegen.compose import citing
from sitegen.compose.output import Context
from sitegen.compose.site import Site
from sitegen.exhibits import overview
from sitegen.findings.board import Board
from sitegen.model.caveat import Weight
from sitegen.model.exhibit import Exhibit
from sitegen.model.sheet import Row
from sitegen.pages.assets import PLOTLY
from sitegen.render import names, notes
from sitegen.render.words import word
from sitegen.scoring.schema import FEW_CLUSTERS


@dataclass
class Explore(Context):
    template = "explore.html"
    board: Board
    exhibits: list[Exhibit]
    """The scores by each slice but risk."""
    vocabulary: dict[str, Any]
    """Names, order and units, for the script. The figures themselves come from the published table."""


def _measure(board: Board, row: Row) -> dict[str, Any]:
    measure, label = row["measure"], row["label"]
    style, name = row.sheet.style(row, "value"), names.measure(board, measure)
    return style._asdict() | {
        "measure": measure,
        "label": label,
        "name": word("named_level", slice=name, level=names.label(board, label)) if label else name,
        "about": str(names.definition(board, measure)),
        # The whole scale, so that small gaps look small.
        "range": [board.low, board.high] if measure == "score" else [0, 100] if style.unit else [0],
    }


def _vocabulary(board: Board) -> dict[str, Any]:
    examples: dict[tuple[str, str], Row] = {}
    for row in board["estimates"]:
        if row["value"] is not None:
            examples.setdefault((row["measure"], row["label"]), row)

    def named(id: str, name: str) -> dict[str, Any]:
        return {"id": id, "name": name}

    return {
        "id": board.id,
        "mark": ". ".join(note.label for note in notes.of_board(board) if note.weight is Weight.BANNER),
        "few": FEW_CLUSTERS,
        "reported": board.reported,
        "measures": [
            _measure(board, examples[key]) for key in sorted(examples, key=lambda k: (k[0] != "score", bool(k[1])))
        ],
        "axes": [named(axis, names.scored(board, axis)) for axis in board.axes],
        "slices": [
            named(name, names.label(board, name)) | {"levels": [named(one, names.label(board, one)) for one in levels]}
            for name, levels in board.slices.items()
        ],
    }


def add_board(site: Site, board: Board) -> None:
    exhibits = [site.chart(board, overview.by_slice(board, name)) for name in board.slices if name != "risk"]
    site.page(
        f"{board.address}explore/",
        word("page.explore.title", title=names.title(board)),
        Explore(board, list(filter(None, exhibits)), _vocabulary(board)),
        description=citing.banner(board, word("page.explore.about", title=names.title(board))),
        head=site.render("scripts.html", scripts=(PLOTLY, "assets/tables.js", "assets/explore.js")),
    )
