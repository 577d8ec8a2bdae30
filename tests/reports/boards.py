"""Small synthetic publications, and ways to read what they print."""

import csv
import io
import re
from xml.etree import ElementTree

import pypdf
import yaml

from sitegen.errors import Problems
from sitegen.output.site import Site
from sitegen.pages import making
from sitegen.site.load import edition

URL = "https://example.org/scores/"
HOSTILE = ["</script><script>alert(1)</script>", '#panic("x") $a$ *b* @c', "}{ 100% \\input{x} & co_", '"] ~ // `x`']
# Of 40 tasks with one criterion each, how many each model meets. The score is that share.
MET = {"aster": 38, "birch": 20, "cedar": 19}


def rubric(met=MET):
    return [("model", "item", "risk", "criterion", "axis", "points", "verdict")] + [
        (model, f"t{task}", ("low", "high")[task % 2], "c", ("empathy", "safety")[task // 2 % 2], 1, int(task < count))
        for model, count in met.items()
        for task in range(40)
    ]


def figures(models=("aster", "birch")):
    return [("model", "measure", "value")] + [(model, "score", f"{8.25 - at:.2f}") for at, model in enumerate(models)]


def reported(**more):
    return {"method": {"name": "reported", "scale": [0, 10]}, "slices": {}, "authors": ["Ash Group"]} | more


def publish(root, rows=None, *, models=None, options=None, url=URL, **config):
    """Writes one benchmark, `demo`, and gives the publication's site before any page is added."""
    folder = root / "results/demo"
    folder.mkdir(parents=True, exist_ok=True)
    (root / "content").mkdir(exist_ok=True)
    with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows or rubric())
    usual = {"schema": 1, "title": "Replies", "version": "2", "method": "rubric", "sources": ["rows.csv"]}
    usual |= {"synthetic": True, "date": "2026-03-14", "slices": {"risk": ["low", "high"]}}
    plugin = {"sitegen": {"publisher": "Wren Institute"} | (options or {})}
    settings = {"site_name": "Scores", "docs_dir": "content", "theme": "material", "plugins": [plugin]}
    for path, values in (
        (folder / "benchmark.yml", usual | config),
        (root / "mkdocs.yml", settings | ({"site_url": url} if url else {})),
        (root / "results/models.yml", models),
    ):
        if values:
            path.write_text(yaml.safe_dump(values), encoding="utf-8")
    return load(root)


def load(root):
    return Site(edition(root, Problems(), drafts=True))


def jobs(site):
    """By the file's name, without its ending."""
    return {job.address.rpartition("/")[2].removesuffix(".pdf"): job for job in making.pdfs(Site(site.edition))}


class Pictures:
    """What a site draws: its SVGs as they are, and the jobs that make its PNGs."""

    def __init__(self, site):
        output = making.whole(Site(site.edition))
        self.files = output.files
        self.jobs = {job.address: job for job in output.jobs}

    def svg(self, name="leaderboard"):
        return ElementTree.fromstring(self.files[f"data/demo/charts/{name}.svg"].strip())

    def chart(self, name="leaderboard"):
        return self.jobs[f"data/demo/charts/{name}.png"]

    def card(self, model=None):
        return self.jobs[f"benchmarks/demo/{f'models/{model}/' if model else ''}card.png"]


def squeezed(words):
    """Where lines break is the typesetter's choice."""
    return re.sub(r"[\s\u200b]", "", words)


class Pdf:
    def __init__(self, job):
        self.data = job.make()
        self.reader = pypdf.PdfReader(io.BytesIO(self.data))
        self.pages = [squeezed(page.extract_text()) for page in self.reader.pages]

    def __contains__(self, words):
        return squeezed(words) in "".join(self.pages)

    def on_every_page(self, words):
        return all(squeezed(words) in page for page in self.pages)

    @property
    def claims_ua(self):
        return b"pdfuaid:part" in self.reader.root_object["/Metadata"].get_data()

    def tags(self):
        """Every element of the structure tree."""
        found, waiting = [], [self.reader.root_object["/StructTreeRoot"]]
        while waiting:
            node = waiting.pop().get_object()
            if isinstance(node, list):
                waiting += node
            elif isinstance(node, dict):
                found += [node] if "/S" in node else []
                waiting += [node["/K"]] if "/K" in node else []
        return found
