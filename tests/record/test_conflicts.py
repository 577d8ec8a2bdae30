"""Conflicts follow from the disclosures. Every party and model here is fictional."""

import json
import re
from typing import get_args

import pytest
from bs4 import BeautifulSoup

from sitegen.config import publication
from sitegen.config.corrections import Correction
from sitegen.config.disclosures import INTERESTS, Disclosures, Interest, Party, Role
from sitegen.errors import Problems
from sitegen.record import conflicts, disclosures
from sitegen.record.disclosures import Declarant
from sitegen.site.load import edition
from tests.conftest import ROOT
from tests.verify import publisher
from tests.verify.publisher import BENCHMARK, MODELS, RATERS, WRONG, read, write

UNFUNDED = BENCHMARK.replace("sponsors: [Fernhill Labs]\n", "")


def load(root, config=UNFUNDED, **parties):
    publisher.start(root, config)
    write(root / "results/models.yml", f"{MODELS}oak: {{name: Oak, developer: Quillmoor AI}}\n")
    write(root / "results/disclosures.yml", json.dumps({"parties": parties}))
    problems = Problems()
    whole = publication.load(root, problems)
    problems.stop_on_errors()
    return whole


def rows(whole):
    table = conflicts.table(whole, "crisis", WRONG)
    return {(row.model, row.party, row.kind): row.detail for row in table.itertuples()}


def author(*interests, **more):
    return {"roles": {"*": "author"}, "declared": "2026-01-10", "interests": interests} | more


def test_a_sponsor_a_judges_maker_and_a_simulator_that_are_tested(tmp_path):
    whole = load(tmp_path, UNFUNDED + "sponsors: ['fernhill labs, Inc.']\njudges: [oak]\nsimulators: [cedar]\n")
    assert rows(whole) == {
        ("aster", "fernhill labs, Inc.", "sponsor"): "fernhill labs, Inc. sponsors this benchmark and makes Aster.",
        ("birch", "Quillmoor AI", "judge"): "Quillmoor AI makes both Birch and Oak, which grades the responses.",
        ("cedar", "Tarnwick Systems", "simulator"): "Cedar is tested here and also plays the user.",
    }


def test_an_unknown_maker_matches_no_other_unknown_maker(tmp_path):
    assert conflicts.table(load(tmp_path, UNFUNDED + "judges: [nameless]\n"), "crisis", ["unlisted"]).empty


# The benchmark is of January 2026, and the look-back is 36 months.
@pytest.mark.parametrize(
    ("dates", "counts"),
    [
        ({}, True),
        ({"end": "2023-01"}, True),
        ({"end": "2023"}, True),
        ({"end": "2023-01-01"}, True),
        ({"end": "2022-12-31"}, False),
        ({"start": "2026-06"}, True),
    ],
)
def test_an_interest_counts_within_the_look_back(tmp_path, dates, counts):
    whole = load(tmp_path, Wrenfold=author({"kind": "grant", "with": "Quillmoor AI"} | dates))
    assert list(rows(whole)) == [("birch", "Wrenfold", "grant")] * counts


def test_interests_are_narrowed_and_merged(tmp_path):
    credits = {"kind": "api_credits", "with": "Quillmoor AI"}
    interests = [credits | {"start": "2025"}, credits | {"end": "2024"}, {"kind": "sells_product"}]
    interests += [{"kind": "private_tries", "models": ["cedar"]}, {"kind": "early_access", "models": ["oak"]}]
    found = rows(load(tmp_path, Wrenfold=author(*interests)))
    assert list(found) == [("birch", "Wrenfold", "api_credits"), ("cedar", "Wrenfold", "private_tries")]
    assert all(when in found["birch", "Wrenfold", "api_credits"] for when in ("(since 2025)", "(until 2024)"))


def test_a_rater_has_a_pseudonym_unless_named_for_another_role(tmp_path):
    stock = {"kind": "stock", "with": "Fernhill Labs", "note": "Imogen holds shares."}
    parties = {
        RATERS[0]: author(stock, roles={"crisis": "rater"}),
        RATERS[1]: author(stock | {"note": ""}, kind="person", roles={"crisis": ["rater", "author"]}),
    }
    whole = load(tmp_path, **parties)
    assert sorted(party[:6] for _, party, _ in rows(whole)) == ["Tobias", "rater-"]
    assert "Imogen" not in disclosures.of(whole, "crisis", list(WRONG), []).model_dump_json()


@pytest.mark.parametrize(
    ("line", "parties", "expected"),
    [
        ("", {}, None),
        ("sponsors: []", {}, []),
        ("", {"Wrenfold": {"roles": {"crisis": "sponsor"}}}, ["Wrenfold"]),
        ("sponsors: [wf]", {"wf": {"name": "Wrenfold", "roles": {"crisis": "sponsor"}}}, ["Wrenfold"]),
    ],
)
def test_no_sponsor_is_not_the_same_as_none_declared(tmp_path, line, parties, expected):
    assert conflicts.sponsors(load(tmp_path, UNFUNDED + line, **parties), "crisis") == expected


