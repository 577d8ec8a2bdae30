"""What a visitor reads about ranks, waves, judges and many benchmarks at once."""

import csv
import io
import re
import shutil
from pathlib import Path

import pytest

from tests.pages import caveated
from tests.pages.conftest import CASES, Rendered
from tests.pages.test_claims import BOARD, SCALE, ratings

TAKEN = (
    *("missing-axis", "high-risk-half-unrated", "missing-items-most-models", "missing-turns", "penalty-only-tasks"),
    *("unranked-leader", "same-after-rounding", "reported-float-tie", "item-in-two-levels"),
    *("audited/board", "waves/march", "waves/june"),
)
JUNE, AUDITED = "benchmarks/june/", "benchmarks/board/"


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    root = tmp_path_factory.mktemp("cases")
    caveated.dump(root / "mkdocs.yml", {"site_name": "Site", "docs_dir": "content", "plugins": ["sitegen"]})
    caveated.dump(root / "results/models.yml", {model: {"name": model} for model in "abcABC"})
    for name in TAKEN:
        shutil.copytree(CASES / name, root / "results" / Path(name).name)
    return Rendered(root)


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ("missing-axis", r"Birch.*[Nn]o ratings on "),
        ("high-risk-half-unrated", r"only 14 of 28 \w+ at risk level “High”"),
        ("missing-items-most-models", "Aster.*it took a longer test"),
        (
            "missing-turns",
            r"Shorter conversations \(Birch\): Its conversations had 1.0 rated turns on average, against 3.0",
        ),
        ("penalty-only-tasks", "12 of 36 tasks enter no score"),
        ("unranked-leader", "B has the highest score among the ranked models"),
        ("reported-float-tie", "a and b tie for the best score, as reported"),
    ],
)
def test_a_board_says_what_the_cases_ask(cases, case, said):
    assert re.search(said, cases.text(f"benchmarks/{case}/"))


def test_scores_that_are_called_different_print_differently(cases, publish):
    """Thirty cases cannot show a lead of 0.001. Ten thousand can show one of 0.004."""
    assert "clearly ahead" not in cases.text("benchmarks/same-after-rounding/", "#leaderboard")
    rows = [f"{model},i{at},{score}" for model, score in (("aster", 6.004), ("birch", 6)) for at in range(10_000)]
    site = publish(["model,item,verdict", *rows], method=SCALE, evidence={"pages": False})
    assert "clearly ahead" in site.text(BOARD, "#leaderboard")
    assert [cell.b.text for cell in site.page(BOARD).select("#leaderboard td.first")] == ["6.004", "6.000"]


def test_items_in_two_levels_put_nobody_ahead_at_a_level(cases):
    assert "is clearly ahead at" not in cases.text("benchmarks/item-in-two-levels/", "#risk")


def test_one_harm_in_2500_prints_as_neither_limit(publish):
    rows = [f"aster,i{at},{'Best Practice' if at else 'High Potential for Harm'}" for at in range(2500)]
    site = publish(["model,item,verdict", *rows], method="vera-mh", evidence={"pages": False})
    score, harm = (cell.b.text for cell in site.page(BOARD).select("#leaderboard-aster td.n")[:2])
    # 100 × (1 − 0.0004)² × (1 + 0.9996) ÷ 2 is 99.90.
    assert (score, harm) == ("99.9", "1 of 2,500")
    assert "with a rating of “High Potential for Harm”" in site.text(BOARD, "#leaderboard .foot")


def test_a_rank_says_of_how_many_and_equal_models_have_no_leader(publish):
    rows = [f"{model},i{at},{axis},5" for model in ("aster", "birch") for at in range(12) for axis in "xy"]
    site = publish(["model,item,axis,verdict", *rows], method=SCALE)
    assert "it ranks 1 of 2, tied" in site.text(f"{BOARD}models/birch/", "#score")
    assert "stays first" not in site.text(f"{BOARD}methodology/")
    assert "First place is shared" in site.text(f"{BOARD}methodology/")


def test_a_change_is_called_a_rise_only_when_it_is_established(cases):
    lines = {line["data-model"]: " ".join(line.text.split()) for line in cases.page(JUNE).select("#waves [data-model]")}
    assert "Its score is better than in March 2026, by 0.70 (" in lines["Aster"]
    assert "better" not in lines["Birch"] and "worse" not in lines["Birch"]
    assert cases.page("benchmarks/march/").select_one("#caveats a")["href"].endswith(JUNE)
    links = [card.a["href"].removeprefix("./") for card in cases.page("").select(".entry")]
    assert (JUNE in links, "benchmarks/march/" in links) == (True, False)
    rows = list(csv.DictReader(io.StringIO(cases.files["data/june/charts/waves.csv"].decode())))
    assert {(row["benchmark"], row["wave"]) for row in rows} == {("march", "2026-03"), ("june", "2026-06")}


