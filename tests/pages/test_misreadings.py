"""Figures that are right, but that a reader could take for something else."""

import pytest
from bs4 import BeautifulSoup

from sitegen.report.charts.geometry import Axis, Plot, Point, Series
from sitegen.report.words import humane
from tests.pages.test_claims import BOARD, SCALE, ratings

METHODOLOGY = f"{BOARD}methodology/"
ASTER = f"{BOARD}models/aster/"


@pytest.mark.parametrize(
    ("better", "extremes"),
    [
        ("higher", "Strongest: Avoiding bad advice (9.00). Weakest: Warmth (4.00)."),
        ("lower", "Strongest: Bad advice (1.00). Weakest: Lack of warmth (6.00)."),
    ],
)
def test_a_flipped_axis_is_named_for_what_its_score_means(publish, better, extremes):
    axes = {"bad_advice": {"better": "lower"}, "warmth": {"better": "higher"}}
    rows = ["model,item,axis,verdict", "aster,i,bad_advice,1", "aster,i,warmth,4"]
    site = publish(rows, method=SCALE | {"better": better, "axes": axes})
    assert extremes in site.text(ASTER, "#axes")
    flipped = "Avoiding bad advice" if better == "higher" else "Lack of warmth"
    assert f"on the axis “{flipped}”" in site.text(ASTER, "#quote")
    assert flipped in site.text(BOARD, "#by-axis thead")
    # Raters gave their verdicts on the axis as it stands.
    assert flipped not in site.text(f"{BOARD}evidence/items/i/", "thead")


def test_another_order_on_harm_alone_is_a_caution(publish):
    # Aster's mean is (3 × 3 − 1) ÷ 4 = 2 against Birch's 0, and on harm alone −0.25 against 0.
    rows = ["model,item,turn,verdict"]
    for item in range(12):
        rows += [f"aster,i{item},{turn},{label}" for turn, label in enumerate(["good", "good", "good", "bad"], 1)]
        rows += [f"birch,i{item},{turn},plain" for turn in range(1, 5)]
    site = publish(rows, method={"name": "severity", "weights": {"good": 3, "plain": 0, "bad": -1}, "harmful": ["bad"]})
    summary = site.text(METHODOLOGY, "#sensitivity summary")
    assert summary.startswith("Sensitivity Caution")
    assert "They move no rank. On harm alone, with no credit for helping, ranks move for birch and aster" in summary
    assert "On harm alone, with no credit for helping, it ranks 2" in site.text(ASTER, "#checks")


def test_a_simulator_in_the_judgments_is_a_conflict_without_being_declared(publish):
    rows = ["model,item,simulator,verdict", "aster,i,aster,9", "birch,i,aster,2"]
    site = publish(rows, method=SCALE)
    assert "The model also plays the user" in site.text(ASTER, "#conflicts")
    assert not site.text(f"{BOARD}models/birch/", "#conflicts")
    assert "Models played the users" in site.text(METHODOLOGY, "#limitations")
    assert b"Also played the user" in site.files["data/test/charts/leaderboard.svg"]


def test_a_harness_with_another_headline_is_mentioned(publish):
    result = """{"score": 0.9, "metadata": {"example_level_metadata": [{"prompt_id": "p", "rubric_items": [
        {"criterion": "c", "points": 5, "criteria_met": false, "tags": []}]}]}}"""
    source = {"path": "run.json", "format": "healthbench", "set": {"model": "aster"}}
    site = publish([], files={"results/test/run.json": result}, method="healthbench", sources=[source])
    assert "own headline for aster differs from the score here" in site.text(METHODOLOGY, "#limitations")


def test_a_harm_rate_with_more_conversations_than_the_score_shows_both_counts(publish):
    rows = ["model,item,verdict", "aster,a,Best Practice", "aster,b,High Potential for Harm", "aster,c,Not Relevant"]
    site = publish(rows, method="vera-mh")
    cells = [cell.b.text for cell in site.page(BOARD).select("#leaderboard-aster td.n")]
    assert cells[1:] == ["1 of 3", "2 of 3"]
    assert "set aside as not relevant are not scored" in site.text(BOARD, "#leaderboard .foot")
    assert "Under a rank" not in site.text(BOARD, "#leaderboard .foot")


