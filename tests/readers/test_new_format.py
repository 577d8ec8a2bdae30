"""A format is one module."""

import sys

from sitegen.readers import formats
from tests.site.sample import edit, write

TOY = """
from sitegen.readers.containers import records
from sitegen.readers.formats import Format
from sitegen.readers.table import Facts


def read(request):
    lines = [line.split() for line in request.lines()]
    names = ("model", "item", "verdict")
    rows = (records.Record(n, {}, dict(zip(names, cells))) for n, cells in enumerate(lines[1:], start=2))
    table = records.table(request, rows)
    table.facts = Facts(date=lines[0][1])
    return [table]


def recognises(request):
    return request.kind == "delimited" and next(request.lines()).startswith("TOY")


FORMAT = Format(recognises, read, method="sim-vail")
"""


def test_a_toy_format_is_drafted_built_and_verified(tmp_path, cli, monkeypatch, request):
    write(tmp_path / "formats/toy_log.py", TOY)
    monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(tmp_path / "formats")])
    request.addfinalizer(lambda: sys.modules.pop(f"{formats.__name__}.toy_log"))
    write(tmp_path / "run.txt", "TOY 2026-03-14\naster a 2\naster b 3\nbirch a 7\nbirch b 9\n")
    cli("init", root := tmp_path / "board")
    assert "format 'toy-log'" in cli("add", tmp_path / "run.txt", "--to", root).stderr
    edit(root / "results/run/benchmark.yml", "path: run.txt", "{path: run.txt, format: toy-log}")
    cli("build", root)
    assert cli("verify", root / "site").stdout.startswith("Verified.")
    assert "aster,score,,,,,2.5," in (root / "site/data/run/estimates.csv").read_text(encoding="utf-8")
    assert "2026-03-14" in (root / "site/data/run/config.json").read_text(encoding="utf-8")
