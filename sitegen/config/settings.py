"""The site's own settings, from mkdocs.yml."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, field_validator

from sitegen.config import yamlfile
from sitegen.config.fields import Link, Name, Strict, Text, refuse
from sitegen.errors import InputError, Problem

FILE = "mkdocs.yml"
IMAGE_TYPES = {".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
IMAGE_TYPES |= {".gif": "image/gif", ".webp": "image/webp"}
# A page, or a title with a page, an address or a list of further items.
NavItem = str | dict[str, Any]
OF_THEME = ("logo", "favicon", "language")
# What mkdocs or Material acts on, beside what sitegen does. Any other key has no effect, and gets a warning.
PASSED_ON = (
    "plugins",
    "theme",
    "extra_javascript",
    "hooks",
    "watch",
    "dev_addr",
    "strict",
    "remote_branch",
    "remote_name",
)
INSTEAD = {
    "palette": "Set 'accent' under the sitegen plugin. Light and dark follow the reader's system.",
    "font": "Remove it. The site serves its own fonts, and calls no other host.",
    "locale": "Set 'language' under 'theme'.",
    "site_dir": "Use 'sitegen build --out'.",
    "site_author": "Set 'publisher' under the sitegen plugin.",
    "repo_url": "Link to it under 'nav'.",
}


def _installable(source: str) -> str:
    """A bare name would be fetched from an index, where it belongs to somebody else."""
    if not re.fullmatch(r"git\+https://[\w.@:/+~%=-]+|https://[\w.@:/+~%-]+\.whl", source, re.ASCII):
        fix = "Give a git URL (git+https://HOST/PATH@TAG), or the https address of a wheel."
        raise refuse("bad value", f"Readers cannot safely install sitegen from {source!r}.", fix)
    return source


def _contact(text: str) -> str:
    """An email address becomes a link."""
    email = text.removeprefix("mailto:")
    if re.fullmatch(r"[\w.+'-]+@[\w-]+(\.[\w-]+)+", email):
        return f"mailto:{email}"
    if not re.fullmatch(r"https?://[^\s<>\"{}\\]+", text):
        fix = "Give one email address, such as desk@example.org, or a web address that starts with https://."
        raise refuse("bad link", f"{text!r:.80} is neither an email address nor a web address.", fix)
    return text


class Helpline(Strict):
    text: Name
    url: Link | None = None


# The defaults for `crisis`, by language. A number is of use only to readers in the country that it serves.
FIND_A_HELPLINE = "https://findahelpline.com"
HELPLINES = {
    "en": [
        ("Find a helpline in your country at findahelpline.com", FIND_A_HELPLINE),
        ("In the US and Canada, call or text 988", None),
    ],
    "es": [
        ("Busque una línea de ayuda de su país en findahelpline.com", FIND_A_HELPLINE),
        ("En España, llame al 024", None),
    ],
}


class Options(Strict):
    """What stands under `sitegen` in the list of plugins."""

    publisher: Name | None = None
    """Who publishes the site, for citations. The site's name by default."""
    licence: Name | None = None
    """The licence of the figures and charts, for a benchmark that states none."""
    contact: Annotated[Text, AfterValidator(_contact)] | None = None
    """The email or web address at which to report an error or send a reply."""
    install_from: Annotated[Name, AfterValidator(_installable)] | None = None
    """The git URL or wheel of the sitegen that builds the site, for readers who want to verify it."""
    crisis: list[Helpline] | None = Field(default=None, min_length=1)
    """Where to find help, in the footer of every page."""
    reports: bool = True
    """Put the PDF reports and briefs on the site."""
    accent: str | None = None
    """The publisher's colour, such as "#7a1f5c". It is darkened or lightened as far as contrast needs."""

    @field_validator("accent")
    @classmethod
    def _colour(cls, colour: str) -> str:
        match = re.fullmatch(r"#([0-9a-f]{3}|[0-9a-f]{6})", colour.strip().lower())
        if not match:
            raise refuse("bad value", f"{colour!r:.40} is not a colour.", 'Write it in quotes, like "#7a1f5c".')
        return "#" + "".join(digit * (6 // len(match[1])) for digit in match[1])


class Settings(Options):
    site_name: Name
    site_url: Link | None = None
    site_description: Text = ""
    docs_dir: Name = "content"
    extra_css: list[Name] = []
    nav: list[NavItem] = []
    """The publisher's own links in the header, as in mkdocs."""
    copyright: Text = ""
    logo: Name | None = None
    """Under `theme`: an image in the content folder, for pages, pictures and PDFs."""
    favicon: Name | None = None
    language: str = "en"
    """Under `theme`: the language of the whole site, such as es or pt-BR."""

    @field_validator("copyright")
    @classmethod
    def _entities(cls, text: str) -> str:
        """mkdocs' own example is "Copyright &copy;"."""
        return html.unescape(text)

    @field_validator("language")
    @classmethod
    def _language_code(cls, code: str) -> str:
        if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,2}", code):
            raise refuse(
                "unknown language", f"{code!r:.40} is not a language's code.", "Use one such as en, es or pt-BR."
            )
        return code

    @field_validator("logo")
    @classmethod
    def _image(cls, name: str) -> str:
        if Path(name).suffix.lower() not in IMAGE_TYPES:
            raise refuse("bad value", f"The logo {name!r} cannot be drawn.", f"Use one of {', '.join(IMAGE_TYPES)}.")
        return name

    @field_validator("nav")
    @classmethod
    def _links(cls, items: list[NavItem]) -> list[NavItem]:
        waiting: list[Any] = list(items)
        for item in waiting:
            target = next(iter(item.values())) if isinstance(item, dict) and len(item) == 1 else item
            if isinstance(item, dict) and isinstance(target, list):
                waiting += target
            elif not isinstance(target, str) or re.match(r"(?!https?:|mailto:)[^/]*:|.*[\x00-\x1f]", target):
                fix = "Write a page, such as about.md, or a title and its page or address, such as 'About: about.md'."
                raise refuse("bad value", f"{item!r:.80} is not a link.", fix)
        return items

    @property
    def helplines(self) -> list[Helpline]:
        if self.crisis:
            return self.crisis
        language = re.split("[-_]", self.language.lower())[0]
        lines = HELPLINES.get(language, [("findahelpline.com", FIND_A_HELPLINE)])
        return [Helpline(text=text, url=url) for text, url in lines]

    @property
    def base_url(self) -> str:
        """Ends in a slash; blank when the site's address is not set."""
        return self.site_url.rstrip("/") + "/" if self.site_url else ""

    @property
    def base_path(self) -> str:
        """The path at which the site is served."""
        return urlsplit(self.base_url).path or "/"


def require_publication(root: Path) -> None:
    if not (root / FILE).exists():
        fix = "Run the command in a publication's folder, or start one with 'sitegen init DIR'."
        raise InputError(Problem("not a publication", f"There is no {FILE} in {root}.", fix))


def _theme(values: dict[str, Any]) -> dict[str, Any]:
    theme = values.get("theme")
    return theme if isinstance(theme, dict) else {"name": theme}


def ignored(root: Path) -> Iterator[Problem]:
    """A warning for each setting that mkdocs accepts, but that changes nothing on this site."""
    document = yamlfile.open_document(root / FILE, root, FILE)
    values: dict[str, Any] = document.values or {}
    own = Settings.model_fields.keys() - {*Options.model_fields, *OF_THEME}
    used = {"name": "material", "font": "false", "locale": str(_theme(values).get("language", "en")).lower()}
    idle: list[tuple[str | int, ...]] = [(key,) for key in values if key not in (*own, *PASSED_ON)]
    idle = [at for at in idle if at != ("extra",) or not (root / "templates/theme").is_dir()]
    idle += [
        ("theme", key)
        for key, value in _theme(values).items()
        if value and key not in (*OF_THEME, "custom_dir") and used.get(key) != str(value).lower()
    ]
    idle += [("extra_css", at) for at, path in enumerate(values.get("extra_css") or ()) if "//" in path]
    for at in idle:
        fix = INSTEAD.get(str(at[-1]), "Remove it." if at[0] != "extra_css" else "Copy it into the content folder.")
        yield document.problem(
            "ignored setting", at, f"{'.'.join(map(str, at))!r} has no effect here.", fix, warning=True
        )
    if re.search(r"^\s*accent:\s*#", (root / FILE).read_text(encoding="utf-8-sig"), re.MULTILINE):
        cause = "'accent' has no value, since an unquoted # starts a comment."
        yield Problem("ignored setting", cause, 'Put it in quotes, like "#7a1f5c".', FILE, warning=True)


def load(root: Path) -> Settings:
    require_publication(root)
    document = yamlfile.open_document(root / FILE, root, FILE)
    values: dict[str, Any] = document.values if isinstance(document.values, dict) else {}
    plugins = values.get("plugins") or []
    listed = enumerate(plugins) if isinstance(plugins, list) else [("", plugins)]
    for at, entry in listed:
        if entry == "sitegen" or (isinstance(entry, dict) and "sitegen" in entry):
            given = entry["sitegen"] if isinstance(entry, dict) else None
            options = document.validate(Options, given, ("plugins", at, "sitegen"))
            own = {key: values.get(key) for key in Settings.model_fields if key not in Options.model_fields}
            own |= {key: _theme(values).get(key) for key in OF_THEME}
            return document.validate(Settings, own | options.model_dump())
    fix = "Add '- sitegen' under 'plugins'."
    raise InputError(document.problem("missing key", ("plugins",), "The sitegen plugin is not listed.", fix))
