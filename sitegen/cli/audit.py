"""The commands that keep a publication honest: verify, release and diff."""

import datetime
from pathlib import Path

import click

from sitegen.errors import InputError, Problems, describe, printable

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _warn(problems: Problems) -> None:
    if problems.found:
        click.echo(describe(problems.found), err=True)


@click.command()
@click.argument("site", type=FOLDER)
def verify(site: Path) -> None:
    """Recompute a built site, or one release, from what it ships."""
    from sitegen.audit.verify import verify as check

    report = check(site)
    click.echo(printable(str(report)))
    if report.problems:
        raise InputError(*report.problems)


@click.command()
@click.argument("name")
@click.argument("folder", metavar="[DIR]", type=FOLDER, default=".")
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), help="The release's date. Today by default.")
def release(name: str, folder: Path, date: datetime.datetime | None) -> None:
    """Freeze the pages and data for good, in DIR/releases/NAME."""
    from sitegen.audit.release import release as freeze

    problems = Problems()
    frozen = freeze(folder, name, (date or datetime.datetime.now()).date().isoformat(), problems)
    _warn(problems)
    click.echo(f"Froze {frozen}. Commit {frozen.parent}, then publish it with 'sitegen build'.", err=True)


@click.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default=".")
@click.option("--markdown", is_flag=True, help="Print Markdown, for a pull request.")
def diff(folder: Path, markdown: bool) -> None:
    """Show what has moved since the last release, and why."""
    from sitegen.audit.diff import diff as compare

    problems = Problems()
    found = compare(folder, problems)
    _warn(problems)
    click.echo(printable(found.markdown() if markdown else found.text()))
