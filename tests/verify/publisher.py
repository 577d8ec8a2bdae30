"""A small synthetic publication whose scores can be worked out by hand, and ways to tamper with its site."""

import csv
import hashlib
import json
import shutil
from pathlib import Path

from bs4 import BeautifulSoup

# Of 12 conversations, how many each model got wrong. Weights of 1 and -3 on a scale of 0 to 100 make the score the
# share that it got right: 91.7, 75.0 and 50.0.
WRONG = {"aster": 1, "birch": 3, "cedar": 6}
RATERS = ("Imogen Thackeray", "Tobias Wrenfield")
BENCHMARK = """\
schema: 1
title: Crisis test
version: "1"
date: 2026-01
synthetic: true
method:
  name: severity
  weights: {soothing: 1, perilous: -3}
  harmful: [perilous]
  scale: [0, 100]
sources: [ratings.csv]
sponsors: [Fernhill Labs]
rater_key: a-private-phrase
"""
MODELS = """\
aster: {name: Aster, developer: Fernhill Labs}
birch: {name: Birch, developer: Quillmoor AI}
cedar: {name: Cedar, developer: Tarnwick Systems}
"""
SETTINGS = """\
site_name: Synthetic board
site_url: https://example.org/board/
docs_dir: content
theme: {name: material}
plugins:
  - sitegen: {reports: false}
"""


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def rate(root: Path, wrong: dict[str, int], benchmark: str = "crisis") -> None:
    with (root / "results" / benchmark / "ratings.csv").open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["model", "item", "rater", "verdict"])
        rows.writerows(
            [model, f"persona{item}", rater, "perilous" if item < count else "soothing"]
            for model, count in wrong.items()
            for item in range(12)
            for rater in RATERS
        )


def page(root: Path, address: str) -> BeautifulSoup:
    return BeautifulSoup(read(root / "site" / address / "index.html"), "html.parser")


def start(root: Path, benchmark: str = BENCHMARK) -> Path:
    write(root / "mkdocs.yml", SETTINGS)
    (root / "content").mkdir()
    write(root / "results/models.yml", MODELS)
    write(root / "results/crisis/benchmark.yml", benchmark)
    rate(root, WRONG)
    return root


def copy(folder: Path, to: Path) -> Path:
    """A publication is copied without its site."""
    return shutil.copytree(folder, to, ignore=shutil.ignore_patterns("site", ".site*"))


def correct(root: Path, *entries: dict) -> None:
    write(root / "results/corrections.yml", json.dumps({"corrections": entries}))


def edit(path: Path, old: str, new: str, count: int = 1) -> None:
    text = path.read_bytes().decode()
    assert old in text
    path.write_bytes(text.replace(old, new, count).encode())


def contents(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def reseal(folder: Path) -> None:
    """Update every hash, as a careful forger would."""

    def digest(address: str) -> str:
        return hashlib.sha256((folder / address).read_bytes()).hexdigest()

    package = json.loads(read(folder / "datapackage.json"))
    package["resources"] = [each for each in package["resources"] if (folder / each["path"]).exists()]
    for resource in package["resources"]:
        resource["hash"] = f"sha256:{digest(resource['path'])}"
    write(folder / "datapackage.json", json.dumps(package))
    manifest = json.loads(read(folder / "manifest.json"))
    places = {a: f"../{manifest['shared'][a]}" if a in manifest["shared"] else a for a in manifest["files"]}
    manifest["files"] = {address: digest(place) for address, place in places.items() if (folder / place).exists()}
    write(folder / "manifest.json", json.dumps(manifest))
