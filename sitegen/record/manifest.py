"""manifest.json, of a site or a release: every file's hash, and what the files are."""

import hashlib
import json
import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from sitegen.config.fields import Date, Day, Link
from sitegen.errors import InputError, Problem

FILE = "manifest.json"
# What the pages were made from.
INPUTS = "edition.json"
# Of everything that sitegen stores as JSON. Raise it when an older sitegen would misread a newer file.
FORMAT = 1
RELEASES = "releases"
SHARED = "shared"


def inside(address: str) -> str:
    if "\\" in address or "\0" in address or address[1:2] == ":" or {"", ".", ".."} & set(address.split("/")):
        raise ValueError("this address leaves the site")
    return address


Address = Annotated[str, AfterValidator(inside)]
Place = Annotated[str, Field(pattern=rf"^{SHARED}/[0-9a-f]+/[^/]+$"), AfterValidator(inside)]
Segment = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Stored(BaseModel):
    """Unknown keys are ignored, so that a later sitegen can add some without a new format."""

    model_config = ConfigDict(frozen=True, defer_build=True, serialize_by_alias=True)


class Holding(Stored):
    title: str
    version: str
    synthetic: bool
    models: dict[str, str]
    """Each model's id, and its name."""
    method: str
    date: Date | None = None
    series: str | None = None
    withhold: list[str] = Field(default=[])
    hide_ids: bool = False
    retired: list[str] = Field(default=[])
    self_reported: list[str] = Field(default=[])
    says: dict[str, str] = Field(default={})
    """A hash of each thing that the pages say and no table holds, such as the replies. sitegen 1 wrote none."""


class Frozen(Stored):
    name: Segment
    date: Day
    number: int
    """Orders the releases of one day."""
    notes: str = ""


class Withdrawal(Stored):
    sha256: Digest
    date: Day


class Corrected(Stored):
    date: Day
    release: str
    benchmark: str
    models: list[str]
    reason: str


class Manifest(Stored):
    format: int
    sitegen: str
    rules: int
    made_with: dict[str, str] = {}
    """A hash of the code that made the pages, and the versions of the libraries. sitegen 1 wrote none."""
    language: str = "en"
    release: Frozen | None = None
    benchmarks: dict[Segment, Holding]
    files: dict[Address, Digest]
    shared: dict[Address, Place] = {}
    """In a release: the files that are kept once for all releases, and where, from the folder of releases."""
    withdrawn: dict[Address, Withdrawal] = {}
    """In a site: the released files that were taken down."""
    export: Segment | None = None
    """In an export: the one release that it holds."""
    site_url: Link | None = None
    """In an export: the site that its own pages point to."""
    corrected: list[Corrected] | None = None
    """In an export: the corrections that had been published when it was made."""
    redacted_from: Digest | None = None
    """In a release from whose manifest words were withdrawn: the sha256 that the manifest had when it was frozen."""

    @property
    def release_names(self) -> list[str]:
        """In a site or an export: the releases within it."""
        matches = (re.fullmatch(rf"{RELEASES}/([^/]+)/{re.escape(FILE)}", address) for address in self.files)
        return [match[1] for match in matches if match]

    def place(self, address: str) -> str:
        """Where a release keeps a file, from the folder of releases."""
        assert self.release
        return self.shared.get(address) or f"{self.release.name}/{address}"


S = TypeVar("S", bound=Stored)


def dump(value: Any) -> bytes:
    plain = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    return json.dumps(plain, indent=1, ensure_ascii=False, allow_nan=False).encode() + b"\n"


def parse(kind: type[S], data: bytes, shown: str) -> S:
    try:
        values = json.loads(data)
        if isinstance(values, dict) and values.get("format", FORMAT) != FORMAT:
            cause = f"This file has format {values['format']!r:.20}; this sitegen reads format {FORMAT}."
            fix = f"Install the sitegen that wrote it: version {values.get('sitegen', 'unknown')!s:.20}."
            raise InputError(Problem("other format", cause, fix, shown))
        return kind.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"This is not what sitegen writes: {'.'.join(map(str, fault['loc'])):.200}: {fault['msg']}."
    except (ValueError, RecursionError):
        cause = "This is not JSON."
    raise InputError(Problem("damaged file", cause, "Restore the file from a sound copy.", shown))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def listing(folder: Path, *, dotfiles: bool = False) -> set[str]:
    """The addresses of every file and link. A manifest must cover all but dotfiles."""
    found = set()
    waiting = [(folder, "")]
    while waiting:
        parent, prefix = waiting.pop()
        for path in parent.iterdir():
            if path.name == ".git" or (path.name.startswith(".") and not dotfiles):
                continue
            if path.is_dir() and not path.is_symlink():
                waiting.append((path, f"{prefix}{path.name}/"))
            else:
                found.add(prefix + path.name)
    return found - {FILE}
