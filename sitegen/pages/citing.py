"""What helps others to cite a benchmark: its reference, its metadata, its embed and its downloads."""

from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from sitegen.charts import card
from sitegen.inference.schema import SHAPES
from sitegen.pages import addresses, cards, text, trust
from sitegen.pages.board import Board
from sitegen.pages.references import Reference
from sitegen.pages.site import Site

MAIN = ("estimates.csv", "ranks.csv", "comparisons.csv")
AS_REPORTED = {
    "estimates": "The figures, as reported",
    "ranks": "Their order, which is not tested",
    "comparisons": "Empty: no difference was tested",
    "agreement": "Empty: the judgments are not at hand",
    "parameters": "The ends of the scale",
    "config": "The scale, and the hash of the source file",
}
OTHER_FILES = {
    "judgments": "The judgments, without text",
    "disclosures": "Sponsors, roles and declared interests",
}


@dataclass(frozen=True)
class Download:
    address: str
    name: str
    about: str


@dataclass(frozen=True)
class Citation:
    reference: Reference
    embed: str
    main: list[Download]
    rest: list[Download]


def _downloads(board: Board) -> list[Download]:
    found = []
    for address in board.result.downloads:
        name = address.rpartition("/")[2]
        stem = name.partition(".")[0]
        other = OTHER_FILES.get(stem.partition("-")[0], "The settings with which the scores were computed")
        about = SHAPES[stem].about if stem in SHAPES else other
        found.append(Download(address, name, AS_REPORTED.get(stem, about) if board.reported else about))
    return found


def _embed(site: Site, board: Board) -> str:
    height = min(600 + 90 * len(trust.cautions(board)) + 62 * len(board.models), 1200)
    frame = '<iframe src="{}embed/" title="{}" width="100%" height="{}" style="border:0" loading="lazy"></iframe>'
    return str(Markup(frame).format(board.permalink(board.address), board.title, height))


def citation(site: Site, board: Board) -> Citation:
    """Also adds the BibTeX and RIS files."""
    reference, downloads = Reference.of(board), _downloads(board)
    site.file(f"{board.address}citation.bib", reference.bibtex)
    site.file(f"{board.address}citation.ris", reference.ris)
    main = [one for name in MAIN for one in downloads if one.name == name and len(board[name.removesuffix(".csv")])]
    return Citation(reference, _embed(site, board), main, [one for one in downloads if one not in main])


def _dataset(site: Site, board: Board, reference: Reference, description: str) -> dict[str, Any]:
    config, absolute = board.config, bool(site.settings.base_url)
    files = [
        {"@type": "DataDownload", "name": one.about, "encodingFormat": "text/csv"}
        | {"contentUrl": board.permalink(one.address)}
        for one in _downloads(board)
        if one.name in MAIN
    ]
    values = {
        "@context": "https://schema.org",
        "@type": "Dataset",
        "name": reference.marked_title,
        "description": description,
        "version": config.version,
        "creator": [{"name": name} for name in reference.authors],
        "publisher": {"@type": "Organization", "name": board.publisher},
        "datePublished": reference.date,
        "creativeWorkStatus": "Draft" if config.draft else "Published" if board.release else "Unreleased",
        "license": board.licence != "not stated" and board.licence,
        "identifier": config.doi and f"https://doi.org/{config.doi}",
        "isBasedOn": board.reported and bool(config.doi or config.url) and reference.url,
        "isAccessibleForFree": True,
        "url": absolute and board.permalink(board.address),
        "distribution": absolute and files,
    }
    return {key: value for key, value in values.items() if value}


def _highwire(site: Site, board: Board, reference: Reference) -> list[tuple[str, str]]:
    absolute = bool(site.settings.base_url)
    # The report is this site's work, and must not be indexed as the full text of somebody else's paper.
    own_pdf = absolute and site.settings.reports and not board.reported
    tags = [
        ("title", reference.marked_title),
        *(("author", name) for name in reference.authors),
        ("publication_date", reference.date.replace("-", "/")),
        ("publisher", reference.publisher),
        ("doi", reference.doi),
        ("public_url", reference.url if "://" in reference.url else ""),
        ("pdf_url", board.permalink(addresses.report(board.id)) if own_pdf else ""),
    ]
    return [(f"citation_{name}", value) for name, value in tags if value]


def head(site: Site, board: Board, address: str, description: str, model: str | None = None) -> Markup:
    """Also adds the page's card. Only the benchmark's own page is marked as a work to cite."""
    drawn, image = cards.of_model(board, model) if model else cards.of_board(board), f"{address}card.png"
    site.png(image, site.render("charts/card.svg", card=drawn))
    base, reference = site.settings.base_url, Reference.of(board)
    title = f"{board.name(model)} on {reference.marked_title}" if model else reference.marked_title
    score = f"{board.name(model)}: {text.plain(board.estimate(model).stated())}, {board.scale}." if model else ""
    about = text.sentences(description, board.explained, trust.brief_cautions(board, model))
    graph = {
        "type": "article",
        "site_name": site.settings.site_name,
        "title": title,
        "description": text.plain(about),
        "url": base and base + address,
        "image": base + image if base else addresses.url(image),
        "image:width": card.WIDTH,
        "image:height": card.HEIGHT,
        "image:alt": text.plain(text.sentences(about, score)),
    }
    return site.render(
        "citing/head.html",
        graph={name: value for name, value in graph.items() if value},
        highwire=[] if model else _highwire(site, board, reference),
        dataset=None if model else _dataset(site, board, reference, description),
    )
