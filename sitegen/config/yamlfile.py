"""Loads a YAML file into a pydantic model, and reports each fault with its line.

Every scalar is loaded as text and pydantic converts it: `no` is a risk level and `1.10` a version.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sitegen import limits
from sitegen.config.files import read_text
from sitegen.errors import InputError, Problem

Shape = TypeVar("Shape", bound=BaseModel)
Location = tuple[str | int, ...]
# What a draft holds where a person has to decide.
UNKNOWN = "?"
# By pydantic's name for a fault: what is wrong with the value, and the fix. The blanks are those of its context.
FAULTS = {
    "too_long": ("may have at most {max_length:,} entries", "Remove some."),
    "too_short": ("has too few entries: it needs {min_length:,} or more", "Add what is missing."),
    "string_too_long": ("is over the limit of {max_length:,} characters", "Shorten it."),
    "string_too_short": ("is blank", "Fill it in."),
    "string_pattern_mismatch": ("is blank", "Fill it in."),
    "greater_than": ("must be more than {gt:g}", "Raise it."),
    "greater_than_equal": ("must be at least {ge:g}", "Raise it."),
    "less_than": ("must be less than {lt:g}", "Lower it."),
    "less_than_equal": ("must be at most {le:g}", "Lower it."),
    "literal_error": ("is not one of the choices", "Write {expected}."),
    "bool_parsing": ("must be true or false", "Write true or false."),
    "float_parsing": ("must be a number", "Write it in digits, such as 0.5, with no unit."),
    "finite_number": ("must be a number", "Write it in digits, such as 0.5."),
    "int_parsing": ("must be a whole number", "Write it in digits, such as 3."),
    "string_type": ("should be text", "Write one value, in quotes if it holds ':' or starts with '{{' or '['."),
    "list_type": ("should be a list", "Write it like [one, two]."),
    "tuple_type": ("should be a pair", "Write it like [first, second]."),
    "dict_type": ("should be keys with values", "Write them under it, indented, as lines of 'key: value'."),
}
SAME_FAULTS = {
    "model_type": "dict_type",
    "model_attributes_type": "dict_type",
    "bool_type": "bool_parsing",
    "float_type": "float_parsing",
    "int_type": "int_parsing",
    "int_from_float": "int_parsing",
}
# By what the parser was reading when it met the fault.
UNCLOSED = {
    "while parsing a flow sequence": ("'['", "']'"),
    "while parsing a flow mapping": ("'{'", "'}'"),
    "while scanning a quoted scalar": ("quote", "quote"),
}


class Document:
    """The plain values of one YAML file, and the line on which each key stands."""

    def __init__(self, text: str, shown: str) -> None:
        self.text = text
        self.shown = shown
        self.lines: dict[Location, int] = {}
        try:
            root = yaml.compose(text, Loader=yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            raise self._not_yaml(error) from None
        except (yaml.YAMLError, ValueError, OverflowError):
            raise self._refusal("The file holds a control character or a bad escape.", "Remove it.") from None
        except RecursionError:
            raise self._too_large() from None
        self.values = self._plain(root, ()) if root else None

    def _refusal(self, cause: str, fix: str, line: int | None = None) -> InputError:
        return InputError(Problem("bad YAML", cause, fix, self.shown, line))

    def _not_yaml(self, error: yaml.MarkedYAMLError) -> InputError:
        if error.context in UNCLOSED and error.context_mark:
            opening, closing = UNCLOSED[error.context]
            fix = f"Add the closing {closing}. If it is there, put quotes around text that holds a bracket or a comma."
            return self._refusal(f"The {opening} on this line is not closed.", fix, error.context_mark.line + 1)
        line = error.problem_mark.line + 1 if error.problem_mark else None
        if error.problem == "mapping values are not allowed here":
            fix = "Put quotes around a value that holds ': '. If this is a key, line it up with the keys above it."
            return self._refusal("This line has a ':' where none can stand.", fix, line)
        if error.problem and "cannot start any token" in error.problem and error.problem_mark:
            character = self.text[error.problem_mark.index]
            if character == "\t":
                return self._refusal("This line has a tab.", "Replace it with spaces.", line)
            fix = "Put quotes around the text, or remove the line if it is not a setting."
            return self._refusal(f"Text cannot start with {character!r} unless it is in quotes.", fix, line)
        fix = "Check the indentation (spaces, not tabs), and quote text that holds ':' or starts with '*' or '{'."
        return self._refusal(f"This is not valid YAML: {error.problem}.", fix, line)

    def _too_large(self) -> InputError:
        cause = f"The file is over the limit of {limits.NESTING} levels of nesting or {limits.YAML_VALUES:,} values."
        return self._refusal(cause, "Simplify it; an alias counts as a copy of what it names.")

    def _plain(self, node: yaml.Node, at: Location) -> Any:
        self.lines.setdefault(at, node.start_mark.line + 1)
        if len(at) > limits.NESTING or len(self.lines) > limits.YAML_VALUES:
            raise self._too_large()
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(child, (*at, index)) for index, child in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            return None if node.style is None and node.value in ("", "~", "null") else node.value
        mapping: dict[str, Any] = {}
        for key, child in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise self._refusal("A key must be plain text.", "Put quotes around text that starts with '{'.", line)
            if key.value in mapping:
                fix = f"Write it once, on line {self.lines[*at, key.value]}. If both have entries, put them all there."
                raise self._refusal(f"The key {key.value!r} stands twice.", fix, line)
            self.lines[*at, key.value] = line
            mapping[key.value] = self._plain(child, (*at, key.value))
        merged = mapping.pop("<<") if isinstance(mapping.get("<<"), dict) else {}
        return merged | mapping

    def _line(self, at: Location) -> int:
        """The nearest line to `at`. pydantic adds steps of its own, which are passed over."""
        known: Location = ()
        for step in at:
            if (*known, step) in self.lines:
                known = (*known, step)
        return self.lines.get(known, 1)

    def problem(
        self, kind: str, at: Location, cause: str, fix: str, *, warning: bool = False, stop: bool = False
    ) -> Problem:
        return Problem(kind, cause, fix, self.shown, self._line(at), warning=warning, stop=stop)

    def open_questions(self, values: Any, at: Location = ()) -> Iterator[Problem]:
        """Each key that a draft left as "?". The comment on its line has the question."""
        if isinstance(values, list):
            for index, entry in enumerate(values):
                yield from self.open_questions(entry, (*at, index))
        # In a file's own cells, a question mark may be a value to pick rows by.
        if not isinstance(values, dict) or at[-1:] in (("where",), ("skip_rows",)):
            return
        for key, value in values.items():
            if value == UNKNOWN:
                line = self.text.split("\n")[self._line((*at, key)) - 1]
                question = line.partition('"?"')[2].strip(" #")
                cause = f"{key!r} is still '?'. {question}".strip()
                yield self.problem("unfinished draft", (*at, key), cause, 'Replace "?" with your answer.')
            yield from self.open_questions(value, (*at, key))

    def validate(self, shape: type[Shape], values: Any, at: Location = ()) -> Shape:
        try:
            return shape.model_validate({} if values is None else values)
        except ValidationError as error:
            raise InputError(*(self._explain(fault, at) for fault in error.errors())) from None

    def _explain(self, fault: ErrorDetails, under: Location) -> Problem:
        at = (*under, *fault["loc"])
        key = next((step for step in reversed(at) if isinstance(step, str) and step != "[key]"), "")
        context = fault.get("ctx", {})
        if fault["type"] == "missing" and at and isinstance(at[-1], int):
            return self.problem("bad value", at, f"{key!r} should be a pair.", "Write it like [first, second].")
        if fault["type"] == "missing" and at in self.lines:
            return self.problem("missing key", at, f"{key!r} is blank.", "Fill it in.")
        if fault["type"] == "missing":
            return self.problem("missing key", at, f"{key!r} is missing.", f"Add a line that starts with '{key}:'.")
        if "fix" in context:
            return self.problem(fault["type"], (*at, *context["at"]), context["cause"], context["fix"])
        subject = repr(key) if key else "The file"
        given = f" It is {fault['input'][:60]!r}." if isinstance(fault["input"], str) else ""
        known = FAULTS.get(SAME_FAULTS.get(fault["type"], fault["type"]))
        if not known:
            wrong = fault["msg"].removeprefix("Input ").removeprefix("Value error, ")
            return self.problem("bad value", at, f"{subject}: {wrong}.{given}", "Correct the value on that line.")
        wrong, fix = (text.format(**context) for text in known)
        return self.problem("bad value", at, f"{subject} {wrong}.{given}", fix)


def open_document(path: Path, folder: Path, shown: str) -> Document:
    return Document(read_text(path, folder, shown), shown)


def load(shape: type[Shape], path: Path, folder: Path, shown: str) -> Shape:
    document = open_document(path, folder, shown)
    questions = list(document.open_questions(document.values))
    if questions:
        raise InputError(*questions)
    return document.validate(shape, document.values)
