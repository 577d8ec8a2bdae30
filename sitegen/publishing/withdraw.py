"""Ends a leak: finds every released file that holds or shows a text, takes it down, and records that."""

import datetime
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sitegen.config import corrections, settings
from sitegen.config.corrections import Correction
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem, Problems, listed
from sitegen.record import manifest, store, withdrawals
from sitegen.record.manifest import INPUTS, RELEASES
from sitegen.record.store import Release
from sitegen.site import build, load, made_with, output_folder, own_files
from sitegen.site.find_text import Search

REDACTED = "[withdrawn]"
# A shorter text is refused if it is also part of sitegen's own wording, as "Ann" is of "cannot".
DISTINCTIVE_LENGTH = 8
# The text of a PDF cannot always be read back in the scripts past Cyrillic.
HARD_TO_EXTRACT = re.compile(r"[\u0590-\u1dff\u2e80-\uffff]")


@dataclass
class WithdrawalPlan:
    """What a withdrawal will do. Files are named by their places in the folder of releases."""

    entries: list[Correction] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    # By the release's name, its manifest without the text.
    manifests: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Done:
    plan: WithdrawalPlan
    # What became of DIR/site: "rebuilt", "stripped" of the files that hold the text, or "" if there is none.
    site: str


def _require_usable(search: Search, text: str, reason: str) -> None:
    if not reason.strip():
        raise InputError(Problem("bad value", "The reason is blank.", "Say in plain words why the files go."))
    if search.in_text(reason):
        cause = "The reason repeats the text, and the reason is published."
        raise InputError(Problem("bad value", cause, "Say what kind of thing leaked, without naming it."))
    own_wording = (path for path in made_with.TEMPLATES.rglob("*") if path.suffix in (".html", ".css", ".js", ".po"))
    if len(text) < DISTINCTIVE_LENGTH and any(search.in_text(path.read_text("utf-8")) for path in own_wording):
        cause = "This text is also part of sitegen's own wording, so files that leak nothing would be deleted."
        raise InputError(Problem("bad value", cause, "Give more of it, such as the whole name."))


def _redacted_id(search: Search, ids: list[str], id: str) -> str:
    return f"withdrawn-{ids.index(id) + 1}" if search.in_text(id) else id


def _redacted_board(search: Search, board: dict[str, Any]) -> dict[str, Any]:
    ids = list(board["models"])
    words = {key: search.replaced(board[key], REDACTED) for key in ("title", "version", "series") if board.get(key)}
    marked = {
        key: [_redacted_id(search, ids, id) for id in board[key]]
        for key in ("retired", "self_reported")
        if key in board
    }
    models = {_redacted_id(search, ids, id): search.replaced(name, REDACTED) for id, name in board["models"].items()}
    return board | words | marked | {"models": models}


def _redacted_manifest(search: Search, release: Release) -> bytes | None:
    """None if the text is not in it. A file whose address holds the text leaves the list, with its hash."""
    old = json.loads(release.fetch(manifest.FILE))
    ids = list(old["benchmarks"])
    new = old | {
        "release": old["release"]
        | ({"notes": search.replaced(release.frozen.notes, REDACTED)} if release.frozen.notes else {}),
        "benchmarks": {_redacted_id(search, ids, id): _redacted_board(search, old["benchmarks"][id]) for id in ids},
    }
    for key in old.keys() & {"files", "shared"}:
        new[key] = {address: value for address, value in old[key].items() if not search.in_text(address)}
    return None if new == old else manifest.dump(new | {"redacted_from": release.first_digest})


def _drawn_with_it(release: Release, found: list[str], text: str) -> Iterator[str]:
    """The pictures and PDFs that may show the text, though no search of them or of their sources can tell."""
    with suppress(OSError, ValueError, LookupError):
        if json.loads(release.fetch(INPUTS))["settings"]["logo"] in found:
            drawn = (
                address for address in release.files if address.endswith((".pdf", "card.png")) or "/charts/" in address
            )
            yield from (address for address in drawn if address.endswith((".png", ".pdf")))
    for id in release.boards if HARD_TO_EXTRACT.search(text) else ():
        if any(address.startswith(f"benchmarks/{id}/") for address in found):
            yield from (address for address in release.files if address.startswith(f"reports/{id}/"))


def _plan(root: Path, search: Search, text: str, reason: str, problems: Problems) -> WithdrawalPlan:
    """It reads no result file, so it works whatever state those are in."""
    releases = store.releases(root, problems)
    problems.stop_on_errors()
    withdrawals.withdraw(releases, corrections.load(root / RESULTS))
    plan = WithdrawalPlan()
    for release in releases:
        paths = {address: root / RELEASES / release.manifest.place(address) for address in release.files}
        found, unread = search.among({address: path for address, path in paths.items() if path.is_file()})
        found = sorted({*found, *_drawn_with_it(release, found, text)})
        problems.add(
            *(
                Problem(each.kind, each.cause, each.fix, f"{RELEASES}/{release.name}/{each.file}", warning=True)
                for each in unread
            )
        )
        redacted = _redacted_manifest(search, release)
        if redacted:
            plan.manifests[release.name] = redacted
        # The entry is published, so it cannot list an address that holds the text.
        named = [address for address in found if address not in release.withdrawn and not search.in_text(address)]
        day = max(datetime.date.today().isoformat(), release.date)
        entry = Correction(date=day, release=release.name, reason=reason, withdraw=named, searched=True)
        if named or redacted:
            plan.entries.append(entry)
        going = {*found, *withdrawals.taken_down(release, entry)}
        # A picture whose source was withdrawn by hand may still be on the disk.
        going |= withdrawals.pictures_of(going) & release.withdrawn
        plan.files |= {release.manifest.place(address) for address in going if paths[address].is_file()}
        if search.in_text(release.name):
            cause = "The text is in the name of a release, which is its address and cannot be withdrawn."
            fix = f"Delete that release's folder, and its entries in {RELEASES}/{store.INDEX} and {corrections.FILE}."
            problems.add(Problem("still public", cause, fix, warning=True))
    return plan


