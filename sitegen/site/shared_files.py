"""Moves a release's heavy files to addresses that follow from their content, so that releases keep one copy."""

import html
import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote

from sitegen.record import manifest
from sitegen.record.manifest import RELEASES, SHARED, Manifest
from sitegen.site.manifests import DESCRIPTOR

HEAVY_BYTES = 2_000
HEAVY_DATA_BYTES = 250_000
ATTRIBUTE = re.compile(r"""(?<=\s)((?:xlink:)?href=|src=|data-src=|content=|poster=)(["'])([^"'<>]*)\2""")
CSS_LINK = re.compile(r"""(url\(\s*|@import\s+(?=["']))(["']?)([^"'()\s]+)\2""")
LINKS = {".html": ATTRIBUTE, ".svg": ATTRIBUTE, ".css": CSS_LINK}
ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|/|#|$")


def with_file_name(link: str) -> str:
    """A relative link to a folder, as one to its index.html. From a disk, the folder would open as a list of files."""
    path = re.split(r"[?#]", link)[0]
    if ELSEWHERE.match(path) or not path.endswith("/"):
        return link
    return f"{path}index.html{link.removeprefix(path)}"


class Links:
    """`shared` gives the places of the files that have moved, from the folder of releases."""

    def __init__(self, name: str, base_url: str, shared: dict[str, str]) -> None:
        self.name = name
        self.base_url = base_url and f"{base_url}{RELEASES}/"
        self.shared = shared

    def _target(self, address: str, link: str) -> str | None:
        """The address that a link leads to, if it leads into the release."""
        path = unquote(re.split(r"[?#]", link)[0])
        own = f"{self.base_url}{self.name}/"
        if self.base_url and path.startswith(own):
            return path.removeprefix(own)
        return None if ELSEWHERE.match(path) else posixpath.normpath(posixpath.join(posixpath.dirname(address), path))

    def placed(self, address: str, data: bytes) -> bytes:
        """A file as it must read in its place."""
        folder = posixpath.dirname(self.shared.get(address) or f"{self.name}/{address}")

        def replace(match: re.Match[str]) -> str:
            link = html.unescape(match[3])
            place = self.shared.get(self._target(address, link) or "")
            if not place:
                return f"{match[1]}{match[2]}{with_file_name(match[3])}{match[2]}" if match[1] == "href=" else match[0]
            relative = posixpath.relpath(f"/{place}", f"/{folder}")
            moved = self.base_url + quote(place) if ELSEWHERE.match(link) else quote(relative)
            return f"{match[1]}{match[2]}{html.escape(moved + re.sub(r'^[^?#]*', '', link))}{match[2]}"

        if address == DESCRIPTOR:
            descriptor = json.loads(data)
            for resource in descriptor["resources"]:
                if resource["path"] in self.shared:
                    resource["path"] = self.base_url + quote(self.shared[resource["path"]])
            return manifest.dump(descriptor)
        pattern = LINKS.get(posixpath.splitext(address)[1])
        if not pattern:
            return data
        return pattern.sub(replace, data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def can_move(self, address: str, data: bytes) -> bool:
        """A file that links to one that stays behind must stay too."""
        pattern = LINKS.get(posixpath.splitext(address)[1])
        links = pattern.findall(data.decode(errors="replace")) if pattern else []
        return all(self._target(address, html.unescape(link)) in (None, *self.shared) for *_, link in links)


def _heavy(files: Mapping[str, bytes], base_url: str) -> Iterator[str]:
    """A data package may name a file outside its folder only by a web address, so its files are slow to leave."""
    described = {resource["path"] for resource in json.loads(files[DESCRIPTOR])["resources"]}
    for address, data in files.items():
        if address in described:
            is_heavy = bool(base_url) and len(data) > HEAVY_DATA_BYTES
        elif address.endswith(".html") or address in (DESCRIPTOR, manifest.INPUTS):
            is_heavy = False
        else:
            is_heavy = len(data) > HEAVY_BYTES or address.startswith("assets/")
        if is_heavy:
            yield address


def arrange(files: Mapping[str, bytes], base_url: str) -> dict[str, bytes]:
    """A frozen site's files, by their places from the folder of releases, with a manifest that maps them."""
    found = manifest.parse(Manifest, files[manifest.FILE], manifest.FILE)
    assert found.release
    own = {address: files[address] for address in found.files}
    links = Links(found.release.name, base_url, {})
    # What is linked to is placed before what links to it.
    for address in sorted(_heavy(own, base_url), key=lambda a: (a.endswith(".css"), a.endswith(".svg"), a)):
        if links.can_move(address, own[address]):
            links.shared[address] = f"{SHARED}/hash/file"
            own[address] = links.placed(address, own[address])
            links.shared[address] = f"{SHARED}/{manifest.digest(own[address])[:16]}/{posixpath.basename(address)}"
    own |= {address: links.placed(address, own[address]) for address in own.keys() - links.shared.keys()}
    digests = {address: manifest.digest(data) for address, data in own.items()}
    found = found.model_copy(update={"files": digests, "shared": dict(sorted(links.shared.items()))})
    return {found.place(address): data for address, data in (own | {manifest.FILE: manifest.dump(found)}).items()}
