"""results/corrections.yml: why released figures changed. The old and new values are computed, never typed."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from sitegen.config import yamlfile
from sitegen.config.fields import Day, Name, Names, Strict, Text, refuse

FILE = "corrections.yml"


class Correction(Strict):
    date: Day
    release: Name
    """The release whose figures or files were wrong."""
    reason: Text = Field(min_length=1)
    benchmark: Name | None = None
    models: Names = []
    """Narrows the correction to these models."""
    withdraw: Names = []
    """Files of that release to take down after a leak. Their hashes stay on record."""

    @model_validator(mode="after")
    def _has_subject(self) -> Self:
        if not (self.benchmark or self.withdraw):
            raise refuse("missing key", "The correction corrects nothing.", "Add 'benchmark:', or 'withdraw:'.")
        if not self.reason:
            raise refuse("missing key", "The reason is blank.", "Say what was wrong.", "reason")
        return self

    def covers(self, release: str, benchmark: str, model: str) -> bool:
        return (self.release, self.benchmark) == (release, benchmark) and (not self.models or model in self.models)


class Corrections(Strict):
    corrections: list[Correction] = []


def load(results: Path) -> list[Correction]:
    path = results / FILE
    return yamlfile.load(Corrections, path, results, f"{results.name}/{FILE}").corrections if path.exists() else []
