"""Writes YAML, and changes a publisher's file in place, so that its comments and its layout stay."""

import copy
import json
import re
from typing import Any

import yaml

from sitegen.config.yamlfile import Document, Shape
from sitegen.errors import InputError


def flow(value: Any) -> str:
    """A value on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(entry)}" for key, entry in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    if not isinstance(value, str):
        return json.dumps(value) if value is None or isinstance(value, bool) else f"{value:g}"
    plain = re.fullmatch(r"[A-Za-z][\w ./()-]*(?<! )", value, re.ASCII) and value != "null"
    escaped = (
        letter if letter.isprintable() else ascii(letter)[1:-1] for letter in json.dumps(value, ensure_ascii=False)
    )
    return value if plain else "".join(escaped)


def block(values: dict[str, Any], indent: str = "", comments: dict[str, str] | None = None) -> list[str]:
    lines = []
    for key, value in values.items():
        comment = f"  # {comments[key]}" if comments and key in comments else ""
        if isinstance(value, dict) and value:
            lines += [f"{indent}{flow(key)}:{comment}", *block(value, indent + "  ", comments)]
        else:
            lines.append(f"{indent}{flow(key)}: {flow(value)}{comment}")
    return lines


def _end(node: yaml.Node) -> int:
    """Where a value's own text ends. A block's end mark lies past the comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _end(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])
    return int(node.end_mark.index) - (getattr(node, "style", None) in ("|", ">"))


class Edited:
    """Each change is read back. Where the text defeats it, as an alias can, the file is written out afresh."""

    def __init__(self, text: str, shown: str) -> None:
        self.text, self.shown = text if text.endswith("\n") else text + "\n", shown
        self.values: Any = Document(self.text, shown).values or {}

    def validate(self, shape: type[Shape]) -> Shape:
        document = Document(self.text, self.shown)
        return document.validate(shape, document.values)

    def _nodes(self, path: tuple[str, ...]) -> list[tuple[Any, Any]]:
        """The key and the value at each step of a path, as far as it leads, after the whole document."""
        found: list[tuple[Any, Any]] = [(None, yaml.compose(self.text, Loader=yaml.BaseLoader))]
        for step in path:
            pairs = found[-1][1].value if isinstance(found[-1][1], yaml.MappingNode) else []
            if not (pair := next((pair for pair in pairs if pair[0].value == step), None)):
                break
            found.append(pair)
        return found

    def _line_end(self, node: yaml.Node) -> int:
        return self.text.index("\n", _end(node)) + 1

    def _extended(self, node: Any, entry: str) -> str:
        if node.flow_style:
            last = node.value[-1] if node.value else None
            at = _end(last[1] if isinstance(last, tuple) else last) if last else node.end_mark.index - 1
            return self.text[:at] + ", " * bool(last) + entry + self.text[at:]
        at, dash = self._line_end(node), "- " * isinstance(node, yaml.SequenceNode)
        return f"{self.text[:at]}{' ' * node.start_mark.column}{dash}{entry}\n{self.text[at:]}"

    def _with(self, path: tuple[str, ...], value: Any) -> str:
        nodes = self._nodes(path)
        (key, node), rest = nodes[-1], path[len(nodes) - 1 :]
        for step in reversed(rest):
            value = {step: value}
        if node is None:
            return self.text + flow(value)[1:-1] + "\n"
        if rest and isinstance(node, yaml.MappingNode):
            return self._extended(node, flow(value)[1:-1])
        return f"{self.text[: key.end_mark.index]}: {flow(value)}{self.text[_end(node) :]}"

    def _settle(self, text: str, path: tuple[str, ...], value: Any, *, drop: bool = False) -> None:
        wanted = inner = copy.deepcopy(self.values)
        for step in path[:-1]:
            inner[step] = inner.get(step) or {}
            inner = inner[step]
        read_back: Any = Document(f"value: {flow(value)}", "").values
        inner[path[-1]] = read_back["value"]
        if drop:
            del inner[path[-1]]
        try:
            right = (Document(text, "").values or {}) == wanted
        except InputError:
            right = False
        self.text, self.values = text if right else "\n".join([*block(wanted), ""]), wanted

    def put(self, path: tuple[str, ...], value: Any) -> None:
        self._settle(self._with(path, value), path, value)

    def append(self, path: tuple[str, ...], value: Any) -> None:
        before = self.values
        for step in path:
            before = (before or {}).get(step)
        whole = [*(before if isinstance(before, list) else [before] if before else []), value]
        nodes = self._nodes(path)
        listed = len(nodes) > len(path) and isinstance(nodes[-1][1], yaml.SequenceNode)
        self._settle(self._extended(nodes[-1][1], flow(value)) if listed else self._with(path, whole), path, whole)

    def drop(self, key: str) -> None:
        if key in self.values:
            name, node = self._nodes((key,))[-1]
            start = name.start_mark.index if name else 0
            self._settle(self.text[:start] + self.text[self._line_end(node) :], (key,), None, drop=True)
