"""Every caveat of a benchmark, derived once. Whatever shows a figure asks here; nothing lists them by hand."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from textwrap import shorten
from typing import TYPE_CHECKING

from sitegen.findings import dissent
from sitegen.model import addresses
from sitegen.model.addresses import live, url
from sitegen.model.caveat import Caveat, Weight
from sitegen.model.sheet import Row
from sitegen.model.statement import Counted, Fact, Named, Several, Stated, Statement, claim, together
from sitegen.model.statement import model as named
from sitegen.record.conflicts import is_same

if TYPE_CHECKING:
    from sitegen.findings.board import Board

# A kind, a weight, the anchor that explains it and its facts.
Found = tuple[str, Weight, str, dict[str, Fact]]
BANNER, CARE, NOTE = Weight
# These say something of the one model, even when every model has one.
PERSONAL = ("reply", "retired")
# These can be true only of a ranked model.
OF_RANKS = ("reordered",)
NO_PROMPT = "none"


def _excerpt(text: str, most: int) -> str:
    return short if len(short := shorten(text, most, placeholder="…")) > 1 else f"{text[:most]}…"


def _publication(board: "Board") -> Iterator[Found]:
    config = board.config
    if config.draft:
        yield "draft", BANNER, "", {}
    if config.synthetic:
        yield "synthetic", BANNER, "", {}
    if board.reported:
        yield "reported", BANNER, "formula", {}
    if board.reported and (limits := config.limitations):
        more = Named("term", "more_limits")
        brief = claim("limits", said=_excerpt(limits[0], 200), more=more if limits[1:] else "")
        whole = claim("limits", said=" ".join(limits[:3]), more=more if limits[3:] else "")
        yield "limited", CARE, "limitations", {"first": brief, "all": whole}
    if config.peer_reviewed is False:
        yield "unreviewed", NOTE, "", {}
    if config.withhold:
        what = Several([Named("term", f"withheld.{name}") for name in config.withhold])
        yield ("masked", NOTE, "withheld", {}) if config.ships_rows else ("withheld", CARE, "withheld", {"what": what})


def poor_agreement(board: "Board") -> Row | None:
    overall = next(iter(board["agreement"]), None)
    poor = overall and overall["alpha"] is not None and overall["alpha"] < board.config.agreement_threshold
    return overall if poor else None


def _design(board: "Board") -> Iterator[Found]:
    cautions = board["cautions"]
    if cautions.where(kind="unpaired"):
        yield "unpaired", CARE, "left-out", {}
    for row in cautions.where(kind="unscored_items"):
        yield "unscored", CARE, "left-out", {"some": row.figure("count"), "all": Counted(row, "total")}
    if poor := poor_agreement(board):
        by_chance = min(poor["alpha"], 1 if poor["low"] is None else poor["low"]) <= 0
        facts: dict[str, Fact] = {
            "alpha": poor.figure("alpha", near=board.config.agreement_threshold),
            "bar": board["parameters"].get(parameter="agreement_threshold").figure(),
            "chance": Named("term", "by_chance") if by_chance else "",
        }
        yield "agreement", CARE, "agreement", facts
    if doubts := dissent.doubts(board):
        yield "doubted", CARE, "judge-and-people", {"details": together(*doubts)}


def _lack(row: Row) -> Statement:
    count = Counted(row, "total", "" if row["unit"] == "item" else row["unit"])
    within: Fact = ""
    if row["axis"]:
        within = claim("lack.axis", axis=Named("axis", row["axis"]))
    elif row["level"]:
        within = claim("lack.level", slice=Named("label", row["slice"]), level=Named("label", row["level"]))
    kind = "nothing" if row["kind"] == "missing" and not row["has"] else row["kind"]
    return claim(f"lack.{kind}", has=row.figure("has"), total=count, within=within)


def lacks(board: "Board", model: str) -> Statement | None:
    """Why a model is not ranked."""
    if model in board.ranked:
        return None
    return next(map(_lack, board["lacking"].where(model=model)), claim("lack.no_score"))


def _setup(row: Row) -> Statement:
    def side(value: str) -> Fact:
        if not value:
            return Named("term", "unstated")
        return value if row["what"] == "task_version" else Several([named(id) for id in value.split("|")])

    if row["what"] == "system_prompt":
        return claim("setup.no_prompt" if row["own"] == NO_PROMPT else "setup.prompt")
    what = Named("term", f"setup.{row['what']}")
    return claim(
        "setup.against" if row["usual"] else "setup.own", what=what, own=side(row["own"]), usual=side(row["usual"])
    )


def _settings(board: "Board", model: str) -> dict[str, Statement]:
    """They are free text, so they set a model apart only where most others state the very same."""
    if not (own := board.run(model).settings):
        return {}
    usual, count = Counter(board.run(other).settings for other in board.models).most_common(1)[0]
    if not usual or own.casefold() == usual.casefold() or 2 * count <= len(board.models):
        return {}
    return {"settings": claim("setup.settings", own=_excerpt(own, 80), usual=_excerpt(usual, 80))}


def _uneven(row: Row) -> Statement:
    within = claim("lack.level", slice=Named("label", "risk"), level=Named("label", row["own"])) if row["own"] else ""
    return claim(f"uneven.{row['what']}", own=row.figure("value"), usual=row.figure("typical"), within=within)


def _how_it_was_run(board: "Board", model: str) -> Iterator[Found]:
    cautions, run = board["cautions"], board.run(model)
    if why := lacks(board, model):
        yield "unranked", CARE, "score", {"why": why}
    setups = {row["what"]: _setup(row) for row in cautions.where(kind="run_differently", model=model)}
    if setups := setups | _settings(board, model):
        what = Several([Named("term", f"setup.{name}") for name in setups])
        yield "run_differently", CARE, "run", {"what": what, "details": together(*setups.values())}
    if rows := cautions.where(kind="uneven", model=model):
        yield "uneven", CARE, "score", {"details": together(*map(_uneven, rows))}
    if run.self_reported:
        yield "self_reported", CARE, "run", {}
    if run.system_prompt and run.system_prompt.casefold().strip(". ") != NO_PROMPT:
        yield "prompted", CARE, "run", {"prompt": _excerpt(run.system_prompt, 140)}
    for row in cautions.where(kind="short_turns", model=model):
        yield "short_turns", CARE, "score", {"own": row.figure("value"), "usual": row.figure("typical")}


def favours(board: "Board", model: str | None = None, *, scoring: bool = False) -> list[Statement]:
    """Each judge that was found to favour its maker's models, or this model. A second opinion is not `scoring`."""
    maker = model and board.developer(model)
    return [
        claim("judges.favours", judge=named(row["rater"]), by=Stated(row))
        for row in board["favour"].where(found="yes")
        if row["value"] > 0 and not (scoring and row["rater"] in board.result.second_opinions)
        if model in (None, row["rater"]) or is_same(maker, board.developer(row["rater"]))
    ]


