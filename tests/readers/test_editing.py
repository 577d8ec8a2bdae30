"""A change to a publisher's YAML does what was asked, and keeps the comments."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.config.yamlfile import Document
from sitegen.drafting.editing import Edited, flow

LAYOUTS = [
    "sources:\n  - a.csv  # one\n  # two\nruns:\n  x: {dates: '1'}\n",
    "sources:\n- path: a.csv  # one\n  set:\n    k: |\n      v\n# two\nruns:\n  x:\n    dates: '1'",
    "sources: [a.csv, ]  # one\n# two\nruns: {}\n",
    "sources: a.csv  # one\nruns:\n# two\n",
    "# one\n# two\n",
    '{"sources": [],  # one\n "runs": {"x": {}}}  # two\n',
]


@pytest.mark.parametrize("text", LAYOUTS)
def test_comments_survive(text):
    edited, before = Edited(text, ""), Document(text, "").values or {}
    edited.append(("sources",), {"path": "{model}: b.csv"})
    edited.put(("runs", "x", "self_reported"), True)
    edited.put(("date",), "2026-03")
    after, listed = Document(edited.text, "").values, before.get("sources", [])
    assert after["sources"] == [*([listed] if isinstance(listed, str) else listed), {"path": "{model}: b.csv"}]
    assert (after["runs"]["x"]["self_reported"], after["date"]) == ("true", "2026-03")
    assert "# one" in edited.text and "# two" in edited.text
    edited.drop("runs")
    assert list(Document(edited.text, "").values) == [key for key in after if key != "runs"]


def test_an_alias_is_not_changed_behind_its_anchor():
    edited = Edited("a: &same [x]\nb: *same\n", "")
    edited.append(("b",), "z")
    assert yaml.safe_load(edited.text) == {"a": ["x"], "b": ["x", "z"]}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=20))
def test_any_text_reads_back(text):
    assert Document(f"key: {flow([text])}", "").values == {"key": [text]}
