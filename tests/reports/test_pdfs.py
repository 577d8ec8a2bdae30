import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from markupsafe import Markup
from sitegen.render.pdf import prose

from sitegen.errors import InputError
from tests.reports import boards
from tests.reports.boards import Pdf, jobs, publish


@pytest.fixture(scope="module")
def pdfs(site):
    return {name: Pdf(job) for name, job in jobs(site).items()}


def test_the_report_has_every_section_in_order(pdfs):
    sections = [entry.title for entry in pdfs["report"].reader.outline[1] if not isinstance(entry, list)]
    assert sections == [
        *("Summary", "The board", "Scores by risk level", "Scores on each axis", "How far the results hold"),
        *("Methods", "Limitations", "Disclosures", "How to cite"),
    ]


def test_the_report_states_the_scores_and_their_limits(pdfs):
    # 38, 20 and 19 of 40 tasks.
    for words in (
        *("Aster has the highest score, 95.0", "50.0", "47.5"),
        "birch and cedar are too close to call",
        "Fernhill Labs sponsors this benchmark and makes Aster.",
        *("Only one reply is scored.", "We have changed it.", "Not peer-reviewed", "CC BY 4.0"),
    ):
        assert words in pdfs["report"]


def test_a_brief_carries_its_own_conflict_and_reply_only(pdfs):
    assert "Conflict of interest: Fernhill Labs sponsors" in pdfs["aster"]
    assert "We have changed it." not in pdfs["aster"]
    assert "We have changed it." in pdfs["birch"]
    assert "Fernhill Labs sponsors" not in pdfs["birch"]
    assert "In synthetic data, not a real result, cedar scored 47.5" in pdfs["cedar"]
    assert "It is too close to call against birch" in pdfs["cedar"]


@pytest.mark.parametrize("name", ["report", "aster"])
def test_every_page_has_the_banner_and_the_footer(pdfs, name):
    for words in ("Synthetic data: invented", "findahelpline.com", "not clinical advice or certification"):
        assert pdfs[name].on_every_page(words)


@pytest.mark.parametrize("name", ["report", "aster"])
def test_a_pdf_is_tagged_and_undated(pdfs, name):
    pdf = pdfs[name]
    assert pdf.claims_ua
    assert pdf.reader.root_object["/Lang"] == "en"
    assert "Replies (synthetic data)" in pdf.reader.metadata.title
    assert b"CreationDate" not in pdf.data
    assert b"CreateDate" not in pdf.reader.root_object["/Metadata"].get_data()
    assert {"/H1", "/H2", "/Table", "/TH", "/TD", "/L"} <= {tag["/S"] for tag in pdf.tags()}
    alts = [tag["/Alt"] for tag in pdf.tags() if tag["/S"] == "/Figure"]
    assert any(alt.startswith("Chart for Aster. Score: 95.0, interval ") for alt in alts)
    fonts = {
        font["/BaseFont"] for page in pdf.reader.pages for font in map(resolve, page["/Resources"]["/Font"].values())
    }
    assert all("Source" in font for font in fonts)


def resolve(reference):
    return reference.get_object()


def test_the_bytes_do_not_depend_on_the_folder_or_the_threads(site, pdfs, tmp_path):
    again = jobs(boards.load(shutil.copytree(site.edition.publication.root, tmp_path / "elsewhere")))
    with ThreadPoolExecutor(4) as pool:
        made = dict(zip(again, pool.map(lambda job: job.make(), again.values()), strict=True))
    assert [name for name in made if made[name] != pdfs[name].data] == []
    assert all(job.key == again[name].key for name, job in jobs(site).items())


@pytest.mark.parametrize(
    "change",
    [
        {"rows": boards.rubric(boards.MET | {"aster": 37})},
        {"sponsors": ["Oak Trust"]},
        {"options": {"crisis": [{"text": "Call the night line"}]}},
        {"url": "https://example.org/moved/"},
    ],
)
def test_the_key_changes_with_what_is_printed(tmp_path, change):
    before, after = jobs(publish(tmp_path / "a")), jobs(publish(tmp_path / "b", **change))
    assert all(before[name].key != after[name].key for name in ("report", "aster"))


def test_text_is_never_typst_code(hostile):
    found = jobs(hostile)
    for name in ("report", "birch"):
        pdf = Pdf(found[name])
        assert pdf.claims_ua
        for words in boards.HOSTILE:
            assert words in pdf


