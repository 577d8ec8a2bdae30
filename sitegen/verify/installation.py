"""How this installation differs from the one that made a copy, and the command that would install that one."""

import re

from sitegen.record.manifest import Manifest
from sitegen.site import made_with
from sitegen.site.made_with import ABSENT, CODE, DISTRIBUTION
from sitegen.version import VERSION

# The manifest is a stranger's, so a command names only libraries that sitegen is known to have used.
FORMER_LIBRARIES = ("plotly",)
RELEASE_NUMBER = re.compile(r"[0-9][\w.]{0,20}", re.ASCII)


def _pins(found: Manifest) -> dict[str, str]:
    known = (*made_with.LIBRARIES, *made_with.FONT_PACKAGES, *FORMER_LIBRARIES)
    return {name: found.made_with[name] for name in known if RELEASE_NUMBER.fullmatch(found.made_with.get(name, ""))}


def is_other_sitegen(found: Manifest) -> bool:
    return found.sitegen != VERSION or found.made_with.get(CODE) != made_with.versions()[CODE]


def _other_libraries(found: Manifest) -> dict[str, str]:
    return {name: theirs for name, theirs in _pins(found).items() if made_with.installed(name) != theirs}


def _lacks_fonts(found: Manifest) -> bool:
    return any(name in _pins(found) and made_with.installed(name) == ABSENT for name in made_with.FONT_PACKAGES)


def _build(found: Manifest) -> str:
    code = found.made_with.get(CODE, "")
    return f"sitegen {found.sitegen:.20}" + (f", build {code:.16}" if code else "")


def differences(found: Manifest) -> list[str]:
    """Sentences. With none, this installation must make the same files."""
    if is_other_sitegen(found):
        return [f"It was made by {_build(found)}. This is sitegen {VERSION}, build {made_with.versions()[CODE]}."]
    libraries = [
        f"{name} {theirs} (here {made_with.installed(name)})" for name, theirs in _other_libraries(found).items()
    ]
    return [f"It was made with {', '.join(libraries)}."] if libraries else []


def command(found: Manifest, source: str | None) -> tuple[str, str]:
    """The command, and a note on it. `source` is where the copy says that its sitegen can be had."""
    if not differences(found):
        return "", ""
    pins = " ".join(f"{name}=={version}" for name, version in _pins(found).items())
    if not is_other_sitegen(found) and not _lacks_fonts(found):
        return f"python -m pip install {pins}", ""
    extra = "[fonts]" if _pins(found).keys() & set(made_with.FONT_PACKAGES) else ""
    if source and made_with.is_public_source(source):
        note = "That address is the site's own word. Install from it only if it is a source of sitegen that you trust."
    else:
        source = "SOURCE"
        note = f"The site does not say where to get {_build(found)}. For SOURCE, put that version's git URL or wheel."
    return f'python -m pip install "{DISTRIBUTION}{extra} @ {source}" {pins}'.rstrip(), note
