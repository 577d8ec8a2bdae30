"""`sitegen plan`."""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sitegen.cli import terminal
from sitegen.errors import printable

if TYPE_CHECKING:
    from sitegen.config.benchmark import Benchmark
    from sitegen.config.requirements import Requirement
    from sitegen.scoring.planning import Plan

MEASURES = {"score": "Score", "harm_rate": "Harm rate %"}


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--difference",
    type=float,
    metavar="D",
    help="The gap to show, in points of the score.  [default: a tenth of the scale]",
)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def plan(path: Path, difference: float | None, form: str) -> None:
    """Say how large the next wave must be, from one benchmark's own results."""
    with terminal.progress() as progress:
        from sitegen import api

        scores = api.score(path, progress=progress)
        found = scores.plan(difference)
    if form == "json":
        click.echo(json.dumps(asdict(found), indent=2, ensure_ascii=False).encode())
    else:
        click.echo("\n\n".join(_paragraphs(found, scores.config)))


def _wrapped(text: str) -> str:
    return textwrap.fill(printable(text), 80)


def _table(headings: list[str], rows: list[list[str]]) -> str:
    from sitegen.cli.board import aligned

    columns = {heading: [row[at] for row in rows] for at, heading in enumerate(headings)}
    return "\n".join(aligned(columns, set(headings[:2])))


def _count(clusters: int | None) -> str:
    return "n/a" if clusters is None else f"{clusters:,}"


def _outcome(value: float, requirement: "Requirement") -> str:
    from sitegen.scoring.requirements import margin

    return "met" if margin(requirement, value) >= 0 else "not met"


def _paragraphs(found: "Plan", config: "Benchmark") -> Iterator[str]:
    from sitegen.scoring.planning import MOST_CLUSTERS
    from sitegen.scoring.schema import FEW_CLUSTERS

    units = config.units.cluster[1] if config.units.cluster else "clusters"
    title = f"{config.title} (synthetic data)" if config.synthetic else config.title
    yield _wrapped(f"{title}: how many {units} each model needs in the next wave, to succeed four times in five.")
    if not config.units.cluster:
        yield _wrapped("A cluster is one independent scenario or persona, with all of its conversations.")

    for name, requirement in config.requirements.items():
        rows = [row for row in found.requirements if row.requirement == name]
        if not rows:
            continue
        where = f" where {requirement.slice} is {requirement.level!r}" if requirement.slice else ""
        floor = f" To meet it, even a flawless model needs {rows[0].flawless:,}." if rows[0].flawless else ""
        yield _wrapped(f"To decide {name!r}{where}, if a model stays as it is.{floor}")
        cells = [
            [row.model, _outcome(row.value, requirement), f"{row.value:.3g}", _count(row.clusters), _count(row.needed)]
            for row in rows
        ]
        yield _table(["Model", "To show", f"Value (limit {requirement.limit:g})", "Has", "Needs"], cells)

    if not found.differences:
        yield "No model is ranked, so there is nothing to plan from."
        return
    yield "To tell apart two models, or a model's two waves, that differ by this much."
    cells = [
        [
            MEASURES[row.measure],
            row.level or "all",
            f"{row.difference:g}",
            *map(_count, (row.clusters, row.models, row.waves)),
        ]
        for row in found.differences
    ]
    yield _table(["Measure", "Risk", "Difference", "Has", "Two models", "Two waves"], cells)

    raters = found.raters
    if raters is None:
        yield _wrapped("Too few responses were rated twice to tell whether more raters would help.")
    else:
        yield _wrapped(
            f"Twice the {units} would narrow a score's interval by about {raters.narrowing_by_clusters:.0f}%, and twice"
            f" the raters by about {raters.narrowing_by_raters:.0f}%. The raters' disagreement is"
            f" {raters.share_of_variance:.0f}% of the noise, with {raters.per_response:g} on each response."
        )
    answers = [row.needed for row in found.requirements] + [row.models for row in found.differences]
    if None in answers:
        yield _wrapped(f"n/a: over {MOST_CLUSTERS:,} would be needed, or this wave has too few to tell.")
    if any(row.clusters < FEW_CLUSTERS for row in found.differences):
        yield _wrapped(f"A row that has under {FEW_CLUSTERS} now is only a rough guess.")
