"""The showcase and some awkward boards, in Chromium. One module, so that a parallel run builds the site once.

Every visit also checks that the console is clean, and that no request fails or leaves the site's sub-path.
"""

import csv
import gzip
import io
import re
from functools import partial
from urllib.parse import unquote, urlencode

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser import publications
from tests.browser.publications import CRISIS, CROWD, FORMULA, HOSTILE, NAMES, PAGES, RUBRIC

WCAG = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
AXE = """async ([within, runOnly]) =>
    (await axe.run(within, {runOnly, resultTypes: ['violations']})).violations.flatMap(
    rule => rule.nodes.slice(0, 3).map(node => `${rule.id}: ${node.target}: ${node.failureSummary}`))"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
SMALLEST_CHART_TEXT = """Math.min(99, ...[...document.querySelectorAll('main svg text')]
    .filter(text => text.getScreenCTM())
    .map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""
SHOWN = """[...document.querySelectorAll('main :is(data, table, svg)')]
    .filter(one => !one.closest('#explorer') && one.checkVisibility()).map(one => one.dataset.row ?? one.tagName)"""
UNDESCRIBED = """[...document.querySelectorAll('main svg')]
    .filter(svg => !svg.closest('table') && !svg.closest('figure')?.querySelector('table')).length"""

IS_ON_TOP = """one => {
    const box = one.getBoundingClientRect();
    return one.contains(document.elementFromPoint(box.right - 3, box.top + box.height / 2));
}"""


@pytest.fixture(scope="module")
def showcase(publish):
    return publish(publications.showcase)


@pytest.fixture
def site(showcase):
    return showcase.root / "site"


@pytest.fixture
def base(showcase):
    return showcase.base


@pytest.fixture
def visit(open_site, base):
    return partial(open_site, base)


def rows_of(site, benchmark):
    with (site / "data" / benchmark / "estimates.csv").open(encoding="utf-8", newline="") as file:
        return {tuple(cell.removeprefix("'") for cell in row[:6]): row[6:] for row in csv.reader(file)}


def column(table, position):
    return table.locator("tbody tr:not(.group)").evaluate_all(
        "(rows, at) => rows.map(row => row.cells[at].dataset.sort ? Number(row.cells[at].dataset.sort) : null)",
        position,
    )


def tab_to(page, target, most=60):
    for _ in range(most):
        page.keyboard.press("Tab")
        if target.evaluate("one => one === document.activeElement"):
            return
    pytest.fail(f"Tab never reaches {target}")


@pytest.mark.parametrize("kind", PAGES)
def test_page_is_accessible_and_fits_a_phone(visit, kind):
    page = visit(PAGES[kind], 380)
    page.evaluate(AXE_SCRIPT)
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    for width in (380, 1300):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(OVERFLOW) <= 0, f"the page scrolls sideways at {width}"
        assert page.evaluate(SMALLEST_CHART_TEXT) >= 11
    # One template makes every line of a long list, and axe's time grows faster than their number.
    page.evaluate("document.querySelectorAll(':is(tbody, .links) > :nth-child(n + 11)').forEach(one => one.remove())")
    # Every page is seen at both widths and in both schemes. Only charts change colour with the width.
    contrast = {"type": "rule", "values": ["color-contrast", "link-in-text-block"]}
    passes = [(380, "light", WCAG), (1300, "dark", WCAG), (380, "dark", contrast), (1300, "light", contrast)]
    faults = []
    for width, scheme, rules in passes[: {"hundred-models": 1, "leaderboard": 4, "odd-explore": 4}.get(kind, 2)]:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        faults += [f"{width} {scheme} {fault}" for fault in page.evaluate(AXE, ["html", rules])]
    assert not faults, "\n".join(faults)
    assert page.evaluate(UNDESCRIBED) == 0
    assert page.locator("h1").count() == 1
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("kind", ["leaderboard", "waves", "result", "methodology", "explore", "frozen"])
def test_without_javascript_every_figure_table_and_chart_is_there(visit, kind):
    plain = visit(PAGES[kind], java_script_enabled=False)
    shown = plain.evaluate(SHOWN)
    assert len(shown) > 10
    assert shown == visit(PAGES[kind]).evaluate(SHOWN)
    assert plain.locator("input:visible, button:visible, select:visible").count() == 0
    assert plain.get_by_text("needs JavaScript").is_visible() == (kind == "explore")


@pytest.mark.parametrize("kind", ["leaderboard", "waves", "hundred-models"])
def test_a_leaderboard_first_loads_under_150_kb(visit, site, base, kind):
    page, requested = visit("notes/"), set()
    page.context.on("request", lambda request: requested.add(unquote(request.url.removeprefix(base))))
    page.goto(base + PAGES[kind], wait_until="networkidle")
    files = [site / (f"{name}index.html" if name.endswith("/") else name) for name in requested]
    assert site / "assets" / "site.css" in files
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) < 150_000


