"""What is withheld cannot be solved for from the tables that are left."""

import numpy as np
import pandas as pd
import pytest

import sitegen
from sitegen.scoring import csvfile
from tests.scoring.boards import SEVERITY, board, random_rows, select

ON_A_SCALE = SEVERITY | {"scale": [0, 100]}
SLICES = {"risk": ["low", "high"], "tone": []}
AXES = {"name": "scale", "range": [1, 5], "axes": {"x": {"weight": 5}, "y": {"weight": 2}, "z": {}}}
LEVELS = {"name": "scale", "range": [1, 5], "level_weights": {"high": 3}}


def explained(estimates, parts):
    """Whether least squares finds the overall scores exactly, from each model's other figures of some kind."""
    wide = estimates.pivot(index="model", columns=["measure", "axis", "slice", "level", "label"], values="value")
    score = wide.pop(("score", "", "", "", ""))
    known = np.column_stack([np.ones(len(score)), *(wide[key] for key in wide if parts(*key))])
    assert known.shape[1] < len(score)
    return np.allclose(known @ np.linalg.lstsq(known, score)[0], score, atol=1e-4)


@pytest.mark.parametrize(
    ("kind", "method", "parts"),
    [
        ("severity", ON_A_SCALE, lambda measure, axis, slice, level, label: not (axis or slice)),
        ("scale", AXES, lambda measure, axis, slice, level, label: not slice),
        ("scale", LEVELS, lambda measure, axis, slice, level, label: not axis and slice == "risk"),
    ],
)
def test_least_squares_finds_weights_unless_they_are_withheld(kind, method, parts):
    rows = random_rows(kind, models="ABCDEFGHIJKLMN", items=8)
    if kind == "severity":
        rows = rows[rows["axis"] == "x"]
    assert explained(board(rows, method, slices=SLICES)["estimates"], parts)
    assert not explained(board(rows, method, slices=SLICES, withhold=["weights"])["estimates"], parts)


def test_a_level_of_one_turn_does_not_show_its_labels_weight():
    rows = "model,item,risk,verdict A,1,low,poor A,2,high,good A,3,high,fine B,1,low,fine B,2,high,bad B,3,high,good"
    tables = board(rows, ON_A_SCALE, slices={"risk": []}, withhold=["weights"])
    for name in ("estimates", "comparisons", "ranks"):
        assert set(select(tables[name], slice="risk")["measure"]) == {"harm_rate"}
        assert set(select(tables[name], slice="")["measure"]) == {"score", "harm_rate"}


def test_a_withheld_label_is_in_no_table():
    rows = random_rows("severity").replace({"verdict": {"bad|poor": "bad"}})
    rows = pd.concat([rows, rows[rows["rater"] == "j1"].assign(rater="p", use="audit")]).fillna({"use": ""})
    rows["verdict"] = "zq" + rows["verdict"]
    weights = {f"zq{label}": weight for label, weight in SEVERITY["weights"].items()}
    method = ON_A_SCALE | {"weights": weights, "harmful": ["zqbad"]}

    def named(**settings):
        tables = board(rows, method, slices=SLICES, judges=["j1", "j2"], **settings)
        return [name for name in tables if b"zq" in csvfile.write(tables[name])]

    assert {"estimates", "failures", "failure_levels", "confusion"} <= set(named())
    assert named(withhold=["labels"]) == []


def test_a_requirement_cannot_publish_a_withheld_figure():
    requirement = {"measure": "label_rate", "label": "poor", "at_most": 10}
    with pytest.raises(sitegen.InputError, match="give away"):
        sitegen.score(random_rows("severity"), ON_A_SCALE, withhold=["weights"], requirements={"r": requirement})
