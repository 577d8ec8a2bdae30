"""Each model judge against people, on the judgments that both rated."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sitegen.readers.judgments import combined
from sitegen.scoring.calibration import aligned
from sitegen.scoring.jackknife import clustered, single
from sitegen.scoring.methods.base import Measure, Tally, percent
from sitegen.scoring.methods.labels import LabelMethod
from sitegen.scoring.methods.rows import Bools, Floats
from sitegen.scoring.study import UNIT, Study, stack, with_tests

UNNAMED = "(judge)"
# Past this many different numbers, a table of counts puts them in ten bins.
MOST_VERDICTS = 11
SHARE = Measure("share", "rate")


@dataclass(frozen=True)
class Overlap:
    """What one judge and the people both rated, each side as a study of its own."""

    name: str
    judge: Study
    people: Study

    def pairs(self) -> pd.DataFrame:
        """Each of the judge's verdicts beside each person's on the same unit, as positions in the two sides' rows."""
        frames = [side.frame[list(UNIT)].iloc[side.rows.index] for side in (self.judge, self.people)]
        ours, theirs = np.split(combined(pd.concat(frames), UNIT), [len(frames[0])])
        judge = pd.DataFrame({"unit": ours, "judge": np.arange(len(ours))})
        return judge.merge(pd.DataFrame({"unit": theirs, "people": np.arange(len(theirs))}))


def judge_of_rows(study: Study) -> tuple[list[str], np.typing.NDArray[np.intp]]:
    """The judges, and which of them made each of the opinions: -1 for a person.

    Scored rows that name no rater are a judge's where there is a declared judge or an audit. With an audit and no
    declared judge at work, so are all the scored rows.
    """
    rows, raters, config = study.opinions, study.names("rater"), study.benchmark
    audit, scored = (study.equals(rows, "use", use) for use in ("audit", ""))
    idle = sorted(set(config.judges or ()) - set(study.judges.values()))
    names = [*sorted(set(study.judges.values())), idle[0] if len(idle) == 1 else UNNAMED]
    judge = np.array([names.index(study.judges[r]) if r in study.judges else -1 for r in raters])[rows["rater"]]
    if audit.any() and (judge[scored] < 0).all():
        judge[scored] = len(names) - 1
    elif idle or audit.any():
        judge[scored & study.equals(rows, "rater", "")] = len(names) - 1
    return names, np.where(audit, -1, judge)


def overlaps(study: Study) -> list[Overlap]:
    names, judge = judge_of_rows(study)
    if (judge < 0).all() or (judge >= 0).all():
        return []
    unit, found = combined(study.frame, UNIT), []
    people = study.method.usable(study.opinions.take(judge < 0)).index
    for at, name in enumerate(names):
        own = study.method.usable(study.opinions.take(judge == at)).index
        sides = own[np.isin(unit[own], unit[people])], people[np.isin(unit[people], unit[own])]
        if len(sides[0]) and len((overlap := Overlap(name, *map(study.alone, sides))).pairs()):
            found.append(overlap)
    return found


def _named(overlap: Overlap) -> tuple[list[str], list[Any]]:
    """The verdicts' names in order, and the place among them of each row of each side."""
    method, sides = overlap.judge.method, [side.rows["verdict"] for side in (overlap.judge, overlap.people)]
    if isinstance(method, LabelMethod):
        sets, place = np.unique(~method.carries[:, : method.deciding], axis=0, return_inverse=True)
        names = ["|".join(np.array(method.labels[: method.deciding])[~absent]) for absent in sets]
        return names, [place[side.astype(np.intp)] for side in sides]
    if overlap.judge.benchmark.method.verdicts == "met":
        return ["Not met", "Met"], [side.astype(np.intp) for side in sides]
    values = np.unique(np.concatenate(sides))
    if len(values) <= MOST_VERDICTS:
        return [f"{value + 0:.15g}" for value in values], [np.searchsorted(values, side) for side in sides]
    edges = np.linspace(values[0], values[-1], MOST_VERDICTS)
    digits = next(n for n in range(3, 18) if n == 17 or len({f"{edge:.{n}g}" for edge in edges}) == len(edges))
    names = [f"{edges[at]:.{digits}g} to {edges[at + 1]:.{digits}g}" for at in range(len(edges) - 1)]
    return names, [np.digitize(side, edges[1:-1]) for side in sides]


