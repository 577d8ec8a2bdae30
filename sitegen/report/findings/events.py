"""What changed in a benchmark between two releases, in words."""

from collections.abc import Iterable, Mapping
from typing import Any

from sitegen.record.events import Event
from sitegen.report.text import Text, Words, joined
from sitegen.report.words import _, series


def _listed(values: Any) -> Words:
    if values is None:
        return _("not declared")
    if isinstance(values, str):
        return values
    return series(values, 20) or _("none")


def _moved(what: Words, event: Event) -> Text:
    return _("{what} changed from “{old}” to “{new}”.", what=what, old=_listed(event.old), new=_listed(event.new))


def _rules(event: Event, models: Text) -> Text:
    return joined(
        [
            _("The scoring rules changed from version {old} to version {new}.", old=str(event.old), new=str(event.new)),
            _("That moved intervals, and no score.") if event.intervals else _("That moved no score or interval."),
            _("It moved the rank of {models}.", models=models) if models else "",
        ]
    )


def _added_dropped_or_changed(event: Event, added: Text, dropped: Text, changed: Text) -> Text:
    if event.old is None:
        return added
    return dropped if event.new is None else changed


def _disclosure(event: Event, names: Mapping[str, str]) -> Text:
    key = event.key[0] if event.key else ""
    subjects = {
        "sponsors": _("The list of sponsors"),
        "simulators": _("The list of simulated users"),
        "withhold": _("What is withheld"),
    }
    if key in subjects:
        return _moved(subjects[key], event)
    if key == "developers":
        return _moved(_("The maker of {model}", model=names.get(event.key[1], event.key[1])), event)
    if key == "parties" and event.key[2:] == ("declared",):
        return _("{party} made a new declaration.", party=event.key[1])
    if key == "parties":
        return _("The roles or interests disclosed for {party} changed.", party=event.key[1])
    return _("How long a declaration or an interest counts changed.")


def _sentence(event: Event, names: Mapping[str, str]) -> Text:
    models = series([names.get(model, model) for model in event.models], 12)
    key = event.key[0] if event.key else ""
    fixed = {
        "benchmark added": _("New benchmark, with {models}.", models=models),
        "wave added": _("New wave, with {models}.", models=models),
        "benchmark removed": _("Removed."),
        "models added": _("Added {models}.", models=models),
        "models removed": _("Removed {models}.", models=models),
        "models retired": _("Retired {models}.", models=models),
        "self-reported": _("Self-reported by the model’s own maker: {models}.", models=models),
        "method": _("The method’s settings changed."),
        "new data": _("The result files changed."),
        "less data": _("The result files changed."),
        "audit removed": _("People’s audit of the judge was removed."),
        "findings": _("Findings changed for {models}.", models=models),
        "replies": _("Developers’ replies changed."),
        "runs": _("The details of how models were run changed."),
    }
    match event.kind:
        case kind if kind in fixed:
            return fixed[kind]
        case "model renamed":
            return _("Renamed {old} to {new}.", old=str(event.old), new=str(event.new))
        case "rules":
            return _rules(event, models)
        case "judges":
            return _moved(_("The list of model judges"), event)
        case "series":
            sentences = _("It became one wave of a series."), _("It left its series."), _("It moved to another series.")
            return _added_dropped_or_changed(event, *sentences)
        case "requirement":
            return _added_dropped_or_changed(
                event,
                _("New requirement: {name}.", name=key),
                _("The requirement {name} was dropped.", name=key),
                _("The requirement {name} changed.", name=key),
            )
        case "setting" | "description":
            subjects = {"title": _("The title"), "version": _("The version"), "date": _("The date")}
            return _moved(subjects[key], event) if key in subjects else _("The description changed.")
    return _disclosure(event, names)


def told(events: Iterable[Event], names: Mapping[str, str]) -> Text:
    """`names` gives each model's name, by its id."""
    sentences = [_sentence(event, names) for event in events]
    return joined({str(sentence): sentence for sentence in sentences}.values())
