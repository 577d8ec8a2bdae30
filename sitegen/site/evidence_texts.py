"""The texts that a publisher chose to quote on evidence pages, as data from which those pages can be made again."""

import gzip
import json

import pandas as pd

from sitegen.config.benchmark import Benchmark


def address(benchmark_id: str) -> str:
    return f"benchmarks/{benchmark_id}/evidence/texts.json.gz"


def _quoted_columns(config: Benchmark) -> list[str]:
    chosen = config.evidence
    columns = {"criterion_text": chosen.criteria, "reason": chosen.reasons, "transcript": chosen.transcripts}
    return [column for column, is_quoted in columns.items() if is_quoted]


def files(benchmark_id: str, config: Benchmark, frame: pd.DataFrame) -> dict[str, bytes]:
    """For each column, its distinct texts, and which of them each judgment has. Only scored judgments are quoted."""
    scored = (frame["use"] == "") & ~frame["perspective"].isin(config.perspectives[1:])
    columns = {}
    for name in _quoted_columns(config):
        if name in frame:
            rows, texts = pd.factorize(frame[name].astype(object).where(scored, ""))
            columns[name] = {"texts": texts.tolist(), "rows": rows.tolist()}
    if not columns:
        return {}
    packed = gzip.compress(json.dumps(columns, separators=(",", ":")).encode(), mtime=0)
    # The tenth byte names the operating system; 255 is "unknown".
    return {address(benchmark_id): packed[:9] + b"\xff" + packed[10:]}


def attach(frame: pd.DataFrame, config: Benchmark, unpacked: bytes) -> pd.DataFrame:
    """The judgments that a site ships, with their texts."""
    given = json.loads(unpacked)
    if given.keys() - set(_quoted_columns(config)):
        raise ValueError("it holds texts that the pages do not quote")
    columns = {name: pd.Categorical.from_codes(own["rows"], own["texts"]) for name, own in given.items()}
    return frame.assign(**columns)