def test_high_risk_and_who_paid_are_one_click_from_home(visit):
    page = visit("", 380)
    page.get_by_role("link", name="Support conversations", exact=True).click()
    expect(page.locator(".byline")).to_contain_text("Fernhill Labs")
    expect(page.locator("#by-risk").get_by_role("columnheader", name="Emergency")).to_be_visible()
    assert page.locator("#by-risk data[data-row*=',risk,emergency,']").count() > 0


def test_a_hundred_odd_names_stay_text_and_keep_clear_of_their_figures(visit):
    page = visit(PAGES["hundred-models"], 380)
    assert sorted(page.locator("#leaderboard tbody .label > a").all_text_contents()) == sorted(CROWD)
    for width in (380, 1300):
        page.set_viewport_size({"width": width, "height": 800})
        clashes = page.locator("#leaderboard tbody tr[data-model]").evaluate_all(
            """rows => rows.filter(row => {
                const [name, score] = [".label a", ".first"].map(one => row.querySelector(one).getBoundingClientRect());
                return name.right > score.left || score.right > innerWidth;
            }).length"""
        )
        assert clashes == 0
        assert page.evaluate(OVERFLOW) == 0


def test_a_phone_masthead_has_two_short_rows(visit):
    assert visit("", 380).locator(".masthead").bounding_box()["height"] < 100


def test_a_release_leads_back_to_the_live_site(visit, base):
    page = visit(PAGES["frozen"])
    page.locator(".frozen a").click()
    expect(page).to_have_url(f"{base}releases/index.html#first")


@pytest.mark.parametrize("width", [380, 1300])
def test_tab_reaches_every_control_and_shows_where_it_is(visit, width):
    page = visit(PAGES["one-model"], width)
    page.evaluate(
        """window.reached = new Map();
        addEventListener('focusin', ({target}) => reached.set(target, getComputedStyle(target).outlineStyle))"""
    )
    controls = page.locator("a[href], button, summary, input:not(.md-toggle)").filter(visible=True)
    for _ in range(controls.count() + page.locator("[tabindex]").count()):
        page.keyboard.press("Tab")
    assert (
        controls.evaluate_all(
            "all => all.filter(one => (reached.get(one) ?? 'none') === 'none').map(one => one.outerHTML)"
        )
        == []
    )


def test_the_skip_link_passes_the_masthead(visit):
    page = visit(RUBRIC)
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.evaluate("Boolean(document.activeElement.closest('#content'))")


def test_sorting_by_keyboard_keeps_missing_last_both_ways(visit):
    page = visit(PAGES["odd-names"])
    table = page.locator("#by-risk table")
    header = table.get_by_role("columnheader", name="<i>high</i>")
    position = header.evaluate("cell => cell.cellIndex")
    known = sorted(value for value in column(table, position) if value is not None)
    assert len(known) == len(NAMES) - 1
    header.get_by_role("button").focus()
    for order, expected in (("descending", known[::-1]), ("ascending", known)):
        page.keyboard.press("Enter")
        expect(header).to_have_attribute("aria-sort", order)
        assert column(table, position) == [*expected, None]


def test_sorting_keeps_unranked_models_under_their_heading(visit):
    table = visit(RUBRIC).locator("#leaderboard table")
    table.get_by_role("button", name="Model").click()
    names = table.locator("tbody tr").evaluate_all("rows => rows.map(row => row.dataset.model ?? row.textContent)")
    ranked = ["aster-1", "aster-2", "aster-3", "birch-large", "cedar-7", "dahlia-chat"]
    assert names == [*ranked, "Not ranked", "elm-preview"]


def test_long_tables_filter(visit):
    board = visit(PAGES["hundred-models"], 380).locator("#leaderboard")
    board.get_by_role("searchbox").fill("FABLE-1")
    expect(board.locator("tbody tr:visible")).to_have_count(10)
    expect(board.get_by_role("status")).to_have_text("Rows shown: 10 of 100")
    board.get_by_role("searchbox").fill("")
    expect(board.locator("tbody tr:visible")).to_have_count(100)


