"""Each model judge against people, on the judgments that both rated."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sitegen.readers.judgments import combined
from sitegen.scoring.calibration import aligned
from sitegen.scoring.differences import tested
from sitegen.scoring.harms import Responses
from sitegen.scoring.jackknife import clustered, single
from sitegen.scoring.methods.base import Measure, Tally, percent
from sitegen.scoring.methods.labels import LabelMethod
from sitegen.scoring.methods.rows import Bools, Floats, Ints
from sitegen.scoring.study import RESPONSE, UNIT, Study, stack

UNNAMED = "(judge)"
# The verdict of raters among whom none has a majority.
SPLIT = "(split)"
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
    rows = study.opinions
    raters = study.names("rater")
    audit = study.equals(rows, "use", "audit")
    scored = study.equals(rows, "use", "")
    idle = sorted(set(study.benchmark.judges or ()) - set(study.judges.values()))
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
    unit = combined(study.frame, UNIT)
    found = []
    people = study.method.usable(study.opinions.take(judge < 0)).index
    for at, name in enumerate(names):
        own = study.method.usable(study.opinions.take(judge == at)).index
        shared = own[np.isin(unit[own], unit[people])]
        if not len(shared):
            continue
        overlap = Overlap(name, study.alone(shared), study.alone(people[np.isin(unit[people], unit[own])]))
        if len(overlap.pairs()):
            found.append(overlap)
    return found


def _named(overlap: Overlap) -> tuple[list[str], list[Any]]:
    """The verdicts' names in order, and the place among them of each row of each side."""
    method = overlap.judge.method
    sides = [side.rows["verdict"] for side in (overlap.judge, overlap.people)]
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


def _majority(unit: Ints, verdict: Ints, split: int) -> Ints:
    """For each unit, the verdict that over half of its ratings give, or else `split`."""
    cells, counts = np.unique(unit * split + verdict, return_counts=True)
    cell_unit, cell_verdict = np.divmod(cells, split)
    winning = 2 * counts > np.bincount(unit)[cell_unit]
    found = np.full(unit.max() + 1, split)
    found[cell_unit[winning]] = cell_verdict[winning]
    return found


def confusion(found: list[Overlap]) -> Iterator[dict[str, Any]]:
    """Each unit counts once, with the verdict of most of each side. Before rules 3, once per pair of ratings."""
    for overlap in found:
        names, (ours, theirs) = _named(overlap)
        pairs = overlap.pairs()
        ours = ours[pairs["judge"]]
        theirs = theirs[pairs["people"]]
        if overlap.judge.rules >= 3:
            unit = pd.factorize(pairs["unit"])[0]
            ours = _majority(unit, ours, len(names))
            theirs = _majority(unit, theirs, len(names))
            names = [*names, SPLIT]
        cells, counts = np.unique(ours * len(names) + theirs, return_counts=True)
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

    ours, theirs = both(sums.sum(axis=1, keepdims=True))
    scores = {"one": ours[0], "judged": judge.measure.shown(ours)[0], "people": judge.measure.shown(theirs)[0]}
    return single(sums, lambda sums: np.subtract(*both(sums)), span) | scores


def lean(found: list[Overlap]) -> pd.DataFrame:
    """Over all models together. A judge's overall lean and those on its axes are one family of tests."""
    parts = []
    for overlap in found:
        judge = overlap.judge
        ours = _scores(judge)
        theirs = _scores(overlap.people)
        axes = [axis for axis in ours if axis in theirs]
        lines = [{"rater": overlap.name, "axis": axis} | _lean(ours[axis], theirs[axis], judge.span) for axis in axes]
        parts.append(tested(lines, judge.method.score_measure, judge.rules))
    return pd.concat(parts) if parts else pd.DataFrame()


def _flagged_by_most(side: Study, shared: Ints, flagged: Bools) -> tuple[Ints, Bools]:
    """Over the rows that both sides rated: where each response starts, and whether most readings flag it."""
    at = np.unique(shared)
    found = Responses(side.rows.pick(at), flagged[at])
    order = np.argsort(combined(side.frame.iloc[found.first], RESPONSE))
    return found.first[order], found.by_most[order]


def _alarms(overlap: Overlap) -> tuple[Ints, Bools, Ints, Bools] | None:
    """For the judge and then the people: a row of each response, and whether it is flagged.

    Before rules 3, of each pair of ratings instead.
    """
    judge = overlap.judge
    people = overlap.people
    ours = judge.method.flagged(judge.rows)
    theirs = people.method.flagged(people.rows)
    if ours is None or theirs is None:
        return None
    pairs = overlap.pairs()
    at = pairs["judge"].to_numpy()
    their_at = pairs["people"].to_numpy()
    if judge.rules < 3:
        return judge.rows.index[at], ours[at], people.rows.index[their_at], theirs[their_at]
    return *_flagged_by_most(judge, at, ours), *_flagged_by_most(people, their_at, theirs)


def misses(found: list[Overlap]) -> Iterator[dict[str, Any]]:
    """`missed`: of the harms that people flagged, those that the judge did not. `unconfirmed` is the reverse."""
    for overlap in found:
        alarms = _alarms(overlap)
        if alarms is None:
            return
        index, ours, their_index, theirs = alarms
        judge = overlap.judge
        cluster = judge.codes("cluster", index)
        levels = [("", np.ones(len(index), bool))]
        if "risk" in judge.benchmark.slices:
            # A second opinion's file need not repeat the levels.
            risk = judge.codes("risk", index)
            risk = np.where(judge.names("risk")[risk] == "", overlap.people.codes("risk", their_index), risk)
            levels += [(level, risk == code) for level, code in judge.levels("risk", risk)]
        for kind, flagged, confirmed in (("missed", theirs, ours), ("unconfirmed", ours, theirs)):
            for level, within in levels:
                lost = ~confirmed[flagged & within]
                share = clustered(cluster[flagged & within], [lost, np.ones(len(lost))], percent, 100)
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
