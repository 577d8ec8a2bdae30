"""What a table loses when the publisher withholds the rows, the labels or the weights."""

import pandas as pd

from sitegen.config.benchmark import Benchmark

# The tables that name items, or give one reading's verdicts.
OF_ROWS = ("items", "example", "reading")


def _secret_parameters(benchmark: Benchmark, rules: int) -> list[str]:
    secret = ["weight", "anchor", "range", "do_nothing"]
    if rules >= 2:
        secret += ["cap", "axis_low", "axis_high"]
    if "weights" in benchmark.withhold:
        secret.append("level_weight")
    if benchmark.method.open_options.get("harmful_at") in benchmark.withhold:
        secret.append("harmful_at")
    return secret


def _hidden(name: str, table: pd.DataFrame, benchmark: Benchmark, rules: int) -> "pd.Series[bool] | bool":
    labels = "labels" in benchmark.withhold
    if name in OF_ROWS:
        return not benchmark.ships_rows
    if name in ("failures", "failure_levels"):
        if labels:
            return table["kind"] != "axis"
        return table["kind"].isin([] if benchmark.ships_rows else ["criterion"])
    if name == "parameters" and (labels or "weights" in benchmark.withhold):
        return table["parameter"].isin(_secret_parameters(benchmark, rules))
    if name in ("estimates", "agreement", "opinions") and labels:
        return table["label"] != ""
    return name == "confusion" and labels


def _sensitivity(table: pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """The score with one weight doubled gives that weight away; its rank does not."""
    scaled = table["change"].isin(["halved", "doubled"])
    table = table.assign(value=table["value"].mask(scaled | (table["change"] == "unweighted")))
    if "labels" in benchmark.withhold:
        numbers = {label: f"label {number}" for number, label in enumerate(table["of"][scaled].unique(), 1)}
        table["of"] = table["of"].mask(scaled, table["of"].map(numbers))
    return table


def published(name: str, table: pd.DataFrame, benchmark: Benchmark, rules: int) -> pd.DataFrame:
    if not benchmark.withhold:
        return table
    if name == "sensitivity" and {"labels", "weights"} & set(benchmark.withhold):
        table = _sensitivity(table, benchmark)
    if "examples" in table and not benchmark.ships_rows:
        table = table.assign(examples="")
    hidden = pd.Series(_hidden(name, table, benchmark, rules), table.index, bool)
    return table[~hidden].reset_index(drop=True)
