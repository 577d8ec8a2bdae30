"""The PDF that a model's developer is sent before publication. It holds that model's results, and no other's."""

from collections.abc import Callable

from sitegen.output import document
from sitegen.output.document import Part
from sitegen.output.site import Site
from sitegen.pages import briefs, reports
from sitegen.report import caveats, names, notes
from sitegen.report.board import Board
from sitegen.report.charts import fixes
from sitegen.report.charts import harm as harm_charts
from sitegen.report.charts import model as charts
from sitegen.report.findings import harm, run
from sitegen.report.text import Words, joined, plain
from sitegen.report.words import _, date, gettext, series

FILE = "notice.pdf"
MOST_ITEMS = 40
# These are found by setting the models side by side, and name them or give away their order.
OF_THE_FIELD = ("doubted", "reordered")
# Takes the names of unreleased models out of a text.
Redact = Callable[[str], str]


def _caveats(board: Board, model: str, redact: Redact) -> list[Part]:
    """In their general wording, which has no figure of the typical model. One that names a rival is left out."""
    own = [caveat for caveat in caveats.of_model(board, model) if caveat.kind not in OF_THE_FIELD]
    found = notes.notes(board, own, alone=True)
    return document.caveats([note for note in found if redact(str(note.text)) == str(note.text)])


def _what_to_fix(site: Site, board: Board, model: str) -> list[Part]:
    """A benchmark with no codes, criteria or axes can still say where the harm was."""
    chart = fixes.of_model(board, model)
    harmful = [row for row in board["items"].where(model=model, axis="") if row["by_any"]]
    if chart or not harmful:
        return site.pdf_chart(chart, 3)
    items = series([row["item"] for row in sorted(harmful, key=lambda row: row["place"])], MOST_ITEMS)
    return [document.paragraph(_("Harm was found in these, the gravest first: {items}.", items=items))]


def _of_board(site: Site, board: Board, model: str, redact: Redact) -> list[Part]:
    version = _("Version {version}, {dated}", version=board.config.version, dated=names.dated(board, model))
    facts = [(name, value or gettext("not stated")) for name, value in run.facts(board, model).items()]
    about: list[Words] = [notes.banner(notes.of_board(board)), f"{version}.", harm.not_marked(board)]
    return [
        document.heading(names.subject(board)),
        document.paragraph(joined([*about, harm.of_model(board, model) if board.reported else ""])),
        *_caveats(board, model, redact),
        *site.pdf_chart(harm_charts.of_model(board, model), 3),
        *site.pdf_chart(harm_charts.requirements(board, model), 3),
        briefs.score(board, model),
        *_what_to_fix(site, board, model),
        *site.pdf_chart(charts.slices(board, model, "risk", alone=True), 3),
        *site.pdf_chart(charts.axes(board, model, alone=True), 3),
        document.heading(_("How it was run"), 3),
        document.facts(facts),
    ]


def _how_to_reply(site: Site, reply_by: str) -> list[Words]:
    contact = site.settings.contact
    if contact:
        where = _(
            "Please answer by {date}, at {contact}.", date=date(reply_by), contact=contact.removeprefix("mailto:")
        )
    else:
        where = _("Please answer by {date}, to whoever sent you this.", date=date(reply_by))
    return [
        where,
        _("To reply, send a short statement. It is published beside the result, in your words."),
        _(
            "To dispute a rating, give the benchmark, the id of the item, the axis and any turn, and say why it is "
            "wrong."
        ),
        _("If the model was not run as it should be, say which setting is wrong."),
        _("Beside this file, each benchmark has a folder with the model’s own figures and, unless withheld, its rows."),
    ]


def _redacted(value: object, redact: Redact) -> object:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {key: _redacted(each, redact) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(each, redact) for each in value]
    return value


def write(site: Site, model: str, boards: list[Board], reply_by: str, redact: Redact) -> None:
    name = boards[0].name(model)
    publisher = names.publisher(boards[0])
    title = _("Results of {model}, before publication", model=name)
    parts = [
        document.heading(title, 1),
        document.heading(_("How to reply")),
        document.bullets(_how_to_reply(site, reply_by)),
    ]
    for board in boards:
        parts += _of_board(site, board, model, redact)
    banner = [_("Confidential until {publisher} publishes it.", publisher=publisher)]
    if any(board.config.synthetic for board in boards):
        banner.append(_("Holds synthetic data, which are not a result about any real model."))
    frame = reports.frame(site, title, publisher, plain(joined(banner)), warning=True)
    site.pdf(FILE, "report", frame | {"parts": _redacted(parts, redact)})
