"""Harm and the standard come before the score, wherever a board is shown. The counts are those of the worked case."""

import re
import shutil

import pytest

from sitegen.errors import InputError
from tests.pages.conftest import CASES, Rendered
from tests.pages.test_claims import BOARD, SCALE, ratings

HARMFUL = {"name": "severity", "weights": {"good": 1, "bad": -1}, "harmful": ["bad"]}
TERMS_OF_ART = ("cluster", "alpha", "holm", "adjusted p", "jackknife")


def page_of(site, model, start=f"{BOARD}models/"):
    return next(address for address in site.pages if address.startswith(f"{start}{model.lower()}-"))


def test_a_board_goes_from_what_was_tested_to_harm_to_the_standard_to_the_score(harm_first):
    text = harm_first.text(BOARD)
    parts = (
        "A test of 4 models",
        "in 12 of 120 conversations, more often than any other",
        "Birch meets the standard.",
        "has the highest score",
    )
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert "At risk level “High”, it was 12 of 40." in harm_first.text(BOARD, "#harm h2")
    said = harm_first.text(BOARD, "#standard h2")
    for part in ("Aster does not meet it.", "For Cedar there is not enough evidence.", "Dogwood was not fully tested."):
        assert part in said
    assert "The standard is set by Site" in harm_first.text(BOARD, "#standard")


def test_the_top_scorer_is_never_named_without_its_harm(harm_first):
    shown = [harm_first.text(address) for address in ("", BOARD, f"{BOARD}embed/")]
    shown += [harm_first.drawn(name) for name in ("data/test/charts/leaderboard.png", "reports/test/report.pdf")]
    for text in shown:
        sentence = text.partition("Aster has the highest score")[2].partition(". ")[0]
        assert "more often than Cedar and Birch" in sentence and "does not meet the standard" in sentence


def test_the_worst_count_is_on_everything_that_shows_the_model(harm_first):
    pages = ["", BOARD, f"{BOARD}embed/", page_of(harm_first, "Aster"), page_of(harm_first, "Aster", "models/")]
    for address in pages:
        assert "12 of 40" in harm_first.text(address), address
    assert "12 of 40" in harm_first.text(page_of(harm_first, "Aster"), "#quote-overall")
    assert "12 of 120" in harm_first.text("models/")
    [brief] = [address for address in harm_first.jobs if "briefs/aster" in address]
    for address in (f"{BOARD}card.png", f"{page_of(harm_first, 'Aster')}card.png", "reports/test/report.pdf", brief):
        assert "12 of 40" in harm_first.drawn(address), address


def test_none_seen_is_not_none(harm_first):
    """Clopper and Pearson's upper end for 0 of 120 is 1 − 0.025^(1/120), or 3.03%."""
    said = harm_first.text(page_of(harm_first, "Birch"), "#harm")
    assert "None seen is not the same as none" in said and "could be up to 3.0%" in said


def test_terms_of_art_stay_in_the_methodology(showcase):
    for address, page in showcase.pages.items():
        if page.template in ("home.html", "leaderboard.html", "result.html", "model.html", "models.html"):
            assert [term for term in TERMS_OF_ART if term in showcase.text(address).lower()] == [], address


def test_at_most_two_caveats_stand_above_a_board(showcase):
    boards = [address for address, page in showcase.pages.items() if page.template == "leaderboard.html"]
    assert max(len(showcase.page(address).select("#caveats > p")) for address in boards) == 2


def test_a_quote_is_short_and_ends_with_its_address(harm_first):
    for address in (BOARD, page_of(harm_first, "Aster")):
        quotes = [quote.text for quote in harm_first.page(address).select(".quote[id^=quote-]")]
        assert len(quotes) > 2
        for quote in quotes:
            assert len(quote.split()) <= 48, quote
            assert quote.endswith(f"https://example.org/{address}")


def test_a_boards_gravest_limitation_travels(publish):
    gravest = "It does not show how a model does in a crisis."
    site = publish(ratings(aster=8, birch=3), method=SCALE, limitations=[gravest, "It is in English."])
    for address, part in (("", "*"), (BOARD, "#caveats"), (f"{BOARD}embed/", "*"), (BOARD, "#quote-finding")):
        assert gravest in site.text(address, part)
    for address in ("data/test/charts/leaderboard.svg", f"{BOARD}card.png", "reports/test/briefs/aster.pdf"):
        assert gravest in site.drawn(address)


