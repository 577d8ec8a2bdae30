"""Runs every example in the manual's pages on formats, and the sample of each harness."""

import csv
import io
import re
from pathlib import Path

import pytest

from sitegen import limits
from sitegen.config.sources import Join, Source
from sitegen.readers import formats

DOCS = Path(__file__).parents[2] / "docs"
SAMPLES = Path(__file__).parent / "examples"


def examples():
    for page in sorted([*DOCS.glob("formats/*.md"), *SAMPLES.rglob("*.md")]):
        for section in re.split(r"\n(?=## )", page.read_text(encoding="utf-8")):
            if blocks := dict(re.findall(r'```\w+ title="(.+?)"\n(.*?)```', section, re.DOTALL)):
                yield pytest.param(blocks, id=f"{page.stem}: {section.splitlines()[0].lstrip('# ')}")


@pytest.mark.parametrize("blocks", list(examples()))
def test_example(folder, blocks):
    header, *expected = csv.reader(io.StringIO(blocks["What is read"]))
    folder.write(blocks | {"benchmark.yml": "schema: 1\ntitle: Synthetic\nversion: '1'\n" + blocks["benchmark.yml"]})
    shown = folder.reload().frame[header].to_csv(index=False, header=False, float_format="%g")
    assert list(csv.reader(io.StringIO(shown))) == expected


def test_every_format_option_and_limit_is_documented():
    described = re.findall(r"^## (.+)", (DOCS / "formats/harnesses.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(described) == {path.stem for path in SAMPLES.glob("*.md")} == set(formats.FORMATS) - {"table"}
    options = (DOCS / "formats" / "sources.md").read_text(encoding="utf-8")
    assert [name for name in Source.model_fields | Join.model_fields if f"`{name}`" not in options] == []
    listed = re.findall(r"\*\*([0-9,]+) ?(\w*)\*\*", (DOCS / "limits.md").read_text(encoding="utf-8"))
    units = {"": 1, "MiB": 1024**2, "GiB": 1024**3}
    stated = [int(number.replace(",", "")) * units[unit] for number, unit in listed]
    assert stated == [value for name, value in vars(limits).items() if name.isupper()]