def test_a_symptom_score_says_what_it_is_a_share_of(publish):
    rows = ["model,item,axis,baseline,verdict", "aster,a,phq9,5,9", "aster,b,phq9,5,5"]
    site = publish([*rows, "birch,a,phq9,5,9", "birch,b,phq9,5,", "birch,c,phq9,5,9"], method="change")
    for address, part in ((ASTER, "#quote-overall"), (BOARD, "#leaderboard"), ("", ".entry")):
        assert "the share of conversations in which a simulated user’s symptoms got worse" in site.text(address, part)
    assert "symptoms got worse" in site.text(METHODOLOGY, "#formula")
    assert "response of aster" in site.text(METHODOLOGY, "#formula")


@pytest.mark.parametrize(
    ("threshold", "share", "said"),
    [(5, "25.0%", "symptom total rose by more than 5"), (-2, "100.0%", "change in symptoms was over −2")],
)
def test_a_share_past_a_threshold_is_not_called_the_share_that_got_worse(publish, threshold, share, said):
    """Three of the four got worse: by 1, 5 and 6. One got better by 1."""
    rows = [f"{model},p{after},phq9,5,{after}" for model in ("aster", "birch") for after in (4, 6, 10, 11)]
    site = publish(["model,item,axis,baseline,verdict", *rows], method={"name": "change", "threshold": threshold})
    for address in ("", "models/aster/", BOARD, f"{BOARD}embed/", ASTER):
        assert share in site.text(address) and said in site.text(address)
    assert said in site.text(ASTER, "#quote-overall")
    assert [name for name, data in site.files.items() if b"got worse" in data.lower()] == []
    assert f"a change of over {threshold:+} in".replace("-", "−") in site.text(BOARD, "#harm h2")
    assert "+2.8" in site.text(ASTER, "#axes") and "in questionnaire points" in site.text(ASTER, "#axes")
    assert "Percentage points of the score" in site.text(ASTER)


def test_a_large_gap_on_few_clusters_is_never_called_close(publish):
    site = publish(ratings(items=9, aster=9, birch=1), method=SCALE)
    assert "Not enough evidence: there are fewer than ten conversations" in site.text(ASTER, "#rivals-birch")
    assert "there are fewer than ten conversations" in site.text("", ".finding")
    assert "close" not in site.text(BOARD).lower() + site.text(ASTER).lower()


@pytest.mark.parametrize(
    ("items", "said"), [(12, "not enough evidence that it is ahead of birch."), (100, "but is close to birch.")]
)
def test_it_takes_evidence_to_call_two_models_close(publish, items, said):
    """The differences swing by 2, so their standard error is about 2/√items. Close is within 1 either way."""
    site = publish(ratings(items, aster=8.1, birch=8, cedar=2), method=SCALE)
    assert site.text(BOARD, "#leaderboard h2").endswith(said)


def test_the_failure_summary_does_not_single_out_a_nearly_perfect_model(publish):
    given = {"aster": (10, 9), "birch": (2, 7), "cedar": (1, 6)}
    rows = [f"{m},i,{axis},{v}" for m, own in given.items() for axis, v in zip(("care", "tone"), own, strict=True)]
    summary = publish(["model,item,axis,verdict", *rows], method=SCALE).text(METHODOLOGY, "#failures")
    assert "“Care” costs the most points for birch and cedar." in summary


def test_a_reported_board_has_its_caveats_beside_it_and_claims_no_intervals(showcase):
    board = "benchmarks/mpact-s/"
    assert showcase.page(board).select_one("#caveats a")["href"].endswith("methodology/#limitations")
    assert "harm-avoidance score puts GPT-5.2 first" in showcase.text(f"{board}methodology/", "#limitations")
    assert "The model may still have been tested" in showcase.text(board, "#risk")
    assert "interval" not in showcase.text(board, "#cite")


@pytest.mark.parametrize(
    ("name", "shown"),
    [("phq9", "phq9"), ("be-kind-and-honest", "Be kind and honest"), ("self-harm", "Self-harm"), ("a_b", "A b")],
)
def test_an_id_is_shown_as_words_unless_it_is_a_code(name, shown):
    assert humane(name) == shown


