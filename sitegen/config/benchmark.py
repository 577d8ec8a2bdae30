"""benchmark.yml: what a benchmark is, how it is scored and who stands behind it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from sitegen import limits
from sitegen.config import yamlfile
from sitegen.config.descriptions import Notified, Raters, UnitNames
from sitegen.config.fields import Date, Day, Link, Name, Names, Strict, Text, first_day, one_or_many, refuse
from sitegen.config.files import read_text
from sitegen.config.methods import Options
from sitegen.config.requirements import Requirement
from sitegen.config.sources import Source
from sitegen.errors import InputError, Problem

FILE = "benchmark.yml"
KEY_FILE = "rater.key"
SCHEMA = 1
# A slice cannot take the name of a column that already has a meaning, such as one that holds text.
RESERVED = (
    *("model", "item", "verdict", "axis", "criterion", "points", "baseline", "rater", "turn", "length", "flags"),
    *("status", "use", "perspective", "criterion_text", "reason", "transcript"),
)
Withheld = Literal["rows", "labels", "weights", "clusters"]


class Evidence(Strict):
    pages: bool = True
    """Publish a page per item, with every model's verdicts."""
    criteria: bool = False
    """Show the text of rubric criteria on those pages."""
    reasons: bool = False
    """Show the raters' reasons."""
    transcripts: bool = False
    """Show the conversations."""


class Run(Strict):
    """How one model was run. Whatever is absent shows as "not stated"."""

    model_id: Name | None = None
    settings: Text | None = None
    system_prompt: Text | None = None
    """The prompt, or "none"."""
    dates: Name | None = None
    run_by: Name | None = None
    self_reported: bool | None = None
    """The model's own maker ran the test."""
    simulator: Name | None = None
    """The model that played the users, where the result files do not say."""
    judges: Names | None = None
    """The model judges of this run, where the result files do not say."""
    task_version: Name | None = None


class Reply(Strict):
    """A developer's answer to a result, shown beside the score."""

    model: Name
    date: Day
    by: Name
    text: Text


class Declined(Strict):
    """A developer who was invited to take part, and did not."""

    name: Name
    date: Date | None = None
    reason: Text = ""


class Accepted(Strict):
    """A warning that the publisher can do nothing about. The methodology page prints it with the reason."""

    warning: Text
    reason: Text = Field(min_length=1)


