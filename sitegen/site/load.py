"""Reads a publication's folder, scores its benchmarks, and compares them with its releases."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from sitegen.config import accepted_warnings, benchmark, publication, settings
from sitegen.config.corrections import Correction
from sitegen.config.publication import RESULTS, Publication
from sitegen.errors import InputError, Problems
from sitegen.record import changes, conflicts, history, withdrawals
from sitegen.record.history import History
from sitegen.record.result import Result
from sitegen.report.edition import Edition
from sitegen.site import manifests, package, scoring
from sitegen.site.cache import Cache
from sitegen.site.scoring import Progress, Scored

# What a build reads, beside mkdocs.yml and the content folder.
FOLDERS = (RESULTS, "releases", "templates")


@dataclass(frozen=True)
class Choices:
    """What a command's flags ask for. `check_drafts` reads the drafts for their problems, without showing them."""

    drafts: bool = False
    cache: bool = True
    progress: Progress = lambda _: None
    strict: bool = False
    check_drafts: bool = False


@dataclass(frozen=True)
class ScoredPublication:
    edition: Edition
    benchmarks: dict[str, Scored]
    cache: Cache


@contextmanager
def stopping(problems: Problems, *, strict: bool = False) -> Iterator[None]:
    """Raises InputError with everything found so far, if that or the block holds an error."""
    try:
        yield
    except InputError as error:
        problems.add(*(problem for problem in error.problems if problem not in problems.found))
        raise InputError(*problems.found) from None
    problems.stop_on_errors(strict=strict)


def score_publication(root: Path, problems: Problems, choices: Choices) -> ScoredPublication:
    """It goes on past errors, to find them all. See `problems` before trusting the result."""
    settings.require_publication(root)
    cache = Cache(root if choices.cache else None)
    whole = publication.load(root, problems)

    scored: dict[str, Scored] = {}
    for id, config in whole.benchmarks.items():
        if choices.drafts or choices.check_drafts or not config.draft:
            with problems.collecting():
                scored[id] = scoring.score(whole, id, cache, choices.progress)
    problems.add(*scoring.two_spellings(whole, [one.result for one in scored.values()]))
    if not problems.errors:
        tested = {model for one in scored.values() for model in package.models_of(one.result)}
        problems.add(*conflicts.unknown_models(whole, tested), *settings.ignored(root))

    shown = {id: one for id, one in scored.items() if choices.drafts or not one.result.config.draft}
    results = {id: one.result for id, one in shown.items()}
    disclosed = {id: scoring.declared(whole, result) for id, result in results.items()}
    whole = replace(whole, corrections=[_publishable(fix, whole, results) for fix in whole.corrections])
    found = Edition(whole, results, disclosed, History())
    record = _history(found, shown, problems)

    for id, one in scored.items():
        own = list(one.problems)
        if id in record.now.boards:
            own += withdrawals.still_public(record.releases, id, record.now.boards[id])
        problems.add(*accepted_warnings.applied(own, one.result.config, f"{RESULTS}/{id}/{benchmark.FILE}"))
    return ScoredPublication(replace(found, history=record), shown, cache)


def _publishable(fix: Correction, whole: Publication, results: dict[str, Result]) -> Correction:
    """A site ships its corrections, so they lose the figures that their benchmark has since come to withhold."""
    config = whole.benchmarks.get(fix.benchmark or "")
    if not config or not {"labels", "weights"} & set(config.withhold):
        return fix
    result = results.get(fix.benchmark or "")
    shown = set(map(tuple, result.tables["estimates"][changes.KEYS].to_numpy())) if result else set()

    def is_shown(keys: list[str]) -> bool:
        model, measure, *parts = keys
        is_overall_score = measure == "score" and not any(parts)
        return is_overall_score or (whole.models.resolve(model), measure, *parts) in shown

    return fix.narrowed(is_shown)


def _history(edition: Edition, scored: dict[str, Scored], problems: Problems) -> History:
    own = Problems()
    found = History()
    with own.collecting():
        data = {address: file for one in scored.values() for address, file in one.files.items()}
        found = history.load(edition.publication, manifests.snapshot(edition, data), own)
    # A benchmark that could not be read would look as if it had been removed.
    problems.add(*(own.errors if problems.errors else own.found))
    return found


def edition(root: Path, problems: Problems, *, drafts: bool = False) -> Edition:
    """A publication, scored and with its history. Raises InputError; warnings stay in `problems`."""
    with stopping(problems):
        scored = score_publication(root, problems, Choices(drafts))
    return scored.edition
