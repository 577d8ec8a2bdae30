"""What only benchmark.yml may say, and what it says by mistake."""

import pandas as pd
import pytest

import sitegen
from sitegen.config import benchmark
from sitegen.errors import InputError
from sitegen.scoring import audit_sample

ROWS = "model,item,verdict\naster,a,1\naster,b,2\n"
USED = "model,item,rater,use,verdict\naster,a,r,,1\naster,a,s,{},2\n"
SEVERITY = {"name": "severity", "weights": {"good": 1.93, "bad": -6.47}}


def test_a_file_does_not_declare_its_own_use(folder):
    assert folder.error(USED.format("audit")).kind == "undeclared use"
    assert folder.error(USED.format("agreement")).kind == "undeclared use"
    assert folder.read("use", USED.format("audit"), {"columns": {"use": "use"}}) == [("",), ("audit",)]
    assert "undeclared use" not in folder.warnings


@pytest.mark.parametrize(
    ("options", "withhold", "warned"),
    [({}, "weights", True), ({}, "labels", True), ({}, "rows", False), ({"scale": [0, 10]}, "weights", False)],
)
def test_a_default_scale_gives_withheld_weights_away(folder, options, withhold, warned):
    folder.load("model,item,verdict\naster,a,good\n", method=SEVERITY | options, withhold=withhold)
    assert ("weights shown" in folder.warnings) == warned


def test_scoring_refuses_a_run_of_no_model(folder):
    folder.load(ROWS, runs={"astre": {"self_reported": True}})
    with pytest.raises(InputError, match=r"(?s)'astre'.*Did you mean 'aster'"):
        sitegen.score(folder.path)


def test_settings_are_text(folder):
    with pytest.raises(InputError) as caught:
        folder.load(ROWS, run={"settings": {"temperature": 0}})
    (problem,) = caught.value.problems
    assert "should be text" in problem.cause and "in quotes" in problem.fix


@pytest.mark.parametrize("withhold", [[], ["clusters"]])
def test_a_sample_is_read_back_without_a_warning_and_its_key_names_the_items(folder, withhold):
    items = [f"case{n}" for n in range(12)]
    rows = "model,item,verdict\n" + "".join(f"aster,{item},3\n" for item in items)
    folder.load(rows, withhold=withhold, rater_key="secret")
    drawn = audit_sample.write(folder.path, "audit", 10, 1, lambda _: None)
    key, sheet = (pd.read_csv(folder.path / name) for name in ("audit-key.csv", "audit.csv"))
    assert len(set(key["item_as_given" if withhold else "item"]) & set(items)) == 10
    sheet.assign(rater="Ottoline", verdict=2).to_csv(folder.path / "audit.csv", index=False)
    config = "schema: 1\ntitle: T\nversion: 1\nmethod: {name: scale, range: [0, 5]}\nrater_key: secret\n"
    folder.write({benchmark.FILE: f"{config}withhold: {withhold}\nsources:\n  - j.csv\n{drawn.source}\n"})
    frame = folder.reload().frame
    assert folder.warnings == {}
    assert set(frame.loc[frame["use"] == "audit", "cluster"]) == set(key["cluster"])
    assert not withhold or not set(frame["item"]) & set(items)
