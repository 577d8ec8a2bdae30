"""What has moved since a release, and why."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sitegen.config import models, options, settings
from sitegen.config.corrections import Terms
from sitegen.config.methods import METHODS
from sitegen.config.models import Models
from sitegen.config.publication import RESULTS
from sitegen.errors import Problems
from sitegen.record import changes, conclusions, store
from sitegen.record import events as story
from sitegen.record import history as record
from sitegen.record.events import Event
from sitegen.record.history import History
from sitegen.record.snapshot import Snapshot
from sitegen.record.store import Release
from sitegen.report.numbers import digits_to_tell, number
from sitegen.site import load

HEADER = ("Model", "Score", "Rank", "Figures changed")
EACH_MODEL = {
    "models added": "Model added: {}.",
    "models removed": "Model removed: {}.",
    "models retired": "Model retired: {}.",
    "self-reported": "Self-reported: {} was run by its own maker.",
}
SENTENCES = {
    "benchmark added": "Benchmark added, with {models}.",
    "wave added": "New wave, with {models}.",
    "benchmark removed": "Benchmark removed.",
    "model renamed": "Model renamed: {old} is {new}.",
    "judges": "Changed disclosure: {key} was {old}, and is {new}.",
    "disclosure": "Changed disclosure: {key} was {old}, and is {new}.",
    "method": "Changed method: {key} was {old}, and is {new}.",
    "setting": "Changed description: {key} was {old}, and is {new}.",
    "series": "Series: was {old}, and is {new}.",
    "requirement": "Requirement {key}: was {old}, and is {new}.",
    "new data": "New data: {old} of {new} source files are new or changed.",
    "less data": "Less data: there were {old} source files.",
    "audit removed": "People's audit of the judge was removed.",
    "replies": "Changed replies from developers.",
    "runs": "Changed details of how the models were run.",
    "description": "Changed description: its summary, notes, limits or credits.",
    "rules": "Changed rules: sitegen's scoring rules went from version {old} to {new}.",
}
CONCLUSIONS = {"none": "no finding", "ahead": "clearly ahead"}
WAVES = {"changes": "score since the last wave", "harm_changes": "harm rate since the last wave"}
MOST_FINDINGS = 10
MOVES_FIGURES = {"models added", "models removed", "models retired", "model renamed", "new data", "less data", "method"}


@dataclass(frozen=True)
class Section:
    """One benchmark: the causes in sentences, and a row per model that moved."""

    id: str
    causes: list[str]
    rows: list[tuple[str, ...]] = field(default_factory=list)


def _escaped(text: str) -> str:
    """A name from a result file must not become a link, a mention or a cell's end in a pull request."""
    return re.sub(r"[\\`*_\[\]<>|&~@#$]", r"\\\g<0>", " ".join(text.split()))


@dataclass(frozen=True)
class Diff:
    """`span` completes "Changes ..."; it is blank before the first release."""

    span: str
    sections: list[Section]
    advice: list[str] = field(default_factory=list)

    def _lead(self) -> str:
        if not self.span:
            return "Nothing has been released yet."
        return f"Changes {self.span}" if self.sections else f"No figure, method or disclosure has changed {self.span}."

    def text(self) -> str:
        lines = [self._lead()]
        for section in self.sections:
            lines += ["", section.id, *(f"  - {cause}" for cause in section.causes)]
            rows = [HEADER, *section.rows] if section.rows else []
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            lines += [f"    {'  '.join(map(str.ljust, row, widths))}".rstrip() for row in rows]
        return "\n\n".join(["\n".join(lines), *self.advice])

    def markdown(self) -> str:
        lines = [("## " if self.span and self.sections else "") + _escaped(self._lead())]
        for section in self.sections:
            lines += ["", f"### {_escaped(section.id)}", "", *(f"- {_escaped(cause)}" for cause in section.causes)]
            rows = [HEADER, ("---",) * len(HEADER), *section.rows] if section.rows else []
            lines += [*([""] if rows else []), *(f"| {' | '.join(map(_escaped, row))} |" for row in rows)]
        return "\n\n".join(["\n".join(lines), *map(_escaped, self.advice)])


def _causes(event: Event) -> list[str]:
    if event.kind in EACH_MODEL:
        return [EACH_MODEL[event.kind].format(model) for model in event.models]
    names = ", ".join(event.models)
    said = SENTENCES[event.kind].format(
        key=".".join(event.key), old=_in_words(event.old), new=_in_words(event.new), models=names
    )
    if event.kind == "rules":
        said += " That moved intervals, and no score." if event.intervals else " That moved no score or interval."
        said += f" It moved the rank of {names}." if names else ""
    return [said]


def describe_terms(terms: Terms | None) -> str:
    if terms is None:
        return "dropped"
    scope = ", ".join(
        filter(None, [terms.axis, terms.label, *(f"{name} {level}" for name, level in terms.where.items())])
    )
    limit = f"at least {terms.at_least:g}" if terms.at_most is None else f"at most {terms.at_most:g}"
    return f"{terms.measure} ({scope}) {limit}" if scope else f"{terms.measure} {limit}"


def describe_finding(finding: conclusions.Changed) -> str:
    about = ", ".join(filter(None, finding.subject.about))
    models = " over ".join(finding.subject.models)
    old, new = (CONCLUSIONS.get(code, code.replace("_", " ")) for code in (finding.old, finding.new))
    return f"{models} ({about or WAVES[finding.kind]}): was “{old}”, and is “{new}”."


