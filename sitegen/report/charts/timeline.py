"""Change over time. A line joins two waves only where they are the same test."""

import unicodedata
from dataclasses import replace

from sitegen.config.fields import first_day
from sitegen.report import addresses, names
from sitegen.report.addresses import url
from sitegen.report.board import Board
from sitegen.report.charts import cells, overview
from sitegen.report.charts.chart import Cell, Chart
from sitegen.report.charts.geometry import Axis, Plot, Series, letter, place
from sitegen.report.charts.grid import harm_beside_score
from sitegen.report.findings import harm, waves
from sitegen.report.text import Legend, isolated, joined
from sitegen.report.words import _, date, gettext

MOST_DRAWN = 12
# A name that is wider than this many letters would not fit beside its line, so the plot uses keys instead.
NAME_WIDTH = 20


def _calendar(dates: list[str], title: str) -> tuple[Axis, dict[str, float]]:
    """An axis that names as many of its dates as have room, and each date's place on it."""
    days = {one: first_day(one).toordinal() for one in sorted(dates)}
    first = min(days.values())
    length = max(max(days.values()) - first, 1)
    places = {one: round(12 + 76 * (day - first) / length, 2) for one, day in days.items()}
    ticks: list[tuple[float, str]] = []
    for one, at in places.items():
        if not ticks or one == max(dates) or min(at - ticks[-1][0], 88 - at) > 30:
            ticks.append((at, date(one[:7], brief=True)))
    return Axis(0, 100, ticks, title=title), places


def _fits(name: str) -> bool:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in name) <= NAME_WIDTH


def _plot(board: Board, models: list[str]) -> Plot | None:
    every = board.waves
    if len({(wave.low, wave.high, wave.higher) for wave in every}) > 1:
        return None
    x, places = _calendar([wave.config.date or "" for wave in every], gettext("When the models were run"))
    values = [wave.estimate(model)["value"] for wave in every for model in models if model in wave.ranked]
    y = replace(cells.zoom(board, values), title=names.caption(board))
    named = all(_fits(board.name(model)) for model in models)
    series = []
    for number, model in enumerate(models):
        own = [wave for wave in every if model in wave.ranked]
        points = [place(places[wave.config.date or ""], y, wave.estimate(model), interval=False) for wave in own]
        breaks = frozenset(at for at in range(1, len(own)) if not waves.is_same_test(own[at], model, own[at - 1]))
        series.append(Series(isolated(board.name(model)) if named else letter(number), points, breaks))
    return Plot(x, y, series, named)


def _in_wave(wave: Board, model: str) -> Cell:
    if model not in wave.models:
        return cells.absent(_("not run"))
    found = cells.score(wave, wave.estimate(model)) if model in wave.ranked else cells.absent(_("not ranked"))
    if overview.shows_harm_counts(wave) and wave.harms(model):
        return replace(found, harm=harm_beside_score(wave, model))
    return found


def across_waves(board: Board) -> Chart | None:
    every = board.waves
    if len(every) < 2:
        return None
    homes = {model: wave for wave in (*every, board) for model in wave.models}
    models = list(dict.fromkeys([*board.models, *homes]))
    ever_ranked = [model for model in models if any(model in wave.ranked for wave in every)]
    drawn = ever_ranked[:MOST_DRAWN]
    plot = _plot(board, drawn) if drawn else None
    keys = {model: letter(at) for at, model in enumerate(drawn)} if plot and not plot.named else {}
    lines = []
    for model in models:
        own = [_in_wave(wave, model) for wave in every]
        href = url(addresses.result(homes[model].id, model))
        lines.append(cells.line(board, model, own, note=waves.change(board, model), href=href, key=keys.get(model, "")))
    sentences = [harm.definition(board) if overview.shows_harm_counts(board) else ""]
    if plot:
        if any(one.breaks for one in plot.series):
            broken = _("A line is broken where two waves are not the same test.")
            sentences.append(Legend(broken, _("Not all the waves are the same test.")))
        if len(ever_ranked) > len(drawn):
            sentences.append(Legend(_("Only the first models are drawn.")))
        sentences.append(cells.cropped_note(board, plot.y))
    elif drawn:
        sentences.append(_("The waves have different scales, so they are not drawn together."))
    sentences.append(cells.few_note(board, (wave.estimate(model) for wave in every for model in wave.ranked)))
    return Chart(
        "waves",
        _("Each model across waves"),
        [date(wave.config.date) for wave in every],
        lines,
        about=_("Version {version} only, with 95% intervals", version=board.config.version),
        note=joined(sentences),
        plot=plot,
    )


def successors(board: Board) -> Chart | None:
    registry = board.edition.publication.models
    released = {model: registry.get(model).released or "" for model in board.ranked}
    families: dict[str, list[str]] = {}
    for model in sorted(board.ranked, key=lambda model: released[model]):
        if released[model] and board.developer(model):
            families.setdefault(board.developer(model), []).append(model)
    families = {maker: own for maker, own in families.items() if len({released[model] for model in own}) > 1}
    models = [model for own in families.values() for model in own]
    if not models:
        return None
    x, places = _calendar([released[model] for model in models], gettext("When the model was released"))
    y = Axis.around(cells.ends(map(board.estimate, models)), title=names.caption(board))
    lines = []
    series = []
    for at, (maker, own) in enumerate(families.items()):
        series.append(Series(letter(at), [place(places[released[model]], y, board.estimate(model)) for model in own]))
        for model in own:
            shown = [Cell(date(released[model])), cells.estimate(board.estimate(model))]
            lines.append(cells.line(board, model, shown, key=letter(at), note=maker))
    return Chart(
        "successors",
        _("Each developer’s successive models"),
        [_("Released"), _("Score")],
        lines,
        about=_("On this benchmark, by release date"),
        note=cells.cropped_note(board, y),
        plot=Plot(x, y, series),
    )
