"""Puts the mapped batches together as one benchmark, with what their files say about the run."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from sitegen import limits
from sitegen.config.fields import first_day
from sitegen.config.yamlfile import UNKNOWN
from sitegen.drafting import batches, columns, gather, method, sources
from sitegen.drafting.columns import filled, words
from sitegen.drafting.gather import Gathered
from sitegen.drafting.method import Guess
from sitegen.drafting.sources import Mapped
from sitegen.errors import InputError, Problem
from sitegen.readers import privacy
from sitegen.readers.cells import among, fold
from sitegen.readers.column import Column, groups
from sitegen.readers.mapping.fields import SYSTEM_PROMPT

MOST_LEVELS = 12
LONGEST_PROMPT = 20_000


@dataclass
class Proposal:
    files: list[Gathered]
    parts: list[Mapped]
    guess: Guess
    date: str = ""
    slices: dict[str, list[str]] = field(default_factory=dict)
    realism: dict[str, str] = field(default_factory=dict)
    # By model, keys of `runs`.
    runs: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def sources(self) -> list[dict[str, Any]]:
        return [source for part in self.parts for source in part.sources]

    @property
    def models(self) -> list[str]:
        return sorted({name for part in self.parts for name in part.models})

    @property
    def judges(self) -> list[str]:
        return sorted({name for part in self.parts for name in part.judges})

    @property
    def helpers(self) -> list[str]:
        """The models that judged, or played the user."""
        played = (part.known["simulator"] for part in self.parts if "simulator" in part.known)
        return sorted({*self.judges, *(name for column in played for name in filled(column))})

    @property
    def needs_key(self) -> bool:
        """Whether any name or id will be hashed."""
        ids = (column for part in self.parts for name, column in part.known.items() if name in privacy.IDS)
        unsettled = any(part.has_people or UNKNOWN in part.roles.values() for part in self.parts)
        return unsettled or not all(privacy.ID.fullmatch(value) for column in ids for value in filled(column))


def _guess(parts: list[Mapped], others: list[batches.Batch]) -> Guess:
    seen: method.Seen = {}
    for part in parts:
        seen |= {name: list(dict.fromkeys([*seen.get(name, []), *values])) for name, values in part.seen.items()}
    read = [*(part.batch for part in parts), *others]
    told = {table.facts.better for batch in read for table in batch.tables}
    names = [name for part in parts for name in (*part.found.fields, *part.seen.get("axis", ()))]
    return method.guess([batch.format for batch in read], seen, told.pop() if len(told) == 1 else "", names)


def _layout(part: Mapped) -> tuple[object, ...]:
    return part.batch.format, frozenset(map(fold, part.found.fields))


def _share_items(one: Mapped, other: Mapped) -> bool:
    items = [set(part.known["item"].values) for part in (one, other) if "item" in part.known]
    return len(items) < 2 or bool(items[0] & items[1])


def _difference(one: Mapped, other: Mapped) -> str:
    """Why two batches are not of one benchmark; "" if they may be."""
    tasks = [part.batch.tables[0].facts.task for part in (one, other)]
    if all(tasks) and tasks[0] != tasks[1]:
        return f"their tasks are {tasks[0]!r} and {tasks[1]!r}"
    if _layout(one) == _layout(other):
        return ""
    if len({_guess([part], []).name for part in (one, other)} - {UNKNOWN}) > 1:
        return "their verdicts are of different kinds"
    if len({frozenset(map(fold, part.seen.get("axis", ()))) for part in (one, other)}) > 1:
        return "they rate different things"
    return "" if _share_items(one, other) else "they have no item in common, and their verdicts are in other columns"


def _require_one_benchmark(parts: list[Mapped], notes: list[str]) -> None:
    for one, other in combinations(parts, 2):
        names = f"{one.batch.names[0]} and {other.batch.names[0]}"
        if why := _difference(one, other):
            fix = "Add the files of each benchmark on their own. If these are one, add one and list the other by hand."
            raise InputError(Problem("different benchmarks", f"{names} are of different benchmarks: {why}.", fix))
        # People and a judge who rated the same replies give another score together than either does.
        unlike = _layout(one) != _layout(other) or bool(one.judges) != bool(other.judges)
        if unlike and set(one.models) & set(other.models) and _share_items(one, other):
            one.options["use"] = other.options["use"] = UNKNOWN
            notes.append(f"{names} rate the same replies. Set each one's 'use': score, or agreement.")


def _date(parts: list[Mapped]) -> str:
    """The day, the month or the year that all the runs share."""
    try:
        days = {str(first_day(table.facts.date)) for part in parts for table in part.batch.tables}
    except ValueError:
        return ""
    return next((found.pop() for size in (10, 7, 4) if len(found := {day[:size] for day in days}) == 1), "")


def _breakdowns(part: Mapped) -> set[str]:
    """Columns that sort the items into a few kinds."""
    fields, item, taken = part.batch.fields, part.known.get("item"), {*part.roles.values(), *part.found.fields}
    named = {
        ours: fields[theirs] for ours in columns.BREAKDOWNS if (theirs := among(fields)(ours)) and theirs not in taken
    }

    def is_few(column: Column) -> bool:
        short = all(0 < len(level) <= limits.LEVEL_LENGTH for level in column.values)
        return item is not None and short and 1 < len(column.values) <= min(MOST_LEVELS, len(item.values) / 2)

    found = {name for name, column in named.items() if item and is_few(column) and columns.per_item(column, item)}
    return found | ({"simulator"} if "simulator" in part.known and is_few(part.known["simulator"]) else set())


def _runs(part: Mapped) -> dict[str, dict[str, str]]:
    """Each model's system prompt and settings, where it has only one of each."""
    if "model" not in part.known:
        return {}
    batch, found = part.batch, dict[str, dict[str, str]]()
    settings = Column.concat([Column.constant(table.facts.settings, len(table)) for table in batch.tables])
    prompts = part.known.get(SYSTEM_PROMPT) or batch.fields.get(among(batch.fields)(SYSTEM_PROMPT) or "")
    for key, column in ((SYSTEM_PROMPT, prompts), ("settings", settings)):
        if column is None:
            continue
        pairs = [(part.known["model"][row], column[row]) for row in groups([part.known["model"], column])[1]]
        # A harness leaves the prompt of a failed run blank; a table's blank is a run without one.
        pairs = [pair for pair in pairs if pair[1] or column is not part.known.get(SYSTEM_PROMPT)]
        times = Counter(model for model, _ in pairs)
        for model, text in pairs:
            if model and times[model] == 1 and 0 < len(text) <= LONGEST_PROMPT:
                found.setdefault(model, {})[key] = text
    return found


