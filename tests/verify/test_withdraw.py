"""`sitegen withdraw` ends a leak in one step."""

import json
import shutil

import pytest

from sitegen.site.find_text import Search
from tests.verify import publisher
from tests.verify.publisher import BENCHMARK, MODELS, SETTINGS, WRONG, contents, correct, edit, page, read, write

NAME = "Zqada Zqone"
CONFIG = "results/crisis/benchmark.yml"
REASON = "A person was named."
# The files that put the name on the site.
LEAKS = {
    "a caveat in pictures": {CONFIG: f"{BENCHMARK}data_by: {NAME}\nlimitations: [Rated by {NAME} alone.]\n"},
    "a title": {CONFIG: BENCHMARK.replace("Crisis test", f"Crisis test of {NAME}")},
    "a model's name": {"results/models.yml": MODELS.replace("Birch", NAME)},
    "a page's address": {"content/zqada-zqone.md": "# Thanks\n\nTo our rater."},
    "the notes": {},
}


@pytest.fixture(autouse=True)
def readable_images(blank_images, monkeypatch, tmp_path):
    """A picture holds the text that it was drawn from, behind a signature that stops any search."""
    monkeypatch.setattr("sitegen.output.drawing.png", lambda _, data, *__: b"\x89PNG" + data.encode())
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "cache"))


def holding(folder):
    files = {address: data.removeprefix(b"\x89PNG") for address, data in contents(folder).items()}
    found, unread = Search("zqada").among(files)
    assert not unread
    return found + [path.name for path in folder.rglob("*zqada*")]


@pytest.mark.parametrize("leak", LEAKS)
def test_the_text_goes_from_every_release_and_the_site_and_the_rest_verifies(cli, tmp_path, leak):
    root = publisher.start(tmp_path / "board")
    write(root / "mkdocs.yml", SETTINGS.replace("false", "true" if leak == "a title" else "false"))
    clean = shutil.copytree(root, tmp_path / "clean")
    for file, text in LEAKS[leak].items():
        write(root / file, text)
    for name in ("v1", "v2"):
        cli("release", name, root, "--notes", "Plain notes." if LEAKS[leak] else f"With thanks to {NAME.upper()}.")
    cli("build", root)
    feed_ids = [line for line in read(root / "site/feed.xml").splitlines() if "<id>" in line]
    for file in LEAKS[leak]:
        write(root / file, read(clean / file)) if (clean / file).exists() else (root / file).unlink()
    before = contents(root)
    listed = cli("withdraw", NAME, root, "--reason", REASON, "--dry-run").stdout
    assert contents(root) == before and holding(root)

    said = cli("withdraw", NAME, root, "--reason", REASON)
    assert said.stdout == listed and "git's history" in said.stderr and "warning" not in said.stderr
    assert holding(root) == []
    assert (root / "releases/v1/data/crisis/estimates.csv").is_file() and REASON in page(root, "corrections").text
    assert all(line in read(root / "site/feed.xml") for line in feed_ids)
    account = json.loads(cli("verify", root / "site", "--format", "json").stdout)
    assert account["release_results"] == {"v1": "figures only", "v2": "figures only"}
    cli("export", "v1", root, "--out", tmp_path / "v1.zip")
    cli("verify", tmp_path / "v1.zip", status=3)
    assert "in no release" in cli("withdraw", NAME, root, "--reason", REASON, status=1).stderr
    cli("release", "v3", root)


def test_a_source_that_would_publish_the_text_again_is_named_and_the_site_loses_it(cli, tmp_path):
    root = publisher.start(tmp_path / "board", f"{BENCHMARK}summary: Rated by {NAME}.\n")
    cli("release", "v1", root)
    cli("build", root)
    said = cli("withdraw", NAME, root, "--reason", REASON).stderr
    assert f"warning: {CONFIG}: This file holds the text" in said
    assert holding(root) == [CONFIG]
    write(root / CONFIG, BENCHMARK)
    cli("build", root)
    assert holding(root) == []


