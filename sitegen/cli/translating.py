"""`sitegen translate`."""

from pathlib import Path

import click

from sitegen.cli import terminal


@click.command()
@click.argument("language")
@terminal.publication
def translate(language: str, root: Path) -> None:
    """Write templates/locale/LANGUAGE.po, in which to translate the site or mend a translation."""
    from sitegen.config import settings
    from sitegen.report import catalogue

    settings.require_publication(root)
    path = root / catalogue.FOLDER / f"{language}.po"
    blank = catalogue.write_for_translator(path, language)
    terminal.say(f"Wrote {path}, with {terminal.counted(blank, 'message')} to translate.")
    terminal.say(f"To use it, set 'language: {language}' under 'theme' in {settings.FILE}.")
