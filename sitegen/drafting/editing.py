"""Writes YAML, and changes a publisher's file so that its comments and its layout stay."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from sitegen.config.yamlfile import UNKNOWN, Document, Shape
from sitegen.drafting.questions import Open, as_suggested
from sitegen.errors import InputError, Problem, printable

PLAIN = re.compile(r"[A-Za-z][\w ./()-]*(?<! )", re.ASCII)
NULL = ("tag:yaml.org,2002:null", re.compile(r"(~|null|)$"))


class _TextResolver(VersionedResolver):
    """Every scalar stays text, as sitegen reads it, so that `True`, `007` and `1.10` are written back unchanged."""

    @property
    def versioned_resolver(self) -> Any:
        return {"~": [NULL], "n": [NULL], "": [NULL], "<": [("tag:yaml.org,2002:merge", re.compile(r"<<$"))]}


def _yaml(text: str = "") -> YAML:
    """Set to indent lists as `text` does."""
    yaml = YAML()
    yaml.Resolver = _TextResolver
    yaml.preserve_quotes = True
    yaml.width = 1_000_000
    if not re.search(r"^- ", text, re.MULTILINE):
        yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dump(node: Any, like: str = "") -> str:
    stream = io.StringIO()
    _yaml(like).dump(node, stream)
    return stream.getvalue()


def _put(mapping: Any, key: str, value: Any, *, inline: bool = False) -> None:
    mapping[_node(key)] = _node(value, inline=inline)
    if isinstance(value, Open):
        suggestion = "" if value.suggestion is None else f" Suggested: {flow(as_suggested(value.suggestion))}"
        mapping.fa.set_block_style()
        mapping.yaml_add_eol_comment(" ".join(printable(value.question + suggestion).split()), key, column=0)


def _node(value: Any, *, inline: bool = False) -> Any:
    if isinstance(value, dict):
        mapping = CommentedMap()
        for key, entry in value.items():
            _put(mapping, key, entry, inline=inline)
        return mapping
    if isinstance(value, list):
        sequence = CommentedSeq(_node(entry, inline=inline) for entry in value)
        if not any(isinstance(entry, dict) for entry in value):
            sequence.fa.set_flow_style()
        return sequence
    if isinstance(value, Open):
        return DoubleQuotedScalarString(UNKNOWN)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return f"{value:.12g}"
    if value is None:
        # Within braces, nothing at all would be written as an empty text.
        return DoubleQuotedScalarString("") if inline else None
    return value if PLAIN.fullmatch(value) and value != "null" else DoubleQuotedScalarString(value)


def flow(value: Any) -> str:
    """A value on one line."""
    holder = _node({"value": value}, inline=True)
    holder.fa.set_flow_style()
    return _dump(holder).strip().removeprefix("{value: ").removesuffix("}")


def block(values: dict[str, Any]) -> str:
    return _dump(_node(values))


class Edited:
    """A YAML file of keys and values, which may be empty."""

    def __init__(self, text: str, shown: str) -> None:
        self.shown = shown
        self.text = text if text.endswith("\n") else text + "\n"

    @property
    def values(self) -> dict[str, Any]:
        return Document(self.text, self.shown).values or {}

    def validate(self, shape: type[Shape]) -> Shape:
        return Document(self.text, self.shown).validate(shape, self.values)

    def _own(self, mapping: Any, key: str) -> Any:
        """The value under a key, copied first if an alias shares it."""
        value = mapping.get(key)
        if isinstance(value, CommentedMap | CommentedSeq) and value.anchor.value:
            mapping[key] = _node(Document(_dump(value), self.shown).values)
        return mapping.get(key)

    def _parent(self, root: Any, path: tuple[str, ...]) -> Any:
        mapping = root
        for step in path[:-1]:
            if not self._own(mapping, step):
                mapping[_node(step)] = CommentedMap()
            mapping = mapping[step]
        return mapping

    def _comments_after(self, key: str) -> tuple[range, str | None]:
        """The lines of comments between a key's value and the next key, and that next key."""
        lines = self.text.split("\n")[:-1]
        starts = Document(self.text, self.shown).lines
        later = [name for name in self.values if starts.get((name,), 0) > starts.get((key,), len(lines))]
        end = starts[(later[0],)] - 1 if later else len(lines)
        start = end
        while key in self.values and start and lines[start - 1][:1] in ("", "#"):
            start -= 1
        return range(start, end), later[0] if later else None

    @contextmanager
    def _changing(self, key: str) -> Iterator[Any]:
        """The file's tree, to change one key of. The parser would tie the next key's comments to this one's value."""
        span, following = self._comments_after(key)
        lines = self.text.split("\n")[:-1]
        root = _yaml().load("\n".join([*lines[: span.start], *lines[span.stop :], ""]))
        yield root
        dumped = _dump(root, self.text)
        changed = dumped.split("\n")[:-1]
        at = Document(dumped, self.shown).lines[(following,)] - 1 if following else len(changed)
        text = "\n".join([*changed[:at], *lines[span.start : span.stop], *changed[at:], ""])
        before = {name: value for name, value in self.values.items() if name != key}
        after = {name: value for name, value in (Document(text, self.shown).values or {}).items() if name != key}
        if after != before:
            cause = f"{key!r} cannot be changed without disturbing the rest of this file, so nothing was added."
            raise InputError(Problem("bad YAML", cause, "Write out its aliases and tags in full.", self.shown))
        self.text = text

    def put(self, path: tuple[str, ...], value: Any) -> None:
        if not self.values:
            for step in reversed(path):
                value = {step: value}
            comments = [line for line in self.text.splitlines(keepends=True) if line.startswith("#")]
            self.text = "".join(comments) + block(value)
            return
        with self._changing(path[0]) as root:
            _put(self._parent(root, path), path[-1], value)

    def append(self, path: tuple[str, ...], value: Any) -> None:
        if not self.values:
            self.put(path, [value])
            return
        comments = re.findall(r"(?<!\S)# .*", self.text)
        with self._changing(path[0]) as root:
            parent = self._parent(root, path)
            before = self._own(parent, path[-1])
            if not isinstance(before, list):
                parent[path[-1]] = _node([before] if before else [])
            if isinstance(value, dict):
                parent[path[-1]].fa.set_block_style()
            parent[path[-1]].append(_node(value))
        # The parser drops a comment that stands within braces.
        self.text += "".join(f"{comment}\n" for comment in comments if comment not in self.text)

    def drop(self, *path: str) -> None:
        if path[0] in self.values:
            with self._changing(path[0]) as root:
                parent = self._parent(root, path)
                if path[-1] in parent:
                    del parent[path[-1]]
