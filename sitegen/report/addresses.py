"""Where each page lives. These addresses are permanent."""

import hashlib
import re
import unicodedata
from functools import lru_cache
from urllib.parse import urlencode

from sitegen.config.fields import is_device_name

# A link is written from one of these marks, which no text can hold, and made relative when its page is finished.
ROOT = "\x00"
LIVE = "\x01"


@lru_cache(maxsize=65536)
def stem(text: str) -> str:
    """The readable part of a slug."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:80].strip("-")


def slug(text: str) -> str:
    """The text if it has only lower-case letters, digits and hyphens, else its slug and 8 hex digits of its sha256."""
    # Windows cannot have a folder called con, aux or nul.
    if re.fullmatch(r"[a-z0-9-]{1,200}", text) and not is_device_name(text):
        return text
    return f"{stem(text)}-{hashlib.sha256(text.encode()).hexdigest()[:8]}".lstrip("-")


def url(address: str) -> str:
    return ROOT + address


def live(address: str) -> str:
    """A link that leaves a frozen release for the current site."""
    return LIVE + address


def resolve(html: str, address: str, *, frozen: bool) -> str:
    root = "../" * address.count("/") or "./"
    return html.replace(ROOT, root).replace(LIVE, root.removeprefix("./") + "../../" if frozen else root)


def benchmark(benchmark_id: str) -> str:
    return f"benchmarks/{benchmark_id}/"


def result(benchmark_id: str, model_id: str) -> str:
    return f"benchmarks/{benchmark_id}/models/{slug(model_id)}/"


def model(model_id: str) -> str:
    return f"models/{slug(model_id)}/"


def chart(benchmark_id: str, stem: str, kind: str) -> str:
    return f"data/{benchmark_id}/charts/{stem}.{kind}"


def evidence(benchmark_id: str, kind: str = "", name: str = "") -> str:
    return f"benchmarks/{benchmark_id}/evidence/" + (f"{kind}/{slug(name)}/" if kind else "")


def evidence_of(benchmark_id: str, item: str, model_id: str, axis: str = "") -> str:
    """An item's page, marking the model and the axis that the reader came from."""
    query = f"?{urlencode({'axis': slug(axis)})}" if axis else ""
    return f"{evidence(benchmark_id, 'items', item)}{query}#{slug(model_id)}"


def report(benchmark_id: str) -> str:
    return f"reports/{benchmark_id}/report.pdf"


def brief(benchmark_id: str, model_id: str) -> str:
    return f"reports/{benchmark_id}/briefs/{slug(model_id)}.pdf"


def suite(name: str) -> str:
    """A suite's name is a phrase, so plain words lose only their capitals and spaces."""
    return f"suites/{slug(name.lower().replace(' ', '-'))}/"


def compare(one: str, other: str) -> str:
    return f"compare/?{urlencode({'a': one, 'b': other})}"


def likeness(name: str) -> str:
    """A name less its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())
