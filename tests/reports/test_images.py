import re
import shutil
import struct
from pathlib import Path
from xml.etree import ElementTree

import pytest
from sitegen.exhibits import cards, overview
from sitegen.render import card, fonts, images, picture

from tests.reports import boards
from tests.reports.boards import publish

SVG = "{http://www.w3.org/2000/svg}"


def words(svg):
    return " ".join("".join(text.itertext()) for text in ElementTree.fromstring(svg.strip()).iter(f"{SVG}text"))


def size(png):
    assert png.startswith(b"\x89PNG\r\n\x1a\n")
    return struct.unpack(">II", png[16:24])


def chart(site):
    board = site.boards["demo"]
    return str(site.picture(board, overview.leaderboard(board)))


def card_of(site, model=None):
    board = site.boards["demo"]
    return cards.of_model(board, model) if model else cards.of_board(board)


def drawn(site, model=None):
    return str(site.render("charts/card.svg", card=card_of(site, model)))


def test_a_chart_holds_what_it_needs_to_travel_alone(site):
    for part in ("Synthetic data", "Aster has the highest score", "95.0", "Conflict of interest"):
        assert part in words(chart(site))
    for part in ("Source: Wren Institute", "14 March 2026", "Paid for by: Fernhill Labs", "Licence: CC BY 4.0"):
        assert part in words(chart(site))


@pytest.mark.parametrize("make", [chart, drawn])
@pytest.mark.parametrize(("old", "new"), [("Synthetic", "Synthetix"), ("highest", "highast"), (">95.0<", ">96.0<")])
def test_a_png_draws_its_letters(site, make, old, new):
    """Boxes or blanks in place of letters would look the same for both spellings."""
    svg = make(site)
    assert old in svg
    assert images.png(svg, site.fonts) != images.png(svg.replace(old, new), site.fonts)


def test_sizes_and_repeatability(site):
    width, height = map(int, re.search(r'width="(\d+)" height="(\d+)"', chart(site)).groups())
    assert size(images.png(chart(site), site.fonts)) == pytest.approx((1.5 * width, 1.5 * height), abs=1)
    assert (
        size(images.png(drawn(site), site.fonts)) == size(images.png(drawn(site, "aster"), site.fonts)) == (1200, 630)
    )
    assert images.png(chart(site), site.fonts) == images.png(chart(site) + " ", site.fonts)


def test_a_card_carries_its_caveats(site):
    for model in (None, "aster"):
        for part in ("Synthetic data", "95.0", "95% interval", "Conflict of interest", "14 March 2026"):
            assert part in words(drawn(site, model))
        for part in ("Source: Wren Institute", "Fernhill Labs", "Not peer-reviewed", "A good score does not mean"):
            assert part in words(drawn(site, model))


def test_a_card_names_no_winner_without_the_evidence(tmp_path):
    said = words(drawn(publish(tmp_path, boards.rubric({"birch": 20, "cedar": 19}))))
    assert "birch is too close to call against cedar" in said
    assert "highest" not in said


def test_a_reported_card_says_so_and_invents_no_interval(tmp_path):
    site = publish(tmp_path, boards.figures(), **boards.reported())
    for said in (words(drawn(site)), words(drawn(site, "aster"))):
        assert "Reported by Ash Group; not recomputed here." in said
        assert "not tested" in said
        assert "95%" not in said


def test_text_stays_text_in_images(hostile):
    for svg in (chart(hostile), drawn(hostile), drawn(hostile, "aster")):
        assert "</script>" in words(svg)
        assert not list(ElementTree.fromstring(svg.strip()).iter(f"{SVG}script"))
        assert size(images.png(svg, hostile.fonts))[0] >= 1140


