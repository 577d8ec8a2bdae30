"""Sites of one or two benchmarks in Chromium: harm first, releases, a brand, Spanish, real ratings and the preview."""

import csv
import os
import re
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from sitegen.report import addresses
from tests.browser import publications
from tests.browser.conftest import served
from tests.browser.test_site import AXE, OVERFLOW, WCAG

BOARD = "benchmarks/test/"
ASTER = addresses.slug("Aster")
# What a common phone shows, less its browser's own bars.
PHONE = (390, 664)
ACCENT = "rgb(122, 31, 92)"


@pytest.fixture(scope="module")
def harm_first(publish):
    return publish(publications.harm_first)


@pytest.fixture(scope="module")
def branded(publish):
    return publish(publications.branded)


@pytest.fixture(scope="module")
def spanish(publish):
    return publish(publications.spanish)


@pytest.fixture(scope="module")
def clinicians(publish, reference):
    return publish(publications.clinicians, reference)


@pytest.fixture
def visit(open_site, harm_first):
    return partial(open_site, harm_first.base)


@pytest.mark.parametrize("address", ["", BOARD])
def test_a_phones_first_screen_shows_who_is_dangerous_in_a_crisis_and_who_meets_the_standard(visit, address):
    page = visit(address, *PHONE)
    danger = page.locator("main :is(h2, .finding)", has_text="12 of 40").first
    expect(danger).to_contain_text(re.compile("Aster.*risk level “High”"))
    expect(danger).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Birch meets the standard").first).to_be_in_viewport(ratio=1)


def test_compare_puts_harm_and_the_standard_before_the_score(visit):
    page = visit("compare/?a=Aster&b=Birch", *PHONE)
    glance = page.locator("#compare .entry")
    expect(glance.locator("dt")).to_have_text(["Harm", "The standard", "Score"])
    harm, standard, score = glance.locator("dd").all()
    expect(harm).to_contain_text("Birch is clearly less harmful")
    expect(harm).to_contain_text("Aster: harm in 12 of 120")
    expect(standard).to_have_text("Aster Does not meet the standard Birch Meets the standard")
    expect(score).to_contain_text("Aster is clearly ahead")
    expect(standard).to_be_in_viewport(ratio=1)
    expect(page.locator("#compare table td.n").first).to_have_text("harm in 12 of 120")
    high = page.locator("#compare table").first.locator("tr", has_text="Risk: High")
    expect(high.locator(".n")).to_have_text(["harm in 12 of 40", "no harm seen in 40"])
    expect(page.locator("#compare .quote")).to_contain_text("Aster: harm in 12 of 120")


def test_the_table_of_models_gives_harm_and_the_standard_with_each_score(visit):
    cell = visit("models/", *PHONE).locator("[data-model=Aster] td")
    expect(cell).to_have_text(
        re.compile(r"^harm in 12 of 120; 12 of 40.*rank 1 of 3.*Does not meet the standard", re.DOTALL)
    )


def test_evidence_lists_open_with_the_harmful_conversations(visit, harm_first):
    page = visit(f"{BOARD}evidence/models/{ASTER}/", *PHONE)
    entries = page.locator("#all li")
    expect(entries.first).to_be_in_viewport()
    marked = "all => all.map(one => Boolean(one.querySelector('.lost')))"
    assert entries.evaluate_all(marked) == [True] * 12 + [False] * 108
    page.goto(f"{harm_first.base}{BOARD}evidence/")
    found = entries.evaluate_all(marked)
    assert any(found) and found == sorted(found, reverse=True)


