"""The commands that keep a publication honest: diff, correct, release, export and verify."""

import datetime
import json
import sys
from pathlib import Path

import click

from sitegen.cli import terminal
from sitegen.errors import InputError, Problem, Problems, printable

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
DAY = click.DateTime(["%Y-%m-%d"])
publication = click.argument("folder", metavar="[DIR]", type=FOLDER, default=".")


def _day(given: datetime.datetime | None) -> str:
    return (given or datetime.datetime.now()).date().isoformat()


def _is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _plain(_context: click.Context, _option: click.Parameter, text: str) -> str:
    from pydantic import TypeAdapter, ValidationError

    from sitegen.config.fields import Text

    try:
        return TypeAdapter(Text).validate_python(text.replace("\r\n", "\n"))
    except ValidationError:
        raise click.BadParameter("Give plain text of up to 20,000 characters.") from None


def _site(_context: click.Context, _argument: click.Parameter, site: str) -> str:
    if not site.lower().startswith(("http://", "https://")) and not Path(site).exists():
        raise click.BadParameter(f"There is no folder or zip {site!r}. A web address starts with https://.")
    return site


@click.command()
@click.argument("site", callback=_site)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def verify(site: str, form: str) -> None:
    """Recompute a site or a release from what it ships. SITE is a folder, an exported zip or a web address."""
    from sitegen.verify.report import Report
    from sitegen.verify.verify import verify as check

    try:
        with terminal.progress() as progress:
            report = check(site, progress)
    except InputError as error:
        if form == "text":
            raise
        report = Report(list(error.problems))
    click.echo(json.dumps(report.plain(), indent=1) if form == "json" else printable(str(report)))
    if report.problems:
        raise InputError(*report.problems)


@click.command()
@click.argument("name")
@publication
@click.option("--date", type=DAY, help="The release's date. Today by default.")
@click.option("--notes", metavar="TEXT", default="", callback=_plain, help="What to tell readers about this release.")
@click.option("--force", is_flag=True, help="Go on despite a future date or a missing site_url.")
def release(name: str, folder: Path, date: datetime.datetime | None, notes: str, force: bool) -> None:
    """Freeze the pages and data for good, in DIR/releases/NAME."""
    from sitegen.findings.edition import Stamp
    from sitegen.publishing.release import release as freeze

    if (day := _day(date)) > _day(None) and not force:
        cause = f"The date {day} is in the future, and no later release could be dated before it."
        raise InputError(Problem("bad date", cause, "Correct --date, or add --force if the release is for that day."))
    problems = Problems()

    def without_address(problem: Problem) -> None:
        if force or not _is_attended():
            problems.add(problem)
        elif not click.confirm(f"{problem}\nFreeze it without an address?", err=True):
            fix = "Set it and release again, or add --force to go without."
            raise InputError(Problem(problem.kind, "Nothing was frozen: there is no 'site_url'.", fix, problem.file))

    frozen = freeze(folder, Stamp(name, day, notes), problems, without_address)
    terminal.warn(problems)
    terminal.say(f"Froze {frozen}. Commit {frozen.parent}, then publish it with 'sitegen build'.")


@click.command()
@publication
@click.option("--from", "since", metavar="NAME", help="The release to compare with. The one before by default.")
@click.option("--to", "until", metavar="NAME", help="A release to compare, in place of today's results.")
@click.option("--markdown", is_flag=True, help="Print Markdown, for a pull request.")
def diff(folder: Path, since: str | None, until: str | None, markdown: bool) -> None:
    """Show what has moved since the last release, and why."""
    from sitegen.publishing.diff import diff as compare

    problems = Problems()
    found = compare(folder, problems, since, until)
    terminal.warn(problems)
    click.echo(printable(found.markdown() if markdown else found.text()))


@click.command()
@publication
@click.option("--reason", metavar="TEXT", required=True, callback=_plain, help="What was wrong. It is published.")
@click.option("--date", type=DAY, help="The correction's date. Today by default.")
@click.option("--benchmark", "ids", metavar="ID", multiple=True, help="Explain only this benchmark's changes.")
@click.option("--model", "models", metavar="ID", multiple=True, help="Explain only this model's changes.")
def correct(
    folder: Path, reason: str, date: datetime.datetime | None, ids: tuple[str, ...], models: tuple[str, ...]
) -> None:
    """Explain the released figures that have changed, with their old and new values."""
    from sitegen.publishing.correct import SHOWN, headlines
    from sitegen.publishing.correct import correct as write

    problems = Problems()
    fixes = write(folder, reason, _day(date), problems, ids, models)
    terminal.warn(problems)
    for fix in fixes:
        terminal.say(f"Corrected the release {fix.release}: {', '.join(fix.models)} in {fix.benchmark}.")
        for line in headlines(fix):
            terminal.say(f"  {line}")
    terminal.say(f"Wrote {(folder / SHOWN).as_posix()}. Publish it with 'sitegen build'.")


@click.command()
@click.argument("name")
@publication
@click.option("--out", metavar="FILE.zip", required=True, type=click.Path(dir_okay=False, path_type=Path))
def export(name: str, folder: Path, out: Path) -> None:
    """Write one release as a zip that opens and verifies alone."""
    from sitegen.site.export import export as write

    left_out = len(write(folder, name, out).withdrawn)
    terminal.say(f"Wrote {out}" + (f", without {terminal.counted(left_out, 'withdrawn file')}." if left_out else "."))
