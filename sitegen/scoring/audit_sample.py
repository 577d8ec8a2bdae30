"""Draws the random sample for an audit: a blind sheet for the raters, and the key that `use: audit` joins to it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from sitegen.config import benchmark, models, publication
from sitegen.config.benchmark import Benchmark, Evidence
from sitegen.errors import InputError, Problem, Problems
from sitegen.readers import load, privacy
from sitegen.scoring import csvfile
from sitegen.scoring.schema import FEW_CLUSTERS
from sitegen.scoring.study import RESPONSE
from sitegen.scoring.tables import Tables

# What a rater is asked about. Nothing here is the judge's, or names a model.
ASKED = ("turn", "axis", "criterion", "points", "baseline")
SHOWN = ("criterion_text", "transcript")


@dataclass(frozen=True)
class Drawn:
    """`source` is the entry to add under `sources`."""

    source: str
    advice: str


def _ticket(seed: int, *names: str) -> str:
    """A lottery that no library's version, and no order of rows, can change."""
    return hashlib.sha256("\0".join([str(seed), *names]).encode()).hexdigest()


def _filled(rows: pd.DataFrame, names: tuple[str, ...]) -> list[str]:
    return [name for name in names if name in rows and (rows[name].notna() & (rows[name] != "")).any()]


def draw(tables: Tables, clusters: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The sheet and its key. Each model gets its clusters with the lowest tickets, so a shared test stays paired."""
    rows = tables.frame.iloc[tables.study.rows.index]
    tickets = {name: _ticket(seed, name) for name in rows["cluster"].unique()}
    held = rows[["model", "cluster"]].drop_duplicates().astype("str")
    chosen = held.sort_values("cluster", key=lambda names: names.map(tickets)).groupby("model").head(clusters)
    rows = rows.merge(chosen)
    rows["response"] = ["r" + _ticket(seed, *names)[:12] for names in rows[list(RESPONSE)].to_numpy(str).tolist()]
    rows = rows.sort_values("response", kind="stable")
    asked = _filled(rows, ASKED)
    shown = _filled(rows, SHOWN)
    sheet = rows.drop_duplicates(["response", *asked])[["response", *asked, *shown]].assign(rater="", verdict="")
    if "transcript" in shown:
        texts = rows[rows["transcript"] != ""].astype({"transcript": "str"}).groupby("response")["transcript"].first()
        sheet["transcript"] = sheet["response"].map(texts).mask(sheet["response"].duplicated()).fillna("")
    known = dict.fromkeys([*RESPONSE, "cluster", "perspective", *tables.benchmark.slices])
    return sheet, rows.drop_duplicates("response")[["response", *_filled(rows, tuple(known))]]


def _scored(folder: Path, progress: Callable[[str], None]) -> tuple[Tables, list[str]]:
    """With the texts that the raters need, whether or not the site shows them, and the ids as the files have them."""
    results = folder.absolute().parent
    shown = folder.as_posix()
    registry = models.load(results) if results.name == publication.RESULTS else models.Models({})
    config: Benchmark = publication.with_ids(benchmark.load(folder, shown), registry)
    if not config.method.recomputed:
        raise InputError(Problem("bad value", "Reported figures have no responses to sample.", "Name another.", shown))
    config = config.model_copy(update={"evidence": Evidence(criteria=True, transcripts=True)})
    given: list[str] = []
    frame = load.load(folder, shown, config, registry, Problems(), progress, unhashed=given.extend).frame
    return Tables(frame, config, {}), given


def _as_given(key: pd.DataFrame, unhash: Callable[[str], str]) -> pd.DataFrame:
    """Beside each hashed id, the one by which the publisher can find the conversation."""
    ids = key.filter(privacy.IDS).astype("str")
    plain = ids.map(unhash)
    return key.join(plain.loc[:, (plain != ids).any()].map(csvfile.defuse).add_suffix("_as_given"))


def write(folder: Path, name: str, clusters: int, seed: int, progress: Callable[[str], None]) -> Drawn:
    paths = [folder / f"{name}.csv", folder / f"{name}-key.csv"]
    for path in (path for path in paths if path.exists() or path.is_symlink()):
        fix = "It may hold ratings, so it is left alone. Choose another --name, or remove it."
        raise InputError(Problem("file exists", "There is already such a file.", fix, path.as_posix()))
    tables, given = _scored(folder, progress)
    sheet, key = draw(tables, clusters, seed)
    # Only the sheet is for a spreadsheet. The key's names must be read back exactly as they are.
    paths[0].write_bytes(b"\xef\xbb\xbf" + csvfile.write(sheet))
    unhash = privacy.unhashing(given, tables.benchmark.rater_key)
    _as_given(key, unhash).to_csv(paths[1], index=False, lineterminator="\n")
    joined = list(key.columns[1:])
    # Where the scored rows name no cluster, the audit's rows must not either.
    if (key["cluster"].astype("str") == key["item"].astype("str")).all():
        joined.remove("cluster")
    columns = ", ".join(f"{column!r}: {column!r}" for column in joined)
    join = f"{{path: {paths[1].name}, by: {{response: response}}, columns: {{{columns}}}}}"
    advice = [
        f"Drew {len(key):,} responses with the seed {seed}. Raters fill in 'rater' and 'verdict' in {paths[0]}.",
        f"Keep {paths[1].name} from them: it names the models.",
    ]
    if "transcript" not in sheet:
        advice.append("The results hold no conversations, so use the key to hand each one out under its code.")
    if key.groupby("model")["cluster"].nunique().min() < FEW_CLUSTERS:
        advice.append(f"A model with under {FEW_CLUSTERS} clusters in the sample gets no corrected score.")
    advice.append(f"When the sheet is filled in, add this under 'sources' in {benchmark.FILE}:")
    return Drawn(f"  - {{path: {paths[0].name}, use: audit, join: {join}}}", "\n".join(advice))
