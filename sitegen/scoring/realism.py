"""How lifelike the raters found each simulated user."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sitegen.scoring import setups
from sitegen.scoring.jackknife import clustered, symmetric
from sitegen.scoring.methods.base import mean
from sitegen.scoring.study import RESPONSE, Study


def _simulators(study: Study, rows: pd.DataFrame) -> "pd.Series[str]":
    """From the row, else from another row of its response, else from how its model was run."""
    named = rows["simulator"].astype(object).where(rows["simulator"] != "")
    named = named.fillna(named.groupby([rows[name] for name in RESPONSE], observed=True).transform("first"))
    stated = {model: min(own) for model, own in setups.setups(study)["simulator"].items() if len(own) == 1}
    return named.fillna(rows["model"].astype(object).map(stated)).fillna("")


def realism(study: Study) -> Iterator[dict[str, Any]]:
    """Averages nest as a score's do, and second opinions count. An item is one model's conversation."""
    if not study.benchmark.realism:
        return
    rows = study.frame.iloc[study.opinions.index]
    rows = rows.assign(simulator=_simulators(study, rows), cluster=study.opinions["cluster"])
    levels = ["simulator", "cluster", *RESPONSE, "rater"]
    for measure in study.benchmark.realism:
        means = rows[rows[measure].notna()].groupby(levels, observed=True)[measure].mean()
        for depth in (len(levels) - 1, levels.index("item") + 1):
            means = means.groupby(levels[:depth], observed=True).mean()
        for simulator, own in means.groupby("simulator"):
            cluster = own.index.get_level_values("cluster").to_numpy()
            found = clustered(cluster, [own.to_numpy(), np.ones(len(own))], mean)
            low, high = symmetric(*(np.array([found[name]]) for name in ("value", "se", "clusters")))
            yield found | {
                "measure": measure,
                "simulator": simulator,
                "low": low[0],
                "high": high[0],
                "items": len(own),
            }
