"""The PDFs: a full report per benchmark and a brief per model, from the site's own exhibits and sentences."""

import json

from sitegen.charts import images
from sitegen.history import conflicts, declared
from sitegen.history.declared import Declarant, Declared, System
from sitegen.pages import addresses, claims, disclosures, methodology, overview, text, trust
from sitegen.pages import print_parts as parts
from sitegen.pages.board import Board
from sitegen.pages.briefs import Briefs
from sitegen.pages.print_parts import Part
from sitegen.pages.references import Reference
from sitegen.pages.site import Site
from sitegen.pages.trust.check import UNCHECKED
from sitegen.pages.values import Edition, Job


def _summary(board: Board) -> list[Part]:
    return [
        parts.title(board, f"Benchmark report · {board.publisher}", board.title, board.config.summary),
        parts.heading("Summary"),
        parts.paragraph(text.sentences(claims.finding(board), board.explained), "finding"),
        *(parts.notice("Read with care.", parts.plain(caution)) for caution in trust.cautions(board)),
        parts.limits(board, 3),
        *(notice for notice in parts.notices(board, None) if notice["label"].startswith("Corrected")),
    ]


def _results(board: Board) -> list[Part]:
    found = parts.tables(overview.leaderboard(board))
    found = [table | {"title": "The board, continued" if at else "The board"} for at, table in enumerate(found)]
    found += parts.tables(overview.by_slice(board, "risk"))
    levels = [level for level in board.slices.get("risk", []) if len(board.standings("risk", level)) > 1]
    if levels:
        found.append(parts.facts((board.label(level), claims.finding(board, "risk", level)) for level in levels))
    found += parts.tables(overview.by_axis(board))
    axes = [(board.axis_name(name), axis.description) for name, axis in board.method.axes.items() if axis.description]
    return [*found, parts.heading("What the axes measure", 3), parts.facts(axes)] if axes else found


def _method(site: Site, board: Board) -> list[Part]:
    paragraphs = methodology.in_words(site, board)
    return [parts.paragraph(words, "formula" if " = " in words[:24] else "text") for words in paragraphs]


def _checks(board: Board) -> list[Part]:
    checks = [] if board.reported else trust.checks(board)
    found = [
        (check.name, text.say("{}. {}", check.status, check.sentence)) for check in checks if check.status != UNCHECKED
    ]
    if skipped := [check.name.lower() for check in checks if check.status == UNCHECKED]:
        found.append((UNCHECKED, text.say("The data allow no analysis of: {}.", "; ".join(skipped))))
    return [parts.heading("How far the results hold"), parts.facts(found)] if found else []


def _systems(systems: dict[str, System] | None) -> str:
    if systems is None:
        return "not declared"
    return ", ".join(f"{one.name} (maker: {one.developer or 'not stated'})" for one in systems.values()) or "None"


def _declaration(party: Declarant, facts: Declared, on: str | None) -> str:
    stale = " (out of date)" * (declared.state(party, on, facts.fresh_for_months) == "out of date")
    interests = "; ".join(conflicts.phrase(interest, facts) for interest in party.interests or ()) or "no interests"
    return f"{', '.join(party.roles).capitalize()}. On {text.date(party.declared)}{stale}, declared {interests}."


def _disclosures(site: Site, board: Board) -> list[Part]:
    facts, on = board.disclosed, disclosures.as_of(site)
    rows = [("Paid for by", board.sponsors), ("Model judges", _systems(facts.judges))]
    rows.append(("Simulated users", _systems(facts.simulators)))
    rows += [(party.name, _declaration(party, facts, on)) for party in facts.parties if party.interests is not None]
    if silent := [party.name for party in facts.parties if party.interests is None]:
        rows.append(("Interests not declared", ", ".join(silent)))
    if unknown := [model.name for model in facts.models.values() if not model.developer]:
        rows.append(("Maker not stated", text.say("{}. Conflicts may be missed.", text.series(unknown, 8))))
    found = [(board.name(model), " ".join(own)) for model in board.models if (own := board.conflicts(model))]
    none = "None follows from what is declared. What is not declared may hide one."
    if board.sponsors == "not declared":
        none = "Not declared."
    replies = [notice for notice in parts.notices(board, None) if notice["label"].startswith("Reply")]
    return [
        parts.heading("Disclosures"),
        parts.facts(rows),
        parts.heading("Conflicts of interest", 3),
        parts.facts(found) if found else parts.paragraph(none),
        *([parts.heading("Developers’ replies", 3), *replies] if replies else []),
    ]


def _report(site: Site, board: Board, method: list[Part]) -> list[Part]:
    return [
        *_summary(board),
        *_results(board),
        *_checks(board),
        parts.heading("Methods"),
        *method,
        *parts.prose(site.content.notes(board.id)),
        parts.link("The full methodology", board, f"{board.address}methodology/"),
        parts.heading("Limitations"),
        parts.bullets(methodology.limitations(board)),
        *_disclosures(site, board),
        parts.heading("How to cite"),
        parts.paragraph(Reference.of(board).apa, "quote"),
        parts.link("The figures and their data", board, board.address),
        parts.paragraph(f"Licence of the figures: {board.licence}."),
    ]


def _frame(site: Site, board: Board) -> Part:
    """What every page carries."""
    release = board.release_state
    return {
        "author": parts.plain(board.publisher),
        "description": parts.plain(f"{board.banner} {board.source}"),
        "banner": parts.plain(board.banner),
        "warning": board.config.synthetic or board.config.draft,
        "help": "If you or someone you know is in crisis, help is there now.",
        "helplines": parts.plain(" ".join(f"{line.text.removesuffix('.')}." for line in site.settings.helplines)),
        "advice": "These results are not clinical advice or certification. No score means that a model is safe.",
        "source": parts.plain(f"{board.publisher} · {board.title}, version {board.config.version} ({release})"),
    }


def _job(site: Site, address: str, template: str, content: Part) -> Job:
    """The inputs are the document itself, so nothing that it shows can change unnoticed."""
    source, fonts = site.asset("reports/parts.typ") + b"\n" + site.asset(f"reports/{template}.typ"), site.fonts
    data = json.dumps(content, ensure_ascii=False)
    return Job(address, data.encode() + source + images.fingerprint(fonts), lambda: images.pdf(source, data, fonts))


def of_site(site: Site) -> list[Job]:
    """Quicker than `jobs` for a site that has already read its tables."""
    found = []
    for board in site.boards.values():
        frame, method, title = _frame(site, board), _method(site, board), Reference.of(board).marked_title
        report = {"title": f"{title}: report", "parts": _report(site, board, method)}
        found.append(_job(site, addresses.report(board.id), "report", frame | report))
        briefs = Briefs(board, method)
        for model in board.models:
            brief = briefs.of(model) | {"title": f"{board.name(model)} on {title}: brief"}
            found.append(_job(site, addresses.brief(board.id, model), "brief", frame | brief))
    return found


def jobs(edition: Edition) -> list[Job]:
    return of_site(Site(edition))
