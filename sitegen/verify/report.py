"""The account of a verification: its verdict, what was recomputed, what was only hashed, and what cannot be shown."""

import posixpath
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sitegen.errors import Problem, listed

FIX = "Do not rely on this copy. Download it again; if it still fails, tell the publisher."
UNFETCHED = "could not fetch"
VERIFIED = "verified"
FIGURES_ONLY = "figures only"
NOT_VERIFIED = "not verified"
INCOMPLETE = "incomplete"
EXIT_STATUS = {VERIFIED: 0, FIGURES_ONLY: 3, NOT_VERIFIED: 1, INCOMPLETE: 1}
COUNTED = ("file", "judgment", "table", "chart table", "figure", "page", "release")
# What a file is to a reader. Data files are not here: they are recomputed, or named among the limits.
KINDS = {".html": "page", ".svg": "chart", ".png": "image", ".pdf": "PDF", ".css": "style sheet", ".js": "script"}
DATA = (".csv", ".gz", ".json")
NEVER = (
    "that the judgments are honest and complete, or that the disclosures are",
    "that the publisher's own words are true: titles, descriptions, replies and reasons",
    "that this copy is the one that others see, or that no release was removed from it",
)
LINES_ON_A_SCREEN = 40


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _kinds(addresses: Iterable[str]) -> dict[str, int]:
    endings = (posixpath.splitext(address)[1].lower() for address in addresses)
    found = Counter(KINDS.get(ending, "other file") for ending in endings if ending not in DATA)
    return {kind: found[kind] for kind in (*KINDS.values(), "other file") if found[kind]}


def _by_folder(addresses: Iterable[str]) -> Iterator[str]:
    """Every address in full, with a line for the pages that are siblings and one for the files of each folder."""
    groups: dict[str, list[str]] = defaultdict(list)
    for address in sorted(addresses):
        groups[posixpath.dirname(address.removesuffix("/index.html"))].append(address)
    for group in groups.values():
        yield textwrap.fill(
            " ".join(group), 116, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
        )


@dataclass
class Outcome:
    """Of one edition: the site, a release, or the pages around an exported release."""

    name: str
    # The reader asked about this edition, so it decides the verdict. A release within a site does not.
    named: bool
    failed: bool = False
    # Why it could not be made again whole. Each is a sentence.
    reasons: list[str] = field(default_factory=list)
    only_hashed: list[str] = field(default_factory=list)
    # The command that installs what made it, and what the reader should know before running that.
    install: str = ""
    install_note: str = ""
    # A release's name, and the sha256 of its manifest, by which two people can tell that they hold the same release.
    release: str = ""
    digest: str = ""

    @property
    def result(self) -> str:
        if self.failed:
            return NOT_VERIFIED
        return FIGURES_ONLY if self.reasons or self.only_hashed else VERIFIED


