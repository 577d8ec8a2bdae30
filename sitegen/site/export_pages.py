"""The pages that stand around a release in an export, so that it opens from a disk with working links."""

import html
import posixpath
import re
import uuid
from urllib.parse import quote

from sitegen.output.templates import Templates
from sitegen.record.manifest import RELEASES, SHARED, Corrected
from sitegen.record.store import Release
from sitegen.report import catalogue
from sitegen.report.words import speaking
from sitegen.site import links
from sitegen.site.made_with import TEMPLATES
from sitegen.site.shared_files import ATTRIBUTE, with_file_name

# Where the pages of an older release, whose links lead to folders, stand again with links to files.
READING_COPY = "pages"


def _reading_copy(release: Release, pages: dict[str, bytes]) -> dict[str, bytes]:
    """`pages` are by their places in the export. The copy is as deep as they are, so links to signposts still work."""
    own = (f"{RELEASES}/{release.name}/", f"{RELEASES}/{SHARED}/")

    def copied(place: str) -> tuple[str, bytes]:
        new_place = READING_COPY + place.removeprefix(RELEASES)

        def relink(match: re.Match[str]) -> str:
            if match[1] == "content=":
                return match[0]
            link = with_file_name(match[3])
            target = (links.target_of(html.unescape(link), place) or "").partition("#")[0]
            if target.startswith(own) and not link.startswith(("#", "?")):
                moved = READING_COPY + target.removeprefix(RELEASES) if target in pages else target
                relative = posixpath.relpath(f"/{moved}", f"/{posixpath.dirname(new_place)}")
                link = quote(relative) + re.sub(r"^[^?#]*", "", link)
            return f"{match[1]}{match[2]}{link}{match[2]}"

        text = pages[place].decode(errors="surrogateescape")
        return new_place, ATTRIBUTE.sub(relink, text).encode(errors="surrogateescape")

    return dict(map(copied, pages))


def _links_to_folders(page: bytes) -> bool:
    found = ATTRIBUTE.findall(page.decode(errors="replace"))
    return any(attribute == "href=" and with_file_name(link) != link for attribute, _, link in found)


def around(release: Release, base_url: str, corrected: list[Corrected] | None) -> dict[str, bytes]:
    """A front page, which also stands wherever the release links to a page that the export does not hold."""
    held = [address for address in release.files if address.endswith(".html") and release.holds(address)]
    pages = {f"{RELEASES}/{release.name}/{address}": release.fetch(address) for address in held}
    is_old = any(map(_links_to_folders, pages.values()))
    files = _reading_copy(release, pages) if is_old else {}

    targets = {target.partition("#")[0] for target in links.found_in(pages)}
    outside = {target for target in targets if not target.startswith(("../", f"{RELEASES}/{release.name}/"))}
    signposts = {"index.html", *(target for target in outside if target.endswith("index.html"))}

    templates = Templates(TEMPLATES.parent)
    context = {
        "release": release,
        "base_url": base_url,
        "corrected": corrected,
        "home": f"{READING_COPY if is_old else RELEASES}/{release.name}/index.html",
        "id": uuid.uuid5(uuid.NAMESPACE_URL, release.digest).urn,
    }
    with speaking(catalogue.built_in(release.manifest.language)):
        for address in sorted(signposts):
            top = "../" * address.count("/")
            files[address] = templates.render("record/export.html", context | {"top": top}).encode()
        files["feed.xml"] = templates.render("record/export.xml", context).encode()
    return files
