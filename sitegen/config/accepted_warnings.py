"""`accept` in benchmark.yml: warnings and stops that a publisher has answered with a reason.

An entry quotes a warning whole, numbers included, so one that is new or has grown is not covered. Caveats come from
the tables and never pass through here.
"""

import re
from collections import Counter
from collections.abc import Iterable

from sitegen.config.benchmark import Benchmark
from sitegen.errors import Problem


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _without_numbers(text: str) -> str:
    return re.sub(r"[0-9][0-9.,]*", "0", re.sub(r" \([0-9,]+ times\)$", "", text))


def _wordings(problems: list[Problem]) -> dict[str, str]:
    """For each warning's cause, the words that accept it."""
    times = Counter[str]()
    for problem in problems:
        if problem.warning:
            times[problem.cause] += problem.count
    return {cause: _one_line(cause) + (f" ({count:,} times)" if count > 1 else "") for cause, count in times.items()}


def applied(found: Iterable[Problem], benchmark: Benchmark, file: str) -> list[Problem]:
    """One benchmark's problems, less those that it accepts. A stop that it does not accept becomes an error."""
    problems = list(dict.fromkeys(found))
    wordings = _wordings(problems)
    accepted = list(dict.fromkeys(_one_line(entry.warning) for entry in benchmark.accept))
    left = []
    for problem in problems:
        if not problem.warning:
            left.append(problem)
        elif wordings[problem.cause] not in accepted:
            left.append(problem.as_error(wordings[problem.cause]) if problem.stop else problem)
    unaccepted = {_without_numbers(text): text for text in wordings.values() if text not in accepted}
    for text in accepted:
        if text in wordings.values():
            continue
        fix = "Remove the entry, or quote the warning exactly: the words after its file and row."
        if _without_numbers(text) in unaccepted:
            fix = f"If your reason still holds, change the entry to: {unaccepted[_without_numbers(text)]}"
        cause = f"'accept' quotes no present warning: {text}"
        left.append(Problem("nothing to accept", cause, fix, file, warning=True))
    return left
