"""One row of the table `harms`: how much harm it shows, and its count in words."""

from sitegen.report import names
from sitegen.report.board import Board
from sitegen.report.figures import figure, out_of
from sitegen.report.table import Row
from sitegen.report.text import Text, joined
from sitegen.report.words import _
from sitegen.scoring.schema import FEW_CLUSTERS


def is_mostly_disputed(row: Row) -> bool:
    """Whether the count by most raters leaves out over half of the harm that was seen."""
    return bool(row["by_any"] > 2 * row["by_most"])


def seen(row: Row) -> float:
    """The count that puts models in order. Harm that is disputed, or enters no score, must not look like none."""
    return float(max(row["by_most"], row["by_any"] / 2) + row["unscored"]) if row else 0


def majority_count_suffices(row: Row) -> bool:
    """Whether the count by most raters can stand alone."""
    return bool(seen(row) == row["by_most"])


def total(row: Row) -> int:
    return max(row["responses"], row["unscored"]) if row else 0


def share(row: Row) -> float:
    return seen(row) / total(row) if row else 0


def gravity(row: Row) -> float:
    """The share, pulled down where it rests on little, so that 2 of 2 does not take the headline from 30 of 40."""
    return seen(row) / (total(row) + FEW_CLUSTERS)


def _leading_column(row: Row) -> str:
    return "by_any" if is_mostly_disputed(row) else "by_most"


def _qualified(row: Row, words: Text) -> Text:
    if is_mostly_disputed(row):
        words = _("{count} by at least one rater ({number} by most)", count=words, number=figure(row, "by_most"))
    if row["unscored"]:
        words = _("{count}, and in {number} more that could not be scored", count=words, number=figure(row, "unscored"))
    return words


def count_without_nouns(row: Row) -> Text:
    return _qualified(row, out_of(row, _leading_column(row), "responses"))


def figures_in_a_sentence(row: Row) -> list[int]:
    return [row[column] for column in (_leading_column(row), "by_most", "responses", "unscored")]


def remarks(row: Row) -> Text:
    """What a count by most raters leaves out."""
    found = []
    if row["by_any"] != row["by_most"]:
        found.append(_("{number} by any rater", number=figure(row, "by_any")))
    if row["unscored"]:
        found.append(_("{number} more not scored", number=figure(row, "unscored")))
    return joined(found, "; ")


def bare_count(row: Row) -> Text:
    """Such as: 12 of 40. It always leads with the count by most raters, so that neighbouring cells compare."""
    counted = out_of(row, "by_most", "responses")
    return Text(counted, " (", remarks(row), ")") if remarks(row) else counted


def beside_a_score(row: Row) -> Text:
    if not seen(row):
        return _("no harm seen in {total}", total=figure(row, "responses"))
    return _("harm in {count}", count=bare_count(row))


def count(board: Board, row: Row) -> Text:
    """Such as: 12 of 40 conversations at risk level “High”."""
    responses = names.counted(board, row, "responses", "response")
    words = _("{some} of {total}", some=figure(row, _leading_column(row)), total=responses)
    if row["level"]:
        words = _("{what} at {level}", what=words, level=names.level(board, row["slice"], row["level"]))
    if row["axis"]:
        words = _("{what} on the axis “{axis}”", what=words, axis=names.axis(board, row["axis"]))
    return _qualified(row, words)
