"""Freezes a publication under releases/NAME, once and for good."""

import datetime
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from sitegen.config import benchmark, corrections, settings
from sitegen.config.fields import is_device_name
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem, Problems
from sitegen.record import conflicts, store
from sitegen.record import history as record
from sitegen.record.history import History
from sitegen.record.manifest import RELEASES, SHARED
from sitegen.report.edition import Edition, Stamp
from sitegen.site import build, load, output_folder, shared_files
from sitegen.verify import verify

NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,38}[A-Za-z0-9])?")
# The folder of releases uses these itself.
RESERVED = re.compile(rf"{SHARED}|index(\..*)?", re.IGNORECASE)
STAGING = ".staging"
# Git must never convert the line endings of a file whose hash is on record.
ATTRIBUTES = b"* -text\n"


def _check_name(name: str, folder: Path) -> None:
    if not NAME.fullmatch(name) or RESERVED.fullmatch(name) or is_device_name(name):
        fix = "Use up to 40 letters, digits, dots and hyphens, such as 2026-03 or v1.1."
        raise InputError(Problem("bad name", f"{name!r:.80} cannot name a release's folder on every system.", fix))
    for path in folder.glob("*"):
        if path.name.casefold() == name.casefold():
            cause = f"There is a release {path.name} already, and a release is never overwritten."
            raise InputError(Problem("release exists", cause, "Choose another name.", f"{RELEASES}/{path.name}"))


def _unexplained(history: History, date: str) -> Iterator[Problem]:
    """A release closes the record of the one before it, so that record must be right."""
    file = f"{RESULTS}/{corrections.FILE}"
    if not history.releases:
        return
    latest = history.releases[-1]
    if date < latest.date:
        cause = f"The date {date} is before that of the last release, {latest.name} of {latest.date}."
        yield Problem("bad date", cause, "Give a later --date.")
    if history.unexplained:
        moved = "; ".join(f"{rest.subject} in {id}" for id, rest in history.unexplained.items())
        cause = f"Since the release {latest.name}, these have changed or gone, and no correction says why: {moved}."
        fix = "See what moved with 'sitegen diff', and explain it with 'sitegen correct --reason TEXT'."
        yield Problem("refused", cause, fix, file)
    for entry in history.open_ended:
        cause = (
            f"The correction of {entry.correction.date} records no values, so its reason would stand for the changes "
            f"to {', '.join(entry.models)} in {entry.correction.benchmark}."
        )
        yield Problem("refused", cause, "Record them with 'sitegen correct --reason TEXT', once per cause.", file)
    last_day = max(date, datetime.date.today().isoformat())
    for entry in history.amendments:
        if entry.release is latest and entry.correction.date > last_day:
            cause = f"A correction is dated {entry.correction.date}, which is after this release and still to come."
            yield Problem("bad date", cause, "Correct its date.", file)


def _refusals(edition: Edition, date: str, *, force: bool) -> Iterator[Problem]:
    if not edition.results:
        yield Problem("nothing to release", "There is no benchmark, or only drafts.", "Add one with 'sitegen add'.")
    if date > datetime.date.today().isoformat() and not force:
        cause = f"The date {date} is in the future, and no later release could be dated before it."
        yield Problem("bad date", cause, "Correct --date, or add --force if the release is for that day.")
    if not edition.publication.settings.base_url:
        cause = "There is no 'site_url', so this release's citations and PDFs would for ever lack the site's address."
        fix = "Set 'site_url'. If the site will never have an address, add --force."
        yield Problem("no address", cause, fix, settings.FILE, warning=force)
    for id, result in edition.results.items():
        if result.config.method.recomputed and conflicts.sponsors(edition.publication, id) is None:
            fix = "Add 'sponsors:' with their names. 'sponsors: []' declares that nobody paid."
            yield Problem(
                "funding", "Who paid for this benchmark is not declared.", fix, f"{RESULTS}/{id}/{benchmark.FILE}"
            )
    yield from _unexplained(edition.history, date)


def _require_verified(name: str, files: Mapping[str, bytes]) -> None:
    """A release that fails would fail its site for ever."""
    with tempfile.TemporaryDirectory(prefix="sitegen-release-") as scratch:
        for place, data in files.items():
            path = Path(scratch, place)
            path.parent.mkdir(parents=True, exist_ok=True)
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
                path = staging / "release" / address
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            elif not (folder / place).is_file() or (folder / place).read_bytes() != data:
                _replace(folder / place, data, staging)
        (staging / "release").rename(folder / name)
        _replace(folder / store.INDEX, store.index(store.releases(root, Problems())), staging)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def frozen_files(scored: load.ScoredPublication, stamp: Stamp, problems: Problems) -> dict[str, bytes]:
    """The whole site as a release, by address."""
    frozen = replace(scored, edition=replace(scored.edition, frozen=stamp))
    with load.stopping(problems):
        site = build.make_site(frozen, problems, load.Choices())
    return {address: data for address, data in site.files.items() if isinstance(data, bytes)}


def release(root: Path, stamp: Stamp, problems: Problems, *, force: bool = False) -> Path:
    """Gives the new folder. Warnings stay in `problems`."""
    with output_folder.lock(root):
        _check_name(stamp.name, root / RELEASES)
        with load.stopping(problems):
            scored = load.score_publication(root, problems, load.Choices())
        problems.found = [problem for problem in problems.found if problem.kind not in record.AWAITING_CORRECTION]
        problems.add(*_refusals(scored.edition, stamp.date, force=force))
        problems.stop_on_errors()
        files = shared_files.arrange(
            frozen_files(scored, stamp, problems), scored.edition.publication.settings.base_url
        )
        _require_verified(stamp.name, files)
        try:
            _commit(root, stamp.name, files)
        except OSError as error:
            fix = "Free some space, or check the folder's permissions, and try again."
            raise InputError(Problem("cannot write", f"{error.strerror}.", fix, RELEASES)) from None
    return root / RELEASES / stamp.name
