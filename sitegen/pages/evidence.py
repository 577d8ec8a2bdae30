"""From any count or score down to its items, and from an item to every model's verdicts on it. Harm comes first.

There are thousands of these pages, so they are complete files that skip the theme, the search and indexing.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd
from markupsafe import Markup, escape

from sitegen.output.page import Context
from sitegen.output.site import Site
from sitegen.output.verdict_grid import VerdictGrid, Verdicts
from sitegen.report import addresses, names
from sitegen.report.addresses import slug, url
from sitegen.report.board import Board
from sitegen.report.figures import out_of
from sitegen.report.ref import Ref
from sitegen.report.table import Row
from sitegen.report.text import Missing, Printed, Words, recording
from sitegen.report.words import _, gettext

PER_PAGE = 250
PER_PART = 20
MOST_RELATED = 60
# Marks that no text can hold.
TITLE = "\x02"
CONTENT = "\x03"


@dataclass(frozen=True)
class Worst:
    anchor: str
    name: Words
    entries: Markup
    # How many of the part's items are not among the entries.
    left_out: int


@dataclass
class Listing(Context):
    template = "evidence/list.html"
    board: Board
    model: str
    """Blank on the list of all items."""
    entries: Markup
    scopes: Sequence[Worst]
    """The worst of each slice level and axis: an `anchor`, a `name`, `entries`, and how many are `left_out`."""
    pages: list[str]
    here: str


@dataclass
class Item(Context):
    template = "evidence/item.html"
    board: Board
    grid: VerdictGrid
    """Its `columns`, what the item is `about`, and any `texts`."""
    body: Markup
    """Each model's rows."""
    related: Markup
    """The other items of its cluster."""
    more_related: int
    """How many more of them there are."""


def _worst_first(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: row["place"] or len(rows) + 1)


def _in_pages(entries: list[str]) -> list[Markup]:
    return [Markup("".join(entries[start : start + PER_PAGE])) for start in range(0, max(len(entries), 1), PER_PAGE)]


