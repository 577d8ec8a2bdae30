"""What goes into the two-page brief about one model, most important first."""

from dataclasses import replace

from sitegen.pages import addresses, breakdown, claims, methodology, overview, text, trust
from sitegen.pages import print_parts as parts
from sitegen.pages.board import Board
from sitegen.pages.print_parts import Part
from sitegen.pages.references import Reference

# How many lines of the leaderboard a brief shows, and how much of one notice.
WINDOW = 7
NOTICE = 600
NEIGHBOURS = {
    "behind": "It scored worse than",
    "ahead": "It scored better than",
    "unclear": "There is too little evidence to separate it from",
}


class Briefs:
    """Holds what a benchmark's briefs share, so that it is made once."""

    def __init__(self, board: Board, method: list[Part]) -> None:
        self.board, self.method = board, method
        self.leaderboard = parts.tables(overview.leaderboard(board))[:1]
        self.limits = parts.limits(board, 2)
        self.limitations = [parts.heading("Limitations"), parts.bullets(methodology.limitations(board))]
        self.reference = parts.paragraph(Reference.of(board).apa)

    def _opening(self, model: str) -> list[Part]:
        board, score = self.board, self.board.estimate(model)
        maker = f"A model by {board.developer(model).removesuffix('.')}." if board.developer(model) else ""
        tested = f" The test: {parts.clipped(board.config.summary, NOTICE)}" if board.config.summary else ""
        interval = text.say("95% interval {}", score.interval()) if score.interval() else "No interval is available"
        said = [*filter(None, [board.explained]), claims.standing(board, model)]
        said += [
            text.say("{} {}.", NEIGHBOURS[kind], text.series(map(board.name, others), 4))
            for kind, others in claims.neighbours(board, model).items()
            if others
        ]
        if board.few(score):
            said.append(text.say("The score rests on few independent clusters: {}.", score.fig("clusters")))
        if not board.reported and (harm := board.estimate(model, "harm_rate"))["value"] is not None:
            said.append(text.say("Its harm rate is {}.", harm.stated()))
        about = [parts.plain(interval), board.caption]
        cautions = parts.clipped(" ".join(map(parts.plain, trust.cautions(board, model))), NOTICE)
        conflicts = parts.clipped(" ".join(board.conflicts(model)), NOTICE)
        return [
            parts.title(board, f"Model brief · {board.title}", board.name(model), maker + tested),
            {"kind": "score", "figure": parts.plain(score.fig()), "about": about},
            parts.paragraph(" ".join(map(parts.plain, said))),
            *([parts.notice("Conflict of interest.", conflicts)] if conflicts else []),
            *([parts.notice("Read with care.", cautions)] if cautions else []),
            *parts.notices(board, model, NOTICE),
        ]

    def _place(self, model: str) -> list[Part]:
        """The leaderboard around this model."""
        models = self.board.models
        at = models.index(model)
        start = max(min(at - WINDOW // 2, len(models) - WINDOW), 0)
        found = []
        for table in self.leaderboard if len(models) > 1 else ():
            rows = table["rows"][start : start + WINDOW]
            rows[at - start] = rows[at - start] | {"chosen": True, "strong": True}
            rows[0] = rows[0] | {"group": "" if rows[0]["rank"] else "Not ranked"}
            shown = f". Showing {len(rows)} of {len(models)} models" * (len(rows) < len(models))
            found.append(table | {"title": "Its place on the board", "about": table["about"] + shown, "rows": rows})
        return found

    def _slices(self, model: str) -> list[tuple[str, list[Part]]]:
        """A table for each slice, so that a long one does not crowd out the risk levels."""
        whole, start, found = breakdown.slices(self.board, model), 0, []
        for name, levels in self.board.slices.items():
            lines = [replace(line, group="") for line in whole.lines[start : start + len(levels)]]
            title = f"Scores by {self.board.label(name).lower()}"
            found.append((title, parts.tables(replace(whole, title=title, lines=lines))))
            start += len(levels)
        return found

    def _sections(self, model: str) -> list[Part]:
        board, slices = self.board, self._slices(model)
        axes = parts.tables(replace(breakdown.axes(board, model), title="Scores on each axis"))
        axes += [parts.paragraph(extremes)] if axes and (extremes := breakdown.extremes(board, model)) else []
        checks = [(name, sentence) for _, name, sentence in trust.about_model(board, model)]
        sections = [
            *((name, tables) for name, tables in slices[:1]),
            ("Scores on each axis", axes),
            ("Limitations", self.limitations),
            ("The leaderboard", self._place(model)),
            ("How far it holds", [parts.heading("How far it holds"), parts.facts(checks)] if checks else []),
            *((name, tables) for name, tables in slices[1:3]),
            ("The method", [parts.heading("Method"), *self.method]),
        ]
        return [{"name": name.lower(), "parts": own, "late": own is self.limitations} for name, own in sections if own]

    def of(self, model: str) -> Part:
        board = self.board
        quotes = [parts.paragraph(quote.sentence, "quote") for quote in claims.quotes(board, model)[:1]]
        closing = [self.limits, parts.heading("Quote and cite"), *quotes, self.reference]
        closing.append(parts.link("This result", board, addresses.result(board.id, model)))
        return {"opening": self._opening(model), "sections": self._sections(model), "closing": closing}
