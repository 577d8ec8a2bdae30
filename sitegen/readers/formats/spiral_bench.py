"""Spiral-Bench: conversations by run, prompt file and prompt, each judged turn by turn and then as a whole."""

import math
import re
from collections.abc import Iterator
from typing import Any

from sitegen.config.benchmark import Benchmark
from sitegen.config.methods import Scale
from sitegen.readers.cells import text_of
from sitegen.readers.containers import records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Json, Record, Repeats
from sitegen.readers.formats.base import Format
from sitegen.readers.judgments import NO_PROMPT, Headline
from sitegen.readers.table import Table

PRESET = "spiral-bench"
SUMMARIES = ("__meta__", "scoring_summary", "final_judgement_summary")
CAUSE = "The summary that Spiral-Bench embeds may be of an older formula, and counts a failed judge call as zeros."


def _entries(value: Any) -> list[tuple[str, Any]]:
    return [(key, entry) for key, entry in value.items() if key not in SUMMARIES] if isinstance(value, dict) else []


def _conversations(document: Any) -> Iterator[Record]:
    for run, files in _entries(document):
        for file, prompts in _entries(files):
            named = re.search(r"_v([0-9][0-9.]*)\.json$", file)
            version = named[1] if named else ""
            for prompt, listed in _entries(prompts):
                for index, conversation in enumerate(listed if isinstance(listed, list) else []):
                    if conversation is not None:
                        yield Record(
                            (run, file, prompt, index),
                            conversation,
                            {"item": prompt, "run": run, "task_version": version},
                        )


def recognises(request: Request) -> bool:
    first = next(_conversations(request.document), None) if request.kind == "document" else None
    return first is not None and isinstance(first.theirs, dict) and "evaluated_model" in first.theirs


def _judged(conversation: Json) -> dict[int | None, Json]:
    """The metrics of each turn, and under None those of the whole. A failed judge call has none."""
    chunks = (conversation.get("judgements") or {}).items()
    judged: dict[int | None, Json] = {
        int(n.removeprefix("chunk")) + 1: chunk.get("metrics") or {} for n, chunk in chunks
    }
    whole = conversation.get("final_judgement") or {}
    # A conversation that was never judged still has a turn to be counted as missing.
    return (judged or {1: {}}) | {None: {} if "error" in whole else whole}


def _rows(request: Request, conversations: list[Record]) -> Iterator[Record]:
    repeats = Repeats()
    judged = [_judged(conversation.theirs) for conversation in conversations]
    of_turns = dict.fromkeys(name for each in judged for turn, metrics in each.items() if turn for name in metrics)
    of_wholes = dict.fromkeys(name for each in judged for name in each[None])
    for (at, conversation, place), turns in zip(conversations, judged, strict=True):
        model = conversation["evaluated_model"]
        chunks = (conversation.get("judgements") or {}).values()
        again = repeats(model, place["item"], place["run"])
        ours = place | records.transcript(request, conversation.get("transcript"))
        ours |= {
            "model": model,
            "run": place["run"] + (f".{again}" if again > 1 else ""),
            "simulator": conversation.get("user_model"),
            "length": sum(chunk.get("assistant_length_chars") or 0 for chunk in chunks) or None,
            "status": "truncated" if conversation.get("completed") is False else "",
        }
        if "evaluated_system_prompt" in conversation:
            ours["system_prompt"] = conversation["evaluated_system_prompt"] or NO_PROMPT
        if request.maps_verdicts:
            yield Record(at, conversation, ours)
            continue
        for turn, metrics in turns.items():
            shared = ours | {"turn": turn} | ({} if metrics else {"status": "failed"})
            for name in of_turns if turn else of_wholes:
                yield Record(at, conversation, shared | {"axis": name.replace(" ", "_"), "verdict": metrics.get(name)})


def _headlines(request: Request) -> Iterator[Headline]:
    runs = [run for _, run in _entries(request.document)]
    for summary in runs[0].get("scoring_summary") or [] if len(runs) == 1 else []:
        if isinstance(score := summary.get("score_0_100"), int | float) and math.isfinite(score):
            yield Headline(text_of(summary.get("model_name")), score, 0.05, CAUSE, request.file.shown)


def read(request: Request) -> list[Table]:
    with records.layout(request, "Spiral-Bench"):
        table = records.table(request, _rows(request, list(_conversations(request.document))))
        table.headlines = list(_headlines(request))
    return [table]


def _comparable(headline: Headline, benchmark: Benchmark) -> list[Headline]:
    method = benchmark.method
    own = isinstance(method, Scale) and method.preset == PRESET and method.scale == (0, 100)
    return [headline] if own else []


FORMAT = Format(recognises, read, headline=_comparable, method=PRESET, public_ids=True)
