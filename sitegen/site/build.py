"""Builds, checks and reports on a publication. `make_site` is the whole way from scored benchmarks to files."""

from dataclasses import replace
from pathlib import Path

from sitegen.config import settings
from sitegen.errors import Problems
from sitegen.output.site import Site
from sitegen.pages import making
from sitegen.record import history
from sitegen.report.edition import Edition
from sitegen.site import links, manifests, output_folder, own_files, theme
from sitegen.site.cache import own_templates_key
from sitegen.site.drawing import Drawer
from sitegen.site.files import SiteFiles
from sitegen.site.load import FOLDERS, Choices, ScoredPublication, score_publication, stopping
from sitegen.site.page_cache import PageCache


def make_site(scored: ScoredPublication, problems: Problems, choices: Choices, *, draw: bool = True) -> SiteFiles:
    """Every file of the site, or of a release if the edition is frozen. Without `draw`, pictures and PDFs are empty."""
    edition = scored.edition
    base_path = edition.publication.settings.base_path
    files = SiteFiles()
    evidence_links = links.Links()

    with Drawer(scored.cache, choices.progress, own_templates_key(edition.publication.root)) as drawer:
        choices.progress("Writing pages")
        site = Site(edition, drawer.start) if draw else Site(edition)
        page_cache = PageCache(site, scored.benchmarks, drawer)
        output = page_cache.pages()
        problems.add(*making.untranslated(site))
        own_pages = {f"{page.address}index.html" for page in output.pages if page.template in site.templates.own}

        choices.progress("Applying the theme")
        files.add(theme.documents(site, output, problems))
        files.add(output.files)
        # A large site's pages take room that its evidence can use.
        output.pages.clear()
        page_links = links.found_in(files.files, base_path)

        if not edition.frozen:
            for id in scored.benchmarks:
                evidence = page_cache.evidence(id)
                files.add(evidence.files, evidence.notes["hashes"])
                evidence_links |= evidence.notes["links"]

        files.add(drawer.finish(output.jobs) if draw else {job.address: b"" for job in output.jobs})

    for benchmark in scored.benchmarks.values():
        files.add(benchmark.files)
    if not edition.frozen:
        # Their links are not checked: a release cannot be mended when the live site moves on.
        files.add(history.files(edition.publication, edition.history))
    files.add(manifests.site_files(edition, files.hashes))

    choices.progress("Checking links")
    checked = links.to_check(evidence_links | page_links, own_pages, frozen=edition.frozen is not None)
    problems.add(*links.dead(checked, files.files), *files.hosting_warnings())
    return files


def build(root: Path, out: Path, problems: Problems, choices: Choices) -> tuple[SiteFiles, list[str]]:
    """Gives the site, and the files in `out` that sitegen did not write and has kept.

    Raises InputError or OSError with `out` as it was. Warnings stay in `problems`.
    """
    settings.require_publication(root)
    inputs = [root / name for name in (*FOLDERS, content_folder(root))]
    output_folder.require_replaceable(out, inputs)
    choices.progress("Waiting for another build to end")
    with output_folder.lock(root), output_folder.claimed(out):
        choices.progress("Reading the publication")
        with stopping(problems, strict=choices.strict):
            scored = score_publication(root, problems, choices)
        with stopping(problems, strict=choices.strict):
            files = make_site(scored, problems, choices)
        choices.progress("Writing the site")
        # Files may have been put there during the build.
        output_folder.require_replaceable(out, inputs)
        kept = output_folder.publish(out, files.write)
    return files, kept


def content_folder(root: Path) -> str:
    """A fault in the settings is left for the build to report with the others."""
    with Problems().collecting():
        return settings.load(root).docs_dir
    return "content"


def check(root: Path, problems: Problems, choices: Choices, *, draw: bool) -> tuple[Edition, SiteFiles]:
    """Does all that a build does but publish, and reads the drafts too. It records every problem, and raises none."""
    settings.require_publication(root)
    files = SiteFiles()
    with output_folder.lock(root):
        scored = score_publication(root, problems, replace(choices, check_drafts=True))
        with problems.collecting():
            if problems.errors:
                # Pages may still have faults of their own, but links to a benchmark that failed would all be dead.
                making.whole(Site(scored.edition))
            else:
                files = make_site(scored, problems, choices, draw=draw)
    return scored.edition, files


def report(root: Path, out: Path, problems: Problems, choices: Choices) -> list[Path]:
    """Writes each PDF where it would be under the site's reports/."""
    settings.require_publication(root)
    with output_folder.lock(root), stopping(problems, strict=choices.strict):
        scored = score_publication(root, problems, choices)
    with stopping(problems), Drawer(scored.cache, choices.progress, own_templates_key(root)) as drawer:
        drawn = drawer.finish(making.pdfs(Site(scored.edition, drawer.start)))
    return own_files.write_all(out, {address.removeprefix("reports/"): data for address, data in drawn.items()})
