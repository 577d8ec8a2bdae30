"""Inspect AI's logs, as .json or .eval."""

import math
from collections.abc import Iterator
from typing import Any

from sitegen.readers.cells import text_of
from sitegen.readers.containers import archive, records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Json, Record
from sitegen.readers.facts import Facts
from sitegen.readers.formats.base import Format
from sitegen.readers.formats.healthbench import criteria
from sitegen.readers.judgments import Headline
from sitegen.readers.table import UNREACHED, Table

SHORTHAND = {"c": "1", "p": "0.5", "i": "0", "n": "0", "yes": "1", "no": "0", "true": "1", "false": "0"}
HEADERS = ("header.json", "_journal/start.json")
CUT_SHORT = ("max_tokens", "model_length")
CAUSE = (
    "Inspect counts a value that it cannot read as 0, and may reduce epochs by other means than the mean; "
    "a custom metric may use any formula."
)
BY_TARGET = "The log has a metric for each target. If its headline is their mean, set 'columns: {axis: target}'."
STANDARD = ("accuracy", "mean")


def recognises(request: Request) -> bool:
    if request.kind == "zip":
        with archive.opened(request) as log:
            return bool(set(HEADERS) & set(log.namelist()))
    return request.kind == "document" and {"eval", "plan", "status"} <= records.first(request).keys()


def _sample(request: Request, at: Any, sample: Json) -> Record:
    """What is needed of one sample. Its events, which are most of a log, are let go at once."""
    output = sample.get("output") or {}
    choice = (output.get("choices") or [{}])[0]
    reply = output.get("completion") or records.content(choice.get("message"))
    failed = (sample.get("error") and not sample.get("scores")) or sample.get("invalidation")
    truncated = choice.get("stop_reason") in CUT_SHORT or sample.get("limit")
    ours = {
        "item": sample["id"],
        "run": sample["epoch"],
        "length": len(reply) or None,
        "status": "failed" if failed else "truncated" if truncated else "",
    }
    ours |= records.transcript(request, sample.get("messages")) | records.system_prompt(sample.get("messages"))
    kept = {name: value for name, value in sample.items() if name not in ("events", "attachments", "messages")}
    # A dataset's own "metadata" column ends up inside the sample's.
    inner = (metadata := sample.get("metadata") or {}).get("metadata")
    return Record(at, (inner if isinstance(inner, dict) else {}) | metadata | kept, ours)


def _log(request: Request) -> tuple[Json, list[Record]]:
    if request.kind != "zip":
        log = request.document
        return log, [_sample(request, ("samples", at), sample) for at, sample in enumerate(log.get("samples") or [])]
    with archive.opened(request) as log:
        # A sample that was run again is stored again under its name, and the last one stands.
        names = dict.fromkeys(log.namelist())
        header = archive.document(request, log, HEADERS[0] if HEADERS[0] in names else HEADERS[1])
        members = sorted(name for name in names if name.startswith("samples/") and name.endswith(".json"))
        return header, [_sample(request, name, archive.document(request, log, name)) for name in members]


