"""Which released estimates no longer stand."""

from collections.abc import Callable

import pandas as pd

from sitegen.inference.schema import SHAPES, finish

KEYS = SHAPES["estimates"].keys
FIGURES = ("value", "low", "high")
# Tables are rounded to six decimals, and two machines may round a half either way.
ROUNDING = 1.5e-6


def moved(old: pd.DataFrame, new: pd.DataFrame | None, resolve: Callable[[str], str]) -> pd.DataFrame:
    """The old rows whose value or interval changed or went. A new row, or a blank that was filled, changes nothing.

    `model` is the id of today, so that a renamed model is still itself. Other columns end in _old and _new, and
    `model_new` is blank where the row is gone.
    """

    def side(table: pd.DataFrame, suffix: str) -> pd.DataFrame:
        own = table.reindex(columns=["model", *FIGURES, "decimals"]).add_suffix(suffix)
        return pd.concat([table[KEYS].assign(model=table["model"].map(resolve).astype("str")), own], axis=1)

    both = side(old, "_old").merge(side(finish("estimates", []) if new is None else new, "_new"), "left", KEYS)
    changed = pd.Series(False, both.index)
    for name in FIGURES:
        before, after = both[f"{name}_old"], both[f"{name}_new"]
        changed |= before.notna() & ~((before - after).abs() <= ROUNDING)
    return both[changed].fillna({"model_new": ""}).reset_index(drop=True)


def is_headline(rows: pd.DataFrame) -> "pd.Series[bool]":
    blank = [name for name in ("axis", "slice", "label") if name in rows]
    return (rows["measure"] == "score") & (rows[blank] == "").all(axis=1)
