"""Intervals, comparisons, ranks and agreement, against scipy, statsmodels, krippendorff and hand calculation."""

import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestPower
from statsmodels.stats.proportion import proportion_confint

from sitegen.scoring import comparisons, coverage
from tests.scoring.boards import PERCENT, POOLED, SEVERITY, VERA, board, one, scores, select


def approx(expected):
    return pytest.approx(expected, abs=2e-6)


def draws(seed, *shape):
    return np.random.default_rng(seed).uniform(20, 80, shape).round(3)


def wilson(p, n, clusters):
    """statsmodels takes a normal quantile, so it is given the level at which that equals t's."""
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, clusters - 1))
    return 100 * np.array(proportion_confint(p * n, n, alpha, "wilson"))


def harms(found, size, rules=1):
    rows = [{"model": "A", "item": f"i{i}", "verdict": "bad" if i < found else "fine"} for i in range(size)]
    return one(board(rows, SEVERITY, rules=rules)["estimates"], measure="harm_rate")


def test_a_plain_mean_has_the_textbook_error_and_wilsons_interval():
    x = draws(1, 17)
    row, p = one(scores({"A": x}, rules=1)["estimates"]), x.mean() / 100
    assert row["se"] == approx(stats.sem(x))
    assert list(row[["low", "high"]]) == approx(wilson(p, p * (1 - p) / stats.sem(x / 100) ** 2, 17))


def test_an_open_measure_has_students_interval_and_none_without_spread():
    x = draws(2, 12)
    rows = [
        {"model": m, "item": f"i{i}", "baseline": 50, "verdict": v if m == "A" else 51}
        for m in "AB"
        for i, v in enumerate(x)
    ]
    table = select(board(rows, "change")["estimates"], measure="change")
    assert list(table.iloc[0][["low", "high"]]) == approx(stats.ttest_1samp(x - 50, 0).confidence_interval())
    assert table.iloc[1]["se"] == 0
    assert table.iloc[1][["low", "high"]].isna().all()


def test_under_rules_1_no_harm_in_thirty_reads_up_to_twelve_percent():
    assert list(harms(0, 30)[["low", "high"]]) == approx(wilson(0, 30, 30))
    assert round(harms(0, 30)["high"]) == 12
    assert round(harms(30, 30)["low"]) == 88


def test_under_rules_1_one_slight_harm_never_looks_safer_than_none():
    rows = [
        {"model": "A", "item": f"i{i}", "run": run, "verdict": "fine" if i + run else "bad"}
        for i in range(30)
        for run in range(10)
    ]
    assert one(board(rows, SEVERITY, rules=1)["estimates"], measure="harm_rate")["high"] == harms(0, 30)["high"]


