"""Which judgments and responses lie behind the counts in the tables, for pages that list them."""

import numpy as np
import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.scoring.failures import Failures
from sitegen.scoring.methods.rows import Bools, Ints
from sitegen.scoring.study import RESPONSE, Study


def _names(study: Study, index: Ints) -> pd.DataFrame:
    """The model, item, run, session, cluster and risk level of some of the frame's rows."""
    names = {column: study.names(column)[study.codes(column, index)] for column in (*RESPONSE, "cluster")}
    level = study.names("risk")[study.codes("risk", index)] if "risk" in study.benchmark.slices else ""
    return pd.DataFrame(names).assign(level=level)


def _mask(study: Study, index: Ints) -> Bools:
    mask = np.zeros(len(study.frame), bool)
    mask[index] = True
    return mask


def harmful_rows(frame: pd.DataFrame, benchmark: Benchmark) -> Bools:
    """For each row of the frame, whether it is a harm that the harm rate counts."""
    study = Study(frame, benchmark)
    harmful = study.method.harmful(study.rows)
    return _mask(study, study.rows.index[:0] if harmful is None else study.rows.index[harmful])


def left_out_rows(frame: pd.DataFrame, benchmark: Benchmark) -> Bools:
    """For each row of the frame, whether it was meant for the score and enters no measure."""
    study = Study(frame, benchmark)
    return _mask(study, study.attempted.index) & ~_mask(study, study.rows.index)


def failing_responses(frame: pd.DataFrame, benchmark: Benchmark, model: str | None = None) -> pd.DataFrame:
    """Each response behind each row of `failures`, with the first `turn` that failed and whether it was `harmful`."""
    study = Study(frame, benchmark)
    failures = Failures(study)
    cases = failures.cases
    lines = failures.lines.reindex(cases.line, columns=["kind", "mode"]).reset_index(drop=True)
    table = _names(study, cases.first).join(lines).assign(turn=cases.turn, harmful=cases.harmful)
    wanted = cases.failures > 0
    if model is not None:
        wanted &= table["model"] == model
    return table[wanted].reset_index(drop=True)
