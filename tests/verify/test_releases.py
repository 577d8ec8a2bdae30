"""Releases never change, and released figures never change in silence."""

import hashlib
import json
import shutil
import subprocess
from urllib.parse import unquote, urljoin
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from sitegen.errors import Problems
from sitegen.publishing import release
from sitegen.publishing.release import frozen_files
from sitegen.report.edition import Stamp
from sitegen.site import load, shared_files
from tests.verify import publisher
from tests.verify.publisher import BENCHMARK, MODELS, WRONG, contents, correct, edit, page, rate, read, reseal, write

ATOM = "{http://www.w3.org/2005/Atom}"
FIX = {"date": "2026-05-02", "release": "v1", "benchmark": "crisis", "reason": "One rating was typed wrongly."}


def test_a_release_outlasts_a_new_model_a_correction_and_a_new_look(cli, root):
    first = contents(root / "releases/v1")
    assert "No figure, method or disclosure has changed" in cli("diff", root).stdout

    rate(root, WRONG | {"dahlia": 0})
    moved = cli("diff", root).stdout
    assert "Model added: dahlia" in moved and "1–3 → 1–4" in moved and "correction" not in moved
    cli("release", "v2", root, "--date", "2026-04-01")

    rate(root, WRONG | {"dahlia": 0, "birch": 2})
    assert "no correction says why" in cli("build", root).stderr
    moved = cli("diff", root, "--markdown").stdout
    assert "New data" in moved and "| birch | 75.0 → 83.3 |" in moved
    refusal = cli("release", "v3", root, "--date", "2026-05-02", status=1).stderr
    assert not (root / "releases/v3").exists()

    assert "sitegen correct" in refusal
    assert "reason" in cli("correct", root, "--reason", " ", "--date", "2026-05-02", status=1).stderr
    cli("correct", root, "--reason", FIX["reason"], "--date", "2026-05-02")
    cli("release", "v3", root, "--date", "2026-05-02")

    write(root / "templates/assets/site.css", "body { color: teal }")
    write(root / "templates/footer.html", "<footer>A new look</footer>")
    assert "correction" not in cli("build", root).stderr
    assert contents(root / "releases/v1") == first == contents(root / "site/releases/v1")
    assert "A new look" in page(root, "").text and "A new look" not in page(root, "releases/v1").text
    assert "Release v3: verified." in cli("verify", root / "site", status=3).stdout

    row = page(root, "corrections").select_one("tr[data-model=birch]")
    assert [cell.b.text for cell in row.select("td")] == ["75.0", "83.3"]
    assert FIX["reason"] in page(root, "benchmarks/crisis/models/birch").text
    assert FIX["reason"] not in page(root, "benchmarks/crisis/models/aster").text
    status = {name: FIX["reason"] in page(root, "releases").find(id=name).text for name in ("v1", "v2", "v3")}
    assert status == {"v1": True, "v2": True, "v3": False}
    assert page(root, "releases/v1/benchmarks/crisis").find("a", href="../../../../releases/index.html#v1")
    feed = ElementTree.parse(root / "site/feed.xml")
    assert [entry.findtext(f"{ATOM}title") for entry in feed.iter(f"{ATOM}entry")] == [
        *("Release v3", "Correction to release v2: Crisis test (synthetic)", "Release v2", "Release v1")
    ]


def test_a_release_is_the_same_after_a_build_as_with_an_empty_cache(cli, root, tmp_path, monkeypatch):
    twin = shutil.copytree(root, tmp_path / "twin")
    cli("build", root)
    cli("release", "v2", root, "--date", "2026-04-01")
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "empty"))
    cli("release", "v2", twin, "--date", "2026-04-01")
    assert contents(root / "releases") == contents(twin / "releases")


