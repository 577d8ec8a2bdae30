"""What a result file says about its run as a whole."""

import hashlib
from dataclasses import dataclass

QUESTION_DIGITS = 2


def question_digest(question: str) -> str:
    """Tells whether an id means one question in two files. It is published, so it is too short to confirm a text."""
    return question and "q" + hashlib.sha256(question.encode(errors="replace")).hexdigest()[:QUESTION_DIGITS]


@dataclass
class Facts:
    """Blank is not known."""

    # Ids repeat between tasks, so files of two tasks are not of one benchmark.
    task: str = ""
    date: str = ""
    judges: tuple[str, ...] = ()
    # Of the model.
    revision: str = ""
    settings: str = ""
    # "higher" or "lower", and the lowest and highest rating, where the file states them.
    better: str = ""
    range: tuple[float, float] | None = None
    # The axes may rate something other than the tested model, so `sitegen add` asks which count, and which way.
    mixed_axes: bool = False
    # The rows may be copies of those in other files.
    pooled: bool = False
    # How many rows there are, when their numbers are the items.
    rows: int = 0
