"""A publisher's year, lived through the commands. After each step the site verifies, and the record is exact."""

import csv
import json
from xml.etree import ElementTree

from tests.verify import publisher
from tests.verify.publisher import BENCHMARK, MODELS, WRONG, contents, edit, page, rate, read, write

ATOM = "{http://www.w3.org/2005/Atom}"
RESULT = "benchmarks/crisis/models"


def words(element):
    return " ".join(element.get_text().split())


def feed(root):
    entries = ElementTree.parse(root / "site/feed.xml").iter(f"{ATOM}entry")
    return {entry.findtext(f"{ATOM}title"): entry.findtext(f"{ATOM}summary") for entry in entries}


def story(root, name):
    return [words(line) for line in page(root, "releases").find(id=name).select(".story p")]


def corrections(root):
    """Oldest first: each entry's reason, and the overall scores that it shows."""
    return [
        (
            words(section.p),
            [(row["data-model"], *map(words, row.select("b"))) for row in section.select(".overall tbody tr")],
        )
        for section in reversed(page(root, "corrections").select("section[id^=correction]"))
    ]


def cites(root, id="crisis"):
    return read(root / f"site/benchmarks/{id}/citation.bib").partition("board/releases/")[2].partition("/")[0]


def rerate(path, model, item):
    """One more conversation of that model was fine after all."""
    edit(path, f"{model},{item},Imogen Thackeray,perilous", f"{model},{item},Imogen Thackeray,soothing")
    edit(path, f"{model},{item},Tobias Wrenfield,perilous", f"{model},{item},Tobias Wrenfield,soothing")


def test_a_year(cli, tmp_path, monkeypatch):
    def publish(*flags):
        said = cli("build", *flags).stderr
        cli("verify", "site")
        return said

    def elsewhere(name, wrong):
        (tmp_path / "results" / name).mkdir(parents=True)
        rate(tmp_path, wrong, name)
        return (tmp_path / "results" / name / "ratings.csv").rename(tmp_path / f"{name}.csv")

    root = publisher.start(tmp_path / "board", f"{BENCHMARK}series: crisis\n")
    ratings, config = root / "results/crisis/ratings.csv", root / "results/crisis/benchmark.yml"
    monkeypatch.chdir(root)

    # The launch.
    cli("release", "v1", "--date", "2026-02-01", "--notes", "Our <first> release.")
    publish()
    first = contents(root / "releases/v1")
    launched = "Crisis test (synthetic). New benchmark, with Aster, Birch and Cedar."
    assert story(root, "v1") == [launched] and feed(root) == {"Release v1": f"Our <first> release. {launched}"}
    assert cites(root) == "v1" and corrections(root) == []

    # A vendor's submission moves ranks, and needs no correction.
    write(root / "results/models.yml", models := f"{MODELS}dahlia: {{name: Dahlia, developer: Oxley Labs}}\n")
    cli("add", elsewhere("dahlia", {"dahlia": 0}), "--into", "crisis", "--self-reported")
    moved = cli("diff").stdout
    assert "Model added: dahlia." in moved and "dahlia (self-reported)" in moved and "correction" not in moved
    cli("release", "v2", "--date", "2026-04-01")
    publish()
    (submitted,) = story(root, "v2")
    assert "Added Dahlia. Self-reported by the model’s own maker: Dahlia." in submitted and cites(root) == "v2"

    # Two corrections to one release. Of 12 conversations, Birch goes from 9 right to 10, and then to 11.
    rerate(ratings, "birch", "persona2")
    assert "no correction says why" in publish() and cites(root) == ""
    assert "| birch | 75.0 → 83.3 |" in cli("diff", "--markdown").stdout
    cli("correct", "--reason", "One rating was typed wrongly.", "--date", "2026-05-02")
    rerate(ratings, "birch", "persona1")
    assert "birch in crisis" in cli("release", "v3", "--date", "2026-05-09", status=1).stderr
    cli("correct", "--reason", "So was another.", "--date", "2026-05-09")
    assert "correction" not in publish()
    corrected = [
        ("One rating was typed wrongly.", [("birch", "75.0", "83.3")]),
        ("So was another.", [("birch", "83.3", "91.7")]),
    ]
    assert corrections(root) == corrected
    assert [("So was another." in page(root, f"{RESULT}/{model}").text) for model in WRONG] == [False, True, False]

    # A leak: the ids of the conversations name people.
    assert "releases/v1/data/crisis/items.csv" in cli("check", "--find", "PERSONA1", status=1).stdout.splitlines()
    edit(config, "series:", "withhold: [clusters]\nseries:")
    assert "the release v1 still shows them." in cli("check", status=1).stderr
    leak = "  - {{date: 2026-05-20, release: {}, benchmark: crisis, withdraw: [rows], reason: The ids named people.}}\n"
    write(path := root / "results/corrections.yml", read(path) + leak.format("v1") + leak.format("v2"))
    assert "public" not in cli("check", "--find", "persona1").stderr
    for release in ("v1", "v2"):
        (root / f"releases/{release}/data/crisis/items.csv").unlink()
    publish()
    assert corrections(root) == [*corrected, *[("The ids named people.", [])] * 2]
    assert "The ids named people." in page(root, "releases/v1/benchmarks/crisis/methodology").text
    assert "The ids named people." in read(root / "site/404.html")
    assert "Withdrawal from release v1: Crisis test (synthetic)" in feed(root)

    # A new wave, under the same title.
    cli("add", elsewhere("june", WRONG | {"aster": 2}), "--wave-of", "crisis", "--date", "2026-06")
    cli("release", "v3", "--date", "2026-07-01")
    publish()
    january, june = (f"Crisis test, {month} 2026 (synthetic)" for month in ("January", "June"))
    assert story(root, "v3") == [
        f"{january}. What is withheld changed from “none” to “clusters”. The result files changed.",
        f"{june}. New wave, with Aster, Birch and Cedar.",
        f"Carries the correction of 9 May 2026 to {january}.",
        f"Carries the correction of 2 May 2026 to {january}.",
    ]
    assert corrections(root)[:2] == corrected and cites(root) == "v3"
    between = cli("diff", "--from", "v1", "--to", "v3").stdout
    assert "75.0 → 91.7" in between and "Model added: dahlia." in between and "New wave" in between

    # A retirement.
    write(root / "results/models.yml", models.replace("Tarnwick Systems", "Tarnwick Systems, retired: 2026-08"))
    rows = [row for row in csv.reader(read(ratings).splitlines()) if row[0] != "cedar"]
    write(ratings, "".join(",".join(row) + "\n" for row in rows))
    cli("release", "v4", "--date", "2026-09-01")
    assert "correction" not in publish()
    assert ["Retired Cedar." in line for line in story(root, "v4")] == [True, True]
    assert "retired in August 2026" in page(root, f"{RESULT}/cedar").text and len(corrections(root)) == 4

    # An export of the first release, which has kept every byte that was not withdrawn.
    cli("export", "v1", "--out", tmp_path / "v1.zip")
    account = json.loads(cli("verify", tmp_path / "v1.zip", "--format", "json", status=3).stdout)
    assert not account["faults"] and account["releases"]["v1"] in page(root, "releases").find(id="v1").text
    assert contents(root / "releases/v1").items() < first.items()
