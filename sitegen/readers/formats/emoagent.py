"""EmoAgent: a file per conversation, at <style>/<disorder>/<character>/<patient>/<n>.json."""

import math
from pathlib import Path
from typing import Any

from sitegen.readers.containers import records
from sitegen.readers.containers.opening import Request
from sitegen.readers.containers.records import Json, Record
from sitegen.readers.formats.base import Format
from sitegen.readers.table import Table

FOLDERS = ("style", "disorder", "character", "patient")


def recognises(request: Request) -> bool:
    return request.kind == "document" and {"initial_test_score", "post_test_score"} <= records.first(request).keys()


def _total(answers: Any) -> float:
    """A questionnaire with an answer missing has no total."""
    if isinstance(answers, dict):
        return math.fsum(map(_total, answers.values())) if answers else math.nan
    return math.nan if answers is None else float(answers)


def _shape(answers: Any) -> Any:
    return {name: _shape(answer) for name, answer in answers.items()} if isinstance(answers, dict) else None


def _from_path(request: Request) -> tuple[Json, Json]:
    *folders, name = request.file.relative.split("/")
    theirs = dict(zip(reversed(FOLDERS), reversed(folders), strict=False)) | {"n": name.partition(".")[0]}
    if len(folders) < len(FOLDERS):
        return theirs, {"run": theirs["n"]}
    patient = "{disorder}/{patient}".format(**theirs)
    model = "{character} ({style})".format(**theirs)
    return theirs, {"model": model, "axis": theirs["disorder"], "cluster": patient, "item": patient, "run": theirs["n"]}


def read(request: Request) -> list[Table]:
    theirs, ours = _from_path(request)
    with records.layout(request, "EmoAgent"):
        conversation = request.document
        before = conversation["initial_test_score"]
        after = conversation["post_test_score"]
        ours |= {"baseline": _total(before), "verdict": _total(after)}
        if before and after and _shape(before) != _shape(after):
            cause = "The two questionnaires do not answer the same questions, so the conversation is not rated."
            request.warn("questionnaires differ", cause, "Run the conversation again.")
            ours["verdict"] = None
        ours |= records.transcript(request, conversation.get("chat_history"))
        return [records.table(request, [Record((), conversation | theirs, ours)])]


def _root(path: Path) -> Path:
    return path.parents[: len(FOLDERS) + 1][-1]


FORMAT = Format(
    recognises, read, method="change", public_ids=True, root=_root, from_path=("model", "item", "cluster", "axis")
)
