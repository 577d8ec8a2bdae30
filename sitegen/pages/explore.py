"""The page on which a reader picks rows of the published estimates, and sees them drawn."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sitegen.charts.figures import Row
from sitegen.inference.schema import FEW_CLUSTERS
from sitegen.pages import addresses, overview, text, trust
from sitegen.pages.board import Board
from sitegen.pages.site import Site
from sitegen.pages.values import Job

PLOTLY = "assets/plotly.min.js"
SCRIPT = "assets/explore.js"


def add(site: Site, board: Board) -> None:
    if SCRIPT not in site.output.files:
        site.file(SCRIPT, site.asset(SCRIPT))
        script = _plotly()
        site.output.jobs.append(Job(PLOTLY, script, lambda: script))
    exhibits = [site.chart(board, overview.by_slice(board, name)) for name in board.slices if name != "risk"]
    site.page(
        f"{board.address}explore/",
        "explore.html",
        f"Explore {board.title}",
        description=f"{board.banner} Compare the models on {board.title}, by axis and by slice.".strip(),
        head="".join(f'<script src="{addresses.url(name)}" defer></script>' for name in (PLOTLY, SCRIPT)),
        board=board,
        cautions=trust.cautions(board),
        exhibits=list(filter(None, exhibits)),
        vocabulary=_vocabulary(board),
        few=overview.FEW,
    )


def _plotly() -> bytes:
    """Found without importing plotly, which is slow."""
    spec = find_spec("plotly")
    if not spec or not spec.origin:
        raise ModuleNotFoundError("plotly")
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_bytes()


def _vocabulary(board: Board) -> dict[str, Any]:
    """Names, order and units. The figures themselves come from the published table."""
    return {
        "id": board.id,
        "mark": "Synthetic data" if board.config.synthetic else "Reported, not recomputed" if board.reported else "",
        "draft": board.config.draft,
        "few": FEW_CLUSTERS,
        "reported": board.reported,
        "measures": _measures(board),
        "axes": [{"id": axis, "name": board.scored_axis(axis)} for axis in board.axes],
        "slices": [
            {"id": name, "name": board.label(name), "levels": [{"id": one, "name": board.label(one)} for one in levels]}
            for name, levels in board.slices.items()
        ],
    }


def _measures(board: Board) -> list[dict[str, Any]]:
    sheet = board["estimates"]
    examples: dict[tuple[str, str], int] = {}
    for position, (measure, label, value) in enumerate(
        zip(*(sheet.columns[name] for name in ("measure", "label", "value")), strict=True)
    ):
        if value is not None:
            examples.setdefault((measure, label), position)
    order = sorted(examples, key=lambda key: (key[0] != "score", bool(key[1])))
    return [_measure(board, Row(sheet, examples[key])) for key in order]


def _measure(board: Board, row: Row) -> dict[str, Any]:
    measure, label = row["measure"], row["label"]
    digits, unit = row.sheet.style(row, "value")
    name = board.measure_name(measure) + (f": {board.label(label)}" if label else "")
    return {
        "measure": measure,
        "label": label,
        "name": name,
        "about": f"{board.caption}. {text.plain(board.explained)}".rstrip(". ") if measure == "score" else name,
        "digits": digits,
        "unit": unit,
        # The whole scale, so that small gaps look small.
        "range": [board.low, board.high] if measure == "score" else [0, 100] if unit else [0],
    }
