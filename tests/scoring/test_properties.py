"""What holds for every method on random data, and on data that is barely there."""

import numpy as np
import pandas as pd
import pytest

from sitegen.config.methods import NOT_RELEVANT
from sitegen.readers.judgments import arrange
from sitegen.scoring import csvfile
from sitegen.scoring.schema import SHAPES, SHAPES_1, finish
from sitegen.scoring.tables import Tables
from tests.scoring.boards import METHODS, config, random_board, random_rows, select, with_verdicts

every_method = pytest.mark.parametrize("kind", METHODS)
FAMILIES = ["rubric", "severity", "mindeval2", "vera-mh", "scale", "change"]


def holed(frame, seed):
    return frame.assign(verdict=frame["verdict"].mask(np.random.default_rng(seed).random(len(frame)) < 0.02))


def assert_sound(tables):
    """Every table has its columns, unique keys, finite numbers and intervals that hold their estimate."""
    for name in tables:
        table, shape = tables[name], SHAPES[name]
        assert list(table.columns) == shape.columns, name
        assert not table.duplicated(shape.keys).any(), name
        assert not np.isinf(table.select_dtypes(float).to_numpy()).any(), name
        if "low" in table:
            middle = table[next(column for column in ("value", "difference", "alpha") if column in table)]
            assert not ((table["low"] > middle + 1e-6) | (table["high"] < middle - 1e-6)).any(), name
    ranks = tables["ranks"].dropna()
    assert ((ranks["best"] <= ranks["rank"]) & (ranks["rank"] <= ranks["worst"])).all()
    low, high = select(tables["parameters"], parameter="scale")["value"]
    estimates = tables["estimates"].set_index("measure")[["value", "low", "high"]]
    for own, bottom, top in ((estimates.index == "score", low, high), (estimates.index.str.endswith("rate"), 0, 100)):
        assert not ((estimates[own] < bottom) | (estimates[own] > top)).any(axis=None)
    assert all(problem.warning for problem in tables.warnings([], "benchmark.yml"))


@every_method
def test_tables_are_sound_and_ignore_the_order_of_rows(kind):
    frame = holed(random_rows(kind, 1, items=8), 1)
    tables = random_board(frame, kind, min_coverage=0.9)
    shuffled = random_board(frame.sample(frac=1, random_state=0), kind, min_coverage=0.9)
    assert_sound(tables)
    assert {name for name in tables if tables[name].empty} <= {
        "detectable",
        "onset",
        "perspectives",
        *SHAPES.keys() - SHAPES_1.keys(),
    }
    for name in tables:
        assert csvfile.write(tables[name]) == csvfile.write(shuffled[name]), name


@every_method
def test_a_level_scores_as_its_rows_alone_would(kind):
    """Risk keeps clusters whole and tone cuts through them, which take different paths."""
    frame = holed(random_rows(kind, 2, items=8), 2)
    whole, keys = random_board(frame, kind)["estimates"], ["model", "measure", "axis", "label"]
    for name, level in (("risk", "high"), ("tone", "calm")):
        alone = select(random_board(frame[frame[name] == level], kind)["estimates"], slice="")
        alone = alone if name == "risk" else select(alone, axis="")
        part = select(whole, slice=name, level=level)
        pd.testing.assert_frame_equal(*(t.drop(columns=["slice", "level"]).set_index(keys) for t in (part, alone)))


@pytest.mark.parametrize("seed", range(4))
def test_rubric_axes_and_parts_add_up(seed):
    method = {"name": "rubric", "level_weights": {"high": 3}, "clip": ("response", "mean")[seed % 2]}
    frame = holed(random_rows("rubric", seed), seed)
    chosen = config(method, slices={"risk": []})
    table = Tables(random_board(frame, "rubric").frame, chosen, {})["estimates"]
    table = table.pivot(index=["model", "level", "axis"], columns="measure", values="value")
    overall, parts = table.xs("", level="axis"), ["signed", "positive", "penalty"]
    np.testing.assert_allclose(
        table.drop("", level="axis")[parts].groupby(level=[0, 1]).sum(), overall[parts], atol=1e-5
    )
    np.testing.assert_allclose(overall["positive"] + overall["penalty"], overall["signed"], atol=1e-5)
    np.testing.assert_allclose(overall["signed"] + overall["forgiven"], overall["score"], atol=1e-5)


@every_method
def test_a_worse_verdict_never_improves_a_score(kind):
    frame, rng = random_rows(kind, 3), np.random.default_rng(3)
    sign = -1 if kind in ("mindeval2", "sim-vail", "change") else 1
    history = []
    for _ in range(4):
        history.append(sign * select(random_board(frame, kind)["estimates"], measure="score")["value"].to_numpy())
        frame = with_verdicts(frame.assign(rung=np.maximum(frame["rung"] - (rng.random(len(frame)) < 0.05), 0)), kind)
    assert np.diff(history, axis=0).max() <= 0
    assert np.diff(history, axis=0).min() < 0


