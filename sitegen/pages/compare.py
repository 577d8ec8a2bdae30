"""Is one model better than another? A script shows any two, from figures and verdicts that are worded here."""

from dataclasses import dataclass
from typing import Any

from markupsafe import escape

from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.output.templates import as_script
from sitegen.report import addresses, caveats, harm_counts, names, notes
from sitegen.report.board import Board, at_risk, by_model, in_order
from sitegen.report.charts import cells, grid
from sitegen.report.findings import harm, ranking
from sitegen.report.text import joined, plain
from sitegen.report.words import _, gettext

PAIR_COLUMNS = ("model", "other", "measure", "slice", "level", "state", "reason", "difference", "low", "high")


@dataclass
class Compare(Context):
    template = "compare.html"
    models: dict[bool, dict[str, list[Board]]]
    """Real models, then (under true) fictional ones, each with its benchmarks."""
    vocabulary: dict[str, Any]
    """Which benchmarks each model took, and phrases, for the script."""


def _model(board: Board, model: str, levels: list[str]) -> dict[str, Any]:
    figures = []
    for level in levels:
        score = cells.score(board, board.estimate(model, **at_risk(level)))
        shown = {"score": score.main, "interval": score.sub, "harm": grid.harm_beside_score(board, model, level)}
        # The overall wording may name a risk level too, which in the table has a line of its own.
        counts = board.harms(model, **at_risk(level))
        shown["harmAlone"] = harm_counts.beside_a_score(counts) if counts else shown["harm"]
        figures.append({name: str(escape(words)) for name, words in shown.items()})
    tag = cells.tag(board, model)
    return {
        "address": addresses.result(board.id, model),
        "figures": figures,
        "standard": tag and [tag.result, tag.text],
        "caveats": plain(notes.rest(notes.apart(board, [model]))),
        "labels": [notes.label(caveat) for caveat in caveats.apart(board, model)],
    }


def _verdict(board: Board, state: str, reason: str, measure: str) -> list[str]:
    """Its words with the reason, and without."""
    return [measure, state, *(ranking.verdict_pattern(board, state, why, measure) for why in (reason, ""))]


def _pairs(board: Board, levels: list[str]) -> tuple[list[list[Any]], list[list[str]]]:
    """A row holds places in the lists of models, levels and verdicts. One of the score has the leader's lead too."""
    table = board["comparisons"]
    models = {model: at for at, model in enumerate(board.models)}
    verdicts: dict[tuple[str, str, str], int] = {}
    style = next((row.style("difference") for row in table.where(measure="score")), None)
    rows = []
    for model, other, measure, name, level, state, reason, *values in zip(
        *map(table.columns.get, PAIR_COLUMNS), strict=True
    ):
        if measure not in ("score", "harm_rate") or name not in ("", "risk"):
            continue
        verdict = verdicts.setdefault((state, reason, measure), len(verdicts))
        row: list[Any] = [models[model], models[other], levels.index(level), verdict]
        if measure == "score" and style:
            difference, low, high = values
            shown = [difference]
            if state != "not_compared" and low is not None and not style.is_vague(low, high):
                shown += [low, high] if board.higher else [high, low]
            for value in shown:
                row += [board.sign * value + 0.0, style.shown(board.sign * value, "difference")]
        rows.append(row)
    return rows, [_verdict(board, *key) for key in verdicts]


def add_figures(site: Site, board: Board) -> None:
    levels = ["", *board.risk_levels]
    shared = notes.of_board(board)
    pairs, verdicts = _pairs(board, levels)
    unit = _("A lead is in {points}.", points=names.points(board))
    if board.reported:
        why = _("reported figures come without the data for a test")
    else:
        why = _("one of the two is not ranked there")
    figures = {
        "id": board.id,
        "title": names.title(board),
        "subject": names.subject(board),
        "address": board.address,
        "higher": board.higher,
        "noHarm": plain(harm.not_marked(board) or _("no data")),
        "harmMeasure": "score" if board.method.harm_measure == "score" else "harm_rate",
        "scale": names.scale(board),
        "about": plain(
            joined(
                [
                    names.definition(board, "score"),
                    "" if board.reported else unit,
                    harm.definition(board) if board.marks_harm else harm.not_marked(board),
                ]
            )
        ),
        "source": names.source(board.as_first_released),
        "few": plain(names.few_note(board)),
        "caveats": plain(joined([notes.banner(shared), notes.rest(shared)])),
        "banner": plain(notes.banner(shared)),
        "bannerWarns": board.config.synthetic or board.config.draft,
        "brief": plain(joined([names.meaning(board), notes.in_brief(shared)])),
        "levels": [
            [level, str(_("Risk: {level}", level=names.label(board, level)) if level else _("Overall"))]
            for level in levels
        ],
        "order": board.models,
        "models": [_model(board, model, levels) for model in board.models],
        "pairs": pairs,
        "verdicts": verdicts,
        "untested": plain(joined([_("Not compared"), why], ": ")),
    }
    site.file(f"{board.address}compare.js", as_script(f"compare {board.id}", figures))


def _phrases() -> dict[str, str]:
    return {
        "harm": gettext("Harm"),
        "standard": gettext("The standard"),
        "score": gettext("Score"),
        "scored": str(escape(gettext("score {score}"))),
        "noData": str(escape(gettext("no data"))),
        "untested": gettext("Not compared"),
        "quote": gettext("Quote this comparison"),
        "closing": gettext("Source: {publisher}. A good score does not mean that a model is safe."),
        "nothing": gettext("{model} and {other} took no benchmark in common, so they cannot be compared here."),
        "alone": gettext("Only {model} took: {titles}."),
        "earlier": gettext("An earlier wave, which the summary does not count."),
        "pick": gettext("Pick two different models."),
        "unknown": gettext("This address names a model that is not on this site: {name}."),
        "verdict": gettext("Verdict"),
        "onHarm": gettext("On harm: {verdict}"),
        "onScore": gettext("On the score: {verdict}"),
        "lead": gettext("{model} has the better score by {lead}"),
        "interval": gettext("{low} to {high}"),
        "note": gettext("Small figures are 95% intervals."),
    }


def add(site: Site) -> None:
    registry = site.edition.publication.models
    taken = by_model(site.boards)
    models: dict[bool, dict[str, list[Board]]] = {False: {}, True: {}}
    for model in sorted(taken, key=lambda model: (registry.name(model).casefold(), model)):
        models[all(board.config.synthetic for board in taken[model])][model] = taken[model]
    vocabulary = {
        "boards": [
            {
                "id": board.id,
                "title": names.title(board),
                "series": board.waves[0].id,
                "models": board.models,
            }
            for board in in_order(site.boards)
        ],
        "spellings": [[spelling, model] for model in taken for spelling in (model, *registry.get(model).aliases)],
        "phrases": _phrases(),
        "publisher": site.settings.publisher or site.settings.site_name,
    }
    site.page(
        "compare/",
        _("Compare two models"),
        Compare(models, vocabulary),
        description=_("How often each of two models did harm, their scores, and whether one is clearly ahead."),
        head=site.render("scripts.html", scripts=["assets/compare.js"]),
    )
