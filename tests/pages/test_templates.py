"""What a publisher's own templates may use, and what it takes to add a page."""

import dataclasses
import re
import shutil

import jinja2
import pytest
from jinja2 import meta

from sitegen import pages
from sitegen.errors import InputError
from sitegen.output import templates
from sitegen.output.page import Context
from sitegen.output.templates import FILTERS, GLOBALS
from sitegen.pages import evidence, making
from sitegen.report.catalogue import TEMPLATES
from tests.pages import caveated

TOY_TEMPLATE = "<h1>{{ title }}</h1>{% for row in scores %}<p>{{ row['model'] }}: {{ row|stated }}</p>{% endfor %}"


@dataclasses.dataclass
class Leaders(Context):
    template = "leaders.html"
    scores: list


def add_leaders(site):
    site.page("leaders/", "Leaders", Leaders([board.estimate(board.ranked[0]) for board in site.boards.values()]))


def contexts(base=Context):
    own = [one for one in base.__subclasses__() if one.__module__.startswith(pages.__name__)]
    return [found for one in own for found in (one, *contexts(one))]


def test_a_new_page_gets_its_caveats_and_verifies_with_no_more_work(cli, tmp_path, monkeypatch):
    caveated.start(root := tmp_path / "publication")
    rows = caveated.rated({"Alder": 8.13, "Birch": 2.5})
    caveated.write(root, "paid", "model,item,verdict", rows, sponsors=["Fernhill Labs"])
    built_in = shutil.copytree(TEMPLATES, tmp_path / "templates")
    (built_in / "leaders.html").write_text(TOY_TEMPLATE, encoding="utf-8")
    monkeypatch.setattr(templates, "TEMPLATES", built_in)
    monkeypatch.setattr(making, "SITE_PAGES", [add_leaders, *making.SITE_PAGES])
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "cache"))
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
    assert evidence.Item.template in offered
    assert listed == offered
    assert [name for name in (*GLOBALS, *(one.__name__ for one in FILTERS)) if f"`{name}" not in manual] == []


def test_a_built_in_template_uses_only_what_is_listed():
    environment = jinja2.Environment()
    environment.filters.update(dict.fromkeys([one.__name__ for one in FILTERS], str))
    for one in (one for one in contexts() if (TEMPLATES / one.template).exists()):
        source = environment.parse((TEMPLATES / one.template).read_text(encoding="utf-8"))
        local = {name.name for name in source.find_all(jinja2.nodes.Name) if name.ctx != "load"}
        known = {*GLOBALS, "site", "title", "address", "show", "part", *(f.name for f in dataclasses.fields(one))}
        assert meta.find_undeclared_variables(source) - local <= known, one.template


@pytest.mark.parametrize("fault", ["{{ nothing.here }}", "{{ url(1, 2, 3) }}", "{% if %}", "{{ 1 / 0 }}"])
def test_a_fault_is_blamed_on_the_publishers_own_line(tmp_path, fault):
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/outer.html").write_text('{% include "inner.html" %}', encoding="utf-8")
    (tmp_path / "templates/inner.html").write_text(f"<p>\n{fault}", encoding="utf-8")
    with pytest.raises(InputError, match=r"templates/inner\.html, \w+ 2"):
        templates.Templates(tmp_path).render("outer.html", {})
