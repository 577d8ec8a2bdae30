"""What makes a score, or a whole board, less comparable than it looks: as rows, and as warnings to the publisher."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sitegen.errors import listed
from sitegen.scoring import evenness, setups
from sitegen.scoring.calibration import Audit
from sitegen.scoring.comparisons import Contestants
from sitegen.scoring.gaps import Gaps
from sitegen.scoring.methods.rows import Floats
from sitegen.scoring.ranking import ByParts
from sitegen.scoring.study import EstimateKey, Study

SHORT = 2 / 3
BLANKS = 0.01
# What a model has, and the fix. The readers warn of uneven raters, with the row.
UNEVEN = {
    "turns": ("lacks {:.3g}% of the turns within its conversations", "Add the missing turns."),
    "readings": (
        "has {:.3g} readings per item, over its runs and raters",
        "Give every model the same runs and raters.",
    ),
    "weights": ("has items with {:.3g} times the ratings of others, and they are pooled", "Repeat every item alike."),
    "set_aside": ("has {:.3g}% of its ratings set aside as not relevant", "Check those ratings."),
    "coverage": ("is ranked on {:.3g}% of the test", "Add the missing results, or raise 'min_coverage'."),
}


def _short_turns(study: Study, means: Floats) -> Iterator[dict[str, Any]]:
    typical = np.nan if np.isnan(means).all() else np.nanmedian(means)
    for model in np.flatnonzero(means < SHORT * typical - 1e-12):
        yield {"model": study.models[model], "value": means[model], "typical": typical}


def _blanks(study: Study, gaps: Gaps) -> Iterator[dict[str, Any]]:
    """Each model whose gaps could cost it a place, or a hundredth of the scale."""
    measure = study.method.score_measure
    actual = measure.shown(study.values(study.score))
    at_worst = measure.shown(gaps.at_worst(EstimateKey("score")))
    count, due = gaps.responses()
    for model in np.flatnonzero(count):
        loss = study.sign * (actual[model] - at_worst[model])
        leads = study.sign * (actual[model] - actual[gaps.coverage.ranked])
        if loss >= BLANKS * measure.span - 1e-9 or ((leads > 1e-9) & (leads <= loss + 1e-9)).any():
            counts = {"count": count[model], "total": due[model]}
            yield {"model": study.models[model], "value": at_worst[model], "typical": actual[model]} | counts


def cautions(contestants: Contestants) -> list[dict[str, Any]]:
    coverage = contestants.coverage
    assert isinstance(coverage, ByParts)
    study = coverage.study
    found: list[dict[str, Any]] = []
    if coverage.unpaired and study.entered.sum() > 1:
        found.append({"kind": "unpaired", "what": "declared" if study.benchmark.design == "unpaired" else ""})
    elif study.rules >= 3 and setups.share_of_other_questions(study).any():
        found.append({"kind": "unpaired", "what": "questions"})
    unscored, items = coverage.unscored_items()
    if unscored:
        found.append({"kind": "unscored_items", "count": unscored, "total": items})
    for name in study.benchmark.slices:
        disputed = len(study.disputed_items(name))
        if disputed:
            found.append({"kind": "two_levels", "what": name, "count": disputed, "total": items})
    turns, missing_turns = evenness.turns(study)
    found += [{"kind": "short_turns"} | row for row in _short_turns(study, turns)]
    found += [{"kind": "uneven"} | row for row in evenness.uneven(study, coverage, missing_turns)]
    found += [{"kind": "run_differently"} | row for row in setups.run_differently(study)]
    if contestants.gaps:
        found += [{"kind": "blanks"} | row for row in _blanks(study, contestants.gaps)]
    return found + list(contestants.audit.cautions(coverage.ranked))


def _with_commas(values: str) -> str:
    return values.replace("|", ", ")


def _warning(study: Study, row: Any) -> tuple[str, str, str] | None:
    things = f"{study.benchmark.method.noun}s"
    match row.kind:
        case "unpaired" if not row.what:
            cause = "The models did not take the same test, so a difference may come from the items."
            return "unpaired", cause, "Add the missing results, or write 'design: unpaired' if this is on purpose."
        case "unpaired" if row.what == "questions":
            cause = "The models were asked different things under the same ids, so they did not take the same test."
            return "unpaired", cause, "Run every model on one set of questions. Until then no lead is claimed."
        case "unscored_items":
            cause = f"{row.count:,} of {row.total:,} {things} enter no score, though they were rated."
            fix = "A rubric needs a criterion with positive points, and a verdict on every criterion."
            return "unscored items", cause, fix
        case "two_levels":
            names = listed(study.names("item")[study.disputed_items(row.what)], 8)
            cause = f"The level of {row.what!r} differs from model to model on {row.count:,} {things}: {names}."
            return "item in two levels", cause, "Give each item one level. Where many differ, no level is compared."
        case "short_turns":
            cause = f"{row.model} has fewer rated turns per conversation: {row.value:.3g} against {row.typical:.3g}."
            return "short conversations", cause, "Add any missing turns. The site says this beside its score."
        case "uneven" if row.what in UNEVEN:
            has, fix = UNEVEN[row.what]
            where = f" at the risk level {row.own!r}" if row.own else ""
            cause = f"{row.model} {has.format(row.value)}{where}; for the typical model it is {row.typical:.3g}."
            return "tested unevenly", cause, f"{fix} The site says this beside its score."
        case "run_differently":
            usual = f"most have {_with_commas(row.usual)}" if row.usual else "most have another, or state none"
            cause = (
                f"{row.model} was run differently. Its {row.what.replace('_', ' ')}: {_with_commas(row.own)}; {usual}."
            )
            if row.what in setups.CHANGE_THE_TEST:
                return "run differently", cause, "Run them all alike. Models that differ in this are not compared."
            fix = "Run it as the others were, or state theirs under 'run'. The site says this beside its score."
            return "run differently", cause, fix
        case "audit_unlike":
            cause = f"The audit of {row.model} does not look random: it was judged {row.value:.3g}"
            fix = "Draw the sample with 'sitegen sample'. A hand-picked one is 'use: agreement'."
            return "audit unlike the rest", f"{cause}, and the rest {row.typical:.3g}.", fix
    return None


def warnings(study: Study, audit: Audit, table: pd.DataFrame) -> Iterator[tuple[str, str, str]]:
    """The kind, the cause and the fix. What an audit finds is a result, not a fault in the input."""
    yield from filter(None, (_warning(study, row) for row in table.itertuples()))
    if audit.exists and not audit.size:
        cause = "No response has both a scored and an audit rating, so the audit corrects nothing."
        yield "unmatched audit", cause, "Give the audit's rows the model, item, run and session of the scored ones."
    if study.benchmark.design == "unpaired" and study.entered.sum() > 1 and "unpaired" not in set(table["kind"]):
        cause = "The design is declared unpaired, but at least half the models took one test, so all are held to it."
        yield "not unpaired", cause, "Remove 'design', or put the models that took another test on their own board."
