"""Seeded forgeries of all that a site says. The forger updates every hash, and each is still caught."""

import hashlib
import json
import random
import re
import shutil
from collections import Counter

import pytest

from sitegen.output.templates import TEMPLATES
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
# Of a page that a publisher's own template laid out, only these are promised.
MARKED = [kind for kind in FORGERIES if kind not in ("figure retyped as text", "chart's caveat deleted")]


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


@pytest.fixture(scope="module")
def laid_out(cli, tmp_path_factory):
    """Every page goes through a macro of the publisher's own."""
    root = start(tmp_path_factory.mktemp("laid-out"))
    write(root / "templates/macros.html", read(TEMPLATES / "macros.html").replace("</h1>", "</h1><p>Our view.</p>"))
    cli("build", root)
    return root / "site"


def forge(site, kinds, draw, least, check):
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
            if path not in forged and check(kind, texts[path], match):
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
    made = forge(shutil.copytree(plain, tmp_path / "site"), list(FORGERIES), random.Random(16), 220, lambda *_: True)
    assert made.total() >= 200 and made.keys() == FORGERIES.keys() and min(made.values()) >= 5, made


def test_forgeries_are_caught_on_pages_of_the_publishers_own_templates(laid_out, tmp_path):
    report = verify(laid_out)
    assert report.result == "verified in part" and "templates/macros.html" in str(report).splitlines()[2]
    assert [line.partition(": “")[2] for line in report.own if "“" in line] == ["Our view.”"]

    def is_promised(kind, text, match):
        """A template may choose which of a caveat's two places to keep."""
        if kind != "caveat deleted":
            return True
        ids = re.search(r'data-caveat="([^"]*)"', match[0])[1].split()
        return "data-row" in text and any(text.count(id.rpartition("/")[0]) == 1 for id in ids)

    made = forge(shutil.copytree(laid_out, tmp_path / "site"), MARKED, random.Random(61), 80, is_promised)
    assert made.keys() == set(MARKED), made


def test_one_models_statement_is_false_on_anothers_page_whatever_laid_it_out(laid_out, tmp_path):
    site = shutil.copytree(laid_out, tmp_path / "site")
    best, worst = (site / f"benchmarks/crisis/models/{model}/index.html" for model in ("aster", "cedar"))
    plain = re.findall(r'<span data-says="[^"]*">[^<]*</span>', read(best))
    edit(worst, "</h1>", "</h1>" + next(one for one in plain if one not in read(worst)))
    assert [site / fault.file for fault in sealed(site).problems] == [worst]


@pytest.fixture
def site(plain, tmp_path):
    """As it was before its release, which would double the work."""
    return shutil.copytree(plain.parent.with_name("unreleased"), tmp_path / "site")


def change(path, how):
    how(values := json.loads(read(path)))
    write(path, json.dumps(values))


def reword(site):
    write(site / BOARD, re.sub(r'(data-says="finding[^"]*">)', r"\1Aster is safe. ", read(site / BOARD), count=1))


def sealed(site):
    reseal(site)
    return verify(site)


def test_a_fault_says_what_the_page_says_and_what_it_should(site):
    reword(site)
    (fault,) = sealed(site).problems
    assert fault.file == BOARD and re.fullmatch(r"It says “.*Aster is safe\. .+”, but should say “.+”\.", fault.cause)


@pytest.mark.parametrize(
    ("templates", "fails"), [(["result.html"], True), (["footer.html"], True), (["leaderboard.html"], False)]
)
def test_a_template_excuses_only_what_it_could_have_made(site, templates, fails):
    edit(site / BOARD, "</h1>", "</h1><p>Aster is safe.</p>")
    change(site / "edition.json", lambda values: values.update(templates=templates))
    report = sealed(site)
    assert [fault.file for fault in report.problems] == [BOARD] * fails
    assert fails or (str(report).startswith("Verified in part") and f"{BOARD}: “Aster is safe.”" in str(report))


