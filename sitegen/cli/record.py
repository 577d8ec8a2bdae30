"""The commands that keep a publication honest: diff, correct, release, withdraw, export and verify."""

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
WHAT_BECAME_OF_THE_SITE = {
    "rebuilt": "Built site/ again. The text is in none of its files.",
    "stripped": "Deleted the files that hold the text from site/, which is now incomplete. Run 'sitegen build'.",
    "": "Run 'sitegen build'.",
}
ONLY_YOU_CAN = """\
What only you can do:
  - Commit and deploy the site, and clear your host's cache.
  - Remove the files from git's history, for example with git-filter-repo, and from any fork or deployment branch.
  - Build again any site that you wrote elsewhere with --out.
  - Recall any export, report or notice that you sent, and ask web archives to drop their copies.
  - Look through your own images, whose pixels were not read."""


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
    """Recompute a site or a release from what it ships. SITE is a folder, an exported zip or a web address.

    The exit status is 0 for "Verified", 3 for "Figures only", and 1 if something differs or could not be fetched.
    """
    from sitegen.verify.report import EXIT_STATUS, Report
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
    click.get_current_context().exit(EXIT_STATUS[report.result])


@click.command()
@click.argument("name")
@publication
@click.option("--date", type=DAY, help="The release's date. Today by default.")
@click.option("--notes", metavar="TEXT", default="", callback=_plain, help="What to tell readers about this release.")
@click.option("--force", is_flag=True, help="Go on despite a future date or a missing site_url.")
def release(name: str, folder: Path, date: datetime.datetime | None, notes: str, force: bool) -> None:
    """Freeze the pages and data for good, in DIR/releases/NAME."""
    from sitegen.publishing.release import release as freeze
    from sitegen.report.edition import Stamp

    problems = Problems()
    frozen = freeze(folder, Stamp(name, _day(date), notes), problems, force=force)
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
    from sitegen.publishing.diff import describe_finding

    problems = Problems()
    amendments = write(folder, reason, _day(date), problems, ids, models)
    terminal.warn(problems)
    for amendment in amendments:
        fix = amendment.correction
        subject = ", ".join([*fix.models, *fix.requirements])
        terminal.say(f"Corrected the release {fix.release}: {subject} in {fix.benchmark}.")
        for line in headlines(fix):
            terminal.say(f"  {line}")
        if amendment.findings:
            terminal.say("These released findings change with it, and the site will list them:")
        for finding in amendment.findings:
            terminal.say(f"  In {finding.benchmark}, {describe_finding(finding)}")
    terminal.say(f"Wrote {(folder / SHOWN).as_posix()}. Publish it with 'sitegen build'.")


@click.command()
@click.argument("text")
@publication
@click.option("--reason", metavar="TEXT", required=True, callback=_plain, help="Why the files go. It is published.")
@click.option("--dry-run", is_flag=True, help="List what would go, and change nothing.")
def withdraw(text: str, folder: Path, reason: str, dry_run: bool) -> None:
    """End a leak: delete every released file that holds or shows TEXT, and record why."""
    from sitegen.publishing.withdraw import WithdrawalPlan
    from sitegen.publishing.withdraw import withdraw as take_down
    from sitegen.site.load import Choices

    if not text.strip():
        raise click.BadParameter("Give the text that leaked.", param_hint="TEXT")

    def confirm(plan: WithdrawalPlan) -> None:
        for place in sorted(plan.files):
            click.echo(printable(f"releases/{place}"))
        for name in plan.manifests:
            click.echo(f"releases/{name}/manifest.json (it stays, without the text)")
        if dry_run:
            terminal.say("Nothing was changed.")
            click.get_current_context().exit(0)
        question = f"Delete {terminal.counted(len(plan.files), 'file')} from the releases, for good?"
        if _is_attended() and not click.confirm(question, err=True):
            raise InputError(
                Problem("refused", "Nothing was withdrawn.", "Give more of the text, to take fewer files.")
            )

    problems = Problems()
    done = take_down(folder, text.strip(), reason, problems, confirm, Choices())
    terminal.warn(problems)
    terminal.say(f"Deleted {terminal.counted(len(done.plan.files), 'file')}. results/corrections.yml records why.")
    terminal.say(WHAT_BECAME_OF_THE_SITE[done.site])
    terminal.say(ONLY_YOU_CAN)


@click.command()
@click.argument("name")
@click.argument("source", metavar="[DIR]", default=".", callback=_site)
@click.option("--out", metavar="FILE.zip", required=True, type=click.Path(dir_okay=False, path_type=Path))
def export(name: str, source: str, out: Path) -> None:
    """Write one release as a zip that opens and verifies alone. In place of DIR, anybody can give a site's address."""
    from sitegen.publishing.export import export as write

    with terminal.progress() as progress:
        left_out = len(write(source, name, out, progress).withdrawn)
    terminal.say(f"Wrote {out}" + (f", without {terminal.counted(left_out, 'withdrawn file')}." if left_out else "."))
