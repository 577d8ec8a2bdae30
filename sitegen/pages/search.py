"""The index that the search box loads. A release has none, since it is for citing."""

from sitegen.output.site import Site
from sitegen.output.templates import as_script

INDEX = "search/index.js"


def add(site: Site) -> None:
    if not site.edition.frozen:
        site.file(INDEX, as_script("search", [hit for page in site.output.pages for hit in page.search]))
