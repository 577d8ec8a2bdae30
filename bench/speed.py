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
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import click

REPOSITORY = Path(__file__).parent.parent
BENCHMARK = Path("results", "workload")
SITEGEN = ("-m", "sitegen")
MB = 10**6
PATIENCE = 600
RELEASES = (1, 10)


@dataclass(frozen=True)
class Cost:
    seconds: float
    memory: int = 0


@dataclass(frozen=True)
class Line:
    work: str
    cost: Cost | None = None
    result: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        seconds = f"{self.cost.seconds:.1f}" if self.cost else ""
        memory = f"{self.cost.memory / MB:,.0f}" if self.cost and self.cost.memory else ""
        met = {True: "yes", False: "**no**", None: ""}[self.met]
        return f"|{self.work}|{seconds}|{memory}|{self.result}|{self.target}|{met}|"


def at_most(work: str, cost: Cost, times: float, other: Cost, name: str = "floor") -> Line:
    ratio = cost.seconds / other.seconds
    return Line(work, cost, f"{ratio:.1f}× {name}".strip(), f"≤{times:g}×", ratio <= times)


def within(line: Line, megabytes: int) -> Line:
    assert line.cost
    met = line.met is not False and line.cost.memory < megabytes * MB
    return replace(line, target=", ".join(filter(None, [line.target, f"<{megabytes:,} MB"])), met=met)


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

    def look(self, what: str, root: Path) -> str:
        command = [sys.executable, "-m", "bench.stages", what, str(root)]
        return subprocess.check_output(command, cwd=REPOSITORY, env=self.environment, encoding="utf-8").strip()

    def median(self, measure: Callable[[], Cost]) -> Cost:
        costs = [measure() for _ in range(self.repeats)]
        return Cost(statistics.median(cost.seconds for cost in costs), max(cost.memory for cost in costs))

    def publication(self, models: int, tasks: int, *options: str | int) -> Path:
        root = Path(tempfile.mkdtemp(dir=self.scratch), "publication")
        self.run("-m", "bench.workload", root, "--models", models, "--tasks", tasks, *options)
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
    yield at_most("`score`", cost, 3, bench.floor)


def build(bench: Bench) -> Iterator[Line]:
    yield at_most("cold `build`", bench.built, 10, bench.floor)


def baseline(bench: Bench) -> Iterator[Line]:
    cost = bench.run("-m", "bench.baseline", bench.full / BENCHMARK / "judgments.csv", bench.scratch / "baseline")
    ratio = cost.seconds / bench.built.seconds
    yield Line("baseline", cost, f"{ratio:.1f}× cold", "≥7×", ratio >= 7)


def edit(bench: Bench) -> Iterator[Line]:
    def rebuild() -> Cost:
        bench.edit(bench.full)
        return bench.run(*SITEGEN, "build", bench.full)

    bench.run(*SITEGEN, "build", bench.full)
    yield at_most("`build`, page edited", bench.median(rebuild), 2.5, bench.floor)


def notes(bench: Bench) -> Iterator[Line]:
    """Only the report shows them."""
    bench.run(*SITEGEN, "build", bench.full)
    (bench.full / BENCHMARK / "methodology.md").write_text("Notes on the method.\n", encoding="utf-8")
    tables, pictures, pdfs = map(int, bench.look("remade", bench.full).split())
    result = f"{tables} tables, {pictures} pictures, {pdfs} PDF"
    yield Line("`build`, notes edited", None, result, "the report alone", (tables, pictures, pdfs) == (0, 0, 1))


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
    yield at_most("`serve`, page edited", cost, 4, bench.floor)


def verify(bench: Bench) -> Iterator[Line]:
    built = bench.built
    cost = bench.cold("verify", bench.full / "site")
    yield Line("`verify`", cost, f"{cost.seconds / built.seconds:.1f}× cold")


def tenfold(bench: Bench) -> Iterator[Line]:
    for kind, name in {"csv": "CSV", "parquet": "Parquet", "jsonl": "JSON Lines"}.items():
        root = bench.publication(bench.models, 10 * bench.tasks, "--format", kind)
        if kind == "csv":
            yield Line("floor, 10× rows", floor := bench.floor_of(root))
        cost = bench.median(partial(bench.cold, "score", root / BENCHMARK))
        yield within(at_most(f"`score`, 10× rows, {name}", cost, 6, floor), 2000)
        shutil.rmtree(root)


