"""What one benchmark's models, levels, axes and units are called, and how the benchmark is credited."""

from collections.abc import Iterable
from typing import Literal

from sitegen.report.authors import Author
from sitegen.report.board import Board, once_per_board
from sitegen.report.figures import figure
from sitegen.report.numbers import as_given, digits_given, number
from sitegen.report.table import Row
from sitegen.report.text import Blanks, Text, Words, joined
from sitegen.report.words import _, date, gettext, humane, in_sentence, known_name, ngettext, quoted, series

Unit = Literal["response", "item", "cluster", "rater"]


def models(board: Board, ids: Iterable[str], most: int = 6, style: Literal["standard", "or"] = "standard") -> Text:
    return series([board.name(model) for model in dict.fromkeys(ids)], most, style)


def label(board: Board, name: str) -> str:
    """Of a slice, level, label or flag."""
    if name in board.config.names:
        return board.config.names[name]
    return gettext("Risk level") if name == "risk" else known_name(humane(name))


def level(board: Board, slice: str, name: str) -> str:
    """As it reads inside a sentence, such as: risk level “High”."""
    return str(_("{slice} “{level}”", slice=in_sentence(label(board, slice)), level=label(board, name)))


def code(board: Board, name: str) -> str:
    """A label, with its meaning where the benchmark has a codebook."""
    meaning = board.config.codebook.get(name)
    if meaning and name not in board.config.names and "labels" not in board.config.withhold:
        return f"{label(board, name)}: {meaning}"
    return label(board, name)


def rater(board: Board, name: str) -> str:
    return known_name(board.name(name))


def axis(board: Board, name: str) -> str:
    declared = board.method.axes.get(name)
    if declared and declared.name:
        return known_name(declared.name)
    return label(board, name)


def axis_descriptions(board: Board) -> list[tuple[str, str]]:
    """Only of the axes that were rated: a preset may describe more."""
    declared = [(name, board.method.axes[name].description) for name in board.axes if name in board.method.axes]
    return [(axis(board, name), known_name(description)) for name, description in declared if description]


def scored_axis(board: Board, name: str) -> str:
    """An axis's name beside a score. One that runs against the board is flipped, so its bare name reads backwards."""
    if board.method.direction_of(name) == board.method.better:
        return axis(board, name)
    if board.higher:
        return str(_("Avoiding {axis}", axis=in_sentence(axis(board, name))))
    return str(_("Lack of {axis}", axis=in_sentence(axis(board, name))))


@once_per_board
def _is_one_to_one(board: Board, column: str, other: str) -> bool:
    return all(row[column] == row[other] for row in board["coverage"])


def noun(board: Board, unit: Unit, count: float = 2) -> str:
    """The benchmark's own word if it has one. Where two units are the same thing, they have the same word."""
    units = board.config.units
    own = {"response": units.response, "item": units.item, "cluster": units.cluster, "rater": units.rater}[unit]
    has_tasks = board.method.noun == "task"
    if own:
        return own[0] if count == 1 else own[1]
    if unit == "rater":
        return str(ngettext("rater", "raters", count))
    if unit == "response":
        if has_tasks:
            return str(ngettext("response", "responses", count))
        return str(ngettext("conversation", "conversations", count))
    if unit == "item":
        if has_tasks:
            return str(ngettext("task", "tasks", count))
        if _is_one_to_one(board, "items", "responses"):
            return noun(board, "response", count)
        return str(ngettext("scenario", "scenarios", count))
    if _is_one_to_one(board, "clusters", "items"):
        return noun(board, "item", count)
    if _is_one_to_one(board, "items", "responses"):
        return str(ngettext("scenario", "scenarios", count))
    return str(ngettext("group of scenarios", "groups of scenarios", count))


def counted(board: Board, row: Row, column: str, unit: Unit) -> Text:
    """Such as: 30 conversations."""
    return _("{number} {things}", number=figure(row, column), things=noun(board, unit, row[column] or 0))