def _never_run(request: Request, header: Json, samples: list[Record]) -> list[Record]:
    """What a stopped run still had to do counts as failed, so that a part cannot pass for the whole."""
    total = (header.get("results") or {}).get("total_samples") or 0
    # A run that was drained says "success" too.
    if header.get("status") == "success" and total <= len(samples):
        return []
    dataset, epochs = header["eval"].get("dataset") or {}, (header["eval"].get("config") or {}).get("epochs") or 1
    planned = dataset.get("sample_ids") or list(dict.fromkeys(sample.ours["item"] for sample in samples))
    most = 100 * len(samples) + 100_000
    request.require(max(len(planned) * epochs, total), most, "samples that were planned and not run")
    planned = [*planned, *(f"{UNREACHED}{n + 1}" for n in range(total // max(epochs, 1) - len(planned)))]
    done = {(text_of(sample.ours["item"]), sample.ours["run"]) for sample in samples}
    left = [(item, run) for item in planned for run in range(1, epochs + 1) if (text_of(item), run) not in done]
    cause = f"The run did not finish. {len(left):,} samples that it never reached count as failed."
    request.warn("unfinished run", cause, "Finish it with 'inspect eval-retry', and use the new log.")
    return [Record(0, {}, {"item": item, "run": run, "status": "failed"}) for item, run in left]


def _graded(sample: Record) -> list[Json]:
    """The rubric that inspect_evals' HealthBench keeps with a score."""
    scores = (sample.theirs.get("scores") or {}).values()
    return next(filter(None, ((score.get("metadata") or {}).get("detailed_results") for score in scores)), [])


def _scores(sample: Record) -> dict[tuple[str, str], Json]:
    """By scorer, and by key where its value is a dictionary."""
    return {
        (scorer, key): {"verdict": value, "reason": score.get("explanation")}
        for scorer, score in (sample.theirs.get("scores") or {}).items()
        for key, value in (score["value"] if isinstance(score.get("value"), dict) else {"": score.get("value")}).items()
    }


def _axes(samples: list[Record]) -> dict[tuple[str, str], str]:
    seen = dict.fromkeys(score for sample in samples for score in _scores(sample))
    # A scorer of dictionaries that fails on a sample leaves one plain NaN.
    keyed = {scorer for scorer, key in seen if key}
    names = {(scorer, key): key or scorer for scorer, key in seen if key or scorer not in keyed}
    if len(names) == 1 and not keyed:
        return dict.fromkeys(names, "")
    if len(set(names.values())) < len(names):
        return {(scorer, key): f"{scorer}.{key}" if key else scorer for scorer, key in names}
    return names or {("", ""): ""}


def _rows(request: Request, header: Json, samples: list[Record]) -> Iterator[Record]:
    axes = {("", ""): ""} if request.maps_verdicts else _axes(samples)
    rubric = not request.maps_verdicts and any(map(_graded, samples))
    run = {"model": header["eval"]["model"], "task_version": header["eval"].get("task_version")}
    for sample in samples:
        theirs, ours = sample.theirs | {"eval": header["eval"]}, sample.ours | run
        if rubric:
            graded = list(criteria(_graded(sample), "met")) or [{"verdict": None}]
            yield from (Record(sample.at, theirs, ours | criterion) for criterion in graded)
            continue
        scores = _scores(sample)
        for score, axis in axes.items():
            verdict = scores.get(score, {"verdict": None}) | ({"axis": axis} if axis else {})
            yield Record(sample.at, theirs | {"scorer": score[0]}, ours | verdict)


def _metrics(header: Json) -> Json:
    """Those of a log's one scorer. With several scorers there is no one figure."""
    scores = (header.get("results") or {}).get("scores") or []
    return scores[0]["metrics"] if len(scores) == 1 else {}


def _headline(request: Request, header: Json, targets: set[str], cause: str) -> list[Headline]:
    """The one figure of a log's one scorer. Metrics named after a target are breakdowns."""
    others = targets | {"stderr", "bootstrap_stderr", "std", "var"}
    metrics = {name: metric["value"] for name, metric in _metrics(header).items() if name not in others}
    standard = [value for name, value in metrics.items() if name in STANDARD]
    figures = standard[:1] or list(metrics.values())
    if len(figures) != 1 or not isinstance(figures[0], int | float) or not math.isfinite(figures[0]):
        return []
    # Custom metrics are often rounded to two places.
    tolerance = 1e-6 if standard else 0.005
    return [Headline(text_of(header["eval"]["model"]), figures[0], tolerance, cause, request.file.shown)]


def _facts(spec: Json) -> Facts:
    """A scorer that names no model of its own uses the one in the role of grader."""
    scorers = [(scorer.get("options") or {}).get("model") for scorer in spec.get("scorers") or []]
    named = [name for given in scorers for name in (given if isinstance(given, list) else [given]) if name]
    judges = named or [(spec.get("model_roles") or {}).get("grader")]
    return Facts(
        task=text_of(spec.get("task")).rpartition("/")[2],
        date=text_of(spec.get("created"))[:10],
        judges=tuple(sorted(set(filter(None, map(_model_name, judges))))),
        revision=text_of((spec.get("model_args") or {}).get("revision")),
    )


def _model_name(model: Any) -> str:
    name = model.get("model") if isinstance(model, dict) else model
    return name if isinstance(name, str) else ""


def read(request: Request) -> list[Table]:
    with records.layout(request, "Inspect"):
        header, samples = _log(request)
        if not samples:
            fix = "Run it again, to the end, and without log_samples=False or --no-log-samples."
            raise request.refusal("empty file", "The log holds no samples.", fix)
        table = records.table(request, _rows(request, header, samples + _never_run(request, header, samples)))
        table.shorthand, table.facts = SHORTHAND, _facts(header["eval"])
        if invalid := sum(bool(sample.theirs.get("invalidation")) for sample in samples):
            cause = f"{invalid:,} samples are marked as invalidated, and count as failed."
            request.warn("invalidated samples", cause, "Run them again with 'inspect eval-retry', and use the new log.")
        targets, metrics = {text_of(sample.theirs.get("target")) for sample in samples}, set(_metrics(header))
        # A metric for each target, and no plain mean over the samples.
        by_target = len(targets) > 1 and targets <= metrics and metrics.isdisjoint(STANDARD)
        if not any(map(_graded, samples)):
            table.headlines = _headline(request, header, targets, BY_TARGET if by_target else CAUSE)
        table.proposed = {"axis": "target"} if by_target and "axis" not in table.columns else {}
    return [table]


FORMAT = Format(recognises, read, unit_scores=True)