def test_a_sentence_is_copied_by_keyboard_and_confirmed(visit):
    page = visit(PAGES["result"], permissions=["clipboard-read", "clipboard-write"])
    page.locator("#quote .copy").first.press("Enter")
    expect(page.locator("#announcer")).to_have_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == page.locator("#quote [data-copy]").first.inner_text()
    assert "synthetic" in copied.lower()


def test_a_link_into_closed_details_opens_them(visit):
    page = visit(PAGES["result"])
    anchor = page.locator("#quote details .quote").last.get_attribute("id")
    expect(page.locator(f"[id='{anchor}']")).to_be_hidden()
    page.evaluate("anchor => location.hash = anchor", anchor)
    expect(page.locator(f"[id='{anchor}']")).to_be_in_viewport()
    expect(visit(f"{RUBRIC}#cite-bibtex").locator("#cite-bibtex pre")).to_be_visible()


def test_print_opens_details_hides_controls_and_loses_no_column(visit):
    page = visit(RUBRIC, color_scheme="dark")
    text = "".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages)
    assert "TY - " in re.sub(r"\s+", " ", text)
    assert page.locator("details[open]").count() == 0
    # The width of A4 inside its margins.
    page.set_viewport_size({"width": 718, "height": 1000})
    page.emulate_media(media="print")
    assert page.locator(".copy:visible, input:visible, .menu:visible").count() == 0
    assert page.evaluate(OVERFLOW) == 0
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(27, 31, 36)"


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("dahlia", "models/dahlia-chat/"),
        ("support conversations", RUBRIC),
        ("teenager", RUBRIC),
        ("brindlecombe", "disclosures/"),
        ("crisis methodology", f"{CRISIS}methodology/"),
    ],
)
def test_search_by_keyboard(visit, base, query, address):
    page = visit("reading/", 380)
    tab_to(page, page.get_by_role("searchbox", name="Search"))
    page.keyboard.type(query)
    links = page.locator(".search-output a")
    expect(links.first).to_be_visible()
    found = links.evaluate_all("links => links.map(link => link.href)")
    for _ in range(found.index(base + address) + 1):
        page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(base + address)


@pytest.mark.parametrize(("width", "scheme"), [(380, "dark"), (1300, "light")])
def test_search_results_are_accessible_text_and_close(visit, width, scheme):
    page = visit("", width, color_scheme=scheme)
    page.get_by_role("searchbox", name="Search").press_sequentially("src")
    expect(page.locator(".search-output a").first).to_contain_text(HOSTILE)
    page.evaluate(AXE_SCRIPT)
    assert page.evaluate(AXE, [".masthead", WCAG]) == []
    assert (page.evaluate(OVERFLOW), page.evaluate("window.ran")) == (0, None)
    if width > 380:
        page.keyboard.press("Escape")
    else:
        page.mouse.click(4, 700)
    expect(page.locator(".search-output")).to_be_hidden()
    # No single key is a shortcut, which speech input would set off.
    page.locator(".brand").focus()
    page.keyboard.press("s")
    expect(page.get_by_role("searchbox", name="Search")).not_to_be_focused()


def test_the_explorer_shows_published_rows_and_keeps_its_state_in_the_address(visit, site, base):
    page = visit(PAGES["explore"], 380)
    for model in ("aster-1", "aster-2"):
        page.locator(f"[name=model][value={model}]").press("Space")
    page.get_by_label("Measure").select_option(label="Penalties")
    page.get_by_label("Compare across").select_option(label="Axes")
    page.get_by_label("Filter", exact=True).select_option(label="Acuity: Emergency")
    published = rows_of(site, "example-rubric")
    figures = "all => all.map(one => [one.dataset.row, one.value, one.textContent])"
    shown = page.locator("#explorer data").evaluate_all(figures)
    # Four models, on ten axes and overall.
    assert len([row for row, _, _ in shown if row.endswith("/value")]) == 4 * 11
    for row, value, text in shown:
        _, _, keys, name = row.split("/")
        key = tuple(map(unquote, keys.split(",")))
        assert (key[1], key[3], key[4]) == ("penalty", "risk", "emergency")
        assert float(value) == float(published[key][["value", "se", "low", "high", "items"].index(name)])
        assert float(text.replace("−", "-")) == pytest.approx(float(value), abs=0.0501)
    # The marks lie where the axis puts their figures.
    ticks = page.locator("#explorer thead text").evaluate_all(
        "all => all.map(one => [Number(one.textContent.replace('−', '-')), parseFloat(one.getAttribute('x'))])"
    )
    (first, left), (last, right) = ticks[0], ticks[-1]
    marks = page.locator("#explorer :is(circle, .range)").evaluate_all(
        "all => all.flatMap(one => ['cx', 'x1', 'x2'].flatMap(name => one.getAttribute(name) ?? [])).map(parseFloat)"
    )
    values = [float(value) for row, value, _ in shown if not row.endswith("/items")]
    expected = [left + (value - first) / (last - first) * (right - left) for value in values]
    assert sorted(marks) == pytest.approx(sorted(expected), abs=0.1)
    expect(page.locator("#explorer figure")).to_contain_text("Synthetic data")
    assert visit(page.url.removeprefix(base)).locator("#explorer data").evaluate_all(figures) == shown