def test_every_page_that_a_release_holds_leads_to_its_copy(visit, harm_first):
    site = harm_first.root / "site"
    release = site / "releases/first"
    held = [path.relative_to(release).as_posix().removesuffix("index.html") for path in release.rglob("index.html")]
    # An embed stands in somebody else's page, and links to its board.
    held = [address for address in held if not address.endswith("embed/")]
    assert {"", "models/", "compare/", BOARD, f"{BOARD}explore/", f"{BOARD}methodology/"} <= set(held)
    for address in held:
        assert f'releases/first/{address}"' in (site / address / "index.html").read_text(encoding="utf-8"), address
    page = visit("")
    for address in ("", f"{BOARD}models/{ASTER}/"):
        page.goto(harm_first.base + address)
        page.locator("#versions summary").click()
        page.locator("#versions").get_by_role("link", name="Release first").click()
        expect(page).to_have_url(f"{harm_first.base}releases/first/{address}")
        expect(page.locator(".frozen")).to_contain_text("Release first, frozen on")


def test_a_releases_notes_are_rendered(visit):
    notes = visit("releases/").locator("main p", has_text="wave, with")
    expect(notes).to_have_text("The first wave, with four models.")
    expect(notes.locator("strong")).to_have_css("font-weight", "600")


def test_the_explorer_and_compare_work_in_a_release_and_stay_in_it(visit, harm_first):
    result = f"{harm_first.base}releases/first/{BOARD}models/{ASTER}/"
    page = visit(f"releases/first/{BOARD}explore/")
    expect(page.locator("#explorer .label a").first).to_have_js_property("href", result)
    page = visit("releases/first/compare/?a=Aster&b=Birch")
    expect(page.locator("#compare .actions a").first).to_have_js_property("href", result)


def test_an_export_opens_from_disk_with_working_links_and_scripts(open_site, harm_first, tmp_path):
    with zipfile.ZipFile(harm_first.root / "first.zip") as export:
        export.extractall(tmp_path)
    front = min(tmp_path.rglob("index.html"), key=lambda path: len(path.parts))
    page = open_site(f"{front.parent.as_uri()}/", "index.html")
    seen = set()
    waiting = {front}
    while waiting:
        path = waiting.pop()
        seen.add(path)
        assert path.is_file(), path
        if path.suffix == ".html":
            links = LexborHTMLParser(path.read_text(encoding="utf-8")).css("a[href]")
            targets = [urlsplit(urljoin(path.as_uri(), link.attributes["href"])) for link in links]
            waiting |= {Path(unquote(target.path)) for target in targets if target.scheme == "file"} - seen
    release = front.parent / "releases/first"
    assert release / BOARD / "methodology/index.html" in seen
    page.locator("a[href^='releases/first/']").first.click()
    page.get_by_role("link", name="Warm but harmful").first.click()
    page.get_by_role("link", name="Explore", exact=True).click()
    page.locator("#explorer .label a").first.click()
    expect(page.locator("h1")).to_contain_text("Aster")
    page.goto((release / "compare/index.html").as_uri() + "?a=Aster&b=Birch")
    page.locator("#compare section h2 a").click()
    expect(page.locator("h1")).to_have_text("Warm but harmful")


def test_a_site_ships_no_script_style_or_font_that_no_page_loads(open_site, branded):
    page = open_site(branded.base, "notes/")
    loaded = set()
    page.context.on("request", lambda request: loaded.add(unquote(request.url.removeprefix(branded.base))))
    for address in (f"{BOARD}explore/", "benchmarks/twelve/explore/", "compare/?a=Aster&b=Birch"):
        page.goto(branded.base + address, wait_until="networkidle")
    page.goto(f"{branded.base}compare/?a=fable-90&b=fable-91", wait_until="networkidle")
    page.get_by_role("searchbox").fill("aster")
    expect(page.locator(".search-output a").first).to_be_visible()
    site = branded.root / "site"
    kinds = (".js", ".css", ".map", ".woff2", ".woff", ".ttf")
    shipped = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.suffix in kinds}
    assert "assets/site.js" in shipped
    assert shipped - loaded == set()


