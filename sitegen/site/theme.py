"""Makes whole documents of finished pages, by running mkdocs over them in a scratch folder."""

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

from sitegen.config import settings
from sitegen.errors import InputError, Problem, Problems
from sitegen.output.page import Output
from sitegen.output.site import Site
from sitegen.site import sitemap

# Under mkdocs' `extra`, where the plugin finds the pages and the site's settings.
PAGES = "sitegen_pages"
SETTINGS = "sitegen_settings"
FIX = "Correct it. mkdocs reads this file too, so its rules apply."


@contextmanager
def _reported(root: Path, problems: Problems) -> Iterator[None]:
    """What mkdocs logs or raises becomes problems like any other."""
    logger = logging.getLogger("mkdocs")
    heard = BufferingHandler(10**6)
    heard.setLevel(logging.WARNING)
    logger.addHandler(heard)
    try:
        yield
    except MkDocsException as error:
        cause = " ".join(entry.getMessage() for entry in heard.buffer) or error.message
        raise InputError(Problem("mkdocs", cause, FIX, settings.FILE)) from None
    except jinja2.TemplateError as error:
        file = Path(getattr(error, "filename", None) or root / "templates/theme")
        line = getattr(error, "lineno", None)
        shown = file.relative_to(root).as_posix() if file.is_relative_to(root) else file.name
        raise InputError(Problem("bad template", f"{error.message}", "Correct the template.", shown, line)) from None
    finally:
        logger.removeHandler(heard)
    problems.add(*(Problem("mkdocs", entry.getMessage(), FIX, settings.FILE, warning=True) for entry in heard.buffer))


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {address: path.read_bytes() for address, path in paths.items() if not address.startswith(".")}


def documents(site: Site, output: Output, problems: Problems) -> dict[str, bytes]:
    """The pages inside the theme, and the sitemap. A release needs neither."""
    if site.edition.frozen:
        return {f"{page.address}index.html": site.document(page).encode() for page in output.pages}
    publication = site.edition.publication
    root = publication.root.absolute()
    with tempfile.TemporaryDirectory(prefix="sitegen-") as scratch, _reported(root, problems):
        # mkdocs gets an empty content folder, since the pages already hold the real one.
        empty = Path(scratch, "empty")
        empty.mkdir()
        config = load_config(str(root / settings.FILE), docs_dir=str(empty), site_dir=str(Path(scratch, "site")))
        config.extra.update({PAGES: output.pages, SETTINGS: publication.settings})
        build(config)
        files = _files_in(Path(config.site_dir))
    # A file in the content folder may stand in for one of the theme's, such as its icon.
    replaced = {address for address in output.files if address.startswith("assets/")}
    files = {address: data for address, data in files.items() if address not in replaced}
    return files | {sitemap.ADDRESS: sitemap.of(output.pages, publication.settings.base_url)}
