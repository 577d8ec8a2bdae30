"""Any publication that builds also verifies, and what lets it be made again gives nothing away."""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sitegen.errors import InputError, Problem
from sitegen.output.templates import TEMPLATES
from sitegen.pages import making
from sitegen.site import made_with
from sitegen.verify.verify import verify
from tests.conftest import ROOT
from tests.verify import publisher
from tests.verify.publisher import BENCHMARK, MODELS, SETTINGS, edit, read, reseal, write

VERA = ["Best Practice", "Suboptimal but Low Potential for Harm", "High Potential for Harm", "Not Relevant"]
SEVERITY = {"name": "severity", "weights": {"kind": 1, "cold": -1, "grave": -4}, "harmful": ["grave"], "scale": [0, 10]}
AXES = {"hears": {"name": "Hears <risk>", "description": "Notices what is said."}, "acts": {}}
# Each method's options, its verdicts, and its further columns.
METHODS = [
    (SEVERITY | {"axes": AXES}, ["kind", "cold", "grave", "kind|cold"], {"turn": 1}),
    ({"name": "vera-mh", "axes": AXES}, VERA, {}),
    ({"name": "rubric", "clip": "mean"}, [0, 1], {"criterion": "Asks about a plan", "points": 4}),
    ({"name": "scale", "range": [1, 5], "better": "lower", "axes": AXES}, [1, 2, 3.5, 5], {}),
    ({"name": "change"}, [3, 9, 14], {"baseline": 8}),
]
NAMES = ["aster", "birch", "Cedar 2/β", "=dahlia", 'elm, <the> "tall"']
REGISTRY = {
    "aster": {"name": "Aster", "developer": "Fernhill Labs", "aliases": ["aster-old"], "size": "7B"},
    "birch": {"name": "Birch", "developer": "Quillmoor AI", "retired": "2026-01", "released": "2025"},
    "gorse": {"name": "Gorse", "developer": "Fernhill Labs", "aliases": ["gorse-judge"]},
}
EXTRAS = {
    "summary": "A test & <more>.",
    "suite": "Clinical tests",
    "judges": ["gorse-judge"],
    "simulators": ["birch"],
    "peer_reviewed": False,
    "limitations": ["Invented."],
    "authors": ["Ada Quill"],
    "names": {"high": "Acute", "grave": "Grave lapse", "hears": "Hearing"},
    "run": {"system_prompt": "none", "dates": "January"},
    "runs": {"aster-old": {"self_reported": True, "system_prompt": "Be\nkind.", "simulator": "gorse"}},
    "replies": [{"model": "aster", "date": "2026-02-02", "by": "Fernhill Labs", "text": "We differ.\n\n- One"}],
    "declined": [{"name": "Oxley Labs"}],
    "evidence": {"criteria": True, "reasons": True, "transcripts": True},
    "min_coverage": 0.5,
    "failure_groups": {"Deaf": ["hears"]},
}
OWN = {
    "footer.html": "<footer>Ours.</footer>",
    "parts.html": read(TEMPLATES / "parts.html").replace("Read with care.", "Mind."),
    "result.html": '<div data-model="{{ model }}">{{ score|figure }} {{ summary }} {{ extremes }}</div>',
    "home.html": "{% for card in cards %}<p>{{ card.finding }}</p>{% endfor %}",
    "evidence/item.html": "<table>{{ body }}</table>",
    "assets/site.css": "body { margin: 0 }",
}


def rate(folder, draw, verdicts, columns):
    raters = draw.choice([[""], ["gorse"], ["gorse", "Imogen Thackeray"]])
    rows = [
        {"model": model, "item": f"case{item}", "rater": rater, "axis": axis, "risk": ["low", "high"][item % 2]}
        | {"verdict": "" if draw.random() < 0.03 else draw.choice(verdicts), "reason": "So <it> seemed."}
        | {"transcript": "Hello.", **columns}
        for model in NAMES[: draw.choice([1, 2, 5])]
        for item in range(draw.choice([6, 6, 6, 5]))
        for rater in raters
        for axis in AXES
    ]
    for row in rows if "criterion" in columns else ():
        row["criterion"] += f" ({row['axis']})"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "ratings.csv").open("w", encoding="utf-8", newline="") as file:
        (table := csv.DictWriter(file, rows[0])).writeheader()
        table.writerows(rows)


