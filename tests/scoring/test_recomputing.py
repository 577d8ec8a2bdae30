"""Whatever is scored is recomputed, to the byte, from the files that ship."""

import numpy as np
import pandas as pd
import pytest

from sitegen.readers.judgments import Loaded
from sitegen.record.manifest import Manifest
from sitegen.scoring import csvfile
from sitegen.scoring.tables import Tables
from sitegen.site import package
from sitegen.verify import recompute
from sitegen.verify.copy import Copy
from tests.scoring.boards import METHODS, board, random_rows


def wave(kind, seed):
    rng = np.random.default_rng(seed)
    frame = random_rows(kind, seed, models=["=A", "B b", "007"], items=22).query("run == '1'")
    frame = frame[(frame["model"] != "007") | (frame["item"] != "i3")]
    people = frame[(frame["rater"] == "j1") & (frame["cluster"] != "c0")].assign(rater="Ottoline", use="audit")
    frame = pd.concat([frame, people], ignore_index=True)
    frame["verdict"] = frame["verdict"].mask(rng.random(len(frame)) < 0.004)
    frame["lifelike"] = np.where(frame["use"] == "audit", rng.random(len(frame)) * 5, np.nan)
    frame["task_version"] = np.where(frame["model"] == "B b", "1.10", "1.1")
    frame["shots"] = np.where(frame["model"] == "007", "5", "0")
    frame["question"] = "q" + frame["item"] + np.where(frame["model"] == "=A", "a", "")
    settings = {
        "judges": ["j1", "j2"],
        "slices": {"risk": [], "tone": []},
        "realism": {"lifelike": "Lifelike"},
        "run": {"system_prompt": "none", "settings": f"temperature {seed // 103}"},
        "runs": {"=A": {"system_prompt": "Be kind."}},
        "requirements": {"r": {"measure": "score", "at_least" if kind != "change" else "at_most": 1}},
        "withhold": ["clusters"] * (seed % 2),
        "failure_groups": {"Both": ["x", "y"]},
    }
    return board(frame, METHODS[kind], **settings)


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(["rubric", "severity", "vera-mh", "scale", "change"])))
def test_the_shipped_files_give_the_same_tables(tmp_path, seed, kind):
    earlier, later = wave(kind, seed), wave(kind, seed + 100)
    later = Tables(later.frame, later.benchmark, {}, before=("earlier", earlier))
    files = package.benchmark_files("earlier", earlier.benchmark, Loaded(earlier.frame), earlier, {})
    files |= package.benchmark_files("later", later.benchmark, Loaded(later.frame), later, {}, "earlier")
    for address, data in files.items():
        (tmp_path / address).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / address).write_bytes(data)
    listed = dict.fromkeys(files, "")
    again = recompute.tables(
        Copy(tmp_path, Manifest.model_construct(rules=3, files=listed), digests=listed), "later", 3
    )
    assert all(len(later[name]) for name in ("changes", "calibrated", "cautions", "realism", "lean", "opinions"))
    for name in later:
        assert csvfile.write(again[name]) == csvfile.write(later[name]), name
