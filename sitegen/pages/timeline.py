"""Change over time. Different versions of a benchmark are never joined by a line."""

from collections.abc import Iterator

from sitegen.charts.exhibit import Cell, Exhibit
from sitegen.charts.figures import Row
from sitegen.charts.geometry import Axis, Plot, Series, letter, place
from sitegen.config.fields import first_day
from sitegen.pages import text
from sitegen.pages.board import Board
from sitegen.pages.site import Site


def waves(site: Site, board: Board) -> list[Board]:
    """The dated benchmarks of this one's series and version that were scored the same way, oldest first."""

    def kind(other: Board) -> object:
        return other.config.series, other.config.version, other.config.synthetic, other.method

    found = [other for other in site.boards.values() if other.config.date and kind(other) == kind(board)]
    return sorted(found, key=lambda other: other.config.date or "") if board.config.series and board in found else []


def _calendar(dates: list[str], title: str) -> tuple[Axis, dict[str, float]]:
    """An axis that names its first and last date, and each date's place on it."""
    days = {date: first_day(date).toordinal() for date in sorted(dates)}
    first, last = min(days.values()), max(days.values())
    places = {date: round(12 + 72 * (day - first) / max(last - first, 1), 2) for date, day in days.items()}
    return Axis(0, 100, [(places[date], text.date(date[:7])) for date in (min(dates), max(dates))], title=title), places


def _scores(board: Board, rows: list[Row]) -> Axis:
    return Axis.around((row[end] for row in rows for end in ("value", "low", "high")), title=board.caption)


def _across_waves(board: Board, every: list[Board]) -> Exhibit:
    x, places = _calendar([wave.config.date or "" for wave in every], "When the models were run")
    y = _scores(board, [wave.estimate(model) for wave in every for model in board.models])
    lines, series = [], []
    for at, model in enumerate(board.models):
        rows = [(places[wave.config.date or ""], wave.estimate(model), model in wave.ranked) for wave in every]
        drawn = [place(x_at, y, row, interval=False) for x_at, row, ranked in rows if ranked]
        series.append(Series(letter(at), drawn))
        cells = [Cell.estimate(row) if ranked else Cell("not ranked" if row else "not run") for _, row, ranked in rows]
        lines.append(board.line(model, cells, key=letter(at), note=""))
    return Exhibit(
        "waves",
        "Each model across waves",
        "Model",
        [text.date(wave.config.date) for wave in every],
        lines,
        f"Version {board.config.version} only; 95% intervals in the table",
        "Changes between waves are not tested. The vertical axis shows part of the scale.",
        plot=Plot(x, y, series),
    )


def _successors(board: Board) -> Exhibit | None:
    registry = board.edition.publication.models
    released = {model: date for model in board.ranked if (date := registry.get(model).released)}
    families: dict[str, list[str]] = {}
    for model in sorted(released, key=lambda model: released[model]):
        families.setdefault(board.developer(model), []).append(model)
    families = {name: own for name, own in families.items() if name and len({released[model] for model in own}) > 1}
    if not (models := [model for own in families.values() for model in own]):
        return None
    x, places = _calendar([released[model] for model in models], "When the model was released")
    y = _scores(board, [board.estimate(model) for model in models])
    lines, series = [], []
    for at, (developer, own) in enumerate(families.items()):
        series.append(Series(letter(at), [place(places[released[model]], y, board.estimate(model)) for model in own]))
        for model in own:
            cells = [Cell(text.date(released[model])), Cell.estimate(board.estimate(model))]
            lines.append(board.line(model, cells, key=letter(at), note=developer))
    title, note = "Each developer’s successive models", "The vertical axis shows part of the scale."
    about = "On this benchmark, by release date"
    return Exhibit("successors", title, "Model", ["Released", "Score"], lines, about, note, plot=Plot(x, y, series))


def exhibits(site: Site, board: Board) -> Iterator[Exhibit | None]:
    if len(every := waves(site, board)) > 1:
        yield _across_waves(board, every)
    yield _successors(board)