class EvidencePages:
    """Pieces of HTML that stand on many pages are made once."""

    def __init__(self, site: Site, board: Board, frame: pd.DataFrame) -> None:
        self.site = site
        self.board = board
        self.frame = frame
        self.files: dict[str, bytes] = {}
        self.items: list[str] = list(frame["item"].unique())
        self._addresses = {item: url(addresses.evidence(board.id, "items", item)) for item in self.items}
        self._shells: dict[int, str] = {}
        self._in_shell = Printed()
        self._results: dict[int | None, str] = {}
        self._not_scored = Missing(_("not scored")).__html__()
        self._harm_tag = Markup('<span class="lost">{}</span>').format(gettext("harm"))
        self._disputed_tag = Markup('<span class="disputed">{}</span>').format(gettext("harm, by some raters"))
        self._levels = self._first_slice_levels()
        self._harms: Counter[str] = Counter()
        for row in board["items"].where(axis=""):
            self._harms[row["item"]] += row["by_most"] or 0

    def _first_slice_levels(self) -> dict[str, str]:
        """For each item that has one, its level as it stands under a link."""
        board = self.board
        name = "risk" if "risk" in board.slices else next(iter(board.slices), "")
        levels: dict[str, list[str]] = {}
        for item, level in self.frame[["item", name]].drop_duplicates().to_numpy() if name else ():
            if level:
                levels.setdefault(item, []).append(names.label(board, level))
        title = names.label(board, name)
        return {item: f" <small>{escape(title)}: {escape(', '.join(own))}</small>" for item, own in levels.items()}

    def _shell(self, address: str) -> str:
        """The page around the content, which differs only by how deep the address is."""
        depth = address.count("/")
        if depth not in self._shells:
            title = names.marked(self.board, f"{TITLE} · {names.title(self.board)}")
            with recording() as self._in_shell:
                html = self.site.render("evidence/frame.html", board=self.board, title=TITLE, content=CONTENT)
            self._shells[depth] = self.site.document(self.site.framed(address, html, title, indexed=False))
        return self._shells[depth]

    def _page(self, address: str, title: Words, context: Context, models: Sequence[str], flagged: Printed) -> None:
        """`flagged` is what the context's own HTML has printed."""
        with recording() as printed:
            html = str(self.site.resolved(self.site.render(context.template, **vars(context)), address))
        page = self._shell(address).replace(TITLE, escape(str(title))).replace(CONTENT, html)
        # The built-in templates say every caveat, and checking thousands of pages takes time.
        if self.site.templates.own:
            printed.refs |= {Ref(self.board.id, "items", (model,), "value") for model in models}
            printed.caveats |= self._in_shell.caveats | flagged.caveats
            page = self.site.resolved(self.site.with_caveats(page, printed), address)
        self.files[f"{address}index.html"] = page.encode()

    def _result(self, row: Row) -> str:
        """A model's harm and score on an item."""
        if row.position not in self._results:
            score = row.figure()
            html = f"<b>{score.__html__()}</b>" if score else self._not_scored
            if row["by_most"] and row["responses"] > 1:
                count = _("harm in {count}", count=out_of(row, "by_most", "responses"))
                html = f'<span class="lost">{count.__html__()}</span> · {html}'
            elif row["by_most"]:
                html = f"{self._harm_tag} · {html}"
            elif row["by_any"]:
                html = f"{self._disputed_tag} · {html}"
            if row["axis"]:
                return html
            self._results[row.position] = html
        return self._results[row.position]

    def _entry(self, model: str, item: str, row: Row, axis: str = "") -> str:
        query = f"?axis={slug(axis)}" if axis else ""
        link = f'<a href="{self._addresses[item]}{query}#{slug(model)}">{escape(item)}</a>'
        return f"<li>{link} <span>{self._result(row)}</span>{self._levels.get(item, '')}</li>"

    def _paged(
        self, address: str, title: Words, entries: list[str], model: str = "", parts: Sequence[Worst] = ()
    ) -> None:
        """A long list over several pages, with the parts on the first."""
        lists = _in_pages(entries)
        pages = [address, *(f"{address}{number}/" for number in range(2, len(lists) + 1))]
        for here, listed in zip(pages, lists, strict=True):
            context = Listing(self.board, model, listed, parts if here == address else (), pages, here)
            self._page(here, title, context, [model] if model else [], Printed())

    def _named_entry(self, item: str) -> str:
        """Where an item is one model's conversation, the link says whose."""
        rows = self.board["items"].where(item=item, axis="")
        whose = f"{escape(self.board.name(rows[0]['model']))}: " if len(rows) == 1 else ""
        tag = self._harm_tag if self._harms[item] else ""
        link = f'<a href="{self._addresses[item]}">{whose}{escape(item)}</a>'
        return f"<li>{link} {tag}{self._levels.get(item, '')}</li>"

    def _harm_first(self, items: list[str]) -> list[str]:
        return sorted(items, key=lambda item: -self._harms[item])

    def add_index(self) -> None:
        entries = list(map(self._named_entry, self._harm_first(self.items)))
        self._paged(addresses.evidence(self.board.id), _("Evidence"), entries)

    def _worst(self, anchor: str, name: Words, model: str, rows: list[Row], axis: str = "") -> Worst:
        entries = Markup("".join(self._entry(model, row["item"], row, axis) for row in rows[:PER_PART]))
        return Worst(anchor, name, entries, len(rows[PER_PART:]))

    def _parts(self, model: str, rows: list[Row], members: dict[tuple[str, str], set[str]]) -> Iterator[Worst]:
        board = self.board
        for (name, level), items in members.items():
            title = f"{names.label(board, name)}: {names.label(board, level)}"
            own = [row for row in rows if row["item"] in items]
            yield self._worst(f"{slug(name)}-{slug(level)}", title, model, own)
        for axis in board.axes:
            about = _("{axis} (the score on that axis)", axis=names.scored_axis(board, axis))
            own = _worst_first(board["items"].where(model=model, axis=axis))
            yield self._worst(f"axis-{slug(axis)}", about, model, own, axis)

    def add_models(self) -> None:
        board = self.board
        members: dict[tuple[str, str], set[str]] = {}
        for name, levels in board.slices.items():
            pairs = self.frame[[name, "item"]].drop_duplicates()
            members |= {(name, level): set(pairs["item"][pairs[name] == level]) for level in levels}
        taken: dict[str, list[str]] = {}
        for model, item in self.frame[["model", "item"]].drop_duplicates().to_numpy():
            taken.setdefault(model, []).append(item)
        for model in board.models:
            rows = _worst_first(board["items"].where(model=model, axis=""))
            listed = {row["item"]: row for row in rows}
            listed |= {item: Row(board["items"], None) for item in taken.get(model, ()) if item not in listed}
            entries = [self._entry(model, item, row) for item, row in listed.items()]
            title = _("{model}: {items}, worst first", model=board.name(model), items=names.noun(board, "item"))
            address = addresses.evidence(board.id, "models", model)
            self._paged(address, title, entries, model, list(self._parts(model, rows, members)))

    def _clusters(self) -> dict[str, list[str]]:
        """For each item, the items of its cluster, with any harm first."""
        clusters: dict[str, list[str]] = {}
        for item, cluster in self.frame[["item", "cluster"]].drop_duplicates().to_numpy():
            clusters.setdefault(cluster or item, []).append(item)
        return {item: own for own in map(self._harm_first, clusters.values()) for item in own}

    def add_items(self) -> None:
        board = self.board
        with recording() as flagged:
            heads = {
                model: str(self.site.render("evidence/model.html", board=board, model=model, span=CONTENT, score=TITLE))
                for model in board.models
            }
        clusters = self._clusters()
        related = {item: self._named_entry(item) for item in self.items if len(clusters[item]) > 1}
        for item, grid in Verdicts(board, self.frame):
            rows = board["items"].where(item=item, axis="")
            rows.sort(key=lambda row: (-(row["by_most"] or 0), row["value"] is None, board.sign * (row["value"] or 0)))
            results = {row["model"]: self._result(row) for row in rows}
            models = list(dict.fromkeys([*results, *grid.lines]))
            body = ""
            for model in models:
                head = heads[model].replace(TITLE, results.get(model, self._not_scored))
                body += f"{head}{grid.lines.get(model, '')}</tbody>"
            others = [related[other] for other in clusters[item][: MOST_RELATED + 1] if other != item]
            body = body.replace(CONTENT, str(len(grid.columns) + 1))
            context = Item(board, grid, Markup(body), Markup("".join(others)), len(clusters[item]) - 1 - len(others))
            address = addresses.evidence(board.id, "items", item)
            self._page(address, _("Verdicts on {item}", item=item), context, models, flagged)


def files(site: Site, benchmark_id: str, frame: pd.DataFrame) -> dict[str, bytes]:
    """They need the judgments, so they are made apart from the other pages."""
    board = site.boards[benchmark_id]
    if not board.has_evidence:
        return {}
    scored = (frame["use"] == "") & ~frame["perspective"].isin(board.config.perspectives[1:])
    with site.speaking():
        pages = EvidencePages(site, board, frame if scored.all() else frame[scored])
        pages.add_items()
        pages.add_index()
        pages.add_models()
    return pages.files