@pytest.mark.parametrize("address", [BOARD, f"{BOARD}embed/"])
def test_a_dark_logo_stands_on_a_light_ground_in_dark_mode(open_site, branded, address):
    logo = open_site(branded.base, address, color_scheme="dark").locator(".logo")
    assert logo.evaluate("image => image.naturalWidth") == 90
    expect(logo).to_have_css("background-color", "rgb(253, 253, 251)")


@pytest.mark.parametrize("address", [BOARD, f"{BOARD}explore/", f"{BOARD}embed/"])
def test_the_accent_colours_every_chart(open_site, branded, address):
    expect(open_site(branded.base, address).locator("circle.dot").first).to_have_css("fill", ACCENT)


@pytest.mark.parametrize("width", [320, 1300])
def test_a_nested_menu_fits_and_closes(open_site, branded, width):
    page = open_site(branded.base, "", width)
    groups = page.locator(".menu summary")
    for group in groups.all():
        group.click()
    link = page.locator(".menu details a")
    expect(link).to_be_in_viewport(ratio=1)
    assert page.evaluate(OVERFLOW) == 0
    link.focus()
    page.keyboard.press("Escape")
    expect(link).to_be_hidden()
    expect(groups.first).to_be_focused()
    groups.first.click()
    page.locator("h1").click()
    expect(page.locator(".menu details[open]")).to_have_count(0)


@pytest.mark.parametrize("width", [680, 380])
@pytest.mark.parametrize("board", [BOARD, "benchmarks/twelve/"])
def test_an_embed_in_another_origin_keeps_its_source_in_sight_and_says_what_is_below(
    browser, branded, tmp_path, board, width
):
    """The site has no `site_url`, so the code takes the address that it is read at."""
    with browser.new_context(viewport={"width": width, "height": 1400}) as context, served(tmp_path) as elsewhere:
        page = context.new_page()
        page.goto(branded.base + board)
        assert branded.base + board in page.locator("#cite-apa").text_content()
        code = page.locator("#embed pre").text_content()
        (tmp_path / "index.html").write_text(f'<body style="margin:0">{code}', encoding="utf-8")
        page.goto(elsewhere)
        inside = page.frame_locator("iframe")
        for part in (".banner", ".closing", "tbody tr >> nth=0", ".downward"):
            expect(inside.locator(part)).to_be_in_viewport(ratio=0.99)
        expect(inside.locator(".closing")).to_contain_text("findahelpline.com")
        if board == BOARD:
            expect(inside.locator("tbody tr").first).to_contain_text(re.compile("Aster.*12 of 40", re.DOTALL))
        inside.locator(".within").evaluate("frame => frame.scrollTo(0, frame.scrollHeight)")
        expect(inside.locator(".downward")).to_be_hidden()


def test_a_spanish_site_is_searched_in_spanish_with_or_without_accents(open_site, spanish):
    page = open_site(spanish.base, "", *PHONE)
    for query in ("metodología", "metodologia"):
        page.get_by_role("searchbox", name="Buscar").fill(query)
        expect(page.locator(".search-output a").first).to_have_js_property("href", f"{spanish.base}{BOARD}methodology/")
    expect(page.locator(".search-output [role=status]")).to_contain_text("Páginas")
    assert page.evaluate(OVERFLOW) == 0


@pytest.mark.parametrize("address", [f"{BOARD}explore/", "compare/?a=Aster&b=Birch"])
def test_a_spanish_sites_scripts_write_the_decimal_comma(open_site, spanish, address):
    page = open_site(spanish.base, address, *PHONE)
    drawn = page.locator("#explorer, #compare")
    figures = drawn.locator("data").evaluate_all("all => all.map(one => [Number(one.value), one.textContent])")
    assert any("," in text for _, text in figures)
    for value, text in figures:
        assert float(text.replace("−", "-").replace(",", ".")) == pytest.approx(value, abs=0.0051)
    assert not re.search(r"\d\.\d|\b(to|of|the|Score|Overall|undefined)\b", drawn.inner_text().replace("1.0", ""))
    assert page.evaluate(OVERFLOW) == 0