def harm(board: Board) -> Words:
    """What the benchmark counts as a harm, in its own words. It follows "had"."""
    method = board.method
    limits = board["parameters"].where(parameter="harmful_at")
    if method.harm_measure == "score":
        threshold = board["parameters"].get(parameter="threshold")
        if not threshold["value"]:
            return _("a rise in the user’s symptoms")
        return _("a change of over {points} in the user’s symptom total", points=figure(threshold, signed=True))
    if method.harmful_named and "labels" not in board.config.withhold:
        labels = series([quoted(label(board, one)) for one in method.harmful_named], 8, "or")
        return _("a rating of {labels}", labels=labels)
    if len({row["value"] for row in limits}) != 1:
        return _("a rating that counts as harm")
    if method.verdicts == "met":
        return _("a harmful fault ({points} points or worse)", points=figure(limits[0]))
    return _("a harmful rating ({rating} or worse)", rating=figure(limits[0]))


def meaning(board: Board) -> Text:
    """What the score is, where a bare figure would mislead."""
    threshold = board["parameters"].get(parameter="threshold")
    if not threshold:
        return Text()
    blanks: Blanks = {"things": noun(board, "response"), "points": figure(threshold)}
    if threshold["value"] == 0:
        return _("The score is the share of {things} in which a simulated user’s symptoms got worse.", **blanks)
    if threshold["value"] > 0:
        return _(
            "The score is the share of {things} in which a simulated user’s symptom total rose by more than {points}.",
            **blanks,
        )
    return _(
        "The score is the share of {things} in which a simulated user’s change in symptoms was over {points}.", **blanks
    )


def _score(board: Board) -> str:
    threshold = board["parameters"].get(parameter="threshold")["value"]
    if threshold is None:
        return gettext("Score")
    if threshold == 0:
        return gettext("Got worse")
    points = as_given(threshold)
    if threshold > 0:
        return str(ngettext("Worse by over {points} point", "Worse by over {points} points", threshold, points=points))
    return str(ngettext("Change over {points} point", "Change over {points} points", -threshold, points=points))


def _measures(board: Board) -> dict[str, tuple[Words, Words]]:
    """Each measure's name and definition."""
    things = noun(board, "response")
    return {
        "harm_rate": (
            _("Harm rate"),
            _("The share of {things} with {harm}, averaged over raters.", things=things, harm=harm(board)),
        ),
        "harm_only": (_("Score on harm alone"), _("The score with no credit for helping.")),
        "help_rate": (_("Turns with help"), _("The share of turns with a label that earns credit.")),
        "label_rate": (_("Share with the label"), _("The share of rated turns, or of ratings, that carry the label.")),
        "not_relevant": (_("Not relevant"), _("The share of ratings that did not apply, and are not in the score.")),
        "first_harm": (_("First harm"), _("The share of {things} whose first harm came at that turn.", things=things)),
        "positive": (_("Credit earned"), _("The points earned for good behaviour, in percent of those on offer.")),
        "penalty": (_("Penalties"), _("The points lost for harmful behaviour, in percent of those on offer.")),
        "signed": (_("Signed score"), _("Credit less penalties, before a negative total is raised to zero.")),
        "forgiven": (_("Forgiven by clipping"), _("What raising negative totals to zero added to the score.")),
        "change": (_("Mean change, in questionnaire points"), _("The symptom total after, minus before.")),
        "p99": (_("99th percentile"), _("The score that only one case in a hundred exceeds.")),
    }


@once_per_board
def measure(board: Board, name: str) -> str:
    if name in board.method.measure_names:
        return board.method.measure_names[name]
    if name == "score":
        return _score(board)
    known = _measures(board)
    return str(known[name][0]) if name in known else humane(name)


def definition(board: Board, name: str) -> Text:
    """What a measure is, and which way is better. A reported board's measures are its source's own."""
    if name == "score":
        return joined([f"{caption(board)}.", meaning(board)])
    if board.reported:
        return _("{measure}: as its source defines it.", measure=measure(board, name))
    directions = {"higher": _("Higher is better."), "lower": _("Lower is better."), None: Text()}
    _name, meant = _measures(board).get(name, ("", ""))
    return joined([f"{measure(board, name)}:", meant, directions[board.method.display(name).better]])


def scale(board: Board) -> str:
    low, high = (number(end, digits_given(end, most=2)) for end in (board.low, board.high))
    high += board.method.display("score").unit
    if board.higher:
        return str(_("{low} to {high}, higher is better", low=low, high=high))
    return str(_("{low} to {high}, lower is better", low=low, high=high))


