"""Checks every figure on a page, as it is displayed, against its row."""

import math
import re
from collections.abc import Mapping
from functools import cache, lru_cache, partial
from typing import Any
from urllib.parse import quote, unquote

import pandas as pd
from babel.numbers import get_decimal_symbol, get_group_symbol

from sitegen.record import changes
from sitegen.report import catalogue
from sitegen.report.addresses import slug
from sitegen.report.numbers import rounded
from sitegen.scoring.schema import SHAPES, finish
from sitegen.verify import scan
from sitegen.verify.copy import Copy, parse_table, reading
from sitegen.verify.report import Report
from sitegen.verify.scan import Shown

DISPLAYED = re.compile(r"([+−-]?)([0-9][0-9,]{0,40}(?:\.([0-9]{1,20}))?)")
SMALL_P = 0.001
# A correction keeps its own two tables, since later ones move the figures again.
RECORDED = re.compile(r"(correction-[0-9-]+):(old|new)")


@lru_cache(maxsize=4096)
def in_english(text: str, language: str) -> str:
    """A displayed number, with the signs of a language's decimals and thousands as English has them."""
    locale = catalogue.locale_of(language)
    signs = {get_decimal_symbol(locale): ".", get_group_symbol(locale): ","}
    # Whichever of the two the language does not use may not pass for the English one.
    return "".join(signs.get(letter, "?" if letter in ".," else letter) for letter in text)


def displays(text: str, value: float, column: str) -> bool:
    """Whether `text` is `value`, rounded to the decimals that it shows."""
    if text == f"<{SMALL_P}":
        return column in ("p", "p_holm") and value < SMALL_P
    match = DISPLAYED.fullmatch(text)
    if not match or not math.isfinite(value):
        return False
    sign, digits, decimals = match.groups(default="")
    if digits != rounded(value, len(decimals)):
        return False
    # 0.6 is no "1". The end of an interval may be rounded onto the end of its scale.
    is_coarse = not decimals and not value.is_integer() and abs(value) < 10
    if is_coarse and not (column in ("low", "high") and abs(value - round(value)) < 0.05):
        return False
    return (sign in ("−", "-")) == (value < 0) or not digits.strip("0.")


class _Table:
    """A table's cells, by the keys as a figure spells them."""

    def __init__(self, keys: list[str], frame: pd.DataFrame) -> None:
        quoted = cache(partial(quote, safe=""))
        spelt = [map(quoted, frame[key].tolist()) for key in keys]
        self.rows = {",".join(key): at for at, key in enumerate(zip(*spelt, strict=True))}
        self.frame = frame
        self.columns: dict[str, list[Any]] = {}
        self.subjects = [column for column in ("model", "other") if column in frame]

    def cell(self, at: int, column: str) -> Any:
        if column not in self.columns:
            values = self.frame[column]
            numeric = pd.api.types.is_numeric_dtype(values)
            self.columns[column] = (values.to_numpy(float, na_value=math.nan) if numeric else values).tolist()
        return self.columns[column][at]


def _is_value(given: str | None, value: float) -> bool:
    try:
        return math.isclose(float(given or ""), value, rel_tol=1e-9)
    except ValueError:
        return False


