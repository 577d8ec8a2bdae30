"""The sitemap. mkdocs' own would hold the date of the build."""

import html
import re
from urllib.parse import quote

from sitegen.output.page import Page

ADDRESS = "sitemap.xml"
NOINDEX = re.compile(r"<meta[^>]+name=\"robots\"[^>]+noindex")
OPENING = '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'


def of(pages: list[Page], base_url: str) -> bytes:
    """It takes only whole addresses, so a site without one has an empty sitemap."""
    addresses = sorted(page.address for page in pages if base_url and not NOINDEX.search(page.head))
    urls = "".join(f"<url><loc>{html.escape(base_url + quote(address))}</loc></url>\n" for address in addresses)
    return f"{OPENING}\n{urls}</urlset>\n".encode()
