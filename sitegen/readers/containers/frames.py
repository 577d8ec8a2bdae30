"""A pandas data frame as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from sitegen import limits
from sitegen.errors import InputError, Problem
from sitegen.readers.cells import among, text_of, tidy
from sitegen.readers.column import Column
from sitegen.readers.paths import over_limit
from sitegen.readers.table import Place, Table

NAME = "judgments"


def _text(value: Any) -> str:
    return text_of(value.tolist() if isinstance(value, np.generic | np.ndarray) else value)


def _column(series: "pd.Series[Any]") -> Column:
    if series.dtype == object:
        # Cells may be lists, which cannot be hashed, or True beside 1, which hash alike.
        return Column.of("" if blank else _text(value) for value, blank in zip(series, series.isna(), strict=True))
    codes, values = pd.factorize(series)
    return Column.of([*map(_text, values.tolist()), ""]).take(codes)


def table(frame: pd.DataFrame, names: Sequence[str], *, everything: bool) -> Table:
    """Rows are numbered by position, from 1."""
    if not len(frame):
        raise InputError(Problem("empty file", "There are no rows.", "Pass at least one judgment.", NAME))
    if len(frame) > limits.ROWS:
        raise over_limit(NAME, limits.ROWS, "rows")
    header = [tidy(str(name)) for name in frame.columns]
    ours = among(names)
    fields = {}
    for position, theirs in enumerate(header):
        name = ours(theirs) or (theirs if everything else None)
        if name:
            if name in fields:
                raise InputError(Problem("column twice", f"Two columns are called {name!r}.", "Drop one.", NAME))
            fields[name] = _column(frame.iloc[:, position])
    return Table.of(Place(NAME, lambda record: record + 1), len(frame), fields, header)
