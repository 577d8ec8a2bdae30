"""Loads a language from its gettext catalogues: sitegen's own, with the publisher's over it."""

import gettext
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message, mofile, pofile

from sitegen.config import settings
from sitegen.config.files import read_text
from sitegen.errors import InputError, Problem

PACKAGE = Path(__file__).parent.parent
# Inside the package once it is installed, and beside it in a checkout.
TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"
FOLDER = "templates/locale"
# A test keeps this catalogue whole, so it also serves as the list of every message.
WHOLE_CATALOGUE = TEMPLATES / "locale" / "es.po"
BLANK = re.compile(r"\{\w*\}|\]\(\w+\)")


@dataclass(frozen=True, eq=False)
class Language:
    """`shipped` is true when sitegen's own translation is in use, which is model-translated."""

    code: str
    locale: Locale
    translations: gettext.NullTranslations
    shipped: bool = False
    untranslated: int = 0

    @property
    def tag(self) -> str:
        return self.code.replace("_", "-")


# British usage: the day comes before the month, and a list has no comma before its "and".
ENGLISH = Language("en", Locale("en", "GB"), gettext.NullTranslations())


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    if text is None or isinstance(text, str):
        return [text or ""]
    return list(text)


def _is_translated(message: Message) -> bool:
    return bool(message.id) and all(_forms(message.string)) and not message.fuzzy


def _wrong_blanks(catalogue: Catalog, shown: str) -> Iterator[Problem]:
    """A translation that drops a blank would drop a figure or a name from its sentence."""
    for message in filter(_is_translated, catalogue):
        allowed = [set(BLANK.findall(form)) for form in _forms(message.id)]
        if any(set(BLANK.findall(form)) not in allowed for form in _forms(message.string)):
            blanks = ", ".join(sorted(allowed[-1])) or "none"
            cause = f"The translation of {_forms(message.id)[0]!r:.80} does not have the same blanks as the English."
            yield Problem("bad translation", cause, f"Keep exactly these: {blanks}.", shown, message.lineno)


@lru_cache(maxsize=8)
def _parse(source: str, shown: str) -> Catalog:
    try:
        catalogue = pofile.read_po(io.StringIO(source), abort_invalid=True)
    except pofile.PoFileError as error:
        cause = f"This is not a gettext catalogue: {error}."
        raise InputError(Problem("bad translation", cause, "Correct that line.", shown, error.lineno + 1)) from None
    problems = list(_wrong_blanks(catalogue, shown))
    if problems:
        raise InputError(*problems)
    return catalogue


def read(path: Path) -> Catalog:
    shown = f"{FOLDER}/{path.name}"
    return _parse(read_text(path, path.parent, shown), shown)


def _plural_forms(catalogue: Catalog) -> list[tuple[str, str]]:
    """The header that says how many forms a plural has. Versions of Babel differ on it, so a file keeps its own."""
    return [(name, value) for name, value in catalogue.mime_headers if name == "Plural-Forms"]


def _compile(catalogue: Catalog) -> gettext.GNUTranslations:
    done = Catalog(catalogue.locale, fuzzy=False)
    done.mime_headers = _plural_forms(catalogue)
    for message in filter(_is_translated, catalogue):
        done.add(message.id, message.string, context=message.context)
    compiled = io.BytesIO()
    mofile.write_mo(compiled, done)
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def locale_of(code: str) -> Locale:
    if code == ENGLISH.code:
        return ENGLISH.locale
    try:
        return Locale.parse(code.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        fix = "Use a language's code, such as en, es or pt-BR."
        raise InputError(Problem("unknown language", f"{code!r} is not a language.", fix, settings.FILE)) from None


def load(root: Path, code: str) -> Language:
    """A regional language, such as es-MX, falls back on the catalogue of the plain one."""
    locale = locale_of(code)
    folders = dict.fromkeys([(root / FOLDER).resolve(), WHOLE_CATALOGUE.parent.resolve()])
    paths = [folder / f"{name}.po" for folder in folders for name in dict.fromkeys([code, locale.language])]
    paths = [path for path in paths if path.is_file()]
    if not paths and locale.language != ENGLISH.code:
        cause = f"There is no catalogue for the language {code!r}. sitegen has English (en) and Spanish (es)."
        fix = f"Run 'sitegen translate {code}' and fill in {FOLDER}/{code}.po, or change 'language' under 'theme'."
        raise InputError(Problem("unknown language", cause, fix, settings.FILE))
    catalogues = [read(path) for path in paths]
    translations = gettext.NullTranslations()
    for catalogue in catalogues:
        translations.add_fallback(_compile(catalogue))
    shipped = any(path.parent == WHOLE_CATALOGUE.parent.resolve() for path in paths)
    if shipped or locale.language == ENGLISH.code:
        return Language(code, locale, translations, shipped)
    translated = {(one.context, one.id) for catalogue in catalogues for one in filter(_is_translated, catalogue)}
    untranslated = sum((one.context, one.id) not in translated for one in read(WHOLE_CATALOGUE) if one.id)
    return Language(code, locale, translations, untranslated=untranslated)


def built_in(code: str) -> Language:
    """For a page made away from its publication: in that language if sitegen has it, and otherwise in English."""
    has_it = WHOLE_CATALOGUE.with_stem(locale_of(code).language).is_file()
    return load(TEMPLATES.parent, code) if has_it else ENGLISH


def write_for_translator(path: Path, code: str) -> int:
    """Writes every message, keeping the translations that the file or sitegen has. Gives how many have none."""
    locale = locale_of(code)
    known = [read(source) for source in (path, WHOLE_CATALOGUE.with_stem(locale.language)) if source.is_file()]
    catalogue = Catalog(locale, project="sitegen", fuzzy=False)
    if known:
        catalogue.mime_headers = _plural_forms(known[0])
    for message in filter(lambda one: one.id, read(WHOLE_CATALOGUE)):
        earlier = (each.get(message.id, message.context) for each in known)
        kept = next((one for one in earlier if one and any(_forms(one.string))), Message(message.id))
        catalogue.add(
            message.id, kept.string, flags=kept.flags, user_comments=kept.user_comments, context=message.context
        )
    for message in known[0] if path.is_file() else ():
        if message.id and catalogue.get(message.id, message.context) is None:
            catalogue[message.id] = message
    text = io.BytesIO()
    pofile.write_po(text, catalogue, width=120, no_location=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}")
    unfinished.write_bytes(text.getvalue())
    unfinished.replace(path)
    return sum(not _is_translated(message) for message in catalogue if message.id)
