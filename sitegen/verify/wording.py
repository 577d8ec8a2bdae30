"""Checks all that a copy says beyond its figures, by making it again. Where that cannot be done, it says why."""

from pathlib import Path

from sitegen.record import manifest
from sitegen.record.manifest import INPUTS, RELEASES
from sitegen.scoring.schema import SHAPES
from sitegen.site import edition_file, export
from sitegen.site.edition_file import Inputs
from sitegen.site.jobs import Runner
from sitegen.verify import leeway, outline, rebuild, remake
from sitegen.verify.compare import DIFFERS, Comparison, listed
from sitegen.verify.copy import Copy, reading
from sitegen.verify.offered import Offering
from sitegen.verify.report import Report
from sitegen.version import RULES

UNCHECKED = "Its words, caveats, charts and PDFs were not checked."
WITHDRAWN = "had files withdrawn that its pages were made from"
# A withdrawal of any other file leaves the rest to be made again.
NEEDED = (".json", *(f"/{name}.csv" for name in SHAPES))


def _name(copy: Copy) -> str:
    return f"Release {copy.manifest.release.name}" if copy.manifest.release else "The site"


def _obstacle(copy: Copy) -> str:
    found = copy.manifest
    if found.sitegen.startswith("1.") and found.rules == 1 and INPUTS not in found.files:
        return f"was made by sitegen {found.sitegen:.20}, which shipped too little to make pages again"
    if found.rules != RULES and leeway.other_sitegen(found):
        return f"was made by {leeway.other_sitegen(found)}, under other rules"
    if any(address.endswith(NEEDED) and "/charts/" not in address for address in copy.withdrawn):
        return WITHDRAWN
    return ""


class Wording:
    """It works in two steps, so that pictures are drawn while the tables are being recomputed."""

    def __init__(self, copy: Copy, names: list[str], root: Path, runner: Runner | None) -> None:
        """`names` are the releases within the copy, and `root` is an empty folder."""
        self.copy, self.names, self.found = copy, names, Report()
        self.drawn_with = leeway.other_versions(copy.manifest, edition_file.DRAWING)
        self.runner, self.obstacle = None if self.drawn_with else runner, _obstacle(copy)
        self.begun: tuple[Inputs, Offering] | None = None
        if not self.obstacle:
            with reading(copy.shown(INPUTS), self.found):
                self._begin(root)

    def _begin(self, root: Path) -> None:
        copy = self.copy
        given = manifest.parse(Inputs, copy.read(INPUTS), copy.shown(INPUTS))
        if given.settings.logo in copy.withdrawn:
            self.obstacle = WITHDRAWN
            return
        edition = rebuild.edition(copy, given, self.names, root)
        for file, what in rebuild.disagreements(copy, edition):
            self.found.fail("files disagree", copy.shown(INPUTS), f"It disagrees with {file} about {what:.200}.")
        if not self.found.problems:
            self.begun = given, remake.begun(edition, self.runner, own_templates=bool(given.templates))

    def _compare(self, given: Inputs, maker: Offering, others: set[str], report: Report) -> None:
        copy, remade = self.copy, remake.finished(self.copy, maker, self.runner)
        if self.drawn_with and (files := [copy.shown(a) for a in remade.pictures if a in copy.digests]):
            report.gap(f"Drawn with {self.drawn_with}, so only their hashes were checked: {listed(files)}.", files)
        data = {address for one in given.benchmarks.values() for address in one.downloads}
        manifests = {f"{RELEASES}/{name}/{manifest.FILE}" for name in self.names}
        Comparison(copy, given, remade, report).run({INPUTS, *data, *manifests, *others})

    def check(self, others: set[str], report: Report) -> None:
        """`others` are the files of the releases within the copy."""
        if self.begun:
            with reading(self.copy.shown(INPUTS), self.found):
                self._compare(*self.begun, others, report)
        if self.found.problems and (other := leeway.other_sitegen(self.copy.manifest)):
            self.obstacle = f"was made with {other}, and cannot be made again here ({self.found.problems[0].cause})"
        else:
            report.problems += self.found.problems
        if self.obstacle:
            report.gap(f"{_name(self.copy)} {self.obstacle}. {UNCHECKED}")


def of_export(copy: Copy, within: Copy, others: set[str], report: Report) -> None:
    """The few pages that stand around an exported release."""
    with reading(manifest.FILE, report):
        (release,) = rebuild.releases(copy, [str(copy.manifest.export)])
        release.withdrawn.update(within.withdrawn)
        true = export.signposts(release, copy.manifest.site_url or "", copy.manifest.corrected)
        for address in sorted((copy.digests.keys() - others - {within.shown(manifest.FILE)}) | true.keys()):
            if (served := copy.read(address)) == true.get(address):
                report.remade.add(address)
            elif other := leeway.other_sitegen(copy.manifest):
                report.gap(f"The pages around the release were made with {other}, and were only hashed.")
            else:
                for cause in outline.differences(address, served, true.get(address, b"")):
                    report.fail(DIFFERS, address, cause)