def test_every_link_of_a_release_leads_somewhere(released):
    links = [
        (path, unquote(tag[name].partition("#")[0].partition("?")[0]))
        for path in (released / "site/releases/v1").rglob("*.html")
        for name in ("href", "src", "data-src", "content")
        for tag in BeautifulSoup(read(path), "html.parser").find_all(attrs={name: True})
        if name != "content" or tag[name].startswith("https://example.org/")
    ]
    own = "https://example.org/board/"
    targets = [
        released / "site" / to.removeprefix(own) if own in to else path.parent / to
        for path, to in links
        if own in to or ":" not in to
    ]
    assert any("shared" in target.parts for target in targets)
    assert not [target for target in targets if not target.exists()]


def test_a_stylesheet_follows_its_font_into_the_shared_folder():
    files = {
        "assets/a b.woff2": b"font",
        "assets/site.css": b"a { src: url('a%20b.woff2?v=1') }",
        "extra.css": b"a { background: url(small.png) }" + b" " * 20_000,
        "small.png": b"png",
        "index.html": b"<link href='assets/site.css'> <img src=\"small.png\">",
        "datapackage.json": b'{"resources": []}',
    }
    release = {"name": "v1", "date": "2026-01-01", "number": 1}
    listed = {"format": 1, "sitegen": "1", "rules": 1, "release": release, "benchmarks": {}}
    files["manifest.json"] = json.dumps(listed | {"files": dict.fromkeys(files, "0" * 64)}).encode()
    placed = shared_files.arrange(files, "")
    style = f"a {{ src: url('../{hashlib.sha256(b'font').hexdigest()[:16]}/a%20b.woff2?v=1') }}".encode()
    place = f"shared/{hashlib.sha256(style).hexdigest()[:16]}/site.css"
    assert placed[place] == style and placed["v1/extra.css"] == files["extra.css"]
    assert placed["v1/index.html"] == f"<link href='../{place}'> <img src=\"small.png\">".encode()


def test_thirty_releases_keep_one_copy_of_what_is_heavy(cli, root):
    (root / "content/large.bin").write_bytes(bytes(range(256)) * 1000)
    rendered = frozen_files(
        load.score_publication(root, Problems(), load.Choices()), Stamp("v2", "2026-03-01"), Problems()
    )
    names = [f"v{number}" for number in range(1, 31)]
    # Rendering is the slow part, and is not what is tested here.
    for number, name in enumerate(names[1:-1], 2):
        stamp = {"name": name, "date": "2026-03-01", "number": number}
        listed = json.dumps(json.loads(rendered["manifest.json"]) | {"release": stamp})
        release._commit(
            root, name, shared_files.arrange(rendered | {"manifest.json": listed}, "https://example.org/board/")
        )
    cli("release", "v30", root, "--date", "2026-03-01")
    assert [len(list(root.glob(f"releases/**/{name}"))) for name in ("large.bin", "site.js", "evidence")] == [
        1,
        1,
        0,
    ]
    assert [entry["name"] for entry in json.loads(read(root / "releases/index.json"))["releases"]] == names
    cli("verify", root / "releases/v30")


def test_a_removed_model_keeps_its_page_with_the_reason(cli, root):
    rate(root, {"aster": 1, "birch": 3})
    assert "cedar in crisis" in cli("release", "v2", root, "--date", "2026-05-02", status=1).stderr
    correct(root, FIX | {"models": ["birch"]})
    cli("release", "v2", root, "--date", "2026-05-02", status=1)
    correct(root, FIX | {"models": ["cedar"], "reason": "The wrong model was run."})
    cli("build", root)
    for address in ("benchmarks/crisis/models/cedar", "models/cedar"):
        assert "The wrong model was run." in page(root, address).text
    assert [cell.text.split()[0] for cell in page(root, "corrections").tbody.select("td")] == ["50.0", "withdrawn"]
    cli("verify", root / "site")


def test_a_benchmark_turned_draft_has_disappeared(cli, root):
    write(root / "results/crisis/benchmark.yml", f"{BENCHMARK}draft: true\n")
    assert "Benchmark removed" in cli("diff", root).stdout
    cli("build", root)
    assert "No reason has been published" in page(root, "benchmarks/crisis").text
    cli("verify", root / "site")


