"""From any score down to its items, and from an item to every model's verdicts on it, worst first.

There are thousands of these pages, so they are complete files that skip the theme, the search and indexing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from sitegen.charts.figures import Row
from sitegen.pages import addresses, text
from sitegen.pages.addresses import slug, url
from sitegen.pages.board import Board
from sitegen.pages.site import Site
from sitegen.pages.values import Edition
from sitegen.pages.verdicts import Verdicts

PER_PAGE = 250
PER_SCOPE = 20
T = TypeVar("T")
# Marks that no text can hold.
TITLE, CONTENT = "\x02", "\x03"


@dataclass(frozen=True)
class Scope:
    anchor: str
    name: str
    entries: Markup


class Evidence:
    def __init__(self, site: Site, board: Board, frame: pd.DataFrame) -> None:
        self.site, self.board, self.frame = site, board, frame
        self.files: dict[str, bytes] = {}
        self.shells: dict[int, str] = {}
        self.items: list[str] = list(frame["item"].unique())
        self.links = {
            item: text.say('<a href="{}">{}</a>', url(addresses.evidence(board.id, "items", item)), item)
            for item in self.items
        }

    def _shell(self, address: str) -> str:
        """The page around the content, which differs only by how deep the address is."""
        if (depth := address.count("/")) not in self.shells:
            title = f"{TITLE} · {self.board.title}" + " (synthetic)" * self.board.config.synthetic
            html = self.site.render("evidence/frame.html", board=self.board, title=TITLE, content=CONTENT)
            self.shells[depth] = self.site.document(self.site.dress(address, html, title, indexed=False))
        return self.shells[depth]

    def page(self, address: str, template: str, title: str, **context: object) -> None:
        html = addresses.resolve(str(self.site.render(template, board=self.board, **context)), address, frozen=False)
        page = self._shell(address).replace(TITLE, escape(title)).replace(CONTENT, html)
        self.files[f"{address}index.html"] = page.encode()

    def worst_first(self, rows: list[Row]) -> list[Row]:
        values, sign = self.board["items"].columns["value"], self.board.sign
        return sorted(rows, key=lambda row: sign * values[row.position or 0])

    def entries(self, rows: list[Row]) -> Markup:
        return Markup("".join(f"<li>{self.links[row['item']]} <b>{row.fig()}</b></li>" for row in rows))

    def paged(
        self, address: str, title: str, parts: list[Markup], model: str = "", scopes: Sequence[Scope] = ()
    ) -> None:
        """A long list over several pages, with the scopes on the first."""
        pages = [address, *(f"{address}{number}/" for number in range(2, len(parts) + 1))]
        for here, entries in zip(pages, parts, strict=True):
            shown = scopes if here == address else ()
            self.page(
                here, "evidence/list.html", title, entries=entries, pages=pages, here=here, model=model, scopes=shown
            )

    def index(self) -> None:
        board, about = self.board, dict.fromkeys(self.items, "")
        for name in list(board.slices)[:1]:
            for item, level in self.frame[["item", name]].drop_duplicates().to_numpy():
                if level:
                    about[item] += (", " if about[item] else f"{board.label(name)}: ") + board.label(level)
        lines = [text.say("<li>{} <small>{}</small></li>", self.links[item], about[item]) for item in self.items]
        parts = [Markup().join(part) for part in _chunks(lines)]
        self.paged(addresses.evidence(self.board.id), "Evidence", parts)

    def _scopes(self, model: str, rows: list[Row], members: dict[tuple[str, str], set[str]]) -> Iterator[Scope]:
        board = self.board
        for name, levels in board.slices.items():
            for level in levels:
                own = list(islice((row for row in rows if row["item"] in members[name, level]), PER_SCOPE))
                yield Scope(
                    f"{slug(name)}-{slug(level)}", f"{board.label(name)}: {board.label(level)}", self.entries(own)
                )
        for axis in board.axes:
            own = self.worst_first(board["items"].where(model=model, axis=axis))[:PER_SCOPE]
            yield Scope(f"axis-{slug(axis)}", f"{board.scored_axis(axis)} (the score on that axis)", self.entries(own))

    def models(self) -> None:
        board, frame = self.board, self.frame
        members = {
            (name, level): set(frame["item"][np.asarray(frame[name] == level)].unique())
            for name, levels in board.slices.items()
            for level in levels
        }
        for model in board.models:
            rows = self.worst_first(board["items"].where(model=model, axis=""))
            parts, scopes = [self.entries(part) for part in _chunks(rows)], list(self._scopes(model, rows, members))
            title = f"{board.name(model)}: {board.noun}s, worst first"
            self.paged(addresses.evidence(board.id, "models", model), title, parts, model, scopes)

    def each_item(self) -> None:
        board = self.board
        names = {
            model: text.say(
                '<tbody data-model="{}"><tr class="group"><th scope="rowgroup" colspan="{}"><a href="{}">{}</a>',
                *(model, CONTENT, url(addresses.result(board.id, model)), board.name(model)),
            )
            for model in board.models
        }
        for item, grid in Verdicts(board, self.frame):
            scores = {row["model"]: row.fig() for row in self.worst_first(board["items"].where(item=item, axis=""))}
            parts = (
                f"{names[model]} {scores.get(model, 'no score')}</th></tr>{grid.lines[model]}</tbody>"
                for model in dict.fromkeys([*scores, *grid.lines])
            )
            body = Markup("".join(parts).replace(CONTENT, str(len(grid.columns) + 1)))
            address = addresses.evidence(board.id, "items", item)
            self.page(address, "evidence/item.html", f"Verdicts on {item}", grid=grid, body=body)


def _chunks(things: list[T]) -> list[list[T]]:
    return [things[start : start + PER_PAGE] for start in range(0, max(len(things), 1), PER_PAGE)]


def evidence(edition: Edition, benchmark_id: str, frame: pd.DataFrame) -> dict[str, bytes]:
    site = Site(edition)
    board = site.boards[benchmark_id]
    if not board.has_evidence:
        return {}
    scored = (frame["use"] == "") & ~frame["perspective"].isin(board.config.perspectives[1:])
    pages = Evidence(site, board, frame if scored.all() else frame[scored])
    pages.index()
    pages.models()
    pages.each_item()
    return pages.files
