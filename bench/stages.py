"""Looks inside one build: `python -m bench.stages stages|tables|remade DIR`."""

import gc
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any


def _stages(root: Path) -> Iterator[str]:
    """Yields each stage's name when it ends."""

    from sitegen.errors import Problems
    from sitegen.output.site import Site
    from sitegen.site import links, load, theme
    from sitegen.site.drawing import Drawer
    from sitegen.site.files import SiteFiles
    from sitegen.site.page_cache import PageCache

    yield "imports"
    scored = load.score_publication(root, Problems(), load.Choices(cache=False))
    yield "reading and scoring"
    site = Site(scored.edition)
    pages = PageCache(site, scored.benchmarks, Drawer(scored.cache))
    output = pages.pages()
    yield "pages"
    files = SiteFiles()
    files.add(theme.documents(site, output, Problems()) | output.files)
    links.found_in(files.files)
    yield "theme and links"
    for id in scored.benchmarks:
        evidence = pages.evidence(id)
        files.add(evidence.files, evidence.notes["hashes"])
    yield "evidence"
    for kind in ("PNG", "PDF"):
        jobs = [job for job in output.jobs if job.address.endswith(kind.lower())]
        files.add({job.address: job.make() for job in jobs})
        yield f"{len(jobs)} {kind}s"
    with tempfile.TemporaryDirectory() as scratch:
        files.write(Path(scratch))
        yield "writing"


def stages(root: Path) -> str:
    """Processor seconds, one stage after another. A real build makes the PNGs and PDFs beside the others."""
    ends = {name: time.process_time() for name in _stages(root)}
    return ", ".join(
        f"{name} {end - start:.1f}" for (name, end), start in zip(ends.items(), [0, *ends.values()], strict=False)
    )


def tables(root: Path) -> float:
    """The seconds that every table of a benchmark's folder takes, once it has been read."""
    import sitegen
    from sitegen.scoring.schema import SHAPES

    scores, start = sitegen.score(root), time.perf_counter()
    for name in SHAPES.keys() - {"conflicts"}:
        scores[name]
    return time.perf_counter() - start


def remade(root: Path) -> str:
    """How many benchmarks a build scores, and how many pictures and PDFs it makes."""
    from sitegen.errors import Problems
    from sitegen.output import drawing as images
    from sitegen.output.site import Site
    from sitegen.site import build, scoring

    done = Counter[str]()

    def counted(kind: str, real: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *arguments: done.update([kind]) or real(*arguments)

    steps = [(scoring, "_computed", "tables"), (Site, "picture", "pictures"), (images, "png", "pictures")]
    for owner, name, kind in (*steps, (images, "pdf", "PDFs")):
        setattr(owner, name, counted(kind, getattr(owner, name)))
    build.build(root, root / "site", Problems(), build.Choices())
    return " ".join(str(done[kind]) for kind in ("tables", "pictures", "PDFs"))


if __name__ == "__main__":
    looks = {look.__name__: look for look in (stages, tables, remade)}
    if len(sys.argv) != 3 or sys.argv[1] not in looks:
        sys.exit(__doc__)
    gc.set_threshold(200_000)
    print(looks[sys.argv[1]](Path(sys.argv[2])))
