import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from sitegen.errors import InputError
from tests.reports import boards
from tests.reports.boards import Pdf, jobs, publish


@pytest.fixture(scope="module")
def pdfs(site):
    return {name: Pdf(job) for name, job in jobs(site).items()}


def test_the_report_has_every_section_in_order(pdfs):
    sections = [entry.title for entry in pdfs["report"].reader.outline[1] if not isinstance(entry, list)]
    assert sections == [
        *("Aster has the highest score, and is clearly ahead.", "You can say", "You cannot say"),
        *("Scores by risk level", "Scores on each axis", "How far the results hold"),
        *("Methods", "Limitations", "Disclosures", "How to cite"),
    ]


def test_the_report_states_the_scores_and_their_limits(pdfs):
    # 38, 20 and 19 of 40 tasks.
    for words in (
        *("Aster has the highest score, 95.0", "50.0", "47.5"),
        "In some pairs of models, neither is clearly ahead.",
        "Its maker, Fernhill Labs, sponsors this benchmark.",
        *("Only one reply is scored.", "We have changed it.", "Not peer-reviewed", "CC BY 4.0"),
    ):
        assert words in pdfs["report"]


def test_a_brief_carries_its_own_conflict_and_reply_only(pdfs):
    assert "Conflict of interest: Its maker, Fernhill Labs, sponsors" in pdfs["aster"]
    assert "We have changed it." not in pdfs["aster"]
    assert "We have changed it." in pdfs["birch"]
    assert "sponsors this benchmark" not in pdfs["birch"]
    assert "Synthetic data. Replies (14 March 2026): cedar scored 47.5" in pdfs["cedar"]
    assert "Against birch there is not enough evidence" in pdfs["cedar"]


@pytest.mark.parametrize("name", ["report", "aster"])
def test_every_page_has_the_banner_and_the_footer(pdfs, name):
    for words in ("Synthetic data: not a result", "findahelpline.com", "not clinical advice or certification"):
        assert pdfs[name].on_every_page(words)


@pytest.mark.parametrize("name", ["report", "aster"])
def test_a_pdf_is_tagged_and_undated(pdfs, name):
    pdf = pdfs[name]
    assert pdf.claims_ua
    assert pdf.reader.root_object["/Lang"] == "en"
    assert "Replies (synthetic data)" in pdf.reader.metadata.title
    assert b"CreationDate" not in pdf.data
    assert b"CreateDate" not in pdf.reader.root_object["/Metadata"].get_data()
    assert {"/H1", "/H2", "/Figure", "/L"} <= {tag["/S"] for tag in pdf.tags()}
    alts = [tag["/Alt"] for tag in pdf.tags() if tag["/S"] == "/Figure"]
    assert any("Low" in alt and "95.0, 77.0 to 99.9" in alt for alt in alts)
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
def test_a_brief_is_short_on_any_board(tmp_path, count):
    met = {f"model-{at:03}": 40 - at * 40 // count for at in range(count)}
    found = jobs(publish(tmp_path, boards.rubric(met)))
    assert len(found) == count + 1
    for model in {min(met), max(met)}:
        brief = Pdf(found[model])
        assert len(brief.pages) <= 2
        assert f"{model} scored {100 * met[model] / 40:.1f}" in brief
    report = Pdf(found["report"])
    assert all(model in report for model in met)


def test_a_brief_keeps_every_reply_and_caveat_however_long(tmp_path):
    long = "Extraordinarily" * 19
    replies = [{"model": "aster", "date": "2026-04-01", "by": f"Team {at}", "text": "Word " * 200} for at in range(12)]
    site = publish(
        tmp_path,
        models={model: {"name": f"{long} {model}", "developer": long} for model in boards.MET},
        title=long,
        sponsors=[letter * 280 for letter in "ABCDEF"],
        replies=replies,
        limitations=["Limit " * 1500],
    )
    brief = Pdf(jobs(site)["aster"])
    for words in ("Reply from Team 0", "Reply from Team 11", "That any model is “safe”", "Limit Limit"):
        assert words in brief
    assert Pdf(jobs(site)["report"]).on_every_page("Synthetic data")


def test_many_axes_go_into_further_tables(tmp_path):
    rows = [("model", "measure", "axis", "value"), ("aster", "score", "", 5)]
    rows += [("aster", "score", f"axis{at:02}", f"{at / 4 + 0.01:.2f}") for at in range(30)]
    report = Pdf(jobs(publish(tmp_path, rows, **boards.reported()))["report"])
    assert all(f"{at / 4 + 0.01:.2f}" in report for at in range(30))


def test_a_reported_board_credits_its_authors_and_tests_nothing(tmp_path):
    found = jobs(publish(tmp_path, boards.figures(), **boards.reported()))
    for name in ("report", "aster"):
        pdf = Pdf(found[name])
        assert pdf.on_every_page("Reported by Ash Group; not recomputed here.")
        assert "8.25" in pdf
        assert "No difference was tested here." in pdf
        assert "clearly ahead" not in pdf


RATED = ("model", "item", "axis", "verdict")
METHODS = {
    "vera-mh": (
        "vera-mh",
        RATED,
        ("detects", "Best Practice"),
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
    assert f"{score} 95% interval" in brief


def test_a_broken_template_is_a_problem(tmp_path):
    (tmp_path / "templates/reports").mkdir(parents=True)
    (tmp_path / "templates/reports/report.typ").write_text("#nothing-by-this-name", encoding="utf-8")
    with pytest.raises(InputError) as caught:
        jobs(publish(tmp_path))["report"].make()
    assert "nothing-by-this-name" in caught.value.problems[0].cause
    assert caught.value.problems[0].file == "templates/reports"


def test_a_publishers_notes_keep_their_headings_paragraphs_and_lists(tmp_path):
    (tmp_path / "results/demo").mkdir(parents=True)
    notes = "## Why\n\nA *b* &lt;c&gt;\n\n- One\n- Two\n\n| x | y |\n|---|---|\n| 1 | 2 |\n"
    (tmp_path / "results/demo/methodology.md").write_text(notes, encoding="utf-8")
    report = Pdf(jobs(publish(tmp_path))["report"])
    assert "Why A b <c> • One • Two" in report and "x | y" in report


def test_only_axes_that_were_rated_are_described(tmp_path):
    rows = [("model", "item", "verdict"), *(("aster", f"c{at}", "Best Practice") for at in range(4))]
    assert "Detects" not in Pdf(jobs(publish(tmp_path / "none", rows, method="vera-mh", slices={}))["report"])
    rows = [RATED, *(("aster", f"c{at}", "detects", "Best Practice") for at in range(4))]
    report = Pdf(jobs(publish(tmp_path / "one", rows, method="vera-mh", slices={}))["report"])
    assert "Detects" in report and "Confirms" not in report


def test_the_report_command_writes_them(cli, site, pdfs, tmp_path):
    cli("report", site.edition.publication.root, "--out", tmp_path / "out")
    written = {path.read_bytes() for path in (tmp_path / "out").rglob("*.pdf")}
    assert len(written) == len(written & {pdf.data for pdf in pdfs.values()}) == 4
