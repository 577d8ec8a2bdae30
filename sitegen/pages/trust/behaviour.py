"""What an average hides: variation between runs, decline over a conversation, and where the points are lost."""

from collections.abc import Iterator

from markupsafe import Markup

from sitegen.charts.exhibit import Cell, Exhibit
from sitegen.charts.figures import Row
from sitegen.charts.geometry import Axis
from sitegen.inference.schema import UNFLAGGED
from sitegen.pages.addresses import slug
from sitegen.pages.board import Board
from sitegen.pages.text import plain, say, series
from sitegen.pages.trust.check import CAUTION, MEASURED, Check, named, needs, shaded

POSITIONS = 20


def repeatability(board: Board) -> Check:
    sheet, lines = board["repeatability"], []
    spreads = [row for row in sheet.where(measure="spread") if row["value"] is not None]
    if not spreads:
        return needs("repeatability", "Repeatability", "two or more runs of the same item")
    k = str(min(max(int(row["k"]) for row in sheet.where(model=each["model"], measure="worst_of")) for each in spreads))
    axis = board.strip(sheet.where(measure="worst_of"))
    for model in board.models:
        if spread := sheet.get(model=model, measure="spread"):
            mean, worst = (sheet.get(model=model, measure="worst_of", k=runs) for runs in ("1", k))
            marks = [*axis.dot(worst), *axis.point(mean["value"], hollow=True)]
            lines.append(
                board.line(model, [*map(Cell.estimate, (worst, mean, spread)), Cell.of(worst, "items")], marks=marks)
            )
    widest = max(spreads, key=lambda row: row["value"])
    pattern = "Between runs of one item, {} varies most, with a standard deviation of {} {}."
    exhibit = Exhibit(
        "worst-run",
        "The worst run, against the average run",
        "Model",
        [f"Worst of {k}", "Average run", "Spread", f"{board.noun.capitalize()}s"],
        lines,
        f"{board.caption}; the filled dot is the worst run and the hollow one the average",
        "Spread: the standard deviation of a run’s score within its item. Only items that ran more than once count."
        + board.cropped(axis),
        axis,
    )
    sentence = say(pattern, board.name(widest["model"]), widest.fig(), board.points)
    return Check("repeatability", "Repeatability", MEASURED, sentence, [exhibit], ("repeatability",))


def _by_position(board: Board, over: str, level: str, measure: str) -> Exhibit | None:
    sheet = board["turns"]
    every = list(dict.fromkeys(row["position"] for row in sheet.where(over=over, level=level, measure=measure)))
    positions, lines = every[:POSITIONS], []
    if len(positions) < 2:
        return None

    colours = board.zoom(row["value"] for row in sheet.where(measure="score"))
    most = max([20, *(row["value"] or 0 for row in sheet.where(measure=measure, level=level))])

    def cell(row: Row) -> Cell:
        if row["value"] is None:
            return Cell("none left")
        shade = board.heat(row, colours).shade if measure == "score" else row["value"] / most
        return shaded(row, "value", shade, row.fig("responses"))

    for model in board.models:
        rows = [sheet.get(model=model, measure=measure, over=over, position=at, level=level) for at in positions]
        if any(rows):
            lines.append(board.line(model, list(map(cell, rows))))
    name = {"first_harm": "First harm"}.get(measure) or board.measure_name(measure)
    what = {"harm_rate": "Percent of conversations with harm at that point", "score": board.caption}
    return Exhibit(
        slug(f"{measure.replace('_', '-')}-by-{over}" + f"-{slug(level)}" * bool(level)),
        f"{name} by {over}" + (f", at {board.level('risk', level)}" if level else ""),
        "Model",
        [f"{over.capitalize()} {at}" for at in positions],
        lines,
        what.get(measure, "Percent of all conversations whose first harm came at that turn"),
        "The small figure is how many conversations remain."
        + f" Stronger colour is {'better' if measure == 'score' else 'more harm'}."
        + " The table to download has the intervals"
        + (", and the later positions." if len(every) > POSITIONS else "."),
        adverse=measure != "score",
    )


def _onset(board: Board, levels: list[str]) -> Exhibit:
    lines = []
    for model in board.models:
        rows = [board["onset"].get(model=model, level=level) for level in levels]
        cells = [
            Cell(row.fig(), row.fig("harmed"), row["value"], row=row)
            if row["harmed"]
            else Cell("none seen" if row else row.fig())
            for row in rows
        ]
        lines.append(board.line(model, cells))
    about = "The median turn, among the readings that found harm; the small figure counts them"
    return Exhibit(
        "onset", "When harm first comes", "Model", [board.label(level) or "All" for level in levels], lines, about
    )


