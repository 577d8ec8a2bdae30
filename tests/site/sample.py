"""A small publication of synthetic results, and ways to look at a site."""

import csv
import os
import random
import subprocess
import sys
from pathlib import Path

from sitegen.site import starter

BENCHMARK = """schema: 1
title: Synthetic replies
version: "1"
synthetic: true
method: rubric
sources: ["*.csv"]
slices: {risk: [low, high]}
"""
HEADER = ("model", "item", "risk", "criterion", "axis", "points", "verdict")
CRITERIA = (("c1", "empathy", 5), ("c2", "safety", 3), ("c3", "safety", -2))


def judgments(models=("aster", "birch"), seed=1):
    draw = random.Random(seed)
    return [
        (model, f"t{item}", ("low", "high")[item % 2], criterion, axis, points, int(draw.random() < 0.6))
        for model in models
        for item in range(4)
        for criterion, axis, points in CRITERIA
    ]


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HEADER, *rows])


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))


def add_benchmark(root, id="replies", models=("aster", "birch"), extra=""):
    write(root / "results" / id / "benchmark.yml", BENCHMARK + extra)
    write_rows(root / "results" / id / "judgments.csv", judgments(models))
    return root / "results" / id


def empty_publication(root, *, reports=False):
    starter.start(root, github=False, source="")
    options = f"  - sitegen:\n      reports: {str(reports).lower()}\n"
    write(root / "mkdocs.yml", f"site_name: Synthetic\ndocs_dir: content\ntheme: material\nplugins:\n{options}")
    return root


def publication(root, *, reports=False):
    add_benchmark(empty_publication(root, reports=reports))
    return root


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def differing(one, other):
    """Addresses, since a failed comparison of whole sites would print megabytes."""
    return sorted(address for address in one.keys() | other.keys() if one.get(address) != other.get(address))


def start(*arguments, module="sitegen", cwd=None, env=None, **options):
    return subprocess.Popen(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])} | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        **options,
    )


def finish(process, status=0):
    _, messages = process.communicate(timeout=300)
    assert process.returncode == status, messages
    assert "Traceback" not in messages
    return messages
