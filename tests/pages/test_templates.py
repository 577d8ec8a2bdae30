"""What a publisher's own templates may use, and what it takes to add a page."""

import dataclasses
import random
import re
import shutil
import sys
import tarfile
from pathlib import Path

import jinja2
import pytest
from jinja2 import meta
from sitegen.compose import templates

from sitegen import pages
from sitegen.output.page import Context
from sitegen.output.templates import FILTERS, GLOBALS, TEMPLATES
from sitegen.pages import making
from tests.pages import caveated
from tests.pages.conftest import Rendered

# The templates as aec056c had them.
FORMER = Path(__file__).with_name("templates-1.tar.xz")
TOY = """
from dataclasses import dataclass

from sitegen.output.page import Context
from sitegen.model.sheet import Row


@dataclass
class Leaders(Context):
    template = "leaders.html"
    scores: list[Row]


def add(site):
    site.page("leaders/", "Leaders", Leaders([board.estimate(board.ranked[0]) for board in site.boards.values()]))
"""
TOY_TEMPLATE = "<h1>{{ title }}</h1>{% for row in scores %}<p>{{ row['model'] }}: {{ row|stated }}</p>{% endfor %}"


def contexts(base=Context):
    making.modules()
    own = [one for one in base.__subclasses__() if one.__module__.startswith(pages.__name__)]
    return [found for one in own for found in (one, *contexts(one))]


def test_a_page_across_benchmarks_is_one_module_and_its_template(cli, tmp_path, monkeypatch, request):
    caveated.start(root := tmp_path / "publication")
    rows = caveated.rated({"Alder": 8.13, "Birch": 2.5})
    caveated.write(root, "paid", "model,item,verdict", rows, sponsors=["Fernhill Labs"])
    built_in = shutil.copytree(templates.TEMPLATES, tmp_path / "templates")
    monkeypatch.setattr(templates, "TEMPLATES", built_in)
    (built_in / "leaders.html").write_text(TOY_TEMPLATE, encoding="utf-8")
    (tmp_path / "leaders.py").write_text(TOY, encoding="utf-8")
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(pages, "__path__", [*pages.__path__, str(tmp_path)])
    request.addfinalizer(lambda: sys.modules.pop(f"{pages.__name__}.leaders"))
    cli("build", root)
    page = re.sub(r"<[^>]*>", "", (root / "site/leaders/index.html").read_text(encoding="utf-8"))
    for said in ("Poplar: 7.11 (", "Alder: 8.13 (", "Synthetic data", "Conflict of interest (Alder)"):
        assert said in page
    assert cli("verify", root / "site").stdout.startswith("Verified.")


def test_the_manual_lists_each_templates_variables(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/templates.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([\w/]+\.(?:html|xml))` \|(.*)\|$", manual, re.MULTILINE)
    listed = {name: set(re.findall(r"`(\w+)`", re.sub(r"\([^)]*\)", "", variables))) for name, variables in rows}
    offered = {
        one.template: {field.name for field in dataclasses.fields(one)}
        for one in contexts()
        if (TEMPLATES / one.template).exists()
    }
    assert listed == offered
    assert [name for name in (*GLOBALS, *(one.__name__ for one in FILTERS)) if f"`{name}" not in manual] == []


def test_a_built_in_template_uses_only_what_is_listed():
    environment = jinja2.Environment()
    environment.filters.update(dict.fromkeys([*(one.__name__ for one in FILTERS), "slug"], str))
    for one in (one for one in contexts() if (TEMPLATES / one.template).exists()):
        source = environment.parse((TEMPLATES / one.template).read_text(encoding="utf-8"))
        local = {name.name for name in source.find_all(jinja2.nodes.Name) if name.ctx != "load"}
        known = {*GLOBALS, "site", "title", "address", "show", "part", *(f.name for f in dataclasses.fields(one))}
        assert meta.find_undeclared_variables(source) - local <= known, one.template


@pytest.mark.parametrize("taken", [slice(None), slice(0, None, 2), slice(1, None, 2)], ids=["all", "half", "the rest"])
def test_the_templates_of_version_1_work_as_a_publishers_own(tmp_path, taken):
    caveated.start(tmp_path)
    caveated.add_the_rest(tmp_path)
    with tarfile.open(FORMER) as archive:
        files = [member for member in archive if member.isfile()]
        random.Random(1).shuffle(files)
        archive.extractall(tmp_path, files[taken], filter="data")
    site = Rendered(tmp_path)
    for address in ("benchmarks/runs/", "benchmarks/runs/embed/"):
        assert "3.13" in site.text(address)
        assert "Self-reported" in site.text(address)
    assert site.jobs["reports/runs/report.pdf"].make().startswith(b"%PDF")
