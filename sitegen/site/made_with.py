"""What an installation of sitegen consists of. Two that agree in all of this make the same files."""

import hashlib
import json
import re
from functools import cache
from importlib import metadata
from pathlib import Path

DISTRIBUTION = "safety-sitegen"
PACKAGE = Path(__file__).parent.parent
# Inside the package once it is installed, and beside it in a checkout.
TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"
# The key, among the versions, of a hash of sitegen's own code, wording and templates.
CODE = "code"
ABSENT = "absent"
LIBRARIES = (
    *("babel", "coloraide", "jinja2", "markdown-it-py", "markupsafe", "mkdocs", "mkdocs-material"),
    *("font-source-sans-pro", "font-source-serif-pro", "fonttools", "typst"),
)


def installed(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return ABSENT


# What the extra `fonts` installs.
FONT_PACKAGES = ("manimgx-fonts", "noto-cjk-sans-otc")


def code_digest(package: Path, templates: Path) -> str:
    """A checkout's line ends play no part."""
    files = {f"/{path.relative_to(templates).as_posix()}": path for path in templates.rglob("[!.]*") if path.is_file()}
    for path in (*package.rglob("*.py"), *package.rglob("*.yml")):
        if not path.is_relative_to(templates):
            files[path.relative_to(package).as_posix()] = path
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(hashlib.sha256(name.encode() + files[name].read_bytes().replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()[:16]


@cache
def versions() -> dict[str, str]:
    libraries = {name: installed(name) for name in (*LIBRARIES, *FONT_PACKAGES)}
    return {CODE: code_digest(PACKAGE, TEMPLATES), **libraries}


def is_public_source(source: str) -> bool:
    """Whether anybody could install from it: an https git URL or wheel, with no user's name or password."""
    return bool(
        re.fullmatch(r"git\+https://[\w.:-]+/[\w.@:/+~%=-]+|https://[\w.:-]+/[\w.@:/+~%-]+\.whl", source, re.ASCII)
    )


def own_source() -> str:
    """Where this installation came from, as pip recorded it. Blank unless anybody could install from there."""
    try:
        origin = json.loads(metadata.distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return ""
    source = origin.get("url", "")
    if "vcs_info" in origin:
        source = f"git+{source}@{origin['vcs_info']['commit_id']}"
    return source if is_public_source(source) else ""
