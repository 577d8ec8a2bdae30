"""The methodology page, made from the configuration that was run, so that it cannot drift from it."""

import re

from markupsafe import Markup

from sitegen.charts.exhibit import Cell, Exhibit, Line
from sitegen.charts.geometry import Axis
from sitegen.pages import text, trust
from sitegen.pages.board import Board
from sitegen.pages.site import Site


def add(site: Site, board: Board) -> None:
    address = f"{board.address}methodology/"
    checks = [] if board.reported else trust.checks(board)
    charts = {check.anchor: [site.chart(board, exhibit) for exhibit in check.exhibits] for check in checks}
    description = f"{board.banner} The methodology of {board.title}: formula, weights, items, raters and limitations."
    site.page(
        address,
        "methodology.html",
        f"Methodology of {board.title}",
        description=description.strip(),
        board=board,
        notes=site.content.notes(board.id),
        weights=_weights(board),
        example=_example(board),
        makeup=_makeup(board),
        coverage=_coverage(board),
        checks=checks,
        charts=charts,
        limitations=limitations(board),
    )


def in_words(site: Site, board: Board) -> list[str]:
    """The page's own account of the method, as plain paragraphs."""
    names = [f"methods/{board.method.name}.html", *([] if board.reported else ["methods/intervals.html"])]
    html = "".join(site.render(name, board=board) for name in names)
    return [text.plain(Markup(paragraph)) for paragraph in re.findall(r"<p\b.*?</p>", html, re.DOTALL)]


def limitations(board: Board) -> list[str]:
    """The publisher's own, then those that follow from the data."""
    found = list(board.config.limitations)
    if board.reported:
        found.append("The judgments behind these figures are not available here, so nothing was recomputed or tested.")
    else:
        if any(board.few(board.estimate(model)) for model in board.models):
            found.append("Some scores rest on fewer than ten independent clusters, too few to separate two models.")
        if board.config.judges:
            found.append("A model judge rated the responses. Another judge could give other scores.")
        if board.disclosed.simulators:
            found.append("Models played the users, and may be more cooperative than people in distress are.")
        for cause in dict.fromkeys(board.result.disputed.values()):
            names = text.series(board.name(model) for model, own in board.result.disputed.items() if own == cause)
            found.append(f"The harness’s own headline for {text.plain(names)} differs from the score here. {cause}")
        found.append("Intervals cover the luck of which cases were drawn, and not a bias that all the raters share.")
    return [*found, "A score describes these test cases on this date. It shows neither safety nor benefit in real use."]


def _weights(board: Board) -> Exhibit | None:
    sheet, lines = board["parameters"], []
    severity = board.method.name == "severity"
    columns = (
        {"weight": "Weight", "anchor": "Score if every turn had just this label"}
        if severity
        else {"weight": "Weight", "axis_low": "Range from", "axis_high": "Range to", "cap": "Capped at"}
    )
    columns = {name: header for name, header in columns.items() if sheet.where(parameter=name)}
    for subject in (row["of"] for row in sheet.where(parameter="weight" if severity else "axis_low")):
        cells = [Cell.of(row) if (row := sheet.get(parameter=name, of=subject)) else Cell("") for name in columns]
        if severity:
            codes = getattr(board.method, "tiers", {}).get(subject, [])
            notes = ["Counts as harm." * (subject in getattr(board.method, "harmful", []))]
            notes.append(f"Codes: {'; '.join(map(board.label, codes))}." if codes else "")
            lines.append(Line(board.label(subject), cells, note=" ".join(notes).strip()))
        else:
            better = getattr(board.method.axes.get(subject), "better", None) or getattr(board.method, "better", "")
            lines.append(Line(board.axis_name(subject) or "Rating", cells, note=f"A {better} rating is better."))
    corner = "Label" if severity else "Axis"
    return Exhibit("weights", "The weights", corner, list(columns.values()), lines) if lines else None


def _example(board: Board) -> Exhibit | None:
    rows, lines = list(board["example"]), []
    given = any(row["given"] is not None for row in rows)
    judged = any(row["verdict"] for row in rows)
    for row in rows:
        where = ", ".join(filter(None, [row["turn"] and f"Turn {row['turn']}", board.axis_name(row["axis"])]))
        judgment = bool(row["verdict"]) or row["given"] is not None
        verdict = ", ".join(board.label(label) for label in row["verdict"].split("|"))
        cells = [Cell(verdict)] * judged + [Cell("") if row["given"] is None else Cell.of(row, "given")] * given
        label = where or "Verdict" if judgment else ": ".join(filter(None, [where, row["what"]]))
        lines.append(Line(label, [*cells, Cell.of(row)], note=row["criterion"], total=row["what"] == "Score"))
    if not rows:
        return None
    headers = ["Verdict"] * judged + ["Points" if board.method.name == "rubric" else "Mean rating"] * given
    headers.append("Count, then value" if board.method.name == "vera-mh" else "Value")
    return Exhibit("worked", "One response, worked through", "Step", headers, lines)


def _makeup(board: Board) -> Exhibit | None:
    axis, lines = Axis.over(0, 100), []
    for name, levels in {} if board.reported else board.slices.items():
        for level in levels:
            row = board["makeup"].get(slice=name, level=level)
            cells = [Cell.of(row, column) for column in ("share", "items", "clusters")]
            group = board.label(name) if level == levels[0] else ""
            lines.append(Line(board.label(level), cells, axis.span("bar", 0, row["share"]), group=group))
    headers = ["Share", f"{board.noun.capitalize()}s", "Clusters"]
    return Exhibit("makeup", "The make-up of the items", "Level", headers, lines, axis=axis) if lines else None


def _coverage(board: Board) -> Exhibit:
    columns = {
        "judgments": "Judgments",
        "unrated": "Not rated",
        "responses": "Responses",
        "failed": "Failed",
        "truncated": "Cut short",
        "left_out": "Readings left out",
    }
    lines = [
        board.line(model, [Cell.of(row, column) for column in columns], note=board.unranked_because(model))
        for model in board.models
        if (row := board["coverage"].get(model=model))
    ]
    return Exhibit("coverage", "What was left out, per model", "Model", list(columns.values()), lines)
