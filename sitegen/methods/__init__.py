"""A method says how judgments become additive sums, and how sums become its measures."""

import pandas as pd

from sitegen.config import options
from sitegen.methods.base import Method
from sitegen.methods.change import Change
from sitegen.methods.rubric import Rubric
from sitegen.methods.scale import Scale
from sitegen.methods.severity import Severity
from sitegen.methods.vera import VeraMH


def create(chosen: options.Computed, frame: pd.DataFrame) -> Method:
    match chosen:
        case options.Rubric():
            return Rubric(chosen, frame)
        case options.Severity():
            return Severity(chosen, frame)
        case options.VeraMH():
            return VeraMH(chosen, frame)
        case options.Scale():
            return Scale(chosen, frame)
        case options.Change():
            return Change(chosen, frame)
