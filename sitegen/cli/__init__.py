"""The `sitegen` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc

import click

from sitegen.cli import fetching, notice, planning, record, sampling, scoring, site, starting, translating
from sitegen.cli.terminal import Commands
from sitegen.version import RULES, VERSION


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message=f"sitegen %(version)s (scoring rules {RULES})")
def main() -> None:
    """Publish results of AI mental-health safety benchmarks as a site that anyone can recompute.

    From result files to a site: init, add, build.
    """
    # Imports and pages make millions of objects and few cycles, so collecting them often, or at exit, only costs time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


for command in (
    *(starting.init, starting.add, fetching.fetch, scoring.score, sampling.sample, planning.plan),
    *(site.check, site.build, site.serve, site.report, notice.notice, translating.translate),
    *(record.diff, record.correct, record.release, record.withdraw, record.export, record.verify, starting.schema),
):
    main.add_command(command)