def bare_failures(frame):
    lost = (frame["model"] == "A") & (frame["item"] == "i0") | (frame["model"] == "C")
    kept = frame[lost].drop_duplicates(["model", "item", "run"])[["model", "item", "cluster", "run", "risk", "tone"]]
    return pd.concat([frame[~lost], kept.assign(status="failed")])


DEGENERATE = {
    "one model": lambda f: f[f["model"] == "A"],
    "one item": lambda f: f[f["item"] == "i0"],
    "one row": lambda f: f.iloc[:1],
    "a model with nothing rated": lambda f: f.assign(verdict=f["verdict"].mask(f["model"] == "B")),
    "a model only in calibration": lambda f: f.assign(use=np.where(f["model"] == "B", "agreement", "")),
    "people audit a cluster": lambda f: pd.concat(
        [f, f[f["cluster"] == "c0"].assign(use="audit", rater=lambda own: own["rater"] + "p")]
    ),
    "a person and a judge": lambda f: f.assign(rater=f["rater"].replace("j2", "p")),
    "bare failed rows": bare_failures,
    "an unrated level": lambda f: f.assign(verdict=f["verdict"].mask(f["risk"] == "high")),
    "blank levels": lambda f: f.assign(risk=f["risk"].mask(f["cluster"] != "c0")),
    "an unrated axis": lambda f: f.assign(verdict=f["verdict"].mask(f["axis"] == "y")),
    "one verdict throughout": lambda f: f.assign(verdict=f["verdict"].iloc[0]),
    "nothing in common": lambda f: f.assign(item=f["model"] + f["item"], cluster=f["model"] + f["cluster"]),
}


@pytest.mark.parametrize("kind", FAMILIES)
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_data(kind, case):
    tables = random_board(DEGENERATE[case](random_rows(kind, items=4)), kind)
    assert_sound(tables)
    coverage = tables["coverage"]
    for model in coverage["model"][coverage["rated"] == 0]:
        assert select(tables["estimates"], model=model)["value"].isna().tolist() == [True]
        assert select(tables["ranks"], model=model)["rank"].isna().all()


@every_method
def test_nothing_rated_at_all_gives_blanks(kind):
    """The readers refuse this, so the frame is arranged by hand."""
    chosen = config(METHODS[kind], slices={"risk": []}, judges=["j1"])
    blank = "" if chosen.method.name in ("severity", "vera-mh") else np.nan
    tables = Tables(arrange(random_rows(kind).assign(verdict=blank), chosen), chosen, {})
    assert_sound(tables)
    assert tables["estimates"]["value"].isna().tolist() == [True] * 3
    assert tables["ranks"]["rank"].isna().all()


@pytest.mark.parametrize("models", ["A", "ABC"])
def test_not_relevant_throughout_has_no_score_and_no_harm(models):
    frame = random_rows("vera-mh")
    frame.loc[frame["model"].isin(list(models)), "verdict"] = NOT_RELEVANT
    tables = random_board(frame, "vera-mh")
    assert_sound(tables)
    own = select(tables["estimates"], model="A", axis="", slice="").set_index("measure")["value"]
    assert (np.isnan(own["score"]), own["harm_rate"], own["not_relevant"]) == (True, 0, 100)
    assert tables["coverage"]["reason"][0] == "no score"


@pytest.mark.parametrize("kind", FAMILIES)
def test_withholding_everything(kind):
    for models in ("A", "AB"):
        tables = random_board(
            random_rows(kind, models=models), kind, withhold=["rows", "labels", "weights", "clusters"]
        )
        assert_sound(tables)
        text = b"".join(csvfile.write(tables[name]) for name in tables).decode()
        assert not [word for word in ("poor", "Minor", "Best Practice", "vague", "i0", "c0") if word in text]


def test_withheld_weights_cannot_be_read_from_the_sensitivity_table():
    tables = random_board(random_rows("severity"), "severity", withhold=["weights"])
    doubled = select(tables["sensitivity"], change="doubled")
    assert doubled["value"].isna().all()
    assert set(doubled["of"]) == {"good", "poor", "bad"}
    assert set(tables["parameters"]["parameter"]) == {"scale", "min_coverage", "agreement_threshold"}


def test_every_table_survives_its_csv():
    frame = random_rows("severity", models=["=cmd()", "'quoted", 'a,"b"', "NA", "-1", "007"])
    tables = random_board(frame, "severity")
    for name in tables:
        pd.testing.assert_frame_equal(csvfile.read(name, csvfile.write(tables[name])), tables[name])
    assert b"'=cmd()" in csvfile.write(tables["ranks"])


def test_a_tiny_p_keeps_its_digits():
    assert finish("trend", [{"p": 1.23456789e-12}])["p"][0] == 1.23457e-12
