"""The PDF report on a benchmark, from the site's own charts and sentences."""

from dataclasses import replace

from sitegen.output import document
from sitegen.output.document import Part
from sitegen.output.site import Site
from sitegen.pages import disclosures
from sitegen.report import addresses, analyses, method_text, names, notes
from sitegen.report.board import Board
from sitegen.report.charts import harm, method, overview, timeline
from sitegen.report.citation import Reference
from sitegen.report.findings import interests, limits, ranking, waves
from sitegen.report.method_text import Formula
from sitegen.report.text import Words, joined, plain
from sitegen.report.words import _, date, gettext, series


def frame(site: Site, title: Words, source: Words, banner: str, *, warning: bool) -> Part:
    """What every page carries."""
    own: dict[str, Words] = {
        "title": title,
        "author": site.settings.publisher or site.settings.site_name,
        "description": joined([banner, source]),
        "banner": banner,
        "help": _("If you or someone you know is in crisis, help is there now."),
        "helplines": " ".join(f"{line.text.removesuffix('.')}." for line in site.settings.helplines),
        "advice": _(
            "These results are not clinical advice or certification. A good score does not mean that a model is safe."
        ),
        "source": joined([source, site.settings.copyright], " · "),
    }
    return {key: document.breakable(text) for key, text in own.items()} | {"warning": warning}


def board_frame(site: Site, board: Board, title: Words) -> Part:
    source = _(
        "{publisher} · {title}, version {version} ({release})",
        publisher=names.publisher(board),
        title=names.title(board),
        version=board.config.version,
        release=names.release(board),
    )
    banner = notes.banner(notes.of_board(board))
    return frame(site, title, source, banner, warning=board.config.synthetic or board.config.draft)


def can_and_cannot_say(board: Board, level: int = 2) -> Part:
    sides = (_("You can say"), limits.can_say(board)), (_("You cannot say"), limits.cannot_say(board))
    return document.columns(*sides, level=level)


def _opening(board: Board) -> list[Part]:
    kicker = _("Benchmark report · {publisher}", publisher=names.publisher(board))
    corrections = [
        document.notice(_("Corrected on {date}.", date=date(one.date)), one.reason) for one in board.record.corrections
    ]
    return [
        document.title(board, kicker, names.title(board), joined([limits.tested(board), board.config.summary])),
        *document.caveats(notes.among(board, board.models, full=True)),
        *corrections,
    ]


def _results(site: Site, board: Board) -> list[Part]:
    parts = []
    for chart in (harm.by_model(board), harm.requirements(board), overview.leaderboard(board)):
        parts += site.pdf_chart(chart)
    parts += [can_and_cannot_say(board), *site.pdf_chart(overview.by_slice(board, "risk"))]
    levels = ranking.contested_levels(board)
    if levels:
        parts.append(document.facts((names.label(board, level), ranking.finding(board, level)) for level in levels))
    parts += site.pdf_chart(overview.by_axis(board))
    if names.axis_descriptions(board):
        parts += [document.heading(_("What the axes measure"), 3), document.facts(names.axis_descriptions(board))]
    over_time = timeline.across_waves(board)
    if over_time:
        others = [note.text for note in notes.elsewhere(board, over_time.scope())]
        parts += site.pdf_chart(replace(over_time, lead=waves.summary(board), note=joined([over_time.note, *others])))
    return parts


def _checks(board: Board) -> list[Part]:
    every = analyses.of(board)
    found: list[tuple[Words, Words]] = [
        (one.name, joined([f"{one.status}.", one.sentence])) for one in every if one.check.state != "unchecked"
    ]
    skipped = [one for one in every if one.check.state == "unchecked"]
    if skipped and len(board.models) > 1:
        found.append((skipped[0].status, "; ".join(one.name for one in skipped)))
    return [document.heading(_("How far the results hold")), document.facts(found)] if found else []


def _method(site: Site, board: Board) -> list[Part]:
    paragraphs = [*method_text.formula(board), *([] if board.reported else method_text.intervals(board))]
    parts = [document.heading(_("Methods"))]
    parts += [document.paragraph(text, "formula" if isinstance(text, Formula) else "text") for text in paragraphs]
    if method.codebook(board):
        parts += [document.heading(_("The codebook"), 3), document.facts(method.codebook(board))]
    raters = [(name, value or _("not declared")) for name, value in limits.raters(board)]
    return [
        *parts,
        document.heading(_("The people who rated"), 3),
        document.facts(raters),
        *site.content.notes(board.id).parts,
        document.link(_("The full methodology:"), names.permalink(board, f"{board.address}methodology/")),
        document.heading(_("Limitations")),
        document.bullets(limits.limitations(board)),
    ]


def _disclosures(board: Board) -> list[Part]:
    facts = board.disclosed
    entry = disclosures.entry(board)
    rows: list[tuple[Words, Words]] = [(_("Funding"), names.sponsors(board))]
    for name, systems in ((_("Model judges"), entry.judges), (_("Simulated users"), entry.simulators)):
        rows.append((name, _("not declared") if systems is None else systems or _("None")))
    for party in facts.parties:
        if party.interests is not None:
            roles = ", ".join(map(interests.role, party.roles))
            rows.append((party.name, joined([f"{roles}.", interests.declaration(party, facts, board.edition.as_of)])))
    if entry.silent:
        rows.append((_("Interests not declared"), "; ".join(entry.silent)))
    if entry.no_developer:
        rows.append(
            (_("Maker not stated"), _("{models}. Conflicts may be missed.", models=series(entry.no_developer, 8)))
        )
    conflicts = [(names.models(board, models, 20), " ".join(sentences)) for models, sentences in entry.conflicts]
    replies = document.replies(board, board.models)
    return [
        document.heading(_("Disclosures")),
        document.facts(rows),
        document.heading(_("Conflicts of interest"), 3),
        document.facts(conflicts) if conflicts else document.paragraph(entry.nothing_found),
        *([document.heading(_("Developers’ replies"), 3), *replies] if replies else []),
    ]


def write(site: Site, board: Board) -> None:
    board = board.as_first_released
    reference = Reference.of(board)
    parts = [
        *_opening(board),
        *_results(site, board),
        *_checks(board),
        *_method(site, board),
        *_disclosures(board),
        document.heading(_("How to cite")),
        document.paragraph(reference.apa, "quote"),
        document.link(_("The figures and their data:"), names.permalink(board, board.address)),
        document.paragraph(
            _("Licence of the figures: {licence}.", licence=names.licence(board) or gettext("not stated"))
        ),
    ]
    title = plain(_("{title}: report", title=reference.marked_title))
    site.pdf(addresses.report(board.id), "report", board_frame(site, board, title) | {"parts": parts})


def add(site: Site, board: Board) -> None:
    if site.settings.reports:
        write(site, board)
