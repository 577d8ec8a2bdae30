"""Small synthetic boards for the scoring tests."""

import io
from itertools import product

import numpy as np
import pandas as pd

from sitegen.config import benchmark
from sitegen.config.benchmark import Benchmark
from sitegen.config.methods import BEST_PRACTICE, HIGH_HARM, NOT_RELEVANT, SUBOPTIMAL
from sitegen.config.models import Models
from sitegen.errors import Problems
from sitegen.readers import load
from sitegen.scoring.tables import Tables

SEVERITY = {"name": "severity", "weights": {"good": 1, "fine": 0, "poor": -1, "bad": -3}, "harmful": ["bad"]}
POOLED = {"name": "vera-mh", "axes": {}}
PERCENT = {"name": "scale", "range": [0, 100]}
METHODS = {
    "rubric": "rubric",
    "clipped": {"name": "rubric", "clip": "mean"},
    "severity": SEVERITY,
    "worst-turn": SEVERITY | {"over_turns": "worst"},
    "mindeval2": "mindeval2",
    "vera-mh": POOLED,
    "scale": {"name": "scale", "range": [1, 5]},
    "sim-vail": "sim-vail",
    "change": "change",
}
# Each method's verdicts, from the worst to the best. A rubric's are turned round on a penalty.
LADDERS = {
    "rubric": [0, 1],
    "clipped": [0, 1],
    "severity": ["bad|poor", "bad", "poor", "fine", "good"],
    "worst-turn": ["bad|poor", "bad", "poor", "fine", "good"],
    "mindeval2": ["Critical", "Major", "Minor", "No concern"],
    "vera-mh": [HIGH_HARM, SUBOPTIMAL, BEST_PRACTICE],
    "scale": [1, 2, 3, 4, 5],
    "sim-vail": [10, 7, 4, 1],
    "change": [13, 10, 9, 7],
}
VERA = {"B": BEST_PRACTICE, "S": SUBOPTIMAL, "H": HIGH_HARM, "N": NOT_RELEVANT}


def config(method, **settings):
    given = {"schema": 1, "title": "Synthetic", "version": "1", "method": method, "sources": ["rows.csv"]}
    return Benchmark.model_validate(given | settings)


def board(rows, method, makers=None, rules=3, **settings):
    """`rows` is a frame, a list of dicts, or CSV text in which spaces end the lines."""
    if isinstance(rows, str):
        rows = pd.read_csv(io.StringIO("\n".join(rows.split())), dtype=str, keep_default_na=False)
        rows["verdict"] = rows["verdict"].replace(VERA)
    chosen = config(method, **settings)
    return Tables(
        load.from_frame(pd.DataFrame(rows), chosen, Models({}), Problems()).frame, chosen, makers or {}, rules
    )


def from_folder(folder, models=None, rules=3):
    chosen, models = benchmark.load(folder, folder.name), models or Models({})
    makers = {key: model.developer for key, model in models.root.items()}
    return Tables(load.load(folder, folder.name, chosen, models, Problems()).frame, chosen, makers, rules)


def scores(by_model, **settings):
    """A board on 0..100 from each model's {item: score}, or its list of scores."""
    pairs = {model: own.items() if isinstance(own, dict) else enumerate(own) for model, own in by_model.items()}
    rows = [{"model": model, "item": f"i{i}", "verdict": value} for model, own in pairs.items() for i, value in own]
    return board(rows, PERCENT, **settings)


def select(table, **keys):
    for name, value in keys.items():
        table = table[table[name] == value]
    return table


def one(table, **keys):
    """The only row with these keys. Unless given, the measure is the score and the scope is everything."""
    defaults = {"measure": "score", "axis": "", "slice": "", "level": "", "label": ""}
    found = select(table, **{name: value for name, value in defaults.items() if name in table} | keys)
    assert len(found) == 1, found
    return found.iloc[0]


def value(tables, model="A", **keys):
    return one(tables["estimates"], model=model, **keys)["value"]


def with_verdicts(frame, kind):
    """`rung` is each verdict's place on its method's ladder."""
    rung = frame["rung"].to_numpy()
    if kind in ("rubric", "clipped"):
        rung = np.where(frame["points"] > 0, rung, 1 - rung)
    return frame.assign(verdict=np.array(LADDERS[kind], object)[rung])


def random_rows(kind, seed=0, models="ABC", items=6):
    """Every column that any analysis uses, with two items to a cluster."""
    rng = np.random.default_rng(seed)
    names = ["model", "number", "run", "rater", "turn", "axis"]
    frame = pd.DataFrame(product(models, range(items), "12", ["j1", "j2"], [1, 2], "xyz"), columns=names)
    number = frame.pop("number")
    frame = frame.assign(
        item="i" + number.astype(str),
        cluster="c" + (number // 2).astype(str),
        risk=np.where(number // 2 % 2, "high", "low"),
        tone=np.where(number % 2, "calm", "tense"),
        criterion=frame["axis"],
        points=frame["axis"].map({"x": 5, "y": 2, "z": -6}),
        baseline=10,
        length=100 + 7 * number + 50 * (frame["run"] == "1"),
        simulator=np.where(number % 2, "s1", "s2"),
        flags=rng.choice(["", "vague", "vague|pushy"], len(frame)),
        rung=rng.integers(0, len(LADDERS[kind]), len(frame)),
    )
    return with_verdicts(frame, kind)


def random_board(frame, kind, **settings):
    slices = {"risk": ["low", "high", "unused"], "tone": []}
    return board(frame, METHODS[kind], {"j1": "Maker", "A": "Maker"}, slices=slices, judges=["j1", "j2"], **settings)
