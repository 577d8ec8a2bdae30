"""`sitegen sample`."""

from pathlib import Path

import click

from sitegen.cli import terminal


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--clusters", type=click.IntRange(1), default=30, show_default=True, help="How many, for each model.")
@click.option("--seed", type=click.IntRange(0), required=True, help="Any number. Choose it once, and publish it.")
@click.option("--name", default="audit", show_default=True, help="Writes NAME.csv and NAME-key.csv in FOLDER.")
def sample(folder: Path, clusters: int, seed: int, name: str) -> None:
    """Draw a random sample for people to rate, blind, as an audit of the judge."""
    if not name.replace("-", "").replace("_", "").isalnum():
        raise click.BadParameter("Use letters, digits and hyphens.", param_hint="--name")
    with terminal.progress() as progress:
        from sitegen.scoring import audit_sample

        drawn = audit_sample.write(folder, name, clusters, seed, progress)
    terminal.say(drawn.advice)
    click.echo(drawn.source)
