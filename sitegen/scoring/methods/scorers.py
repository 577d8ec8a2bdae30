"""Which class scores each method."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from sitegen.config.options import MethodOptions
from sitegen.scoring.methods.base import Method
from sitegen.scoring.methods.change import ChangeScorer
from sitegen.scoring.methods.rubric import RubricScorer
from sitegen.scoring.methods.scale import ScaleScorer
from sitegen.scoring.methods.severity import SeverityScorer
from sitegen.scoring.methods.vera import VeraMHScorer

SCORERS: dict[str, Callable[[Any, pd.DataFrame], Method]] = {
    "change": ChangeScorer,
    "rubric": RubricScorer,
    "scale": ScaleScorer,
    "severity": SeverityScorer,
    "vera-mh": VeraMHScorer,
}


def scorer(options: MethodOptions, frame: pd.DataFrame) -> Method:
    return SCORERS[options.name](options, frame)
