"""Which released estimates no longer stand."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from sitegen.config.corrections import COLUMNS
from sitegen.scoring.schema import SHAPES, finish

KEYS = SHAPES["estimates"].keys
FIGURES = ("value", "low", "high")
SIDES = [f"{name}_{side}" for side in ("old", "new") for name in FIGURES]
# Tables are rounded to six decimals, and two machines may round a half either way.
ROUNDING = 1.5e-6
Resolve = Callable[[str], str]


def _differ(one: "pd.Series[float]", other: "pd.Series[float]") -> Any:
    return ~np.isclose(one.to_numpy(float), other.to_numpy(float), 0, ROUNDING, equal_nan=True)


def _keyed(table: pd.DataFrame, resolve: Resolve) -> pd.DataFrame:
    """By the ids of today, so that a renamed model is still itself. `spelt` keeps the table's own."""
    keyed = table.assign(spelt=table["model"], model=table["model"].map(resolve).astype("str")).set_index(KEYS)
    return keyed[~keyed.index.duplicated()]


class Baseline:
    """A release's estimates, as the corrections so far have left them.

    Scoring rules differ in their intervals, never in a value or its standard error. So between two sets of rules an
    interval counts as changed only where the standard error or the number of clusters behind it did.
    """

    def __init__(self, released: pd.DataFrame, rules: int | None, resolve: Resolve) -> None:
        """`rules` is None for figures that somebody else reported, which no rules touch."""
        self.resolve = resolve
        self.rows = self._columns(_keyed(released, resolve)).assign(rules=float("nan") if rules is None else rules)
        self.published = self.rows[list(FIGURES)].notna()

    @staticmethod
    def _columns(keyed: pd.DataFrame) -> pd.DataFrame:
        numbers = [*FIGURES, "se", "clusters", "decimals"]
        return keyed.reindex(columns=["spelt", *numbers]).astype(dict.fromkeys(numbers, float))

    def _paired(self, new: pd.DataFrame) -> pd.DataFrame:
        """`model` is the id of today. Other columns end in _old and _new; `model_new` is blank where a row is gone."""
        sides = (("old", self.rows.loc[new.index]), ("new", new))
        parts = [rows[["spelt", *FIGURES, "decimals"]].add_suffix(f"_{side}") for side, rows in sides]
        both = pd.concat(parts, axis=1).rename(columns={"spelt_old": "model_old", "spelt_new": "model_new"})
        return both.fillna({"model_new": ""}).reset_index()

    def against(self, table: pd.DataFrame | None, rules: int) -> pd.DataFrame:
        """The rows whose value or interval changed or went. A new row, or a blank that was filled, changes nothing."""
        table = finish("estimates", []) if table is None else table
        old, new = self.rows, self._columns(_keyed(table, self.resolve)).reindex(self.rows.index)
        value, low, high = (self.published[name] & _differ(old[name], new[name]) for name in FIGURES)
        spread = old["se"].notna() & (_differ(old["se"], new["se"]) | _differ(old["clusters"], new["clusters"]))
        other_rules = old["rules"].notna() & (old["rules"] != rules)
        return self._paired(new[value | spread.where(other_rules, low | high)])

    def follows(self, recorded: pd.DataFrame) -> bool:
        """Whether a correction's old values are the ones that stand."""
        given = _keyed(recorded, self.resolve)
        if not given.index.isin(self.rows.index).all():
            return False
        return not any(_differ(self.rows.loc[given.index, name], given[f"{name}_old"]).any() for name in FIGURES)

    def apply(self, recorded: pd.DataFrame, rules: int | None) -> None:
        given = _keyed(recorded, self.resolve)
        self.rows.loc[given.index, list(FIGURES)] = given[SIDES[3:]].to_numpy(float)
        self.rows.loc[given.index, ["se", "clusters", "decimals"]] = float("nan")
        if rules is not None:
            self.rows.loc[given.index, "rules"] = self.rows.loc[given.index, "rules"] * 0 + rules


def moved(old: pd.DataFrame, new: pd.DataFrame | None, resolve: Resolve) -> pd.DataFrame:
    """Between two tables that were made under the same rules."""
    return Baseline(old, None, resolve).against(new, 0)


def written(rows: pd.DataFrame) -> str:
    """Moved rows as a correction records them, the overall scores first."""
    rows = rows.iloc[np.argsort(~is_headline(rows).to_numpy(), kind="stable")]
    return rows[[*KEYS, *SIDES]].to_csv(index=False, header=list(COLUMNS), lineterminator="\n", float_format="%.15g")


def recorded(text: str, resolve: Resolve) -> pd.DataFrame:
    """What `written` wrote, in the shape of moved rows."""
    rows = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False, header=0, names=[*KEYS, *SIDES])
    rows[SIDES] = rows[SIDES].mask(rows[SIDES] == "").astype(float)
    own = {"model_old": rows["model"], "model_new": rows["model"].where(rows["value_new"].notna(), "")}
    return rows.assign(**own, model=rows["model"].map(resolve).astype("str"), decimals_old=np.nan, decimals_new=np.nan)


def side(rows: pd.DataFrame, which: str) -> pd.DataFrame:
    """The old or the new values of moved rows, as a table of estimates."""
    values = rows.rename(columns={f"{name}_{which}": name for name in FIGURES})
    return finish("estimates", values[[*KEYS, *FIGURES]].dropna(subset=list(FIGURES), how="all"))


def is_headline(rows: pd.DataFrame) -> "pd.Series[bool]":
    blank = [name for name in ("axis", "slice", "label") if name in rows]
    return (rows["measure"] == "score") & (rows[blank] == "").all(axis=1)
