"""One benchmark as a reference, in APA, BibTeX and RIS."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from sitegen.report import names
from sitegen.report.addresses import slug
from sitegen.report.authors import Author, tex
from sitegen.report.board import Board
from sitegen.report.text import joined, plain
from sitegen.report.words import _, gettext

APA_AUTHORS = 20


def _with_full_stop(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _link(address: str) -> str:
    return quote(address, safe="%/:?#[]@!$&'()*+,;=")


@dataclass(frozen=True)
class Reference:
    key: str
    authors: list[Author]
    title: str
    version: str
    date: str
    publisher: str
    url: str
    doi: str
    synthetic: bool
    note: str

    @classmethod
    def of(cls, board: Board) -> "Reference":
        config = board.config
        release = board.release
        ours = names.publisher(board)
        here = _link(names.permalink(board, board.address))
        date = config.published or config.date
        notes = [_("Draft: not for publication.")] if config.draft else []
        notes.append(_("Release {name}.", name=release.name) if release else _("Unreleased: the figures may change."))
        authors = list(config.authors)
        doi = config.doi or ""
        if board.reported:
            # The work is its authors'. This site is only where the figures were read.
            url = _link(f"https://doi.org/{doi}" if doi else config.url or "") or here
            reproduced = _("Figures as reproduced, and not recomputed, by {publisher}.", publisher=ours)
            note = joined([reproduced, *notes, "" if here == url else here])
        else:
            if config.data_by:
                # Whoever made the ratings did not make this ranking, so the work cited is the publisher's.
                notes.append(_("Scored from ratings by {owner}, who did not make this ranking.", owner=config.data_by))
                authors, doi = [], ""
            elif not authors:
                notes.append(_("Results only; the benchmark’s authors are not stated."))
            authors = authors or [ours]
            date = release.date if release else date
            url = here
            note = joined(notes)
        return cls(
            key=slug(board.id) + (f"-{re.sub(r'[^A-Za-z0-9.]+', '-', release.name)}" if release else "-unreleased"),
            authors=[Author(plain(name)) for name in authors],
            title=names.title(board),
            version=config.version,
            date=date or "",
            publisher="" if board.reported else ours,
            url=url,
            doi=doi,
            synthetic=config.synthetic,
            note=str(note),
        )

    @property
    def marked_title(self) -> str:
        return str(_("{title} (synthetic data)", title=self.title)) if self.synthetic else self.title

    def _byline(self) -> str:
        *first, last = [author.apa for author in self.authors]
        if len(self.authors) > APA_AUTHORS:
            return f"{', '.join(first[: APA_AUTHORS - 1])}, . . . {last}"
        if len(first) == 1 and not self.authors[0].given:
            return f"{first[0]} & {last}"
        return f"{', '.join(first)}, & {last}" if first else last

    @property
    def apa(self) -> str:
        """APA's form for a data set. With no author the title comes first, and an author is not named twice."""
        kind = gettext("Synthetic data set") if self.synthetic else gettext("Data set")
        version = _("Version {version}", version=self.version)
        dated = self.date[:4] or gettext("n.d.")
        work = f"{self.title} ({version}) [{kind}]."
        year = f"({dated})."
        parts = [_with_full_stop(self._byline()), year, work] if self.authors else [work, year]
        if self.publisher and self.authors != [Author(self.publisher)]:
            parts.append(_with_full_stop(self.publisher))
        parts += [self.note, self.url] if self.publisher else [self.url, f"({self.note.removesuffix('.')})"]
        return plain(" ".join(parts))

    @property
    def bibtex(self) -> str:
        fields = {
            "author": " and ".join(author.bibtex for author in self.authors),
            "title": f"{{{tex(self.marked_title)}}}",
            "year": self.date[:4],
            "version": tex(self.version),
            "publisher": tex(self.publisher),
            "doi": self.doi,
            "url": self.url,
            "note": tex(self.note),
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@misc{{{self.key},\n{lines}}}\n"

    @property
    def ris(self) -> str:
        fields = [
            ("TY", "DATA"),
            *(("AU", author.ris) for author in self.authors),
            ("TI", self.marked_title),
            ("PY", self.date[:4]),
            ("DA", self.date.replace("-", "/")),
            ("ET", self.version),
            ("PB", self.publisher),
            ("DO", self.doi),
            ("UR", self.url),
            ("N1", self.note),
        ]
        return "".join(f"{tag}  - {plain(value)}\r\n" for tag, value in fields if value) + "ER  - \r\n"
