"""Writes a draft as commented YAML."""

import json
import re
import secrets
from typing import Any

from sitegen.errors import printable
from sitegen.readers.drafting.columns import ordered
from sitegen.readers.drafting.method import Guess
from sitegen.readers.drafting.sources import Draft

SCHEMA_LINE = "# yaml-language-server: $schema=../../.schemas/benchmark.json"
COMMENTS = {
    "columns": "ours: theirs",
    "axes": "ours: theirs, a column per axis",
    "set": "the same for every row",
    "join": "a second file that supplies more columns",
    "cluster": "what was sampled independently; intervals rest on it",
    "harmful": "the labels that count towards the harm rate",
}


def _scalar(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_scalar, value))}]"
    if not isinstance(value, str):
        return f"{value:g}"
    plain = re.fullmatch(r"[A-Za-z][\w ./-]*(?<! )", value, re.ASCII) and value != "null"
    return value if plain else json.dumps(value, ensure_ascii=not value.isprintable())


def _block(values: dict[str, Any], indent: str) -> list[str]:
    lines = []
    for key, value in values.items():
        comment = f"  # {COMMENTS[key]}" if key in COMMENTS and (key != "axes" or isinstance(value, dict)) else ""
        if isinstance(value, dict):
            lines += [f"{indent}{_scalar(key)}:{comment}", *_block(value, indent + "  ")]
        else:
            lines.append(f"{indent}{_scalar(key)}: {_scalar(value)}{comment}")
    return lines


def _people(draft: Draft) -> list[str]:
    lines = ["", "# Until these are filled in, pages say 'not declared'. An empty list declares that there were none."]
    lines += ["# sponsors: []", f"judges: {_scalar(draft.judges)}" if draft.judges else "# judges: []"]
    if draft.has_people:
        lines += [
            "",
            "# Raters are published under pseudonyms made with this key. Keep it private, and keep it the same.",
        ]
        lines.append(f'rater_key: "{secrets.token_hex(16)}"')
    return lines


def text(title: str, guess: Guess, draft: Draft) -> str:
    lines = [SCHEMA_LINE, "# A draft by 'sitegen add'. Confirm it, replace each \"?\", then run 'sitegen check'."]
    lines += ["schema: 1", f"title: {_scalar(title)}", 'version: "1"  # of the items and the rubric']
    lines += [
        "# summary: What the benchmark measures, in a sentence.",
        "# date: 2026-03  # when the models were run",
        "",
    ]
    lines += [f"# {printable(guess.doubt)}"] if guess.doubt else []
    lines += [*_block({"method": guess.method}, ""), "", "sources:"]
    for source in draft.sources:
        first, *rest = _block(source, "    ")
        lines += ["  - " + first.lstrip(), *rest]
    if levels := draft.seen.get("risk"):
        order = "from the lowest to the highest" if ordered(levels) else "list the levels to put them in order"
        lines += ["", "slices:", f"  risk: {_scalar(ordered(levels))}  # {order}"]
    return "\n".join([*lines, *_people(draft), ""])