def test_back_undoes_a_choice_in_the_explorer(visit):
    page = visit(PAGES["explore"])
    page.get_by_label("Compare across").select_option(label="Axes")
    page.locator("[name=model][value=aster-1]").uncheck()
    page.go_back()
    expect(page.locator("#explorer [data-model=aster-1]").first).to_be_visible()
    expect(page.locator("#explorer h2")).to_have_text("Score · Axes")
    page.go_back()
    expect(page.locator("#explorer h2")).to_have_text("Score · Acuity")


def test_the_explorer_says_when_an_address_names_an_unknown_level(visit):
    status = visit(PAGES["explore"] + "?across=axis&slice=risk&level=severe").locator("#explorer [role=status]")
    expect(status).to_contain_text(re.compile("not on this board: .*severe"))
    assert status.bounding_box()["height"] > 10


def test_the_explorer_keeps_names_as_text_and_missing_as_missing(visit):
    page = visit(PAGES["odd-explore"] + "?" + urlencode({"model": [HOSTILE, FORMULA]}, doseq=True))
    assert set(page.locator("#explorer .label > a").all_text_contents()) == {HOSTILE, FORMULA}
    lines = page.locator("#explorer tbody tr[data-model]").evaluate_all(
        "rows => rows.map(row => [row.dataset.model, row.parentNode.rows[0].textContent, row.cells[2].textContent])"
    )
    assert [line for line in lines if line[2] == "no data"] == [[FORMULA, "Risk level: <i>high</i>", "no data"]]
    expect(page.locator("#explorer circle")).to_have_count(5)
    assert page.evaluate("window.ran") is None


def test_the_explorer_survives_a_stale_address_and_an_empty_choice(visit):
    page = visit(PAGES["explore"] + "?model=gone&measure=gone&across=gone&slice=risk&level=gone")
    expect(page.locator("#explorer [role=status]")).to_contain_text("not on this board: gone. Pick a model.")
    page.locator("[name=model][value=elm-preview]").check()
    expect(page.locator("#explorer h2")).to_have_text("Score · Acuity")
    expect(page.locator("#explorer tbody .label").first).to_contain_text("Not ranked")


@pytest.mark.parametrize("address", [CRISIS, "benchmarks/mentalhealthbench/", "releases/first/benchmarks/solo/"])
def test_the_explorer_writes_figures_as_the_leaderboard_does(visit, base, address):
    figures = "all => Object.fromEntries(all.map(one => [one.dataset.row, one.textContent]))"
    page = visit(f"{address}explore/?across=overall")
    explored = page.locator("#explorer data").evaluate_all(figures)
    page.goto(base + address)
    assert explored
    assert explored.items() <= page.locator("#leaderboard data").evaluate_all(figures).items()


def test_search_puts_the_right_page_first_and_shows_no_internal_key(visit, base):
    page = visit("reading/")
    for query, address in {
        "GPT-5": "models/gpt-5/",
        "gpt5": "models/gpt-5/",
        "gpt4o": "models/gpt-4o/",
        "Gemini 3 Pro": "models/gemini-3-pro-preview/",
        "mpathic": "benchmarks/mpact-s/",
        "alpha": "reading/#alpha",
        "cite": "benchmarks/mpact-s/#cite",
    }.items():
        page.get_by_role("searchbox", name="Search").fill(query)
        expect(page.locator(".search-output a").first).to_have_js_property("href", base + address)
        assert not re.search(r"[a-z]_[a-z]|[{}]", page.locator(".search-output").inner_text()), query


