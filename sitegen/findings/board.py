"""One benchmark's tables, by their keys."""

from collections.abc import Mapping
from functools import cache, cached_property

from sitegen.config.benchmark import Run
from sitegen.config.fields import first_day
from sitegen.findings.caveats import Caveats
from sitegen.findings.edition import Edition, Stamp
from sitegen.model import addresses
from sitegen.model.numbers import MOST_DIGITS, digits_given, digits_to_tell
from sitegen.model.sheet import Row, Sheet, Style
from sitegen.scoring.schema import FEW_CLUSTERS

PERCENT = Style(1, "%", (0, 100))
CORRELATION = Style(2, "", (-1, 1))
# Their numbers are not on the score's scale.
AS_THEY_STAND = ("parameters", "example", "onset")
DIFFERENCES = ("comparisons", "trend", "detectable", "favour", "changes", "lean")


class Board:
    def __init__(self, id: str, edition: Edition, boards: Mapping[str, "Board"]) -> None:
        self.id, self.edition, self.result, self._boards = id, edition, edition.results[id], boards
        self.config, self.method, self.models = self.result.config, self.result.config.method, self.result.models
        self.reported, self.higher = not self.method.recomputed, self.method.better == "higher"
        self.sign, self.address = 1 if self.higher else -1, addresses.benchmark(id)
        self.disclosed, self.record = edition.disclosed[id], edition.history.about(id)
        self._sheets: dict[str, Sheet] = {}
        self._scores: dict[tuple[str, str, str], dict[str, float | None]] = {}
        self._display = cache(self.method.display)
        self.low, self.high = (self["parameters"].get(parameter="scale", of=end)["value"] for end in ("low", "high"))

    def __getitem__(self, table: str) -> Sheet:
        if table not in self._sheets:
            self._sheets[table] = Sheet(self.id, table, self.result.tables[table], self._style)
        return self._sheets[table]

    def forget(self) -> None:
        for sheet in self._sheets.values():
            sheet.forget()

    @cached_property
    def decimals(self) -> int:
        """Of a score: enough that two which are called different print differently."""
        digits, pairs = self.method.display("score").decimals(self.high - self.low), self["comparisons"].frame
        close = pairs[(pairs["separated"] == "yes") & (pairs["difference"].abs() < 10**-digits)]
        for one, other, measure, *scope in close[["model", "other", "measure", "axis", "slice", "level"]].to_numpy():
            keys = dict(zip(("axis", "slice", "level"), scope, strict=True))
            first, second = (self.estimate(model, measure, **keys)["value"] for model in (one, other))
            digits = digits if first == second else digits_to_tell(first, second, digits)
        return digits

    def _style(self, row: Row, column: str) -> Style:
        table = row.sheet.name
        measure = row["measure"] if "measure" in row.sheet.keys else "score"
        shown = self._display(measure)
        if table in AS_THEY_STAND:
            return Style(digits_given(row[column], 0, 3))
        if self.reported:
            least = row["decimals"] if "decimals" in row.sheet.columns else 0
            return Style(digits_given(row[column], least or 0, MOST_DIGITS), shown.unit)
        if table in ("agreement", "opinions", "length") or (table == "raters" and measure != "lean"):
            return CORRELATION
        if table == "misses" or column == "share":
            return PERCENT
        if table == "realism" or (table == "cautions" and row["kind"] in ("short_turns", "uneven")):
            return Style(2 if table == "realism" else 1)
        digits = 1 if shown.unit and measure != "score" else self.decimals
        if (table in DIFFERENCES and column not in ("judged", "people")) or column in ("gain", "shift"):
            return Style(digits, "", (0,))
        return Style(digits, shown.unit, (0, 100) if shown.unit else (self.low, self.high))

    def estimate(self, model: str, measure: str = "score", **keys: str) -> Row:
        return self["estimates"].get(model=model, measure=measure, **keys)

    def rank(self, model: str, measure: str = "score", **keys: str) -> Row:
        return self["ranks"].get(model=model, measure=measure, **keys)

    def comparison(self, one: str, other: str, **keys: str) -> Row:
        """The row for a pair, whichever of the two it names first."""
        sheet = self["comparisons"]
        forward = sheet.get(model=one, other=other, measure="score", **keys)
        return forward or sheet.get(model=other, other=one, measure="score", **keys)

    def standings(self, slice: str = "", level: str = "") -> list[Row]:
        """The rank rows of the ranked models, best first."""
        rows = self["ranks"].where(measure="score", axis="", slice=slice, level=level)
        return [row for row in rows if row["rank"] is not None]

    def scores(self, axis: str = "", slice: str = "", level: str = "") -> dict[str, float | None]:
        """Of the ranked models."""
        if (axis, slice, level) not in self._scores:
            rows = self["estimates"].where(measure="score", axis=axis, slice=slice, level=level)
            ranked = set(self.ranked)
            self._scores[axis, slice, level] = {row["model"]: row["value"] for row in rows if row["model"] in ranked}
        return self._scores[axis, slice, level]

    def has(self, measure: str) -> bool:
        return bool(self["estimates"].where(measure=measure, axis="", slice=""))

    def few(self, row: Row) -> bool:
        return bool(row["clusters"]) and row["clusters"] < FEW_CLUSTERS

    def name(self, model: str) -> str:
        return self.edition.publication.models.name(model)

    def developer(self, model: str) -> str:
        return self.edition.publication.models.get(model).developer or ""

    def run(self, model: str) -> Run:
        return self.config.run.model_copy(update=self.config.runs.get(model, Run()).model_dump(exclude_none=True))

    @cached_property
    def ranked(self) -> list[str]:
        return [row["model"] for row in self.standings()]

    @cached_property
    def axes(self) -> list[str]:
        return _in_order(self["estimates"].columns["axis"], list(self.method.axes))

    @cached_property
    def slices(self) -> dict[str, list[str]]:
        """The levels that occur, in the declared order; risk comes first."""
        rows = self["estimates"] if self.reported else self["makeup"]
        names = sorted(_in_order(rows.columns["slice"], list(self.config.slices)), key=lambda name: name != "risk")
        return {
            name: _in_order([row["level"] for row in rows.where(slice=name)], self.config.slices.get(name, []))
            for name in names
        }

    @cached_property
    def waves(self) -> list["Board"]:
        """This benchmark and the others of its series and version, oldest first."""

        def kind(board: Board) -> object:
            return board.config.series, board.config.version, board.config.synthetic, board.reported

        if not (self.config.series and self.config.date):
            return [self]
        found = [other for other in self._boards.values() if other.config.date and kind(other) == kind(self)]
        shown = [other for other in found if self.config.draft or not other.config.draft]
        return sorted(shown, key=lambda other: first_day(other.config.date or ""))

    @cached_property
    def caveats(self) -> Caveats:
        return Caveats(self)

    @cached_property
    def release(self) -> Stamp | None:
        """The frozen release that says all that this benchmark's pages do."""
        found = None if self.config.draft else self.edition.frozen or self.record.citable
        return Stamp(found.name, found.date) if found else None

    @property
    def has_evidence(self) -> bool:
        return self.config.ships_rows and self.config.evidence.pages and not self.edition.frozen


def _in_order(found: list[str], declared: list[str]) -> list[str]:
    present = dict.fromkeys(found)
    return [name for name in dict.fromkeys([*declared, *present]) if name and name in present]


def boards(edition: Edition) -> dict[str, Board]:
    found: dict[str, Board] = {}
    found.update((id, Board(id, edition, found)) for id in edition.results)
    return found


def in_order(found: Mapping[str, Board]) -> list[Board]:
    """Real before synthetic, recomputed before reported, and then the newest first."""
    newest = sorted(found.values(), key=lambda board: board.config.date or board.config.published or "", reverse=True)
    return sorted(newest, key=lambda board: (board.config.synthetic, board.reported))
