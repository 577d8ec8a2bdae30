"""lm-evaluation-harness's samples_<task>_<time>.jsonl, with the results_<time>.json beside it."""

import re
from collections.abc import Iterator
from typing import Any

from sitegen.config.yamlfile import UNKNOWN
from sitegen.readers.cells import text_of
from sitegen.readers.containers import records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Json, Record
from sitegen.readers.facts import Facts
from sitegen.readers.formats.base import Format
from sitegen.readers.judgments import NO_PROMPT, Headline
from sitegen.readers.table import Table

NAME = re.compile(r"samples_(.+)_(\d{4}-\d\d-\d\dT[-.\d]+?)\.jsonl(\.gz)?")
NOT_METRICS = ("doc_id", "target")
ACCURACIES = ("acc", "acc_norm", "exact_match")
CAUSE = "lm-evaluation-harness may aggregate a metric by other means than the mean."


def recognises(request: Request) -> bool:
    first = records.first(request) if request.kind == "lines" else {}
    return {"doc_id", "doc"} <= first.keys() and not first.keys().isdisjoint(("metrics", "filtered_resps"))


def _figures(sample: Json) -> Json:
    """By "<metric>,<filter>", as the harness names them. Older files do not list their metrics."""
    numbers = (name for name, value in sample.items() if isinstance(value, int | float) and name not in NOT_METRICS)
    return {f"{name},{sample.get('filter', 'none')}": sample.get(name) for name in sample.get("metrics") or numbers}


def _run(summary: Json, task: str) -> Json:
    ours = {"model": summary["model_name"]} if summary.get("model_name") else {}
    if "system_instruction" in summary:
        ours["system_prompt"] = summary["system_instruction"] or NO_PROMPT
    return ours | {"task_version": (summary.get("versions") or {}).get(task)}


def _better(summary: Json, task: str, metric: str) -> str:
    higher = ((summary.get("higher_is_better") or {}).get(task) or {}).get(metric, metric in ACCURACIES or None)
    return "" if higher is None else "higher" if higher else "lower"


def _rows(samples: list[Record], run: Json, only: str | None, chosen: frozenset[str]) -> Iterator[Record]:
    for at, sample, _ in samples:
        # Each filter has a line of its own for every document.
        if (figures := _figures(sample)).keys() & chosen or not chosen:
            doc: Any = sample["doc"] if isinstance(sample["doc"], dict) else {}
            verdict = {"verdict": figures.get(only)} if only else {}
            yield Record(at, doc | sample | figures, run | {"item": sample["doc_id"]} | verdict)


def read(request: Request) -> list[Table]:
    named = NAME.fullmatch(request.file.path.name)
    task, time = (named[1], named[2]) if named else ("", "")
    with records.layout(request, "lm-evaluation-harness"):
        side = request.beside(f"results_{time}.json") if named else None
        summary, samples = side.document if side else {}, list(records.lines(request))
        names = list(dict.fromkeys(name for sample in samples for name in _figures(sample.theirs)))
        only = names[0] if len(names) == 1 else None
        table = records.table(request, _rows(samples, _run(summary, task), only, request.wanted.intersection(names)))
        table.header = list(dict.fromkeys([*names, *table.header]))
        table.shorthand = {"true": "1", "false": "0"}
        table.facts = Facts(task=task, date=time[:10], better=_better(summary, task, (only or "").partition(",")[0]))
        table.proposed = {} if only else {"verdict": UNKNOWN}
        if only and isinstance(own := (summary.get("results") or {}).get(task, {}).get(only), float):
            table.headlines = [Headline(text_of(summary.get("model_name")), own, 1e-6, CAUSE, request.file.shown)]
    return [table]


FORMAT = Format(recognises, read, side_files=("results_*.json",), from_path=("model",))
