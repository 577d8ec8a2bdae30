"""Verdicts that are sets of labels."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from sitegen.readers.judgments import codes
from sitegen.scoring.methods.base import Method
from sitegen.scoring.methods.rows import Bools, Floats, Rows


class LabelMethod(Method):
    """A row's verdict is its line in `carries`, which has a column per label.

    After the frame's own verdicts come each label alone, then the worst set and the best.
    """

    # The labels that a developer would want fewer of, each with how grave it is.
    faults: dict[str, float]

    def __init__(self, frame: pd.DataFrame, labels: list[str], worst: Iterable[str], best: Iterable[str]) -> None:
        super().__init__(frame)
        self.labels = labels
        sets = [set(verdict.split("|")) for verdict in frame["verdict"].cat.categories]
        sets += [{label} for label in labels]
        sets += [set(worst), set(best)]
        self.carries: Bools = np.array([[label in given for label in labels] for given in sets])
        # The labels that decide the score; the others are finer codes within them.
        self.deciding = len(labels)

    def verdicts(self) -> Floats:
        verdict = codes(self.frame["verdict"])
        return np.where(np.asarray(self.carries.any(axis=1))[verdict], verdict, np.nan)

    def extreme(self, rows: Rows, *, best: bool) -> float:
        return len(self.carries) - (1 if best else 2)

    def verdict_of(self, label: str) -> float:
        """The verdict that is this label alone."""
        return len(self.frame["verdict"].cat.categories) + self.labels.index(label)

    def failing(self, rows: Rows) -> Bools:
        return self.has(rows, self.faults)

    def has(self, rows: Rows, labels: Iterable[str]) -> Bools:
        """Which rows carry any of `labels`."""
        carried = self.carries[:, [self.labels.index(label) for label in labels]].any(axis=1)
        return np.asarray(carried).take(rows["verdict"].astype(np.intp))
