"""HealthBench, as openai/simple-evals writes it."""

import re
from collections.abc import Iterator
from typing import Any

from sitegen.readers.cells import text_of
from sitegen.readers.containers import records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Json, Record, Repeats
from sitegen.readers.facts import Facts
from sitegen.readers.formats.base import Format
from sitegen.readers.judgments import Headline
from sitegen.readers.mapping import headlines
from sitegen.readers.privacy import hashed
from sitegen.readers.table import Table

NAME = re.compile(
    r"(?P<task>healthbench(?:_hard|_consensus)?)_(?P<model>.+)_(\d{4})(\d\d)(\d\d)_\d{6}(?:_DEBUG)?_allresults"
)
CAUSE = "simple-evals clips only the final mean, as the preset 'healthbench' does, and weights no level."


def recognises(request: Request) -> bool:
    if request.kind != "document":
        return False
    first = records.first(request)
    is_summary = {"overall_score", "overall_score:n_samples"} <= first.keys()
    return is_summary or {"score", "metrics", "metadata"} <= first.keys()


def criteria(entries: list[Json], met: str) -> Iterator[Json]:
    """Our columns for each graded criterion. A rubric may say the same thing twice, and both count."""
    repeats = Repeats()
    for entry in entries:
        text = entry["criterion"]
        axes = (tag.removeprefix("axis:") for tag in entry.get("tags") or [] if tag.startswith("axis:"))
        yield {
            "criterion": hashed(f"{text} {repeats(text)}"),
            "criterion_text": text,
            "axis": next(axes, ""),
            "points": entry["points"],
            "verdict": entry.get(met),
            "reason": entry.get("explanation"),
        }


def _examples(request: Request) -> Any:
    metadata = records.first(request).get("metadata")
    examples = metadata.get("example_level_metadata") if isinstance(metadata, dict) else None
    if request.file.path.name.startswith("healthbench_meta_") or (isinstance(metadata, dict) and not examples):
        cause = "This file has no graded responses. A healthbench_meta file grades the grader, not a model."
        raise request.refusal("wrong file", cause, "Use the healthbench_<model>_..._allresults.json of a model's run.")
    if not examples:
        cause = "This is HealthBench's summary, which has no graded responses."
        raise request.refusal("wrong file", cause, "Use the file beside it whose name ends in _allresults.json.")
    return examples


def _rows(request: Request, model: Json) -> Iterator[Record]:
    runs = Repeats()
    for index, example in enumerate(_examples(request)):
        item = text_of(example["prompt_id"])
        reply = example.get("completion") or []
        response = model | {
            "item": item,
            "run": runs(item),
            "length": sum(map(len, map(records.content, reply))) or None,
        }
        response |= records.transcript(request, [*(example.get("prompt") or []), *reply])
        response |= records.system_prompt(example.get("prompt"))
        entries = example["rubric_items"]
        for position, ours in enumerate(criteria(entries, "criteria_met")):
            at = ("metadata", "example_level_metadata", index, "rubric_items", position)
            yield Record(at, example | entries[position], response | ours)


def read(request: Request) -> list[Table]:
    named = NAME.match(request.file.path.name)
    with records.layout(request, "HealthBench"):
        table = records.table(request, _rows(request, {"model": named["model"]} if named else {}))
    table.facts = Facts(task=named["task"], date="-".join(named.groups()[2:])) if named else Facts()
    if isinstance(score := records.first(request).get("score"), int | float) and 0 <= score <= 1:
        table.headlines = [Headline(named["model"] if named else "", score, 1e-6, CAUSE, request.file.shown)]
    return [table]


FORMAT = Format(
    recognises, read, headline=headlines.from_points, method="healthbench", public_ids=True, from_path=("model",)
)