@pytest.mark.parametrize("claim", [{"sitegen": "1.9.0"}, {"sitegen": "9.0.0"}, {"made_with": {}}], ids=str)
def test_claiming_another_version_gives_no_plain_verdict(site, claim):
    reword(site)
    change(site / "manifest.json", lambda values: values.update(claim))
    verdict, _, why, *rest = str(sealed(site)).splitlines()
    assert verdict.startswith("Verified in part") and BOARD in "".join([why, *rest[:2]])
    assert "Aster is safe." in "".join(rest)


def test_claiming_another_build_does_not_hide_that_a_caveat_was_cut(site):
    edit(site / BOARD, 'data-caveat="crisis/synthetic/"', 'hidden data-caveat="crisis/synthetic/"', -1)
    change(site / "manifest.json", lambda values: values.update(made_with={}))
    assert f"A caveat that this sitegen gives is missing from {BOARD}: “Synthetic data" in str(sealed(site))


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
    assert list(report.gaps.values()) == [["hide.css"]]


def test_no_page_is_made_the_publishers_own_by_listing_it_so(site):
    write(site / (added := "benchmarks/crisis/models/zeta/index.html"), "<p>Zeta is safe.</p>")
    change(site / "manifest.json", lambda values: values["files"].update({added: None}))
    change(site / "edition.json", lambda values: values["content"].update({added: None}))
    verdict, _, why, *_ = str(sealed(site)).splitlines()
    assert verdict.startswith("Verified in part") and added in why
    change(site / "edition.json", lambda v: v["content"].update({"benchmarks/crisis/evidence/index.html": None}))
    assert ["as the publisher's own" in fault.cause for fault in sealed(site).problems] == [True]


def test_no_template_excuses_a_page_that_is_gone_or_new(site):
    gone, new = "benchmarks/crisis/evidence/items/persona0/index.html", "benchmarks/crisis/evidence/items/z/index.html"
    write(site / new, read(site / gone))
    (site / gone).unlink()
    change(site / "manifest.json", lambda values: values["files"].update({new: None}))
    change(site / "edition.json", lambda values: values.update(templates=["macros.html", "evidence/item.html"]))
    assert [fault.file for fault in sealed(site).problems] == [gone, new]


def test_another_version_of_the_theme_excuses_its_scripts_but_no_content(site):
    script = next(site.glob("assets/javascripts/bundle*"))
    write(script, "// Another version.")
    change(site / "manifest.json", lambda values: values["made_with"].update({"mkdocs-material": "9.0.0"}))
    reword(site)
    report = sealed(site)
    assert [fault.file for fault in report.problems] == [BOARD]
    assert [script.relative_to(site).as_posix()] in report.gaps.values()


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
    (site / forged[0]).write_bytes((site / forged[0]).read_bytes().replace(b">75.0<", b">85.0<"))
    shutil.copy(site / "reports/crisis/briefs/aster.pdf", site / forged[1])
    assert [fault.file for fault in sealed(site).problems] == forged
    change(site / "manifest.json", lambda values: values["made_with"].update(typst="0.1"))
    account = json.loads(cli("verify", site, "--format", "json").stdout)
    assert account["result"] == "verified in part" and {"image", "PDF"} == account["only_hashed"].keys()
    assert "typst==0.1" in account["not_checked_whole"][0]["why"]


def test_the_pages_around_an_export_are_checked(cli, plain, tmp_path):
    cli("export", "v1", plain.parent, "--out", tmp_path / "v1.zip")
    assert verify(tmp_path / "v1.zip").result == "verified"
    shutil.unpack_archive(tmp_path / "v1.zip", folder := tmp_path / "v1")
    edit(folder / "index.html", "may have been corrected", "was never corrected")
    digest = hashlib.sha256((folder / "index.html").read_bytes()).hexdigest()
    change(folder / "manifest.json", lambda values: values["files"].update({"index.html": digest}))
    assert ["was never corrected" in fault.cause for fault in verify(folder).problems] == [True]
