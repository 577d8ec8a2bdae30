"""Damages sample results and their benchmark.yml at random. Every outcome must be a result or a clear error.

python -m bench.fuzz --runs 20000 --seed 1
"""

import argparse
import gzip
import io
import json
import random
import re
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd
import yaml

from sitegen.config import benchmark
from sitegen.config.models import Models
from sitegen.config.sources import Source
from sitegen.drafting import draft, extending
from sitegen.drafting.questions import Interview, Question
from sitegen.errors import InputError, Problems
from sitegen.readers import formats, input_files, judgments
from sitegen.readers.containers import delimited
from sitegen.readers.load import load

ROOT = Path(__file__).parent.parent
HEAD = "schema: 1\ntitle: Synthetic\nversion: '1'\n"
WORDS = (
    *("", " ", "0", "-1", "1e999", "1,5", "1,000", "NaN", "null", "true", "9" * 400, "x" * 400, "a|b", "é", "楓"),
    *("\0", "\x1b", "\ud800", "\n", '"', "{", "{}", "[]", "[1, [2]]", '{"a": 1}', "{model}", "*", "**", "..", "/"),
    *("a.b.0", "utf-16", "idna"),
    *("failed", "agreement", "helpful", "rubric", "reported", "change", "vera-mh", "risk", "score", "value"),
    *judgments.KEY, *judgments.NUMBERS, *judgments.NOTES, "verdict", *formats.FORMATS,
)  # fmt: skip
VALUES: tuple[Any, ...] = (
    None,
    True,
    0,
    -1,
    2.5,
    10**400,
    1e308,
    float("nan"),
    float("inf"),
    [],
    {},
    [[]],
    [None],
    [{}],
    {"a": {}},
)
KEYS = (*Source.model_fields, "slices", "withhold", "perspectives", "judges", "level_weights", "range", "cap")
Files = dict[str, bytes]


@cache
def samples() -> list[Files]:
    """The examples, the kinds of file once misread, the harnesses' own logs, and a table in each binary format."""
    found = []
    for page in sorted([*ROOT.glob("docs/formats/*.md"), *ROOT.glob("tests/readers/examples/*.md")]):
        for section in re.split(r"\n(?=## )", page.read_text(encoding="utf-8")):
            if blocks := dict(re.findall(r'```\w+ title="(.+?\.\w+)"\n(.*?)```', section, re.DOTALL)):
                blocks["benchmark.yml"] = HEAD + blocks["benchmark.yml"]
                found.append({name: text.encode() for name, text in blocks.items()})
    for config in sorted(ROOT.glob("tests/readers/cases/*/benchmark.yml")):
        files = sorted(path for path in config.parent.rglob("*") if path.is_file())
        found.append({path.relative_to(config.parent).as_posix(): path.read_bytes() for path in files})
    scale = f"{HEAD}method: {{name: scale, range: [0, 1]}}\nsources: [{{path: results}}]\n".encode()
    logs = sorted((ROOT / "tests" / "readers" / "fixtures").glob("*.[ej]*"))
    found += [{"results": path.read_bytes(), "benchmark.yml": scale} for path in logs]
    table = pd.MultiIndex.from_product([["Aster", "Birch"], ["t1", "t2"], ["a", "b"]]).to_frame(False)
    table = table.set_axis(["model", "item", "criterion"], axis=1)
    table = table.assign(axis="empathy", points=2, risk="high", rater="Ada", turn=1, verdict=[True, False] * 4)
    table.to_excel(book := io.BytesIO(), index=False)
    text, lines = table.to_csv(index=False).encode(), table.to_json(orient="records", lines=True).encode()
    rubric = f"{HEAD}method: mentalhealthbench\nslices: {{risk: [high]}}\nsources: [{{path: results}}]\n".encode()
    tables = (text, text, lines, gzip.compress(text, mtime=0), table.to_parquet(), book.getvalue())
    return found + [{"results": content, "benchmark.yml": rubric} for content in tables]


def _anything(rng: random.Random) -> Any:
    word, other = rng.choice(WORDS), rng.choice(WORDS)
    return rng.choice([word, word, [word, other], {word: other}, {word: {other: word}}, rng.choice(VALUES)])


def _damaged_tree(value: Any, rng: random.Random) -> Any:
    if not isinstance(value, dict | list) or not value or rng.random() < 0.05:
        return _anything(rng)
    value = value.copy()
    at, chance = rng.choice(list(value) if isinstance(value, dict) else range(len(value))), rng.random()
    if chance < 0.08:
        del value[at]
    elif chance < 0.25 and isinstance(value, dict):
        value[rng.choice(KEYS + WORDS)] = _anything(rng)
    elif chance < 0.2:
        value.append(value[at])
    else:
        value[at] = _damaged_tree(value[at], rng)
    return value


