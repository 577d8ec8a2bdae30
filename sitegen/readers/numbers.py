"""Numbers as people write them."""

import re

from sitegen.errors import Problem
from sitegen.readers.cells import FULL_WIDTH, fold, quoted, values_entry
from sitegen.readers.cells import MISSING as MISSING
from sitegen.readers.table import Table

PLAIN = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
YES = frozenset(("true", "yes", "y", "t", "met", "x", "✓", "✔", "☑", "checked"))
NO = frozenset(("false", "no", "n", "f", "not met", "unmet", "☐", "unchecked"))
# "3 - Somewhat", "Somewhat (3)" and "57.3%".
NUMBER_FIRST = re.compile(r"([-+]?[0-9]+(?:[.,][0-9]+)?)(?: *%| *[-–—:=(] *[^\W\d_][^0-9]*|[.)] +[^\W\d_][^0-9]*)")
NUMBER_LAST = re.compile(r"[^\W\d_][^0-9]* \(([-+]?[0-9]+(?:[.,][0-9]+)?)\)")
LARGEST = 1e9
OTHER = {".": ",", ",": "."}


def truth(text: str) -> bool | None:
    number = text.replace(",", ".")
    if PLAIN.fullmatch(number) and text != "1,000":
        return {1.0: True, 0.0: False}.get(float(number))
    if fold(text) in YES:
        return True
    return False if fold(text) in NO else None


def bare(rating: str) -> str:
    """A rating's number, without the words or the percent sign beside it."""
    found = len(rating) <= 200 and (NUMBER_FIRST.fullmatch(rating) or NUMBER_LAST.fullmatch(rating))
    return found[1] if found else rating


def reading(text: str, mark: str) -> str | None:
    """The number in plain form if `mark` is the decimal mark, "" if it is missing, None if it is no number."""
    if len(text) > 40:
        return None
    if mark != "." or not PLAIN.fullmatch(text):
        if text.casefold() in MISSING:
            return ""
        text = text.translate(FULL_WIDTH).replace("−", "-").replace("–", "-")
        grouping = f"[{OTHER[mark]} \u202f'’]"
        if re.fullmatch(rf"[-+]?[1-9][0-9]{{0,2}}({grouping}[0-9]{{3}})+([{mark}][0-9]*)?", text):
            text = re.sub(grouping, "", text)
        if OTHER[mark] in text:
            return None
        text = text.replace(mark, ".")
    return text if PLAIN.fullmatch(text) and abs(float(text)) <= LARGEST else None


def _mark(values: list[str]) -> str | None:
    """The decimal mark that some value leaves no doubt about, if the values agree on it."""
    if not any("," in value for value in values):
        return "."
    sure = {mark for v in values for mark in OTHER if reading(v, mark) and reading(v, OTHER[mark]) is None}
    return sure.pop() if len(sure) == 1 else None


def normalise(table: Table, name: str, decimal: str | None) -> list[Problem]:
    """Rewrite a column as plain numbers. What cannot be read in exactly one way is reported and left blank."""
    column = table[name]
    sure = decimal or _mark(column.values)
    marks = [sure] if sure else list(OTHER)
    readings = {value: {reading(value, mark) for mark in marks} - {None} for value in column.values}

    def explain(row: int) -> tuple[str, str]:
        text = column[row]
        if readings[text]:
            cause = f"The {name} {quoted(text)} can be read in two ways."
            return cause, """Set the source's decimal mark: decimal: "," or decimal: "."."""
        fix = f"Correct it, or give its number (none if it is not rated): {values_entry(name, text, 'NUMBER')}."
        if name not in ("verdict", "value"):
            fix += f""" If the column means something else, add set: {{{name}: ""}}."""
        return f"The {name} {quoted(text)} is not a number, or is too large.", fix

    table[name] = column.map(lambda value: next(iter(readings[value])) or "" if len(readings[value]) == 1 else "")
    return table.flag("not a number", column.test(lambda value: len(readings[value]) != 1), explain, column)
