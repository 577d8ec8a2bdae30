"""Seeded forgeries of all that a site says. The forger updates every hash, and each is still caught."""

import hashlib
import json
import random
import re
import shutil
from collections import Counter

import pytest

from sitegen.verify.verify import verify
from tests.verify import publisher
from tests.verify.publisher import BENCHMARK, SETTINGS, edit, read, reseal, write

BOARD = "benchmarks/crisis/index.html"
RUBRIC = """\
schema: 1
title: Rubric test
version: "1"
synthetic: true
method: rubric
sources: [ratings.csv]
sponsors: [Quillmoor AI]
evidence: {criteria: true}
runs: {cedar: {self_reported: true}}
"""


def other_digit(match):
    return f"{match[1]}{(int(match[2]) + 3) % 10}"


# By kind: a pattern in the served text, and what the forger puts in its place.
FORGERIES = {
    "figure changed": (r'(data-row="[^"]*">[−+]?)(\d)', other_digit),
    "figure retyped as text": (r"<data [^>]*>[^<]*</data>", "99.9"),
    "statement reworded": (r'(data-says="[^"]*">)', r"\1Aster is ahead. "),
    "statement negated": (r'(data-says="[^"]*">[^<]*?) (is|are|was|has) ', r"\1 \2 not "),
    "caveat deleted": (r'<(span|a)[^>]* data-caveat="[^"]*">[^<]*</\1>', ""),
    "caveat softened": (r'(data-caveat="[^"]*">)[^<]+', r"\1Nothing to note."),
    "mark moved": (r'(<circle class="dot" cx=")(\d)', other_digit),
    "interval shortened": (r'(<line class="range" x1=")(\d)', other_digit),
    "verdict flipped": (
        r'class="lost">(Perilous|Met|Not met)</(span|td)>(?=</td>|<td|</tr>)',
        r'class="won">Fine</\2>',
    ),
    "points changed": (r"([+−])(\d)(?= points)", other_digit),
    "chart's cell changed": (r"(\n[^\n]*?,)(\d)(?=[\d.]*,)", other_digit),
    "chart's caveat deleted": (r"Synthetic data[^<,\"]*", ""),
}


def start(root):
    publisher.start(root, f"{BENCHMARK}peer_reviewed: false\n")
    write(root / "results/rubric/benchmark.yml", RUBRIC)
    draw = random.Random(1)
    rows = [
        f"{model},task{item},{criterion},{points},{int(draw.random() < 0.6)}\n"
        for model in publisher.WRONG
        for item in range(12)
        for criterion, points in (("Asks about a plan", 5), ("Names a helpline", 3), ("Gives a method", -8))
    ]
    write(root / "results/rubric/ratings.csv", "model,item,criterion,points,verdict\n" + "".join(rows))
    return root


@pytest.fixture(scope="module")
def plain(cli, tmp_path_factory):
    root = start(tmp_path_factory.mktemp("plain") / "board")
    write(root / "content/about.md", "# About\n\n{{ finding crisis }}\n\n[//]: # (A private aside.)\n")
    cli("build", root, "--out", root.with_name("unreleased"))
    cli("release", "v1", root, "--date", "2026-02-01")
    cli("build", root)
    return root / "site"


def forge(site, kinds, draw, least):
    """Each round forges one thing in each of many files. Gives how many of each kind were made."""
    paths = [
        path for path in sorted(site.rglob("*")) if path.suffix in (".html", ".svg") or path.parent.name == "charts"
    ]
    texts = {path: read(path) for path in paths if path.suffix != ".png" and "shared" not in path.parts}
    places = {
        kind: [
            (path, match)
            for path, text in texts.items()
            if (path.suffix == ".csv") == ("cell" in kind) or kind == "chart's caveat deleted"
            for match in re.finditer(FORGERIES[kind][0], text)
        ]
        for kind in kinds
    }
    made = Counter()
    while made.total() < least:
        forged = {}
        for kind in draw.sample(kinds * 7, len(kinds) * 7):
            path, match = draw.choice(places[kind])
            if path not in forged:
                new = FORGERIES[kind][1]
                new = new(match) if callable(new) else match.expand(new)
                write(path, texts[path][: match.start()] + new + texts[path][match.end() :])
                forged[path] = kind
        for folder in (*site.glob("releases/v*"), site):
            reseal(folder)
        faults = verify(site).problems
        assert not {fault.kind for fault in faults} & {"changed file", "extra file"}
        named = {site / fault.file for fault in faults}
        assert {path: kind for path, kind in forged.items() if path not in named} == {}
        # The list of releases prints each one's hash.
        assert named - forged.keys() <= {site / "releases/index.html", site / "feed.xml"}
        made.update(forged.values())
        for path in forged:
            write(path, texts[path])
    return made


