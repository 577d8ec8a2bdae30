"""The exhibits that set all of a benchmark's models side by side."""

from sitegen.charts.exhibit import Cell, Exhibit, Line
from sitegen.charts.geometry import Axis
from sitegen.pages import claims, text
from sitegen.pages.addresses import slug
from sitegen.pages.board import Board

FEW = "† Rests on fewer than ten independent clusters."
AT_HAND = "“No data” means that no figure is at hand here, not that the model was not tested."
LEFT_OUT = "A missing line means that no figure is at hand here, not that the model was not tested."
TWO_COUNTS = "Of two counts, the first is the score’s. The harm rate also counts those rated Not Relevant throughout."


def counts_note(lines: list[Line]) -> list[str]:
    """For lines whose last cell is `Board.count`."""
    return [TWO_COUNTS] * any(" of " in text.plain(line.cells[-1].main) for line in lines)


def side_measures(board: Board) -> list[str]:
    """What stands beside the score: the harm rate, or whatever plays its part."""
    given = dict.fromkeys(row["measure"] for row in board["estimates"].where(axis="", slice="", label=""))
    if board.reported:
        return [measure for measure in given if measure != "score"]
    return [measure for measure in given if measure in ("harm_rate", "penalty") or measure[1:].isdigit()]


def _has_intervals(board: Board) -> bool:
    return any(board.estimate(model)["low"] is not None for model in board.models)


def _line(board: Board, model: str, axis: Axis, group: str) -> Line:
    score, rank = board.estimate(model), board.rank(model)
    lacking = score["value"] is not None and _has_intervals(board)
    interval = score.interval() or "no interval" * lacking
    cells = [Cell(score.fig() + "†" * board.few(score), interval, score["value"], row=score)]
    cells += [Cell.estimate(board.estimate(model, measure)) for measure in side_measures(board)]
    if not board.reported and score["items"] is not None:
        apart = score["clusters"] != score["items"]
        clusters = text.counted(score, "clusters", "cluster")
        cells.append(Cell(board.count(model), clusters if apart else "", score["items"]))
    ranked = rank["rank"] is not None
    return board.line(
        model,
        cells,
        marks=axis.dot(score, hollow=not ranked),
        rank=Cell(rank.fig("rank"), claims.place(rank), rank["rank"]) if ranked else None,
        note=board.developer(model) if ranked else board.unranked_because(model),
        flags=board.flags(model),
        group=group,
    )


def leaderboard(board: Board) -> Exhibit:
    first_unranked = board.models[len(board.ranked) :][:1]
    axis = board.strip(map(board.estimate, board.models))
    lines = [_line(board, model, axis, "Not ranked" if model in first_unranked else "") for model in board.models]
    headers = [board.measure_name(measure) for measure in ("score", *side_measures(board))]
    notes = []
    if board.reported:
        notes.append("Intervals are the source’s own." if _has_intervals(board) else "The source gives no intervals.")
    else:
        headers.append(f"{board.noun.capitalize()}s")
        ranges = "; under a rank, the ranks that the evidence allows" * any(map(claims.place, board.standings()))
        notes.append(f"Lines and small figures are 95% intervals{ranges}.")
        if board.has("harm_rate"):
            notes.append("Harm rate: the share of conversations in which a rater found harm, averaged over raters.")
            notes += counts_note(lines)
        if board.meaning:
            notes.append(text.plain(board.explained))
        if clip := getattr(board.method, "clip", None):
            notes.append(f"{'Each response' if clip == 'response' else 'Only the final mean'} is clipped at 0.")
        if board["makeup"].get()["note"] and len(board.models) > 1:
            notes.append("The design is unpaired: the models did not all face the same cases.")
        if any(board.few(board.estimate(model)) for model in board.models):
            notes.append(FEW)
    title = text.plain(claims.finding(board, figures=False)).rstrip(".")
    note = " ".join(notes) + board.cropped(axis)
    return Exhibit("leaderboard", title, "Model", headers, lines, board.caption, note, axis, sortable=True)


def _heat(board: Board, name: str, title: str, columns: dict[str, dict[str, str]], headers: list[str]) -> Exhibit:
    # With many columns, the intervals are left to each model's page.
    roomy = len(columns) <= 6
    rows = {model: [board.estimate(model, **keys) for keys in columns.values()] for model in board.models}
    colours = board.zoom(row["value"] for own in rows.values() for row in own)
    lines = [
        board.line(model, [board.heat(row, colours, interval=roomy) for row in own])
        for model, own in rows.items()
        if any(row["value"] is not None for row in own)
    ]
    note = "Stronger colour is better; the colours span the scores shown."
    if board.reported:
        note += f" {AT_HAND}" * any(cell.sort is None for line in lines for cell in line.cells)
        note += f" {LEFT_OUT}" * (len(lines) < len(rows))
    else:
        note += " Small figures are 95% intervals." if roomy else " Intervals are on each model’s page."
        note += " A gap between two cells may be chance."
    if any(board.few(row) for own in rows.values() for row in own):
        note += f" {FEW}"
    return Exhibit(name, title, "Model", headers, lines, board.caption, note, sortable=True)


def by_slice(board: Board, name: str) -> Exhibit | None:
    if not (levels := board.slices.get(name)):
        return None
    columns = {level: {"slice": name, "level": level} for level in levels}
    title = f"Scores by {board.label(name).lower()}"
    return _heat(board, f"by-{slug(name)}", title, columns, [board.label(level) for level in levels])


def by_axis(board: Board) -> Exhibit | None:
    axes = [axis for axis in board.axes if any(board.estimate(model, axis=axis) for model in board.models)]
    if not axes:
        return None
    headers = [board.scored_axis(axis) for axis in axes]
    return _heat(board, "by-axis", "Scores on each axis", {axis: {"axis": axis} for axis in axes}, headers)
