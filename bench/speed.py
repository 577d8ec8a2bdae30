"""Times sitegen against its targets, and prints Markdown: `python -m bench.speed`. Needs Linux or macOS.

Each figure is the wall-clock time of a fresh process, and the median where it is repeated. The floor imports pandas and
reads the CSV. Cold means an empty cache and no earlier site. Memory is the peak of the largest single process.
"""

# A child's peak memory starts from its parent's, so this process imports nothing heavy and generates no data itself.
import os
import platform
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import click

REPOSITORY = Path(__file__).parent.parent
BENCHMARK = Path("results", "workload")
SITEGEN = ("-m", "sitegen")
MB = 10**6
PATIENCE = 600
RELEASES = (3, 30)


@dataclass(frozen=True)
class Cost:
    seconds: float
    memory: int = 0


@dataclass(frozen=True)
class Size:
    files: int
    total: int
    largest: int

    @classmethod
    def of(cls, site: Path) -> "Size":
        sizes = [path.stat().st_size for path in site.rglob("*") if path.is_file()]
        return cls(len(sizes), sum(sizes), max(sizes))

    def __str__(self) -> str:
        return f"{self.files:,} files, {self.total / MB:,.0f} MB, largest {self.largest / MB:.1f} MB"


@dataclass(frozen=True)
class Line:
    work: str
    cost: Cost | None = None
    result: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        seconds = f"{self.cost.seconds:.2f}" if self.cost else ""
        memory = f"{self.cost.memory / MB:,.0f}" if self.cost and self.cost.memory else ""
        met = {True: "yes", False: "**no**", None: ""}[self.met]
        return f"| {self.work} | {seconds} | {memory} | {self.result} | {self.target} | {met} |"


def at_most(work: str, cost: Cost, times: float, other: Cost, name: str = "the floor") -> Line:
    ratio = cost.seconds / other.seconds
    return Line(work, cost, f"{ratio:.2f}× {name}", f"at most {times:g}×", ratio <= times)


@dataclass
class Bench:
    """One run. What several rows need is made once."""

    scratch: Path
    models: int
    tasks: int
    repeats: int
    edits: list[str] = field(default_factory=list)

    @property
    def environment(self) -> dict[str, str]:
        """Bytecode is cached, as in any installation; without it imports are slow and the floor flatters."""
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        return inherited | {"SITEGEN_CACHE": str(self.scratch / "cache")}

    def run(self, *arguments: str | int | Path) -> Cost:
        command = [sys.executable, *map(str, arguments)]
        with tempfile.TemporaryFile() as log:
            start = time.perf_counter()
            child = subprocess.Popen(command, cwd=REPOSITORY, env=self.environment, stdout=log, stderr=log)
            _, status, usage = os.wait4(child.pid, 0)
            seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
            if child.returncode:
                log.seek(0)
                raise click.ClickException(f"{' '.join(command)} failed:\n{log.read().decode()[-3000:]}")
        return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))

    def median(self, measure: Callable[[], Cost]) -> Cost:
        costs = [measure() for _ in range(self.repeats)]
        return Cost(statistics.median(cost.seconds for cost in costs), max(cost.memory for cost in costs))

    def publication(self, models: int, tasks: int, kind: str = "csv") -> Path:
        root = Path(tempfile.mkdtemp(dir=self.scratch), "publication")
        self.run("-m", "bench.workload", root, "--models", models, "--tasks", tasks, "--format", kind)
        return root

    def floor_of(self, root: Path) -> Cost:
        script = "import sys, pandas; pandas.read_csv(sys.argv[1])"
        return self.median(lambda: self.run("-c", script, root / BENCHMARK / "judgments.csv"))

    def cold(self, *arguments: str | Path) -> Cost:
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)
        return self.run(*SITEGEN, *arguments)

    def cold_build(self, root: Path) -> Cost:
        shutil.rmtree(root / "site", ignore_errors=True)
        return self.cold("build", root)

    def edit(self, root: Path) -> str:
        self.edits.append(f"This is edit {len(self.edits)}.")
        with (root / "content" / "about.md").open("a", encoding="utf-8") as page:
            page.write(f"\n{self.edits[-1]}\n")
        return self.edits[-1]

    @cached_property
    def full(self) -> Path:
        return self.publication(self.models, self.tasks)

    @cached_property
    def floor(self) -> Cost:
        return self.floor_of(self.full)

    @cached_property
    def built(self) -> Cost:
        return self.median(lambda: self.cold_build(self.full))


