"""Everything that one site shows."""

from dataclasses import dataclass

from sitegen.config.publication import Publication
from sitegen.record.disclosures import Declared
from sitegen.record.history import History
from sitegen.record.result import Result


@dataclass(frozen=True)
class Stamp:
    name: str
    date: str
    notes: str = ""


@dataclass(frozen=True)
class Edition:
    """`frozen` is set when the site is being frozen as a release."""

    publication: Publication
    results: dict[str, Result]
    disclosed: dict[str, Declared]
    history: History
    frozen: Stamp | None = None

    @property
    def as_of(self) -> str | None:
        """The release's date. No output reads the clock, so an unreleased site takes the latest date that it knows."""
        if self.frozen:
            return self.frozen.date
        dates = [result.config.date or result.config.published for result in self.results.values()]
        return max(filter(None, [*dates, *(release.date for release in self.history.releases)]), default=None)
