"""Turns JSON records into a table."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from sitegen import limits
from sitegen.readers.cells import ABSENT, UNREADABLE, dotted_names, routes, text_of, within
from sitegen.readers.column import Column
from sitegen.readers.containers.opening import Request
from sitegen.readers.judgments import NO_PROMPT
from sitegen.readers.table import Place, Table

Json = dict[str, Any]
Steps = tuple[str | int, ...]
SAMPLE = 200
BATCH = 2_000
PUNCTUATION = re.compile(r"[\s,:]*")


class Record(NamedTuple):
    """`at` is a line, a name within an archive, or the steps into a document. `ours` is what the format implies."""

    at: int | str | Steps
    theirs: Json
    ours: Json = {}  # noqa: RUF012


def lines(request: Request, *, torn_end: bool = False) -> Iterator[Record]:
    """With `torn_end`, a last line that a stopped writer left unfinished is skipped with a warning."""
    for number, line in enumerate(request.lines(), start=1):
        text = line.strip().lstrip("\ufeff")
        if not text:
            continue
        if torn_end and not line.endswith("\n") and not _is_json(text):
            request.warn("torn line", "The last line is cut short, and is skipped.", "Let the run finish.", number)
            return
        record = request.parse(text, number)
        if not isinstance(record, dict):
            raise request.refusal("bad JSON", "The line is not a JSON object.", "Write one {...} per line.", number)
        yield Record(number, record)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def first(request: Request) -> Json:
    """The document, or the first of its records: what a format is told from."""
    if request.kind == "lines":
        return next((record.theirs for record in lines(request)), {})
    found = request.document if request.kind == "document" else None
    found = found[0] if isinstance(found, list) and found else found
    return found if isinstance(found, dict) else {}


def _line_of(request: Request, steps: Steps) -> int:
    """Python's parser keeps no positions, so this walks the text again, skipping whole values."""
    with request.text() as stream:
        text = stream.read()
    decode = json.JSONDecoder().raw_decode

    def skip(at: int) -> int:
        return next(PUNCTUATION.finditer(text, at)).end()

    at = skip(0)
    for step in steps:
        start = at
        is_object = text[start] == "{"
        at = skip(start + 1)
        index = 0
        while text[at] not in "]}":
            name, end = decode(text, at) if is_object else (index, at)
            at = skip(end)
            if name == step:
                break
            at = skip(decode(text, at)[1])
            index = index + 1
        if text[start] not in "[{" or text[at] not in "[{":
            break
    return text.count("\n", 0, at) + 1


def _picked(batch: list[Record], names: Iterable[str]) -> dict[str, Column]:
    keys = dict.fromkeys(key for record in batch for key in record.theirs)
    picked = {}
    for name in names:
        values = [ABSENT] * len(batch)
        for key, rest in routes(keys, name):
            found = (record.theirs.get(key, ABSENT) for record in batch)
            values = [within(new, rest) if old is ABSENT else old for old, new in zip(values, found, strict=True)]
        if any(value is not ABSENT for value in values):
            picked[name] = Column.of(map(text_of, values))
    return picked


def _joined(parts: list[dict[str, Column]], sizes: list[int]) -> dict[str, Column]:
    names = dict.fromkeys(name for part in parts for name in part)
    pairs = list(zip(parts, sizes, strict=True))
    return {name: Column.concat([part.get(name) or Column.constant("", n) for part, n in pairs]) for name in names}


def table(request: Request, records: Iterable[Record]) -> Table:
    places: list[int | str | Steps] = []
    header: dict[str, None] = {}
    sizes: list[int] = []
    theirs = []
    ours = []
    remaining = iter(records)
    for batch in iter(lambda: list(islice(remaining, BATCH)), []):
        places += [record.at for record in batch]
        request.require(len(places), limits.ROWS, "rows")
        sample = batch if request.everything and len(places) <= BATCH else batch[: 1 if sizes else SAMPLE]
        header |= dict.fromkeys(name for record in sample for name in dotted_names(record.theirs))
        listed = list(header)[: limits.COLUMNS] if request.everything else []
        theirs.append(_picked(batch, dict.fromkeys([*listed, *sorted(request.wanted)])))
        implied = dict.fromkeys(name for record in batch for name in record.ours)
        ours.append({name: Column.of(text_of(record.ours.get(name)) for record in batch) for name in implied})
        sizes.append(len(batch))
    # A copy of the request, so that the parsed document is not kept alive by its place.
    again = replace(request)

    def locate(record: int) -> int | str:
        at = places[record]
        if not isinstance(at, tuple):
            return at
        # In a document on one line, the way to a record says more than its line.
        line = _line_of(again, at)
        return line if line > 1 or not at else "/".join(map(str, at))

    fields = _joined(theirs, sizes)
    # Where no record has a dotted name, the text under its first part is only text.
    absent = [
        name
        for name, column in fields.items()
        if UNREADABLE in column.values and set(column.values) <= {"", UNREADABLE}
    ]
    fields = {name: column for name, column in fields.items() if name not in absent}
    result = Table.of(Place(request.file.shown, locate), len(places), fields, list(header))
    result.columns = _joined(ours, sizes)
    return result


@contextmanager
def layout(request: Request, name: str) -> Iterator[None]:
    """A harness's reader takes its layout for granted. Where a file departs from it, this says so."""
    try:
        yield
    except (KeyError, IndexError, TypeError, AttributeError, ValueError, OverflowError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else "a value is of the wrong kind"
        fix = "Use the file as the harness wrote it, or set 'format: table' and map its columns."
        raise request.refusal("wrong layout", f"This is not laid out as {name} writes it: {fault}.", fix) from None


class Repeats:
    """Numbers the times that the same thing comes up, from 1."""

    def __init__(self) -> None:
        self._seen: defaultdict[tuple[str, ...], int] = defaultdict(int)

    def __call__(self, *key: str) -> int:
        self._seen[key] += 1
        return self._seen[key]


def content(message: Any) -> str:
    """A chat message's text, whether it is a string or a list of parts."""
    body = message.get("content") if isinstance(message, dict) else message
    if isinstance(body, list):
        return "".join(str(part.get("text", "")) if isinstance(part, dict) else str(part) for part in body)
    return body if isinstance(body, str) else text_of(body)


def system_prompt(messages: Any) -> Json:
    """What a conversation's system messages say. Only its digest gets past the readers."""
    if not isinstance(messages, list) or not messages or not all(isinstance(message, dict) for message in messages):
        return {}
    said = [content(message) for message in messages if message.get("role") in ("system", "developer")]
    return {"system_prompt": "\n\n".join(said) or NO_PROMPT}


def transcript(request: Request, messages: Any) -> Json:
    """The conversation as our column, but only for a publisher who opted in."""
    if "transcript" not in request.wanted or not isinstance(messages, list):
        return {}
    roles = (message.get("role", "") if isinstance(message, dict) else "" for message in messages)
    turns = (f"{role}: {content(m)}" if role else content(m) for role, m in zip(roles, messages, strict=True))
    return {"transcript": "\n\n".join(turns)}