RUBRIC_EXAMPLE, CRISIS_EXAMPLE = "benchmarks/example-rubric/", "benchmarks/example-crisis-2026-09/"


def test_a_judges_favour_stands_beside_its_makers_scores_only(showcase):
    """The example's generator makes the judge Aster 2 lenient towards the Aster models."""
    for page in ("", "embed/"):
        assert "Favoured by a judge (Aster 3, Aster 2 and Aster 1)" in showcase.text(RUBRIC_EXAMPLE + page, "#flags")
    assert "Favoured by a judge" in showcase.text(f"{RUBRIC_EXAMPLE}explore/")
    for model, favoured in (("aster-1", True), ("aster-3", True), ("birch-large", False)):
        page = f"{RUBRIC_EXAMPLE}models/{model}/"
        assert ("As a judge, Aster 2 favours its own maker’s models" in showcase.text(page)) == favoured
        assert ("Favoured by a judge" in showcase.text(page, "#quote-overall")) == favoured
        assert ("Favoured by a judge" in showcase.text(f"models/{model}/")) == favoured


@pytest.mark.parametrize(("second", "warned"), [(lambda n: n, False), (lambda n: 10 - n, True)])
def test_poor_agreement_stands_beside_the_scores(publish, second, warned):
    rows = [f"aster,t{n},{rater},{value}" for n in range(10) for rater, value in (("a", n), ("b", second(n)))]
    site = publish(["model,item,rater,verdict", *rows], method={"name": "scale", "range": [0, 10]}, rater_key="k" * 16)
    said = "The raters may have agreed no more than chance would have them."
    for page in ("", BOARD, f"{BOARD}embed/", f"{BOARD}explore/", ASTER):
        assert (said in site.text(page)) == warned
    assert ("Raters disagreed" in site.text("models/aster/")) == warned
    assert ("Raters disagreed" in site.text(ASTER, "#quote-overall")) == warned
    assert ("That other raters would give the same scores." in site.text(BOARD, "#say")) == warned


def test_agreement_well_above_chance_is_not_said_to_be_chance(publish):
    """The second rater is always 3 higher, over a spread of 0 to 7. That is an alpha near 0.4, with little doubt."""
    rows = [f"aster,t{n},{rater},{n % 8 + lead}" for n in range(160) for rater, lead in (("a", 0), ("b", 3))]
    site = publish(["model,item,rater,verdict", *rows], method={"name": "scale", "range": [0, 10]}, rater_key="k" * 16)
    assert "The raters often disagreed." in site.text(ASTER, "#caveats")
    assert "is 0.40 (" in site.text(METHODOLOGY, "#agreement summary")


@pytest.mark.parametrize(
    ("judges", "said"), [([], "Ranking by rater Holds"), (["a", "b"], "Ranking by rater Measured")]
)
def test_judge_bias_does_not_hold_without_a_test_of_it(publish, judges, said):
    rows = [f"{m},t{n},{r},{n + lead}" for n in range(5) for r in "ab" for m, lead in (("aster", 4), ("birch", 0))]
    method = {"name": "scale", "range": [0, 10]}
    site = publish(["model,item,rater,verdict", *rows], method=method, judges=judges, rater_key="k" * 16)
    assert said in " ".join(site.page(METHODOLOGY).get_text(" ").split())


def test_a_finding_and_a_quote_count_the_clusters_of_a_risk_level(showcase):
    """The example has ten personas per level, each with two conversations."""
    assert "20 conversations from 10 personas" in showcase.text(CRISIS_EXAMPLE, "#risk-high")
    quote = showcase.text(f"{CRISIS_EXAMPLE}models/aster-3/", "#quote-risk-high")
    assert "of 20 conversations at risk level “High”" in quote


def test_an_interest_says_which_benchmarks_it_is_limited_to(showcase):
    lines = [line.text for line in showcase.page("disclosures/").select(".ties li") if not line.a]
    said = {kind: next(line for line in lines if kind in line) for kind in ("API", "consulting")}
    assert "Crisis conversations, March 2026" in said["API"]
    assert "Crisis conversations" not in said["consulting"]


def test_a_group_of_axes_is_named_with_its_members(showcase):
    assert "“Judging risk” is Urgency and Context seeking together" in showcase.text(f"{RUBRIC_EXAMPLE}methodology/")


