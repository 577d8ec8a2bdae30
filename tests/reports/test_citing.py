import json
from dataclasses import replace

import bibtexparser
import pytest
from bs4 import BeautifulSoup

from sitegen.output.site import Site
from sitegen.pages import citing
from sitegen.report.authors import Author
from sitegen.report.citation import Reference
from sitegen.report.edition import Stamp
from tests.reports import boards
from tests.reports.boards import URL, publish

NO_AUTHORS = "Results only; the benchmark’s authors are not stated."


def reference(site):
    return Reference.of(site.boards["demo"])


def released(site):
    return Site(replace(site.edition, frozen=Stamp("v1.1", "2027-01-05")))


def entry(site):
    library = bibtexparser.parse_string(reference(site).bibtex)
    assert (len(library.blocks), library.failed_blocks) == (1, [])
    return library.entries[0]


def head(site, model=None):
    board = site.boards["demo"]
    html = citing.head(site, board, board.address, board.config.summary or "About", model)
    page = BeautifulSoup(html, "html.parser")
    return page, {tag.get("name") or tag["property"]: tag["content"] for tag in page("meta")}


def section(site):
    board = site.boards["demo"]
    return BeautifulSoup(
        site.render("citation.html", board=board, citation=citing.citation(site, board)), "html.parser"
    )


def test_an_unreleased_board_says_so_in_each_format(site):
    assert reference(site).apa == (
        "Wren Institute. (2026). Replies (Version 2) [Synthetic data set]. "
        f"Unreleased: the figures may change. {NO_AUTHORS} {URL}benchmarks/demo/"
    )
    assert entry(site)["note"].startswith("Unreleased")
    assert "N1  - Unreleased" in reference(site).ris
    assert "no permanent link" in section(site).text


def test_a_released_board_is_cited_in_its_release(site):
    frozen, link = released(site), f"{URL}releases/v1.1/benchmarks/demo/"
    assert (
        reference(frozen).apa
        == f"Wren Institute. (2027). Replies (Version 2) [Synthetic data set]. Release v1.1. {NO_AUTHORS} {link}"
    )
    assert (entry(frozen).key, entry(frozen)["url"], entry(frozen)["year"]) == ("demo-v1.1", link, "2027")
    assert reference(frozen).ris.split("\r\n") == [
        *("TY  - DATA", "AU  - Wren Institute,", "TI  - Replies (synthetic data)", "PY  - 2027", "DA  - 2027/01/05"),
        *("ET  - 2", "PB  - Wren Institute", f"UR  - {link}", f"N1  - Release v1.1. {NO_AUTHORS}", "ER  - ", ""),
    ]
    assert head(frozen)[1]["citation_pdf_url"] == f"{URL}releases/v1.1/reports/demo/report.pdf"
    assert f'src="{link}embed/"' in section(frozen).select_one("#embed pre").text


def test_a_draft_is_never_cited_as_released(tmp_path):
    assert "Draft: not for publication. Unreleased" in reference(released(publish(tmp_path, draft=True))).apa


def test_a_reported_board_is_cited_as_its_authors_work(tmp_path):
    config = boards.reported(authors=["Ash, A.", "Oak, B."], published="2025-06", doi="10.1234/abcd")
    site = released(publish(tmp_path, boards.figures(), **config))
    assert reference(site).apa == (
        "Ash, A., & Oak, B. (2025). Replies (Version 2) [Synthetic data set]. https://doi.org/10.1234/abcd (Figures "
        f"as reproduced, and not recomputed, by Wren Institute. Release v1.1. {URL}releases/v1.1/benchmarks/demo/)"
    )
    assert entry(site)["author"] == "Ash, A. and Oak, B."
    assert "citation_pdf_url" not in head(site)[1]


def test_a_reported_board_without_authors_is_not_credited_to_the_publisher(tmp_path):
    site = publish(tmp_path, boards.figures(), **boards.reported(authors=[], date=None))
    assert reference(site).apa.startswith("Replies (Version 2) [Synthetic data set]. (n.d.).")
    assert "author" not in entry(site)


