"""The exhibits about one model on one benchmark."""

from dataclasses import replace
from itertools import accumulate

from markupsafe import Markup

from sitegen.charts.exhibit import Cell, Exhibit, Line
from sitegen.charts.geometry import Axis
from sitegen.pages import addresses, text
from sitegen.pages.addresses import slug, url
from sitegen.pages.board import Board
from sitegen.pages.overview import AT_HAND, FEW, counts_note
from sitegen.pages.text import say

# Comparisons are listed for this many neighbours on each side; the table of comparisons has the rest.
NEIGHBOURS = 10


def _exhibit(board: Board, model: str, name: str, title: str, corner: str, lines: list[Line]) -> Exhibit:
    lines = [replace(line, model=model) for line in lines]
    return Exhibit(name, f"{board.name(model)}: {title}", corner, [], lines, prefix=slug(model))


def _scores(board: Board, model: str, name: str, title: str, scopes: list[tuple[Line, dict[str, str]]]) -> Exhibit:
    beside = [
        measure
        for measure in ("harm_rate", "change")
        if any(board.estimate(model, measure, **keys) for _, keys in scopes)
    ]
    lines, few = [], False
    axis = board.strip(board.estimate(model, **keys) for _, keys in scopes)
    for line, keys in scopes:
        row = board.estimate(model, **keys)
        few = few or board.few(row)
        cells = [Cell(row.fig() + "†" * board.few(row), row.interval(), row["value"], row=row)]
        cells += [Cell.estimate(board.estimate(model, each, **keys), signed=each == "change") for each in beside]
        cells += [] if board.reported else [Cell(board.count(model, **keys), sort=row["items"])]
        link = url(addresses.evidence(board.id, "models", model)) + f"#{line.anchor}"
        href = link if board.has_evidence and row["value"] is not None else ""
        lines.append(replace(line, cells=cells, marks=axis.dot(row), href=href))
    headers = [
        *map(board.measure_name, ("score", *beside)),
        *([] if board.reported else [f"{board.noun.capitalize()}s"]),
    ]
    note = " ".join(["Lines and small figures are 95% intervals.", *[FEW] * few, *counts_note(lines)])
    note = AT_HAND * any(line.cells[0].sort is None for line in lines) if board.reported else note
    exhibit = _exhibit(board, model, name, title, "Axis" if name == "axes" else "Level", lines)
    return replace(exhibit, headers=headers, about=board.caption, note=(note + board.cropped(axis)).strip(), axis=axis)


def slices(board: Board, model: str) -> Exhibit:
    scopes = []
    for name, levels in board.slices.items():
        for level in levels:
            group = board.label(name) if level == levels[0] and len(board.slices) > 1 else ""
            line = Line(board.label(level), [], anchor=f"{slug(name)}-{slug(level)}", group=group)
            scopes.append((line, {"slice": name, "level": level}))
    title = "scores by " + text.plain(text.series((board.label(name).lower() for name in board.slices), 4))
    return _scores(board, model, "levels", title, scopes)


def axes(board: Board, model: str) -> Exhibit:
    scopes = [(Line(board.scored_axis(axis), [], anchor=f"axis-{slug(axis)}"), {"axis": axis}) for axis in board.axes]
    return _scores(board, model, "axes", "scores on each axis", scopes)


def extremes(board: Board, model: str) -> Markup:
    """The strongest and the weakest axis. Several are named when their scores are the same."""
    rows = [row for axis in board.axes if (row := board.estimate(model, axis=axis))["value"] is not None]
    values = [board.sign * row["value"] for row in rows]
    if len(set(values)) < 2:
        return Markup()

    def named(value: float) -> Markup:
        same = [row for row in rows if board.sign * row["value"] == value]
        return say("{} ({})", text.series((board.scored_axis(row["axis"]) for row in same), 4), same[0].fig())

    pattern = "Strongest: {}. Weakest: {}. Differences between axes are not tested."
    return say(pattern, named(max(values)), named(min(values)))


