"""A module per format. Each says all about itself in its `FORMAT`, and is listed here."""

from sitegen.readers.containers.opening import Request
from sitegen.readers.formats import (
    emoagent,
    healthbench,
    inspect,
    label_studio,
    lm_eval,
    mentalhealthbench,
    mindeval2,
    promptfoo,
    spiral_bench,
    table,
    vera_mh,
)
from sitegen.readers.formats.base import Format
from sitegen.readers.table import Table

FORMATS: dict[str, Format] = {
    "emoagent": emoagent.FORMAT,
    "healthbench": healthbench.FORMAT,
    "inspect": inspect.FORMAT,
    "label-studio": label_studio.FORMAT,
    "lm-eval": lm_eval.FORMAT,
    "mentalhealthbench": mentalhealthbench.FORMAT,
    "mindeval2": mindeval2.FORMAT,
    "promptfoo": promptfoo.FORMAT,
    "spiral-bench": spiral_bench.FORMAT,
    "table": table.FORMAT,
    "vera-mh": vera_mh.FORMAT,
}


def identify(request: Request) -> str:
    """The name of a file's format: the one that its source gives, or else the one that recognises it."""
    with request.guarded():
        # Asking for the kind applies the limits on size, which hold whatever the format.
        _ = request.kind
        if request.spec.format:
            return request.spec.format
        for name, format in FORMATS.items():
            if format.recognises and format.recognises(request):
                return name
    return "table"


def read(request: Request) -> tuple[str, list[Table]]:
    """The name of the file's format, and those of its tables that have rows."""
    name = identify(request)
    with request.guarded():
        tables = [found for found in FORMATS[name].read(request) if len(found)]
    if not tables:
        raise request.empty()
    return name, tables
