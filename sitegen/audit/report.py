"""What a verification checked, what it found, and what it cannot show."""

from collections import Counter
from dataclasses import dataclass, field

from sitegen.errors import Problem

FIX = "Do not rely on this copy. Download it again; if it still fails, tell the publisher."
COUNTED = ("file", "judgment", "table", "chart table", "figure", "page", "release")


@dataclass
class Report:
    """`limits` are this site's own, beyond those of every site."""

    problems: list[Problem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    limits: list[str] = field(default_factory=list)

    def fail(self, kind: str, file: str, cause: str, row: int | None = None) -> None:
        self.problems.append(Problem(kind, cause, FIX, file, row))

    def __str__(self) -> str:
        file, judgment, table, chart, figure, page, release = (
            f"{self.counts[noun]:,} {noun}{'' if self.counts[noun] == 1 else 's'}" for noun in COUNTED
        )
        faults = len(set(self.problems))
        lines = [
            f"NOT VERIFIED: {faults:,} {'fault' if faults == 1 else 'faults'}." if faults else "Verified.",
            f"  Checked the hashes of {file}" + (f", with {release}." if self.counts["release"] else "."),
            f"  Recomputed {table} from {judgment} and the disclosures.",
            f"  Checked {figure} on {page} and charts, and {chart}, against their rows.",
            "This cannot show:",
            "  - that the judgments are honest and complete, or that the disclosures are;",
            "  - that words, styles, scripts, the marks in charts, PNGs and PDFs agree with the figures;",
            "  - that this copy is the one that others see, or that no release was removed from it.",
        ]
        if self.limits:
            lines += ["Not recomputed:", *(f"  - {limit}" for limit in dict.fromkeys(self.limits))]
        return "\n".join(lines)
