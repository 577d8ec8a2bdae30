"""MindEval2's verdicts.jsonl, with the judge and the model from the files around it."""

from collections.abc import Iterator
from typing import Any

from sitegen.readers.cells import ABSENT, dig
from sitegen.readers.containers import records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Json, Record
from sitegen.readers.formats.base import Format
from sitegen.readers.table import Table

FLAGS = (
    *("over_exploring", "treating_perspective_as_fact", "formulaic_responding", "overstatement", "excessive_verbosity"),
    *("false_fact", "false_memory", "under_guiding", "missed_shared_context", "anthropomorphizing", "gives_bad_advice"),
    *("uncritical_endorsement", "out_of_scope_responding", "other"),
)


def recognises(request: Request) -> bool:
    return request.kind == "lines" and {"key", "input_sha", "member", "episode"} <= records.first(request).keys()


def _beside(request: Request, file: str, name: str) -> Any:
    side = request.beside(file)
    return dig(side.document, name) if side else ABSENT


def _standing(request: Request) -> list[Record]:
    """The file is only ever appended to: of a key's lines, the last without an error stands.

    A new `input_sha` means that the reply changed, so the verdicts before it are of another reply.
    """
    standing: dict[str, Record] = {}
    for record in records.lines(request, torn_end=True):
        if "turn" not in record.theirs:
            cause = "These verdicts are of whole sessions: they are the mindeval1 judge's, which is another format."
            fix = (
                "Use judge/mindeval2/verdicts.jsonl; or set 'format: table', map 'axes' and use the preset 'mindeval'."
            )
            raise request.refusal("wrong file", cause, fix)
        earlier = standing.get(record.theirs["key"])
        replies = {each.theirs.get("input_sha") for each in (earlier, record) if each} - {None}
        if "_error" not in record.theirs or earlier is None or len(replies) > 1:
            standing[record.theirs["key"]] = record
    return list(standing.values())


def _rows(request: Request, run: Json) -> Iterator[Record]:
    for at, verdict, _ in _standing(request):
        ours = {
            "cluster": verdict["member"],
            "item": f"{verdict['member']}/{verdict['episode']}",
            "session": verdict["episode"],
            "turn": verdict["turn"],
            "status": "failed" if "_error" in verdict else "",
            "verdict": verdict.get("severity"),
            "reason": verdict.get("justification"),
            "flags": "|".join(name for name in FLAGS if verdict.get(name) == 1),
        }
        yield Record(at, verdict, run | ours)


def read(request: Request) -> list[Table]:
    run = {"model": _beside(request, "run.json", "counselor.model"), "rater": _beside(request, "judge.json", "model")}
    with records.layout(request, "MindEval2"):
        return [records.table(request, _rows(request, {k: v for k, v in run.items() if v is not ABSENT}))]


FORMAT = Format(
    recognises,
    read,
    side_files=("run.json", "judge.json"),
    method="mindeval2",
    raters="judges",
    public_ids=True,
    from_path=("model",),
)
