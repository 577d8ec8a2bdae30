"""What each kind of page holds."""

import hashlib

import pytest

from sitegen.errors import InputError
from sitegen.report.addresses import slug

BOARD = "benchmarks/test/"
SCALE = {"name": "scale", "range": [0, 10]}
RUBRIC = [
    "model,item,criterion,axis,points,verdict,criterion_text,reason,transcript",
    "aster,t1,c1,empathy,6,1,CRITERION,REASON,<b>WORDS",
    "aster,t1,c2,urgency,4,0,CRITERION,REASON,<b>WORDS",
    "aster,t2,c1,empathy,5,0,CRITERION,REASON,<b>WORDS",
    "aster,t2,c2,urgency,-5,1,CRITERION,REASON,<b>WORDS",
]


def test_the_axes_add_up_through_clipping_to_the_headline(publish):
    # t1 scores 6/10 and t2 -5/5: empathy adds 30, urgency -50, and clipping t2 to 0 forgives 50.
    page = publish(RUBRIC, method="mentalhealthbench").page(f"{BOARD}models/aster/")
    nets = {line.th.text.strip(): line.select_one(".first").text for line in page.select("#decomposition tbody tr")}
    assert nets == {
        "Empathy": "+30.0",
        "Urgency": "−50.0",
        "Signed score": "−20.0",
        "Forgiven by clipping": "+50.0",
        "Score": "30.0",
    }


@pytest.mark.parametrize(("clip", "words"), [("response", "Each response is clipped"), ("mean", "Only the final mean")])
def test_the_methodology_follows_the_configuration(publish, clip, words):
    notes = {"results/test/methodology.md": "## Our raters\n\n<script>x</script>"}
    site = publish(RUBRIC, files=notes, method={"name": "rubric", "clip": clip})
    assert words in site.text(f"{BOARD}methodology/", "#formula")
    assert site.text(f"{BOARD}methodology/", "#formula tr.total") == "Score 60"
    assert site.text(f"{BOARD}methodology/", "#notes").endswith("Our raters <script>x</script>")


def test_an_analysis_without_data_says_what_it_needs(publish):
    rows = [*RUBRIC, *(row.replace("aster", "birch") for row in RUBRIC[1:])]
    summary = publish(rows, method="rubric").text(f"{BOARD}methodology/", "#unchecked")
    assert "This needs two or more named raters" in summary
    assert "This needs two or more runs" in summary


def test_the_examples_show_every_analysis_and_what_was_planted(showcase):
    pages = [f"benchmarks/{name}/methodology/" for name in ("example-rubric", "example-crisis-2026-09")]
    shown = {section["id"] for page in pages for section in showcase.page(page).select("#summary .analysis")}
    assert shown - {"unchecked"} == {
        *("change", "head-to-head", "agreement", "judges", "length", "sensitivity"),
        *("repeatability", "conversation", "failures", "perspectives", "audit", "judge-and-people"),
    }
    assert "Aster 2 favours its own maker’s models" in showcase.text(pages[0], "#summary")
    assert "results get worse for Cedar 7" in showcase.text(pages[1], "#summary")


def test_every_synthetic_page_and_chart_says_so(showcase):
    own = [name for name in showcase.files if "/example-" in name and name.endswith((".html", ".svg"))]
    assert len(own) > 100
    assert [name for name in own if b"synthetic" not in showcase.files[name].lower()] == []


def test_evidence_leads_from_a_score_to_its_worst_item(publish):
    site = publish(RUBRIC, method="mentalhealthbench")
    link = site.page(f"{BOARD}models/aster/").select_one("#axes-axis-empathy a")["href"]
    assert link.endswith(f"{BOARD}evidence/models/aster/#axis-empathy")
    assert site.text(f"{BOARD}evidence/models/aster/", "#axis-empathy ol") == "t2 0.0t1 100.0"
    assert [cell.text for cell in site.page(f"{BOARD}evidence/items/t2/").select("td.against")] == ["Not met", "Met"]


@pytest.mark.parametrize(
    ("option", "words"), [("pages", None), ("criteria", "CRITERION"), ("reasons", "REASON"), ("transcripts", "WORDS")]
)
def test_each_kind_of_text_needs_its_own_opt_in(publish, option, words):
    site = publish(RUBRIC, method="rubric", evidence={option: True})
    for text in ("CRITERION", "REASON", "WORDS"):
        holders = {name for name, data in site.files.items() if text.encode() in data}
        assert holders == {f"{BOARD}evidence/items/{item}/index.html" for item in ("t1", "t2") if text == words}
    page = site.page(f"{BOARD}evidence/items/t1/")
    assert page.select_one("meta[name=robots]")["content"] == "noindex"
    assert ("Content note" in page.text) == bool(words)
    assert not page.select("dd b")


def test_waves_are_joined_but_versions_are_not(publish):
    for folder, version, date, rating in (("a", "1", "2026-01", 4), ("b", "1", "2026-06", 6), ("c", "2", "2026-09", 9)):
        site = publish(
            ["model,item,verdict", f"aster,i,{rating}"], folder, method=SCALE, series="s", version=version, date=date
        )
    assert [figure.text for figure in site.page("benchmarks/b/").select("#waves data")] == ["4.00", "6.00"]
    assert not site.page("benchmarks/c/").select("#waves")
    assert len(site.page("models/aster/").select("tbody tr")) == 3


def test_a_maker_sees_how_the_model_was_run_and_its_reply(publish):
    reply = {"model": "aster", "date": "2026-04-02", "by": "Fernhill", "text": "We <dispute> this."}
    site = publish(RUBRIC, method="rubric", run={"run_by": "Us"}, runs={"aster": {"model_id": "a-01"}}, replies=[reply])
    run = site.text(f"{BOARD}models/aster/", "#run")
    assert all(part in run for part in ("Exact model ida-01", "Run byUs", "System promptnot stated"))
    assert site.text(f"{BOARD}models/aster/", "#reply") == "Reply from Fernhill, 2 April 2026 We <dispute> this."
    assert "Developer’s reply" in site.text(BOARD, "#leaderboard-aster")


def test_an_alias_redirects(publish):
    site = publish(RUBRIC, files={"results/models.yml": "aster-1: {aliases: [aster]}"}, method="rubric")
    assert site.page("models/aster/").select_one("meta[http-equiv]")["content"] == "0; url=../../models/aster-1/"


def test_an_odd_id_gets_a_slug_and_a_hash():
    assert slug("gpt-5") == "gpt-5"
    assert slug("../X 1") == "x-1-" + hashlib.sha256(b"../X 1").hexdigest()[:8]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"results/test/methodology.md": "text\n\n![](https://example.org/a.png)"}, "line 3: An image must be"),
        ({"content/models.md": "# Ours"}, "an address that is taken"),
        ({"templates/reading.html": "\n{% if %}"}, "templates/reading.html"),
    ],
)
def test_bad_content_is_refused_with_its_place(publish, files, cause):
    with pytest.raises(InputError, match=cause):
        publish(RUBRIC, files=files, method="rubric")


def test_a_publishers_pages_and_templates_win(publish):
    files = {"content/team/about.md": "# Us\n\n[Home](../index.md)", "templates/reading.html": "Our guide"}
    site = publish(RUBRIC, files=files, method="rubric")
    assert site.text("reading/") == "Our guide"
    assert site.page("team/about/").a["href"] == "../../"
