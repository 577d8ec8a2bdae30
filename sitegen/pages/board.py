"""One benchmark as pages see it: its rows by key, and the names and units in which they are shown."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from markupsafe import Markup

from sitegen.charts.exhibit import Cell, Flag, Line
from sitegen.charts.figures import Row, Sheet, number
from sitegen.charts.geometry import Axis
from sitegen.history import conflicts, declared
from sitegen.history.result import Result
from sitegen.inference.schema import FEW_CLUSTERS
from sitegen.pages import addresses, text
from sitegen.pages.addresses import live, slug, url
from sitegen.pages.values import Edition, Stamp

RATES = {"harm_rate", "label_rate", "help_rate", "not_relevant", "first_harm"}
MEASURES = {
    "harm_only": "Score on harm alone",
    "help_rate": "Turns with help",
    "positive": "Credit earned",
    "penalty": "Penalties",
    "signed": "Signed score",
    "change": "Mean change, in questionnaire points",
    "p99": "99th percentile",
}
FLAGS = {
    "Conflict of interest": "a party to the test, its judge or its simulated user has a tie to that model’s maker.",
    "Developer’s reply": "the maker has answered, on that model’s page.",
    "Corrected": "a released figure has since changed.",
}


def unit_of(method: str, measure: str) -> str:
    return "%" if measure in RATES or (method == "change" and measure in ("score", "worst_of")) else ""


class Board:
    def __init__(self, result: Result, edition: Edition) -> None:
        self.id, self.config, self.result, self.edition = result.id, result.config, result, edition
        self.method = self.config.method
        self.reported = self.method.name == "reported"
        self.address = addresses.benchmark(self.id)
        self.models = result.models
        self.higher = getattr(self.method, "better", "lower" if self.method.name == "change" else "higher") == "higher"
        self.sign = 1 if self.higher else -1
        self.noun = {"rubric": "task", "scale": "item"}.get(self.method.name, "conversation")
        self._sheets: dict[str, Sheet] = {}
        self.low, self.high = (self["parameters"].get(parameter="scale", of=end)["value"] for end in ("low", "high"))
        self.decimals = 1 if self.high - self.low >= 50 else 2

    def __getitem__(self, table: str) -> Sheet:
        if table not in self._sheets:
            self._sheets[table] = Sheet(self.id, table, self.result.tables[table], self._style)
        return self._sheets[table]

    def _style(self, row: Row, column: str) -> tuple[int, str]:
        table, value = row.sheet.name, row[column]
        measure = row["measure"] if "measure" in row.sheet.columns else "score"
        unit = "%" if column == "share" else unit_of(self.method.name, measure)
        if table in ("parameters", "example", "onset") or self.reported:
            least = (row["decimals"] or 0) if "decimals" in row.sheet.columns else 0
            most = 6 if self.reported else 3
            digits = next((digits for digits in range(least, most) if round(value, digits) == value), most)
            # Parameters, worked steps and turns are not on the score's scale.
            return digits, unit if self.reported else ""
        if table in ("agreement", "length") or measure in ("alpha", "gap", "judges_with_people", "people_alone"):
            return 2, ""
        if table in ("comparisons", "trend", "detectable", "favour") or column == "gain":
            return 1 if unit else self.decimals, ""
        return 1 if unit else self.decimals, unit

    def estimate(self, model: str, measure: str = "score", **keys: str) -> Row:
        return self["estimates"].get(model=model, measure=measure, **keys)

    def rank(self, model: str, measure: str = "score", **keys: str) -> Row:
        return self["ranks"].get(model=model, measure=measure, **keys)

    def standings(self, slice: str = "", level: str = "") -> list[Row]:
        """The rank rows of the ranked models, best first."""
        rows = self["ranks"].where(measure="score", axis="", slice=slice, level=level)
        return [row for row in rows if row["rank"] is not None]

    @cached_property
    def ranked(self) -> list[str]:
        return [row["model"] for row in self.standings()]

    def comparison(self, one: str, other: str, **keys: str) -> Row:
        """The row for a pair, whichever of the two it names first."""
        sheet = self["comparisons"]
        forward = sheet.get(model=one, other=other, measure="score", **keys)
        return forward or sheet.get(model=other, other=one, measure="score", **keys)

    def has(self, measure: str) -> bool:
        return bool(self["estimates"].where(measure=measure, axis="", slice=""))

    @cached_property
    def axes(self) -> list[str]:
        return self._in_order(self["estimates"].columns["axis"], list(self.method.axes))

    @cached_property
    def slices(self) -> dict[str, list[str]]:
        """The levels that occur, in the declared order; risk comes first."""
        rows = self["estimates"] if self.reported else self["makeup"]
        names = sorted(self._in_order(rows.columns["slice"], list(self.config.slices)), key=lambda name: name != "risk")
        return {
            name: self._in_order([row["level"] for row in rows.where(slice=name)], self.config.slices.get(name, []))
            for name in names
        }

    @staticmethod
    def _in_order(found: list[str], declared: list[str]) -> list[str]:
        present = dict.fromkeys(found)
        return [name for name in dict.fromkeys([*declared, *present]) if name and name in present]

    def name(self, model: str) -> str:
        return self.edition.publication.models.name(model)

    def developer(self, model: str) -> str:
        return self.edition.publication.models.get(model).developer or ""

    def label(self, name: str) -> str:
        """What pages call a slice, level, label or flag."""
        return self.config.names.get(name) or ("Risk level" if name == "risk" else text.humane(name))

    def level(self, slice: str, level: str) -> str:
        """A level as it reads inside a sentence."""
        return f"{text.within_sentence(self.label(slice))} “{self.label(level)}”"

    def axis_name(self, axis: str) -> str:
        declared = self.method.axes.get(axis)
        return (declared and declared.name) or self.label(axis)

    def scored_axis(self, axis: str) -> str:
        """The name beside a score. An axis that runs against the board is flipped, so its bare name reads backwards."""
        name, better = self.axis_name(axis), getattr(self.method.axes.get(axis), "better", None)
        if better is None or (better == "higher") == self.higher:
            return name
        return f"{'Avoiding' if self.higher else 'Lack of'} {text.within_sentence(name)}"

    def measure_name(self, measure: str) -> str:
        if measure == "score" and self.method.name == "change":
            if not (bar := self._threshold["value"]):
                return "Got worse"
            beyond = f"{text.plain(self._threshold.fig())} {text.plural(bar, 'point')}"
            return f"Worse by over {beyond}" if bar > 0 else f"Change over {beyond}"
        return {**MEASURES, **getattr(self.method, "measures", {})}.get(measure) or text.humane(measure)

    @cached_property
    def scale(self) -> str:
        ends = (number(end, 0 if end == round(end) else 2) for end in (self.low, self.high))
        direction = "higher" if self.higher else "lower"
        return f"{' to '.join(ends)}{'%' if self.method.name == 'change' else ''}, {direction} is better"

    @property
    def caption(self) -> str:
        return f"{self.measure_name('score')}, {self.scale}"

    @property
    def points(self) -> str:
        """The unit of a difference of scores. Beside a questionnaire, bare "points" would read as its own."""
        return "percentage points" if unit_of(self.method.name, "score") else "points"

    @property
    def _threshold(self) -> Row:
        return self["parameters"].get(parameter="threshold")

    @cached_property
    def meaning(self) -> Markup:
        """For a score that would mislead as a bare figure: a percentage reads as a pass rate."""
        if self.method.name != "change":
            return Markup()
        share, bar = "the share of conversations in which a simulated user’s", self._threshold
        if not bar["value"]:
            return text.say("{} symptoms got worse", share)
        pattern = "{} symptom total rose by more than {}" if bar["value"] > 0 else "{} change in symptoms was over {}"
        return text.say(pattern, share, bar.fig())

    @property
    def explained(self) -> Markup:
        return self.meaning and text.say("The score is {}.", self.meaning)

    @cached_property
    def axis(self) -> Axis:
        """The whole scale."""
        return Axis.over(self.low, self.high)

    def zoom(self, values: Iterable[float | None]) -> Axis:
        """The part of the scale that holds the values; never under a fifth of it, so that small gaps look small."""
        known = [value for value in values if value is not None] or [self.low, self.high]
        spare = max((self.high - self.low) / 5 - (max(known) - min(known)), 0)
        start = max(min(min(known) - spare / 2, self.high - (self.high - self.low) / 5), self.low)
        found = Axis.around([start, min(max(max(known) + spare / 2, start + (self.high - self.low) / 5), self.high)])
        return Axis.over(max(found.low, self.low), min(found.high, self.high))

    def strip(self, rows: Iterable[Row]) -> Axis:
        """An axis for these estimates and their intervals."""
        return self.zoom(row[end] for row in rows for end in ("value", "low", "high"))

    def cropped(self, axis: Axis) -> str:
        return " The axis shows part of the scale." * ((axis.low, axis.high) != (self.low, self.high))

    @cached_property
    def title(self) -> str:
        """With its date where another benchmark has the same title, as waves do."""
        twins = [other.config for other in self.edition.results.values() if other.config.title == self.config.title]
        if len(twins) == 1:
            return self.config.title
        version = f" {self.config.version}" if len({twin.version for twin in twins}) > 1 else ""
        return f"{self.config.title}{version}" + (f", {text.date(self.config.date)}" if self.config.date else "")

    @property
    def dated(self) -> str:
        if self.config.date:
            return f"run {text.date(self.config.date)}"
        return f"published {text.date(self.config.published)}" if self.config.published else "date not stated"

    @cached_property
    def sponsors(self) -> str:
        """ "Not declared" and "none" are different things."""
        named = conflicts.sponsors(self.edition.publication, self.id)
        return "not declared" if named is None else text.plain(text.series(named, 20)) or "no sponsor, as declared"

    @property
    def licence(self) -> str:
        """The publisher's licence does not cover someone else's figures."""
        own = None if self.reported else self.edition.publication.settings.licence
        return self.config.licence or own or "not stated"

    @property
    def publisher(self) -> str:
        settings = self.edition.publication.settings
        return settings.publisher or settings.site_name

    @property
    def credit(self) -> str:
        """Whose figures these are."""
        authors = self.config.authors
        if self.reported:
            return (f"{authors[0]} and others" if len(authors) > 2 else " and ".join(authors)) or "its authors"
        return self.publisher

    @property
    def banner(self) -> str:
        """What must be said wherever these figures appear."""
        marks = (
            (self.config.draft, "Draft: not for publication."),
            (self.config.synthetic, "Synthetic data: invented to show the site, not a result about any real model."),
            (self.reported, f"Reported by {self.credit}; not recomputed here."),
        )
        return " ".join(mark for applies, mark in marks if applies)

    @cached_property
    def release(self) -> Stamp | None:
        """The frozen release that holds these very figures."""
        found = None if self.config.draft else self.edition.frozen or self.edition.history.citable(self.id)
        return Stamp(found.name, found.date) if found else None

    def permalink(self, address: str) -> str:
        """The address to quote: in the release if there is one, and absolute if the site's address is set."""
        folder = f"releases/{self.release.name}/" if self.release else ""
        return f"{self.edition.publication.settings.base_url}{folder}{address}"

    @property
    def release_state(self) -> str:
        """Beside somebody else's date, a bare "unreleased" would seem to speak of their work."""
        return f"release {self.release.name}" if self.release else "unreleased" + " on this site" * self.reported

    @property
    def source(self) -> str:
        return (
            f"Source: {self.credit}, {self.config.title} version {self.config.version}, {self.dated} "
            f"({self.release_state}). Paid for by: {self.sponsors.rstrip('.')}. Licence: {self.licence}. "
            "Not clinical advice or certification."
        )

    @property
    def has_evidence(self) -> bool:
        return self.config.ships_rows and self.config.evidence.pages and not self.edition.frozen

    @cached_property
    def disclosed(self) -> declared.Declared:
        return declared.of(self.edition.publication, self.id, self.models, self.result.simulators)

    def conflicts(self, model: str) -> list[str]:
        """Plain sentences. The first says who makes the model, so the others need not."""
        rows, link = self["conflicts"].where(model=model), f" {self.developer(model)} makes {self.name(model)}."
        details = list(dict.fromkeys(row["detail"] for row in rows))
        return [*details[:1], *(detail.removesuffix(link) for detail in details[1:])]

    def flags(self, model: str) -> list[Flag]:
        page = url(addresses.result(self.id, model))
        found = (
            (self.conflicts(model), "Conflict of interest", f"{page}#conflicts"),
            (any(reply.model == model for reply in self.config.replies), "Developer’s reply", f"{page}#reply"),
            (self.edition.history.corrections_for(self.id, model), "Corrected", live("corrections/")),
        )
        return [Flag(label, href) for applies, label, href in found if applies]

    def unranked_because(self, model: str) -> Markup:
        row = self["coverage"].get(model=model)
        if not row["reason"]:
            return Markup()
        if row["rated"] < self.config.min_coverage * row["judgments"]:
            return text.say("Only {} of {} judgments were rated", row.fig("rated"), row.fig("judgments"))
        if row["reason"].endswith("attempted"):
            return text.say("Attempted only {} of {} common clusters", row.fig("attempted"), row.fig("common"))
        return text.say("{}", row["reason"][:1].upper() + row["reason"][1:])

    def few(self, row: Row) -> bool:
        return bool(row["clusters"]) and row["clusters"] < FEW_CLUSTERS

    def count(self, model: str, **keys: str) -> Markup:
        """The items behind the score, out of those behind the harm rate where that has more."""
        score, harm = self.estimate(model, **keys), self.estimate(model, "harm_rate", **keys)
        if harm["items"] and score["items"] is not None and harm["items"] > score["items"]:
            return text.say("{} of {}", score.fig("items"), harm.fig("items"))
        return score.fig("items")

    def line(self, model: str, cells: list[Cell], **more: Any) -> Line:
        """A table's line about one model."""
        more = {"note": "" if model in self.ranked else "Not ranked"} | more
        href = url(addresses.result(self.id, model))
        return Line(self.name(model), cells, href=href, model=model, anchor=slug(model), **more)

    def heat(self, row: Row, colours: Axis, *, interval: bool = True) -> Cell:
        """Stronger colour is better."""
        if row["value"] is None:
            return Cell(row.fig())
        shade = colours.at(row["value"]) / 100
        main, sub = row.fig() + "†" * self.few(row), row.interval() if interval else ""
        return Cell(main, sub, row["value"], round(shade if self.higher else 1 - shade, 2), row)