def test_a_renamed_model_a_new_wave_and_a_draft_need_no_correction(cli, root):
    write(root / "results/models.yml", MODELS.replace("cedar: {", "cedar-2: {aliases: [cedar], "))
    write(root / "results/later/benchmark.yml", BENCHMARK.replace("2026-01", "2026-06"))
    write(root / "results/hush-hush/benchmark.yml", f"{BENCHMARK}draft: true\n")
    rate(root, {"aster": 5}, "later")
    rate(root, {"unannounced": 5}, "hush-hush")
    assert "Model renamed: cedar is cedar-2" in cli("diff", root).stdout
    cli("release", "v2", root, "--date", "2026-07-01")
    assert not [a for a, data in contents(root / "releases").items() if b"hush-hush" in data or b"unannounced" in data]


def test_diff_names_a_changed_method_and_a_changed_disclosure(cli, root):
    write(root / "results/crisis/benchmark.yml", BENCHMARK.replace("-3", "-5").replace("[Fernhill Labs]", "[]"))
    said = cli("diff", root).stdout
    assert "Changed method: method.weights.perilous was -3, and is -5." in said
    assert "Changed disclosure: sponsors was Fernhill Labs, and is none." in said and "New data" not in said


@pytest.mark.parametrize(
    ("line", "what"),
    [
        ("withhold: [weights]", "weights"),
        ("withhold: [labels]", "labels"),
        ("withhold: [rows]", "rows"),
        ("hide_ids: true", "clusters"),
    ],
)
def test_withholding_what_a_release_shows_stops_until_that_is_withdrawn_or_may_stay(cli, root, line, what):
    write(root / "results/crisis/benchmark.yml", f"{BENCHMARK}{line}\n")
    said = cli("build", root, status=1).stderr
    assert f"The {what} are withheld now, but the release v1 still shows them." in said
    accepted = said[said.index("accept: [") :].splitlines()[0].replace("WHY", "They have been cited.")
    write(root / "results/crisis/benchmark.yml", f"{BENCHMARK}{line}\n{accepted}\n")
    moved = cli("diff", root).stdout
    assert "Changed method" not in moved and "needs a correction" not in moved

    write(root / "results/crisis/benchmark.yml", f"{BENCHMARK}{line}\n")
    entry = said[said.index("- {date") :].splitlines()[0].replace("DAY", "2026-05-02").replace("WHY", "Private.")
    write(root / "results/corrections.yml", f"corrections:\n{entry}\n")
    cli("build", root, "--strict")
    cli("verify", root / "site")
    if what != "weights":
        cli("check", root, "--find", "perilous" if what == "labels" else "persona1")


@pytest.mark.parametrize(
    ("method", "verdicts", "telling"),
    [
        ("{name: scale, range: [1, 5], axes: {hears: {weight: 3}, acts: {}}}", "25", "score,hears"),
        ("{name: severity, weights: {calm: 1, dire: -3}, scale: [0, 100]}", ("dire", "calm"), "label_rate"),
    ],
)
def test_an_earlier_correction_does_not_give_away_weights_that_are_now_withheld(
    cli, tmp_path, method, verdicts, telling
):
    settings = f"{{schema: 1, title: Synthetic, version: '1', sponsors: [], sources: [ratings.csv], method: {method}"
    root = publisher.start(tmp_path, settings + "}")

    def rate_badly(count):
        rows = (f"aster,c{n},hears,{verdicts[n >= count]}\naster,c{n},acts,{verdicts[1]}\n" for n in range(12))
        write(root / "results/crisis/ratings.csv", "model,item,axis,verdict\n" + "".join(rows))

    rate_badly(3)
    cli("release", "v1", root)
    rate_badly(5)
    cli("correct", root, "--reason", "Two ratings were mistyped.")
    recorded = (root / "results/corrections.yml").read_text(encoding="utf-8")
    assert telling in recorded
    write(root / "results/crisis/benchmark.yml", settings + ", withhold: [weights]}")
    said = cli("build", root, status=1).stderr
    entry = said[said.index("- {date") :].splitlines()[0].replace("DAY", "2099-01-01").replace("WHY", "Private.")
    write(root / "results/corrections.yml", f"{recorded}  {entry}\n")
    cli("build", root, "--strict")
    cli("check", root, "--find", f"aster,{telling}")
    assert "aster,score,,," in (root / "site/edition.json").read_text(encoding="utf-8")
    cli("verify", root / "site")


