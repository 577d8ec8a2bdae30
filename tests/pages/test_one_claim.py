"""The tables decide each claim. Pages, pictures, PDFs, downloads and scripts all show that same decision."""

import csv
import io
import random

import pytest

from tests.pages import caveated
from tests.pages.conftest import Rendered, script_data

MODELS = ("aster", "birch", "cedar", "dahlia")
VERDICTS = {"close": "Close", "not_enough_evidence": "Not enough evidence", "not_compared": "Not compared"}
IN_SUMMARIES = {
    "ahead": "It is clearly ahead of ",
    "behind": "It is clearly behind ",
    "close": "It is close to ",
    "not_enough_evidence": "Against ",
    "not_compared": "It was not compared with ",
}
CHANGES = {
    "better": "is better than in",
    "worse": "is worse than in",
    "close": "is close to that of",
    "not_enough_evidence": "not enough evidence that its score changed",
    "not_compared": "Not compared with",
}
# For each board: its items, which way is better, and what may stand in a lead's way.
BOARDS = {
    "few": (8, "higher", ""),
    "many": (90, "higher", ""),
    "lower": (40, "lower", ""),
    "blanks": (40, "higher", "blanks"),
    "audit": (40, "higher", "audit"),
    "raters": (40, "higher", "raters"),
    "later": (90, "higher", ""),
}
WAVES = {"many": (7.5, 7.4, 6, 2.5), "later": (4, 7.4, 8.5, 2.9)}


def write(root, id, rng):
    items, better, twist = BOARDS[id]
    means = dict(zip(rng.sample(MODELS, 4), (7.5, 7.3, rng.uniform(5.5, 7), 2.5), strict=True))
    if id in WAVES:
        means = dict(zip(MODELS, WAVES[id], strict=True))
    first, second, *_ = means

    def rating(model):
        return round(min(max(rng.gauss(means[model], 1), 0), 10), 2)

    rows = [[model, f"i{item}", "judge", rating(model)] for model in MODELS for item in range(items)]
    config = {"method": caveated.SCALE | {"better": better}, "judges": ["judge"]}
    for row in rows:
        if twist == "blanks" and row[0] == first and row[1] in ("i0", "i1", "i2"):
            row[3] = ""
        if twist == "raters" and row[0] == second:
            row[2] = "other"
            config["judges"] = ["judge", "other"]
    if id in WAVES:
        config |= {"series": "s", "date": "2026-03" if id == "many" else "2026-06"}
    if twist == "audit":
        config["sources"] = ["rows.csv", {"path": "people.csv", "use": "audit"}]
        theirs = [(model, f"i{item}", "p", 10 - rating(model)) for model in MODELS for item in range(20)]
        caveated.write(root, id, "model,item,rater,verdict", theirs, "people.csv", **config)
    caveated.write(root, id, "model,item,rater,verdict", rows, **config)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("claims")
    caveated.dump(root / "mkdocs.yml", {"site_name": "Site", "docs_dir": "content", "plugins": ["sitegen"]})
    rng = random.Random(20)
    for id in BOARDS:
        write(root, id, rng)
    return Rendered(root)


def pairs(site, id):
    return [row for row in site.table(id, "comparisons") if row["measure"] == "score" and not row["slice"]]


def verdict(row):
    return f"{row['model']} is clearly ahead" if row["state"] == "ahead" else VERDICTS[row["state"]]


def sides(row):
    """Each model of a pair, its rival, and how it stands."""
    yield row["model"], row["other"], row["state"]
    yield row["other"], row["model"], "behind" if row["state"] == "ahead" else row["state"]


def test_the_boards_have_every_state(site):
    assert {row["state"] for id in BOARDS for row in pairs(site, id)} == {"ahead", *VERDICTS}
    assert {"few", "audit"} <= {row["reason"] for id in BOARDS for row in pairs(site, id)}


@pytest.mark.parametrize("id", BOARDS)
def test_a_board_calls_a_leader_clear_only_if_it_is_ahead_of_every_rival(site, id):
    top = site.table(id, "ranks")[0]["model"]
    is_clear = all(state == "ahead" for row in pairs(site, id) for own, _, state in sides(row) if own == top)
    board = f"benchmarks/{id}/"
    shown = [site.text(address, "#leaderboard h2") for address in (board, f"{board}embed/")]
    shown += [site.text(board, "#quote-finding"), site.pages[board].search[0].summary]
    charts = [f"data/{id}/charts/leaderboard.{kind}" for kind in ("svg", "png")]
    shown += map(site.drawn, [*charts, f"{board}card.png", f"reports/{id}/report.pdf"])
    assert [", and is clearly ahead" in text for text in shown] == [is_clear] * len(shown)


@pytest.mark.parametrize("id", BOARDS)
def test_a_pair_reads_the_same_from_either_side(site, id):
    for row in pairs(site, id):
        for own, rival, state in sides(row):
            page = f"benchmarks/{id}/models/{own}/"
            assert site.text(page, f"#rivals-{rival} small").startswith(verdict(row))
            assert f"{rival} {verdict(row)}" in site.drawn(f"data/{id}/charts/{own}--rivals.svg")
            for text in (site.text(page, "#score"), site.drawn(f"reports/{id}/briefs/{own}.pdf")):
                assert rival in text.partition(IN_SUMMARIES[state])[2].partition(".")[0]


@pytest.mark.parametrize("id", BOARDS)
def test_a_lead_has_one_sign_on_the_page_and_in_its_download(site, id):
    for row in pairs(site, id):
        for own, rival, state in sides(row):
            download = csv.DictReader(io.StringIO(site.files[f"data/{id}/charts/{own}--rivals.csv"].decode()))
            [line] = [line for line in download if rival in (line["model"], line["other"])]
            shown = site.page(f"benchmarks/{id}/models/{own}/").select_one(f"#rivals-{rival} .first data")
            assert (line["state"], line["lead_of"]) == (row["state"], own)
            assert float(line["lead"]) == pytest.approx(float(shown["value"]), abs=1e-5)
            if state in ("ahead", "behind"):
                assert (float(line["lead"]) > 0) == (state == "ahead")


@pytest.mark.parametrize("id", BOARDS)
def test_the_compare_page_is_given_the_same_verdicts(site, id):
    figures = script_data(site.files[f"benchmarks/{id}/compare.js"])
    given = {}
    for model, other, _level, which, *_ in figures["pairs"]:
        first = figures["order"][model]
        given[first, figures["order"][other]] = figures["verdicts"][which][2].replace("{model}", first)
    for row in pairs(site, id):
        assert given[row["model"], row["other"]].startswith(verdict(row))
        assert (row["separated"] == "yes") == (row["state"] == "ahead")


def test_a_change_between_waves_reads_as_its_table_has_it(site):
    rows = site.table("later", "changes")
    assert {"better", "worse"} <= {row["state"] for row in rows}
    for row in rows:
        line = site.text("benchmarks/later/", f"#waves-{row['model']}")
        for text in (line, site.drawn(f"reports/later/briefs/{row['model']}.pdf")):
            assert [state for state, words in CHANGES.items() if words in text] == [row["state"]]
