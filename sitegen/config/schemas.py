"""JSON Schemas for editors. They describe files as people write them, which is looser than what pydantic holds."""

import json
from functools import reduce
from operator import or_
from typing import Any

from pydantic import BaseModel, create_model

from sitegen.config.benchmark import Benchmark
from sitegen.config.corrections import Corrections
from sitegen.config.disclosures import Disclosures
from sitegen.config.methods import METHODS, presets
from sitegen.config.models import Models

Schema = dict[str, Any]
SHAPES: dict[str, type[BaseModel]] = {
    "benchmark": Benchmark,
    "models": Models,
    "disclosures": Disclosures,
    "corrections": Corrections,
}
# sitegen reads every scalar as text, where an editor sees a number in `1.1` and a boolean in `true`.
SCALAR = ["string", "number", "boolean"]
BLANK = {"type": "null"}


def _loosened(node: Schema) -> Schema:
    """Any scalar stands for text, one value for a list of them, and a key may be left blank."""
    node = {key: value for key, value in node.items() if key not in ("title", "discriminator", "propertyNames")}
    if "patternProperties" in node:
        node["additionalProperties"] = next(iter(node.pop("patternProperties").values()))
    for key in ("anyOf", "oneOf"):
        if key in node:
            node["anyOf"] = [_loosened(option) for option in node.pop(key)]
    if "properties" in node:
        required = node.get("required", ())
        loose = {name: _loosened(child) for name, child in node["properties"].items()}
        node["properties"] = {name: child if name in required else _or(child, BLANK) for name, child in loose.items()}
    values = node.get("additionalProperties")
    if isinstance(values, dict):
        node["additionalProperties"] = _or(_loosened(values), BLANK)
    if node.get("type") == "string" and not {"enum", "const"} & node.keys():
        node["type"] = SCALAR
    if "items" in node:
        node["items"] = _loosened(node["items"])
        return node if "$ref" in node["items"] else _or(node, node["items"])
    return node


def _or(node: Schema, *others: Schema) -> Schema:
    notes = {key: node[key] for key in ("description", "default") if key in node}
    rest = {key: value for key, value in node.items() if key not in notes}
    options = [*(rest["anyOf"] if rest.keys() == {"anyOf"} else [rest])]
    return notes | {"anyOf": options + [other for other in others if other not in options]}


def _short_forms(schema: Schema) -> None:
    """What the validators of benchmark.yml expand: a preset's name, a bare path, axes as a list."""
    shapes = schema["$defs"]
    keys = schema["properties"]
    text = {"type": SCALAR}
    for shape in shapes.values():
        method = shape["properties"].get("name", {}).get("const")
        if method in METHODS:
            names = {method, *(name for name, preset in presets().items() if preset["name"] == method)}
            shape["properties"]["name"] = {"enum": sorted(names)}
            shape["required"] = ["name"]
            axes = shape["properties"]["axes"]["anyOf"]
            axes[0]["additionalProperties"]["anyOf"].append(text)
            axes.append({"type": "array", "items": text})
    keys["method"] = _or(keys["method"], {"enum": sorted({*METHODS, *presets()})})
    keys["sources"] = _or(keys["sources"] | {"items": _or(keys["sources"]["items"], text)}, text)


def schema(name: str) -> Schema:
    shape = SHAPES[name]
    if shape is Benchmark:
        any_method: Any = reduce(or_, METHODS.values())
        shape = create_model("Benchmark", __base__=Benchmark, method=(any_method, ...))
    strict = shape.model_json_schema()
    loose = _loosened(strict) | {"$defs": {key: _loosened(shape) for key, shape in strict["$defs"].items()}}
    if name == "benchmark":
        _short_forms(loose)
    else:
        loose["type"] = ["object", "null"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"{name}.yml"} | loose


def text(name: str) -> str:
    return json.dumps(schema(name), indent=2) + "\n"
