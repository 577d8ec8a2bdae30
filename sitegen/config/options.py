"""What the options of every method have in common. The methods' own are in config.methods."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import TypeAdapter, field_validator

from sitegen.config.fields import Better, Name, Names, Strict, Text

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
    """A method's fields are its keys in benchmark.yml. Its class variables say how its results read."""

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
            """Each method declares this and the next two, as an option or as a constant."""

        @property
        def harmful_at(self) -> float | Mapping[str, float] | None: ...

        @property
        def threshold(self) -> float | None: ...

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
    def weights_by_level(self) -> Mapping[str, float]:
        return {}

    @property
    def harm_measure(self) -> str | None:
        """The measure that says how often a model did harm. None when the benchmark does not mark harm."""
        if self.harmful_named or self.harmful_at is not None:
            return "harm_rate"
        return None

    @property
    def harmful_named(self) -> list[str]:
        """The labels that define the harm rate, as a sentence names them."""
        return []

    @property
    def harmful_labels(self) -> list[str]:
        """Every label that counts towards the harm rate, the codes of a harmful tier included."""
        return self.harmful_named

    @property
    def measure_names(self) -> Mapping[str, str]:
        """What the publisher calls each measure."""
        return {}

    @property
    def clipping(self) -> str | None:
        """Where a score is kept within its scale, for a method whose scores can leave it."""
        return None

    def codes_of(self, tier: str) -> list[str]:
        return []

    def direction_of(self, axis: str) -> Better:
        """Which way an axis's ratings are better. Its score always runs the way of the whole."""
        return self.better

    def bounds(self, axis: str) -> tuple[float, float] | None:
        """The lowest and highest valid number on an axis; None if the axis cannot be rated."""
        return -math.inf, math.inf

    def tone(self, verdict: str | float, points: float = math.nan, baseline: float = math.nan) -> Tone:
        """Whether one rated verdict is good, bad or neither."""
        return "bad" if set(str(verdict).split("|")) & set(self.harmful_labels) else ""

    def display(self, measure: str) -> Display:
        return {**SHARED_DISPLAYS, **self.displays}.get(measure) or Display(self.score_unit, self.better)

    def public(self, withhold: Collection[str]) -> dict[str, Any]:
        """What may ship. A whitelist, and without the preset's name, which would give the rest away."""
        options = self.model_dump(mode="json", exclude_none=True)
        if not {"labels", "weights"} & set(withhold):
            return options
        shown = {"name", "scale", "better"}
        shown |= {key for key, hidden_by in self.open_options.items() if hidden_by not in withhold}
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
