"""Renders small synthetic publications, without the theme, images or reports."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest
import yaml
from bs4 import BeautifulSoup

from bench.showcase import copy_results
from sitegen.errors import Problems
from sitegen.output.site import Site
from sitegen.site import load
from sitegen.site.drawing import Drawer
from sitegen.site.page_cache import PageCache

CASES = Path(__file__).parent.parent / "scoring/cases"


def strings_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for each in value for text in strings_in(each)]
    return [value] if isinstance(value, str) else []


def words_to_draw(data):
    """All that a picture or a PDF prints, from the JSON that it is drawn from."""
    content = json.loads(data)

    def printed(value):
        if isinstance(value, dict) and "labels" in value:
            return [label[2] for label in value["labels"]]
        if isinstance(value, dict):
            return [printed(each) for key, each in value.items() if key not in ("kind", "colours", "logo", "language")]
        return list(map(printed, value)) if isinstance(value, list) else value

    return " ".join(" ".join(strings_in(printed(content))).replace("\u200b", "").split())


def script_data(source):
    """What a file of figures hands to a page's script."""
    return json.loads(f"[{source.decode().removeprefix('sitegen.receive(').rstrip().removesuffix(');')}]")[1]


class Rendered:
    def __init__(self, root):
        problems = Problems()
        scored = load.score_publication(root, problems, load.Choices(cache=False))
        problems.stop_on_errors()
        pages = PageCache(Site(scored.edition), scored.benchmarks, Drawer(scored.cache))
        output = pages.pages()
        self.warnings, self.pages = problems.found, {page.address: page for page in output.pages}
        self.jobs = {job.address: job for job in output.jobs}
        self.files = output.files | {f"{page.address}index.html": page.html.encode() for page in output.pages}
        self.data = {}
        for id, benchmark in scored.benchmarks.items():
            self.data |= benchmark.files
            self.files |= pages.evidence(id).files

    def page(self, address):
        return BeautifulSoup(self.files[f"{address}index.html"], "html.parser")

    def table(self, id, name):
        return list(csv.DictReader(io.StringIO(self.data[f"data/{id}/{name}.csv"].decode())))

    def drawn(self, address):
        if address in self.jobs:
            return words_to_draw(self.jobs[address].make.args[1])
        texts = BeautifulSoup(self.files[address], "html.parser").select("text")
        return " ".join(" ".join(text.get_text() for text in texts).split())

    def text(self, address, selector="*"):
        page = self.page(address)
        return " ".join((page if selector == "*" else page.select_one(selector)).get_text().split())


@pytest.fixture(scope="session")
def showcase(pytestconfig, tmp_path_factory):
    root = tmp_path_factory.mktemp("showcase")
    shutil.copy(pytestconfig.rootpath / "mkdocs.yml", root)
    copy_results(root)
    return Rendered(root)


@pytest.fixture(scope="session")
def harm_first(tmp_path_factory):
    """Aster scores highest, and did harm in 12 of 40 high-risk conversations. Only Birch meets the standard."""
    root = tmp_path_factory.mktemp("harm-first")
    settings = "site_name: Site\nsite_url: https://example.org/\ndocs_dir: content\nplugins: [sitegen]\n"
    (root / "mkdocs.yml").write_text(settings, encoding="utf-8")
    shutil.copytree(CASES / "harm-first/board", root / "results/test")
    return Rendered(root)


@pytest.fixture
def publish(tmp_path):
    """Writes a benchmark, with its rows as CSV lines, and any other files; then renders all written so far."""

    def write(rows, folder="test", files=None, **config):
        (place := tmp_path / "results" / folder).mkdir(parents=True, exist_ok=True)
        base = {"schema": 1, "title": "Test", "version": "1", "synthetic": True, "sources": ["rows.csv"]}
        texts = {
            "mkdocs.yml": "site_name: Site\ndocs_dir: content\nplugins: [sitegen]\n",
            place / "benchmark.yml": yaml.safe_dump(base | config, sort_keys=False),
            place / "rows.csv": "\n".join(rows) + "\n",
        }
        for name, text in (texts | (files or {})).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return Rendered(tmp_path)

    return write
