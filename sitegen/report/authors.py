"""An author's name in the forms that citations take."""

import re
from dataclasses import dataclass

from sitegen.report.text import plain

# BibTeX counts a brace even after a backslash, so braces are spelt out.
TEX = str.maketrans(
    {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "|": r"\textbar{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}"}
    | {sign: f"\\{sign}" for sign in "#$%&_"}
)
# What follows the comma in an organisation's name.
LEGAL_FORM = re.compile(
    r"(Inc|Incorporated|Ltd|Limited|LLC|LLP|PBC|PLC|Co|Corp|GmbH|AG|BV|S\.?A|S\.?L)\b.*", re.IGNORECASE
)


def tex(text: str) -> str:
    return plain(text).translate(TEX)


@dataclass(frozen=True)
class Author:
    """A name that is written "Family, Given" is a person's. Any other is kept whole, as an organisation's is."""

    name: str

    @property
    def given(self) -> str:
        family, _comma, given = self.name.partition(", ")
        is_body = LEGAL_FORM.fullmatch(given) or "," in given or re.search(r"\b(and|of)\b|[&()]", self.name)
        return "" if is_body or len(family.split()) > 3 else given

    @property
    def family(self) -> str:
        return self.name.partition(", ")[0] if self.given else self.name

    @property
    def spoken(self) -> str:
        return f"{self.given} {self.family}".strip()

    @property
    def apa(self) -> str:
        if not self.given:
            return self.name
        given = self.given.replace(".", ". ").replace(". -", "-").split()
        initials = ["-".join(f"{part[0]}." for part in name.split("-") if part) for name in given]
        return f"{self.family}, {' '.join(initials)}"

    @property
    def bibtex(self) -> str:
        return f"{tex(self.family)}, {tex(self.given)}" if self.given else f"{{{tex(self.name)}}}"

    @property
    def ris(self) -> str:
        """A final comma keeps a reference manager from taking an organisation's name apart."""
        return self.name if self.given else f"{self.name},"
