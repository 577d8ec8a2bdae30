"""`requirements` in benchmark.yml: what the publisher says that a model must do."""

from typing import Self

from pydantic import model_validator

from sitegen.config.fields import Name, Number, Strict, Text, refuse


class Requirement(Strict):
    measure: Name
    """A measure of the table `estimates`, such as harm_rate or score."""
    axis: Name | None = None
    label: Name | None = None
    """The label, when the measure is label_rate."""
    where: dict[Name, Name] = {}
    """One slice and its level, such as {risk: high}."""
    at_most: Number | None = None
    at_least: Number | None = None
    why: Text = ""
    """One sentence: why this limit, and who set it."""

    @model_validator(mode="after")
    def _is_one_limit_on_one_figure(self) -> Self:
        if (self.at_most is None) == (self.at_least is None):
            fix = "Give either 'at_most' or 'at_least'. For both, write two requirements."
            raise refuse("bad requirement", "A requirement needs exactly one limit.", fix)
        if len(self.where) > 1:
            fix = "Keep one, such as 'where: {risk: high}', and write another requirement for the other."
            raise refuse("bad requirement", "A requirement can name only one slice.", fix, "where")
        return self

    @property
    def slice(self) -> str:
        return next(iter(self.where), "")

    @property
    def level(self) -> str:
        return self.where.get(self.slice, "")

    @property
    def limit(self) -> float:
        limit = self.at_least if self.at_most is None else self.at_most
        assert limit is not None
        return limit
