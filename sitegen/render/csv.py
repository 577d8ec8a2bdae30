"""An exhibit's rows as a file that still says what they are when it is opened alone."""

import csv
import io
from collections.abc import Mapping
from functools import cache

from sitegen.findings.board import Board
from sitegen.model.exhibit import Exhibit
from sitegen.model.ref import SUBJECTS
from sitegen.render import names, notes, words
from sitegen.scoring.csvfile import defuse

# They follow the table's own columns.
CONTEXT = ("benchmark", "wave", "title", "version", "date", "source", "release", "caveats")


class ChartTables:
    def __init__(self, boards: Mapping[str, Board]) -> None:
        self.boards, self._context = boards, cache(self._worded)

    def _worded(self, id: str, *models: str) -> list[str]:
        board = self.boards[id]
        config, only = board.config, models[0] if len(models) == 1 else None
        found = notes.of_model(board, only) if only else notes.among(board, models)
        return [
            id,
            (config.date or "") if board.waves[1:] else "",
            config.title,
            config.version,
            names.dated(board, only),
            f"{names.credit(board).removesuffix('.')}. {names.sponsors(board)}",
            names.release(board),
            words.plain(f"{notes.banner(found)} {notes.rest(found)}"),
        ]

    def of(self, exhibit: Exhibit) -> bytes:
        """Written from the rows at hand, since a site has hundreds of these small files."""
        rows, sink = {(row.sheet.benchmark, row.position): row for row in exhibit.rows()}.values(), io.StringIO()
        first = next(iter(rows)).sheet
        columns, subjects = list(first.columns), [key for key in first.keys if key in SUBJECTS]
        writer = csv.writer(sink, lineterminator="\n")
        writer.writerow([*columns, *CONTEXT])
        for row in rows:
            own = [row[name] if name in row.sheet.columns else None for name in columns]
            cells = [*own, *self._context(row.sheet.benchmark, *filter(None, map(row.__getitem__, subjects)))]
            writer.writerow([defuse(cell) if isinstance(cell, str) else cell for cell in cells])
        return sink.getvalue().encode()
