"""The mkdocs plugin: it puts finished pages into Material's skeleton.

`sitegen build` hands it the pages. Under plain `mkdocs build` or `mkdocs serve`, it runs sitegen's own build.
"""

import os
from pathlib import Path
from typing import Any

import jinja2
from babel import Locale, UnknownLocaleError
from markupsafe import escape
from mkdocs import plugins
from mkdocs.config.base import ConfigErrors, ConfigWarnings
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure import pages
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.theme import Theme

from sitegen.errors import InputError, Problems, describe
from sitegen.output.page import Page
from sitegen.site import build, load, output_folder
from sitegen.site.made_with import TEMPLATES
from sitegen.site.theme import PAGES, SETTINGS

ASIDE = ".mkdocs-site"
SEARCH = "material/search"
log = plugins.get_plugin_logger("sitegen")


class _Finished(pages.Page):
    """Skips Markdown, which would take minutes over a large site."""

    def __init__(self, page: Page, file: File, config: MkDocsConfig) -> None:
        # Material prints a title as it stands.
        super().__init__(escape(page.title), file, config)
        self.markdown = ""
        self.content = page.html
        self.meta = {"sitegen": page} | ({"title": escape(page.title)} if page.address else {})

    def read_source(self, config: MkDocsConfig) -> None:
        pass

    def render(self, config: MkDocsConfig, files: Files) -> None:
        pass


class _Listing(jinja2.FileSystemLoader):
    """mkdocs copies whatever the theme lists. Only a publisher's own theme can have a use for Material's files."""

    def list_templates(self) -> list[str]:
        if Path(self.searchpath[0]) == TEMPLATES / "theme":
            return []
        names = set()
        for top in self.searchpath:
            for folder, inner, files in os.walk(top):
                inner[:] = [name for name in inner if name not in (".icons", "lunr")]
                names |= {Path(folder, name).relative_to(top).as_posix() for name in files if not name.endswith(".map")}
        # A template, which would be copied as it stands. The sitemap is ours.
        return sorted(names - {"sitemap.xml"})


class _Trimmed(Theme):
    def get_env(self) -> jinja2.Environment:
        environment = super().get_env()
        environment.loader = _Listing(self.dirs)
        return environment


def _root(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path).parent


def _direction(language: str) -> str:
    # Loading a locale would take a tenth of a build in which only a page has changed.
    if language == "en":
        return "ltr"
    try:
        return Locale.parse(language.replace("-", "_")).text_direction
    except (UnknownLocaleError, ValueError):
        return "ltr"


def _material(config: MkDocsConfig) -> Theme:
    """The publisher's options for Material, less what would call another host or break under a sub-path."""
    given = config.theme if config.theme.name == "material" else Theme("material")
    theme = _Trimmed("material")
    theme.update({key: given[key] for key in given if key not in ("locale", "logo", "favicon")}, font=False)
    if SETTINGS in config.extra:
        language = config.extra[SETTINGS].language
        theme.update(language=language.replace("_", "-"), direction=_direction(language))
    folders = [_root(config) / "templates" / "theme", given.custom_dir, TEMPLATES / "theme"]
    theme.dirs[:0] = [str(folder) for folder in folders if folder and Path(folder).is_dir()]
    theme.static_templates.clear()
    return theme


class Plugin(plugins.BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """The options are checked with the rest of the settings, where a fault has its line."""
        return super().load_config({}, config_file_path)

    @plugins.event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        # The search and its index are sitegen's.
        if SEARCH in config.plugins:
            config.plugins[SEARCH].config["enabled"] = False
        config.theme = _material(config)
        config.nav = None
        config.use_directory_urls = True
        config.repo_url = config.repo_name = config.edit_uri = None
        config.site_name = escape(config.site_name)
        config.site_description = config.site_description and escape(config.site_description)
        target = Path(config.site_dir).resolve()
        # mkdocs empties its target before it knows whether the build will work.
        if target == (_root(config) / "site").resolve() or output_folder.is_ours(target):
            config.site_dir = str(_root(config) / ASIDE)
            log.info(f"Building into {ASIDE}. Only 'sitegen build' replaces a published site.")

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """The content folder is already in the pages, so only the theme's own files are kept."""
        if PAGES not in config.extra:
            return Files([])
        kept = [file for file in files if file.src_dir != config.docs_dir]
        for page in config.extra[PAGES]:
            file = File.generated(config, f"{page.address}index.md", content="", inclusion=InclusionLevel.NOT_IN_NAV)
            kept.append(_Finished(page, file, config).file)
        return Files(kept)

    @plugins.event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if PAGES in config.extra:
            return
        problems = Problems()
        try:
            with load.stopping(problems):
                scored = load.score_publication(_root(config), problems, load.Choices())
            with load.stopping(problems):
                files = build.make_site(scored, problems, load.Choices())
            files.write(Path(config.site_dir))
        except (InputError, OSError) as error:
            raise PluginError(str(error)) from None
        if problems.found:
            log.warning(describe(problems.found))

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        for name in load.FOLDERS:
            if (_root(config) / name).is_dir():
                server.watch(str(_root(config) / name))