def test_a_leak_is_withdrawn_and_its_hash_stays(cli, root):
    leak = b"A private note. " * 2000
    (root / "content/notes.txt").write_bytes(leak)
    cli("release", "v2", root, "--date", "2026-03-01")
    cli("release", "v3", root, "--date", "2026-03-02")
    gone = ["notes.txt", "data/crisis/judgments-1.csv.gz"]
    correct(root, {"date": "2026-03-05", "release": "v2", "withdraw": gone, "reason": "A private file."})
    assert "notes.txt again" in cli("release", "v4", root, "--date", "2026-03-05", status=1).stderr
    (root / "content/notes.txt").unlink()
    assert "judgments-1.csv.gz again" in cli("build", root, status=1).stderr
    edit(root / "results/crisis/benchmark.yml", "a-private-phrase", "a-new-phrase")
    assert "same as one that was withdrawn" in cli("build", root).stderr
    assert leak not in contents(root / "site").values()
    assert not (root / "site/releases/v2" / gone[1]).exists()
    assert hashlib.sha256(leak).hexdigest() in page(root, "corrections").text
    assert "A private file." in page(root, "releases").find(id="v3").text
    next(root.glob("releases/shared/*/notes.txt")).unlink()
    cli("check", root)
    for folder in ("site", "site/releases/v2", "releases/v2"):
        assert "withdrew 2 of its files" in cli("verify", root / folder, status=0 if folder == "site" else 3).stdout


DAMAGE = {
    "was changed": lambda r: edit(r / "v1/index.html", "<html", "<html "),
    "is missing": lambda r: next(r.glob("shared/*/site.css")).unlink(),
    "was added": lambda r: write(r / "v1/new.html", ""),
    "its folder is gone": lambda r: shutil.rmtree(r / "v1"),
    "not the one on record": lambda r: (edit(r / "v1/index.html", "<html", "<html "), reseal(r / "v1")),
    "another name": lambda r: shutil.copytree(r / "v1", r / "v9"),
    "other line endings": lambda r: edit(r / "v1/index.html", "\n", "\r\n", -1),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_a_build_fails_if_a_release_has_changed(cli, root, words):
    DAMAGE[words](root / "releases")
    assert words in cli("build", root, status=1).stderr


def test_a_release_cut_off_before_its_index_entry_is_adopted(cli, root):
    (root / "releases/index.json").unlink()
    write(root / "releases/.staging/release/left-over.html", "")
    cli("release", "v2", root, "--date", "2026-02-01")
    assert [entry["name"] for entry in json.loads(read(root / "releases/index.json"))["releases"]] == ["v1", "v2"]
    assert not list(root.glob("releases/**/left-over.html"))


def test_a_release_survives_a_checkout_that_converts_line_endings(cli, root, tmp_path):
    def git(*arguments):
        settings = ["-c", "core.autocrlf=true", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *settings, *arguments], cwd=root, check=True, capture_output=True)

    for arguments in (["init"], ["add", "."], ["commit", "-m", "Release"], ["clone", ".", tmp_path / "clone"]):
        git(*arguments)
    assert b"\r\n" in (tmp_path / "clone/results/models.yml").read_bytes()
    assert contents(tmp_path / "clone/releases") == contents(root / "releases")
    assert "correction" not in cli("check", tmp_path / "clone").stderr


