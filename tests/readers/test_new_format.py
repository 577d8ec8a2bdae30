"""A format is one module, and one line in the list of formats."""

from sitegen.readers import formats
from sitegen.readers.containers import records
from sitegen.readers.facts import Facts
from sitegen.readers.formats.base import Format
from tests.site.sample import edit, write


def read(request):
    lines = [line.split() for line in request.lines()]
    names = ("model", "item", "verdict")
    rows = (records.Record(n, {}, dict(zip(names, cells, strict=True))) for n, cells in enumerate(lines[1:], start=2))
    table = records.table(request, rows)
    table.facts = Facts(date=lines[0][1])
    return [table]


def recognises(request):
    return request.kind == "delimited" and next(request.lines()).startswith("TOY")


def test_a_toy_format_is_drafted_built_and_verified(tmp_path, cli, monkeypatch):
    monkeypatch.setitem(formats.FORMATS, "toy-log", Format(recognises, read, method="sim-vail"))
    write(tmp_path / "run.txt", "TOY 2026-03-14\naster a 2\naster b 3\nbirch a 7\nbirch b 9\n")
    cli("init", root := tmp_path / "board")
    assert "aster: 2.5" in cli("add", tmp_path / "run.txt", "--to", root).stderr
    edit(root / "results/run/benchmark.yml", "path: run.txt", "{path: run.txt, format: toy-log}")
    cli("build", root)
    assert cli("verify", root / "site").stdout.startswith("Verified.")
    assert "aster,score,,,,,2.5," in (root / "site/data/run/estimates.csv").read_text(encoding="utf-8")
    assert "2026-03-14" in (root / "site/data/run/config.json").read_text(encoding="utf-8")
