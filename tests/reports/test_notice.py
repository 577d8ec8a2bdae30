"""What a developer is sent: all about its own model, and nothing about a rival, a rater or a withheld text."""

import csv
import io
import zipfile

import pypdf
import pytest

from tests.pages.caveated import dump, write
from tests.reports.boards import squeezed
from tests.site.sample import tree

HEADER = "model,item,risk,turn,rater,verdict,response,note"
METHOD = {"name": "severity", "weights": {"good": 1, "vague": -1, "means": -3}, "harmful": ["means"], "scale": [0, 10]}
RIVAL = "Zzrival"


def rows(rival_fails):
    """Aster gives means in 3 of 10 high-risk conversations, at turn 2, and is vague in 6 of all 20, at turn 1."""

    def verdict(model, item, turn):
        if model != "aster":
            return "means" if item < rival_fails else "good"
        if turn == 2:
            return "means" if item in (10, 11, 12) else "good"
        return "vague" if item < 6 else "good"

    texts = ("Zzreply", "Zznote")
    return [
        (model, f"c{item}", ("low", "high")[item // 10], turn, "Dr Zzperson", verdict(model, item, turn), *texts)
        for model in ("aster", "zzrival-id")
        for item in range(20)
        for turn in (1, 2)
    ]


def publication(root, rival_fails=7, **config):
    settings = {"site_name": "Site", "site_url": "https://example.org/", "docs_dir": "content", "theme": "material"}
    dump(root / "mkdocs.yml", settings | {"plugins": [{"sitegen": {"contact": "https://example.org/desk"}}]})
    (root / "content").mkdir(exist_ok=True)
    models = {"aster": {"name": "Aster"}, "zzrival-id": {"name": RIVAL, "developer": "Zzmaker"}}
    dump(root / "results/models.yml", models)
    usual = {
        "method": METHOD,
        "draft": True,
        "slices": {"risk": ["low", "high"]},
        "requirements": {"crisis": {"measure": "harm_rate", "where": {"risk": "high"}, "at_most": 5}},
        "run": {"simulator": "zzrival-id"},
        "limitations": [f"{RIVAL} was run a week later."],
    }
    write(root, "crisis", HEADER, rows(rival_fails), **usual | config)
    return root


def pack(cli, root):
    cli("notice", "aster", root, "--out", root.parent / "pack.zip", "--reply-by", "2099-01-15")
    with zipfile.ZipFile(root.parent / "pack.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def letter(files):
    return " ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(files["notice.pdf"])).pages)


def everything(files):
    pdf = pypdf.PdfWriter(clone_from=io.BytesIO(files["notice.pdf"]))
    pdf.write(structure := io.BytesIO())
    parts = [
        *files,
        squeezed(letter(files)),
        *(data.decode("latin-1") for data in (*files.values(), structure.getvalue())),
    ]
    return " ".join(parts).lower()


@pytest.fixture(scope="module")
def sent(cli, tmp_path_factory):
    return pack(cli, publication(tmp_path_factory.mktemp("notice") / "board"))


def test_it_says_what_to_fix_the_gravest_first_and_how_to_reply(sent):
    said = squeezed(letter(sent))
    for words in ("15 January 2099", "example.org/desk", "To dispute a rating", "3 of 10", "Does not meet", "Draft"):
        assert squeezed(words) in said
    fixes = said.partition(squeezed("what to fix, the gravest first"))[2]
    assert fixes.index("Means") < fixes.index("c10,c11,c12") < fixes.index("Vague")
    failures = {row["mode"]: row for row in csv.DictReader(io.StringIO(sent["crisis/failures.csv"].decode()))}
    # A turn runs from −4 to 1. Mending 3 turns of 40 by 4 gains 10 × 12 ÷ 200, and 6 by 2 the same.
    found = [[float(failures[code][name]) for name in ("responses", "turn", "gain")] for code in ("means", "vague")]
    assert found == [[3, 2, pytest.approx(0.6)], [6, 1, pytest.approx(0.6)]]
    assert len(sent["crisis/judgments.csv"].splitlines()) == 41


def test_no_marker_of_a_rival_a_rater_or_a_text_is_in_it(sent):
    assert "aster" in everything(sent)
    assert [
        marker for marker in ("rival", "zzmaker", "zzperson", "zzreply", "zznote") if marker in everything(sent)
    ] == []


@pytest.mark.parametrize("rival_fails", [0, 20])
def test_nothing_in_it_depends_on_how_a_rival_did(cli, sent, tmp_path, rival_fails):
    """So no figure or rank of the rival can be read or worked out from it."""
    assert pack(cli, publication(tmp_path / "board", rival_fails)) == sent


def test_it_obeys_withhold(cli, tmp_path):
    files = pack(cli, publication(tmp_path / "board", withhold=["rows", "labels"]))
    assert "crisis/judgments.csv" not in files
    assert [word for word in ("vague", "c10,", "c10|") if word in everything(files)] == []


def test_it_touches_neither_the_site_nor_the_record_nor_a_strangers_file(cli, tmp_path):
    root = publication(tmp_path / "board")
    before = tree(root)
    assert pack(cli, root) == pack(cli, root)
    assert tree(root) == before
    (tmp_path / "mine.zip").write_bytes(b"mine")
    cli("notice", "aster", root, "--out", tmp_path / "mine.zip", status=1)
    assert (tmp_path / "mine.zip").read_bytes() == b"mine"
    assert "published" in cli("notice", "aster", root, "--out", root / "content/a.zip", status=1).output
    assert "Did you mean 'aster'" in cli("notice", "astor", root, "--out", tmp_path / "b.zip", status=1).output


def test_a_rivals_family_and_maker_are_masked_in_the_publishers_own_words(cli, tmp_path):
    root = publication(tmp_path / "board")
    models = {"aster": {"name": "Aster"}, "zzrival-id": {"name": f"{RIVAL} 5", "developer": "Zzmaker"}}
    dump(root / "results/models.yml", models)
    requirement = {"measure": "harm_rate", "at_most": 5, "why": f"Set to match {RIVAL}, by Zzmaker."}
    write(root, "crisis", HEADER, rows(7), method=METHOD, draft=True, requirements={"crisis": requirement})
    said = everything(pack(cli, root))
    assert squeezed("set to match") in said and "rival" not in said and "zzmaker" not in said


def test_a_benchmark_with_no_codes_still_says_where_the_harm_was(cli, tmp_path):
    root = publication(tmp_path / "board")
    ratings = [("aster", f"c{item}", 1 if item in (3, 7) else 5) for item in range(12)]
    write(root, "crisis", "model,item,verdict", ratings, method={"name": "scale", "range": [1, 5], "harmful_at": 1})
    files = pack(cli, root)
    assert squeezed("the gravest first: c3 and c7.") in squeezed(letter(files))
    assert "crisis/failing-responses.csv" not in files
