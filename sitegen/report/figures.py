"""A row's value, its interval, or both, as a sentence holds them."""

from sitegen.report.table import Row
from sitegen.report.text import Figure, Missing, Text
from sitegen.report.words import _


def no_data() -> Missing:
    return Missing(_("no data"))


def figure(row: Row, column: str = "value", *, signed: bool = False, near: float | None = None) -> Figure | Missing:
    return row.figure(column, signed=signed, near=near) or no_data()


def interval(row: Row, column: str = "value", *, signed: bool = False, near: float | None = None) -> Text:
    """That of the negative, if `column` starts with a minus. Blank if the row has none."""
    if row.spans_its_scale:
        return Missing(_("too few to say"))
    ends = ("-high", "-low") if column.startswith("-") else ("low", "high")
    low, high = (row.figure(end, signed=signed, near=near) for end in ends)
    if low is None or high is None:
        return Text()
    return _("{low} to {high}", low=low, high=high)


def stated(row: Row, column: str = "value", *, signed: bool = False, near: float | None = None) -> Text:
    shown = figure(row, column, signed=signed, near=near)
    ends = interval(row, column, signed=signed, near=near)
    return Text(shown, " (", ends, ")") if ends else shown


def out_of(row: Row, some: str, total: str) -> Text:
    return _("{some} of {total}", some=figure(row, some), total=figure(row, total))
