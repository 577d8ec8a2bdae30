"""Where a cold build's processor time goes, one stage after another: `python -m bench.stages DIR`.

A real build makes the images and PDFs on threads, beside the evidence pages and the theme.
"""

import gc
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path


def stages(root: Path) -> Iterator[str]:
    """Yields each stage's name when it ends."""
    gc.set_threshold(200_000)
    import sitegen.inference.tables  # noqa: F401
    import sitegen.readers.load  # noqa: F401
    from sitegen.errors import Problems
    from sitegen.publish import theme
    from sitegen.publish.assemble import Assembly, Choices

    yield "starting and importing"
    assembly = Assembly(root, Problems(), Choices(cache=False))
    yield "reading, checking, scoring and every analysis"
    output = assembly.output()
    yield "pages, SVG and CSV"
    evidence = assembly.evidence()
    yield "evidence pages"
    made: dict[str, bytes] = {}
    for kind in ("PNG", "PDF"):
        jobs = [job for job in output.jobs if job.address.endswith(kind.lower())]
        made |= {job.address: job.make() for job in jobs}
        yield f"{len(jobs)} {kind}s"
    site = assembly.site([theme.themed(assembly.edition, output.pages, Problems()), output.files, made], evidence)
    with tempfile.TemporaryDirectory() as scratch:
        site.write(Path(scratch))
        yield "theme, links, hashes and writing"


def main(root: Path) -> None:
    ends = {name: time.process_time() for name in stages(root)}
    total, start = max(ends.values()), 0.0
    print("| Stage of a cold build | Processor seconds | Share |\n|---|--:|--:|")
    for name, end in ends.items():
        print(f"| {name} | {end - start:.1f} | {(end - start) / total:.0%} |")
        start = end
    print(f"| all | {total:.1f} | |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