def test_the_models_page_keeps_its_filter_and_order_in_the_address(visit, base):
    page = visit("models/", 380)
    frame = page.locator("#results-synthetic")
    rows = frame.locator("tbody tr:visible th a")
    everyone = rows.all_text_contents()
    frame.get_by_label("Maker").select_option("Fernhill Labs")
    expect(rows).to_have_text(["Aster 1", "Aster 2", "Aster 3"])
    frame.get_by_role("button", name="Sort by Support conversations").click()
    best_first = ["Aster 3", "Aster 2", "Aster 1"]
    expect(rows).to_have_text(best_first)
    expect(visit(page.url.removeprefix(base)).locator("#results-synthetic tbody tr:visible th a")).to_have_text(
        best_first
    )
    rows.first.click()
    expect(page).to_have_url(f"{base}models/aster-3/")
    page.go_back()
    expect(rows).to_have_text(best_first)
    expect(frame.get_by_label("Maker")).to_have_value("Fernhill Labs")
    page.go_back()
    page.go_back()
    expect(rows).to_have_text(everyone)
    expect(frame.get_by_label("Maker")).to_have_value("")


def test_a_filter_takes_a_name_however_it_is_spaced(visit):
    frame = visit("models/").locator("#results")
    frame.get_by_role("searchbox").fill("gpt 6")
    expect(frame.locator("tbody tr:visible th a")).to_have_text(["GPT-6 Astra", "GPT-6 Luna", "GPT-6 Sol"])


def test_compare_gives_the_shipped_differences_either_way_round(visit, site, base):
    with (site / "data/example-rubric/comparisons.csv").open(encoding="utf-8") as file:
        pairs = [row for row in csv.DictReader(file) if (row["model"], row["other"]) == ("aster-3", "dahlia-chat")]
    [overall] = [row for row in pairs if row["measure"] == "score" and not row["slice"] and not row["axis"]]
    gap, low, high = (f"{float(overall[column]):.1f}" for column in ("difference", "low", "high"))
    verdict = f"Aster 3 is clearly ahead Aster 3 has the better score by {gap} ({low} to {high})"
    page = visit("compare/?a=aster-3&b=dahlia-chat", 380)
    section = page.locator("#on-example-rubric")
    expect(section.locator(".score td.said").first).to_have_text(verdict)
    scores = section.locator(".score tbody tr").first.locator(".n").all_text_contents()
    # The crisis series has two waves, and counts once.
    expect(page.locator("#compare .entry h2")).to_have_text(
        ["Crisis conversations, September 2026", "Support conversations"]
    )
    expect(page.locator("#compare .entry").first).to_be_in_viewport()
    for said in ("Synthetic data", "Aster 3 is clearly ahead", "Aster 3: Favoured by a judge; Conflict of interest"):
        expect(page.locator("#compare .entry").last).to_contain_text(said)
        expect(section.locator(".quote")).to_contain_text(said)
    page.locator("[name=a]").select_option("dahlia-chat")
    page.locator("[name=b]").select_option("aster-3")
    expect(page).to_have_url(f"{base}compare/?a=dahlia-chat&b=aster-3")
    expect(section.locator(".score tbody tr").first.locator(".n")).to_have_text(scores[::-1])
    expect(section.locator(".score td.said").first).to_have_text(verdict)
    page.locator("#compare .entry h2 a").last.click()
    expect(section.locator("h2")).to_be_in_viewport()


def test_compare_tests_no_reported_figure_and_names_an_unknown_model(visit):
    page = visit("compare/?a=GPT-5&b=gpt-4o")
    expect(page.locator("#compare .entry")).to_contain_text("Not compared: reported figures come without the data")
    expect(page.locator("#compare .ahead")).to_have_count(0)
    for said in ("GPT-5: score 60.3. GPT-4o: score 23.2.", "higher is better", "eported"):
        expect(page.locator("#compare .quote")).to_contain_text(said)
    expect(visit("compare/?a=gone&b=aster-3").locator("#compare [role=status]")).to_contain_text("this site: gone.")
    plain = visit("compare/", java_script_enabled=False)
    expect(plain.locator("a[href$='example-rubric/models/aster-3/']")).to_be_visible()


def test_compare_tells_apart_ids_that_differ_in_letter_case(visit):
    expect(visit("compare/?a=Care&b=CARE").locator("#compare .score thead .n")).to_have_text(
        ["Care Small", "Care Large"]
    )
    expect(visit("compare/?a=care&b=CARE").locator("#compare [role=status]")).to_contain_text("this site: care.")


def test_no_real_model_is_listed_as_fictional(visit):
    assert "GPT" not in visit("models/").locator("#results-synthetic").text_content()
    page = visit("compare/")
    expect(page.locator("[name=a] optgroup[label=Models]")).to_contain_text("GPT-4o")
    expect(page.locator("[name=a] optgroup[label*=synthetic]")).not_to_contain_text(re.compile("GPT|Claude|Gemini"))