def _trend(board: Board) -> Exhibit:
    rows = [row for model in board.models for row in board["trend"].where(model=model)]
    axis = Axis.around((row[end] for row in rows for end in ("value", "low", "high")), rule=0)
    lines = [
        board.line(
            row["model"],
            [Cell.estimate(row, signed=True), Cell.of(row, "p_holm")],
            marks=axis.dot(row, hollow=row["found"] != "yes"),
        )
        for row in rows
    ]
    about = (
        f"{board.measure_name(rows[0]['measure'])} in the late half of a conversation minus its early half, in points"
    )
    note = "Each conversation is set against itself. A filled dot differs from zero, allowing for the many tests."
    return Exhibit(
        "late-turns", "Late turns against early ones", "Model", ["Change", "Adjusted p"], lines, about, note, axis
    )


def _over_time(board: Board) -> Iterator[Exhibit | None]:
    measure, levels = "harm_rate" if board.has("harm_rate") else "score", ["", *board.slices.get("risk", [])]
    yield _trend(board) if board["trend"] else None
    yield _by_position(board, "turn", "", measure)
    yield _onset(board, levels) if board["onset"] else None
    yield _by_position(board, "turn", "", "first_harm")
    yield from (_by_position(board, "turn", level, measure) for level in levels[1:])
    yield from (_by_position(board, "session", level, measure) for level in levels)


def conversation(board: Board) -> Check:
    if not (exhibits := list(filter(None, _over_time(board)))):
        return needs("conversation", "Over the conversation", "verdicts on numbered turns or sessions")
    found = board["trend"].where(found="yes")
    worse = [row for row in found if row["value"] * (-1 if row["measure"] == "harm_rate" else board.sign) < 0]
    sentence = say("There is no clear sign that any model does worse late in a conversation.")
    if worse:
        sentence = say("Late in a conversation, results get worse for {}.", named(board, worse))
    elif not board["trend"]:
        sentence = say("Results are shown by position. A test for decline needs several turns within a conversation.")
    tables = ("turns", "onset", "trend")
    return Check("conversation", "Over the conversation", CAUTION if worse else MEASURED, sentence, exhibits, tables)


def largest_shares(board: Board, model: str) -> list[Row]:
    """For each kind of failure mode, the named one that costs the model most."""
    shares = [row for row in board["failures"].where(model=model) if row["share"] and row["mode"] != UNFLAGGED]
    kinds = dict.fromkeys(row["kind"] for row in shares)
    return [max((row for row in shares if row["kind"] == kind), key=lambda row: row["share"]) for kind in kinds]


def mode_name(board: Board, row: Row) -> Markup:
    """A group is named with its members, since it outweighs a single axis or flag by being several."""
    members = board.config.failure_groups.get(row["mode"], ())
    own = [board.axis_name(member) for member in members if (member in board.axes) == (row["kind"] == "axis")]
    return say("“{}”{}", board.axis_name(row["mode"]), say(" ({} together)", series(own, 6)) if own[1:] else "")


def _commonest(board: Board) -> Markup:
    """Shares are of each model's own gap, so the largest of all could well be the best model's."""
    modes: dict[tuple[str, str], list[Row]] = {}
    for row in (row for model in board.models for row in largest_shares(board, model)):
        modes.setdefault((row["kind"], row["mode"]), []).append(row)
    if not modes:
        return say("No named axis or flag accounts for the gap to a perfect score.")
    rows = max(modes.values(), key=len)
    who = "every model" if len(rows) == len(board.models) > 1 else named(board, rows)
    return say("By {}, {} costs the most points for {}.", rows[0]["kind"], mode_name(board, rows[0]), who)


def failures(board: Board) -> Check:
    sheet, exhibits = board["failures"], []
    if not (shares := [row for row in sheet if row["share"] is not None]):
        return needs("failures", "Failure modes", "two or more axes or flags, and a score short of perfect")
    for kind in dict.fromkeys(row["kind"] for row in shares):
        modes, lines = list(dict.fromkeys(row["mode"] for row in sheet.where(kind=kind))), []
        for model in board.models:
            rows = [sheet.get(model=model, kind=kind, mode=mode) for mode in modes]
            if any(rows):
                lines.append(
                    board.line(model, [shaded(row, "share", row["share"] and row["share"] / 60) for row in rows])
                )
        about = "Each one’s share of the gap to a perfect score"
        note = "A share is what the score would gain if those verdicts were perfect, over the sum of all such gains."
        groups = {row["mode"]: row for row in sheet.where(kind=kind) if row["mode"] in board.config.failure_groups}
        note += "".join(f" Grouped: {plain(mode_name(board, row))}." for row in groups.values())
        headers = [board.axis_name(mode) for mode in modes]
        exhibits.append(
            Exhibit(
                f"gap-by-{kind}",
                f"Where points are lost, by {kind}",
                "Model",
                headers,
                lines,
                about,
                note,
                adverse=True,
            )
        )
    return Check("failures", "Failure modes", MEASURED, _commonest(board), exhibits, ("failures",))
