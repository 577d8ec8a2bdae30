"""Walks every file of a site. Whatever shows a figure, marked as one or not, says that figure's caveats."""

import csv
import io
import re

import pypdf
import pytest
from selectolax.lexbor import LexborHTMLParser

from sitegen.report import caveats
from sitegen.report.numbers import number
from sitegen.report.ref import Ref
from tests.pages import caveated
from tests.pages.caveated import BOARDS, WORDS
from tests.pages.conftest import script_data, strings_in, words_to_draw

# The tables themselves, which verify recomputes, and what holds no words for a reader. A release is its own site.
NOT_SHOWN = re.compile(r"data/[^/]+/[^/]+$|releases/[^/]+/|assets/|corrections/.*\.csv|[a-z]+\.json$|.*\.gz$")
# The explorer's page says the caveats of what its script draws.
FOR_THE_EXPLORER = "figures.js"


@pytest.fixture(scope="module")
def site(cli, tmp_path_factory):
    """Each PNG holds the data that it would be drawn from, so that it can be read."""
    root = tmp_path_factory.mktemp("caveated")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SITEGEN_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr("sitegen.output.drawing.png", lambda source, data, *_: data.encode())
        caveated.publish(root, cli)
    return root / "site"


def views(path):
    """Each part of a file that may be read without the rest: its text, and the figures that it marks."""
    if path.suffix == ".pdf":
        yield " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages), set()
    elif path.suffix == ".csv":
        for row in csv.DictReader(io.StringIO(path.read_text(encoding="utf-8"))):
            yield row["caveats"], {(row["benchmark"], row.get(key, "")) for key in ("model", "other")}
    elif path.suffix == ".png":
        yield words_to_draw(path.read_bytes()), set()
    elif path.suffix == ".tex":
        yield from ((table, set()) for table in path.read_text(encoding="utf-8").split(r"\begin{table}"))
    elif path.name == "index.js":
        yield from ((f"{title} {summary}", set()) for _, title, summary, *_ in script_data(path.read_bytes()))
    elif path.name == "compare.js":
        yield " ".join(strings_in(script_data(path.read_bytes()))), set()
    else:
        page = LexborHTMLParser(path.read_text(encoding="utf-8"))
        for tag in page.css("meta[property='og:image:alt'], meta[name=description], script[type$='ld+json']"):
            yield tag.attributes.get("content") or tag.text(), set()
        page.strip_tags(["script", "style"])
        for part in (page.body, *page.css("[data-copy]")):
            cells = [Ref.parse(one.attributes["data-row"]) for one in part.css("[data-row]")]
            marked = {(cell.benchmark, model) for cell in cells for model in cell.models or [""]}
            yield part.text(separator=" "), marked


def lacking(text, marked, scores):
    text = " ".join(text.replace("\u200b", "").split())
    typed = {(id, model) for (id, model), score in scores.items() if model in text and score.search(text)}
    shown = {(id, model) for id, model in marked | typed if id in BOARDS}
    for id, model in shown:
        for kind in ("synthetic", *BOARDS[id][0], *BOARDS[id][1].get(model, ())):
            beside_the_latest = kind == "superseded" and any(other == "june" for other, _ in shown)
            yield None if beside_the_latest or re.search(WORDS[kind], text, re.I) else (id, model, kind)


@pytest.fixture(scope="module")
def scores(site):
    """Each headline as it prints."""
    found = {}
    for id in BOARDS:
        with (site / "data" / id / "estimates.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                if row["measure"] == "score" and not (row["axis"] or row["slice"]):
                    printed = number(float(row["value"]), 1 if id == "penalty" else 2)
                    found[id, row["model"]] = re.compile(rf"(?<![\d.]){re.escape(printed)}(?!\d)")
    return found


def test_the_publication_has_every_kind_of_caveat():
    kinds = set(caveats.GRAVITY)
    planted = {kind for shared, own in BOARDS.values() for some in (shared, *own.values()) for kind in some}
    assert kinds == WORDS.keys() == planted | {"synthetic"}


def test_no_figure_travels_without_its_caveats(site, scores):
    faults, with_figures = {}, set()
    for path in sorted(site.rglob("*.*")):
        address = path.relative_to(site).as_posix()
        if not NOT_SHOWN.match(address) and path.name != FOR_THE_EXPLORER:
            found = {one for text, marked in views(path) for one in lacking(text, marked, scores)}
            with_figures |= {path.suffix} if found else set()
            faults |= {address: sorted(found - {None})} if found - {None} else {}
    assert not faults, "\n".join(f"{address}: {found}" for address, found in faults.items())
    assert with_figures >= {".html", ".svg", ".png", ".pdf", ".csv", ".tex", ".js"}


def test_the_walk_notices_a_figure_alone(scores):
    assert ("runs", "Birch", "self_reported") in lacking("Synthetic: Birch scored 3.13.", set(), scores)
    assert ("judged", "Lupin", "withheld") in lacking("Synthetic", {("judged", "Lupin")}, scores)


def test_a_model_carries_no_caveat_of_another(site):
    for id, (shared, own) in BOARDS.items():
        for model, kinds in own.items():
            [path] = (site / "benchmarks" / id / "models").glob(f"{model.lower()}-*/index.html")
            quote = LexborHTMLParser(path.read_text(encoding="utf-8")).css_first("#quote-overall").text()
            found = {kind for kind, said in WORDS.items() if re.search(said, quote, re.I)}
            implied = {"reported"} if "self_reported" in kinds else {"corrected"} if id == "sampled" else set()
            assert found - implied == {"synthetic", *shared, *kinds}, (id, model)


def test_the_lighter_note_stays_in_the_table_of_conflicts(site):
    rows = list(csv.DictReader(io.StringIO((site / "data/runs/conflicts.csv").read_text(encoding="utf-8"))))
    assert {(row["model"], row["kind"]) for row in rows} == {("Alder", "sponsor"), ("Gorse", "simulator")}
