"""What may be said of a difference under rules 3. It is decided here once, for two models and for two waves alike."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sitegen.scoring.differences import Differences
from sitegen.scoring.jackknife import NOISE
from sitegen.scoring.methods.rows import Floats, Ints
from sitegen.scoring.schema import FEW_CLUSTERS

AHEAD = "ahead"
CLOSE = "close"
NOT_ENOUGH_EVIDENCE = "not_enough_evidence"
NOT_COMPARED = "not_compared"
# Two values are close when their difference is surely within this share of the scale.
CLOSE_WITHIN = 0.1


@dataclass(frozen=True)
class OtherValues:
    """What else a value may be: with its gaps at their worst, and as people would have rated it. Blank if unknown."""

    at_worst: Floats
    corrected: Floats

    def take(self, positions: Ints) -> "OtherValues":
        return OtherValues(self.at_worst[positions], self.corrected[positions])


def decide(
    differences: Differences, refusal: NDArray[Any], one: OtherValues, other: OtherValues, sign: int
) -> dict[str, Any]:
    """The test's columns, with `state`, `reason` and `separated`.

    `refusal` is the reason why a pair cannot be compared, or blank. `sign` is 1 if higher is better, else -1.
    The state `ahead` says that the better of the two is ahead, whichever that is.
    """
    outcome = differences.test(rules=3)
    noise = NOISE * differences.measure.span
    near = CLOSE_WITHIN * differences.measure.span
    direction = np.sign(differences.value)
    one_at_worst = one.at_worst - differences.other
    other_at_worst = differences.one - other.at_worst
    leader_at_worst = np.where(sign * direction > 0, one_at_worst, other_at_worst)
    corrected = one.corrected - other.corrected

    found = outcome["found"] == "yes"
    narrow = (outcome["low"] >= -near) & (outcome["high"] <= near)
    # The first that applies. A comparison with a blank is false, so what is unknown stops no claim.
    cases: list[tuple[Any, str, Any]] = [
        (refusal != "", NOT_COMPARED, refusal),
        ((differences.clusters < FEW_CLUSTERS) | np.isnan(differences.se), NOT_ENOUGH_EVIDENCE, "few"),
        (found & (direction * leader_at_worst <= noise), NOT_ENOUGH_EVIDENCE, "blanks"),
        (found & (direction * corrected <= noise), NOT_ENOUGH_EVIDENCE, "audit"),
        (found, AHEAD, ""),
        (narrow & (np.fmax(np.abs(one_at_worst), np.abs(other_at_worst)) > near), NOT_ENOUGH_EVIDENCE, "blanks"),
        (narrow & (np.abs(corrected) > near), NOT_ENOUGH_EVIDENCE, "audit"),
        (narrow, CLOSE, ""),
    ]
    applies = [case[0] for case in cases]
    state = np.select(applies, [case[1] for case in cases], NOT_ENOUGH_EVIDENCE)
    reason = np.select(applies, [case[2] for case in cases], "chance")
    return outcome | {"state": state, "reason": reason, "separated": np.where(state == AHEAD, "yes", "no")}
