"""One benchmark as a site shows it: its tables by their keys, and what follows from them alone."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cache, cached_property, wraps
from typing import Any, TypeVar

from sitegen.config.benchmark import Run
from sitegen.config.fields import first_day
from sitegen.report import addresses
from sitegen.report.edition import Edition, Stamp
from sitegen.report.numbers import digits_given, digits_to_tell
from sitegen.report.table import PublishedTable, Row, Style
from sitegen.scoring.schema import FEW_CLUSTERS

PERCENT = Style(1, "%", (0, 100))
CORRELATION = Style(2, "", (-1, 1))
# The numbers of these tables are not on the score's scale.
PRINTED_AS_GIVEN = ("parameters", "example", "onset")
DIFFERENCES = ("comparisons", "trend", "detectable", "favour", "changes", "harm_changes", "lean")
T = TypeVar("T")


class Board:
    def __init__(self, id: str, edition: Edition, boards: Mapping[str, "Board"]) -> None:
        self.id = id
        self.edition = edition
        self.others = boards
        self.result = edition.results[id]
        self.config = self.result.config
        self.method = self.config.method
        self.models = self.result.models
        self.reported = not self.method.recomputed
        self.higher = self.method.better == "higher"
        self.sign = 1 if self.higher else -1
        self.address = addresses.benchmark(id)
        self.disclosed = edition.disclosed[id]
        self.record = edition.history.about(id)
        self.remembered: dict[Any, Any] = {}
        self._tables: dict[str, PublishedTable] = {}
        self._display = cache(self.method.display)
        self.low: float = self["parameters"].get(parameter="scale", of="low")["value"]
        self.high: float = self["parameters"].get(parameter="scale", of="high")["value"]

    def __getitem__(self, name: str) -> PublishedTable:
        if name not in self._tables:
            self._tables[name] = PublishedTable(self.id, name, self.result.tables[name], self._style)
        return self._tables[name]

    def forget(self) -> None:
        """Frees what was worked out from the tables. It comes back when it is asked for."""
        self._tables.clear()
        self.remembered.clear()

    @cached_property
    def decimals(self) -> int:
        """Of a score: enough that two which are called different print differently."""
        digits = self.method.display("score").decimals(self.high - self.low)
        pairs = self["comparisons"].frame
        ahead = (pairs["separated"] == "yes") & (pairs["measure"] == "score")
        narrow = pairs[ahead & (pairs["difference"].abs() < 10**-digits)]
        for model, other, name, level in narrow[["model", "other", "slice", "level"]].to_numpy():
            first, second = (self.estimate(one, slice=name, level=level)["value"] for one in (model, other))
            if first != second:
                digits = digits_to_tell(first, second, digits)
        return digits

    def _measure_of(self, row: Row) -> str:
        if row.table.name == "requirements":
            return self.config.requirements[row["requirement"]].measure
        if row.table.name == "harm_changes":
            return "harm_rate"
        return str(row["measure"]) if "measure" in row.table.keys else "score"

    def _style(self, row: Row, column: str) -> Style:
        table = row.table.name
        measure = self._measure_of(row)
        unit = self._display(measure).unit
        if table in PRINTED_AS_GIVEN or column == "turn":
            return Style(digits_given(row[column], most=3))
        if column == "limit":
            return Style(digits_given(row[column]), unit)
        if self.reported:
            least = row["decimals"] if "decimals" in row.table.columns else 0
            return Style(digits_given(row[column], least or 0), unit)
        if table in ("agreement", "opinions", "length") or (table == "raters" and measure != "lean"):
            return CORRELATION
        if table == "misses" or column == "share":
            return PERCENT
        if table == "realism":
            return Style(2)
        if table == "cautions" and row["kind"] in ("short_turns", "uneven"):
            return Style(1)
        digits = 1 if unit and measure != "score" else self.decimals
        if (table in DIFFERENCES and column not in ("judged", "people")) or column in ("gain", "shift"):
            return Style(digits, threshold=0, span=100 if unit else self.high - self.low)
        if measure in ("signed", "penalty", "forgiven", "change"):
            return Style(digits, unit, threshold=0)
        return Style(digits, unit, (0, 100) if unit else (self.low, self.high))

    def estimate(self, model: str, measure: str = "score", **keys: str) -> Row:
        return self["estimates"].get(model=model, measure=measure, **keys)

    def harms(self, model: str, **keys: str) -> Row:
        return self["harms"].get(model=model, **keys)

    def rank(self, model: str, measure: str = "score", **keys: str) -> Row:
        return self["ranks"].get(model=model, measure=measure, **keys)

    def comparison(self, one: str, other: str, measure: str = "score", **keys: str) -> Row:
        """The row for a pair, whichever of the two it names first."""
        table = self["comparisons"]
        forward = table.get(model=one, other=other, measure=measure, **keys)
        return forward or table.get(model=other, other=one, measure=measure, **keys)

    def standings(self, slice: str = "", level: str = "") -> list[Row]:
        """The rank rows of the ranked models, best first."""
        rows = self["ranks"].where(measure="score", axis="", slice=slice, level=level)
        return [row for row in rows if row["rank"] is not None]

    def has(self, measure: str) -> bool:
        return bool(self["estimates"].where(measure=measure, axis="", slice=""))

    def few(self, row: Row) -> bool:
        return bool(row["clusters"]) and row["clusters"] < FEW_CLUSTERS

    def name(self, model: str) -> str:
        return self.edition.publication.models.name(model)

    def developer(self, model: str) -> str:
        return self.edition.publication.models.get(model).developer or ""

    def run(self, model: str) -> Run:
        own = self.config.runs.get(model, Run())
        return self.config.run.model_copy(update=own.model_dump(exclude_none=True))

    @property
    def marks_harm(self) -> bool:
        return len(self["harms"]) > 0

    @cached_property
    def ranked(self) -> list[str]:
        return [row["model"] for row in self.standings()]

    @cached_property
    def axes(self) -> list[str]:
        """Those that were rated."""
        return _in_order(self["estimates"].columns["axis"], list(self.method.axes))

    @cached_property
    def slices(self) -> dict[str, list[str]]:
        """The levels that occur, in the declared order. Risk comes first."""
        table = self["estimates"] if self.reported else self["makeup"]
        found = {}
        for name in sorted(_in_order(table.columns["slice"], list(self.config.slices)), key=lambda one: one != "risk"):
            levels = [row["level"] for row in table.where(slice=name)]
            found[name] = _in_order(levels, self.config.slices.get(name, []))
        return found

    @property
    def risk_levels(self) -> list[str]:
        return self.slices.get("risk", [])

    @cached_property
    def waves(self) -> list["Board"]:
        """This benchmark and the others of its series and version, oldest first."""

        def kind(board: Board) -> object:
            return board.config.series, board.config.version, board.config.synthetic, board.reported

        if not (self.config.series and self.config.date):
            return [self]
        found = [other for other in self.others.values() if other.config.date and kind(other) == kind(self)]
        shown = [other for other in found if self.config.draft or not other.config.draft]
        return sorted(shown, key=lambda other: first_day(other.config.date or ""))

    @property
    def is_latest_wave(self) -> bool:
        return self.waves[-1].config.date == self.config.date

    @cached_property
    def release(self) -> Stamp | None:
        """The frozen release that says all that this benchmark's pages do."""
        found = self.edition.frozen or self.record.citable
        if self.config.draft or not found:
            return None
        return Stamp(found.name, found.date)

    @cached_property
    def as_first_released(self) -> "Board":
        """For pictures and PDFs. They name the first release that said the same, so later ones can share the file."""
        first = self.record.unchanged_since
        if not (self.release and first):
            return self
        earlier = copy(self)
        earlier.release = Stamp(first.name, first.date)
        return earlier

    @property
    def has_evidence(self) -> bool:
        return self.config.ships_rows and self.config.evidence.pages and not self.edition.frozen


