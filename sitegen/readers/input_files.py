"""Lists the files that reading a benchmark may open."""

from pathlib import Path

from sitegen.config.benchmark import Benchmark
from sitegen.readers import paths, text_free
from sitegen.readers.formats import FORMATS


def of(folder: Path, benchmark: Benchmark) -> list[Path]:
    specs = [spec for source in benchmark.sources for spec in (source, source.join, source.licence_file) if spec]
    named = {file.path for spec in specs for file in paths.matches(folder, spec.path)}
    parents = {parent for path in named for parent in path.parents if parent.is_relative_to(folder)}
    patterns = {pattern for format in FORMATS.values() for pattern in format.side_files}
    others = [side for parent in parents for pattern in patterns for side in parent.glob(pattern)]
    others += [folder / text_free.ROWS, folder / text_free.NOTES]
    return sorted(
        named.union(path for path in others if path.is_file() and path.resolve().is_relative_to(folder.resolve()))
    )
