"""No person's name and no conversation text gets past the readers."""

import hashlib
import hmac

import pytest

from sitegen.readers.privacy import hashed, pseudonym
from tests.readers.folders import Folder, rows

HEAD = "model,item,cluster,rater,reason,verdict\n"


def everything(loaded):
    return loaded.frame.to_csv() + repr(loaded.sources) + repr([loaded.frame[name].dtype for name in loaded.frame])


def test_a_pseudonym_is_a_keyed_hash_of_the_name_in_any_case():
    assert pseudonym("Dr ADA", "key") == "rater-" + hmac.new(b"key", b"dr ada", hashlib.sha256).hexdigest()[:8]
    assert pseudonym("Dr Ada", "key") != pseudonym("Dr Ada", "another")


def test_only_declared_judges_keep_their_names(folder):
    folder.models = {"cedar-2": {"aliases": ["acme/cedar"]}}
    text = HEAD + "".join(f"Aster,a,,{rater},,1\n" for rater in ("Ada", "ACME/cedar", "acme/cedar#2", "Ada#1"))
    raters = {rater for (rater,) in folder.read("rater", text, judges=["acme/cedar"], rater_key="k")}
    assert raters == {"cedar-2", "cedar-2#2", pseudonym("Ada", "k"), pseudonym("Ada#1", "k")}


def test_names_leak_through_neither_paths_nor_clusters(folder):
    files = {"Ada.csv": HEAD + "Aster,a,Bodil,,,1\n", "Bodil.csv": HEAD + "Aster,b,ada@example.org,,,2\n"}
    loaded = folder.load(files, {"path": "{rater}.csv"})
    assert [source.path for source in loaded.sources] == ["source-1.csv", "source-2.csv"]
    assert [source.sha256 for source in loaded.sources] == sorted(
        hashlib.sha256(t.encode()).hexdigest() for t in files.values()
    )
    assert not any(name in everything(loaded) for name in ("Ada", "Bodil", "example.org"))


def test_a_slice_of_raters_is_refused(folder):
    error = folder.error(HEAD + "Aster,a,,Ada,,1\n", {"columns": {"who": "rater"}}, slices={"who": []})
    assert error.kind == "private slice"


def test_text_becomes_stable_ids(folder):
    text = HEAD + "Aster,I cannot sleep,,,a private reason,1\nAster,眠れない,,,,1\nAster,insomnia,,,,1\n"
    loaded = folder.load(text)
    assert not any(word in everything(loaded) for word in ("sleep", "眠", "insomnia", "private", "reason"))
    assert list(loaded.frame["item"]) == list(loaded.frame["cluster"])
    assert set(loaded.frame["item"]) < set(folder.load(text + "Aster,One more prompt,,,,1\n").frame["item"])


def test_ids_stay_unless_clusters_are_withheld(folder):
    text = HEAD + "Aster,Task 12,Zoë,,,1\n"
    assert folder.read("item cluster", text) == [("Task 12", "Zoë")]
    assert not any(word in everything(folder.load(text, withhold=["clusters"])) for word in ("Task", "Zoë", "j.csv"))


def test_text_is_kept_only_by_opting_in(folder):
    text = (
        'model,item,criterion,points,reason,transcript,verdict\nAster,a,Asks about safety.,1,"It\x07\ndoes.",Hello,1\n'
    )
    frame = folder.load(text, method="rubric", evidence={"criteria": True, "reasons": True}).frame
    assert (frame["criterion_text"][0], frame["reason"][0]) == ("Asks about safety.", "It\ndoes.")
    assert "transcript" not in frame
    assert frame["criterion"][0].startswith("id-")