def score(bench: Bench) -> Iterator[Line]:
    cost = bench.median(lambda: bench.cold("score", bench.full / BENCHMARK))
    yield at_most("`score`, full", cost, 3, bench.floor)


def build(bench: Bench) -> Iterator[Line]:
    yield at_most("cold `build`, full", bench.built, 20, bench.floor)
    size = Size.of(bench.full / "site")
    fits = size.files <= 20_000 and size.total <= 1000 * MB and size.largest <= 25 * MB
    yield Line("the full site", None, str(size), "20,000 files, 1 GB, 25 MB a file", fits)


def baseline(bench: Bench) -> Iterator[Line]:
    """It is the slowest row, so it runs once."""
    root = bench.scratch / "baseline"
    cost = bench.run("-m", "bench.baseline", bench.full / BENCHMARK / "judgments.csv", root)
    ratio = cost.seconds / bench.built.seconds
    yield Line("the baseline, full", cost, f"{ratio:.2f}× a cold build", "at least 5×", ratio >= 5)
    yield Line("the baseline's site", None, str(Size.of(root / "site")))


def edit(bench: Bench) -> Iterator[Line]:
    def rebuild() -> Cost:
        bench.edit(bench.full)
        return bench.run(*SITEGEN, "build", bench.full)

    bench.run(*SITEGEN, "build", bench.full)
    yield at_most("`build` after editing a page", bench.median(rebuild), 4, bench.floor)


def _await(server: "subprocess.Popen[bytes]", port: int, text: str) -> Cost:
    """The time until the preview shows this text."""
    start = time.perf_counter()
    while server.poll() is None and time.perf_counter() - start < PATIENCE:
        connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        with suppress(OSError, HTTPException):
            connection.request("GET", "/about/")
            if text.encode() in connection.getresponse().read():
                return Cost(time.perf_counter() - start)
        connection.close()
        time.sleep(0.05)
    raise click.ClickException(f"The preview never showed '{text}'")


def _port(server: "subprocess.Popen[bytes]", log: Path) -> int:
    while not (found := re.search(rb"http://127\.0\.0\.1:(\d+)", log.read_bytes())):
        if server.poll() is not None:
            raise click.ClickException(f"The preview stopped:\n{log.read_bytes().decode()[-3000:]}")
        time.sleep(0.1)
    return int(found[1])


def serve(bench: Bench) -> Iterator[Line]:
    command, log = [sys.executable, *SITEGEN, "serve", str(bench.full), "--port", "0"], bench.scratch / "serve.log"
    first = bench.edit(bench.full)
    with log.open("wb") as output:
        server = subprocess.Popen(command, cwd=REPOSITORY, env=bench.environment, stdout=output, stderr=output)
    try:
        port = _port(server, log)
        _await(server, port, first)
        cost = bench.median(lambda: _await(server, port, bench.edit(bench.full)))
    finally:
        server.terminate()
        server.wait()
    yield at_most("`serve` after editing a page", cost, 4, bench.floor)


def verify(bench: Bench) -> Iterator[Line]:
    built = bench.built
    cost = bench.median(lambda: bench.cold("verify", bench.full / "site"))
    yield at_most("`verify`, full", cost, 1, built, "a cold build")


def tenfold(bench: Bench) -> Iterator[Line]:
    for kind, name in {"csv": "CSV", "parquet": "Parquet", "jsonl": "JSON Lines"}.items():
        root = bench.publication(bench.models, 10 * bench.tasks, kind)
        if kind == "csv":
            yield Line("the floor, 10×", floor := bench.floor_of(root))
        cost = bench.median(partial(bench.cold, "score", root / BENCHMARK))
        line = at_most(f"`score`, 10×, {name}", cost, 6, floor)
        yield Line(line.work, cost, line.result, f"{line.target}, and 2 GB", line.met and cost.memory <= 2000 * MB)
        shutil.rmtree(root)


