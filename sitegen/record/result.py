"""One scored benchmark, as the later stages see it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from sitegen.config.benchmark import Benchmark
from sitegen.readers.judgments import SourceFile


@dataclass(frozen=True)
class Result:
    """`tables` has every table in the schema, `conflicts` included; one that does not apply is empty."""

    id: str
    config: Benchmark
    tables: Mapping[str, pd.DataFrame]
    sources: list[SourceFile]
    # The addresses of everything that the site ships under data/<id>/, charts aside.
    downloads: list[str]
    # The models that the judgments name as playing the users.
    simulators: list[str] = field(default_factory=list)
    # For each model whose harness gave another headline than ours, the likely cause.
    disputed: dict[str, str] = field(default_factory=dict)
    # The declared judges that gave second opinions and scored nothing.
    second_opinions: list[str] = field(default_factory=list)
    # The address and sha256 of each source that anybody can get, as config.json gives them.
    pinned: list[tuple[str, str]] = field(default_factory=list)
    # The models that the judgments name as raters.
    judges: list[str] = field(default_factory=list)

    @property
    def models(self) -> list[str]:
        """Best first, then those that are not ranked."""
        return list(self.tables["ranks"]["model"].unique())