def _unused(part: Mapped, proposal: Proposal) -> list[str]:
    if not part.batch.format.free_form or "figures" in part.seen or "verdict" in part.batch.implied:
        return []
    used = [*part.roles.values(), *part.found.fields, *proposal.slices, *proposal.realism, *part.batch.implied]
    taken = {fold(head) for name in (*used, SYSTEM_PROMPT) for head in (name, name.partition(".")[0])}
    return [name for name in part.batch.fields if fold(name) not in taken]


def _what_files_say(proposal: Proposal) -> None:
    parts = proposal.parts
    proposal.date = _date(parts)
    if levels := sorted({level for part in parts for level in part.seen.get("risk", ())}):
        proposal.slices["risk"] = columns.ordered(levels)
    proposal.slices |= {name: [] for name in sorted(set.intersection(*map(_breakdowns, parts)))}
    for part in parts:
        proposal.runs |= _runs(part)
        proposal.realism |= {
            name: " ".join(words(name)).capitalize()
            for name, column in part.batch.fields.items()
            if columns.is_realism(name) and columns.is_numeric(filled(column))
        }


def of(files: list[Gathered], notes: list[str]) -> Proposal:
    found = batches.of(files, notes)
    files = [file for batch in found for file in batch.files]
    for name, n in Counter(file.format_name for file in files).items():
        notes.append(f"Recognised {n:,} {'file' if n == 1 else 'files'} of the format '{name}'.")
    tasks, everything = [batch for batch in found if batch.format.supplies], list(gather.copies(files))
    parts = [sources.mapped(b, everything, tasks[0] if tasks else None) for b in found if not b.format.supplies]
    if not parts:
        fix = "Add the table of grades with them."
        raise InputError(
            Problem("wrong file", "These are a benchmark's tasks, which hold no grades.", fix, files[0].name)
        )
    _require_one_benchmark(parts, notes)
    proposal = Proposal(files, parts, _guess(parts, tasks))
    _what_files_say(proposal)
    for part in parts:
        notes += part.notes
        if unused := _unused(part, proposal):
            more = f" and {len(unused) - 20:,} more" if unused[20:] else ""
            notes.append(f"Left these columns of {part.batch.names[0]} unused: {', '.join(unused[:20])}{more}.")
    return proposal