def _findings(before: Snapshot, after: Snapshot, id: str, registry: Models) -> list[str]:
    """New rules, a new model or a setting can change a finding while every figure stays. Leads come last."""
    kinds: tuple[conclusions.Kind, ...] = ("requirements", *conclusions.ACROSS_WAVES, "comparisons")
    found = conclusions.changed(before, after, id, kinds, registry)
    lines = [f"Changed finding: {describe_finding(finding)}" for finding in found]
    if len(lines) > MOST_FINDINGS:
        return [*lines[:MOST_FINDINGS], f"Changed findings not listed: {len(lines) - MOST_FINDINGS:,}."]
    return lines


def _in_words(value: Any) -> str:
    if isinstance(value, Terms):
        return describe_terms(value)
    if isinstance(value, dict):
        return (
            ", ".join(f"{key}: {_in_words(each)}" for key, each in value.items() if each not in (None, "", [])) or "set"
        )
    if isinstance(value, list):
        return "; ".join(map(_in_words, value)) or "none"
    if value is None:
        return "not declared"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _arrow(before: str, after: str) -> str:
    return before if before == after else f"{before} → {after}"


def _rank(standing: tuple[int | None, ...] | None) -> str:
    """As the board prints it: the range that the evidence allows."""
    if standing is None or standing[0] is None:
        return "none" if standing is None else "not ranked"
    rank, best, worst = standing
    return str(rank) if best is None or best == worst else f"{best}–{worst}"


def _scores(side: Snapshot, id: str, registry: Models) -> tuple[dict[str, float], str, int]:
    """Each model's overall score, the unit and the decimals."""
    table = side.table(id, "estimates")
    parameters = side.table(id, "parameters")
    rows = () if table is None else table[changes.is_headline(table)].dropna(subset="value")[["model", "value"]].values
    ends = [0, 100] if parameters is None else list(parameters["value"][parameters["parameter"] == "scale"])
    display = options.Display(METHODS[side.boards[id].method].score_unit)
    scores = {registry.resolve(model): float(value) for model, value in rows}
    return scores, display.unit, display.decimals(max(ends) - min(ends))


def _rows(before: Snapshot, after: Snapshot, id: str, registry: Models) -> Iterator[tuple[str, ...]]:
    if not all(side.holds(f"data/{id}/estimates.csv") for side in (before, after)):
        return
    old, new = (side.table(id, "estimates") for side in (before, after))
    assert old is not None
    rules = None if before.boards[id].method == "reported" else before.rules
    counts = changes.Baseline(old, rules, registry.resolve).against(new, after.rules)["model"]
    (was, old_unit, _), (now, unit, least) = (_scores(side, id, registry) for side in (before, after))
    ranks = [story.standings(side, id, registry) for side in (before, after)]
    for model in dict.fromkeys(map(registry.resolve, [*after.boards[id].models, *before.boards[id].models])):
        one = was.get(model)
        other = now.get(model)
        moved = one is not None and other is not None and abs(one - other) > changes.ROUNDING
        digits = digits_to_tell(was[model], now[model], least) if moved else least
        score = _arrow(*("none" if v is None else number(v, digits) + u for v, u in ((one, old_unit), (other, unit))))
        rank = _arrow(*(_rank(side.get(model)) for side in ranks))
        count = int((counts == model).sum())
        if count or "→" in score + rank:
            own = after.boards[id].self_reported
            yield model + " (self-reported)" * (model in map(registry.resolve, own)), score, rank, str(count)


def _sections(before: Snapshot | None, after: Snapshot, registry: Models) -> Iterator[Section]:
    events = list(story.between(before, after, registry))
    for id in dict.fromkeys([*after.boards, *(before.boards if before else ())]):
        own = [event for event in events if event.benchmark == id]
        causes = [cause for event in own if event.kind != "findings" for cause in _causes(event)]
        rows = []
        if before and id in before.boards and id in after.boards:
            rows = list(_rows(before, after, id, registry))
        if any(row[-1] != "0" for row in rows) and not MOVES_FIGURES & {event.kind for event in own}:
            causes.append("Changed reading: the files are the same, so look at 'sources' and the aliases.")
        if before:
            causes += _findings(before, after, id, registry)
        if causes or rows:
            yield Section(id, causes, rows)


def _advice(history: History) -> Iterator[str]:
    for id, rest in history.unexplained.items():
        yield f"A release needs a correction for {rest.subject} in {id}. Run: sitegen correct --reason TEXT"
    for fix in (each.correction for each in history.open_ended):
        yield f"The correction of {fix.date} records no values. Before a release, run: sitegen correct --reason TEXT"


def _named(release: Release) -> str:
    return f"the release {release.name} of {release.date}"


def _between_releases(root: Path, since: str | None, until: str) -> Diff:
    """It reads no result file, so it works whatever state those are in."""
    settings.require_publication(root)
    releases, _ = record.public_releases(root)
    registry = models.load(root / RESULTS)
    after = store.named(until, releases)
    before = store.named(since, releases) if since else [None, *releases][releases.index(after)]
    span = f"from {_named(before)} to {_named(after)}" if before else f"in {_named(after)}, the first"
    return Diff(span, list(_sections(before, after, registry)))


def diff(root: Path, problems: Problems, since: str | None = None, until: str | None = None) -> Diff:
    """From the last release to today's results, unless either end names a release."""
    if until:
        return _between_releases(root, since, until)
    history = load.edition(root, problems).history
    problems.found = [problem for problem in problems.found if problem.kind not in record.AWAITING_CORRECTION]
    before = store.named(since, history.releases) if since else next(reversed(history.releases), None)
    sections = list(_sections(before, history.now, history.registry))
    return Diff(f"since {_named(before)}" if before else "", sections, list(_advice(history)))
