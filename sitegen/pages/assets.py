"""The styles, scripts and fonts that pages share."""

import json

from sitegen.output.site import Site
from sitegen.report.words import gettext

STYLES = ("assets/site.css", "assets/exhibits.css", "assets/controls.css", "assets/overview.css", "record/record.css")
FONTS = ("sans.woff2", "sans-semibold.woff2", "serif-semibold.woff2", "OFL.txt")
# They are shipped as one file, since every page loads them all.
SCRIPTS = ("assets/site.js", "assets/sorting.js", "assets/search.js")


def _words() -> dict[str, str]:
    return {
        "copy": gettext("Copy"),
        "copyThis": gettext("Copy {what}"),
        "copied": gettext("Copied"),
        "selected": gettext("Selected: copy it now"),
        "sideways": gettext("Scroll sideways for more →"),
        "down": gettext("Scroll down for every model ↓"),
        "sort": gettext("Sort"),
        "sortBy": gettext("Sort by {name}"),
        "ascending": gettext("Sorted by {name}, ascending."),
        "descending": gettext("Sorted by {name}, descending."),
        "filter": gettext("Filter rows"),
        "shown": gettext("Rows shown: {some} of {total}"),
        "search": gettext("Search"),
        "hits": gettext("Pages found: {number}"),
        "unloaded": gettext("The figures could not be loaded. Reload the page to try again."),
    }


def add(site: Site) -> None:
    site.content.image(site.settings.favicon, "favicon")
    site.file(STYLES[0], b"\n".join([*map(site.asset, STYLES), site.brand.css.encode()]))
    given = json.dumps({"words": _words(), "searchable": not site.edition.frozen}, ensure_ascii=False)
    site.file(SCRIPTS[0], b"\n".join([f"window.sitegen = {given};".encode(), *map(site.asset, SCRIPTS)]))
    own = ["compare.js", *FONTS]
    own += ["explore.js"] if site.boards else []
    own += [] if site.settings.favicon else ["icon.svg"]
    for name in own:
        site.file(f"assets/{name}", site.asset(f"assets/{name}"))
