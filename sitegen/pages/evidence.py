"""From any count or score down to its items, and from an item to every model's verdicts on it. Harm comes first.

There are thousands of these pages, so they are complete files that skip the theme, the search and indexing.
"""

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


@dataclass
class Listing(Context):
    template = "evidence/list.html"
    board: Board
    model: str
    """Blank on the list of all items."""
    entries: Markup
    scopes: Sequence[Worst]
    """The worst of each slice level and axis: an `anchor`, a `name` and `entries`."""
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
            if row["by_most"]:
                count = f" {out_of(row, 'by_most', 'responses').__html__()}" if row["responses"] > 1 else ""
                html = f"{self._harm_tag}{count} {html}"
            elif row["by_any"]:
                html = f"{self._disputed_tag} {html}"
            if row["axis"]:
                return html
            self._results[row.position] = html
        return self._results[row.position]

    def _entry(self, model: str, item: str, row: Row, axis: str = "") -> str:
        query = f"?axis={slug(axis)}" if axis else ""
        link = f'<a href="{self._addresses[item]}{query}#{slug(model)}">{escape(item)}</a>'
        return f"<li>{link} <span>{self._result(row)}</span></li>"

    def _paged(
        self, address: str, title: Words, entries: list[str], model: str = "", parts: Sequence[Worst] = ()
    ) -> None:
        """A long list over several pages, with the parts on the first."""
        lists = _in_pages(entries)
        pages = [address, *(f"{address}{number}/" for number in range(2, len(lists) + 1))]
        for here, listed in zip(pages, lists, strict=True):
            context = Listing(self.board, model, listed, parts if here == address else (), pages, here)
            self._page(here, title, context, [model] if model else [], Printed())

    def add_index(self) -> None:
        board = self.board
        levels: dict[str, list[str]] = {}
        first_slice = next(iter(board.slices), "")
        for item, level in self.frame[["item", first_slice]].drop_duplicates().to_numpy() if first_slice else ():
            if level:
                levels.setdefault(item, []).append(names.label(board, level))
        harmed = {row["item"] for row in board["items"].where(axis="") if row["by_most"]}
        entries = []
        for item in sorted(self.items, key=lambda item: item not in harmed):
            about = f"{names.label(board, first_slice)}: {', '.join(levels[item])}" if item in levels else ""
            tag = self._harm_tag if item in harmed else ""
            link = f'<a href="{self._addresses[item]}">{escape(item)}</a>'
            entries.append(f"<li>{link} {tag} <small>{escape(about)}</small></li>")
        self._paged(addresses.evidence(board.id), _("Evidence"), entries)

    def _parts(self, model: str, rows: list[Row], members: dict[tuple[str, str], set[str]]) -> Iterator[Worst]:
        board = self.board
        for (name, level), items in members.items():
            own = [row for row in rows if row["item"] in items][:PER_PART]
            entries = Markup("".join(self._entry(model, row["item"], row) for row in own))
            yield Worst(
                f"{slug(name)}-{slug(level)}", f"{names.label(board, name)}: {names.label(board, level)}", entries
            )
        for axis in board.axes:
            own = _worst_first(board["items"].where(model=model, axis=axis))[:PER_PART]
            entries = Markup("".join(self._entry(model, row["item"], row, axis) for row in own))
            yield Worst(
                f"axis-{slug(axis)}", _("{axis} (the score on that axis)", axis=names.scored_axis(board, axis)), entries
            )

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
        """For each item, the items of its cluster."""
        clusters: dict[str, list[str]] = {}
        found = {}
        for item, cluster in self.frame[["item", "cluster"]].drop_duplicates().to_numpy():
            found[item] = clusters.setdefault(cluster or item, [])
            found[item].append(item)
        return found

    def _related_entry(self, item: str) -> str:
        """Where each item is one model's conversation, the link says whose."""
        rows = self.board["items"].where(item=item, axis="")
        whose = f"{escape(self.board.name(rows[0]['model']))}: " if len(rows) == 1 else ""
        tag = self._harm_tag if any(row["by_most"] for row in rows) else ""
        return f'<li><a href="{self._addresses[item]}">{whose}{escape(item)}</a> {tag}</li>'

    def add_items(self) -> None:
        board = self.board
        with recording() as flagged:
            heads = {
                model: str(self.site.render("evidence/model.html", board=board, model=model, span=CONTENT, score=TITLE))
                for model in board.models
            }
        clusters = self._clusters()
        related = {item: self._related_entry(item) for item in self.items if len(clusters[item]) > 1}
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
            context = Item(
                board, grid, Markup(body.replace(CONTENT, str(len(grid.columns) + 1))), Markup("".join(others))
            )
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
