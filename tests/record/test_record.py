"""What the record makes of releases and corrections. No page is rendered, so each case is quick."""

import random
from dataclasses import replace

import pytest

from sitegen.config import corrections
from sitegen.config.corrections import Correction
from sitegen.config.models import Models
from sitegen.record import changes, manifest, reused_names, store
from sitegen.record import history as record
from sitegen.record.manifest import Frozen, Holding, Manifest
from sitegen.record.snapshot import Snapshot
from sitegen.scoring import csvfile
from sitegen.scoring.schema import finish

TABLE = "data/crisis/estimates.csv"
START = {"aster": 90.0, "birch": 60.8, "cedar": 50.0}


def snapshot(scores, rules=2, se=2.0):
    """Rules 1 give an interval of two standard errors each way, and rules 2 of three."""
    rows = [
        {"model": model, "measure": "score", "value": value, "se": se, "clusters": 12}
        | {"low": value - (rules + 1) * se, "high": value + (rules + 1) * se}
        for model, value in scores.items()
    ]
    files = {TABLE: csvfile.write(finish("estimates", rows)), "data/crisis/items.csv": b"ids"}
    board = Holding(title="T", version="1", synthetic=True, models={m: m for m in scores}, method="scale")
    return Snapshot(rules, {"crisis": board}, {a: manifest.digest(data) for a, data in files.items()}, files.get)


def history(states, fixes=(), models=None):
    """Each state but the last is a release: v1, v2 and so on."""
    shelf = {}
    for number, state in enumerate(states[:-1], 1):
        stamp = Frozen(name=f"v{number}", date="2026-01-01", number=number)
        listed = Manifest(
            format=1, sitegen="2", rules=state.rules, release=stamp, benchmarks=state.boards, files=state.files
        )
        shelf |= {f"{stamp.name}/{address}": state.read(address) for address in state.files}
        shelf[f"{stamp.name}/manifest.json"] = manifest.dump(listed)
    releases = store.opened({place.partition("/")[0] for place in shelf}, shelf.__getitem__)
    return record.derive(releases, states[-1], list(fixes), Models.model_validate(models or {}))


def entry(**keys):
    return Correction(**{"date": "2026-02-01", "release": "v1", "benchmark": "crisis", "reason": "A reason."} | keys)


def recorded(states, fixes=()):
    rest = history(states, fixes).unexplained["crisis"]
    return entry(models=rest.models, changes=changes.written(rest.rows), rules=states[-1].rules)


def steps(found):
    return [
        [(row.model, row.value_old, None if row.model_new == "" else row.value_new) for row in each.moved.itertuples()]
        for each in found.amendments
    ]


@pytest.mark.parametrize("seed", range(2))
def test_each_correction_explains_its_own_change_and_no_later_one(seed):
    chance, first = random.Random(seed), snapshot(START, rules=1 + seed % 2)
    scores, fixes, expected = dict(START), [], []
    for _ in range(5):
        model = chance.choice(list(START))
        new = None if model in scores and chance.random() < 0.25 else round(chance.uniform(10, 90), 6)
        expected.append([(model, scores.get(model), new)])
        scores = {m: value for m, value in (scores | {model: new}).items() if value is not None}
        assert history([first, snapshot(scores)], fixes).uncorrected == {"crisis": [model]}
        fixes.append(recorded([first, snapshot(scores)], fixes))
        assert history([first, snapshot(scores)], fixes).uncorrected == {}
    for later in ([], [snapshot(scores | {"dahlia": 1.0})]):
        found = steps(history([first, snapshot(scores), *later], fixes))
        assert [[(m, old if old == old else None, new) for m, old, new in rows] for rows in found] == expected


def test_undoing_a_corrected_change_is_a_change_too():
    fix = recorded([snapshot(START), snapshot(START | {"birch": 70.0})])
    assert history([snapshot(START), snapshot(START)], [fix]).uncorrected == {"crisis": ["birch"]}


def test_an_entry_whose_old_values_never_stood_is_refused():
    fix = recorded([snapshot(START | {"birch": 79.0}), snapshot(START | {"birch": 80.0})])
    with pytest.raises(record.Misfit, match="old values"):
        history([snapshot(START), snapshot(START | {"birch": 80.0})], [fix])


def test_a_withdrawal_explains_no_figure_unless_a_release_was_frozen_on_it():
    leak, states = entry(withdraw=["data/crisis/items.csv"]), [snapshot(START), snapshot(START | {"birch": 80.0})]
    found = history(states, [leak])
    assert found.uncorrected == {"crisis": ["birch"]} and found.amendments[0].is_withdrawal
    assert not found.about("crisis").corrections and found.about("crisis").withdrawals
    assert steps(history([*states, states[-1]], [leak])) == [[("birch", 60.8, 80.0)]]
    assert history([*states, states[-1]], [leak, recorded(states)]).amendments[0].is_withdrawal