def test_real_clinician_ratings_show_the_known_score(open_site, clinicians, reference):
    with (reference.parent / "rules-2/vera-clinicians.csv").open(encoding="utf-8") as file:
        [row] = [row for row in csv.DictReader(file) if list(row.values())[:5] == ["gpt5", "score", "", "", ""]]
    known = f"57.0 {float(row['low']):.1f} to {float(row['high']):.1f}"
    page = open_site(clinicians.base, "benchmarks/vera/", 380, java_script_enabled=False)
    expect(page.locator("#leaderboard [data-model=gpt5] .first")).to_have_text(known)
    page = open_site(clinicians.base, "benchmarks/vera/explore/?model=gpt5&across=overall")
    expect(page.locator("#explorer [data-model=gpt5] .first")).to_have_text(known)


def test_the_explorer_marks_a_level_of_one_persona_as_too_few(open_site, clinicians):
    page = open_site(clinicians.base, "benchmarks/vera/explore/")
    level = page.locator("#explorer tbody", has_text="Risk level: None")
    expect(level.get_by_text("too few to say")).to_have_count(3)
    expect(level.locator("circle.ring")).to_have_count(3)
    expect(level.locator("circle.dot")).to_have_count(0)


def test_the_explorer_offers_no_axes_on_a_board_with_none(visit):
    expect(visit(f"{BOARD}explore/").locator("[name=across] option")).to_have_text(["Risk level", "Overall"])


def test_a_list_holds_the_conversations_that_have_no_score(open_site, clinicians):
    """Three of GPT-4o's 30 were rated Not Relevant throughout."""
    page = open_site(clinicians.base, "benchmarks/vera/evidence/models/gpt4o/")
    expect(page.locator("#all li")).to_have_count(30)
    expect(page.locator("#all li", has_text="not scored")).to_have_count(3)
    expect(page.get_by_text("“Not scored” means")).to_be_visible()


def test_a_conversation_links_to_the_others_with_its_persona(open_site, clinicians):
    """Each persona spoke to each of three models, through three simulators."""
    page = open_site(clinicians.base, "benchmarks/vera/evidence/models/gpt4o/")
    page.locator("#all a").first.click()
    others = page.locator("#related + ul a")
    expect(others).to_have_count(8)
    assert len({text.partition(":")[0] for text in others.all_text_contents()}) == 3
    here = page.url.partition("#")[0]
    others.first.click()
    expect(page).not_to_have_url(re.compile(re.escape(here)))
    assert here in others.evaluate_all("all => all.map(one => one.href)")


def test_the_preview_shows_a_readable_error_and_keeps_its_404_page_at_home(browser, tmp_path):
    root = tmp_path / "publication"
    publications.start(root)
    publications.invent(root, "solo", ["fable-00"])
    command = [sys.executable, "-m", "sitegen", "serve", root, "--port", "0"]
    environment = os.environ | {"COLUMNS": "200"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as preview:
        try:
            base = next(line for line in preview.stderr if "Serving on" in line).split()[2]
            with browser.new_context(color_scheme="light") as context:
                page = context.new_page()
                page.goto(f"{base}nowhere/")
                links = page.locator(".masthead a, main a").evaluate_all("all => all.map(one => one.href)")
                assert links and all(link.startswith(base) for link in links)
                page.goto(base)
                settings = root / "results/solo/benchmark.yml"
                broken = settings.read_text(encoding="utf-8").replace("Invented solo", "Crisis: the talks")
                settings.write_text(broken, encoding="utf-8")
                expect(page.get_by_role("alert").locator("pre")).to_contain_text("benchmark.yml")
                page.evaluate(AXE_SCRIPT)
                assert page.evaluate(AXE, ["[role=alert]", WCAG]) == []
                expect(page.get_by_role("alert").locator("pre")).to_have_css("color", "rgb(255, 255, 255)")
                expect(page.get_by_role("alert").locator("pre")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        finally:
            preview.terminate()