def _delete(top: Path, address: str) -> None:
    """With the folders that this leaves empty, since a folder's name may hold the text too."""
    (top / address).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in Path(address).parents[:-1]:
            (top / parent).rmdir()


def _carry_out(root: Path, plan: WithdrawalPlan) -> None:
    """The record comes first, so that no build publishes the files again, wherever this is cut off."""
    folder = root / RELEASES
    if plan.entries:
        corrections.append(root / RESULTS, plan.entries)
    for place in plan.files:
        _delete(folder, place)
    for name, data in plan.manifests.items():
        own_files.write_whole(folder / name / manifest.FILE, data)
    if plan.manifests:
        own_files.write_whole(folder / store.INDEX, store.index(store.releases(root, Problems())))


def _files_under(top: Path, names: list[str]) -> dict[str, Path]:
    paths = [path for name in names for path in (top / name, *(top / name).rglob("*"))]
    files = {path.relative_to(top).as_posix(): path for path in paths if path.is_file() and not path.is_symlink()}
    return {address: path for address, path in files.items() if "/." not in f"/{address}"}


def _sources(root: Path, search: Search, *, is_certain: bool) -> Iterator[Problem]:
    found, _ = search.among(_files_under(root, [settings.FILE, build.content_folder(root), RESULTS, "templates"]))
    result_files = [file for file in found if file.startswith(RESULTS) and not file.endswith((".yml", ".md"))]
    written = [file for file in found if file not in result_files]
    would = "would" if is_certain else "may"
    for file in written or result_files:
        cause = f"This file holds the text, so the next build {would} publish it again."
        fix = "Take the text out of it, then run 'sitegen build'."
        yield Problem("still in a source", cause, fix, file, warning=True)
    for file in result_files if written else ():
        cause = "This file holds the text too, perhaps only in a column that is never published."
        fix = "Once the other files are mended, 'sitegen check --find TEXT' says whether the site would still show it."
        yield Problem("still in a source", cause, fix, file, warning=True)
    if is_certain and not found:
        cause = "The next build would publish the text again, though no source file holds it as it is written."
        yield Problem("still in a source", cause, "See where with 'sitegen check --find TEXT'.", warning=True)


def _strip(site: Path, search: Search, plan: WithdrawalPlan) -> None:
    """Of the files that sitegen wrote there."""
    written = json.loads((site / manifest.FILE).read_bytes())["files"]
    found, _ = search.among({address: site / address for address in written if (site / address).is_file()})
    for address in {
        *found,
        *withdrawals.pictures_of(found),
        *(f"{RELEASES}/{place}" for place in plan.files),
    } & written.keys():
        _delete(site, address)


def _renew_site(root: Path, search: Search, plan: WithdrawalPlan, problems: Problems, choices: load.Choices) -> str:
    """Builds the site again, unless that fails or would publish the text."""
    own = Problems()
    files = None
    with own.collecting():
        scored = load.score_publication(root, own, choices)
        files = None if own.errors else build.make_site(scored, own, choices)
    choices.progress("Searching the new site")
    would_leak = bool(files and search.among(files.files)[0])
    if would_leak or own.errors:
        problems.add(*_sources(root, search, is_certain=would_leak))
    site = root / "site"
    if not output_folder.is_ours(site):
        return ""
    with output_folder.claimed(site):
        if files is None or would_leak or own.errors:
            _strip(site, search, plan)
            return "stripped"
        output_folder.publish(site, files.write)
    return "rebuilt"


def withdraw(
    root: Path,
    text: str,
    reason: str,
    problems: Problems,
    confirm: Callable[[WithdrawalPlan], None],
    choices: load.Choices,
) -> Done:
    """`confirm` is shown the plan before anything is changed, and may raise. Warnings stay in `problems`."""
    settings.require_publication(root)
    search = Search(text)
    _require_usable(search, text, reason)
    with output_folder.lock(root):
        plan = _plan(root, search, text, reason, problems)
        if not (plan.files or plan.manifests or plan.entries):
            found = listed(problem.file for problem in _sources(root, search, is_certain=False))
            fix = (
                f"Take it out of {found}, and build again." if found else "Check its spelling, or give a shorter part."
            )
            raise InputError(*problems.found, Problem("not found", "The text is in no release.", fix))
        confirm(plan)
        _carry_out(root, plan)
        return Done(plan, _renew_site(root, search, plan, problems, choices))
