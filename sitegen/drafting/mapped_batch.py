"""What is known so far of one batch: its source's options, and which of our columns it has."""

from dataclasses import dataclass, field
from typing import Any

from sitegen.drafting.patterns import Segment
from sitegen.drafting.questions import NONE, Answer
from sitegen.drafting.suggestions import Fields, examples, filled
from sitegen.drafting.survey import Batch
from sitegen.readers.cells import among, fold
from sitegen.readers.column import Column, groups
from sitegen.readers.judgments import KEY
from sitegen.readers.table import ROW

MEANINGS = {
    "model": "the model that was tested",
    "item": "the conversation or task that was rated",
    "rater": "who gave the rating",
    "cluster": "the persona or patient that several conversations may share",
    "risk": "the conversation's risk level, which is published",
    "turn": "the turn within a conversation",
    "run": "the repeat of the same test",
    "session": "the session within a series of conversations",
    "axis": "the quality that was rated",
    "criterion": "the line of the rubric",
    "points": "the points that a line of the rubric is worth",
    "baseline": "the value before the conversation",
    "simulator": "the AI model that played the user",
}


@dataclass(eq=False)
class MappedBatch:
    """One batch, as far as it is mapped."""

    batch: Batch
    # The source's options. A value that awaits an answer is an Open.
    source: dict[str, Any] = field(default_factory=dict)
    # Ours: theirs, and each of our columns' values for the batch's rows.
    roles: dict[str, str] = field(default_factory=dict)
    known: Fields = field(default_factory=dict)
    # By our name, the values that headers give: the models, raters or axes that have a column each.
    headers: dict[str, list[str]] = field(default_factory=dict)
    # The cells of each column of ratings, by what the file calls it.
    ratings: Fields = field(default_factory=dict)
    # The ratings of a harness's axes that do not count, which are on the same scale as those that do.
    uncounted: list[str] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    path_answer: Answer[str] = field(default_factory=lambda: Answer(""))
    # The rows are finished scores, not judgments.
    reported: bool = False

    def values(self, ours: str) -> list[str]:
        return self.headers.get(ours) or (filled(self.known[ours]) if ours in self.known else [])

    def has(self, ours: str) -> bool:
        return ours in self.known or ours in self.headers

    @property
    def free(self) -> Fields:
        """The fields that have no use yet."""
        taken = {*self.roles.values(), *self.ratings}
        # A Label Studio task's data stands under both names.
        return {
            name: column
            for name, column in self.batch.fields.items()
            if name not in taken
            and filled(column)
            and name.removeprefix("data.") not in self.batch.fields.keys() - {name}
        }

    def option(self, key: str, name: str, value: Any) -> None:
        self.source.setdefault(key, {})[name] = value

    def assign(self, ours: str, answer: Answer[str]) -> None:
        theirs = answer.value
        if theirs in self.batch.fields:
            self.roles[ours] = theirs
            self.known[ours] = self.batch.fields[theirs]
        elif theirs == ROW:
            self.known[ours] = Column.of(str(row) for table in self.batch.tables for row in range(len(table)))
        if theirs == NONE and theirs not in self.batch.fields:
            # A column that has our name would be read all the same.
            if among(self.batch.fields)(ours) and ours != "risk":
                self.option("set", ours, answer.written(""))
        elif answer.open_question or fold(theirs) != ours or ours in self.batch.implied:
            self.option("columns", ours, answer.written(theirs))

    def keep(self, ours: str, kept: list[str]) -> None:
        """Goes on with only the rows that have one of these values."""
        rows = self.known[ours].test(set(kept).__contains__)
        self.batch = self.batch.only(rows)
        self.known = {name: column.take(rows) for name, column in self.known.items()}
        self.ratings = {name: column.take(rows) for name, column in self.ratings.items()}

    def repeats(self, *extra: Column) -> int:
        """How many rows judge what an earlier row did."""
        key = [self.known[name] for name in KEY if name in self.known] + list(extra)
        return len(key[0]) - len(groups(key)[1]) if key else 0


def choices_of(fields: Fields) -> dict[str, str]:
    return {name: examples(filled(column)) for name, column in fields.items()}
