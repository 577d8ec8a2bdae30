"""promptfoo's output, as JSON or JSON Lines."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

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
GRADED = re.compile(r"rubric|model-graded|factuality|g-eval|relevance|context-|select-best|goal-success")
# A provider that is a script or a web address is known by its settings, since its id is a path.
BY_PATH = re.compile(r"(file|exec|python|https?|wss?|webhook):|https?$")
CAUSE = (
    "promptfoo counts a test that ended in an error, or whose grader failed, as 0, and one with no assertion as 1. "
    "Here they are not rated."
)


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
            prompt = label if labelled else f"prompt {number}"
            names[index] = provider if len(prompts) == 1 else f"{provider} ({prompt})"
    return names


def _grader_failed(grading: Json) -> bool:
    """It looks like a failed assertion, but says nothing about the model."""
    parts = grading.get("componentResults") or []
    return bool((grading.get("metadata") or {}).get("graderError")) or any(map(_grader_failed, filter(None, parts)))


def _assertions(parent: Json) -> Iterator[Json]:
    """Those of a test, with the members of each assert-set in its place."""
    for assertion in parent.get("assert") or []:
        if assertion.get("type") == "assert-set":
            yield from _assertions(assertion)
        else:
            yield assertion


def _grader(provider: Any, tested: dict[str, str]) -> str:
    """`tested` has the label of each tested provider by its id, so that one which also grades has one name."""
    if isinstance(provider, dict) and "text" in provider:
        provider = provider["text"]
    if not isinstance(provider, dict):
        provider = {"id": provider}
    id = text_of(provider.get("id"))
    if not BY_PATH.match(id):
        return tested.get(id, id)
    settings = provider.get("config") or {}
    stated = provider.get("label") or settings.get("model") or settings.get("name")
    return text_of(stated or tested.get(id) or id.partition("?")[0].rpartition("/")[2])


def _judges(results: list[Json]) -> tuple[str, ...]:
    """The graders of those tests that had a model grade them."""
    providers = [result["provider"] for result in results]
    tested = {text_of(provider.get("id")): text_of(provider.get("label") or provider["id"]) for provider in providers}
    found = set()
    for result in results:
        case = result.get("testCase") or {}
        for assertion in _assertions(case):
            if GRADED.search(str(assertion.get("type"))):
                found.add(_grader(assertion.get("provider") or (case.get("options") or {}).get("provider"), tested))
    return tuple(sorted(found - {""}))


def _status(result: Json) -> str:
    reason = result.get("failureReason")
    grading = result.get("gradingResult") or {}
    if reason == ERROR or (reason is None and result.get("error") and not grading) or _grader_failed(grading):
        return "failed"
    return "truncated" if (result.get("response") or {}).get("finishReason") == "length" else ""


def _response(request: Request, result: Json) -> Json:
    output = text_of((result.get("response") or {}).get("output"))
    prompt = (result.get("prompt") or {}).get("raw")
    return {
        "status": _status(result),
        "length": len(output) or None,
        "reason": (result.get("gradingResult") or {}).get("reason"),
        **records.system_prompt(parsed(text_of(prompt))),
        **records.transcript(request, [{"role": "user", "content": prompt}, {"role": "assistant", "content": output}]),
    }


def _score(result: Json) -> Any:
    """A test with no assertion scores 1, though nothing was checked."""
    grading = result.get("gradingResult") or {}
    if "testCase" in result and not result["testCase"].get("assert") and not grading.get("componentResults"):
        return None
    return result["score"]


def _named_score(result: Json, name: str) -> Any:
    """Versions that write no weights give the sum over the assertions of that name, and later ones the mean."""
    score = (result.get("namedScores") or {}).get(name)
    if score is None or "namedScoreWeights" in (result.get("gradingResult") or {}):
        return score
    count = sum(assertion.get("metric") == name for assertion in _assertions(result.get("testCase") or {}))
    return score / max(count, 1)


def _rows(request: Request, results: list[Record], systems: dict[int, str]) -> Iterator[Record]:
    runs = Repeats()
    axes = []
    if request.declares_axes and not request.maps_verdicts:
        axes = sorted({name for result in results for name in result.theirs.get("namedScores") or {}})
    for at, result, _ in sorted(results, key=lambda result: result.theirs["testIdx"]):
        case = result.get("testCase") or {}
        variables = case.get("vars") or result.get("vars") or {}
        item = hashed(json.dumps({k: v for k, v in variables.items() if k[:1] != "_"} or case, sort_keys=True))
        model = systems[result["promptIdx"]]
        ours = _response(request, result) | {"model": model, "item": item, "run": runs(model, item)}
        theirs = (case.get("metadata") or {}) | variables | result
        if not axes:
            yield Record(at, theirs, ours | {"verdict": _score(result)})
        for axis in axes:
            # A test that has no assertion of some name was never asked about that axis.
            if axis in (result.get("namedScores") or {}) or ours["status"] == "failed":
                yield Record(at, theirs, ours | {"axis": axis, "verdict": _named_score(result, axis)})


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