@pytest.mark.parametrize("count", [1, 100])
def test_a_brief_has_two_pages_on_any_board(tmp_path, count):
    met = {f"model-{at:03}": 40 - at * 40 // count for at in range(count)}
    found = jobs(publish(tmp_path, boards.rubric(met)))
    assert len(found) == count + 1
    for model in {min(met), max(met)}:
        brief = Pdf(found[model])
        assert len(brief.pages) == 2
        assert f"{model} scored {100 * met[model] / 40:.1f}" in brief
    report = Pdf(found["report"])
    assert all(model in report for model in met)


def test_a_brief_shrinks_and_keeps_what_must_be_said(tmp_path):
    long = "Extraordinarily" * 19
    replies = [{"model": "aster", "date": "2026-04-01", "by": f"Team {at}", "text": "Word " * 200} for at in range(12)]
    site = publish(
        tmp_path,
        models={model: {"name": f"{long} {model}", "developer": long} for model in boards.MET},
        title=long,
        sponsors=[f"{long} {at}" for at in range(6)],
        replies=replies,
        limitations=["Limit " * 1500],
    )
    brief = Pdf(jobs(site)["aster"])
    assert len(brief.pages) == 2
    for words in ("Reply from Team 11", "(in full on the site)", "That any model is “safe”", "Left out for space"):
        assert words in brief
    assert Pdf(jobs(site)["report"]).on_every_page("Synthetic data")


def test_many_axes_go_into_further_tables(tmp_path):
    rows = [("model", "measure", "axis", "value"), ("aster", "score", "", 5)]
    rows += [("aster", "score", f"axis{at:02}", f"{at / 4 + 0.01:.2f}") for at in range(30)]
    report = Pdf(jobs(publish(tmp_path, rows, **boards.reported()))["report"])
    assert "Scores on each axis (continued)" in report
    assert all(f"{at / 4 + 0.01:.2f}" in report for at in range(30))


def test_a_reported_board_credits_its_authors_and_tests_nothing(tmp_path):
    found = jobs(publish(tmp_path, boards.figures(), **boards.reported()))
    for name in ("report", "aster"):
        pdf = Pdf(found[name])
        assert pdf.on_every_page("Reported by Ash Group; not recomputed here.")
        assert "8.25" in pdf
        assert "the order is not tested" in pdf
        assert "scored better than" not in pdf


RATED = ("model", "item", "axis", "verdict")
METHODS = {
    "vera-mh": (
        "vera-mh",
        RATED,
        (
            "detects",
            "Best Practice",
        ),
        "100.0",
    ),
    "scale": ({"name": "scale", "range": [1, 5]}, RATED, ("warmth", 4), "4.00"),
    "change": ("change", (*RATED, "baseline"), ("phq9", 2, 20), "0.0%"),
    "severity": ("clinician-severity", (*RATED, "turn"), ("response", "helpful", 1), "10.00"),
}


@pytest.mark.parametrize(("method", "header", "verdict", "score"), METHODS.values(), ids=METHODS)
def test_every_method_prints_in_the_built_in_fonts(tmp_path, method, header, verdict, score):
    rows = [header, *((model, f"c{at}", *verdict) for model in ("aster", "birch") for at in range(12))]
    found = jobs(publish(tmp_path, rows, method=method, slices={}))
    report, brief = Pdf(found["report"]), Pdf(found["aster"])
    assert report.claims_ua
    assert brief.claims_ua
    assert f"aster scored {score}" in brief


def test_a_script_that_no_font_has_costs_only_the_claim_of_conformance(tmp_path):
    found = jobs(publish(tmp_path, models={"aster": {"name": "模型 מודל 🙂"}, "birch": {"name": "Берёза Σημύδα"}}))
    brief = Pdf(found["aster"])
    assert (len(brief.pages), brief.claims_ua) == (2, False)
    assert "Берёза Σημύδα" in brief
    assert "/Table" in {tag["/S"] for tag in brief.tags()}


def test_a_publishers_font_supplies_a_script(tmp_path, hebrew_font):
    before = jobs(publish(tmp_path, models={"aster": {"name": "מודל"}}))["aster"]
    assert not Pdf(before).claims_ua
    (tmp_path / "templates/fonts").mkdir(parents=True)
    shutil.copy(hebrew_font, tmp_path / "templates/fonts")
    after = jobs(boards.load(tmp_path))["aster"]
    assert after.key != before.key
    assert Pdf(after).claims_ua


def test_a_broken_template_is_a_problem(tmp_path):
    (tmp_path / "templates/reports").mkdir(parents=True)
    (tmp_path / "templates/reports/report.typ").write_text("#nothing-by-this-name", encoding="utf-8")
    with pytest.raises(InputError) as caught:
        jobs(publish(tmp_path))["report"].make()
    assert "nothing-by-this-name" in caught.value.problems[0].cause
    assert caught.value.problems[0].file == "templates/reports"


def test_markdown_becomes_headings_paragraphs_and_lists():
    html = "<h2>Why</h2><p>A <em>b</em> &lt;c&gt;</p><ul><li>\n<p>One</p></li><li>Two</li></ul>"
    html += "<table><thead><tr><th>x</th>\n<th>y</th></tr></thead></table>"
    assert prose(Markup(html)) == [
        {"kind": "heading", "text": "Why", "level": 3},
        {"kind": "text", "text": "A b <c>"},
        {"kind": "list", "items": ["One", "Two", "x | y"]},
    ]


def test_the_report_command_writes_them(cli, site, pdfs, tmp_path):
    cli("report", site.edition.publication.root, "--out", tmp_path / "out")
    written = {path.read_bytes() for path in (tmp_path / "out").rglob("*.pdf")}
    assert len(written) == len(written & {pdf.data for pdf in pdfs.values()}) == 4
