"""verify/: how a reader checks the site, with one command or in a spreadsheet."""

import shlex
from dataclasses import dataclass

from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.record.manifest import RELEASES
from sitegen.report import method_text
from sitegen.report.board import Board
from sitegen.report.text import Text
from sitegen.report.words import _
from sitegen.version import RULES, VERSION


@dataclass
class VerifyPage(Context):
    template = "record/verify.html"
    version: str
    rules: int
    target: str
    """This site's or release's address as a shell takes it; blank without `site_url`."""
    steps: list[tuple[list[Board], list[Text]]]
    """For the benchmarks of each method, how to work out a score in a spreadsheet."""


def add(site: Site) -> None:
    base = site.settings.base_url
    frozen = site.edition.frozen
    target = base and shlex.quote(base + (f"{RELEASES}/{frozen.name}/" if frozen else ""))
    by_method: dict[str, list[Board]] = {}
    for board in site.boards.values():
        if board.config.ships_rows:
            by_method.setdefault(board.method.name, []).append(board)
    steps = [(boards, method_text.spreadsheet_steps(boards)) for boards in by_method.values()]
    about = _("How to check every figure on this site, with one command or in a spreadsheet.")
    site.page("verify/", _("Verify this site"), VerifyPage(VERSION, RULES, target, steps), description=about)