@dataclass
class Report:
    """Files are named as the verified site addresses them."""

    problems: list[Problem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    outcomes: list[Outcome] = field(default_factory=list)
    # What was not recomputed on this site, and why, in sentences.
    limits: list[str] = field(default_factory=list)
    # The files that were made again, and came out the same.
    remade: set[str] = field(default_factory=set)
    # The publisher's own files and words, which nothing derives.
    own: list[str] = field(default_factory=list)
    # What no verification of this copy can show. Each completes "This cannot show".
    unshown: list[str] = field(default_factory=lambda: list(NEVER))
    # Listed files that are settings of the host, which it reads and does not serve.
    unserved: set[str] = field(default_factory=set)

    def fail(self, kind: str, file: str, cause: str, row: int | None = None) -> None:
        self.problems.append(Problem(kind, cause, FIX, file, row))

    @property
    def faults(self) -> list[Problem]:
        return [problem for problem in dict.fromkeys(self.problems) if problem.kind != UNFETCHED]

    @property
    def unfetched(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.kind == UNFETCHED]

    @property
    def _unchecked(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.named and (outcome.reasons or outcome.only_hashed)]

    @property
    def only_hashed(self) -> list[str]:
        return [file for outcome in self._unchecked for file in outcome.only_hashed]

    @property
    def result(self) -> str:
        if self.faults:
            return NOT_VERIFIED
        if self.unfetched:
            return INCOMPLETE
        return FIGURES_ONLY if self._unchecked else VERIFIED

    def _verdict(self) -> str:
        missed = f"{counted(sum(problem.count for problem in self.unfetched), 'file')} could not be fetched"
        if self.result == NOT_VERIFIED:
            also = f" Also, {missed}." if self.unfetched else ""
            return f"NOT VERIFIED: {counted(len(self.faults), 'fault')}.{also}"
        if self.result == INCOMPLETE:
            return f"INCOMPLETE: {missed}. That is no sign of tampering."
        if self.result == FIGURES_ONLY:
            which = " that can be recomputed" if self.limits else ""
            return f"Figures only: every hash, table and figure{which} is right. Wording and pictures are unchecked."
        sentences = ["Verified."]
        if self.limits:
            sentences.append("Some tables could not be recomputed, and are named below.")
        unchecked = [each.release for each in self.outcomes if each.result == FIGURES_ONLY]
        if unchecked:
            sentences.append(f"Of its releases, {listed(unchecked)} could be checked for figures only.")
        return " ".join(sentences)

    def _checked(self) -> list[str]:
        total = {noun: counted(self.counts[noun], noun) for noun in COUNTED}
        within = f", with {total['release']}" if self.counts["release"] else ""
        lines = [
            f"Checked the hashes of {total['file']}{within}.",
            f"Recomputed {total['table']} from {total['judgment']} and the disclosures.",
            f"Checked {total['figure']} on {total['page']} and charts, and {total['chart table']}, against their rows.",
        ]
        remade = ", ".join(counted(number, kind) for kind, number in _kinds(self.remade).items())
        return [*lines, f"Made again from the data, and compared whole: {remade}."] if remade else lines

    def _releases(self) -> Iterator[str]:
        for outcome in self.outcomes:
            if outcome.release:
                why = "" if outcome.named else "".join(f" {reason}" for reason in outcome.reasons)
                yield f"{outcome.name}: {outcome.result}.{why} Its manifest's sha256 is {outcome.digest}."

    def _install(self) -> list[str]:
        """One command. The release in an export comes after the pages around it, and matters more."""
        wanted = [outcome for outcome in self._unchecked if outcome.install]
        return list(filter(None, [wanted[-1].install, wanted[-1].install_note])) if wanted else []

    def __str__(self) -> str:
        sections = {
            "Files that fail": list(_by_folder({problem.file for problem in self.faults if problem.file})),
            "Files that could not be fetched": list(_by_folder({problem.file for problem in self.unfetched})),
        }
        if not self.unfetched:
            sections |= {
                "Why": [reason for outcome in self._unchecked for reason in outcome.reasons],
                "Not recomputed": list(dict.fromkeys(self.limits)),
                "Only hashed, so their words and pictures may disagree with the tables": [
                    *_by_folder(self.only_hashed)
                ],
                "What was checked": self._checked(),
                "The publisher's own words and files, which nothing can check": list(dict.fromkeys(self.own)),
                "This cannot show": [f"{clause}." for clause in self.unshown],
                "Releases": list(self._releases()),
                "For a full check, install what made it, in a new virtual environment": self._install(),
            }
        parts = ["\n  - ".join([f"{title}:", *lines]) for title, lines in sections.items() if lines]
        if self.unfetched:
            parts.append("Nothing was recomputed, since that needs every file.")
        text = "\n".join([self._verdict(), *parts])
        return f"{text}\n{self._verdict()}" if text.count("\n") > LINES_ON_A_SCREEN else text

    def plain(self) -> dict[str, Any]:
        """The same account, for JSON."""

        def entries(problems: list[Problem]) -> list[dict[str, Any]]:
            return [{"kind": p.kind, "file": p.file, "row": p.row, "cause": p.cause} for p in problems]

        releases = [outcome for outcome in self.outcomes if outcome.release]
        return {
            "result": self.result,
            "verified": self.result == VERIFIED,
            "faults": entries(self.faults),
            "not_fetched": entries(self.unfetched),
            "checked": {f"{noun.replace(' ', '_')}s": self.counts[noun] for noun in COUNTED},
            "made_again": _kinds(self.remade),
            "only_hashed": _kinds(self.only_hashed),
            "not_checked_whole": [
                {
                    "edition": each.name,
                    "why": " ".join(each.reasons),
                    "files": each.only_hashed,
                    "install": each.install,
                }
                for each in self.outcomes
                if each.reasons or each.only_hashed
            ],
            "install": next(iter(self._install()), ""),
            "publishers_own": list(dict.fromkeys(self.own)),
            "not_recomputed": list(dict.fromkeys(self.limits)),
            "cannot_show": self.unshown,
            "releases": {outcome.release: outcome.digest for outcome in releases},
            "release_results": {outcome.release: outcome.result for outcome in releases},
        }