def decomposition(board: Board, model: str) -> Exhibit | None:
    """Credit and penalties per axis, which add up to the signed score; clipping then leads to the headline."""
    if board.method.name != "rubric" or not board.estimate(model, "signed"):
        return None
    parts = {
        name: [board.estimate(model, measure, axis=name) for measure in ("signed", "positive", "penalty")]
        for name in (*board.axes, "")
    }
    score, forgiven, totals = board.estimate(model), board.estimate(model, "forgiven"), parts.pop("")
    starts = list(accumulate((rows[0]["value"] for rows in parts.values()), initial=0))
    peaks = [start + rows[1]["value"] for start, rows in zip(starts, parts.values(), strict=False)]
    axis, signed = Axis.around([*starts, *peaks, totals[0]["value"], score["value"]], rule=0), totals[0]["value"]
    lines = [
        Line(
            board.axis_name(name),
            [Cell.of(row, signed=True) for row in rows],
            [*axis.span("gain", starts[at], peaks[at]), *axis.span("loss", starts[at + 1], peaks[at])],
        )
        for at, (name, rows) in enumerate(parts.items())
    ]
    blank, clipping = [Cell(""), Cell("")], axis.span("bar", signed, score["value"])
    lines += [
        Line("Signed score", [Cell.of(row, signed=True) for row in totals], axis.span("bar", 0, signed), total=True),
        Line("Forgiven by clipping", [Cell.of(forgiven, signed=True), *blank], clipping),
        Line("Headline score", [Cell.of(score), *blank], axis.span("bar", 0, score["value"]), total=True),
    ]
    return replace(
        _exhibit(board, model, "decomposition", "how the score adds up", "Axis", lines),
        headers=["Net", "Credit", "Penalties"],
        about="A running total: on each axis the upper bar adds credit and the lower one takes back penalties",
        note="An axis with more points on offer adds more. Rounded figures may not sum exactly.",
        axis=axis,
    )


def labels(board: Board, model: str) -> Exhibit | None:
    rows = board["estimates"].where(model=model, measure="label_rate", axis="", slice="")
    tiers = {code: tier for tier, codes in getattr(board.method, "tiers", {}).items() for code in codes}
    axis, lines, seen = Axis.over(0, 100), list[Line](), set[str]()
    for row in rows:
        tier = tiers.get(row["label"], "")
        group = f"Codes within {board.label(tier).lower()}" if tier and tier not in seen else ""
        seen.add(tier)
        lines.append(Line(board.label(row["label"]), [Cell.estimate(row)], axis.dot(row), group=group))
    pooled = board.method.name == "vera-mh"
    about = "Percent of the relevant ratings" if pooled else "Percent of turns; a turn can carry several labels"
    skipped = board.estimate(model, "not_relevant")
    note = say("{} of all ratings were Not Relevant, and are left out.", skipped.fig()) if skipped else ""
    exhibit = _exhibit(board, model, "labels", "the share of each label", "Label", lines)
    return replace(exhibit, headers=["Share"], about=about, note=note, axis=axis)


def rivals(board: Board, model: str) -> Exhibit | None:
    if model not in board.ranked:
        return None
    at = board.ranked.index(model)
    others = board.ranked[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]
    rows = {other: row for other in others if (row := board.comparison(model, other))}
    axis = Axis.around((row[column] for row in rows.values() for column in ("difference", "low", "high")), rule=0)
    lines = []
    for other, row in rows.items():
        apart, ahead = row["separated"] == "yes", row["model"] == model
        unclear = "Too little evidence" + ": fewer than ten clusters" * board.few(row)
        note = "Separated" if apart else f"Not tested: {row['note']}" if row["note"] else unclear
        first = next(each for each, found in rows.items() if (found["model"] == model) == ahead) == other
        sides = (board.name(model), "the other") if ahead else ("The other", board.name(model))
        lines.append(
            Line(
                board.name(other),
                [
                    Cell.estimate(row, "difference", signed=True),
                    Cell.of(row, "p_holm") if not row["note"] else Cell(""),
                ],
                axis.dot(row, "difference", hollow=not apart),
                url(addresses.result(board.id, other)),
                note,
                anchor=slug(other),
                group=" minus ".join(sides) if first else "",
            )
        )
    return replace(
        _exhibit(board, model, "rivals", "differences from the other models", "Other model", lines),
        headers=["Difference", "Adjusted p"],
        about=f"{board.points.capitalize()} of the score, with 95% intervals; a filled dot is a separated pair",
        note="Separated: Holm-adjusted p under 0.05, on at least ten clusters. The intervals are not adjusted.",
        axis=axis,
    )