@pytest.mark.parametrize(("count", "ending"), [(20, "A19, & A20. (2026)"), (21, "A19, . . . A21. (2026)")])
def test_apa_lists_up_to_twenty_authors(site, count, ending):
    assert ending in replace(reference(site), authors=[Author(f"A{at + 1}") for at in range(count)]).apa


@pytest.mark.parametrize(
    ("name", "apa", "bibtex"),
    [
        ("Quill, Ada Mary", "Quill, A. M.", "Quill, Ada Mary"),
        ("van der Ash, Jean-Luc", "van der Ash, J.-L.", "van der Ash, Jean-Luc"),
        ("Wren Institute", "Wren Institute", "{Wren Institute}"),
        ("Fernhill, Inc.", "Fernhill, Inc.", "{Fernhill, Inc.}"),
        ("Ministry of Health, Care and Sport",) * 2 + ("{Ministry of Health, Care and Sport}",),
    ],
)
def test_people_and_organisations_take_their_own_name_forms(name, apa, bibtex):
    """APA 7, sections 9.8 and 9.11. BibTeX takes a name apart unless it is in braces."""
    assert (Author(name).apa, Author(name).bibtex) == (apa, bibtex)


def test_text_stays_text_in_bibtex_and_ris(hostile):
    found = entry(hostile)
    assert list(found.fields_dict) == ["author", "title", "year", "version", "publisher", "url", "note"]
    assert found["version"] == (
        r"\textbraceright{}\textbraceleft{} 100\% \textbackslash{}input\textbraceleft{}x\textbraceright{} \& co\_"
    )
    assert found["author"].endswith(" and {Oak and Ash ER -}")
    tags = [line[:2] for line in reference(hostile).ris.splitlines()]
    assert (tags.count("AU"), tags.count("ER")) == (5, 1)


def test_text_stays_text_in_the_page(hostile):
    (page, tags), title = head(hostile), " ".join(boards.HOSTILE)
    [script] = page("script")
    assert "<" not in script.string
    assert json.loads(script.string)["name"] == tags["citation_title"] == f"{title} (synthetic data)"
    shown = section(hostile)
    assert not shown(["script", "iframe"])
    [frame] = BeautifulSoup(shown.select_one("#embed pre").text, "html.parser")()
    assert frame["title"] == title


def test_the_dataset_names_its_licence_and_files(site):
    dataset = json.loads(head(site)[0].script.string)
    assert (dataset["@type"], dataset["license"], dataset["version"]) == ("Dataset", "CC BY 4.0", "2")
    assert f"{URL}data/demo/estimates.csv" in [file["contentUrl"] for file in dataset["distribution"]]


def test_a_models_page_has_a_card_but_is_no_separate_work(site):
    page, tags = head(site, "aster")
    assert tags["og:title"] == "Aster on Replies (synthetic data)"
    assert tags["og:image"] == f"{URL}benchmarks/demo/card.png"
    assert tags["og:image:alt"] == tags["og:description"]
    assert not page.script
    assert not [name for name in tags if name.startswith("citation_")]


def test_a_site_without_an_address_invents_none(tmp_path):
    site = publish(tmp_path, url=None, options={"reports": False})
    page, tags = head(site)
    assert not {"og:url", "citation_pdf_url", "citation_public_url"} & set(tags)
    assert not {"url", "distribution"} & set(json.loads(page.script.string))
    assert "Put this site’s address" in section(site).text
    assert "PDF" not in section(site).text


def test_every_download_is_listed_once_with_the_main_tables_first(site):
    links = [link["href"].lstrip("\x00") for link in section(site).select("ul.links a")]
    assert links[:3] == [f"data/demo/{name}.csv" for name in ("estimates", "ranks", "comparisons")]
    assert sorted(links) == sorted(site.boards["demo"].result.downloads)
    assert site.output.files["benchmarks/demo/citation.bib"].startswith(b"@misc{demo-unreleased,")
    assert site.output.files["benchmarks/demo/citation.ris"].startswith(b"TY  - DATA\r\n")
