"""The account of a verification: what was recomputed, what was only hashed, and what cannot be shown."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from sitegen.errors import Problem

FIX = "Do not rely on this copy. Download it again; if it still fails, tell the publisher."
UNFETCHED = "could not fetch"
COUNTED = ("file", "judgment", "table", "chart table", "figure", "page", "release")
# What a file is to a reader. Data files are not here: they are recomputed, or named among the limits.
KINDS = {".html": "page", ".svg": "chart", ".png": "image", ".pdf": "PDF", ".css": "style sheet", ".js": "script"}
DATA = (".csv", ".gz", ".json")
NEVER = (
    "that the judgments are honest and complete, or that the disclosures are",
    "that the publisher's own words are true: titles, descriptions, replies and reasons",
    "that this copy is the one that others see, or that no release was removed from it",
)
NAMED = 6


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _kind(address: str) -> str:
    """An SVG outside a folder of charts is a logo, an icon or a picture of the publisher's."""
    kind = KINDS.get(posixpath.splitext(address)[1].lower(), "other file")
    return "image" if kind == "chart" and "/charts/" not in address else kind


def _kinds(addresses: Iterable[str]) -> dict[str, int]:
    found = Counter(_kind(address) for address in addresses if not address.lower().endswith(DATA))
    return {kind: found[kind] for kind in (*KINDS.values(), "other file") if found[kind]}


def _listed(kinds: dict[str, int]) -> str:
    return ", ".join(counted(number, kind) for kind, number in kinds.items())


@dataclass
class Report:
    """Files are named as the verified site addresses them."""

    problems: list[Problem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    # What was not recomputed on this site, and why, in sentences.
    limits: list[str] = field(default_factory=list)
    # Every file whose hash was checked, and those of them that were also made again and compared.
    hashed: set[str] = field(default_factory=set)
    remade: set[str] = field(default_factory=set)
    # Why pages or pictures could not be compared whole, in sentences, each with the files that it is about.
    gaps: dict[str, list[str]] = field(default_factory=dict)
    # The publisher's own text, which nothing derives: files, templates or parts of pages.
    own: list[str] = field(default_factory=list)
    # The sha256 of each release's manifest, by which two people can tell that they hold the same release.
    releases: dict[str, str] = field(default_factory=dict)
    # What no verification of this copy can show. Each completes "This cannot show".
    unshown: list[str] = field(default_factory=lambda: list(NEVER))
    # Listed files that are settings of the host, which it reads and does not serve.
    unserved: set[str] = field(default_factory=set)

    def fail(self, kind: str, file: str, cause: str, row: int | None = None) -> None:
        self.problems.append(Problem(kind, cause, FIX, file, row))

    def gap(self, sentence: str, files: Iterable[str] = ()) -> None:
        self.gaps[sentence] = list(files)

    @property
    def faults(self) -> list[Problem]:
        return [problem for problem in dict.fromkeys(self.problems) if problem.kind != UNFETCHED]

    @property
    def unfetched(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.kind == UNFETCHED]

    @property
    def result(self) -> str:
        if self.problems:
            return "not verified" if self.faults else "incomplete"
        return "verified in part" if self.gaps else "verified"

    def _verdict(self) -> str:
        missed = f"{counted(sum(problem.count for problem in self.unfetched), 'file')} could not be fetched"
        if self.faults:
            return f"NOT VERIFIED: {counted(len(self.faults), 'fault')}." + f" Also, {missed}." * bool(self.unfetched)
        if self.unfetched:
            return f"INCOMPLETE: {missed}. That is no sign of tampering."
        return (
            "Verified in part: no figure differs, but not all that it says was checked." if self.gaps else "Verified."
        )

    def __str__(self) -> str:
        if self.unfetched:
            return f"{self._verdict()}\nNothing was recomputed, since that needs every file."
        file, judgment, table, chart, figure, page, release = (counted(self.counts[noun], noun) for noun in COUNTED)
        remade, hashed = _listed(_kinds(self.remade)), _listed(_kinds(self.hashed - self.remade))
        own = list(dict.fromkeys(self.own))
        sections = {
            "What could not be checked whole": list(self.gaps),
            "What was checked": [
                f"Checked the hashes of {file}" + (f", with {release}." if self.counts["release"] else "."),
                f"Recomputed {table} from {judgment} and the disclosures.",
                f"Checked {figure} on {page} and charts, and {chart}, against their rows.",
                *([f"Made again from the data, and compared whole: {remade}."] if remade else []),
            ],
            "Only hashed": [f"{hashed}. Their words and marks may disagree with the tables."] * bool(hashed),
            "The publisher's own text, which was not checked": own[:NAMED]
            + [f"and {len(own) - NAMED:,} more, which --format json lists"] * (len(own) > NAMED),
            "Not recomputed": list(dict.fromkeys(self.limits)),
            "This cannot show": [f"{clause}." for clause in self.unshown],
            "To compare with another reader's copy": [f"release {k}: {v}" for k, v in self.releases.items()][-1:],
        }
        parts = ("\n  - ".join([f"{title}:", *lines]) for title, lines in sections.items() if lines)
        return "\n".join([self._verdict(), *parts])

    def plain(self) -> dict[str, Any]:
        """The same account, for JSON."""

        def listed(problems: list[Problem]) -> list[dict[str, Any]]:
            return [{"kind": p.kind, "file": p.file, "row": p.row, "cause": p.cause} for p in problems]

        return {
            "result": self.result,
            "verified": not self.problems,
            "faults": listed(self.faults),
            "not_fetched": listed(self.unfetched),
            "checked": {f"{noun.replace(' ', '_')}s": self.counts[noun] for noun in COUNTED},
            "made_again": _kinds(self.remade),
            "only_hashed": _kinds(self.hashed - self.remade),
            "not_checked_whole": [{"why": why, "files": files} for why, files in self.gaps.items()],
            "publishers_own": list(dict.fromkeys(self.own)),
            "not_recomputed": list(dict.fromkeys(self.limits)),
            "cannot_show": self.unshown,
            "releases": self.releases,
        }
