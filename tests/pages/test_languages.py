"""A site in another language: whole, with the same tables and addresses."""

import io
import re
import shutil

import pytest
from babel.messages import pofile
from selectolax.lexbor import LexborHTMLParser

from bench import messages
from sitegen.errors import InputError
from sitegen.report import catalogue
from tests.pages import caveated
from tests.pages.conftest import CASES, words_to_draw
from tests.pages.test_claims import BOARD, SCALE, ratings
from tests.site.sample import differing, edit, tree

SETTINGS = "site_name: Site\nsite_url: https://example.org/\ndocs_dir: content\nplugins: [sitegen]\n"
# What a translation keeps as it is: blanks, links' targets and code.
KEPT = re.compile(r"(\{\w*\}|\]\(\w+\)|`[^`]*`)")
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")
# Addresses, anchors, and the names of files, formats and tools.
NOT_LANGUAGE = re.compile(
    r"https?://\S+|correction-\d\S+|\S+\.(?:csv|gz|json|zip|yml|tex|bib|ris|pdf|com|xml)\S*|sitegen|BibTeX|LaTeX"
)


def in_language(code):
    return SETTINGS + f"theme: {{name: material, language: {code}}}\n"


def harm_first_in(root, code):
    shutil.copytree(CASES / "harm-first/board", root / "results/test")
    (root / "content").mkdir()
    (root / "mkdocs.yml").write_text(in_language(code), encoding="utf-8")
    return root


def rewrite(path, change):
    found = pofile.read_po(io.BytesIO(path.read_bytes()))
    for message in filter(lambda one: one.id, found):
        change(message)
    with path.open("wb") as file:
        pofile.write_po(file, found)


def test_the_spanish_catalogue_has_every_message():
    """`make messages` adds what is new."""
    found = [message for message in catalogue.read(catalogue.WHOLE_CATALOGUE) if message.id]
    assert {(message.context, message.id) for message in found} == set(messages.messages())
    assert [one.id for one in found if not (one.string if isinstance(one.string, str) else all(one.string))] == []


def test_a_spanish_site_has_the_same_tables_and_addresses_and_verifies(cli, tmp_path):
    sites = {}
    for code in ("en", "es"):
        cli("build", harm_first_in(tmp_path / code, code))
        sites[code] = tree(tmp_path / code / "site")
    assert sites["en"].keys() == sites["es"].keys()
    assert [name for name in differing(*sites.values()) if re.fullmatch(r"data/test/[^/]+\.csv(\.gz)?", name)] == []
    assert cli("verify", tmp_path / "es/site").stdout.startswith("Verified.")
    board = LexborHTMLParser(sites["es"][f"{BOARD}index.html"])
    assert board.css_first("html").attributes["lang"] == "es"
    text = " ".join(board.body.text().split())
    for words in ("12 de 40", "daño", "no hay evidencia suficiente", "no lo cumple", "8,00", "Alto"):
        assert words in text
    assert "988" not in text
    assert "hablante nativ" in sites["es"][f"{BOARD}methodology/index.html"].decode()


def test_a_language_with_no_catalogue_is_refused(publish):
    for code, cause in (("fr", "no catalogue for the language 'fr'"), ("klingon", "is not a language")):
        with pytest.raises(InputError, match=cause):
            publish(ratings(aster=5), files={"mkdocs.yml": in_language(code)}, method=SCALE)


def test_a_publisher_mends_one_message_and_verify_then_checks_figures_only(cli, tmp_path):
    root = harm_first_in(tmp_path, "es")
    (root / "templates/locale").mkdir(parents=True)
    own = root / "templates/locale/es.po"
    own.write_text('msgid "Synthetic data"\nmsgstr "Datos inventados"\n', encoding="utf-8")
    cli("build", root)
    home = (root / "site/index.html").read_text(encoding="utf-8")
    assert "Datos inventados" in home and "daño" in home
    assert "templates/locale/es.po" in cli("verify", root / "site", status=3).stdout
    own.write_text('msgid "It is not ranked: {why}."\nmsgstr "Sin puesto."\n', encoding="utf-8")
    assert "Keep exactly these: {why}." in cli("build", root, status=1).output