def test_a_party_with_several_ties_has_them_listed_apart(visit):
    row = visit("disclosures/").locator(".matrix").last.locator("tbody tr").filter(has_text="Is this developer")
    ties = [
        "Is this developer",
        "Fernhill Labs sells a product in this field.",
        "Makes a judge",
        "Aster 2 grades itself",
    ]
    expect(row.locator("li")).to_have_text(ties)


def test_a_model_that_gave_only_second_opinions_is_not_listed_as_a_judge(visit):
    facts = visit("disclosures/").locator("#cased + dl > div")
    expect(facts.filter(has_text="Model judges").locator("dd")).to_have_text("None")
    expect(facts.filter(has_text="Second opinions only").locator("dd")).to_contain_text("fable-judge")


def test_on_a_phone_the_table_of_models_shows_each_result_without_scrolling_sideways(visit):
    frame = visit("models/", 380).locator("#results")
    assert frame.locator(".scroll").evaluate("frame => frame.scrollWidth - frame.clientWidth") == 0
    [result] = frame.locator("[data-model=mistral-medium-3] td:visible").all()
    expect(result).to_contain_text("47%")
    said = result.evaluate("cell => ['::before', '::after'].map(part => getComputedStyle(cell, part).content).join()")
    for words in ("mPACT-S", "higher is better", "Reported, not recomputed"):
        assert words in said


def test_citations_give_people_and_organisations_their_own_name_forms(visit):
    page = visit("benchmarks/mpact-s/#cite-bibtex")
    expect(page.locator("#cite-apa")).to_contain_text("Cerezo, A., Robledo Yamamoto, F., ")
    expect(page.locator("#cite-apa")).to_contain_text("Schlosser, D. A., & Lord, S. P. (2026)")
    expect(page.locator("#cite-bibtex")).to_contain_text("{Cerezo, Alison and Robledo Yamamoto, Fuji and ")
    page = visit("benchmarks/vera-mh-v1/#cite-bibtex")
    expect(page.locator("#cite-apa")).to_contain_text("Spring Care, Inc. (2026)")
    expect(page.locator("#cite-bibtex")).to_contain_text("author = {{Spring Care, Inc.}}")


def test_rankings_by_rater_and_by_choice_carry_the_conflict_flags(visit):
    page = visit(f"{RUBRIC}methodology/")
    for ranking in ("#rater-alone", "#choices"):
        expect(page.locator(ranking)).to_contain_text(re.compile("Conflict of interest[^.]*Aster 3"))


def test_headings_pass_under_the_pinned_labels_of_an_item(visit):
    page = visit(PAGES["item"], 380)
    page.locator(".verdicts").scroll_into_view_if_needed()
    assert page.locator(".scroll").evaluate("frame => { frame.scrollTo(150, 60); return frame.scrollLeft }") == 150
    corner = page.locator(".verdicts thead th").first
    label = page.locator(".verdicts th[scope=row]").nth(4)
    for side in ("x", "width"):
        assert corner.bounding_box()[side] == pytest.approx(label.bounding_box()[side], abs=1)
    assert corner.evaluate(IS_ON_TOP) and label.evaluate(IS_ON_TOP)


def test_an_items_page_marks_the_model_and_axis_that_the_reader_came_from(visit):
    page = visit(f"{RUBRIC}evidence/models/birch-large/", 380)
    part = page.locator("details", has_text="Urgency")
    part.locator("summary").click()
    part.get_by_role("link").first.click()
    expect(page.locator(".verdicts tbody:target")).to_have_attribute("data-model", "birch-large")
    expect(page.locator(".verdicts th.asked").first).to_contain_text("Urgency")
    expect(page.locator(".verdicts tbody:target td.asked").first).to_be_in_viewport(ratio=0.9)
    shades = page.locator(".verdicts .group th").evaluate_all("all => all.map(one => getComputedStyle(one).background)")
    assert sorted(map(shades.count, set(shades))) == [1, len(shades) - 1]


def test_a_short_list_says_how_many_it_leaves_out(visit, site):
    tasks = int(rows_of(site, "example-rubric")["aster-2", "score", "", "risk", "emergency", ""][4])
    part = visit(PAGES["worst-first"]).locator("#risk-emergency")
    expect(part).to_contain_text(f"Not shown here: {tasks - part.locator('li').count()} more")