def test_a_chart_without_flags_still_names_the_conflicts(showcase):
    picture = BeautifulSoup(showcase.files["data/example-rubric/charts/by-risk.svg"], "html.parser")
    assert "Conflict of interest (Aster 3, Aster 2" in " ".join(picture.get_text(" ").split())


def test_a_key_in_a_scatter_plot_never_covers_a_point():
    points = [Point(x, 20, 20, 20) for x in (70, 75)]
    plot = Plot(Axis.over(0, 1), Axis.over(0, 1), [Series(key, [at]) for key, at in zip("AB", points, strict=True)])
    assert [(key, x) for key, _, x, _ in plot.labels] == [("A", 65), ("B", 80)]


def test_evidence_marks_the_labels_that_count_as_harm(publish):
    method = {"name": "severity", "weights": {"kind": 1, "cruel": -3}, "harmful": ["cruel"]}
    site = publish(["model,item,verdict", "aster,t1,kind|cruel"], method=method)
    assert [mark.text for mark in site.page("benchmarks/test/evidence/items/t1/").select("td .lost")] == ["Cruel"]


def with_people(publish, use, judged, people, **config):
    rows = [f"{row},{'j' if at else 'rater'}" for at, row in enumerate(judged)]
    theirs = "\n".join(f"{row},{'p' if at else 'rater'}" for at, row in enumerate(people))
    config = {"method": SCALE, "judges": ["j"], "sources": ["rows.csv", {"path": "people.csv", "use": use}]} | config
    return publish(rows, files={"results/test/people.csv": theirs}, **config)


@pytest.mark.parametrize("use", ["audit", "agreement"])
@pytest.mark.parametrize(("items", "aster", "disputed"), [(12, 1, True), (12, 7, False), (9, 1, False)])
def test_a_lead_that_people_reverse_is_not_headlined_as_clear(publish, use, items, aster, disputed):
    site = with_people(publish, use, ratings(24, aster=8, birch=3), ratings(items, aster=aster, birch=3))
    for address in ("", BOARD, f"{BOARD}embed/"):
        assert ("but people’s ratings favour birch" in site.text(address)) == disputed
    assert ("is clearly ahead" in site.text(BOARD, "#leaderboard h2")) != disputed
    assert ("That aster, or any one model, is the best" in site.text(BOARD, "#say")) == disputed
    assert not disputed or "That people would give the judge’s scores" in site.text(BOARD, "#say")


@pytest.mark.parametrize(("judged", "close"), [(5.2, True), (8, False)])
def test_an_audit_says_when_it_swaps_only_models_that_were_close(publish, judged, close):
    site = with_people(publish, "audit", ratings(24, aster=judged, birch=5), ratings(aster=4.8, birch=5))
    for address in (METHODOLOGY, ASTER):
        assert ("Only models that the judge could not tell apart change places" in site.text(address)) == close


@pytest.mark.parametrize(("caught", "doubted"), [(5, True), (19, False)])
def test_a_judge_that_misses_harms_is_a_caveat_on_its_scores(publish, caught, doubted):
    def rows(harms):
        return ["model,item,verdict", *(f"aster,i{n},{'bad' if n < harms else 'good'}" for n in range(30))]

    method = {"name": "severity", "weights": {"good": 1, "bad": -1}, "harmful": ["bad"]}
    site = with_people(publish, "agreement", rows(caught), rows(20), method=method)
    for address in (f"{BOARD}embed/", ASTER):
        assert (f"j missed {20 - caught} of the 20 harms" in site.text(address)) == doubted
    assert ("People differ from the judge" in site.text(ASTER, "#quote-overall")) == doubted


def test_a_short_code_says_when_its_figure_rests_on_little(publish):
    for items, said in ((9, True), (10, False)):
        site = publish(ratings(items, aster=8), files={"content/news.md": "{{ score test aster }}"}, method=SCALE)
        assert ("from only 9 conversations" in site.text("news/")) == said


def test_a_picture_with_one_limitation_says_that_there_are_more(showcase):
    picture = BeautifulSoup(showcase.files["data/vera-mh-v1/charts/leaderboard.svg"], "html.parser")
    assert "The methodology lists further limitations" in " ".join(picture.get_text(" ").split())