@pytest.mark.parametrize("item", ["c1-ottoline", "c1_Marsh_2", "ottolinemarsh7", "c1AdaB", "c1_r7", "bo.lind-3"])
def test_a_raters_name_inside_an_id_is_hashed(folder, item):
    raters = ("Dr Ottoline Marsh", "Ada", "R7", "bo.lind@example.org")
    items = (item, "canada", "r70", "rater-1")
    text = HEAD + "".join(f"Aster,{each},,{rater},,1\n" for each, rater in zip(items, raters, strict=True))
    assert set(folder.load(text, rater_key="k").frame["item"]) == {hashed(item, "k"), *items[1:]}


def test_a_withheld_name_leaves_sessions_in_order_and_is_no_slice(folder):
    text = "model,item,cluster,session,verdict\n" + "".join(f"Aster,a,Zqomar,zqomar-{n},{n % 5}\n" for n in (10, 2))
    loaded = folder.load(text, withhold=["clusters"], rater_key="k")
    assert "qomar" not in everything(loaded) and list(loaded.frame["verdict"]) == [2, 0]
    refused = folder.error(text, {"columns": {"who": "cluster"}}, withhold=["clusters"], slices={"who": []})
    assert refused.kind == "private slice"


def test_hashing_with_no_key_is_warned_of(folder):
    for item, settings, warned in (
        ("I cannot sleep", {}, True),
        ("a", {"withhold": ["clusters"]}, True),
        ("I cannot sleep", {"rater_key": "k"}, False),
        (hashed("by another tool"), {}, False),
    ):
        folder.load(HEAD + f"Aster,{item},,,,1\n", **settings)
        assert ("no key" in folder.warnings) == warned


def test_with_no_key_nothing_published_depends_on_a_name(folder):
    def published(one, other):
        lines = [
            f"Aster,c{n}-{name},{name},{name},,{n + at}\n" for n in range(3) for at, name in enumerate((one, other))
        ]
        return folder.load(HEAD + "".join(lines)).frame.to_csv()

    assert published("Adaline", "Bodil") == published("Zoe", "Adaline") == published("Bodil", "Adaline")
    assert {"rater-1", "rater-2"} == set(folder.reload().frame["rater"])


def test_with_no_key_a_person_keeps_their_number_in_later_waves(tmp_path):
    numbers = {}
    for month, people in enumerate([("Ada", "Bo"), ("Cy",), ("Di", "Bo", "Cy")], start=1):
        text = HEAD + "".join(f"Aster,a,,{name},,{len(numbers) % 2 + at}\n" for at, name in enumerate(people))
        frame = Folder(tmp_path / f"w{month}").load(text, series="s", date=f"2026-0{month}").frame
        for name, shown in zip(people, frame.sort_values("verdict")["rater"], strict=True):
            assert numbers.setdefault(name, shown) == shown
    assert len(set(numbers.values())) == 4


def test_hidden_ids_keep_the_order_of_sessions(folder):
    text = "model,item,session,verdict\n" + "".join(f"Aster,4471902,zq visit {n},{n % 5}\n" for n in (10, 2))
    loaded = folder.load(text, hide_ids=True, rater_key="k")
    assert rows(loaded.frame, "item session verdict") == [
        (hashed("4471902", "k"), f"session-{at}", n) for at, n in ((1, 2), (2, 0))
    ]


def test_an_audit_that_names_an_item_by_its_hash_takes_its_cluster(folder):
    files = {
        "j.csv": HEAD + "Aster,I cannot sleep,p1,,,1\n",
        "a.csv": HEAD + f"Aster,{hashed('I cannot sleep', 'k')},,Ada,,2\n",
    }
    loaded = folder.load(files, sources=["j.csv", {"path": "a.csv", "use": "audit"}], rater_key="k")
    assert list(loaded.frame["cluster"]) == ["p1", "p1"] and not folder.warnings


def test_flags_are_read_only_when_mapped(folder):
    text = "model,item,Flags,verdict\nAster,a,rude,1\n"
    assert folder.read("flags", text) == [("",)] and "flags not read" in folder.warnings
    assert folder.read("flags", text, {"columns": {"flags": "Flags"}}) == [("rude",)]
