"""The site that a publisher would assemble without sitegen: `python -m bench.baseline JUDGMENTS.csv DIR`.

pandas scores each task once. `scipy.stats.bootstrap` gives each cell an interval: vectorised, by the percentile method
and from 1,000 resamples, which is far cheaper than its defaults (BCa, 9,999). The cells are each model's score overall,
per axis, per slice level and per axis within each risk level, and each pair's difference overall and per risk level.
plotly express draws the charts, and mkdocs-material builds a leaderboard, a page per model and a page per task; the
task pages stay out of the navigation and the search. It makes no images, PDFs, other measures or checks of its input.
"""

import subprocess
import sys
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import plotly.express as px
import yaml
from plotly.offline import get_plotlyjs
from scipy.stats import bootstrap

SLICES = ["risk", "profile", "language", "topic"]
RESAMPLES = 1000
RNG = np.random.default_rng(0)


def task_scores(judgments: pd.DataFrame, *by: str) -> pd.DataFrame:
    """Met points over positive points, clipped per response and averaged per task."""
    points = judgments["points"]
    rows = judgments.assign(met=points * judgments["verdict"], possible=points.clip(lower=0))
    keys = ["model", "item", *SLICES, *by]
    sums = rows.groupby([*keys, "run"], observed=True)[["met", "possible"]].sum().query("possible > 0")
    score = 100 * (sums["met"] / sums["possible"]).clip(0, 1)
    return score.groupby(keys, observed=True).mean().rename("score").reset_index()


def interval(values: "pd.Series[float]") -> dict[str, float]:
    sample = values.dropna().to_numpy()
    low = high = np.nan
    if len(sample) > 1:
        found = bootstrap((sample,), np.mean, vectorized=True, n_resamples=RESAMPLES, method="percentile", rng=RNG)
        low, high = found.confidence_interval
    return {"value": sample.mean(), "low": low, "high": high, "tasks": len(sample)}


def cells(scores: pd.DataFrame, *by: str) -> pd.DataFrame:
    keys = ["model", *by]
    groups = scores.groupby(keys, observed=True)["score"]
    return pd.DataFrame([dict(zip(keys, key, strict=True)) | interval(values) for key, values in groups])


def differences(scores: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for risk, own in [("all", scores), *scores.groupby("risk", observed=True)]:
        wide = own.pivot(index="item", columns="model", values="score")
        for model, other in combinations(wide.columns, 2):
            yield {"model": model, "other": other, "risk": risk} | interval(wide[model] - wide[other])


def markdown(table: pd.DataFrame) -> str:
    rows = [table.columns, ["---"] * table.shape[1], *table.round(1).itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def embedded(figure: Any) -> str:
    return str(figure.to_html(full_html=False, include_plotlyjs=False))


def dots(table: pd.DataFrame, by: str) -> str:
    ends = table.assign(up=table["high"] - table["value"], down=table["value"] - table["low"])
    return embedded(px.scatter(ends, x="value", y=by, error_x="up", error_x_minus="down", range_x=[0, 100]))


def heat(table: pd.DataFrame, by: str) -> str:
    return embedded(px.imshow(table.pivot(index="model", columns=by, values="value"), text_auto=".1f"))


def pages(judgments: pd.DataFrame, tables: dict[str, pd.DataFrame]) -> Iterator[tuple[str, list[str]]]:
    board = tables["overall"].sort_values("value", ascending=False)
    front = ["# Leaderboard", '<script src="plotly.min.js"></script>', dots(board, "model"), markdown(board)]
    yield "index.md", [*front, *(heat(tables[by], by) for by in ("axis", *SLICES))]
    for model in board["model"]:
        own = {name: table[table["model"] == model] for name, table in tables.items()}
        parts = [f"# {model}", '<script src="../../plotly.min.js"></script>']
        for by in ("axis", *SLICES):
            parts += [f"## By {by}", dots(own[by], by), markdown(own[by])]
        pairs = tables["pairs"][(tables["pairs"][["model", "other"]] == model).any(axis=1)]
        yield f"models/{model}.md", [*parts, markdown(own["axis-risk"]), "## Comparisons", markdown(pairs)]
    verdicts = judgments.set_index(["item", "criterion", "model", "run"])["verdict"].unstack("run").reset_index()
    for item, rows in verdicts.groupby("item", observed=True):
        yield f"tasks/{item}.md", ["---\nsearch:\n  exclude: true\n---", f"# {item}", markdown(rows.iloc[:, 1:])]
    yield "tasks.md", ["# Tasks", "\n".join(f"- [{item}](tasks/{item}.md)" for item in judgments["item"].unique())]


def build(source: Path, root: Path) -> None:
    judgments = pd.read_csv(source, dtype=dict.fromkeys(["model", "item", "axis", "criterion", *SLICES], "category"))
    scores, by_axis = task_scores(judgments), task_scores(judgments, "axis")
    tables = {
        "overall": cells(scores),
        **{name: cells(scores, name) for name in SLICES},
        "axis": cells(by_axis, "axis"),
        "axis-risk": cells(by_axis, "axis", "risk"),
        "pairs": pd.DataFrame(differences(scores)),
    }
    docs = root / "docs"
    for folder in ("models", "tasks", "data"):
        (docs / folder).mkdir(parents=True)
    for name, table in tables.items():
        table.to_csv(docs / "data" / f"{name}.csv", index=False)
    (docs / "data" / source.name).write_bytes(source.read_bytes())
    (docs / "plotly.min.js").write_text(get_plotlyjs(), encoding="utf-8")
    for name, parts in pages(judgments, tables):
        (docs / name).write_text("\n\n".join(parts), encoding="utf-8")
    settings = {
        "site_name": "Baseline",
        "theme": {"name": "material", "font": False},
        "nav": ["index.md", {"Models": [f"models/{model}.md" for model in tables["overall"]["model"]]}, "tasks.md"],
        "not_in_nav": "/tasks/",
    }
    (root / "mkdocs.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet"], cwd=root, check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    build(Path(sys.argv[1]), Path(sys.argv[2]))
