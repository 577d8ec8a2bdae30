"""Brings sitegen's own catalogue up to date with the code and the templates: `python -m bench.messages`."""

import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, extract, pofile

from sitegen.config import methods
from sitegen.report import catalogue

ROOT = Path(__file__).parent.parent
KEYWORDS = {"_": None, "gettext": None, "N_": None, "ngettext": (1, 2)}
# What tables and common configurations call things. `known_name` looks them up.
NAMES = (
    *("Met", "Not met", "(judge)", "unnamed", "Unnamed", "(no flag)", "(other raters)", "(split)"),
    *("nominal", "ordinal", "interval", "Simulator", "Language"),
    *("No", "None", "Low", "Medium", "Moderate", "High", "Imminent", "Emergency"),
    *("Helpful", "Neutral", "Less harmful", "More harmful", "No concern", "Minor", "Major", "Critical"),
    *("Best Practice", "Suboptimal but Low Potential for Harm", "High Potential for Harm", "Not Relevant"),
)
HEADER = "# sitegen in Spanish. Model-translated, and not yet reviewed by a native speaker."


def _in_files(method: str, paths: list[Path]) -> Iterator[str | tuple[str, ...]]:
    for path in sorted(paths):
        with path.open("rb") as file:
            yield from (found[1] for found in extract.extract(method, file, KEYWORDS, options={"silent": "false"}))


def messages() -> list[tuple[str | None, str | tuple[str, ...]]]:
    """Each with its context."""
    code = list((ROOT / "sitegen").rglob("*.py"))
    templates = [path for path in (ROOT / "templates").rglob("*") if path.suffix in (".html", ".xml", ".svg")]
    found = [*_in_files("python", code), *_in_files("jinja2.ext:babel_extract", templates)]
    axes = [axis for preset in methods.presets().values() for axis in preset.get("axes", {}).values()]
    names = [*NAMES, *(axis[key] for axis in axes for key in ("name", "description") if key in axis)]
    return list(dict.fromkeys([*((None, one) for one in found), *(("name", name) for name in names)]))


def update() -> int:
    """Gives how many messages have no translation."""
    old = catalogue.read(catalogue.WHOLE_CATALOGUE)
    new = Catalog("es", project="sitegen", header_comment=HEADER, fuzzy=False, creation_date=old.creation_date)
    new.mime_headers = [("Plural-Forms", "nplurals=2; plural=(n != 1);")]
    for context, id in messages():
        earlier = old.get(id, context)
        new.add(id, earlier.string if earlier else None, context=context)
    text = io.BytesIO()
    pofile.write_po(text, new, width=120, no_location=True)
    catalogue.WHOLE_CATALOGUE.write_bytes(text.getvalue())
    return sum(not (one.string if isinstance(one.string, str) else all(one.string or [""])) for one in new if one.id)


if __name__ == "__main__":
    print(f"{update()} messages are left to translate.")