def test_a_file_whose_text_is_never_published_is_not_said_to_publish_it(cli, tmp_path):
    root = publisher.start(tmp_path / "board", f"{BENCHMARK}summary: Rated by {NAME}.\n")
    write(root / "results/crisis/notes.csv", f"note\n{NAME}\n")
    cli("release", "v1", root)
    said = " ".join(cli("withdraw", NAME, root, "--reason", REASON).stderr.split())
    assert said.count("would publish it again") == 1
    assert "notes.csv: This file holds the text too, perhaps only in a column that is never published." in said


def test_an_id_goes_with_the_rows_that_hold_it_and_a_second_withdrawal_follows_the_first(cli, tmp_path):
    root = publisher.start(tmp_path / "board")
    edit(root / "results/crisis/ratings.csv", "persona7", "zqada", -1)
    cli("release", "v1", root, "--notes", "Thanks to Wrenna Oakhollow and Tamsin Fairweather.")
    publisher.rate(root, WRONG)
    for text in ("zqada", "Wrenna Oakhollow", "Tamsin Fairweather"):
        cli("withdraw", text, root, "--reason", REASON)
    cli("build", root, "--strict")
    assert holding(root) == [] and "Thanks to [withdrawn] and [withdrawn]." in page(root, "releases").text
    assert "v1 could be checked for figures only" in cli("verify", root / "site").stdout.splitlines()[0]
    assert "figure that can be recomputed is right" in cli("verify", root / "releases/v1", status=3).stdout


def test_a_name_leaves_the_addresses_that_were_made_from_it(cli, tmp_path):
    root = publisher.start(tmp_path / "board")
    name = "Dr. Zqadá O'Sørby"
    publisher.rate(root, WRONG | {name: 2})
    cli("release", "v1", root)
    assert list(root.rglob("dr-zqada-o-srby-*"))
    publisher.rate(root, WRONG)
    cli("withdraw", name.removeprefix("Dr. "), root, "--reason", REASON)
    cli("correct", root, "--reason", "A person was taken for a model.")
    cli("build", root, "--strict")
    assert holding(root) == []
    cli("verify", root / "site")


def test_a_picture_goes_with_the_chart_that_is_withdrawn_by_hand(cli, tmp_path):
    root = publisher.start(tmp_path / "board")
    write(root / "results/models.yml", MODELS.replace("Birch", NAME))
    cli("release", "v1", root, "--date", "2026-02-01")
    write(root / "results/models.yml", MODELS)
    found = cli("check", root, "--find", NAME, status=1).stdout.splitlines()
    assert any(address.endswith("/leaderboard.png") for address in found)
    texts = [
        address
        for address in found
        if not address.endswith((".png", "manifest.json", "releases/index.html", "feed.xml"))
    ]
    correct(root, {"date": "2026-03-01", "release": "v1", "withdraw": texts, "reason": REASON})
    cli("build", root)
    assert not [address for address in holding(root / "site") if address.endswith(".png")]


@pytest.mark.parametrize(
    ("text", "reason", "words"),
    [(NAME, f"We named {NAME.lower()}.", "repeats the text"), ("Ann", REASON, "own wording"), (NAME, " ", "blank")],
)
def test_what_would_leak_again_or_delete_too_much_is_refused(cli, root, text, reason, words):
    before = contents(root / "releases")
    assert words in cli("withdraw", text, root, "--reason", reason, status=1).stderr
    assert contents(root / "releases") == before and not (root / "results/corrections.yml").exists()


def test_at_a_terminal_nothing_goes_without_a_yes(cli, root, monkeypatch):
    monkeypatch.setattr("sitegen.cli.record._is_attended", lambda: True)
    monkeypatch.setattr("click.confirm", lambda *_, **__: False)
    before = contents(root / "releases")
    assert "Nothing was withdrawn" in cli("withdraw", "Quillmoor AI", root, "--reason", REASON, status=1).stderr
    assert contents(root / "releases") == before
