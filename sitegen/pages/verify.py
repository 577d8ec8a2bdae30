"""verify/: how a reader checks the site, with one command or in a spreadsheet."""

import shlex
from dataclasses import dataclass

from sitegen.compose.output import Context
from sitegen.compose.site import Site
from sitegen.record.manifest import RELEASES
from sitegen.render import words
from sitegen.version import RULES, VERSION


@dataclass
class VerifyPage(Context):
    template = "record/verify.html"
    version: str
    rules: int
    target: str
    """This site's or release's address as a shell takes it; blank without `site_url`."""


def add(site: Site) -> None:
    base = site.settings.base_url
    frozen = site.edition.frozen
    target = base and shlex.quote(base + (f"{RELEASES}/{frozen.name}/" if frozen else ""))
    name, about = (words.word(f"record.verify.{part}") for part in ("title", "about"))
    site.page("verify/", name, VerifyPage(VERSION, RULES, target), description=about)