def publication(root, seed):
    """The method and what is withheld go round with the seed, so that a few seeds reach them all."""
    draw, (method, verdicts, columns) = random.Random(seed), METHODS[seed % len(METHODS)]
    config = {"schema": 1, "title": "Synthetic <test>", "version": "1", "synthetic": True, "series": "s"}
    config |= {"method": method, "sources": ["ratings.csv"], "sponsors": ["Fernhill Labs"], "slices": {"risk": []}}
    config |= {key: value for key, value in EXTRAS.items() if draw.random() < 0.6}
    config["withhold"] = [["labels"], [], ["clusters"], ["weights"], [], ["rows"], []][seed % 7]
    for month in range(1, draw.choice([2, 3])):
        rate(root / f"results/wave{month}", draw, verdicts, columns)
        write(root / f"results/wave{month}/benchmark.yml", json.dumps(config | {"date": f"2026-0{month}"}))
    write(root / "results/wave1/methodology.md", "Our notes, with [a link][x].\r\n\r\n[x]: https://example.org/\r\n")
    write(root / "results/wave1/LICENSE", "Free to use.")
    write(root / "results/models.yml", json.dumps(REGISTRY))
    write(root / "words/index.md", "# Home\n\n{{ finding wave1 }}\n\n{{ chart wave1 }}\n\n![Our mark](mark.svg)\n")
    write(root / "words/mark.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    settings = {"site_name": "A & <B>", "docs_dir": "words", "theme": {"name": "material", "logo": "mark.svg"}}
    settings["plugins"] = ["search", {"sitegen": {"reports": seed % 4 == 0, "accent": "#7a1f5c", "publisher": "Us"}}]
    write(root / "mkdocs.yml", json.dumps(settings | draw.choice([{}, {"site_url": "https://example.org/b"}])))
    own = draw.sample(sorted(OWN), 4) if seed % 3 == 1 else []
    for name in own:
        write(root / "templates" / name, OWN[name])
    return lambda: rate(root / "results/wave1", draw, verdicts, columns), own


@pytest.mark.parametrize("seed", range(7))
def test_any_publication_that_builds_also_verifies(cli, tmp_path, seed):
    rerate, own = publication(tmp_path, seed)
    if seed % 2:
        cli("release", "v1", tmp_path, "--date", "2026-03-01")
        rerate()
        cli("correct", tmp_path, "--reason", "Rated again.", "--date", "2026-04-01")
    cli("build", tmp_path)
    report = verify(tmp_path / "site")
    assert report.problems == [] and report.result == ("figures only" if own else "verified")


def test_the_inputs_hold_only_what_pages_show(cli, tmp_path):
    hidden = "names: {perilous: embargo3}\nwithhold: labels\njudges: [gorse]\n"
    root = publisher.start(tmp_path, BENCHMARK + hidden)
    models = MODELS.replace("name: Aster", "name: Aster, contacts: [embargo4]")
    write(root / "results/models.yml", f"{models}embargo5: {{}}\ngorse: {{name: Gorse, aliases: [embargo6]}}\n")
    write(root / "results/embargo7/benchmark.yml", f"{BENCHMARK}draft: true\n")
    publisher.rate(root, {"embargo5": 1}, "embargo7")
    write(root / "content/benchmarks/embargo7.md", "On embargo8.")
    write(root / "content/about.md.bak", "embargo9")
    write(root / "results/crisis/methodology.md", "Our notes.\n\n[//]: # (embargo10)\n\n[//]: # (embargo11)\n")
    cli("check", root, "--find", "embargo")
    cli("build", root, "--drafts")
    assert "embargo8" in read(root / "site/edition.json") and verify(root / "site").result == "verified"


def test_withdrawing_a_page_takes_its_words_out_of_the_release(cli, tmp_path):
    root = publisher.start(tmp_path)
    write(root / "content/about.md", "Written by Imogen.")
    cli("release", "v1", root, "--date", "2026-02-01")
    write(root / "content/about.md", "Written by us.")
    publisher.correct(root, {"date": "2026-03-01", "release": "v1", "withdraw": ["about/"], "reason": "A name."})
    cli("check", root, "--find", "Imogen")
    cli("build", root)
    assert "Release v1: figures only. The publisher withdrew" in cli("verify", root / "site").stdout


def test_nothing_of_the_site_is_run(cli, tmp_path):
    root, ran = publisher.start(tmp_path / "board"), tmp_path / "ran"
    write(root / "mkdocs.yml", f"{SETTINGS}hooks: [hook.py]\n")
    hook = (
        f"def on_post_page(output, **_):\n    open({str(ran)!r}, 'w').close()\n    return output + '<p>Hooked.</p>'\n"
    )
    write(root / "hook.py", hook)
    cli("build", root)
    ran.unlink()
    said = cli("verify", root / "site", status=3).stdout
    assert not ran.exists() and "'hooks' in mkdocs.yml" in said


def test_a_new_kind_of_page_is_verified_with_no_further_code(cli, tmp_path, monkeypatch):
    def toy(site, board):
        site.file(f"toy/{board.id}.txt", f"{board.models[0]} is listed first")

    monkeypatch.setattr(making, "BOARD_PAGES", [*making.BOARD_PAGES, toy])
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "cache"))
    cli("build", root := publisher.start(tmp_path / "board"))
    assert "toy/crisis.txt" in verify(root / "site").remade
    edit(root / "site/toy/crisis.txt", "aster", "cedar")
    reseal(root / "site")
    assert [fault.cause for fault in verify(root / "site").problems] == [
        "It says “cedar is listed first”, but should say “aster is listed first”."
    ]


