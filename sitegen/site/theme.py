"""Runs mkdocs over finished pages, in a scratch folder."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path

import jinja2
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from sitegen.compose.output import Page
from sitegen.config import settings
from sitegen.errors import InputError, Problem, Problems
from sitegen.findings.edition import Edition
from sitegen.site import indexes, plugin

FIX = "Correct it. mkdocs reads this file too, so its rules apply."


@contextmanager
def _reported(root: Path, problems: Problems) -> Iterator[None]:
    """What mkdocs logs or raises becomes problems like any other."""
    logger, heard = logging.getLogger("mkdocs"), BufferingHandler(10**6)
    heard.setLevel(logging.WARNING)
    logger.addHandler(heard)
    try:
        yield
    except MkDocsException as error:
        cause = " ".join(entry.getMessage() for entry in heard.buffer) or error.message
        raise InputError(Problem("mkdocs", cause, FIX, settings.FILE)) from None
    except jinja2.TemplateError as error:
        file, line = Path(getattr(error, "filename", None) or root / "templates/theme"), getattr(error, "lineno", None)
        shown = file.relative_to(root).as_posix() if file.is_relative_to(root) else file.name
        raise InputError(Problem("bad template", f"{error.message}", "Correct the template.", shown, line)) from None
    finally:
        logger.removeHandler(heard)
    problems.add(*(Problem("mkdocs", entry.getMessage(), FIX, settings.FILE, warning=True) for entry in heard.buffer))


def themed(edition: Edition, pages: list[Page], problems: Problems) -> dict[str, bytes]:
    """The pages inside Material, with its scripts and styles, the search index and the sitemap."""
    root = edition.publication.root.absolute()
    with tempfile.TemporaryDirectory(prefix="sitegen-") as scratch, _reported(root, problems):
        # mkdocs gets an empty content folder, since the pages already hold the real one.
        (empty := Path(scratch, "empty")).mkdir()
        config = load_config(str(root / settings.FILE), docs_dir=str(empty), site_dir=str(Path(scratch, "site")))
        for ours in config.plugins.values():
            if isinstance(ours, plugin.Plugin):
                ours.handed = pages
        build(config)
        files = plugin.written(Path(config.site_dir))
    return files | indexes.files(pages, edition.publication.settings.base_url)
