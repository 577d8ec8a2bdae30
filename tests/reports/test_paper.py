"""Tables and charts for a paper."""

import re
from xml.etree import ElementTree

import pytest

from tests.reports import boards
from tests.reports.boards import Pdf, Pictures
from tests.reports.test_images import in_svg

PAPER = "benchmarks/demo/paper/"


@pytest.fixture(scope="module")
def pictures(site):
    return Pictures(site)


def test_each_table_has_its_figures_and_a_caption_with_the_caveats(pictures):
    tables = pictures.files[f"{PAPER}tables.tex"].decode().split(r"\begin{table}")[1:]
    assert len(tables) == 3
    assert r"birch & 50.0 (33.8 to 66.2) & 40 \\" in tables[0]
    for table in tables:
        assert table.index(r"\toprule") < table.index(r"\midrule") < table.index(r"\bottomrule")
        [caption] = re.findall(r"\\caption\{(.*)\}", table)
        for words in ("Synthetic data", "Only one reply is scored.", "Conflict of interest (Aster)", boards.URL):
            assert words in caption
        assert not re.search("colour|axis shows|[Ss]mall figures|dot|shaded", caption)


def test_a_chart_for_a_paper_has_no_headline(pictures):
    svg = in_svg(ElementTree.fromstring(pictures.files[f"{PAPER}leaderboard.svg"].strip()))
    for drawn in (svg, Pdf(pictures.jobs[f"{PAPER}leaderboard.pdf"])):
        assert "95.0" in drawn and "Synthetic data" in drawn
        assert "has the highest score" not in drawn


def test_text_is_never_a_latex_command(hostile):
    source = Pictures(hostile).files[f"{PAPER}tables.tex"].decode().split("\n", 1)[1]
    assert r"\input" not in source
    unescaped = re.sub(r"\\[%$#&_{}]", "", source)
    assert not set("%#_") & set(unescaped)
    assert unescaped.count("{") == unescaped.count("}")
    for table in unescaped.split(r"\toprule")[1:]:
        rows = [line for line in table.partition(r"\bottomrule")[0].splitlines() if line.endswith(r"\\")]
        assert len({row.count("&") for row in rows}) == 1