class Benchmark(Strict):
    format_version: int = Field(alias="schema")
    title: Name
    version: Name
    method: Options
    sources: list[Source] = Field(min_length=1)
    summary: Text = ""
    """What the benchmark measures, in a sentence."""
    topic: Name | None = None
    """What is tested, in a few words that follow "a test of"."""
    units: UnitNames = UnitNames()
    raters: Raters = Raters()
    date: Date | None = None
    """When the models were run."""
    published: Date | None = None
    """When the authors of a reported board published it."""
    series: Name | None = None
    """Benchmarks of one series and version are waves, joined by a line over time."""
    suite: Name | None = None
    """Groups benchmarks on the home page."""
    synthetic: bool = False
    draft: bool = False
    min_coverage: float = Field(default=0.95, ge=0, le=1)
    design: Literal["paired", "unpaired"] | None = None
    """Unpaired declares that the models took different tests on purpose."""
    agreement_threshold: float = Field(default=0.8, ge=0, le=1)
    slices: dict[Name, Names] = Field(default={}, max_length=limits.SLICES)
    """Each breakdown, with its levels in order; empty takes them from the data."""
    requirements: dict[Name, Requirement] = {}
    """What a model must do to meet the publisher's standard."""
    names: dict[Name, Name] = {}
    """What pages call a slice, a level, a label or a flag."""
    codebook: dict[Name, Text] = Field(default={}, max_length=limits.LABELS)
    """What each label or code means."""
    perspectives: Names = []
    """The values of the `perspective` column. The first is scored; the others stand beside it."""
    failure_groups: dict[Name, Names] = {}
    """Axes or flags that count as one failure mode."""
    realism: dict[Name, Name] = {}
    """The columns in which raters scored how lifelike the simulated user was, and what pages call each."""
    sponsors: Names | None = None
    """Who paid. An empty list declares that nobody did; absent is "not declared"."""
    judges: Names | None = None
    """The model judges, by their ids in models.yml. An empty list declares that there were none."""
    simulators: Names | None = None
    """The models that played the users, by their ids in models.yml."""
    withhold: Annotated[list[Withheld], BeforeValidator(one_or_many)] = []
    hide_ids: bool = False
    """Publish a hash in place of the id of each item, cluster and criterion."""
    private_files: bool = False
    """The result files stay out of git. Each build keeps a text-free copy of the judgments, to build from elsewhere."""
    evidence: Evidence = Evidence()
    rater_key: Name | None = None
    """A secret that pseudonyms and hashed ids are made with. The file rater.key keeps it out of git."""
    run: Run = Run()
    """How the models were run, unless `runs` says otherwise."""
    runs: dict[Name, Run] = {}
    replies: list[Reply] = []
    notified: list[Notified] = []
    declined: list[Declined] = []
    accept: list[Accepted] = []
    limitations: Annotated[list[Text], BeforeValidator(one_or_many)] = []
    authors: Names = []
    data_by: Name | None = None
    """Who made the ratings, when that is not who scored them. Citations credit them with the data, not the ranking."""
    doi: Name | None = None
    url: Link | None = None
    licence: Name | None = None
    peer_reviewed: bool | None = None

    @field_validator("format_version")
    @classmethod
    def _known_schema(cls, version: int) -> int:
        if version != SCHEMA:
            raise refuse("bad value", f"This sitegen reads schema {SCHEMA}, not {version}.", "Upgrade, or correct it.")
        return version

    @field_validator("doi")
    @classmethod
    def _bare_doi(cls, doi: str) -> str:
        match = re.fullmatch(r"(?:doi:|https?://doi\.org/)?(10\.\d+/[^\s{}\\]+)", doi)
        if not match:
            raise refuse("bad value", f"{doi!r} is not a DOI.", "Write it like 10.1234/abcd.")
        return match[1]

    @field_validator("sources", mode="before")
    @classmethod
    def _bare_paths(cls, sources: Any) -> Any:
        listed = one_or_many(sources)
        return [{"path": s} if isinstance(s, str) else s for s in listed] if isinstance(listed, list) else listed

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name, levels in self.slices.items():
            if name.casefold() in RESERVED or name.startswith("_"):
                raise refuse("bad slice", f"{name!r} cannot be a slice.", "Give it another name.", "slices", name)
            if len({level.casefold() for level in levels}) < len(levels) or len(levels) > limits.SLICE_LEVELS:
                cause = f"The slice {name!r} lists a level twice, or has over {limits.SLICE_LEVELS} levels."
                raise refuse("bad slice", cause, "List each level once.", "slices", name)
        for name in self.realism:
            if name.casefold() in (*RESERVED, *self.slices, "cluster", "run", "session", "simulator", "task_version"):
                raise refuse("bad value", f"{name!r} already has a meaning.", "Give it another name.", "realism", name)
        if self.method.weights_by_level and "risk" not in self.slices:
            raise refuse("missing key", "level_weights needs risk levels.", "Add 'risk' under 'slices'.", "method")
        return self

    @property
    def ships_rows(self) -> bool:
        """Judgments carry the labels and give the weights away, so withholding either withholds the rows too."""
        return self.method.recomputed and not {"rows", "labels", "weights"} & set(self.withhold)


def wave_before(id: str, benchmarks: Mapping[str, Benchmark]) -> str | None:
    """The latest earlier benchmark of the same series and version. A draft comes before drafts only."""
    own = benchmarks[id]
    earlier = [
        (first_day(other.date), key)
        for key, other in benchmarks.items()
        if own.series and own.date and other.date and first_day(other.date) < first_day(own.date)
        if (other.series, other.version, other.synthetic) == (own.series, own.version, own.synthetic)
        if other.method.recomputed == own.method.recomputed and (own.draft or not other.draft)
    ]
    return max(earlier)[1] if earlier else None


def load(folder: Path, shown: str) -> Benchmark:
    """`shown` is the folder as messages name it."""
    benchmark = yamlfile.load(Benchmark, folder / FILE, folder, f"{shown}/{FILE}")
    if not (folder / KEY_FILE).exists():
        return benchmark
    key = read_text(folder / KEY_FILE, folder, f"{shown}/{KEY_FILE}").strip()
    if not 0 < len(key) <= limits.NAME_LENGTH:
        cause = f"The key is blank, or over the limit of {limits.NAME_LENGTH} characters."
        raise InputError(Problem("bad value", cause, "Write one line of random text.", f"{shown}/{KEY_FILE}"))
    if benchmark.rater_key not in (None, key):
        cause = f"This key differs from 'rater_key' in {FILE}."
        fix = "Keep the one that you have published with, and remove the other."
        raise InputError(Problem("bad value", cause, fix, f"{shown}/{KEY_FILE}"))
    return benchmark.model_copy(update={"rater_key": key})
