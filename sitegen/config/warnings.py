"""Warnings about one benchmark that follow from the settings around it, and from no judgment."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from sitegen.config.benchmark import Benchmark, wave_before
from sitegen.config.fields import first_day
from sitegen.config.models import Models, as_read
from sitegen.errors import Problem, suggest


def namesakes(ids: Iterable[str], registry: Models, file: str) -> Iterator[Problem]:
    """A reader cannot tell apart two rows with one name."""
    first: dict[str, str] = {}
    for id in ids:
        other = first.setdefault(as_read(registry.name(id)), id)
        if other != id:
            cause = f"{other!r} and {id!r} are both shown as {registry.name(id)!r}."
            fix = "In models.yml, give each its own 'name', or list one under the other's 'aliases'."
            yield Problem("two models, one name", cause, fix, file, stop=True)


def strays(config: Benchmark, ids: Collection[str], file: str) -> Iterator[Problem]:
    """A reply, or a mark such as `self_reported`, would be lost under a misspelt name."""
    named = {
        "runs": list(config.runs),
        "replies": [reply.model for reply in config.replies],
        "notified": [notice.model for notice in config.notified],
    }
    for key, models in named.items():
        for model in models:
            if model not in ids:
                cause = f"{key!r} names {model!r}, which is not on this board."
                fix = f"{suggest(model, ids)} Correct the name, or remove the entry."
                yield Problem("unknown model", cause, fix, file)


def weights_shown(config: Benchmark, file: str) -> Iterator[Problem]:
    """The ends of the score's scale are always published."""
    method = config.method
    if method.name == "severity" and {"weights", "labels"} & set(config.withhold) and not getattr(method, "scale", ()):
        ends = "its 'range'" if getattr(method, "range", ()) else "the sums of the negative and the positive weights"
        cause = f"The weights are withheld, but the method has no 'scale', so the published one is {ends}."
        yield Problem("weights shown", cause, "Add 'scale: [0, 100]' to the method.", file, stop=True)


def _apart(own: Benchmark, other: Benchmark) -> str:
    """Why `other` cannot be the wave before `own`. Blank if it is simply the later one."""
    if not own.date:
        return "this one has no 'date'"
    if not other.date or first_day(other.date) > first_day(own.date):
        return ""
    causes = {
        "they have the same date": first_day(other.date) == first_day(own.date),
        f"their versions differ ({other.version} and {own.version})": other.version != own.version,
        "only one of them is synthetic": other.synthetic != own.synthetic,
        "only one of them is recomputed": other.method.recomputed != own.method.recomputed,
    }
    return next((cause for cause, applies in causes.items() if applies), "")


def unjoined(id: str, benchmarks: Mapping[str, Benchmark], file: str) -> Iterator[Problem]:
    """Of a benchmark that shares its series, and yet follows no wave or has a twin."""
    own, joined = benchmarks[id], wave_before(id, benchmarks)
    for key, other in benchmarks.items():
        if key == id or not own.series or other.series != own.series or (other.draft and not own.draft):
            continue
        twin = (other.version, other.date) == (own.version, own.date)
        why = _apart(own, other)
        if why and (twin or not joined):
            cause = f"This and {key} are of the series {own.series!r}, but are not joined as waves: {why}."
            fix = "Give the waves one version and different dates. If they are apart on purpose, accept this warning."
            yield Problem("waves not joined", cause, fix, file, warning=True)
            return
