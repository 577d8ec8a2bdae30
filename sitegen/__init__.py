"""Auditable leaderboards for AI mental-health safety benchmarks."""

from typing import TYPE_CHECKING, Any

from sitegen.errors import InputError, Problem
from sitegen.version import VERSION as __version__

if TYPE_CHECKING:
    from sitegen.api import Scores, score

__all__ = ["InputError", "Problem", "Scores", "__version__", "score"]


def __getattr__(name: str) -> Any:
    """The API imports pandas, which `sitegen --help` must not wait for."""
    if name not in ("Scores", "score"):
        raise AttributeError(f"module 'sitegen' has no attribute {name!r}")
    from sitegen import api

    return getattr(api, name)