def _growth(bench: Bench, steps: Iterator[tuple[str, Path]]) -> Iterator[Line]:
    """Two cold builds, the second of a job ten times as large."""
    measured = [(work, bench.cold_build(root), Size.of(root / "site")) for work, root in steps]
    (small_work, small, small_size), (work, large, size) = measured
    yield Line(small_work, small, str(small_size))
    slower, larger = large.seconds / small.seconds, size.total / small_size.total
    result = f"{slower:.1f}× the time, {larger:.1f}× the size: {size}"
    yield Line(work, large, result, "at most 10× each", max(slower, larger) <= 10)


def models(bench: Bench) -> Iterator[Line]:
    """With a tenth of the tasks, so that the larger job has as many judgments as the full one."""
    tasks = max(bench.tasks // 10, 10)
    counts = (bench.models, 10 * bench.models)
    yield from _growth(
        bench, ((f"cold `build`, {n} models, {tasks} tasks", bench.publication(n, tasks)) for n in counts)
    )


def releases(bench: Bench) -> Iterator[Line]:
    """Of a small publication, since each release is a build of its own."""
    count, tasks = max(bench.models // 4, 2), max(bench.tasks // 10, 10)
    root = bench.publication(count, tasks)

    def steps() -> Iterator[tuple[str, Path]]:
        for number in range(1, RELEASES[-1] + 1):
            bench.edit(root)
            bench.run(*SITEGEN, "release", f"r{number}", root, "--date", f"2026-03-{number:02}")
            if number in RELEASES:
                yield f"cold `build`, {number} releases of {count} models, {tasks} tasks", root

    yield from _growth(bench, steps())


def usage(bench: Bench) -> Iterator[Line]:
    command = [sys.executable, "-X", "importtime", *SITEGEN, "--help"]
    log = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=True).stderr
    heavy = sorted({line.rpartition("|")[2].strip() for line in log.splitlines()} & {"pandas", "mkdocs"})
    result = f"imports {' and '.join(heavy) or 'neither'}"
    cost = bench.median(lambda: bench.run(*SITEGEN, "--help"))
    yield Line("`sitegen --help`", cost, result, "neither pandas nor mkdocs", not heavy)


ROWS = {row.__name__: row for row in (score, build, baseline, edit, serve, verify, tenfold, models, releases, usage)}


@click.command(help=__doc__)
@click.option("--only", multiple=True, type=click.Choice(list(ROWS)), help="Run this row. May be repeated.")
@click.option("--models", "model_count", default=20, show_default=True, help="Models in the full workload.")
@click.option("--tasks", default=1215, show_default=True, help="Tasks in the full workload.")
@click.option("--repeats", default=3, show_default=True, type=click.IntRange(1), help="Runs behind each median.")
def main(only: tuple[str, ...], model_count: int, tasks: int, repeats: int) -> None:
    with tempfile.TemporaryDirectory(prefix="sitegen-bench-") as scratch:
        bench = Bench(Path(scratch), model_count, tasks, repeats)
        with (bench.full / BENCHMARK / "judgments.csv").open("rb") as file:
            judgments = sum(1 for _ in file) - 1
        machine = (
            f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
        )
        click.echo(f"Full: {model_count} models, {tasks:,} tasks, {judgments:,} judgments. {machine}.\n")
        click.echo("| Work | Seconds | Peak MB | Result | Target | Met |\n|---|--:|--:|---|---|---|")
        click.echo(Line("the floor, full", bench.floor))
        for name, row in ROWS.items():
            for line in row(bench) if name in only or not only else ():
                click.echo(line)
        if "build" in only or not only:
            command = [sys.executable, "-m", "bench.stages", str(bench.full)]
            stages = subprocess.run(command, cwd=REPOSITORY, env=bench.environment, capture_output=True, check=True)
            click.echo(f"\n{stages.stdout.decode()}", nl=False)


if __name__ == "__main__":
    main()
