"""What the tables lose when the publisher withholds the rows, the labels or the weights.

A score is a weighted sum. Whoever has both the sum and its parts can solve for the weights, so since rules 3 the
parts go too: label rates for the weights of labels, the scores of axes for theirs, and those of risk levels for theirs.
"""

import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.config.methods import Scale, Severity
from sitegen.scoring.schema import FEW_CLUSTERS

# The tables that name items, or give one reading's verdicts.
OF_ROWS = ("items", "example", "reading")
# The measures in which no weight has a part.
UNWEIGHTED = ("harm_rate", "first_harm")


class Withholding:
    def __init__(self, benchmark: Benchmark, rules: int) -> None:
        method = benchmark.method
        self.benchmark = benchmark
        self.rules = rules
        self.labels = "labels" in benchmark.withhold
        self.weights = "weights" in benchmark.withhold
        self.either = self.labels or self.weights
        hides_parts = rules >= 3 and self.weights
        self.label_weights = rules >= 3 and self.either and isinstance(method, Severity)
        self.level_weights = hides_parts and bool(method.weights_by_level)
        self.axis_weights = (
            hides_parts and isinstance(method, Scale) and any(axis.weight != 1 for axis in method.axes.values())
        )

    def hidden_figures(self, table: pd.DataFrame) -> "pd.Series[bool]":
        """Which rows of `estimates`, or of a table with some of its keys, would give something away."""
        blank = pd.Series("", table.index)
        measure = table.get("measure", pd.Series("score", table.index))
        weighted = ~measure.isin(UNWEIGHTED)
        in_a_level = table.get("level", blank) != ""
        on_an_axis = table.get("axis", blank) != ""
        hidden = pd.Series(False, table.index)
        if self.labels:
            hidden |= table.get("label", blank) != ""
        if self.labels and self.rules >= 3:
            hidden |= measure == "not_relevant"
        if self.label_weights:
            hidden |= weighted & ~measure.isin(["score", "spread", "worst_of"])
            # The score of a few turns is little more than the weights of their labels.
            is_part = in_a_level | on_an_axis | ("position" in table) | ("rater" in table)
            if "clusters" in table:
                hidden |= weighted & is_part & (table["clusters"] < FEW_CLUSTERS)
        if self.level_weights:
            hidden |= weighted & in_a_level & (table.get("slice", pd.Series("risk", table.index)) == "risk")
        if self.axis_weights:
            hidden |= weighted & on_an_axis
        return hidden.astype(bool)

    def _secret_parameters(self) -> list[str]:
        secret = ["weight", "anchor", "range", "do_nothing"]
        if self.rules >= 2:
            secret += ["cap", "axis_low", "axis_high"]
        if self.weights:
            secret.append("level_weight")
        if self.benchmark.method.open_options.get("harmful_at") in self.benchmark.withhold:
            secret.append("harmful_at")
        return secret

    def _hidden(self, name: str, table: pd.DataFrame) -> "pd.Series[bool] | bool":
        if name in OF_ROWS:
            return not self.benchmark.ships_rows
        match name:
            case "estimates" | "comparisons" | "detectable" | "turns" | "lean" | "judges" | "panels":
                return self.hidden_figures(table)
            case "agreement" | "opinions" if self.labels:
                return table["label"] != ""
            case "confusion":
                return self.labels or self.label_weights
            case "parameters" if self.either:
                return table["parameter"].isin(self._secret_parameters())
            case "failures" | "failure_levels" if self.labels:
                return table["kind"] != "axis"
            case "failures" | "failure_levels" if not self.benchmark.ships_rows:
                return table["kind"].isin(["criterion", "label"] if self.label_weights else ["criterion"])
        return False

    def _sensitivity(self, table: pd.DataFrame) -> pd.DataFrame:
        """The score with one weight changed gives that weight away; its rank does not."""
        scaled = table["change"].isin(["halved", "doubled"])
        revealing = scaled | (table["change"] == "unweighted") | (self.rules >= 3)
        table = table.assign(value=table["value"].mask(revealing))
        if self.labels:
            numbers = {label: f"label {number}" for number, label in enumerate(table["of"][scaled].unique(), 1)}
            table["of"] = table["of"].mask(scaled, table["of"].map(numbers))
        return table

    def published(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        if not self.benchmark.withhold:
            return table
        if name == "sensitivity" and self.either:
            table = self._sensitivity(table)
        if "examples" in table and not self.benchmark.ships_rows:
            table = table.assign(examples="")
        hidden = pd.Series(self._hidden(name, table), table.index, bool)
        return table[~hidden].reset_index(drop=True)

    def ranks(self, ranks: pd.DataFrame, estimates: pd.DataFrame) -> pd.DataFrame:
        """A rank goes with the figure that it ranks. `estimates` is whole."""
        keys = ["measure", "axis", "slice", "level"]
        gone = pd.MultiIndex.from_frame(estimates[self.hidden_figures(estimates)][keys])
        return ranks[~pd.MultiIndex.from_frame(ranks[keys]).isin(gone)].reset_index(drop=True)
