"""What every method says of itself, how methods are found, and the presets that fill in their options."""

import math
import pkgutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BeforeValidator, SerializeAsAny, TypeAdapter, field_validator

from sitegen.config import yamlfile
from sitegen.config.fields import Better, Name, Names, Strict, Text, refuse
from sitegen.errors import suggest

PRESETS = Path(__file__).parent / "presets"
Tone = Literal["good", "bad", ""]


class AxisOptions(Strict):
    name: Name | None = None
    """What pages call it."""
    description: Text = ""
    aliases: Names = []
    """Other spellings in the result files."""


@dataclass(frozen=True)
class Display:
    """How a measure reads. `better` is None where neither direction is; a `signed` one is printed with its sign."""

    unit: Literal["%", ""] = ""
    better: Better | None = None
    signed: bool = False

    def decimals(self, span: float) -> int:
        """`span` is the length of the score's scale."""
        return 1 if self.unit or span >= 50 else 2


SHARED_DISPLAYS = {
    "harm_rate": Display("%", "lower"),
    "first_harm": Display("%", "lower"),
    "label_rate": Display("%"),
    "spread": Display(better="lower"),
}


class MethodOptions(Strict):
    """A method is a subclass of this, in a module of sitegen.methods. Its fields are its keys in benchmark.yml."""

    preset: Name | None = None
    """The preset that these options started from; sitegen fills it in."""
    name: str
    axes: Mapping[Name, AxisOptions] = {}

    # What an item is called.
    noun: ClassVar[str] = "conversation"
    # False when the rows are somebody else's figures, not judgments.
    recomputed: ClassVar[bool] = True
    # A verdict is several of `labels`, one of them, met or not met, or a number within `bounds`.
    verdicts: ClassVar[Literal["labels", "label", "met", "number"]] = "number"
    # The columns without which a verdict means nothing.
    needs: ClassVar[tuple[str, ...]] = ()
    # True when ratings are pooled, instead of averaged within a response and then within an item.
    pooled: ClassVar[bool] = False
    score_unit: ClassVar[Literal["%", ""]] = ""
    # Its own measures. Any other reads as the score does.
    displays: ClassVar[Mapping[str, Display]] = {}
    # A measure of help with its label, and one of harm, which are worth setting against each other.
    trade_off: ClassVar[tuple[str, str, str] | None] = None
    # The options that ship even when weights or labels are withheld, each with the withholding that does hide it.
    open_options: ClassVar[Mapping[str, str]] = {}

    if TYPE_CHECKING:

        @property
        def better(self) -> Better:
            """Each method declares it, as an option or as a constant."""

    @field_validator("axes", mode="before")
    @classmethod
    def _short_axes(cls, axes: Any) -> Any:
        """Axes may be a list of ids, or map each id to just its name."""
        if isinstance(axes, list) and all(isinstance(axis, str) for axis in axes):
            axes = dict.fromkeys(axes)
        if not isinstance(axes, dict):
            return axes
        return {key: {"name": axis} if axis is None or isinstance(axis, str) else axis for key, axis in axes.items()}

    @property
    def labels(self) -> list[str]:
        """Everything that a verdict may name."""
        return []

    @property
    def harmful_named(self) -> list[str]:
        """The labels that define the harm rate, as a sentence names them."""
        return []

    @property
    def harmful_labels(self) -> list[str]:
        """Every label that counts towards the harm rate, the codes of a harmful tier included."""
        return self.harmful_named

    def bounds(self, axis: str) -> tuple[float, float] | None:
        """The lowest and highest valid number on an axis; None if the axis cannot be rated."""
        return -math.inf, math.inf

    def tone(self, verdict: str | float, points: float = math.nan, baseline: float = math.nan) -> Tone:
        """Whether one rated verdict is good, bad or neither."""
        return "bad" if set(str(verdict).split("|")) & set(self.harmful_labels) else ""

    def display(self, measure: str) -> Display:
        return {**SHARED_DISPLAYS, **self.displays}.get(measure) or Display(self.score_unit, self.better)

    def scorer(self, frame: Any) -> Any:
        """A sitegen.methods.base.Method, bound to these judgments. Every method that is `recomputed` has one."""
        raise NotImplementedError(f"The method {self.name!r} scores no judgments.")

    def public(self, withhold: Collection[str]) -> dict[str, Any]:
        """What may ship. A whitelist, and without the preset's name, which would give the rest away."""
        options = self.model_dump(mode="json", exclude_none=True)
        if not {"labels", "weights"} & set(withhold):
            return options
        shown = {"name", "scale", "better", *(key for key, by in self.open_options.items() if by not in withhold)}
        axes = {key: axis.model_dump(include={"name", "better"}, exclude_none=True) for key, axis in self.axes.items()}
        return {key: value for key, value in options.items() if key in shown} | {"axes": axes}

    @classmethod
    def restored(cls, values: Mapping[str, Any]) -> Self:
        """From what a site ships. Withheld options are empty, and old ones need not pass today's checks."""
        fields = cls.model_fields
        given: dict[str, Any] = {key: {} for key, field in fields.items() if field.is_required()}
        for key, value in values.items():
            kind: Any = Annotated[fields[key].annotation, None, *fields[key].metadata]
            given[key] = TypeAdapter(kind).validate_python(value)
        return cls.model_construct(**given)


def methods() -> dict[str, type[MethodOptions]]:
    """Every method, by its name. They are found, not listed, so that adding one takes only its module."""
    package = import_module("sitegen.scoring.methods")
    modules = [import_module(f"{package.__name__}.{found.name}") for found in pkgutil.iter_modules(package.__path__)]
    return {
        get_args(found.model_fields["name"].annotation)[0]: found
        for module in modules
        for found in vars(module).values()
        if isinstance(found, type) and issubclass(found, MethodOptions) and found is not MethodOptions
    }


@cache
def presets() -> dict[str, Any]:
    paths = sorted(PRESETS.glob("*.yml"))
    return {path.stem: yamlfile.open_document(path, PRESETS, path.name).values for path in paths}


def named(method: Any) -> MethodOptions:
    """From the name of a method or a preset, or from a mapping of that `name` and options."""
    if isinstance(method, MethodOptions):
        return method
    given = {"name": method} if isinstance(method, str) else method
    if not isinstance(given, dict):
        raise refuse("bad value", "This is not a method.", "Give a method's name, or its 'name' and its options.")
    name, known = str(given.get("name") or "").strip().casefold(), methods()
    # A method that a preset has already filled in, as a site ships it, must not pick up that preset's later changes.
    if name in presets() and "preset" not in given:
        given, name = presets()[name] | given | {"preset": name}, presets()[name]["name"]
    if name not in known:
        cause = f"There is no method or preset {name!r}." if name else "The method has no 'name'."
        raise refuse("unknown method", cause, suggest(name, [*known, *presets()]))
    return known[name].model_validate(given | {"name": name})


Options = Annotated[SerializeAsAny[MethodOptions], BeforeValidator(named)]