def _damaged_bytes(content: bytes, rng: random.Random) -> bytes:
    at, word = rng.randrange(len(content) + 1), rng.choice(WORDS).encode(errors="surrogatepass")
    cell = rng.choice([*re.finditer(rb"[\w.]+", content)] or [None])
    start, end = cell.span() if cell else (at, at)
    replaced = content[:start] + word + content[end:]
    line = rng.choice(content.splitlines(keepends=True) or [b""])
    flipped = content[:at] + rng.randbytes(1) + content[at + 1 :]
    return rng.choice([replaced, replaced, replaced, flipped, content[:at], content + line, content.replace(line, b"")])


def _damaged(name: str, content: bytes, rng: random.Random) -> bytes:
    with suppress(ValueError, yaml.YAMLError):
        if name == "benchmark.yml" and rng.random() < 0.8:
            config = yaml.safe_load(content)
            key = rng.choice(["sources", "sources", "method"])
            whole = not isinstance(config, dict) or key not in config or rng.random() < 0.2
            return json.dumps(
                _damaged_tree(config, rng) if whole else config | {key: _damaged_tree(config[key], rng)}
            ).encode()
        if rng.random() < 0.8:
            return json.dumps(_damaged_tree(json.loads(content), rng)).encode()
    return _damaged_bytes(content, rng)


def _any_answer(question: Question, rng: random.Random) -> Any:
    replies = [*question.choices, "1,2", "all", "none", "yes", "no", "1 to 5", "-3", "Aster", "2026-03"]
    while question.suggestion is None or rng.random() < 0.4:
        with suppress(ValueError):
            return question.parse(rng.choice(replies))
    return None


def _add(folder: Path, results: list[Path], rng: random.Random) -> None:
    """As a new benchmark, a model or a wave; with no answers, the suggested ones or any."""
    interview = rng.choice([Interview(), Interview(yes=True), Interview(lambda question: _any_answer(question, rng))])
    added = draft.add(results, folder.parent, "drafted", interview).folder
    if rng.random() < 0.5:
        extending.wave(results, rng.choice([folder, added]), None, None, None, interview)
    else:
        extending.into(results, rng.choice([folder, added]), rng.choice([None, "Fir"]), interview, self_reported=False)


def _exercise(folder: Path, results: list[Path], rng: random.Random) -> None:
    if rng.random() < 0.3:
        _add(folder, results, rng)
    elif rng.random() < 0.1:
        load(results[0].parent, "", draft.for_file(results[0], rng.choice([None, "scale"])), Models({}), Problems())
    else:
        config = benchmark.load(folder, "study")
        input_files.of(folder, config)
        frame = load(folder, "study", config, Models({}), Problems()).frame
        assert len(frame)
        assert not re.search(r"[\x00-\x09\x0b-\x1f]", frame.to_csv(lineterminator="\n"))
        assert config.method.name == "reported" or not frame.duplicated(list(judgments.KEY)).any()


def trial(seed: int) -> str:
    """Gives "result" or "refused". Anything else is raised."""
    rng = random.Random(seed)
    files = dict(rng.choice(samples()))
    for name in rng.choices(list(files), k=rng.choice([1, 1, 2, 3])):
        files[name] = _damaged(name, files[name], rng)
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(delimited, "LARGE", rng.choice([0, delimited.LARGE])),
        warnings.catch_warnings(action="error"),
    ):
        folder = Path(scratch, "study")
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        try:
            _exercise(folder, [folder / name for name in files if name != "benchmark.yml"], rng)
        except InputError as error:
            assert any(not problem.warning for problem in error.problems)
            assert all(problem.cause and problem.fix for problem in error.problems), error
            str(error).encode()
            return "refused"
    return "result"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1, help="the first trial's seed")
    arguments = parser.parse_args()
    outcomes: Counter[str] = Counter()
    for seed in range(arguments.seed, arguments.seed + arguments.runs):
        try:
            outcomes[trial(seed)] += 1
        except Exception as error:
            outcomes["crashed"] += 1
            frames = traceback.extract_tb(error.__traceback__)
            place = next(frame for frame in reversed(frames) if "site-packages" not in frame.filename)
            print(f"--seed {seed} --runs 1: {Path(place.filename).name}:{place.lineno}: {error!r:.200}")
    print(dict(outcomes))
    return 1 if outcomes["crashed"] else 0


if __name__ == "__main__":
    sys.exit(main())
