"""What a format's module declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sitegen.config.benchmark import Benchmark
from sitegen.readers.containers.opening import Request
from sitegen.readers.judgments import Headline
from sitegen.readers.mapping import headlines
from sitegen.readers.table import Table


@dataclass(frozen=True, eq=False)
class Format:
    """`read` gives a table per sheet: the file's fields, the columns that they imply, and the `facts` of the run."""

    # None for the format of any file that no other recognises.
    recognises: Callable[[Request], bool] | None
    read: Callable[[Request], list[Table]]
    # Patterns for the files, beside a result file or above it, that `read` asks for.
    side_files: tuple[str, ...] = ()
    # Brings the harness's own headline to the scale of a benchmark, if the two can be compared.
    headline: Callable[[Headline, Benchmark], list[Headline]] = headlines.from_verdicts

    # The rest is for `sitegen add`, which asks about whatever the format leaves open.
    # The method or preset that the files call for.
    method: str = ""
    # Scores run from 0 to 1, and higher is better, unless the files show otherwise.
    unit_scores: bool = False
    # The fields are the publisher's own, so their meaning has to be asked.
    free_form: bool = False
    # Who the raters are, when the format settles it: "people" or "judges".
    raters: str = ""
    # The ids of items and clusters are those of a published benchmark, so a draft need not hide them.
    public_ids: bool = False
    # For a file of tasks, not of grades. Ours: theirs, for what it brings to the table of grades that is joined to it.
    supplies: Mapping[str, str] = field(default_factory=dict)
    # The nearest folder from which a file's path still says all that it has to say, and the columns that it gives.
    root: Callable[[Path], Path] = lambda path: path.parent
    from_path: tuple[str, ...] = ()
    # A path that says the same and suits any file system.
    shortened: Callable[[str], str] = lambda name: name
