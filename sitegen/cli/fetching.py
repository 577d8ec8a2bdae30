"""`sitegen fetch`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import click

from sitegen.cli import terminal
from sitegen.errors import InputError, Problems, printable


@contextmanager
def _bar(name: str) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress, SpinnerColumn, TextColumn

    console = Console(stderr=True)
    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), DownloadColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(printable(name), total=None)
        yield lambda size: bar.advance(task, size)


@click.command()
@terminal.publication
@click.option(
    "--from",
    "origin",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Take the files, by hash, from anywhere under this folder instead of the network.",
)
def fetch(root: Path, origin: Path | None) -> None:
    """Get the result files that are pinned by 'url' and 'sha256'."""
    from sitegen.config import benchmark, publication, settings
    from sitegen.readers import fetching, pins
    from sitegen.readers.paths import Found

    problems = Problems()
    if (root / benchmark.FILE).is_file():
        configs = {root: benchmark.load(root, root.as_posix())}
    else:
        settings.require_publication(root)
        whole = publication.load(root, problems)
        configs = {whole.folder(id): config for id, config in whole.benchmarks.items()}
    local = fetching.LocalFiles(origin) if origin else None
    fetched = 0
    present = 0
    # A host that did not answer is not waited for again.
    silent_hosts: set[str] = set()
    for folder, config in configs.items():
        for pin in pins.of(config):
            file = Found(folder, folder.as_posix(), pin.path, {})
            host = urlsplit(pin.url or "").netloc
            try:
                if pins.is_here(file, pin):
                    present += 1
                elif host not in silent_hosts:
                    with _bar(file.shown) as on_chunk:
                        fetching.fetch(file, pin, local, on_chunk)
                    fetched += 1
            except InputError as error:
                problems.add(*error.problems)
                if error.problems[0].kind == fetching.UNREACHABLE:
                    silent_hosts.add(host)
    problems.stop_on_errors()
    terminal.say(f"Fetched {terminal.counted(fetched, 'file')}; {present:,} already here.")
