"""One entry under `sources`: which files to read, and how their fields become judgments."""

# pydantic copies a default for each instance; ruff cannot see that these classes are its models.

import io
import ipaddress
import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, field_validator, model_validator

from sitegen.config.fields import Link, Name, Names, Strict, Text, one_or_many, refuse


def is_safe_address(url: str) -> bool:
    """https, or plain http to this machine. A password would be published with the address."""
    try:
        parts = urlsplit(url)
        if not parts.hostname or "@" in parts.netloc or "\\" in url or parts.port == 0:
            return False
        return parts.scheme == "https" or (
            parts.scheme == "http"
            and (parts.hostname == "localhost" or ipaddress.ip_address(parts.hostname).is_loopback)
        )
    except ValueError:
        return False


class Pin(Strict):
    """A file in the benchmark's folder, which may have to be fetched."""

    path: Name
    """A glob within the benchmark's folder; {name} captures a column, within one path segment."""
    url: Link | None = None
    """Where `sitegen fetch` gets the file. It is published."""
    sha256: Name | None = None
    """The hash of the file. Any other file is refused."""

    @field_validator("sha256")
    @classmethod
    def _hex(cls, digest: str) -> str:
        if not re.fullmatch(r"[0-9a-fA-F]{64}", digest):
            raise refuse("bad value", "A sha256 is 64 hex digits.", "Copy it from what 'sha256sum FILE' prints.")
        return digest.lower()

    @model_validator(mode="after")
    def _fetchable(self) -> Self:
        if self.url and not self.sha256:
            raise refuse("missing key", "A 'url' needs a 'sha256'.", "Add what 'sha256sum FILE' prints.", "url")
        if self.url and not is_safe_address(self.url):
            cause = "The address is not https, or holds a user's name or password."
            raise refuse("bad link", cause, "Use a public https address.", "url")
        if self.sha256 and re.search(r"[*?{}\\:]|(^|/)([./]|$)", self.path):
            cause = "A pinned path is one visible file within the benchmark's folder."
            raise refuse("bad value", cause, "Write its name, with no pattern and no '..'.", "path")
        return self


class File(Pin):
    """How to open a file. Only `path` is needed, unless a message asks for more."""

    format: Name | None = None
    """Told from the content by default."""
    sheet: Name | None = None
    """The sheet of a workbook, or a pattern: "*" reads them all, and "{rater}" captures each one's name."""
    skip_sheets: Names = []
    """Names or patterns of sheets that match `sheet`, and are not to be read."""
    hidden: Literal["read", "skip"] | None = None
    """Whether the rows and sheets that a workbook hides count."""
    encoding: Name = "utf-8"
    """For a text file that is not UTF-8, such as cp1252 or utf-16."""
    delimiter: Literal[",", ";", "|", "tab"] | None = None
    """What separates the cells of a text table."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for numbers such as 1,234 that can be read in two ways."""
    header_row: Annotated[int, Field(ge=1, le=1000)] | None = None
    """The row that names the columns."""
    records: Name | None = None
    """The key, dotted if nested, under which a JSON document keeps its list of rows."""

    @field_validator("format")
    @classmethod
    def _any_case(cls, name: str) -> str:
        return name.casefold()

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding=name)
        except LookupError:
            fix = "Common ones are utf-8, cp1252 and utf-16."
            raise refuse("bad value", f"There is no text encoding {name!r}.", fix) from None
        return name


class Join(File):
    by: dict[Name, Name] = Field(min_length=1)
    """Ours: theirs, for the columns that must match."""
    columns: dict[Name, Name] = Field(min_length=1)
    """Ours: theirs, for the columns to bring in."""


class Source(File):
    columns: dict[Name, Name] = {}
    """Ours: theirs, dotted if nested, or a pattern such as "{a} ({b})"."""
    values: dict[Name, dict[Text, Text | None]] = {}
    """Per column, theirs: ours."""
    axes: dict[Name, Name] = {}
    """Ours: theirs, for a file with a column per axis; beside `models` or `raters`, for the keys in each cell."""
    models: dict[Name, Name] = {}
    """Ours: theirs, for a file with a column per model."""
    raters: dict[Name, Name] = {}
    """Ours: theirs, for a file with a column per rater."""
    rater_columns: Name | None = None
    """A pattern, such as "*", for a column per rater. It passes over the columns that have another use."""
    skip_columns: Names = []
    """Columns that match `rater_columns`, and are not to be read."""
    labels: dict[Name, Name] = {}
    """Ours: theirs, for a file with a tick-box column per label."""
    lists: Names = []
    """Our columns whose cells hold parallel lists; each position becomes a row."""
    where: dict[Name, Annotated[list[Text], BeforeValidator(one_or_many)]] = {}
    """Theirs: the values to keep. Other rows are not read."""
    skip_rows: dict[Name, Annotated[list[Text], BeforeValidator(one_or_many)]] = {}
    """Ours or theirs: the values whose rows are not read, such as Mean and SD."""
    set: dict[Name, Text] = {}
    """Constants; they win over the file."""
    join: Join | None = None
    """A second file that supplies more columns."""
    licence_file: Pin | None = None
    """The owner's licence, to be fetched with a pinned file. Name it LICENSE, and it ships with the rows."""
    use: Literal["score", "agreement", "audit"] = "score"
    """A second opinion counts towards agreement only. An audit is people's ratings of a random sample."""

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        shapes = [name for name in ("axes", "models", "raters", "rater_columns", "labels") if getattr(self, name)]
        # Axes may stand inside each cell of a column per model or per rater.
        if self.axes and (self.models or self.raters):
            shapes.remove("axes")
        if "verdict" in self.columns:
            shapes.append("a verdict column")
        if self.skip_columns and not self.rater_columns:
            raise refuse("bad value", "'skip_columns' goes with 'rater_columns'.", "Remove it.", "skip_columns")
        if len(shapes) > 1:
            cause = f"Both {shapes[0]} and {shapes[1]} say where the verdicts are."
            raise refuse("bad value", cause, "Keep one. To combine them, list the file once for each, with 'set'.")
        return self

    @property
    def verdict_fields(self) -> dict[tuple[str, str], str]:
        """The field behind each model, rater or label and each axis. A part that does not apply is ""."""
        outer = self.models or self.raters or self.labels
        if not outer:
            return {("", axis): theirs for axis, theirs in self.axes.items()}
        if not self.axes:
            return {(ours, ""): theirs for ours, theirs in outer.items()}
        return {
            (ours, axis): theirs.replace("{axis}", key) if "{axis}" in theirs else f"{theirs}.{key}"
            for ours, theirs in outer.items()
            for axis, key in self.axes.items()
        }

    @property
    def maps_verdicts(self) -> bool:
        return bool(self.verdict_fields or self.rater_columns) or "verdict" in self.columns
