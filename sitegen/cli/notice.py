"""`sitegen notice`."""

import datetime
from pathlib import Path

import click

from sitegen.cli import terminal
from sitegen.errors import Problems

DAYS_TO_REPLY = 14


@click.command()
@click.argument("model")
@terminal.publication
@click.option(
    "--out", metavar="FILE.zip", required=True, type=click.Path(dir_okay=False, path_type=Path), help="Where it goes."
)
@click.option(
    "--reply-by",
    metavar="DAY",
    type=click.DateTime(["%Y-%m-%d"]),
    help=f"The last day for a reply. By default, in {DAYS_TO_REPLY} days.",
)
def notice(model: str, root: Path, out: Path, reply_by: datetime.datetime | None) -> None:
    """Pack one model's results, drafts included, to send to its developer before they are published."""
    today = datetime.date.today()
    day = reply_by.date() if reply_by else today + datetime.timedelta(days=DAYS_TO_REPLY)
    if day < today:
        raise click.BadParameter(f"{day} is in the past.", param_hint="--reply-by")
    problems = Problems()
    with terminal.progress() as progress:
        from sitegen.publishing import notice as packing
        from sitegen.site.load import Choices

        ids = packing.write(root, model, out, day.isoformat(), problems, Choices(drafts=True, progress=progress))
    terminal.warn(problems)
    terminal.say(f"Wrote {out}, with the results on {', '.join(ids)}. It asks for a reply by {day}.")
    terminal.say(f"Once you have sent it, add to each benchmark.yml: notified: [{{model: {model}, date: {today}}}]")