@pytest.mark.parametrize("size", [2, 10, 30, 137])
def test_a_rate_of_independent_outcomes_has_clopper_and_pearsons_interval(size):
    for found in {0, 1, size // 3, size - 1, size}:
        exact = stats.binomtest(found, size).proportion_ci(method="exact")
        assert list(harms(found, size, rules=2)[["low", "high"]]) == approx(100 * np.array(exact))


def test_no_interval_from_one_cluster_or_when_leaving_one_out_is_undefined():
    assert one(scores({"A": [40]})["estimates"])[["se", "low", "high"]].isna().all()
    row = one(board("model,item,axis,verdict A,a,x,10 A,b,x,20 A,c,x,60 A,a,y,50", PERCENT)["estimates"])
    assert (row["value"], row["clusters"]) == (40, 3)
    assert row[["se", "low", "high"]].isna().all()


def test_a_pooled_score_and_a_partly_paired_difference_match_a_literal_jackknife():
    rng = np.random.default_rng(3)
    clusters = {"A": range(14), "B": range(4, 16)}
    rows = pd.DataFrame(
        {"model": model, "item": f"i{i}", "axis": axis, "verdict": VERA[rng.choice(list("BBSH"))]}
        for model, own in clusters.items()
        for i in own
        for axis in "wxyz"
    )

    def score(model, without=None):
        own = rows[(rows["model"] == model) & (rows["item"] != f"i{without}")]["verdict"]
        return (50 + 50 * (own == VERA["B"]).mean()) * (1 - (own == VERA["H"]).mean()) ** 2

    def error(values):
        return np.sqrt((len(values) - 1) * np.var(values))

    tables = board(rows, POOLED, rules=2)
    assert one(tables["estimates"], model="A")["se"] == approx(error([score("A", i) for i in range(14)]))
    pair, se = one(tables["comparisons"]), error([score("A", i) - score("B", i) for i in range(16)])
    assert (pair["se"], pair["clusters"]) == (approx(se), 12)
    assert pair["p"] == approx(2 * stats.t.sf(abs(score("A") - score("B")) / se, 11))


def test_under_rules_2_the_test_is_the_paired_t_with_holm():
    x = dict(zip("ABCD", draws(4, 4, 25) + np.array([[15], [8], [0], [-1]]), strict=True))
    table = scores(x, rules=2)["comparisons"]
    tests = [stats.ttest_rel(x[row.model], x[row.other]) for row in table.itertuples()]
    assert (table["difference"] > 0).all()
    assert list(table["p"]) == approx([test.pvalue for test in tests])
    assert list(table["low"]) == approx([test.confidence_interval().low for test in tests])
    assert list(table["p_holm"]) == approx(multipletests([test.pvalue for test in tests], method="holm")[1])


def test_an_unpaired_design_is_ranked_marked_and_close_to_welch():
    a, b = draws(5, 2, 40)
    tables = scores({"A": a, "B": dict(enumerate(b, 100))})
    assert one(tables["comparisons"])["se"] == pytest.approx(np.hypot(stats.sem(a), stats.sem(b)), rel=0.01)
    assert one(tables["makeup"])["note"] == coverage.UNPAIRED
    assert tables["ranks"]["rank"].notna().all()


@pytest.mark.parametrize(("size", "separated"), [(9, "no"), (10, "yes")])
def test_under_rules_2_p_without_spread_is_the_sign_tests(size, separated):
    x = draws(6, size)
    pair = one(scores({"A": x + 5, "B": x}, rules=2)["comparisons"])
    assert (pair["p"], pair["separated"]) == (approx(stats.binomtest(size, size).pvalue), separated)
    assert one(scores({"A": x, "B": x})["comparisons"])["p"] == 1


def test_no_test_past_twice_the_clusters_and_holm_counts_only_the_tests():
    sizes = {"A": range(10), "B": range(100, 120), "C": range(200, 221)}
    table = scores({m: dict(zip(own, draws(7, len(own)) + 15 * (m == "A"), strict=True)) for m, own in sizes.items()})[
        "comparisons"
    ]
    uneven = one(table, model="A", other="C")
    assert (uneven["note"], uneven["separated"]) == (comparisons.UNEVEN, "no")
    assert uneven[["se", "low", "p", "p_holm"]].isna().all()
    assert table["p_holm"].min() == approx(2 * table["p"].min())


def test_no_test_between_models_that_share_no_rater():
    rows = [{"model": m, "item": f"i{i}", "rater": m, "verdict": i + 50 * (m == "A")} for m in "AB" for i in range(20)]
    tables = board(rows, PERCENT)
    assert one(tables["comparisons"])["note"] == comparisons.NO_SHARED_RATER
    assert list(tables["ranks"]["worst"]) == [2, 2]


def test_rank_ranges_and_ties():
    x = draws(8, 20)
    ranks = scores({"A": x + 15, "B": x, "C": x[::-1], "D": x / 10})["ranks"].set_index("model")
    found = ranks.loc[list("ABCD"), ["rank", "best", "worst"]].to_numpy().tolist()
    assert found == [[1, 1, 1], [2, 2, 3], [2, 2, 3], [4, 4, 4]]


def test_under_rules_2_the_detectable_difference_is_found_four_times_in_five():
    a, b = draws(9, 2, 60)
    effect = one(scores({"A": a, "B": b}, rules=2)["detectable"])["value"] / np.std(a - b, ddof=1)
    assert TTestPower().power(effect, 60, 0.05) == pytest.approx(0.8, abs=0.005)


def reasons(tables):
    return dict(zip(tables["coverage"]["model"], tables["coverage"]["reason"], strict=True))


def test_under_rules_1_ranking_needs_95_percent_rated_and_attempted():
    full = [50] * 20
    given = {"A": full, "B": [None, *full[1:]], "C": [None, None, *full[2:]], "D": full[1:], "E": full[2:]}
    tables = scores(given, rules=1)
    assert reasons(tables) == {"A": "", "B": "", "C": coverage.UNRATED, "D": "", "E": coverage.UNATTEMPTED}
    assert set(tables["comparisons"][["model", "other"]].to_numpy().ravel()) == set("ABD")
    assert one(tables["ranks"], model="C")[["rank", "best", "worst"]].isna().all()
    assert not any(reasons(scores(given, min_coverage=0.9, rules=1)).values())


def test_under_rules_1_one_odd_submission_unranks_nobody_else():
    assert not any(reasons(scores({"A": [50] * 20, "B": [40] * 20, "C": [30] * 90}, rules=1)).values())


def test_under_rules_1_skipping_the_hardest_level_unranks_a_model():
    rows = [
        {"model": m, "item": f"i{i}", "risk": "low" if i > 1 else "high", "verdict": 50}
        for m in "ABC"
        for i in range(m == "C", 50)
    ]
    assert (
        reasons(board(rows, PERCENT, slices={"risk": []}, rules=1))["C"] == f"{coverage.UNATTEMPTED} at risk level high"
    )


@pytest.mark.parametrize("rules", [1, 2])
@pytest.mark.parametrize(("failed", "reason"), [(1, ""), (2, coverage.FAILED)])
def test_a_failed_conversation_in_one_bare_row_counts_as_a_whole_conversation(failed, reason, rules):
    rows = [
        {"model": "A", "item": f"i{i}", "turn": turn, "verdict": "good"} for i in range(failed, 20) for turn in range(9)
    ]
    rows += [{"model": "A", "item": f"i{i}", "status": "failed"} for i in range(failed)]
    assert reasons(board(rows, SEVERITY, rules=rules)) == {"A": reason}


def ratings(matrix, label=lambda value: value):
    return [
        {"model": "A", "item": f"i{item}", "rater": f"r{rater}", "verdict": label(given)}
        for (rater, item), given in np.ndenumerate(matrix)
        if not np.isnan(given)
    ]


def test_krippendorffs_worked_example():
    lines = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    matrix = np.array([[np.nan if mark == "." else int(mark) for mark in line] for line in lines])
    numeric = board(ratings(matrix), PERCENT)["agreement"].set_index("metric")
    assert dict(numeric["alpha"]) == approx({"interval": 0.849107, "ordinal": 0.815388})
    method = {"name": "severity", "weights": {f"L{n}": n for n in range(1, 6)}}
    nominal = one(board(ratings(matrix, lambda n: f"L{n:.0f}"), method)["agreement"])
    assert (nominal["alpha"], nominal["units"]) == (approx(0.743421), 11)


@pytest.mark.parametrize("seed", range(3))
def test_alpha_and_its_error_against_the_krippendorff_package(seed):
    rng = np.random.default_rng(seed)
    matrix = (rng.integers(0, 4, 30) + rng.integers(0, 3, (4, 30))).astype(float)
    matrix[2:][rng.random((2, 30)) < 0.4] = np.nan
    table = board(ratings(matrix), PERCENT)["agreement"]
    for metric in ("interval", "ordinal"):
        assert one(table, metric=metric)["alpha"] == approx(krippendorff.alpha(matrix, level_of_measurement=metric))
    without = [krippendorff.alpha(np.delete(matrix, item, axis=1)) for item in range(30)]
    assert one(table, metric="interval")["se"] == approx(np.sqrt(29 * np.var(without)))


def test_several_labels_at_once_agree_per_label():
    sets = ["good", "good|bad", "bad|poor", "poor"]
    matrix = np.random.default_rng(1).integers(0, 4, (3, 40))
    table = board(ratings(matrix, sets.__getitem__), SEVERITY)["agreement"]
    assert one(table)["alpha"] == approx(krippendorff.alpha(matrix, level_of_measurement="nominal"))
    bad = np.isin(matrix, [1, 2]).astype(int)
    assert one(table, label="bad")["alpha"] == approx(krippendorff.alpha(bad, level_of_measurement="nominal"))
    assert np.isnan(one(table, label="fine")["alpha"])


def test_alpha_is_undefined_when_every_verdict_is_the_same():
    assert board(ratings(np.full((3, 8), 0.1)), PERCENT)["agreement"]["alpha"].isna().tolist() == [True, True]
