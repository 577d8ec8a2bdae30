"""A chart's rows as a file that still says what they are when it is opened alone."""

import csv
import io
from typing import Any

from sitegen.report import names, notes
from sitegen.report.board import Board, once_per_board
from sitegen.report.charts.chart import Chart
from sitegen.report.ref import MODEL_COLUMNS
from sitegen.report.table import Row
from sitegen.report.text import joined, plain
from sitegen.scoring.csvfile import defuse

# They follow the table's own columns.
CONTEXT = ("benchmark", "wave", "title", "version", "date", "source", "release", "caveats")
# In a chart of one model against others, these come last: the chart's own figure, in that model's favour.
LEAD = ("lead_of", "lead")


@once_per_board
def _context(board: Board, *models: str) -> list[str]:
    config = board.config
    only = models[0] if len(models) == 1 else None
    found = notes.of_model(board, only) if only else notes.among(board, models)
    return [
        board.id,
        (config.date or "") if len(board.waves) > 1 else "",
        names.subject(board) if config.topic else config.title,
        config.version,
        names.dated(board, only),
        f"{names.credit(board).removesuffix('.')}. {names.sponsors(board)}",
        names.release(board.as_first_released),
        plain(joined([notes.banner(found), notes.rest(found)])),
    ]


def of(board: Board, chart: Chart) -> bytes:
    """Written from the rows at hand, since a site has hundreds of these small files."""
    sourced = {(row.table.benchmark, row.position): (cell, row) for cell, row in chart.sourced()}
    first: Row = next(iter(sourced.values()))[1]
    columns = list(first.table.columns)
    subjects = [key for key in first.table.keys if key in MODEL_COLUMNS]
    is_lead = first.table.name == "comparisons" and bool(chart.prefix)
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*columns, *CONTEXT, *(LEAD if is_lead else ())])
    for cell, row in sourced.values():
        values: list[Any] = [row[name] if name in row.table.columns else None for name in columns]
        values += _context(board.others[row.table.benchmark], *(row[key] for key in subjects if row[key]))
        if is_lead:
            values += [chart.lines[0].model, cell.sort]
        writer.writerow([defuse(value) if isinstance(value, str) else value for value in values])
    return file.getvalue().encode()
