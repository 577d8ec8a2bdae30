"""What has moved since the last release, and why."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from sitegen.audit.release import stubs
from sitegen.charts.figures import digits_to_tell, number
from sitegen.config import corrections
from sitegen.config.publication import RESULTS
from sitegen.errors import Problems
from sitegen.history import changes, declared, manifest, record, resolved
from sitegen.history.declared import Declared
from sitegen.history.resolved import Resolved
from sitegen.history.result import Result
from sitegen.history.store import Release
from sitegen.pages.board import Board, unit_of
from sitegen.pages.values import Edition
from sitegen.publish import assemble, package
from sitegen.version import RULES

HEADER = ("Model", "Score", "Rank", "Figures changed")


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
    since: str
    sections: list[Section]
    stubs: str = ""

    def _lead(self) -> str:
        if not self.since:
            return "Nothing has been released yet."
        return (
            f"Changes since {self.since}"
            if self.sections
            else f"No figure, method or disclosure has changed since {self.since}."
        )

    def _advice(self) -> str:
        return f"A release needs a correction. Add this to {RESULTS}/{corrections.FILE}, with the date and the reason:"

    def text(self) -> str:
        lines = [self._lead()]
        for section in self.sections:
            lines += ["", section.id, *(f"  - {cause}" for cause in section.causes)]
            rows = [HEADER, *section.rows] if section.rows else []
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            lines += [f"    {'  '.join(map(str.ljust, row, widths))}".rstrip() for row in rows]
        return "\n".join([*lines, *(["", self._advice(), "", self.stubs] if self.stubs else [])])

    def markdown(self) -> str:
        lines = [("## " if self.since and self.sections else "") + _escaped(self._lead())]
        for section in self.sections:
            lines += ["", f"### {_escaped(section.id)}", "", *(f"- {_escaped(cause)}" for cause in section.causes)]
            rows = [HEADER, ("---",) * len(HEADER), *section.rows] if section.rows else []
            lines += [*([""] if rows else []), *(f"| {' | '.join(map(_escaped, row))} |" for row in rows)]
        return "\n".join([*lines, *(["", self._advice(), "", "```yaml", self.stubs, "```"] if self.stubs else [])])


def _settings(old: Any, new: Any, path: str = "") -> Iterator[str]:
    """Each setting that differs, by its dotted name."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in dict.fromkeys([*old, *new]):
            yield from _settings(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif old != new:
        yield f"{path} was {_said(old)}, and is {_said(new)}."


def _said(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_said(each)}" for key, each in value.items() if each not in (None, "", [])) or "set"
    if isinstance(value, list):
        return "; ".join(map(_said, value)) or "none"
    return "not declared" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _configuration(old: Resolved, new: Resolved) -> Iterator[str]:
    if old.rules != RULES:
        yield f"Changed method: sitegen's scoring rules went from version {old.rules} to {RULES}."
    # A setting that one side withholds cannot be compared.
    hidden = {name for side in (old, new) for name in side.benchmark.get("withhold", ())}
    was, now = (resolved.without(side.benchmark, hidden) for side in (old, new))
    for key in dict.fromkeys([*was, *now]):
        kind = "method" if key in resolved.SCORING else "disclosure" if key == "withhold" else "description"
        for change in _settings(was.get(key), now.get(key), key) if key != "judges" else ():
            yield f"Changed {kind}: {change}"
    before, after = ({source.sha256 for source in side.sources} for side in (old, new))
    if after - before:
        yield f"New data: {len(after - before)} of {len(after)} source files are new or changed."
    if len(before) > len(after):
        yield f"Less data: there were {len(before)} source files."


def _disclosures(old: Declared, new: Declared) -> Iterator[str]:
    def plain(facts: Declared) -> dict[str, Any]:
        values = facts.model_dump(mode="json", exclude={"format", "date", "models", "parties"})
        values["parties"] = {party.name: party.model_dump(exclude={"name", "also"}) for party in facts.parties}
        common = sorted(old.models.keys() & new.models.keys())
        return values | {"developers": {model: facts.models[model].developer for model in common}}

    yield from (f"Changed disclosure: {change}" for change in _settings(plain(old), plain(new)))


def _standing(table: pd.DataFrame | None, column: str) -> dict[str, float]:
    rows = None if table is None else table[changes.is_headline(table)].dropna(subset=column)
    return {} if rows is None else dict(zip(rows["model"], map(float, rows[column]), strict=True))


def _arrow(old: float | None, new: float | None, decimals: int, units: tuple[str, str] = ("", "")) -> str:
    """With as many decimals as it takes to show the change."""
    if old is not None and new is not None and abs(old - new) > changes.ROUNDING:
        decimals = digits_to_tell(old, new, decimals)
    before, after = (
        "none" if value is None else number(value, decimals) + unit
        for value, unit in zip((old, new), units, strict=True)
    )
    return before if before == after else f"{before} → {after}"


def _rows(release: Release, result: Result, edition: Edition) -> list[tuple[str, ...]]:
    resolve, old = edition.publication.models.resolve, release.table(result.id, "estimates")
    if old is None:
        return []
    counts = changes.moved(old, result.tables["estimates"], resolve)["model"]
    scores, ranks = (
        (
            {resolve(k): v for k, v in _standing(release.table(result.id, name), column).items()},
            _standing(result.tables[name], column),
        )
        for name, column in (("estimates", "value"), ("ranks", "rank"))
    )
    board, rows = Board(result, edition), list[tuple[str, ...]]()
    units = unit_of(release.manifest.benchmarks[result.id].method, "score"), unit_of(board.method.name, "score")
    for model in dict.fromkeys([*package.models_of(result), *map(resolve, old["model"])]):
        score = _arrow(scores[0].get(model), scores[1].get(model), board.decimals, units)
        rank = _arrow(ranks[0].get(model), ranks[1].get(model), 0)
        if (count := int((counts == model).sum())) or "→" in score + rank:
            rows.append((model, score, rank, str(count)))
    return rows


def _causes(release: Release, result: Result, edition: Edition, config: Resolved) -> Iterator[str]:
    id, resolve, models = result.id, edition.publication.models.resolve, package.models_of(result)
    before = {resolve(model): model for model in release.manifest.benchmarks[id].models}
    yield from (f"Model added: {model}." for model in models if model not in before)
    yield from (f"Model removed: {model}." for model in before if model not in models)
    yield from (
        f"Model renamed: {was} is {model}." for model, was in before.items() if was != model and model in models
    )
    if data := release.read(address := f"data/{id}/{resolved.FILE}"):
        yield from _configuration(manifest.parse(Resolved, data, address), config)
    if data := release.read(address := f"data/{id}/{declared.FILE}"):
        now = declared.of(edition.publication, id, models, edition.results[id].simulators)
        yield from _disclosures(manifest.parse(Declared, data, address), now)


def _section(release: Release | None, result: Result, edition: Edition) -> Section:
    if not release or result.id not in release.manifest.benchmarks:
        return Section(result.id, [f"Benchmark added, with {', '.join(package.models_of(result))}."])
    config = resolved.of(result.config, result.sources, package.models_of(result), {})
    causes, rows = list(_causes(release, result, edition, config)), _rows(release, result, edition)
    if rows and not any(cause.startswith(("Model", "New data", "Less data", "Changed method")) for cause in causes):
        causes.append("Changed reading: the files are the same, so look at 'sources', aliases and what is withheld.")
    return Section(result.id, causes, rows)


def diff(root: Path, problems: Problems) -> Diff:
    edition = assemble.edition(root, problems)
    problems.found = [problem for problem in problems.found if problem.kind != record.UNCORRECTED]
    problems.stop_on_errors()
    latest = edition.history.releases[-1] if edition.history.releases else None
    sections = [_section(latest, result, edition) for result in edition.results.values()]
    gone = sorted(latest.manifest.benchmarks.keys() - edition.results.keys()) if latest else []
    sections += [Section(id, ["Benchmark removed."]) for id in gone]
    since = f"the release {latest.name} of {latest.date}" if latest else ""
    return Diff(since, [section for section in sections if section.causes], stubs(edition, "YYYY-MM-DD"))
