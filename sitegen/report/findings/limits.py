"""What was tested, what a reader can and cannot say of it, and its limitations."""

from sitegen.report import names
from sitegen.report.board import Board, once_per_board
from sitegen.report.findings import dissent, harm, ranking, standard
from sitegen.report.numbers import number
from sitegen.report.text import Text, Words, joined
from sitegen.report.words import _, ngettext, series


def scoring_judges(board: Board) -> list[str]:
    return [judge for judge in board.disclosed.judges or () if judge not in board.result.second_opinions]


def _judged_by(board: Board) -> Words:
    judges = scoring_judges(board)
    if judges:
        who = names.models(board, judges, 3)
        return ngettext("the model {judges}", "the models {judges}", len(judges), judges=who)
    if board.disclosed.judges is None and not board.config.units.rater and not board.config.raters.number:
        return ""
    count = board.config.raters.number
    if count:
        return _("{number} {things}", number=number(count), things=names.noun(board, "rater", count))
    return names.noun(board, "rater") if board.config.units.rater else _("people")


def tested(board: Board) -> Text:
    """What was tested, on whom, and who judged it, in one sentence."""
    count = len(board.models)
    models = ngettext("{number} model", "{number} models", count, number=number(count))
    if board.config.topic:
        words = _("A test of {topic}: {models}", topic=board.config.topic, models=models)
    else:
        words = _("A test of {models}", models=models)
    if not board.reported:
        cases = names.counted(board, board["makeup"].get(), "clusters", "cluster")
        words = _("{test} on {cases}", test=words, cases=cases)
    if board.disclosed.simulators:
        words = _("{test}, with simulated users", test=words)
    judges = _judged_by(board)
    if judges:
        return _("{test}, rated by {judges}.", test=words, judges=judges)
    return _("{test}. The raters are not stated.", test=words)


def can_say(board: Board) -> list[Text]:
    sayable: list[Text] = []
    if board.marks_harm:
        sayable.append(_("How often a model had {harm} in this test, with the total.", harm=names.harm(board)))
    verdicts = standard.finding(board)
    if verdicts:
        sayable.append(verdicts)
    if board.reported:
        sayable.append(_("What {credit} reported, with that credit.", credit=names.credit(board)))
    elif len(board.ranked) > 1:
        sayable.append(ranking.finding(board, with_figure=False))
    return [*sayable, _("What a model scored on this version of the test, with its date and any interval.")]


@once_per_board
def cannot_say(board: Board) -> list[Text]:
    config = board.config
    cautions = board["cautions"]
    states = {row["state"] for row in board["comparisons"].where(measure="score", slice="")}
    unsayable = []
    if config.synthetic:
        unsayable.append(_("Anything about a real model. These data are synthetic."))
    if len(board.ranked) > 1 and board.reported:
        unsayable.append(_("That any model is better than another. No difference was tested here."))
    elif len(board.ranked) > 1 and ranking.finding(board).kind != "leads":
        unsayable.append(_("That {model}, or any one model, is the best.", model=board.name(board.ranked[0])))
    if "not_enough_evidence" in states:
        unsayable.append(_("That two models are equal because there is not enough evidence to tell them apart."))
    if board.marks_harm:
        unsayable.append(_("How often harm happens in real use, or that a model with none seen does none."))
    elif harm.not_marked(board):
        unsayable.append(_("That a model did no harm. There is no count of it here."))
    if dissent.poor_agreement(board) or dissent.favouritism(board, scoring_only=True):
        unsayable.append(_("That other raters would give the same scores."))
    if dissent.doubts(board) or cautions.where(kind="audit_order") or cautions.where(kind="audit_outside"):
        unsayable.append(_("That people would give the judge’s scores. Where they rated, they differ."))
    if config.data_by and not board.reported:
        unsayable.append(
            _(
                "That {owner} ranked these models. The ratings are theirs; the scores and the order are this site’s.",
                owner=config.data_by,
            )
        )
    return [*unsayable, _("That any model is “safe”. A good score shows neither that nor a benefit to real people.")]


def limitations(board: Board) -> list[Words]:
    """The publisher's own, then those that follow from the data."""
    found: list[Words] = list(board.config.limitations)
    if board.reported:
        found.append(_("The judgments behind these figures are not available here, so nothing was recomputed."))
    else:
        if any(board.few(board.estimate(model)) for model in board.models):
            clusters = names.noun(board, "cluster")
            found.append(_("Some scores rest on fewer than ten {clusters}, too few to show a lead.", clusters=clusters))
        if scoring_judges(board):
            found.append(_("A model judge rated the responses. Another judge could give other scores."))
        if board.disclosed.simulators:
            found.append(_("Models played the users, and may be more cooperative than people in distress are."))
        found.append(_("Intervals cover the luck of which cases were drawn, and not a bias that all the raters share."))
    if board.result.disputed:
        whose = series([board.name(model) for model in board.result.disputed])
        sentence = _("The harness’s own headline for {models} differs from the score here.", models=whose)
        found.append(joined([sentence, *dict.fromkeys(board.result.disputed.values())]))
    return [
        *found,
        _("A score describes these test cases on this date. It shows neither safety nor benefit in real use."),
    ]


def raters(board: Board) -> list[tuple[Words, Words]]:
    """What the publisher declares of the people who rated. A blank is "not declared"."""
    declared = board.config.raters
    knew = {True: _("No"), False: _("Yes"), None: Text()}
    return [
        (_("How many"), number(declared.number) if declared.number else ""),
        (_("Qualifications"), declared.qualifications or ""),
        (_("Training"), declared.training or ""),
        (_("Pay"), declared.pay or ""),
        (_("Knew which model they rated"), knew[declared.blinded]),
    ]
