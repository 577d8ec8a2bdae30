"""Finds and runs templates. A publisher's own wins over the built-in one at the same path."""

import json
import traceback
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from sitegen.errors import InputError, Problem
from sitegen.output.svg import svg_shapes
from sitegen.report import addresses, figures, names, notes, words
from sitegen.report.catalogue import TEMPLATES as TEMPLATES
from sitegen.report.numbers import number
from sitegen.report.text import joined

TEXT_FILES = (".css", ".js", ".typ", ".svg", ".txt")


def plural(count: float | None, noun: str) -> str:
    """For a publisher's own English. The built-in templates use `ngettext` and `names.noun`."""
    return noun if count == 1 else f"{noun}s"


def as_script(name: str, value: object) -> str:
    """Data for a script, as a script. Unlike a fetch, loading it works in a page opened from disk."""
    return f"sitegen.receive({json.dumps(name)}, {json.dumps(value, ensure_ascii=False, separators=(',', ':'))});\n"


GLOBALS = {
    "url": addresses.url,
    "live": addresses.live,
    "addresses": addresses,
    "names": names,
    "caveats": notes,
    "_": words._,
    "gettext": words.gettext,
    "ngettext": words.ngettext,
    "language": words.language,
}
FILTERS = (
    *(words.date, words.series, words.humane, words.capital, plural, joined, number, svg_shapes),
    *(figures.figure, figures.interval, figures.stated, addresses.slug),
)


class Compiled(jinja2.BytecodeCache):
    """Compiles each template once in a process. Jinja checks the source's hash, so an edited one compiles again."""

    def __init__(self) -> None:
        self.code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.code[bucket.key] = bucket.bytecode_to_string()


COMPILED = Compiled()


class Templates:
    def __init__(self, root: Path, **more: Any) -> None:
        folder = root / "templates"
        # In a checkout, the showcase's templates are the built-in ones.
        paths = [] if folder.resolve() == TEMPLATES.resolve() else sorted(folder.rglob("[!.]*"))
        self.own = [path.relative_to(folder).as_posix() for path in paths if path.is_file()]
        self.folders = [folder, TEMPLATES]
        self.environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(self.folders),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            optimized=False,
            bytecode_cache=COMPILED,
        )
        self.environment.globals.update(GLOBALS | more)
        self.environment.filters.update({each.__name__: each for each in FILTERS})

    def render(self, template: str, variables: dict[str, Any]) -> Markup:
        try:
            return Markup(self.environment.get_template(template).render(variables))
        except (jinja2.TemplateError, TypeError, AttributeError, ValueError, LookupError, ArithmeticError) as error:
            if not any(name.endswith((".html", ".xml", ".svg")) for name in self.own):
                raise
            raise InputError(self._problem(error)) from None

    def _problem(self, error: Exception) -> Problem:
        """Names the last of the publisher's own lines that ran, since one template may call another."""
        cause = f"{str(error).rstrip('.')}."
        own = {str(self.folders[0] / name): name for name in self.own}
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename in own:
                fix = "Correct your template, or remove it to use the built-in one."
                return Problem("bad template", cause, fix, f"templates/{own[frame.filename]}", frame.lineno)
        fix = "One of yours lacks something that a built-in template needs. Copy the original again, or remove yours."
        return Problem("bad template", cause, fix, "templates")

    def asset(self, name: str) -> bytes:
        """A file under templates/. A checkout on Windows changes line ends, which must not change the site."""
        path = next(folder / name for folder in self.folders if (folder / name).is_file())
        data = path.read_bytes()
        return data.replace(b"\r\n", b"\n") if path.suffix in TEXT_FILES else data
