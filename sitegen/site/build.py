"""Builds, checks and reports on a publication."""

from pathlib import Path

from sitegen.config import settings
from sitegen.errors import Problems
from sitegen.findings.edition import Edition
from sitegen.pages import making
from sitegen.site import swap, theme
from sitegen.site.assemble import FOLDERS, Assembly, Choices, stopping
from sitegen.site.files import SiteFiles

__all__ = ["Choices", "build", "check", "report"]


def _site(assembly: Assembly, *, slow_files: bool) -> SiteFiles:
    with assembly.running(eager=slow_files) as runner:
        output = assembly.output()
        assembly.progress("Applying the theme")
        themed = theme.themed(assembly.edition, output.pages, assembly.problems)
        # A large site's pages take room that its evidence can use.
        output.pages.clear()
        evidence = assembly.evidence()
        slow = runner.files(output.jobs) if slow_files else {job.address: b"" for job in output.jobs}
    # A file in the content folder may stand in for one of the theme's, such as its icon.
    themed = {a: data for a, data in themed.items() if not (a.startswith("assets/") and a in output.files)}
    return assembly.site([themed, output.files, slow], evidence)


def build(root: Path, out: Path, problems: Problems, choices: Choices, *, strict: bool = False) -> SiteFiles:
    """Raises InputError or OSError with `out` as it was. Warnings stay in `problems`."""
    settings.require_publication(root)
    inputs = [root / name for name in (*FOLDERS, _content_folder(root))]
    swap.require_replaceable(out, inputs)
    choices.progress("Waiting for another build to end")
    with swap.lock(root), swap.claimed(out):
        choices.progress("Reading the publication")
        with stopping(problems, strict=strict):
            assembly = Assembly(root, problems, choices)
        with stopping(problems, strict=strict):
            site = _site(assembly, slow_files=True)
        choices.progress("Writing the site")
        # Files may have been put there during the build.
        swap.require_replaceable(out, inputs)
        swap.publish(out, site.write)
    return site


def _content_folder(root: Path) -> str:
    """A fault in the settings is left for the build to report with the others."""
    with Problems().collecting():
        return settings.load(root).docs_dir
    return "content"


def check(root: Path, problems: Problems, choices: Choices, find: str = "") -> tuple[Edition, list[str]]:
    """Does all that a build does but make images and PDFs, and reads the drafts too. Records every problem.

    With `find` it makes the PDFs as well, and gives the files of the site that hold that text.
    """
    settings.require_publication(root)
    found: list[str] = []
    with swap.lock(root):
        assembly = Assembly(root, problems, choices, check_drafts=True)
        with problems.collecting():
            if problems.errors:
                # Pages may still have faults of their own, but links to a benchmark that failed would all be dead.
                assembly.output()
            else:
                site = _site(assembly, slow_files=bool(find))
                found = _found(site, find, problems, choices) if find else []
    return assembly.edition, found


def _found(site: SiteFiles, text: str, problems: Problems, choices: Choices) -> list[str]:
    from sitegen.site import find_text

    choices.progress("Searching the site")
    found, unread = find_text.find(site.files, text)
    problems.add(*unread)
    return found


def report(root: Path, out: Path, problems: Problems, choices: Choices, *, strict: bool = False) -> list[Path]:
    """Writes each PDF where it would be under the site's reports/."""
    settings.require_publication(root)
    with swap.lock(root), stopping(problems, strict=strict):
        assembly = Assembly(root, problems, choices)
    with stopping(problems), assembly.running() as runner:
        files = runner.files(making.pdfs(assembly.maker))
    paths = {out / address.removeprefix("reports/"): data for address, data in files.items()}
    for path, data in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return list(paths)
