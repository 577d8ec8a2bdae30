"""Inspect AI's logs, as .json or .eval."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sitegen.readers.cells import text_of
from sitegen.readers.containers import archive, records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Json, Record
from sitegen.readers.facts import Facts, question_digest
from sitegen.readers.formats.base import Format
from sitegen.readers.formats.healthbench import criteria
from sitegen.readers.judgments import Headline
from sitegen.readers.table import UNREACHED, Table

SHORTHAND = {"c": "1", "p": "0.5", "i": "0", "n": "0", "yes": "1", "no": "0", "true": "1", "false": "0"}
HEADERS = ("header.json", "_journal/start.json")
CUT_SHORT = ("max_tokens", "model_length")
STANDARD = ("accuracy", "mean")
JUDGES_ROLES = ("grader", "judge")
CAUSE = (
    "Inspect counts a value that it cannot read as 0, and may reduce epochs by other means than the mean; "
    "a custom metric may use any formula."
)
BY_TARGET = "The log has a metric for each target. If its headline is their mean, set 'columns: {axis: target}'."
REDUCED = "Inspect's own figure is no mean: it reduces each sample's epochs by another rule."
LEFT_OUT = "Inspect counts samples that crashed, or that another model answered. Here they are not rated."
# Why a sample's score says nothing of the tested model: what happened to such samples, and the fix.
FAULTS = {
    "invalidated samples": ("are marked as invalidated", "Run them again with 'inspect eval-retry'."),
    "crashed samples": ("crashed, and were scored all the same", "Run them again, without score_on_error."),
    "another model answered": ("were answered by a fallback model", "Run them again, with no fallback."),
}


def recognises(request: Request) -> bool:
    if request.kind == "zip":
        with archive.opened(request) as log:
            return bool(set(HEADERS) & set(log.namelist()))
    return request.kind == "document" and {"eval", "plan", "status"} <= records.first(request).keys()


def _model_names(given: Any) -> list[str]:
    """A model is given as a name or as a mapping, and several as a list."""
    listed = given if isinstance(given, list) else [given]
    names = [model.get("model") if isinstance(model, dict) else model for model in listed]
    return [name for name in names if name and isinstance(name, str)]


def _in_role(spec: Json, role: str) -> list[str]:
    return _model_names((spec.get("model_roles") or {}).get(role))


def _tested(spec: Json) -> str:
    """In an audit such as Petri's, the log's own model may be none at all."""
    return text_of([*_in_role(spec, "target"), spec["model"]][0])


def _judges(spec: Json) -> set[str]:
    """A scorer names its model, or a role. A model-graded one that finds neither asks the log's own model."""
    found: list[str] = []
    for scorer in spec.get("scorers") or []:
        options = scorer.get("options") or {}
        role = options.get("model_role", "grader")
        role = role.get("name") if isinstance(role, dict) else role
        itself = [spec["model"]] if "model_graded" in text_of(scorer.get("name")) else []
        found += _model_names(options.get("model")) or _in_role(spec, text_of(role)) or itself
    return set(found or [name for role in JUDGES_ROLES for name in _in_role(spec, role)])


def _fault(sample: Json, tested: str) -> str:
    """A key of FAULTS, or blank."""
    if sample.get("invalidation"):
        return "invalidated samples"
    if sample.get("error") is not None and sample.get("scores"):
        return "crashed samples"
    # A judge may have fallen back too. The log names the models without their provider.
    replaced = [text_of(entry.get("model")) for entry in sample.get("model_fallbacks") or []]
    if any(f"/{tested}".endswith(f"/{name}") for name in replaced):
        return "another model answered"
    return ""


def _question(given: Any) -> str:
    """Messages carry ids that differ from run to run, and the system prompt is compared on its own."""
    if isinstance(given, list):
        asked = [message for message in given if not isinstance(message, dict) or message.get("role") != "system"]
        given = "\n".join(map(records.content, asked))
    return question_digest(text_of(given))


def _sample(request: Request, spec: Json, at: Any, sample: Json) -> Record:
    """What is needed of one sample. Its events, which are most of a log, are let go at once."""
    output = sample.get("output") or {}
    choice = (output.get("choices") or [{}])[0]
    status = ""
    if sample.get("error") is not None or _fault(sample, _tested(spec)):
        status = "failed"
    elif choice.get("stop_reason") in CUT_SHORT or sample.get("limit"):
        status = "truncated"
    ours = {"item": sample["id"], "run": sample["epoch"], "status": status, "question": _question(sample.get("input"))}
    ours |= records.transcript(request, sample.get("messages"))
    # In an audit, the messages and the output are the auditor's.
    if not _in_role(spec, "auditor"):
        ours["length"] = len(output.get("completion") or records.content(choice.get("message"))) or None
        ours |= records.system_prompt(sample.get("messages"))
    kept = {name: value for name, value in sample.items() if name not in ("events", "attachments", "messages")}
    metadata = sample.get("metadata") or {}
    # A dataset's own "metadata" column ends up inside the sample's.
    inner = metadata["metadata"] if isinstance(metadata.get("metadata"), dict) else {}
    return Record(at, inner | metadata | kept, ours)