class Figures:
    """`releases` are those whose figures the pages may quote, by name."""

    def __init__(self, copy: Copy, releases: Mapping[str, Copy], report: Report) -> None:
        self.copy = copy
        self.releases = releases
        self.report = report
        self.tables: dict[tuple[str, str], _Table | None] = {}

    def _open(self, source: str, name: str) -> _Table | None:
        """None for a table that is rightly absent, so that its figures cannot be checked."""
        release, _, id = source.rpartition("@")
        recorded = RECORDED.fullmatch(release)
        if recorded and name == "estimates":
            address = f"corrections/{recorded[1]}/{recorded[2]}.csv"
            with reading(self.copy.shown(address), self.report):
                return _Table(SHAPES[name].keys, parse_table(name, self.copy.read(address), self.copy.manifest.rules))
        copy = self.releases.get(release) if release else self.copy
        if copy and id in copy.manifest.benchmarks and name in copy.shapes:
            address = f"data/{id}/{name}.csv"
            if address in copy.withdrawn:
                self.report.limits.append(f"{copy.shown(address)} was withdrawn, so its figures were not checked.")
                return None
            with reading(copy.shown(address), self.report):
                return _Table(copy.shapes[name].keys, copy.table(id, name))
        return _Table(SHAPES[name].keys, finish(name, []))

    def _fault(self, figure: Shown) -> str:
        parts = (figure.row or "").split("/")
        if len(parts) != 4 or parts[1] not in SHAPES:
            return "names no row of a table"
        source, name, key, column = *parts[:3], parts[3].removeprefix("-")
        if (source, name) not in self.tables:
            self.tables[source, name] = self._open(source, name)
        table = self.tables[source, name]
        if table is None:
            return ""
        self.report.counts["figure"] += 1
        at = table.rows.get(key)
        if at is None or (column not in table.columns and column not in table.frame):
            return "names a row that its table does not have"
        value = table.cell(at, column)
        # A minus before the column turns a comparison round.
        if parts[3] != column and not isinstance(value, str):
            value = -value
        if figure.text is None:
            return "holds markup, so what it displays cannot be told"
        number = in_english(figure.text.strip(), self.copy.manifest.language)
        if not (figure.text == value if isinstance(value, str) else displays(number, value, column)):
            return f"is displayed as {figure.text!r:.40}, but its row has {value!r:.40}"
        if not (figure.value == value if isinstance(value, str) else _is_value(figure.value, value)):
            return f"has the value {figure.value!r:.40}, but its row has {value!r:.40}"
        for model in figure.models if table.subjects else ():
            if all(table.cell(at, subject) != model for subject in table.subjects):
                return f"stands under the model {model!r:.80}, but is another model's"
        return ""

    def headlines(self) -> dict[str, dict[str, str]]:
        """The scores that each page must show, with their models. One turned into text would otherwise go unseen."""
        needed: dict[str, dict[str, str]] = {}
        for id in self.copy.manifest.benchmarks:
            with reading(self.copy.shown(f"data/{id}/estimates.csv"), self.report):
                rows = self.copy.table(id, "estimates")
                for model in rows["model"][changes.is_headline(rows) & rows["value"].notna()]:
                    row = f"{id}/estimates/{quote(model, safe='')},score,,,,/value"
                    for page in (f"benchmarks/{id}/", f"benchmarks/{id}/models/{slug(model)}/"):
                        needed.setdefault(f"{page}index.html", {})[row] = model
        return needed

    def _misnamed(self, figure: Shown, model: str) -> str:
        """Swapping two names on a board would leave every figure true to its row."""
        names = self.copy.manifest.benchmarks[str(figure.row).partition("/")[0]].models
        texts = figure.lead()
        others = sorted(texts & set(names.values()))
        return f"stands beside the name {others[0]!r:.80}" if others and names.get(model) not in texts else ""

    def page(self, holder: Copy, address: str, needed: Mapping[str, str]) -> None:
        """`holder` is the copy that has the page: this one, or the export around it."""
        shown = holder.shown(address)
        unseen = dict(needed)
        with reading(shown, self.report):
            page = holder.read(address).decode(errors="replace")
            self.report.counts["page"] += 1
            for figure in scan.figures(page, bare=bool(needed)):
                fault = self._fault(figure)
                if figure.tag == "data" and figure.models and figure.row in unseen:
                    model = unseen.pop(str(figure.row))
                    fault = fault or self._misnamed(figure, model)
                if fault:
                    name = unquote(figure.row or figure.text or "")
                    self.report.fail("figure differs", shown, f"The figure {name:.300} {fault}.")
            for row in unseen:
                self.report.fail("figure differs", shown, f"The score {unquote(row)} is not on the page as a figure.")
