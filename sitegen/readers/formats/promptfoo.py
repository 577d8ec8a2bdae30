"""promptfoo's output, as JSON or JSON Lines."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from sitegen.readers.cells import dig, parsed, text_of
from sitegen.readers.containers import records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Json, Record, Repeats
from sitegen.readers.facts import Facts
from sitegen.readers.formats.base import Format
from sitegen.readers.judgments import Headline
from sitegen.readers.privacy import ID, hashed
from sitegen.readers.table import Table

ERROR = 2
GRADED = re.compile(r"llm-rubric|model-graded|factuality|g-eval")
CAUSE = "promptfoo counts a test that ended in an error, or whose grader failed, as 0. Here it is not rated."


def recognises(request: Request) -> bool:
    first = records.first(request)
    result = first if request.kind == "lines" else dig(first, "results.results.0")
    return isinstance(result, dict) and {"promptIdx", "testIdx"} <= result.keys()


def _systems(results: list[Json]) -> dict[int, str]:
    """A name for each column of promptfoo's table. One provider under two prompts is two systems."""
    providers: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for result in sorted(results, key=lambda result: result["promptIdx"]):
        provider = text_of(result["provider"].get("label") or result["provider"]["id"])
        providers[provider][result["promptIdx"]] = text_of((result.get("prompt") or {}).get("label"))
    names = {}
    for provider, prompts in providers.items():
        # A prompt with no label of its own is labelled with its text, which must not become a model's name.
        labelled = len(set(prompts.values())) == len(prompts) and all(map(ID.fullmatch, prompts.values()))
        for number, (index, label) in enumerate(prompts.items(), start=1):
            names[index] = (
                provider if len(prompts) == 1 else f"{provider} ({label if labelled else f'prompt {number}'})"
            )
    return names


def _grader_failed(grading: Json) -> bool:
    """It looks like a failed assertion, but says nothing about the model."""
    parts = grading.get("componentResults") or []
    return bool((grading.get("metadata") or {}).get("graderError")) or any(map(_grader_failed, filter(None, parts)))


def _judges(results: list[Json]) -> tuple[str, ...]:
    """The graders of those tests that had a model grade them."""
    found = set()
    for case in (result.get("testCase") or {} for result in results):
        for assertion in (each for each in case.get("assert") or [] if GRADED.search(str(each.get("type")))):
            provider = assertion.get("provider") or (case.get("options") or {}).get("provider")
            found.add(provider.get("id") if isinstance(provider, dict) else provider)
    return tuple(sorted(name for name in found if name and isinstance(name, str)))


def _response(request: Request, result: Json) -> Json:
    response = result.get("response") or {}
    output, reason = text_of(response.get("output")), result.get("failureReason")
    failed = reason == ERROR or (reason is None and result.get("error") and not result.get("gradingResult"))
    failed = failed or _grader_failed(result.get("gradingResult") or {})
    prompt = (result.get("prompt") or {}).get("raw")
    return {
        "status": "failed" if failed else "truncated" if response.get("finishReason") == "length" else "",
        "length": len(output) or None,
        "reason": (result.get("gradingResult") or {}).get("reason"),
        **records.system_prompt(parsed(text_of(prompt))),
        **records.transcript(request, [{"role": "user", "content": prompt}, {"role": "assistant", "content": output}]),
    }


def _rows(request: Request, results: list[Record], systems: dict[int, str]) -> Iterator[Record]:
    runs, by_name = Repeats(), request.declares_axes and not request.maps_verdicts
    axes = sorted({name for result in results for name in result.theirs.get("namedScores") or {}}) if by_name else []
    for at, result, _ in sorted(results, key=lambda result: result.theirs["testIdx"]):
        case = result.get("testCase") or {}
        variables = case.get("vars") or result.get("vars") or {}
        item = hashed(json.dumps({k: v for k, v in variables.items() if k[:1] != "_"} or case, sort_keys=True))
        model = systems[result["promptIdx"]]
        ours = _response(request, result) | {"model": model, "item": item, "run": runs(model, item)}
        theirs, named = (case.get("metadata") or {}) | variables | result, result.get("namedScores") or {}
        if not axes:
            yield Record(at, theirs, ours | {"verdict": result["score"]})
        # A test that has no assertion of some name was never asked about that axis.
        for axis in (axis for axis in axes if axis in named or ours["status"] == "failed"):
            yield Record(at, theirs, ours | {"axis": axis, "verdict": named.get(axis)})


def _headlines(request: Request, systems: dict[int, str]) -> Iterator[Headline]:
    for index, prompt in enumerate(request.document["results"].get("prompts") or []):
        metrics = prompt.get("metrics") or {}
        tests = sum(metrics.get(f"test{outcome}Count", 0) for outcome in ("Pass", "Fail", "Error"))
        if tests and index in systems:
            yield Headline(systems[index], metrics["score"] / tests, 1e-6, CAUSE, request.file.shown)


def read(request: Request) -> list[Table]:
    with records.layout(request, "promptfoo"):
        if request.kind == "lines":
            results = list(records.lines(request))
        else:
            listed = enumerate(request.document["results"]["results"])
            results = [Record(("results", "results", index), result) for index, result in listed]
        systems = _systems([result.theirs for result in results])
        table = records.table(request, _rows(request, results, systems))
        time = "" if request.kind == "lines" else text_of(request.document["results"].get("timestamp"))
        table.facts = Facts(date=time[:10], judges=_judges([result.theirs for result in results]))
        if request.kind != "lines" and "axis" not in table.columns:
            table.headlines = list(_headlines(request, systems))
    return [table]


FORMAT = Format(recognises, read, unit_scores=True)
