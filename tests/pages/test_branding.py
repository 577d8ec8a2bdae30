"""The publisher's own name, colour, links and figures."""

import json
import random

import pytest

from sitegen.errors import InputError
from sitegen.output.brand import Brand, contrast
from tests.pages.test_claims import BOARD, SCALE, ratings

ROWS = ratings(aster=8, birch=3)
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1"><rect width="4" height="1"/></svg>'
PLAIN = "site_name: Site\ndocs_dir: content\nplugins: [sitegen]\n"
BRANDED = """
site_name: Site
docs_dir: content
copyright: "&copy; Wren <Institute>"
theme: {name: material, logo: logo.svg, favicon: logo.svg}
nav: [about.md, {More: [{Home page: "https://example.org/"}]}]
plugins: [{sitegen: {accent: "#7a1f5c"}}]
"""


def test_the_brand_is_on_pages_pictures_and_pdfs(publish):
    files = {"mkdocs.yml": BRANDED, "content/logo.svg": LOGO, "content/about.md": "# Who we are"}
    site = publish(ROWS, files=files, method=SCALE)
    page = site.pages[BOARD]
    assert 'src="../../logo.svg"' in page.header and 'rel="icon" href="../../logo.svg"' in page.head
    assert '<a href="../../about/">Who we are</a>' in page.header and "<summary>More</summary>" in page.header
    assert "© Wren &lt;Institute&gt;" in page.footer
    assert b"--accent: #7a1f5c" in site.files["assets/site.css"]
    for address in ("data/test/charts/leaderboard.png", f"{BOARD}card.png", "reports/test/report.pdf"):
        content = json.loads(site.jobs[address].make.args[1])
        assert content["colours"]["accent"] == "#7a1f5c" and content["logo"].startswith("data:image/png")
        assert site.jobs[address].make()[1:4] in (b"PNG", b"PDF")
    assert not [problem for problem in site.warnings if problem.kind == "ignored setting"]


def test_any_accent_keeps_its_contrast():
    # WCAG's own figures.
    assert (round(contrast("#000000", "#ffffff"), 2), round(contrast("#767676", "#ffffff"), 2)) == (21, 4.54)
    for colour in ("#ffffff", "#ffff00", *(f"#{random.Random(seed).randbytes(3).hex()}" for seed in range(60))):
        light, dark = (part[:7] for part in Brand.of(colour, b"").css.split("--accent: ")[1:])
        assert min(contrast(light, "#fdfdfb"), contrast(dark, "#14181c")) >= 4.5


@pytest.mark.parametrize(
    ("line", "key"),
    [("theme: {name: material, palette: {primary: red}}", "theme.palette"), ("repo_url: x", "repo_url")],
)
def test_an_ignored_setting_gets_a_warning(publish, line, key):
    site = publish(ROWS, files={"mkdocs.yml": PLAIN + line}, method=SCALE)
    assert [problem.row for problem in site.warnings if f"'{key}' has no effect" in problem.cause] == [4]


def test_a_damaged_logo_is_refused(publish):
    files = {"mkdocs.yml": BRANDED, "content/logo.svg": LOGO[:40], "content/about.md": "# Who we are"}
    with pytest.raises(InputError, match=r"content/logo\.svg.*The logo cannot be drawn"):
        publish(ROWS, files=files, method=SCALE)


def test_a_logos_text_is_drawn_whatever_font_it_names(publish):
    def logo_with(word):
        text = f'<text y="20" font-family="Unheard Of" font-size="20">{word}</text>'
        logo = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 30">{text}</svg>'
        files = {"mkdocs.yml": BRANDED, "content/logo.svg": logo, "content/about.md": "# Who we are"}
        return json.loads(publish(ROWS, files=files, method=SCALE).jobs[f"{BOARD}card.png"].make.args[1])["logo"]

    assert logo_with("Wren") != logo_with("Lark")


def test_short_codes_place_checked_figures_and_run_nothing(publish):
    text = "It scored {{ score test aster }}. {{ finding test }} {{ 7 * 7 }} `{{ score x y }}`\n\n{{ chart test }}"
    site = publish(ROWS, files={"content/news.md": text}, method=SCALE)
    page = site.page("news/")
    assert (page.data.text, page.data["data-row"]) == ("8.00", "test/estimates/aster,score,,,,/value")
    assert "is clearly ahead. {{ 7 * 7 }} {{ score x y }}" in site.text("news/")
    assert len(page.select("figure tbody tr")) == 2
    assert "Synthetic data" in page.text


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("{{ score test astre }}", "no model 'astre'"),
        ("{{ score tset aster }}", "no published benchmark 'tset'"),
        ("{{ score test aster risk=high }}", "no choice 'risk'"),
        ("See {{ chart test }}", "within a sentence"),
    ],
)
def test_a_wrong_short_code_is_refused_with_its_line(publish, code, cause):
    with pytest.raises(InputError, match=f"content/news.md, line 3: .*{cause}"):
        publish(ROWS, files={"content/news.md": f"# News\n\n{code}"}, method=SCALE)
