"""The PDF report on a benchmark, from the site's own exhibits and sentences."""

from sitegen.compose.site import Site
from sitegen.exhibits import analyses, method, overview, timeline
from sitegen.findings import standing, waves
from sitegen.findings.board import Board
from sitegen.model import addresses
from sitegen.model.text import Words, joined
from sitegen.pages import disclosures
from sitegen.record import conflicts
from sitegen.record import disclosures as declared
from sitegen.record.disclosures import Declarant, Declared
from sitegen.render import names, notes, pdf, words
from sitegen.render.pdf import Part
from sitegen.render.references import Reference
from sitegen.render.words import word

READS_NOTES = True


def frame(site: Site, board: Board, title: str) -> Part:
    """What every page carries."""
    banner = notes.banner(notes.of_board(board))
    own: dict[str, Words] = {
        "title": title,
        "author": names.publisher(board),
        "description": joined([banner, names.source(board)]),
        "banner": banner,
        "help": word("pdf.help"),
        "helplines": " ".join(f"{line.text.removesuffix('.')}." for line in site.settings.helplines),
        "advice": word("pdf.advice"),
        "source": joined([names.tell(board, "pdf.foot", title=names.title(board)), site.settings.copyright], " · "),
    }
    return {key: pdf.plain(text) for key, text in own.items()} | {
        "warning": board.config.synthetic or board.config.draft
    }


def formula(site: Site, board: Board) -> list[Part]:
    """The methodology page's own account of the method."""
    own = [board.method.name, *([] if board.reported else ["intervals"])]
    return pdf.prose("".join(site.render(f"methods/{name}.html", board=board) for name in own))


def _summary(board: Board) -> list[Part]:
    kicker = word("pdf.report_kicker", publisher=names.publisher(board))
    return [
        pdf.title(board, kicker, names.title(board), board.config.summary),
        pdf.heading(word("pdf.summary")),
        pdf.paragraph(joined([names.said(board, standing.finding(board)), names.explained(board)]), "finding"),
        *pdf.caveats(notes.among(board, board.models, full=True)),
        pdf.limits(board, 3),
        *(pdf.notice(word("pdf.corrected", date=words.date(one.date)), one.reason) for one in board.record.corrections),
    ]


def _results(site: Site, board: Board) -> list[Part]:
    found, name = pdf.tables(overview.leaderboard(board)), word("pdf.board")
    found = [table | {"title": word("pdf.continued", title=name) if at else name} for at, table in enumerate(found)]
    found += pdf.tables(overview.by_slice(board, "risk"))
    if levels := standing.contested(board):
        said = [names.said(board, standing.finding(board, "risk", level)) for level in levels]
        found.append(pdf.facts(zip((names.label(board, level) for level in levels), said, strict=True)))
    found += pdf.tables(overview.by_axis(board))
    if axes := [
        (names.axis(board, id), axis.description) for id, axis in board.method.axes.items() if axis.description
    ]:
        found += [pdf.heading(word("pdf.axes"), 3), pdf.facts(axes)]
    if over_time := timeline.across_waves(board):
        others = (note.text for note in notes.elsewhere(board, site.boards, notes.scope(over_time)))
        found += [*pdf.tables(over_time), pdf.paragraph(joined([names.said(board, waves.summary(board)), *others]))]
    return found


def _checks(board: Board) -> list[Part]:
    every = analyses.of(board)
    skipped = [one for one in every if one.check.state == "unchecked"]
    found = [
        (one.name, words.say("pdf.check", status=one.status, sentence=one.sentence))
        for one in every
        if one not in skipped
    ]
    if skipped and len(board.models) > 1:
        lacking = "; ".join(one.name.lower().removesuffix("?") for one in skipped)
        found.append((skipped[0].status, words.say("pdf.unchecked", names=lacking)))
    return [pdf.heading(word("pdf.holds")), pdf.facts(found)] if found else []


def _declaration(party: Declarant, facts: Declared, on: str | None) -> str:
    stale = word("pdf.stale") * (declared.state(party, on, facts.fresh_for_months) == "out of date")
    interests = "; ".join(conflicts.phrase(one, facts) for one in party.interests or ()) or word("pdf.no_interests")
    roles, date = ", ".join(party.roles), words.date(party.declared)
    return word("pdf.declaration", roles=roles, date=date, stale=stale, interests=interests)


def _disclosures(board: Board) -> list[Part]:
    facts = board.disclosed
    rows: list[tuple[str, Words]] = [(word("pdf.funding"), names.sponsors(board))]
    for key, given in (("judges", facts.judges), ("simulators", facts.simulators)):
        rows.append(
            (word(f"pdf.{key}"), disclosures.systems(given) or word("tie.undeclared" if given is None else "tie.none"))
        )
    rows += [
        (one.name, _declaration(one, facts, board.edition.as_of)) for one in facts.parties if one.interests is not None
    ]
    if silent := [party.name for party in facts.parties if party.interests is None]:
        rows.append((word("pdf.silent"), ", ".join(silent)))
    if unknown := [model.name for model in facts.models.values() if not model.developer]:
        rows.append((word("pdf.no_maker"), words.say("pdf.may_be_missed", models=words.series(unknown, 8))))
    details = {model: [row["detail"] for row in board["conflicts"].where(model=model)] for model in board.models}
    found = [(board.name(model), " ".join(dict.fromkeys(own))) for model, own in details.items() if own]
    none, replies = word("tie.unknown" if facts.sponsors is None else "tie.nothing"), pdf.replies(board, None)
    return [
        pdf.heading(word("pdf.disclosures")),
        pdf.facts(rows),
        pdf.heading(word("pdf.conflicts"), 3),
        pdf.facts(found) if found else pdf.paragraph(none),
        *([pdf.heading(word("pdf.replies"), 3), *replies] if replies else []),
    ]


def write(site: Site, board: Board) -> None:
    reference = Reference.of(board)
    parts = [
        *_summary(board),
        *_results(site, board),
        *_checks(board),
        pdf.heading(word("pdf.methods")),
        *formula(site, board),
        *pdf.prose(site.content.notes(board.id)),
        pdf.link(word("pdf.methodology"), board, f"{board.address}methodology/"),
        pdf.heading(word("pdf.limitations")),
        pdf.bullets(method.limitations(board)),
        *_disclosures(board),
        pdf.heading(word("pdf.cite")),
        pdf.paragraph(reference.apa, "quote"),
        pdf.link(word("pdf.data"), board, board.address),
        pdf.paragraph(word("pdf.licence", licence=names.licence(board) or word("not_stated"))),
    ]
    title = word("pdf.report", title=reference.marked_title)
    site.pdf(addresses.report(board.id), "report", frame(site, board, title) | {"parts": parts})


def add_board(site: Site, board: Board) -> None:
    if site.settings.reports:
        write(site, board)
