"""A large pool of raters leaves the exhibits short, with the notable raters in them."""

import csv

from bs4 import BeautifulSoup

from tests.site import sample
from tests.site.sample import write

BENCHMARK = """schema: 1
title: Synthetic panel
version: "1"
synthetic: true
method: {name: scale, range: [1, 5]}
sources: [ratings.csv]
evidence: {pages: false}
"""


def test_the_one_contrary_rater_of_70_is_shown_and_the_rest_are_counted(root, cli):
    def verdict(model, item, rater):
        return 2 + item % 2 + (model == "aster") + (rater + item) % 3 // 2 if rater else 1 + (model == "birch")

    rows = [
        f"{model},t{item},rater-{rater},{verdict(model, item, rater)}"
        for model in ("aster", "birch")
        for item in range(12)
        for rater in range(70)
    ]
    (root / "results/replies/judgments.csv").unlink()
    write(root / "results/replies/benchmark.yml", BENCHMARK)
    write(root / "results/replies/ratings.csv", "\n".join(["model,item,rater,verdict", *rows]))
    cli("build", root)
    site = sample.tree(root / "site")
    alone = csv.DictReader(site["data/replies/judges.csv"].decode().splitlines())
    (contrary,) = [row["rater"] for row in alone if (row["model"], row["rank"]) == ("birch", "1")]
    page = BeautifulSoup(site["benchmarks/replies/methodology/index.html"], "html.parser")
    for name in ("each-rater", "rater-alone"):
        labels = page.select(f"figure#{name} tbody th.label")
        assert len(labels) == 30 and contrary in labels[0].text
        assert "30 of the 70 raters are shown" in page.select_one(f"figure#{name}").text
        assert b"30 of the 70" in site[f"data/replies/charts/{name}.svg"]
