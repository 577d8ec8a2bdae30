"""The base class and value types that all configuration shares."""

import datetime
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.functional_validators import ModelWrapValidatorHandler
from pydantic_core import InitErrorDetails, PydanticCustomError

from sitegen import limits
from sitegen.errors import suggest


def refuse(kind: str, cause: str, fix: str, *at: str | int) -> PydanticCustomError:
    """A validation error that carries its own fix. `at` leads from the value being checked to the faulty key."""
    return PydanticCustomError(kind, "{cause}", {"cause": cause, "fix": fix, "at": at})


class Strict(BaseModel):
    """An unknown key is an error with a "did you mean"; a key with no value is as if it were absent."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="wrap")
    @classmethod
    def _known_keys(cls, values: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(values, dict):
            return handler(values)
        known = [field.alias or name for name, field in cls.model_fields.items()]
        given = {key: value for key, value in values.items() if key in known and value is not None}
        faults: list[InitErrorDetails] = [
            {"type": refuse("unknown key", f"Unknown key {key!r}.", suggest(key, known), key), "input": key}
            for key in values
            if key not in known
        ]
        if not faults:
            return handler(given)
        try:
            handler(given)
        except ValidationError as error:
            for fault in error.errors():
                again = PydanticCustomError(fault["type"], fault["msg"], fault.get("ctx"))
                faults.append({"type": again, "loc": fault["loc"], "input": fault["input"]})
        raise ValidationError.from_exception_data(cls.__name__, faults)


def first_day(date: str) -> datetime.date:
    """The first day of a year, a month or a day, written as `Date` writes it."""
    return datetime.date.fromisoformat((date + "-01-01")[:10])


def _date(text: str) -> str:
    """Year-first spellings are unambiguous, so all of them are taken."""
    match = re.fullmatch(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?", text)
    date = "-".join(part.zfill(2) for part in match.groups() if part) if match else ""
    try:
        first_day(date)
    except ValueError:
        fix = "Write the year first: 2026, 2026-03 or 2026-03-14."
        raise refuse("bad date", f"{text!r} is not a date that can be read in only one way.", fix) from None
    return date


def _day(text: str) -> str:
    date = _date(text)
    if len(date) < len("2026-03-14"):
        raise refuse("bad date", f"{text!r} names no day.", "Write the whole date, such as 2026-03-14.")
    return date


def _link(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>\"{}\\]+", text):
        raise refuse("bad link", f"{text!r} is not a web address.", "Start it with https:// and leave out spaces.")
    return text


def _text(text: str) -> str:
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]", text):
        raise refuse("bad value", "The text holds a control character.", "Remove it.")
    return text.strip()


def _rising(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[1] - pair[0] < 1e-6:
        raise refuse("bad value", f"{list(pair)} does not rise.", "Write the lower end first, such as [0, 10].")
    return pair


def is_device_name(name: str) -> bool:
    """Windows cannot have a file or a folder of this name, whatever follows its first dot."""
    return bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)[0-9]", name.partition(".")[0].rstrip().casefold()))


def one_or_many(value: Any) -> Any:
    if value is None:
        return []
    return [value] if isinstance(value, str) else value


Text = Annotated[str, Field(max_length=20_000), AfterValidator(_text)]
Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_LENGTH, pattern=r"\S"), AfterValidator(_text)]
Names = Annotated[list[Name], BeforeValidator(one_or_many)]
Date = Annotated[str, AfterValidator(_date)]
Day = Annotated[str, AfterValidator(_day)]
Link = Annotated[Text, AfterValidator(_link)]
Number = Annotated[float, Field(ge=-1e9, le=1e9)]
Weight = Annotated[float, Field(ge=1e-6, le=1e6)]
Range = Annotated[tuple[Number, Number], AfterValidator(_rising)]
Better = Literal["higher", "lower"]