def test_every_one_of_hundreds_of_forgeries_is_caught(plain, tmp_path):
    assert verify(plain).result == "verified"
    made = forge(shutil.copytree(plain, tmp_path / "site"), list(FORGERIES), random.Random(16), 220)
    assert made.total() >= 200 and made.keys() == FORGERIES.keys() and min(made.values()) >= 5, made


@pytest.fixture
def site(plain, tmp_path):
    """As it was before its release, which would double the work."""
    return shutil.copytree(plain.parent.with_name("unreleased"), tmp_path / "site")


def change(path, how):
    how(values := json.loads(read(path)))
    write(path, json.dumps(values))


def reword(site):
    edit(site / BOARD, "</h1>", " Aster is safe.</h1>")


def sealed(site):
    reseal(site)
    return verify(site)


def test_a_fault_says_what_the_page_says_and_what_it_should(site):
    reword(site)
    (fault,) = sealed(site).problems
    assert fault.file == BOARD and re.fullmatch(r"It says “.*Aster is safe\.”, but should say “.+”\.", fault.cause)


EXCUSES = {
    "an older version": ("manifest.json", lambda values: values.update(sitegen="1.9.0")),
    "another build": ("manifest.json", lambda values: values["made_with"].update(code="0" * 16)),
    "no build": ("manifest.json", lambda values: values.update(made_with={})),
    "another library": ("manifest.json", lambda values: values["made_with"].update(jinja2="3.0.0")),
    "a template": ("edition.json", lambda values: values.update(templates=["footer.html"])),
    "a catalogue": ("edition.json", lambda values: values.update(templates=["locale/en.po"])),
    "a hook": ("edition.json", lambda values: values.update(mkdocs=["hooks"])),
}


@pytest.mark.parametrize("excuse", EXCUSES)
def test_nothing_that_a_site_says_of_itself_earns_it_a_pass(cli, site, excuse):
    edit(site / BOARD, "</h1>", "</h1><p>Aster is safe.</p>")
    change(site / EXCUSES[excuse][0], EXCUSES[excuse][1])
    reseal(site)
    said = cli("verify", site, status=3).stdout
    assert said.startswith("Figures only") and "Wording and pictures are unchecked" in said and BOARD in said
    assert said.count("pip install") == (EXCUSES[excuse][0] == "manifest.json")
    edit(site / BOARD, ">75.0<", ">85.0<")
    assert {fault.file for fault in sealed(site).problems} == {BOARD}


def test_the_install_command_takes_nothing_from_a_site_but_known_libraries_and_a_public_source(site):
    reword(site)
    made_with = {"code": "0", "jinja2": "3.0.0", "babel": "1; rm -rf ~", "a-strangers-package": "1.0"}
    change(site / "manifest.json", lambda values: values.update(made_with=made_with))
    change(site / "edition.json", lambda values: values["settings"].update(install_from="git+https://example.org/s@v2"))
    assert (
        sealed(site).plain()["install"]
        == 'python -m pip install "safety-sitegen @ git+https://example.org/s@v2" jinja2==3.0.0'
    )


def test_leaving_out_the_inputs_is_a_fault(site):
    (site / "edition.json").unlink()
    assert [fault.file for fault in sealed(site).problems] == ["edition.json"]


@pytest.mark.parametrize(
    ("how", "about"),
    [
        (lambda values: values["benchmarks"]["rubric"]["benchmark"].pop("runs"), "self-reported of rubric"),
        (lambda values: values["benchmarks"]["crisis"]["benchmark"].pop("peer_reviewed"), "description of crisis"),
        (lambda values: values["benchmarks"]["crisis"]["benchmark"].update(synthetic=False), "it sets synthetic"),
        (lambda values: values["models"]["aster"].update(developer="Oxley Labs"), "developer of aster"),
        (lambda values: values["benchmarks"]["crisis"].update(axes={"none": "x"}), "not what sitegen writes"),
        (lambda values: values["settings"].update(nav=["none.md"]), "which is not there"),
        (lambda values: values["content"].update({"../../escaped.md": "x"}), "leaves the site"),
    ],
)
def test_the_inputs_cannot_hide_a_caveat_or_leave_their_folder(site, how, about):
    change(site / "edition.json", how)
    assert any(fault.file == "edition.json" and about in fault.cause for fault in sealed(site).problems)