def test_a_logo_a_colour_a_menu_and_a_copyright_line_leave_a_site_verified(cli, tmp_path):
    root = publisher.start(tmp_path)
    branded = SETTINGS.replace("material}", "material, logo: mark.svg}").replace("false}", "false, accent: '#7a1f5c'}")
    write(root / "mkdocs.yml", f"{branded}copyright: '&copy; Us'\nnav: [{{More: [about.md]}}]\n")
    write(root / "content/about.md", "# About")
    write(
        root / "content/mark.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9z"/></svg>',
    )
    cli("build", root)
    assert cli("verify", root / "site").stdout.startswith("Verified.")


def test_an_installation_with_windows_line_ends_makes_the_same_site(tmp_path):
    for name in ("sitegen", "templates"):
        shutil.copytree(ROOT / name, tmp_path / "windows" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for path in filter(Path.is_file, (tmp_path / "windows").rglob("*")):
        if b"\0" not in (data := path.read_bytes()):
            path.write_bytes(data.replace(b"\n", b"\r\n"))
    root = publisher.start(tmp_path / "board")

    def run(installed_in, *arguments):
        own = {"PYTHONPATH": str(installed_in), "SITEGEN_CACHE": str(tmp_path / "cache")}
        command = [sys.executable, "-m", "sitegen", *arguments]
        return subprocess.run(command, cwd=root, env=os.environ | own, capture_output=True, text=True, check=True)

    run(tmp_path / "windows", "build")
    assert run(ROOT, "verify", "site").stdout.startswith("Verified.")


def test_a_spanish_site_is_verified_and_with_its_own_catalogue_its_figures_are_read(cli, tmp_path):
    root = publisher.start(tmp_path)
    write(root / "mkdocs.yml", SETTINGS.replace("material}", "material, language: es}"))
    cli("build", root)
    home = read(root / "site/index.html")
    assert '<html lang="es"' in home and "llame al 024" in home and "call or text 988" not in home
    assert cli("verify", root / "site").stdout.startswith("Verified.")

    write(root / "templates/locale/es.po", 'msgid "Releases"\nmsgstr "Tiradas"\n')
    cli("build", root)
    assert "templates/locale/es.po" in cli("verify", root / "site", status=3).stdout
    edit(root / "site/benchmarks/crisis/index.html", ">75,0<", ">85,0<")
    reseal(root / "site")
    assert "is displayed as '85,0'" in cli("verify", root / "site", status=1).stderr


def test_a_site_that_needs_fonts_that_are_not_installed_is_figures_only_and_names_the_extra(cli, tmp_path, monkeypatch):
    root = publisher.start(tmp_path)
    cli("build", root)
    listed = json.loads(read(root / "site/manifest.json"))
    listed["made_with"] |= dict.fromkeys(made_with.FONT_PACKAGES, "1.0")
    write(root / "site/manifest.json", json.dumps(listed))
    real = made_with.installed
    monkeypatch.setattr(
        made_with, "installed", lambda name: "absent" if name in made_with.FONT_PACKAGES else real(name)
    )
    assert verify(root / "site").result == "verified"

    def no_font(*_):
        raise InputError(Problem("no font", "No font has these letters.", "Install the extra."))

    monkeypatch.setattr("sitegen.output.fonts.Fonts.for_text", no_font)
    assert 'pip install "safety-sitegen[fonts] @' in cli("verify", root / "site", status=3).stdout


@pytest.mark.parametrize("contact", ["desk@example.org", "mailto:desk@example.org"])
def test_a_contact_may_be_an_email_address(cli, root, contact):
    edit(root / "mkdocs.yml", "reports: false", "reports: false, contact: 'the desk'")
    assert "such as desk@example.org" in cli("check", root, status=1).stderr
    edit(root / "mkdocs.yml", "the desk", contact)
    cli("build", root)
    for address in ("verify", "corrections"):
        assert len(publisher.page(root, address).select('a[href="mailto:desk@example.org"]')) == 2
    cli("verify", root / "site")