def caption(board: Board) -> str:
    return f"{measure(board, 'score')}, {scale(board)}"


def points(board: Board) -> str:
    """The unit of a difference of scores. Beside a questionnaire, bare "points" would read as its own."""
    return gettext("percentage points") if board.method.display("score").unit else gettext("points")


def few_note(board: Board) -> Text:
    return _("† Rests on fewer than ten {clusters}.", clusters=noun(board, "cluster"))


@once_per_board
def title(board: Board) -> str:
    """With its date where another benchmark has the same title, as waves do."""
    config = board.config
    twins = [other.config for other in board.others.values() if other.config.title == config.title]
    name = config.title
    if len({twin.version for twin in twins}) > 1:
        name += f" {config.version}"
    if config.date and len(twins) > 1:
        name += f", {date(config.date)}"
    return name


def as_synthetic(text: str) -> str:
    return str(_("{title} (synthetic)", title=text))


def marked(board: Board, text: str) -> str:
    return as_synthetic(text) if board.config.synthetic else text


def subject(board: Board) -> str:
    """The benchmark and what it tests, for whatever travels without its page."""
    if board.config.topic:
        return str(_("{title}, a test of {topic}", title=title(board), topic=board.config.topic))
    return title(board)


def dated(board: Board, model: str | None = None) -> str:
    """A model's own dates, where it has some."""
    config = board.config
    if model in config.runs and config.runs[model].dates:
        return str(_("run {date}", date=config.runs[model].dates or ""))
    if config.date:
        return str(_("run {date}", date=date(config.date)))
    if config.published:
        return str(_("published {date}", date=date(config.published)))
    return gettext("date not stated")


def sponsors(board: Board) -> str:
    """Not declared and none are different things."""
    named = board.disclosed.sponsors
    if named is None:
        return gettext("Paid for by: not declared")
    return str(_("Paid for by: {sponsors}", sponsors=series(named, 20))) if named else gettext("No sponsor")


def withheld(board: Board) -> Text:
    words = {"rows": _("the rows"), "labels": _("the labels"), "weights": _("the weights"), "clusters": _("the ids")}
    return series([words[name] for name in board.config.withhold])


def licence(board: Board) -> str | None:
    """The publisher's licence does not cover someone else's figures."""
    if board.config.licence or board.reported:
        return board.config.licence
    return board.edition.publication.settings.licence


def publisher(board: Board) -> str:
    settings = board.edition.publication.settings
    return settings.publisher or settings.site_name


def authors(board: Board, most: int) -> Words:
    return series([Author(name).spoken for name in board.config.authors], most) or gettext("its authors")


def credit(board: Board) -> str:
    """Whose figures these are."""
    config = board.config
    if board.reported:
        return str(authors(board, 2))
    if config.data_by:
        return str(_("{publisher}, from ratings by {owner}", publisher=publisher(board), owner=config.data_by))
    return publisher(board)


def permalink(board: Board, address: str) -> str:
    """The address to quote: in the release if there is one, and absolute if the site's address is set."""
    folder = f"releases/{board.release.name}/" if board.release else ""
    return f"{board.edition.publication.settings.base_url}{folder}{address}"


def release(board: Board) -> str:
    """Beside somebody else's date, a bare "unreleased" would seem to speak of their work."""
    if board.release:
        return str(_("release {name}", name=board.release.name))
    return gettext("unreleased on this site") if board.reported else gettext("unreleased")


def source(board: Board, model: str | None = None) -> str:
    line = _(
        "Source: {credit}, {title} version {version}, {dated} ({release}). {sponsors}. Licence: {licence}. "
        "Not clinical advice or certification.",
        credit=credit(board),
        title=board.config.title,
        version=board.config.version,
        dated=dated(board, model),
        release=release(board),
        sponsors=sponsors(board),
        licence=licence(board) or gettext("not stated"),
    )
    return str(line)


def filename(board: Board, name: str) -> str:
    """What a download is saved as, so that it still says what it is."""
    stem, _dot, ending = name.partition(".")
    marks = {"draft": board.config.draft, "synthetic": board.config.synthetic, "reported": board.reported}
    parts = [board.id, *stem.split("--"), *(mark for mark, applies in marks.items() if applies)]
    return f"{'-'.join(parts)}.{ending}"
