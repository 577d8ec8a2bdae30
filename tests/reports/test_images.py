"""Charts and link previews, which leave their page and must stand alone."""

import json
import re
import struct

import pytest

from sitegen.output.fonts import Fonts
from tests.pages.conftest import words_to_draw
from tests.reports import boards
from tests.reports.boards import Pictures, publish

SVG = "{http://www.w3.org/2000/svg}"


def in_svg(svg):
    return " ".join("".join(text.itertext()) for text in svg.iter(f"{SVG}text"))


def words(job):
    return words_to_draw(job.make.args[1])


def layout(job):
    return json.loads(job.make.args[1])["picture"]


def size(png):
    assert png.startswith(b"\x89PNG\r\n\x1a\n")
    return struct.unpack(">II", png[16:24])


@pytest.fixture(scope="module")
def pictures(site):
    return Pictures(site)


def test_a_chart_holds_what_it_needs_to_travel_alone(pictures):
    said = in_svg(pictures.svg())
    assert said == words(pictures.chart())
    for part in ("Synthetic data", "Aster has the highest score", "95.0", "Conflict of interest", "A test of 3 models"):
        assert part in said
    for part in ("Source: Wren Institute", "14 March 2026", "Paid for by: Fernhill Labs", "Licence: CC BY 4.0"):
        assert part in said
    assert f"{boards.URL}benchmarks/demo/" in said.replace(" ", "")


@pytest.mark.parametrize("kind", ["chart", "card"])
@pytest.mark.parametrize(("old", "new"), [("Synthetic", "Synthetix"), ("highest", "highast"), ('"95.0"', '"96.0"')])
def test_a_png_draws_its_letters(pictures, kind, old, new):
    """Boxes or blanks in place of letters would look the same for both spellings."""
    make = getattr(pictures, kind)().make
    source, data, *rest = make.args
    assert old in data
    assert make() != make.func(source, data.replace(old, new), *rest)


def test_sizes_and_repeatability(pictures):
    width, height = (int(pictures.svg().get(side)) for side in ("width", "height"))
    assert size(pictures.chart().make()) == pytest.approx((1.5 * width, 1.5 * height), abs=1)
    assert size(pictures.card().make()) == size(pictures.card("aster").make()) == (1200, 630)
    assert pictures.chart().make() == pictures.chart().make()


@pytest.mark.parametrize("model", [None, "aster"])
def test_a_card_carries_its_caveats(pictures, model):
    said = words(pictures.card(model))
    for part in ("Synthetic data", "95.0", "95% interval", "Conflict of interest", "14 March 2026"):
        assert part in said
    for part in ("Source: Wren Institute", "Fernhill Labs", "Not peer-reviewed", "A good score does not mean"):
        assert part in said


def test_a_card_names_no_winner_without_the_evidence(tmp_path):
    said = words(Pictures(publish(tmp_path, boards.rubric({"birch": 20, "cedar": 19}))).card())
    assert "not enough evidence" in said
    assert "clearly ahead" not in said


def test_a_reported_card_says_so_and_invents_no_interval(tmp_path):
    drawn = Pictures(publish(tmp_path, boards.figures(), **boards.reported()))
    for said in (words(drawn.card()), words(drawn.card("aster"))):
        assert "Reported by Ash Group; not recomputed here." in said
        assert "could be chance" in said
        assert "95%" not in said


def test_text_stays_text_in_images(hostile):
    drawn = Pictures(hostile)
    assert "</script>" in in_svg(drawn.svg())
    assert not list(drawn.svg().iter(f"{SVG}script"))
    for job in (drawn.chart(), drawn.card(), drawn.card("aster")):
        assert "</script>" in words(job)
        assert size(job.make())[0] >= 1140


@pytest.mark.parametrize(
    "name", ["W" * 290, "模型" * 140, "An unusually long name " * 12], ids=["wide", "han", "words"]
)
def test_long_names_stay_inside_a_card_and_the_finding_stays_whole(tmp_path, name):
    met = {"birch": 20, "cedar": 20, "elm": 20, "fir": 20}
    site = publish(tmp_path, boards.rubric(met), models={model: {"name": name + model} for model in met}, title=name)
    drawn = Pictures(site)
    fonts = Fonts(tmp_path)
    for job in (drawn.card(), drawn.card("birch")):
        picture = layout(job)
        for x, y, text, points, *_, anchor in picture["labels"]:
            assert y < picture["height"]
            assert anchor != "start" or x + fonts.width(text) * points <= picture["width"]
        assert size(job.make()) == (1200, 630)
        assert "A good score does not mean that a model is safe." in words(job)
    assert "tie for the best score." in words(drawn.card())


def test_a_chart_of_100_models_lists_them_all_and_its_card_says_how_many(tmp_path):
    rows = boards.figures([f"model-{at:03}" for at in range(100)])
    rows[1:] = [(model, measure, 2 + at / 20) for at, (model, measure, _) in enumerate(rows[1:])]
    drawn = Pictures(publish(tmp_path, rows, options={"reports": False}, **boards.reported()))
    assert len(set(re.findall(r"model-\d+", words(drawn.chart())))) == 100
    assert size(drawn.chart().make())[1] > 100 * 25 * 1.5
    assert "of 100 models" in words(drawn.card())


def test_an_image_says_when_the_raters_disagree(tmp_path, pictures):
    rows = [("aster", f"t{n}", rater, value) for n in range(10) for rater, value in (("a", n), ("b", 10 - n))]
    method = {"name": "scale", "range": [0, 10]}
    split = Pictures(publish(tmp_path, [("model", "item", "rater", "verdict"), *rows], method=method, slices={}))
    assert "may have agreed no more than chance" in words(split.chart())
    assert all("Raters disagreed" in words(split.card(model)) for model in (None, "aster"))
    assert "agree" not in words(pictures.chart()) + words(pictures.card())


def test_an_image_of_symptoms_says_what_its_percentage_is_a_share_of(tmp_path):
    rows = [("aster", item, "phq9", 5, after) for item, after in (("a", 6), ("b", 12))]
    method = {"name": "change", "threshold": 5}
    site = publish(tmp_path, [("model", "item", "axis", "baseline", "verdict"), *rows], method=method, slices={})
    drawn = Pictures(site)
    for job in (drawn.chart(), drawn.chart("by-axis"), drawn.card(), drawn.card("aster")):
        assert words(job).count("a simulated user’s symptom total rose by more than 5.") == 1
