"""How a number is printed. Pages, pictures, PDFs and scripts all get their figures from here."""

from collections.abc import Iterable
from functools import cache

from babel import Locale
from babel.numbers import get_decimal_symbol, get_group_symbol

from sitegen.report.words import language

# A table holds no more decimals than this.
MOST_DIGITS = 6


def rounded(value: float, digits: int) -> str:
    """Unsigned, and in English. A half goes up, as in a spreadsheet; the nudge is far below a table's last decimal."""
    return f"{abs(value) + 1e-10:,.{digits}f}"


@cache
def _signs(locale: Locale) -> dict[int, str]:
    return {ord("."): get_decimal_symbol(locale), ord(","): get_group_symbol(locale)}


def number(value: float, digits: int = 0, *, signed: bool = False, near: Iterable[float] = ()) -> str:
    """`near` holds limits and thresholds. A value that is not one of them gains digits until it does not look it."""
    for limit in near:
        if 0 < abs(value - limit) < 10**-digits:
            digits = digits_to_tell(value, limit, digits)
    text = rounded(value, digits)
    is_zero = not text.strip("0.")
    if language().code != "en":
        text = text.translate(_signs(language().locale))
    if is_zero:
        return text
    if value < 0:
        return f"−{text}"
    return f"+{text}" if signed else text


def digits_to_tell(one: float, other: float, least: int) -> int:
    """The fewest decimals at which two values of a table look different."""
    for digits in range(least, MOST_DIGITS):
        if number(one, digits) != number(other, digits):
            return digits
    return MOST_DIGITS


def digits_given(value: float, least: int = 0, most: int = MOST_DIGITS) -> int:
    """The fewest decimals that lose nothing of a value."""
    for digits in range(least, most):
        if round(value, digits) == value:
            return digits
    return most


def as_given(value: float, *, signed: bool = False) -> str:
    return number(value, digits_given(value), signed=signed)