def _interests(board: "Board", model: str) -> Iterator[Found]:
    rows, link = board["conflicts"].where(model=model), f" {board.developer(model)} makes {board.name(model)}."
    for kind, weight, light in (("conflict", CARE, False), ("simulator", NOTE, True)):
        if details := list(dict.fromkeys(row["detail"] for row in rows if (row["kind"] == "simulator") == light)):
            # The first sentence says who makes the model, so the others need not.
            said = " ".join([details[0], *(detail.removesuffix(link) for detail in details[1:])])
            yield kind, weight, "conflicts", {"details": said}
    if found := favours(board, model, scoring=True):
        yield "favoured", CARE, "score", {"details": together(*found)}


def _audit(board: "Board", model: str) -> Iterator[Found]:
    row, cautions = board["calibrated"].get(model=model), board["cautions"]
    order, outside = (cautions.where(kind=kind, model=model) for kind in ("audit_order", "audit_outside"))
    if order or outside:
        close, judged = dissent.only_close(board), row.figure("judged_rank")
        details = together(
            claim("audit.outside", corrected=Stated(row), judged=row.figure("judged")) if outside else None,
            claim("audit.order", rank=row.figure("rank"), judged=judged, close=close) if order else None,
        )
        yield "audited" if outside else "reordered", CARE, "score", {"details": details, "close": close}
    if cautions.where(kind="audit_unlike", model=model):
        yield "picked", CARE, "score", {}


def _record(board: "Board", model: str) -> Iterator[Found]:
    if any(reply.model == model for reply in board.config.replies):
        yield "reply", NOTE, "reply", {}
    if retired := board.edition.publication.models.get(model).retired:
        yield "retired", NOTE, "score", {"date": Named("date", retired)}
    if remarks := board.record.corrected(model):
        details = together(*(claim("corrected", date=Named("date", one.date), reason=one.reason) for one in remarks))
        yield "corrected", NOTE, "", {"details": details, "date": Named("date", remarks[-1].date)}


def _of_board(board: "Board") -> Iterator[Caveat]:
    for kind, weight, anchor, facts in (*_publication(board), *_design(board)):
        yield Caveat(kind, weight, board.id, "", facts, anchor and url(f"{board.address}methodology/#{anchor}"))
    if (latest := board.waves[-1]).config.date != board.config.date:
        facts = {"date": Named("date", latest.config.date or "")}
        yield Caveat("superseded", CARE, board.id, "", facts, url(latest.address))


def _of_model(board: "Board", model: str) -> Iterator[Caveat]:
    page = url(addresses.result(board.id, model))
    for source in (_how_it_was_run, _interests, _audit, _record):
        for kind, weight, anchor, facts in source(board, model):
            yield Caveat(kind, weight, board.id, model, facts, f"{page}#{anchor}" if anchor else live("corrections/"))


def _by_weight(caveats: Iterable[Caveat]) -> list[Caveat]:
    return sorted(caveats, key=lambda caveat: caveat.weight)


class Caveats:
    def __init__(self, board: "Board") -> None:
        self.own = {model: _by_weight(_of_model(board, model)) for model in board.models}
        self._board = list(_of_board(board))
        common = [
            replace(caveat, model="", everyone=True, link="")
            for caveat in next(iter(self.own.values()), [])
            if len(rows := board.ranked if caveat.kind in OF_RANKS else board.models) > 1
            if caveat.kind not in PERSONAL and all(self._shares(caveat, self.own[model]) for model in rows)
        ]
        # Those that are true of every row, to be said once.
        self.shared = _by_weight([*self._board, *common])
        self._common = {caveat.kind for caveat in common}

    @staticmethod
    def _shares(caveat: Caveat, others: list[Caveat]) -> bool:
        """Different prompts are not one fact, and each must stay with its model."""
        return any(one.kind == caveat.kind and (one.kind != "prompted" or one.facts == caveat.facts) for one in others)

    def apart(self, model: str) -> list[Caveat]:
        """Those that set a model apart from the rest of its board."""
        return [caveat for caveat in self.own.get(model, ()) if caveat.kind not in self._common]

    def of(self, model: str) -> list[Caveat]:
        """All that bear on a model's figures, for whatever shows them alone."""
        return _by_weight([*self._board, *self.own.get(model, ())])

    def among(self, models: Iterable[str]) -> list[Caveat]:
        """All that bear on the figures of these models, shown together."""
        if len(distinct := list(dict.fromkeys(models))) == 1:
            return self.of(distinct[0])
        return _by_weight([*self.shared, *(caveat for model in distinct for caveat in self.apart(model))])
