"""Freezes a publication under releases/NAME, once and for good."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from sitegen.config import benchmark, corrections
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem, Problems
from sitegen.findings.edition import Edition, Stamp
from sitegen.record import conflicts, reused_names, store
from sitegen.record import history as record
from sitegen.record.manifest import RELEASES, SHARED
from sitegen.site import assemble, shared_files, swap
from sitegen.verify import verify

NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,38}[A-Za-z0-9])?")
# Windows keeps the first of these for devices, whatever follows the dot. The folder of releases uses the others.
RESERVED = re.compile(rf"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\..*)?|{SHARED}|index(\..*)?", re.IGNORECASE)
STAGING = ".staging"
# Git must never convert the line endings of a file whose hash is on record.
ATTRIBUTES = b"* -text\n"


def _check_name(name: str, folder: Path) -> None:
    if not NAME.fullmatch(name) or RESERVED.fullmatch(name):
        fix = "Use up to 40 letters, digits, dots and hyphens, such as 2026-03 or v1.1."
        raise InputError(Problem("bad name", f"{name!r:.80} cannot name a release's folder on every system.", fix))
    for path in folder.glob("*"):
        if path.name.casefold() == name.casefold():
            cause = f"There is a release {path.name} already, and a release is never overwritten."
            raise InputError(Problem("release exists", cause, "Choose another name.", f"{RELEASES}/{path.name}"))


def _refusals(edition: Edition, date: str) -> Iterator[Problem]:
    publication, history, file = edition.publication, edition.history, f"{RESULTS}/{corrections.FILE}"
    if not edition.results:
        yield Problem("nothing to release", "There is no benchmark, or only drafts.", "Add one with 'sitegen add'.")
    if history.releases and date < (latest := history.releases[-1]).date:
        cause = f"The date {date} is before that of the last release, {latest.name} of {latest.date}."
        yield Problem("bad date", cause, "Give a later --date.")
    for id, result in edition.results.items():
        if result.config.method.name != "reported" and conflicts.sponsors(publication, id) is None:
            fix = "Add 'sponsors:' with their names. 'sponsors: []' declares that nobody paid."
            yield Problem(
                "funding", "Who paid for this benchmark is not declared.", fix, f"{RESULTS}/{id}/{benchmark.FILE}"
            )
    for problem in reused_names.taken(history.releases, history.now, history.registry):
        yield replace(problem, warning=False)
    if history.uncorrected:
        cause = f"Figures of the release {history.releases[-1].name} have changed or gone, and no correction says why."
        fix = "See what moved with 'sitegen diff', and explain it with 'sitegen correct --reason TEXT'."
        moved = "; ".join(f"{', '.join(models)} in {id}" for id, models in history.uncorrected.items())
        yield Problem("refused", f"{cause} They are those of {moved}.", fix, file)


def _require_verified(name: str, files: Mapping[str, bytes]) -> None:
    """A release that fails would fail its site for ever."""
    with tempfile.TemporaryDirectory(prefix="sitegen-release-") as scratch:
        for place, data in files.items():
            (path := Path(scratch, place)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        faults = verify.verify(Path(scratch, name), draw=False).problems
    if faults:
        fix = "Nothing was frozen. Correct your template or page; if the fault is in neither, report it to sitegen."
        raise InputError(*(replace(fault, cause=f"It would not verify. {fault.cause}", fix=fix) for fault in faults))


def _replace(path: Path, data: bytes, staging: Path) -> None:
    """The file appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (staging / "file").write_bytes(data)
    (staging / "file").replace(path)


def _commit(root: Path, name: str, files: Mapping[str, bytes]) -> None:
    """The rename is the release. Before it there are only spare shared files; after it, only the index to write."""
    folder = root / RELEASES
    staging = folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    (staging / "release").mkdir(parents=True)
    try:
        if not (folder / ".gitattributes").exists():
            _replace(folder / ".gitattributes", ATTRIBUTES, staging)
        for place, data in files.items():
            top, _, address = place.partition("/")
            if top != SHARED:
                (path := staging / "release" / address).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            elif not (folder / place).is_file() or (folder / place).read_bytes() != data:
                _replace(folder / place, data, staging)
        (staging / "release").rename(folder / name)
        _replace(folder / store.INDEX, store.index(store.releases(root, Problems())), staging)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def release(root: Path, stamp: Stamp, problems: Problems, without_address: Callable[[Problem], None]) -> Path:
    """Gives the new folder. Warnings stay in `problems`. `without_address` may raise, to stop before freezing."""
    name = stamp.name
    with swap.lock(root):
        _check_name(name, root / RELEASES)
        edition = assemble.edition(root, problems)
        problems.found = [
            problem for problem in problems.found if problem.kind not in (record.UNCORRECTED, reused_names.TAKEN)
        ]
        problems.add(*_refusals(edition, stamp.date))
        problems.stop_on_errors()
        if not (base_url := edition.publication.settings.base_url):
            cause = "There is no 'site_url', so this release's citations and PDFs give addresses without a host."
            fix = "Set 'site_url' to the site's address before you release, since a release never changes."
            without_address(Problem("no address", cause, fix, "mkdocs.yml", warning=True))
        files = shared_files.arrange(assemble.frozen_files(root, stamp, problems), base_url)
        _require_verified(name, files)
        try:
            _commit(root, name, files)
        except OSError as error:
            fix = "Free some space, or check the folder's permissions, and try again."
            raise InputError(Problem("cannot write", f"{error.strerror}.", fix, RELEASES)) from None
    return root / RELEASES / name