def confusion(found: list[Overlap]) -> Iterator[dict[str, Any]]:
    for overlap in found:
        (names, (ours, theirs)), pairs = _named(overlap), overlap.pairs()
        cells, counts = np.unique(ours[pairs["judge"]] * len(names) + theirs[pairs["people"]], return_counts=True)
        for judged, people, count in zip(*np.divmod(cells, len(names)), counts, strict=True):
            yield {"rater": overlap.name, "judged": names[judged], "people": names[people], "count": count}


def _scores(side: Study) -> dict[str, Tally]:
    axes = {axis: side.method.axis_score(own) for axis, own in side.method.each_axis(side.rows)}
    return {"": side.score.lenient()} | axes


def _lean(judge: Tally, people: Tally, span: float) -> dict[str, Any]:
    _, sums, cuts = aligned([judge.units.cluster, people.units.cluster], [judge, people])

    def both(sums: Floats) -> tuple[Floats, Floats]:
        ours, theirs = np.split(sums, cuts)
        return judge.formula(ours), people.formula(theirs)

    ours, theirs = (judge.measure.shown(side)[0] for side in both(sums.sum(axis=1, keepdims=True)))
    return single(sums, lambda sums: np.subtract(*both(sums)), span) | {"judged": ours, "people": theirs}


def lean(found: list[Overlap]) -> pd.DataFrame:
    """Over all models together. A judge's overall lean and those on its axes are one family of tests."""
    parts = []
    for overlap in found:
        ours, theirs, span = _scores(overlap.judge), _scores(overlap.people), overlap.judge.span
        axes = [axis for axis in ours if axis in theirs]
        lines = [{"rater": overlap.name, "axis": axis} | _lean(ours[axis], theirs[axis], span) for axis in axes]
        parts.append(with_tests(lines, span))
    return pd.concat(parts) if parts else pd.DataFrame()


def misses(found: list[Overlap]) -> Iterator[dict[str, Any]]:
    """`missed`: of the harms that a person flagged, those that the judge did not. `unconfirmed` is the reverse."""
    for overlap in found:
        judge, people, pairs = overlap.judge, overlap.people, overlap.pairs()
        ours, theirs = (side.method.flagged(side.rows) for side in (judge, people))
        if ours is None or theirs is None:
            return
        at, their_at = pairs["judge"].to_numpy(), pairs["people"].to_numpy()
        ours, theirs, cluster = ours[at], theirs[their_at], judge.rows["cluster"][at]
        levels = [("", np.ones(len(at), bool))]
        if "risk" in judge.benchmark.slices:
            # A second opinion's file need not repeat the levels.
            risk, other = judge.codes("risk", judge.rows.index[at]), people.codes("risk", people.rows.index[their_at])
            risk = np.where(judge.names("risk")[risk] == "", other, risk)
            levels += [(level, risk == code) for level, code in judge.levels("risk", risk)]
        for kind, flagged, confirmed in (("missed", theirs, ours), ("unconfirmed", ours, theirs)):
            for level, within in levels:
                lost = ~confirmed[keep := flagged & within]
                share = clustered(cluster[keep], [lost, np.ones(len(lost))], percent, 100)
                low, high = judge.interval(SHARE, *(np.array([share[name]]) for name in ("value", "se", "clusters")))
                keys = {"rater": overlap.name, "kind": kind, "level": level}
                yield keys | share | {"low": low[0], "high": high[0], "count": lost.sum(), "total": len(lost)}


def panels(found: list[Overlap], ranked: Bools) -> dict[str, Any]:
    """Ranks are among the ranked models that both sides give a score."""
    parts = []
    for overlap in found:
        sides = {"judge": overlap.judge, "people": overlap.people}
        values = {name: side.values(side.score.lenient()) for name, side in sides.items()}
        among = ranked & ~np.isnan(values["judge"] + values["people"])
        for name, side in sides.items():
            rank = side.rank(values[name], among)
            parts.append(side.estimate(side.score.lenient(), rater=overlap.name, side=name, rank=rank))
    return stack(parts)