@pytest.mark.parametrize(
    ("date", "interests", "expected"),
    [
        (None, None, "not declared"),
        ("2025-03-14", [], "none"),
        ("2025-03-13", [], "out of date"),
        ("2025-03", [], "out of date"),
        ("2026-01", [{"kind": "sells_product"}], "declared"),
    ],
)
def test_the_state_of_a_declaration_on_a_date(date, interests, expected):
    party = Declarant(name="Wrenfold", roles=["author"], declared=date, interests=interests)
    assert disclosures.state(party, "2026-03-14", 12) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[Fernhill Labs]", "[Fernhill Lab]"),
        ("[Fernhill Labs]", "[Fernhill]"),
        ("sources:", "run: {run_by: Fernhil Labs}\nsources:"),
        ("sources:", "judges: [oak]\nsources:"),
    ],
)
def test_a_company_that_nearly_matches_a_developer_stops_until_it_is_accepted(cli, tmp_path, old, new):
    publisher.start(tmp_path, BENCHMARK.replace(old, new))
    write(tmp_path / "results/models.yml", f"{MODELS}oak: {{developer: Fernhill Labz}}\n")
    said = cli("diff", tmp_path, status=1).stderr
    assert "is not the developer 'Fernhill Labs'" in said
    entry = said[said.index("accept: [") :].splitlines()[0].replace("WHY", "Another company.")
    write(tmp_path / "results/crisis/benchmark.yml", BENCHMARK.replace(old, new) + entry)
    assert "developer" not in cli("diff", tmp_path).stderr


def test_a_misspelt_model_stops_wherever_it_is_named(cli, tmp_path):
    load(tmp_path, Wrenfold=author({"kind": "early_access", "models": ["astor"]}))
    assert "Did you mean 'aster'?" in cli("diff", tmp_path, status=1).stderr
    (tmp_path / "results/disclosures.yml").unlink()
    write(tmp_path / "results/crisis/benchmark.yml", BENCHMARK + "runs: {astr: {self_reported: true}}\n")
    assert "Did you mean 'aster'?" in cli("diff", tmp_path, status=1).stderr


@pytest.mark.parametrize(
    ("lines", "marked"),
    [
        ("runs: {aster: {run_by: 'fernhill labs, Inc.'}}", ["aster"]),
        ("run: {run_by: Quillmoor AI}", ["birch"]),
        ("run: {self_reported: false}\nruns: {aster: {run_by: Fernhill Labs}}", ["aster"]),
        ("run: {run_by: Fernhill Labs}\nruns: {aster: {self_reported: false}}", []),
        ("run: {run_by: Wren Institute}", []),
    ],
)
def test_a_model_that_its_maker_ran_is_self_reported(tmp_path, lines, marked):
    publisher.start(tmp_path, BENCHMARK + lines)
    assert edition(tmp_path, Problems()).history.now.boards["crisis"].self_reported == marked


def test_the_judge_of_one_run_makes_a_conflict(tmp_path):
    whole = load(tmp_path, UNFUNDED + "runs: {birch: {judges: [oak]}}\n")
    assert list(rows(whole)) == [("birch", "Quillmoor AI", "judge")]


def test_with_no_key_a_raters_label_does_not_follow_from_the_name(tmp_path):
    keyless = UNFUNDED.replace("rater_key: a-private-phrase\n", "")
    found = [
        disclosures.parties(load(tmp_path / name, keyless, **{name: author(roles={"crisis": "rater"})}), "crisis", [])
        for name in RATERS
    ]
    assert found[0] == found[1] and [party.name for party in found[0]] == ["rater-unnamed-1"]


def test_a_raters_name_in_the_disclosures_stops_where_names_are_kept_from_git(cli, tmp_path):
    load(tmp_path, f"{BENCHMARK}private_files: true\n", **{RATERS[0]: author(roles={"crisis": "rater"})})
    pseudonym = re.search(r"with (rater-\w+)", cli("diff", tmp_path, status=1).stderr)[1]
    publisher.edit(tmp_path / "results/disclosures.yml", RATERS[0], pseudonym)
    found = edition(tmp_path, Problems())
    assert found.disclosed["crisis"].parties[-1].name in set(found.results["crisis"].tables["judges"]["rater"])


def test_the_page_tells_the_three_states_apart_as_of_the_release(cli, tmp_path):
    ended = {"kind": "consulting", "with": "Tarnwick Systems", "end": "2019"}
    parties = {
        "Fresh": author({"kind": "grant", "with": "Quillmoor AI"}, ended, declared="2026-12-01"),
        "Stale": author(),
        "Silent": {"roles": {"crisis": "sponsor"}},
        RATERS[0]: author(roles={"crisis": "rater"}),
    }
    load(tmp_path, **parties)
    cli("release", "v1", tmp_path, "--date", "2027-02-01", "--force")
    text = read(tmp_path / "releases/v1/disclosures/index.html")
    page = BeautifulSoup(text, "html.parser")
    table = {row.th.text: [cell.text.strip() for cell in row.select("td")] for row in page.select(".matrix tbody tr")}
    makers = [heading.text for heading in page.select(".matrix thead th")[1:]]
    assert dict(zip(makers, table["Fresh"], strict=True)) == {
        "Any other developer": "None",
        "Quillmoor AI": "Fresh declares a grant or contract from Quillmoor AI.",
        "Tarnwick Systems": "Declared above; no conflict here",
    }
    assert table["Stale"] == ["Out of date"] * 3 and table["Silent"] == ["not declared"] * 3
    assert page.find(id="crisis").find_next(string="Model judges").find_next("dd").text == "not declared"
    pseudonym = next(name for name in table if name.startswith("rater-"))
    assert RATERS[0] not in text and pseudonym in read(tmp_path / "releases/v1/data/crisis/judges.csv")


@pytest.mark.parametrize(
    ("page", "models", "words"),
    [
        ("disclosures.md", (Disclosures, Party, Interest), (*INTERESTS, *get_args(Role))),
        ("publishing.md", (Correction,), ()),
    ],
)
def test_the_manual_has_every_key(page, models, words):
    keys = [field.alias or name for model in models for name, field in model.model_fields.items()]
    assert not [word for word in (*keys, *words) if f"`{word}`" not in read(ROOT / "docs" / page)]