@pytest.mark.parametrize("name", ["v1", "V1", "../x", "a/b", "con", "NUL.1", "v2.", "shared", "index.json", "a b"])
def test_a_name_that_is_taken_or_unsafe_is_refused(cli, root, name):
    before = contents(root / "releases")
    cli("release", name, root, status=1)
    assert contents(root / "releases") == before


def test_a_release_is_not_dated_before_the_last(cli, root):
    assert "before that of the last release" in cli("release", "v2", root, "--date", "2026-01-31", status=1).stderr


def test_undeclared_funding_is_refused_except_on_a_reported_board(cli, tmp_path):
    root = publisher.start(tmp_path, BENCHMARK.replace("sponsors: [Fernhill Labs]\n", ""))
    reported = "{schema: 1, title: Theirs, version: '1', synthetic: true, method: reported, sources: [board.csv]}"
    write(root / "results/theirs/benchmark.yml", reported)
    write(root / "results/theirs/board.csv", "model,score\naster,71\nbirch,64.50\n")
    refusal = cli("release", "v1", root, status=1).stderr
    assert "results/crisis/benchmark.yml: Who paid" in refusal and "theirs" not in refusal
    write(root / "results/crisis/benchmark.yml", BENCHMARK.replace("[Fernhill Labs]", "[]"))
    cli("release", "v1", root, "--date", "2026-02-01")
    write(root / "results/theirs/board.csv", "model,score\naster,17\nbirch,64.50\n")
    correct(root, FIX | {"benchmark": "theirs"})
    cli("build", root)
    assert [cell.text.strip() for cell in page(root, "corrections").tbody.select("td")] == ["71", "17"]
    cli("verify", root / "site")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"release": "v11"}, "Did you mean 'v1'?"),
        ({"benchmark": "crises"}, "Did you mean 'crisis'?"),
        ({"models": ["astor"]}, "Did you mean 'aster'?"),
        ({"date": "2026-01-01"}, "before its release"),
        ({"withdraw": ["manifest.json"]}, "sitegen withdraw TEXT"),
    ],
)
def test_a_correction_must_name_what_was_released(cli, root, change, words):
    correct(root, FIX | change)
    said = cli("check", root, status=1).stderr
    assert "results/corrections.yml, line 1" in said and words in said


def test_a_corrected_share_keeps_its_percent_sign_even_once_the_method_has_changed(cli, tmp_path):
    def rated(worse, method):
        rows = [f"aster,p{n},5,{6 if n < worse else 4}" for n in range(4)]
        write(tmp_path / "results/crisis/ratings.csv", "\n".join(["model,item,baseline,verdict", *rows]))
        config = {"schema": 1, "title": "Symptoms", "version": "1", "synthetic": True, "sponsors": []}
        write(tmp_path / "results/crisis/benchmark.yml", json.dumps(config | {"method": method, "sources": ["*.csv"]}))

    def shown():
        cli("build", tmp_path)
        cli("verify", tmp_path / "site")
        return [cell.get_text() for cell in page(tmp_path, "corrections").select_one("table").select("td b")]

    publisher.start(tmp_path)
    rated(1, "change")
    cli("release", "v1", tmp_path, "--date", "2026-02-01")
    correct(tmp_path, FIX)
    rated(2, "change")
    assert shown() == ["25.0%", "50.0%"]
    assert "0 to 100%, lower is better. The score is the share" in page(tmp_path, "corrections").get_text()
    assert "25.0% → 50.0%" in cli("diff", tmp_path).stdout
    assert "percentage of conversations" in cli("score", tmp_path / "results/crisis").stdout
    # The mean of 6, 6, 4 and 4.
    rated(2, {"name": "scale", "range": [0, 10]})
    assert shown() == ["25.0%", "5.0"]


def test_a_frozen_embed_links_to_the_status_of_its_release(released):
    frozen, live = (page(released, f"{top}benchmarks/crisis/embed") for top in ("releases/v1/", ""))
    address = urljoin("/releases/v1/benchmarks/crisis/embed/", frozen.select_one(".frozen a")["href"])
    assert address == "/releases/index.html#v1"
    assert not live.select(".frozen")
