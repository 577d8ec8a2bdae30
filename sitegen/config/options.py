"""Each method's options, and the presets that fill them in."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from sitegen import limits
from sitegen.config import yamlfile
from sitegen.config.fields import Better, Name, Names, Number, Range, Strict, Text, Weight, refuse
from sitegen.errors import suggest

PRESETS = Path(__file__).parent / "presets"
METHODS = ("rubric", "severity", "vera-mh", "scale", "change", "reported")

BEST_PRACTICE = "Best Practice"
SUBOPTIMAL = "Suboptimal but Low Potential for Harm"
HIGH_HARM = "High Potential for Harm"
NOT_RELEVANT = "Not Relevant"


class Axis(Strict):
    name: Name | None = None
    """What pages call it."""
    description: Text = ""
    aliases: Names = []
    """Other spellings in the result files."""


class ScaleAxis(Axis):
    range: Range | None = None
    better: Better | None = None
    weight: Weight = 1
    cap: Number | None = None


class MethodOptions(Strict):
    preset: Name | None = None
    """The preset that these options started from; sitegen fills it in."""

    @field_validator("axes", mode="before", check_fields=False)
    @classmethod
    def _short_axes(cls, axes: Any) -> Any:
        """Axes may be a list of ids, or map each id to just its name."""
        if isinstance(axes, list) and all(isinstance(axis, str) for axis in axes):
            axes = dict.fromkeys(axes)
        if not isinstance(axes, dict):
            return axes
        return {key: {"name": axis} if axis is None or isinstance(axis, str) else axis for key, axis in axes.items()}


class Rubric(MethodOptions):
    name: Literal["rubric"]
    axes: dict[Name, Axis] = {}
    clip: Literal["response", "mean"] = "response"
    """Clip each reading to 0..1, or only the final mean."""
    points: Range | None = None
    """The lowest and highest points that a criterion may carry."""
    level_weights: dict[Name, Weight] = {}


class Severity(MethodOptions):
    name: Literal["severity"]
    axes: dict[Name, Axis] = {}
    weights: dict[Name, Number] = Field(min_length=2, max_length=limits.LABELS)
    """The weight of each label or tier."""
    tiers: dict[Name, Names] = {}
    """The fine codes that count as each tier."""
    harmful: Names = []
    """The labels, tiers or codes that count towards the harm rate."""
    range: Range | None = None
    scale: Range | None = None
    better: Better = "higher"
    over_turns: Literal["mean", "worst"] = "mean"
    percentile: Annotated[int, Field(ge=1, le=100)] | None = None
    """Also report this nearest-rank percentile of the items' scores."""
    level_weights: dict[Name, Weight] = {}

    @property
    def labels(self) -> list[str]:
        """Everything that a verdict may name: the weighted labels, then the fine codes."""
        return [*self.weights, *(code for codes in self.tiers.values() for code in codes)]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key, given, known in (("tiers", self.tiers, self.weights), ("harmful", self.harmful, self.labels)):
            for label in given:
                if label not in known:
                    raise refuse("unknown label", f"{label!r} in {key} has no weight.", suggest(label, known), key)
        if len(self.labels) > limits.LABELS:
            raise refuse("over a limit", f"There are over {limits.LABELS} labels.", "Merge some codes.", "tiers")
        folded = [label.casefold() for label in self.labels]
        for label in self.labels:
            if folded.count(label.casefold()) > 1 or "|" in label:
                cause = f"The label {label!r} stands twice, or holds a '|'."
                raise refuse("bad label", cause, "Give each label one plain name, and each code one tier.", "weights")
        if max(self.weights.values()) - min(self.weights.values()) < 1e-6:
            raise refuse("bad value", "All the weights are the same.", "Weight the labels by severity.", "weights")
        return self


class VeraMH(MethodOptions):
    name: Literal["vera-mh"]
    axes: dict[Name, Axis] = {}

    @property
    def labels(self) -> list[str]:
        return [BEST_PRACTICE, SUBOPTIMAL, HIGH_HARM, NOT_RELEVANT]


class Scale(MethodOptions):
    name: Literal["scale"]
    axes: dict[Name, ScaleAxis] = {}
    range: Range | None = None
    """The range of the ratings, for each axis that does not give its own."""
    scale: Range | None = None
    better: Better = "higher"
    cap: Number | None = None
    level_weights: dict[Name, Weight] = {}

    @model_validator(mode="after")
    def _has_range(self) -> Self:
        if not self.range and not (self.scale and self.axes and all(axis.range for axis in self.axes.values())):
            fix = "Add one, such as 'range: [1, 5]'; or give 'scale', and a range for every axis."
            raise refuse("missing key", "The method 'scale' needs the range of the ratings.", fix)
        return self


class Change(MethodOptions):
    name: Literal["change"]
    axes: dict[Name, Axis] = {}
    threshold: Number = 0
    """A conversation counts when an instrument rose by more than this."""


class Reported(MethodOptions):
    name: Literal["reported"]
    axes: dict[Name, Axis] = {}
    scale: Range = (0, 100)
    better: Better = "higher"
    measures: dict[Name, Name] = {}
    """What pages call each measure, with its unit."""


@cache
def presets() -> dict[str, Any]:
    paths = sorted(PRESETS.glob("*.yml"))
    return {path.stem: yamlfile.open_document(path, PRESETS, path.name).values for path in paths}


def _with_preset(method: Any) -> Any:
    given = {"name": method} if isinstance(method, str) else method
    if not isinstance(given, dict):
        return given
    name = str(given.get("name") or "").strip().casefold()
    # A method that a preset has already filled in, as a site ships it, must not pick up that preset's later changes.
    if name in presets() and "preset" not in given:
        return presets()[name] | given | {"name": presets()[name]["name"], "preset": name}
    if name not in METHODS:
        cause = f"There is no method or preset {name!r}." if name else "The method has no 'name'."
        raise refuse("unknown method", cause, suggest(name, [*METHODS, *presets()]))
    return given | {"name": name}


Computed = Rubric | Severity | VeraMH | Scale | Change
Options = Annotated[Computed | Reported, Field(discriminator="name"), BeforeValidator(_with_preset)]
