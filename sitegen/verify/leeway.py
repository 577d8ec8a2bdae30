"""Why a file may rightly differ from the one that this sitegen makes. Whatever is excused, the account names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from sitegen.compose.templates import TEMPLATES
from sitegen.record.manifest import Manifest
from sitegen.site import edition_file
from sitegen.site.edition_file import Inputs
from sitegen.verify.remake import DRAWN, Remade
from sitegen.version import VERSION

FRAME = ("head.html", "header.html", "footer.html")


class Depth(IntEnum):
    # Only what stands around a page's own content may differ.
    FRAME = 1
    # Its figures, statements, caveats, marks and verdicts must still be sitegen's.
    LAYOUT = 2
    # Only its figures can be checked.
    WORDING = 3


@dataclass(frozen=True)
class Leeway:
    """`cause` completes "Made with"."""

    cause: str
    depth: Depth
    reaches: Callable[[str], bool]


def other_versions(found: Manifest, libraries: tuple[str, ...]) -> str:
    """Spelt as pip takes them, so that a reader can install them."""
    ours, theirs = (
        edition_file.made_with(),
        {k: v for k, v in found.made_with.items() if re.fullmatch(r"[0-9][\w.]{0,20}", v)},
    )
    other = (name for name in libraries if found.made_with.get(name) != ours[name])
    return ", ".join(f"{name}=={theirs.get(name, 'unknown')} (here {ours[name]})" for name in other)


def other_sitegen(found: Manifest) -> str:
    """Blank if this installation words pages as the one that made the copy did."""
    if found.sitegen != VERSION:
        return f"sitegen {found.sitegen:.20} (here {VERSION})"
    if found.made_with.get(edition_file.CODE) != edition_file.made_with()[edition_file.CODE]:
        return f"another build of sitegen {VERSION}"
    return ""


def _ending(remade: Remade, *suffixes: str) -> Callable[[str], bool]:
    return lambda address: address.endswith(suffixes) and (address in remade.files or address in remade.pictures)


@cache
def built_in() -> dict[str, str]:
    """Each template's source."""
    paths = (path for path in TEMPLATES.rglob("*") if path.is_file())
    return {path.relative_to(TEMPLATES).as_posix(): path.read_text("utf-8", "replace") for path in paths}


def _of_template(name: str, remade: Remade) -> tuple[Depth, Callable[[str], bool]]:
    """A template excuses only the files that it can have had a part in."""
    folder = name.partition("/")[0]
    if folder == "theme":
        return Depth.LAYOUT, lambda a: a in remade.templates or a not in remade.files or a in remade.themes
    if folder == "fonts" or name.endswith(".typ"):
        return Depth.WORDING, _ending(remade, *DRAWN)
    if name not in built_in() and folder != "methods":
        return Depth.FRAME, lambda _: False
    if folder == "assets" or name.endswith(".css"):
        return Depth.WORDING, lambda address: address.startswith("assets/")
    if folder == "charts":
        return Depth.LAYOUT, _ending(remade, ".svg", *DRAWN, *[".html"] * (name == "charts/marks.svg"))
    if folder == "evidence":
        return Depth.LAYOUT, lambda address: address.split("/")[2:3] == ["evidence"] and address in remade.files
    if name in FRAME:
        return Depth.FRAME, _ending(remade, ".html")
    included = any(f"{quote}{name}{quote}" in source for source in built_in().values() for quote in "'\"")
    if name in remade.templates.values() and not included:
        return Depth.LAYOUT, lambda address: remade.templates.get(address) == name
    return Depth.LAYOUT, _ending(remade, ".html", ".xml", ".json")


def of(found: Manifest, given: Inputs, remade: Remade) -> Iterator[Leeway]:
    for name in given.templates:
        yield Leeway(f"the publisher's templates/{name:.100}", *_of_template(name, remade))
    for key in given.mkdocs:
        yield Leeway(f"'{key:.40}' in the publisher's mkdocs.yml", *_of_template("theme/", remade))
    if other := other_versions(found, edition_file.THEMING):
        yield Leeway(other, Depth.FRAME, remade.templates.__contains__)
        yield Leeway(
            other, Depth.WORDING, lambda a: a in remade.themes or (a.startswith("assets/") and a not in remade.files)
        )
    if other := other_versions(found, edition_file.WRITING):
        yield Leeway(other, Depth.LAYOUT, _ending(remade, ""))
    if other := other_versions(found, edition_file.PLOTTING):
        yield Leeway(other, Depth.WORDING, lambda address: address.startswith("assets/plotly"))
    if other := other_sitegen(found):
        yield Leeway(other, Depth.WORDING, lambda _: True)
