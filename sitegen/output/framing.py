"""What a picture says around its chart, so that it can leave its page: what was tested, the caveats, the address."""

import re

from sitegen.output.picture import Frame
from sitegen.report import addresses, names, notes
from sitegen.report.board import Board
from sitegen.report.charts.chart import Chart
from sitegen.report.findings import limits
from sitegen.report.notes import Note
from sitegen.report.text import Words, joined, plain
from sitegen.report.words import _

FONT_FAMILY = re.compile(rb"""font-family\s*(=\s*("[^"]*"|'[^']*')|:[^;}<]*?(?=[;}]|"\s*/?>|"\s+[\w:-]+=))""")


def models_shown(board: Board, chart: Chart) -> list[str]:
    in_lines = (line.model for line in chart.lines if line.model)
    return list(dict.fromkeys([*chart.scope().get(board.id, ()), *in_lines]))


def caveats_of(board: Board, chart: Chart) -> list[Note]:
    """A picture has no pages for its flags to link to, so it says what they mean."""
    scope = chart.scope()
    models = models_shown(board, chart)
    if len(models) == 1 and len(scope) <= 1:
        return notes.of_model(board, models[0])
    return [*notes.among(board, models, beside=scope), *notes.elsewhere(board, scope)]


def source(board: Board, model: str | None = None) -> str:
    board = board.as_first_released
    address = addresses.result(board.id, model) if model else board.address
    return f"{names.source(board, model)} {names.permalink(board, address)}"


def travelling(board: Board, chart: Chart) -> Frame:
    found = caveats_of(board, chart)
    models = models_shown(board, chart)
    meaning = names.meaning(board)
    further = _("The methodology lists further limitations.") if board.config.limitations[1:] else ""
    return Frame(
        banner=notes.banner(found),
        kicker=plain(_("{title}. {tested}", title=names.title(board), tested=limits.tested(board))),
        title=chart.title,
        lead=chart.lead,
        about=chart.about,
        caution=plain(joined([notes.rest(found), further])),
        note=chart.note if str(meaning) in str(chart.note) else joined([chart.note, meaning]),
        source=source(board, models[0] if len(models) == 1 else None),
    )


def preview(board: Board, chart: Chart, title: Words, model: str | None = None) -> Frame:
    """It is seen small, so the headline is larger and the caveats are brief. Each line has its own flags."""
    found = notes.of_model(board, model) if model else notes.of_board(board)
    credit = _(
        "Source: {credit}, {dated}. {sponsors}. A good score does not mean that a model is safe.",
        credit=names.credit(board),
        dated=names.dated(board, model),
        sponsors=names.sponsors(board),
    )
    return Frame(
        banner=notes.banner(found),
        kicker=names.subject(board),
        title=title,
        about=chart.about,
        caution=plain(notes.in_brief(found)),
        note=chart.note,
        source=plain(credit),
        title_size=27,
    )


def with_known_fonts(svg: bytes) -> bytes:
    """A logo's text would be dropped if it named a font that is not here, so it takes the site's."""
    start, tag, rest = FONT_FAMILY.sub(b"", svg).partition(b"<svg")
    return start + tag + (b' font-family="Source Sans Pro"' if tag else b"") + rest
