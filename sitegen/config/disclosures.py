"""results/disclosures.yml: people and organisations, their roles per benchmark, and their dated interests."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from sitegen.config import yamlfile
from sitegen.config.fields import Date, Name, Names, Strict, Text, one_or_many, refuse
from sitegen.errors import suggest

FILE = "disclosures.yml"
Role = Literal["sponsor", "author", "rater", "publisher"]
# Each completes "Fernhill Labs declares ... <developer>". The first thirteen are the ICMJE form's categories.
INTERESTS = {
    "support": "support for this work from",
    "grant": "a grant or contract from",
    "royalties": "royalties or licences from",
    "consulting": "consulting fees from",
    "honoraria": "honoraria from",
    "testimony": "payment for expert testimony from",
    "travel": "support for meetings or travel from",
    "patents": "patents with",
    "advisory_board": "a seat on an advisory or safety board of",
    "leadership": "a leadership or fiduciary role at",
    "stock": "stock or options in",
    "gifts": "equipment, gifts or services from",
    "other": "another interest in",
    "employment": "employment by",
    "api_credits": "API credits from",
    "early_access": "early access to models from",
    "item_access": "that the test items were open to",
    "sells_product": "that it sells a product in this field, with",
    "ran_models": "that it ran the models itself, for",
    "private_tries": "private tries before the published run, for",
}
# What the same kinds say when they name no other organisation.
UNDIRECTED = {"sells_product": "that it sells a product in this field", "ran_models": "that it ran the models itself"}


class Interest(Strict):
    kind: Name = Field(json_schema_extra={"enum": list(INTERESTS)})
    organisation: Name | None = Field(default=None, alias="with")
    """The other side, spelt as `developer` is in models.yml."""
    start: Date | None = None
    end: Date | None = None
    models: Names = []
    """Narrows the interest to these models."""
    benchmarks: Names = []
    """Narrows the interest to these benchmarks."""
    note: Text = ""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.kind not in INTERESTS:
            raise refuse("unknown interest", f"Unknown kind {self.kind!r}.", suggest(self.kind, INTERESTS), "kind")
        if not (self.organisation or self.models or self.kind in UNDIRECTED):
            raise refuse("missing key", f"An interest of kind {self.kind!r} needs the other side.", "Add 'with:'.")
        if self.start and self.end and self.end < self.start[: len(self.end)]:
            raise refuse("bad date", "The interest ends before it starts.", "Correct one of the dates.", "end")
        return self


class Party(Strict):
    name: Name | None = None
    kind: Literal["organisation", "person"] = "organisation"
    roles: dict[Name, Annotated[list[Role], BeforeValidator(one_or_many)]] = {}
    """Per benchmark id; "*" stands for all of them."""
    declared: Date | None = None
    """When the party last confirmed its interests."""
    interests: list[Interest] | None = None
    """An empty list declares none; absent is "not declared"."""

    @model_validator(mode="after")
    def _dated(self) -> Self:
        if self.interests is not None and not self.declared:
            raise refuse("missing key", "A declaration needs its date.", "Add 'declared:' beside 'interests'.")
        return self


class Disclosures(Strict):
    parties: dict[Name, Party] = {}
    fresh_for_months: int = Field(default=12, ge=1, le=120)
    """A declaration older than this on the release's date is out of date."""
    look_back_months: int = Field(default=36, ge=0, le=1200)
    """An interest that ended longer than this before a benchmark's date is listed, but is no conflict."""


def load(results: Path) -> Disclosures:
    path = results / FILE
    return yamlfile.load(Disclosures, path, results, f"{results.name}/{FILE}") if path.exists() else Disclosures()