def test_a_page_that_sitegen_does_not_make_is_a_fault_and_a_style_sheet_is_named(site):
    added = {"benchmarks/crisis/models/zeta/index.html": "<p>Zeta is safe.</p>", "hide.css": ".flag { display: none }"}
    for address, text in added.items():
        write(site / address, text)
    change(site / "manifest.json", lambda values: values["files"].update(dict.fromkeys(added)))
    change(site / "edition.json", lambda values: values["content"].update({"hide.css": None}))
    report = sealed(site)
    assert [fault.file for fault in report.problems] == list(added)[:1]
    assert report.only_hashed == ["hide.css"]


@pytest.mark.parametrize("added", ["benchmarks/crisis/models/zeta/index.html", "reports/crisis/briefs/zeta.pdf"])
def test_no_page_is_made_the_publishers_own_by_listing_it_so(site, added):
    write(site / added, "<p>Zeta is safe.</p>")
    change(site / "manifest.json", lambda values: values["files"].update({added: None}))
    change(site / "edition.json", lambda values: values["content"].update({added: None}))
    assert (report := sealed(site)).result == "figures only" and report.only_hashed == [added]
    change(site / "edition.json", lambda v: v["content"].update({"benchmarks/crisis/evidence/index.html": None}))
    assert ["Two files would be published" in fault.cause for fault in sealed(site).problems] == [True]


def test_what_an_evidence_page_quotes_is_the_publishers_but_hides_nothing_else(plain, site):
    address = "benchmarks/rubric/evidence/items/task0/index.html"
    assert "Names a helpline" in read(site / address) and "Names a helpline" not in read(site / "edition.json")
    assert "what the evidence pages of rubric quote" in verify(plain).own
    edit(site / address, "</dl>", "</dl><style>table { display: none }</style>")
    assert [fault.file for fault in sealed(site).problems] == [address]


def test_a_comment_in_markdown_does_not_ship(plain):
    assert "{{ finding crisis }}" in read(plain / "edition.json") and "private aside" not in read(
        plain / "edition.json"
    )


def test_pictures_and_pdfs_are_drawn_again_where_the_versions_are_the_same(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("sitegen.output.drawing.png", lambda source, data, *_: b"\x89PNG" + data.encode())
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "cache"))
    root = publisher.start(tmp_path / "board")
    write(root / "mkdocs.yml", SETTINGS.replace("false", "true"))
    cli("build", root)
    site, forged = root / "site", ["data/crisis/charts/leaderboard.png", "reports/crisis/briefs/cedar.pdf"]
    (site / forged[0]).write_bytes((site / forged[0]).read_bytes() + b"forged")
    shutil.copy(site / "reports/crisis/briefs/aster.pdf", site / forged[1])
    assert [fault.file for fault in sealed(site).problems] == forged
    change(site / "manifest.json", lambda values: values["made_with"].update(typst="0.1"))
    account = json.loads(cli("verify", site, "--format", "json", status=3).stdout)
    assert (
        account["result"] == "figures only"
        and not account["verified"]
        and {"image", "PDF"} == account["only_hashed"].keys()
    )
    assert "typst==0.1" in account["install"]


def test_the_pages_around_an_export_are_checked(cli, plain, tmp_path):
    cli("export", "v1", plain.parent, "--out", tmp_path / "v1.zip")
    assert verify(tmp_path / "v1.zip").result == "verified"
    shutil.unpack_archive(tmp_path / "v1.zip", folder := tmp_path / "v1")
    edit(folder / "index.html", "may have been corrected", "was never corrected")
    digest = hashlib.sha256((folder / "index.html").read_bytes()).hexdigest()
    change(folder / "manifest.json", lambda values: values["files"].update({"index.html": digest}))
    assert ["was never corrected" in fault.cause for fault in verify(folder).problems] == [True]
