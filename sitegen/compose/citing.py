"""What helps others to cite a benchmark: its reference, its metadata, its embed and its downloads."""

import re
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from sitegen.compose.site import Site
from sitegen.exhibits import cards
from sitegen.findings.board import Board
from sitegen.model import addresses
from sitegen.model.text import joined
from sitegen.render import card, names, notes, words
from sitegen.render.references import Reference
from sitegen.render.words import word
from sitegen.scoring.schema import SHAPES

BODY = re.compile(r"\b(Inc|Ltd|LLC|Group|Labs?|Institute|University|Foundation|Team|contributors|AI|Health|Care)\b")
MAIN = ("estimates.csv", "ranks.csv", "comparisons.csv")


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
        keys = [f"download.reported.{stem}"] * board.reported + [f"download.{stem.partition('-')[0]}"]
        about = next(
            map(word, filter(words.has, keys)), SHAPES[stem].about if stem in SHAPES else word("download.other")
        )
        found.append(Download(address, name, about))
    return found


def _embed(site: Site, board: Board) -> str:
    """The table scrolls within the frame, so any height keeps the caveats, the source and the helpline in sight."""
    height = 560 + len(str(notes.rest(notes.of_board(board)))) // 2 + 66 * min(len(board.models), 8)
    frame = '<iframe src="{}embed/" title="{}" width="100%" height="{}" style="border:0" loading="lazy"></iframe>'
    return str(Markup(frame).format(names.permalink(board, board.address), names.title(board), height))


def citation(site: Site, board: Board) -> Citation:
    """Also adds the BibTeX and RIS files."""
    reference, downloads = Reference.of(board), _downloads(board)
    site.file(f"{board.address}citation.bib", reference.bibtex)
    site.file(f"{board.address}citation.ris", reference.ris)
    main = [one for name in MAIN for one in downloads if one.name == name and len(board[name.removesuffix(".csv")])]
    return Citation(reference, _embed(site, board), main, [one for one in downloads if one not in main])


def _kind(board: Board, name: str) -> str:
    """schema.org wants one of two kinds. An author is a person, unless the site knows the name as an organisation's."""
    bodies = [names.publisher(board), *(board.disclosed.sponsors or ()), *map(board.developer, board.models)]
    return "Organization" if name in bodies or BODY.search(name) else "Person"


def _dataset(site: Site, board: Board, reference: Reference, description: str) -> dict[str, Any]:
    config, absolute = board.config, bool(site.settings.base_url)
    files = [
        {"@type": "DataDownload", "name": one.about, "encodingFormat": "text/csv"}
        | {"contentUrl": names.permalink(board, one.address)}
        for one in _downloads(board)
        if one.name in MAIN
    ]
    values = {
        "@context": "https://schema.org",
        "@type": "Dataset",
        "name": reference.marked_title,
        "description": description,
        "version": config.version,
        "creator": [{"@type": _kind(board, name), "name": name} for name in reference.authors],
        "publisher": {"@type": "Organization", "name": names.publisher(board)},
        "datePublished": reference.date,
        "creativeWorkStatus": "Draft" if config.draft else "Published" if board.release else "Unreleased",
        "license": names.licence(board),
        "identifier": reference.doi and f"https://doi.org/{reference.doi}",
        "isBasedOn": (board.reported or config.data_by)
        and (f"https://doi.org/{config.doi}" if config.doi else config.url),
        "isAccessibleForFree": True,
        "url": absolute and names.permalink(board, board.address),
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
        ("pdf_url", names.permalink(board, addresses.report(board.id)) if own_pdf else ""),
    ]
    return [(f"citation_{name}", value) for name, value in tags if value]


def head(site: Site, board: Board, address: str, about: str, model: str | None = None) -> Markup:
    """Also adds the page's card. Only the benchmark's own page is marked as a work to cite."""
    image, logo = f"{address}card.png", bool(site.brand.logo)
    drawn = cards.of_model(board, model, logo=logo) if model else cards.of_board(board, logo=logo)
    site.png(image, site.render("charts/card.svg", card=drawn))
    base, reference = site.settings.base_url, Reference.of(board)
    title = word("card.on", model=board.name(model), title=reference.marked_title) if model else reference.marked_title
    score = model and names.tell(board, "card.alt", model=board.name(model), score=words.stated(board.estimate(model)))
    graph = {
        "type": "article",
        "site_name": site.settings.site_name,
        "title": title,
        "description": about,
        "url": base and base + address,
        "image": base + image if base else addresses.url(image),
        "image:width": card.WIDTH,
        "image:height": card.HEIGHT,
        "image:alt": str(joined([about, score])),
    }
    return site.render(
        "citing/head.html",
        graph={name: value for name, value in graph.items() if value},
        highwire=[] if model else _highwire(site, board, reference),
        dataset=None if model else _dataset(site, board, reference, about),
    )


def description(board: Board, text: str, model: str | None = None) -> str:
    """For search results and link previews, which travel alone. It has the caveats of the model that it is about."""
    found = notes.of_model(board, model) if model else notes.among(board, board.ranked[:1])
    return words.plain(joined([notes.banner(found), text, names.explained(board), notes.rest(found)]))


def banner(board: Board, text: str) -> str:
    """The description of a page whose preview shows no figure and no finding."""
    return str(joined([notes.banner(notes.of_board(board)), text]))
