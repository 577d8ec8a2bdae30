"""What the pages of the record say, and the steps that the verify page gives."""

import json
import re
import shlex
import uuid
from datetime import datetime
from xml.etree import ElementTree

import pypdf
import pytest

from sitegen.verify.verify import verify
from tests.past.unpack import publication_1
from tests.verify import hosts, publisher
from tests.verify.publisher import BENCHMARK, MODELS, SETTINGS, WRONG, correct, edit, page, rate, read, reseal, write

ATOM = "{http://www.w3.org/2005/Atom}"
SOURCE = "git+https://example.org/sitegen.git@v2"
METHODS = "releases/v1/benchmarks/crisis/methodology/index.html"


def ids(root):
    return [each.text for each in ElementTree.parse(root / "site/feed.xml").iter(f"{ATOM}id")]


def test_the_verify_pages_own_steps_work_for_the_site_and_for_a_release(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    root = publisher.start(tmp_path)
    with hosts.serving(root / "site", hosts.Pretty) as server:
        settings = SETTINGS.replace("https://example.org/board/", server.url)
        write(root / "mkdocs.yml", settings.replace("{reports", "{install_from: sitegen, reports"))
        assert "cannot safely install" in cli("check", root, status=1).stderr
        write(root / "mkdocs.yml", settings.replace("{reports", f"{{install_from: '{SOURCE}', reports"))
        cli("release", "v1", root, "--date", "2026-02-01")
        cli("build", root)
        for top in ("", "releases/v1/"):
            install, run = map(shlex.split, page(root, f"{top}verify").select_one("#command pre").text.splitlines())
            assert install[-2:] == ["install", SOURCE] and run == ["sitegen", "verify", server.url + top]
            said = cli(*run[1:]).stdout
            assert said.startswith("Verified.") and "from 72 judgments" in said


@pytest.fixture(scope="module")
def changed(cli, released, tmp_path_factory):
    """After the release: a new name for the site, a new sponsor, a corrected model that is then renamed, and a leak."""
    root = publisher.copy(released, tmp_path_factory.mktemp("changed") / "publication")
    correct(root, {"date": "2026-03-01", "release": "v1", "withdraw": [METHODS], "reason": "A private note."})
    rate(root, WRONG | {"cedar": 5})
    cli("correct", root, "--reason", "A rating was lost.", "--date", "2026-03-02")
    write(root / "results/models.yml", MODELS.replace("cedar: {name: Cedar", "larch: {aliases: [cedar], name: Larch"))
    write(root / "results/crisis/benchmark.yml", BENCHMARK.replace("Fernhill Labs", "Quillmoor AI"))
    edit(root / "mkdocs.yml", "Synthetic board", "Another name")
    cli("build", root, "--strict")
    cli("verify", root / "site")
    return root


def test_a_changed_disclosure_is_noted_on_the_release_that_it_outdates(released, changed):
    note = "The list of sponsors changed from “Fernhill Labs” to “Quillmoor AI”."
    assert [note in page(root, "releases").select_one("#v1 .status").text for root in (released, changed)] == [0, 1]
    assert "releases/v1" not in read(changed / "site/benchmarks/crisis/citation.bib")


def test_a_correction_gives_a_renamed_models_present_name_too(changed):
    row = page(changed, "corrections").select_one(".overall tbody tr")
    assert row.th.text == "Larch released as Cedar" and [cell.text for cell in row.select("b")] == ["50.0", "58.3"]


def test_a_withdrawn_page_becomes_a_notice_that_may_hold_no_figure(changed, tmp_path):
    assert "A private note." in read(changed / "site" / METHODS)
    site = publisher.copy(changed / "site", tmp_path / "site")
    edit(site / METHODS, "</h1>", '</h1><data value="1">1</data>')
    reseal(site)
    assert METHODS in {problem.file for problem in verify(site).problems}


def test_a_new_name_changes_no_id_in_the_feed(released, changed):
    assert set(ids(released)) < set(ids(changed)) and len(set(ids(changed))) == 4


def test_the_next_release_tells_of_the_new_rules_and_the_feed_keeps_the_ids_of_sitegen_1(cli, tmp_path):
    publication_1(tmp_path)
    name = read(tmp_path / "mkdocs.yml").partition("site_name:")[2].splitlines()[0].strip()
    edit(tmp_path / "mkdocs.yml", name, "Another name")
    cli("release", "v2", tmp_path)
    cli("build", tmp_path)
    published = [uuid.uuid5(uuid.NAMESPACE_URL, f"{name}/{address}").urn for address in ("feed.xml", "releases/#v1")]
    assert ids(tmp_path)[::2] == published
    told = " ".join(page(tmp_path, "releases").select_one("#v2 .story").text.split())
    assert "rules changed from version 1 to version 3. That moved intervals, and no score. It moved the rank of" in told
    assert "orrect" not in told and not page(tmp_path, "corrections").select("section[id^=correction]")


def test_the_feed_has_what_atom_requires(changed):
    """RFC 4287: a feed and each entry have one id, title and date; an entry without content has a link."""
    feed = ElementTree.parse(changed / "site/feed.xml").getroot()
    entries = feed.findall(f"{ATOM}entry")
    assert feed.findtext(f"{ATOM}author/{ATOM}name") and len(entries) == 3
    for each in (feed, *entries):
        (id,), (title,), (updated,) = (each.findall(ATOM + name) for name in ("id", "title", "updated"))
        assert uuid.UUID(id.text).urn == id.text and title.text and datetime.fromisoformat(updated.text).tzinfo
        assert each.find(f"{ATOM}link").get("href").startswith("https://example.org/board/")
    assert len(set(ids(changed))) == 4


def test_a_board_leads_to_its_releases(changed):
    picker = page(changed, "benchmarks/crisis").select_one(".picker")
    assert [link["href"] for link in picker.select("a")] == ["../../releases/v1/benchmarks/crisis/"]


def test_who_declined_who_replied_who_wrote_and_a_former_address(cli, tmp_path):
    more = """\
authors: ["Quill, Ada", Fernhill Labs]
declined: [{name: Oxley Labs, reason: No time.}]
replies: [{model: aster, date: 2026-02-02, by: Fernhill Labs, text: "One.\\n\\nTwo:\\n\\n- this\\n- that"}]
"""
    root = publisher.start(tmp_path, BENCHMARK + more)
    edit(root / "mkdocs.yml", "reports: false", "reports: true")
    edit(root / "results/models.yml", "cedar: {", "larch: {aliases: [cedar], ")
    cli("build", root)
    board, reply = page(root, "benchmarks/crisis"), page(root, "benchmarks/crisis/models/aster").find(id="reply")
    assert "Oxley Labs (No time" in board.find(id="declined").text
    assert [each.text for each in reply.select("li")] == ["this", "that"] and reply.find("p", string="One.")
    # schema.org: a creator is a Person or an Organization.
    creators = json.loads(board.select_one("script[type='application/ld+json']").text)["creator"]
    assert [creator["@type"] for creator in creators] == ["Person", "Organization"]
    (link, *_) = pypdf.PdfReader(root / "site/reports/crisis/briefs/cedar.pdf").pages[0].annotations
    assert link.get_object()["/A"]["/URI"] == "https://example.org/board/reports/crisis/briefs/larch.pdf"


def test_waves_that_cannot_be_joined_are_warned_of_with_the_cause(cli, tmp_path):
    root = publisher.start(tmp_path, config := f"{BENCHMARK}series: crisis\n")
    write(root / "results/later/benchmark.yml", config.replace("date: 2026-01\n", ""))
    rate(root, WRONG, "later")
    assert re.search(r"results/later/benchmark.yml: .*date", cli("check", root).stderr)
