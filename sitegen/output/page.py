"""What making pages gives: plain values, which know nothing of mkdocs."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

from markupsafe import Markup


class Context:
    """A dataclass of this kind is what one template may use. Its fields are the template's variables."""

    template: ClassVar[str]


class Findable(NamedTuple):
    """One hit that a search can give. A search for one of its `names` finds it first."""

    address: str
    title: str
    summary: str = ""
    names: tuple[str, ...] = ()
    keywords: str = ""


@dataclass(frozen=True)
class Page:
    """Finished HTML with relative links. `address` is "" or ends in a slash; `title` is plain text."""

    address: str
    title: str
    head: Markup
    header: Markup
    html: Markup
    footer: Markup
    # Empty for a page that is kept out of search and of the sitemap.
    search: tuple[Findable, ...] = ()
    # The template that made it.
    template: str = ""

    @classmethod
    def restored(cls, fields: dict[str, Any], html: bytes) -> Self:
        """From its other fields, as JSON kept them."""
        marked = {name: Markup(fields[name]) for name in ("head", "header", "footer")}
        search = tuple(Findable(*hit) for hit in fields["search"])
        whole: dict[str, Any] = fields | marked | {"html": Markup(html.decode()), "search": search}
        return cls(**whole)


@dataclass(frozen=True)
class Job:
    """A file that is slow to make. The same `key` and code always give the same bytes."""

    address: str
    key: str
    make: Callable[[], bytes]

    @classmethod
    def of(cls, address: str, make: Callable[[], bytes], *inputs: bytes) -> Self:
        return cls(address, hashlib.sha256(b"".join(hashlib.sha256(one).digest() for one in inputs)).hexdigest(), make)


@dataclass
class Output:
    """`pages` go into the theme. `files` are complete as they stand, and so is what the `jobs` make."""

    pages: list[Page] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    jobs: list[Job] = field(default_factory=list)

    @property
    def addresses(self) -> set[str]:
        return {*self.files, *(f"{page.address}index.html" for page in self.pages), *(job.address for job in self.jobs)}

    def extend(self, other: "Output") -> None:
        self.pages += other.pages
        self.files |= other.files
        self.jobs += other.jobs
