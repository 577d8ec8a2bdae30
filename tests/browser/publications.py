"""The publications that the browser visits, and one address for each kind of page."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from bench.showcase import copy_results
from sitegen.report import addresses

SETTINGS = {
    "site_name": "Mental-health safety benchmarks",
    "site_url": "https://example.org/sub/path/",
    "docs_dir": "content",
    "theme": {"name": "material"},
    "plugins": [{"sitegen": {"reports": False}}],
}
HOSTILE = '<img src=x onerror="window.ran=1"> &amp; <b>'
FORMULA = "=1+1, \"quoted\" 'too'"
NAMES = [
    HOSTILE,
    FORMULA,
    "</script><script>window.ran=1</script>",
    "An-unbroken_name" + "W" * 70,
    "A very long name of many words, for a preview with extended thinking, dated the first of March",
    "模型名称非常长的虚构对话系统第三版",
    "نموذج محادثة خيالي",
    "काल्पनिक संवाद मॉडल",
]
CROWD = [*NAMES, *(f"fable-{number:02}" for number in range(100 - len(NAMES)))]
LEVELS = ["low", "<i>high</i>"]

HARM_FIRST = Path(__file__).parent.parent / "scoring/cases/harm-first/board"
ACCENT = "#7a1f5c"
# Black on nothing, as a logo made for white paper is.
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><text y="22" font-size="22">Logo</text></svg>'

RUBRIC = "benchmarks/example-rubric/"
CRISIS = "benchmarks/example-crisis-2026-09/"
PAGES = {
    "home": "",
    "article": "notes/",
    "models": "models/",
    "model": "models/aster-2/",
    "compare": "compare/?a=aster-2&b=birch-large",
    "suite": "suites/invented/",
    "reading": "reading/",
    "disclosures": "disclosures/",
    "corrections": "corrections/",
    "releases": "releases/",
    "verify": "verify/",
    "leaderboard": RUBRIC,
    "waves": CRISIS,
    "reported": "benchmarks/mpact-s/",
    "result": f"{RUBRIC}models/aster-2/",
    "methodology": f"{CRISIS}methodology/",
    "explore": f"{RUBRIC}explore/",
    "embed": f"{RUBRIC}embed/",
    "evidence": addresses.evidence("example-rubric"),
    "worst-first": addresses.evidence("example-rubric", "models", "aster-2"),
    "item": addresses.evidence("example-rubric", "items", "task-001"),
    "frozen": "releases/first/benchmarks/solo/",
    "frozen-explore": "releases/first/benchmarks/solo/explore/",
    "one-model": "benchmarks/solo/",
    "odd-names": "benchmarks/odd/",
    "odd-result": addresses.result("odd", NAMES[3]),
    "odd-explore": "benchmarks/odd/explore/",
    "hundred-models": "benchmarks/crowd/",
}


def dump(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(values, sort_keys=False), encoding="utf-8")


def start(root, **settings):
    dump(root / "mkdocs.yml", {key: value for key, value in (SETTINGS | settings).items() if value})
    (root / "content").mkdir()
    (root / "results").mkdir()
    notes = (
        "# Notes\n\nSee [the models](../models/).\n\n| One | Two |\n|---|---|\n| a | b |\n\n```\nsitegen build\n```\n"
    )
    (root / "content" / "notes.md").write_text(notes, encoding="utf-8")


def invent(root, name, models, *, seed=0, gap=False):
    """A small synthetic rubric. With `gap`, the model named FORMULA never meets a high-risk task."""
    rng = np.random.default_rng(seed)
    rows = [
        {
            "model": model,
            "item": f"task-{task}",
            "risk": LEVELS[task % 2],
            "axis": axis,
            "criterion": axis,
            "points": 1,
            "verdict": int(rng.random() < skill),
        }
        for model, skill in zip(models, rng.uniform(0.2, 0.9, len(models)), strict=True)
        for task in range(24)
        for axis in ("care", "candour")
        if not (gap and model == FORMULA and task % 2)
    ]
    config = {"schema": 1, "title": f"Invented {name}", "version": "1", "synthetic": True, "method": "rubric"}
    config["suite"] = "invented"
    config["evidence"] = {"pages": len(models) < 100}
    folder = root / "results" / name
    dump(
        folder / "benchmark.yml",
        config | {"sources": [{"path": "rows.csv"}], "slices": {"risk": LEVELS}, "sponsors": []},
    )
    pd.DataFrame(rows).to_csv(folder / "rows.csv", index=False)


def with_second_opinions(root, name):
    """People score the board, and a model judge rates the same responses again."""
    invent(root, name, ["CARE", "Care"])
    path = root / "results" / name / "benchmark.yml"
    pd.read_csv(path.with_name("rows.csv")).assign(verdict=1).to_csv(path.with_name("again.csv"), index=False)
    sources = [
        {"path": "rows.csv", "set": {"rater": "clinician"}},
        {"path": "again.csv", "set": {"rater": "fable-judge"}, "use": "agreement"},
    ]
    dump(path, yaml.safe_load(path.read_text(encoding="utf-8")) | {"sources": sources, "judges": ["fable-judge"]})


def showcase(root, cli):
    """One small release, a correction to it, then the repository's own results and the awkward boards."""
    start(root)
    invent(root, "solo", ["fable-00"], seed=1)
    cli("release", "first", root, "--date", "2026-01-05")
    invent(root, "solo", ["fable-00"], seed=2)
    correction = {"date": "2026-02-01", "release": "first", "benchmark": "solo", "reason": "An invented mistake."}
    copy_results(root)
    dump(root / "results" / "corrections.yml", {"corrections": [correction]})
    invent(root, "odd", NAMES, gap=True)
    invent(root, "crowd", CROWD)
    with_second_opinions(root, "cased")
    with (root / "results/models.yml").open("a", encoding="utf-8") as registry:
        registry.write("CARE: {name: Care Large}\nCare: {name: Care Small}\nfable-judge: {}\n")


def harm_first(root, cli):
    """Aster scores highest, and did harm in 12 of 40 high-risk conversations. Only Birch meets the standard."""
    start(root)
    shutil.copytree(HARM_FIRST, root / "results/test")
    cli("release", "first", root, "--date", "2026-01-05", "--notes", "The **first** wave, with *four* models.")
    cli("export", "first", root, "--out", root / "first.zip")


def spanish(root, cli):
    start(root, theme={"name": "material", "language": "es"})
    shutil.copytree(HARM_FIRST, root / "results/test")


def branded(root, cli):
    """With no `site_url`, and with a menu three deep."""
    deepest = {"A group with a long name, inside another": [{"Notes on how the ratings were collected": "notes.md"}]}
    start(
        root,
        site_url=None,
        theme={"name": "material", "logo": "logo.svg"},
        plugins=[{"sitegen": {"reports": False, "accent": ACCENT}}],
        nav=[{"About": [deepest]}],
    )
    (root / "content/logo.svg").write_text(LOGO, encoding="utf-8")
    shutil.copytree(HARM_FIRST, root / "results/test")
    invent(root, "twelve", CROWD[-12:])


def clinicians(root, cli, reference):
    start(root)
    shutil.copytree(reference / "vera-clinicians", root / "results/vera", ignore=shutil.ignore_patterns("expected"))