def test_an_entry_by_hand_marks_only_the_models_that_moved_and_takes_what_is_left():
    states = [snapshot(START), snapshot(START | {"birch": 70.0})]
    standing = history(states, [entry(models=["aster", "birch"])]).about("crisis")
    assert [bool(standing.corrected(model)) for model in START] == [False, True, False] and not standing.unexplained
    assert not history([snapshot(START)] * 2, [entry()]).about("crisis").corrected("aster")
    found = history([states[0], snapshot(START | {"birch": 80.0})], [recorded(states), entry()])
    assert steps(found) == [[("birch", 60.8, 70.0)], [("birch", 70.0, 80.0)]]
    assert [each.joint for each in history(states, [entry(), entry()]).amendments] == [True, True]


@pytest.mark.parametrize(
    ("now", "needed"),
    [(snapshot(START), []), (snapshot(START | {"birch": 60.9}), ["birch"]), (snapshot(START, se=2.1), list(START))],
)
def test_new_rules_need_no_correction_but_a_change_made_with_them_does(now, needed):
    found = history([snapshot(START, rules=1), now], [entry(models=["cedar"])] * (not needed))
    assert found.uncorrected.get("crisis", []) == needed and not found.about("crisis").corrected("cedar")


def test_a_retired_model_may_go_but_not_change():
    models = {"cedar": {"retired": "2026-03"}}
    assert not history([snapshot(START), snapshot({"aster": 90.0, "birch": 60.8})], models=models).uncorrected
    assert history([snapshot(START), snapshot(START | {"cedar": 55.0})], models=models).uncorrected


def test_a_correction_follows_a_model_that_is_renamed_afterwards():
    fix = recorded([snapshot(START), snapshot(START | {"cedar": 55.0})])
    now = snapshot({"aster": 90.0, "birch": 60.8, "cedar-2": 55.0})
    found = history([snapshot(START), now], [fix], {"cedar-2": {"aliases": ["cedar"]}})
    assert not found.uncorrected and found.about("crisis").corrected("cedar-2")[0].reason == fix.reason


@pytest.mark.parametrize(
    "before",
    [
        "",
        "# Ours\n",
        "# Ours\ncorrections: []\n",
        '{"corrections": [{"date": "2026-01-02", "release": "v1", "benchmark": "crisis", "reason": "Old."}]}',
        "corrections:\n- date: 2026-01-02  # Ours\n  release: v1\n  benchmark: crisis\n  reason: Old.",
        "\ufeffcorrections:\r\n    - {date: 2026-01-02, release: v1, benchmark: crisis, reason: Old.}  # Ours\r\n",
    ],
)
def test_an_entry_is_added_to_a_file_as_people_keep_it(tmp_path, before):
    (tmp_path / corrections.FILE).write_bytes(before.encode())
    odd = {'no: "a, b" #1': 1.0, "null": 2.0, "Ünï 🌲": 3.0}
    fix = recorded([snapshot(odd), snapshot(dict.fromkeys(odd, 9.0))]).model_copy(update={"reason": 'A: "b"\n\n- 🌲'})
    wanted = [*corrections.load(tmp_path), fix, fix]
    for _ in range(2):
        corrections.append(tmp_path, [fix])
    assert corrections.load(tmp_path) == wanted
    assert ("# Ours" in corrections.text(tmp_path)) == ("# Ours" in before)
    assert not history([snapshot(odd), snapshot(dict.fromkeys(odd, 9.0))], wanted[-1:]).uncorrected


def shown(**called):
    state = snapshot(dict.fromkeys(called, 50.0))
    return replace(state, boards={"crisis": state.boards["crisis"].model_copy(update={"models": called})})


@pytest.mark.parametrize(
    ("later", "models", "takers"),
    [
        ([shown(a="Aster", c="BIRCH")], {"b": {"retired": "2026-02-01"}}, 1),
        ([shown(a="Aster", b="Birch 1", c="Birch")], {}, 1),
        ([shown(a="Aster"), shown(a="Aster", c="Birch")], {}, 1),
        ([shown(a="Aster", b="Birch", c="Birch 2"), shown(a="Aster", c="Birch")], {}, 1),
        ([shown(a="Aster", c="Birch")], {"c": {"aliases": ["b"]}}, 0),
        ([shown(a="Birch", b="Aster")], {}, 0),
        # A release that was frozen so stays as it is.
        ([shown(a="Aster", c="Birch"), shown(a="Aster", c="Birch")], {}, 0),
    ],
)
def test_a_released_name_does_not_pass_to_another_model(later, models, takers):
    found = history([shown(a="Aster", b="Birch"), *later], models=models)
    assert len(list(reused_names.taken(found.releases, found.now, found.registry))) == takers
