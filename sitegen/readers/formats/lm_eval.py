"""lm-evaluation-harness's samples_<task>_<time>.jsonl, with the summary of the same time beside it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sitegen import limits
from sitegen.config.yamlfile import UNKNOWN
from sitegen.readers.cells import text_of
from sitegen.readers.containers import records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Json, Record, Repeats
from sitegen.readers.facts import QUESTION_DIGITS, Facts, question_digest
from sitegen.readers.formats.base import Format
from sitegen.readers.judgments import NO_PROMPT, Headline
from sitegen.readers.table import UNREACHED, Table

NAME = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[-.\d]+?)\.jsonl(\.gz)?")
NOT_METRICS = ("doc_id", "target")
ACCURACIES = ("acc", "acc_norm", "exact_match")
CAUSE = "lm-evaluation-harness may aggregate a metric by other means than the mean."


def recognises(request: Request) -> bool:
    first = records.first(request) if request.kind == "lines" else {}
    return {"doc_id", "doc"} <= first.keys() and not first.keys().isdisjoint(("metrics", "filtered_resps"))


@dataclass(frozen=True)
class Summary:
    """What the summary says of one task. It may be missing, and then says nothing."""

    document: Json
    task: str

    def of_task(self, key: str) -> Any:
        return (self.document.get(key) or {}).get(self.task)

    @property
    def group(self) -> str:
        """The outermost group that the task is in, or else the task."""
        groups = self.document.get("group_subtasks") or {}
        parents = {member: group for group, members in groups.items() for member in members}
        name = self.task
        while name in parents:
            name = parents.pop(name)
        return name

    def item(self, doc_id: Any) -> str:
        """Every task of a group numbers its documents from 0."""
        return text_of(doc_id) if self.group == self.task else f"{self.task}/{doc_id}"

    def columns(self) -> Json:
        shots = self.of_task("n-shot")
        if shots is None:
            shots = (self.of_task("configs") or {}).get("num_fewshot")
        ours = {"task_version": self.of_task("versions"), "shots": shots}
        if self.document.get("model_name"):
            ours["model"] = self.document["model_name"]
        if "system_instruction" in self.document:
            ours["system_prompt"] = self.document["system_instruction"] or NO_PROMPT
        return ours

    def filters(self) -> list[str]:
        return list(dict.fromkeys(name.partition(",")[2] for name in self.of_task("results") or {} if "," in name))

    def better(self, metric: str) -> str:
        higher = (self.of_task("higher_is_better") or {}).get(metric, True if metric in ACCURACIES else None)
        if higher is None:
            return ""
        return "higher" if higher else "lower"


def _summary(request: Request, task: str, time: str) -> Summary:
    """It is results_<time>.json, or has the name that was given to --output_path."""
    others = sorted(path.name for path in request.file.path.parent.glob(f"*_{time}.json"))
    for name in [f"results_{time}.json", *others] if time else []:
        if side := request.beside(name):
            return Summary(side.document, task)
    return Summary({}, task)


def _name_filters(samples: list[Record], summary: Summary) -> bool:
    """Older files hold a block of lines for each filter, in the summary's order, and name none. True of such a file."""
    if any("filter" in sample.theirs for sample in samples):
        return False
    repeats = Repeats()
    blocks = [repeats(text_of(sample.theirs["doc_id"])) for sample in samples]
    names = summary.filters()
    if len(names) != max(blocks):
        names = ["none"] if max(blocks) == 1 else [f"filter-{number + 1}" for number in range(max(blocks))]
    for sample, block in zip(samples, blocks, strict=True):
        sample.theirs["filter"] = names[block - 1]
    return len(names) > 1


def _figures(sample: Json) -> Json:
    """By "<metric>,<filter>", as the harness names them. Older files do not list their metrics."""
    numbers = (name for name, value in sample.items() if isinstance(value, int | float) and name not in NOT_METRICS)
    return {f"{name},{sample.get('filter', 'none')}": sample.get(name) for name in sample.get("metrics") or numbers}


def _question(sample: Json) -> str:
    """An older file has no `doc_hash`, which is the sha256 of the document in this spelling."""
    if sample.get("doc_hash"):
        return "q" + text_of(sample["doc_hash"])[:QUESTION_DIGITS]
    return question_digest(json.dumps(sample["doc"], indent=2, ensure_ascii=False))


def _rows(samples: list[Record], summary: Summary, only: str | None, chosen: frozenset[str]) -> Iterator[Record]:
    run = summary.columns()
    for at, sample, _ in samples:
        figures = _figures(sample)
        # Each filter has a line of its own for every document.
        if chosen and chosen.isdisjoint(figures):
            continue
        ours = run | {"item": summary.item(sample["doc_id"]), "question": _question(sample)}
        if only:
            ours["verdict"] = figures.get(only)
        doc = sample["doc"] if isinstance(sample["doc"], dict) else {}
        yield Record(at, doc | sample | figures, ours)


def _missing(request: Request, samples: list[Record], summary: Summary) -> Iterator[Record]:
    """What the summary counts and the file lacks counts as failed, so that a part cannot pass for the whole."""
    due = (summary.of_task("n-samples") or {}).get("effective") or 0
    present = {sample.theirs["doc_id"] for sample in samples}
    if due <= len(present):
        return
    request.require(due, min(100 * len(present) + 100_000, limits.ROWS), "rows that the summary counts")
    cause = f"{due - len(present):,} of the {due:,} rows that the summary counts are missing. They count as failed."
    request.warn("unfinished run", cause, "Use the whole file, or run the task again with --log_samples.")
    if present <= set(range(due)):
        items = [summary.item(number) for number in range(due) if number not in present]
    else:
        items = [UNREACHED + summary.item(number + 1) for number in range(due - len(present))]
    for item in items:
        yield Record(0, {}, summary.columns() | {"item": item, "status": "failed"})


def read(request: Request) -> list[Table]:
    named = NAME.fullmatch(request.file.path.name)
    task = named["task"] if named else ""
    time = named["time"] if named else ""
    with records.layout(request, "lm-evaluation-harness"):
        summary = _summary(request, task, time)
        samples = list(records.lines(request))
        in_blocks = _name_filters(samples, summary)
        names = list(dict.fromkeys(name for sample in samples for name in _figures(sample.theirs)))
        only = names[0] if len(names) == 1 else None
        chosen = request.wanted.intersection(names)
        if in_blocks and not chosen:
            cause = "The file holds every document several times: each block of lines is one filter."
            request.warn("several filters", cause, f"Choose one, such as columns: {{verdict: '{names[0]}'}}.")
        table = records.table(request, [*_rows(samples, summary, only, chosen), *_missing(request, samples, summary)])
        table.header = list(dict.fromkeys([*names, *table.header]))
        table.shorthand = {"true": "1", "false": "0"}
        metric = only or min(chosen, default="")
        table.facts = Facts(task=summary.group, date=time[:10], better=summary.better(metric.partition(",")[0]))
        if not only:
            table.proposed = {"verdict": UNKNOWN}
        own = (summary.of_task("results") or {}).get(only)
        if isinstance(own, float):
            model = text_of(summary.document.get("model_name"))
            table.headlines = [Headline(model, own, 1e-6, CAUSE, request.file.shown)]
    return [table]


FORMAT = Format(recognises, read, side_files=("*_????-??-??T*.json",), public_ids=True, from_path=("model",))
