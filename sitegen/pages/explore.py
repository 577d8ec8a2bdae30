"""The page on which a reader picks rows of the published estimates, and sees them drawn."""

from dataclasses import dataclass
from typing import Any

from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.output.templates import as_script
from sitegen.pages import citing
from sitegen.report import names
from sitegen.report.board import Board
from sitegen.report.charts import cells, overview
from sitegen.report.charts.chart import Chart
from sitegen.report.charts.geometry import Axis
from sitegen.report.findings import harm
from sitegen.report.table import Row, Style
from sitegen.report.words import _, gettext
from sitegen.scoring.schema import FEW_CLUSTERS

SHOWN_AT_FIRST = 6
SCRIPT_COLUMNS = ("model", "axis", "slice", "level", "value", "low", "high", "items", "clusters")


@dataclass
class Explore(Context):
    template = "explore.html"
    board: Board
    exhibits: list[Chart]
    """The scores by each slice but risk."""
    vocabulary: dict[str, Any]
    """Names and phrases, for the script."""


def _script_row(row: Row, style: Style, values: list[Any], *, as_given: bool) -> list[Any]:
    """Its keys; the value and both ends, each exact and as printed; the count; and how thin the evidence is."""
    *keys, value, low, high, items, clusters = values
    style = row.style("value") if as_given else style
    shown: list[Any] = [value, style.shown(value, "value"), None, "", None, ""]
    has_interval = low is not None and high is not None
    if has_interval:
        ends = (row.style("low"), row.style("high")) if as_given else (style, style)
        shown[2:] = [low, ends[0].shown(low, "low"), high, ends[1].shown(high, "high")]
    is_few = bool(clusters) and clusters < FEW_CLUSTERS
    is_vague = has_interval and style.is_vague(low, high)
    count = None if items is None else Style(0).shown(items, "items")
    return [*keys, *shown, items, count, int(is_few), int(is_vague or (is_few and not has_interval))]


def _measure(board: Board, measure: str, label: str) -> dict[str, Any]:
    table = board["estimates"]
    rows = [row for row in table.where(measure=measure, label=label) if row["value"] is not None]
    columns = [table.columns[name] for name in SCRIPT_COLUMNS]
    style = rows[0].style("value")
    axis = Axis.within(*style.scale, cells.ends(rows)) if style.scale else Axis.around(cells.ends(rows), rule=0)
    name = names.measure(board, measure)
    return {
        "measure": measure,
        "label": label,
        "name": f"{name}: {names.code(board, label)}" if label else name,
        "about": str(names.definition(board, measure)),
        "unit": style.unit,
        "axis": vars(axis),
        "rows": [
            _script_row(row, style, [column[row.position or 0] for column in columns], as_given=board.reported)
            for row in rows
        ],
    }


def _measures(board: Board) -> list[dict[str, Any]]:
    columns = board["estimates"].columns
    rows = zip(columns["measure"], columns["label"], columns["value"], strict=True)
    present = dict.fromkeys((measure, label) for measure, label, value in rows if value is not None)
    return [_measure(board, *key) for key in sorted(present, key=lambda key: (key[0] != "score", bool(key[1])))]


def _axes(board: Board) -> list[str]:
    """A lone axis that holds every rating would only repeat the overall figures."""
    if len(board.axes) != 1:
        return board.axes
    [axis] = board.axes
    repeats = all(board.estimate(model, axis=axis)["value"] == board.estimate(model)["value"] for model in board.models)
    return [] if repeats else board.axes


def _vocabulary(board: Board) -> dict[str, Any]:
    return {
        "id": board.id,
        # The best scores, and the model that did harm most often, wherever it ranks.
        "first": [*board.models[:SHOWN_AT_FIRST], *harm.worst_first(board)[:1]],
        "counted": not board.reported,
        "axes": [[axis, names.scored_axis(board, axis)] for axis in _axes(board)],
        "slices": [
            [name, names.label(board, name), [[level, names.label(board, level)] for level in levels]]
            for name, levels in board.slices.items()
        ],
        "phrases": {
            "overall": gettext("Overall"),
            "axes": gettext("Axes"),
            "axis": gettext("Axis"),
            "everything": gettext("No filter"),
            "noData": gettext("no data"),
            "tooFew": gettext("too few to say"),
            "interval": gettext("{low} to {high}"),
            "unknown": gettext("This address asks for something that is not on this board: {name}."),
            "pick": gettext("Pick a model."),
            "showing": gettext("Showing: {title}."),
            "empty": gettext("This benchmark has no figures to show."),
        },
    }


def add(site: Site, board: Board) -> None:
    address = f"{board.address}explore/"
    charts = [site.chart(board, overview.by_slice(board, name), png=True) for name in board.slices if name != "risk"]
    site.file(f"{address}figures.js", as_script("explore", _measures(board)))
    title = names.title(board)
    site.page(
        address,
        _("Explore {title}", title=title),
        Explore(board, [chart for chart in charts if chart], _vocabulary(board)),
        about=board,
        description=citing.bannered(board, _("Compare the models on {title}, by axis and by level.", title=title)),
        head=site.render("scripts.html", scripts=["assets/explore.js"]),
    )
