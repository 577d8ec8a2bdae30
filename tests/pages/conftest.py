"""Renders small synthetic publications, without the theme, images or reports."""

import shutil

import pytest
import yaml
from bs4 import BeautifulSoup

from bench.showcase import copy_results
from sitegen.errors import Problems
from sitegen.output.site import Site
from sitegen.site import load
from sitegen.site.drawing import Drawer
from sitegen.site.page_cache import PageCache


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
        for id in scored.benchmarks:
            self.files |= pages.evidence(id).files

    def page(self, address):
        return BeautifulSoup(self.files[f"{address}index.html"], "html.parser")

    def text(self, address, selector="*"):
        page = self.page(address)
        return " ".join((page if selector == "*" else page.select_one(selector)).get_text().split())


@pytest.fixture(scope="session")
def showcase(pytestconfig, tmp_path_factory):
    root = tmp_path_factory.mktemp("showcase")
    shutil.copy(pytestconfig.rootpath / "mkdocs.yml", root)
    copy_results(root)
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
