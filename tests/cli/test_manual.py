"""The manual names every command, flag and key, and its examples run."""

import re
import shlex
from pathlib import Path

import click
import pytest

from sitegen.cli import main
from sitegen.config import schemas
from sitegen.config.benchmark import Benchmark
from sitegen.config.methods import METHODS, presets
from sitegen.config.settings import Settings
from sitegen.output import short_codes as codes
from sitegen.scoring.schema import SHAPES
from tests.site.sample import write

DOCS = Path(__file__).resolve().parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", main.commands)
def test_every_command_and_flag_is_documented(name):
    (usage,) = re.findall(rf"^\| `sitegen {name}\b.*", page("commands.md"), re.MULTILINE)
    flags = [option.opts[0] for option in main.commands[name].params if isinstance(option, click.Option)]
    assert sorted(re.findall(r"--[a-z-]+", usage.split(" | ")[0])) == sorted(flags)


def keys(*roots):
    parts = [part for root in roots for part in (root, *root.get("$defs", {}).values())]
    return {key for part in parts for key in part.get("properties", ())}


@pytest.mark.parametrize(
    ("pages", "names", "sample"),
    [
        ("configuration.md", keys(Settings.model_json_schema(), schemas.schema("models")), "accent"),
        ("configuration.md", {field.alias or name for name, field in Benchmark.model_fields.items()}, "schema"),
        ("configuration.md checks.md methods.md formats/sources.md", keys(schemas.schema("benchmark")), "header_row"),
        ("disclosures.md", keys(schemas.schema("disclosures")), "parties"),
        ("publishing.md", keys(schemas.schema("corrections")["$defs"]["Correction"]), "withdraw"),
        ("methods.md", {*METHODS, *presets()}, "spiral-bench"),
        ("tables.md", set(SHAPES), "calibrated"),
        ("templates.md", set(codes.CHARTS) - {"leaderboard"}, "by-risk"),
    ],
)
def test_the_reference_is_complete(pages, names, sample):
    """A name counts as code, as the key of an example, or as a heading."""
    text = "\n".join(map(page, pages.split()))
    assert sample in names
    assert sorted(name for name in names if not re.search(rf"`{name}[`:]|^[ -]*{name}:|^## {name}$", text, re.M)) == []


def follow(name, cli, monkeypatch):
    """Does what a page says, word for word, and checks what it shows."""
    printed = ""
    for language, title, body in re.findall(r'```(\w+)(?: title="(.+?)")?\n(.*?) *```', page(name), re.DOTALL):
        if title.startswith("add to "):
            with Path(title.removeprefix("add to ")).open("a", encoding="utf-8") as file:
                file.write(body)
        elif title:
            write(Path(title), body)
        elif language == "text":
            assert body in printed
        for command, *arguments in map(shlex.split, body.splitlines() if language == "sh" else ()):
            if command == "cd":
                monkeypatch.chdir(*arguments)
            # The preview runs until it is stopped, and has a test of its own.
            elif arguments != ["serve"]:
                printed = cli(*arguments).output
    return printed


def site(address):
    return Path("site", address).read_text(encoding="utf-8")


def test_the_tutorial_ends_in_a_citable_release_and_the_tasks_go_on_from_it(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert follow("tutorial.md", cli, monkeypatch).startswith("Verified.")
    (cited,) = re.findall(r"url = \{(.+)\}", site("benchmarks/crisis/citation.bib"))
    assert f"`{cited}`" in page("tutorial.md")
    assert ">87.5<" in site(cited.removeprefix("https://example.org/board/") + "index.html")

    Path("study.xlsx").write_bytes((DOCS / "tasks/study.xlsx").read_bytes())
    tasks = sorted({path.stem for path in DOCS.glob("tasks/*.md")} - {"language"})
    said = {task: follow(f"tasks/{task}.md", cli, monkeypatch) for task in tasks}
    # Birch goes from 42.1875 to 87.5, which four conversations cannot establish.
    assert re.search(r"birch +crisis +45\.3125 .* no", said["new-wave"])
    assert "use: audit" in said["audit-a-judge"]
    cli("build", "--strict")
    # At high risk Aster has one best-practice rating in two: 50 + 50 × ½.
    assert ">75.0<" in site("about/index.html")
    assert all(text in site("benchmarks/crisis/index.html") for text in ("Wren Institute", "About us", "cedar"))
    assert re.search(r"birch +crisis-harm +50.* undecided", said["set-a-standard"])
    assert "did not reply" in site("benchmarks/crisis/models/birch/index.html")
    assert "Was not asked" in site("benchmarks/crisis/models/aster/index.html")

    follow("tasks/language.md", cli, monkeypatch)
    assert Path("templates/locale/pt.po").is_file()
    cli("build", "--strict")
    assert ">75,0<" in site("about/index.html")


def test_the_api_example_runs(capsys):
    code, shown = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", page("api.md"), re.DOTALL).groups()
    exec(code, {})
    assert capsys.readouterr().out == shown


def prose(path):
    return re.sub(r"(?s)```.*?```", "", path.read_text(encoding="utf-8"))


def anchors(path):
    headings = re.findall(r"^#+ (.+)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_is_live_and_every_page_is_linked():
    pages, reached, dead = {DOCS.parent / "README.md", DOCS.parent / "CHANGELOG.md", *DOCS.rglob("*.md")}, set(), []
    for path in pages:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose(path))):
            reached.add(target := (path.parent / file).resolve() if file else path)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(f"{path.name}: {file}#{anchor}")
    assert dead == []
    assert pages <= reached
