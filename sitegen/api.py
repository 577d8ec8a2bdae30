"""The Python API: a benchmark's folder, a result file or a data frame in; its tables out."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from sitegen.config import accepted_warnings, benchmark, models, publication, settings, warnings, yamlfile
from sitegen.config.benchmark import Benchmark
from sitegen.config.models import Models
from sitegen.errors import InputError, Problem, Problems
from sitegen.readers import load
from sitegen.readers.judgments import Loaded, second_opinions, simulators
from sitegen.scoring import planning
from sitegen.scoring.rules import KNOWN
from sitegen.scoring.tables import Tables
from sitegen.version import RULES

OF_A_PUBLICATION = ("conflicts", "changes", "harm_changes")


class Scores(Mapping[str, pd.DataFrame]):
    """Every table by its name, computed when first asked for. One that the data cannot support is empty.

    Only a folder in a publication has conflicts and changes: elsewhere an empty table would read as "none".
    """

    def __init__(self, tables: Tables, warnings: list[Problem], folder: Path | None) -> None:
        self.config: Benchmark = tables.benchmark
        """The configuration that was run, with its preset filled in."""
        self.warnings = warnings
        """What `sitegen check` would warn of."""
        self.rules: int = tables.rules.version
        """The version of the scoring rules."""
        self._tables = tables
        self._folder = folder if folder and _in_publication(folder) else None
        self._names = [name for name in tables.rules.shapes if self._folder or name not in OF_A_PUBLICATION]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self:
            raise KeyError(name)
        if name in OF_A_PUBLICATION:
            return self._from_the_publication(name)
        # Later tables are computed from earlier ones, so the caller's edits must not reach ours.
        return self._tables[name].copy(deep=False)

    def __repr__(self) -> str:
        return f"<Scores of {self.config.title!r}>"

    def overall(self) -> pd.DataFrame:
        """The rows of `estimates` that are of no axis or slice. On large data this is quicker than the whole table."""
        return self._tables.overall()

    def plan(self, difference: float | None = None) -> planning.Plan:
        """How many clusters the next wave needs. `difference` is in points, by default a tenth of the scale."""
        if not self.config.method.recomputed or self.rules < 3:
            cause = "A plan needs the ratings themselves, scored under rules 3."
            raise InputError(Problem("cannot plan", cause, "Name a benchmark that is not 'reported'."))
        span = self._tables.study.span
        if difference is not None and not 0 < difference <= span:
            cause = f"A difference of {difference:g} is not possible on this scale."
            raise InputError(Problem("bad value", cause, f"Give one above 0, and at most {span:g}."))
        return planning.plan(self._tables.work, difference)

    def _from_the_publication(self, name: str) -> pd.DataFrame:
        from sitegen.record import conflicts
        from sitegen.site import package
        from sitegen.site.scoring import wave_before

        assert self._folder
        id = self._folder.name
        frame = self._tables.frame
        problems = Problems()
        whole = publication.load(self._folder.parent.parent, problems)
        problems.stop_on_errors()
        if name != "conflicts":
            return Tables(frame, self.config, {}, self.rules, wave_before(whole, id, lambda _: None))[name]
        # Under rules 1 every declared judge made a conflict, and before rules 3 only a declared one.
        aside = second_opinions(frame, self.config) if self.rules >= 2 else []
        judges = package.model_judges(frame) if self.rules >= 3 else []
        return conflicts.table(whole, id, self["ranks"]["model"].unique(), simulators(frame), aside, judges)


def score(
    source: str | os.PathLike[str] | pd.DataFrame,
    method: str | Mapping[str, Any] | None = None,
    *,
    rules: int = RULES,
    progress: Callable[[str], None] = lambda _: None,
    **config: Any,
) -> Scores:
    """Score a benchmark's folder, one result file that needs no mapping, or a data frame of judgments.

    `method` and any other keyword are keys of benchmark.yml, and win over the folder's own. A data frame needs a
    `method`. A folder in a publication's results/ names its models as that publication's models.yml does.
    `rules` is the version of the scoring rules. Raises InputError, whose `problems` hold everything that was found.
    """
    if rules not in KNOWN:
        raise InputError(Problem("bad value", f"There are no rules {rules!r}.", f"Choose one of {sorted(KNOWN)}."))
    if method is not None:
        config["method"] = method if isinstance(method, str) else dict(method)
    problems = Problems()
    registry = Models({})
    folder = None
    file = ""
    if isinstance(source, pd.DataFrame):
        chosen = _validated(_FOR_A_FRAME | _risk_slice(source) | config)
        loaded = load.from_frame(source, chosen, registry, problems)
    else:
        path = _existing(Path(source))
        file = path.as_posix()
        if path.is_dir():
            folder = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its place)
            if folder.parent.name == publication.RESULTS:
                registry = models.load(folder.parent)
            chosen = publication.with_ids(_of_folder(path, config), registry)
            loaded = load.load(path, file, chosen, registry, problems, progress)
            file = f"{file}/{benchmark.FILE}"
        else:
            chosen, loaded = _of_file(path, config, problems, progress)
    progress("Scoring")
    tables = Tables(loaded.frame, chosen, registry.makers, rules)
    names = list(loaded.frame["model"].unique())
    problems.add(*tables.warnings(loaded.headlines, file))
    problems.add(*warnings.namesakes(names, registry, file))
    problems.add(*warnings.strays(chosen, names, file))
    # What only the whole publication can show is not found here, so an entry that accepts nothing is no fault.
    left = Problems()
    left.add(*(p for p in accepted_warnings.applied(problems.found, chosen, file) if p.kind != "nothing to accept"))
    left.stop_on_errors()
    return Scores(tables, left.found, folder)


_FOR_A_FRAME = {"schema": 1, "title": "Judgments", "version": "1", "sources": ["judgments"]}


def _risk_slice(frame: pd.DataFrame) -> dict[str, Any]:
    return {"slices": {"risk": []}} if "risk" in frame else {}


def _in_publication(folder: Path) -> bool:
    return folder.parent.name == publication.RESULTS and (folder.parent.parent / settings.FILE).is_file()


def _existing(path: Path) -> Path:
    if not path.exists():
        raise InputError(Problem("missing file", "There is no such file or folder.", "Correct the path.", str(path)))
    return path.parent if path.name == benchmark.FILE else path


def _validated(values: dict[str, Any]) -> Benchmark:
    """For keys that stand in no file, and so on no line."""
    if "method" not in values:
        raise InputError(Problem("unknown method", "A data frame has no method.", "Pass one, such as method='rubric'."))
    try:
        return yamlfile.Document("", "").validate(Benchmark, values)
    except InputError as error:
        raise InputError(*(replace(problem, row=None) for problem in error.problems)) from None


def _of_folder(folder: Path, config: dict[str, Any]) -> Benchmark:
    if not (folder / benchmark.FILE).exists():
        fix = "Name one benchmark's folder, such as results/NAME, or make one with 'sitegen add FILE'."
        raise InputError(Problem("missing file", f"There is no {benchmark.FILE} here.", fix, folder.as_posix()))
    own = benchmark.load(folder, folder.as_posix())
    return _validated(own.model_dump(exclude_unset=True) | config) if config else own


def _of_file(
    path: Path, config: dict[str, Any], problems: Problems, progress: Callable[[str], None]
) -> tuple[Benchmark, Loaded]:
    from sitegen.drafting import draft

    method = config.get("method")
    # Options that the caller spells out leave nothing to guess, and any plain method stands in for them.
    named = method if method is None or isinstance(method, str) else "rubric"
    rest = {key: value for key, value in config.items() if key != "method" or not isinstance(value, str)}
    # The file that the user names may be a link to anywhere.
    real = path.resolve() if path.is_symlink() else path
    chosen = draft.for_file(real, named)
    chosen = _validated(chosen.model_dump(exclude_unset=True) | rest) if rest else chosen
    shown = "" if real.parent == Path() else real.parent.as_posix()
    return chosen, load.load(real.parent, shown, chosen, Models({}), problems, progress)