def once_per_board(work: Callable[..., T]) -> Callable[..., T]:
    """Keeps a function's result on the board that is its first argument."""

    @wraps(work)
    def remembering(board: Board, *arguments: str) -> T:
        key = (work, arguments)
        if key not in board.remembered:
            board.remembered[key] = work(board, *arguments)
        result: T = board.remembered[key]
        return result

    return remembering


def at_risk(level: str) -> dict[str, str]:
    """The keys of a risk level's rows, or of the overall ones if it is blank."""
    return {"slice": "risk", "level": level} if level else {}


def _in_order(found: list[str], declared: list[str]) -> list[str]:
    present = dict.fromkeys(found)
    return [name for name in dict.fromkeys([*declared, *present]) if name and name in present]


def boards(edition: Edition) -> dict[str, Board]:
    found: dict[str, Board] = {}
    for id in edition.results:
        found[id] = Board(id, edition, found)
    return found


def in_order(found: Mapping[str, Board]) -> list[Board]:
    """Real before synthetic, recomputed before reported, and then the newest first."""
    newest = sorted(found.values(), key=lambda board: board.config.date or board.config.published or "", reverse=True)
    return sorted(newest, key=lambda board: (board.config.synthetic, board.reported))


def by_model(found: Mapping[str, Board]) -> dict[str, list[Board]]:
    taken: dict[str, list[Board]] = {}
    for board in in_order(found):
        for model in board.models:
            taken.setdefault(model, []).append(board)
    return taken
