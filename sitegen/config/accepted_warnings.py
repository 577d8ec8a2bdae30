"""`accept` in benchmark.yml: warnings that a publisher has answered with a reason.

An entry quotes a warning whole, numbers included, so one that is new or has grown is not covered. Caveats come from
the tables and never pass through here.
"""

import re
from collections import Counter
from collections.abc import Iterable

from sitegen.config.benchmark import Benchmark
from sitegen.errors import Problem


def _plain(text: str) -> str:
    return " ".join(text.split())


def _without_numbers(text: str) -> str:
    return re.sub(r"[0-9][0-9.,]*", "0", re.sub(r" \([0-9,]+ times\)$", "", text))


def applied(found: Iterable[Problem], benchmark: Benchmark, file: str) -> list[Problem]:
    """One benchmark's problems, less the warnings that it accepts, and with one for each entry that accepts nothing."""
    problems, times = list(dict.fromkeys(found)), Counter[str]()
    for problem in problems:
        times[problem.cause] += problem.count * problem.warning
    wording = {cause: _plain(cause) + (f" ({n:,} times)" if n > 1 else "") for cause, n in times.items() if n}
    accepted = dict.fromkeys(_plain(entry.warning) for entry in benchmark.accept)
    left = [problem for problem in problems if not (problem.warning and wording[problem.cause] in accepted)]
    standing = {_without_numbers(text): text for text in wording.values() if text not in accepted}
    for text in (text for text in accepted if text not in wording.values()):
        fix = "Remove the entry, or quote the warning exactly: the words after its file and row."
        if now := standing.get(_without_numbers(text)):
            fix = f"If your reason still holds, change the entry to: {now}"
        left.append(
            Problem("nothing to accept", f"'accept' quotes no present warning: {text}", fix, file, warning=True)
        )
    return left
