"""Makes a copy on disk of a site at a web address or in a zip. Nothing is written outside the folder given for it."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache
from pathlib import Path
from shutil import copyfileobj
from urllib.parse import urlsplit, urlunsplit

from sitegen import limits
from sitegen.download import NotFetched
from sitegen.errors import InputError, Problem, suggest
from sitegen.record import manifest
from sitegen.record.manifest import INPUTS, RELEASES, SHARED, Manifest
from sitegen.verify.copy import is_page
from sitegen.verify.host import Host, over_limit
from sitegen.verify.report import UNFETCHED, Report

Progress = Callable[[str], None]
# Hosts read these as settings, and some do not serve them.
HOST_FILES = ("CNAME", "_headers", "_redirects", "_routes.json", "_worker.js")
# What a host that has no such file may serve in its place, with status 200.
STAND_INS = ("404.html", "index.html")
ABSENT = "sitegen-asks-for-no-such-page/index.html"
AT_ONCE = 8
MOST_FAILURES = 16
TRY_AGAIN = "Check the address and your connection, and try again. If the file stays away, tell the publisher."


def is_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def _folder_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError(Problem("bad address", f"{url!r:.200} is not a web address.", "Copy it from your browser."))
    path = re.sub(rf"/(index\.html|{re.escape(manifest.FILE)})$", "", parts.path).rstrip("/")
    return urlunsplit((parts.scheme, parts.netloc, f"{path}/", "", ""))


def _manifest(host: Host, address: str, folder: Path) -> Manifest:
    shown = host.top + address
    try:
        host.get(address, folder / address, most=limits.MANIFEST_BYTES)
        data = (folder / address).read_bytes()
        if data.lstrip().startswith(b"<"):
            raise NotFetched("the host gave a web page in its place")
    except NotFetched as failure:
        fix = "Give the address of the site's home page, or of a release. If the site has moved, give the new one."
        raise InputError(Problem(UNFETCHED, f"Could not fetch it: {failure}.", fix, shown)) from None
    found = manifest.parse(Manifest, data, shown)
    if len(found.files) > limits.COPY_FILES:
        raise over_limit(f"{limits.COPY_FILES:,} files")
    return found


def _fetch_all(host: Host, wanted: Mapping[str, str], folder: Path, report: Report, progress: Progress) -> list[str]:
    """Gives the files that arrived and do not match."""
    lost = list[str]()

    @cache
    def error_pages() -> set[str]:
        pages = {wanted[address] for address in STAND_INS if address in wanted}
        try:
            return pages | {host.get(ABSENT, folder / ".absent", most=limits.MANIFEST_BYTES)}
        except NotFetched:
            return pages

    def fetch(address: str) -> bool | NotFetched:
        try:
            digest = host.get(address, folder / address, wanted[address])
            if digest != wanted[address] and digest in error_pages():
                (folder / address).unlink()
                raise NotFetched("the host gave its error page in its place")
        except NotFetched as failure:
            if failure.passing:
                lost.append(address)
            if len(lost) >= MOST_FAILURES:
                host.stopped.set()
            return failure
        return digest == wanted[address]

    pool = ThreadPoolExecutor(AT_ONCE)
    differing = []
    try:
        for done, (address, outcome) in enumerate(zip(wanted, pool.map(fetch, wanted), strict=True), 1):
            progress(f"Fetching the site ({done:,} of {len(wanted):,} files)")
            if outcome is False:
                differing.append(address)
            elif outcome is not True and posixpath.basename(address) in HOST_FILES:
                report.unserved.add(address)
            elif outcome is not True:
                report.problems.append(Problem(UNFETCHED, f"Could not fetch it: {outcome}.", TRY_AGAIN, address))
    except BaseException:
        host.stopped.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    return differing


def _of_release(host: Host, found: Manifest, folder: Path) -> dict[str, str]:
    """The site around a release says which of its files were withdrawn. A release may also be hosted without one."""
    try:
        withdrawn = _manifest(host, manifest.FILE, folder).withdrawn
    except InputError:
        (folder / manifest.FILE).unlink(missing_ok=True)
        withdrawn = {}
    places = {f"{RELEASES}/{found.place(address)}": digest for address, digest in found.files.items()}
    return {place: digest for place, digest in places.items() if place not in withdrawn}


def download(url: str, folder: Path, report: Report, progress: Progress) -> Path:
    """Gives the folder to verify. A file that could not be fetched is in the report."""
    url = _folder_of(url)
    progress("Fetching the manifest")
    with closing(Host(url)) as host:
        found = _manifest(host, manifest.FILE, folder)
    prefix = f"{RELEASES}/{found.release.name}/" if found.release else ""
    if not url.endswith(f"/{prefix}") or not urlsplit(url.removesuffix(prefix)).path:
        cause = f"This is a release, away from its place under {RELEASES}/."
        raise InputError(Problem("not a site", cause, "Verify it at its publisher's address, or as an export.", url))
    (folder / prefix).mkdir(parents=True, exist_ok=True)
    (folder / manifest.FILE).rename(folder / prefix / manifest.FILE)
    with closing(Host(url.removesuffix(prefix))) as host:
        _complete(host, found, prefix, folder, report, progress)
    return folder / prefix


def _complete(host: Host, found: Manifest, prefix: str, folder: Path, report: Report, progress: Progress) -> None:
    wanted = _of_release(host, found, folder) if prefix else found.files
    differing = _fetch_all(host, wanted, folder, report, progress)
    if differing and not host.stopped.is_set() and _manifest(host, prefix + manifest.FILE, folder) != found:
        cause = "The site was published again while it was being fetched."
        raise InputError(Problem(UNFETCHED, cause, "Run the command again.", host.top))
    # With files missing nothing more is checked, so these would go unsaid.
    for address in differing if report.unfetched else ():
        report.fail("changed file", address, "The file does not match: its sha256 is not the one in the manifest.")
    report.unshown.append("that the host serves no files besides those that the manifest lists")


def download_for_export(url: str, name: str, folder: Path, progress: Progress) -> None:
    """Fills `folder` with one release of a site, and with what the site says of its releases. Raises InputError."""
    top = _folder_of(url).removesuffix(f"{RELEASES}/{name}/")
    report = Report()
    with closing(Host(top)) as host:
        site = _manifest(host, manifest.FILE, folder)
        if name not in site.release_names:
            fix = suggest(name, site.release_names) or "Give the address of the site's home page."
            raise InputError(Problem("no such release", f"The site has no release {name!r}.", fix, top))
        found = _manifest(host, f"{RELEASES}/{name}/{manifest.FILE}", folder)
        if not found.release or found.release.name != name:
            raise InputError(
                Problem("damaged file", "This is not that release's manifest.", "Tell the publisher.", top)
            )
        record = [INPUTS, *(f"{RELEASES}/{each}/{manifest.FILE}" for each in site.release_names)]
        wanted = {address: site.files[address] for address in record if address in site.files}
        wanted |= {f"{RELEASES}/{found.place(address)}": digest for address, digest in found.files.items()}
        present = {place: digest for place, digest in wanted.items() if place not in site.withdrawn}
        for address in _fetch_all(host, present, folder, report, progress):
            report.fail("changed file", address, "The file does not match: its sha256 is not the one in the manifest.")
    if report.problems:
        raise InputError(*report.problems)


def unzip(path: Path, folder: Path) -> Path:
    """Gives the folder to verify: the outermost with a manifest."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            most = min(max(limits.PACKING_RATIO * path.stat().st_size, limits.SMALL_UNPACKED_BYTES), limits.COPY_BYTES)
            if len(entries) > limits.COPY_FILES or sum(entry.file_size for entry in entries) > most:
                raise over_limit(f"{limits.COPY_FILES:,} files or {most:,} bytes, unpacked")
            names = [manifest.inside(entry.filename) for entry in entries]
            for name, entry in zip(names, entries, strict=True):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                # Of two entries with one name, a reader's own tool might show the other.
                with archive.open(entry) as source, (folder / name).open("xb") as target:
                    copyfileobj(source, target)
    except (zipfile.BadZipFile, ValueError, RuntimeError, EOFError, zlib.error, FileExistsError) as error:
        why = "two entries have one name" if isinstance(error, FileExistsError) else f"{error!s:.160}"
        fix = "Give a site's folder or address, or a zip that 'sitegen export' wrote."
        raise InputError(Problem("damaged file", f"This is not a sound zip ({why}).", fix, str(path))) from None
    tops = [posixpath.dirname(name) for name in names if posixpath.basename(name) == manifest.FILE]
    top = min(tops, key=len, default="")
    # A release's folder has the shared one beside it.
    checked = (f"{top}/", posixpath.join(posixpath.dirname(top), f"{SHARED}/"))
    for name in names if top else ():
        if is_page(name) and not name.startswith(checked):
            cause = f"This page is in the zip, but outside the site in {top:.200}/, so nothing can check it."
            raise InputError(Problem("extra file", cause, "Unzip it, and verify that folder alone.", name))
    return folder / top
