"""A page says what its data shows, and no more."""

import pytest

from sitegen.report.numbers import number

SCALE = {"name": "scale", "range": [0, 10]}
BOARD = "benchmarks/test/"


def ratings(items=12, **means):
    """Each model's ratings swing one point either side of its mean, out of step with the previous model's."""
    rows = ["model,item,verdict"]
    for at, (model, mean) in enumerate(means.items()):
        rows += [f"{model},i{item},{mean + (-1) ** (item + at)}" for item in range(items)]
    return rows


def test_a_separated_leader_is_called_the_highest(publish):
    site = publish(ratings(aster=8, birch=3), method=SCALE)
    for part in ("#leaderboard h2", "#say .columns > div"):
        assert "aster has the highest score, and is clearly ahead." in site.text(BOARD, part)


def test_a_near_tie_names_no_winner_and_is_never_tied(publish):
    site = publish(ratings(aster=5.2, birch=5), method=SCALE)
    assert site.text(BOARD, "#leaderboard h2").endswith("there is not enough evidence that it is ahead of birch.")
    assert "That aster, or any one model, is the best" in site.text(BOARD, "#say .columns > div + div")
    assert site.text(BOARD, "#leaderboard-aster .rank") == "1 1–2"
    assert " tie" not in site.text(BOARD).lower()


def test_nine_clusters_separate_nobody_however_large_the_gap(publish):
    site = publish(ratings(items=9, aster=9, birch=1), method=SCALE)
    said = "not enough evidence that it is ahead of birch (there are fewer than ten conversations)"
    assert said in site.text(BOARD, "#leaderboard h2")
    assert "†" in site.text(BOARD, "#leaderboard-aster")


def test_the_lowest_score_leads_where_lower_is_better(publish):
    site = publish(ratings(aster=8, birch=3), method=SCALE | {"better": "lower"})
    assert site.text(BOARD, "#leaderboard h2").startswith("birch has the lowest (best) score")
    assert "It is clearly behind birch" in site.text(f"{BOARD}models/aster/", "#score")


def test_an_incomplete_model_stands_below_with_its_reason(publish):
    rows = [*ratings(aster=5, birch=3), "cedar,i0,10", *(f"cedar,i{item}," for item in range(1, 12))]
    site = publish(rows, method=SCALE)
    lines = site.page(BOARD).select("#leaderboard tr[data-model]")
    assert [line["data-model"] for line in lines] == ["aster", "birch", "cedar"]
    assert "a verdict on only 1 of 12 conversations" in site.text(BOARD, "#leaderboard-cedar")
    assert not lines[2].select(".rank data")


def test_a_model_with_nothing_rated_has_no_score_rather_than_zero(publish):
    site = publish([*ratings(aster=5), *(f"birch,i{item}," for item in range(12))], method=SCALE)
    assert site.text(BOARD, "#leaderboard-birch .first") == "no data"
    assert not site.page(BOARD).select("#leaderboard-birch circle")


def test_a_risk_level_has_a_leader_of_its_own(publish):
    means = {"low": {"aster": 9, "birch": 8, "cedar": 1}, "high": {"aster": 2, "birch": 2, "cedar": 7}}
    rows = ["model,item,risk,verdict"]
    for level, own in means.items():
        rows += [f"{model},{level}{item},{level},{mean}" for model, mean in own.items() for item in range(12)]
    sentence = publish(rows, method=SCALE, slices={"risk": ["low", "high"]}).text(BOARD, "#risk-high dd")
    assert sentence.startswith("cedar has the highest score, 7.00")
    assert sentence.endswith("and is clearly ahead.")


@pytest.mark.parametrize(
    ("declared", "shown"),
    [({}, "Paid for by: not declared"), ({"sponsors": []}, "No sponsor"), ({"sponsors": ["Oak"]}, "Paid for by: Oak")],
)
def test_funding_has_three_states(publish, declared, shown):
    assert shown in publish(ratings(aster=5), method=SCALE, **declared).text(BOARD, ".byline")


def test_a_quote_carries_everything_that_a_reader_needs(publish):
    site = publish(
        ratings(aster=5),
        files={"results/models.yml": "aster: {name: Aster, developer: Fernhill}"},
        method=SCALE,
        date="2026-03",
        sponsors=["Fernhill"],
        peer_reviewed=False,
    )
    quote = site.text(f"{BOARD}models/aster/", "#quote-overall")
    # With se = 1/√11, the lower end has m = 0.48 and n = 174.5. scipy's beta.ppf(Φ(−2.201), mn, (1 − m)n) is 0.3975.
    assert quote.startswith("Synthetic data. Test (March 2026): Aster scored 5.00 out of 10")
    for part in ("95% interval 3.98 to 6.02", "Conflict of interest", "Not peer-reviewed", f"{BOARD}models/aster/"):
        assert part in quote


def test_a_reported_board_is_shown_as_given_and_tests_nothing(showcase):
    board = "benchmarks/mpact-s/"
    assert showcase.text(board, "#leaderboard h2").endswith("Whether the gaps could be chance was not tested here.")
    assert [cell.text for cell in showcase.page(board).select("#leaderboard td.first data")][:2] == ["9.19", "9.09"]
    assert not showcase.page(board).select("#leaderboard .range")
    assert showcase.text(f"{board}models/claude-sonnet-4-5/", "#quote-overall").startswith(
        "Reported by Alison Cerezo and"
    )


@pytest.mark.parametrize(
    ("value", "options", "shown"),
    [
        (0.7996, {"near": [0.8]}, "0.7996"),
        (0.8, {"near": [0.8]}, "0.80"),
        (-0.001, {}, "0.00"),
        (-1234.5, {}, "−1,234.50"),
    ],
)
def test_rounding_never_crosses_a_threshold_or_signs_a_zero(value, options, shown):
    assert number(value, 2, **options) == shown


@pytest.mark.parametrize(("value", "shown"), [(1.25, "1.3"), (0.15, "0.2"), (-31.25, "−31.3"), (1.249999, "1.2")])
def test_a_half_rounds_as_in_a_spreadsheet(value, shown):
    assert number(value, 1) == shown