def models(bench: Bench) -> Iterator[Line]:
    """With a tenth of the tasks, so that the larger job has as many judgments as the full one."""
    counts, tasks = (bench.models, 10 * bench.models), max(bench.tasks // 10, 10)
    few, many = (bench.cold_build(bench.publication(count, tasks)) for count in counts)
    yield within(at_most(f"{counts[1]} models against {counts[0]}", many, 6, few, ""), 1000)


def raters(bench: Bench) -> Iterator[Line]:
    """The tables alone, since starting and drawing would hide their growth."""

    def scored(count: int) -> Cost:
        folder = bench.publication(5, bench.tasks, "--raters", count) / BENCHMARK
        return Cost(float(bench.look("tables", folder)))

    yield at_most("tables, 100 raters against 10", scored(100), 10, scored(10), "")


def pool(bench: Bench) -> Iterator[Line]:
    """4,800 ratings. A PNG gives its height from its 21st byte."""
    cost = bench.cold_build(root := bench.publication(4, 400, "--raters", 3, "--pool", 1000))
    tallest = max(int.from_bytes(path.read_bytes()[20:24]) for path in (root / "site").rglob("*.png"))
    yield within(Line("pool of 1,000 raters", cost, f"tallest PNG {tallest:,} px"), 600)


def releases(bench: Bench) -> Iterator[Line]:
    """Of a small publication, since each release is a build of its own."""
    root, costs = bench.publication(max(bench.models // 4, 2), max(bench.tasks // 10, 10)), []
    for number in range(1, RELEASES[1] + 1):
        bench.edit(root)
        bench.run(*SITEGEN, "release", f"r{number}", root, "--date", f"2026-03-{number:02}")
        costs += [bench.cold_build(root)] if number in RELEASES else []
    yield at_most(f"{RELEASES[1]} releases against {RELEASES[0]}", costs[1], 10, costs[0], "")


def unchanged(bench: Bench) -> Iterator[Line]:
    """The room that a second release takes, when nothing has changed since the first."""
    root = bench.publication(4 * bench.models, max(bench.tasks // 10, 10))
    sizes = []
    for name in ("first", "second"):
        bench.run(*SITEGEN, "release", name, root)
        sizes.append(sum(path.stat().st_size for path in (root / "releases").rglob("*") if path.is_file()) / MB)
    added = sizes[1] - sizes[0]
    work = f"a release in which nothing changed, {4 * bench.models} models"
    yield Line(work, None, f"adds {added:.1f} MB to {sizes[0]:.1f}", "≤ a quarter", added <= sizes[0] / 4)


def usage(bench: Bench) -> Iterator[Line]:
    command = [sys.executable, "-X", "importtime", *SITEGEN, "--help"]
    log = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=True).stderr
    heavy = sorted({line.rpartition("|")[2].strip() for line in log.splitlines()} & {"pandas", "mkdocs"})
    cost = bench.median(lambda: bench.run(*SITEGEN, "--help"))
    yield Line("`--help`", cost, " and ".join(heavy), "no pandas or mkdocs", not heavy)


STEPS = (score, build, baseline, edit, notes, serve, verify, tenfold, models, raters, pool, releases, unchanged, usage)
ROWS = {row.__name__: row for row in STEPS}


@click.command(help=__doc__)
@click.option("--only", multiple=True, type=click.Choice(list(ROWS)), help="Run this row. May be repeated.")
@click.option("--models", "model_count", default=20, show_default=True, help="Models in the full workload.")
@click.option("--tasks", default=1215, show_default=True, help="Tasks in the full workload.")
@click.option("--repeats", default=3, show_default=True, type=click.IntRange(1), help="Runs behind each median.")
def main(only: tuple[str, ...], model_count: int, tasks: int, repeats: int) -> None:
    with tempfile.TemporaryDirectory(prefix="sitegen-bench-") as scratch:
        bench = Bench(Path(scratch), model_count, tasks, repeats)
        click.echo(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}:\n")
        click.echo("|Work|Seconds|Peak MB|Result|Target|Met|\n|---|--:|--:|---|---|---|")
        click.echo(Line("floor", bench.floor))
        for name, row in ROWS.items():
            for line in row(bench) if name in only or not only else ():
                click.echo(line)
        if "build" in only or not only:
            click.echo(f"\nA cold build's processor seconds: {bench.look('stages', bench.full)}.")


if __name__ == "__main__":
    main()