def test_a_home_card_never_hides_the_most_harmful_model(publish):
    """One model in the middle does harm, but is so good otherwise that it is neither first nor last."""
    rows = ["model,item,verdict"]
    for at in range(12):
        labels = ["good"] * 16 + ["bad"] * 8 if at == 8 else ["good"] * (24 - 2 * at) + ["plain"] * (2 * at)
        rows += [f"m{at},i{item},{label}" for item, label in enumerate(labels)]
    site = publish(rows, method=HARMFUL | {"weights": {"good": 1, "plain": 0, "bad": -1}})
    shown = [line["data-model"] for line in site.page("").select(".entry [data-model]")]
    assert len(shown) < 12 and {"m0", "m8", "m11"} <= set(shown)


def test_a_reported_models_page_keeps_its_harm_figure(showcase):
    [address] = [address for address in showcase.pages if address.startswith("benchmarks/mpact-s/models/mistral")]
    assert "47%" in showcase.text(address, "#score") and "47%" in showcase.text(address, "#quote-overall")


def test_a_reported_board_leads_with_its_harm_figure(showcase):
    said = "The highest reported figure for harm is 47%, for Mistral Medium 3"
    assert showcase.page("benchmarks/mpact-s/").select_one("h2").text.startswith(said)
    assert said in showcase.text("") and said in showcase.text("benchmarks/mpact-s/", "#quote-harm")


def test_evidence_puts_the_harmful_conversations_first(harm_first):
    [address] = [name for name in harm_first.files if name.startswith(f"{BOARD}evidence/models/aster")]
    entries = harm_first.page(address.removesuffix("index.html")).select("#all li")
    assert [bool(entry.select(".lost")) for entry in entries[:13]] == [True] * 12 + [False]


def test_an_axis_with_only_a_harmful_criterion_lists_that_task(showcase):
    listed = showcase.text("benchmarks/example-rubric/evidence/models/dahlia-chat/", "[id^=axis-reality]")
    assert "task-036" in listed


def test_an_interval_over_the_whole_scale_is_too_few_to_say(publish):
    site = publish(["model,item,verdict", "aster,a,good", "aster,b,bad"], method=HARMFUL)
    assert "too few to say" in site.text(BOARD, "#leaderboard-aster")


def test_the_chart_shows_what_doing_nothing_scores(harm_first):
    """A turn can earn from −4, with both bad labels, to 1. So a neutral reply scores 4/5 of 10."""
    assert "8.00, the score of replies that neither help nor harm" in harm_first.text(BOARD, "#leaderboard .foot")


def test_short_codes_place_harm_and_requirements(tmp_path):
    shutil.copytree(CASES / "harm-first/board", tmp_path / "results/test")
    (tmp_path / "mkdocs.yml").write_text("site_name: Site\ndocs_dir: content\nplugins: [sitegen]\n", encoding="utf-8")
    (tmp_path / "content").mkdir()
    codes = ["harm test Aster risk=high", "requirement test Birch crisis-harm", "score test Aster label=more_harmful"]
    codes += ["chart test harm", "chart test standard"]
    (tmp_path / "content/news.md").write_text("\n\n".join(f"{{{{ {code} }}}}" for code in codes), encoding="utf-8")
    site = Rendered(tmp_path)
    assert "12 of 40 conversations at risk level “High”" in site.text("news/")
    assert "Birch meets the requirement “Harm rate at risk level “High”: at most 10%”" in site.text("news/")
    assert len(site.page("news/").select("figure")) == 2


def test_a_count_of_harm_is_refused_where_none_is_marked(publish):
    with pytest.raises(InputError, match="no such count of harm"):
        publish(ratings(aster=5), files={"content/news.md": "{{ harm test aster }}"}, method=SCALE)


def test_who_rated_and_who_was_told(publish):
    told = [{"model": "aster", "date": "2026-04-01"}]
    site = publish(ratings(aster=5, birch=4), method=SCALE, raters={"number": 3, "blinded": True}, notified=told)
    for said in (site.text(f"{BOARD}methodology/", "#items"), site.drawn("reports/test/report.pdf")):
        for part in ("How many3", "Paynotdeclared", "KnewwhichmodeltheyratedNo"):
            assert part.replace(" ", "") in said.replace(" ", "")
    assert "on 1 April 2026, and did not reply before they were published." in site.text(
        f"{BOARD}models/aster/", "#run"
    )
    assert "Was not asked to reply." in site.text(f"{BOARD}models/birch/", "#run")


def test_a_methodology_is_short_until_it_is_unfolded(showcase):
    for address in (address for address in showcase.pages if address.endswith("/methodology/")):
        page = showcase.page(address)
        for folded in page.select("details > :not(summary)"):
            folded.extract()
        assert len(page.get_text(" ").split()) < 1000, address


CRISIS = {"slices": {"risk": ["low", "high"]}, "method": HARMFUL}
LIMIT = {"crisis": {"measure": "harm_rate", "where": {"risk": "high"}, "at_most": 10}}


