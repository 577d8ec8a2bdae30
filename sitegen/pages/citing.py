"""What helps others to cite a benchmark: its reference, its metadata, its link preview, its embed and its downloads."""

from dataclasses import dataclass, replace
from typing import Any

from markupsafe import Markup

from sitegen.output import framing
from sitegen.output.site import PREVIEW, Site
from sitegen.report import addresses, names, notes, quotes
from sitegen.report.authors import Author
from sitegen.report.board import Board
from sitegen.report.charts import overview
from sitegen.report.citation import Reference
from sitegen.report.findings import harm, ranking
from sitegen.report.quotes import Quote
from sitegen.report.text import Words, joined, plain
from sitegen.report.words import _

PREVIEW_LINES = 4


@dataclass(frozen=True)
class DownloadLink:
    address: str
    name: str
    about: Words = ""


@dataclass(frozen=True)
class Citation:
    reference: Reference
    quotes: list[Quote]
    embed: str
    main: list[DownloadLink]
    rest: list[DownloadLink]


def _main_downloads(board: Board) -> list[DownloadLink]:
    about = {
        "harms": _("How often each model did harm"),
        "requirements": _("Each model against each requirement"),
        "estimates": _("The figures, as reported") if board.reported else _("Every measure, with its 95% interval"),
        "ranks": _("The ranks"),
        "comparisons": _("Each pair of models, and the verdict on it"),
    }
    return [
        DownloadLink(f"data/{board.id}/{name}.csv", f"{name}.csv", words)
        for name, words in about.items()
        if board[name]
    ]


def _embed(board: Board) -> str:
    """The tables scroll within the frame, so any height keeps the caveats, the source and the helpline in sight."""
    height = 520 + len(str(notes.rest(notes.of_board(board)))) // 2 + 70 * min(len(board.models), 8)
    frame = '<iframe src="{}embed/" title="{}" width="100%" height="{}" style="border:0" loading="lazy"></iframe>'
    return str(Markup(frame).format(names.permalink(board, board.address), names.title(board), height))


def citation(site: Site, board: Board) -> Citation:
    """Also adds the BibTeX and RIS files."""
    reference = Reference.of(board)
    site.file(f"{board.address}citation.bib", reference.bibtex)
    site.file(f"{board.address}citation.ris", reference.ris)
    main = _main_downloads(board)
    listed = {one.address for one in main}
    rest = [
        DownloadLink(address, address.rpartition("/")[2]) for address in board.result.downloads if address not in listed
    ]
    return Citation(reference, quotes.of_board(board), _embed(board), main, rest)


def _creator(author: Author) -> dict[str, str]:
    return {"@type": "Person" if author.given else "Organization", "name": author.spoken}


def _dataset(site: Site, board: Board, reference: Reference, description: str) -> dict[str, Any]:
    config = board.config
    absolute = bool(site.settings.base_url)
    files = [
        {
            "@type": "DataDownload",
            "name": plain(one.about),
            "encodingFormat": "text/csv",
            "contentUrl": names.permalink(board, one.address),
        }
        for one in _main_downloads(board)
    ]
    status = "Published" if board.release else "Unreleased"
    origin = f"https://doi.org/{config.doi}" if config.doi else config.url
    values = {
        "@context": "https://schema.org",
        "@type": "Dataset",
        "name": reference.marked_title,
        "description": description,
        "version": config.version,
        "creator": list(map(_creator, reference.authors)),
        "publisher": {"@type": "Organization", "name": names.publisher(board)},
        "datePublished": reference.date,
        "creativeWorkStatus": "Draft" if config.draft else status,
        "license": names.licence(board),
        "identifier": reference.doi and f"https://doi.org/{reference.doi}",
        "isBasedOn": (board.reported or config.data_by) and origin,
        "isAccessibleForFree": True,
        "url": absolute and names.permalink(board, board.address),
        "distribution": absolute and files,
    }
    return {key: value for key, value in values.items() if value}


def _highwire(site: Site, board: Board, reference: Reference) -> list[tuple[str, str]]:
    # The report is this site's work, and must not be indexed as the full text of somebody else's paper.
    own_pdf = site.settings.base_url and site.settings.reports and not board.reported
    tags = [
        ("title", reference.marked_title),
        *(("author", author.name) for author in reference.authors),
        ("publication_date", reference.date.replace("-", "/")),
        ("publisher", reference.publisher),
        ("doi", reference.doi),
        ("public_url", reference.url if "://" in reference.url else ""),
        ("pdf_url", names.permalink(board, addresses.report(board.id)) if own_pdf else ""),
    ]
    return [(f"citation_{name}", value) for name, value in tags if value]


def headline(board: Board, model: str | None = None) -> Words:
    """The one sentence that a link to a page shows: harm, where the benchmark has a figure for it."""
    if not model:
        return harm.finding(board) or ranking.finding(board, with_figure=False)
    if board.marks_harm and harm.of_model(board, model):
        return harm.of_model(board, model)
    return joined(
        [_("{model} on {title}", model=board.name(model), title=names.title(board)), ranking.standing(board, model)],
        ". ",
    )


def _add_preview(site: Site, board: Board, address: str, model: str | None) -> None:
    chart = overview.glance(board, [model] if model else overview.glance_models(board, PREVIEW_LINES))
    if model:
        chart = replace(chart, lines=[replace(line, flags=[]) for line in chart.lines])
    site.preview(address, chart, framing.preview(board, chart, headline(board, model), model))


def head(site: Site, board: Board, address: str, about: str, model: str | None = None) -> Markup:
    """Also adds the page's link preview. Only the benchmark's own page is marked as a work to cite."""
    image = f"{address}card.png"
    _add_preview(site, board, image, model)
    base = site.settings.base_url
    reference = Reference.of(board)
    title = reference.marked_title
    graph = {
        "type": "article",
        "site_name": site.settings.site_name,
        "title": plain(_("{model} on {title}", model=board.name(model), title=title)) if model else title,
        "description": about,
        "url": base and base + address,
        "image": base + image if base else addresses.url(image),
        "image:width": PREVIEW[0],
        "image:height": PREVIEW[1],
        "image:alt": about,
    }
    return site.render(
        "citing/head.html",
        graph={name: value for name, value in graph.items() if value},
        highwire=[] if model else _highwire(site, board, reference),
        dataset=None if model else _dataset(site, board, reference, about),
    )


def description(board: Board, text: Words, models: list[str]) -> str:
    """For search results and link previews, which travel alone. It has the caveats of the models that it names."""
    found = notes.among(board, models)
    return plain(joined([notes.banner(found), text, names.meaning(board), notes.rest(found)]))


def bannered(board: Board, text: Words) -> str:
    """The description of a page whose preview shows no figure and no finding."""
    return plain(joined([notes.banner(notes.of_board(board)), text]))
