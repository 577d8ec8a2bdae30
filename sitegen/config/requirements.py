"""`requirements` in benchmark.yml: what the publisher says that a model must do."""

from sitegen.config.fields import Name, Number, Strict, Text


class Requirement(Strict):
    measure: Name
    axis: Name | None = None
    where: dict[Name, Name] = {}
    """One slice and its level, such as {risk: high}."""
    at_most: Number | None = None
    at_least: Number | None = None
    why: Text
    """One sentence: why this limit, and who set it."""