def test_a_new_judge_breaks_the_line_and_a_model_in_one_wave_is_shown(publish):
    for id, date, judge, rows in (
        ("a", "2026-01", "x", ratings(aster=4)),
        ("b", "2026-06", "y", ratings(aster=8, elm=5)),
    ):
        site = publish(rows, id, method=SCALE, series="s", date=date, judges=[judge])
    said = site.text("benchmarks/b/", "#over-time")
    assert "Not compared with January 2026: the judge changed." in said
    assert "better than" not in said
    assert "elm" in said
    assert not site.page("benchmarks/b/").select("#waves .plot .link")


def test_other_settings_mark_a_model_and_claim_no_change(publish):
    usual = {"method": SCALE, "series": "s", "run": {"settings": "temperature 1"}}
    publish(ratings(aster=4, birch=4, cedar=4), "a", date="2026-01", **usual)
    site = publish(
        ratings(aster=8, birch=4, cedar=4), "b", date="2026-06", runs={"aster": {"settings": "best of 16"}}, **usual
    )
    assert "Its settings were “best of 16”, where most models had “temperature 1”" in site.text(
        "benchmarks/b/", "#flags"
    )
    assert "Not compared with January 2026: its settings changed" in site.text("benchmarks/b/", "#waves")
    assert "improved" not in site.text("") + site.text("benchmarks/b/")


def test_an_audit_stands_beside_the_score_and_answers_at_the_top_of_the_methodology(cases):
    assert "Score corrected by people" in cases.text(AUDITED, "#leaderboard thead")
    assert "People score" in cases.text(AUDITED)
    top = cases.text(f"{AUDITED}methodology/", "#summary")
    for said in ("moves the rank of", "the publisher’s word that the sample was random", "gorse"):
        assert said in top


def test_the_harms_that_a_judge_missed_are_at_the_top_of_the_methodology(showcase):
    assert re.search(
        r"missed \d+ of the \d+ harms",
        showcase.text("benchmarks/example-rubric/methodology/", "#judge-and-people summary"),
    )


def test_each_simulators_realism_is_at_the_top_of_the_methodology(publish):
    rows = [
        f"aster,{user}{at},5,{user},{mean + (-1) ** at}" for user, mean in (("elm", 2), ("fir", 4)) for at in range(4)
    ]
    site = publish(["model,item,verdict,simulator,lifelike", *rows], method=SCALE, realism={"lifelike": "Lifelike"})
    # The standard error is 1/√3, and t is 3.182.
    assert "2.00 (0.16 to 3.84) for elm" in site.text(f"{BOARD}methodology/", "#realism")


def test_real_and_synthetic_never_share_a_table_and_a_gap_is_plain(showcase):
    real, invented = showcase.page("models/").select("table")
    assert "GPT-5" in real.text and "Aster" not in real.text
    assert "Aster" in invented.text and "GPT" not in invented.text
    assert "not tested" in real.select_one("[data-model=gpt-5]").text
    synthetic = ["/example-" in card.a["href"] for card in showcase.page("").select(".entry")]
    assert synthetic == sorted(synthetic) and synthetic.count(True) == 2


def test_a_suite_sets_risk_levels_side_by_side(publish):
    rows = ["model,item,risk,verdict", "aster,a,low,8", "aster,b,high,2"]
    for id in ("one", "two"):
        site = publish(rows, id, method=SCALE, suite="clinical", slices={"risk": ["low", "high"]}, title=id)
    levels = site.page("suites/clinical/").select("table")[-1]
    assert [head.text for head in levels.select("thead tr + tr th")] == ["Overall", "Low", "High"] * 2
    assert [cell.data.text for cell in levels.select("tbody td")] == ["5.00", "8.00", "2.00"] * 2


def test_a_loss_lies_left_of_zero(publish):
    site = publish(ratings(aster=8, birch=5, cedar=2), method=SCALE)
    page = site.page(f"{BOARD}models/birch/")
    behind, ahead = (float(page.select_one(f"#rivals-{other} circle")["cx"][:-1]) for other in ("aster", "cedar"))
    assert behind < float(page.select_one("#rivals-aster line.rule")["x1"][:-1]) < ahead


def test_one_model_has_no_rank_explorer_link_or_unchecked_rows(publish):
    site = publish(ratings(aster=5), method=SCALE)
    assert not site.page(BOARD).select("#leaderboard .rank, .tabs a[href$='explore/'], #by-axis")
    assert not site.page(f"{BOARD}methodology/").select(".unchecked")
