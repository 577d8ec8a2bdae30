"""The PDF brief about one model: its harm, the standard and its score, and no more than those need."""

from sitegen.output import document
from sitegen.output.document import Part
from sitegen.output.site import Site
from sitegen.pages import reports
from sitegen.report import addresses, names, notes, quotes
from sitegen.report.board import Board
from sitegen.report.charts import harm as harm_charts
from sitegen.report.charts import model as charts
from sitegen.report.citation import Reference
from sitegen.report.figures import figure, interval
from sitegen.report.findings import harm, limits, waves
from sitegen.report.text import joined, plain
from sitegen.report.words import _

# How many rivals the summary names.
MOST_NAMED = 4


def score(board: Board, model: str) -> Part:
    row = board.estimate(model)
    ends = [plain(_("95% interval: {ends}", ends=interval(row)))] if interval(row) else []
    return {"kind": "score", "figure": plain(figure(row)), "about": [*ends, names.caption(board)]}


def _parts(site: Site, board: Board, model: str, reference: Reference) -> list[Part]:
    maker = _("A model by {maker}.", maker=board.developer(model)) if board.developer(model) else ""
    kicker = _("Model brief · {title}", title=names.title(board))
    summary = [quotes.summary(board, model, MOST_NAMED), waves.change(board, model), harm.not_marked(board)]
    quoted = [document.paragraph(quote.sentence, "quote") for quote in quotes.of_model(board, model)[:1]]
    return [
        document.title(board, kicker, board.name(model), joined([maker, limits.tested(board)]), model),
        *document.caveats(notes.of_model(board, model, full=True)),
        *site.pdf_chart(harm_charts.of_model(board, model)),
        *site.pdf_chart(harm_charts.requirements(board, model)),
        score(board, model),
        document.paragraph(joined(summary)),
        *site.pdf_chart(charts.slices(board, model, "risk")),
        *site.pdf_chart(charts.axes(board, model)),
        *document.replies(board, [model]),
        document.heading(_("You cannot say")),
        document.bullets(limits.cannot_say(board)),
        document.heading(_("Quote and cite")),
        *quoted,
        document.paragraph(reference.apa),
        document.link(_("This result:"), names.permalink(board, addresses.result(board.id, model))),
    ]


def write(site: Site, board: Board) -> None:
    board = board.as_first_released
    reference = Reference.of(board)
    for model in board.models:
        address = addresses.brief(board.id, model)
        title = _("{model} on {title}: brief", model=board.name(model), title=reference.marked_title)
        frame = reports.board_frame(site, board, title)
        site.pdf(address, "brief", frame | {"parts": _parts(site, board, model, reference)})
        # A static host cannot redirect a PDF, so the address under a former id holds one that points the way.
        moved = document.link(_("This model has a new id. Its brief is now at:"), names.permalink(board, address))
        aliases = board.edition.publication.models.get(model).aliases
        for former in sorted({addresses.brief(board.id, alias) for alias in aliases} - {address}):
            site.pdf(former, "report", frame | {"parts": [document.heading(board.name(model), 1), moved]})


def add(site: Site, board: Board) -> None:
    if site.settings.reports:
        write(site, board)
