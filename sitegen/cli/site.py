"""`sitegen check`, `build`, `serve` and `report`."""

import signal
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from sitegen.cli import terminal
from sitegen.cli.terminal import counted
from sitegen.errors import InputError, Problem, Problems, listed, printable


@click.command()
@terminal.publication
@terminal.strict
@terminal.drafts
@terminal.no_cache
@click.option("--find", metavar="TEXT", help="List each file of the site that holds TEXT, and fail if there is one.")
def check(root: Path, find: str | None, strict: bool, drafts: bool, no_cache: bool) -> None:
    """Report every problem at once, without publishing."""
    if find is not None and not find.strip():
        raise click.BadParameter("Give the text to look for.", param_hint="--find")
    problems = Problems()
    with terminal.progress() as progress:
        from sitegen.site import build as building
        from sitegen.site import find_text
        from sitegen.site.load import Choices

        edition, site = building.check(root, problems, Choices(drafts, not no_cache, progress), draw=bool(find))
        found: list[str] = []
        if find:
            progress("Searching the site")
            found, unread = find_text.Search(find).among(site.files)
            found = find_text.with_pictures(found, site.files, edition.history.releases)
            problems.add(*unread)
    if found:
        click.echo(printable("\n".join(found)))
        fix = "Remove it from its source. To take it out of the releases, run 'sitegen withdraw TEXT --reason WHY'."
        problems.add(Problem("found", f"The text is in {counted(len(found), 'file')} of the site.", fix))
    problems.stop_on_errors(strict=strict)
    terminal.warn(problems)
    benchmarks = len(edition.publication.benchmarks)
    warnings = len(set(problems.found))
    terminal.say(f"Checked {counted(benchmarks, 'benchmark')}: no errors, {counted(warnings, 'warning')}.")
    if find:
        terminal.say("The text is in no file of the site. The pixels of your own images were not read.")


def _build(root: Path, out: Path, *, strict: bool, drafts: bool, no_cache: bool) -> str:
    problems = Problems()
    with terminal.progress() as progress:
        from sitegen.site import build as building
        from sitegen.site.load import Choices

        site, kept = building.build(root, out, problems, Choices(drafts, not no_cache, progress, strict))
    terminal.warn(problems)
    unlisted = [address for address in kept if "/." not in f"/{address}" and address != "CNAME"]
    if unlisted:
        terminal.say(
            f"Kept {listed(unlisted)}, which sitegen did not write. 'sitegen verify' fails a folder with such files: "
            "move them into the content folder, which is published as it stands."
        )
    return f"Built {counted(len(site.files), 'file')} ({site.size / 1e6:,.1f} MB)"


@click.command()
@terminal.publication
@click.option("--out", metavar="SITE", type=terminal.FOLDER, help="Where the site goes. By default, DIR/site.")
@terminal.strict
@terminal.drafts
@terminal.no_cache
def build(root: Path, out: Path | None, strict: bool, drafts: bool, no_cache: bool) -> None:
    """Build the site. If anything fails, the old one stays whole."""
    out = out or root / "site"
    terminal.say(f"{_build(root, out, strict=strict, drafts=drafts, no_cache=no_cache)} in {out}.")


@click.command()
@terminal.publication
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free port.")
@terminal.drafts
@terminal.no_cache
def serve(root: Path, port: int, drafts: bool, no_cache: bool) -> None:
    """Preview the site on this machine, and rebuild it on each change."""
    from sitegen.site.preview import Preview

    def rebuild() -> str:
        try:
            terminal.say(_build(root, out, strict=False, drafts=drafts, no_cache=no_cache) + ".")
        except (InputError, OSError) as error:
            terminal.explain(error)
            terminal.say("Still serving the last good build.")
            return printable(str(error))
        return ""

    # Being told to stop removes the preview's folder, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), tempfile.TemporaryDirectory(prefix="sitegen-preview-") as scratch:
        out = Path(scratch, "site")
        _build(root, out, strict=False, drafts=drafts, no_cache=no_cache)
        Preview(root, out, port, rebuild, lambda url: terminal.say(f"Serving on {url} (Ctrl-C stops)")).run()


@click.command()
@terminal.publication
@click.option("--out", metavar="FOLDER", type=terminal.FOLDER, help="Where the PDFs go. By default, DIR/reports.")
@terminal.strict
@terminal.drafts
@terminal.no_cache
def report(root: Path, out: Path | None, strict: bool, drafts: bool, no_cache: bool) -> None:
    """Write the PDF reports and briefs to a folder, and list them."""
    problems = Problems()
    with terminal.progress() as progress:
        from sitegen.site import build as building
        from sitegen.site.load import Choices

        paths = building.report(
            root, out or root / "reports", problems, Choices(drafts, not no_cache, progress, strict)
        )
    terminal.warn(problems)
    for path in paths:
        click.echo(path)
    terminal.say(f"Wrote {counted(len(paths), 'PDF')}.")
