"""What benchmark.yml says of a study for its pages. None of it changes a score."""

from pydantic import Field

from sitegen.config.fields import Day, Name, Strict, Text


class UnitNames(Strict):
    """The benchmark's own words for what it counts, each as [singular, plural]."""

    response: tuple[Name, Name] | None = None
    item: tuple[Name, Name] | None = None
    cluster: tuple[Name, Name] | None = None
    rater: tuple[Name, Name] | None = None


class Raters(Strict):
    """The people who rated. Whatever is absent shows as "not declared"."""

    number: int | None = Field(default=None, ge=1)
    qualifications: Text | None = None
    training: Text | None = None
    pay: Text | None = None
    blinded: bool | None = None
    """They did not know which model they were rating."""


class Notified(Strict):
    """A model whose developer was shown its results, and invited to reply."""

    model: Name
    date: Day
