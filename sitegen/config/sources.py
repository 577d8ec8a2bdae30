"""One entry under `sources`: which files to read, and how their fields become judgments."""

from typing import Literal

from sitegen.config.fields import Name, Strict, Text


class Join(Strict):
    path: Name
    by: dict[Name, Name]
    """Ours: theirs, for the columns that must match."""
    columns: dict[Name, Name]
    """Ours: theirs, for the columns to bring in."""


class Source(Strict):
    path: Name
    """A glob within the benchmark's folder; {name} captures a column, within one path segment."""
    format: Name | None = None
    """Told from the content by default."""
    sheet: Name | None = None
    columns: dict[Name, Name] = {}
    """Ours: theirs, dotted if nested, or a pattern such as "{a} ({b})"."""
    values: dict[Name, dict[Text, Text | None]] = {}
    """Per column, theirs: ours."""
    axes: dict[Name, Name] = {}
    """Ours: theirs, for a file with a column per axis."""
    set: dict[Name, Text] = {}
    """Constants; they win over the file."""
    join: Join | None = None
    use: Literal["score", "agreement"] = "score"
    """Calibration rounds and second opinions count towards agreement only."""
