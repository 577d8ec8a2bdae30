"""The name of one cell of a published table."""

from functools import lru_cache
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

from sitegen.scoring.schema import SHAPES

MODEL_COLUMNS = ("model", "other")


@lru_cache(maxsize=65536)
def quoted(key: str) -> str:
    return quote(key, safe="")


class Ref(NamedTuple):
    """`column` starts with a minus for the cell's negative. `release` is blank for the site's own tables."""

    benchmark: str
    table: str
    keys: tuple[str, ...]
    column: str
    release: str = ""

    def __str__(self) -> str:
        source = f"{self.release}@{self.benchmark}" if self.release else self.benchmark
        return f"{source}/{self.table}/{','.join(map(quoted, self.keys))}/{self.column}"

    @classmethod
    def parse(cls, name: str) -> Self:
        source, table, keys, column = name.split("/")
        release, _, benchmark = source.rpartition("@")
        return cls(benchmark, table, tuple(map(unquote, keys.split(","))), column, release)

    @property
    def models(self) -> list[str]:
        """The models that the cell is about."""
        named = zip(SHAPES[self.table].keys, self.keys, strict=False)
        return [key for column, key in named if column in MODEL_COLUMNS and key]