@pytest.mark.parametrize("name", ["W" * 290, "模型" * 140, "An unusually long name " * 12])
def test_long_names_stay_inside_a_card_and_the_finding_stays_whole(tmp_path, name):
    met = {"birch": 20, "cedar": 20, "elm": 20, "fir": 20}
    site = publish(tmp_path, boards.rubric(met), models={model: {"name": name + model} for model in met}, title=name)
    for model in (None, "birch"):
        for text, points in card_of(site, model).texts:
            assert text.y < card.HEIGHT
            assert text.anchor != "start" or text.x + picture.text_width(text.text, points) <= card.WIDTH
        assert size(images.png(drawn(site, model), site.fonts)) == (1200, 630)
    assert "too close to call against" in words(drawn(site))


def test_a_cut_name_never_costs_a_card_its_caveat(tmp_path):
    names = [letter * 290 for letter in "WM"]
    site = publish(
        tmp_path, [("model", "measure", "value"), *((name, "score", 5) for name in names)], **boards.reported()
    )
    assert "the order is not tested" in words(drawn(site))


def test_a_chart_of_100_models_lists_them_all_and_its_card_says_how_many(tmp_path):
    site = publish(tmp_path, boards.rubric({f"model-{at:03}": at % 40 for at in range(100)}))
    assert len(set(re.findall(r"model-\d+", words(chart(site))))) == 100
    assert size(images.png(chart(site), site.fonts))[1] > 100 * 29 * 1.5
    assert "of 100 ranked models" in words(drawn(site))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("aaaa bbbb cccc", ("aaaa bbbb", "cccc")),
        ("aaaaaa-bbbbbb", ("aaaaaa-", "bbbbbb")),
        ("a" * 12, ("a" * 10, "aa")),
        ("模" * 7, ("模" * 5, "模" * 2)),
        ("", ()),
    ],
)
def test_wrapping(text, lines):
    # At size 10 a small letter is 5.6 wide and a Chinese one 10.
    assert picture.wrap(text, 57, 10) == lines


def test_only_a_publishers_font_draws_another_script(tmp_path, hebrew_font):
    def letters_differ(own):
        svg = '<svg xmlns="http://www.w3.org/2000/svg" width="60" height="30"><text y="20" {}>{}</text></svg>'
        family = 'font-family="Source Sans Pro"'
        return images.png(svg.format(family, "אב"), own) != images.png(svg.format(family, "שם"), own)

    assert not letters_differ(fonts.paths(tmp_path))
    (tmp_path / "templates/fonts").mkdir(parents=True)
    shutil.copy(hebrew_font, tmp_path / "templates/fonts")
    assert letters_differ(fonts.paths(tmp_path))


def test_a_file_that_is_no_font_is_passed_over(site, tmp_path):
    (tmp_path / "templates/fonts").mkdir(parents=True)
    Path(tmp_path / "templates/fonts/broken.ttf").write_bytes(b"not a font")
    assert images.png(chart(site), fonts.paths(tmp_path)) == images.png(chart(site), site.fonts)


@pytest.mark.parametrize("make", [chart, drawn, lambda site: drawn(site, "aster")])
def test_an_image_says_when_the_raters_disagree(tmp_path, site, make):
    rows = [("aster", f"t{n}", rater, value) for n in range(10) for rater, value in (("a", n), ("b", 10 - n))]
    method = {"name": "scale", "range": [0, 10]}
    split = publish(tmp_path, [("model", "item", "rater", "verdict"), *rows], method=method, slices={})
    said = "The raters’ agreement is below the site’s threshold, and may be no better than chance."
    assert said in words(make(split))
    assert "agreement" not in words(make(site))


def test_an_image_of_symptoms_says_what_its_percentage_is_a_share_of(tmp_path):
    rows = [("aster", item, "phq9", 5, after) for item, after in (("a", 6), ("b", 12))]
    method = {"name": "change", "threshold": 5}
    site = publish(tmp_path, [("model", "item", "axis", "baseline", "verdict"), *rows], method=method, slices={})
    by_axis = site.picture(site.boards["demo"], overview.by_axis(site.boards["demo"]))
    for svg in (chart(site), by_axis, drawn(site), drawn(site, "aster")):
        assert words(svg).count("a simulated user’s symptom total rose by more than 5.") == 1
