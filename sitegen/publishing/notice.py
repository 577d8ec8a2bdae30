"""Packs what one model's developer is sent before publication. It touches neither the site nor the record."""

import io
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from sitegen.config import settings
from sitegen.config.publication import RESULTS
from sitegen.errors import InputError, Problem, Problems, suggest
from sitegen.output.site import Site
from sitegen.pages import notice as letter
from sitegen.pages.notice import Redact
from sitegen.readers.judgments import TEXTS
from sitegen.record.manifest import RELEASES
from sitegen.report.board import Board, by_model
from sitegen.scoring import csvfile, evidence
from sitegen.site import own_files, package
from sitegen.site.load import Choices, score_publication, stopping

# Each row of these is about one model alone.
TABLES = ("estimates", "harms", "requirements", "failures", "failure_levels", "items")
# The zip's comment, by which a later run knows that it may replace the file.
SIGNATURE = b"sitegen notice"
ANOTHER_MODEL = "[another model]"


def _redactor(site: Site, model: str) -> Redact:
    """A judge, a simulated user or a publisher's note may name a rival that is not yet public."""
    registry = site.edition.publication.models
    released = {other for board in site.boards.values() for other in board.record.first_released}

    def spellings(ids: Iterable[str]) -> set[str]:
        return {name.casefold() for id in ids for name in (id, registry.name(id), *registry.get(id).aliases)}

    def makers_and_families(ids: Iterable[str]) -> set[str]:
        """A family is the "Aster" of "Aster 3"."""
        names = [name for id in ids for name in (registry.get(id).developer or "", registry.name(id).split()[0])]
        return {name.casefold() for name in names if len(name) > 3}

    shown = {model, *released}
    rivals = by_model(site.boards).keys() - shown
    public = spellings(shown)
    hidden = (spellings(rivals) | (makers_and_families(rivals) - makers_and_families(shown))) - public
    # The longest first, so that "Aster 3" is not taken for "Aster".
    choices = "|".join(map(re.escape, sorted(public | hidden, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])", re.IGNORECASE)
    return lambda text: pattern.sub(lambda found: ANOTHER_MODEL if found[0].casefold() in hidden else found[0], text)


def _csv(table: pd.DataFrame, redact: Redact, columns: tuple[str, ...]) -> bytes:
    redacted = {name: table[name].astype(str).map(redact) for name in columns if name in table}
    return csvfile.write(table.assign(**redacted))


def _rows(board: Board, frame: pd.DataFrame, model: str, redact: Redact) -> dict[str, bytes]:
    """Text is in the frame only where `evidence` opts in."""
    own = frame[frame["model"] == model]
    texts = {name: own[name] for name in TEXTS if name in own}
    rows = package.shipped_rows(own, board.config).assign(**texts)
    failing = evidence.failing_responses(frame, board.config, model)
    files = {"judgments.csv": _csv(rows, redact, ("item", "cluster", "rater", "simulator", *TEXTS))}
    if len(failing):
        files["failing-responses.csv"] = _csv(failing, redact, ("item", "cluster"))
    return files


def _require_free(root: Path, out: Path) -> None:
    published = (RESULTS, RELEASES, "site", settings.load(root).docs_dir)
    if any(out.resolve().is_relative_to((root / folder).resolve()) for folder in published):
        cause = "The pack would lie in a folder whose files are published."
        raise InputError(Problem("not ours", cause, "Name another place with --out.", str(out)))
    if out.exists():
        is_ours = zipfile.is_zipfile(out) and zipfile.ZipFile(io.BytesIO(out.read_bytes())).comment == SIGNATURE
        if not is_ours:
            raise InputError(own_files.not_ours(out))


def write(root: Path, asked: str, out: Path, reply_by: str, problems: Problems, choices: Choices) -> list[str]:
    """Gives the ids of the benchmarks that the pack covers."""
    _require_free(root, out)
    with stopping(problems):
        scored = score_publication(root, problems, choices)
    site = Site(scored.edition)
    registry = scored.edition.publication.models
    taken = by_model(site.boards)
    model = registry.resolve(asked)
    if model not in taken:
        fix = suggest(asked, taken) or "Add its results first."
        raise InputError(Problem("unknown model", f"No benchmark has results for the model {asked!r}.", fix))
    redact = _redactor(site, model)
    with site.speaking():
        letter.write(site, model, taken[model], reply_by, redact)
    files = {job.address: job.make() for job in site.output.jobs}
    for board in taken[model]:
        tables = {name: board[name].frame for name in TABLES}
        own = {f"{name}.csv": table[table["model"] == model] for name, table in tables.items()}
        made = {name: _csv(table, redact, ("item", "level", "examples")) for name, table in own.items() if len(table)}
        if board.config.ships_rows:
            made |= _rows(board, scored.benchmarks[board.id].frame(), model, redact)
        files |= {f"{board.id}/{name}": data for name, data in made.items()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = SIGNATURE
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    own_files.write_whole(out, packed.getvalue())
    return [board.id for board in taken[model]]
