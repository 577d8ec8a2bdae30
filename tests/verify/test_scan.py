"""Finding figures, and telling whether one displays its row."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.verify.figures import displays, in_english
from sitegen.verify.scan import figures


@pytest.mark.parametrize(
    "markup",
    [
        '<data value="5.5" data-row="r">5.5</data>',
        "<data data-row='r' value='5.5'>5.5</data>",
        "<DATA\nVALUE=5.5 DATA-ROW = r>5.5</DATA >",
        '<data title="a > b" value="5.5"data-row="r" value="9">&#53;.5</data>',
        '<data/value="5.5"/data-row="&#114;">5.5</data>',
        '<!-- <a title=" --><data value="5.5" data-row="r">5.5</data><!-- " -->',
        '<script>"<a b=\'"</script><data value="5.5" data-row="r">5.5</data>',
        '<!--><data value="5.5" data-row="r">5.5</data><!-- -->',
        "1 < 2 <tspan x=1 data-row=r data-value=5.5>5.5</tspan>",
    ],
)
def test_spelling_hides_no_figure(markup):
    assert [(each.row, each.value, each.text) for each in figures(markup)] == [("r", "5.5", "5.5")]


def test_what_a_browser_does_not_show_is_no_figure():
    figure = "<data value=1 data-row=r>1</data>"
    assert not list(figures(f'<!-- {figure} --><script>{figure}</script><a title="{figure}">data-row="r"</a>'))


def test_a_digit_beside_a_figure_is_part_of_it():
    assert [each.text for each in figures("1<data>5.5</data> <data>5.5</data>7 <data>5<i>5</i></data>")] == [
        *("15.5", "5.57", None)
    ]


TREES = st.recursive(
    st.just("<data value=1 data-row=r>1</data>"),
    lambda inner: st.builds(
        lambda tag, model, parts: f"<{tag}{model}>{' '.join(parts)}</{tag}>",
        st.sampled_from(["div", "span", "section"]),
        st.sampled_from(["", ' data-model="a"', " class=x data-model='b &amp; c'"]),
        st.lists(inner, max_size=3),
    ),
)


@settings(derandomize=True, deadline=None, database=None)
@given(TREES)
def test_the_models_around_a_figure_are_those_that_a_parser_finds(markup):
    expected = [
        tuple(parent["data-model"] for parent in reversed(figure.find_parents(attrs={"data-model": True})))
        for figure in BeautifulSoup(markup, "html.parser").find_all("data")
    ]
    assert [each.models for each in figures(markup)] == expected


@pytest.mark.parametrize("piece", ["<a ", '<a b="', "<!--", "<script ", "<", "<b "])
def test_unclosed_markup_is_read_once(piece):
    assert not list(figures("<div data-model=a>" + piece * 200_000, bare=True))


@pytest.mark.parametrize(
    ("text", "value", "column", "shown"),
    [
        ("57.0", 57.00283, "value", True),
        ("57.003", 57.00283, "value", True),
        ("57", 57.00283, "value", True),
        ("1", 0.6, "value", False),
        ("57.1", 57.00283, "value", False),
        ("1,200", 1200.0, "items", True),
        ("12,00", 1200.0, "items", False),
        ("−3.2", -3.21, "value", True),
        ("3.2", -3.21, "value", False),
        ("−3.2", 3.21, "value", False),
        ("+3.2", 3.21, "value", True),
        ("0.0", -0.01, "value", True),
        ("<0.001", 0.0004, "p_holm", True),
        ("<0.001", 0.002, "p_holm", False),
        ("<0.001", 0.0004, "value", False),
        ("0.0", float("nan"), "value", False),
    ],
)
def test_a_figure_displays_its_value_rounded(text, value, column, shown):
    assert displays(text, value, column) is shown


@pytest.mark.parametrize(
    ("text", "language", "value", "column", "right"),
    [
        ("−57,3", "es", -57.25001, "value", True),
        ("12.345,6", "es", 12345.6, "value", True),
        ("57.3", "es", 57.3, "value", False),
        ("57,3", "en", 57.3, "value", False),
        ("<0,001", "es", 0.0002, "p", True),
        ("0", "en", 0.00002, "low", True),
        ("100", "en", 99.99, "high", True),
        ("1", "en", 0.6, "high", False),
    ],
)
def test_a_figure_is_read_in_the_sites_language(text, language, value, column, right):
    assert displays(in_english(text, language), value, column) == right
