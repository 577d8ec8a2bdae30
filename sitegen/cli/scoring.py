"""`sitegen score`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sitegen.cli import terminal
from sitegen.errors import InputError, Problem, Problems, suggest
from sitegen.version import RULES

if TYPE_CHECKING:
    import pandas as pd


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--table", metavar="T", help="Print this table. For csv and json the default is estimates.")
@click.option("--format", "form", type=click.Choice(["text", "csv", "json"]), default="text", show_default=True)
@click.option("--method", metavar="M", help="Score with this method or preset.")
@click.option("--rules", type=click.IntRange(1, RULES), default=RULES, show_default=True, help="The scoring rules.")
@terminal.strict
def score(path: Path, table: str | None, form: str, method: str | None, rules: int, strict: bool) -> None:
    """Score one benchmark's folder, or one result file."""
    with terminal.progress() as progress:
        from sitegen import api

        _require_known(table, method, rules)
        scores = api.score(path, method, rules=rules, progress=progress)
        problems = Problems()
        problems.add(*scores.warnings)
        problems.stop_on_errors(strict=strict)
        if table and table not in scores:
            cause = "Conflicts follow from a publication's models.yml and disclosures.yml, and changes from its waves."
            raise InputError(Problem("not a publication", cause, "Score a folder in a publication's results/."))
        if form == "text":
            from sitegen.cli import board

            output: str | bytes = board.plain(scores[table]) if table else board.board(scores)
        else:
            output = _data(scores[table or "estimates"], form)
    terminal.warn(problems)
    click.echo(output, nl=False)


def _require_known(table: str | None, method: str | None, rules: int) -> None:
    from sitegen.config.methods import METHODS, presets
    from sitegen.scoring.rules import KNOWN

    shapes = KNOWN[rules].shapes
    known = [*METHODS, *presets()]
    if table is not None and table not in shapes:
        raise click.BadParameter(f"There is no table {table!r}. {suggest(table, shapes)}", param_hint="--table")
    if method is not None and method.strip().casefold() not in known:
        raise click.BadParameter(f"There is no method {method!r}. {suggest(method, known)}", param_hint="--method")


def _data(table: "pd.DataFrame", form: str) -> bytes:
    """Bytes, so that it is UTF-8 with plain line ends on every system."""
    from sitegen.scoring import csvfile

    if form == "csv":
        return csvfile.write(table)
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return ("[" + ",\n ".join(json.dumps(row, ensure_ascii=False) for row in rows) + "]\n").encode()
