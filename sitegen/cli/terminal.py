"""What all commands share: messages and progress on stderr, data on stdout, and the exit status."""

import errno
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from sitegen.errors import InputError, Problem, Problems, describe, printable
from sitegen.errors import counted as counted

FOLDER = click.Path(file_okay=False, path_type=Path)
publication = click.argument("root", metavar="[DIR]", type=FOLDER, default=Path())
strict = click.option("--strict", is_flag=True, help="Treat warnings as errors.")
drafts = click.option("--drafts", is_flag=True, help="Include draft benchmarks, bannered and not indexed.")
no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")

FIXES = {
    errno.ENOSPC: "Free some space and run the command again.",
    errno.EDQUOT: "Free some space and run the command again.",
    errno.EADDRINUSE: "Choose another port with --port.",
    errno.EBUSY: "Build into a folder inside it: a mount point cannot be replaced.",
}


class Commands(click.Group):
    """Turns bad input and a failing system into a message and exit status 1."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            # A console that cannot show a name must not stop the command.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError, MemoryError) as error:
            explain(error)
            ctx.exit(1)


def say(message: str) -> None:
    click.echo(printable(message), err=True)


def explain(error: InputError | OSError | MemoryError) -> None:
    if isinstance(error, InputError):
        warnings = sum(problem.warning for problem in set(error.problems))
        errors = len(set(error.problems)) - warnings
        why = "" if errors else " With --strict, a warning is an error."
        say(f"{error}\n{counted(errors, 'error')}, {counted(warnings, 'warning')}.{why}")
    elif isinstance(error, OSError):
        fix = FIXES.get(error.errno or 0, "Check the path, its permissions and the free space.")
        say(str(Problem("system", f"{error.strerror or error}.", fix, str(error.filename or ""))))
    else:
        say(str(Problem("system", "There is not enough memory.", "Close other programs, or use a larger machine.")))


def warn(problems: Problems) -> None:
    if problems.found:
        say(describe(problems.found))


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A spinner that names the current step. A log or a pipe gets nothing."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Starting") as status:
        yield lambda step: status.update(Text(printable(step)))