def _log(request: Request) -> tuple[Json, list[Record]]:
    if request.kind != "zip":
        header = request.document
        listed = enumerate(header.get("samples") or [])
        return header, [_sample(request, header["eval"], ("samples", at), sample) for at, sample in listed]
    with archive.opened(request) as log:
        # A sample that was run again is stored again under its name, and the last one stands.
        names = dict.fromkeys(log.namelist())
        header = archive.document(request, log, HEADERS[0] if HEADERS[0] in names else HEADERS[1])
        members = sorted(name for name in names if name.startswith("samples/") and name.endswith(".json"))
        return header, [_sample(request, header["eval"], at, archive.document(request, log, at)) for at in members]


def _never_run(request: Request, header: Json, samples: list[Record]) -> list[Record]:
    """What a stopped run still had to do counts as failed, so that a part cannot pass for the whole."""
    total = (header.get("results") or {}).get("total_samples") or 0
    # A run that was drained says "success" too.
    if header.get("status") == "success" and total <= len(samples):
        return []
    dataset = header["eval"].get("dataset") or {}
    epochs = (header["eval"].get("config") or {}).get("epochs") or 1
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
    spec = header["eval"]
    run = {"model": _tested(spec), "task_version": spec.get("task_version")}
    if auditors := _in_role(spec, "auditor"):
        run["simulator"] = auditors[0]
    for sample in samples:
        theirs = sample.theirs | {"eval": spec}
        ours = sample.ours | run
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
    # A scorer has an entry for each way of reducing the epochs, and the first is the headline.
    return scores[0]["metrics"] if len({score.get("name") for score in scores}) == 1 else {}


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
    return [Headline(_tested(header["eval"]), figures[0], tolerance, cause, request.file.shown)]


def _facts(spec: Json) -> Facts:
    return Facts(
        task=text_of(spec.get("task")).rpartition("/")[2],
        date=text_of(spec.get("created"))[:10],
        judges=tuple(sorted(_judges(spec))),
        revision=text_of((spec.get("model_args") or {}).get("revision")),
        mixed_axes=bool(_in_role(spec, "auditor")),
    )


def _warn_of_departures(request: Request, spec: Json, samples: list[Record]) -> str:
    """Says where sitegen counts otherwise than Inspect did, and gives the likeliest cause of a different headline."""
    cause = CAUSE
    reducers = [name for name in (spec.get("config") or {}).get("epochs_reducer") or [] if name != "mean"]
    if reducers:
        cause = REDUCED
        told = f"Inspect's own figure is no mean: it reduces epochs by {', '.join(reducers)}. sitegen takes the mean."
        request.warn("epochs reduced", told, "None is needed. The table 'repeatability' has the worst of several runs.")
    faults = Counter(_fault(sample.theirs, _tested(spec)) for sample in samples)
    for kind, (happened, fix) in FAULTS.items():
        if faults[kind]:
            cause = LEFT_OUT
            request.warn(kind, f"{faults[kind]:,} samples {happened}. They count as failed, and are not rated.", fix)
    return cause


def read(request: Request) -> list[Table]:
    with records.layout(request, "Inspect"):
        header, samples = _log(request)
        if not samples:
            fix = "Run it again, to the end, and without log_samples=False or --no-log-samples."
            raise request.refusal("empty file", "The log holds no samples.", fix)
        table = records.table(request, _rows(request, header, samples + _never_run(request, header, samples)))
        table.shorthand = SHORTHAND
        table.facts = _facts(header["eval"])
        cause = _warn_of_departures(request, header["eval"], samples)
        targets = {text_of(sample.theirs.get("target")) for sample in samples}
        metrics = set(_metrics(header))
        # A metric for each target, and no plain mean over the samples.
        by_target = len(targets) > 1 and targets <= metrics and metrics.isdisjoint(STANDARD)
        if not any(map(_graded, samples)):
            table.headlines = _headline(request, header, targets, BY_TARGET if by_target else cause)
        if by_target and "axis" not in table.columns:
            table.proposed = {"axis": "target"}
    return [table]


FORMAT = Format(recognises, read, unit_scores=True)