def test_an_unfinished_translation_is_kept_and_counted(cli, tmp_path):
    root = harm_first_in(tmp_path, "fr")
    cli("translate", "fr", root)
    own = root / "templates/locale/fr.po"
    edit(own, 'msgid "Synthetic data"\nmsgstr ""', 'msgid "Synthetic data"\nmsgstr "Données synthétiques"')
    cli("translate", "fr", root)
    assert "Données synthétiques" in own.read_text(encoding="utf-8")
    assert "Messages with no translation" in cli("check", root).output


def readable(path):
    if path.suffix in (".png", ".pdf"):
        return words_to_draw(path.read_bytes())
    page = LexborHTMLParser(path.read_text(encoding="utf-8"))
    page.strip_tags(["script", "style", "code", "pre", "textarea"])
    for quoted in page.css("[translate=no]"):
        quoted.decompose()
    spoken = ("aria-label", "title", "alt", "placeholder")
    attributes = [tag.attributes.get(name) or "" for name in spoken for tag in page.css(f"[{name}]")]
    attributes += [tag.attributes["content"] for tag in page.css("meta[name=description]")]
    return " ".join([page.root.text(separator=" "), *attributes])


def test_no_word_bypasses_the_catalogue(cli, tmp_path, monkeypatch):
    """In this pseudo-language every message is in Cyrillic, so a Latin word is the publisher's or was missed."""

    def disguise(message):
        forms = [message.id] if isinstance(message.id, str) else [*message.id, message.id[1]]
        done = [
            "".join(part if at % 2 else part.lower().translate(CYRILLIC) for at, part in enumerate(KEPT.split(form)))
            for form in forms
        ]
        message.string = done[0] if isinstance(message.id, str) else tuple(done)

    for kind in ("png", "pdf"):
        monkeypatch.setattr(f"sitegen.output.drawing.{kind}", lambda source, data, *_: data.encode())
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "cache"))
    root = tmp_path / "publication"
    caveated.start(root)
    edit(root / "mkdocs.yml", "theme: material", "theme: {name: material, language: ru}")
    cli("translate", "ru", root)
    rewrite(root / "templates/locale/ru.po", disguise)
    shutil.copytree(CASES / "harm-first/board", root / "results/harm")
    caveated.finish(root, cli)
    given = [path for folder in ("results", "content") for path in (root / folder).rglob("*.*")]
    theirs = " ".join(path.read_text(encoding="utf-8") for path in given)
    theirs = re.sub(r"(?m)^\s*-? ?[a-z_]+:( |$)", " ", theirs) + " site first"
    allowed = set(re.findall(r"[a-z]{3,}", theirs.lower())) | {"csv", "svg", "png", "pdf", "apa", "ris", "word"}
    missed = {}
    for path in sorted((root / "site").rglob("*.*")):
        if path.suffix in (".html", ".svg", ".png", ".pdf") and "assets" not in path.parts:
            for word in set(re.findall(r"\b[a-z]{3,}\b", NOT_LANGUAGE.sub("", readable(path)).lower())) - allowed:
                missed.setdefault(word, path.relative_to(root / "site").as_posix())
    assert not missed, "\n".join(f"{word}: {address}" for word, address in missed.items())


def test_spanish_has_its_dates_plurals_and_decimal_comma(publish):
    site = publish(ratings(aster=5.5), files={"mkdocs.yml": in_language("es")}, method=SCALE, date="2026-03-14")
    for text in (
        site.text(BOARD),
        site.drawn("data/test/charts/leaderboard.png"),
        site.drawn("reports/test/report.pdf"),
    ):
        assert "14 de marzo de 2026" in text and "5,50" in text and "1 modelo " in text
