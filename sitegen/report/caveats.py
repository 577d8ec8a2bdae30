"""What a reader must know beside a figure. Each caveat is derived here once; nothing lists them by hand."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from textwrap import shorten

from sitegen.report import addresses, names
from sitegen.report.addresses import live, url
from sitegen.report.board import Board, once_per_board
from sitegen.report.figures import figure, stated
from sitegen.report.findings import dissent, interests, reasons
from sitegen.report.findings.run import NO_PROMPT, is_digest
from sitegen.report.ref import quoted
from sitegen.report.table import Row
from sitegen.report.text import Blanks, Text, Words, joined
from sitegen.report.words import _, date, gettext

# Within one weight, the gravest first. A page shows the first two above its figures, and folds the rest.
GRAVITY = (
    *("draft", "synthetic", "reported", "superseded", "unexplained", "limited", "doubted", "unpaired"),
    *("unranked", "withheld"),
    *("run_differently", "self_reported", "favoured", "conflict", "audited", "blanks", "uneven", "agreement"),
    *("reordered", "picked", "short_turns", "prompted", "unscored"),
    *("corrected", "retired", "reply", "simulator", "unreviewed", "masked"),
)
# These say something of the one model, even when every model has one.
PERSONAL = ("reply", "retired")


class Weight(IntEnum):
    # What the figures are. It heads whatever shows them.
    BANNER = 0
    # A reason to doubt a figure or a comparison.
    CARE = 1
    # Worth knowing, in a word.
    NOTE = 2


BANNER, CARE, NOTE = Weight


@dataclass(frozen=True)
class Caveat:
    """`label` is a word or two. `summary` is a sentence that is true of any model with this caveat.

    `detail` says more of this one model.
    """

    kind: str
    weight: Weight
    label: Words
    summary: Words
    detail: Words = ""
    # Where a reader learns more.
    link: str = ""
    benchmark: str = ""
    # Blank for a caveat of the whole board, or of every model on it.
    model: str = ""
    of_every_model: bool = False

    @property
    def id(self) -> str:
        return f"{self.benchmark}/{self.kind}/{quoted(self.model)}"


def excerpt(text: str, most: int) -> str:
    short = shorten(text, most, placeholder="…")
    return short if len(short) > 1 else f"{text[:most]}…"


def _of_publication(board: Board) -> Iterator[Caveat]:
    config = board.config
    if config.draft:
        yield Caveat("draft", BANNER, _("Draft"), _("Draft: not for publication."))
    if config.synthetic:
        yield Caveat("synthetic", BANNER, _("Synthetic data"), _("Synthetic data: not a result about any real model."))
    if board.reported:
        summary = _("Reported by {credit}; not recomputed here.", credit=names.credit(board))
        yield Caveat("reported", BANNER, _("Reported, not recomputed"), summary, link="formula")
    if config.limitations:
        gravest = excerpt(config.limitations[0], 240)
        gravest += "" if gravest.endswith((".", "…", "!", "?", "”")) else "."
        yield Caveat("limited", CARE, _("Has stated limitations"), gravest, link="limitations")
    if config.peer_reviewed is False:
        yield Caveat("unreviewed", NOTE, _("Not peer-reviewed"), _("Not peer-reviewed."))
    if config.withhold and (config.ships_rows or board.reported):
        yield Caveat("masked", NOTE, _("Ids withheld"), _("The ids of the cases are withheld."), link="withheld")
    elif config.withhold:
        summary = _(
            "The publisher withholds {what}, so these figures cannot be recomputed.", what=names.withheld(board)
        )
        yield Caveat("withheld", CARE, _("Cannot be recomputed"), summary, link="withheld")


def _of_design(board: Board) -> Iterator[Caveat]:
    cautions = board["cautions"]
    if cautions.where(kind="unpaired"):
        summary = _("The models did not all face the same cases.")
        yield Caveat("unpaired", CARE, _("Different cases"), summary, link="left-out")
    for row in cautions.where(kind="unscored_items"):
        total = names.counted(board, row, "total", "item")
        summary = _("{some} of {total} enter no score.", some=figure(row, "count"), total=total)
        yield Caveat("unscored", CARE, _("Some cases enter no score"), summary, link="left-out")
    agreement = dissent.poor_agreement(board)
    if agreement:
        raters = names.noun(board, "rater")
        if agreement["alpha"] <= 0 or (agreement["low"] is not None and agreement["low"] <= 0):
            summary = _("The {raters} may have agreed no more than chance would have them.", raters=raters)
        elif agreement["alpha"] < 0.667:
            summary = _("The {raters} often disagreed.", raters=raters)
        else:
            summary = _("The {raters} sometimes disagreed.", raters=raters)
        yield Caveat("agreement", CARE, _("Raters disagreed"), summary, link="agreement")
    doubts = dissent.doubts(board)
    if doubts:
        yield Caveat("doubted", CARE, _("People differ from the judge"), joined(doubts), link="judge-and-people")


def _setup(board: Board, row: Row) -> Text:
    def side(value: str) -> Words:
        if not value:
            return gettext("not stated")
        return names.models(board, value.split("|")) if row["what"] in ("simulator", "judges") else value

    if row["what"] == "system_prompt":
        if row["own"] == NO_PROMPT:
            return _("It had no system prompt, where others did.")
        return _("Its system prompt is not the one that most models had.")
    what = {
        "simulator": _("Simulated user"),
        "judges": _("Judge"),
        "task_version": _("Task version"),
        "shots": _("Examples in the prompt"),
        "turn_limit": _("Limit on turns"),
    }.get(row["what"], _("Settings"))
    if row["usual"]:
        return _(
            "{what}: {own}, where most models had {usual}.", what=what, own=side(row["own"]), usual=side(row["usual"])
        )
    return _("{what}: {own}, which most models did not share.", what=what, own=side(row["own"]))


@once_per_board
def _usual_settings(board: Board) -> str:
    """They are free text, so they set a model apart only where most others state the very same."""
    usual, count = Counter(board.run(model).settings for model in board.models).most_common(1)[0]
    return usual if usual and 2 * count > len(board.models) else ""


def _setups(board: Board, model: str) -> list[Text]:
    found = [_setup(board, row) for row in board["cautions"].where(kind="run_differently", model=model)]
    own = board.run(model).settings
    usual = _usual_settings(board)
    if own and usual and own.casefold() != usual.casefold():
        found.append(
            _(
                "Its settings were “{own}”, where most models had “{usual}”.",
                own=excerpt(own, 80),
                usual=excerpt(usual, 80),
            )
        )
    return found


def _unevenness(board: Board, row: Row) -> Text:
    blanks: Blanks = {"own": figure(row), "usual": figure(row, "typical")}
    sentences = {
        "turns": _(
            "{own}% of the turns within its conversations are missing, against {usual}% for the typical model.",
            **blanks,
        ),
        "readings": _("Each case was run or rated {own} times, against {usual} for the typical model.", **blanks),
        "weights": _(
            "Some of its cases count {own} times as much as others, against {usual} for the typical model.", **blanks
        ),
        "set_aside": _(
            "{own}% of its ratings were set aside as not relevant, against {usual}% for the typical model.", **blanks
        ),
        "coverage": _("It is ranked on only {own}% of the test.", **blanks),
        "raters": _("Its raters are not the others’: {own}% of its ratings would have to change hands.", **blanks),
    }
    if row["own"]:
        return _(
            "At {level}: {sentence}", level=names.level(board, "risk", row["own"]), sentence=sentences[row["what"]]
        )
    return sentences[row["what"]]


def _of_run(board: Board, model: str) -> Iterator[Caveat]:
    cautions = board["cautions"]
    run = board.run(model)
    if model not in board.ranked:
        detail = _("It is not ranked: {why}.", why=reasons.not_ranked(board, model))
        yield Caveat("unranked", CARE, _("Not ranked"), _("The results are too incomplete to rank."), detail, "score")
    setups = _setups(board, model)
    if setups:
        summary = _("The models were not all run alike, so the comparison is not like for like.")
        yield Caveat("run_differently", CARE, _("Run differently"), summary, joined(setups), "run")
    uneven = [_unevenness(board, row) for row in cautions.where(kind="uneven", model=model)]
    if uneven:
        summary = _("Turns, repeats or raters differ between models, which can move a score.")
        yield Caveat("uneven", CARE, _("Tested unevenly"), summary, joined(uneven), "score")
    for row in cautions.where(kind="blanks", model=model):
        detail = _(
            "Ratings are missing for {some} of its {total}. With those at their worst, its score would be {score}.",
            some=figure(row, "count"),
            total=names.counted(board, row, "total", "response"),
            score=figure(row),
        )
        yield Caveat(
            "blanks",
            CARE,
            _("Ratings missing"),
            _("Some ratings are missing, which can move a score."),
            detail,
            "score",
        )
    if run.self_reported:
        yield Caveat("self_reported", CARE, _("Self-reported"), _("The maker ran the test itself."), link="run")
    prompt = run.system_prompt
    if prompt and prompt.casefold().strip(". ") != NO_PROMPT:
        if is_digest(prompt):
            summary = _("A system prompt was given, and is not published.")
        else:
            summary = _("The system prompt was “{prompt}”", prompt=excerpt(prompt, 140))
        yield Caveat("prompted", CARE, _("System prompt"), summary, link="run")
    for row in cautions.where(kind="short_turns", model=model):
        detail = _(
            "Its conversations had {own} rated turns on average, against {usual} for the typical model.",
            own=figure(row),
            usual=figure(row, "typical"),
        )
        summary = _("Far fewer turns were rated than for the typical model.")
        yield Caveat("short_turns", CARE, _("Shorter conversations"), summary, detail, "score")


def _of_interests(board: Board, model: str) -> Iterator[Caveat]:
    rows = board["conflicts"].where(model=model)
    conflicts = interests.sentences(board, [row for row in rows if row["kind"] != "simulator"])
    if conflicts:
        summary = _("A party to the test, or its judge, has a tie to the model’s maker.")
        yield Caveat("conflict", CARE, _("Conflict of interest"), summary, joined(conflicts), "conflicts")
    played = interests.sentences(board, [row for row in rows if row["kind"] == "simulator"])
    if played:
        summary = _("The model tested, or another from its maker, was also a simulated user.")
        yield Caveat("simulator", NOTE, _("Also played the user"), summary, joined(played), "conflicts")
    favours = dissent.favouritism(board, model, scoring_only=True)
    if favours:
        summary = _("A judge was found to favour its own maker’s models.")
        yield Caveat("favoured", CARE, _("Favoured by a judge"), summary, joined(favours), "score")


def _of_audit(board: Board, model: str) -> Iterator[Caveat]:
    row = board["calibrated"].get(model=model)
    cautions = board["cautions"]
    rank = Text()
    if cautions.where(kind="audit_order", model=model):
        ranks = {"rank": figure(row, "rank"), "judged": figure(row, "judged_rank")}
        rank = _("On the corrected scores its rank is {rank}, where the judge gives {judged}.", **ranks)
        rank = joined([rank, dissent.no_lead_overturned(board)])
    if cautions.where(kind="audit_outside", model=model):
        scores = {"score": stated(row), "judged": figure(row, "judged")}
        detail = _("Corrected by people’s ratings of a sample, its score is {score}, not {judged}.", **scores)
        summary = _("People’s ratings of a random sample give another score than the judge’s.")
        yield Caveat("audited", CARE, _("People score it differently"), summary, joined([detail, rank]), "score")
    elif rank:
        summary = joined(
            [_("People’s ratings of a random sample give another order."), dissent.no_lead_overturned(board)]
        )
        yield Caveat("reordered", CARE, _("Rank moves in people’s audit"), summary, rank, "score")
    if cautions.where(kind="audit_unlike", model=model):
        summary = _("The sample that people rated is plainly unlike the rest, so the corrected score may mislead.")
        yield Caveat("picked", CARE, _("Audit may not be random"), summary, link="score")


def _of_record(board: Board, model: str) -> Iterator[Caveat]:
    if any(reply.model == model for reply in board.config.replies):
        yield Caveat(
            "reply", NOTE, _("Developer’s reply"), _("The maker has answered, on the model’s page."), link="reply"
        )
    retired = board.edition.publication.models.get(model).retired
    if retired:
        detail = _("It was withdrawn from use ({date}).", date=date(retired))
        yield Caveat("retired", NOTE, _("Retired"), _("Withdrawn from use."), detail, "score")
    remarks = board.record.corrected(model)
    if remarks:
        detail = joined(_("Corrected on {date}. {reason}", date=date(one.date), reason=one.reason) for one in remarks)
        yield Caveat("corrected", NOTE, _("Corrected"), _("A released figure has since changed."), detail)


def gravest_first(caveats: Iterable[Caveat]) -> list[Caveat]:
    return sorted(caveats, key=lambda caveat: (caveat.weight, GRAVITY.index(caveat.kind)))


@once_per_board
def _of_board(board: Board) -> list[Caveat]:
    found = []
    for caveat in (*_of_publication(board), *_of_design(board)):
        link = url(f"{board.address}methodology/#{caveat.link}") if caveat.link else ""
        found.append(replace(caveat, benchmark=board.id, link=link))
    if not board.is_latest_wave:
        latest = board.waves[-1]
        summary = _("This is an earlier wave: the latest is from {date}.", date=date(latest.config.date))
        found.append(Caveat("superseded", CARE, _("Earlier wave"), summary, "", url(latest.address), board.id))
    if board.record.moved_requirements or board.record.unexplained:
        summary = _("Some figures differ from the last release, and no correction says why.")
        if board.record.moved_requirements:
            summary = _("The standard has changed since the last release, and no correction says why.")
        found.append(Caveat("unexplained", CARE, _("Changed since release"), summary, "", live("releases/"), board.id))
    return found


@once_per_board
def own(board: Board, model: str) -> list[Caveat]:
    """Those that are about this model, whether or not the others have them too."""
    if model not in board.models:
        return []
    page = url(addresses.result(board.id, model))
    found = []
    for source in (_of_run, _of_interests, _of_audit, _of_record):
        for caveat in source(board, model):
            link = f"{page}#{caveat.link}" if caveat.link else live("corrections/")
            found.append(replace(caveat, benchmark=board.id, model=model, link=link))
    return gravest_first(found)


@once_per_board
def _of_every_model(board: Board) -> list[Caveat]:
    """Different prompts are not one fact, so it takes the same summary too."""
    found = []
    for caveat in own(board, board.models[0]) if board.models else ():
        models = board.ranked if caveat.kind == "reordered" else board.models
        same = (caveat.kind, str(caveat.summary))
        shared = all(same in [(one.kind, str(one.summary)) for one in own(board, model)] for model in models)
        if shared and len(models) > 1 and caveat.kind not in PERSONAL:
            link = url(f"{board.address}methodology/") if caveat.link.startswith(url("benchmarks/")) else caveat.link
            link = url(f"disclosures/#{board.id}") if caveat.kind in ("conflict", "simulator") else link
            found.append(replace(caveat, model="", detail="", link=link, of_every_model=True))
    return found


@once_per_board
def shared(board: Board) -> list[Caveat]:
    """Those that are true of every row, to be said once."""
    return gravest_first([*_of_board(board), *_of_every_model(board)])


@once_per_board
def apart(board: Board, model: str) -> list[Caveat]:
    """Those that set a model apart from the rest of its board."""
    common = {caveat.kind for caveat in _of_every_model(board)}
    return [caveat for caveat in own(board, model) if caveat.kind not in common]


def of_model(board: Board, model: str) -> list[Caveat]:
    """All that bear on a model's figures, for whatever shows them alone."""
    return gravest_first([*_of_board(board), *own(board, model)])


def among(board: Board, models: Iterable[str], beside: Iterable[str] = ()) -> list[Caveat]:
    """All that bear on these models' figures, shown together and `beside` those of other benchmarks."""
    distinct = list(dict.fromkeys(models))
    if len(distinct) == 1:
        found = of_model(board, distinct[0])
    else:
        found = gravest_first([*shared(board), *(caveat for model in distinct for caveat in apart(board, model))])
    if board.waves[-1].id in beside:
        return [caveat for caveat in found if caveat.kind != "superseded"]
    return found


def missing(board: Board, models: Iterable[str], beside: Iterable[str], printed: set[str]) -> list[Caveat]:
    """Those that a page owes. One that is true of every model may be said once, or of each."""
    shown = list(models)

    def is_printed(caveat: Caveat) -> bool:
        if caveat.id in printed or replace(caveat, model="").id in printed:
            return True
        of_each = {replace(caveat, model=model).id for model in shown}
        return caveat.of_every_model and bool(of_each) and of_each <= printed

    return [caveat for caveat in among(board, shown, beside) if not is_printed(caveat)]
