"""The search index and the sitemap. mkdocs' own would hold every table cell, and the date of the build."""

import html
import json
import re
from urllib.parse import quote

from sitegen.compose.output import Page
from sitegen.model.addresses import likeness

# As Material's search worker reads it. English needs none of its lunr/ scripts.
SEARCH = {
    "lang": ["en"],
    "separator": r"[\s\-]+",
    "pipeline": ["stopWordFilter"],
    "fields": {"title": {"boost": 1000}, "text": {"boost": 1}},
}
NOINDEX = re.compile(r"<meta[^>]+name=\"robots\"[^>]+noindex")


def files(pages: list[Page], base_url: str) -> dict[str, bytes]:
    listed = sorted((page for page in pages if not NOINDEX.search(page.head)), key=lambda page: page.address)
    # The worker puts both into the page as HTML.
    docs = [
        {"location": quote(page.address), "title": html.escape(page.title), "text": html.escape(page.search)}
        | ({"names": list(dict.fromkeys(map(likeness, page.names)))} if page.names else {})
        for page in listed
        if page.search
    ]
    made = {"search/search_index.json": json.dumps({"config": SEARCH, "docs": docs}, separators=(",", ":"))}
    # A sitemap takes only whole addresses, so a site without one has an empty sitemap.
    urls = "".join(
        f"<url><loc>{html.escape(base_url + quote(page.address))}</loc></url>\n" for page in listed if base_url
    )
    opening = '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    made["sitemap.xml"] = f"{opening}\n{urls}</urlset>\n"
    return {address: text.encode() for address, text in made.items()}