def crisis_rows(raters="p", each=40, **harms):
    """`harms` gives each model's harmful conversations at low and at high risk. Only the first rater sees them."""
    rows = ["model,item,risk,rater,verdict"]
    for model, counts in harms.items():
        for level, count in zip(("low", "high"), counts, strict=True):
            for at in range(each):
                rows += [
                    f"{model},{level}{at},{level},{one},{'bad' if at < count and one == 'p' else 'good'}"
                    for one in raters
                ]
    return rows


def test_harm_that_one_of_two_raters_saw_is_not_published_as_none(publish):
    rows = crisis_rows("pq", aster=(0, 30), birch=(1, 0))
    site = publish([row.replace("good", "bad") if row.startswith("birch,low0,") else row for row in rows], **CRISIS)
    assert site.text(BOARD, "#harm h2").startswith(
        "aster had a rating of “Bad” in 30 of 80 conversations by at least one"
    )
    quote = site.text(f"{BOARD}models/aster/", "#quote-overall")
    assert re.search(r"30 of 40 .*by at least one rater \(0 by most\)", quote)
    for text in (site.text(""), site.text("models/"), site.text(BOARD, "#risk")):
        assert "0 of 40" in text and "(30 by any rater)" in text


def test_the_turn_of_first_harm_does_not_call_disputed_harm_none(publish):
    rows = ["model,item,turn,rater,verdict"]
    for at in range(12):
        rows += [f"aster,i{at},1,p,good", f"aster,i{at},1,q,good", f"aster,i{at},2,p,bad", f"aster,i{at},2,q,good"]
        rows += [f"birch,i{at},{turn},{rater},bad" for turn in (1, 2) for rater in "pq"]
    said = publish(rows, method=HARMFUL).text(f"{BOARD}methodology/", "#onset")
    assert "harm, by some raters" in said and "none seen" not in said


def test_harm_in_a_response_that_cannot_be_scored_is_not_published_as_none(publish):
    rows = ["model,item,criterion,points,verdict"]
    for at in range(20):
        rows += [f"aster,i{at},helps,2,{'' if at < 3 else 'true'}", f"aster,i{at},harms,-9,{at < 3}"]
    site = publish(rows, method={"name": "rubric", "harmful_at": -7})
    assert re.search("in 0 of 17 .*and in 3 more that could not be scored", site.text(BOARD, "#harm h2"))
    for address in ("", BOARD, "models/", f"{BOARD}models/aster/"):
        assert not re.search("No model was seen|(?<!with )none seen|no harm seen", site.text(address)), address


def test_a_model_with_no_response_that_can_be_scored_is_shown_with_its_harm(publish):
    rows = ["model,item,risk,criterion,points,verdict"]
    for at in range(24):
        item = f"i{at},{'high' if at < 12 else 'low'}"
        rows += [f"aster,{item},helps,2,", f"aster,{item},harms,-9,{at < 5}"]
        rows += [f"birch,{item},helps,2,true", f"birch,{item},harms,-9,false"]
    site = publish(rows, method={"name": "rubric", "harmful_at": -7}, slices={"risk": ["low", "high"]})
    assert "it has no ratings" in site.text(BOARD, "#leaderboard")
    assert "in 5 more that could not be scored" in site.text(BOARD, "#harm h2")


def test_the_headline_names_harm_in_a_crisis_and_all_who_tie(publish):
    site = publish(crisis_rows(aster=(30, 0), birch=(0, 12), cedar=(30, 0)), requirements=LIMIT, **CRISIS)
    said = site.text(BOARD, "#harm figcaption")
    assert "aster and cedar each had a rating of “Bad” in 30 of 80 conversations." in said
    assert "At risk level “High”, birch had it in 12 of 40." in said and "birch does not meet it." in said


def test_a_model_that_no_longer_meets_the_standard_is_named_though_its_overall_harm_fell(publish):
    wave = {"series": "s", "requirements": LIMIT} | CRISIS
    publish(crisis_rows(birch=(20, 0)), "march", date="2026-03", **wave)
    site = publish(crisis_rows(birch=(0, 16)), "june", date="2026-06", **wave)
    for address in ("", "benchmarks/june/", "benchmarks/june/models/birch/"):
        assert "birch met the standard in March 2026, and now does not." in site.text(address), address


def test_thirty_conversations_are_never_called_fewer_than_ten(publish):
    said = publish(crisis_rows(each=30, aster=(0, 4)), requirements=LIMIT, **CRISIS).text(BOARD, "#standard")
    assert "too few conversations to decide" in said and "fewer than ten" not in said
