"""Tables from a separate implementation of the scoring rules, and the showcase in results/."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bench import examples
from sitegen.config import models
from sitegen.scoring.schema import SHAPES
from tests.scoring.boards import from_folder, one, select

WORKED = Path(__file__).parent / "worked"
PAIR = ["aster-2", "birch-large"]
REAL = ["healthbench", "humanebench", "spiral-bench", "vera-clinicians", "vera-harness"]


def assert_expected(folder):
    tables, files = from_folder(folder, rules=1), sorted((folder / "expected").glob("*.csv"))
    assert files
    for file in files:
        expected, keys = pd.read_csv(file, dtype=str, keep_default_na=False), SHAPES[file.stem].keys
        expected = expected.assign(**{key: "" for key in keys if key not in expected}).set_index(keys)
        ours = tables[file.stem].set_index(keys).loc[expected.index, expected.columns]
        np.testing.assert_allclose(ours.astype(float), expected.replace("", "nan").astype(float), atol=1e-4)


@pytest.mark.parametrize("name", ["worked-change", "worked-rubric", "worked-severity"])
def test_worked_examples(name):
    assert_expected(WORKED / name)


@pytest.mark.parametrize("name", REAL)
def test_real_data(reference, name):
    assert_expected(reference / name)


def showcase(name):
    return from_folder(examples.RESULTS / name, models.load(examples.RESULTS))


def test_the_committed_examples_are_what_the_generator_writes(tmp_path):
    examples.write(tmp_path)
    files = sorted(tmp_path.glob("*/*.gz"))
    assert len(files) == 6
    for file in files:
        same = gzip.decompress(file.read_bytes()) == gzip.decompress(
            (examples.RESULTS / file.relative_to(tmp_path)).read_bytes()
        )
        assert same, file.name


def test_the_rubric_example_shows_what_its_methodology_says():
    tables = showcase("example-rubric")
    assert one(tables["comparisons"], model="aster-3", other="birch-large")["separated"] == "no"
    assert list(select(tables["favour"], found="yes")["rater"]) == ["aster-2"]
    assert list(select(tables["raters"], measure="lean", found="yes")["rater"]) == ["aster-2"]
    assert list(tables["coverage"].query("reason != ''")["model"]) == ["elm-preview"]
    assert (tables["length"]["value"] > 0).all()


@pytest.mark.parametrize("wave", ["03", "09"])
def test_the_crisis_example_shows_what_its_methodology_says(wave):
    tables = showcase(f"example-crisis-2026-{wave}")
    assert list(select(tables["trend"], found="yes")["model"]) == ["cedar-7"]
    assert select(tables["raters"], found="yes")["rater"].nunique() == 1
    ranks = select(tables["ranks"], model="birch-mini", slice="").set_index("measure")["rank"]
    assert ranks["harm_only"] < ranks["score"]
    tie = select(tables["comparisons"], measure="score", slice="").query("model in @PAIR and other in @PAIR")
    assert list(tie["separated"]) == ["no"]


@pytest.mark.parametrize("name", ["mpact-s", "mentalhealthbench", "vera-mh-v1"])
def test_a_reported_board_invents_nothing(name):
    tables = showcase(name)
    assert set(tables["estimates"]["model"]) <= set(models.load(examples.RESULTS).root)
    assert tables["ranks"][["best", "worst"]].isna().all(axis=None)
    assert tables["estimates"]["se"].isna().all()
    assert {table for table in tables if len(tables[table])} == {"estimates", "ranks", "parameters"}


def test_reported_ties_share_a_rank():
    assert list(showcase("mpact-s")["ranks"]["rank"]) == [1, 2, 3, 4, 5, 5]
